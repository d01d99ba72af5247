/* Lines a scalar's decoded text up with the bytes that spell it. */
#include "tree/tree.h"

#include "base/utf8.h"

/* Each line of a block takes a segment, which is larger than a short line itself. */
enum { MOST_SEGMENTS = 512 * 1024 };

static void mark(struct ud_arena *arena, struct ud_source *source, const struct ud_node *scalar,
                 size_t decoded, size_t raw)
{
    if (source->segments.count) {
        struct ud_segment *last = &source->segments.items[source->segments.count - 1];
        if (raw - last->origin.offset == decoded - last->start) {
            return;
        }
        last->origin_size = raw - last->origin.offset;
    }
    UD_PUSH(arena, source->segments,
            (struct ud_segment){decoded, {scalar->source, raw}, scalar->end - raw, NULL});
}

static size_t body_start(const struct ud_node *scalar, ud_str raw)
{
    switch (scalar->style) {
    case UD_STYLE_LITERAL:
    case UD_STYLE_FOLDED:
        return ud_line_end(raw, scalar->start);
    case UD_STYLE_SINGLE:
    case UD_STYLE_DOUBLE: {
        bool triple = scalar->dialect == UD_TOML_SPELLING &&
                      ud_str_starts_any(ud_str_from(raw, scalar->start), "\"\"\"|'''");
        return scalar->start + (triple ? 3U : 1U);
    }
    default:
        return scalar->start;
    }
}

static size_t escape_size(ud_str raw, size_t at)
{
    switch (ud_str_at(raw, at + 1)) {
    case 'x':
        return 4;
    case 'u':
        return ud_str_starts_nocase(ud_str_from(raw, at + 2), "d8") ? 12 : 6;
    case 'U':
        return 10;
    default:
        return 2;
    }
}

/* Where the decoded character at `at` is spelt, looking from `from`: past indentation, folded
 * line breaks and escaped ones. */
static size_t spelling_of(const struct ud_node *scalar, ud_str raw, size_t from, size_t at)
{
    char wanted = scalar->text.data[at];
    bool escapes = scalar->style == UD_STYLE_DOUBLE;
    while (from < raw.size && raw.data[from] != wanted) {
        char next = ud_str_at(raw, from + 1);
        bool joined = escapes && raw.data[from] == '\\' && (next == '\n' || next == '\r');
        if (!joined && !ud_is_space(raw.data[from])) {
            break;
        }
        from++;
    }
    return from;
}

static void align(struct ud_arena *arena, struct ud_source *source, const struct ud_node *scalar)
{
    ud_str raw = ud_str_slice(scalar->source->text, 0, scalar->end);
    ud_str text = scalar->text;
    size_t from = body_start(scalar, raw);
    from += scalar->style >= UD_STYLE_LITERAL && from < raw.size;
    mark(arena, source, scalar, 0, ud_min(from, raw.size));
    for (size_t at = 0; at < text.size && from < raw.size;) {
        from = spelling_of(scalar, raw, from, at);
        mark(arena, source, scalar, at, from);
        if (source->segments.count == MOST_SEGMENTS) {
            /* The rest points here, so nothing tells any more which bytes hold a value. */
            source->segments.items[MOST_SEGMENTS - 1].origin_size = 0;
            source->secret = true;
            return;
        }
        char spelt = ud_str_at(raw, from);
        if (scalar->style == UD_STYLE_DOUBLE && spelt == '\\') {
            from += escape_size(raw, from);
            do {
                at++;
            } while (ud_utf8_continues(ud_str_at(text, at)));
            continue;
        }
        bool doubled = scalar->style == UD_STYLE_SINGLE && spelt == '\'' &&
                       scalar->dialect != UD_TOML_SPELLING;
        /* White space that folding made has no byte of its own. */
        if (spelt == text.data[at] || !ud_is_space(text.data[at])) {
            from += 1U + doubled;
        }
        at++;
    }
}

struct ud_source *ud_node_source(struct ud_arena *arena, const struct ud_node *scalar)
{
    if (!scalar->source) {
        return ud_source_new(arena, "udcompose", scalar->text);
    }
    struct ud_source *source = ud_source_new(arena, scalar->source->name, scalar->text);
    align(arena, source, scalar);
    return source;
}
