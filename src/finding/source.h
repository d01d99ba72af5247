/* A text that findings can point into, and the way back from a derived text (a filled part, the
 * TOML inside a YAML scalar, a part of a MIME document) to the line that the user wrote. */
#ifndef UD_FINDING_SOURCE_H
#define UD_FINDING_SOURCE_H

#include "base/buf.h"

struct ud_source;
struct ud_checkpoint;

/* With `offset` UD_NOT_FOUND, the whole source. With no source, nowhere. */
struct ud_place {
    struct ud_source *source;
    size_t offset;
};

/* The bytes from `start` to the next segment came from `origin`. Those past `origin_size` point
 * at its end, so a size of 0 sends them all to one place. */
struct ud_segment {
    size_t start;
    struct ud_place origin;
    size_t origin_size;
    const char *value; /* the name of the value that these bytes hold, if any */
};

struct ud_span {
    size_t start;
    size_t end;
};

struct ud_source {
    const char *name;
    ud_str text;
    /* Put before the message of a finding here, such as "part 2". */
    const char *about;
    /* No finding shows its text, nor that of a source derived from it. */
    bool secret;
    /* In order. No finding shows a line that touches one. */
    UD_VEC(struct ud_span) hidden;
    /* In order; none if the text is the user's own. */
    UD_VEC(struct ud_segment) segments;
    struct ud_checkpoint *checkpoints;
};

/* Neither `name` nor `text` is copied. */
struct ud_source *ud_source_new(struct ud_arena *arena, const char *name, ud_str text);
/* The bytes of `parent` from `start` to `end`, as a source that points back there. */
struct ud_source *ud_source_slice(struct ud_arena *arena, struct ud_source *parent, size_t start,
                                  size_t end);
/* The same, and no finding shows its text. */
struct ud_source *ud_secret_slice(struct ud_arena *arena, struct ud_source *parent, size_t start,
                                  size_t end);
/* A text that was made of what stands at `origin`, where findings about any of it point. `value`
 * (NULL: none) names the value that it holds. */
struct ud_source *ud_source_from(struct ud_arena *arena, const char *name, ud_str text,
                                 struct ud_place origin, const char *value);
/* A source with no text, to name a flag or a file that could not be read. */
struct ud_place ud_place_named(struct ud_arena *arena, const char *name);

static inline struct ud_place ud_at(struct ud_source *source, size_t offset)
{
    return (struct ud_place){source, offset};
}

/* Where a place leads in the user's own text, and what was passed on the way. */
struct ud_trace {
    struct ud_place place;
    const char *about;
    const char *value;
    bool secret;
};

struct ud_trace ud_place_trace(struct ud_place place);

struct ud_position {
    size_t line;
    size_t column;
};

/* In place.source itself, from 1; zeros for a whole source. Takes constant time. */
struct ud_position ud_place_position(struct ud_arena *arena, struct ud_place place);
/* "FILE:LINE" in the user's own text, for a message that names a second place. */
const char *ud_place_name(struct ud_arena *arena, struct ud_place place);

/* The index of the last segment that starts at or before `offset`. There must be one. */
size_t ud_segment_at(const struct ud_source *source, size_t offset);
/* The name of a value whose text lies between `start` and `end`, or NULL. */
const char *ud_source_value_in(const struct ud_source *source, size_t start, size_t end);
bool ud_source_hides(const struct ud_source *source, size_t start, size_t end);

/* Builds a derived source by copying `from` in order and replacing pieces of it. */
struct ud_splice {
    struct ud_source *from;
    struct ud_source *result;
    struct ud_buf out;
    size_t copied;
};

struct ud_splice ud_splice_start(struct ud_arena *arena, struct ud_source *from);
/* Copies up to `start` and skips to `end`; what the caller then adds to `out` stands for the
 * skipped bytes. `value` names the value that it holds (NULL: none). Findings about it point at
 * `origin`, or with no origin.source at `start`. */
void ud_splice_replace(struct ud_splice *splice, size_t start, size_t end, const char *value,
                       struct ud_place origin);
/* Copies the rest. */
struct ud_source *ud_splice_finish(struct ud_splice *splice);

#endif
