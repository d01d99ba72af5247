/* The rules for a whole NodeConfig part, and those across parts. Fields are in nodeadm/. */
#include "systems/al2023/node_config.h"

#include "finding/suggest.h"
#include "launchers/launchers.h"
#include "model/stale.h"
#include "systems/al2023/nodeadm/nodeadm.h"
#include "tree/scalar.h"

#define CA_FIELD "certificateAuthority"
#define DROP_INS "/etc/eks/nodeadm.d"

static const char *const cluster_fields[UD_WHOLE_CLUSTER] = {"name", "apiServerEndpoint", CA_FIELD,
                                                             "cidr"};

void ud_check_node_config(struct ud_cx *cx, const struct ud_part *part)
{
    const struct ud_tree *tree = part->tree;
    if (!tree || !tree->ok) {
        return;
    }
    struct ud_node *root = ud_tree_root(tree);
    bool empty = !root || root->kind == UD_NULL;
    if (tree->documents.count > 1) {
        ud_error(cx, ud_at(part->source, tree->documents.items[1].start), UD_CODE("extra-document"),
                 "nodeadm reads only the first YAML document of a part, and drops this one");
        ud_help(cx, empty ? "remove this \"---\" or the one above it"
                          : "give it a part of its own, or join the two");
    }
    if (empty) {
        ud_error(cx, ud_at(part->source, 0), UD_CODE("empty-node-config"),
                 "this NodeConfig is empty, so nodeadm rejects all of the user data");
        ud_help(cx, "remove the part, or write \"apiVersion: node.eks.aws/v1alpha1\" and "
                    "\"kind: NodeConfig\"");
        return;
    }
    if (tree->syntax == UD_YAML) {
        ud_check_go_directive(cx, part->source);
        root = ud_as_go_json(cx, root);
    }
    ud_schema_check(cx, &ud_node_config_schema, root, NULL);
}

/* Some parts of a document that are merged together. */
struct parts {
    struct ud_part *const *items;
    size_t count;
};

/* Whether something that cannot be read yet may set `path`, or a field of it. */
static bool may_set(const struct ud_node *node, ud_str path)
{
    if (!node) {
        return true;
    }
    ud_str key;
    const struct ud_entry *entry = NULL;
    while (ud_str_split(&key, &path, '.') && (entry = ud_map_find(node, key)) != NULL) {
        node = entry->value;
        if (node->pending == UD_PENDING_ANY) {
            return true;
        }
    }
    return false;
}

static bool is_open(struct parts parts, const char *path)
{
    UD_EACH (const struct ud_part *, part, parts) {
        if (part->kind == &ud_kind_node_config && may_set(ud_part_map(part), ud_str_of(path))) {
            return true;
        }
    }
    return false;
}

/* What the last part that has the cluster's `field` wrote for it, be it empty or mistyped. */
static const struct ud_entry *written(struct parts parts, const char *field)
{
    for (size_t i = parts.count; i-- > 0;) {
        const struct ud_entry *entry =
            ud_map_find(ud_map_path(ud_part_map(parts.items[i]), "spec.cluster"), ud_str_of(field));
        if (entry && parts.items[i]->kind == &ud_kind_node_config) {
            return entry;
        }
    }
    return NULL;
}

/* The merge starts from the first NodeConfig, so only there does an empty CA count as given. */
static bool starts_with_empty_ca(struct parts parts)
{
    size_t first = 0;
    while (parts.items[first]->kind != &ud_kind_node_config) {
        first++;
    }
    const struct ud_entry *ca = written((struct parts){parts.items, first + 1}, CA_FIELD);
    return ca && ca->value->kind == UD_STRING;
}

