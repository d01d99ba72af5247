/* The shell's words: quotes, escapes and expansions. */
#include "script/shell/reader.h"

bool ud_sh_descend(struct ud_sh_reader *r)
{
    if (r->depth >= UD_MAX_DEPTH && !r->too_deep) {
        ud_limit(r->cx, ud_at(r->out->holes.source, r->at), "128 levels of nesting in a script");
        r->too_deep = true;
    }
    r->depth += !r->too_deep;
    return !r->too_deep;
}

void ud_sh_unclosed(struct ud_sh_reader *r, size_t at, const char *what)
{
    /* Backticks are read without undoing their escapes, so what seems open there may not be. */
    if (!r->out->unclosed && !r->too_deep && r->in.imposed != UD_SH_BACKTICKS) {
        r->out->unclosed = what;
        r->out->unclosed_at = at;
    }
}

static void skip_continuations(struct ud_sh_reader *r)
{
    while (ud_sh_take(r, "\\\n")) {
    }
}

static void mark_expansion(struct ud_sh_reader *r)
{
    ud_buf_putc(&r->letters, '$');
    r->expands = true;
}

/* How far ahead of the reader the run of `set` ends that starts `ahead` of it. */
static size_t past(const struct ud_sh_reader *r, size_t ahead, const char *set)
{
    return ud_skip_set(r->text, r->at + ahead, set) - r->at;
}

static bool before_redirection(const struct ud_sh_reader *r)
{
    return ud_is_one_of(ud_str_at(r->text, r->at + past(r, 0, UD_DIGITS)), "<>");
}

static enum ud_shell_context settle(const struct ud_sh_reader *r, enum ud_shell_context context,
                                    bool after_name)
{
    if (context >= UD_SH_AFTER_BACKSLASH && r->in.imposed != UD_SH_DELIMITER) {
        return context;
    }
    if (r->in.imposed != UD_SH_WORD) {
        context = r->in.imposed;
    } else if (r->disputed) {
        context = UD_SH_DISPUTED;
    }
    if (context == UD_SH_WORD) {
        return after_name || before_redirection(r) ? UD_SH_WORD_TOUCHING : UD_SH_WORD;
    }
    if (!after_name || context == UD_SH_DELIMITER) {
        return context;
    }
    return context == UD_SH_DOUBLE ? UD_SH_DOUBLE_AFTER_NAME : UD_SH_AFTER_NAME;
}

/* Steps over a placeholder if one comes next, and records it. */
static bool take_hole(struct ud_sh_reader *r, enum ud_shell_context context)
{
    if (!ud_sh_is_placeholder(r, r->at)) {
        return false;
    }
    struct ud_shell_spot *spot = UD_NEW(r->cx->arena, struct ud_shell_spot);
    spot->heredoc = r->in.heredoc;
    spot->quoting = context;
    spot->around = r->in.around | (r->disputed ? UD_SH_IN_DOUBT : 0);
    spot->python = r->in.heredoc && r->in.heredoc->python &&
                   (context == UD_SH_HEREDOC || context == UD_SH_QUOTED_HEREDOC);
    struct ud_hole hole = {.placeholder = ud_placeholder_at(r->text, r->at), .detail = spot};
    r->at = hole.placeholder.end;
    hole.context = (int)settle(r, context, r->name_end == hole.placeholder.start);
    UD_PUSH(r->cx->arena, r->out->holes.list, hole);
    mark_expansion(r);
    return true;
}

static void take_letter(struct ud_sh_reader *r)
{
    ud_buf_putc(&r->letters, r->text.data[r->at++]);
}

void ud_sh_read_literal(struct ud_sh_reader *r, size_t end, enum ud_shell_context context)
{
    while (r->at < end && !ud_sh_done(r)) {
        if (!take_hole(r, context)) {
            take_letter(r);
        }
    }
}

