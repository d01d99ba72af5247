#include "systems/cloud_init/config/loose.h"

#include "finding/suggest.h"
#include "tree/scalar.h"

#define TRUE_WORDS "true|yes|on|1"

enum {
    EXACT_DIGITS = 15,
    /* Many modules take these, so they are no certain fault for a key that nobody has tried. */
    COMMON_FORMS = UD_LOOSE_NULL | UD_LOOSE_EMPTY | UD_LOOSE_TRUE_TEXT | UD_LOOSE_FALSE_TEXT |
                   UD_LOOSE_BIT | UD_LOOSE_DIGITS | UD_LOOSE_NUMBER | UD_LOOSE_DATE | UD_LOOSE_TEXT,
};

bool ud_python_keeps_spelling(const struct ud_node *node)
{
    ud_str text = node->text;
    if (node->kind == UD_DATE) {
        return text.size == strlen("2030-01-31");
    }
    if (!(node->kind & UD_NUMBER)) {
        return ud_str_in(text, "True|False");
    }
    if (!ud_is_json_number(text) || ud_str_is(text, "-0")) {
        return false;
    }
    return node->kind == UD_INT ||
           (text.size <= EXACT_DIGITS && !ud_str_mentions(text, "e|E|0.0000") &&
            (!ud_str_ends(text, "0") || ud_str_ends(text, ".0")));
}

bool ud_cloud_is_true(const struct ud_node *node)
{
    return ud_node_is(node, UD_BOOL | UD_INT | UD_STRING) &&
           ud_str_in_nocase(ud_str_trim(node->text), TRUE_WORDS);
}

static unsigned form_if(bool fits, enum ud_loose_form form)
{
    return fits ? form : 0U;
}

/* By the words of the alternatives that `first` starts; UD_LOOSE_NONE for a slip of the pen. */
static unsigned forms_of_word(struct ud_arena *arena, const struct ud_field *first, ud_str text)
{
    unsigned forms = 0;
    for (const struct ud_field *row = first; row->key; row++) {
        if (!row->values || strcmp(row->key, first->key) != 0) {
            continue;
        }
        if (ud_str_in_nocase(text, row->values)) {
            return UD_LOOSE_CAPITALS;
        }
        if (ud_nearest(arena, text, row->values)) {
            return UD_LOOSE_NONE;
        }
        forms = UD_LOOSE_OTHER_WORD;
    }
    return forms;
}

static unsigned forms_of_text(const struct ud_visit *visit, unsigned wanted)
{
    ud_str text = ud_str_trim(visit->node->text);
    if (visit->node->text.size == 0) {
        return UD_LOOSE_EMPTY;
    }
    unsigned forms = forms_of_word(visit->cx->arena, visit->field, text);
    if (wanted & UD_BOOL) {
        forms |= form_if(ud_str_in_nocase(text, TRUE_WORDS), UD_LOOSE_TRUE_TEXT) |
                 form_if(ud_str_in_nocase(text, "false|no|n|off|0"), UD_LOOSE_FALSE_TEXT) |
                 form_if(ud_str_is_nocase(text, "y"), UD_LOOSE_Y);
    }
    if (forms == UD_LOOSE_NONE) {
        return 0;
    }
    return forms |
           form_if((wanted & UD_INT) && ud_is_made_of(text, UD_DIGITS, SIZE_MAX), UD_LOOSE_DIGITS) |
           form_if(wanted & UD_LIST, UD_LOOSE_TEXT);
}

static unsigned forms_of_number(const struct ud_node *node, unsigned wanted)
{
    if (!ud_python_keeps_spelling(node)) {
        return 0;
    }
    if (node->kind == UD_DATE) {
        return form_if(wanted & UD_STRING, UD_LOOSE_DATE);
    }
    return form_if((wanted & UD_BOOL) && ud_str_in(node->text, "0|1"), UD_LOOSE_BIT) |
           form_if(wanted & (UD_STRING | UD_INT | UD_LIST), UD_LOOSE_NUMBER);
}

static unsigned forms_of_collection(const struct ud_node *node, unsigned wanted)
{
    unsigned inside = 0;
    UD_EACH_VALUE (value, node) {
        inside |= value->kind;
    }
    if (!inside) {
        return UD_LOOSE_EMPTY;
    }
    if (node->kind == UD_LIST) {
        return form_if(!(inside & UD_LIST), UD_LOOSE_LIST);
    }
    if (inside == UD_NULL) {
        return form_if(wanted & UD_LIST, UD_LOOSE_KEYS);
    }
    return form_if(wanted & UD_LIST, UD_LOOSE_MAP);
}

/* What the text of a placeholder may turn out to be. It is judged again once it is filled. */
static unsigned forms_of_pending(const struct ud_visit *visit, unsigned wanted)
{
    if (visit->node->pending == UD_PENDING_INT) {
        return form_if(wanted & UD_BOOL, UD_LOOSE_BIT) |
               form_if(wanted & UD_STRING, UD_LOOSE_NUMBER);
    }
    if (visit->node->pending == UD_PENDING_BOOL) {
        return 0;
    }
    return form_if(wanted & UD_BOOL, UD_LOOSE_FALSE_TEXT) |
           form_if(wanted & UD_INT, UD_LOOSE_DIGITS) | form_if(wanted & UD_LIST, UD_LOOSE_TEXT);
}

static unsigned forms_of(const struct ud_visit *visit, unsigned wanted)
{
    const struct ud_node *node = visit->node;
    if (!node) {
        return UD_LOOSE_ABSENT;
    }
    if (node->pending) {
        return forms_of_pending(visit, wanted);
    }
    switch (node->kind) {
    case UD_NULL:
        return UD_LOOSE_NULL;
    case UD_BOOL:
        return form_if(!ud_node_is_true(node), UD_LOOSE_EMPTY);
    case UD_STRING:
        return forms_of_text(visit, wanted);
    case UD_LIST:
    case UD_MAP:
        return forms_of_collection(node, wanted);
    default:
        return forms_of_number(node, wanted);
    }
}

bool ud_cloud_tolerates(const struct ud_visit *visit, unsigned wanted)
{
    unsigned taken = visit->field->loose;
    if (!taken) {
        taken = COMMON_FORMS;
    }
    return visit->parent && (forms_of(visit, wanted) & taken);
}
