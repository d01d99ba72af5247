/* What a bare scalar means to each reader. */
#ifndef UD_TREE_SCALAR_H
#define UD_TREE_SCALAR_H

#include "tree/tree.h"

/* The kind that a plain YAML scalar resolves to. */
enum ud_node_kind ud_scalar_kind(ud_str text, enum ud_dialect dialect);

/* Whether `node` (NULL too) is a boolean that is true. */
bool ud_node_is_true(const struct ud_node *node);

struct ud_integer {
    bool negative;
    uint64_t magnitude;
};

/* Each is false unless `node` (NULL too) is a UD_INT that fits. */
bool ud_node_integer(struct ud_integer *out, const struct ud_node *node);
bool ud_node_int64(int64_t *out, const struct ud_node *node);
/* A UD_INT or UD_FLOAT, to within a few units in the last place; for comparing, not for output. */
double ud_node_number(const struct ud_node *node);

/* Whether `text` is a number in JSON's own spelling. */
bool ud_is_json_number(ud_str text);
/* The number that the `digits` hex digits at `at` spell, as in an escape. */
bool ud_read_hex(uint32_t *out, ud_str text, size_t at, size_t digits);
/* The size of JSON's \uXXXX at `at`, or of the surrogate pair that starts there; else 0. */
size_t ud_read_json_escape(uint32_t *code, ud_str text, size_t at);

#endif
