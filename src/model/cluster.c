#include "model/cluster.h"

#include "base/base64.h"
#include "schema/formats.h"
#include "tree/placeholder.h"

#define PEM_END "-----END CERTIFICATE-----"
#define DESCRIBE "`aws eks describe-cluster` gives it as "

static void bad_format(const struct ud_cluster_text *text, ud_severity severity,
                       const char *problem, const char *help)
{
    ud_report(text->cx, severity, text->at, UD_CODE("bad-format"), "%s %s", text->subject, problem);
    ud_help(text->cx, "%s", help);
}

/* The AWS command and jq print these for a field that is not there. */
static bool warn_if_absent(const struct ud_cluster_text *text)
{
    if (!ud_str_in(text->node->text, "None|null")) {
        return false;
    }
    bad_format(text, UD_WARNING, "looks like what a query prints when it finds nothing",
               "check the command that gave it");
    return true;
}

bool ud_is_eks_name(ud_str name)
{
    return ud_is_alnum(ud_str_at(name, 0)) && ud_is_made_of(name, UD_ALPHANUMERICS "-_", SIZE_MAX);
}

void ud_check_cluster_name(struct ud_cluster_text name)
{
    ud_str text = name.node->text;
    if (warn_if_absent(&name)) {
        return;
    }
    if (name.quirks & UD_CLUSTER_NAME_IS_LABEL) {
        enum { LONGEST = 100 };
        if (!ud_is_eks_name(text) || text.size > LONGEST) {
            bool once_taken = text.size > 0 && ud_is_label_value(text);
            bad_format(&name, ud_error_if(!once_taken), "is not a cluster name that EKS gives",
                       "write 1 to 100 letters, digits, \"-\" and \"_\", with a letter or digit "
                       "first; only images from before 2025 take a \".\"");
        }
    } else if (ud_str_starts(text, "arn:")) {
        bad_format(&name, UD_WARNING, "is an ARN, where the cluster's name is wanted",
                   "write only what follows \"cluster/\"");
    } else if (ud_str_starts(text, "${")) {
        bad_format(&name, UD_WARNING, "looks like a variable, and nothing on the node fills it in",
                   "write the cluster's name, or a placeholder such as <ud:name>");
    } else if (!ud_is_eks_name(text)) {
        bad_format(&name, UD_WARNING, "is not a name that EKS gives a cluster",
                   "write letters, digits, \"-\" and \"_\", with a letter or digit first; "
                   "a value from a file often ends with a line break");
    }
}

/* Whether a text that starts with `known` could start with `prefix`. */
static bool may_start(ud_str known, const char *prefix)
{
    return ud_str_starts_nocase(known, prefix) ||
           ud_str_equal_nocase(known, ud_str_slice(ud_str_of(prefix), 0, known.size));
}

/* A URL or a host with dots, once the white space and the quotes around it are gone. */
static bool is_nearly_endpoint(ud_str text)
{
    struct ud_url url;
    text = ud_str_unquoted(ud_str_trim(text), UD_QUOTES);
    return ud_parse_url(&url, text) && (ud_str_is_nocase(url.scheme, "https") ||
                                        (url.scheme.size == 0 && ud_str_contains(url.host, ".")));
}

static void refuse_endpoint(const struct ud_cluster_text *endpoint)
{
    if (endpoint->quirks & UD_CLUSTER_HOST_ALONE) {
        bad_format(endpoint, UD_ERROR, "is not a host, HOST:PORT or a URL",
                   "give the cluster's private endpoint, such as 10.0.0.5:6443");
        return;
    }
    bool may_work = (endpoint->quirks & UD_CLUSTER_ENDPOINT_UNSURE) &&
                    (endpoint->node->pending || is_nearly_endpoint(endpoint->node->text));
    bad_format(endpoint, ud_error_if(!may_work), "is not an https:// URL",
               "write https://HOST; " DESCRIBE "cluster.endpoint, with the https://");
}

