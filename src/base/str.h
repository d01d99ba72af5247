/* Views of bytes, and ASCII character classes that ignore the locale. */
#ifndef UD_BASE_STR_H
#define UD_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* May hold NUL, and need not end with one. */
typedef struct {
    const char *data;
    size_t size;
} ud_str;

#define UD_STR(literal) ((ud_str){"" literal, sizeof(literal) - 1})
#define UD_NOT_FOUND SIZE_MAX
#define UD_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define UD_DIGITS "0123456789"
#define UD_LOWER "abcdefghijklmnopqrstuvwxyz"
#define UD_UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define UD_LOWER_AND_DIGITS UD_LOWER UD_DIGITS
#define UD_ALPHANUMERICS UD_UPPER UD_LOWER_AND_DIGITS
/* Of a variable's name. */
#define UD_NAME_LETTERS UD_ALPHANUMERICS "_"
#define UD_QUOTES "\"'"
#define UD_BLANKS " \t"
#define UD_SPACES " \t\r\n"

static inline size_t ud_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t ud_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline const char *ud_or(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

/* For a piece of a message that is not always there. */
static inline const char *ud_text_if(bool wanted, const char *text)
{
    return wanted ? text : "";
}

static inline const char *ud_plural(size_t count)
{
    return ud_text_if(count != 1, "s");
}

static inline bool ud_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool ud_is_alpha(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool ud_is_alnum(char c)
{
    return ud_is_digit(c) || ud_is_alpha(c);
}

static inline bool ud_is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

/* Unlike strchr, never true of NUL. */
static inline bool ud_is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c) != NULL;
}

static inline char ud_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

