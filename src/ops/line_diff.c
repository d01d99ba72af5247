#include "ops/line_diff.h"

#include "base/limits.h"
#include "base/utf8.h"

enum { CONTEXT = 3 };

struct ud_sequence ud_lines_of(struct ud_arena *arena, ud_str text)
{
    struct ud_sequence lines = {0};
    while (text.size > 0) {
        ud_str line = ud_str_slice(text, 0, ud_line_end(text, 0) + 1);
        UD_PUSH(arena, lines.list, line);
        text = ud_str_from(text, line.size);
    }
    return lines;
}

static bool has_too_many_lines(ud_str text)
{
    size_t count = 0;
    for (ud_str line; count <= UD_MAX_NODES && ud_str_next_line(&line, &text);) {
        count++;
    }
    return count > UD_MAX_NODES;
}

bool ud_line_diff(struct ud_line_diff *out, struct ud_arena *arena, ud_str before, ud_str after)
{
    if (has_too_many_lines(before) || has_too_many_lines(after)) {
        return false;
    }
    *out = (struct ud_line_diff){ud_lines_of(arena, before), ud_lines_of(arena, after), NULL, NULL};
    ud_sequences_match(arena, &out->before, &out->after);
    return true;
}

void ud_write_lines(struct ud_buf *out, const char *prefix, ud_str text)
{
    for (ud_str line; ud_str_next_line(&line, &text);) {
        ud_buf_puts(out, prefix);
        ud_buf_add_visible(out, line);
        ud_buf_putc(out, '\n');
    }
}

static void write_run(struct ud_buf *out, const char *mark, const struct ud_sequence *lines,
                      const ud_str *shown, size_t start, size_t end)
{
    for (size_t i = start; i < end; i++) {
        ud_write_lines(out, mark, shown ? shown[i] : lines->list.items[i]);
        if (mark[0] != ' ' && !ud_str_ends(lines->list.items[i], "\n")) {
            ud_buf_puts(out, "\\ No newline at the end\n");
        }
    }
}

/* As in GNU diff, an empty range has the number of the line before it. */
static void write_range(struct ud_buf *out, char mark, size_t start, size_t end)
{
    ud_buf_printf(out, " %c%zu", mark, end > start ? start + 1 : start);
    if (end != start + 1) {
        ud_buf_printf(out, ",%zu", end - start);
    }
}

static void write_numbers(struct ud_buf *out, struct ud_gap span)
{
    ud_buf_puts(out, "@@");
    write_range(out, '-', span.a, span.a_end);
    write_range(out, '+', span.b, span.b_end);
    ud_buf_puts(out, " @@\n");
}

/* Writes the hunk that starts with `gap`, and leaves `gap` at the last change in it. */
static void write_hunk(struct ud_buf *out, const struct ud_line_diff *diff, struct ud_gap *gap)
{
    const struct ud_sequence *before = &diff->before;
    const struct ud_sequence *after = &diff->after;
    struct ud_gap last = *gap;
    for (struct ud_gap next = last;
         ud_next_gap(&next, before, after) && next.a - last.a_end <= 2 * CONTEXT;) {
        last = next;
    }
    size_t lead = ud_min(CONTEXT, gap->b);
    size_t tail = ud_min(CONTEXT, after->list.count - last.b_end);
    write_numbers(
        out, (struct ud_gap){gap->a - lead, last.a_end + tail, gap->b - lead, last.b_end + tail});
    for (size_t from = gap->b - lead;; ud_next_gap(gap, before, after)) {
        write_run(out, " ", after, diff->shown_after, from, gap->b);
        write_run(out, "-", before, diff->shown_before, gap->a, gap->a_end);
        write_run(out, "+", after, diff->shown_after, gap->b, gap->b_end);
        from = gap->b_end;
        if (from == last.b_end) {
            break;
        }
    }
    write_run(out, " ", after, diff->shown_after, last.b_end, last.b_end + tail);
}

void ud_write_hunks(struct ud_buf *out, const struct ud_line_diff *diff)
{
    for (struct ud_gap gap = {0}; ud_next_gap(&gap, &diff->before, &diff->after);) {
        write_hunk(out, diff, &gap);
    }
}

void ud_write_hunk_numbers(struct ud_buf *out, const struct ud_line_diff *diff)
{
    for (struct ud_gap gap = {0}; ud_next_gap(&gap, &diff->before, &diff->after);) {
        write_numbers(out, gap);
    }
}

static size_t skip_returns(ud_str text, size_t at)
{
    return ud_str_at(text, at) == '\r' && ud_str_at(text, at + 1) == '\n' ? at + 1 : at;
}

bool ud_equal_but_line_ends(ud_str a, ud_str b)
{
    size_t i = 0;
    size_t k = 0;
    for (; i < a.size && k < b.size; i++, k++) {
        i = skip_returns(a, i);
        k = skip_returns(b, k);
        if (a.data[i] != b.data[k]) {
            return false;
        }
    }
    return i == a.size && k == b.size;
}
