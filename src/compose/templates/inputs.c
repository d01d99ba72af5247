/* From the inputs that a layout gives to what a template's placeholders stand for. */
#include "compose/templates/inputs.h"

#include "finding/suggest.h"

struct ud_template_facts ud_facts_of_template(const char *name)
{
    const struct ud_template_facts *facts = ud_template_facts;
    while (facts->name && strcmp(facts->name, name) != 0) {
        facts++;
    }
    return *facts;
}

/* A placeholder that the table lacks is an input of that name, with no rule. */
static const struct ud_input_row *row_of(struct ud_arena *arena, ud_str placeholder)
{
    for (const struct ud_input_row *row = ud_input_rows; row->placeholder; row++) {
        if (ud_str_is(placeholder, row->placeholder)) {
            return row;
        }
    }
    struct ud_input_row *row = UD_NEW(arena, struct ud_input_row);
    row->placeholder = row->name = ud_cstr(arena, placeholder);
    row->summary = "";
    row->shape = UD_TEXTS;
    return row;
}

const struct ud_taken_inputs *ud_template_takes(struct ud_arena *arena,
                                                const struct ud_template *template)
{
    struct ud_taken_inputs *takes = UD_NEW(arena, struct ud_taken_inputs);
    struct ud_table seen = {0};
    struct ud_placeholder found = {0};
    while (ud_placeholder_next(&found, template->text, found.end)) {
        if (found.form == UD_PLACEHOLDER_VALUE && ud_table_add(arena, &seen, found.name)) {
            struct ud_taken taken = {row_of(arena, found.name), false};
            taken.required = !(found.filters & UD_FILTER_OPTIONAL) && !taken.row->otherwise;
            UD_PUSH(arena, takes->list, taken);
        }
    }
    return takes;
}

const struct ud_taken *ud_taken_input(const struct ud_taken_inputs *takes, ud_str name)
{
    UD_EACH_AT (const struct ud_taken *, taken, takes->list) {
        if (ud_str_is(name, taken->row->name)) {
            return taken;
        }
    }
    return NULL;
}

bool ud_template_keeps_bytes(struct ud_arena *arena, const char *template, ud_str input)
{
    for (const struct ud_template *each = ud_templates; each->folder; each++) {
        if (strcmp(each->name, template) == 0) {
            const struct ud_taken *taken = ud_taken_input(ud_template_takes(arena, each), input);
            if (taken) {
                return taken->row->shape == UD_ONE_BLOB;
            }
        }
    }
    return false;
}

static bool is_given(const struct ud_node *node)
{
    return node && node->kind != UD_NULL;
}

static bool is_empty(const struct ud_node *node)
{
    return !is_given(node) || (node->count == 0 && node->text.size == 0);
}

static void report_unknown_input(struct ud_cx *cx, const char *template,
                                 const struct ud_taken_inputs *takes, const struct ud_node *key)
{
    struct ud_buf names = {.arena = cx->arena};
    UD_EACH_AT (const struct ud_taken *, taken, takes->list) {
        if (ud_taken_input(takes, ud_str_of(taken->row->name)) == taken) {
            ud_buf_separate(&names, "|");
            ud_buf_puts(&names, taken->row->name);
        }
    }
    ud_fatal(cx, ud_node_place(key), UD_CODE("unknown-field"),
             "the template %s has no input \"%s\" on this target", template, ud_key_show(cx, key));
    ud_help_choose(cx, key, key->text, ud_buf_str(&names).data);
}

bool ud_check_input_names(struct ud_cx *cx, const struct ud_planned *planned,
                          const struct ud_node *with)
{
    size_t errors = cx->findings->errors;
    struct ud_given template = planned->spec->from;
    UD_EACH_ENTRY (entry, with) {
        if (!ud_taken_input(planned->takes, entry->key->text)) {
            report_unknown_input(cx, template.text, planned->takes, entry->key);
        }
    }
    UD_EACH (struct ud_taken, taken, planned->takes->list) {
        if (taken.required && !is_given(ud_map_get(with, taken.row->name))) {
            ud_fatal(cx, template.at, UD_CODE("missing-field"),
                     "the template %s needs the input \"%s\"", template.text, taken.row->name);
            ud_help(cx, "add it under \"with\"");
        }
    }
    return cx->findings->errors == errors;
}

struct ud_source *ud_input_source(struct ud_arena *arena, const struct ud_node *node)
{
    if (node->source && ud_str_equal(node->source->text, node->text)) {
        return node->source;
    }
    /* An item of a value with |json has no bytes of its own. */
    return ud_source_from(arena, "udcompose", node->text, ud_node_place(node), ud_value_in(node));
}

struct ud_node *ud_input_piece(struct ud_arena *arena, const struct ud_node *node, size_t start,
                               size_t end)
{
    ud_str text = ud_str_trim(ud_str_slice(node->text, start, end));
    start = (size_t)(text.data - node->text.data);
    struct ud_node *piece = ud_input_of_source(
        arena, ud_source_slice(arena, ud_input_source(arena, node), start, start + text.size));
    if (node->pending) {
        piece->pending = (uint8_t)ud_pending_of(text);
    }
    return piece;
}

static struct ud_node *split(struct ud_arena *arena, struct ud_node *node, const char *separators)
{
    struct ud_node *list = ud_list_new(arena);
    list->source = node->source;
    for (size_t start = 0, end; start <= node->text.size; start = end + 1) {
        end = ud_skip_until(node->text, start, separators);
        ud_list_add(arena, list, ud_input_piece(arena, node, start, end));
    }
    return list;
}

