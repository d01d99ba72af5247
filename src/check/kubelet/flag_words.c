/* nodeadm joins spec.kubelet.flags with spaces into one variable, and systemd splits that again:
 * at white space outside quotes, dropping the quotes and the backslash of an escape. */
#include "check/kubelet/kubelet.h"

#include "format/placeholder.h"

struct splitter {
    struct ud_cx *cx;
    struct ud_source *joined;
    struct ud_buf text;
    UD_VEC(struct ud_span) words;
    bool in_word;
    char quote;
    /* A line break that no word has followed yet. */
    struct ud_place line_break;
};

static ud_str masked(struct ud_arena *arena, const struct ud_node *item)
{
    if (!item->pending) {
        return item->text;
    }
    struct ud_buf out = {.arena = arena};
    for (struct ud_placeholder found; ud_placeholder_next(&found, item->text, out.size);) {
        ud_buf_add(&out, ud_str_slice(item->text, out.size, found.start));
        ud_buf_repeat(&out, UD_UNKNOWN_BYTE, found.end - found.start);
    }
    ud_buf_add(&out, ud_str_from(item->text, out.size));
    return ud_buf_str(&out);
}

static void add_byte(struct splitter *s, char c, struct ud_place from)
{
    size_t count = s->joined->segments.count;
    struct ud_segment *last = count ? &s->joined->segments.items[count - 1] : NULL;
    if (last && last->origin.source == from.source &&
        last->origin.offset + last->origin_size == from.offset) {
        last->origin_size++;
    } else {
        UD_PUSH(s->cx->arena, s->joined->segments,
                (struct ud_segment){s->text.size, from, 1, NULL});
    }
    ud_buf_putc(&s->text, c);
}

static void start_word(struct splitter *s)
{
    if (s->line_break.source) {
        ud_warning(
            s->cx, s->line_break, UD_CODE("ignored-setting"),
            "a line break ends the kubelet's arguments here, so the flags after it are lost");
        ud_help(s->cx, "give each flag an item of its own; end a block with >- rather than >");
        s->line_break.source = NULL;
    }
    UD_PUSH(s->cx->arena, s->words, (struct ud_span){s->text.size, s->text.size});
    s->in_word = true;
}

static void split_item(struct splitter *s, const struct ud_node *item)
{
    struct ud_source *source = ud_node_source(s->cx->arena, item);
    ud_str text = masked(s->cx->arena, item);
    /* The byte past the end is the space that joins it to the next item. */
    for (size_t at = 0; at <= text.size; at++) {
        char c = at < text.size ? text.data[at] : ' ';
        if (ud_is_space(c) && !s->quote) {
            s->line_break = c == '\n' ? ud_at(source, at) : s->line_break;
            s->in_word = false;
            add_byte(s, ' ', ud_at(source, at));
            continue;
        }
        if (!s->in_word) {
            start_word(s);
        }
        if (s->quote ? c == s->quote : ud_is_one_of(c, "\"'")) {
            s->quote = s->quote ? '\0' : c;
            continue;
        }
        if (c == '\\' && at + 1 < text.size) {
            c = text.data[++at];
            if (c == '\n') {
                continue;
            }
        }
        add_byte(s, c, ud_at(source, at));
        s->words.items[s->words.count - 1].end = s->text.size;
    }
}

struct ud_node *ud_word_piece(struct ud_arena *arena, const struct ud_node *word, ud_str text)
{
    struct ud_node *piece = ud_string_new(arena, text);
    piece->source = word->source;
    piece->dialect = UD_GO;
    piece->start = (uint32_t)(text.data - word->source->text.data);
    /* An empty piece keeps a byte, so that findings point at it and not at its flag. */
    piece->end = piece->start + (uint32_t)(text.size ? text.size : 1);
    bool unknown = ud_str_find_char(text, 0, UD_UNKNOWN_BYTE) != UD_NOT_FOUND;
    piece->pending = unknown && word->pending ? UD_PENDING_TEXT : UD_KNOWN;
    return piece;
}

struct ud_node *ud_flag_words(struct ud_cx *cx, const struct ud_node *flags)
{
    struct splitter s = {.cx = cx, .text = {.arena = cx->arena}};
    struct ud_node all = {.source = s.joined = ud_source_new(cx->arena, "flags", UD_STR(""))};
    for (size_t i = 0; ud_node_is(flags, UD_LIST) && i < flags->count; i++) {
        const struct ud_node *item = flags->entries[i].value;
        /* The kubelet never sees an item that is not text, but it may be meant as a value. */
        if (item->kind & (UD_STRING | UD_NUMBER)) {
            split_item(&s, item);
            all.pending |= item->pending;
        }
    }
    s.joined->text = ud_buf_str(&s.text);
    struct ud_node *words = ud_list_new(cx->arena);
    for (size_t i = 0; i < s.words.count; i++) {
        ud_str text = ud_str_slice(s.joined->text, s.words.items[i].start, s.words.items[i].end);
        ud_list_add(cx->arena, words, ud_word_piece(cx->arena, &all, text));
    }
    return words;
}
