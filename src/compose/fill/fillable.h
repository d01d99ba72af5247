/* Layout text whose placeholders have been found and judged, to be filled any number of times. */
#ifndef UD_COMPOSE_FILL_FILLABLE_H
#define UD_COMPOSE_FILL_FILLABLE_H

#include "compose/layout/spec.h"

struct ud_fillable;

/* A scalar of a tree that holds placeholders. */
struct ud_site {
    const struct ud_node *node;
    /* Its decoded text. */
    struct ud_fillable *inner;
    /* Set if that text is one placeholder and no more. */
    const struct ud_placeholder *whole;
    /* Its container as written, and its entry there; NULL for a root or a key. */
    const struct ud_node *parent;
    const struct ud_entry *entry;
    /* Numbers the containers that have sites. */
    size_t family;
    bool flow;
};

struct ud_fillable {
    struct ud_source *source;
    /* A script or text has a language and holes; a tree has a syntax and sites. */
    const struct ud_language *language;
    struct ud_holes holes;
    enum ud_syntax syntax;
    UD_VEC(struct ud_site) sites;
    size_t families;
    /* All of its text is a Python program. */
    bool python;
    /* A finding has said why it cannot be filled. */
    bool broken;
};

/* Each adds the values that the text takes to `needs`, unless that is NULL. */
struct ud_fillable *ud_fillable_of_text(struct ud_cx *cx, struct ud_needs *needs,
                                        struct ud_source *source,
                                        const struct ud_language *language);
/* Parses the part. NULL if it holds nothing to fill. */
struct ud_fillable *ud_fillable_of_part(struct ud_cx *cx, struct ud_needs *needs,
                                        struct ud_part *part);
/* By its #! line; `otherwise` if it has none. */
const struct ud_language *ud_language_of_script(ud_str text, const struct ud_language *otherwise);

/* NULL after a finding. */
struct ud_source *ud_fillable_fill(struct ud_cx *cx, const struct ud_fillable *form,
                                   const struct ud_scope *scope);
/* Its text less all that a value could take away: no filling is shorter. */
ud_str ud_fillable_least(struct ud_arena *arena, const struct ud_fillable *form);

/* The inputs of a template are layout text that may hold placeholders of its own. This gives a
 * copy in which what waits for a value is pending; NULL after a finding. `part` says whether they
 * are sensitive or literal. */
struct ud_node *ud_inputs_plan(struct ud_cx *cx, struct ud_needs *needs,
                               const struct ud_node *inputs, const struct ud_part_spec *part);
/* Planned inputs with their values filled in, less those that are optional and absent. NULL after
 * a finding. */
struct ud_node *ud_inputs_fill(struct ud_cx *cx, struct ud_node *planned,
                               const struct ud_scope *scope);
/* A string that is all the text of `source`. */
struct ud_node *ud_input_of_source(struct ud_arena *arena, struct ud_source *source);

/* For ud_fillable_fill(). */
struct ud_source *ud_fillable_fill_tree(struct ud_cx *cx, const struct ud_fillable *form,
                                        const struct ud_scope *scope);
/* Takes the entry of `site` out of the text. `last` says that its container is left empty. */
void ud_remove_entry(struct ud_splice *splice, enum ud_syntax syntax, const struct ud_site *site,
                     bool last);

#endif
