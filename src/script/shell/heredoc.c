/* What lies between the shell's words: blanks, comments, line ends and here-documents. */
#include "script/shell/reader.h"

struct ud_heredoc *ud_sh_open_heredoc(struct ud_sh_reader *r, size_t at, bool strips_tabs)
{
    struct ud_heredoc *heredoc = UD_NEW(r->cx->arena, struct ud_heredoc);
    struct ud_shell_word word = ud_sh_read_word(r, UD_SH_ARGUMENT, UD_SH_DELIMITER);
    ud_str written = ud_str_slice(r->text, word.start, r->at);
    /* A delimiter is not expanded, so "$END" is those four characters. */
    struct ud_buf delimiter = {.arena = r->cx->arena};
    for (size_t i = 0; i < written.size; i++) {
        if (ud_str_starts(ud_str_from(written, i), "\\\n")) {
            i++;
        } else if (ud_is_one_of(written.data[i], "'\"\\")) {
            heredoc->quoted = true;
        } else if (!word.known) {
            ud_buf_putc(&delimiter, written.data[i]);
        }
    }
    r->disputed |= ud_str_mentions(written, "$'|$\"");
    heredoc->outer = r->in.heredoc;
    heredoc->at = at;
    heredoc->delimiter = word.known ? word.text : ud_buf_str(&delimiter);
    heredoc->strips_tabs = strips_tabs;
    heredoc->in_substitution = r->in.in_substitution;
    UD_PUSH(r->cx->arena, r->waiting, heredoc);
    return heredoc;
}

static size_t line_end(const struct ud_heredoc *heredoc, ud_str text, size_t at)
{
    while (at < text.size && text.data[at] != '\n') {
        at += text.data[at] == '\\' && !heredoc->quoted ? 2 : 1;
    }
    return ud_min(at, text.size);
}

static size_t past_continuations(const struct ud_heredoc *heredoc, ud_str text, size_t at)
{
    while (!heredoc->quoted && ud_str_at(text, at) == '\\' && ud_str_at(text, at + 1) == '\n') {
        at += 2;
    }
    return at;
}

struct ud_heredoc_line ud_heredoc_line_at(const struct ud_heredoc *heredoc, ud_str text,
                                          size_t start)
{
    struct ud_heredoc_line line = {start, start, line_end(heredoc, text, start), UD_NOT_FOUND};
    text = ud_str_slice(text, 0, line.end);
    size_t at = past_continuations(heredoc, text, start);
    while (heredoc->strips_tabs && ud_str_at(text, at) == '\t') {
        line.after_tabs = at + 1;
        at = past_continuations(heredoc, text, at + 1);
    }
    for (size_t i = 0; i < heredoc->delimiter.size; i++) {
        if (at == text.size || text.data[at] != heredoc->delimiter.data[i]) {
            return line;
        }
        at = past_continuations(heredoc, text, at + 1);
    }
    /* Inside $( ), bash also stops at a line that starts with the delimiter and has a ")". */
    if (at == text.size ||
        (heredoc->in_substitution && ud_str_find_char(text, at, ')') != UD_NOT_FOUND)) {
        line.closes_at = at;
    }
    return line;
}

static void read_body(struct ud_sh_reader *r, struct ud_heredoc *heredoc, size_t end)
{
    ud_str whole = r->text;
    size_t letters = r->letters.size;
    const struct ud_heredoc *outer = r->in.heredoc;
    heredoc->body = (struct ud_span){r->at, end};
    r->text = ud_str_slice(whole, 0, end);
    r->in.heredoc = heredoc;
    heredoc->python |= ud_shebang_is_python(ud_str_trim_start(ud_str_from(r->text, r->at)));
    heredoc->holes.start = r->out->holes.list.count;
    while (!ud_sh_done(r)) {
        if (heredoc->quoted) {
            ud_sh_read_literal(r, r->at + 1, UD_SH_QUOTED_HEREDOC);
        } else {
            ud_sh_read_expanding(r, UD_SH_HEREDOC);
        }
        r->letters.size = letters;
    }
    heredoc->holes.end = r->out->holes.list.count;
    r->in.heredoc = outer;
    r->text = whole;
}

static void read_heredoc(struct ud_sh_reader *r, struct ud_heredoc *heredoc)
{
    struct ud_heredoc_line line = {.closes_at = UD_NOT_FOUND};
    for (size_t at = r->at; at < r->text.size && line.closes_at == UD_NOT_FOUND;
         at = line.end + 1) {
        line = ud_heredoc_line_at(heredoc, r->text, at);
    }
    if (line.closes_at == UD_NOT_FOUND) {
        ud_sh_unclosed(r, heredoc->at, "here-document");
        read_body(r, heredoc, r->text.size);
        return;
    }
    read_body(r, heredoc, line.start);
    size_t letters = r->letters.size;
    ud_sh_read_literal(r, line.closes_at, UD_SH_DELIMITER);
    r->letters.size = letters;
    /* A value with a line break would take the ")" off this line, which then ends nothing. */
    ud_str rest = ud_str_slice(r->text, line.closes_at, line.end);
    r->disputed |= ud_str_contains(ud_str_before(rest, ')'), UD_PLACEHOLDER_OPEN);
    ud_sh_take(r, "\n");
}

void ud_sh_skip_blanks(struct ud_sh_reader *r)
{
    while (ud_sh_take(r, " ") || ud_sh_take(r, "\t") || ud_sh_take(r, "\\\n")) {
    }
    if (ud_sh_peek(r, 0) == '#') {
        r->at = ud_line_end(r->text, r->at);
    }
}

void ud_sh_skip_lines(struct ud_sh_reader *r)
{
    for (ud_sh_skip_blanks(r); !r->too_deep && ud_sh_take(r, "\n"); ud_sh_skip_blanks(r)) {
        for (size_t i = r->in.first_waiting; i < r->waiting.count && !r->too_deep; i++) {
            read_heredoc(r, r->waiting.items[i]);
        }
        r->waiting.count = r->in.first_waiting;
    }
}
