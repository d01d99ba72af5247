#include "tree/json_patch.h"

#include "finding/suggest.h"
#include "tree/write.h"

static const char operations[] = "add|remove|replace|move|copy|test";

static bool is_pointer(const struct ud_node *node)
{
    return node->kind == UD_STRING && (node->text.size == 0 || node->text.data[0] == '/');
}

static bool check_member(struct ud_cx *cx, const struct ud_node *operation, const char *name)
{
    const struct ud_node *member = ud_map_get(operation, name);
    if (!member) {
        ud_error(cx, ud_node_place(operation), UD_CODE("bad-patch"),
                 "this operation lacks the field \"%s\"", name);
        ud_help(cx, "add \"%s\"", name);
        return false;
    }
    if (member->pending || strcmp(name, "value") == 0) {
        return true;
    }
    if (strcmp(name, "op") == 0) {
        if (ud_str_in(member->text, operations)) {
            return true;
        }
        ud_error(cx, ud_node_place(member), UD_CODE("bad-patch"),
                 "\"op\" is no operation of a JSON patch");
        ud_help(cx, "write %s", ud_word_list(cx->arena, operations));
        return false;
    }
    if (is_pointer(member)) {
        return true;
    }
    ud_error(cx, ud_node_place(member), UD_CODE("bad-patch"), "\"%s\" is no JSON pointer", name);
    ud_help(cx,
            "write a path such as /machine/nodeLabels/a~1b, where ~1 stands for a \"/\" in a key");
    return false;
}

static bool check_operation(struct ud_cx *cx, const struct ud_node *operation)
{
    if (operation->kind != UD_MAP) {
        if (operation->pending != UD_PENDING_ANY) {
            ud_error(cx, ud_node_place(operation), UD_CODE("bad-patch"),
                     "a list is a JSON patch, and this item is no operation");
            ud_help(cx, "write it as {op: add, path: /a/b, value: c}");
        }
        return false;
    }
    if (!check_member(cx, operation, "op")) {
        return false;
    }
    ud_str op = ud_map_get(operation, "op")->text;
    bool sound = check_member(cx, operation, "path");
    if (ud_str_in(op, "move|copy")) {
        return check_member(cx, operation, "from") && sound;
    }
    if (ud_str_in(op, "add|replace|test")) {
        return check_member(cx, operation, "value") && sound;
    }
    return sound;
}

void ud_json_patch_check(struct ud_cx *cx, const struct ud_node *patch)
{
    UD_EACH_VALUE (operation, patch) {
        check_operation(cx, operation);
    }
}

/* An operation that fails is done too: the findings tell whether that is allowed. */
enum outcome { DONE, UNKNOWN };

/* Where a pointer leads. */
struct location {
    const struct ud_node *pointer;
    struct ud_draft *parent; /* NULL for the root, and where there is none */
    struct ud_draft *found;
    ud_str key;
    /* The way there passes a value that is not here yet. */
    bool unknown;
};

/* False if a "~" in `token` is no escape; it is then kept. */
static bool unescape(ud_str *out, struct ud_arena *arena, ud_str token)
{
    struct ud_buf key = {.arena = arena};
    bool valid = true;
    for (size_t i = 0; i < token.size; i++) {
        char c = token.data[i];
        if (c == '~' && ud_is_one_of(ud_str_at(token, i + 1), "01")) {
            c = token.data[++i] == '0' ? '~' : '/';
        } else if (c == '~') {
            valid = false;
        }
        ud_buf_putc(&key, c);
    }
    *out = ud_buf_str(&key);
    return valid;
}

/* Among `count` places; UD_NOT_FOUND if `key` names none of them. */
static size_t index_named(const struct ud_json_patcher *patcher, ud_str key, size_t count)
{
    bool negative = patcher->lenient && ud_str_take(&key, "-");
    uint64_t number;
    if (!ud_str_to_u64(&number, key) || number >= count + negative) {
        return UD_NOT_FOUND;
    }
    return negative && number > 0 ? count - (size_t)number : (size_t)number;
}

static struct location locate(const struct ud_json_patcher *patcher, struct ud_draft *root,
                              const struct ud_node *pointer)
{
    struct ud_arena *arena = patcher->cx->arena;
    struct location at = {.pointer = pointer, .found = root, .unknown = pointer->pending};
    ud_str rest = pointer->text;
    ud_str token;
    for (ud_str_split(&token, &rest, '/'); ud_str_split(&token, &rest, '/');) {
        at.unknown |= at.found && at.found->node->pending;
        bool named = unescape(&at.key, arena, token) || patcher->lenient;
        if (!named || !at.found || !(at.found->node->kind & (UD_MAP | UD_LIST))) {
            at.parent = at.found = NULL;
            break;
        }
        at.parent = at.found;
        at.parent->index = NULL;
        if (at.parent->node->kind == UD_MAP) {
            at.found = ud_draft_get(arena, at.parent, at.key);
        } else {
            size_t index = index_named(patcher, at.key, ud_draft_count(at.parent));
            at.found = ud_draft_at(arena, at.parent, index);
        }
    }
    return at;
}

