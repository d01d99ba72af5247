#include "schema/schema.h"

#include "finding/suggest.h"
#include "tree/scalar.h"

#include <inttypes.h>

static void write_path(struct ud_buf *out, const struct ud_visit *visit)
{
    if (!visit->parent) {
        return;
    }
    write_path(out, visit->parent);
    if (visit->key) {
        ud_buf_separate(out, ".");
        ud_buf_puts(out, ud_key_show(visit->cx, visit->key));
    } else {
        ud_buf_printf(out, "[%zu]", visit->index);
    }
}

const char *ud_visit_path(const struct ud_visit *visit)
{
    if (!visit->parent) {
        return visit->field->key;
    }
    if (visit->cx->findings->quiet) {
        return "";
    }
    struct ud_buf out = {.arena = visit->cx->arena};
    write_path(&out, visit);
    return ud_buf_str(&out).data;
}

struct ud_place ud_visit_place(const struct ud_visit *visit)
{
    const struct ud_node *node = visit->node;
    bool unseen = node->style == UD_STYLE_BLOCK || node->start == node->end;
    return ud_node_place(unseen && visit->key ? visit->key : node);
}

const struct ud_entry *ud_entry_in_any_case(const struct ud_node *map, const char *key)
{
    const struct ud_entry *entry = ud_map_find(map, ud_str_of(key));
    for (size_t i = 0; !entry && ud_node_is(map, UD_MAP) && i < map->count; i++) {
        if (ud_str_is_nocase(map->entries[i].key->text, key)) {
            return &map->entries[i];
        }
    }
    return entry;
}

static unsigned kinds_of(const struct ud_visit *visit)
{
    static const unsigned once_filled[] = {
        [UD_PENDING_TEXT] = UD_STRING,
        [UD_PENDING_INT] = UD_INT,
        [UD_PENDING_BOOL] = UD_BOOL,
        [UD_PENDING_ANY] = UD_ANY,
    };
    const struct ud_node *node = visit->node;
    if (node->pending) {
        return once_filled[node->pending];
    }
    if (node->kind == UD_FLOAT && visit->policy->whole_floats) {
        double number = ud_node_number(node);
        bool fits = number > -9e18 && number < 9e18;
        if (fits && (double)(int64_t)number == number) {
            return UD_NUMBER;
        }
    }
    return node->kind;
}

static bool is_one_of(const struct ud_field *field, ud_str text)
{
    if (field->flags & UD_VALUES_ANY_CASE) {
        return ud_str_in_nocase(text, field->values);
    }
    return ud_str_in(text, field->values);
}

static bool is_row_for(const struct ud_field *row, ud_str key)
{
    if (row->flags & UD_KEY_ANY_CASE) {
        return ud_str_is_nocase(key, row->key);
    }
    return row->key[0] == ud_str_at(key, 0) && ud_str_is(key, row->key);
}

static const struct ud_field *row_for(const struct ud_field *rows, ud_str key)
{
    for (; rows && rows->key; rows++) {
        if (is_row_for(rows, key)) {
            return rows;
        }
    }
    return NULL;
}

const struct ud_field *ud_schema_row_at(const struct ud_field *rows, ud_str path)
{
    ud_str key;
    ud_str_split(&key, &path, '.');
    const struct ud_field *row = row_for(rows, key);
    if (!row || !path.data) {
        return row;
    }
    return ud_schema_row_at(row->fields, path);
}

/* The root is a single row, with no table after it. */
static const struct ud_field *next_alternative(const struct ud_visit *visit,
                                               const struct ud_field *row)
{
    return visit->parent ? row_for(row + 1, ud_str_of(row->key)) : NULL;
}

static const struct ud_field *first_alternative(const struct ud_visit *visit)
{
    if (!visit->parent) {
        return visit->field;
    }
    return row_for(visit->parent->field->fields, ud_str_of(visit->field->key));
}

static bool is_tolerated(const struct ud_visit *visit, unsigned wanted)
{
    if (!visit->policy->tolerates) {
        return false;
    }
    struct ud_visit asked = *visit;
    asked.field = first_alternative(visit);
    return visit->policy->tolerates(&asked, wanted);
}

/* What the key takes beside text. */
static unsigned other_kinds(const struct ud_visit *visit)
{
    unsigned kinds = visit->field->kinds;
    for (const struct ud_field *row = first_alternative(visit); row;
         row = next_alternative(visit, row)) {
        if (!row->deprecated && !(row->flags & UD_TRAP)) {
            kinds |= row->kinds;
        }
    }
    return kinds & ~(unsigned)UD_STRING;
}

