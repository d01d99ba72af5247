#include "compose/fill/values.h"

#include "base/limits.h"
#include "file/file.h"
#include "file/text.h"
#include "finding/suggest.h"
#include "tree/read.h"
#include "tree/scalar.h"

/* A suggestion compares a name with all others, so only the first findings get one. */
enum { FINDINGS_WITH_SUGGESTIONS = 100 };

void ud_values_keep_spelling(struct ud_node *node)
{
    if (ud_node_is(node, UD_NUMBER) && !ud_is_json_number(node->text)) {
        node->kind = UD_STRING;
    }
    UD_EACH_VALUE (value, node) {
        ud_values_keep_spelling(value);
    }
}

bool ud_values_check_tags(struct ud_cx *cx, const struct ud_node *node)
{
    ud_str tag = ud_str_of(node->tag);
    bool ok = !node->tag || (ud_str_take(&tag, "tag:yaml.org,2002:") &&
                             ud_str_in(tag, "str|int|float|bool|null|map|seq"));
    if (!ok) {
        ud_fatal(cx, ud_node_place(node), UD_CODE("syntax"),
                 "YAML takes the word with a ! here for a tag, and would drop it");
        ud_help(cx, "put text that starts with ! in quotes");
    }
    UD_EACH_ENTRY (entry, node) {
        ok &= entry->alias || ud_values_check_tags(cx, entry->value);
    }
    return ok;
}

/* Every map in `into` is a new one, so `from` and what it shares by alias never change. */
static void merge_into(struct ud_arena *arena, struct ud_node *into, const struct ud_node *from)
{
    for (size_t i = 0; i < from->count; i++) {
        struct ud_entry *old = ud_map_find(into, from->entries[i].key->text);
        struct ud_entry entry = from->entries[i];
        if (entry.value->kind == UD_MAP) {
            bool joins = old && old->value->kind == UD_MAP;
            entry.value = joins ? old->value : ud_map_new(arena);
            merge_into(arena, entry.value, from->entries[i].value);
        }
        /* To say that a value is unknown does not move it from where it is written. */
        if (old && ud_node_holds_pending(from->entries[i].value)) {
            entry.key = old->key;
        }
        ud_map_put_entry(arena, into, entry);
    }
}

/* {a: {b: TEXT}} for the name a.b. The text has no source: nothing says what type it is. */
static struct ud_node *map_of_one(struct ud_cx *cx, const struct ud_added_value *added,
                                  const struct ud_source *source)
{
    ud_str name = added->name ? ud_str_of(added->name) : (ud_str){0};
    struct ud_place at = ud_place_named(cx->arena, source->name);
    struct ud_node *root = ud_map_new(cx->arena);
    struct ud_node *map = root;
    size_t depth = 0;
    for (ud_str step; ud_str_split(&step, &name, '.');) {
        if (++depth > UD_MAX_DEPTH) {
            ud_limit(cx, at, "128 levels of nesting");
            return NULL;
        }
        struct ud_node *key = ud_string_new(cx->arena, ud_str_copy(cx->arena, step));
        struct ud_node *value =
            name.data ? ud_map_new(cx->arena) : ud_string_new(cx->arena, source->text);
        key->source = at.source;
        ud_map_put(cx->arena, map, key, value);
        map = value;
    }
    if (added->unknown) {
        map->pending = UD_PENDING_ANY;
    }
    return root;
}

struct ud_node *ud_values_read(struct ud_cx *cx, const ud_input *input, const char *what)
{
    struct ud_source *source = ud_input_read(cx, input);
    if (source) {
        source->secret = true;
        source = ud_text_read(cx, source);
    }
    struct ud_node *map = source ? ud_data_read_map(cx, source, what) : NULL;
    ud_values_keep_spelling(map);
    return map && ud_values_check_tags(cx, map) ? map : NULL;
}

static struct ud_node *load_one(struct ud_cx *cx, const struct ud_added_value *added)
{
    if (added->variable) {
        ud_fatal(cx, ud_place_named(cx->arena, ud_cstr_copy(cx->arena, added->input.name)),
                 UD_CODE("missing-value"), "the variable for the value \"%s\" is not set",
                 added->name);
        ud_help(cx, "export it, and give its name without a $");
        return NULL;
    }
    if (!added->name && !added->unknown) {
        return ud_values_read(cx, &added->input, "the values file");
    }
    const struct ud_source *source = ud_input_read(cx, &added->input);
    return source ? map_of_one(cx, added, source) : NULL;
}

