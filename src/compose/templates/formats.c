/* The forms of the templates' inputs. */
#include "compose/templates/inputs.h"

#include "systemd/unit.h"

#define HOST_BYTES UD_ALPHANUMERICS "._-"
#define PATH_BYTES HOST_BYTES "/"

static bool is_word(ud_str text)
{
    return ud_has_no_control(text) && !ud_str_contains(text, " ");
}

static bool is_proxy_url(ud_str text)
{
    size_t scheme = ud_skip_set(text, 0, UD_LOWER_AND_DIGITS);
    ud_str rest = ud_str_from(text, scheme);
    return scheme > 0 && ud_str_starts(rest, "://") && rest.size > 3 && ud_str_is_ascii(text) &&
           !ud_str_any_in(text, "'\\");
}

static bool is_host_list(ud_str text)
{
    return ud_str_all_in(text, UD_ALPHANUMERICS "[].,:/*_-");
}

static bool is_no_url(ud_str text)
{
    return is_word(text) && !ud_str_contains(text, "/");
}

/* The end of HOST[:PORT] at the start of `text`, or 0. */
static size_t host_end(ud_str text, bool ipv6)
{
    size_t end = 0;
    if (ud_is_alnum(ud_str_at(text, 0))) {
        end = ud_skip_set(text, 0, HOST_BYTES);
    } else if (ipv6 && ud_str_starts(text, "[")) {
        size_t close = ud_skip_set(text, 1, UD_DIGITS "ABCDEFabcdef:.");
        end = close > 1 && ud_str_at(text, close) == ']' ? close + 1 : 0;
    }
    if (end > 0 && ud_str_at(text, end) == ':' && ud_is_digit(ud_str_at(text, end + 1))) {
        end = ud_skip_set(text, end + 1, UD_DIGITS);
    }
    return end;
}

static bool is_registry(ud_str text)
{
    return ud_str_is(text, "*") || (text.size > 0 && host_end(text, true) == text.size);
}

static bool is_named_registry(ud_str text)
{
    return text.size > 0 && host_end(text, false) == text.size;
}

static bool is_web_url(ud_str text, bool ipv6, const char *path_bytes)
{
    if (!ud_str_take(&text, "http://") && !ud_str_take(&text, "https://")) {
        return false;
    }
    size_t end = host_end(text, ipv6);
    ud_str path = ud_str_from(text, end);
    return end > 0 && (path.size == 0 || (path.data[0] == '/' && ud_str_all_in(path, path_bytes)));
}

static bool is_endpoint(ud_str text)
{
    return is_web_url(text, true, PATH_BYTES "~%");
}

static bool is_named_endpoint(ud_str text)
{
    return is_web_url(text, false, PATH_BYTES);
}

static bool is_metadata(ud_str text)
{
    ud_str key = ud_str_before(text, '=');
    ud_str path = ud_str_after(text, '=');
    return text.size == 0 ||
           (key.size > 0 && is_word(key) && ud_is_made_of(path, PATH_BYTES ":@", SIZE_MAX));
}

static bool is_count(ud_str text)
{
    return ud_is_made_of(text, UD_DIGITS, 7) && text.data[0] != '0';
}

static bool is_port(ud_str text)
{
    uint64_t port = 0;
    return ud_str_is(text, "0") || (is_count(text) && ud_str_to_u64(&port, text) && port <= 65535);
}

static bool is_path(ud_str text)
{
    return ud_str_starts(text, "/") && !ud_str_ends(text, "/") && ud_has_no_control(text);
}

static bool is_drive_path(ud_str text)
{
    ud_str rest = ud_str_from(text, 2);
    return ud_is_alpha(ud_str_at(text, 0)) && ud_str_at(text, 1) == ':' &&
           ud_str_starts_any(rest, "\\|/") && !ud_str_ends_any(rest, "\\|/") &&
           !ud_str_any_in(rest, "<>:\"|?*") && ud_has_no_control(text);
}

static bool is_mode(ud_str text)
{
    return ud_is_made_of(text, "01234567", 4) && text.size >= 3;
}

static bool is_account(ud_str text)
{
    return ud_is_made_of(text, HOST_BYTES "$", 32) && text.data[0] != '-';
}

static bool is_owner(ud_str text)
{
    ud_str user;
    ud_str_split(&user, &text, ':');
    return is_account(user) && (!text.data || is_account(text));
}

static bool is_switch(ud_str text)
{
    return ud_str_in_nocase(text, "true|false|yes|no");
}

/* The AWS CLI would load an argument such as file://NAME. */
static bool is_secret_name(ud_str text)
{
    return ud_is_made_of(text, PATH_BYTES ":+=@!", 2048) && !ud_str_contains(text, "://");
}

static bool is_region(ud_str text)
{
    return ud_is_made_of(text, UD_LOWER_AND_DIGITS "-", 32) && ud_is_alpha(text.data[0]) &&
           ud_is_digit(text.data[text.size - 1]);
}

#define FORMAT(name, accepts, what, advice)                                                        \
    const struct ud_text_format ud_as_##name = {accepts, what, .help = (advice)}
#define URL_HELP "write SCHEME://HOST[:PORT], and percent-encode a password"
#define REGISTRY_HELP "write it as images name it, such as docker.io"
#define ENDPOINT_HELP "write http://HOST[:PORT][/PATH], or the same with https"

FORMAT(address, is_word, "a URL", URL_HELP);
FORMAT(proxy_url, is_proxy_url, "a URL", URL_HELP);
FORMAT(host_list, is_host_list, "a list of hosts",
       "join names, addresses and ranges with commas, and no spaces");
FORMAT(no_url, is_no_url, "HOST[:PORT]", REGISTRY_HELP);
FORMAT(registry, is_registry, "HOST[:PORT] or *", REGISTRY_HELP);
FORMAT(named_registry, is_named_registry, "HOST[:PORT]", REGISTRY_HELP "; CRI-O has no *");
FORMAT(endpoint, is_endpoint, "a URL", ENDPOINT_HELP);
FORMAT(named_endpoint, is_named_endpoint, "a URL that CRI-O takes", ENDPOINT_HELP);
FORMAT(metadata, is_metadata, "KEY=PATH", "write such as example.com/zone=placement/region");
FORMAT(seconds, is_count, "a number of seconds", "write 1 to 9999999, with no unit");
FORMAT(port, is_port, "a port", "write 1 to 65535, or 0");
FORMAT(count, is_count, "a number", "write 1 or more, in digits alone");
FORMAT(path, is_path, "the absolute path of a file", "start it with \"/\", and end it with a name");
FORMAT(drive_path, is_drive_path, "the full path of a file", "write such as C:\\agent\\agent.json");
FORMAT(mode, is_mode, "an octal mode", "write three or four digits, such as \"0640\"");
FORMAT(owner, is_owner, "USER or USER:GROUP", "write names or numbers, such as root:adm");
FORMAT(unit, ud_is_unit_name, "the name of a unit",
       "write such as agent.service or clean.timer; the template \"file\" writes a drop-in");
FORMAT(switch, is_switch, "true or false", "write one of the two");
FORMAT(secret_name, is_secret_name, "a name or an ARN",
       "write what the secret is called, such as /prod/agent/token");
FORMAT(region, is_region, "a region", "write such as eu-west-1");
