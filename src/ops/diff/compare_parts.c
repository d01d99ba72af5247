/* The parts that were added, removed, moved or changed, each with its line diff. */
#include "ops/diff/compare.h"

#include "base/utf8.h"
#include "ops/diff/mask.h"
#include "tree/record.h"

/* The numbers count from 1. On the side that lacks the part, one is 0 and its part NULL. */
struct change {
    size_t before;
    size_t after;
    const struct ud_part *old;
    const struct ud_part *now;
    struct ud_buf details;
    struct ud_node *headers;
    bool matters;
};

static bool compare_header(struct ud_comparison *comparison, struct change *change,
                           const char *header, const char *before, const char *after)
{
    struct ud_cx *cx = comparison->cx;
    if (ud_str_equal(ud_str_of(before), ud_str_of(after))) {
        return false;
    }
    ud_buf_printf(&change->details, "  %s: %s -> %s\n", header,
                  ud_visible(cx->arena, ud_str_of(ud_or(before, "none"))),
                  ud_visible(cx->arena, ud_str_of(ud_or(after, "none"))));
    ud_map_set(cx->arena, change->headers, header,
               ud_record(cx->arena, UD_REC_TEXT("before", before), UD_REC_TEXT("after", after)));
    return true;
}

static const char *fate_of(const struct ud_packing *packing)
{
    return ud_or(packing->fate, "read as written");
}

static void compare_headers(struct ud_comparison *comparison, struct change *change)
{
    struct ud_arena *arena = comparison->cx->arena;
    const struct ud_part *old = change->old;
    const struct ud_part *now = change->now;
    const struct ud_packing *was = &comparison->before->packings[change->before - 1];
    const struct ud_packing *is = &comparison->after->packings[change->after - 1];
    bool retyped = strcmp(ud_type_as_read(arena, old), ud_type_as_read(arena, now)) != 0;
    /* A bare or gzipped part has no type of its own. */
    if (retyped || (was->entity && is->entity && !was->gzip && !is->gzip)) {
        compare_header(comparison, change, "type", old->type, now->type);
    }
    change->matters |= retyped;
    change->matters |= compare_header(comparison, change, "name", old->name, now->name);
    change->matters |=
        compare_header(comparison, change, "merge_type", old->merge_type, now->merge_type);
    change->matters |= compare_header(comparison, change, "delivery", fate_of(was), fate_of(is));
}

static void write_line_diff(const struct ud_comparison *comparison, size_t index,
                            struct ud_buf *out, ud_str before, ud_str after)
{
    struct ud_line_diff diff;
    if (ud_str_find_char(before, 0, '\0') != UD_NOT_FOUND ||
        ud_str_find_char(after, 0, '\0') != UD_NOT_FOUND) {
        ud_buf_printf(out, "  binary content, %zu -> %zu bytes\n", before.size, after.size);
    } else if (ud_equal_but_line_ends(before, after)) {
        ud_buf_printf(out, "  only line ends differ: %s\n",
                      after.size > before.size ? "LF -> CRLF" : "CRLF -> LF");
    } else if (!ud_line_diff(&diff, out->arena, before, after)) {
        ud_buf_puts(out, "  not shown: it is over the limit of 1,000,000 lines\n");
    } else if (!comparison->mask || ud_mask_lines(comparison->mask, &diff, index)) {
        ud_write_hunks(out, &diff);
    } else {
        ud_buf_puts(out, "  its text is hidden, as it may be secret\n");
        ud_write_hunk_numbers(out, &diff);
    }
}

static const char *name_change(const struct change *change, bool edited)
{
    if (!change->old) {
        return "added";
    }
    if (!change->now) {
        return "removed";
    }
    return edited ? "changed" : "moved";
}

static void write_change(struct ud_comparison *comparison, struct change *change, ud_str lines,
                         bool moved)
{
    struct ud_arena *arena = comparison->cx->arena;
    struct ud_buf *out = &comparison->body;
    const struct ud_part *part = change->now;
    size_t number = change->after;
    if (!part) {
        part = change->old;
        number = change->before;
    }
    const char *type = ud_type_as_read(arena, part);
    bool edited = change->details.size + lines.size > 0;
    const char *what = name_change(change, edited);
    ud_buf_printf(out, "\npart %zu (%s%s%s): %s%s", number, ud_visible(arena, ud_str_of(type)),
                  ud_text_if(part->name, ", "), ud_visible(arena, ud_str_of(part->name)),
                  ud_text_if(moved && edited, "moved and "), what);
    if (change->old && change->before != number) {
        ud_buf_printf(out, ", was part %zu", change->before);
    }
    ud_buf_putc(out, '\n');
    ud_buf_add(out, ud_buf_str(&change->details));
    ud_buf_add(out, lines);
    ud_record_add(arena, ud_map_get(comparison->fields, "parts"), UD_REC_TEXT("change", what),
                  UD_REC_BOOL("moved", moved), UD_REC_NONZERO("before", change->before),
                  UD_REC_NONZERO("after", change->after), UD_REC_TEXT("type", type),
                  UD_REC_TEXT("name", part->name), UD_REC_NODE("headers", change->headers),
                  UD_REC_NODE("diff", ud_string_new(arena, lines)));
}

static bool compare_part(struct ud_comparison *comparison, size_t before, size_t after)
{
    struct ud_arena *arena = comparison->cx->arena;
    struct change change = {.details = {.arena = arena}, .headers = ud_map_new(arena)};
    ud_str old = UD_STR("");
    ud_str now = UD_STR("");
    if (before != UD_NOT_FOUND) {
        change.before = before + 1;
        change.old = comparison->before->document->parts.items[before];
        old = change.old->source->text;
    }
    if (after != UD_NOT_FOUND) {
        change.after = after + 1;
        change.now = comparison->after->document->parts.items[after];
        now = change.now->source->text;
    }
    bool paired = change.old && change.now;
    bool moved = paired && comparison->pairing.after[after].moved;
    struct ud_buf lines = {.arena = arena};
    if (paired) {
        compare_headers(comparison, &change);
    }
    if (!ud_str_equal(old, now)) {
        write_line_diff(comparison, after, &lines, old, now);
    }
    change.matters |= !paired || moved || lines.size > 0;
    if (change.matters || change.details.size > 0) {
        write_change(comparison, &change, ud_buf_str(&lines), moved);
    }
    return change.matters;
}

bool ud_compare_parts(struct ud_comparison *comparison)
{
    const struct ud_pairing *pairing = &comparison->pairing;
    size_t old_count = comparison->before->document->parts.count;
    size_t new_count = comparison->after->document->parts.count;
    bool matters = false;
    ud_record_list(comparison->cx->arena, comparison->fields, "parts");
    for (size_t before = 0, after = 0; after <= new_count; after++) {
        /* A removed part is listed where it stood. */
        for (; before < old_count; before++) {
            const struct ud_link *link = &pairing->before[before];
            if (link->other == UD_NOT_FOUND) {
                matters |= compare_part(comparison, before, UD_NOT_FOUND);
            } else if (!link->moved && link->other >= after) {
                break;
            }
        }
        if (after < new_count) {
            matters |= compare_part(comparison, pairing->after[after].other, after);
        }
    }
    return matters;
}
