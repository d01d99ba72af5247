/* Undoing MIME's transfer encodings as Python's email package does: neither ever fails. */
#ifndef UD_MIME_TRANSFER_H
#define UD_MIME_TRANSFER_H

#include "base/buf.h"

ud_str ud_quoted_printable_decode(struct ud_arena *arena, ud_str text);

/* Skips what is not base64, stops after padding, and needs none. Digits that cannot be a whole
 * number of bytes are not decoded: the text comes back without its line ends. */
ud_str ud_base64_decode_loosely(struct ud_arena *arena, ud_str text);
/* The offset of the first byte that is no digit, padding or white space, or UD_NOT_FOUND. */
size_t ud_base64_find_stray(ud_str text);

#endif
