#include "mime/transfer.h"

#include "base/base64.h"
#include "tree/scalar.h"

ud_str ud_quoted_printable_decode(struct ud_arena *arena, ud_str text)
{
    struct ud_buf out = {.arena = arena};
    ud_buf_reserve(&out, text.size);
    for (size_t at = 0; at < text.size;) {
        char c = text.data[at++];
        char next = ud_str_at(text, at);
        uint32_t byte;
        if (c != '=') {
            ud_buf_putc(&out, c);
        } else if (at == text.size || next == '\n' || next == '\r') {
            /* A soft line break. After a CR, Python drops all up to the next LF. */
            at = ud_line_end(text, at) + 1;
        } else if (ud_read_hex(&byte, text, at, 2)) {
            ud_buf_putc(&out, (char)byte);
            at += 2;
        } else {
            ud_buf_putc(&out, '=');
            /* Python reads "==" as one. */
            at += next == '=';
        }
    }
    return ud_buf_str(&out);
}

size_t ud_base64_find_stray(ud_str text)
{
    for (size_t at = 0; (at = ud_base64_skip_digits(text, at)) < text.size; at++) {
        if (text.data[at] != '=' && !ud_is_space(text.data[at])) {
            return at;
        }
    }
    return UD_NOT_FOUND;
}

ud_str ud_base64_decode_loosely(struct ud_arena *arena, ud_str text)
{
    size_t digits = 0;
    size_t padding = 0;
    for (size_t at = 0; at < text.size && digits % 4 + padding < 4; at++) {
        size_t run = ud_base64_skip_digits(text, at) - at;
        if (run > 0) {
            digits += run;
            at += run - 1;
            padding = 0;
        } else if (text.data[at] == '=' && digits % 4 >= 2) {
            padding++;
        }
    }
    if (digits % 4 == 1) {
        return ud_str_without(arena, text, "\r\n");
    }
    return ud_base64_decode_digits(arena, text, digits);
}
