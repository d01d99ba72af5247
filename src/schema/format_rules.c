/* The text formats that a row of any schema may name. */
#include "schema/schema.h"

#include "base/base64.h"
#include "schema/formats.h"

static bool is_line(ud_str text)
{
    return !ud_str_mentions(text, "\n|\r|\v|\f|\xC2\x85|\xE2\x80\xA8|\xE2\x80\xA9");
}

static bool is_hostname(ud_str text)
{
    ud_str rest = text;
    for (ud_str label; ud_str_split(&label, &rest, '.');) {
        if (!ud_is_made_of(label, UD_LOWER_AND_DIGITS "-", 63) || label.data[0] == '-') {
            return false;
        }
    }
    return text.size <= 253;
}

static bool is_percent(ud_str text)
{
    uint64_t number = 0;
    return ud_str_to_u64(&number, text) && number <= 100;
}

static bool is_cidr_list(ud_str text)
{
    bool valid = true;
    for (ud_str cidr; ud_str_split(&cidr, &text, ',');) {
        valid &= ud_parse_cidr(NULL, cidr);
    }
    return valid;
}

static bool is_clean_path(ud_str text)
{
    ud_str rest = ud_str_from(text, 1);
    bool clean = ud_str_starts(text, "/");
    for (ud_str step; text.size > 1 && ud_str_split(&step, &rest, '/');) {
        clean &= !ud_str_in(step, "|.|..");
    }
    return clean;
}

static bool is_duration(ud_str text)
{
    return ud_parse_duration(NULL, text);
}

static bool is_quantity(ud_str text)
{
    return ud_parse_quantity(NULL, text);
}

const struct ud_text_format ud_format_cidrs = {is_cidr_list, "a CIDR",
                                               .help = "write ADDRESS/LENGTH"};
const struct ud_text_format ud_format_clean_path = {
    is_clean_path, "a clean absolute path", .help = "start it with \"/\", and end it without one"};
const struct ud_text_format ud_format_cpu_list = {
    ud_is_cpu_list, "a list of CPUs",
    .help = "write numbers and ranges with no spaces, such as 0-1,4"};
const struct ud_text_format ud_format_duration = {
    is_duration, "a duration",
    .help = "write numbers with the units ms, s, m or h, such as 1h30m; a day is 24h"};
const struct ud_text_format ud_format_host_name = {
    is_hostname, "a host name",
    .help = "write words of a-z, 0-9 and \"-\" joined by dots, with no dot at the end"};
const struct ud_text_format ud_format_ip = {
    ud_is_ip, "an IP address",
    .help = "write one IPv4 or IPv6 address, with no port or prefix length"};
const struct ud_text_format ud_format_label_key = {ud_is_label_key, "a valid key",
                                                   .help = UD_LABEL_KEY_HELP};
const struct ud_text_format ud_format_label_value = {ud_is_label_value, "a valid value",
                                                     .help = UD_LABEL_VALUE_HELP};
const struct ud_text_format ud_format_line = {
    is_line, "one line",
    .help = "remove the line break; a value read from a file often ends with one"};
const struct ud_text_format ud_format_percent = {is_percent, "a percentage",
                                                 .help = "write a number from 0 to 100, without %"};
const struct ud_text_format ud_format_quantity = {
    is_quantity, "a quantity",
    .help = "write a number and one of m, k, M, G, T, Ki, Mi, Gi or Ti, with no \"B\""};
const struct ud_text_format ud_format_timestamp = {
    ud_is_timestamp, "a time", .help = "remove it, or write one such as 2025-01-31T12:00:00Z"};

void ud_report_format(const struct ud_visit *visit, ud_severity severity, const char *what)
{
    ud_report(visit->cx, severity, ud_visit_place(visit), UD_CODE("bad-format"), "%s is not %s",
              ud_visit_path(visit), what);
}

void ud_check_format(const struct ud_visit *visit, const struct ud_text_format *format)
{
    if (!ud_node_is(visit->node, UD_STRING) || format->accepts(visit->node->text)) {
        return;
    }
    ud_report_format(visit, ud_error_if(!format->tolerated), format->what);
    if (format->help) {
        ud_help(visit->cx, "%s", format->help);
    } else {
        ud_help(visit->cx, "make it %s", format->what);
    }
}

/* Unlike Go's decoder, Rust's skips no line break. */
static bool decode(ud_str *out, const struct ud_visit *visit)
{
    ud_str text = visit->node->text;
    bool decodes = ud_base64_decode(out, visit->cx->arena, text);
    if (decodes && is_line(text)) {
        return true;
    }
    ud_report_format(visit, UD_ERROR, decodes ? "base64 on one line" : "base64");
    ud_help(visit->cx, "encode it with base64 -w0, or write \"<ud:NAME|base64>\" and give the "
                       "plain text as a value");
    return false;
}

void ud_rule_base64(const struct ud_visit *visit)
{
    ud_str decoded;
    decode(&decoded, visit);
}

void ud_rule_pem(const struct ud_visit *visit)
{
    ud_str pem;
    if (decode(&pem, visit) && !ud_str_contains(pem, UD_PEM_BEGIN)) {
        ud_report(visit->cx, ud_error_if(!ud_str_is_blank(pem)), ud_visit_place(visit),
                  UD_CODE("not-a-certificate"), "%s does not decode to a PEM certificate",
                  ud_visit_path(visit));
        ud_help(visit->cx, "encode the text that starts with -----BEGIN CERTIFICATE----- once; "
                           "|base64 and the template ca-certificate do that for you");
    }
}

/* "aws:///zone/id" and "image:tag" are URLs too, of schemes with no rules. */
static bool has_other_scheme(ud_str text)
{
    ud_str scheme;
    ud_str_split(&scheme, &text, ':');
    return text.data && ud_is_made_of(scheme, UD_ALPHANUMERICS "+.-", SIZE_MAX) &&
           ud_is_alpha(scheme.data[0]) && !ud_str_in(scheme, "http|https");
}

void ud_rule_url(const struct ud_visit *visit)
{
    ud_str text = visit->node->text;
    if (!ud_parse_url(NULL, text) && !has_other_scheme(text)) {
        bool certain = text.size == 0 || ud_str_contains(ud_str_trim(text), " ");
        ud_report_format(visit, ud_error_if(certain), "a URL");
        ud_help(visit->cx, "write [SCHEME://]HOST[:PORT][/PATH], without spaces or line breaks");
    }
}
