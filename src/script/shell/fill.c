/* Writes values into sh and bash. The quoting decides bytes of user data, so it never changes. */
#include "script/shell/shell.h"

static bool is_safe(const struct ud_hole *hole)
{
    if (hole->placeholder.form != UD_PLACEHOLDER_VALUE || hole->context < UD_SH_ARITHMETIC) {
        return true;
    }
    /* With a value in the delimiter, nobody knows at plan which lines are commands. */
    if (hole->context == UD_SH_DELIMITER) {
        return false;
    }
    return !ud_hole_is_quoted(hole) || (hole->context < UD_SH_AFTER_BACKSLASH &&
                                        (hole->placeholder.last & UD_HARMLESS_FILTERS));
}

static struct ud_holes find(struct ud_cx *cx, struct ud_source *source)
{
    if (!ud_str_contains(source->text, UD_PLACEHOLDER_OPEN)) {
        return (struct ud_holes){.source = source};
    }
    struct ud_holes holes = ud_shell_read(cx, source, UD_SH_PLACEHOLDERS).holes;
    UD_EACH_AT (const struct ud_hole *, hole, holes.list) {
        if (!is_safe(hole)) {
            ud_fatal(cx, ud_at(source, hole->placeholder.start), UD_CODE("unsafe-placeholder"),
                     "the value %s cannot be quoted %s", ud_quoted(cx, hole->placeholder.name),
                     ud_shell_place_name(hole));
            ud_shell_help(cx, hole, false);
        } else {
            ud_shell_check_filter(cx, source, hole, false);
        }
    }
    return holes;
}

/* Puts a backslash before each of the `special` characters. */
static void write_escaped(struct ud_buf *out, ud_str text, const char *special)
{
    size_t written = 0;
    for (size_t at = 0; (at = ud_skip_until(text, at, special)) < text.size; at++) {
        ud_buf_add(out, ud_str_slice(text, written, at));
        ud_buf_putc(out, '\\');
        written = at;
    }
    ud_buf_add(out, ud_str_from(text, written));
}

static void write_value(struct ud_buf *out, const struct ud_hole *hole, ud_str text)
{
    bool bare = hole->context == UD_SH_WORD && (hole->placeholder.last & UD_LITERAL_FILTERS) &&
                text.size > 0;
    if (bare || !ud_hole_is_quoted(hole)) {
        ud_buf_add(out, text);
        return;
    }
    switch (hole->context) {
    case UD_SH_WORD:
    case UD_SH_WORD_TOUCHING:
        ud_shell_write_word(out, text);
        break;
    case UD_SH_SINGLE:
        ud_write_apostrophes_as(out, text, "'\\''");
        break;
    case UD_SH_DOUBLE:
    case UD_SH_DOUBLE_AFTER_NAME:
        /* An empty pair of quotes ends the name. */
        ud_buf_puts(out, ud_text_if(hole->context == UD_SH_DOUBLE_AFTER_NAME, "\"\""));
        write_escaped(out, text, "$`\\\"");
        break;
    case UD_SH_HEREDOC:
        write_escaped(out, text, "$`\\");
        break;
    default:
        ud_buf_add(out, text);
    }
}

/* A filled text, and where in it each hole's value was written. */
struct filled {
    const struct ud_holes *holes;
    const struct ud_span *spans;
    ud_str text;
    bool bash;
};

/* Whether the shell would drop a backslash and a line end that meet in or around `value`. */
static bool joins_lines(ud_str text, struct ud_heredoc_line line, struct ud_span value)
{
    size_t from = ud_max(value.start, line.start);
    size_t to = ud_min(value.end + 1, line.end);
    return ud_str_find_char(ud_str_slice(text, 0, to), from, '\n') != UD_NOT_FOUND;
}

/* dash 0.5.12 drops the first byte of a character outside ASCII if the line before it is the start
 * of the delimiter. */
static bool trips_dash(ud_str text, ud_str delimiter, struct ud_heredoc_line line,
                       struct ud_span value)
{
    size_t at = line.after_tabs;
    for (size_t i = 0; i < delimiter.size && ud_str_at(text, at) == delimiter.data[i]; i++) {
        at++;
    }
    return at > line.after_tabs && value.start <= at &&
           !ud_str_is_ascii(ud_str_slice(text, at, at + 1));
}

