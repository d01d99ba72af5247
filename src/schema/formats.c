/* Numbers, times and Kubernetes names. Addresses and URLs are in formats_network.c. */
#include "schema/formats.h"

#include "tree/scalar.h"

struct decimal {
    ud_str whole;
    ud_str fraction;
};

/* False without a digit on either side of the point. */
static bool take_decimal(struct decimal *out, ud_str *text)
{
    *out = (struct decimal){ud_str_take_digits(text), UD_STR("")};
    if (ud_str_take(text, ".")) {
        out->fraction = ud_str_take_digits(text);
    }
    return out->whole.size > 0 || out->fraction.size > 0;
}

static double value_of(struct decimal decimal)
{
    double whole = 0;
    double fraction = 0;
    for (size_t i = 0; i < decimal.whole.size; i++) {
        whole = whole * 10 + (decimal.whole.data[i] - '0');
    }
    for (size_t i = decimal.fraction.size; i-- > 0;) {
        fraction = (fraction + (decimal.fraction.data[i] - '0')) / 10;
    }
    return whole + fraction;
}

/* In nanoseconds; 0 if it is no unit. */
static uint64_t take_time_unit(ud_str *text)
{
    static const struct unit {
        const char *names;
        uint64_t size;
    } units[] = {
        {"ns", 1},          {"us|\xC2\xB5s|\xCE\xBCs", 1000},
        {"ms", 1000000},    {"s", 1000000000},
        {"m", 60000000000}, {"h", 3600000000000},
    };
    size_t end = ud_skip_until(*text, 0, "." UD_DIGITS);
    const struct unit *unit = UD_ROW_NAMED(units, names, ud_str_slice(*text, 0, end));
    *text = ud_str_from(*text, end);
    return unit ? unit->size : 0;
}

bool ud_parse_duration(int64_t *nanoseconds, ud_str text)
{
    bool negative = ud_str_take_sign(&text);
    uint64_t total = 0;
    if (text.size == 0) {
        return false;
    }
    /* Only a bare 0 needs no unit. */
    if (ud_str_is(text, "0")) {
        text.size = 0;
    }
    while (text.size > 0) {
        struct decimal number;
        uint64_t whole = 0;
        bool has_digits = take_decimal(&number, &text);
        uint64_t unit = take_time_unit(&text);
        if (!has_digits || !unit || (number.whole.size && !ud_str_to_u64(&whole, number.whole)) ||
            whole > (INT64_MAX - total) / unit) {
            return false;
        }
        number.whole.size = 0;
        total += whole * unit + (uint64_t)(value_of(number) * (double)unit + 1e-3);
        if (total > INT64_MAX) {
            return false;
        }
    }
    if (nanoseconds) {
        *nanoseconds = negative ? -(int64_t)total : (int64_t)total;
    }
    return true;
}

/* Applies `suffix` if it is empty or such as "e-3". */
static bool apply_exponent(double *number, ud_str suffix)
{
    enum { PAST_ANY_DOUBLE = 700 };
    ud_str digits = ud_str_from(suffix, 1);
    bool negative = ud_str_take_sign(&digits);
    uint64_t count = 0;
    if (suffix.size && (ud_lower(suffix.data[0]) != 'e' || !ud_str_to_u64(&count, digits))) {
        return false;
    }
    for (uint64_t i = 0; i < count && i < PAST_ANY_DOUBLE; i++) {
        *number = negative ? *number / 10 : *number * 10;
    }
    return true;
}

static bool apply_quantity_suffix(double *number, ud_str suffix)
{
    static const struct scale {
        const char *name;
        double factor;
    } suffixes[] = {
        {"n", 1e-9},    {"u", 1e-6},    {"m", 1e-3},    {"k", 1e3},     {"M", 1e6},
        {"G", 1e9},     {"T", 1e12},    {"P", 1e15},    {"E", 1e18},    {"Ki", 0x1p10},
        {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40}, {"Pi", 0x1p50}, {"Ei", 0x1p60},
    };
    const struct scale *scale = UD_ROW_NAMED(suffixes, name, suffix);
    if (!scale) {
        return apply_exponent(number, suffix);
    }
    *number *= scale->factor;
    return true;
}

static bool parse_scaled(double *out, ud_str text, bool (*apply)(double *number, ud_str suffix))
{
    bool negative = ud_str_take_sign(&text);
    struct decimal decimal;
    if (!take_decimal(&decimal, &text)) {
        return false;
    }
    double number = value_of(decimal);
    bool valid = apply(&number, text);
    if (valid && out) {
        *out = negative ? -number : number;
    }
    return valid;
}

