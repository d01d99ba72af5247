/* An index of a list's items by their fields. Nothing is ever taken out of it: an item that has
 * since been removed or changed is passed over when a search meets it. */
#include "systems/talos/talos.h"

#include "tree/scalar.h"
#include "tree/write.h"

/* The items that have had one field with one value, in the list's order. */
struct bucket {
    UD_VEC(struct ud_talos_item) list;
    size_t first;
};

struct index {
    struct ud_table keys;
    UD_VEC(struct bucket) buckets;
    size_t item_count;
    bool pending;
};

/* The only map that items are matched by. */
static void add_selector(struct ud_buf *key, const struct ud_node *selector)
{
    ud_str names = UD_STR("busPath|hardwareAddr|permanentAddr|pciID|driver|physical");
    for (ud_str name; ud_str_split(&name, &names, '|');) {
        const struct ud_entry *entry = ud_map_find(selector, name);
        bool set = entry && entry->value->kind != UD_NULL;
        if (set && entry->value->kind == UD_BOOL) {
            ud_buf_puts(key, ud_node_is_true(entry->value) ? "true" : "false");
        } else if (set) {
            ud_buf_add(key, entry->value->text);
        }
        ud_buf_putc(key, '\0');
    }
}

/* `data` is NULL for a field that nothing is matched by. `value` is NULL for one that is unset. */
static ud_str key_of(struct ud_arena *arena, ud_str field, const struct ud_node *value)
{
    struct ud_buf key = {.arena = arena};
    struct ud_integer number = {0};
    ud_buf_add(&key, field);
    ud_buf_putc(&key, '\0');
    if (field.size == 0) {
        ud_json_write(&key, value, 0);
    } else if (ud_str_is(field, "vlanId")) {
        /* Talos compares the numbers, however they are spelt, and an unset one is 0. */
        ud_node_integer(&number, value);
        ud_buf_printf(&key, "%u", (unsigned)number.magnitude);
    } else if (ud_str_is(field, "deviceSelector") && ud_node_is(value, UD_MAP)) {
        add_selector(&key, value);
    } else if (value && !(value->kind & (UD_MAP | UD_LIST | UD_NULL))) {
        ud_buf_add(&key, value->text);
    } else {
        return (ud_str){0};
    }
    return ud_buf_str(&key);
}

/* The key that the item has now. */
static ud_str key_in(struct ud_arena *arena, struct ud_draft *item, ud_str field)
{
    if (field.size == 0) {
        return key_of(arena, field, ud_draft_settle(arena, item));
    }
    struct ud_draft *value = ud_draft_get(arena, item, field);
    if (!value) {
        return key_of(arena, field, NULL);
    }
    if (ud_str_is(field, "deviceSelector")) {
        return key_of(arena, field, ud_draft_settle(arena, value));
    }
    return key_of(arena, field, value->node);
}

static void enter(struct ud_arena *arena, struct index *index, struct ud_talos_item item,
                  ud_str field)
{
    ud_str key = key_in(arena, item.draft, field);
    if (!key.data) {
        return;
    }
    size_t at = ud_table_get(&index->keys, key);
    if (at == UD_NOT_FOUND) {
        at = index->buckets.count;
        ud_table_put(arena, &index->keys, key, at);
        UD_PUSH(arena, index->buckets, (struct bucket){0});
    }
    struct bucket *bucket = &index->buckets.items[at];
    size_t place = bucket->list.count;
    while (place > bucket->first && bucket->list.items[place - 1].order > item.order) {
        place--;
    }
    if (place > bucket->first && bucket->list.items[place - 1].draft == item.draft) {
        return;
    }
    UD_PUSH(arena, bucket->list, item);
    struct ud_talos_item *from = &bucket->list.items[place];
    memmove(from + 1, from, (bucket->list.count - 1 - place) * sizeof item);
    *from = item;
}

static void enter_fields(struct ud_arena *arena, struct index *index, struct ud_talos_item item,
                         const struct ud_node *fields)
{
    index->pending = index->pending || ud_node_holds_pending(fields);
    UD_EACH_ENTRY (field, ud_node_if(fields, UD_MAP)) {
        if (field->key->text.size > 0) {
            enter(arena, index, item, field->key->text);
        }
    }
}

static void enter_item(struct ud_arena *arena, struct index *index, struct ud_draft *draft)
{
    struct ud_talos_item item = {draft, index->item_count++};
    enter(arena, index, item, UD_STR(""));
    enter_fields(arena, index, item, ud_draft_settle(arena, draft));
}

static struct index *index_of(struct ud_arena *arena, struct ud_draft *list)
{
    if (!list->index) {
        list->index = UD_NEW(arena, struct index);
        for (size_t i = 0; i < ud_draft_count(list); i++) {
            enter_item(arena, list->index, ud_draft_at(arena, list, i));
        }
    }
    return list->index;
}

struct ud_talos_item ud_talos_item_find(struct ud_arena *arena, struct ud_draft *list, ud_str field,
                                        const struct ud_node *value)
{
    struct index *index = index_of(arena, list);
    ud_str key = key_of(arena, field, value);
    if (!key.data || !ud_table_has(&index->keys, key)) {
        return (struct ud_talos_item){0};
    }
    struct bucket *bucket = &index->buckets.items[ud_table_get(&index->keys, key)];
    for (; bucket->first < bucket->list.count; bucket->first++) {
        struct ud_talos_item item = bucket->list.items[bucket->first];
        if (!item.draft->removed &&
            (field.size == 0 || ud_str_equal(key, key_in(arena, item.draft, field)))) {
            return item;
        }
    }
    return (struct ud_talos_item){0};
}

bool ud_talos_items_pending(const struct ud_draft *list)
{
    return list->index && ((const struct index *)list->index)->pending;
}

void ud_talos_item_append(struct ud_arena *arena, struct ud_draft *list, struct ud_node *item)
{
    struct index *index = index_of(arena, list);
    enter_item(arena, index, ud_draft_append(arena, list, NULL, item));
}

void ud_talos_item_changed(struct ud_arena *arena, struct ud_draft *list, struct ud_talos_item item,
                           const struct ud_node *patch)
{
    enter_fields(arena, index_of(arena, list), item, patch);
}
