#include "model/stale.h"

#include "base/base64.h"
#include "schema/formats.h"
#include "tree/field.h"

enum match { MATCHES, MAY_WORK, DIFFERS };

static enum match match_names(struct ud_arena *arena, ud_str given, ud_str real)
{
    (void)arena;
    return ud_str_equal(given, real) || !ud_is_eks_name(given) ? MATCHES : DIFFERS;
}

static bool is_host_of_eks(ud_str host)
{
    return ud_str_find_nocase(host, 0, ".eks.amazonaws.com") != UD_NOT_FOUND ||
           ud_str_find_nocase(host, 0, ".api.aws") != UD_NOT_FOUND;
}

/* EKS's host names start with the cluster's ID. Any other may be a proxy in front of one. */
static enum match match_endpoints(struct ud_arena *arena, ud_str given, ud_str real)
{
    (void)arena;
    struct ud_url ours;
    struct ud_url theirs;
    if (!ud_parse_url(&ours, given) || !ud_parse_url(&theirs, real) ||
        ud_str_equal_nocase(ours.host, theirs.host)) {
        return MATCHES;
    }
    bool same_id =
        ud_str_equal_nocase(ud_str_before(ours.host, '.'), ud_str_before(theirs.host, '.'));
    if (is_host_of_eks(theirs.host) && (same_id || !is_host_of_eks(ours.host))) {
        return MAY_WORK;
    }
    return DIFFERS;
}

/* The PEM text without its white space; empty if `text` is not base64. */
static ud_str bare_pem(struct ud_arena *arena, ud_str text)
{
    struct ud_buf bare = {.arena = arena};
    ud_str pem;
    bool decoded = ud_base64_decode(&pem, arena, text);
    for (size_t i = 0; decoded && i < pem.size; i++) {
        if (!ud_is_space(pem.data[i])) {
            ud_buf_putc(&bare, pem.data[i]);
        }
    }
    return ud_buf_str(&bare);
}

static bool next_certificate(ud_str *body, ud_str *rest)
{
    while (ud_str_split(body, rest, '-')) {
        if (body->size > 0 && !ud_str_in(*body, "BEGINCERTIFICATE|ENDCERTIFICATE")) {
            return true;
        }
    }
    return false;
}

/* Either may be a bundle, as while the CA is rotated. */
static enum match match_cas(struct ud_arena *arena, ud_str given, ud_str real)
{
    struct ud_table trusted = {0};
    ud_str rest = bare_pem(arena, given);
    if (rest.size == 0) {
        return MATCHES;
    }
    for (ud_str body; next_certificate(&body, &rest);) {
        ud_table_add(arena, &trusted, body);
    }
    size_t wanted = 0;
    size_t found = 0;
    rest = bare_pem(arena, real);
    for (ud_str body; next_certificate(&body, &rest); wanted++) {
        found += ud_table_has(&trusted, body);
    }
    if (found == wanted) {
        return MATCHES;
    }
    return found ? MAY_WORK : DIFFERS;
}

/* The DNS address is made by changing the last byte. */
static bool give_one_dns_address(const struct ud_ip *a, const struct ud_ip *b)
{
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size - 1) == 0;
}

static enum match match_cidrs(struct ud_arena *arena, ud_str given, ud_str real)
{
    (void)arena;
    struct ud_cidr ours;
    struct ud_cidr theirs;
    if (!ud_parse_cidr(&ours, given) || !ud_parse_cidr(&theirs, real)) {
        return MATCHES;
    }
    if (!give_one_dns_address(&ours.ip, &theirs.ip)) {
        return DIFFERS;
    }
    return ours.prefix == theirs.prefix ? MATCHES : MAY_WORK;
}

/* The address of the DNS service, not of a resolver of the user's own: it ends in 10, and is not
 * link-local, as that of NodeLocal DNSCache is. */
static enum match match_dns(struct ud_arena *arena, ud_str given, ud_str real)
{
    (void)arena;
    struct ud_ip ip;
    struct ud_cidr range;
    if (!ud_parse_ip(&ip, given) || !ud_parse_cidr(&range, real) || ip.bytes[ip.size - 1] != 10 ||
        ud_str_starts(given, "169.254.")) {
        return MATCHES;
    }
    return give_one_dns_address(&ip, &range.ip) ? MATCHES : MAY_WORK;
}

void ud_compare_cluster(struct ud_cx *cx, const struct ud_document *document,
                        const struct ud_cluster *given, bool sure)
{
    const struct ud_node *dns = given->dns_ips;
    if (ud_list_get(dns, 0)) {
        dns = ud_list_get(dns, 0);
    }
    const struct {
        const struct ud_node *node;
        const char *key;
        const char *name;
        enum match (*match)(struct ud_arena *arena, ud_str given, ud_str real);
        const char *effect; /* NULL if a difference may do no harm */
    } inputs[] = {
        {given->name, "name", "cluster name", match_names, "the cluster refuses the node's token"},
        {given->endpoint, "endpoint", "endpoint", match_endpoints, "the node does not reach it"},
        {given->ca, "ca", "CA", match_cas, "the node does not trust its API server"},
        {given->cidr, "cidr", "CIDR", match_cidrs, dns ? NULL : "pods get a wrong DNS address"},
        {dns, "cidr", "DNS address", match_dns, NULL},
    };
    for (size_t i = 0; i < UD_COUNT(inputs); i++) {
        const struct ud_node *node = inputs[i].node;
        const struct ud_node *real = ud_map_get(document->cluster, inputs[i].key);
        if (!real || !ud_node_is(node, UD_STRING)) {
            continue;
        }
        enum match match = inputs[i].match(cx->arena, node->text, real->text);
        if (match == MATCHES) {
            continue;
        }
        bool fails = match == DIFFERS && sure && inputs[i].effect;
        ud_report(cx, ud_error_if(fails), ud_unshown_place(cx->arena, node),
                  UD_CODE("stale-cluster"),
                  "this %s is not that of the cluster in the cluster file%s%s", inputs[i].name,
                  ud_text_if(fails, ", so "), ud_text_if(fails, inputs[i].effect));
        ud_help(cx, "if the nodes are for that cluster, compose again with --cluster FILE");
    }
}

struct ud_node *ud_text_at(struct ud_arena *arena, ud_str text, struct ud_place at)
{
    struct ud_node *node = ud_string_new(arena, ud_str_copy(arena, text));
    node->source = at.source;
    node->start = node->end = (uint32_t)at.offset;
    return node;
}
