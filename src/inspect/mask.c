#include "inspect/mask.h"

#include "format/placeholder.h"
#include "format/toml.h"
#include "inspect/redact.h"

/* How a part of the new document is shown. */
enum rule {
    OPEN,    /* it takes no value, and its old text took none */
    DOUBTED, /* it takes none, but its old text may have */
    FILLED,  /* it takes values */
    MERGED,  /* it is made of several parts of the layout, some of which take values */
    SECRET,
};

struct ud_mask {
    struct ud_arena *arena;
    const struct ud_document *layout;
    const struct ud_comparison *comparison;
    const struct ud_redactor *redactor;
    enum rule *rules;
    /* For MERGED: the lines that the layout has, and from a first word to the index in `filled` of
     * the one line with a placeholder that starts so. */
    struct ud_table lines;
    struct ud_table starts;
    UD_VEC(ud_str) filled;
};

static bool is_secret(const struct ud_part *part)
{
    return ud_place_trace(ud_at(part->source, 0)).secret;
}

static bool has_placeholder(ud_str text)
{
    for (struct ud_placeholder found = {0}; ud_placeholder_next(&found, text, found.end);) {
        if (found.form == UD_PLACEHOLDER_VALUE) {
            return true;
        }
    }
    return false;
}

static bool takes_values(const struct ud_part *part)
{
    return part->unfilled && (has_placeholder(part->unfilled->text) ||
                              ud_source_value_in(part->source, 0, part->source->text.size));
}

static ud_str as_written(const struct ud_part *part)
{
    return takes_values(part) ? part->unfilled->text : part->source->text;
}

/* A list item's dash is no word. */
static ud_str first_word(ud_str line)
{
    ud_str word;
    while (ud_next_word(&word, &line) && ud_str_is(word, "-")) {
    }
    return word;
}

/* ---- Choosing each part's rule ---- */

/* Whether the old text has a line for each line of the layout that takes a value. If not, that
 * value may have come here from another part. */
static bool had_its_values(struct ud_arena *arena, ud_str old, ud_str layout)
{
    struct ud_table words = {0};
    for (ud_str line; ud_str_next_line(&line, &old);) {
        ud_table_add(arena, &words, first_word(line));
    }
    for (ud_str line; ud_str_next_line(&line, &layout);) {
        ud_str word = first_word(line);
        if (has_placeholder(line) && !ud_str_contains(word, "<ud") && !ud_table_has(&words, word)) {
            return false;
        }
    }
    return true;
}

static const struct ud_part *old_part(const struct ud_mask *mask, size_t after)
{
    size_t before = mask->comparison->pairing.after[after].other;
    return before == UD_NOT_FOUND ? NULL : mask->comparison->before->document->parts.items[before];
}

/* Whether every value is evidently used where it was used before. */
static bool values_stayed(const struct ud_mask *mask, const ud_result *result)
{
    for (size_t i = 0; i < result->findings.list.count; i++) {
        if (strcmp(result->findings.list.items[i].code, "unused-value") == 0) {
            return false;
        }
    }
    for (size_t i = 0; i < mask->layout->parts.count; i++) {
        const struct ud_part *part = mask->layout->parts.items[i];
        const struct ud_part *old = old_part(mask, i);
        if (mask->rules[i] != OPEN &&
            (!old || (takes_values(part) &&
                      !had_its_values(mask->arena, old->source->text, as_written(part))))) {
            return false;
        }
    }
    return !ud_table_has(&result->findings.allowed, UD_STR("unused-value"));
}

/* The old text of an open part could be that of a guarded one, unless its kind or its content
 * rules that out, or the guarded ones are all accounted for. */
static void doubt_open_parts(struct ud_mask *mask, const ud_result *result)
{
    const struct ud_link *links = mask->comparison->pairing.after;
    unsigned unsure_kinds = 0;
    for (size_t i = 0; i < mask->layout->parts.count; i++) {
        if (mask->rules[i] != OPEN && links[i].guessed) {
            unsure_kinds |= UD_KINDS(mask->layout->parts.items[i]->kind);
        }
    }
    bool stayed = values_stayed(mask, result);
    for (size_t i = 0; i < mask->layout->parts.count; i++) {
        bool unsure = unsure_kinds & UD_KINDS(mask->layout->parts.items[i]->kind) &&
                      (links[i].guessed || links[i].moved);
        if (mask->rules[i] == OPEN && (!stayed || unsure)) {
            mask->rules[i] = DOUBTED;
        }
    }
}

static bool has_same_parts(const struct ud_document *layout, const struct ud_document *read)
{
    bool same = layout->parts.count == read->parts.count;
    for (size_t i = 0; same && i < layout->parts.count; i++) {
        same =
            ud_str_equal(layout->parts.items[i]->source->text, read->parts.items[i]->source->text);
    }
    return same;
}

static void learn_lines(struct ud_mask *mask, ud_str text)
{
    for (ud_str line; ud_str_next_line(&line, &text);) {
        ud_str word = first_word(line);
        size_t known = ud_table_get(&mask->starts, word);
        if (!ud_table_add(mask->arena, &mask->lines, line)) {
            continue;
        }
        /* Item 0 of `filled` stands for none, and for several. */
        if (known == UD_NOT_FOUND && has_placeholder(line)) {
            ud_table_put(mask->arena, &mask->starts, word, mask->filled.count);
            UD_PUSH(mask->arena, mask->filled, line);
        } else {
            ud_table_put(mask->arena, &mask->starts, word, 0);
        }
    }
}

