/* A list of flags is joined with spaces into one unquoted variable of an environment file.
 * systemd reads that up to the first line break, dropping the backslash of each escape. It then
 * splits the variable at white space outside quotes, dropping quotes and backslashes once more. */
#include "kubelet/model.h"

#include "tree/placeholder.h"

struct splitter {
    struct ud_cx *cx;
    const struct ud_kubelet_starter *starter;
    struct ud_source *joined;
    struct ud_buf text;
    UD_VEC(struct ud_span) words;
    bool in_word;
    /* Whether any byte is UD_UNKNOWN_BYTE in place of a value's. */
    enum ud_pending pending;
    char quote;
    /* Where the open quote stands, and how much text came before it. */
    struct ud_place quote_at;
    size_t before_quote;
    /* A backslash that waits for its byte, in reading the file and in splitting. */
    struct ud_place file_escape;
    struct ud_place word_escape;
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

static void report_line_break(struct splitter *s)
{
    if (s->line_break.source) {
        ud_warning(
            s->cx, s->line_break, UD_CODE("ignored-setting"),
            "a line break ends the kubelet's arguments here, so the flags after it are lost");
        ud_help(s->cx, "give each flag an item of its own; end a block with >- rather than >");
        s->line_break.source = NULL;
    }
}

static void report_backslash(struct splitter *s, struct ud_place at)
{
    ud_warning(s->cx, at, UD_CODE("bad-format"),
               "systemd drops this backslash on the way to the kubelet");
    ud_help(s->cx, "remove it, or write four for each one that must arrive");
}

static void report_open_quote(struct splitter *s, bool swallows)
{
    ud_report(s->cx, ud_error_if(swallows), s->quote_at, UD_CODE("bad-flag"),
              "this quote is not closed, so systemd drops it and takes %s into this argument",
              swallows ? "the next flag" : "any later flag");
    ud_help(s->cx, "close it; a quote that must arrive goes inside quotes of the other kind");
    s->quote = '\0';
}

static void begin_word(struct splitter *s)
{
    if (!s->in_word) {
        UD_PUSH(s->cx->arena, s->words, (struct ud_span){s->text.size, s->text.size});
        s->in_word = true;
    }
}

static void end_word(struct splitter *s, struct ud_place at)
{
    s->in_word = false;
    add_byte(s, ' ', at);
}

static void keep_byte(struct splitter *s, char c, struct ud_place at)
{
    begin_word(s);
    add_byte(s, c, at);
    s->words.items[s->words.count - 1].end = s->text.size;
}

/* systemd's second step, for a byte of the variable. */
static void split_byte(struct splitter *s, char c, struct ud_place at)
{
    if (s->word_escape.source) {
        if (!ud_is_one_of(c, "\\\"' \t")) {
            report_backslash(s, s->word_escape);
        }
        s->word_escape.source = NULL;
        keep_byte(s, c, at);
        return;
    }
    if (ud_is_space(c) && !s->quote) {
        end_word(s, at);
        return;
    }
    if (!ud_is_space(c)) {
        report_line_break(s);
    }
    begin_word(s);
    if (c == '\\') {
        s->word_escape = at;
    } else if (s->quote && c == s->quote) {
        s->quote = '\0';
    } else if (!s->quote && ud_is_one_of(c, "\"'")) {
        s->quote = c;
        s->quote_at = at;
        s->before_quote = s->text.size;
    } else {
        keep_byte(s, c, at);
    }
}

/* systemd's first step, for a byte of the file. */
static void read_byte(struct splitter *s, char c, struct ud_place at)
{
    bool ends_line = ud_is_one_of(c, "\r\n");
    struct ud_place escape = s->file_escape;
    s->file_escape.source = NULL;
    if (escape.source && !ud_is_one_of(c, "\\\"' \t\r\n")) {
        report_backslash(s, escape);
    }
    if (c == '\\' && !escape.source) {
        s->file_escape = at;
    } else if (!ends_line) {
        split_byte(s, c, at);
    } else if (!escape.source) {
        if (!s->line_break.source) {
            s->line_break = at;
        }
        split_byte(s, ' ', at);
    }
}

/* What systemd would do to this byte of a value; NULL if it arrives. */
static const char *damage_to(const struct splitter *s, char c, bool brings_quotes)
{
    if (ud_is_one_of(c, "\r\n")) {
        return "end the kubelet's arguments at a line break in a value";
    }
    if (c == '\\') {
        return "drop a backslash of a value";
    }
    if (brings_quotes) {
        return NULL;
    }
    if (s->quote ? c == s->quote : ud_is_one_of(c, "\"'")) {
        return "drop a quote of a value, and pair it with the next";
    }
    if (!s->quote && ud_is_space(c)) {
        return "split this argument at white space in a value";
    }
    return NULL;
}

/* False if the byte is refused. A value that is a whole flag may be meant to bring quotes or a
 * second flag, which work. */
static bool check_value_byte(struct splitter *s, char c, enum ud_flag_byte kind, struct ud_place at)
{
    const char *damage = damage_to(s, c, kind == UD_BYTE_WORDS);
    if (kind == UD_BYTE_WRITTEN || !damage) {
        return true;
    }
    bool may_be_meant = kind == UD_BYTE_FLAGS && !damage_to(s, c, true);
    if (may_be_meant) {
        ud_warning(s->cx, at, UD_CODE("unsafe-value"),
                   "systemd splits a value that is a whole flag, and removes its quotes");
        ud_help(s->cx, "if it is meant to be read as flags, add |raw");
    } else {
        ud_fatal(s->cx, at, UD_CODE("unsafe-value"), "systemd would %s", damage);
        ud_help(s->cx,
                "change the value, or set the field in %s; spaces and ' arrive if the placeholder "
                "stands in double quotes",
                ud_or(s->starter->config_name, "the kubelet's config"));
    }
    return may_be_meant;
}

/* The space that joins an item to `next`, which is NULL after the last. */
static void end_item(struct splitter *s, struct ud_place at, const struct ud_node *next)
{
    bool flag_follows = next && ud_str_starts(next->text, "--");
    if (s->file_escape.source && s->in_word) {
        report_backslash(s, s->file_escape);
    }
    if (s->word_escape.source && flag_follows) {
        ud_error(s->cx, s->word_escape, UD_CODE("bad-flag"),
                 "this backslash makes systemd take the next flag into this argument");
        ud_help(s->cx, "remove it, or write four for each one that must arrive");
        s->word_escape.source = NULL;
    } else if (s->word_escape.source && !next) {
        report_backslash(s, s->word_escape);
        s->word_escape.source = NULL;
    }
    if (s->quote && (flag_follows || !next)) {
        ud_str quoted = ud_str_from(ud_buf_str(&s->text), s->before_quote);
        report_open_quote(s, flag_follows || ud_str_contains(quoted, " --"));
    }
    read_byte(s, ' ', at);
}

static void split_item(struct splitter *s, const struct ud_node *node, const struct ud_node *next)
{
    struct ud_flag_item item = ud_flag_item_of(s->cx->arena, node);
    ud_str text = masked(s->cx->arena, node);
    enum ud_flag_byte kind = UD_BYTE_WRITTEN;
    bool refused = false;
    for (size_t i = 0; i < text.size; i++) {
        struct ud_place at = ud_at(item.source, i);
        if (item.bytes && (i == 0 || item.bytes[i] != item.bytes[i - 1])) {
            kind = item.bytes[i];
            /* Inside the layout's quotes, those of |sh are no quotes. */
            if (kind == UD_BYTE_WORDS && s->quote) {
                kind = UD_BYTE_DATA;
            }
            refused = false;
        }
        /* The rest of a refused value counts as unknown, so that no finding follows from it. */
        refused = refused || !check_value_byte(s, text.data[i], kind, at);
        if (refused || node->pending) {
            s->pending = UD_PENDING_TEXT;
        }
        read_byte(s, refused ? UD_UNKNOWN_BYTE : text.data[i], at);
    }
    end_item(s, ud_at(item.source, text.size), next);
}

struct ud_node *ud_word_piece(struct ud_arena *arena, const struct ud_node *word, ud_str text)
{
    struct ud_node *piece = ud_string_new(arena, text);
    piece->source = word->source;
    piece->dialect = UD_GO;
    piece->start = (uint32_t)(text.data - word->source->text.data);
    /* An empty piece keeps a byte, so that findings point at it and not at its flag. */
    piece->end = piece->start + (uint32_t)ud_max(text.size, 1);
    if (word->pending && ud_str_find_char(text, 0, UD_UNKNOWN_BYTE) != UD_NOT_FOUND) {
        piece->pending = UD_PENDING_TEXT;
    }
    return piece;
}

static struct splitter start(struct ud_cx *cx, const struct ud_kubelet_starter *starter)
{
    return (struct splitter){.cx = cx,
                             .starter = ud_starter_or_plain(starter),
                             .joined = ud_source_new(cx->arena, "flags", UD_STR("")),
                             .text = {.arena = cx->arena}};
}

static struct ud_node *finish(struct splitter *s)
{
    struct ud_arena *arena = s->cx->arena;
    struct ud_node all = {.source = s->joined, .pending = (uint8_t)s->pending};
    struct ud_node *words = ud_list_new(arena);
    s->joined->text = ud_buf_str(&s->text);
    UD_EACH (struct ud_span, word, s->words) {
        ud_list_add(
            arena, words,
            ud_word_piece(arena, &all, ud_str_slice(s->joined->text, word.start, word.end)));
    }
    return words;
}

struct ud_node *ud_flag_words(struct ud_cx *cx, const struct ud_node *flags,
                              const struct ud_kubelet_starter *starter)
{
    struct splitter s = start(cx, starter);
    const struct ud_node *waiting = NULL;
    UD_EACH_VALUE (item, ud_node_if(flags, UD_LIST)) {
        /* The kubelet never sees an item that is not text, but it may be meant as a value. */
        if (!(item->kind & (UD_STRING | UD_NUMBER)) || item->text.size == 0) {
            continue;
        }
        if (waiting) {
            split_item(&s, waiting, item);
        }
        waiting = item;
    }
    if (waiting) {
        split_item(&s, waiting, NULL);
    }
    return finish(&s);
}

/* Where the byte `c` of a shell's word was written, at or after `from`. */
static size_t written_at(ud_str written, size_t from, char c)
{
    enum { FARTHEST = 256 };
    ud_str near = ud_str_slice(written, 0, from + FARTHEST);
    for (size_t i = from; i < near.size; i++) {
        if (near.data[i] == c || (c == '$' && ud_is_one_of(near.data[i], "`<"))) {
            return i;
        }
    }
    return from;
}

struct ud_node *ud_flag_words_of_text(struct ud_cx *cx, struct ud_place at, ud_str text, bool known)
{
    struct splitter s = start(cx, NULL);
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (at.source && at.offset != UD_NOT_FOUND) {
            at.offset = written_at(at.source->text, at.offset + (i > 0), c);
        }
        if (c == '$' && !known) {
            c = UD_UNKNOWN_BYTE;
            s.pending = UD_PENDING_TEXT;
        }
        if (ud_is_space(c)) {
            end_word(&s, at);
        } else {
            keep_byte(&s, c, at);
        }
    }
    return finish(&s);
}

