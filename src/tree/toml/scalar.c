#include "tree/toml/scalar.h"

#include "base/utf8.h"
#include "tree/placeholder.h"
#include "tree/read.h"
#include "tree/scalar.h"

bool ud_toml_fail(struct ud_toml_reader *r, const char *problem, const char *help)
{
    ud_report_syntax(r->cx, ud_at(r->source, r->at), "TOML", problem, help);
    return false;
}

void ud_toml_skip_blanks(struct ud_toml_reader *r)
{
    while (ud_toml_peek(r) == ' ' || ud_toml_peek(r) == '\t') {
        r->at++;
    }
}

bool ud_toml_skip_line_end(struct ud_toml_reader *r)
{
    size_t cr = ud_toml_peek(r) == '\r';
    bool found = ud_str_at(r->text, r->at + cr) == '\n';
    if (found) {
        r->at += cr + 1;
    }
    return found;
}

static bool read_code_point(struct ud_toml_reader *r, struct ud_buf *out, size_t digits)
{
    uint32_t code;
    if (!ud_read_hex(&code, r->text, r->at + 2, digits)) {
        return ud_toml_fail(r, "an escape with too few hex digits",
                            "write \\uXXXX or \\UXXXXXXXX, and a backslash as \\\\");
    }
    if (!ud_is_character(code)) {
        return ud_toml_fail(r, "an escape that names no character",
                            "write a character beyond U+FFFF as one \\UXXXXXXXX");
    }
    ud_utf8_encode(out, code);
    r->at += 2 + digits;
    return true;
}

/* A backslash that ends a line drops all the white space after it. */
static bool skip_joined_lines(struct ud_toml_reader *r)
{
    size_t backslash = r->at++;
    bool joined = false;
    for (ud_toml_skip_blanks(r); ud_toml_skip_line_end(r); ud_toml_skip_blanks(r)) {
        joined = true;
    }
    if (!joined) {
        r->at = backslash;
    }
    return joined;
}

static bool read_escape(struct ud_toml_reader *r, struct ud_buf *out, bool multiline)
{
    static const char letters[] = "\"\\bfnrte";
    char letter = ud_str_at(r->text, r->at + 1);
    if (letter == 'u' || letter == 'U') {
        return read_code_point(r, out, letter == 'u' ? 4 : 8);
    }
    if (letter == 'x' && r->options.lenient) {
        return read_code_point(r, out, 2);
    }
    if (ud_is_one_of(letter, letters) && (letter != 'e' || r->options.lenient)) {
        ud_buf_putc(out, "\"\\\b\f\n\r\t\033"[strchr(letters, letter) - letters]);
        r->at += 2;
        return true;
    }
    return (multiline && skip_joined_lines(r)) ||
           ud_toml_fail(r, "an unknown escape",
                        "write a backslash as \\\\, or put the text in single quotes");
}

static ud_str take_ordinary(struct ud_toml_reader *r, char quote)
{
    size_t start = r->at;
    for (char next = ud_toml_peek(r);
         next != quote && !ud_toml_is_control(next) && (next != '\\' || quote == '\'');
         next = ud_toml_peek(r)) {
        r->at++;
    }
    return ud_str_slice(r->text, start, r->at);
}

/* Whether the quotes at the cursor close a multi-line string. Two more may be part of its text. */
static bool take_quotes(struct ud_toml_reader *r, struct ud_buf *out, char quote)
{
    size_t count = 0;
    for (; count < 5 && ud_toml_peek(r) == quote; r->at++) {
        count++;
    }
    ud_buf_repeat(out, quote, count < 3 ? count : count - 3);
    return count >= 3;
}

static bool fail_in_string(struct ud_toml_reader *r, size_t start, bool multiline)
{
    if (r->at < r->text.size && !ud_toml_skip_line_end(r)) {
        return ud_toml_fail(r, "a control character in a string",
                            "write it as \\uXXXX, in double quotes");
    }
    r->at = start;
    return ud_toml_fail(r, "this string is never closed",
                        multiline ? "end it with the three quotes that it starts with"
                                  : "close it on this line; text of several lines goes between "
                                    "three quotes");
}

static bool read_string(struct ud_toml_reader *r, struct ud_node *node)
{
    size_t start = r->at;
    char quote = ud_toml_peek(r);
    bool multiline = ud_toml_sees_three_quotes(r);
    node->kind = UD_STRING;
    node->style = quote == '"' ? UD_STYLE_DOUBLE : UD_STYLE_SINGLE;
    r->at++;
    if (multiline) {
        r->at += 2;
        ud_toml_skip_line_end(r);
    }
    struct ud_buf out = {.arena = r->cx->arena};
    for (bool closed = false; !closed;) {
        ud_buf_add(&out, take_ordinary(r, quote));
        if (ud_toml_peek(r) == quote) {
            closed = !multiline || take_quotes(r, &out, quote);
            r->at += !multiline;
        } else if (ud_toml_peek(r) == '\\') {
            if (!read_escape(r, &out, multiline)) {
                return false;
            }
        } else if (multiline && ud_toml_skip_line_end(r)) {
            ud_buf_putc(&out, '\n');
        } else {
            return fail_in_string(r, start, multiline);
        }
    }
    node->text = ud_buf_str(&out);
    if (r->options.placeholders) {
        node->pending = (uint8_t)ud_pending_of(node->text);
    }
    return true;
}

