#include "unpack/hosts/objects.h"

#include "base/utf8.h"
#include "tree/field.h"
#include "tree/read.h"

static bool keep_syntax(struct ud_reviewer *reviewer, struct ud_charge *charge)
{
    (void)reviewer;
    return ud_str_in(ud_str_of(charge->code), "syntax|limit");
}

const struct ud_tree *ud_host_parse(struct ud_cx *cx, struct ud_source *file,
                                    enum ud_dialect dialect)
{
    struct ud_reviewer reviewer = {.weigh = keep_syntax};
    struct ud_reviewer *outer = cx->findings->reviewer;
    size_t errors = cx->findings->errors;
    struct ud_read_options options = {.dialect = dialect};
    bool json = ud_str_starts_any(ud_str_trim_start(file->text), "{\n|{\"");
    cx->findings->reviewer = &reviewer;
    const struct ud_tree *tree =
        json ? ud_json_read(cx, file, options) : ud_data_read(cx, file, options);
    cx->findings->reviewer = outer;
    if (tree->ok) {
        return tree;
    }
    if (cx->findings->errors == errors) {
        ud_fatal(cx, ud_at(file, UD_NOT_FOUND), UD_CODE("syntax"),
                 "this is not valid YAML or JSON");
        ud_help(cx, "fix it; the user data in it cannot be found");
    }
    if (ud_str_contains(file->text, "{{")) {
        ud_help(cx,
                "if this is a template, render it first: helm template CHART | udcompose check -");
    }
    return NULL;
}

const struct ud_node *ud_host_peek(struct ud_cx *cx, ud_str text)
{
    struct ud_cx *quiet = ud_quiet(cx);
    quiet->findings->outer = NULL;
    return ud_tree_root(
        ud_data_read(quiet, ud_source_new(cx->arena, "", text), (struct ud_read_options){0}));
}

static ud_str without_quote(ud_str text)
{
    return ud_str_from(text, ud_is_one_of(ud_str_at(text, 0), "\"'"));
}

bool ud_host_has_line(ud_str text, const char *key, const char *starts)
{
    for (size_t at = 0; (at = ud_str_find(text, at, key)) != UD_NOT_FOUND; at++) {
        size_t start = at - (at > 0 && ud_is_one_of(text.data[at - 1], "\"'"));
        ud_str after = without_quote(ud_str_from(text, at + strlen(key)));
        if (ud_starts_line(text, start) && ud_str_take(&after, ":") &&
            ud_str_starts_any(without_quote(ud_str_trim_start(after)), starts)) {
            return true;
        }
    }
    return false;
}

const char *ud_host_name(struct ud_arena *arena, const struct ud_node *node)
{
    enum { LONGEST_NAME = 256 };
    if (!ud_node_is(node, UD_STRING | UD_NUMBER | UD_BOOL)) {
        return NULL;
    }
    return ud_visible(arena, ud_str_slice(node->text, 0, LONGEST_NAME));
}

ud_str ud_string_at(const struct ud_node *map, const char *path)
{
    return ud_node_text(ud_node_if(ud_map_path(map, path), UD_STRING));
}

const struct ud_node *ud_list_at(const struct ud_node *map, const char *path)
{
    return ud_node_if(ud_map_path(map, path), UD_LIST);
}

const char *ud_entry_path(struct ud_arena *arena, const char *path, const struct ud_entry *entry,
                          size_t index)
{
    if (entry->key) {
        return ud_field_path(arena, path, entry->key->text);
    }
    return ud_format(arena, "%s[%zu]", path, index);
}

struct ud_joined ud_joined_start(struct ud_arena *arena, struct ud_place origin)
{
    struct ud_joined joined = {{.arena = arena},
                               ud_source_new(arena, origin.source->name, UD_STR(""))};
    ud_joined_mark(&joined, origin, 0);
    return joined;
}

void ud_joined_mark(struct ud_joined *joined, struct ud_place origin, size_t copied)
{
    UD_PUSH(joined->out.arena, joined->source->segments,
            (struct ud_segment){joined->out.size, origin, copied, NULL});
}

void ud_joined_add(struct ud_joined *joined, struct ud_source *source)
{
    ud_joined_mark(joined, ud_at(source, 0), source->text.size);
    ud_buf_add(&joined->out, source->text);
}

struct ud_source *ud_joined_finish(struct ud_joined *joined)
{
    joined->source->text = ud_buf_str(&joined->out);
    return joined->source;
}
