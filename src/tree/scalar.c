#include "tree/scalar.h"

#include "base/utf8.h"

#include <inttypes.h>
#include <math.h>

enum { LONGEST_NUMBER = 400 };

static const char null_words[] = "|~|null|Null|NULL";
static const char core_booleans[] = "true|True|TRUE|false|False|FALSE";
static const char old_booleans[] = "yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF";
static const char infinities[] = ".inf|.Inf|.INF";
static const char not_numbers[] = ".nan|.NaN|.NAN";

static ud_str unsigned_part(ud_str text)
{
    return ud_str_from(text, ud_is_one_of(ud_str_at(text, 0), "+-"));
}

/* The offset past the digits of `base` that start at `at`. */
static size_t skip_digits(ud_str text, size_t at, int base, bool underscores)
{
    for (; at < text.size; at++) {
        int digit = ud_hex_value(text.data[at]);
        if ((digit < 0 || digit >= base) && !(underscores && text.data[at] == '_')) {
            break;
        }
    }
    return at;
}

static bool all_digits(ud_str text, int base, bool underscores)
{
    return text.size > 0 && skip_digits(text, 0, base, underscores) == text.size;
}

/* Takes a prefix such as 0x off `*digits`. */
static int take_base(ud_str *digits, enum ud_dialect dialect)
{
    if (digits->size < 2 || digits->data[0] != '0') {
        return 10;
    }
    /* YAML 1.1 has its prefixes in lower case, and no 0o; Go takes what its own literals allow. */
    bool python = dialect == UD_PYTHON;
    char mark = python ? digits->data[1] : ud_lower(digits->data[1]);
    if (mark == 'x' || mark == 'b' || (mark == 'o' && !python)) {
        *digits = ud_str_from(*digits, 2);
    }
    if (mark == 'x') {
        return 16;
    }
    return mark == 'b' ? 2 : 8;
}

/* The offset past groups such as ":30:05", which YAML 1.1 reads in base 60. */
static size_t skip_sixties(ud_str text, size_t at)
{
    while (ud_str_at(text, at) == ':') {
        size_t end = skip_digits(text, at + 1, 10, false);
        if (end != at + 2 && (end != at + 3 || text.data[at + 1] > '5')) {
            break;
        }
        at = end;
    }
    return at;
}

static size_t skip_exponent(ud_str text, size_t at, bool needs_sign)
{
    bool sign = ud_is_one_of(ud_str_at(text, at + 1), "+-");
    if (ud_lower(ud_str_at(text, at)) != 'e' || (needs_sign && !sign)) {
        return at;
    }
    size_t end = skip_digits(text, at + 1 + sign, 10, false);
    return end > at + 1 + sign ? end : at;
}

/* The offset past the "." at `at` and its digits, if there is one. */
static size_t skip_fraction(ud_str text, size_t at, bool underscores)
{
    return ud_str_at(text, at) == '.' ? skip_digits(text, at + 1, 10, underscores) : at;
}

static bool is_timestamp(ud_str text)
{
    if (skip_digits(text, 0, 10, false) != 4 || ud_str_at(text, 4) != '-') {
        return false;
    }
    size_t month = skip_digits(text, 5, 10, false);
    size_t day = skip_digits(text, month + 1, 10, false);
    if (month == 5 || month > 7 || ud_str_at(text, month) != '-' || day == month + 1 ||
        day > month + 3) {
        return false;
    }
    if (day == text.size) {
        return day == 10;
    }
    ud_str time = ud_str_trim_start(ud_str_from(text, day + 1));
    size_t hour = skip_digits(time, 0, 10, false);
    if (!ud_is_one_of(text.data[day], "Tt \t") || hour < 1 || hour > 2 ||
        skip_sixties(time, hour) != hour + 6) {
        return false;
    }
    ud_str zone = ud_str_trim_start(ud_str_from(time, skip_fraction(time, hour + 6, false)));
    size_t zone_hour = skip_digits(zone, 1, 10, false);
    return ud_str_in(zone, "|Z") || (ud_is_one_of(zone.data[0], "+-") && zone_hour > 1 &&
                                     zone_hour < 4 && skip_sixties(zone, zone_hour) == zone.size);
}

