/* Placeholders in TOML that is itself a YAML scalar, as containerd's is. To YAML that is plain
 * text, so a placeholder may stand anywhere in it, even where it keeps the TOML from parsing; only
 * its strings and comments are told apart. */
#include "script/script.h"

#include "tree/toml/scalar.h"
#include "tree/write.h"

enum context { BARE, BASIC, LITERAL };

static size_t add_hole(struct ud_cx *cx, struct ud_holes *holes, size_t at, enum context context)
{
    struct ud_placeholder found = ud_placeholder_at(holes->source->text, at);
    UD_PUSH(cx->arena, holes->list, (struct ud_hole){found, (int)context, NULL});
    if (context != BARE && (found.last & UD_LITERAL_FILTERS)) {
        ud_fatal(cx, ud_at(holes->source, at), UD_CODE("bad-placeholder"),
                 "|int and |bool give no number or boolean inside a string of this TOML");
        ud_help(cx, "remove the quotes around the placeholder, or the filter");
    }
    return found.end;
}

/* Returns the offset past the string that opens at `at`. */
static size_t scan_string(struct ud_cx *cx, struct ud_holes *holes, size_t at)
{
    ud_str text = holes->source->text;
    bool basic = text.data[at] == '"';
    const char *triple = basic ? "\"\"\"" : "'''";
    const char *close = ud_str_starts(ud_str_from(text, at), triple) ? triple : triple + 2;
    for (at += strlen(close); at < text.size && (close == triple || text.data[at] != '\n');) {
        ud_str rest = ud_str_from(text, at);
        /* A string of several lines may end in quotes of its own. */
        if (ud_str_starts(rest, close) && (close != triple || ud_str_at(rest, 3) != close[0])) {
            return at + strlen(close);
        }
        if (ud_str_starts(rest, UD_PLACEHOLDER_OPEN)) {
            at = add_hole(cx, holes, at, basic ? BASIC : LITERAL);
        } else {
            at += 1U + (basic && rest.data[0] == '\\');
        }
    }
    return at;
}

static struct ud_holes find(struct ud_cx *cx, struct ud_source *source)
{
    struct ud_holes holes = {.source = source};
    ud_str text = source->text;
    for (size_t at = 0; at < text.size;) {
        if (text.data[at] == '#') {
            at = ud_line_end(text, at);
        } else if (ud_is_one_of(text.data[at], "\"'")) {
            at = scan_string(cx, &holes, at);
        } else if (ud_str_starts(ud_str_from(text, at), UD_PLACEHOLDER_OPEN)) {
            at = add_hole(cx, &holes, at, BARE);
        } else {
            at++;
        }
    }
    return holes;
}

static bool fits_literal(ud_str text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\'' || ud_toml_is_control(text.data[i])) {
            return false;
        }
    }
    return true;
}

static struct ud_source *fill(struct ud_cx *cx, const struct ud_holes *holes,
                              const struct ud_filling *fillings)
{
    struct ud_filling *escaped = UD_NEW_ARRAY(cx->arena, struct ud_filling, holes->list.count);
    bool ok = true;
    for (size_t i = 0; i < holes->list.count; i++) {
        const struct ud_hole *hole = &holes->list.items[i];
        bool raw = hole->placeholder.filters & UD_FILTER_RAW;
        escaped[i] = fillings[i];
        if (!raw && hole->context == BASIC) {
            struct ud_buf quoted = {.arena = cx->arena};
            ud_write_quoted(&quoted, fillings[i].text, UD_TOML);
            escaped[i].text = ud_str_slice(ud_buf_str(&quoted), 1, quoted.size - 1);
        } else if (!raw && hole->context == LITERAL && !fits_literal(fillings[i].text)) {
            ud_fatal(cx, ud_at(holes->source, hole->placeholder.start), UD_CODE("unsafe-value"),
                     "the value %s holds what TOML's single quotes cannot",
                     ud_quoted(cx, hole->placeholder.name));
            ud_help(cx, "put this string in double quotes");
            ok = false;
        }
    }
    return ok ? ud_fill_as_is(cx, holes, escaped) : NULL;
}

const struct ud_language ud_language_toml_text = {find, fill};
