/* The table of the templates and of their inputs, with the rules that are no format. */
#include "compose/templates/inputs.h"

#include "base/base64.h"
#include "file/text.h"
#include "schema/formats.h"
#include "script/written_file.h"
#include "systemd/unit.h"

#define FILE_HELP "to use the text of a file, write {file: PATH}"

/* It may hold placeholders. A name's ending tells the format, and is often known at plan. */
static ud_str known_text(const struct ud_input_use *use, const char *name)
{
    return ud_node_text(ud_map_get(use->with, name));
}

static bool ends_its_line(ud_str text, size_t at)
{
    return ud_str_is_blank(ud_str_slice(text, at, ud_line_end(text, at)));
}

static void check_pem(const struct ud_input_use *use)
{
    ud_str text = use->node->text;
    size_t begin = ud_str_find(text, 0, UD_PEM_BEGIN);
    struct ud_source *unshown = ud_secret_slice(use->cx->arena, use->node->source, 0, UD_NOT_FOUND);
    if (ud_str_contains(text, "PRIVATE KEY-----")) {
        ud_error(use->cx, ud_at(unshown, 0), UD_CODE("not-a-certificate"),
                 "the input \"pem\" holds a private key");
        ud_help(use->cx, "give only the certificate of the CA; a node needs no key to trust it");
    } else if (!use->node->pending &&
               (begin == UD_NOT_FOUND ||
                ud_str_find(text, begin, "-----END CERTIFICATE-----") == UD_NOT_FOUND)) {
        ud_error(use->cx, ud_node_place(use->node), UD_CODE("not-a-certificate"),
                 "the input \"pem\" holds no PEM certificate");
        ud_help(use->cx, "give the text from " UD_PEM_BEGIN " to its END line; " FILE_HELP);
    } else if (!use->node->pending && !ends_its_line(text, begin + strlen(UD_PEM_BEGIN))) {
        ud_warning(use->cx, ud_node_place(use->node), UD_CODE("not-a-certificate"),
                   "the input \"pem\" has lost its line breaks, so OpenSSL cannot read it");
        ud_help(use->cx, "write it as a | block; " FILE_HELP);
    }
}

static void check_some(const struct ud_input_use *use)
{
    if (use->node->kind == UD_LIST && use->node->count == 0) {
        ud_error(use->cx, ud_node_place(use->node), UD_CODE("missing-field"),
                 "the input \"%s\" is empty", use->row->name);
        ud_help(use->cx, "give it an item");
    }
}

static void check_as_file(const struct ud_input_use *use, ud_str path)
{
    ud_check_written_file(use->cx, path, ud_input_source(use->cx->arena, use->node),
                          use->node->pending);
}

static void check_script(const struct ud_input_use *use)
{
    ud_str text = use->node->text;
    if (ud_is_made_of(text, UD_ALPHANUMERICS "._-/", SIZE_MAX) && text.data[0] != '/' &&
        ud_str_contains(text, ".")) {
        ud_warning(use->cx, ud_node_place(use->node), UD_CODE("bad-format"),
                   "the input \"script\" looks like the name of a file, and runs as a command");
        ud_help(use->cx, FILE_HELP);
    }
    check_as_file(use, UD_STR(""));
}

/* One word that ends as the path does, such as files/agent.conf for /etc/agent.conf. */
static bool names_its_source(ud_str content, ud_str path)
{
    size_t dot = content.size - ud_str_after_last(content, '.').size;
    return dot > 1 && ud_is_alpha(ud_str_at(content, dot)) &&
           ud_is_made_of(content, UD_ALPHANUMERICS "._-/", SIZE_MAX) &&
           ud_str_ends(path, content.data + dot - 1);
}

