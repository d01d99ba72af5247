/* The steps of unpacking: the base64 and gzip around a document, and then its parts. */
#ifndef UD_UNPACK_LAYERS_H
#define UD_UNPACK_LAYERS_H

#include "unpack/unpack.h"

/* Whether `raw` is MIME, gzip or base64, whole or damaged, and not a single part. */
bool ud_is_finished(struct ud_cx *cx, ud_str raw);

/* Sets the layers, bytes and text of `data`. False after an error. */
bool ud_undo_layers(struct ud_cx *cx, struct ud_unpacked *data, struct ud_source *raw);
/* Replaces `*bytes`, and counts the output against the limit for all of `data`. `*trailing` is set
 * if bytes follow the stream. False after an error at `at`. */
bool ud_undo_gzip(struct ud_cx *cx, struct ud_unpacked *data, ud_str *bytes, bool *trailing,
                  struct ud_place at);

/* Sets the MIME, boundary, document and packings of `data`. False after an error. */
bool ud_find_parts(struct ud_cx *cx, struct ud_unpacked *data);

#endif