static void keep_text(struct splitter *s, const struct ud_node *node)
{
    struct ud_source *source = ud_node_source(s->cx->arena, node);
    ud_str text = masked(s->cx->arena, node);
    for (size_t i = 0; i < text.size; i++) {
        keep_byte(s, text.data[i], ud_at(source, i));
    }
    if (node->pending) {
        s->pending = UD_PENDING_TEXT;
    }
}

static void add_flag(struct splitter *s, const struct ud_node *name, const struct ud_node *value)
{
    if (value->kind & (UD_NULL | UD_LIST | UD_MAP)) {
        return;
    }
    keep_byte(s, '-', ud_node_place(name));
    keep_byte(s, '-', ud_node_place(name));
    keep_text(s, name);
    keep_byte(s, '=', ud_node_place(name));
    keep_text(s, value);
    end_word(s, ud_node_place(value));
}

struct ud_node *ud_flag_words_of_map(struct ud_cx *cx, const struct ud_node *map)
{
    struct splitter s = start(cx, NULL);
    UD_EACH_ENTRY (entry, ud_node_if(map, UD_MAP)) {
        add_flag(&s, entry->key, entry->value);
        UD_EACH_VALUE (item, ud_node_if(entry->value, UD_LIST)) {
            add_flag(&s, entry->key, item);
        }
    }
    return finish(&s);
}
