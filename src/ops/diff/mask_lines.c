/* What each line of a golden diff is printed as. */
#include "ops/diff/mask.h"

static ud_str hidden_after(struct ud_arena *arena, ud_str line, size_t kept)
{
    struct ud_buf out = {.arena = arena};
    ud_buf_add(&out, ud_str_slice(line, 0, kept));
    ud_buf_puts(&out, UD_HIDDEN);
    return ud_buf_str(&out);
}

static ud_str without_lf(ud_str line)
{
    return ud_str_slice(line, 0, line.size - ud_str_ends(line, "\n"));
}

/* Lines that filling left alone stay; each run of the others shows the lines that it came from. */
static void show_unfilled(struct ud_arena *arena, struct ud_line_diff *diff, ud_str written)
{
    struct ud_sequence layout = ud_lines_of(arena, written);
    struct ud_sequence filled = diff->after;
    ud_sequences_match(arena, &layout, &filled);
    for (struct ud_gap gap = {0}; ud_next_gap(&gap, &layout, &filled);) {
        for (size_t i = gap.b; i < gap.b_end; i++) {
            size_t from = gap.a + (i - gap.b);
            diff->shown_after[i] = from < gap.a_end ? layout.list.items[from] : UD_STR(UD_HIDDEN);
            if (i + 1 == gap.b_end && from < gap.a_end) {
                ud_str last = layout.list.items[gap.a_end - 1];
                diff->shown_after[i].size =
                    (size_t)(last.data - diff->shown_after[i].data) + last.size;
            }
        }
    }
}

static ud_str merged_line(const struct ud_mask *mask, ud_str line)
{
    ud_str word = ud_first_word(line);
    size_t start = ud_table_get(&mask->starts, word);
    if (ud_table_has(&mask->lines, without_lf(line))) {
        return line;
    }
    if (start == UD_NOT_FOUND || word.size == 0) {
        return UD_STR(UD_HIDDEN);
    }
    if (start > 0) {
        return mask->filled.items[start];
    }
    size_t word_end = (size_t)(word.data - line.data) + word.size;
    return hidden_after(mask->arena, line, ud_skip_set(line, word_end, " ="));
}

/* The whole words that an old line shares with the start of a line that may be shown. */
static size_t shared_start(ud_str old, ud_str shown)
{
    size_t kept = 0;
    for (size_t i = 0; i < old.size && i < shown.size && old.data[i] == shown.data[i]; i++) {
        if (ud_is_one_of(old.data[i], UD_WORD_ENDS)) {
            kept = i + 1;
        }
    }
    return kept;
}

static void hide_old_lines(struct ud_arena *arena, struct ud_line_diff *diff)
{
    for (struct ud_gap gap = {0}; ud_next_gap(&gap, &diff->before, &diff->after);) {
        size_t opposite = gap.b;
        for (size_t i = gap.a; i < gap.a_end; i++) {
            ud_str old = without_lf(diff->before.list.items[i]);
            size_t kept = opposite < gap.b_end ? shared_start(old, diff->shown_after[opposite]) : 0;
            diff->shown_before[i] = old.size ? hidden_after(arena, old, kept) : UD_STR("\n");
            opposite += kept > 0 || gap.a_end - i <= gap.b_end - opposite;
        }
    }
}

static ud_str *copy_of(struct ud_arena *arena, const struct ud_sequence *lines)
{
    ud_str *copy = UD_NEW_ARRAY(arena, ud_str, lines->list.count);
    for (size_t i = 0; i < lines->list.count; i++) {
        copy[i] = lines->list.items[i];
    }
    return copy;
}

static void redact_all(const struct ud_mask *mask, ud_str *lines, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        lines[i] = ud_redact(mask->redactor, lines[i]);
    }
}

bool ud_mask_lines(const struct ud_mask *mask, struct ud_line_diff *diff, size_t after)
{
    if (after == UD_NOT_FOUND || mask->rules[after] == UD_RULE_SECRET) {
        return false;
    }
    enum ud_rule rule = mask->rules[after];
    diff->shown_before = copy_of(mask->arena, &diff->before);
    diff->shown_after = copy_of(mask->arena, &diff->after);
    if (rule == UD_RULE_FILLED) {
        show_unfilled(mask->arena, diff,
                      ud_part_as_written(mask->comparison->layout->parts.items[after]));
    }
    for (size_t i = 0; rule == UD_RULE_MERGED && i < diff->after.list.count; i++) {
        diff->shown_after[i] = merged_line(mask, diff->after.list.items[i]);
    }
    if (rule != UD_RULE_OPEN) {
        hide_old_lines(mask->arena, diff);
    }
    redact_all(mask, diff->shown_before, diff->before.list.count);
    redact_all(mask, diff->shown_after, diff->after.list.count);
    return true;
}