struct ud_node *ud_values_load(struct ud_cx *cx, const struct ud_added_values *values)
{
    struct ud_node *all = ud_map_new(cx->arena);
    bool whole = true;
    for (size_t i = 0; values && i < values->list.count; i++) {
        const struct ud_node *map = load_one(cx, &values->list.items[i]);
        if (map) {
            merge_into(cx->arena, all, map);
            all->pending |= map->pending;
        }
        whole &= map != NULL;
    }
    return whole ? all : NULL;
}

/* `*stopped`: something on the way is given and is no map, so it hides what lies under it. */
static struct ud_node *follow(struct ud_node *node, ud_str name, bool *stopped)
{
    for (ud_str step; node && ud_str_split(&step, &name, '.');) {
        const struct ud_entry *entry = ud_map_find(node, step);
        if (!entry && node->pending) {
            *stopped = true;
            return node;
        }
        *stopped = node->kind != UD_MAP;
        node = entry ? entry->value : NULL;
    }
    return node;
}

struct ud_node *ud_scope_find(struct ud_arena *arena, const struct ud_scope *scope, ud_str name)
{
    bool stopped = false;
    if (scope->group_wins) {
        bool own = follow(scope->group, ud_str_before(name, '.'), &stopped) != NULL;
        return follow(own ? scope->group : scope->values, name, &stopped);
    }
    struct ud_node *over = follow(scope->values, name, &stopped);
    if (stopped || (over && over->kind != UD_MAP)) {
        return over;
    }
    struct ud_node *under = follow(scope->group, name, &stopped);
    if (!over || !ud_node_is(under, UD_MAP)) {
        return over ? over : under;
    }
    struct ud_node *both = ud_map_new(arena);
    merge_into(arena, both, under);
    merge_into(arena, both, over);
    return both;
}

static void offer_siblings(struct ud_guess *guess, struct ud_node *values, ud_str parent)
{
    bool stopped;
    const struct ud_node *map = parent.size ? follow(values, parent, &stopped) : values;
    UD_EACH_ENTRY (entry, ud_node_if(map, UD_MAP)) {
        ud_guess_offer(guess, entry->key->text);
    }
}

struct ud_node *ud_scope_require(struct ud_cx *cx, const struct ud_scope *scope, ud_str name,
                                 struct ud_place at)
{
    struct ud_node *value = ud_scope_find(cx->arena, scope, name);
    if (value && value->kind != UD_NULL) {
        return value;
    }
    ud_fatal(cx, at, UD_CODE("missing-value"), "the %s %s is %s", scope->inputs ? "input" : "value",
             ud_quoted(cx, name), value ? "null" : "not given");
    struct ud_guess guess = {.word = ud_str_after_last(name, '.')};
    if (!value && cx->findings->errors < FINDINGS_WITH_SUGGESTIONS) {
        ud_str parent = ud_str_slice(name, 0, ud_max(name.size - guess.word.size, 1) - 1);
        offer_siblings(&guess, scope->values, parent);
        offer_siblings(&guess, scope->group, parent);
    }
    if (guess.best.data) {
        ud_help(cx, "did you mean %s, which is given?", ud_quoted(cx, guess.best));
    } else if (value) {
        ud_help(cx, "give it a text (\"\" is an empty one), or add |optional to its placeholder");
    } else {
        ud_help(cx, "give it with --set, --values or Terraform's values, or add |optional to its "
                    "placeholder");
    }
    return NULL;
}

bool ud_value_check_text(struct ud_cx *cx, const struct ud_node *value, ud_str name,
                         struct ud_place at)
{
    if (value->kind & (UD_LIST | UD_MAP)) {
        ud_fatal(cx, at, UD_CODE("wrong-value-type"), "the value %s is %s, not text",
                 ud_quoted(cx, name), ud_node_kinds_name(cx->arena, value->kind));
        ud_help(cx, "add |json to write it whole, or reach into a map with a dot");
        return false;
    }
    size_t binary = ud_text_find_binary(value->text);
    if (binary != UD_NOT_FOUND) {
        ud_fatal(cx, at, UD_CODE("unsafe-value"), "the value %s holds %s", ud_quoted(cx, name),
                 value->text.data[binary] ? "bytes that are not UTF-8" : "a NUL");
        ud_help(cx, "give it as UTF-8 text, or carry it with |base64");
    }
    return binary == UD_NOT_FOUND;
}

