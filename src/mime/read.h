/* Splitting MIME as Python's email package does. */
#ifndef UD_MIME_READ_H
#define UD_MIME_READ_H

#include "finding/finding.h"
#include "mime/header.h"

/* An entity: the document, or a part of it. Offsets are into the whole text. */
struct ud_mime {
    struct ud_source *source;
    /* From its boundary line to the next. */
    struct ud_span whole;
    struct ud_span headers;
    /* It starts where the headers end if no empty line follows them. */
    struct ud_span body;
    struct ud_header type;
    /* Such as "part 2", once it has been numbered; NULL for a multipart. */
    const char *label;

    /* The rest is for a multipart. `boundary.data` is NULL if it names none. */
    bool multipart;
    ud_str boundary;
    UD_VEC(struct ud_mime *) children;
    /* Where its closing line starts; UD_NOT_FOUND without one. */
    size_t close;
};

/* Whether `text` starts with the headers of a MIME document. */
bool ud_mime_starts(struct ud_arena *arena, ud_str text);
/* Where a multipart's headers start if only lines like "#!/bin/sh" or "# note" are before them,
 * which make it no MIME at all; else UD_NOT_FOUND. */
size_t ud_mime_find_after_comments(struct ud_arena *arena, ud_str text);
/* The node's own test for MIME, which any mention of the header passes. */
bool ud_mime_has_version(ud_str text);
/* Reads the entity that starts at `start`. Reports only limits, and is NULL after one; `used`
 * layers are around it already. */
struct ud_mime *ud_mime_read(struct ud_cx *cx, struct ud_source *source, size_t start, size_t used);

struct ud_header ud_mime_header(struct ud_arena *arena, const struct ud_mime *entity,
                                const char *name);
ud_str ud_mime_body(const struct ud_mime *entity);
/* For a finding about its headers or encoded body, which then names the part. */
struct ud_place ud_entity_place(struct ud_arena *arena, const struct ud_mime *entity,
                                size_t offset);
/* Where its last text ends. */
struct ud_place ud_entity_end(const struct ud_mime *entity);
/* The first line at or after `from` that starts with "--" and `boundary`, or UD_NOT_FOUND. Python
 * also starts a line after a lone CR. */
size_t ud_mime_find_dashes(ud_str text, size_t from, ud_str boundary);

enum ud_delimiter { UD_DELIMITER_NONE, UD_DELIMITER_OPEN, UD_DELIMITER_CLOSE };

/* What such a line, which starts at `at`, is. */
enum ud_delimiter ud_mime_delimiter(ud_str text, size_t at, ud_str boundary);

#endif
