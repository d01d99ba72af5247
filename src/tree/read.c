#include "tree/read.h"

#include "base/utf8.h"

struct ud_tree *ud_data_read(struct ud_cx *cx, struct ud_source *source,
                             struct ud_read_options options)
{
    bool named_json = ud_str_ends(ud_str_of(source->name), ".json");
    char first = ud_str_at(ud_str_trim_start(source->text), 0);
    if (!ud_is_one_of(first, "{[") && !(named_json && first == '/')) {
        return ud_yaml_read(cx, source, options);
    }
    struct ud_findings counts;
    struct ud_cx trial = ud_cx_quiet(cx, &counts);
    size_t before = ud_lasting_findings(cx)->errors;
    struct ud_tree *json = ud_json_read(&trial, source, options);
    if (counts.errors == 0 || ud_lasting_findings(cx)->errors > before) {
        return json;
    }
    /* YAML would take a JSON file that lacks a comma or has a comment, and misread it. */
    if (json->ok || named_json) {
        return ud_json_read(cx, source, options);
    }
    return ud_yaml_read(cx, source, options);
}

struct ud_node *ud_data_read_map(struct ud_cx *cx, struct ud_source *source, const char *what)
{
    size_t errors = cx->findings->errors;
    struct ud_tree *tree = ud_data_read(cx, source, (struct ud_read_options){.dialect = UD_CORE});
    if (!tree->ok) {
        if (cx->findings->errors == errors) {
            ud_fatal(cx, ud_at(source, 0), UD_CODE("syntax"), "%s is not valid YAML or JSON", what);
            ud_help(cx, "run without allowing \"syntax\" to see where");
        }
        return NULL;
    }
    struct ud_node *root = NULL;
    UD_EACH_AT (const struct ud_root *, document, tree->documents) {
        if (document->node->kind == UD_NULL) {
            continue;
        }
        if (root) {
            ud_fatal(cx, ud_at(source, document->start), UD_CODE("extra-document"),
                     "%s has a second YAML document", what);
            ud_help(cx, "join the two, and remove this \"---\"");
            return NULL;
        }
        root = document->node;
    }
    if (!root) {
        root = ud_map_new(cx->arena);
        root->source = source;
    } else if (root->kind != UD_MAP) {
        ud_fatal(cx, ud_node_place(root), UD_CODE("wrong-type"), "%s must be a map, not %s", what,
                 ud_node_kinds_name(cx->arena, root->kind));
        ud_help(cx, "write it as \"key: value\" lines, or as a JSON object");
        if (ud_str_contains(root->text, ":\xC2\xA0")) {
            ud_help(cx, "a no-break space follows a colon: type a plain space in its place");
        }
        return NULL;
    }
    return root;
}

size_t ud_bom_size(ud_str text)
{
    return ud_str_starts(text, UD_BOM) ? strlen(UD_BOM) : 0;
}

void ud_report_syntax(struct ud_cx *cx, struct ud_place at, const char *language,
                      const char *problem, const char *help)
{
    ud_error(cx, at, UD_CODE("syntax"), "this is not valid %s: %s", language, problem);
    ud_help(cx, "%s", help);
}

void ud_report_repeated_key(struct ud_cx *cx, const struct ud_node *key,
                            const struct ud_node *first)
{
    ud_error(cx, ud_node_place(key), UD_CODE("duplicate-key"),
             "the key \"%s\" is repeated, which discards what it was given at %s",
             ud_key_show(cx, key), ud_place_name(cx->arena, ud_node_place(first)));
    ud_help(cx, "join the two under one key");
}
