/* Reading a text in which a host's expressions stand as placeholders that may become anything. */
#ifndef UD_UNPACK_PENDING_H
#define UD_UNPACK_PENDING_H

#include "model/part.h"

/* They tell such a placeholder from one that the user wrote. */
#define UD_PENDING_FILTERS "json|raw"

/* Adds a pending piece for the expression `spelling`. It may turn out to be any text, of any type
 * or of several lines. Equal spellings give equal placeholders, and a plain name such as
 * ${var.pods} stays readable. */
void ud_pending_add(struct ud_buf *out, ud_str spelling);
bool ud_pending_is_in(ud_str text);
/* Whether a line holds pieces and nothing else, so that whole entries or commands may be missing.
 */
bool ud_pending_has_own_line(ud_str text);
/* The size of `text` if every piece turns out empty. */
size_t ud_pending_least_size(ud_str text);

/* Makes a piece of each ${...}, {{...}} and the like, for a file that an unknown tool may fill.
 * Gives `source` itself if it has none. */
struct ud_source *ud_pending_from_marks(struct ud_arena *arena, struct ud_source *source);
/* For a host in YAML: a line of pieces stays in a block of text, and is a comment elsewhere. */
struct ud_source *ud_pending_as_yaml(struct ud_arena *arena, struct ud_source *source);
/* A placeholder is valid only as a scalar of YAML or inside a string. Where pieces keep a part from
 * parsing, this gives it a text in which they do not. Reports nothing. */
void ud_pending_make_parsable(struct ud_cx *cx, struct ud_part *part);

/* Past the brace that closes the one at `open`, if that is on its line and within `reach`; else 0.
 */
size_t ud_brace_end(ud_str text, size_t open, size_t reach);

#endif
