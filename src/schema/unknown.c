/* What to say of a key that a schema lacks: misspelt, misnamed, misplaced or just unknown. */
#include "schema/schema.h"

#include "finding/suggest.h"

enum { DEEPEST_SEARCH = 6, MOST_LISTED = 8, MOST_LISTED_OF_ALL = 24, LONGEST_KEY = 80 };

static bool is_named(const struct ud_field *row)
{
    return row->key[0] != '*' && row->key[0] != '[';
}

static bool is_offered(const struct ud_field *row)
{
    return is_named(row) && !row->deprecated;
}

const struct ud_field *ud_schema_nearest_row(struct ud_guess *guess, const struct ud_field *rows)
{
    const struct ud_field *nearest = NULL;
    /* Of equally near rows the first wins, so the deprecated ones are offered last. */
    for (int deprecated = 0; deprecated < 2; deprecated++) {
        for (const struct ud_field *row = rows; row->key; row++) {
            if (is_named(row) && (row->deprecated != NULL) == deprecated) {
                ud_guess_offer(guess, ud_str_of(row->key));
                if (guess->best.data == row->key) {
                    nearest = row;
                }
            }
        }
    }
    return nearest;
}

/* The field beside the key that the policy says it is mistaken for. */
static const char *misnamed(const struct ud_visit *visit)
{
    ud_str rest = ud_str_of(visit->policy->misnomers);
    for (ud_str names, right; ud_str_split(&names, &rest, ' ');) {
        ud_str_split(&right, &names, '=');
        const struct ud_field *row = ud_schema_row_at(visit->parent->field->fields, right);
        for (ud_str name; row && ud_str_split(&name, &names, '|');) {
            if (ud_str_equal(name, visit->key->text)) {
                return row->key;
            }
        }
    }
    return NULL;
}

static bool is_capital(char c)
{
    return ud_lower(c) != c;
}

/* Takes a word off a name in snake_case, kebab-case or camelCase, where "imageGCAge" has three. */
static bool next_word(ud_str *word, ud_str *name)
{
    *name = ud_str_from(*name, ud_skip_set(*name, 0, "-_."));
    size_t end = 1;
    for (; end < name->size && !ud_is_one_of(name->data[end], "-_."); end++) {
        char after = ud_str_at(*name, end + 1);
        if (is_capital(name->data[end]) &&
            (!is_capital(name->data[end - 1]) || (ud_is_alpha(after) && !is_capital(after)))) {
            break;
        }
    }
    *word = ud_str_slice(*name, 0, end);
    *name = ud_str_from(*name, end);
    return word->size > 0;
}

static size_t count_words(ud_str name)
{
    size_t count = 0;
    for (ud_str word; next_word(&word, &name);) {
        count++;
    }
    return count;
}

/* Whether `shorter` is `longer` with one word left out. */
static bool lacks_one_word(ud_str shorter, ud_str longer)
{
    if (count_words(shorter) + 1 != count_words(longer)) {
        return false;
    }
    ud_str wanted;
    bool more = next_word(&wanted, &shorter);
    for (ud_str word; more && next_word(&word, &longer);) {
        more = !ud_str_equal_nocase(word, wanted) || next_word(&wanted, &shorter);
    }
    return !more;
}

/* The only field beside the key that has one word more. */
static const char *shortened(const struct ud_visit *visit)
{
    ud_str key = visit->key->text;
    const char *found = NULL;
    if (key.size > LONGEST_KEY || count_words(key) < 2) {
        return NULL;
    }
    for (const struct ud_field *row = visit->parent->field->fields; row->key; row++) {
        if (is_offered(row) && lacks_one_word(key, ud_str_of(row->key))) {
            if (found && strcmp(found, row->key) != 0) {
                return NULL;
            }
            found = row->key;
        }
    }
    return found;
}

/* The path, from `rows`, of a field `key` exactly `depth` maps further down. With `written`, it
 * starts at a key of that map. */
