/* One part of a layout, from its spec to its filled text. */
#ifndef UD_COMPOSE_PLANNED_H
#define UD_COMPOSE_PLANNED_H

#include "compose/fill/fillable.h"

struct ud_planned {
    const struct ud_part_spec *spec; /* NULL for the generated part */
    /* As far as it is known. */
    struct ud_part *part;
    /* Its own text, or its template; NULL if there is nothing to fill. */
    struct ud_fillable *form;
    /* A template's inputs, as planned. */
    struct ud_node *inputs;
    /* Of a ready-made part. */
    const struct ud_taken_inputs *takes;
    /* It must be filled before it can be written. */
    bool waits;
    /* Nothing can fill it: its content is not known yet. */
    bool unknown;
    /* Nor is its type, so it only holds a place and no rule may judge it. */
    bool untyped;
    struct ud_needs needs;
    /* NULL unless the script travels apart. */
    struct ud_offload *offload;
};

/* Reads and types a part, and finds its placeholders. NULL after a finding. */
struct ud_planned *ud_plan_part(struct ud_cx *cx, const struct ud_spec *spec,
                                const struct ud_part_spec *part);
/* Whether its content, or a value that it takes, is not known yet. */
bool ud_part_is_unknown(struct ud_arena *arena, const struct ud_planned *planned,
                        const struct ud_scope *scope);
/* A new part with the known values filled in, not yet checked. NULL after a finding. */
struct ud_part *ud_fill_part(struct ud_cx *cx, const struct ud_spec *spec,
                             const struct ud_planned *planned, const struct ud_scope *scope);

/* The same for the parts that come from templates. Planning the generated part also gives NULL
 * when the layout has none. */
struct ud_planned *ud_plan_generated(struct ud_cx *cx, struct ud_spec *spec);
struct ud_planned *ud_plan_ready_made(struct ud_cx *cx, const struct ud_spec *spec,
                                      const struct ud_part_spec *part);
struct ud_source *ud_fill_template(struct ud_cx *cx, const struct ud_spec *spec,
                                   const struct ud_planned *planned, const struct ud_scope *scope);

/* A part with the type and headers of `part`, or the type that our rules give. NULL after a
 * finding. */
struct ud_part *ud_type_part(struct ud_cx *cx, const struct ud_target *target,
                             const struct ud_part_spec *part, struct ud_source *source);
/* A copy of `part` with other content; an empty one becomes its kind's no-op. */
struct ud_part *ud_part_with(struct ud_arena *arena, const struct ud_part *part,
                             struct ud_source *source);

#endif
