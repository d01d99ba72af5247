#include "model/migration.h"

bool ud_claim_line(struct ud_arena *arena, struct ud_migration *migration, struct ud_place at)
{
    const char *about = ud_or(ud_place_trace(at).about, "");
    return ud_table_add(arena, &migration->reported,
                        ud_str_of(ud_format(arena, "%s %s", ud_place_name(arena, at), about)));
}

void ud_not_migrated(struct ud_cx *cx, struct ud_migration *migration, struct ud_place at,
                     const char *message, const char *help)
{
    if (!cx->findings->quiet) {
        ud_claim_line(cx->arena, migration, at);
    }
    ud_warning(cx, at, UD_CODE("not-migrated"), "%s", message);
    ud_help(cx, "%s", help);
}

const struct ud_mark *ud_mark_at(const struct ud_migration *migration, ud_str text, size_t at,
                                 size_t *end)
{
    /* An escape in a quoted text can spell what looks like a mark. */
    static const struct ud_mark stray = {UD_MARK_OPEN, NULL};
    size_t digits = at + strlen(UD_MARK_OPEN);
    size_t close = ud_str_find(ud_str_slice(text, 0, digits + 32), digits, UD_MARK_CLOSE);
    uint64_t index = 0;
    if (close == UD_NOT_FOUND || !ud_str_to_u64(&index, ud_str_slice(text, digits, close)) ||
        index >= migration->marks.count) {
        *end = digits;
        return &stray;
    }
    *end = close + strlen(UD_MARK_CLOSE);
    return &migration->marks.items[index];
}

bool ud_is_one_mark(ud_str text)
{
    return ud_str_starts(text, UD_MARK_OPEN) &&
           ud_str_find(text, 0, UD_MARK_CLOSE) == text.size - strlen(UD_MARK_CLOSE);
}

ud_str ud_unmarked(struct ud_arena *arena, const struct ud_migration *migration, ud_str text)
{
    struct ud_buf out = {.arena = arena};
    size_t copied = 0;
    for (size_t at; (at = ud_str_find(text, copied, UD_MARK_OPEN)) != UD_NOT_FOUND;) {
        ud_buf_add(&out, ud_str_slice(text, copied, at));
        ud_buf_puts(&out, ud_mark_at(migration, text, at, &copied)->text);
    }
    ud_buf_add(&out, ud_str_from(text, copied));
    return ud_buf_str(&out);
}

static struct ud_node *unmarked_scalar(struct ud_arena *arena, const struct ud_migration *migration,
                                       const struct ud_node *node)
{
    ud_str text = ud_unmarked(arena, migration, node->text);
    if (node->kind == UD_STRING || !ud_has_mark(node->text)) {
        return ud_node_new(arena, node->kind, text);
    }
    const char *filter = node->kind == UD_BOOL ? "|bool" : "|int";
    return ud_cstring_new(arena, ud_format(arena, "%.*s%s>", (int)text.size - 1, text.data,
                                           ud_text_if(!ud_str_contains(text, "|"), filter)));
}

struct ud_node *ud_unmarked_node(struct ud_arena *arena, const struct ud_migration *migration,
                                 const struct ud_node *node)
{
    if (!(node->kind & (UD_LIST | UD_MAP))) {
        return unmarked_scalar(arena, migration, node);
    }
    struct ud_node *copy = ud_node_new(arena, node->kind, UD_STR(""));
    UD_EACH_ENTRY (entry, node) {
        struct ud_node *value = ud_unmarked_node(arena, migration, entry->value);
        if (entry->key) {
            ud_map_put(arena, copy, unmarked_scalar(arena, migration, entry->key), value);
        } else {
            ud_list_add(arena, copy, value);
        }
    }
    return copy;
}

struct ud_node *ud_map_below(struct ud_arena *arena, struct ud_node *map, ud_str path)
{
    for (ud_str step; path.size > 0 && ud_str_split(&step, &path, '.');) {
        const char *key = ud_cstr(arena, step);
        if (!ud_node_is(ud_map_get(map, key), UD_MAP)) {
            ud_map_set(arena, map, key, ud_map_new(arena));
        }
        map = ud_map_get(map, key);
    }
    return map;
}