void ud_check_cluster_endpoint(struct ud_cluster_text endpoint)
{
    ud_str text = endpoint.node->text;
    bool takes_host = endpoint.quirks & (UD_CLUSTER_HOST_ALONE | UD_CLUSTER_SCHEME_OPTIONAL);
    if (endpoint.node->pending) {
        ud_str known = ud_str_slice(text, 0, ud_str_find(text, 0, UD_PLACEHOLDER_OPEN));
        if (!takes_host && !may_start(known, "https://") && !may_start(known, "http://")) {
            refuse_endpoint(&endpoint);
        }
        return;
    }
    struct ud_url url;
    if (!ud_parse_url(&url, text)) {
        refuse_endpoint(&endpoint);
        return;
    }
    if ((endpoint.quirks & UD_CLUSTER_HOST_ALONE) || (takes_host && !url.scheme.size)) {
        warn_if_absent(&endpoint);
    } else if (ud_str_is_nocase(url.scheme, "http") && !(endpoint.quirks & UD_CLUSTER_HTTPS_ONLY)) {
        bad_format(&endpoint, UD_WARNING,
                   "is http://, and the kubelet sends credentials only over TLS", "write https://");
    } else if (!ud_str_is_nocase(url.scheme, "https")) {
        refuse_endpoint(&endpoint);
    }
}

static bool decode_ca(ud_str *pem, const struct ud_cluster_text *ca)
{
    ud_str text = ca->node->text;
    if (!ud_base64_decode(pem, ca->cx->arena, text)) {
        const char *help =
            "write all of it, with its padding; " DESCRIBE "certificateAuthority.data";
        if (ud_str_contains(text, UD_PEM_BEGIN)) {
            help = "encode the whole PEM text as base64; on a placeholder, add |base64";
        } else if (ud_str_contains(ud_str_trim(text), " ")) {
            help = "remove the spaces; to wrap it over lines, use a | block";
        }
        bad_format(ca, UD_ERROR, "is not base64", help);
        return false;
    }
    if (pem->size == 0 && (ca->quirks & UD_CLUSTER_IN_A_CALL)) {
        bad_format(ca, UD_ERROR, "is empty",
                   "give the base64 of the PEM certificate, as a kubeconfig has it");
        return false;
    }
    if (((ca->quirks & UD_CLUSTER_CA_WITHOUT_LF) && ud_str_contains(text, "\n")) ||
        ((ca->quirks & UD_CLUSTER_CA_WITHOUT_CR) && ud_str_contains(text, "\r"))) {
        bad_format(ca, UD_ERROR, "is not base64 on one line",
                   "remove the line breaks, or encode it with base64 -w0");
        return false;
    }
    return true;
}

void ud_check_cluster_ca(struct ud_cluster_text ca)
{
    ud_str pem;
    if (!decode_ca(&pem, &ca)) {
        return;
    }
    size_t begin = ud_str_find(pem, 0, UD_PEM_BEGIN);
    if (begin != UD_NOT_FOUND && ud_str_find(pem, begin, PEM_END) != UD_NOT_FOUND) {
        return;
    }
    ud_warning(ca.cx, ca.at, UD_CODE("not-a-certificate"),
               "%s does not decode to a PEM certificate", ca.subject);
    if (ud_base64_decode(&pem, ca.cx->arena, pem) && ud_str_contains(pem, UD_PEM_BEGIN)) {
        ud_help(ca.cx, "it is encoded twice: remove one base64");
    } else {
        ud_help(ca.cx, "write the cluster's CA; " DESCRIBE "certificateAuthority.data");
    }
}

void ud_check_cluster_cidr(struct ud_cluster_text cidr)
{
    struct ud_cidr range;
    if (!ud_parse_cidr(&range, cidr.node->text)) {
        bad_format(&cidr, UD_ERROR, "is not a CIDR",
                   "write the cluster's service range as ADDRESS/LENGTH; " DESCRIBE
                   "kubernetesNetworkConfig");
    } else if ((cidr.quirks & UD_CLUSTER_APPENDS_TO_CIDR) && range.ip.size == 16 &&
               !ud_str_contains(cidr.node->text, "::/")) {
        bad_format(&cidr, UD_WARNING,
                   "does not end in \"::\", and the node makes the DNS address by appending \"a\"",
                   "write the network's address so that it ends in \"::\"");
    }
}
