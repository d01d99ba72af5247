#include "base/table.h"

struct ud_table_slot {
    ud_str key;
    uint32_t hash;
    uint32_t number; /* the index plus one; 0 marks a free slot */
};

static uint32_t hash_of(ud_str key)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < key.size; i++) {
        hash = (hash ^ (unsigned char)key.data[i]) * UINT64_C(0x100000001b3);
    }
    return (uint32_t)(hash ^ (hash >> 32));
}

static struct ud_table_slot *slot_for(const struct ud_table *table, ud_str key, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct ud_table_slot *slot = &table->slots[at & (table->room - 1)];
        if (!slot->number || (slot->hash == hash && ud_str_equal(slot->key, key))) {
            return slot;
        }
    }
}

static void grow(struct ud_arena *arena, struct ud_table *table)
{
    struct ud_table larger = {.count = table->count, .room = ud_max(table->room * 2, 8)};
    larger.slots = UD_NEW_ARRAY(arena, struct ud_table_slot, larger.room);
    for (size_t i = 0; i < table->room; i++) {
        const struct ud_table_slot *slot = &table->slots[i];
        if (slot->number) {
            *slot_for(&larger, slot->key, slot->hash) = *slot;
        }
    }
    *table = larger;
}

static size_t index_in(const struct ud_table_slot *slot)
{
    return slot->number ? slot->number - 1 : UD_NOT_FOUND;
}

size_t ud_table_get(const struct ud_table *table, ud_str key)
{
    return table->count ? index_in(slot_for(table, key, hash_of(key))) : UD_NOT_FOUND;
}

size_t ud_table_put(struct ud_arena *arena, struct ud_table *table, ud_str key, size_t index)
{
    if (table->count * 4 >= table->room * 3) {
        grow(arena, table);
    }
    uint32_t hash = hash_of(key);
    struct ud_table_slot *slot = slot_for(table, key, hash);
    size_t before = index_in(slot);
    *slot = (struct ud_table_slot){key, hash, (uint32_t)index + 1};
    table->count += before == UD_NOT_FOUND;
    return before;
}

bool ud_table_add(struct ud_arena *arena, struct ud_table *table, ud_str key)
{
    return ud_table_put(arena, table, key, 0) == UD_NOT_FOUND;
}

bool ud_table_has(const struct ud_table *table, ud_str key)
{
    return ud_table_get(table, key) != UD_NOT_FOUND;
}
