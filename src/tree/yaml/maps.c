/* Repeated keys and "<<", which libyaml leaves to its caller. */
#include "tree/yaml/parts.h"

#include "tree/read.h"

static bool is_merge_key(const struct ud_node *key)
{
    return key->style == UD_STYLE_PLAIN && !key->tag && ud_str_is(key->text, "<<");
}

static bool is_plain_map(const struct ud_node *map)
{
    UD_EACH_ENTRY (entry, map) {
        if (is_merge_key(entry->key) || ud_map_find(map, entry->key->text) != entry) {
            return false;
        }
    }
    return true;
}

/* Of several maps, the first wins. NULL if `value` is not a map or a list of maps. */
static const struct ud_node *maps_to_merge(struct ud_arena *arena, const struct ud_node *value)
{
    if (value->kind != UD_LIST) {
        return ud_node_if(value, UD_MAP);
    }
    struct ud_node *all = ud_map_new(arena);
    for (size_t i = value->count; i-- > 0;) {
        const struct ud_node *map = value->entries[i].value;
        if (map->kind != UD_MAP) {
            return NULL;
        }
        UD_EACH_ENTRY (entry, map) {
            ud_map_put_entry(arena, all, *entry);
        }
    }
    return all;
}

/* `own` holds the keys written so far in this map. */
static bool merge(struct ud_cx *cx, struct ud_node *map, const struct ud_node *own,
                  const struct ud_entry *from)
{
    const struct ud_node *merged = maps_to_merge(cx->arena, from->value);
    if (!merged) {
        ud_report_syntax(cx, ud_node_place(from->key), "YAML",
                         "\"<<\" takes a map or a list of maps",
                         "write \"<<: *name\", where &name marks a map");
        return false;
    }
    for (size_t i = 0; i < merged->count; i++) {
        struct ud_entry entry = merged->entries[i];
        const struct ud_entry *above = ud_map_find(own, entry.key->text);
        if (above && map->dialect != UD_GO) {
            continue;
        }
        if (above && !ud_node_equal(above->value, entry.value)) {
            ud_error(
                cx, ud_node_place(from->key), UD_CODE("merge-key-order"),
                "the node's reader lets this \"<<\" override \"%s\", which is written above it",
                ud_key_show(cx, above->key));
            ud_help(cx, "move \"<<\" to the top of the map");
        }
        entry.alias = true;
        ud_map_put_entry(cx->arena, map, entry);
    }
    return true;
}

bool ud_yaml_settle_map(struct ud_cx *cx, struct ud_node *map)
{
    if (is_plain_map(map)) {
        return true;
    }
    struct ud_node *written = UD_NEW(cx->arena, struct ud_node);
    struct ud_node *own = ud_map_new(cx->arena);
    *written = *map;
    map->written = written;
    map->entries = NULL;
    map->count = map->room = 0;
    map->index = NULL;
    for (size_t i = 0; i < written->count; i++) {
        struct ud_entry entry = written->entries[i];
        const struct ud_entry *first = ud_map_find(own, entry.key->text);
        if (is_merge_key(entry.key)) {
            if (!merge(cx, map, own, &entry)) {
                return false;
            }
            continue;
        }
        /* Under UD_PYTHON the caller weighs repeated keys, from `written`. */
        if (first && !(entry.key->kind & (UD_LIST | UD_MAP)) && map->dialect != UD_PYTHON) {
            ud_report_repeated_key(cx, entry.key, first->key);
        }
        ud_map_put_entry(cx->arena, own, entry);
        ud_map_put_entry(cx->arena, map, entry);
    }
    return true;
}
