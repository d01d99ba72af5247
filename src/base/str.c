#include "base/str.h"

bool ud_str_ends(ud_str text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && ud_str_is(ud_str_from(text, text.size - size), suffix);
}

bool ud_str_equal_nocase(ud_str a, ud_str b)
{
    if (a.size != b.size) {
        return false;
    }
    for (size_t i = 0; i < a.size; i++) {
        if (ud_lower(a.data[i]) != ud_lower(b.data[i])) {
            return false;
        }
    }
    return true;
}

bool ud_str_is_nocase(ud_str text, const char *word)
{
    return ud_str_equal_nocase(text, ud_str_of(word));
}

bool ud_str_starts_nocase(ud_str text, const char *prefix)
{
    return ud_str_is_nocase(ud_str_slice(text, 0, strlen(prefix)), prefix);
}

/* The rules ask this thousands of times, so it passes over `words` once. */
bool ud_str_in(ud_str text, const char *words)
{
    for (const char *word = ud_or(words, "");; word++) {
        size_t same = 0;
        while (same < text.size && word[same] == text.data[same] && word[same] != '\0' &&
               word[same] != '|') {
            same++;
        }
        if (same == text.size && (word[same] == '\0' || word[same] == '|')) {
            return true;
        }
        word = strchr(word + same, '|');
        if (!word) {
            return false;
        }
    }
}

size_t ud_str_find_char(ud_str text, size_t from, char c)
{
    const char *hit = from < text.size ? memchr(text.data + from, c, text.size - from) : NULL;
    return hit ? (size_t)(hit - text.data) : UD_NOT_FOUND;
}

/* Scans for the byte of `needle` that failed last, which is soon one that is rare in `text`. */
static size_t find(ud_str text, size_t from, ud_str needle)
{
    size_t anchor = 0;
    for (size_t at = from; at < text.size; at++) {
        at = ud_str_find_char(text, at + anchor, ud_str_at(needle, anchor));
        if (at == UD_NOT_FOUND) {
            break;
        }
        at -= anchor;
        anchor = 0;
        while (anchor < needle.size && needle.data[anchor] == ud_str_at(text, at + anchor)) {
            anchor++;
        }
        if (anchor == needle.size) {
            return at;
        }
    }
    return UD_NOT_FOUND;
}

size_t ud_str_find(ud_str text, size_t from, const char *needle)
{
    return find(text, from, ud_str_of(needle));
}

size_t ud_str_find_nocase(ud_str text, size_t from, const char *needle)
{
    char first = ud_lower(needle[0]);
    for (size_t at = from; at < text.size; at++) {
        if (ud_lower(text.data[at]) == first &&
            ud_str_starts_nocase(ud_str_from(text, at), needle)) {
            return at;
        }
    }
    return UD_NOT_FOUND;
}

size_t ud_str_find_non_ascii(ud_str text)
{
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= text.size; at += sizeof word) {
        memcpy(&word, text.data + at, sizeof word);
        if (word & UINT64_C(0x8080808080808080)) {
            break;
        }
    }
    for (; at < text.size; at++) {
        if ((unsigned char)text.data[at] >= 0x80) {
            return at;
        }
    }
    return UD_NOT_FOUND;
}

bool ud_str_contains(ud_str text, const char *needle)
{
    return ud_str_find(text, 0, needle) != UD_NOT_FOUND;
}

static bool any_passes(ud_str text, const char *texts, bool (*test)(ud_str text, ud_str one))
{
    ud_str rest = ud_str_of(texts);
    for (ud_str one; texts && ud_str_split(&one, &rest, '|');) {
        if (one.size <= text.size && test(text, one)) {
            return true;
        }
    }
    return false;
}

static bool holds(ud_str text, ud_str one)
{
    return find(text, 0, one) != UD_NOT_FOUND;
}

static bool starts_with(ud_str text, ud_str one)
{
    return ud_str_equal(ud_str_slice(text, 0, one.size), one);
}

static bool ends_with(ud_str text, ud_str one)
{
    return ud_str_equal(ud_str_from(text, text.size - one.size), one);
}

bool ud_str_in_nocase(ud_str text, const char *words)
{
    return any_passes(text, ud_or(words, ""), ud_str_equal_nocase);
}

bool ud_str_mentions(ud_str text, const char *texts)
{
    return any_passes(text, texts, holds);
}

bool ud_str_starts_any(ud_str text, const char *texts)
{
    return any_passes(text, texts, starts_with);
}

bool ud_str_ends_any(ud_str text, const char *texts)
{
    return any_passes(text, texts, ends_with);
}

size_t ud_str_count(ud_str text, char c)
{
    size_t count = 0;
    for (size_t at = 0; (at = ud_str_find_char(text, at, c)) != UD_NOT_FOUND; at++) {
        count++;
    }
    return count;
}

size_t ud_skip_set(ud_str text, size_t at, const char *set)
{
    while (at < text.size && ud_is_one_of(text.data[at], set)) {
        at++;
    }
    return at;
}

size_t ud_skip_until(ud_str text, size_t at, const char *set)
{
    while (at < text.size && !ud_is_one_of(text.data[at], set)) {
        at++;
    }
    return at;
}

