/* PowerShell splits text in two ways. In an expression every operator ends a token. Among the
 * arguments of a command a word runs on through quotes and "#". The first token of a statement
 * decides which. */
#include "script/powershell/powershell.h"

#include "base/limits.h"
#include "base/utf8.h"

enum mode { STATEMENT, EXPRESSION, ARGUMENTS };

struct level {
    enum mode mode;
    ud_str command;
    /* In @{ }, a line starts with a key. */
    bool table;
    bool wants_key;
};

struct reader {
    struct ud_arena *arena;
    ud_str text;
    size_t at;
    struct ud_powershell *script;
    struct level now;
    struct level outer[UD_MAX_DEPTH];
    size_t depth;
};

/* The size of the character at `at` if it is `ascii`, or from U+2000 + first to U+2000 + last. */
static size_t mark_at(ud_str text, size_t at, char ascii, unsigned first, unsigned last)
{
    if (ud_str_at(text, at) != '\xE2') {
        return ud_str_at(text, at) == ascii;
    }
    uint32_t code;
    size_t size = ud_utf8_decode(&code, text, at);
    return size && code >= 0x2000 + first && code <= 0x2000 + last ? size : 0;
}

size_t ud_powershell_quote(ud_str text, size_t at, bool single)
{
    if (single) {
        return mark_at(text, at, '\'', 0x18, 0x1B);
    }
    return mark_at(text, at, '"', 0x1C, 0x1E);
}

static size_t blank_at(ud_str text, size_t at)
{
    if (ud_str_at(text, at) == '\xC2') {
        return ud_is_one_of(ud_str_at(text, at + 1), "\xA0\x85") ? 2 : 0;
    }
    return ud_is_one_of(ud_str_at(text, at), "\t\f\v") ? 1 : mark_at(text, at, ' ', 0x00, 0x0A);
}

static bool ends_word(ud_str text, size_t at)
{
    return at >= text.size || blank_at(text, at) || ud_is_one_of(text.data[at], "\r\n&(),;{|}");
}

static bool sees(const struct reader *r, const char *prefix)
{
    return ud_str_starts(ud_str_from(r->text, r->at), prefix);
}

static bool sees_one_of(const struct reader *r, const char *set)
{
    return ud_is_one_of(ud_str_at(r->text, r->at), set);
}

static bool take(struct reader *r, const char *symbol)
{
    bool there = sees(r, symbol);
    if (there) {
        r->at += strlen(symbol);
    }
    return there;
}

static bool more(const struct reader *r)
{
    return r->at < r->text.size;
}

/* Moves past one byte, or past a placeholder, which stands in `context`. */
static void step(struct reader *r, enum ud_powershell_context context, void *detail)
{
    if (!sees(r, UD_PLACEHOLDER_OPEN)) {
        r->at += more(r);
        return;
    }
    struct ud_placeholder found = ud_placeholder_at(r->text, r->at);
    UD_PUSH(r->arena, r->script->holes.list, (struct ud_hole){found, (int)context, detail});
    r->at = found.end;
}

static void step_escaped(struct reader *r, enum ud_powershell_context context)
{
    take(r, "`");
    step(r, context, NULL);
}

/* Inside a string or word, PowerShell counts parentheses with no regard for quotes. */
static void step_expanding(struct reader *r, enum ud_powershell_context context)
{
    if (take(r, "$(")) {
        for (size_t open = 1; open > 0 && more(r); step(r, context, NULL)) {
            open += sees(r, "(");
            open -= sees(r, ")");
        }
    } else if (sees(r, "${")) {
        while (more(r) && !take(r, "}")) {
            step_escaped(r, context);
        }
    } else {
        step_escaped(r, context);
    }
}

static void never_closed(struct reader *r, size_t start)
{
    struct ud_holes *holes = &r->script->holes;
    r->script->unclosed = start;
    for (size_t i = holes->list.count; i-- > 0 && holes->list.items[i].placeholder.start > start;) {
        holes->list.items[i].context = UD_POWERSHELL_OTHER;
    }
}

