/* Taking out the entry or list item that an optional placeholder is the whole of. */
#include "compose/fill/fillable.h"

static void cut(struct ud_splice *splice, size_t start, size_t end)
{
    ud_splice_replace(splice, start, end, NULL, (struct ud_place){0});
}

/* After the last item has gone, the comma before it would be a trailing one. */
static void drop_last_comma(struct ud_splice *splice)
{
    struct ud_buf *out = &splice->out;
    size_t end = ud_str_trim_end(ud_buf_str(out)).size;
    if (end == 0 || out->data[end - 1] != ',') {
        return;
    }
    if (ud_str_find_char(ud_buf_str(out), end, '\n') == UD_NOT_FOUND) {
        out->size = end - 1;
    } else {
        out->data[end - 1] = ' ';
    }
    for (size_t i = splice->result->segments.count;
         i-- > 0 && splice->result->segments.items[i].start > out->size;) {
        splice->result->segments.items[i].start = out->size;
    }
}

static void remove_from_flow(struct ud_splice *splice, const struct ud_entry *entry)
{
    ud_str text = splice->from->text;
    size_t after = ud_skip_set(text, entry->end, " \t\n");
    while (ud_str_at(text, after) == '#') {
        after = ud_skip_set(text, ud_line_end(text, after), " \t\n");
    }
    if (ud_str_at(text, after) == ',') {
        cut(splice, entry->start, ud_skip_set(text, after + 1, " "));
    } else {
        cut(splice, entry->start, entry->end);
        drop_last_comma(splice);
    }
}

static bool ends_with_block_scalar(const struct ud_node *node)
{
    while (node->count > 0) {
        node = node->entries[node->count - 1].value;
    }
    return node->style == UD_STYLE_LITERAL || node->style == UD_STYLE_FOLDED;
}

void ud_remove_entry(struct ud_splice *splice, enum ud_syntax syntax, const struct ud_site *site,
                     bool last)
{
    const struct ud_entry *entry = site->entry;
    if (site->flow) {
        remove_from_flow(splice, entry);
        return;
    }
    ud_str text = splice->from->text;
    size_t line = ud_skip_back(text, entry->start, UD_BLANKS);
    bool own_line = ud_starts_line(text, line);
    size_t next = ud_min(ud_line_end(text, entry->end) + 1, text.size);
    if (last && syntax == UD_YAML) {
        /* Nothing at all would be null. A list may stand as far left as its key; [] may not. */
        cut(splice, entry->start, entry->end);
        ud_buf_puts(&splice->out, ud_text_if(own_line && !entry->key, "  "));
        ud_buf_puts(&splice->out, entry->key ? "{}" : "[]");
    } else if (!own_line) {
        cut(splice, entry->start, entry->end);
    } else if (entry > site->parent->entries && ends_with_block_scalar(entry[-1].value)) {
        /* A comment keeps that scalar from taking in the blank or indented lines below. */
        cut(splice, entry->start, next);
        ud_buf_puts(&splice->out, "#\n");
    } else {
        cut(splice, line, next);
    }
}
