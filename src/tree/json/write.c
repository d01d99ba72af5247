#include "tree/write.h"

#include "base/utf8.h"
#include "tree/scalar.h"

#include <inttypes.h>

static void write_escape(struct ud_buf *out, uint32_t code, enum ud_syntax syntax)
{
    static const char named[] = "\"\\\n\r\t";
    if (code < 0x80 && ud_is_one_of((char)code, named)) {
        ud_buf_putc(out, '\\');
        ud_buf_putc(out, "\"\\nrt"[strchr(named, (int)code) - named]);
    } else if (code < 0x10000) {
        ud_buf_printf(out, "\\u%04" PRIx32, code);
    } else if (syntax == UD_JSON) {
        ud_buf_printf(out, "\\u%04" PRIx32 "\\u%04" PRIx32, 0xD800 + ((code - 0x10000) >> 10),
                      0xDC00 + (code & 0x3FF));
    } else {
        ud_buf_printf(out, "\\U%08" PRIx32, code);
    }
}

void ud_write_escaped(struct ud_buf *out, ud_str text, enum ud_syntax syntax)
{
    size_t plain = 0;
    for (size_t at = 0; at < text.size;) {
        char c = text.data[at];
        if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
            at++;
            continue;
        }
        uint32_t code;
        size_t size = ud_utf8_decode(&code, text, at);
        ud_buf_add(out, ud_str_slice(text, plain, at));
        write_escape(out, size ? code : 0xFFFD, syntax);
        plain = at += ud_max(size, 1);
    }
    ud_buf_add(out, ud_str_from(text, plain));
}

void ud_write_quoted(struct ud_buf *out, ud_str text, enum ud_syntax syntax)
{
    ud_buf_putc(out, '"');
    ud_write_escaped(out, text, syntax);
    ud_buf_putc(out, '"');
}

/* YAML and TOML also allow 1_000.5, +1.5, .5, 1. and 089. */
static bool write_decimal(struct ud_buf *out, ud_str text)
{
    size_t start = out->size;
    ud_buf_puts(out, ud_text_if(ud_str_take_sign(&text), "-"));
    while (ud_str_at(text, 0) == '0' && ud_is_digit(ud_str_at(text, 1))) {
        text = ud_str_from(text, 1);
    }
    ud_buf_puts(out, ud_text_if(ud_str_at(text, 0) == '.', "0"));
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] != '_') {
            ud_buf_putc(out, text.data[i]);
        }
        if (text.data[i] == '.' && !ud_is_digit(ud_str_at(text, i + 1))) {
            ud_buf_putc(out, '0');
        }
    }
    bool valid = ud_is_json_number(ud_str_from(ud_buf_str(out), start));
    if (!valid) {
        out->size = start;
    }
    return valid;
}

static void write_scalar(struct ud_buf *out, const struct ud_node *node, enum ud_syntax syntax)
{
    struct ud_integer integer;
    if (node->kind == UD_NULL) {
        ud_buf_puts(out, "null");
    } else if (node->kind == UD_BOOL) {
        ud_buf_puts(out, ud_node_is_true(node) ? "true" : "false");
    } else if (ud_node_integer(&integer, node)) {
        ud_buf_printf(out, "%s%" PRIu64, ud_text_if(integer.negative, "-"), integer.magnitude);
    } else if (!(node->kind & UD_NUMBER) || !write_decimal(out, node->text)) {
        ud_write_quoted(out, node->text, syntax);
    }
}

static void break_line(struct ud_buf *out, size_t indent, size_t depth)
{
    if (indent) {
        ud_buf_putc(out, '\n');
        ud_buf_repeat(out, ' ', indent * depth);
    }
}

static void write_value(struct ud_buf *out, const struct ud_node *node, enum ud_syntax syntax,
                        size_t indent, size_t depth)
{
    if (!(node->kind & (UD_LIST | UD_MAP))) {
        write_scalar(out, node, syntax);
        return;
    }
    const char *brackets = node->kind == UD_MAP ? "{}" : "[]";
    const char *comma = indent ? "," : ", ";
    ud_buf_putc(out, brackets[0]);
    for (size_t i = 0; i < node->count; i++) {
        ud_buf_puts(out, ud_text_if(i > 0, comma));
        break_line(out, indent, depth + 1);
        if (node->kind == UD_MAP) {
            ud_write_quoted(out, node->entries[i].key->text, syntax);
            ud_buf_puts(out, ": ");
        }
        write_value(out, node->entries[i].value, syntax, indent, depth + 1);
    }
    if (node->count) {
        break_line(out, indent, depth);
    }
    ud_buf_putc(out, brackets[1]);
}

void ud_json_write(struct ud_buf *out, const struct ud_node *node, size_t indent)
{
    write_value(out, node, UD_JSON, indent, 0);
}

void ud_yaml_write_flow(struct ud_buf *out, const struct ud_node *node)
{
    write_value(out, node, UD_YAML, 0, 0);
}

ud_str ud_json_for_python(struct ud_arena *arena, ud_str json)
{
    struct ud_buf out = {.arena = arena};
    size_t written = 0;
    for (size_t at = 0; (at = ud_str_find_char(json, at, '\\')) != UD_NOT_FOUND;) {
        uint32_t code;
        if (ud_read_json_escape(&code, json, at) == 12) {
            ud_buf_add(&out, ud_str_slice(json, written, at));
            ud_utf8_encode(&out, code);
            written = at += 12;
        } else {
            at += 2;
        }
    }
    ud_buf_add(&out, ud_str_from(json, written));
    return ud_buf_str(&out);
}
