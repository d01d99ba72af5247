/* From a placeholder to the text that takes its place. */
#include "compose/fill/values.h"

#include "base/base64.h"
#include "base/utf8.h"
#include "tree/read.h"
#include "tree/scalar.h"
#include "tree/write.h"

struct subject {
    struct ud_cx *cx;
    ud_str name;
    struct ud_place at;
    /* It came from a flag or a query, which can only give text. */
    bool untyped;
};

static struct ud_node *refuse(const struct subject *s, const char *wanted, const char *help)
{
    ud_fatal(s->cx, s->at, UD_CODE("wrong-value-type"), "the value %s is not %s",
             ud_quoted(s->cx, s->name), wanted);
    ud_help(s->cx, "%s", help);
    return NULL;
}

/* A leading zero is refused: readers disagree on whether it means octal. */
static struct ud_node *to_int(const struct subject *s, const struct ud_node *value)
{
    ud_str digits = ud_str_from(value->text, ud_str_starts(value->text, "-"));
    uint64_t magnitude;
    if (!ud_is_json_number(value->text) || !ud_str_to_u64(&magnitude, digits) ||
        (digits.size < value->text.size && magnitude - 1 > INT64_MAX)) {
        return refuse(s, "an integer, as |int needs",
                      "give up to 64 bits in decimal digits, without spaces or a leading zero");
    }
    return ud_node_new(s->cx->arena, UD_INT, value->text);
}

static struct ud_node *to_bool(const struct subject *s, const struct ud_node *value)
{
    bool truth = ud_str_is_nocase(value->text, "true");
    if (!truth && !ud_str_is_nocase(value->text, "false")) {
        return refuse(s, "a boolean, as |bool needs", "give true or false");
    }
    return ud_bool_new(s->cx->arena, truth);
}

static struct ud_node *to_structure(const struct subject *s, struct ud_node *value)
{
    if (s->untyped && ud_is_one_of(ud_str_at(ud_str_trim_start(value->text), 0), "{[")) {
        struct ud_findings counts;
        struct ud_cx quiet = ud_cx_quiet(s->cx, &counts);
        struct ud_source *source = ud_source_new(s->cx->arena, "<values>", value->text);
        source->secret = true;
        struct ud_tree *tree = ud_json_read(&quiet, source, (struct ud_read_options){0});
        if (counts.errors == 0) {
            return ud_tree_root(tree);
        }
    }
    bool encodable = value->kind != UD_STRING || ud_utf8_find_invalid(value->text) == UD_NOT_FOUND;
    return encodable || ud_value_check_text(s->cx, value, s->name, s->at) ? value : NULL;
}

static struct ud_node *to_words(const struct subject *s, const struct ud_node *value)
{
    struct ud_buf out = {.arena = s->cx->arena};
    bool list = value->kind == UD_LIST;
    for (size_t i = 0; i < (list ? value->count : 1); i++) {
        const struct ud_node *word = list ? value->entries[i].value : value;
        if (word->kind == UD_NULL) {
            return refuse(s, "a list of texts, as |sh needs", "remove the null from it");
        }
        if (!ud_value_check_text(s->cx, word, s->name, s->at)) {
            return NULL;
        }
        ud_buf_separate(&out, " ");
        ud_shell_write_word(&out, word->text);
    }
    return ud_string_new(s->cx->arena, ud_buf_str(&out));
}

static struct ud_node *json_text(struct ud_arena *arena, const struct ud_node *value)
{
    struct ud_buf out = {.arena = arena};
    ud_json_write(&out, value, 0);
    return ud_string_new(arena, ud_buf_str(&out));
}

static struct ud_node *apply(const struct subject *s, unsigned filter, struct ud_node *value,
                             struct ud_node **bare)
{
    struct ud_arena *arena = s->cx->arena;
    *bare = NULL;
    switch (filter) {
    case UD_FILTER_INT:
        return *bare = to_int(s, value);
    case UD_FILTER_BOOL:
        return *bare = to_bool(s, value);
    case UD_FILTER_JSON:
        *bare = to_structure(s, value);
        return *bare ? json_text(arena, *bare) : NULL;
    case UD_FILTER_SH:
        return to_words(s, value);
    default:
        if (value->kind & (UD_LIST | UD_MAP)) {
            return refuse(s, "text, as |base64 needs", "write |json|base64 to encode it whole");
        }
        return ud_string_new(arena, ud_base64_encode(arena, value->text));
    }
}

const struct ud_node *ud_value_holder(const struct ud_node *input)
{
    for (size_t i = 0; i < input->count && !ud_value_in(input); i++) {
        const struct ud_node *holder = ud_value_holder(input->entries[i].value);
        if (ud_value_in(holder)) {
            return holder;
        }
    }
    return input;
}

bool ud_filter(struct ud_cx *cx, struct ud_filtered *out, const struct ud_scope *scope,
               struct ud_source *source, const struct ud_placeholder *placeholder)
{
    *out = (struct ud_filtered){.filling.text = UD_STR("")};
    if (placeholder->form != UD_PLACEHOLDER_VALUE) {
        out->filling.text = UD_STR(UD_PLACEHOLDER_OPEN);
        return true;
    }
    struct subject s = {cx, placeholder->name, ud_at(source, placeholder->start), false};
    bool optional = placeholder->filters & UD_FILTER_OPTIONAL;
    struct ud_node *value = ud_scope_find(cx->arena, scope, s.name);
    if (!value || value->kind == UD_NULL) {
        out->absent = true;
        return optional || ud_scope_require(cx, scope, s.name, s.at);
    }
    s.untyped = !scope->inputs && !value->source;
    out->filling.value =
        scope->inputs ? ud_value_in(ud_value_holder(value)) : ud_cstr(cx->arena, s.name);
    if (scope->inputs && value->source) {
        s.at = out->filling.origin = ud_node_place(value);
    }
    if (ud_node_holds_pending(value)) {
        /* A placeholder stays: this one, or that of an input which waits for a value itself. */
        out->filling.text = ud_str_slice(source->text, placeholder->start, placeholder->end);
        if (!placeholder->last && value->pending == UD_PENDING_TEXT) {
            out->filling.text = value->text;
        }
        return true;
    }
    ud_str rest = placeholder->chain;
    for (ud_str word; value && ud_str_split(&word, &rest, '|');) {
        unsigned filter = ud_filter_named(word);
        if (!(filter & (UD_FILTER_RAW | UD_FILTER_OPTIONAL))) {
            value = apply(&s, filter, value, &out->bare);
            s.untyped = false;
        }
    }
    if (scope->inputs && ud_node_is(value, UD_LIST | UD_MAP)) {
        ud_fatal(cx, s.at, UD_CODE("wrong-value-type"), "the input %s is %s, not text",
                 ud_quoted(cx, s.name), ud_node_kinds_name(cx->arena, value->kind));
        ud_help(cx, "write it as one text");
        return false;
    }
    if (!value || !ud_value_check_text(cx, value, s.name, s.at)) {
        return false;
    }
    out->filling.text = value->text;
    return true;
}
