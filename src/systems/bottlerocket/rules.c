/* The rules for single settings. */
#include "systems/bottlerocket/bottlerocket.h"

#include "schema/formats.h"

static bool is_domain(ud_str text)
{
    return ud_is_made_of(text, UD_ALPHANUMERICS ".-_", 254) && text.data[0] != '.';
}

/* The kubelet takes 100% too, and judges the rest. */
static bool is_threshold(ud_str text)
{
    double percent = 0;
    return !ud_str_ends(text, "%") ||
           !ud_parse_decimal(&percent, ud_str_slice(text, 0, text.size - 1)) || percent < 100;
}

/* Unlike Docker, containerd's resolver assumes no "latest". */
static bool has_tag_or_digest(ud_str image)
{
    ud_str last = ud_str_after_last(image, '/');
    return ud_str_contains(last, ":") && !ud_str_ends(last, ":");
}

/* Stricter than Go: each unit at most once, the largest first, and none below ms. */
static bool is_duration(ud_str text)
{
    static const char *const units[] = {"h", "m", "s", "ms"};
    ud_str rest = text;
    for (size_t i = 0; i < UD_COUNT(units); i++) {
        size_t end = ud_skip_set(rest, 0, UD_DIGITS);
        if (end > 0 && ud_str_at(rest, end) == '.' && ud_is_digit(ud_str_at(rest, end + 1))) {
            end = ud_skip_set(rest, end + 1, UD_DIGITS);
        }
        ud_str after = ud_str_from(rest, end);
        if (end > 0 && ud_str_take(&after, units[i]) && !ud_is_alpha(ud_str_at(after, 0))) {
            rest = after;
        }
    }
    return text.size > 0 && rest.size == 0;
}

static bool is_token(ud_str text)
{
    return text.size == 23 && text.data[6] == '.' &&
           ud_is_made_of(ud_str_slice(text, 0, 6), UD_LOWER_AND_DIGITS, 6) &&
           ud_is_made_of(ud_str_from(text, 7), UD_LOWER_AND_DIGITS, 16);
}

static bool is_limit(ud_str text)
{
    uint64_t number = 0;
    return ud_str_in(text, "unlimited|-1") || ud_str_to_u64(&number, text);
}

static bool is_version(ud_str text)
{
    static const char *const after[] = {".", ".", "-+"};
    size_t at = ud_str_starts(text, "v");
    for (size_t i = 0; i < UD_COUNT(after); i++) {
        size_t end = ud_skip_set(text, at, UD_DIGITS);
        if (end == at || (end < text.size && !ud_is_one_of(text.data[end], after[i]))) {
            return ud_str_is(text, "latest");
        }
        at = end + 1;
    }
    return true;
}

/* The formats of types that are not Kubernetes' own. */
const struct ud_text_format ud_bottlerocket_domain = {is_domain, "a DNS domain",
                                                      .help = "write one such as cluster.local"};
const struct ud_text_format ud_bottlerocket_image = {
    has_tag_or_digest, "an image with a tag or digest, so containerd cannot pull it",
    .help = "write it in full, such as public.ecr.aws/team/setup:1.2", .tolerated = true};
const struct ud_text_format ud_bottlerocket_threshold = {
    is_threshold, "a threshold",
    .help = "write a quantity such as \"100Mi\", or a percentage below 100%"};
const struct ud_text_format ud_bottlerocket_duration = {
    is_duration, "a duration",
    .help = "write numbers with the units h, m, s and ms in that order, such as \"1h30m\""};
const struct ud_text_format ud_bottlerocket_token = {
    is_token, "a bootstrap token", .help = "write 6 of a-z and 0-9, a dot, and 16 more"};
const struct ud_text_format ud_bottlerocket_limit = {is_limit, "a resource limit",
                                                     .help = "write a number, or \"unlimited\""};
const struct ud_text_format ud_bottlerocket_version = {
    is_version, "a version", .help = "write \"latest\", or one such as \"v1.20.0\""};

/* The generated part holds the cluster inputs, which have been checked. */
static void check_cluster(const struct ud_visit *visit, void (*check)(struct ud_cluster_text text))
{
    const struct ud_part *part = visit->user;
    if (!part->generated) {
        check(ud_cluster_text_of(visit, UD_BOTTLEROCKET_QUIRKS));
    }
}

void ud_bottlerocket_cluster_name(const struct ud_visit *visit)
{
    check_cluster(visit, ud_check_cluster_name);
}

void ud_bottlerocket_api_server(const struct ud_visit *visit)
{
    check_cluster(visit, ud_check_cluster_endpoint);
}

void ud_bottlerocket_cluster_certificate(const struct ud_visit *visit)
{
    check_cluster(visit, ud_check_cluster_ca);
}

static struct ud_visit check_item(const struct ud_visit *list, size_t index,
                                  const struct ud_text_format *format)
{
    struct ud_visit item = {list->cx, .parent = list, .index = index,
                            .node = ud_list_get(list->node, index)};
    ud_check_format(&item, format);
    return item;
}