static void check_required(struct ud_cx *cx, const struct ud_document *document,
                           const struct ud_node *spec, ud_severity severity)
{
    struct parts parts = {document->parts.items, document->parts.count};
    const struct ud_entry *cluster = ud_map_find(spec, UD_STR("cluster"));
    struct ud_place at = cluster->key->source ? ud_node_place(cluster->key) : document->at;
    struct ud_buf missing = {.arena = cx->arena};
    for (size_t i = 0; i < UD_COUNT(cluster_fields); i++) {
        const char *field = cluster_fields[i];
        if (ud_map_get(cluster->value, field)) {
            continue;
        }
        const struct ud_entry *entry = written(parts, field);
        if (entry && !(entry->value->kind & (UD_NULL | UD_STRING))) {
            continue; /* Its type has been reported. */
        }
        if (entry && !strcmp(field, CA_FIELD) && starts_with_empty_ca(parts)) {
            ud_warning(cx, ud_node_place(entry->key), UD_CODE("not-a-certificate"),
                       "spec.cluster.%s is empty, and no other part sets it", field);
            ud_help(cx, "write the cluster's CA, as base64");
            continue;
        }
        if (entry) {
            at = ud_node_place(entry->key);
        }
        ud_buf_separate(&missing, "|");
        ud_buf_puts(&missing, field);
    }
    if (missing.size) {
        ud_report(cx, severity, at, UD_CODE("incomplete-cluster"),
                  "no part gives spec.cluster its %s, so nodeadm stops",
                  ud_word_list(cx->arena, ud_buf_str(&missing).data));
        ud_help(cx, "give the cluster inputs, such as --cluster FILE, or set them in a NodeConfig");
        if (!document->via) {
            ud_help(cx, "if EKS or Karpenter adds the cluster, say so with --via");
        }
    }
}

size_t ud_count_cluster_fields(const struct ud_node *spec)
{
    size_t count = 0;
    for (size_t i = 0; i < UD_COUNT(cluster_fields); i++) {
        const struct ud_node *field = ud_map_get(ud_map_get(spec, "cluster"), cluster_fields[i]);
        count += field && field->kind == UD_STRING && field->text.size > 0;
    }
    return count;
}

static void check_cluster(struct ud_cx *cx, const struct ud_document *document,
                          const struct ud_node *spec)
{
    struct parts parts = {document->parts.items, document->parts.count};
    const struct ud_node *cluster = ud_map_get(spec, "cluster");
    bool begun = ud_count_cluster_fields(spec) > 0;
    /* Cluster inputs mean a custom AMI, for which EKS adds nothing. */
    bool custom = document->via == &ud_via_eks_managed && ud_has_generated_part(document);
    if (document->via == &ud_via_self) {
        check_required(cx, document, spec, UD_ERROR);
    } else if (custom || (begun && !document->via)) {
        check_required(cx, document, spec, UD_WARNING);
    }
    const struct ud_node *outpost = ud_map_get(cluster, "enableOutpost");
    const struct ud_entry *id = written(parts, "id");
    if (ud_node_is_true(outpost) && !ud_map_get(cluster, "id") &&
        (!id || (id->value->kind & (UD_NULL | UD_STRING)))) {
        ud_error(cx, ud_node_place(outpost), UD_CODE("incomplete-cluster"),
                 "enableOutpost needs spec.cluster.id, and no part sets it");
        ud_help(cx, "add \"id\" with the cluster's ID");
    }
}

/* Whether a part for cloud-init has `text` in it. */
static bool scripts_name(struct parts parts, const char *text)
{
    UD_EACH (const struct ud_part *, part, parts) {
        if (part->kind != &ud_kind_node_config && ud_str_contains(part->source->text, text)) {
            return true;
        }
    }
    return false;
}

/* Karpenter's NodeConfig and the drop-ins that a script writes are merged after the user data. */
static enum ud_kubelet_view kubelet_view(const struct ud_document *document, struct parts parts)
{
    if (document->fragment) {
        return UD_KUBELET_PARTIAL;
    }
    if (document->via == &ud_via_karpenter || scripts_name(parts, DROP_INS)) {
        return UD_KUBELET_AMENDED;
    }
    return UD_KUBELET_FINAL;
}

/* containerd 2.2 imports conf.d by itself, and nvidia-ctk edits config.toml. */
static bool is_containerd_final(const struct ud_document *document, struct parts parts)
{
    return !document->fragment && !scripts_name(parts, DROP_INS) &&
           !scripts_name(parts, "/etc/containerd/conf") && !scripts_name(parts, "nvidia-ctk");
}

