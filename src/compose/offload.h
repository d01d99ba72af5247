/* A script that travels as an object in S3, while the user data holds a few lines that fetch it.
 * Every rule judges the script itself; it is replaced only to be framed. */
#ifndef UD_COMPOSE_OFFLOAD_H
#define UD_COMPOSE_OFFLOAD_H

#include "compose/plan.h"

struct ud_offload {
    /* s3://BUCKET/PREFIX, which may be pending. */
    struct ud_node *location;
    struct ud_fillable *fetcher;
    /* Of a script that takes no value, which every group then shares. */
    const char *sha256;
    const char *base64;
};

bool ud_can_offload(const struct ud_target *target, const struct ud_part *part);
/* Sets planned->offload if the part asks for that. False after a finding. */
bool ud_offload_plan(struct ud_cx *cx, const struct ud_spec *spec, struct ud_planned *planned);
/* Names the objects of an outline in the result. */
void ud_offload_declare(ud_result *result, const struct ud_outline *outline);
/* Replaces each such script of the filled `document`, and completes its object. */
void ud_offload_fill(struct ud_cx *cx, ud_result *result, const struct ud_outline *outline,
                     struct ud_document *document);
/* The shortest part that may stand for the script. */
struct ud_part *ud_offload_least(struct ud_cx *cx, const struct ud_outline *outline, size_t index);

#endif