/* At a backslash, which stays unless one of `escapable` (NULL: any character) follows. */
static void read_escape(struct ud_sh_reader *r, const char *escapable)
{
    r->at++;
    if (ud_sh_done(r) || ud_sh_take(r, "\n") || take_hole(r, UD_SH_AFTER_BACKSLASH)) {
        return;
    }
    if (escapable && !ud_is_one_of(ud_sh_peek(r, 0), escapable)) {
        ud_buf_putc(&r->letters, '\\');
    }
    take_letter(r);
}

static void close_with(struct ud_sh_reader *r, const char *symbol, size_t opened, const char *what)
{
    if (!ud_sh_take(r, symbol)) {
        ud_sh_unclosed(r, opened, what);
    }
}

static void read_single_quotes(struct ud_sh_reader *r)
{
    size_t opened = r->at++;
    ud_sh_read_literal(r, ud_str_find_char(r->text, r->at, '\''), UD_SH_SINGLE);
    close_with(r, "'", opened, "single quote");
}

static void read_double_quotes(struct ud_sh_reader *r)
{
    size_t opened = r->at++;
    while (!ud_sh_done(r) && ud_sh_peek(r, 0) != '"') {
        ud_sh_read_expanding(r, UD_SH_DOUBLE);
    }
    close_with(r, "\"", opened, "double quote");
}

static void read_dollar_quotes(struct ud_sh_reader *r)
{
    size_t opened = r->at++;
    while (!ud_sh_done(r) && ud_sh_peek(r, 0) != '\'') {
        if (ud_sh_peek(r, 0) == '\\') {
            read_escape(r, NULL);
        } else if (!take_hole(r, UD_SH_DOLLAR_QUOTES)) {
            r->at++;
        }
    }
    close_with(r, "'", opened, "single quote");
}

/* The outermost imposed context is the one to tell the user about, except that nothing is safe in
 * a delimiter, wherever that stands. Returns the frame to put back. */
static struct ud_sh_frame impose(struct ud_sh_reader *r, enum ud_shell_context context)
{
    struct ud_sh_frame outer = r->in;
    if (outer.imposed == UD_SH_WORD || context == UD_SH_DELIMITER) {
        r->in.imposed = context;
    }
    return outer;
}

static void read_backticks(struct ud_sh_reader *r)
{
    size_t opened = r->at++;
    size_t end = r->at;
    while (end < r->text.size && r->text.data[end] != '`') {
        end += r->text.data[end] == '\\' ? 2 : 1;
    }
    ud_str whole = r->text;
    size_t letters = r->letters.size;
    struct ud_sh_frame outer = r->in;
    if (outer.imposed != UD_SH_DELIMITER) {
        r->in.imposed = UD_SH_BACKTICKS;
    }
    r->text = ud_str_slice(whole, 0, end);
    r->in.around |= UD_SH_IN_BACKTICKS;
    ud_sh_read_substitution(r, opened, false);
    r->in = outer;
    r->text = whole;
    r->letters.size = letters;
    mark_expansion(r);
    close_with(r, "`", opened, "backtick");
}

static void read_dollar(struct ud_sh_reader *r, bool quoted);

/* Steps over one character, escape, quotation or expansion. */
static void read_piece(struct ud_sh_reader *r)
{
    switch (ud_sh_peek(r, 0)) {
    case '\\':
        read_escape(r, NULL);
        break;
    case '\'':
        read_single_quotes(r);
        break;
    case '"':
        read_double_quotes(r);
        break;
    case '$':
        read_dollar(r, false);
        break;
    default:
        ud_sh_read_expanding(r, UD_SH_WORD);
    }
}

/* After the first character of `pair`, up to and over the second that matches it. `evaluated` is
 * the bit of enum ud_shell_around for what is between them, or 0. */
static void read_brackets(struct ud_sh_reader *r, const char *pair, unsigned evaluated)
{
    size_t opened = r->at - 1;
    struct ud_sh_frame outer = impose(r, evaluated ? UD_SH_ARITHMETIC : UD_SH_WORD);
    r->in.around |= evaluated;
    size_t open = 1;
    while (open > 0 && !ud_sh_done(r)) {
        open += ud_sh_peek(r, 0) == pair[0];
        open -= ud_sh_peek(r, 0) == pair[1];
        read_piece(r);
    }
    r->in = outer;
    if (open > 0) {
        ud_sh_unclosed(r, opened, pair[0] == '(' ? "parenthesis" : "bracket");
    }
}

