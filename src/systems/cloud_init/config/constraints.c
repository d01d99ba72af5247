/* The constraints of cloud-init's schema that the engine has no column for. */
#include "systems/cloud_init/config/rules.h"

#include "finding/suggest.h"
#include "schema/formats.h"
#include "tree/scalar.h"

#define NAME_WITH "a name of ASCII letters, digits and \"%c\""
#define REPOSITORY_ID_LETTERS UD_ALPHANUMERICS " !\"#$%&'()*+,-./:;<=>?@[\\]^_"

/* As util.human2bytes() reads it. */
static bool is_size(ud_str text)
{
    if (ud_str_ends(text, "iB")) {
        text.size -= strlen("iB");
    } else if (ud_str_ends(text, "B")) {
        text.size--;
    }
    if (ud_is_one_of(ud_str_at(text, text.size - 1), "KMGT")) {
        text.size--;
    }
    double number = 0;
    return ud_parse_decimal(&number, ud_str_trim(text)) && number >= 0;
}

static bool is_minutes(ud_str text)
{
    return ud_is_made_of(ud_str_from(text, ud_str_starts(text, "+")), UD_DIGITS, SIZE_MAX);
}

static bool is_password_line(ud_str text)
{
    return ud_str_find_char(ud_str_slice(text, 0, text.size - 1), 1, ':') != UD_NOT_FOUND;
}

static bool is_tags(ud_str text)
{
    for (ud_str tag; ud_str_split(&tag, &text, ',');) {
        if (!ud_is_made_of(tag, UD_ALPHANUMERICS "-_", SIZE_MAX)) {
            return false;
        }
    }
    return true;
}

static bool is_date(ud_str text)
{
    return text.size == strlen("2030-01-31") && ud_scalar_kind(text, UD_PYTHON) == UD_DATE;
}

/* apt and yum expand variables, and files are fetched by their paths too. */
static bool is_uri(ud_str text)
{
    size_t end = ud_skip_set(text, 0, UD_ALPHANUMERICS "+-.");
    if (end == 0) {
        return ud_is_one_of(ud_str_at(text, 0), "$/");
    }
    return ud_str_at(text, end) == ':';
}

static bool is_host(ud_str text)
{
    return text.size > 0 && !ud_str_any_in(text, "/,");
}

const struct ud_text_format ud_cloud_size = {is_size, .what = "a size such as 512M or 1.5G"};
const struct ud_text_format ud_cloud_minutes = {is_minutes, .what = "a number of minutes"};
const struct ud_text_format ud_cloud_password_line = {is_password_line,
                                                      .what = "of the form name:password"};
const struct ud_text_format ud_cloud_tags = {
    is_tags, .what = "a row of words with commas, and no spaces, between them", .tolerated = true};
/* useradd reads other forms too. */
const struct ud_text_format ud_cloud_date = {is_date, .what = "a date such as \"2030-01-31\"",
                                             .tolerated = true};
const struct ud_text_format ud_cloud_uri = {
    is_uri, .what = "a URL with its scheme, such as https://", .tolerated = true};
const struct ud_text_format ud_cloud_hostname = {is_host, .what = "one host name or address",
                                                 .tolerated = true};

static void check_key_letters(const struct ud_visit *visit, const char *letters, char usual_sign)
{
    UD_EACH_ENTRY (entry, ud_node_if(visit->node, UD_MAP)) {
        if (!entry->key->pending && !ud_is_made_of(entry->key->text, letters, SIZE_MAX)) {
            ud_warning(visit->cx, ud_node_place(entry->key), UD_CODE("bad-format"),
                       "this key of %s is not " NAME_WITH, ud_visit_path(visit), usual_sign);
            ud_help(visit->cx, "make it " NAME_WITH, usual_sign);
        }
    }
}

static void check_not_empty(const struct ud_visit *visit)
{
    if ((visit->node->kind & (UD_LIST | UD_MAP)) && visit->node->count == 0) {
        ud_warning(visit->cx, ud_visit_place(visit), UD_CODE("empty-setting"),
                   "%s is empty, which cloud-init's schema does not allow", ud_visit_path(visit));
        ud_help(visit->cx, "remove it");
    }
}

