/* Writes TOML in the spellings that EKS can read too: no \" and no quoted key in a header. */
#include "tree/toml/toml.h"

#include "tree/toml/scalar.h"
#include "tree/write.h"

/* A header repeats every key above it, so without a bound the output could be quadratic. */
enum { LONGEST_HEADER = 200 };

static void write_string(struct ud_buf *out, ud_str text)
{
    if (ud_str_contains(text, "\"") && !ud_str_contains(text, "'") &&
        ud_str_is_printable(text, "")) {
        ud_buf_putc(out, '\'');
        ud_buf_add(out, text);
        ud_buf_putc(out, '\'');
        return;
    }
    ud_buf_putc(out, '"');
    ud_str rest = ud_str_from(text, 0);
    for (ud_str piece; ud_str_split(&piece, &rest, '"');) {
        ud_write_escaped(out, piece, UD_TOML);
        ud_buf_puts(out, ud_text_if(rest.data != NULL, "\\u0022"));
    }
    ud_buf_putc(out, '"');
}

static bool is_bare_key(ud_str key)
{
    return key.size > 0 && ud_skip_alnum(key, 0, UD_TOML_KEY_MARKS) == key.size;
}

static void write_float(struct ud_buf *out, const struct ud_node *node)
{
    if (ud_str_find_nocase(node->text, 0, "nan") != UD_NOT_FOUND) {
        ud_buf_puts(out, "nan");
    } else if (ud_str_find_nocase(node->text, 0, "inf") != UD_NOT_FOUND) {
        ud_buf_printf(out, "%sinf", ud_text_if(ud_str_starts(node->text, "-"), "-"));
    } else {
        size_t start = out->size;
        ud_json_write(out, node, 0);
        ud_buf_puts(out, ud_text_if(!strpbrk(ud_buf_str(out).data + start, ".eE\""), ".0"));
    }
}

static bool write_pair(struct ud_buf *out, const struct ud_entry *entry)
{
    if (is_bare_key(entry->key->text)) {
        ud_buf_add(out, entry->key->text);
    } else {
        write_string(out, entry->key->text);
    }
    ud_buf_puts(out, " = ");
    return ud_toml_write_value(out, entry->value);
}

static bool write_brackets(struct ud_buf *out, const struct ud_node *node)
{
    bool map = node->kind == UD_MAP;
    bool whole = true;
    const char *brackets = map ? "{}" : "[]";
    const char *padding = ud_text_if(map && node->count > 0, " ");
    ud_buf_printf(out, "%c%s", brackets[0], padding);
    for (size_t i = 0; whole && i < node->count; i++) {
        const struct ud_entry *entry = &node->entries[i];
        ud_buf_puts(out, ud_text_if(i > 0, ", "));
        whole = map ? write_pair(out, entry) : ud_toml_write_value(out, entry->value);
    }
    ud_buf_printf(out, "%s%c", padding, brackets[1]);
    return whole;
}

bool ud_toml_write_value(struct ud_buf *out, const struct ud_node *value)
{
    if (value->kind & (UD_LIST | UD_MAP)) {
        return write_brackets(out, value);
    }
    if (value->kind == UD_FLOAT) {
        write_float(out, value);
    } else if (value->kind & (UD_INT | UD_BOOL)) {
        ud_json_write(out, value, 0);
    } else if (value->kind == UD_DATE && value->dialect == UD_TOML_SPELLING) {
        ud_buf_add(out, value->text);
    } else if (value->kind != UD_NULL) {
        write_string(out, value->text);
    }
    return value->kind != UD_NULL;
}

bool ud_toml_is_table_array(const struct ud_node *node)
{
    for (size_t i = 0; i < node->count; i++) {
        if (node->kind != UD_LIST || node->entries[i].value->kind != UD_MAP) {
            return false;
        }
    }
    return node->count > 0;
}

struct writer {
    struct ud_buf *out;
    size_t start;
    struct ud_buf path;
};

static bool takes_header(const struct writer *w, const struct ud_entry *entry)
{
    return (entry->value->kind == UD_MAP || ud_toml_is_table_array(entry->value)) &&
           w->path.size + entry->key->text.size <= LONGEST_HEADER && is_bare_key(entry->key->text);
}

static void write_header(struct writer *w, const char *open, const char *close)
{
    ud_buf_printf(w->out, "%s%s%s%s\n", ud_text_if(w->out->size > w->start, "\n"), open,
                  ud_buf_str(&w->path).data, close);
}

/* The headers of the tables inside a table are enough to make it. */
static bool needs_header(const struct writer *w, const struct ud_node *map)
{
    UD_EACH_ENTRY (entry, map) {
        if (!takes_header(w, entry)) {
            return true;
        }
    }
    return map->count == 0;
}

static void write_table(struct writer *w, const struct ud_node *map);

static void write_section(struct writer *w, const struct ud_entry *entry)
{
    const struct ud_node *node = entry->value;
    size_t outer = w->path.size;
    ud_buf_separate(&w->path, ".");
    ud_buf_add(&w->path, entry->key->text);
    if (node->kind == UD_MAP) {
        if (needs_header(w, node)) {
            write_header(w, "[", "]");
        }
        write_table(w, node);
    }
    for (size_t i = 0; node->kind == UD_LIST && i < node->count; i++) {
        write_header(w, "[[", "]]");
        write_table(w, node->entries[i].value);
    }
    w->path.size = outer;
}

static void write_table(struct writer *w, const struct ud_node *map)
{
    UD_EACH_ENTRY (entry, map) {
        if (!takes_header(w, entry)) {
            write_pair(w->out, entry);
            ud_buf_putc(w->out, '\n');
        }
    }
    UD_EACH_ENTRY (entry, map) {
        if (takes_header(w, entry)) {
            write_section(w, entry);
        }
    }
}

void ud_toml_write(struct ud_buf *out, const struct ud_node *map)
{
    struct writer w = {.out = out, .start = out->size, .path = {.arena = out->arena}};
    write_table(&w, map);
}
