/* The rules for single fields of NodeConfig. */
#include "check/nodeadm/nodeadm.h"

#include "base/suggest.h"
#include "check/formats.h"
#include "format/base64.h"
#include "format/placeholder.h"
#include "format/scalar.h"

#define PEM_BEGIN "-----BEGIN CERTIFICATE-----"
#define PEM_END "-----END CERTIFICATE-----"
#define DESCRIBE "`aws eks describe-cluster` gives it as "

static void bad_format(const struct ud_visit *visit, ud_severity severity, const char *problem)
{
    ud_report(visit->cx, severity, ud_visit_place(visit), UD_CODE("bad-format"), "%s %s",
              ud_visit_path(visit), problem);
}

bool ud_explain_node_setting(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    bool labels = ud_str_in(visit->key->text, "labels|nodeLabels|node-labels");
    bool taints = ud_str_in(visit->key->text, "taints|nodeTaints|node-taints");
    if ((!labels && !taints) || !visit->parent->parent) {
        return false;
    }
    ud_report_unknown_key(visit, visit->policy->complete ? UD_ERROR : UD_WARNING);
    ud_help(cx, "add \"%s\" to spec.kubelet.flags",
            labels ? "--node-labels=KEY=VALUE" : "--register-with-taints=KEY=VALUE:EFFECT");
    return true;
}

static bool is_eks_name(ud_str name)
{
    bool valid = ud_is_alnum(ud_str_at(name, 0));
    for (size_t i = 1; i < name.size; i++) {
        valid &= ud_is_alnum(name.data[i]) || ud_is_one_of(name.data[i], "-_");
    }
    return valid;
}

void ud_rule_cluster_name(const struct ud_visit *visit)
{
    ud_str name = visit->node->text;
    if (ud_str_starts(name, "arn:")) {
        bad_format(visit, UD_WARNING, "is an ARN, where the cluster's name is wanted");
        ud_help(visit->cx, "write only what follows \"cluster/\"");
    } else if (ud_str_starts(name, "${")) {
        bad_format(visit, UD_WARNING, "looks like a variable, and nothing on the node fills it in");
        ud_help(visit->cx, "write the cluster's name, or a placeholder such as <ud:name>");
    } else if (!is_eks_name(name)) {
        bad_format(visit, UD_WARNING, "is not a name that EKS gives a cluster");
        ud_help(visit->cx, "write letters, digits, \"-\" and \"_\", with a letter or digit first; "
                           "a value from a file often ends with a line break");
    }
}

/* Whether a text that starts with `known` could start with `prefix`. */
static bool may_start(ud_str known, const char *prefix)
{
    return ud_str_starts_nocase(known, prefix) ||
           ud_str_equal_nocase(known, ud_str_slice(ud_str_of(prefix), 0, known.size));
}

void ud_rule_endpoint(const struct ud_visit *visit)
{
    ud_str text = visit->node->text;
    struct ud_url url;
    if (visit->node->pending) {
        ud_str known = ud_str_slice(text, 0, ud_str_find(text, 0, UD_PLACEHOLDER_OPEN));
        if (may_start(known, "https://") || may_start(known, "http://")) {
            return;
        }
    } else if (ud_parse_url(&url, text) && ud_str_is_nocase(url.scheme, "https")) {
        return;
    } else if (ud_parse_url(&url, text) && ud_str_is_nocase(url.scheme, "http")) {
        bad_format(visit, UD_WARNING,
                   "is http://, and the kubelet sends credentials only over TLS");
        ud_help(visit->cx, "write https://");
        return;
    }
    bad_format(visit, UD_ERROR, "is not an https:// URL");
    ud_help(visit->cx, "write https://HOST; " DESCRIBE "cluster.endpoint, with the https://");
}

void ud_rule_certificate(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    ud_str text = visit->node->text;
    ud_str pem;
    if (!ud_base64_decode(&pem, cx->arena, text)) {
        bad_format(visit, UD_ERROR, "is not base64");
        if (ud_str_contains(text, PEM_BEGIN)) {
            ud_help(cx, "encode the whole PEM text as base64; on a placeholder, add |base64");
        } else if (ud_str_contains(ud_str_trim(text), " ")) {
            ud_help(cx, "remove the spaces; to wrap it over lines, use a | block");
        } else {
            ud_help(cx, "write all of it, with its padding; " DESCRIBE "certificateAuthority.data");
        }
        return;
    }
    size_t begin = ud_str_find(pem, 0, PEM_BEGIN);
    if (begin != UD_NOT_FOUND && ud_str_find(pem, begin, PEM_END) != UD_NOT_FOUND) {
        return;
    }
    ud_warning(cx, ud_visit_place(visit), UD_CODE("not-a-certificate"),
               "%s does not decode to a PEM certificate", ud_visit_path(visit));
    if (ud_base64_decode(&pem, cx->arena, pem) && ud_str_contains(pem, PEM_BEGIN)) {
        ud_help(cx, "it is encoded twice: remove one base64");
    } else {
        ud_help(cx, "write the cluster's CA; " DESCRIBE "certificateAuthority.data");
    }
}

