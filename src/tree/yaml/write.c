#include "tree/write.h"

#include "tree/scalar.h"

/* Beyond 1024 characters a key needs the "? " form. */
enum { STEP = 2, LONGEST_SIMPLE_KEY = 1000 };

static bool has_plain_syntax(ud_str text, bool flow)
{
    char first = ud_str_at(text, 0);
    if (text.size == 0 || ud_is_one_of(first, " ?:,[]{}#&*!|>'\"%@`") || ud_str_ends(text, " ") ||
        ud_str_ends(text, ":") || ud_str_is(text, "-") || ud_str_starts(text, "- ") ||
        ud_str_starts(text, "---") || ud_str_starts(text, "...")) {
        return false;
    }
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        char next = ud_str_at(text, i + 1);
        if (c < ' ' || c > '~' || (c == ':' && next == ' ') || (c == ' ' && next == '#') ||
            (flow && ud_is_one_of(c, ",[]{}?:"))) {
            return false;
        }
    }
    return true;
}

/* Go's newer YAML reads 2024-1-2 as a date, and YAML 1.2 has no bound on a number. */
static bool may_resolve_elsewhere(ud_str text)
{
    bool date = text.size >= 8 && text.data[4] == '-' && ud_is_digit(text.data[0]) &&
                ud_is_digit(text.data[5]) && ud_str_all_in(text, UD_DIGITS "eE+-");
    return date || ud_is_json_number(text) || ud_str_starts(text, "0x") ||
           ud_str_starts(text, "0o");
}

bool ud_yaml_is_plain(ud_str text, bool flow)
{
    return has_plain_syntax(text, flow) && !ud_str_in(text, "=|<<") &&
           ud_scalar_kind(text, UD_GO) == UD_STRING &&
           ud_scalar_kind(text, UD_PYTHON) == UD_STRING && !may_resolve_elsewhere(text);
}

void ud_yaml_write_string(struct ud_buf *out, ud_str text)
{
    if (ud_yaml_is_plain(text, false)) {
        ud_buf_add(out, text);
    } else {
        ud_write_quoted(out, text, UD_YAML);
    }
}

bool ud_yaml_fits_block(ud_str text)
{
    return ud_str_is_printable(text, "\n\t") && !ud_str_is_blank(text);
}

static void break_line(struct ud_buf *out, size_t indent)
{
    ud_buf_putc(out, '\n');
    ud_buf_repeat(out, ' ', indent);
}

static void write_scalar(struct ud_buf *out, const struct ud_node *node)
{
    bool bare = node->style == UD_STYLE_PLAIN;
    if (node->tag && strcmp(node->tag, "tag:yaml.org,2002:binary") == 0) {
        ud_buf_puts(out, "!!binary ");
    }
    if (node->kind & (UD_LIST | UD_MAP)) {
        ud_yaml_write_flow(out, node);
    } else if (node->kind != UD_STRING && node->text.size == 0) {
        ud_buf_puts(out, "null");
    } else if (node->kind != UD_STRING ||
               (bare && node->source && !node->tag && has_plain_syntax(node->text, false))) {
        ud_buf_add(out, node->text);
    } else if (bare) {
        ud_yaml_write_string(out, node->text);
    } else {
        ud_write_quoted(out, node->text, UD_YAML);
    }
}

static bool write_block(struct ud_buf *out, const struct ud_node *node, size_t indent)
{
    ud_str body = ud_str_trim(node->text);
    bool clipped = body.size + 1 == node->text.size && ud_str_ends(node->text, "\n");
    if (node->kind != UD_STRING || node->tag || !ud_str_contains(body, "\n") ||
        !ud_yaml_fits_block(body) || (body.size != node->text.size && !clipped)) {
        return false;
    }
    ud_buf_puts(out, clipped ? "|" : "|-");
    for (ud_str line; ud_str_split(&line, &body, '\n');) {
        ud_buf_putc(out, '\n');
        if (line.size > 0) {
            ud_buf_repeat(out, ' ', indent);
        }
        ud_buf_add(out, line);
    }
    return true;
}

static void write_key(struct ud_buf *out, const struct ud_node *key, size_t indent)
{
    struct ud_buf text = {.arena = out->arena};
    write_scalar(&text, key);
    bool explicit = text.size > LONGEST_SIMPLE_KEY;
    ud_buf_puts(out, ud_text_if(explicit, "? "));
    ud_buf_add(out, ud_buf_str(&text));
    if (explicit) {
        break_line(out, indent);
    }
    ud_buf_putc(out, ':');
}

/* The first line is already indented, and the last is not ended. */
static void write_node(struct ud_buf *out, const struct ud_node *node, size_t indent)
{
    if (node->count == 0 && (indent == 0 || !write_block(out, node, indent))) {
        write_scalar(out, node);
    }
    UD_EACH_ENTRY (entry, node) {
        if (entry_index > 0) {
            break_line(out, indent);
        }
        if (entry->key) {
            write_key(out, entry->key, indent);
        } else {
            ud_buf_putc(out, '-');
        }
        if (entry->key && entry->value->count > 0) {
            break_line(out, indent + STEP);
        } else {
            ud_buf_putc(out, ' ');
        }
        write_node(out, entry->value, indent + STEP);
    }
}

void ud_yaml_write(struct ud_buf *out, const struct ud_node *node)
{
    write_node(out, node, 0);
    ud_buf_putc(out, '\n');
}
