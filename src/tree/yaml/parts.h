/* The parts of the YAML reader that stand beside its walk over the events. */
#ifndef UD_TREE_YAML_PARTS_H
#define UD_TREE_YAML_PARTS_H

#include "tree/tree.h"

/* Puts libyaml's `problem`, found at `at` in what began at `context`, in the user's words. */
void ud_yaml_report(struct ud_cx *cx, struct ud_source *source, const char *problem, size_t at,
                    size_t context);
/* Turns a map's entries as written into those that its reader sees. False after a syntax error. */
bool ud_yaml_settle_map(struct ud_cx *cx, struct ud_node *map);

/* The offset of the first node past the limit, in characters, as libyaml's marks are. An alias
 * counts as one node, so UD_NOT_FOUND decides nothing, and the reader counts again. */
size_t ud_yaml_census(struct ud_arena *arena, ud_str text, bool first_document_only);
/* libyaml compares each %TAG directive with all before it. The offset of the 1,001st, or
 * UD_NOT_FOUND. */
size_t ud_yaml_find_excess_directive(ud_str text);

#endif