void ud_sh_may_change(struct ud_sh_reader *r, ud_str text)
{
    size_t start = ud_skip_until(text, 0, UD_NAME_LETTERS);
    while (start < text.size && ud_sh_keeps(r, 1)) {
        size_t end = ud_skip_set(text, start, UD_NAME_LETTERS);
        ud_table_add(r->cx->arena, &r->out->changed, ud_str_slice(text, start, end));
        start = ud_skip_until(text, end, UD_NAME_LETTERS);
    }
}

bool ud_sh_read_arithmetic(struct ud_sh_reader *r)
{
    size_t start = r->at;
    bool outermost = !(r->in.around & UD_SH_IN_ARITHMETIC);
    read_brackets(r, "()", UD_SH_IN_ARITHMETIC);
    if (outermost) {
        ud_sh_may_change(r, ud_str_slice(r->text, start, r->at));
    }
    return ud_sh_take(r, ")");
}

bool ud_sh_at_assignment(const struct ud_sh_reader *r)
{
    size_t name = past(r, 0, UD_NAME_LETTERS);
    char next = ud_sh_peek(r, name);
    return name > 0 &&
           (ud_is_one_of(next, "=[") || (next == '+' && ud_sh_peek(r, name + 1) == '='));
}

/* After "${": the bit of enum ud_shell_around for what follows the parameter, or 0. */
static unsigned around_operand(const struct ud_sh_reader *r, bool quoted)
{
    size_t ahead = past(r, ud_is_one_of(ud_sh_peek(r, 0), "!#@*?$-"), UD_NAME_LETTERS);
    if (ud_sh_peek(r, ahead) == '[') {
        ahead = past(r, ahead + 1, UD_NAME_LETTERS "@*$-");
        if (ud_sh_peek(r, ahead++) != ']') {
            return UD_SH_IN_SUBSCRIPT;
        }
    }
    bool colon = ud_sh_peek(r, ahead) == ':';
    if (ud_is_one_of(ud_sh_peek(r, ahead + colon), "-=?+")) {
        return quoted ? UD_SH_IN_QUOTED_BRACES : 0;
    }
    /* What is no pattern may be an offset, as in ${a:1}, which bash evaluates. */
    bool pattern =
        ud_is_one_of(ud_sh_peek(r, ahead), "#%/^,") && !ud_sh_is_placeholder(r, r->at + ahead);
    return pattern ? 0 : UD_SH_IN_ARITHMETIC;
}

/* After "${". In "${a:-it's}" the apostrophe is a letter, and in "${a#'}'}" it is a quote. */
static void read_braces(struct ud_sh_reader *r, size_t opened, bool quoted)
{
    size_t ahead = past(r, 0, UD_NAME_LETTERS ":");
    bool plain_apostrophes = quoted && ud_is_one_of(ud_sh_peek(r, ahead), "-=?+");
    struct ud_sh_frame outer = impose(r, UD_SH_BRACES);
    r->in.around |= around_operand(r, quoted);
    while (!ud_sh_done(r) && ud_sh_peek(r, 0) != '}') {
        if (plain_apostrophes && ud_sh_peek(r, 0) != '"') {
            ud_sh_read_expanding(r, UD_SH_DOUBLE);
        } else {
            read_piece(r);
        }
    }
    r->in = outer;
    close_with(r, "}", opened, "${");
}

static void read_name(struct ud_sh_reader *r)
{
    while (ud_is_one_of(ud_sh_peek(r, 0), UD_NAME_LETTERS)) {
        r->at++;
        skip_continuations(r);
    }
    r->name_end = r->at;
}