static enum ud_node_kind python_number(ud_str text)
{
    ud_str body = unsigned_part(text);
    ud_str digits = body;
    int base = take_base(&digits, UD_PYTHON);
    /* PyYAML takes .5, and not -.5. */
    bool bare_fraction = ud_str_at(text, 0) == '.' && ud_is_digit(ud_str_at(text, 1));
    if (!bare_fraction && !ud_is_digit(ud_str_at(body, 0))) {
        return UD_STRING;
    }
    size_t whole = skip_digits(body, 0, 10, true);
    size_t sixties = skip_sixties(body, whole);
    if (all_digits(digits, base, true) || (body.data[0] != '0' && sixties == body.size)) {
        return UD_INT;
    }
    size_t end = skip_fraction(body, sixties, true);
    /* A float needs its point, and one in base 60 has no exponent. */
    if (end > sixties && sixties == whole) {
        end = skip_exponent(body, end, true);
    }
    if (end > sixties && end == body.size) {
        return UD_FLOAT;
    }
    return is_timestamp(text) ? UD_DATE : UD_STRING;
}

static bool integer_of(struct ud_integer *out, ud_str text, enum ud_dialect dialect)
{
    ud_str digits = unsigned_part(text);
    uint64_t base = (uint64_t)take_base(&digits, dialect);
    uint64_t total = 0;
    for (ud_str group; ud_str_split(&group, &digits, ':');) {
        uint64_t number = 0;
        for (size_t i = 0; i < group.size; i++) {
            uint64_t digit = (uint64_t)ud_hex_value(group.data[i]);
            if (group.data[i] == '_') {
                continue;
            }
            if (digit >= base || number > (UINT64_MAX - digit) / base) {
                return false;
            }
            number = number * base + digit;
        }
        if (total > (UINT64_MAX - number) / 60) {
            return false;
        }
        total = total * 60 + number;
    }
    *out = (struct ud_integer){ud_str_at(text, 0) == '-' && total > 0, total};
    return true;
}

static double with_sign_of(ud_str text, double magnitude)
{
    return ud_str_at(text, 0) == '-' ? -magnitude : magnitude;
}

/* strtod would follow the locale of the program that links us. */
static double decimal_of(ud_str text)
{
    ud_str body = unsigned_part(text);
    double number = 0;
    double sixties = 0;
    int64_t exponent = 0;
    bool fraction = false;
    size_t at = 0;
    for (; at < body.size && ud_lower(body.data[at]) != 'e'; at++) {
        if (ud_is_digit(body.data[at])) {
            number = number * 10 + (body.data[at] - '0');
            exponent -= fraction;
        } else if (body.data[at] == ':') {
            sixties = (sixties + number) * 60;
            number = 0;
        }
        fraction |= body.data[at] == '.';
    }
    int64_t power = 0;
    for (size_t i = at + 1; i < body.size && power < LONGEST_NUMBER; i++) {
        if (ud_is_digit(body.data[i])) {
            power = power * 10 + (body.data[i] - '0');
        }
    }
    exponent += ud_str_at(body, at + 1) == '-' ? -power : power;
    double scale = 1;
    for (int64_t i = 0; i < LONGEST_NUMBER && i < imaxabs(exponent); i++) {
        scale *= 10;
    }
    if (number > 0) {
        number = exponent < 0 ? number / scale : number * scale;
    }
    return with_sign_of(text, sixties + number);
}

/* Go's YAML drops every underscore, then tries an integer and a float; what overflows is text. */
static enum ud_node_kind go_number(ud_str text, enum ud_dialect dialect)
{
    char plain[LONGEST_NUMBER];
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (size == sizeof plain) {
            return UD_STRING;
        }
        if (text.data[i] != '_') {
            plain[size++] = text.data[i];
        }
    }
    ud_str body = unsigned_part((ud_str){plain, size});
    ud_str digits = body;
    int base = take_base(&digits, dialect);
    struct ud_integer integer;
    if (all_digits(digits, base, false) && integer_of(&integer, (ud_str){plain, size}, dialect)) {
        return UD_INT;
    }
    size_t whole = skip_digits(body, 0, 10, false);
    size_t end = skip_fraction(body, whole, false);
    bool number = (whole > 0 || end > 1) && skip_exponent(body, end, false) == body.size;
    return number && isfinite(decimal_of(body)) ? UD_FLOAT : UD_STRING;
}

