/* A hash table from texts to indexes, usually into an array that its user keeps in order. */
#ifndef UD_BASE_TABLE_H
#define UD_BASE_TABLE_H

#include "base/arena.h"

struct ud_table_slot;

/* All zero is an empty table. Keys are not copied. */
struct ud_table {
    struct ud_table_slot *slots;
    size_t count;
    size_t room;
};

/* UD_NOT_FOUND if absent. */
size_t ud_table_get(const struct ud_table *table, ud_str key);
/* Returns the index that `key` had before, or UD_NOT_FOUND. Indexes are below 2^32 - 1. */
size_t ud_table_put(struct ud_arena *arena, struct ud_table *table, ud_str key, size_t index);
/* For a set: true if `key` was not there yet. */
bool ud_table_add(struct ud_arena *arena, struct ud_table *table, ud_str key);
bool ud_table_has(const struct ud_table *table, ud_str key);

#endif
