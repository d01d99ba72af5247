/* Small text formats, each read as the Go library behind Kubernetes reads it.
 * None reports anything, and every `out` may be NULL. */
#ifndef UD_SCHEMA_FORMATS_H
#define UD_SCHEMA_FORMATS_H

#include "base/buf.h"

#define UD_PEM_BEGIN "-----BEGIN CERTIFICATE-----"
#define UD_TAINT_EFFECTS "NoSchedule|PreferNoSchedule|NoExecute"
#define UD_LABEL_VALUE_HELP                                                                        \
    "write at most 63 of A-Z a-z 0-9 - _ . with a letter or digit at both ends"
#define UD_LABEL_KEY_HELP UD_LABEL_VALUE_HELP ", after an optional lower-case domain and \"/\""

struct ud_ip {
    /* 4 for dotted IPv4; 16 for any text with a colon. */
    size_t size;
    uint8_t bytes[16];
};

struct ud_cidr {
    /* As written: ud_cidr_network() clears the host bits. */
    struct ud_ip ip;
    unsigned prefix;
};

/* net.ParseIP: no leading zeros in IPv4, no zone, no brackets. */
bool ud_parse_ip(struct ud_ip *out, ud_str text);
bool ud_is_ip(ud_str text);
/* net.ParseCIDR. */
bool ud_parse_cidr(struct ud_cidr *out, ud_str text);
struct ud_ip ud_cidr_network(const struct ud_cidr *cidr);
/* Dotted, or the shortest IPv6 form (RFC 5952). */
void ud_ip_write(struct ud_buf *out, const struct ud_ip *ip);

/* time.ParseDuration, such as "1h30m" or "-1.5s". */
bool ud_parse_duration(int64_t *nanoseconds, ud_str text);
/* A Kubernetes quantity, such as "100m" or "1.5Gi". The number is for comparing, not output. */
bool ud_parse_quantity(double *out, ud_str text);
/* A decimal number with an optional sign, point and exponent; likewise for comparing. */
bool ud_parse_decimal(double *out, ud_str text);
/* strconv.ParseInt with base 0, so "0x1f", "017" and "1_000" too. */
bool ud_parse_go_int(int64_t *out, ud_str text);
/* strconv.ParseBool. */
bool ud_parse_go_bool(bool *out, ud_str text);
/* Such as "0-3,8"; the empty text is the empty set. */
bool ud_is_cpu_list(ud_str text);
/* RFC 3339, such as "2025-01-31T12:00:00Z". */
bool ud_is_timestamp(ud_str text);

/* Lower-case labels joined by dots, at most 253 bytes. */
bool ud_is_dns_subdomain(ud_str text);
/* An optional DNS subdomain and "/", then a name. Taints have such keys too. */
bool ud_is_label_key(ud_str text);
/* Empty, or at most 63 of A-Za-z0-9-_. with a letter or digit at both ends. */
bool ud_is_label_value(ud_str text);
/* Whether a kubelet refuses to put this key on its own node, as it does most of kubernetes.io. */
bool ud_is_restricted_label(ud_str key);

/* Views of the text, each empty when absent. */
struct ud_url {
    ud_str scheme;
    ud_str user;
    ud_str host; /* an IPv6 address keeps its brackets */
    ud_str port;
    ud_str path; /* with the query and fragment */
};

/* [SCHEME://][USER@]HOST[:PORT][PATH]. False if the host is empty or malformed, the port is no
 * number up to 65535, the scheme is there twice, or there is a space or control character. */
bool ud_parse_url(struct ud_url *out, ud_str text);

#endif