static const char *path_to(struct ud_arena *arena, const struct ud_field *rows, ud_str key,
                           size_t depth, const struct ud_node *written)
{
    for (const struct ud_field *row = rows; row && row->key; row++) {
        if (depth == 0 && is_offered(row) && ud_str_is(key, row->key)) {
            return row->key;
        }
        if (depth == 0 || !is_offered(row) || (written && !ud_map_get(written, row->key))) {
            continue;
        }
        const char *rest = path_to(arena, row->fields, key, depth - 1, NULL);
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
    /* Some section of a large schema has almost any single word, so that alone shows nothing. */
    bool common = visit->policy->many_sections && !ud_str_contains(visit->key->text, "_");
    for (const struct ud_visit *around = visit->parent; around; around = around->parent) {
        for (size_t depth = 0; depth <= DEEPEST_SEARCH; depth++) {
            const char *path = path_to(arena, around->field->fields, visit->key->text, depth,
                                       common ? around->node : NULL);
            if (path && around->parent) {
                return ud_format(arena, "%s.%s", ud_visit_path(around), path);
            }
            if (path) {
                return depth ? path : ud_format(arena, "\"%s\" at the top level", path);
            }
        }
    }
    return NULL;
}

const char *ud_schema_keys(struct ud_arena *arena, const struct ud_field *rows, size_t most)
{
    struct ud_buf keys = {.arena = arena};
    size_t count = 0;
    for (const struct ud_field *row = rows; row && row->key && count <= most; row++) {
        if (is_offered(row) && !ud_str_in(ud_str_of(row->key), ud_buf_str(&keys).data)) {
            ud_buf_separate(&keys, "|");
            ud_buf_puts(&keys, row->key);
            count++;
        }
    }
    return count > 0 && count <= most ? ud_word_list(arena, ud_buf_str(&keys).data) : NULL;
}

static void help_with_known_keys(const struct ud_visit *visit)
{
    bool complete = visit->policy->complete;
    const char *keys = ud_schema_keys(visit->cx->arena, visit->parent->field->fields,
                                      complete ? MOST_LISTED_OF_ALL : MOST_LISTED);
    if (keys) {
        ud_help(visit->cx, "remove it, or write %s", keys);
    } else if (complete) {
        ud_help(visit->cx, "remove it");
    } else {
        ud_help(visit->cx, "remove it; if your release of %s has it, allow \"unknown-field\"",
                visit->policy->reader);
    }
}

void ud_report_unknown_key(const struct ud_visit *visit, ud_severity severity)
{
    ud_report(visit->cx, severity, ud_node_place(visit->key), UD_CODE("unknown-field"),
              "%s has no field \"%s\"", ud_visit_path(visit->parent),
              ud_key_show(visit->cx, visit->key));
}

const struct ud_field *ud_schema_report_unknown(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    const struct ud_policy *policy = visit->policy;
    if (policy->unknown_key && policy->unknown_key(visit)) {
        return NULL;
    }
    struct ud_guess guess = {.word = visit->key->text};
    const struct ud_field *near = ud_schema_nearest_row(&guess, visit->parent->field->fields);
    bool miscased = near && ud_str_is_nocase(guess.word, near->key);
    const char *named = misnamed(visit);
    const char *elsewhere = NULL;
    const char *longer = NULL;
    if (!miscased) {
        elsewhere = place_elsewhere(visit);
    }
    if (!near && !elsewhere) {
        longer = shortened(visit);
    }
    const char *meant = ud_or(named, near ? near->key : longer);
    /* A word that is left out weighs as much as two edits. */
    bool certain = policy->complete || named || (near && guess.distance <= policy->near) ||
                   (longer && policy->near >= 2) || (elsewhere && policy->misplaced_is_error);
    bool read = miscased && policy->reads_any_case;

    ud_report_unknown_key(visit, ud_error_if(certain && !read));
    bool shown = ud_may_suggest_for(visit->key);
    if (shown && meant) {
        ud_help(cx, "did you mean \"%s\"?%s", meant,
                ud_text_if(miscased, " Field names are case-sensitive"));
    } else if (shown && elsewhere && visit->key->dialect == UD_TOML_SPELLING) {
        ud_help(cx, "did you mean %s? Check the [header] above it", elsewhere);
    } else if (shown && elsewhere) {
        ud_help(cx, "did you mean %s? Check its indentation", elsewhere);
    } else {
        help_with_known_keys(visit);
    }
    return read ? near : NULL;
}