/* `range` is "LEAST-MOST". An optional placeholder may yet take its item away. */
static void check_length(const struct ud_visit *visit, ud_str range)
{
    uint64_t least = 0;
    uint64_t most = 0;
    ud_str_to_u64(&least, ud_str_before(range, '-'));
    ud_str_to_u64(&most, ud_str_after(range, '-'));
    size_t certain = 0;
    UD_EACH_VALUE (item, visit->node) {
        certain += !item->pending;
    }
    if (visit->node->count < least || certain > most) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("wrong-length"), "%s has too %s items",
                 ud_visit_path(visit), certain > most ? "many" : "few");
        ud_help(visit->cx, "write %s %zu; put an item that holds a comma in quotes",
                least == most ? "exactly" : "at most", (size_t)most);
    }
}

static void check_unique(const struct ud_visit *visit)
{
    struct ud_table seen = {0};
    UD_EACH_VALUE (item, ud_node_if(visit->node, UD_LIST)) {
        if (ud_node_is(item, UD_STRING) && !ud_table_add(visit->cx->arena, &seen, item->text)) {
            ud_warning(visit->cx, ud_node_place(item), UD_CODE("repeated-item"),
                       "%s has this item twice", ud_visit_path(visit));
            ud_help(visit->cx, "remove one");
        }
    }
}

static void check_false(const struct ud_visit *visit)
{
    if (ud_node_is_true(visit->node)) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("unknown-value"), "%s cannot be true",
                 ud_visit_path(visit));
        ud_help(visit->cx, "write one of its words, such as auto");
    }
}

/* In the next two, `keys` is "a|b|c". */
static void check_any_of(const struct ud_visit *visit, ud_str keys)
{
    ud_str rest = keys;
    for (ud_str key; ud_str_split(&key, &rest, '|');) {
        /* A repository's keys are lower-cased. Elsewhere such a key has a finding of its own. */
        if (ud_entry_in_any_case(visit->node, ud_cstr(visit->cx->arena, key))) {
            return;
        }
    }
    const char *list = ud_word_list(visit->cx->arena, ud_cstr(visit->cx->arena, keys));
    ud_error(visit->cx, ud_visit_place(visit), UD_CODE("missing-field"), "%s lacks the field %s",
             ud_visit_path(visit), list);
    ud_help(visit->cx, "add %s", list);
}

static void check_not_both(const struct ud_visit *visit, ud_str keys)
{
    const struct ud_entry *first = NULL;
    for (ud_str key; ud_str_split(&key, &keys, '|');) {
        const struct ud_entry *entry = ud_map_find(visit->node, key);
        if (!entry || entry->value->pending) {
            continue;
        }
        if (first) {
            const struct ud_entry *later = entry > first ? entry : first;
            ud_error(visit->cx, ud_node_place(later->key), UD_CODE("conflicting-fields"),
                     "%s has both \"%s\" and \"%s\"", ud_visit_path(visit), first->key->text.data,
                     entry->key->text.data);
            ud_help(visit->cx, "keep one of the two");
        }
        first = entry;
    }
}

/* cloud-init merges an entry without a name into the image's default user. */
static void check_user(const struct ud_visit *visit)
{
    if (!ud_map_get(visit->node, "name") && !ud_map_get(visit->node, "snapuser")) {
        ud_warning(visit->cx, ud_visit_place(visit), UD_CODE("missing-field"),
                   "%s has no \"name\", so it changes the image's default user",
                   ud_visit_path(visit));
        ud_help(visit->cx, "add \"name\"%s",
                ud_text_if(visit->index > 0 && !visit->key,
                           ", or remove the \"- \" that parts it from the entry above"));
    }
}

void ud_cloud_constraints(const struct ud_visit *visit)
{
    ud_str rest = ud_str_of(visit->field->argument);
    for (ud_str argument, name; ud_str_split(&argument, &rest, ';');) {
        ud_str_split(&name, &argument, '=');
        if (ud_str_is(name, "not-empty")) {
            check_not_empty(visit);
        } else if (ud_str_is(name, "unique")) {
            check_unique(visit);
        } else if (ud_str_is(name, "false")) {
            check_false(visit);
        } else if (ud_str_is(name, "user")) {
            check_user(visit);
        } else if (ud_str_is(name, "length")) {
            check_length(visit, argument);
        } else if (ud_str_is(name, "repository-ids")) {
            check_key_letters(visit, REPOSITORY_ID_LETTERS, '-');
        } else if (ud_str_is(name, "option-names")) {
            check_key_letters(visit, UD_NAME_LETTERS, '_');
        } else if (ud_str_is(name, "any-of")) {
            check_any_of(visit, argument);
        } else if (ud_str_is(name, "not-both")) {
            check_not_both(visit, argument);
        }
    }
}