static void check_settings(struct ud_cx *cx, const struct ud_document *document, struct parts parts,
                           const struct ud_merged *merged)
{
    if (!is_open(parts, "spec.kubelet.config") && !is_open(parts, "spec.kubelet.flags")) {
        const struct ud_node *kubelet = ud_map_path(merged->result.config, "spec.kubelet");
        /* A line break or an open quote in one part reaches the flags of the next. */
        const struct ud_node *words =
            ud_flag_words(cx, ud_map_get(kubelet, "flags"), &ud_nodeadm_starter);
        const struct ud_node *config = ud_map_get(kubelet, "config");
        if (ud_node_is(config, UD_MAP) && ud_node_is(document->launcher_kubelet, UD_MAP)) {
            config = ud_merge_over(cx, config, document->launcher_kubelet);
        }
        ud_check_kubelet_merged(cx, &ud_nodeadm_starter, config, words,
                                kubelet_view(document, parts));
    }
    if (merged->containerd && !is_open(parts, "spec.containerd.config")) {
        ud_check_containerd_merged(cx, merged, is_containerd_final(document, parts));
    }
    for (size_t i = 0; i < merged->rounded.count; i++) {
        ud_warning(cx, ud_node_place(merged->rounded.items[i]), UD_CODE("rounded-integer"),
                   "nodeadm rounds this integer when it merges in another part's settings");
        ud_help(cx, "keep the settings in one part, or write at most 9007199254740992");
    }
}

static bool is_for_hybrid_node(struct parts parts)
{
    UD_EACH (const struct ud_part *, part, parts) {
        if (part->kind == &ud_kind_node_config && ud_map_path(ud_part_map(part), "spec.hybrid")) {
            return true;
        }
    }
    return false;
}

static void report_no_node_config(struct ud_cx *cx, const struct ud_document *document,
                                  ud_severity severity, const char *fault)
{
    if (document->via == &ud_via_self) {
        ud_report(cx, severity, document->at, UD_CODE("incomplete-cluster"),
                  "%s, so nodeadm stops and the node never joins", fault);
        ud_help(cx, "give the cluster inputs, such as --cluster FILE");
    }
}

void ud_check_node_configs(struct ud_cx *cx, const struct ud_document *document)
{
    struct parts parts = {document->parts.items, document->parts.count};
    /* The other nodeadm has other defaults, and asks EKS for the cluster. */
    if (document->via != &ud_via_self && is_for_hybrid_node(parts)) {
        return;
    }
    if (document->lone_file && parts.count == 1 && ud_str_is_blank(parts.items[0]->source->text)) {
        report_no_node_config(cx, document, UD_WARNING, "this is empty");
    }
    if (document->fragment) {
        for (size_t i = 0; i < document->parts.count; i++) {
            struct parts one = {&document->parts.items[i], 1};
            struct ud_merged merged = ud_merge_parts(cx, one.items, one.count);
            check_settings(cx, document, one, &merged);
        }
        return;
    }
    struct ud_merged merged = ud_merge_parts(cx, parts.items, parts.count);
    if (!merged.result.config) {
        report_no_node_config(cx, document, UD_ERROR, "no part is a NodeConfig");
        return;
    }
    const struct ud_node *spec = ud_map_get(merged.result.config, "spec");
    if (!is_open(parts, "spec.cluster")) {
        check_cluster(cx, document, spec);
    }
    if (document->via == &ud_via_eks_managed) {
        ud_check_managed_configs(cx, document, spec);
    }
    check_settings(cx, document, parts, &merged);
}

void ud_compare_node_configs(struct ud_cx *cx, const struct ud_document *document)
{
    /* Its own cluster fields win. */
    if (document->via == &ud_via_karpenter) {
        return;
    }
    const struct ud_node *spec = ud_map_get(ud_node_config_merge.run(cx, document).config, "spec");
    const struct ud_node *cluster = ud_map_get(spec, "cluster");
    struct ud_cluster given = {.name = ud_map_get(cluster, "name"),
                               .endpoint = ud_map_get(cluster, "apiServerEndpoint"),
                               .ca = ud_map_get(cluster, CA_FIELD),
                               .cidr = ud_map_get(cluster, "cidr"),
                               .dns_ips = ud_map_path(spec, "kubelet.config.clusterDNS")};
    ud_compare_cluster(cx, document, &given, true);
}
