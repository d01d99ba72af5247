/* NodeConfig as a kind of part. */
#include "systems/al2023/al2023.h"
#include "tree/read.h"

/* Looks at the text, not at a tree, so that a NodeConfig with a syntax error is still one. */
static bool has_entry(ud_str text, const char *key, const char *value)
{
    for (size_t at = 0; (at = ud_str_find_nocase(text, at, key)) != UD_NOT_FOUND;) {
        size_t before = ud_skip_back(text, at, " \t\"'");
        size_t after = at + strlen(key);
        at = ud_skip_set(text, after, " \t\n\"':");
        size_t colons = ud_str_count(ud_str_slice(text, after, at), ':');
        if ((before == 0 || ud_is_one_of(text.data[before - 1], "\n{,")) && colons == 1 &&
            ud_str_starts_nocase(ud_str_from(text, at), value) &&
            !ud_is_alnum(ud_str_at(text, at + strlen(value)))) {
            return true;
        }
    }
    return false;
}

static bool claims(ud_str text)
{
    return has_entry(text, "apiVersion", "node.eks.aws") || has_entry(text, "kind", "NodeConfig");
}

static bool claims_root(const struct ud_node *root)
{
    const struct ud_node *version = ud_map_get(root, "apiVersion");
    return ud_node_is(version, UD_STRING) && ud_str_starts(version->text, "node.eks.aws");
}

static bool resembles(struct ud_cx *cx, struct ud_source *source)
{
    (void)cx;
    ud_str text = source->text;
    for (ud_str line; ud_str_next_line(&line, &text);) {
        line = ud_str_from(ud_str_trim_end(line), ud_str_starts(line, "{"));
        if (ud_str_starts_nocase(line, "spec:") || ud_str_starts_nocase(line, "apiVersion:") ||
            ud_str_starts(ud_str_trim_start(line), "\"spec\":")) {
            return true;
        }
    }
    return false;
}

/* Kubernetes' decoder takes a text that starts with "{" for JSON, and never tries YAML on it. */
static struct ud_tree *parse(struct ud_cx *cx, struct ud_source *source, bool placeholders)
{
    struct ud_read_options options = {UD_GO, placeholders};
    if (ud_str_starts(ud_str_trim_start(source->text), "{")) {
        return ud_json_read(cx, source, options);
    }
    return ud_yaml_read(cx, source, options);
}

static void find_code(struct ud_cx *cx, struct ud_code_sites *sites, const struct ud_node *map)
{
    const struct ud_node *toml = ud_map_path(map, "spec.containerd.config");
    if (toml && toml->pending) {
        ud_code_site_add(cx->arena, sites, toml,
                         (struct ud_code_site){.language = &ud_language_toml_text});
    }
}

const struct ud_part_kind ud_kind_node_config = {
    .type = "application/node.eks.aws",
    .name = "a NodeConfig",
    .file = "node-config.yaml",
    .no_op = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n",
    .reader = "nodeadm",
    .traits = UD_TRAIT_FILLS_CONFIG_SLOT | UD_TRAIT_UNPACKS_ITSELF,
    .claims = claims,
    .claims_root = claims_root,
    .resembles = resembles,
    .parse = parse,
    .find_code = find_code,
    .check = ud_check_node_config,
};