/* One digit or more, with single underscores between them. */
static bool take_digits(ud_str *rest, const char *digits)
{
    do {
        if (!ud_str_take_one(rest, digits)) {
            return false;
        }
    } while (ud_str_take_one(rest, "_") || ud_is_one_of(ud_str_at(*rest, 0), digits));
    return true;
}

/* UD_INT, UD_FLOAT, or 0. */
static unsigned number_kind(ud_str word)
{
    static const char *const bases[][2] = {
        {"0x", "0123456789abcdefABCDEF"}, {"0o", "01234567"}, {"0b", "01"}};
    for (size_t i = 0; i < UD_COUNT(bases); i++) {
        ud_str digits = ud_str_from(word, 2);
        if (ud_str_starts(word, bases[i][0]) && take_digits(&digits, bases[i][1]) &&
            digits.size == 0) {
            return UD_INT;
        }
    }
    ud_str_take_one(&word, "+-");
    if (ud_str_in(word, "inf|nan")) {
        return UD_FLOAT;
    }
    if (!ud_str_take_one(&word, "0") && !take_digits(&word, UD_DIGITS)) {
        return 0;
    }
    if (word.size == 0) {
        return UD_INT;
    }
    bool valid = !ud_str_take_one(&word, ".") || take_digits(&word, UD_DIGITS);
    if (valid && ud_str_take_one(&word, "eE")) {
        ud_str_take_one(&word, "+-");
        valid = take_digits(&word, UD_DIGITS);
    }
    return valid && word.size == 0 ? UD_FLOAT : 0;
}

static bool take_date(ud_str *rest)
{
    static const uint64_t days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    uint64_t year = 0;
    uint64_t month = 1;
    ud_str date = *rest;
    if (!ud_str_take_field(rest, "", 4, 0, 9999) || !ud_str_take_field(rest, "-", 2, 1, 12)) {
        return false;
    }
    ud_str_to_u64(&year, ud_str_slice(date, 0, 4));
    ud_str_to_u64(&month, ud_str_slice(date, 5, 7));
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return ud_str_take_field(rest, "-", 2, 1, days[month - 1] + (leap && month == 2));
}

static bool take_hour_and_minute(ud_str *rest)
{
    return ud_str_take_field(rest, "", 2, 0, 23) && ud_str_take_field(rest, ":", 2, 0, 59);
}

static bool take_time(ud_str *rest)
{
    return take_hour_and_minute(rest) && ud_str_take_field(rest, ":", 2, 0, 60) &&
           (!ud_str_take(rest, ".") || ud_str_take_digits(rest).size > 0);
}

static bool is_date_or_time(ud_str word)
{
    if (ud_str_at(word, 2) == ':') {
        return take_time(&word) && word.size == 0;
    }
    if (!take_date(&word)) {
        return false;
    }
    if (word.size == 0) {
        return true;
    }
    if (!ud_str_take_one(&word, "Tt ") || !take_time(&word)) {
        return false;
    }
    return ud_str_in(word, "|Z|z") ||
           (ud_str_take_one(&word, "+-") && take_hour_and_minute(&word) && word.size == 0);
}

static ud_str bare_word(const struct ud_toml_reader *r)
{
    static const char marks[] = "_-+.:/%";
    ud_str rest = ud_str_from(r->text, r->at);
    size_t end = ud_skip_alnum(rest, 0, marks);
    /* A space may stand between a date and its time. */
    if (end == 10 && rest.data[4] == '-' && ud_str_at(rest, 10) == ' ' &&
        ud_is_digit(ud_str_at(rest, 11))) {
        end = ud_skip_alnum(rest, 11, marks);
    }
    return ud_str_slice(rest, 0, end);
}

static bool fail_bare(struct ud_toml_reader *r, ud_str word)
{
    if (ud_toml_sees(r, UD_PLACEHOLDER_OPEN)) {
        return ud_toml_fail(r, "a placeholder stands outside a string",
                            "put it in quotes; for a number or a boolean add |int or |bool, as in "
                            "\"<ud:NAME|int>\"");
    }
    if (word.size == 0) {
        return ud_toml_fail(r, "a value was expected",
                            "write text in quotes, a number, true, false, [...] or {...}, "
                            "starting on the line of its key");
    }
    return ud_toml_fail(r, "a value without quotes that is no number, boolean or date",
                        "put text in quotes; true and false are in lower case, and a number has "
                        "no leading zero");
}

bool ud_toml_read_scalar(struct ud_toml_reader *r, struct ud_node *node)
{
    if (ud_is_one_of(ud_toml_peek(r), "\"'")) {
        return read_string(r, node);
    }
    ud_str word = bare_word(r);
    unsigned kind = number_kind(word);
    if (ud_str_in(word, "true|false")) {
        kind = UD_BOOL;
    } else if (!kind && is_date_or_time(word)) {
        kind = UD_DATE;
    } else if (!kind) {
        return fail_bare(r, word);
    }
    node->kind = (enum ud_node_kind)kind;
    node->text = ud_str_copy(r->cx->arena, word);
    int64_t number;
    if (kind == UD_INT && !ud_node_int64(&number, node)) {
        return ud_toml_fail(r, "an integer that does not fit in 64 bits",
                            "write a smaller one, or put it in quotes");
    }
    r->at += word.size;
    return true;
}