enum ud_node_kind ud_scalar_kind(ud_str text, enum ud_dialect dialect)
{
    char first = ud_str_at(text, 0);
    if (ud_is_digit(first) || ud_is_one_of(first, "+-.")) {
        if (ud_str_in(unsigned_part(text), infinities) || ud_str_in(text, not_numbers)) {
            return UD_FLOAT;
        }
        return dialect == UD_PYTHON ? python_number(text) : go_number(text, dialect);
    }
    if (text.size > strlen("false") || (text.size && !ud_is_one_of(ud_lower(first), "~ntfyo"))) {
        return UD_STRING;
    }
    if (ud_str_in(text, null_words)) {
        return UD_NULL;
    }
    bool boolean = ud_str_in(text, core_booleans) ||
                   (dialect != UD_CORE && ud_str_in(text, old_booleans)) ||
                   (dialect == UD_GO && ud_str_in(text, "y|Y|n|N"));
    return boolean ? UD_BOOL : UD_STRING;
}

bool ud_node_is_true(const struct ud_node *node)
{
    return ud_node_is(node, UD_BOOL) && (ud_is_one_of(ud_lower(ud_str_at(node->text, 0)), "ty") ||
                                         ud_str_is_nocase(node->text, "on"));
}

bool ud_node_integer(struct ud_integer *out, const struct ud_node *node)
{
    return ud_node_is(node, UD_INT) && integer_of(out, node->text, node->dialect);
}

bool ud_node_int64(int64_t *out, const struct ud_node *node)
{
    struct ud_integer integer;
    if (!ud_node_integer(&integer, node) || integer.magnitude - integer.negative > INT64_MAX) {
        return false;
    }
    *out = integer.negative ? -(int64_t)(integer.magnitude - 1) - 1 : (int64_t)integer.magnitude;
    return true;
}

double ud_node_number(const struct ud_node *node)
{
    struct ud_integer integer;
    if (ud_node_integer(&integer, node)) {
        return with_sign_of(node->text, (double)integer.magnitude);
    }
    if (ud_str_find_nocase(node->text, 0, "inf") != UD_NOT_FOUND) {
        return with_sign_of(node->text, (double)INFINITY);
    }
    if (ud_str_find_nocase(node->text, 0, "nan") != UD_NOT_FOUND) {
        return (double)NAN;
    }
    return decimal_of(node->text);
}

bool ud_is_json_number(ud_str text)
{
    ud_str body = ud_str_from(text, ud_str_at(text, 0) == '-');
    size_t end = skip_digits(body, 0, 10, false);
    if (end == 0 || (end > 1 && body.data[0] == '0')) {
        return false;
    }
    if (ud_str_at(body, end) == '.' && ud_is_digit(ud_str_at(body, end + 1))) {
        end = skip_digits(body, end + 1, 10, false);
    }
    return skip_exponent(body, end, false) == body.size;
}

bool ud_read_hex(uint32_t *out, ud_str text, size_t at, size_t digits)
{
    ud_str hex = ud_str_slice(text, at, at + digits);
    *out = 0;
    for (size_t i = 0; i < hex.size; i++) {
        *out = *out << 4 | (uint32_t)ud_hex_value(hex.data[i]);
    }
    return skip_digits(hex, 0, 16, false) == digits;
}

static bool code_unit(uint32_t *out, ud_str text, size_t at)
{
    return ud_str_starts(ud_str_from(text, at), "\\u") && ud_read_hex(out, text, at + 2, 4);
}

size_t ud_read_json_escape(uint32_t *code, ud_str text, size_t at)
{
    uint32_t next;
    if (!code_unit(code, text, at)) {
        return 0;
    }
    return code_unit(&next, text, at + 6) && ud_utf16_join(code, next) ? 12 : 6;
}
