#include "tree/tree.h"

#include "tree/scalar.h"

enum { INDEX_FROM = 16, LONGEST_NAME = 64 };

struct ud_node *ud_tree_root(const struct ud_tree *tree)
{
    return tree && tree->documents.count ? tree->documents.items[0].node : NULL;
}

struct ud_node *ud_node_new(struct ud_arena *arena, enum ud_node_kind kind, ud_str text)
{
    struct ud_node *node = UD_NEW(arena, struct ud_node);
    node->kind = kind;
    node->text = text;
    if (kind & (UD_LIST | UD_MAP)) {
        node->style = UD_STYLE_BLOCK;
    }
    return node;
}

struct ud_node *ud_string_new(struct ud_arena *arena, ud_str text)
{
    return ud_node_new(arena, UD_STRING, text);
}

struct ud_node *ud_cstring_new(struct ud_arena *arena, const char *text)
{
    return ud_node_new(arena, text ? UD_STRING : UD_NULL, ud_str_of(text));
}

struct ud_node *ud_int_new(struct ud_arena *arena, size_t number)
{
    return ud_node_new(arena, UD_INT, ud_str_of(ud_format(arena, "%zu", number)));
}

struct ud_node *ud_bool_new(struct ud_arena *arena, bool truth)
{
    return ud_node_new(arena, UD_BOOL, truth ? UD_STR("true") : UD_STR("false"));
}

struct ud_node *ud_list_new(struct ud_arena *arena)
{
    return ud_node_new(arena, UD_LIST, UD_STR(""));
}

struct ud_node *ud_map_new(struct ud_arena *arena)
{
    return ud_node_new(arena, UD_MAP, UD_STR(""));
}

struct ud_node *ud_node_copy(struct ud_arena *arena, const struct ud_node *node)
{
    struct ud_node *copy = UD_NEW(arena, struct ud_node);
    *copy = *node;
    copy->entries = NULL;
    copy->count = copy->room = 0;
    copy->index = NULL;
    copy->written = NULL;
    for (size_t i = 0; i < node->count; i++) {
        ud_node_append(arena, copy, node->entries[i]);
    }
    return copy;
}

static void index_if_large(struct ud_arena *arena, struct ud_node *node)
{
    node->index = NULL;
    if (node->kind == UD_MAP && node->count >= INDEX_FROM) {
        node->index = UD_NEW(arena, struct ud_table);
        UD_EACH_ENTRY (entry, node) {
            ud_table_put(arena, node->index, entry->key->text, entry_index);
        }
    }
}

void ud_node_append(struct ud_arena *arena, struct ud_node *node, struct ud_entry entry)
{
    size_t room = node->room;
    node->entries = ud_vec_make_room(arena, node->entries, node->count, &room, sizeof entry);
    node->room = (uint32_t)room;
    node->entries[node->count++] = entry;
    if (node->index && entry.key) {
        ud_table_put(arena, node->index, entry.key->text, node->count - 1);
    } else {
        index_if_large(arena, node);
    }
}

void ud_list_add(struct ud_arena *arena, struct ud_node *list, struct ud_node *item)
{
    ud_node_append(arena, list, (struct ud_entry){NULL, item, item->start, item->end, false});
}

void ud_map_put_entry(struct ud_arena *arena, struct ud_node *map, struct ud_entry entry)
{
    struct ud_entry *old = ud_map_find(map, entry.key->text);
    if (old) {
        *old = entry;
    } else {
        ud_node_append(arena, map, entry);
    }
}

void ud_map_put(struct ud_arena *arena, struct ud_node *map, struct ud_node *key,
                struct ud_node *value)
{
    ud_map_put_entry(arena, map, (struct ud_entry){key, value, key->start, value->end, false});
}

void ud_map_set(struct ud_arena *arena, struct ud_node *map, const char *key, struct ud_node *value)
{
    ud_map_put(arena, map, ud_string_new(arena, ud_str_of(key)), value);
}

void ud_node_remove(struct ud_arena *arena, struct ud_node *node, size_t index)
{
    node->count--;
    memmove(&node->entries[index], &node->entries[index + 1],
            (node->count - index) * sizeof *node->entries);
    index_if_large(arena, node);
}

struct ud_entry *ud_map_find(const struct ud_node *map, ud_str key)
{
    if (!map || map->kind != UD_MAP) {
        return NULL;
    }
    if (map->index) {
        size_t at = ud_table_get(map->index, key);
        return at == UD_NOT_FOUND ? NULL : &map->entries[at];
    }
    for (size_t i = 0; i < map->count; i++) {
        if (ud_str_equal(map->entries[i].key->text, key)) {
            return &map->entries[i];
        }
    }
    return NULL;
}