/* Judges the value of hole `index`, which touches `line`. */
static bool check_line(struct ud_cx *cx, const struct filled *filled, size_t index,
                       ud_str delimiter, struct ud_heredoc_line line)
{
    const struct ud_hole *hole = &filled->holes->list.items[index];
    struct ud_span value = filled->spans[index];
    const char *problem = NULL;
    const char *help = NULL;
    bool data = hole->placeholder.form == UD_PLACEHOLDER_VALUE &&
                !(hole->placeholder.filters & UD_FILTER_RAW);
    if (line.closes_at != UD_NOT_FOUND) {
        problem = "makes a line that would end the here-document around it";
        help = "give the here-document another delimiter";
    } else if (data && line.after_tabs > line.start && value.start < line.after_tabs) {
        problem = "puts a tab at the start of a line, where <<- would remove it";
        help = "write << in place of <<-";
    } else if (data && joins_lines(filled->text, line, value)) {
        problem = "leaves a backslash at the end of a line, which the here-document would remove";
        help = "assign it to a variable before the here-document";
    } else if (!filled->bash && trips_dash(filled->text, delimiter, line, value)) {
        problem = "makes a line that starts like the delimiter and goes on outside ASCII, which "
                  "dash damages";
        help = "start the delimiter with another character, such as _EOF";
    } else {
        return true;
    }
    ud_fatal(cx, ud_at(filled->holes->source, hole->placeholder.start), UD_CODE("unsafe-value"),
             "the value %s %s", ud_quoted(cx, hole->placeholder.name), problem);
    ud_help(cx, "%s, or add |base64 and decode it in the script", help);
    return false;
}

/* Reads the filled lines as the shell will, since a line can be made of values and their
 * neighbours together. */
static bool check_heredoc(struct ud_cx *cx, const struct filled *filled,
                          const struct ud_heredoc *heredoc)
{
    size_t next = heredoc->holes.start;
    size_t lead = filled->holes->list.items[next].placeholder.start - heredoc->body.start;
    size_t at = filled->spans[next].start - lead;
    while (next < heredoc->holes.end && at <= filled->text.size) {
        struct ud_heredoc_line line = ud_heredoc_line_at(heredoc, filled->text, at);
        for (size_t i = next; i < heredoc->holes.end && filled->spans[i].start <= line.end; i++) {
            if (!check_line(cx, filled, i, heredoc->delimiter, line)) {
                return false;
            }
            next += filled->spans[i].end <= line.end;
        }
        at = line.end + 1;
    }
    return true;
}

static bool runs_in_bash(ud_str text)
{
    text = ud_str_trim_start(text);
    return ud_str_starts(text, "#!") && ud_str_contains(ud_str_before(text, '\n'), "bash");
}

static struct ud_source *fill(struct ud_cx *cx, const struct ud_holes *holes,
                              const struct ud_filling *fillings)
{
    struct ud_splice splice = ud_splice_start(cx->arena, holes->source);
    struct ud_span *spans = UD_NEW_ARRAY(cx->arena, struct ud_span, holes->list.count);
    for (size_t i = 0; i < holes->list.count; i++) {
        const struct ud_hole *hole = &holes->list.items[i];
        ud_hole_replace(&splice, hole, &fillings[i]);
        spans[i].start = splice.out.size;
        write_value(&splice.out, hole, fillings[i].text);
        spans[i].end = splice.out.size;
    }
    struct ud_source *result = ud_splice_finish(&splice);
    bool bash = runs_in_bash(ud_str_from(result->text, holes->marker_size));
    struct filled filled = {holes, spans, result->text, bash};
    bool safe = true;
    for (size_t i = 0; i < holes->list.count; i++) {
        if (!ud_shell_check_filtered(cx, holes->source, &holes->list.items[i], fillings[i].text)) {
            safe = false;
            continue;
        }
        for (const struct ud_heredoc *heredoc = ud_shell_spot_of(&holes->list.items[i])->heredoc;
             heredoc && heredoc->holes.start == i; heredoc = heredoc->outer) {
            safe &= check_heredoc(cx, &filled, heredoc);
        }
    }
    return safe ? result : NULL;
}

const struct ud_language ud_language_shell = {find, fill};
