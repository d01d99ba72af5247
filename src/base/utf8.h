/* UTF-8, one character at a time. */
#ifndef UD_BASE_UTF8_H
#define UD_BASE_UTF8_H

#include "base/buf.h"

#define UD_BOM "\xEF\xBB\xBF"

static inline bool ud_utf8_continues(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

/* False of a surrogate, and past the end of Unicode. */
static inline bool ud_is_character(uint32_t code)
{
    return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
}

/* If the 16-bit units `*code` and `next` are a surrogate pair, makes `*code` their character. */
bool ud_utf16_join(uint32_t *code, uint32_t next);

/* The size of the character at `at`, or 0 if the bytes there are not UTF-8. */
size_t ud_utf8_decode(uint32_t *code, ud_str text, size_t at);
void ud_utf8_encode(struct ud_buf *out, uint32_t code);
/* The offset of the first byte that is not UTF-8, or UD_NOT_FOUND. */
size_t ud_utf8_find_invalid(ud_str text);
size_t ud_utf8_length(ud_str text);

/* Adds `text` in a form that cannot drive a terminal: controls (LF too, but not tab), direction
 * marks and stray bytes are written as escapes such as \x1b. */
void ud_buf_add_visible(struct ud_buf *out, ud_str text);
const char *ud_visible(struct ud_arena *arena, ud_str text);

#endif
