/* A layout with every part read, typed and checked as far as it is known. */
#ifndef UD_COMPOSE_PLAN_H
#define UD_COMPOSE_PLAN_H

#include "compose/planned.h"

struct ud_planned_list {
    UD_VEC(struct ud_planned *) list;
    struct ud_needs needs;
    bool incomplete;
};

/* The document of one group, or the only one. */
struct ud_outline {
    const struct ud_group_spec *group; /* NULL without groups */
    /* In document order. */
    UD_VEC(struct ud_planned *) parts;
    struct ud_document *document;
    /* The parts that the group adds. */
    struct ud_planned_list own;
    bool waits;
    /* It has a part whose content is not known yet. */
    bool unknown;
    /* Checking it merged the parts, and the merge was not kept. */
    bool merge_dropped;
    /* Set for a report: the size without what the values will add. */
    size_t least_size;
    /* Set for filling. */
    struct ud_scope scope;
};

struct ud_plan {
    struct ud_spec spec;
    struct ud_planned_list shared;
    UD_VEC(struct ud_outline) outlines;
    /* Of all the outlines. */
    struct ud_needs needs;
};

/* A `fragment` is spared the rules for the whole. False if there is nothing to go on with. */
bool ud_plan_make(ud_result *result, struct ud_plan *plan, const ud_layout *layout, bool fragment);
/* Such a copy of the planned document, ready to be framed. */
struct ud_document *ud_outline_document(struct ud_cx *cx, const struct ud_spec *spec,
                                        const struct ud_outline *outline);
/* A digest of all in the plan that decides a byte. */
void ud_plan_digest(struct ud_arena *arena, char out[UD_SHA256_HEX], const struct ud_plan *plan);
/* Writes the report and the JSON fields of `udcompose plan`. */
void ud_plan_report(ud_result *result, const struct ud_plan *plan);

#endif
