/* What a golden diff may show. The new side's values are known. The golden file holds old ones
 * that are not, so a line of it shows only on evidence that it held none. */
#ifndef UD_OPS_DIFF_MASK_H
#define UD_OPS_DIFF_MASK_H

#include "ops/diff/compare.h"
#include "ops/diff/redact.h"
#include "ops/line_diff.h"

/* How a part of the new document is shown. */
enum ud_rule {
    UD_RULE_OPEN,    /* it takes no value, and its old text took none */
    UD_RULE_DOUBTED, /* it takes none, but its old text may have */
    UD_RULE_FILLED,  /* it takes values */
    UD_RULE_MERGED,  /* it is made of several parts of the layout, some of which take values */
    UD_RULE_SECRET,
};

struct ud_mask {
    struct ud_arena *arena;
    const struct ud_comparison *comparison;
    struct ud_redactor *redactor;
    enum ud_rule *rules;
    /* For UD_RULE_MERGED: the lines that the layout has, and from a first word to the index in
     * `filled` of the one line with a placeholder that starts so. */
    struct ud_table lines;
    struct ud_table starts;
    UD_VEC(ud_str) filled;
};

/* NULL if there are no values and no sensitive parts, and so nothing to hide. */
const struct ud_mask *ud_mask_new(const struct ud_comparison *comparison);
/* Sets what the diff of a part shows. `after` is its index in the new document, or UD_NOT_FOUND
 * for a removed part. False if only line numbers may show. */
bool ud_mask_lines(const struct ud_mask *mask, struct ud_line_diff *diff, size_t after);
/* Whether the merge of the parts of `kinds` may hold a value, old or new. */
bool ud_mask_hides_merge(const struct ud_mask *mask, const struct ud_part_kind *const *kinds);

/* The text of a part of the layout, with its placeholders standing. */
ud_str ud_part_as_written(const struct ud_part *part);
/* A list item's dash is no word. */
ud_str ud_first_word(ud_str line);

#endif
