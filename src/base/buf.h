/* A growing text in an arena. */
#ifndef UD_BASE_BUF_H
#define UD_BASE_BUF_H

#include "base/arena.h"

#include <stdarg.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define UD_PRINTF(format_index, first) __attribute__((format(gnu_printf, format_index, first)))
#else
#define UD_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))
#endif

/* Start one as `struct ud_buf out = {.arena = arena};`. Adding may move `data`. */
struct ud_buf {
    struct ud_arena *arena;
    char *data;
    size_t size;
    size_t room;
};

/* Makes room for `extra` more bytes and returns where they go; the caller adds to `size`. */
char *ud_buf_reserve(struct ud_buf *buf, size_t extra);
void ud_buf_add(struct ud_buf *buf, ud_str text);
void ud_buf_puts(struct ud_buf *buf, const char *text);
void ud_buf_putc(struct ud_buf *buf, char c);
/* Adds `separator` unless the text is still empty. */
void ud_buf_separate(struct ud_buf *buf, const char *separator);
void ud_buf_repeat(struct ud_buf *buf, char c, size_t count);
void ud_buf_printf(struct ud_buf *buf, const char *format, ...) UD_PRINTF(2, 3);
void ud_buf_vprintf(struct ud_buf *buf, const char *format, va_list args) UD_PRINTF(2, 0);
/* The text so far, followed by a NUL. */
ud_str ud_buf_str(struct ud_buf *buf);

const char *ud_format(struct ud_arena *arena, const char *format, ...) UD_PRINTF(2, 3);
/* Copies: without the bytes that are in `set`, and with ASCII letters in lower case. */
ud_str ud_str_without(struct ud_arena *arena, ud_str text, const char *set);
ud_str ud_str_lower(struct ud_arena *arena, ud_str text);

#endif
