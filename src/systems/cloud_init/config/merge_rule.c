#include "systems/cloud_init/config/merge_rule.h"

#include "finding/suggest.h"

static const struct {
    const char *name;
    unsigned bit;
} options[] = {
    {"append", UD_MERGE_APPEND},
    {"prepend", UD_MERGE_PREPEND},
    {"replace", UD_MERGE_REPLACE},
    {"no_replace", UD_MERGE_NO_REPLACE},
    {"allow_delete", UD_MERGE_ALLOW_DELETE},
    {"recurse_dict", UD_MERGE_RECURSE_DICT},
    {"recurse_list", UD_MERGE_RECURSE_LIST},
    {"recurse_array", UD_MERGE_RECURSE_LIST},
    {"recurse_str", UD_MERGE_RECURSE_STR},
};

struct reader {
    struct ud_cx *cx;
    struct ud_merge_rule *rule;
    struct ud_place at;
    size_t end;
    /* Only a cloud-config's rule is ever read, so on another part nothing is lost. */
    bool matters;
};

static void point_at(struct reader *r, const struct ud_node *node)
{
    r->at = ud_node_place(node);
    r->end = node->end;
}

static const char *show(const struct reader *r, ud_str text)
{
    return ud_show(r->cx, r->at.source, r->at.offset, r->end, text);
}

static void refuse(struct reader *r, const char *what)
{
    if (!r->rule->refused) {
        ud_report(r->cx, ud_error_if(r->matters), r->at, UD_CODE("bad-merge-rule"),
                  "%s, so cloud-init %s", what,
                  r->matters ? "drops the whole part" : "could not merge by it");
        ud_help(r->cx, "write terms such as " UD_APPENDING_RULE);
    }
    r->rule->refused = true;
}

static unsigned option_named(struct reader *r, ud_str word, bool listed)
{
    struct ud_guess guess = {.word = word};
    for (size_t i = 0; i < UD_COUNT(options); i++) {
        if (ud_str_is(word, options[i].name)) {
            return options[i].bit;
        }
        ud_guess_offer(&guess, ud_str_of(options[i].name));
    }
    const char *shown = show(r, word);
    /* cloud-init's schema names the settings of the list form, and not those of the text. */
    bool certain = r->matters && (listed || guess.best.data);
    ud_report(r->cx, ud_error_if(certain), r->at, UD_CODE("unknown-merge-option"),
              "cloud-init ignores the merge option %s", shown);
    if (guess.best.data && shown[0] == '"') {
        ud_help(r->cx, "did you mean \"%s\"?", guess.best.data);
    } else {
        ud_help(r->cx, "write options such as append, no_replace or recurse_list, with commas "
                       "between them and \"+\" between terms");
    }
    return 0;
}

/* cloud-init asks its mergers in order, so of two terms for one kind the first counts. */
static void add_term(struct reader *r, ud_str kind, unsigned bits)
{
    /* The kinds are Python modules, which may be given their prefix. */
    ud_str_take(&kind, "m_");
    unsigned *term = NULL;
    if (ud_str_is(kind, "dict")) {
        term = &r->rule->dict;
    } else if (ud_str_is(kind, "list")) {
        term = &r->rule->list;
    } else if (ud_str_is(kind, "str")) {
        term = &r->rule->str;
    }
    if (!term) {
        refuse(r, ud_format(r->cx->arena, "the merge rule names %s, which is not list, dict or str",
                            show(r, kind)));
    } else if (!*term) {
        *term = bits | UD_MERGE_GIVEN;
    }
}

static void read_term(struct reader *r, ud_str term)
{
    size_t open = ud_str_find_char(term, 0, '(');
    if (open == UD_NOT_FOUND || !ud_str_ends(term, ")") || ud_str_contains(term, "\n")) {
        refuse(r, "a term of the merge rule is not of the form kind(options)");
        return;
    }
    unsigned bits = 0;
    ud_str rest = ud_str_slice(term, open + 1, term.size - 1);
    for (ud_str word; ud_str_split(&word, &rest, ',');) {
        if (!ud_str_is_blank(word)) {
            bits |= option_named(r, ud_str_trim(word), false);
        }
    }
    add_term(r, ud_str_slice(term, 0, open), bits);
}