void ud_needs_add(struct ud_arena *arena, struct ud_needs *needs, ud_str name, bool optional)
{
    if (ud_table_add(arena, &needs->known, name)) {
        UD_PUSH(arena, needs->names, name);
        for (size_t dot = 0, depth = 0; dot != UD_NOT_FOUND && depth < UD_MAX_DEPTH; depth++) {
            dot = ud_str_find_char(name, dot + 1, '.');
            ud_table_add(arena, &needs->reached, ud_str_slice(name, 0, dot));
        }
    }
    if (!optional) {
        ud_table_add(arena, &needs->required, name);
    }
}

void ud_needs_add_all(struct ud_arena *arena, struct ud_needs *needs, const struct ud_needs *more)
{
    UD_EACH (ud_str, name, more->names) {
        ud_needs_add(arena, needs, name, !ud_table_has(&more->required, name));
    }
}

bool ud_needs_wait(struct ud_arena *arena, const struct ud_needs *needs,
                   const struct ud_scope *scope)
{
    UD_EACH (ud_str, name, needs->names) {
        const struct ud_node *value = ud_scope_find(arena, scope, name);
        if (value && ud_node_holds_pending(value)) {
            return true;
        }
    }
    return false;
}

static void offer_needs(struct ud_guess *guess, const struct ud_needs *needs)
{
    UD_EACH (ud_str, name, needs->names) {
        ud_guess_offer(guess, name);
        ud_guess_offer(guess, ud_str_before(name, '.'));
    }
}

struct takers {
    const struct ud_needs *shared;
    const struct ud_needs *own;
};

/* A map in a file often has more than a layout takes, so there only a near miss is reported. */
static void report_unused(struct ud_cx *cx, struct takers takers, const struct ud_node *key,
                          ud_str name)
{
    struct ud_guess guess = {.word = name};
    bool written = key->source->text.size > 0;
    bool nested = name.size > key->text.size;
    if (cx->findings->warnings < FINDINGS_WITH_SUGGESTIONS &&
        (!nested || takers.shared->names.count < FINDINGS_WITH_SUGGESTIONS)) {
        offer_needs(&guess, takers.shared);
        offer_needs(&guess, takers.own);
    }
    if (nested && written && !(guess.best.data && guess.distance < 2 && key->text.size > 3)) {
        return;
    }
    ud_warning(cx, written ? ud_node_place(key) : ud_at(key->source, UD_NOT_FOUND),
               UD_CODE("unused-value"), "the value \"%.*s%s\" is given, and no part takes it",
               (int)(name.size - key->text.size), name.data, ud_key_show(cx, key));
    if (ud_str_contains(key->text, ".")) {
        ud_help(cx, "a dot in a placeholder reaches into a map: for a.b write {a: {b: ...}}");
    } else if (guess.best.data) {
        ud_help(cx, "did you mean %s?", ud_quoted(cx, guess.best));
    } else {
        ud_help(cx, "remove it, or write its placeholder outside a comment");
    }
}

static void check_unused_in(struct ud_cx *cx, struct takers takers, const struct ud_node *map,
                            ud_str path)
{
    UD_EACH_ENTRY (entry, ud_node_if(map, UD_MAP)) {
        const struct ud_node *key = entry->key;
        ud_str name = key->text;
        if (path.size) {
            name = ud_str_of(ud_format(cx->arena, "%s.%s", path.data, name.data));
            /* A NUL in the key cuts that short. */
            name = name.size > key->text.size ? name : key->text;
        }
        if (ud_str_contains(key->text, ".") || (!ud_table_has(&takers.shared->reached, name) &&
                                                !ud_table_has(&takers.own->reached, name))) {
            report_unused(cx, takers, key, name);
        } else if (!ud_table_has(&takers.shared->known, name) &&
                   !ud_table_has(&takers.own->known, name)) {
            check_unused_in(cx, takers, entry->value, name);
        }
    }
}

void ud_values_check_unused(struct ud_cx *cx, const struct ud_node *values,
                            const struct ud_needs *needs, const struct ud_needs *more)
{
    check_unused_in(cx, (struct takers){needs, more}, values, UD_STR(""));
}
