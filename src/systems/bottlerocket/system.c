/* Bottlerocket: no shell and no cloud-init. The node reads its settings from one TOML document. */
#include "systems/bottlerocket/bottlerocket.h"

#include "launchers/launchers.h"
#include "model/boot.h"
#include "model/stale.h"
#include "schema/formats.h"
#include "tree/record.h"
#include "tree/scalar.h"
#include "tree/toml/toml.h"

enum { DNS_HOST_NUMBER = 10, DNS_HOST_BITS = 4 };

static struct ud_tree *parse(struct ud_cx *cx, struct ud_source *source, bool placeholders)
{
    return ud_toml_read(cx, source, (struct ud_toml_options){.placeholders = placeholders});
}

static ud_str respell(struct ud_cx *cx, ud_str text)
{
    struct ud_buf out = {.arena = cx->arena};
    const struct ud_node *map =
        ud_tree_root(parse(ud_quiet(cx), ud_source_new(cx->arena, "", text), false));
    if (map) {
        ud_toml_write(&out, map);
    }
    return ud_buf_str(&out);
}

const struct ud_part_kind ud_kind_toml = {
    .type = "application/toml",
    .name = "TOML",
    .file = "settings.toml",
    .parse = parse,
    .respell = respell,
};

static bool starts_settings(ud_str line)
{
    line = ud_str_from(line, ud_skip_set(line, 0, " \t[\"'"));
    size_t at = ud_skip_set(line, strlen("settings"), " \t\"'");
    return ud_str_starts(line, "settings") && ud_is_one_of(ud_str_at(line, at), ".]=");
}

static int recognise(struct ud_cx *cx, struct ud_part *part)
{
    (void)cx;
    bool found = part->kind == &ud_kind_toml;
    ud_str rest = part->source->text;
    for (ud_str line; !found && ud_kind_is_open(part->kind) && ud_str_next_line(&line, &rest);) {
        found = starts_settings(line);
    }
    return found ? UD_SIGN_STRONG : UD_SIGN_NONE;
}

/* EKS gives its DNS service the tenth address of the service range. NULL after a finding. */
static struct ud_node *dns_address(struct ud_cx *cx, struct ud_node *range)
{
    struct ud_cidr cidr;
    if (range->pending) {
        return range;
    }
    if (!ud_parse_cidr(&cidr, range->text)) {
        return NULL;
    }
    if (cidr.prefix + DNS_HOST_BITS > cidr.ip.size * 8) {
        ud_error(cx, ud_node_place(range), UD_CODE("bad-format"),
                 "the cluster's CIDR is not a range of 16 addresses or more");
        ud_help(cx, "write the range of its services, such as 172.20.0.0/16 or fd00::/108");
        return NULL;
    }
    struct ud_ip ip = ud_cidr_network(&cidr);
    ip.bytes[ip.size - 1] |= DNS_HOST_NUMBER;
    struct ud_buf text = {.arena = cx->arena};
    ud_ip_write(&text, &ip);
    return ud_text_in_place_of(cx->arena, range, ud_buf_str(&text));
}

/* NULL if there is none. */
static struct ud_node *dns_setting(struct ud_cx *cx, const struct ud_cluster *cluster,
                                   const struct ud_launcher *via)
{
    struct ud_node *first = cluster->cidr ? dns_address(cx, cluster->cidr) : NULL;
    struct ud_node *list = ud_list_new(cx->arena);
    if (first) {
        ud_list_add(cx->arena, list, first);
    }
    UD_EACH_VALUE (address, cluster->dns_ips) {
        ud_list_add(cx->arena, list, address);
    }
    if (list->count > 0 && via != &ud_via_karpenter) {
        return list;
    }
    if (list->count > 1) {
        ud_error(cx, ud_node_place(list->entries[1].value), UD_CODE("unsupported-input"),
                 "Karpenter reads one DNS address, and this is a second");
        ud_help(cx, "give either the CIDR or one item of dns_ips");
    }
    return ud_list_get(list, 0);
}

/* An input that is left out is left out of the part, as another part may give it. */
static struct ud_node *generate(struct ud_cx *cx, const struct ud_cluster *cluster,
                                const struct ud_launcher *via)
{
    if (via == &ud_via_karpenter && (cluster->name || cluster->endpoint || cluster->ca)) {
        ud_warning(cx, cluster->at, UD_CODE("overridden-setting"),
                   "Karpenter overwrites the cluster's name, endpoint and CA");
        ud_help(cx, "remove the cluster inputs");
    }
    return ud_record(cx->arena, UD_REC_OPTIONAL("name", cluster->name),
                     UD_REC_OPTIONAL("endpoint", cluster->endpoint),
                     UD_REC_OPTIONAL("ca", cluster->ca),
                     UD_REC_OPTIONAL("dns_ips", dns_setting(cx, cluster, via)));
}

