/* spec.containerd.config: TOML that nodeadm merges into a template of its own. */
#include "systems/al2023/nodeadm/nodeadm.h"

#include "containerd/containerd.h"
#include "tree/placeholder.h"
#include "tree/scalar.h"
#include "tree/toml/toml.h"

static const struct ud_field schema = {"spec.containerd.config", UD_MAP,
                                       .fields = ud_containerd_fields,
                                       .policy = &ud_containerd_policy};

static struct ud_tree *read_toml(struct ud_cx *cx, struct ud_source *source, bool placeholders)
{
    return ud_toml_read(cx, source,
                        (struct ud_toml_options){.placeholders = placeholders, .lenient = true});
}

struct ud_node *ud_containerd_table(struct ud_cx *cx, const struct ud_node *config)
{
    return ud_tree_root(read_toml(cx, ud_node_source(cx->arena, config), config->pending));
}

/* A placeholder outside a string is no TOML yet, and the reader stops on its line. */
static bool stops_at_placeholder(struct ud_arena *arena, ud_str text)
{
    struct ud_findings findings = {0};
    struct ud_cx trial = {arena, &findings};
    if (read_toml(&trial, ud_source_new(arena, "", text), true)->ok || !findings.list.count) {
        return false;
    }
    size_t number = findings.list.items[findings.list.count - 1].line;
    ud_str line = text;
    while (number-- > 0 && ud_str_next_line(&line, &text)) {
    }
    return ud_str_contains(line, UD_PLACEHOLDER_OPEN);
}

void ud_rule_containerd_config(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    const struct ud_node *config = visit->node;
    if (config->pending && stops_at_placeholder(cx->arena, config->text)) {
        return;
    }
    const struct ud_node *table = ud_containerd_table(cx, config);
    if (table) {
        ud_schema_check(cx, &schema, table, NULL);
    }
}

/* False if the user's `version` takes the place of the template's. */
static bool check_version(struct ud_cx *cx, const struct ud_node *table, int chosen)
{
    const struct ud_node *node = ud_map_get(table, "version");
    int64_t version;
    if (!ud_node_int64(&version, node) || version == chosen) {
        return true;
    }
    ud_warning(cx, ud_node_place(node), UD_CODE("containerd-version"),
               "nodeadm picks its template by the plugins named, so this version mislabels its "
               "version %d settings",
               chosen);
    ud_help(cx, "remove \"version\"; naming [plugins.\"" UD_CRI_IMAGES "\"] or \"" UD_CRI_RUNTIME
                "\" selects version 3");
    return false;
}

static void check_moved_settings(struct ud_cx *cx, const struct ud_node *plugins)
{
    const struct ud_node *old = ud_map_get(plugins, UD_CRI_PLUGIN);
    const char *selector = "a comment or string that names a plugin of version 3 selects that";
    const char *help = "remove that name: nodeadm looks for it in the whole text";
    if (ud_map_get(plugins, UD_CRI_IMAGES) || ud_map_get(plugins, UD_CRI_RUNTIME)) {
        selector = "other plugins here select version 3";
        help = "move it under \"" UD_CRI_IMAGES "\" or \"" UD_CRI_RUNTIME "\"";
    }
    UD_EACH_ENTRY (setting, ud_node_if(old, UD_MAP)) {
        const struct ud_node *key = setting->key;
        if (!key->pending && !ud_str_in(key->text, UD_CRI_SERVER_SETTINGS)) {
            ud_warning(cx, ud_node_place(key), UD_CODE("containerd-version"),
                       "\"%s\" is a version 2 setting, and %s", ud_key_show(cx, key), selector);
            ud_help(cx, "%s", help);
        }
    }
}

void ud_check_containerd_merged(struct ud_cx *cx, const struct ud_merged *merged, bool final)
{
    const struct ud_node *spec = ud_map_get(merged->result.config, "spec");
    const struct ud_node *table = merged->containerd;
    /* The runtime is nvidia on an image that has it. */
    struct ud_containerd_base base = {"nodeadm", 2, "runc|nvidia", "", final};
    /* nodeadm searches the text, and a single part's still has its comments. */
    ud_str text = ud_map_path(spec, "containerd.config")->text;
    if (ud_str_mentions(text, UD_CRI_IMAGES "|" UD_CRI_RUNTIME)) {
        base.version = 3;
        check_moved_settings(cx, ud_map_get(table, "plugins"));
    }
    base.final &= check_version(cx, table, base.version);
    const struct ud_node *gates = ud_map_get(spec, "featureGates");
    if (ud_node_is_true(ud_map_get(gates, "FastImagePull")) ||
        (gates && ud_node_holds_pending(gates))) {
        base.snapshotters = "soci";
    }
    ud_check_containerd_conflicts(cx, &base, table);
}