size_t ud_skip_back(ud_str text, size_t at, const char *set)
{
    while (at > 0 && ud_is_one_of(ud_str_at(text, at - 1), set)) {
        at--;
    }
    return at;
}

bool ud_str_all_in(ud_str text, const char *set)
{
    return ud_skip_set(text, 0, set) == text.size;
}

bool ud_str_any_in(ud_str text, const char *set)
{
    return ud_skip_until(text, 0, set) < text.size;
}

bool ud_is_made_of(ud_str text, const char *set, size_t longest)
{
    return text.size > 0 && text.size <= longest && ud_str_all_in(text, set);
}

size_t ud_line_start(ud_str text, size_t at)
{
    ud_str before = ud_str_slice(text, 0, at);
    return before.size - ud_str_after_last(before, '\n').size;
}

size_t ud_line_end(ud_str text, size_t at)
{
    return ud_min(ud_str_find_char(text, at, '\n'), text.size);
}

ud_str ud_str_before(ud_str text, char c)
{
    return ud_str_slice(text, 0, ud_str_find_char(text, 0, c));
}

ud_str ud_str_after(ud_str text, char c)
{
    return ud_str_from(text, ud_str_before(text, c).size + 1);
}

ud_str ud_str_after_last(ud_str text, char c)
{
    size_t start = text.size;
    while (start > 0 && text.data[start - 1] != c) {
        start--;
    }
    return ud_str_from(text, start);
}

bool ud_str_take(ud_str *text, const char *prefix)
{
    if (!ud_str_starts(*text, prefix)) {
        return false;
    }
    *text = ud_str_from(*text, strlen(prefix));
    return true;
}

bool ud_str_take_sign(ud_str *text)
{
    return !ud_str_take(text, "+") && ud_str_take(text, "-");
}

ud_str ud_str_take_digits(ud_str *text)
{
    ud_str digits = ud_str_slice(*text, 0, ud_skip_set(*text, 0, UD_DIGITS));
    *text = ud_str_from(*text, digits.size);
    return digits;
}

bool ud_str_take_field(ud_str *text, const char *before, size_t width, uint64_t least,
                       uint64_t most)
{
    bool begun = ud_str_take(text, before);
    ud_str digits = ud_str_slice(*text, 0, width);
    *text = ud_str_from(*text, width);
    uint64_t number;
    return begun && digits.size == width && ud_str_to_u64(&number, digits) && number >= least &&
           number <= most;
}

ud_str ud_str_trim_start(ud_str text)
{
    size_t start = 0;
    while (start < text.size && ud_is_space(text.data[start])) {
        start++;
    }
    return ud_str_from(text, start);
}

ud_str ud_str_trim_end(ud_str text)
{
    while (text.size > 0 && ud_is_space(text.data[text.size - 1])) {
        text.size--;
    }
    return text;
}

ud_str ud_str_trim(ud_str text)
{
    return ud_str_trim_end(ud_str_trim_start(text));
}

ud_str ud_str_unquoted(ud_str text, const char *quotes)
{
    bool quoted = text.size > 1 && ud_is_one_of(text.data[0], quotes) &&
                  text.data[text.size - 1] == text.data[0];
    return ud_str_slice(text, quoted, text.size - quoted);
}

bool ud_str_is_blank(ud_str text)
{
    return ud_str_trim_start(text).size == 0;
}

bool ud_str_is_ascii(ud_str text)
{
    return ud_str_find_non_ascii(text) == UD_NOT_FOUND;
}

bool ud_str_is_printable(ud_str text, const char *also)
{
    for (size_t i = 0; i < text.size; i++) {
        if ((text.data[i] < ' ' || text.data[i] > '~') && !ud_is_one_of(text.data[i], also)) {
            return false;
        }
    }
    return true;
}

bool ud_str_split(ud_str *piece, ud_str *rest, char separator)
{
    if (!rest->data) {
        return false;
    }
    size_t end = ud_str_find_char(*rest, 0, separator);
    *piece = ud_str_slice(*rest, 0, end);
    *rest = end == UD_NOT_FOUND ? (ud_str){NULL, 0} : ud_str_from(*rest, end + 1);
    return true;
}

bool ud_str_next_line(ud_str *line, ud_str *rest)
{
    return rest->size > 0 && ud_str_split(line, rest, '\n');
}

const void *ud_row_named(const void *rows, size_t count, size_t row_size,
                         const char *const *first_member, ud_str word)
{
    for (size_t offset = 0; offset < count * row_size; offset += row_size) {
        const char *const *member = (const void *)((const char *)first_member + offset);
        if (*member && ud_str_in(word, *member)) {
            return (const char *)rows + offset;
        }
    }
    return NULL;
}

bool ud_str_to_u64(uint64_t *out, ud_str text)
{
    uint64_t number = 0;
    for (size_t i = 0; i < text.size; i++) {
        uint64_t digit = (uint64_t)(text.data[i] - '0');
        if (!ud_is_digit(text.data[i]) || number > (UINT64_MAX - digit) / 10) {
            return false;
        }
        number = number * 10 + digit;
    }
    *out = number;
    return text.size > 0;
}