static void check_content(const struct ud_input_use *use)
{
    ud_str bytes = use->node->text;
    ud_str path = known_text(use, "path");
    if (names_its_source(bytes, path)) {
        ud_warning(use->cx, ud_node_place(use->node), UD_CODE("bad-format"),
                   "the input \"content\" looks like the name of a file, and is written as it is");
        ud_help(use->cx, FILE_HELP);
        return;
    }
    /* Below a #! line a value is quoted, as in any script. */
    if (use->node->pending && !ud_str_starts(ud_str_trim_start(bytes), "#!")) {
        const struct ud_code_site *site = ud_code_site_of_file(use->cx, path, bytes);
        if (site) {
            site->language->find(use->cx, use->node->source);
        } else if (ud_str_ends_any(path, ".yaml|.yml|.toml") &&
                   !ud_is_one_placeholder(ud_str_trim(bytes))) {
            ud_language_pasted_data.find(use->cx, use->node->source);
        }
    }
    ud_str clean = ud_text_clean(use->cx->arena, bytes);
    if (ud_text_find_binary(clean) != UD_NOT_FOUND) {
        return;
    }
    bool plain_utf8 = ud_str_equal(ud_text_decode(use->cx->arena, bytes), bytes);
    if (!ud_str_equal(clean, bytes) && ud_str_starts(path, "/")) {
        ud_warning(use->cx, ud_node_place(use->node), UD_CODE("written-file-syntax"),
                   "the content has %s, and is written so",
                   plain_utf8 ? "CRLF line ends" : "a BOM or is UTF-16");
        ud_help(use->cx, "save it as UTF-8 with LF, unless the program that reads it wants this");
    }
    if (plain_utf8) {
        check_as_file(use, path);
    }
}

/* Text that MIME and a shell carry unchanged stays readable, and is smaller than its base64. */
static bool travels_as_it_is(ud_str text)
{
    return ud_str_is_printable(text, "\t\n");
}

static struct ud_node *make_carried(const struct ud_input_use *use)
{
    if (travels_as_it_is(use->node->text)) {
        return use->node;
    }
    return ud_input_derive(use, UD_STRING, ud_base64_encode(use->cx->arena, use->node->text));
}

static struct ud_node *words(const struct ud_input_use *use, const char *text)
{
    struct ud_arena *arena = use->cx->arena;
    struct ud_node *list = ud_input_derive(use, UD_LIST, UD_STR(""));
    for (ud_str word, rest = ud_str_of(text); ud_str_split(&word, &rest, ' ');) {
        ud_list_add(arena, list, ud_string_new(arena, ud_str_copy(arena, word)));
    }
    return list;
}

static struct ud_node *make_decoder(const struct ud_input_use *use)
{
    return words(use, travels_as_it_is(use->node->text) ? "cat" : "base64 -d");
}

/* The argument's words, the last of which ends with the input. */
static struct ud_node *make_arguments(const struct ud_input_use *use)
{
    struct ud_node *list = words(use, use->row->argument);
    struct ud_node *last = list->entries[list->count - 1].value;
    last->text =
        ud_str_of(ud_format(use->cx->arena, "%s%s", last->text.data, use->node->text.data));
    return list;
}

static struct ud_node *make_mode_number(const struct ud_input_use *use)
{
    size_t mode = 0;
    for (size_t i = 0; i < use->node->text.size; i++) {
        mode = mode * 8 + (size_t)(use->node->text.data[i] & 7);
    }
    return ud_input_derive(use, UD_INT, ud_int_new(use->cx->arena, mode)->text);
}

static struct ud_node *make_itself(const struct ud_input_use *use)
{
    return use->node;
}

static bool is_no(ud_str text)
{
    return ud_str_in_nocase(text, "false|no");
}

static struct ud_node *make_switch(const struct ud_input_use *use)
{
    return ud_input_derive(use, UD_STRING, ud_str_of(is_no(use->node->text) ? "no" : "yes"));
}

static void check_unit_name(const struct ud_input_use *use)
{
    const struct ud_node *start = ud_map_get(use->with, "start");
    bool starts = !start || (!start->pending && !is_no(start->text));
    if (starts && ud_str_contains(use->node->text, "@.")) {
        ud_error(use->cx, ud_node_place(use->node), UD_CODE("bad-unit"),
                 "systemd cannot start a unit whose name has no instance after the \"@\"");
        ud_help(use->cx, "add \"start: false\"");
    }
}

