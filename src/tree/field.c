#include "tree/field.h"

#include "base/utf8.h"
#include "tree/write.h"

/* A Kubernetes label, with its prefix. */
enum { LONGEST_KEY = 317 };

const char *ud_field_path(struct ud_arena *arena, const char *parent, ud_str key)
{
    return ud_format(arena, "%s%s%s%s", parent, ud_text_if(parent[0], "."),
                     ud_visible(arena, ud_str_slice(key, 0, LONGEST_KEY)),
                     ud_text_if(key.size > LONGEST_KEY, "..."));
}

const char *ud_field_value(struct ud_arena *arena, const struct ud_node *value)
{
    struct ud_buf out = {.arena = arena};
    if (value->kind == UD_STRING) {
        ud_yaml_write_string(&out, value->text);
    } else {
        ud_yaml_write_flow(&out, value);
    }
    return ud_buf_str(&out).data;
}

bool ud_field_is_block(const struct ud_node *value)
{
    return value && value->kind == UD_STRING && ud_str_contains(ud_str_trim(value->text), "\n");
}

struct ud_place ud_unshown_place(struct ud_arena *arena, const struct ud_node *node)
{
    if (!node->source) {
        return ud_node_place(node);
    }
    return ud_at(ud_secret_slice(arena, node->source, 0, UD_NOT_FOUND), node->start);
}
