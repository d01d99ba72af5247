/* The programs of jq and sed, as far as they assign fixed values. */
#include "systems/al2/migrate/migrate.h"

#include "tree/scalar.h"

enum { DEEPEST = 8 };

struct filter {
    struct ud_arena *arena;
    ud_str rest;
    /* What --arg and --argjson give. */
    struct ud_node *arguments;
    struct ud_node *changes;
};

static bool take(struct filter *f, const char *symbol)
{
    f->rest = ud_str_trim_start(f->rest);
    return ud_str_take(&f->rest, symbol);
}

static ud_str take_first(struct filter *f, size_t size)
{
    ud_str taken = ud_str_copy(f->arena, ud_str_slice(f->rest, 0, size));
    f->rest = ud_str_from(f->rest, size);
    return taken;
}

static ud_str take_run(struct filter *f, const char *letters)
{
    return take_first(f, ud_skip_set(f->rest, 0, letters));
}

/* After the opening quote. NULL at an escape, which may be an interpolation. */
static struct ud_node *read_string(struct filter *f)
{
    ud_str text = take_first(f, ud_str_find_char(f->rest, 0, '"'));
    return take(f, "\"") && !ud_str_contains(text, "\\") ? ud_string_new(f->arena, text) : NULL;
}

static struct ud_node *read_key(struct filter *f)
{
    struct ud_node *key = NULL;
    if (take(f, "\"")) {
        key = read_string(f);
    } else {
        key = ud_string_new(f->arena, take_run(f, UD_NAME_LETTERS));
    }
    return key && key->text.size > 0 && !ud_has_mark(key->text) ? key : NULL;
}

static struct ud_node *read_value(struct filter *f, int depth);

/* Reads an item into a list, or KEY: VALUE into a map. */
static bool read_entry(struct filter *f, struct ud_node *node, int depth)
{
    struct ud_node *key = NULL;
    if (node->kind == UD_MAP) {
        key = read_key(f);
        if (!key || !take(f, ":")) {
            return false;
        }
    }
    struct ud_node *value = read_value(f, depth);
    if (value && key) {
        ud_map_put(f->arena, node, key, value);
    } else if (value) {
        ud_list_add(f->arena, node, value);
    }
    return value != NULL;
}

static struct ud_node *read_collection(struct filter *f, struct ud_node *node, const char *close,
                                       int depth)
{
    for (; !take(f, close); take(f, ",")) {
        if (!read_entry(f, node, depth + 1)) {
            return NULL;
        }
    }
    return node;
}

static struct ud_node *read_value(struct filter *f, int depth)
{
    if (depth > DEEPEST) {
        return NULL;
    }
    if (take(f, "\"")) {
        return read_string(f);
    }
    if (take(f, "{")) {
        return read_collection(f, ud_map_new(f->arena), "}", depth);
    }
    if (take(f, "[")) {
        return read_collection(f, ud_list_new(f->arena), "]", depth);
    }
    if (take(f, "$")) {
        return ud_map_get(f->arguments, take_run(f, UD_NAME_LETTERS).data);
    }
    ud_str word = take_run(f, UD_NAME_LETTERS "+-." UD_MARK_OPEN UD_MARK_CLOSE);
    if (ud_is_one_mark(word)) {
        return ud_node_new(f->arena, UD_INT, word);
    }
    if (!ud_is_json_number(word) && !ud_str_in(word, "true|false")) {
        return NULL;
    }
    return ud_node_new(f->arena, ud_scalar_kind(word, UD_CORE), word);
}

/* After its ".": the rest of a path, and what is assigned to it, as nested maps. */
static struct ud_node *read_assignment(struct filter *f, int depth)
{
    bool bracket = take(f, "[");
    struct ud_node *key = read_key(f);
    if (!key || depth > DEEPEST || (bracket && !take(f, "]"))) {
        return NULL;
    }
    struct ud_node *value = NULL;
    if (take(f, ".") || ud_str_starts(f->rest, "[")) {
        value = read_assignment(f, depth + 1);
    } else if (take(f, "=") || take(f, "|=")) {
        value = read_value(f, depth);
    } else if (take(f, "+=")) {
        value = read_value(f, depth);
        /* The image's config has no list that an edit would add to, but for the cipher suites. */
        if (value && value->kind != UD_MAP && !ud_str_is(key->text, "allowedUnsafeSysctls")) {
            return NULL;
        }
    }
    if (!value) {
        return NULL;
    }
    struct ud_node *map = ud_map_new(f->arena);
    ud_map_put(f->arena, map, key, value);
    return map;
}