/* A value that is the whole unit is meant as its text. Any other is pasted into a line. */
static void check_unit_values(struct ud_cx *cx, struct ud_source *source)
{
    size_t end = ud_max(ud_str_trim_end(source->text).size, 1);
    const char *first = ud_source_value_in(source, 0, 1);
    const char *last = ud_source_value_in(source, end - 1, end);
    bool whole = first && last && strcmp(first, last) == 0;
    for (size_t at = 0; !whole && at < source->text.size; at++) {
        char c = source->text.data[at];
        const char *value =
            ud_is_one_of(c, "\n\r%$\\\"'") ? ud_source_value_in(source, at, at + 1) : NULL;
        if (value) {
            ud_error(cx, ud_at(source, at), UD_CODE("unsafe-value"),
                     "the value %s holds a character that systemd may not read as text",
                     ud_quoted(cx, ud_str_of(value)));
            ud_help(cx, "write it to a file with the template \"file\", or carry it with |base64");
            return;
        }
    }
}

static void check_unit_text(const struct ud_input_use *use)
{
    struct ud_source *source = ud_input_source(use->cx->arena, use->node);
    check_unit_values(use->cx, source);
    ud_check_unit(use->cx, known_text(use, "name"), source);
}

const struct ud_template_facts ud_template_facts[] = {
    {"after-join", .summary = "runs a script once the node has joined"},
    {"ca-certificate", .summary = "trusts a certificate authority"},
    {"file", .summary = "writes a file"},
    {"kubelet",
     .summary = "sets the kubelet's labels, taints, pod limit, reservations and eviction"},
    {"node-labels", "sets labels that are computed on the node", .one_of = "metadata|script"},
    {"proxy", .summary = "sends the node's traffic through an HTTP proxy"},
    {"registry-mirror", .summary = "pulls a registry's images from mirrors"},
    {"secret", "fetches a secret into a file, with the node's role", "ssm|secrets_manager", true},
    {"sysctl", .summary = "sets kernel parameters"},
    {"systemd-unit", .summary = "installs a unit, and starts it"},
    {0},
};

#define INPUT(text) text, text
#define PAIRS(rule, maker)                                                                         \
    .shape = UD_PAIRS, .separators = ",\n", .check = ud_input_check_##rule, .make = ud_input_##maker
#define KUBELET_MAP(field) PAIRS(kubelet_map, as_map), .argument = (field)
#define SYSCTLS(maker)                                                                             \
    .shape = UD_PAIRS, .separators = "\n", .check = ud_input_check_sysctls, .make = ud_input_##maker

