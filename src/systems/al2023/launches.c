/* What EKS and Karpenter add on AL2023, from their manuals and Karpenter's source. */
#include "systems/al2023/nodeadm/nodeadm.h"

#include "tree/placeholder.h"
#include "tree/read.h"
#include "tree/record.h"

/* The kubelet settings that Karpenter writes although its EC2NodeClass has none. */
static const struct {
    const char *field;
    const char *condition;
    const char *help;
} karpenter_settings[] = {
    {"maxPods", "", "set it in spec.kubelet of the EC2NodeClass"},
    {"clusterDNS", " if it finds the kube-dns service",
     "set it in spec.kubelet of the EC2NodeClass"},
    {"registerWithTaints", "", "move the taints to the NodePool"},
};

static struct ud_node *karpenter_kubelet(struct ud_arena *arena, const struct ud_document *document)
{
    struct ud_node *config = ud_map_new(arena);
    if (ud_node_is(document->launcher_kubelet, UD_MAP)) {
        config = ud_node_copy(arena, document->launcher_kubelet);
    }
    for (size_t i = 0; i < UD_COUNT(karpenter_settings); i++) {
        if (!ud_map_get(config, karpenter_settings[i].field)) {
            ud_map_set(arena, config, karpenter_settings[i].field, ud_cstring_new(arena, NULL));
        }
    }
    return config;
}

static struct ud_node *karpenter_sets(struct ud_arena *arena, const struct ud_document *document)
{
    struct ud_node *cluster =
        ud_record(arena, UD_REC_NODE("name", NULL), UD_REC_NODE("apiServerEndpoint", NULL),
                  UD_REC_NODE("certificateAuthority", NULL), UD_REC_NODE("cidr", NULL));
    struct ud_node *kubelet =
        ud_record(arena, UD_REC_NODE("config", karpenter_kubelet(arena, document)));
    struct ud_node *spec =
        ud_record(arena, UD_REC_NODE("cluster", cluster), UD_REC_NODE("kubelet", kubelet));
    return ud_record(arena, UD_REC_NODE("spec", spec));
}

/* Maps are merged, so only a key that both set to different things is lost. */
static void check_against_class(struct ud_cx *cx, const struct ud_node *ours,
                                const struct ud_node *class)
{
    UD_EACH_ENTRY (setting, ud_node_if(class, UD_MAP)) {
        const struct ud_node *winner = setting->value;
        const struct ud_entry *entry = ud_entry_in_any_case(ours, setting->key->text.data);
        if (!entry || entry->value->kind == UD_NULL || ud_node_equal(entry->value, winner)) {
            continue;
        }
        if (winner->kind == UD_MAP) {
            check_against_class(cx, entry->value, winner);
        } else {
            ud_warning(cx, ud_node_place(entry->key), UD_CODE("overridden-setting"),
                       "spec.kubelet of the EC2NodeClass sets %s too, and wins",
                       ud_key_show(cx, entry->key));
            ud_help(cx, "keep only the one in the EC2NodeClass, by which Karpenter schedules");
        }
    }
}

static void check_config_for_karpenter(struct ud_cx *cx, const struct ud_document *document,
                                       const struct ud_node *kubelet)
{
    const struct ud_node *config = ud_map_get(kubelet, "config");
    check_against_class(cx, config, document->launcher_kubelet);
    for (size_t i = 0; i < UD_COUNT(karpenter_settings); i++) {
        const char *field = karpenter_settings[i].field;
        const struct ud_entry *entry = ud_entry_in_any_case(config, field);
        if (entry && entry->value->kind != UD_NULL &&
            !ud_map_get(document->launcher_kubelet, field)) {
            ud_warning(cx, ud_node_place(entry->key), UD_CODE("overridden-setting"),
                       "Karpenter sets %s after this%s, and wins", field,
                       karpenter_settings[i].condition);
            ud_help(cx, "%s", karpenter_settings[i].help);
        }
    }
    const struct ud_entry *expression = ud_map_find(kubelet, UD_STR("maxPodsExpression"));
    if (expression && expression->value->kind == UD_STRING && expression->value->text.size > 0) {
        ud_warning(cx, ud_node_place(expression->key), UD_CODE("overridden-setting"),
                   "Karpenter sets maxPods, which wins over maxPodsExpression");
        ud_help(cx, "set maxPods in spec.kubelet of the EC2NodeClass");
    }
}

static void check_flags_for_karpenter(struct ud_cx *cx, const struct ud_node *kubelet)
{
    const struct ud_node *words =
        ud_flag_words(cx, ud_map_get(kubelet, "flags"), &ud_nodeadm_starter);
    struct ud_flag_uses flags = ud_check_kubelet_flags(ud_quiet(cx), words, &ud_nodeadm_starter);
    UD_EACH_AT (const struct ud_flag_use *, use, flags.list) {
        if (use->flag->type == UD_FLAG_LABELS) {
            ud_warning(cx, ud_node_place(use->name), UD_CODE("overridden-setting"),
                       "Karpenter gives --node-labels after this, and wins for the same key");
            ud_help(cx, "move the labels to the NodePool, where Karpenter can schedule by them");
        } else if (use->flag->type == UD_FLAG_TAINTS) {
            ud_warning(cx, ud_node_place(use->name), UD_CODE("replaced-setting"),
                       "this flag replaces the taints that Karpenter registers the node with");
            ud_help(cx, "move the taints to the NodePool");
        }
    }
}

static void report_cluster(struct ud_cx *cx, const struct ud_node *spec, const char *fault,
                           const char *help)
{
    if (ud_count_cluster_fields(spec) > 0) {
        ud_warning(cx, ud_node_place(ud_map_find(spec, UD_STR("cluster"))->key),
                   UD_CODE("overridden-setting"), "%s", fault);
        ud_help(cx, "%s", help);
    }
}