void ud_bottlerocket_hosts_entry(const struct ud_visit *visit)
{
    const struct ud_node *pair = visit->node;
    const struct ud_node *names = pair->count == 2 ? pair->entries[1].value : NULL;
    if (!names || pair->entries[0].value->kind != UD_STRING ||
        (names->kind != UD_LIST && names->pending != UD_PENDING_ANY)) {
        ud_report_format(visit, UD_ERROR, "an address and a list of names");
        ud_help(visit->cx, "write hosts = [[\"10.0.0.1\", [\"name.example.com\"]]]");
        return;
    }
    check_item(visit, 0, &ud_format_ip);
    struct ud_visit list = check_item(visit, 1, &ud_format_host_name);
    for (size_t i = 0; i < names->count; i++) {
        check_item(&list, i, &ud_format_host_name);
    }
}

void ud_bottlerocket_dotted_key(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    struct ud_buf whole = {.arena = cx->arena};
    ud_buf_puts(&whole, ud_key_show(cx, visit->key));
    for (const struct ud_node *node = visit->node; node->kind == UD_MAP && node->count > 0;
         node = node->entries[0].value) {
        ud_buf_printf(&whole, ".%s", ud_key_show(cx, node->entries[0].key));
    }
    ud_error(cx, ud_node_place(visit->key), UD_CODE("wrong-type"),
             "%s is a table, as TOML splits a key without quotes at its dots",
             ud_visit_path(visit));
    ud_help(cx, "put the whole key in quotes: \"%s\" = ...", ud_buf_str(&whole).data);
}

static void check_key(const struct ud_visit *visit, bool valid, const char *help)
{
    if (!valid) {
        ud_error(visit->cx, ud_node_place(visit->key), UD_CODE("bad-format"),
                 "%s cannot have the key \"%s\"", ud_visit_path(visit->parent),
                 ud_key_show(visit->cx, visit->key));
        ud_help(visit->cx, "%s", help);
    }
}

void ud_bottlerocket_identifier_key(const struct ud_visit *visit)
{
    check_key(visit, ud_is_made_of(visit->key->text, UD_ALPHANUMERICS "-", 76),
              "write at most 76 letters, digits and \"-\"");
}

void ud_bottlerocket_module_key(const struct ud_visit *visit)
{
    check_key(visit, ud_is_made_of(visit->key->text, UD_ALPHANUMERICS "_-", 56),
              "write at most 56 letters, digits, \"_\" and \"-\"");
}

void ud_bottlerocket_sysctl_key(const struct ud_visit *visit)
{
    check_key(visit, ud_is_made_of(visit->key->text, UD_ALPHANUMERICS "./_-", 128),
              "write at most 128 letters, digits, \".\", \"/\", \"_\" and \"-\"");
}

/* The names that Bottlerocket has for what other programs call "nofile" or "CAP_SYS_ADMIN". */
void ud_bottlerocket_listed_key(const struct ud_visit *visit)
{
    if (!ud_str_in(visit->key->text, visit->field->argument)) {
        ud_warning(visit->cx, ud_node_place(visit->key), UD_CODE("unknown-field"),
                   "%s has no key \"%s\", and Bottlerocket refuses user data with an unknown one",
                   ud_visit_path(visit->parent), ud_key_show(visit->cx, visit->key));
        ud_help_choose(visit->cx, visit->key, visit->key->text, visit->field->argument);
    }
}

static bool starts_a_dotted_row(const struct ud_visit *visit)
{
    ud_str key = visit->key->text;
    for (const struct ud_field *row = visit->parent->field->fields; row->key; row++) {
        ud_str known = ud_str_of(row->key);
        if (ud_str_at(known, key.size) == '.' &&
            ud_str_equal(ud_str_slice(known, 0, key.size), key)) {
            return true;
        }
    }
    return false;
}

static bool explain_key(const struct ud_visit *visit)
{
    if (visit->node->kind == UD_MAP && starts_a_dotted_row(visit)) {
        ud_bottlerocket_dotted_key(visit);
        return true;
    }
    if (visit->parent->parent) {
        return false;
    }
    struct ud_cx *cx = visit->cx;
    ud_error(cx, ud_node_place(visit->key), UD_CODE("unknown-field"),
             "\"%s\" is outside \"settings\", and Bottlerocket reads nothing else",
             ud_key_show(cx, visit->key));
    if (visit->node->kind == UD_MAP) {
        ud_help(cx, "start the table's name with \"settings.\", without quotes");
    } else {
        ud_help(cx, "put a header such as [settings.kubernetes] above it; each part is read "
                    "alone, and may repeat another part's header");
    }
    return true;
}

/* The node refuses any unknown key, but releases add keys: only a near miss is certain. */
static const struct ud_policy policy = {
    .reader = "Bottlerocket",
    .near = 1,
    .unknown_key = explain_key,
};

void ud_bottlerocket_check_settings(struct ud_cx *cx, struct ud_part *part)
{
    static const struct ud_field root = {.key = "the user data",
                                         .kinds = UD_MAP,
                                         .fields = ud_bottlerocket_settings,
                                         .policy = &policy};
    ud_schema_check(cx, &root, ud_part_map(part), part);
}