static bool check_values(const struct ud_visit *visit)
{
    const struct ud_field *field = visit->field;
    const struct ud_node *node = visit->node;
    if (!field->values || node->kind != UD_STRING || is_one_of(field, node->text)) {
        return true;
    }
    struct ud_cx *cx = visit->cx;
    if ((field->flags & UD_GROWS) && !ud_nearest(cx->arena, node->text, field->values)) {
        ud_warning(cx, ud_visit_place(visit), UD_CODE("unknown-value"),
                   "%s has a value that only another release of %s could know",
                   ud_visit_path(visit), visit->policy->reader);
    } else if (is_tolerated(visit, other_kinds(visit) | UD_STRING)) {
        ud_warning(cx, ud_visit_place(visit), UD_CODE("unknown-value"),
                   "%s has a value that the schema of %s does not list", ud_visit_path(visit),
                   visit->policy->reader);
    } else {
        ud_error(cx, ud_visit_place(visit), UD_CODE("unknown-value"),
                 "%s has a value that %s does not know", ud_visit_path(visit),
                 visit->policy->reader);
    }
    ud_help_choose(cx, node, node->text, field->values);
    if (other_kinds(visit)) {
        ud_help(cx, "it may also be %s", ud_node_kinds_name(cx->arena, other_kinds(visit)));
    }
    return false;
}

static bool is_in_range(const struct ud_field *field, const struct ud_node *node)
{
    int64_t exact;
    if (ud_node_int64(&exact, node)) {
        return exact >= field->min && exact <= field->max;
    }
    double rough = ud_node_number(node);
    return node->kind == UD_FLOAT && rough >= (double)field->min && rough <= (double)field->max;
}

void ud_expect_range(const struct ud_visit *visit, bool within, const char *help)
{
    if (!within) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("out-of-range"), "%s is out of range",
                 ud_visit_path(visit));
        ud_help(visit->cx, "%s", help);
    }
}

static bool check_range(const struct ud_visit *visit)
{
    const struct ud_field *field = visit->field;
    if (!(field->flags & UD_RANGED) || !(visit->node->kind & UD_NUMBER) ||
        is_in_range(field, visit->node)) {
        return true;
    }
    struct ud_arena *arena = visit->cx->arena;
    const char *help =
        ud_format(arena, "write a number from %" PRId64 " to %" PRId64, field->min, field->max);
    if (field->max >= INT32_MAX && ud_node_number(visit->node) < (double)field->min) {
        help = ud_format(arena, "write %" PRId64 " or more", field->min);
    }
    ud_expect_range(visit, false, help);
    return false;
}

/* The reader may get by without this field, or take an empty map for none. */
static bool may_lack(const struct ud_visit *map, const struct ud_field *row)
{
    struct ud_visit absent = {
        .cx = map->cx, .policy = map->policy, .field = row, .parent = map, .user = map->user};
    return is_tolerated(&absent, row->kinds) ||
           (map->node->count == 0 && is_tolerated(map, UD_MAP));
}

static void check_required(const struct ud_visit *visit)
{
    const struct ud_node *map = visit->node;
    for (const struct ud_field *row = visit->field->fields; row->key; row++) {
        bool present = !(row->flags & UD_REQUIRED);
        for (size_t i = 0; !present && i < map->count; i++) {
            const struct ud_entry *entry = &map->entries[i];
            present = is_row_for(row, entry->key->text) &&
                      (entry->value->kind != UD_NULL || !visit->policy->null_unsets);
        }
        if (!present) {
            ud_report(visit->cx, ud_error_if(!may_lack(visit, row)), ud_visit_place(visit),
                      UD_CODE("missing-field"), "%s lacks the field \"%s\"", ud_visit_path(visit),
                      row->key);
            if (row->values && !strchr(row->values, '|')) {
                ud_help(visit->cx, "add \"%s: %s\"", row->key, row->values);
            } else {
                ud_help(visit->cx, "add \"%s\"", row->key);
            }
        }
    }
}

static void choose(struct ud_visit *visit, const struct ud_field *first);

/* `key` is NULL for an item of a list. */
static const struct ud_field *row_for_entry(const struct ud_field *rows, const struct ud_node *key)
{
    if (!key) {
        return row_for(rows, UD_STR("[]"));
    }
    const struct ud_field *row = row_for(rows, key->text);
    if (row && !ud_str_is(key->text, "[]")) {
        return row;
    }
    return row_for(rows, UD_STR("*"));
}

static void check_entries(const struct ud_visit *visit)
{
    const struct ud_field *rows = visit->field->fields;
    const struct ud_policy *policy = visit->field->policy ? visit->field->policy : visit->policy;
    bool map = visit->node->kind == UD_MAP;
    UD_EACH_ENTRY (entry, visit->node) {
        struct ud_visit inner = {.cx = visit->cx,
                                 .policy = policy,
                                 .parent = visit,
                                 .key = entry->key,
                                 .index = entry_index,
                                 .node = entry->value,
                                 .user = visit->user};
        const struct ud_field *row = row_for_entry(rows, entry->key);
        if (!row && map && !(visit->field->flags & UD_OPEN) && !entry->key->pending) {
            row = ud_schema_report_unknown(&inner);
        }
        if (row) {
            choose(&inner, row);
        }
    }
    if (map) {
        check_required(visit);
    }
}

