/* Comparing two finished documents: what diff, diff --plan and a golden mismatch all print. */
#ifndef UD_OPS_DIFF_COMPARE_H
#define UD_OPS_DIFF_COMPARE_H

#include "ops/diff/pairing.h"
#include "unpack/unpack.h"

struct ud_mask;

/* Start one with the members down to `layout`; ud_compare() sets the rest. */
struct ud_comparison {
    struct ud_cx *cx;
    const struct ud_unpacked *before;
    const struct ud_unpacked *after;
    /* For a golden diff: the result, and its filled document, that `after` was made from. */
    const ud_result *result;
    const struct ud_document *layout;

    struct ud_pairing pairing;
    /* NULL shows everything. */
    const struct ud_mask *mask;
    /* The report below its first line. */
    struct ud_buf framing;
    struct ud_buf body;
    struct ud_node *fields;
};

/* Adds to `report`. True if the node receives other bytes. */
bool ud_compare(struct ud_comparison *comparison, struct ud_buf *report);

/* The sections of the body. The first is true if it found a change to what the node does. */
bool ud_compare_parts(struct ud_comparison *comparison);
void ud_compare_merges(struct ud_comparison *comparison);

#endif
