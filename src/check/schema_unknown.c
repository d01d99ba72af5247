/* What to say of a key that a schema lacks: misspelt, misplaced or just unknown. */
#include "check/schema.h"

#include "base/suggest.h"

enum { DEEPEST_SEARCH = 6, MOST_LISTED = 8 };

static bool is_named(const struct ud_field *row)
{
    return row->key[0] != '*' && row->key[0] != '[';
}

static const struct ud_field *nearest_row(struct ud_guess *guess, const struct ud_field *rows)
{
    const struct ud_field *nearest = NULL;
    /* Of equally near rows the first wins, so the deprecated ones are offered last. */
    for (int deprecated = 0; deprecated < 2; deprecated++) {
        for (const struct ud_field *row = rows; row->key; row++) {
            if (is_named(row) && (row->deprecated != NULL) == deprecated) {
                ud_guess_offer(guess, ud_str_of(row->key));
                nearest = guess->best.data == row->key ? row : nearest;
            }
        }
    }
    return nearest;
}

/* The path, from `rows`, of a field `key` exactly `depth` maps further down. */
static const char *path_to(struct ud_arena *arena, const struct ud_field *rows, ud_str key,
                           size_t depth)
{
    for (const struct ud_field *row = rows; row && row->key; row++) {
        if (!is_named(row) || row->deprecated) {
            continue;
        }
        if (depth == 0 && ud_str_is(key, row->key)) {
            return row->key;
        }
        const char *rest = depth ? path_to(arena, row->fields, key, depth - 1) : NULL;
        if (rest) {
            return ud_format(arena, "%s.%s", row->key, rest);
        }
    }
    return NULL;
}

/* Looks below the key's own map first, then below each map around it. */
static const char *place_elsewhere(const struct ud_visit *visit)
{
    struct ud_arena *arena = visit->cx->arena;
    for (const struct ud_visit *around = visit->parent; around; around = around->parent) {
        for (size_t depth = 0; depth <= DEEPEST_SEARCH; depth++) {
            const char *path = path_to(arena, around->field->fields, visit->key->text, depth);
            if (path) {
                return around->parent ? ud_format(arena, "%s.%s", ud_visit_path(around), path)
                                      : path;
            }
        }
    }
    return NULL;
}

static void help_with_known_keys(const struct ud_visit *visit)
{
    struct ud_buf keys = {.arena = visit->cx->arena};
    size_t count = 0;
    for (const struct ud_field *row = visit->parent->field->fields; row->key; row++) {
        if (is_named(row) && !row->deprecated && count++ < MOST_LISTED &&
            !ud_str_in(ud_str_of(row->key), ud_buf_str(&keys).data)) {
            ud_buf_printf(&keys, "%s%s", keys.size ? "|" : "", row->key);
        }
    }
    if (count > 0 && count <= MOST_LISTED) {
        ud_help(visit->cx, "remove it, or write %s",
                ud_word_list(keys.arena, ud_buf_str(&keys).data));
    } else {
        ud_help(visit->cx, "remove it; if your release of %s has it, allow \"unknown-field\"",
                visit->policy->reader);
    }
}

const struct ud_field *ud_schema_report_unknown(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    const struct ud_policy *policy = visit->policy;
    if (policy->unknown_key && policy->unknown_key(visit)) {
        return NULL;
    }
    struct ud_guess guess = {.word = visit->key->text};
    const struct ud_field *near = nearest_row(&guess, visit->parent->field->fields);
    bool miscased = near && ud_str_is_nocase(guess.word, near->key);
    const char *elsewhere = miscased ? NULL : place_elsewhere(visit);
    bool certain = policy->complete || (near && guess.distance <= policy->near) ||
                   (elsewhere && policy->misplaced_is_error);
    bool read = miscased && policy->reads_any_case;
    const char *key = ud_key_show(cx, visit->key);

    ud_report(cx, certain && !read ? UD_ERROR : UD_WARNING, ud_node_place(visit->key),
              UD_CODE("unknown-field"), "%s has no field \"%s\"", ud_visit_path(visit->parent),
              key);
    /* A near key would give away one that came from a value. */
    bool shown = !ud_source_value_in(visit->key->source, visit->key->start, visit->key->end);
    if (shown && near) {
        ud_help(cx, "did you mean \"%s\"?%s", near->key,
                miscased ? " Field names are case-sensitive" : "");
    } else if (shown && elsewhere) {
        ud_help(cx, "did you mean %s? Check %s", elsewhere,
                visit->key->dialect == UD_TOML_SPELLING ? "the [header] above it"
                                                        : "its indentation");
    } else {
        help_with_known_keys(visit);
    }
    return read ? near : NULL;
}