/* Karpenter types text that is not MIME by whether Go reads it as a YAML map, or as null. */
static void check_bare_script(struct ud_cx *cx, const struct ud_part *part)
{
    struct ud_cx *quiet = ud_quiet(cx);
    struct ud_read_options options = {.dialect = UD_GO};
    const struct ud_tree *tree = ud_yaml_read(quiet, part->source, options);
    struct ud_node *root = ud_tree_root(tree);
    if (!tree->ok || (root && !(root->kind & (UD_MAP | UD_NULL)))) {
        return;
    }
    if (root) {
        ud_as_go_json(quiet, root);
    }
    bool waits = part->placeholders && ud_str_contains(part->source->text, UD_PLACEHOLDER_OPEN);
    ud_report(cx, ud_error_if(quiet->findings->errors == 0 && !waits), ud_at(part->source, 0),
              UD_CODE("not-mime"),
              "this script also reads as YAML, so Karpenter sends it as a NodeConfig, and nodeadm "
              "rejects all of the user data");
    ud_help(cx, "give Karpenter the output of: udcompose --via karpenter --pre FILE");
}

void ud_check_bare_for_karpenter(struct ud_cx *cx, const struct ud_part *part)
{
    if (part->kind != &ud_kind_script && part->kind != &ud_kind_plain) {
        return;
    }
    if (!ud_str_is_blank(part->source->text)) {
        check_bare_script(cx, part);
    }
    if (!ud_str_is_ascii(part->source->text)) {
        ud_report_non_ascii(cx, part);
        ud_help(cx, "write it in ASCII, with escapes such as $'\\xc3\\xa9'");
    }
}

static void check_node_config_for_karpenter(struct ud_cx *cx, const struct ud_document *document,
                                            const struct ud_part *part)
{
    /* User data that is taken from a running node ends with Karpenter's own part. */
    if (ud_str_starts(part->source->text, "# Karpenter Generated NodeConfig")) {
        return;
    }
    const struct ud_node *spec = ud_map_get(ud_part_map(part), "spec");
    report_cluster(cx, spec, "Karpenter sets spec.cluster after this, and wins", "remove it");
    check_config_for_karpenter(cx, document, ud_map_get(spec, "kubelet"));
    check_flags_for_karpenter(cx, ud_map_get(spec, "kubelet"));
}

static void check_for_karpenter(struct ud_cx *cx, const struct ud_document *document,
                                const struct ud_part *part)
{
    if (part->generated) {
        return;
    }
    if (part->name) {
        ud_warning(cx, part->name_at, UD_CODE("karpenter-drops"),
                   "on AL2023 Karpenter drops a part's name");
        ud_help(cx, "remove the name; scripts then run in document order");
    }
    if (part->merge_type) {
        ud_warning(cx, part->merge_type_at, UD_CODE("karpenter-drops"),
                   "on AL2023 Karpenter drops a part's merge type");
        ud_help(cx, "write the rule as merge_how in the cloud-config itself");
    }
    size_t foreign = ud_str_find_non_ascii(part->source->text);
    if (part->kind == &ud_kind_node_config) {
        check_node_config_for_karpenter(cx, document, part);
    } else if (document->lone_file) {
        ud_check_bare_for_karpenter(cx, part);
    } else if (foreign != UD_NOT_FOUND && !document->finished) {
        /* nodeadm undoes base64 without a header that says so; cloud-init does not. */
        ud_error(cx, ud_at(part->source, foreign), UD_CODE("karpenter-damages"),
                 "text that is not ASCII must travel as base64, and on AL2023 Karpenter drops the "
                 "header that says so");
        ud_help(cx, "write it with ASCII escapes, such as \"\\u00e9\" in YAML or $'\\xc3\\xa9' in "
                    "bash, or pass the value with |base64");
    }
    ud_karpenter_check_text(cx, part, false);
}

void ud_check_managed_configs(struct ud_cx *cx, const struct ud_document *document,
                              const struct ud_node *merged_spec)
{
    bool custom_ami = ud_has_generated_part(document);
    /* Finished user data no longer says which part was generated; a whole cluster stands for it. */
    if (document->finished) {
        custom_ami = ud_count_cluster_fields(merged_spec) == UD_WHOLE_CLUSTER;
    }
    UD_EACH (const struct ud_part *, part, document->parts) {
        if (!custom_ami && part->kind == &ud_kind_node_config) {
            report_cluster(cx, ud_map_get(ud_part_map(part), "spec"),
                           "EKS sets spec.cluster too, unless the launch template names an AMI",
                           "remove it; for a custom AMI, give the cluster inputs instead");
        }
    }
}

const struct ud_launch ud_al2023_launches[] = {
    {
        .launcher = &ud_via_eks_managed,
        .gzip = UD_GZIP_PARTS,
        .adds = "EKS's NodeConfig",
        .comes_first = true,
        .explanation = "EKS puts its NodeConfig before these parts (observed, not documented), so "
                       "your fields win\n"
                       "and your kubelet flags follow its own.\n" UD_NOTHING_WITH_AN_AMI,
    },
    {
        .launcher = &ud_via_karpenter,
        .drops_headers = true,
        .check_part = check_for_karpenter,
        .adds = "Karpenter's NodeConfig",
        .sets = karpenter_sets,
        .explanation =
            "Karpenter puts its NodeConfig after these parts, so Karpenter wins: the cluster "
            "fields, maxPods,\n"
            "clusterDNS, registerWithTaints, and each setting of the EC2NodeClass's spec.kubelet. "
            "Its kubelet\n"
            "flags follow yours. It keeps only the type of each part: names and merge types are "
            "dropped.\n",
    },
    {0},
};