void ud_rule_service_cidr(const struct ud_visit *visit)
{
    struct ud_cidr cidr;
    if (!ud_parse_cidr(&cidr, visit->node->text)) {
        bad_format(visit, UD_ERROR, "is not a CIDR");
        ud_help(visit->cx, "write the cluster's service range as ADDRESS/LENGTH; " DESCRIBE
                           "kubernetesNetworkConfig");
    } else if (cidr.ip.size == 16 && !ud_str_contains(visit->node->text, "::/")) {
        bad_format(visit, UD_WARNING,
                   "does not end in \"::\", and nodeadm makes the DNS address by appending \"a\"");
        ud_help(visit->cx, "write the network's address so that it ends in \"::\"");
    }
}

void ud_rule_service_name(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    ud_str name = visit->key->text;
    const char *near = ud_nearest(cx->arena, name, "default|kubelet|containerd");
    bool suffixed = ud_str_ends(name, ".service");
    /* "container" and "kubelet2" may well be services; "Kubelet" and "defaults" are slips. */
    bool slip = near && !ud_str_is(name, near) &&
                (ud_str_is_nocase(name, near) || strcmp(near, "default") == 0);
    if (!suffixed && !slip) {
        return;
    }
    ud_warning(cx, ud_node_place(visit->key), UD_CODE("ignored-setting"),
               "nodeadm appends \".service\" to \"%s\", so no unit gets these variables",
               ud_key_show(cx, visit->key));
    if (suffixed) {
        ud_help(cx, "remove \".service\"");
    } else {
        ud_help(cx, "did you mean \"%s\"?", near);
    }
}

void ud_rule_variable_name(const struct ud_visit *visit)
{
    ud_str name = visit->key->text;
    bool valid = name.size > 0 && !ud_is_digit(name.data[0]);
    for (size_t i = 0; i < name.size; i++) {
        valid &= ud_is_alnum(name.data[i]) || name.data[i] == '_';
    }
    if (!valid) {
        ud_warning(visit->cx, ud_node_place(visit->key), UD_CODE("ignored-setting"),
                   "systemd takes no variable named \"%s\"", ud_key_show(visit->cx, visit->key));
        ud_help(visit->cx, "write letters, digits and \"_\", and start with a letter");
    }
}

/* nodeadm escapes only \ " and % when it writes the value into a file of systemd's. */
void ud_rule_variable_value(const struct ud_visit *visit)
{
    if (ud_str_contains(visit->node->text, "\n")) {
        bad_format(visit, UD_WARNING, "holds a line break, which ends the setting for systemd");
        ud_help(visit->cx, "remove it; a value from a file or a | block often ends with one");
    }
}

void ud_rule_mount_path(const struct ud_visit *visit)
{
    if (!ud_str_starts(visit->node->text, "/")) {
        bad_format(visit, UD_WARNING, "is not an absolute path");
        ud_help(visit->cx, "start it with \"/\"");
    }
}

/* ADDRESS[:PORT][%INTERFACE][#NAME], as resolved.conf has it. */
static bool is_nameserver(ud_str text)
{
    text = ud_str_slice(text, 0, ud_str_find_char(text, 0, '#'));
    text = ud_str_slice(text, 0, ud_str_find_char(text, 0, '%'));
    struct ud_url url;
    if (ud_parse_ip(NULL, text)) {
        return true;
    }
    return ud_parse_url(&url, text) && !url.scheme.size && !url.user.size && !url.path.size &&
           (ud_str_starts(url.host, "[") || ud_parse_ip(NULL, url.host));
}

static bool is_search_domain(ud_str text)
{
    text = ud_str_from(text, ud_str_starts(text, "~"));
    struct ud_url url;
    return ud_str_is(text, "*") ||
           (ud_parse_url(&url, text) && url.host.size == text.size && !ud_str_contains(text, ".."));
}

/* The items are joined with spaces, so one may hold several words. */
static bool all_words(ud_str text, bool (*accepts)(ud_str word))
{
    text = ud_str_trim(text);
    for (ud_str word; ud_str_split(&word, &text, ' ');) {
        if (word.size > 0 && !accepts(word)) {
            return false;
        }
    }
    return true;
}

void ud_rule_nameserver(const struct ud_visit *visit)
{
    if (!all_words(visit->node->text, is_nameserver)) {
        bad_format(visit, UD_ERROR, "is not an IP address, so systemd-resolved drops it");
        ud_help(visit->cx, "write one IPv4 or IPv6 address in each item");
    }
}

void ud_rule_search_domain(const struct ud_visit *visit)
{
    if (!all_words(visit->node->text, is_search_domain)) {
        bad_format(visit, UD_WARNING, "is not a domain name");
        ud_help(visit->cx, "write one domain in each item, such as corp.example");
    }
}

void ud_rule_rlimit(const struct ud_visit *visit)
{
    if (ud_node_number(visit->node) < 0) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("out-of-range"), "%s is out of range",
                 ud_visit_path(visit));
        ud_help(visit->cx, "write 0 or more; 18446744073709551615 means no limit");
    }
}
