/* Values in PowerShell. Windows PowerShell 5.1 reads a script that has no BOM in the system's code
 * page, where bytes of UTF-8 turn into typographic quotes that end a string. So a value is always
 * written in ASCII: in single quotes if it can be, else in double quotes with escapes. */
#include "script/powershell/powershell.h"

#include "base/utf8.h"

/* The launch agent acts on its tags wherever they stand. */
static bool is_agent_tag(ud_str text, size_t at)
{
    static const char *const tags[] = {"powershell", "script", "persist", "detach", "runAs"};
    if (text.data[at] != '<') {
        return false;
    }
    ud_str name = ud_str_from(text, at + 1 + (ud_str_at(text, at + 1) == '/'));
    for (size_t i = 0; i < UD_COUNT(tags); i++) {
        if (ud_str_starts_nocase(name, tags[i])) {
            return true;
        }
    }
    return false;
}

static bool needs_escape(ud_str text, size_t at)
{
    return text.data[at] < ' ' || text.data[at] > '~' || is_agent_tag(text, at);
}

/* In a word that also holds a variable, PowerShell takes single-quoted braces for a format. */
static bool fits_single_quotes(ud_str text, bool joined)
{
    for (size_t i = 0; i < text.size; i++) {
        if (needs_escape(text, i) || (joined && ud_is_one_of(text.data[i], "{}"))) {
            return false;
        }
    }
    return true;
}

