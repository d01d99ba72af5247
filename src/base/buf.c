#include "base/buf.h"

#include <stdio.h>

enum { FIRST_ROOM = 48 };

char *ud_buf_reserve(struct ud_buf *buf, size_t extra)
{
    size_t needed = buf->size + extra + 1;
    if (!buf->data || needed > buf->room) {
        size_t room = ud_max(needed, ud_max(buf->room * 2, FIRST_ROOM));
        buf->data = ud_resize(buf->arena, buf->data, buf->room, room);
        buf->room = room;
    }
    return buf->data + buf->size;
}

void ud_buf_add(struct ud_buf *buf, ud_str text)
{
    if (text.size) {
        memcpy(ud_buf_reserve(buf, text.size), text.data, text.size);
        buf->size += text.size;
    }
}

void ud_buf_puts(struct ud_buf *buf, const char *text)
{
    ud_buf_add(buf, ud_str_of(text));
}

void ud_buf_putc(struct ud_buf *buf, char c)
{
    *ud_buf_reserve(buf, 1) = c;
    buf->size++;
}

void ud_buf_separate(struct ud_buf *buf, const char *separator)
{
    ud_buf_puts(buf, ud_text_if(buf->size > 0, separator));
}

void ud_buf_repeat(struct ud_buf *buf, char c, size_t count)
{
    memset(ud_buf_reserve(buf, count), c, count);
    buf->size += count;
}

void ud_buf_vprintf(struct ud_buf *buf, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    char small[256];
    int written = vsnprintf(small, sizeof small, format, again);
    va_end(again);
    size_t size = written < 0 ? 0 : (size_t)written;
    if (size < sizeof small) {
        ud_buf_add(buf, (ud_str){small, size});
    } else {
        (void)vsnprintf(ud_buf_reserve(buf, size), size + 1, format, args);
        buf->size += size;
    }
}

void ud_buf_printf(struct ud_buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    ud_buf_vprintf(buf, format, args);
    va_end(args);
}

ud_str ud_buf_str(struct ud_buf *buf)
{
    *ud_buf_reserve(buf, 0) = '\0';
    return (ud_str){buf->data, buf->size};
}

const char *ud_format(struct ud_arena *arena, const char *format, ...)
{
    struct ud_buf out = {.arena = arena};
    va_list args;
    va_start(args, format);
    ud_buf_vprintf(&out, format, args);
    va_end(args);
    return ud_buf_str(&out).data;
}

ud_str ud_str_without(struct ud_arena *arena, ud_str text, const char *set)
{
    struct ud_buf out = {.arena = arena};
    for (size_t at = 0; at < text.size; at++) {
        if (!ud_is_one_of(text.data[at], set)) {
            ud_buf_putc(&out, text.data[at]);
        }
    }
    return ud_buf_str(&out);
}

ud_str ud_str_lower(struct ud_arena *arena, ud_str text)
{
    struct ud_buf out = {.arena = arena};
    for (size_t i = 0; i < text.size; i++) {
        ud_buf_putc(&out, ud_lower(text.data[i]));
    }
    return ud_buf_str(&out);
}