/* The node is of a kind that visit->field takes. */
static void apply(const struct ud_visit *visit)
{
    const struct ud_field *field = visit->field;
    const struct ud_node *node = visit->node;
    if (field->deprecated && !(visit->policy->still_needs && visit->policy->still_needs(visit))) {
        ud_warning(visit->cx, ud_node_place(visit->key ? visit->key : node), UD_CODE("deprecated"),
                   "%s is deprecated in this form", ud_visit_path(visit));
        ud_help(visit->cx, "%s", field->deprecated);
    }
    if ((field->flags & UD_MAY_BE_EMPTY) && node->kind == UD_STRING && node->text.size == 0) {
        return;
    }
    if (node->pending && !(field->flags & UD_SEES_PENDING)) {
        return;
    }
    if (!node->pending && !(check_values(visit) && check_range(visit))) {
        return;
    }
    if (field->fields && (node->kind & (UD_LIST | UD_MAP))) {
        check_entries(visit);
    }
    if (field->format) {
        ud_check_format(visit, field->format);
    }
    if (field->rule) {
        field->rule(visit);
    }
}

/* How many keys of a map are like none of the row's. That tells its shape even with a typo. */
static size_t count_strangers(const struct ud_node *map, const struct ud_field *row)
{
    size_t count = 0;
    bool closed = map->kind == UD_MAP && row->fields && !(row->flags & UD_OPEN) &&
                  !row_for(row->fields, UD_STR("*"));
    for (size_t i = 0; closed && i < map->count; i++) {
        struct ud_guess guess = {.word = map->entries[i].key->text};
        count += !row_for(row->fields, guess.word) && !ud_schema_nearest_row(&guess, row->fields);
    }
    return count;
}

static uint64_t faults_with(const struct ud_visit *visit, const struct ud_field *row)
{
    struct ud_findings counts;
    struct ud_cx quiet = ud_cx_quiet(visit->cx, &counts);
    struct ud_visit trial = *visit;
    trial.cx = &quiet;
    trial.field = row;
    apply(&trial);
    /* Strange keys weigh most, then errors. The limit of nodes keeps each count in its bits. */
    return (uint64_t)count_strangers(visit->node, row) << 44 | (uint64_t)counts.errors << 22 |
           counts.warnings;
}

static void report_type(const struct ud_visit *visit, unsigned wanted)
{
    struct ud_cx *cx = visit->cx;
    const char *right = ud_node_kinds_name(cx->arena, wanted);
    const char *given = ud_node_kinds_name(cx->arena, kinds_of(visit));
    if (is_tolerated(visit, wanted)) {
        ud_warning(cx, ud_visit_place(visit), UD_CODE("wrong-type"),
                   "%s is %s, and the schema of %s wants %s", ud_visit_path(visit), given,
                   visit->policy->reader, right);
    } else {
        ud_error(cx, ud_visit_place(visit), UD_CODE("wrong-type"), "%s must be %s, not %s",
                 ud_visit_path(visit), right, given);
    }
    ud_schema_help_with_type(visit, wanted);
}

static void choose(struct ud_visit *visit, const struct ud_field *first)
{
    visit->field = first;
    if (first->key_rule && visit->key && !visit->key->pending) {
        first->key_rule(visit);
    }
    unsigned kinds = kinds_of(visit);
    unsigned wanted = 0;
    const struct ud_field *best = NULL;
    for (const struct ud_field *row = first; row; row = next_alternative(visit, row)) {
        if (!(row->flags & UD_TRAP)) {
            wanted |= row->kinds;
        }
        if ((row->kinds & kinds) && (!best || faults_with(visit, row) < faults_with(visit, best))) {
            best = row;
        }
    }
    if (best) {
        visit->field = best;
        apply(visit);
    } else if (kinds != UD_NULL || !visit->policy->null_unsets || !visit->parent) {
        report_type(visit, wanted);
    }
}

void ud_schema_check_as(const struct ud_visit *visit, const struct ud_field *row)
{
    struct ud_visit known = *visit;
    choose(&known, row);
}

void ud_schema_check(struct ud_cx *cx, const struct ud_field *root, const struct ud_node *node,
                     void *user)
{
    static const struct ud_policy plain = {.reader = "its reader"};
    struct ud_visit visit = {
        .cx = cx, .policy = root->policy ? root->policy : &plain, .node = node, .user = user};
    choose(&visit, root);
}