struct ud_node *ud_map_value(const struct ud_node *map, ud_str key)
{
    const struct ud_entry *entry = ud_map_find(map, key);
    return entry ? entry->value : NULL;
}

struct ud_node *ud_map_get(const struct ud_node *map, const char *key)
{
    return ud_map_value(map, ud_str_of(key));
}

struct ud_node *ud_map_path(const struct ud_node *map, const char *path)
{
    struct ud_node *found = NULL;
    ud_str rest = ud_str_of(path);
    for (ud_str key; ud_str_split(&key, &rest, '.'); map = found) {
        found = ud_map_value(map, key);
    }
    return found;
}

bool ud_node_holds_pending(const struct ud_node *node)
{
    UD_EACH_VALUE (value, node) {
        if (ud_node_holds_pending(value)) {
            return true;
        }
    }
    return node->pending != UD_KNOWN;
}

static bool entries_equal(const struct ud_node *a, const struct ud_node *b)
{
    for (size_t i = 0; i < a->count; i++) {
        const struct ud_entry *other =
            a->kind == UD_MAP ? ud_map_find(b, a->entries[i].key->text) : &b->entries[i];
        if (!other || !ud_node_equal(a->entries[i].value, other->value)) {
            return false;
        }
    }
    return true;
}

static bool numbers_equal(const struct ud_node *a, const struct ud_node *b)
{
    struct ud_integer left;
    struct ud_integer right;
    if (ud_node_integer(&left, a) && ud_node_integer(&right, b)) {
        return left.negative == right.negative && left.magnitude == right.magnitude;
    }
    double x = ud_node_number(a);
    double y = ud_node_number(b);
    return (x <= y && x >= y) || (a->kind == b->kind && ud_str_equal(a->text, b->text));
}

bool ud_node_equal(const struct ud_node *a, const struct ud_node *b)
{
    if (a == b || !a || !b) {
        return a == b;
    }
    if ((a->kind & UD_NUMBER) && (b->kind & UD_NUMBER)) {
        return numbers_equal(a, b);
    }
    if (a->kind != b->kind) {
        return false;
    }
    switch (a->kind) {
    case UD_NULL:
        return true;
    case UD_BOOL:
        return ud_node_is_true(a) == ud_node_is_true(b);
    case UD_LIST:
    case UD_MAP:
        return a->count == b->count && entries_equal(a, b);
    default:
        return ud_str_equal(a->text, b->text);
    }
}

const char *ud_node_kinds_name(struct ud_arena *arena, unsigned kinds)
{
    static const struct {
        unsigned kinds;
        const char *name;
    } names[] = {
        {UD_STRING, "text"},    {UD_NUMBER, "a number"}, {UD_INT, "an integer"},
        {UD_FLOAT, "a number"}, {UD_BOOL, "a boolean"},  {UD_DATE, "a date"},
        {UD_LIST, "a list"},    {UD_MAP, "a map"},       {UD_NULL, "null"},
    };
    struct ud_buf out = {.arena = arena};
    for (size_t i = 0; i < UD_COUNT(names); i++) {
        if ((kinds & names[i].kinds) == names[i].kinds) {
            kinds &= ~names[i].kinds;
            ud_buf_separate(&out, kinds ? ", " : " or ");
            ud_buf_puts(&out, names[i].name);
        }
    }
    return ud_buf_str(&out).data;
}

const char *ud_node_show(struct ud_cx *cx, const struct ud_node *node, ud_str text)
{
    return ud_show(cx, node->source, node->start, node->end, text);
}

static bool looks_like_a_name(ud_str text)
{
    return text.size <= LONGEST_NAME && ud_skip_alnum(text, 0, "_-./$") == text.size;
}

const char *ud_key_show(struct ud_cx *cx, const struct ud_node *key)
{
    if (ud_source_value_in(key->source, key->start, key->end) ||
        (key->source && ud_source_hides(key->source, key->start, key->end)) ||
        (!looks_like_a_name(key->text) && ud_place_trace(ud_node_place(key)).secret)) {
        return "(hidden)";
    }
    ud_str quoted = ud_str_of(ud_quoted(cx, key->text));
    return ud_cstr(cx->arena, ud_str_slice(quoted, 1, quoted.size - 1));
}
