/* The rules for single fields of NodeConfig. */
#include "systems/al2023/nodeadm/nodeadm.h"

#include "finding/suggest.h"
#include "schema/formats.h"
#include "tree/field.h"
#include "tree/placeholder.h"
#include "tree/scalar.h"

void ud_rule_cluster_name(const struct ud_visit *visit)
{
    ud_check_cluster_name(ud_cluster_text_of(visit, UD_NODEADM_QUIRKS));
}

void ud_rule_endpoint(const struct ud_visit *visit)
{
    ud_check_cluster_endpoint(ud_cluster_text_of(visit, UD_NODEADM_QUIRKS));
}

void ud_rule_certificate(const struct ud_visit *visit)
{
    ud_check_cluster_ca(ud_cluster_text_of(visit, UD_NODEADM_QUIRKS));
}

void ud_rule_service_cidr(const struct ud_visit *visit)
{
    ud_check_cluster_cidr(ud_cluster_text_of(visit, UD_NODEADM_QUIRKS));
}

/* Whether `text` starts with USER:PASSWORD@. The colon of a placeholder parts nothing. */
static bool starts_with_password(ud_str text)
{
    size_t colon = UD_NOT_FOUND;
    for (size_t at = 0; at < text.size && !ud_is_one_of(text.data[at], "/ ,"); at++) {
        if (text.data[at] == '@' && colon != UD_NOT_FOUND && colon + 1 < at) {
            return true;
        }
        if (ud_str_starts(ud_str_from(text, at), UD_PLACEHOLDER_OPEN)) {
            at += strlen(UD_PLACEHOLDER_OPEN) - 1;
        } else if (text.data[at] == ':') {
            colon = ud_min(colon, at);
        }
    }
    return false;
}

static bool holds_password(const struct ud_entry *variable)
{
    ud_str text = variable->value->text;
    for (size_t at = 0; (at = ud_str_find(text, at, "://")) != UD_NOT_FOUND;) {
        at += strlen("://");
        if (starts_with_password(ud_str_from(text, at))) {
            return true;
        }
    }
    /* Go and curl take a proxy without its scheme. */
    return ud_str_in_nocase(variable->key->text, "http_proxy|https_proxy|all_proxy") &&
           starts_with_password(text);
}

/* Once for all the variables, as a proxy is given in four. */
void ud_rule_environment(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    UD_EACH_VALUE (service, visit->node) {
        UD_EACH_ENTRY (variable, ud_node_if(service, UD_MAP)) {
            if (holds_password(variable)) {
                ud_warning(cx, ud_unshown_place(cx->arena, variable->value),
                           UD_CODE("logged-password"),
                           "the URL in %s has a password, which nodeadm logs to the journal and "
                           "the serial console, and writes to a file that all users can read",
                           ud_key_show(cx, variable->key));
                ud_help(cx, "use a proxy that needs no password, or have a script write it to a "
                            "file of mode 0600 that the service names as its EnvironmentFile");
                return;
            }
        }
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
    if (!ud_is_made_of(name, UD_NAME_LETTERS, SIZE_MAX) || ud_is_digit(name.data[0])) {
        ud_warning(visit->cx, ud_node_place(visit->key), UD_CODE("ignored-setting"),
                   "systemd takes no variable named \"%s\"", ud_key_show(visit->cx, visit->key));
        ud_help(visit->cx, "write letters, digits and \"_\", and start with a letter");
    }
}

void ud_rule_variable_value(const struct ud_visit *visit)
{
    if (ud_str_contains(visit->node->text, "\n")) {
        ud_warning(visit->cx, ud_visit_place(visit), UD_CODE("bad-format"),
                   "%s holds a line break, which is hardly meant as part of a variable",
                   ud_visit_path(visit));
        ud_help(visit->cx, "remove it; a value from a file or a | block often ends with one");
    }
}

static bool is_absolute(ud_str text)
{
    return ud_str_starts(text, "/");
}

/* ADDRESS[:PORT][%INTERFACE][#NAME], as resolved.conf has it. */
static bool is_nameserver(ud_str text)
{
    text = ud_str_slice(text, 0, ud_skip_until(text, 0, "#%"));
    struct ud_url url;
    if (ud_parse_ip(NULL, text)) {
        return true;
    }
    return ud_parse_url(&url, text) && !url.scheme.size && !url.user.size && !url.path.size &&
           (ud_str_starts(url.host, "[") || ud_parse_ip(NULL, url.host));
}

static bool is_search_domain(ud_str text)
{
    ud_str_take(&text, "~");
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

static bool are_nameservers(ud_str text)
{
    return all_words(text, is_nameserver);
}

static bool are_search_domains(ud_str text)
{
    return all_words(text, is_search_domain);
}

const struct ud_text_format ud_nodeadm_mount_path = {is_absolute, "an absolute path",
                                                     "start it with \"/\"", .tolerated = true};
const struct ud_text_format ud_nodeadm_nameservers = {
    are_nameservers, "an IP address, so systemd-resolved drops it",
    .help = "write one IPv4 or IPv6 address in each item"};
const struct ud_text_format ud_nodeadm_search_domains = {
    are_search_domains, "a domain name", "write one domain in each item, such as corp.example",
    .tolerated = true};

void ud_rule_rlimit(const struct ud_visit *visit)
{
    bool negative = ud_node_number(visit->node) < 0;
    ud_expect_range(visit, !negative, "write 0 or more; 18446744073709551615 means no limit");
}
