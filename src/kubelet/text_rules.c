/* The forms of texts, such as a sysctl, an address, an image or a file. */
#include "kubelet/model.h"

void ud_expect_form(const struct ud_visit *visit, bool valid, const char *what, const char *help)
{
    if (!valid) {
        ud_report_format(visit, UD_ERROR, what);
        ud_help(visit->cx, "%s", help);
    }
}

static bool is_sysctl_pattern(ud_str text)
{
    bool valid = text.size <= 253;
    for (size_t start = 0; start <= text.size;) {
        size_t end = ud_skip_set(text, start, UD_LOWER_AND_DIGITS "-_");
        ud_str word = ud_str_slice(text, start, end);
        valid &= !ud_is_one_of(ud_str_at(word, 0), "-_");
        if (ud_str_is(ud_str_from(text, end), "*")) {
            break;
        }
        valid &= word.size && ud_is_alnum(word.data[word.size - 1]) &&
                 (end == text.size || ud_is_one_of(text.data[end], "./"));
        start = end + 1;
    }
    return valid;
}

/* The kubelet starts only with sysctls that a pod has to itself. Releases may add to those, but
 * what is under vm and most of fs is shared by the kernel. */
void ud_rule_unsafe_sysctl(const struct ud_visit *visit)
{
    ud_str text = visit->node->text;
    if (!is_sysctl_pattern(text)) {
        ud_expect_form(visit, false, "the name of a sysctl",
                       "write a lower-case name with no value, which may end in *");
        return;
    }
    ud_str group = ud_str_slice(text, 0, ud_skip_until(text, 0, "/."));
    ud_str rest = ud_str_from(text, group.size + 1);
    bool kernel =
        ud_str_in(ud_str_before(rest, '*'),
                  "sem|shm|shmall|shmmax|shmmni|shm_rmid_forced|msg|msgmax|msgmnb|msgmni");
    bool queue = ud_str_starts_any(rest, "mqueue.|mqueue/");
    if ((ud_str_is(group, "net") && rest.size) || (ud_str_is(group, "kernel") && kernel) ||
        (ud_str_is(group, "fs") && queue)) {
        return;
    }
    bool certain =
        ud_is_release_known(visit->cx) || !ud_str_in(group, "kernel|user") || ud_str_is(rest, "*");
    ud_report(visit->cx, ud_error_if(certain), ud_visit_place(visit), UD_CODE("unknown-value"),
              "%s is no sysctl that the kubelet knows to be namespaced, so it refuses to start",
              ud_visit_path(visit));
    ud_help(visit->cx, "list only net.*, kernel.shm*, kernel.msg*, kernel.sem and fs.mqueue.*; set "
                       "any other for the whole node, in a script");
}

bool ud_parse_sloppy_ip(struct ud_ip *out, ud_str text)
{
    if (ud_str_contains(text, ":")) {
        return ud_parse_ip(out, text);
    }
    struct ud_ip ip = {0};
    for (ud_str digits; ud_str_split(&digits, &text, '.');) {
        uint64_t byte = 0;
        if (ip.size == 4 || !ud_str_to_u64(&byte, digits) || byte > UINT8_MAX) {
            return false;
        }
        ip.bytes[ip.size++] = (uint8_t)byte;
    }
    if (out) {
        *out = ip;
    }
    return ip.size == 4;
}

/* The kubelet drops what is no address, which for an empty item is no loss. */
void ud_rule_name_server(const struct ud_visit *visit)
{
    if (!ud_parse_sloppy_ip(NULL, visit->node->text)) {
        ud_check_format(visit, &ud_format_ip);
    }
}

/* Go's listener looks a name up, so "localhost" works. */
void ud_rule_listen_address(const struct ud_visit *visit)
{
    if (!ud_format_host_name.accepts(visit->node->text)) {
        ud_check_format(visit, &ud_format_ip);
    }
}

/* A bare path counts as a Unix socket. */
void ud_rule_socket(const struct ud_visit *visit)
{
    ud_str text = visit->node->text;
    size_t end = ud_str_find(text, 0, "://");
    if (end != UD_NOT_FOUND && !ud_starter_of(visit)->windows) {
        ud_expect_form(visit, ud_str_is_nocase(ud_str_slice(text, 0, end), "unix"), "a Unix socket",
                       "write it like unix:///run/containerd/containerd.sock");
    }
}

void ud_rule_ascii(const struct ud_visit *visit)
{
    ud_expect_form(visit, ud_str_is_ascii(visit->node->text), "ASCII",
                   "choose a path with no other characters");
}

static bool is_grpc_address(ud_str text)
{
    /* gRPC takes what stands before "//" for the name of a resolver. */
    size_t slashes = ud_str_find(text, 0, "//");
    if (slashes != UD_NOT_FOUND) {
        return ud_str_in_nocase(ud_str_slice(text, 0, slashes), "dns:|unix:|unix-abstract:");
    }
    return ud_parse_url(NULL, text) || ud_str_starts_any(text, ":|/");
}

static bool is_image_pattern(ud_str text)
{
    if (ud_str_ends(text, "/*")) {
        text.size -= strlen("/*");
    } else if (ud_str_contains(ud_str_after_last(text, '/'), ":")) {
        return false;
    }
    return text.size && !ud_str_contains(text, "*");
}

static bool is_file_pattern(ud_str text)
{
    return text.size && !ud_str_any_in(text, "=,");
}

static bool is_whole_percentage(ud_str text)
{
    uint64_t percent = 0;
    return ud_str_ends(text, "%") &&
           ud_str_to_u64(&percent, ud_str_slice(text, 0, text.size - 1)) && percent <= 100;
}

const struct ud_text_format ud_kubelet_tracing_endpoint = {
    is_grpc_address, "a gRPC address",
    .help = "write HOST:PORT with no http://, or start it with dns:// or unix://"};
const struct ud_text_format ud_kubelet_image_pattern = {
    is_image_pattern, "a pattern of images",
    .help = "write an image with no tag or digest, or a prefix that ends in /*"};
const struct ud_text_format ud_kubelet_file_pattern = {
    is_file_pattern, "a pattern of files", .help = "write a name with no \"=\" or \",\""};
const struct ud_text_format ud_kubelet_qos_share = {is_whole_percentage, "a whole percentage",
                                                    .help = "write 0% to 100%"};