/* For the merge, since only the last part to give a setting counts; or for a part that is alone. */
static void check_effects(struct ud_cx *cx, const struct ud_document *document,
                          const struct ud_node *settings, enum ud_kubelet_view view)
{
    ud_bottlerocket_check_kubelet(cx, ud_map_get(settings, "kubernetes"), view);
    if (document->via == &ud_via_karpenter) {
        ud_bottlerocket_check_karpenter_modes(cx, settings,
                                              ud_error_if(view != UD_KUBELET_PARTIAL));
    }
}

static void check_part(struct ud_cx *cx, const struct ud_document *document, struct ud_part *part)
{
    const struct ud_node *map = ud_part_map(part);
    if (!map) {
        return;
    }
    if (document->finished && map->count == 0 && !ud_str_is_blank(part->source->text)) {
        ud_error(cx, ud_node_place(map), UD_CODE("missing-field"),
                 "the user data has only comments, and Bottlerocket fails without \"settings\"");
        ud_help(cx, "add a setting, or leave the user data empty");
    }
    ud_bottlerocket_check_settings(cx, part);
    if (document->fragment) {
        check_effects(cx, document, ud_map_get(map, "settings"), UD_KUBELET_PARTIAL);
    }
}

/* Any part may give the field, so only the merge can lack it. */
static void require_in_each(struct ud_cx *cx, const struct ud_node *kubernetes, const char *table,
                            const char *field)
{
    const struct ud_node *named = ud_map_get(kubernetes, table);
    UD_EACH_ENTRY (entry, ud_node_if(named, UD_MAP)) {
        if (entry->value->kind == UD_MAP && !ud_map_get(entry->value, field)) {
            ud_error(cx, ud_node_place(entry->key), UD_CODE("missing-field"),
                     "settings.kubernetes.%s.%s lacks the field \"%s\"", table,
                     ud_key_show(cx, entry->key), field);
            ud_help(cx, "add \"%s\" to it, in any part", field);
        }
    }
}

static void check_alias(struct ud_cx *cx, const struct ud_node *table, const char *key,
                        const char *alias)
{
    const struct ud_entry *entry = ud_map_find(table, ud_str_of(alias));
    if (entry && !entry->value->pending && ud_node_is(ud_map_get(table, key), UD_ANY)) {
        ud_error(cx, ud_node_place(entry->key), UD_CODE("duplicate-key"),
                 "\"%s\" is another name for \"%s\", and Bottlerocket refuses the two together",
                 alias, key);
        ud_help(cx, "write \"%s\" in every part", key);
    }
}

static bool joins_no_cluster(const struct ud_node *settings)
{
    const struct ud_node *alone = ud_map_path(settings, "kubernetes.standalone-mode");
    return ud_map_get(settings, "ecs") || (alone && (alone->pending || ud_node_is_true(alone)));
}

static void check_cluster(struct ud_cx *cx, const struct ud_document *document,
                          const struct ud_node *kubernetes)
{
    static const char *const keys[] = {"cluster-name", "api-server", "cluster-certificate"};
    /* Only AWS authentication needs the name. */
    const struct ud_node *mode = ud_map_get(kubernetes, "authentication-mode");
    size_t first = mode && !ud_str_is(mode->text, "aws");
    struct ud_buf lacking = {.arena = cx->arena};
    const struct ud_entry *given = NULL;
    for (size_t i = first; i < UD_COUNT(keys); i++) {
        const struct ud_entry *entry = ud_map_find(kubernetes, ud_str_of(keys[i]));
        if (!entry) {
            ud_buf_separate(&lacking, ", ");
            ud_buf_puts(&lacking, keys[i]);
        } else if (!given) {
            given = entry;
        }
    }
    bool self = document->via == &ud_via_self;
    if (lacking.size > 0 && (self || given)) {
        ud_report(cx, ud_error_if(self), given ? ud_node_place(given->key) : document->at,
                  UD_CODE("incomplete-cluster"),
                  "the node cannot join, as no part sets these in settings.kubernetes: %s",
                  ud_buf_str(&lacking).data);
        ud_help(cx, "give the cluster inputs; if EKS or Karpenter launches the node, say so "
                    "with via");
    }
}

static bool is_known_in_full(const struct ud_document *document)
{
    UD_EACH (const struct ud_part *, part, document->parts) {
        if (!ud_part_map(part)) {
            return false;
        }
    }
    return true;
}