/* After a '$'; false if that is only a letter. */
static bool read_expansion(struct ud_sh_reader *r, size_t opened, bool quoted)
{
    char next = ud_sh_peek(r, 0);
    if (ud_sh_take(r, "(")) {
        skip_continuations(r);
        if (!ud_sh_take(r, "(") || !ud_sh_read_arithmetic(r)) {
            ud_sh_read_substitution(r, opened, true);
        }
    } else if (ud_sh_take(r, "{")) {
        read_braces(r, opened, quoted);
    } else if (ud_sh_take(r, "[")) {
        read_brackets(r, "[]", UD_SH_IN_ARITHMETIC);
    } else if (next == '\'' && !quoted) {
        read_dollar_quotes(r);
    } else if (ud_is_one_of(next, UD_DIGITS "$?#@*!-")) {
        r->at++;
    } else if (ud_is_one_of(next, UD_NAME_LETTERS)) {
        read_name(r);
    } else {
        return take_hole(r, UD_SH_AFTER_DOLLAR);
    }
    return true;
}

/* After the expansion that opened at `start`, and before its '$' is added to the letters. */
static void note_use(struct ud_sh_reader *r, size_t start, bool quoted)
{
    ud_str written = ud_str_slice(r->text, start + 1, r->at);
    bool braced = ud_str_starts(written, "{");
    size_t end = ud_skip_set(written, braced, UD_NAME_LETTERS);
    struct ud_shell_use use = {.name = ud_str_slice(written, braced, end),
                               .block = r->block,
                               .start = (uint32_t)start,
                               .letter = (uint32_t)r->letters.size,
                               .quoted = quoted,
                               .braced = braced,
                               .whole = end + braced == written.size};
    if (use.name.size == 0 || ud_is_digit(use.name.data[0]) || !ud_sh_keeps(r, 1)) {
        return;
    }
    UD_PUSH(r->cx->arena, r->out->uses, use);
    if (use.whole) {
        UD_PUSH(r->cx->arena, r->uses, use);
    } else if (ud_str_at(written, end + (ud_str_at(written, end) == ':')) == '=') {
        ud_sh_may_change(r, use.name);
    }
}

static void read_dollar(struct ud_sh_reader *r, bool quoted)
{
    if (!ud_sh_descend(r)) {
        return;
    }
    size_t opened = r->at++;
    size_t letters = r->letters.size;
    size_t uses = r->uses.count;
    skip_continuations(r);
    bool expanded = read_expansion(r, opened, quoted);
    r->letters.size = letters;
    r->uses.count = uses;
    note_use(r, opened, quoted);
    ud_buf_putc(&r->letters, '$');
    r->expands |= expanded;
    r->depth--;
}

void ud_sh_read_expanding(struct ud_sh_reader *r, enum ud_shell_context context)
{
    switch (ud_sh_peek(r, 0)) {
    case '\\':
        read_escape(r, "$`\"\\");
        break;
    case '`':
        read_backticks(r);
        break;
    case '$':
        read_dollar(r, true);
        break;
    default:
        ud_sh_read_literal(r, r->at + 1, context);
    }
}

static bool at_process_substitution(const struct ud_sh_reader *r)
{
    return ud_is_one_of(ud_sh_peek(r, 0), "<>") && ud_sh_peek(r, 1) == '(';
}

bool ud_sh_at_word(const struct ud_sh_reader *r)
{
    return !ud_sh_done(r) &&
           (!ud_is_one_of(ud_sh_peek(r, 0), " \t\n;&|()<>") || at_process_substitution(r));
}

bool ud_sh_take_keyword(struct ud_sh_reader *r, const char *word)
{
    size_t start = r->at;
    if (!ud_sh_take(r, word)) {
        return false;
    }
    skip_continuations(r);
    if (ud_sh_at_word(r)) {
        r->at = start;
    }
    return r->at != start;
}

/* After the "(" of NAME=( ). */
static void read_array(struct ud_sh_reader *r)
{
    size_t opened = r->at - 1;
    if (!ud_sh_descend(r)) {
        return;
    }
    size_t uses = r->uses.count;
    r->in.around &= ~(unsigned)UD_SH_IN_ASSIGNMENT;
    for (ud_sh_skip_lines(r); ud_sh_at_word(r); ud_sh_skip_lines(r)) {
        ud_sh_read_word(r, UD_SH_ELEMENT, UD_SH_WORD);
    }
    r->uses.count = uses;
    close_with(r, ")", opened, "parenthesis");
    r->depth--;
}

