/* The rules for single settings. containerd logs a key that it does not know, and goes on. */
#include "containerd/containerd.h"

#include "finding/suggest.h"
#include "tree/scalar.h"

#define CRI_PLUGINS UD_CRI_PLUGIN "|" UD_CRI_IMAGES "|" UD_CRI_RUNTIME

static bool is_in_version_3(const struct ud_visit *visit)
{
    while (visit &&
           !(visit->key && ud_str_in(visit->key->text, UD_CRI_IMAGES "|" UD_CRI_RUNTIME))) {
        visit = visit->parent;
    }
    return visit != NULL;
}

/* Version 2's table has these, but to move them there would not help. */
static bool explain_old_key(const struct ud_visit *visit)
{
    static const struct old_key {
        const char *keys;
        const char *help;
    } old[] = {
        {"sandbox_image", "write \"sandbox\" under [plugins.\"" UD_CRI_IMAGES "\".pinned_images]"},
        {"sandbox_mode", "write \"sandboxer\""},
        {"tls", "write a hosts.toml under /etc/containerd/certs.d"},
        {"default_runtime|disable_cgroup|no_pivot|runtime_engine|runtime_root|systemd_cgroup|"
         "untrusted_workload_runtime",
         "remove it; containerd 2 no longer has it"},
    };
    const struct old_key *key = UD_ROW_NAMED(old, keys, visit->key->text);
    if (!key || !is_in_version_3(visit)) {
        return false;
    }
    ud_report_unknown_key(visit, UD_WARNING);
    ud_help(visit->cx, "%s", key->help);
    return true;
}

const struct ud_policy ud_containerd_policy = {
    .reader = "containerd",
    .reads_any_case = true,
    .unknown_key = explain_old_key,
};

/* Version 1 names each plugin by its last word. */
static bool is_short_name(const struct ud_visit *visit, ud_str name)
{
    int64_t version = 0;
    ud_node_int64(&version, ud_map_get(visit->parent->parent->node, "version"));
    return version != 1 && !ud_str_contains(name, ".");
}

/* The CRI plugin that `name` is a slip of, or that it has a table's name glued to. */
static const char *cri_plugin_meant(struct ud_arena *arena, ud_str name)
{
    ud_str rest = UD_STR(CRI_PLUGINS);
    for (ud_str plugin; ud_str_split(&plugin, &rest, '|');) {
        if (ud_str_equal(ud_str_slice(name, 0, plugin.size), plugin)) {
            return ud_cstr(arena, plugin);
        }
    }
    return ud_nearest(arena, name, CRI_PLUGINS);
}

void ud_rule_plugin_name(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    const struct ud_node *key = visit->key;
    const char *meant = cri_plugin_meant(cx->arena, key->text);
    if (is_short_name(visit, key->text)) {
        ud_error(cx, ud_node_place(key), UD_CODE("unknown-field"),
                 "containerd refuses or ignores the plugin name \"%s\"", ud_key_show(cx, key));
        ud_help(cx, "write its full name in quotes, such as [plugins.\"" UD_CRI_PLUGIN "\"]");
    } else if (meant && ud_may_suggest_for(key)) {
        ud_warning(cx, ud_node_place(key), UD_CODE("unknown-field"),
                   "containerd has no plugin \"%s\", and ignores its settings",
                   ud_key_show(cx, key));
        ud_help(cx, "did you mean \"%s\"? The names of tables follow the closing quote", meant);
    }
}

void ud_rule_required_plugin(const struct ud_visit *visit)
{
    if (is_short_name(visit, visit->node->text)) {
        ud_report_format(visit, UD_ERROR, "a plugin's full name, so containerd stops");
        ud_help(visit->cx, "write a name such as \"io.containerd.snapshotter.v1.zfs\"");
    }
}

void ud_rule_disabled_plugin(const struct ud_visit *visit)
{
    ud_rule_required_plugin(visit);
    if (ud_str_in(visit->node->text, CRI_PLUGINS)) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("conflicting-fields"),
                 "%s turns off a CRI plugin, so the kubelet has no runtime", ud_visit_path(visit));
        ud_help(visit->cx, "remove it from the list");
    }
}

/* `containerd config default` prints each with its zero value, and many configs start as that. */
void ud_rule_dropped_setting(const struct ud_visit *visit)
{
    const struct ud_node *node = visit->node;
    if (node->kind == UD_MAP || ud_node_is_true(node) ||
        (node->kind == UD_STRING && node->text.size > 0)) {
        ud_warning(visit->cx, ud_node_place(visit->key), UD_CODE("ignored-setting"),
                   "containerd 2 ignores %s", ud_visit_path(visit));
        ud_help(visit->cx, "%s", visit->field->argument);
    }
}