static void check_document(struct ud_cx *cx, struct ud_document *document)
{
    document->merged = ud_bottlerocket_merge(cx, document);
    const struct ud_node *settings = ud_map_get(document->merged, "settings");
    const struct ud_node *kubernetes = ud_map_get(settings, "kubernetes");
    check_alias(cx, ud_map_get(settings, "container-registry"), "credentials", "creds");
    check_alias(cx, ud_map_get(settings, "container-runtime"), "concurrent-download-chunk-size",
                "concurrent-layer-fetch-buffer");
    check_alias(cx, ud_map_get(settings, "boot"), "kernel-parameters", "kernel");
    check_alias(cx, ud_map_get(settings, "boot"), "init-parameters", "init");
    if (!is_known_in_full(document) || (settings && settings->pending) ||
        (kubernetes && kubernetes->pending)) {
        check_effects(cx, document, settings, UD_KUBELET_PARTIAL);
        return;
    }
    /* Either of the last two may run apiclient before the kubelet starts. */
    bool amended = ud_is_service(document->via) || ud_map_get(settings, "bootstrap-commands") ||
                   ud_map_get(settings, "bootstrap-containers");
    check_effects(cx, document, settings, amended ? UD_KUBELET_AMENDED : UD_KUBELET_FINAL);
    require_in_each(cx, kubernetes, "credential-providers", "enabled");
    require_in_each(cx, kubernetes, "credential-providers", "image-patterns");
    require_in_each(cx, kubernetes, "memory-manager-reserved-memory", "enabled");
    if (!ud_is_service(document->via) && !joins_no_cluster(settings)) {
        check_cluster(cx, document, kubernetes);
    }
}

static void compare_cluster(struct ud_cx *cx, const struct ud_document *document)
{
    /* Karpenter overwrites the cluster's settings. */
    if (document->via == &ud_via_karpenter) {
        return;
    }
    const struct ud_node *kubernetes =
        ud_map_path(ud_bottlerocket_merge(ud_quiet(cx), document), "settings.kubernetes");
    struct ud_cluster given = {.name = ud_map_get(kubernetes, "cluster-name"),
                               .endpoint = ud_map_get(kubernetes, "api-server"),
                               .ca = ud_map_get(kubernetes, "cluster-certificate"),
                               .dns_ips = ud_map_get(kubernetes, "cluster-dns-ip")};
    ud_compare_cluster(cx, document, &given, true);
}

static void frame(struct ud_cx *cx, struct ud_document *document, struct ud_buf *out)
{
    /* --allow suppresses the finding about such a part, and leaving the part out would lose it. */
    UD_EACH (const struct ud_part *, part, document->parts) {
        if (!ud_failed(cx) && !part->deferred &&
            (part->kind != &ud_kind_toml || !ud_part_map(part))) {
            ud_fatal(cx, ud_at(part->source, 0), UD_CODE("syntax"),
                     "this part is not TOML, so it cannot be merged");
            ud_help(cx, "run without allowing any finding to see why");
        }
    }
    const struct ud_node *merged = document->merged;
    if (!merged) {
        merged = ud_bottlerocket_merge(ud_quiet(cx), document);
    }
    ud_toml_write(out, merged);
}

static void add_steps(struct ud_boot *boot)
{
    ud_boot_step(boot, "settings",
                 "Bottlerocket applies the settings of one TOML document, made of");
    ud_boot_add_launched(boot, boot->target->kinds);
    ud_boot_step(boot, "bootstrap",
                 "its bootstrap commands and containers run, if the settings name any");
    ud_boot_step(boot, "kubelet", "the kubelet starts");
}

const struct ud_target ud_target_bottlerocket = {
    .name = "bottlerocket",
    .words = "settings.kubernetes|settings.host-containers|settings.bootstrap-co|settings.kernel|"
             "settings.ecs|settings.container-r",
    .families = "bottlerocket",
    .kinds = UD_KINDS(&ud_kind_toml),
    .accepts = "TOML settings alone; run a script from settings.bootstrap-containers",
    .extension = ".toml",
    .gzip = UD_GZIP_WHOLE,
    .launches = ud_bottlerocket_launches,
    .inputs = UD_INPUT_CLUSTER | UD_INPUT_DNS_IPS,
    .cluster_quirks = UD_BOTTLEROCKET_QUIRKS,
    .cluster_fields = {"settings.kubernetes.cluster-name", "settings.kubernetes.api-server",
                       "settings.kubernetes.cluster-certificate"},
    .limit = UD_EC2_LIMIT,
    .recognise = recognise,
    .generate = generate,
    .check_part = check_part,
    .check_document = check_document,
    .compare_cluster = compare_cluster,
    .frame = frame,
    .boot = add_steps,
    .successor = &ud_bottlerocket_successor,
};
