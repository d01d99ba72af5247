/* The formats of formats.h that name a place: addresses, networks and URLs. */
#include "schema/formats.h"

#include "tree/scalar.h"

static bool parse_ipv4(uint8_t bytes[4], ud_str text)
{
    size_t count = 0;
    for (ud_str piece; ud_str_split(&piece, &text, '.'); count++) {
        uint64_t octet;
        if (count == 4 || !ud_str_to_u64(&octet, piece) || octet > 255 ||
            (piece.size > 1 && piece.data[0] == '0')) {
            return false;
        }
        bytes[count] = (uint8_t)octet;
    }
    return count == 4;
}

/* The groups on one side of "::". Returns how many bytes they make, or UD_NOT_FOUND. */
static size_t parse_groups(uint8_t bytes[16], ud_str text, bool ends_address)
{
    size_t size = 0;
    if (text.size == 0) {
        return 0;
    }
    for (ud_str group; ud_str_split(&group, &text, ':'); size += 2) {
        if (ends_address && !text.data && size <= 12 && parse_ipv4(bytes + size, group)) {
            return size + 4;
        }
        uint32_t number;
        if (size == 16 || group.size < 1 || group.size > 4 ||
            !ud_read_hex(&number, group, 0, group.size)) {
            return UD_NOT_FOUND;
        }
        bytes[size] = (uint8_t)(number >> 8);
        bytes[size + 1] = (uint8_t)number;
    }
    return size;
}

static bool parse_ipv6(uint8_t bytes[16], ud_str text)
{
    size_t gap = ud_str_find(text, 0, "::");
    if (gap == UD_NOT_FOUND) {
        return parse_groups(bytes, text, true) == 16;
    }
    uint8_t tail[16] = {0};
    size_t before = parse_groups(bytes, ud_str_slice(text, 0, gap), false);
    size_t after = parse_groups(tail, ud_str_from(text, gap + 2), true);
    if (before == UD_NOT_FOUND || after == UD_NOT_FOUND || before + after >= 16) {
        return false;
    }
    memcpy(bytes + 16 - after, tail, after);
    return true;
}

bool ud_parse_ip(struct ud_ip *out, ud_str text)
{
    struct ud_ip ip = {.size = 4};
    bool valid = parse_ipv4(ip.bytes, text);
    if (!valid) {
        ip = (struct ud_ip){.size = 16};
        valid = parse_ipv6(ip.bytes, text);
    }
    if (valid && out) {
        *out = ip;
    }
    return valid;
}

bool ud_parse_cidr(struct ud_cidr *out, ud_str text)
{
    ud_str address;
    struct ud_ip ip;
    uint64_t prefix;
    if (!ud_str_split(&address, &text, '/') || !ud_parse_ip(&ip, address) ||
        !ud_str_to_u64(&prefix, text) || prefix > ip.size * 8) {
        return false;
    }
    if (out) {
        *out = (struct ud_cidr){ip, (unsigned)prefix};
    }
    return true;
}

struct ud_ip ud_cidr_network(const struct ud_cidr *cidr)
{
    struct ud_ip network = cidr->ip;
    for (size_t bit = cidr->prefix; bit < network.size * 8; bit++) {
        network.bytes[bit / 8] &= (uint8_t)(0xFFU ^ (0x80U >> bit % 8));
    }
    return network;
}

static unsigned group_of(const struct ud_ip *ip, size_t index)
{
    return (unsigned)ip->bytes[2 * index] << 8 | ip->bytes[2 * index + 1];
}

void ud_ip_write(struct ud_buf *out, const struct ud_ip *ip)
{
    if (ip->size == 4) {
        ud_buf_printf(out, "%d.%d.%d.%d", ip->bytes[0], ip->bytes[1], ip->bytes[2], ip->bytes[3]);
        return;
    }
    /* "::" stands for the first of the longest runs of zeros, and never for a single one. */
    size_t gap_end = UD_NOT_FOUND;
    size_t longest = 1;
    for (size_t i = 0, run = 0; i < 8; i++) {
        run = group_of(ip, i) ? 0 : run + 1;
        if (run > longest) {
            longest = run;
            gap_end = i + 1;
        }
    }
    for (size_t i = 0; i < 8;) {
        if (i + longest == gap_end) {
            ud_buf_puts(out, "::");
            i = gap_end;
        } else {
            ud_buf_printf(out, "%s%x", ud_text_if(i > 0 && i != gap_end, ":"), group_of(ip, i));
            i++;
        }
    }
}

static bool is_host(ud_str host)
{
    if (ud_str_starts(host, "[") && ud_str_ends(host, "]")) {
        ud_str inside = ud_str_slice(host, 1, host.size - 1);
        return ud_str_contains(inside, ":") && ud_is_ip(ud_str_before(inside, '%'));
    }
    for (size_t i = 0; i < host.size; i++) {
        char c = host.data[i];
        if (!ud_is_alnum(c) && !ud_is_one_of(c, "-._") && (unsigned char)c < 0x80) {
            return false;
        }
    }
    return host.size > 0;
}

static struct ud_url split_url(ud_str text)
{
    ud_str none = UD_STR("");
    struct ud_url url = {none, none, none, none, none};
    size_t at = ud_skip_alnum(text, 0, "+-.");
    if (ud_is_alpha(ud_str_at(text, 0)) && ud_str_starts(ud_str_from(text, at), "://")) {
        url.scheme = ud_str_slice(text, 0, at);
        text = ud_str_from(text, at + 3);
    }
    ud_str authority = ud_str_slice(text, 0, ud_skip_until(text, 0, "/?#"));
    url.path = ud_str_from(text, authority.size);
    url.host = ud_str_after_last(authority, '@');
    if (url.host.size < authority.size) {
        url.user = ud_str_slice(authority, 0, authority.size - url.host.size - 1);
    }
    /* A colon before "]" is one of an IPv6 address. */
    ud_str port = ud_str_after_last(url.host, ':');
    if (port.size < url.host.size && !ud_str_contains(port, "]")) {
        url.port = port;
        url.host.size -= port.size + 1;
    }
    return url;
}

bool ud_parse_url(struct ud_url *out, ud_str text)
{
    for (size_t i = 0; i < text.size; i++) {
        if ((unsigned char)text.data[i] <= ' ' || text.data[i] == '\x7f') {
            return false;
        }
    }
    struct ud_url url = split_url(text);
    uint64_t port = 0;
    /* As when https:// is put before an endpoint that has it already. */
    bool two_schemes = ud_str_in(url.host, "http|https") && ud_str_starts(url.path, "//");
    if (two_schemes || !is_host(url.host) || (url.port.size && !ud_str_to_u64(&port, url.port)) ||
        port > 65535) {
        return false;
    }
    if (out) {
        *out = url;
    }
    return true;
}

bool ud_is_ip(ud_str text)
{
    return ud_parse_ip(NULL, text);
}
