/* The rules for a whole NodeConfig part, and those across parts. Fields are in nodeadm/. */
#include "systems/al2023/nodeadm/nodeadm.h"

#include "finding/suggest.h"
#include "model/stale.h"
#include "tree/field.h"
#include "tree/scalar.h"

#define CA_FIELD "certificateAuthority"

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

const struct ud_part *ud_first_node_config(const struct ud_document *document)
{
    UD_EACH (const struct ud_part *, part, document->parts) {
        if (part->kind == &ud_kind_node_config) {
            return part;
        }
    }
    return NULL;
}

/* Whether a placeholder may give `path`, or a field of it. */
static bool may_set(const struct ud_node *node, ud_str path)
{
    for (ud_str key; node && ud_str_split(&key, &path, '.');) {
        node = ud_map_value(node, key);
        if (node && node->pending == UD_PENDING_ANY) {
            return true;
        }
    }
    return false;
}

/* Whether something that cannot be read yet may set `path`. */
static bool is_open(const struct ud_document *document, const char *path)
{
    UD_EACH (const struct ud_part *, part, document->parts) {
        const struct ud_node *map = ud_part_map(part);
        if (part->kind == &ud_kind_node_config && (!map || may_set(map, ud_str_of(path)))) {
            return true;
        }
    }
    return false;
}

/* What the last part that has the cluster's `field` wrote for it, be it empty or mistyped. */
static const struct ud_entry *written(const struct ud_document *document, const char *field)
{
    for (size_t i = document->parts.count; i-- > 0;) {
        const struct ud_part *part = document->parts.items[i];
        const struct ud_entry *entry =
            ud_map_find(ud_map_path(ud_part_map(part), "spec.cluster"), ud_str_of(field));
        if (entry && part->kind == &ud_kind_node_config) {
            return entry;
        }
    }
    return NULL;
}

/* The merge starts from the first NodeConfig, so only there does an empty CA count as given. */
static bool starts_with_empty_ca(const struct ud_document *document)
{
    const struct ud_node *first = ud_part_map(ud_first_node_config(document));
    const struct ud_node *ca = ud_map_path(first, "spec.cluster." CA_FIELD);
    return ca && ca->kind == UD_STRING;
}

static void check_required(struct ud_cx *cx, const struct ud_document *document,
                           const struct ud_node *spec, ud_severity severity)
{
    const struct ud_entry *cluster = ud_map_find(spec, UD_STR("cluster"));
    /* The user has not seen the lines of a generated part. */
    bool seen = cluster->key->source && !ud_has_generated_part(document);
    struct ud_place at = seen ? ud_node_place(cluster->key) : document->at;
    struct ud_buf missing = {.arena = cx->arena};
    for (size_t i = 0; i < UD_COUNT(cluster_fields); i++) {
        const char *field = cluster_fields[i];
        if (ud_map_get(cluster->value, field)) {
            continue;
        }
        const struct ud_entry *entry = written(document, field);
        if (entry && !(entry->value->kind & (UD_NULL | UD_STRING))) {
            continue; /* Its type has been reported. */
        }
        if (entry && !strcmp(field, CA_FIELD) && starts_with_empty_ca(document)) {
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
    const struct ud_entry *id = written(document, "id");
    if (ud_node_is_true(outpost) && !ud_map_get(cluster, "id") &&
        (!id || (id->value->kind & (UD_NULL | UD_STRING)))) {
        ud_error(cx, ud_node_place(outpost), UD_CODE("incomplete-cluster"),
                 "enableOutpost needs spec.cluster.id, and no part sets it");
        ud_help(cx, "add \"id\" with the cluster's ID");
    }
}

/* Whether a part for cloud-init has one of `texts` in it. */
static bool scripts_name(const struct ud_document *document, const char *texts)
{
    UD_EACH (const struct ud_part *, part, document->parts) {
        if (part->kind != &ud_kind_node_config && ud_str_mentions(part->source->text, texts)) {
            return true;
        }
    }
    return false;
}

/* Karpenter's NodeConfig and the drop-ins that a script writes are merged after the user data. */
static enum ud_kubelet_view kubelet_view(const struct ud_document *document)
{
    if (document->fragment) {
        return UD_KUBELET_PARTIAL;
    }
    if (document->via == &ud_via_karpenter || scripts_name(document, UD_DROP_INS)) {
        return UD_KUBELET_AMENDED;
    }
    return UD_KUBELET_FINAL;
}

static void check_settings(struct ud_cx *cx, const struct ud_document *document,
                           const struct ud_merged *merged)
{
    if (!is_open(document, "spec.kubelet.config") && !is_open(document, "spec.kubelet.flags")) {
        const struct ud_node *kubelet = ud_map_path(merged->result.config, "spec.kubelet");
        /* A line break or an open quote in one part reaches the flags of the next. */
        const struct ud_node *words =
            ud_flag_words(cx, ud_map_get(kubelet, "flags"), &ud_nodeadm_starter);
        const struct ud_node *config = ud_map_get(kubelet, "config");
        if (ud_node_is(config, UD_MAP) && ud_node_is(document->launcher_kubelet, UD_MAP)) {
            config = ud_merge_over(cx, config, document->launcher_kubelet);
        }
        ud_check_kubelet_merged(cx, &ud_nodeadm_starter, config, words, kubelet_view(document));
    }
    if (merged->containerd && !is_open(document, "spec.containerd.config")) {
        /* containerd 2.2 imports conf.d by itself, and nvidia-ctk edits config.toml. */
        bool edited = scripts_name(document, UD_DROP_INS "|/etc/containerd/conf|nvidia-ctk");
        ud_check_containerd_merged(cx, merged, !document->fragment && !edited);
    }
    UD_EACH (const struct ud_node *, integer, merged->rounded) {
        ud_warning(cx, ud_node_place(integer), UD_CODE("rounded-integer"),
                   "nodeadm rounds this integer when it merges in another part's settings");
        ud_help(cx, "keep the settings in one part, or write at most 9007199254740992");
    }
}

static bool is_for_hybrid_node(const struct ud_document *document)
{
    UD_EACH (const struct ud_part *, part, document->parts) {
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
    /* The other nodeadm has other defaults, and asks EKS for the cluster. */
    if (document->via != &ud_via_self && is_for_hybrid_node(document)) {
        return;
    }
    if (document->lone_file && document->parts.count == 1 &&
        ud_str_is_blank(document->parts.items[0]->source->text)) {
        report_no_node_config(cx, document, UD_WARNING, "this is empty");
    }
    if (document->fragment) {
        UD_EACH_AT (struct ud_part **, part, document->parts) {
            struct ud_document alone = *document;
            alone.parts.items = part;
            alone.parts.count = 1;
            struct ud_merged merged = ud_merge_parts(cx, &alone);
            check_settings(cx, &alone, &merged);
        }
        return;
    }
    struct ud_merged merged = ud_merge_parts(cx, document);
    if (!merged.result.config) {
        report_no_node_config(cx, document, UD_ERROR, "no part is a NodeConfig");
        return;
    }
    const struct ud_node *spec = ud_map_get(merged.result.config, "spec");
    if (!is_open(document, "spec.cluster")) {
        check_cluster(cx, document, spec);
    }
    if (document->via == &ud_via_eks_managed) {
        ud_check_managed_configs(cx, document, spec);
    }
    check_settings(cx, document, &merged);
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
