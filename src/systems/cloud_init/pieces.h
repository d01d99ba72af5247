/* A document as cloud-init's handlers receive it: archives opened, and every piece numbered. */
#ifndef UD_SYSTEMS_CLOUD_INIT_PIECES_H
#define UD_SYSTEMS_CLOUD_INIT_PIECES_H

#include "systems/cloud_init/cloud_init.h"

struct ud_piece {
    struct ud_part *part;
    const struct ud_part *origin; /* `part`, or the archive that holds it */
    /* In the name of an unnamed piece. */
    size_t number;
    /* Of a script's file on the node, once the scripts are put in order. */
    const char *name;
    /* For an archive's entry: it has neither a type nor a marker. */
    bool assumed;
    /* Only some instances of a launch may get it. */
    bool has_launch_index;
};

struct ud_pieces {
    UD_VEC(struct ud_piece) list;
};

/* None if an archive makes cloud-init give up on the whole document. Reports nothing. */
struct ud_pieces ud_pieces_of(struct ud_cx *cx, const struct ud_document *document);
/* Adds the entries of a parsed archive, unparsed. False if cloud-init gives up on one. */
bool ud_archive_open(struct ud_cx *cx, const struct ud_part *archive, struct ud_pieces *pieces);

/* A copy of the part, parsed quietly, so that the part's own check still reports its syntax. */
struct ud_part *ud_parsed_copy(struct ud_cx *cx, const struct ud_part *part);

/* The document of a parsed part if cloud-init can load it and it is of `kind`; else NULL, after
 * a finding unless the parser has made one. */
struct ud_node *ud_python_load(struct ud_cx *cx, const struct ud_part *part,
                               enum ud_node_kind kind);

/* Without its LF. */
static inline ud_str ud_first_line(ud_str text)
{
    return ud_str_before(text, '\n');
}

/* The kind of handler that gets the part: for a Jinja template, that of what it renders to. */
const struct ud_part_kind *ud_handled_kind(const struct ud_part *part);
/* Whether `text` has anything for Jinja to evaluate. */
bool ud_jinja_computes(ud_str text);
/* The cloud-config that a parsed part is, or renders to with each {{ }} pending. NULL for any other
 * part, and if not even its shape can be told. */
const struct ud_part *ud_handled_config(struct ud_cx *cx, const struct ud_part *part);
/* A template that is not rendered, or whose result no handler takes. */
void ud_check_jinja(struct ud_cx *cx, const struct ud_part *part);

#endif