static void add_escape(struct ud_buf *out, uint32_t code)
{
    static const char letters[] = {['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    if (code < sizeof letters && letters[code]) {
        ud_buf_printf(out, "`%c", letters[code]);
    } else if (code > 0xFFFF) {
        add_escape(out, 0xD800 + ((code - 0x10000) >> 10));
        add_escape(out, 0xDC00 + (code & 0x3FF));
    } else {
        ud_buf_printf(out, "$([char]0x%X)", (unsigned)code);
    }
}

static void add_double_quoted(struct ud_buf *out, ud_str text)
{
    for (size_t at = 0; at < text.size;) {
        uint32_t code = 0xFFFD;
        size_t size = ud_utf8_decode(&code, text, at);
        if (needs_escape(text, at)) {
            add_escape(out, code);
        } else {
            ud_buf_puts(out, ud_text_if(ud_is_one_of(text.data[at], "`\"$"), "`"));
            ud_buf_putc(out, text.data[at]);
        }
        at += ud_max(size, 1);
    }
}

void ud_powershell_write_string(struct ud_buf *out, ud_str text)
{
    if (fits_single_quotes(text, false)) {
        ud_buf_putc(out, '\'');
        ud_write_apostrophes_as(out, text, "''");
        ud_buf_putc(out, '\'');
    } else {
        ud_buf_putc(out, '"');
        add_double_quoted(out, text);
        ud_buf_putc(out, '"');
    }
}

bool ud_powershell_check_value(struct ud_cx *cx, struct ud_place at, const char *name, ud_str text)
{
    const char *fault = NULL;
    if (ud_str_find_nocase(text, 0, "</powershell>") != UD_NOT_FOUND) {
        fault = "holds the tag that ends the script";
    } else if (ud_utf8_find_invalid(text) != UD_NOT_FOUND) {
        fault = "is not UTF-8, so no PowerShell string can hold it";
    } else {
        return true;
    }
    const char *subject = "this";
    if (name) {
        subject = ud_format(cx->arena, "the value %s", ud_quoted(cx, ud_str_of(name)));
    }
    ud_fatal(cx, at, UD_CODE("unsafe-value"), "%s %s", subject, fault);
    ud_help(cx, "add |base64, and decode it with [Convert]::FromBase64String()");
    return false;
}

static bool is_safe(const struct ud_hole *hole)
{
    unsigned last = hole->placeholder.last;
    return !ud_hole_is_quoted(hole) || hole->context == UD_POWERSHELL_BARE ||
           hole->context == UD_POWERSHELL_SINGLE || (last & UD_HARMLESS_FILTERS) ||
           (last == UD_FILTER_JSON && hole->context == UD_POWERSHELL_SINGLE_HERE);
}

static struct ud_holes find(struct ud_cx *cx, struct ud_source *source)
{
    static const char *const places[] = {
        [UD_POWERSHELL_DOUBLE] = "in double quotes",
        [UD_POWERSHELL_SINGLE_HERE] = "in a here-string",
        [UD_POWERSHELL_DOUBLE_HERE] = "in a here-string",
        [UD_POWERSHELL_WORD] = "in an unquoted word",
        [UD_POWERSHELL_OTHER] = "here",
    };
    struct ud_holes holes = ud_powershell_read(cx->arena, source).holes;
    UD_EACH_AT (const struct ud_hole *, hole, holes.list) {
        if (!is_safe(hole)) {
            ud_fatal(cx, ud_at(source, hole->placeholder.start), UD_CODE("unsafe-placeholder"),
                     "udcompose cannot quote the value %s for PowerShell %s",
                     ud_quoted(cx, hole->placeholder.name), places[hole->context]);
            ud_help(cx, "put it in single quotes, or assign it to a variable first and use that; "
                        "|raw writes it unquoted");
        }
    }
    return holes;
}

static void fill_hole(struct ud_splice *splice, const struct ud_hole *hole,
                      const struct ud_filling *filling)
{
    unsigned last = hole->placeholder.last;
    bool bare = ud_hole_is_quoted(hole) && hole->context == UD_POWERSHELL_BARE;
    bool literal = filling->text.size > 0 && (last & UD_LITERAL_FILTERS);
    ud_hole_replace(splice, hole, filling);
    if (bare && !literal) {
        ud_powershell_write_string(&splice->out, filling->text);
    } else if (ud_hole_is_quoted(hole) && hole->context == UD_POWERSHELL_SINGLE) {
        ud_write_apostrophes_as(&splice->out, filling->text, "''");
    } else {
        ud_buf_puts(&splice->out, ud_text_if(bare && last == UD_FILTER_BOOL, "$"));
        ud_buf_add(&splice->out, filling->text);
    }
}

/* Adds what was written between single quotes as it must stand between double ones. */
static void add_requoted(struct ud_buf *out, ud_str text)
{
    for (size_t at = 0; at < text.size; at++) {
        size_t quote = ud_powershell_quote(text, at, true);
        if (quote && ud_powershell_quote(text, at + quote, true)) {
            at += quote;
        } else if (ud_is_one_of(text.data[at], "`$") || ud_powershell_quote(text, at, false)) {
            ud_buf_putc(out, '`');
        }
        ud_buf_putc(out, text.data[at]);
    }
}

/* Turns a single-quoted string, with its `count` holes, into a double-quoted one. */
static void fill_requoted(struct ud_splice *splice, const struct ud_hole *holes,
                          const struct ud_filling *fillings, size_t count)
{
    struct ud_span span = ((const struct ud_powershell_string *)holes[0].detail)->span;
    ud_str text = splice->from->text;
    /* A typographic quote takes three bytes. */
    size_t closing = span.end - (text.data[span.end - 1] == '\'' ? 1 : 3);
    size_t from = span.start + ud_powershell_quote(text, span.start, true);
    ud_splice_replace(splice, span.start, from, NULL, (struct ud_place){0});
    ud_buf_putc(&splice->out, '"');
    for (size_t i = 0; i < count; i++) {
        ud_splice_replace(splice, from, holes[i].placeholder.start, NULL, (struct ud_place){0});
        add_requoted(&splice->out, ud_str_slice(text, from, holes[i].placeholder.start));
        ud_hole_replace(splice, &holes[i], &fillings[i]);
        if (ud_hole_is_quoted(&holes[i])) {
            add_double_quoted(&splice->out, fillings[i].text);
        } else {
            add_requoted(&splice->out, fillings[i].text);
        }
        from = holes[i].placeholder.end;
    }
    ud_splice_replace(splice, from, span.end, NULL, (struct ud_place){0});
    add_requoted(&splice->out, ud_str_slice(text, from, closing));
    ud_buf_putc(&splice->out, '"');
}

/* Fills the first of `left` holes, with any others in the same string. Returns how many. */
static size_t fill_next(struct ud_splice *splice, const struct ud_hole *holes,
                        const struct ud_filling *fillings, size_t left)
{
    if (holes[0].context != UD_POWERSHELL_SINGLE) {
        fill_hole(splice, holes, fillings);
        return 1;
    }
    const struct ud_powershell_string *string = holes[0].detail;
    size_t count = 0;
    bool fits = true;
    for (; count < left && holes[count].detail == string; count++) {
        fits = fits && (!ud_hole_is_quoted(&holes[count]) ||
                        fits_single_quotes(fillings[count].text, string->joined));
    }
    for (size_t i = 0; fits && i < count; i++) {
        fill_hole(splice, &holes[i], &fillings[i]);
    }
    if (!fits) {
        fill_requoted(splice, holes, fillings, count);
    }
    return count;
}

static struct ud_source *fill(struct ud_cx *cx, const struct ud_holes *holes,
                              const struct ud_filling *fillings)
{
    size_t count = holes->list.count;
    bool safe = true;
    for (size_t i = 0; i < count; i++) {
        struct ud_place at = ud_at(holes->source, holes->list.items[i].placeholder.start);
        safe &= ud_powershell_check_value(cx, fillings[i].origin.source ? fillings[i].origin : at,
                                          fillings[i].value, fillings[i].text);
    }
    if (!safe) {
        return NULL;
    }
    struct ud_splice splice = ud_splice_start(cx->arena, holes->source);
    for (size_t i = 0; i < count;) {
        i += fill_next(&splice, &holes->list.items[i], &fillings[i], count - i);
    }
    return ud_splice_finish(&splice);
}

const struct ud_language ud_language_powershell = {find, fill};