/* False if no string starts here. */
static bool read_string(struct reader *r, bool joined)
{
    bool single = ud_powershell_quote(r->text, r->at, true) > 0;
    if (!ud_powershell_quote(r->text, r->at, single)) {
        return false;
    }
    struct ud_powershell_string *string = UD_NEW(r->arena, struct ud_powershell_string);
    *string = (struct ud_powershell_string){{r->at, r->at}, joined};
    r->at += ud_powershell_quote(r->text, r->at, single);
    while (more(r)) {
        size_t quote = ud_powershell_quote(r->text, r->at, single);
        if (quote) {
            size_t doubled = ud_powershell_quote(r->text, r->at + quote, single);
            r->at += quote + doubled;
            if (!doubled) {
                string->span.end = r->at;
                return true;
            }
        } else if (single) {
            step(r, UD_POWERSHELL_SINGLE, string);
        } else {
            step_expanding(r, UD_POWERSHELL_DOUBLE);
        }
    }
    never_closed(r, string->span.start);
    return true;
}

static bool read_here_string(struct reader *r)
{
    size_t start = r->at;
    bool single = ud_powershell_quote(r->text, start + 1, true) > 0;
    if (!sees(r, "@") || !ud_powershell_quote(r->text, start + 1, single)) {
        return false;
    }
    r->at += 1 + ud_powershell_quote(r->text, start + 1, single);
    while (more(r)) {
        size_t quote = ud_powershell_quote(r->text, r->at, single);
        if (quote && ud_is_one_of(r->text.data[r->at - 1], "\r\n") &&
            ud_str_at(r->text, r->at + quote) == '@') {
            r->at += quote + 1;
            return true;
        }
        if (single) {
            step(r, UD_POWERSHELL_SINGLE_HERE, NULL);
        } else {
            step_expanding(r, UD_POWERSHELL_DOUBLE_HERE);
        }
    }
    never_closed(r, start);
    return true;
}

/* Such as "-Name:" or "--flag=", which a quoted string may follow. */
static bool is_option_prefix(ud_str word)
{
    size_t name = ud_skip_set(word, 0, UD_ALPHANUMERICS "-_/");
    return name > 0 && ud_str_in(ud_str_from(word, name), "=|:");
}

static void read_placeholder(struct reader *r, bool starts_token)
{
    size_t end = ud_placeholder_at(r->text, r->at).end;
    bool before_operator =
        r->now.mode == EXPRESSION && ud_is_one_of(ud_str_at(r->text, end), "]+=");
    bool whole = starts_token && (ends_word(r->text, end) || before_operator);
    step(r, whole ? UD_POWERSHELL_BARE : UD_POWERSHELL_WORD, NULL);
}

static void read_word(struct reader *r)
{
    size_t start = r->at;
    bool first_hole = true;
    while (!ends_word(r->text, r->at)) {
        if (sees(r, UD_PLACEHOLDER_OPEN)) {
            ud_str before = ud_str_slice(r->text, start, r->at);
            read_placeholder(r, first_hole && (before.size == 0 || is_option_prefix(before)));
            first_hole = false;
        } else if (sees_one_of(r, "$`")) {
            step_expanding(r, UD_POWERSHELL_OTHER);
        } else if (!read_string(r, true)) {
            r->at++;
        }
    }
}

/* A variable, number, member, operator or any other single mark. */
static void read_operand(struct reader *r)
{
    if (sees(r, UD_PLACEHOLDER_OPEN)) {
        read_placeholder(r, r->at == 0 || ends_word(r->text, r->at - 1) ||
                                ud_is_one_of(r->text.data[r->at - 1], "=+["));
    } else if (sees(r, "${") || sees(r, "`")) {
        step_expanding(r, UD_POWERSHELL_OTHER);
    } else if (sees_one_of(r, UD_ALPHANUMERICS "$-")) {
        r->at = ud_skip_set(r->text, r->at + 1, UD_NAME_LETTERS ":");
    } else {
        r->at++;
    }
}