void ud_split_inputs(struct ud_arena *arena, const struct ud_planned *planned)
{
    UD_EACH_ENTRY (entry, planned->inputs) {
        const struct ud_taken *taken = ud_taken_input(planned->takes, entry->key->text);
        if (taken && taken->row->separators && entry->value->kind == UD_STRING) {
            entry->value = split(arena, entry->value, taken->row->separators);
        }
    }
}

struct ud_node *ud_input_derive(const struct ud_input_use *use, enum ud_node_kind kind, ud_str text)
{
    const struct ud_node *like = ud_value_holder(use->node);
    struct ud_node *node = ud_node_new(use->cx->arena, kind, text);
    node->source = like->source;
    node->start = like->start;
    node->end = like->end;
    return node;
}

static bool fits(const struct ud_input_use *use, const struct ud_node *node,
                 const struct ud_text_format *format)
{
    if (!format || node->pending || format->accepts(node->text)) {
        return true;
    }
    ud_report(use->cx, ud_error_if(!format->tolerated), ud_node_place(node), UD_CODE("bad-format"),
              "%sthe input \"%s\" is not %s", ud_text_if(node != use->node, "an item of "),
              use->row->name, format->what);
    ud_help(use->cx, "%s", format->help);
    return false;
}

/* Whether it has the shape and the formats of its row. */
static bool check_form(const struct ud_input_use *use, bool script)
{
    const struct ud_input_row *row = use->row;
    const struct ud_node *node = use->node;
    bool many = row->shape == UD_TEXTS || row->shape == UD_PAIRS;
    if ((node->kind == UD_LIST && !many) || (node->kind == UD_MAP && row->shape != UD_PAIRS)) {
        ud_fatal(use->cx, ud_node_place(node), UD_CODE("wrong-value-type"),
                 "the input \"%s\" is %s, not %s", row->name,
                 ud_node_kinds_name(use->cx->arena, node->kind), many ? "a list" : "text");
        ud_help(use->cx, "write it as %s", many ? "[A, B]" : "one text, or as {file: PATH}");
        return false;
    }
    bool list = node->kind == UD_LIST;
    bool sound = true;
    for (size_t i = 0; i < (list ? node->count : 1); i++) {
        const struct ud_node *item = list ? node->entries[i].value : node;
        sound &= fits(use, item, row->format) && (!script || fits(use, item, row->script_format));
    }
    return sound;
}

static struct ud_node *spell(struct ud_input_use *use, const struct ud_taken *taken, bool script)
{
    const struct ud_input_row *row = taken->row;
    struct ud_arena *arena = use->cx->arena;
    if (row->otherwise && is_empty(use->node)) {
        use->node = ud_cstring_new(arena, row->otherwise);
    }
    if (!is_given(use->node)) {
        return NULL;
    }
    /* Terraform gives "" for what is not set. */
    if (!taken->required && is_empty(use->node)) {
        return row->make ? NULL : use->node;
    }
    size_t errors = use->cx->findings->errors;
    if (row->shape == UD_PAIRS) {
        ud_input_read_pairs(use, use->node);
    }
    if (check_form(use, script) && row->check) {
        row->check(use);
    }
    /* A script takes one word as it takes a list of one. A config does not. */
    if (row->shape == UD_TEXTS && !script && use->node->kind == UD_STRING &&
        use->node->pending != UD_PENDING_ANY) {
        struct ud_node *list = ud_input_derive(use, UD_LIST, UD_STR(""));
        ud_list_add(arena, list, use->node);
        return list;
    }
    if (!row->make || use->cx->findings->errors > errors) {
        return use->node;
    }
    if (!ud_node_holds_pending(use->node)) {
        return row->make(use);
    }
    struct ud_node *unknown = ud_input_derive(use, UD_STRING, UD_STR(""));
    unknown->pending = UD_PENDING_ANY;
    return unknown;
}

static void check_one_of(struct ud_cx *cx, struct ud_given template, const struct ud_node *with)
{
    struct ud_template_facts facts = ud_facts_of_template(template.text);
    if (!facts.one_of) {
        return;
    }
    size_t known = 0;
    size_t pending = 0;
    for (ud_str name, rest = ud_str_of(facts.one_of); ud_str_split(&name, &rest, '|');) {
        const struct ud_node *input = ud_map_get(with, ud_cstr(cx->arena, name));
        pending += input && input->pending;
        known += !is_empty(input) && !input->pending;
    }
    if (known + pending == 0) {
        ud_error(cx, template.at, UD_CODE("missing-field"), "the template %s needs the input %s",
                 template.text, ud_word_list(cx->arena, facts.one_of));
        ud_help(cx, "add one under \"with\"");
    } else if (known > 1 && facts.only_one) {
        ud_error(cx, template.at, UD_CODE("conflicting-fields"),
                 "the template %s takes only one of %s", template.text,
                 ud_word_list(cx->arena, facts.one_of));
        ud_help(cx, "use the template once for each");
    }
}

struct ud_node *ud_spell_inputs(struct ud_cx *cx, const struct ud_planned *planned,
                                const struct ud_node *with)
{
    size_t errors = cx->findings->errors;
    struct ud_node *spelt = ud_map_new(cx->arena);
    bool script = ud_kind_has(planned->part->kind, UD_TRAIT_SCRIPT);
    UD_EACH_AT (const struct ud_taken *, taken, planned->takes->list) {
        struct ud_input_use use = {cx, taken->row, ud_map_get(with, taken->row->name),
                                   .with = with};
        struct ud_node *node = spell(&use, taken, script);
        if (node) {
            ud_map_set(cx->arena, spelt, taken->row->placeholder, node);
        }
    }
    check_one_of(cx, planned->spec->from, with);
    return cx->findings->errors == errors ? spelt : NULL;
}
