#include "check/cloud_config/patch.h"

#include "base/limits.h"
#include "check/schema.h"
#include "format/placeholder.h"
#include "format/read.h"

#define MARKER "#cloud-config-jsonp"

/* An index is found by walking its list, so a long patch of a long list has to be bounded. */
enum { MOST_STEPS = 50 * UD_MAX_NODES };

static bool is_pointer(ud_str text)
{
    for (size_t at = 0; (at = ud_str_find_char(text, at, '~')) != UD_NOT_FOUND; at++) {
        if (!ud_is_one_of(ud_str_at(text, at + 1), "01")) {
            return false;
        }
    }
    return text.size == 0 || text.data[0] == '/';
}

static void check_pointer(const struct ud_visit *visit)
{
    if (!is_pointer(visit->node->text)) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("bad-patch"), "%s is no JSON pointer",
                 ud_visit_path(visit));
        ud_help(visit->cx,
                "write a path such as /runcmd/-, with ~1 for a \"/\" and ~0 for a \"~\"");
    }
}

static void check_operand(const struct ud_visit *visit)
{
    const struct ud_node *op = ud_map_get(visit->node, "op");
    const char *needed = !op                                       ? NULL
                         : ud_str_in(op->text, "add|replace|test") ? "value"
                         : ud_str_in(op->text, "move|copy")        ? "from"
                                                                   : NULL;
    if (needed && !ud_map_get(visit->node, needed)) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("missing-field"),
                 "%s lacks the field \"%s\"", ud_visit_path(visit), needed);
        ud_help(visit->cx, "add \"%s\"", needed);
    }
}

static const struct ud_field operation_fields[] = {
    {"op", UD_STRING, UD_REQUIRED, .values = "add|remove|replace|move|copy|test"},
    {"path", UD_STRING, UD_REQUIRED, .rule = check_pointer},
    {"from", UD_STRING, .rule = check_pointer},
    {0},
};
static const struct ud_field patch_items[] = {
    {"[]", UD_MAP, UD_OPEN, .fields = operation_fields, .rule = check_operand},
    {0},
};
static const struct ud_policy policy = {.reader = "cloud-init"};
static const struct ud_field patch = {"a cloud-config patch", UD_LIST, .fields = patch_items,
                                      .policy = &policy};

const struct ud_node *ud_jsonp_read(struct ud_cx *cx, const struct ud_part *part)
{
    ud_str text = part->source->text;
    if (part->deferred || (part->placeholders && ud_str_contains(text, UD_PLACEHOLDER_OPEN))) {
        return NULL;
    }
    ud_str json = ud_str_trim_start(text);
    json = ud_str_from(json, ud_str_starts(json, MARKER) ? strlen(MARKER) : 0);
    struct ud_source *source =
        ud_source_slice(cx->arena, part->source, text.size - json.size, text.size);
    const struct ud_node *operations =
        ud_tree_root(ud_json_read(cx, source, (struct ud_read_options){.dialect = UD_CORE}));
    if (!operations) {
        return NULL;
    }
    /* Tried apart first, since `cx` does not count what the user allows. */
    struct ud_findings counts;
    struct ud_cx trial = ud_cx_quiet(cx, &counts);
    ud_schema_check(&trial, &patch, operations, NULL);
    if (counts.errors) {
        ud_schema_check(cx, &patch, operations, NULL);
    }
    return counts.errors ? NULL : operations;
}

static struct ud_node *key_of(struct ud_arena *arena, ud_str token)
{
    struct ud_buf key = {.arena = arena};
    for (size_t i = 0; i < token.size; i++) {
        char c = token.data[i];
        if (c == '~') {
            c = ud_str_at(token, ++i) == '1' ? '/' : '~';
        }
        ud_buf_putc(&key, c);
    }
    return ud_string_new(arena, ud_buf_str(&key));
}

static struct ud_cell *list_cell(struct ud_ledger *d, struct ud_held *list, ud_str token,
                                 bool adding)
{
    uint64_t index = 0;
    if (!ud_str_to_u64(&index, token)) {
        return adding && ud_str_is(token, "-") ? ud_held_append(d, list) : NULL;
    }
    struct ud_cell *before = NULL;
    for (; index > 0; index--) {
        before = ud_held_next(d, list, before);
        if (!before) {
            return NULL;
        }
    }
    return adding ? ud_held_insert(d, list, before) : ud_held_next(d, list, before);
}