static bool starts_expression(const struct reader *r)
{
    size_t digits = ud_skip_set(r->text, r->at, UD_DIGITS);
    return r->now.wants_key || sees_one_of(r, "$[@-+!,") || sees(r, UD_PLACEHOLDER_OPEN) ||
           ud_powershell_quote(r->text, r->at, true) ||
           ud_powershell_quote(r->text, r->at, false) ||
           (digits > r->at && !ud_is_alpha(ud_str_at(r->text, digits)));
}

static void start_statement(struct reader *r)
{
    r->now.mode = STATEMENT;
    r->now.command = UD_STR("");
    r->now.wants_key = false;
}

static void read_token(struct reader *r)
{
    size_t start = r->at;
    bool leads = r->now.mode == STATEMENT && !starts_expression(r);
    if (r->now.mode == STATEMENT) {
        r->now.mode = leads ? ARGUMENTS : EXPRESSION;
    }
    if (sees_one_of(r, "&,>")) {
        r->at++;
    } else if (!read_here_string(r) && !read_string(r, false)) {
        if (r->now.mode == ARGUMENTS) {
            read_word(r);
        } else {
            read_operand(r);
        }
    }
    ud_str text = ud_str_slice(r->text, start, r->at);
    if (leads) {
        r->now.command = text;
    }
    UD_PUSH(r->arena, r->script->tokens,
            (struct ud_powershell_token){text, start, r->now.command, r->depth, leads});

    if ((leads && ud_str_in_nocase(text, "return|throw|exit")) ||
        (r->now.mode == EXPRESSION && ud_str_is(text, "="))) {
        start_statement(r);
    } else if (r->now.mode == ARGUMENTS && ud_str_is(text, "--%")) {
        while (more(r) && !sees_one_of(r, "\r\n")) {
            step(r, UD_POWERSHELL_OTHER, NULL);
        }
    }
}

/* Brackets deeper than the limit are only counted. */
static void open_bracket(struct reader *r, bool table)
{
    if (r->now.mode == STATEMENT) {
        r->now.mode = EXPRESSION;
    }
    if (r->depth < UD_MAX_DEPTH) {
        r->outer[r->depth] = r->now;
    }
    r->depth++;
    r->now = (struct level){STATEMENT, UD_STR(""), table, table};
}

static void close_bracket(struct reader *r)
{
    r->depth -= r->depth > 0;
    if (r->depth < UD_MAX_DEPTH) {
        r->now = r->outer[r->depth];
    }
}

static bool skip_blank_or_comment(struct reader *r)
{
    size_t start = r->at;
    if (take(r, "<#")) {
        r->at = ud_min(ud_str_find(r->text, r->at, "#>"), r->text.size);
        if (!take(r, "#>")) {
            r->script->unclosed = start;
        }
    } else if (sees(r, "#")) {
        r->at = ud_skip_until(r->text, start, "\r\n");
    } else if (!take(r, "`\n") && !take(r, "`\r\n")) {
        r->at += blank_at(r->text, start);
    }
    return r->at > start;
}

struct ud_powershell ud_powershell_read(struct ud_arena *arena, struct ud_source *source)
{
    struct ud_powershell script = {.holes = {.source = source}, .unclosed = UD_NOT_FOUND};
    struct reader r = {.arena = arena, .text = source->text, .script = &script};
    while (more(&r)) {
        if (skip_blank_or_comment(&r)) {
            continue;
        }
        if (take(&r, "&&") || take(&r, "|")) {
            start_statement(&r);
        } else if (take(&r, "\r") || take(&r, "\n") || take(&r, ";")) {
            start_statement(&r);
            r.now.wants_key = r.now.table;
        } else if (take(&r, "@{")) {
            open_bracket(&r, true);
        } else if (take(&r, "(") || take(&r, "{") || take(&r, "$(") || take(&r, "@(")) {
            open_bracket(&r, false);
        } else if (take(&r, ")") || take(&r, "}")) {
            close_bracket(&r);
        } else {
            read_token(&r);
        }
    }
    return script;
}
