#include "file/text.h"

#include "base/utf8.h"
#include "file/identify.h"

struct encoding {
    size_t width;
    bool big_endian;
};

static uint32_t unit_at(ud_str bytes, size_t at, struct encoding encoding)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding.width; i++) {
        size_t index = encoding.big_endian ? i : encoding.width - 1 - i;
        unit = unit << 8 | (unsigned char)ud_str_at(bytes, at + index);
    }
    return unit;
}

/* A BOM tells; without one, a start of plain ASCII in wide units does. */
static bool starts_as(ud_str bytes, struct encoding encoding)
{
    if (bytes.size < encoding.width || bytes.size % encoding.width != 0) {
        return false;
    }
    if (unit_at(bytes, 0, encoding) == 0xFEFF) {
        return true;
    }
    for (size_t i = 0; i < 2; i++) {
        uint32_t unit = unit_at(bytes, i * encoding.width, encoding);
        if (unit > '~' || (unit < ' ' && !ud_is_space((char)unit))) {
            return false;
        }
    }
    return true;
}

static bool transcode(struct ud_buf *out, ud_str bytes, struct encoding encoding)
{
    for (size_t at = 0; at < bytes.size; at += encoding.width) {
        uint32_t code = unit_at(bytes, at, encoding);
        if (encoding.width == 2 && ud_utf16_join(&code, unit_at(bytes, at + 2, encoding))) {
            at += 2;
        }
        if (code == 0 || !ud_is_character(code)) {
            return false;
        }
        ud_utf8_encode(out, code);
    }
    return true;
}

ud_str ud_text_decode(struct ud_arena *arena, ud_str bytes)
{
    static const struct encoding wide[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < UD_COUNT(wide); i++) {
        struct ud_buf out = {.arena = arena};
        if (starts_as(bytes, wide[i]) && transcode(&out, bytes, wide[i])) {
            bytes = ud_buf_str(&out);
            break;
        }
    }
    while (ud_str_starts(bytes, UD_BOM)) {
        bytes = ud_str_from(bytes, strlen(UD_BOM));
    }
    return bytes;
}

/* A CR inside a line is content, unless the text has no LF at all and so ends its lines with CR.
 * A run of CRs before an LF is a file that was converted twice. */
static ud_str with_lf(struct ud_arena *arena, ud_str text)
{
    if (ud_str_find_char(text, 0, '\r') == UD_NOT_FOUND) {
        return text;
    }
    char separator = ud_str_find_char(text, 0, '\n') == UD_NOT_FOUND ? '\r' : '\n';
    struct ud_buf out = {.arena = arena};
    ud_buf_reserve(&out, text.size);
    for (ud_str line; ud_str_split(&line, &text, separator);) {
        line.size = ud_skip_back(line, line.size, "\r");
        ud_buf_add(&out, line);
        ud_buf_puts(&out, ud_text_if(text.data != NULL, "\n"));
    }
    return ud_buf_str(&out);
}

ud_str ud_text_clean(struct ud_arena *arena, ud_str bytes)
{
    return with_lf(arena, ud_text_decode(arena, bytes));
}

size_t ud_text_find_binary(ud_str text)
{
    size_t nul = ud_str_find_char(text, 0, '\0');
    return ud_min(nul, ud_utf8_find_invalid(ud_str_slice(text, 0, nul)));
}

static void report_binary(struct ud_cx *cx, struct ud_source *source, ud_str raw, size_t at)
{
    if (ud_str_find_char(source->text, 0, '\0') != UD_NOT_FOUND) {
        const char *what = source->secret ? NULL : ud_identify(cx->arena, raw);
        source->secret = true;
        ud_fatal(cx, ud_at(source, at), UD_CODE("not-text"), "this is %s, not text",
                 ud_or(what, "binary data"));
        ud_help(cx, "give the text itself, or carry the data as a value with |base64");
    } else {
        ud_fatal(cx, ud_at(source, at), UD_CODE("not-text"), "this byte is not UTF-8");
        ud_help(cx, "save the file as UTF-8; udcompose does not guess other 8-bit encodings");
    }
}

struct ud_source *ud_text_read(struct ud_cx *cx, struct ud_source *raw)
{
    if (!raw) {
        return NULL;
    }
    struct ud_source *source = raw;
    ud_str text = ud_text_clean(cx->arena, raw->text);
    if (text.data != raw->text.data || text.size != raw->text.size) {
        source = ud_source_new(cx->arena, raw->name, text);
        source->secret = raw->secret;
    }
    size_t binary = ud_text_find_binary(text);
    if (binary != UD_NOT_FOUND) {
        report_binary(cx, source, raw->text, binary);
        return NULL;
    }
    return source;
}
