/* How a report names and prints one field of a tree. */
#ifndef UD_TREE_FIELD_H
#define UD_TREE_FIELD_H

#include "tree/tree.h"

/* "parent.key", or "key" under "". A key longer than any real one is cut short. */
const char *ud_field_path(struct ud_arena *arena, const char *parent, ud_str key);
/* The value on one line, quoted only where it could be misread. Safe to print. */
const char *ud_field_value(struct ud_arena *arena, const struct ud_node *value);
/* Whether `value` (NULL too) is a text that reads better as a block of lines. */
bool ud_field_is_block(const struct ud_node *value);
/* Where `node` is, for a finding that must not show its line. */
struct ud_place ud_unshown_place(struct ud_arena *arena, const struct ud_node *node);

#endif