bool ud_parse_quantity(double *out, ud_str text)
{
    return parse_scaled(out, text, apply_quantity_suffix);
}

bool ud_parse_decimal(double *out, ud_str text)
{
    return parse_scaled(out, text, apply_exponent);
}

bool ud_parse_go_int(int64_t *out, ud_str text)
{
    /* Go's YAML hands its integers to strconv, but first drops underscores wherever they are. */
    struct ud_node node = {.kind = UD_INT, .dialect = UD_GO, .text = text};
    int64_t unwanted;
    ud_str_take_sign(&text);
    return ud_is_digit(ud_str_at(text, 0)) && !ud_str_in_nocase(text, "0x|0b|0o") &&
           !ud_str_ends(text, "_") && !ud_str_mentions(text, "__|:") &&
           ud_node_int64(out ? out : &unwanted, &node);
}

bool ud_parse_go_bool(bool *out, ud_str text)
{
    bool truth = ud_str_in(text, "1|t|T|true|True|TRUE");
    bool valid = truth || ud_str_in(text, "0|f|F|false|False|FALSE");
    if (valid && out) {
        *out = truth;
    }
    return valid;
}

bool ud_is_cpu_list(ud_str text)
{
    if (text.size == 0) {
        return true;
    }
    for (ud_str range; ud_str_split(&range, &text, ',');) {
        ud_str start;
        uint64_t first;
        uint64_t last;
        ud_str_split(&start, &range, '-');
        if (!ud_str_to_u64(&first, start) ||
            (range.data && (!ud_str_to_u64(&last, range) || last < first))) {
            return false;
        }
    }
    return true;
}

bool ud_is_timestamp(ud_str text)
{
    if (!ud_str_take_field(&text, "", 4, 0, 9999) || !ud_str_take_field(&text, "-", 2, 1, 12) ||
        !ud_str_take_field(&text, "-", 2, 1, 31) || !ud_str_take_field(&text, "T", 2, 0, 23) ||
        !ud_str_take_field(&text, ":", 2, 0, 59) || !ud_str_take_field(&text, ":", 2, 0, 59)) {
        return false;
    }
    if (ud_str_take_one(&text, ".,") && ud_str_take_digits(&text).size == 0) {
        return false;
    }
    return ud_str_is(text, "Z") ||
           (ud_str_take_one(&text, "+-") && ud_str_take_field(&text, "", 2, 0, 24) &&
            ud_str_take_field(&text, ":", 2, 0, 60) && text.size == 0);
}

/* As ud_is_made_of(), with a letter or digit at both ends. */
static bool is_word(ud_str text, const char *set, size_t longest)
{
    return ud_is_made_of(text, set, longest) && ud_is_alnum(text.data[0]) &&
           ud_is_alnum(text.data[text.size - 1]);
}

bool ud_is_dns_subdomain(ud_str text)
{
    bool valid = text.size > 0 && text.size <= 253;
    for (ud_str label; valid && ud_str_split(&label, &text, '.');) {
        valid = is_word(label, UD_LOWER_AND_DIGITS "-", SIZE_MAX);
    }
    return valid;
}

bool ud_is_label_value(ud_str text)
{
    return text.size == 0 || is_word(text, UD_ALPHANUMERICS "-_.", 63);
}

bool ud_is_label_key(ud_str text)
{
    ud_str name = text;
    if (ud_str_contains(text, "/") && ud_is_dns_subdomain(ud_str_before(text, '/'))) {
        name = ud_str_after(text, '/');
    }
    return name.size > 0 && ud_is_label_value(name);
}

static bool is_within(ud_str name, const char *domain)
{
    size_t size = strlen(domain);
    return ud_str_ends(name, domain) &&
           (name.size == size || ud_str_at(name, name.size - size - 1) == '.');
}

bool ud_is_restricted_label(ud_str key)
{
    ud_str prefix = ud_str_before(key, '/');
    return prefix.size < key.size &&
           (is_within(prefix, "kubernetes.io") || is_within(prefix, "k8s.io")) &&
           !is_within(prefix, "node.kubernetes.io") &&
           !is_within(prefix, "kubelet.kubernetes.io") &&
           !ud_str_in(key, "kubernetes.io/hostname|kubernetes.io/os|kubernetes.io/arch|"
                           "beta.kubernetes.io/os|beta.kubernetes.io/arch|"
                           "beta.kubernetes.io/instance-type|"
                           "topology.kubernetes.io/zone|topology.kubernetes.io/region|"
                           "failure-domain.beta.kubernetes.io/zone|"
                           "failure-domain.beta.kubernetes.io/region");
}
