/* The values of a render: loading them, finding one, and passing it through filters. */
#ifndef UD_COMPOSE_FILL_VALUES_H
#define UD_COMPOSE_FILL_VALUES_H

#include "compose/layout/handles.h"
#include "script/script.h"

/* One map, in which later values have won. An unknown value is a pending node, and the map itself
 * is pending if all that it lacks is unknown. Takes NULL, and gives NULL after a finding. */
struct ud_node *ud_values_load(struct ud_cx *cx, const struct ud_added_values *values);
/* A map of values or inputs, which `what` names. No finding shows its lines. NULL after one. */
struct ud_node *ud_values_read(struct ud_cx *cx, const ud_input *input, const char *what);
/* False after reporting each YAML tag that would silently take text away. */
bool ud_values_check_tags(struct ud_cx *cx, const struct ud_node *node);
/* Makes text of each number that JSON could not spell, such as 0755. Takes NULL. */
void ud_values_keep_spelling(struct ud_node *node);

/* Where placeholders are looked up. */
struct ud_scope {
    struct ud_node *values;
    struct ud_node *group; /* under `values`; may be NULL */
    /* A name that `group` has is looked up there alone. */
    bool group_wins;
    /* These are a template's inputs: layout text, not secrets. */
    bool inputs;
};

/* NULL if it is not given. */
struct ud_node *ud_scope_find(struct ud_arena *arena, const struct ud_scope *scope, ud_str name);
/* The same, and reports it at `at` if it is not given or null. */
struct ud_node *ud_scope_require(struct ud_cx *cx, const struct ud_scope *scope, ud_str name,
                                 struct ud_place at);
/* False after reporting a value that is no text, or not one that a part can hold. */
bool ud_value_check_text(struct ud_cx *cx, const struct ud_node *value, ud_str name,
                         struct ud_place at);

/* The values that some layout text takes, each once. */
struct ud_needs {
    UD_VEC(ud_str) names;
    struct ud_table known;
    struct ud_table required; /* named somewhere without `optional` */
    struct ud_table reached;  /* the names, and the maps on the way to them */
};

void ud_needs_add(struct ud_arena *arena, struct ud_needs *needs, ud_str name, bool optional);
void ud_needs_add_all(struct ud_arena *arena, struct ud_needs *needs, const struct ud_needs *more);
/* Whether any of them is unknown, so that filling leaves its placeholder standing. */
bool ud_needs_wait(struct ud_arena *arena, const struct ud_needs *needs,
                   const struct ud_scope *scope);
/* Warns of each entry of `values` (NULL too) that neither `needs` nor `more` takes. */
void ud_values_check_unused(struct ud_cx *cx, const struct ud_node *values,
                            const struct ud_needs *needs, const struct ud_needs *more);

/* The name of the value that a scalar was filled with, or NULL. */
static inline const char *ud_value_in(const struct ud_node *node)
{
    return ud_source_value_in(node->source, node->start, node->end);
}

/* The first node in a template's input that was filled with a value; or else the input. */
const struct ud_node *ud_value_holder(const struct ud_node *input);

struct ud_filtered {
    /* It is optional and not given; the text is then empty. */
    bool absent;
    /* Set if the last filter is int, bool or json: what the text spells. */
    struct ud_node *bare;
    struct ud_filling filling;
};

/* Looks up a placeholder found in `source`, and applies its filters. False after a finding. */
bool ud_filter(struct ud_cx *cx, struct ud_filtered *out, const struct ud_scope *scope,
               struct ud_source *source, const struct ud_placeholder *placeholder);

#endif