static enum outcome fail(const struct ud_json_patcher *patcher, const struct location *at,
                         bool wants_parent)
{
    if (at->unknown) {
        return UNKNOWN;
    }
    const char *message = "the config has nothing at this path";
    const char *help = "remove this operation, or put it after the part that adds that";
    if (at->parent && at->parent->node->kind == UD_LIST) {
        message = "the list has no such place";
        help = "count from 0; to add at the end, write \"-\"";
    } else if (wants_parent) {
        message = "the config has no map or list that this path could add to";
        help = "add the parent first, or use a strategic merge patch";
    }
    ud_error(patcher->cx, ud_node_place(at->pointer), UD_CODE("patch-no-match"), "%s", message);
    ud_help(patcher->cx, "%s", help);
    return DONE;
}

/* A key that findings trace to the path which named it. */
static struct ud_node *key_from(struct ud_arena *arena, const struct location *at)
{
    struct ud_node *key = ud_node_copy(arena, at->pointer);
    key->text = at->key;
    key->tag = NULL;
    key->style = ud_yaml_is_plain(at->key, false) ? UD_STYLE_PLAIN : UD_STYLE_DOUBLE;
    return key;
}

/* The entry that is to take a value, which is made if need be. NULL if there can be none. */
static struct ud_draft *entry_for(const struct ud_json_patcher *patcher, const struct location *at,
                                  bool replaces)
{
    struct ud_arena *arena = patcher->cx->arena;
    if (at->parent && at->parent->node->kind == UD_MAP) {
        if (at->found || (replaces && !patcher->lenient)) {
            return at->found;
        }
        return ud_draft_append(arena, at->parent, key_from(arena, at), NULL);
    }
    if (replaces || (!at->parent && !patcher->lenient)) {
        return at->found;
    }
    if (!at->parent) {
        return NULL;
    }
    if (ud_str_is(at->key, "-")) {
        return ud_draft_append(arena, at->parent, NULL, NULL);
    }
    size_t index = index_named(patcher, at->key, ud_draft_count(at->parent) + 1);
    return index == UD_NOT_FOUND ? NULL : ud_draft_insert(arena, at->parent, index, NULL, NULL);
}

static enum outcome put(const struct ud_json_patcher *patcher, const struct location *at,
                        const struct ud_draft *value, bool replaces)
{
    struct ud_draft *entry = entry_for(patcher, at, replaces);
    if (!entry) {
        return fail(patcher, at, true);
    }
    ud_draft_adopt(entry, value);
    return DONE;
}

/* NULL after the finding "limit". */
static struct ud_node *read_at(struct ud_json_patcher *patcher, const struct location *at)
{
    if (!ud_draft_measure(patcher->cx, &patcher->spent, at->found, ud_node_place(at->pointer))) {
        return NULL;
    }
    return ud_draft_settle(patcher->cx->arena, at->found);
}

static enum outcome test(struct ud_json_patcher *patcher, const struct location *at,
                         const struct ud_node *value)
{
    const struct ud_node *held = at->found ? read_at(patcher, at) : NULL;
    if (ud_node_equal(held, value)) {
        return DONE;
    }
    if (patcher->pending || (at->found && !held)) {
        return UNKNOWN;
    }
    ud_error(patcher->cx, ud_node_place(at->pointer), UD_CODE("patch-test-failed"),
             "the config has %s at this path", held ? "another value" : "nothing");
    ud_help(patcher->cx, "check that the patch is meant for this config, or change the test");
    return DONE;
}

static enum outcome transfer(struct ud_json_patcher *patcher, struct ud_draft *root,
                             const struct ud_node *operation, bool moves)
{
    struct location from = locate(patcher, root, ud_map_get(operation, "from"));
    if (from.unknown || !from.found || !from.parent) {
        return fail(patcher, &from, false);
    }
    struct ud_draft value = *from.found;
    if (moves) {
        ud_draft_remove(from.found);
    } else {
        value = (struct ud_draft){.node = read_at(patcher, &from)};
    }
    if (!value.node) {
        return UNKNOWN;
    }
    struct location to = locate(patcher, root, ud_map_get(operation, "path"));
    return put(patcher, &to, &value, false);
}

static enum outcome apply(struct ud_json_patcher *patcher, struct ud_draft *root,
                          const struct ud_node *operation)
{
    if (!check_operation(ud_quiet(patcher->cx), operation)) {
        return operation->pending || ud_failed(patcher->cx) ? UNKNOWN : DONE;
    }
    const struct ud_node *op = ud_map_get(operation, "op");
    struct ud_draft value = {.node = ud_map_get(operation, "value")};
    struct location at = locate(patcher, root, ud_map_get(operation, "path"));
    if (op->pending || at.unknown) {
        return UNKNOWN;
    }
    if (ud_str_in(op->text, "add|replace")) {
        return put(patcher, &at, &value, ud_str_is(op->text, "replace"));
    }
    if (ud_str_in(op->text, "move|copy")) {
        return transfer(patcher, root, operation, ud_str_is(op->text, "move"));
    }
    if (ud_str_is(op->text, "test")) {
        return test(patcher, &at, value.node);
    }
    if (!at.found || !at.parent) {
        return fail(patcher, &at, false);
    }
    ud_draft_remove(at.found);
    return DONE;
}

const struct ud_node *ud_json_patch_apply(struct ud_json_patcher *patcher, struct ud_draft *root,
                                          const struct ud_node *patch)
{
    size_t errors = patcher->cx->findings->errors;
    UD_EACH_VALUE (operation, patch) {
        if (apply(patcher, root, operation) == UNKNOWN || patcher->cx->findings->errors > errors) {
            return operation;
        }
    }
    return NULL;
}
