/* Choosing how each part of a golden diff is shown. */
#include "ops/diff/mask.h"

#include "tree/placeholder.h"

enum { SHORTEST_OLD_VALUE = 6 };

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

ud_str ud_part_as_written(const struct ud_part *part)
{
    return takes_values(part) ? part->unfilled->text : part->source->text;
}

ud_str ud_first_word(ud_str line)
{
    ud_str word;
    while (ud_next_word(&word, &line) && ud_str_is(word, "-")) {
    }
    return word;
}

/* Whether the old text has a line for each line of the layout that takes a value. If not, that
 * value may have come here from another part. */
static bool had_its_values(struct ud_arena *arena, ud_str old, ud_str layout)
{
    struct ud_table words = {0};
    for (ud_str line; ud_str_next_line(&line, &old);) {
        ud_table_add(arena, &words, ud_first_word(line));
    }
    for (ud_str line; ud_str_next_line(&line, &layout);) {
        ud_str word = ud_first_word(line);
        if (has_placeholder(line) && !ud_str_contains(word, "<ud") && !ud_table_has(&words, word)) {
            return false;
        }
    }
    return true;
}

/* Whether every value is evidently used where it was used before. */
static bool values_stayed(const struct ud_mask *mask)
{
    const struct ud_comparison *comparison = mask->comparison;
    const struct ud_findings *findings = &comparison->result->findings;
    UD_EACH_AT (const ud_finding *, finding, findings->list) {
        if (strcmp(finding->code, "unused-value") == 0) {
            return false;
        }
    }
    UD_EACH (const struct ud_part *, part, comparison->layout->parts) {
        size_t before = comparison->pairing.after[part_index].other;
        if (mask->rules[part_index] == UD_RULE_OPEN) {
            continue;
        }
        if (before == UD_NOT_FOUND) {
            return false;
        }
        ud_str old = comparison->before->document->parts.items[before]->source->text;
        if (takes_values(part) && !had_its_values(mask->arena, old, part->unfilled->text)) {
            return false;
        }
    }
    return !ud_table_has(&findings->allowed, UD_STR("unused-value"));
}

/* The old text of an open part could be that of a guarded one, unless its kind or its content
 * rules that out, or the guarded ones are all accounted for. */
static void doubt_open_parts(struct ud_mask *mask, const struct ud_document *layout)
{
    const struct ud_link *links = mask->comparison->pairing.after;
    const struct ud_part_kind **unsure_kinds =
        UD_NEW_ARRAY(mask->arena, const struct ud_part_kind *, layout->parts.count + 1);
    size_t count = 0;
    for (size_t i = 0; i < layout->parts.count; i++) {
        if (mask->rules[i] != UD_RULE_OPEN && links[i].guessed) {
            unsure_kinds[count++] = layout->parts.items[i]->kind;
        }
    }
    bool stayed = values_stayed(mask);
    for (size_t i = 0; i < layout->parts.count; i++) {
        bool unsure = ud_kind_in(layout->parts.items[i]->kind, unsure_kinds) &&
                      (links[i].guessed || links[i].moved);
        if (mask->rules[i] == UD_RULE_OPEN && (!stayed || unsure)) {
            mask->rules[i] = UD_RULE_DOUBTED;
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
        ud_str word = ud_first_word(line);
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

static ud_str as_merged(const struct ud_mask *mask, const struct ud_part *part)
{
    ud_str text = ud_part_as_written(part);
    return part->kind->respell ? part->kind->respell(mask->comparison->cx, text) : text;
}

static void choose_merged(struct ud_mask *mask)
{
    bool all_secret = true;
    UD_PUSH(mask->arena, mask->filled, UD_STR(""));
    learn_lines(mask, UD_STR("\n<powershell>\n</powershell>\n<persist>true</persist>\n"));
    UD_EACH (const struct ud_part *, part, mask->comparison->layout->parts) {
        if (!is_secret(part)) {
            learn_lines(mask, as_merged(mask, part));
            all_secret = false;
        }
    }
    for (size_t i = 0; i < mask->comparison->after->document->parts.count; i++) {
        mask->rules[i] = all_secret ? UD_RULE_SECRET : UD_RULE_MERGED;
    }
}

static bool was_open(const struct ud_mask *mask, size_t before)
{
    size_t after = mask->comparison->pairing.before[before].other;
    return after != UD_NOT_FOUND && mask->rules[after] == UD_RULE_OPEN;
}

/* A long word that has gone from a part that is not open may be an old value, which another
 * part's old text may hold too. */
static void learn_old_values(struct ud_mask *mask)
{
    struct ud_table current = {0};
    UD_EACH (const struct ud_part *, part, mask->comparison->after->document->parts) {
        for (ud_str word, rest = part->source->text; ud_next_word(&word, &rest);) {
            ud_table_add(mask->arena, &current, word);
        }
    }
    UD_EACH (const struct ud_part *, part, mask->comparison->before->document->parts) {
        bool open = was_open(mask, part_index);
        for (ud_str word, rest = part->source->text; !open && ud_next_word(&word, &rest);) {
            if (word.size >= SHORTEST_OLD_VALUE && !ud_table_has(&current, word)) {
                ud_redactor_add(mask->redactor, word);
            }
        }
    }
}

const struct ud_mask *ud_mask_new(const struct ud_comparison *comparison)
{
    struct ud_arena *arena = comparison->cx->arena;
    const ud_result *result = comparison->result;
    const struct ud_document *layout = comparison->layout;
    const struct ud_document *after = comparison->after->document;
    enum ud_rule *rules =
        UD_NEW_ARRAY(arena, enum ud_rule, ud_max(layout->parts.count, after->parts.count));
    bool guarded = result->values || result->target->sensitive;
    UD_EACH (const struct ud_part *, part, layout->parts) {
        rules[part_index] = UD_RULE_OPEN;
        if (is_secret(part)) {
            rules[part_index] = UD_RULE_SECRET;
        } else if (takes_values(part)) {
            rules[part_index] = UD_RULE_FILLED;
        }
        guarded |= rules[part_index] != UD_RULE_OPEN;
    }
    if (!guarded) {
        return NULL;
    }
    struct ud_mask *mask = UD_NEW(arena, struct ud_mask);
    *mask =
        (struct ud_mask){arena, comparison, ud_redactor_new(arena, result->values), .rules = rules};
    if (has_same_parts(layout, after)) {
        doubt_open_parts(mask, layout);
        learn_old_values(mask);
    } else {
        choose_merged(mask);
    }
    return mask;
}

bool ud_mask_hides_merge(const struct ud_mask *mask, const struct ud_part_kind *const *kinds)
{
    bool hides = false;
    UD_EACH (const struct ud_part *, part, mask->comparison->after->document->parts) {
        hides |= ud_kind_in(part->kind, kinds) && mask->rules[part_index] != UD_RULE_OPEN;
    }
    UD_EACH (const struct ud_part *, part, mask->comparison->before->document->parts) {
        hides |= ud_kind_in(part->kind, kinds) && !was_open(mask, part_index);
    }
    return hides;
}