/* -1 if `c` is no hex digit. */
static inline int ud_hex_value(char c)
{
    char lower = ud_lower(c);
    if (ud_is_digit(c)) {
        return c - '0';
    }
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* NULL gives the empty text. */
static inline ud_str ud_str_of(const char *text)
{
    return text ? (ud_str){text, strlen(text)} : UD_STR("");
}

/* NUL past the end. */
static inline char ud_str_at(ud_str text, size_t index)
{
    return index < text.size ? text.data[index] : '\0';
}

/* Both bounds are clamped, so UD_NOT_FOUND means "to the end". */
static inline ud_str ud_str_slice(ud_str text, size_t start, size_t end)
{
    end = ud_min(end, text.size);
    start = ud_min(start, end);
    return (ud_str){text.data ? text.data + start : "", end - start};
}

static inline ud_str ud_str_from(ud_str text, size_t start)
{
    return ud_str_slice(text, start, text.size);
}

static inline bool ud_str_equal(ud_str a, ud_str b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool ud_str_is(ud_str text, const char *word)
{
    return ud_str_equal(text, ud_str_of(word));
}

static inline bool ud_str_starts(ud_str text, const char *prefix)
{
    return ud_str_is(ud_str_slice(text, 0, strlen(prefix)), prefix);
}

static inline bool ud_starts_line(ud_str text, size_t at)
{
    return at == 0 || ud_str_at(text, at - 1) == '\n';
}

/* The first offset from `at` on whose byte is no letter, no digit and not in `also`. */
static inline size_t ud_skip_alnum(ud_str text, size_t at, const char *also)
{
    while (at < text.size && (ud_is_alnum(text.data[at]) || ud_is_one_of(text.data[at], also))) {
        at++;
    }
    return at;
}

/* Takes one byte of `set` off `*text`, if it starts with one. */
static inline bool ud_str_take_one(ud_str *text, const char *set)
{
    bool found = ud_is_one_of(ud_str_at(*text, 0), set);
    *text = ud_str_from(*text, found);
    return found;
}

bool ud_str_ends(ud_str text, const char *suffix);
bool ud_str_equal_nocase(ud_str a, ud_str b);
bool ud_str_is_nocase(ud_str text, const char *word);
bool ud_str_starts_nocase(ud_str text, const char *prefix);
/* Whether `text` is one of `words`, written "a|b|c". */
bool ud_str_in(ud_str text, const char *words);
bool ud_str_in_nocase(ud_str text, const char *words);

/* Each gives an offset at or after `from`, or UD_NOT_FOUND. */
size_t ud_str_find(ud_str text, size_t from, const char *needle);
size_t ud_str_find_nocase(ud_str text, size_t from, const char *needle);
size_t ud_str_find_char(ud_str text, size_t from, char c);
size_t ud_str_find_non_ascii(ud_str text);
bool ud_str_contains(ud_str text, const char *needle);
/* Whether one of `texts`, written "a|b|c", is somewhere in `text`; at its start; at its end. NULL
 * is no texts. */
bool ud_str_mentions(ud_str text, const char *texts);
bool ud_str_starts_any(ud_str text, const char *texts);
bool ud_str_ends_any(ud_str text, const char *texts);
size_t ud_str_count(ud_str text, char c);

/* The first offset from `at` on whose byte is not in `set`, or is in it; else the end. */
size_t ud_skip_set(ud_str text, size_t at, const char *set);
size_t ud_skip_until(ud_str text, size_t at, const char *set);
/* The start of the run of bytes in `set` that ends before `at`. */
size_t ud_skip_back(ud_str text, size_t at, const char *set);
/* Whether all bytes (none too) are in `set`; whether any is. */
bool ud_str_all_in(ud_str text, const char *set);
bool ud_str_any_in(ud_str text, const char *set);
/* One to `longest` bytes, all in `set`. */
bool ud_is_made_of(ud_str text, const char *set, size_t longest);

/* Of the line that holds `at`. Its end is its LF, or the end of the text. */
size_t ud_line_start(ud_str text, size_t at);
size_t ud_line_end(ud_str text, size_t at);

/* Around the first `c`: all of the text, and nothing, if there is none. */
ud_str ud_str_before(ud_str text, char c);
ud_str ud_str_after(ud_str text, char c);
/* All of the text if there is no `c`. */
ud_str ud_str_after_last(ud_str text, char c);
/* Takes `prefix` off `*text`, if it is there. */
bool ud_str_take(ud_str *text, const char *prefix);
/* Takes a leading "+" or "-" off `*text`; true if it was a minus. */
bool ud_str_take_sign(ud_str *text);
ud_str ud_str_take_digits(ud_str *text);
/* Takes `before`, then a number of `width` digits, as in a date. */
bool ud_str_take_field(ud_str *text, const char *before, size_t width, uint64_t least,
                       uint64_t most);

ud_str ud_str_trim_start(ud_str text);
ud_str ud_str_trim_end(ud_str text);
ud_str ud_str_trim(ud_str text);
/* Without the same byte of `quotes` at both ends, if it has that. */
ud_str ud_str_unquoted(ud_str text, const char *quotes);
bool ud_str_is_blank(ud_str text);
bool ud_str_is_ascii(ud_str text);
/* Whether each byte is from " " to "~", or in `also`. */
bool ud_str_is_printable(ud_str text, const char *also);

/* Takes the text before the next `separator` off `*rest`. As "a," has two pieces and "" has
 * one, the end is marked by rest->data becoming NULL. */
bool ud_str_split(ud_str *piece, ud_str *rest, char separator);
/* Takes the next line, without its LF, off `*rest`. A final LF starts no further line. */
bool ud_str_next_line(ud_str *line, ud_str *rest);

/* The first row of the array `rows` whose text `member` is `word`, or NULL. A member may give
 * several spellings, as "a|b". */
#define UD_ROW_NAMED(rows, member, word)                                                           \
    ud_row_named((rows), UD_COUNT(rows), sizeof *(rows), &(rows)[0].member, (word))

const void *ud_row_named(const void *rows, size_t count, size_t row_size,
                         const char *const *first_member, ud_str word);

/* Decimal digits alone; false on anything else, or on overflow. */
bool ud_str_to_u64(uint64_t *out, ud_str text);

#endif