static bool read_filter(struct filter *f)
{
    do {
        bool parenthesis = take(f, "(");
        if (!take(f, ".")) {
            return false;
        }
        bool merges = take(f, "+=") || take(f, "+") || take(f, "*=") || take(f, "*");
        struct ud_node *change = merges ? read_value(f, 0) : read_assignment(f, 0);
        if (!ud_node_is(change, UD_MAP) || (parenthesis && !take(f, ")"))) {
            return false;
        }
        ud_list_add(f->arena, f->changes, change);
    } while (take(f, "|"));
    return f->rest.size == 0;
}

static bool read_jq(struct filter *f, const struct ud_call *call)
{
    ud_str program = {0};
    for (size_t i = 1; i < call->count; i++) {
        if (!call->words[i].known || ud_is_late(call->words[i].text)) {
            return false;
        }
    }
    for (size_t i = 1; i < call->count; i++) {
        ud_str word = call->words[i].text;
        if (ud_str_in(word, "--arg|--argjson") && i + 2 < call->count) {
            f->rest = call->words[i + 2].text;
            struct ud_node *value =
                ud_str_is(word, "--arg") ? ud_string_new(f->arena, f->rest) : read_value(f, 0);
            if (!value) {
                return false;
            }
            ud_map_set(f->arena, f->arguments, ud_cstr(f->arena, call->words[i + 1].text), value);
            i += 2;
        } else if (!program.data && !ud_str_in(word, "-r|-c|-M|-S|-e|--tab|--compact-output")) {
            program = word;
        }
    }
    f->rest = ud_str_from(program, 0);
    return read_filter(f);
}

/* Whether an address of sed, such as "imageGC, is the start of a key at the top of the config. */
static bool finds_a_top_line(const struct ud_migration *migration, ud_str address)
{
    size_t start = ud_skip_set(address, 0, "/\"");
    ud_str key = ud_str_slice(address, start, ud_skip_set(address, start, UD_NAME_LETTERS));
    bool found = ud_str_in(key, "apiVersion|kind");
    UD_EACH_AT (const struct ud_carried *, setting, migration->settings) {
        found |=
            key.size > 0 && ud_str_equal(ud_str_slice(ud_str_of(setting->name), 0, key.size), key);
    }
    return found;
}

/* AWS's own recipe adds a line after that of apiVersion: /apiVersion/a \ \ "NAME": VALUE, */
static bool read_sed(struct filter *f, const struct ud_migration *migration,
                     const struct ud_call *call)
{
    enum { WORDS = 4 };
    if (call->count != WORDS || !call->words[2].known || ud_is_late(call->words[2].text)) {
        return false;
    }
    f->rest = call->words[2].text;
    size_t end = ud_str_find_char(f->rest, 1, '/');
    if (!ud_str_starts(f->rest, "/") || !finds_a_top_line(migration, take_first(f, end)) ||
        !take(f, "/a")) {
        return false;
    }
    while (take(f, "\\")) {
    }
    struct ud_node *change = ud_map_new(f->arena);
    ud_list_add(f->arena, f->changes, change);
    return read_entry(f, change, 0) && take(f, ",") && ud_str_is_blank(f->rest);
}

struct ud_node *ud_changes_of(const struct ud_reading *reading, const struct ud_call *editor)
{
    struct ud_arena *arena = reading->cx->arena;
    struct filter f = {arena, .arguments = ud_map_new(arena), .changes = ud_list_new(arena)};
    bool read = ud_str_is(editor->name, "sed") ? read_sed(&f, reading->migration, editor)
                                               : read_jq(&f, editor);
    return read ? f.changes : NULL;
}