const struct ud_input_row ud_input_rows[] = {
    {INPUT("url"), "such as http://proxy.example.com:3128", .format = &ud_as_address,
     .script_format = &ud_as_proxy_url},
    {INPUT("no_proxy"), "names, addresses and ranges to reach directly, joined by commas",
     .script_format = &ud_as_host_list},
    {INPUT("pem"), "one PEM certificate or several", .check = check_pem},

    {INPUT("registry"), "HOST[:PORT], or * for every registry", .format = &ud_as_no_url,
     .script_format = &ud_as_registry},
    {"named_registry", "registry", .format = &ud_as_named_registry},
    {INPUT("endpoints"), "URLs, tried in order", UD_TEXTS, .script_format = &ud_as_endpoint,
     .check = check_some},
    {"named_endpoints", "endpoints", NULL, UD_TEXTS, .format = &ud_as_named_endpoint,
     .check = check_some},

    {INPUT("metadata"), "KEY=PATH, for a label from the instance's meta-data/PATH", UD_TEXTS,
     .format = &ud_as_metadata, .check = ud_input_check_label_sources},
    {INPUT("script"), "a script, with its #! line", .check = check_script},
    {INPUT("wait_seconds"), "how long to wait", .format = &ud_as_seconds},
    {"patience", "wait_seconds", .otherwise = "300", .format = &ud_as_seconds},
    {INPUT("run_seconds"), "how long the script may run", .format = &ud_as_seconds},
    {INPUT("healthz_port"), "the kubelet's healthzPort; 0 skips that test", .format = &ud_as_port},
    {INPUT("bootstrap_args"), "the arguments of the bootstrap script", .shape = UD_TEXTS},

    {INPUT("labels"), "KEY=VALUE", PAIRS(labels, as_map)},
    {"label_flag", "labels", PAIRS(labels, as_flag), .argument = "--node-labels="},
    {INPUT("taints"), "KEY=VALUE:EFFECT", PAIRS(taints, taints_by_key)},
    {"taint_flag", "taints", PAIRS(taints, as_flag), .argument = "--register-with-taints="},
    {"taint_objects", "taints", PAIRS(taints, taint_objects)},
    {INPUT("max_pods"), "the most pods on the node", .format = &ud_as_count, .make = make_itself},
    {INPUT("kube_reserved"), "RESOURCE=QUANTITY, such as memory=1Gi", KUBELET_MAP("kubeReserved")},
    {INPUT("system_reserved"), "RESOURCE=QUANTITY, such as cpu=100m",
     KUBELET_MAP("systemReserved")},
    {INPUT("eviction_hard"), "SIGNAL=THRESHOLD, such as memory.available=200Mi",
     KUBELET_MAP("evictionHard")},
    {INPUT("eviction_soft"), "SIGNAL=THRESHOLD, such as nodefs.available=15%",
     KUBELET_MAP("evictionSoft")},
    {INPUT("eviction_soft_grace_period"), "SIGNAL=DURATION, for each soft threshold",
     KUBELET_MAP("evictionSoftGracePeriod")},

    {INPUT("settings"), "KEY=VALUE, such as vm.max_map_count=262144", SYSCTLS(as_map)},
    {"setting_lines", "settings", SYSCTLS(as_lines)},

    {INPUT("path"), "the file's absolute path; its folders are made", .format = &ud_as_path},
    {"drive_path", "path", .format = &ud_as_drive_path},
    {INPUT("content"), "the file's exact bytes", UD_ONE_BLOB, .check = check_content},
    {"carried", "content", NULL, UD_ONE_BLOB, .check = check_content, .make = make_carried},
    {"decoder", "content", NULL, UD_ONE_BLOB, .make = make_decoder},
    {INPUT("mode"), "in octal", .otherwise = "0644", .format = &ud_as_mode},
    {"mode_number", "mode", .otherwise = "0644", .format = &ud_as_mode, .make = make_mode_number},
    {"secret_mode", "mode", .otherwise = "0600", .format = &ud_as_mode},
    {INPUT("owner"), "USER or USER:GROUP", .otherwise = "root", .format = &ud_as_owner},

    {"unit", "name", "such as agent.service", .format = &ud_as_unit, .check = check_unit_name},
    {"unit_text", "content", "the unit file", .check = check_unit_text},
    {INPUT("start"), "whether to enable and start it", .otherwise = "true", .format = &ud_as_switch,
     .make = make_switch},

    {INPUT("ssm"), "the name of a parameter in Systems Manager", .format = &ud_as_secret_name,
     .make = make_arguments,
     .argument = "ssm get-parameter --with-decryption --query=Parameter.Value --name="},
    /* With a plain SecretString, the text "None" would stand for a binary secret. */
    {INPUT("secrets_manager"), "the name or ARN of a secret in Secrets Manager",
     .format = &ud_as_secret_name, .make = make_arguments,
     .argument =
         "secretsmanager get-secret-value --query=join(`\"\"`,[SecretString]) --secret-id="},
    {INPUT("region"), "where the secret is, if not in the node's region", .format = &ud_as_region,
     .make = make_arguments, .argument = "--region="},
    {0},
};