/* The cell that holds a value at `pointer`, or if `adding` the one that is to. Else NULL. */
static struct ud_cell *find(struct ud_ledger *d, ud_str pointer, bool adding)
{
    struct ud_cell *cell = &d->root;
    ud_str token;
    ud_str_split(&token, &pointer, '/');
    for (size_t depth = 0; ud_str_split(&token, &pointer, '/'); depth++) {
        struct ud_held *parent = cell && depth < UD_MAX_DEPTH ? cell->value : NULL;
        if (!parent || !(parent->node->kind & (UD_LIST | UD_MAP))) {
            return NULL;
        }
        cell = parent->node->kind == UD_MAP ? ud_held_cell(d, parent, key_of(d->cx->arena, token))
                                            : list_cell(d, parent, token, adding && !pointer.data);
    }
    return cell && (cell->value || adding) ? cell : NULL;
}

static bool within_limits(const struct ud_ledger *d)
{
    return d->steps <= MOST_STEPS && d->copied_nodes <= UD_MAX_NODES &&
           d->copied_bytes <= UD_MAX_INPUT;
}

/* Copies of copies double in size, as aliases do. */
static bool count_copy(struct ud_ledger *d, const struct ud_node *node, size_t depth)
{
    d->copied_nodes++;
    d->copied_bytes += node->text.size;
    bool ok = depth <= UD_MAX_DEPTH && within_limits(d);
    for (size_t i = 0; ok && i < node->count; i++) {
        const struct ud_entry *entry = &node->entries[i];
        d->copied_bytes += entry->key ? entry->key->text.size : 0;
        ok = count_copy(d, entry->value, depth + 1);
    }
    return ok;
}

static struct ud_node *copy_of(struct ud_ledger *d, const struct ud_cell *cell)
{
    struct ud_node *tree = cell ? ud_held_tree(d, cell->value) : NULL;
    return tree && count_copy(d, tree, 0) ? tree : NULL;
}

static bool put(struct ud_ledger *d, struct ud_cell *cell, struct ud_held *value)
{
    if (cell) {
        ud_cell_set(d, cell, value);
    }
    return cell != NULL;
}

static bool transfer(struct ud_ledger *d, ud_str from, ud_str path, bool moving)
{
    struct ud_cell *source = from.size ? find(d, from, false) : NULL;
    if (!moving) {
        struct ud_node *copy = copy_of(d, source);
        return copy && put(d, find(d, path, true), ud_held_of(d, copy));
    }
    struct ud_held *value = source ? source->value : NULL;
    return put(d, source, NULL) && put(d, find(d, path, true), value);
}

static bool apply(struct ud_ledger *d, const struct ud_node *operation)
{
    ud_str op = ud_map_get(operation, "op")->text;
    ud_str path = ud_map_get(operation, "path")->text;
    struct ud_node *value = ud_map_get(operation, "value");
    if (ud_str_in(op, "move|copy")) {
        return transfer(d, ud_map_get(operation, "from")->text, path, ud_str_is(op, "move"));
    }
    struct ud_cell *cell = find(d, path, ud_str_is(op, "add"));
    if (ud_str_is(op, "test")) {
        return ud_node_equal(copy_of(d, cell), value);
    }
    return ud_str_is(op, "remove") ? path.size && put(d, cell, NULL)
                                   : put(d, cell, ud_held_of(d, value));
}

const struct ud_node *ud_jsonp_apply(struct ud_ledger *d, const struct ud_node *operations)
{
    for (size_t i = 0; i < operations->count; i++) {
        const struct ud_node *operation = operations->entries[i].value;
        bool applied = within_limits(d) && apply(d, operation);
        if (!within_limits(d)) {
            ud_limit(d->cx, ud_node_place(operation),
                     "1,000,000 nodes or 64 MiB copied, or 50,000,000 items passed, by patches");
        }
        if (!applied) {
            return operation;
        }
    }
    return NULL;
}