/* cloud-init lower-cases a rule that is text, and turns each "-" into "_". */
static void read_text(struct reader *r, ud_str text)
{
    struct ud_buf folded = {.arena = r->cx->arena};
    for (size_t i = 0; i < text.size; i++) {
        ud_buf_putc(&folded, text.data[i] == '-' ? '_' : ud_lower(text.data[i]));
    }
    ud_str rest = ud_buf_str(&folded);
    for (ud_str term; ud_str_split(&term, &rest, '+');) {
        if (!ud_str_is_blank(term)) {
            read_term(r, ud_str_trim(term));
        }
    }
}

/* cloud-init asks whether each option is "in" the settings, which in text finds substrings. */
static unsigned read_settings(struct reader *r, const struct ud_node *settings, size_t from)
{
    unsigned bits = 0;
    for (size_t i = 0; settings->kind == UD_STRING && i < UD_COUNT(options); i++) {
        if (ud_str_contains(settings->text, options[i].name)) {
            bits |= options[i].bit;
        }
    }
    for (size_t i = from; i < settings->count; i++) {
        const struct ud_entry *entry = &settings->entries[i];
        const struct ud_node *word = entry->key ? entry->key : entry->value;
        point_at(r, word);
        bits |= option_named(r, word->text, true);
    }
    return bits;
}

/* {name: KIND, settings: [OPTION...]}, or [KIND, OPTION...]. */
static void read_item(struct reader *r, const struct ud_node *item)
{
    bool listed = item->kind == UD_LIST && item->count > 0;
    const struct ud_node *name = listed ? item->entries[0].value : ud_map_get(item, "name");
    const struct ud_node *settings = listed ? item : ud_map_get(item, "settings");
    point_at(r, item);
    if (!ud_node_is(name, UD_STRING) || !ud_node_is(settings, UD_LIST | UD_MAP | UD_STRING)) {
        refuse(r, "this term of the merge rule lacks a \"name\" or a list of \"settings\"");
        return;
    }
    if (settings->kind != UD_LIST) {
        ud_error(r->cx, ud_node_place(settings), UD_CODE("wrong-type"),
                 "the settings of a merge rule must be a list");
        ud_help(r->cx, "put them in brackets, as in [no_replace, recurse_list]");
    }
    unsigned bits = read_settings(r, settings, listed);
    point_at(r, name);
    if (!ud_str_is_blank(name->text)) {
        add_term(r, listed ? name->text : ud_str_trim(name->text), bits);
    }
}

static void read_body(struct reader *r, const struct ud_node *value)
{
    point_at(r, value);
    if (ud_node_holds_pending(value)) {
        r->rule->pending = true;
    } else if (value->kind == UD_STRING) {
        read_text(r, value->text);
    } else if (value->kind == UD_LIST) {
        UD_EACH_VALUE (item, value) {
            read_item(r, item);
        }
    } else if (value->kind != UD_NULL && (value->kind != UD_MAP || value->count > 0)) {
        refuse(r, "the merge rule is neither text nor a list");
    }
}

static const struct ud_entry *entry_with_rule(struct ud_cx *cx, const struct ud_node *body)
{
    const struct ud_entry *how = ud_map_find(body, UD_STR("merge_how"));
    const struct ud_entry *type = ud_map_find(body, UD_STR("merge_type"));
    if (!how || how->value->kind == UD_NULL) {
        return type;
    }
    if (type && !how->value->pending) {
        ud_warning(cx, ud_node_place(type->key), UD_CODE("ignored-setting"),
                   "cloud-init ignores merge_type beside merge_how");
        ud_help(cx, "keep one of the two");
    }
    return how;
}

struct ud_merge_rule ud_merge_rule_read(struct ud_cx *cx, const struct ud_part *part,
                                        const struct ud_node *body)
{
    struct ud_merge_rule rule = {.entry = entry_with_rule(cx, body), .pending = !body};
    struct reader r = {cx, &rule, .matters = part->kind == &ud_kind_cloud_config};
    if (rule.entry) {
        read_body(&r, rule.entry->value);
    }
    bool in_body = rule.dict || rule.list || rule.str;
    r.at = part->merge_type_at;
    r.end = r.at.offset;
    read_text(&r, ud_str_of(part->merge_type));
    if (!rule.dict && !rule.list && !rule.str) {
        rule.is_default = true;
        rule.dict = UD_MERGE_GIVEN | UD_MERGE_REPLACE;
    }
    if (!rule.refused && !rule.dict && body && !rule.pending && body->count > 0) {
        ud_error(cx, in_body ? ud_node_place(rule.entry->key) : r.at,
                 UD_CODE("merge-discards-part"),
                 "the merge rule has no dict(), so cloud-init discards the whole part");
        ud_help(cx, "to append lists, write " UD_APPENDING_RULE);
    }
    return rule;
}