/* TOML is learnt as the merge spells it. */
static ud_str as_merged(const struct ud_mask *mask, const struct ud_part *part)
{
    struct ud_findings counts;
    struct ud_cx quiet = ud_cx_quiet(mask->comparison->cx, &counts);
    struct ud_buf out = {.arena = mask->arena};
    if (part->kind != UD_KIND_TOML) {
        return as_written(part);
    }
    struct ud_source *source = ud_source_new(mask->arena, "", as_written(part));
    const struct ud_node *map =
        ud_tree_root(ud_toml_read(&quiet, source, (struct ud_toml_options){0}));
    if (map) {
        ud_toml_write(&out, map);
    }
    return ud_buf_str(&out);
}

static void choose_merged(struct ud_mask *mask)
{
    bool all_secret = true;
    UD_PUSH(mask->arena, mask->filled, UD_STR(""));
    learn_lines(mask, UD_STR("\n<powershell>\n</powershell>\n<persist>true</persist>\n"));
    for (size_t i = 0; i < mask->layout->parts.count; i++) {
        if (!is_secret(mask->layout->parts.items[i])) {
            learn_lines(mask, as_merged(mask, mask->layout->parts.items[i]));
            all_secret = false;
        }
    }
    for (size_t i = 0; i < mask->comparison->after->document->parts.count; i++) {
        mask->rules[i] = all_secret ? SECRET : MERGED;
    }
}

const struct ud_mask *ud_mask_new(const ud_result *result, const struct ud_document *layout,
                                  const struct ud_comparison *comparison)
{
    struct ud_arena *arena = comparison->cx->arena;
    const struct ud_document *after = comparison->after->document;
    bool guarded = result->values || result->target->sensitive;
    for (size_t i = 0; i < layout->parts.count; i++) {
        guarded |= is_secret(layout->parts.items[i]) || takes_values(layout->parts.items[i]);
    }
    if (!guarded) {
        return NULL;
    }
    struct ud_mask *mask = UD_NEW(arena, struct ud_mask);
    *mask = (struct ud_mask){.arena = arena,
                             .layout = layout,
                             .comparison = comparison,
                             .redactor = ud_redactor_new(arena, result->values),
                             .rules = UD_NEW_ARRAY(arena, enum rule, after->parts.count)};
    if (!has_same_parts(layout, after)) {
        choose_merged(mask);
        return mask;
    }
    for (size_t i = 0; i < layout->parts.count; i++) {
        const struct ud_part *part = layout->parts.items[i];
        mask->rules[i] = is_secret(part) ? SECRET : takes_values(part) ? FILLED : OPEN;
    }
    doubt_open_parts(mask, result);
    return mask;
}

/* ---- Showing lines ---- */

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
    ud_str word = first_word(line);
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
    size_t kept = (size_t)(word.data - line.data) + word.size;
    while (ud_is_one_of(ud_str_at(line, kept), " =")) {
        kept++;
    }
    return hidden_after(mask->arena, line, kept);
}

/* The whole words that an old line shares with the start of a line that may be shown. */
static size_t shared_start(ud_str old, ud_str shown)
{
    size_t kept = 0;
    for (size_t i = 0; i < old.size && i < shown.size && old.data[i] == shown.data[i]; i++) {
        kept = ud_ends_word(old.data[i]) ? i + 1 : kept;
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
    enum rule rule = after == UD_NOT_FOUND ? SECRET : mask->rules[after];
    if (rule == SECRET) {
        return false;
    }
    diff->shown_before = copy_of(mask->arena, &diff->before);
    diff->shown_after = copy_of(mask->arena, &diff->after);
    if (rule == FILLED) {
        show_unfilled(mask->arena, diff, as_written(mask->layout->parts.items[after]));
    }
    for (size_t i = 0; rule == MERGED && i < diff->after.list.count; i++) {
        diff->shown_after[i] = merged_line(mask, diff->after.list.items[i]);
    }
    if (rule != OPEN) {
        hide_old_lines(mask->arena, diff);
    }
    redact_all(mask, diff->shown_before, diff->before.list.count);
    redact_all(mask, diff->shown_after, diff->after.list.count);
    return true;
}

bool ud_mask_hides_merge(const struct ud_mask *mask, unsigned kinds)
{
    const struct ud_comparison *comparison = mask->comparison;
    const struct ud_document *before = comparison->before->document;
    const struct ud_document *after = comparison->after->document;
    for (size_t i = 0; i < after->parts.count; i++) {
        if (kinds & UD_KINDS(after->parts.items[i]->kind) && mask->rules[i] != OPEN) {
            return true;
        }
    }
    for (size_t i = 0; i < before->parts.count; i++) {
        size_t other = comparison->pairing.before[i].other;
        if (kinds & UD_KINDS(before->parts.items[i]->kind) &&
            (other == UD_NOT_FOUND || mask->rules[other] != OPEN)) {
            return true;
        }
    }
    return false;
}

ud_str ud_mask_text(const struct ud_mask *mask, ud_str text)
{
    return ud_redact(mask->redactor, text);
}