/* Steps over an array's name and its subscript, which bash evaluates as arithmetic. */
static void read_subscript(struct ud_sh_reader *r, enum ud_sh_place place)
{
    size_t name = place == UD_SH_ASSIGNABLE ? past(r, 0, UD_NAME_LETTERS) : 0;
    if (ud_sh_peek(r, name) == '[' && (name > 0 || place == UD_SH_ELEMENT)) {
        ud_sh_read_literal(r, r->at + name + 1, UD_SH_WORD);
        read_brackets(r, "[]", UD_SH_IN_SUBSCRIPT);
    }
}

/* Steps over what is part of a word although it starts with an operator's character. */
static bool read_parenthesised(struct ud_sh_reader *r, enum ud_sh_place place)
{
    char next = ud_sh_peek(r, 0);
    if (at_process_substitution(r)) {
        r->at += 2;
        ud_sh_read_substitution(r, r->at - 2, true);
        mark_expansion(r);
    } else if (ud_sh_take(r, "=(")) {
        ud_buf_putc(&r->letters, '=');
        read_array(r);
        mark_expansion(r);
    } else if (ud_is_one_of(next, "?*+@!") && ud_sh_peek(r, 1) == '(') {
        ud_sh_read_literal(r, r->at + 2, UD_SH_WORD);
        read_brackets(r, "()", 0);
    } else if (place == UD_SH_REGEX && ud_is_one_of(next, "(|")) {
        take_letter(r);
        if (next == '(') {
            read_brackets(r, "()", 0);
        }
    } else {
        return false;
    }
    return true;
}

/* Moves those from `first` on off the stack, into a word whose letters started at `letters`. */
static void take_uses(struct ud_sh_reader *r, struct ud_shell_word *word, size_t first,
                      size_t letters)
{
    word->use_count = (uint32_t)(r->uses.count - first);
    r->uses.count = first;
    if (word->use_count == 0) {
        return;
    }
    struct ud_shell_use *uses = UD_NEW_ARRAY(r->cx->arena, struct ud_shell_use, word->use_count);
    for (size_t i = 0; i < word->use_count; i++) {
        uses[i] = r->uses.items[first + i];
        uses[i].letter -= (uint32_t)letters;
    }
    word->uses = uses;
}

struct ud_shell_word ud_sh_read_word(struct ud_sh_reader *r, enum ud_sh_place place,
                                     enum ud_shell_context imposed)
{
    size_t start = r->at;
    size_t letters = r->letters.size;
    size_t uses = r->uses.count;
    bool outer_expands = r->expands;
    struct ud_sh_frame outer = impose(r, imposed);
    if (imposed == UD_SH_ARITHMETIC) {
        r->in.around |= UD_SH_IN_ARITHMETIC;
    } else if (imposed == UD_SH_DESCRIPTOR) {
        r->in.around |= UD_SH_IN_DESCRIPTOR;
    }
    r->expands = false;
    read_subscript(r, place);
    while (!ud_sh_done(r)) {
        char next = r->text.data[r->at];
        /* Most of a script is letters and digits, which need no further look. */
        if (ud_is_alnum(next) || (place == UD_SH_REGEX && next == '=')) {
            take_letter(r);
        } else if (!read_parenthesised(r, place)) {
            if (!ud_sh_at_word(r)) {
                break;
            }
            read_piece(r);
        }
    }
    struct ud_shell_word word = {.text = ud_str_slice(r->text, start, r->at),
                                 .start = (uint32_t)start,
                                 .end = (uint32_t)r->at,
                                 .known = !r->expands};
    take_uses(r, &word, uses, letters);
    ud_str decoded = ud_str_from(ud_buf_str(&r->letters), letters);
    if (!ud_str_equal(decoded, word.text)) {
        word.text = ud_str_copy(r->cx->arena, decoded);
    }
    r->letters.size = letters;
    r->expands = outer_expands;
    r->in = outer;
    return word;
}
