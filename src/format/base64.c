#include "format/base64.h"

enum { BYTES_A_LINE = 57 };

void ud_base64_write(struct ud_buf *out, ud_str bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t size = (bytes.size + 2) / 3 * 4;
    char *next = ud_buf_reserve(out, size);
    for (size_t at = 0; at < bytes.size; at += 3) {
        uint32_t group = (uint32_t)(unsigned char)bytes.data[at] << 16 |
                         (uint32_t)(unsigned char)ud_str_at(bytes, at + 1) << 8 |
                         (unsigned char)ud_str_at(bytes, at + 2);
        *next++ = digits[group >> 18];
        *next++ = digits[group >> 12 & 63];
        *next++ = at + 1 < bytes.size ? digits[group >> 6 & 63] : '=';
        *next++ = at + 2 < bytes.size ? digits[group & 63] : '=';
    }
    out->size += size;
}

ud_str ud_base64_encode(struct ud_arena *arena, ud_str bytes)
{
    struct ud_buf out = {.arena = arena};
    ud_base64_write(&out, bytes);
    return ud_buf_str(&out);
}

void ud_base64_write_lines(struct ud_buf *out, ud_str bytes)
{
    for (size_t at = 0; at < bytes.size; at += BYTES_A_LINE) {
        ud_buf_puts(out, at ? "\r\n" : "");
        ud_base64_write(out, ud_str_slice(bytes, at, at + BYTES_A_LINE));
    }
}

static int digit_of(char c)
{
    if (ud_is_alpha(c)) {
        return c >= 'a' ? c - 'a' + 26 : c - 'A';
    }
    if (ud_is_digit(c)) {
        return c - '0' + 52;
    }
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

bool ud_base64_decode(ud_str *out, struct ud_arena *arena, ud_str text)
{
    size_t digits = 0;
    size_t padding = 0;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (c == '=') {
            padding++;
        } else if (digit_of(c) >= 0 && padding == 0) {
            digits++;
        } else if (c != '\r' && c != '\n') {
            return false;
        }
    }
    if (padding > 2 || (digits + padding) % 4 != 0) {
        return false;
    }
    struct ud_buf bytes = {.arena = arena};
    char *next = ud_buf_reserve(&bytes, digits / 4 * 3 + 2);
    uint32_t group = 0;
    unsigned bits = 0;
    for (size_t i = 0; i < text.size; i++) {
        int digit = digit_of(text.data[i]);
        if (digit < 0) {
            continue;
        }
        group = (group & 0xFFFF) << 6 | (uint32_t)digit;
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            next[bytes.size++] = (char)(group >> bits & 0xFF);
        }
    }
    *out = ud_buf_str(&bytes);
    return true;
}
