#include "base/utf8.h"

bool ud_utf16_join(uint32_t *code, uint32_t next)
{
    bool pair = (*code & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00;
    if (pair) {
        *code = 0x10000 + ((*code & 0x3FF) << 10 | (next & 0x3FF));
    }
    return pair;
}

size_t ud_utf8_decode(uint32_t *code, ud_str text, size_t at)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t value = (unsigned char)ud_str_at(text, at);
    *code = value;
    if (value < 0x80) {
        return at < text.size;
    }
    if (value < 0xC2 || value > 0xF4) {
        return 0;
    }
    size_t size = 2U + (value >= 0xE0) + (value >= 0xF0);
    value &= 0xFFU >> (size + 1);
    for (size_t i = 1; i < size; i++) {
        char next = ud_str_at(text, at + i);
        if (!ud_utf8_continues(next)) {
            return 0;
        }
        value = value << 6 | ((unsigned char)next & 0x3FU);
    }
    if (value < least[size] || !ud_is_character(value)) {
        return 0;
    }
    *code = value;
    return size;
}

void ud_utf8_encode(struct ud_buf *out, uint32_t code)
{
    static const unsigned char lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    unsigned extra = (unsigned)((code >= 0x80) + (code >= 0x800) + (code >= 0x10000));
    ud_buf_putc(out, (char)(lead[extra] | code >> (6 * extra)));
    while (extra-- > 0) {
        ud_buf_putc(out, (char)(0x80 | (code >> (6 * extra) & 0x3F)));
    }
}

size_t ud_utf8_find_invalid(ud_str text)
{
    for (size_t at = ud_str_find_non_ascii(text); at < text.size;) {
        uint32_t code;
        size_t size = ud_utf8_decode(&code, text, at);
        if (size == 0) {
            return at;
        }
        at += size;
    }
    return UD_NOT_FOUND;
}

size_t ud_utf8_length(ud_str text)
{
    size_t length = 0;
    for (size_t i = 0; i < text.size; i++) {
        length += !ud_utf8_continues(text.data[i]);
    }
    return length;
}

static bool moves_text(uint32_t code)
{
    return (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ||
           code == 0xFEFF;
}

void ud_buf_add_visible(struct ud_buf *out, ud_str text)
{
    size_t plain = 0;
    for (size_t at = 0; at < text.size;) {
        uint32_t code;
        size_t size = ud_utf8_decode(&code, text, at);
        bool control = (code < 0x20 && code != '\t') || (code >= 0x7F && code < 0xA0);
        if (size == 0 || control || moves_text(code)) {
            ud_buf_add(out, ud_str_slice(text, plain, at));
            ud_buf_printf(out, size > 1 ? "\\u%04x" : "\\x%02x", (unsigned)code);
            size += size == 0;
            plain = at + size;
        }
        at += size;
    }
    ud_buf_add(out, ud_str_from(text, plain));
}

const char *ud_visible(struct ud_arena *arena, ud_str text)
{
    struct ud_buf out = {.arena = arena};
    ud_buf_add_visible(&out, text);
    return ud_buf_str(&out).data;
}
