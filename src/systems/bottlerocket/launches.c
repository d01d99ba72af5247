/* EKS and Karpenter each parse the document, add to it and write it again. */
#include "launchers/launchers.h"
#include "systems/bottlerocket/bottlerocket.h"

/* The keys of settings.kubernetes that Karpenter's struct holds; it writes back no other. */
static const char karpenter_keeps[] =
    "allowed-unsafe-sysctls|cloud-provider|cluster-domain|container-log-max-files|"
    "container-log-max-size|container-log-max-workers|container-log-monitor-interval|"
    "cpu-cfs-quota-enforced|cpu-manager-policy|cpu-manager-policy-options|"
    "cpu-manager-reconcile-period|credential-providers|device-ownership-from-security-context|"
    "event-burst|event-qps|eviction-hard|eviction-max-pod-grace-period|eviction-soft|"
    "eviction-soft-grace-period|hostname-override-source|ids-per-pod|"
    "image-gc-high-threshold-percent|image-gc-low-threshold-percent|kube-api-burst|kube-api-qps|"
    "kube-reserved|log-level|memory-manager-policy|memory-manager-reserved-memory|node-labels|"
    "pod-pids-limit|registry-burst|registry-qps|seccomp-default|server-tls-bootstrap|"
    "shutdown-grace-period|shutdown-grace-period-for-critical-pods|single-process-oom-kill|"
    "static-pods|system-reserved|topology-manager-policy|topology-manager-policy-options|"
    "topology-manager-scope";

static const struct overwritten {
    const char *keys;
    const char *condition;
    const char *help;
} karpenter_sets[] = {
    {"cluster-name|api-server|cluster-certificate", "", "remove it"},
    {"node-taints", "", "move the taints to the NodePool"},
    {"max-pods", "", "set maxPods in spec.kubelet of the EC2NodeClass"},
    {"cluster-dns-ip", " whenever it finds the cluster's DNS service",
     "set clusterDNS in spec.kubelet of the EC2NodeClass"},
};

/* The node takes a second type for each of these, and Karpenter does not. */
static const char karpenter_texts[] =
    "cluster-dns-ip|image-gc-high-threshold-percent|image-gc-low-threshold-percent";

static void report_for_karpenter(struct ud_cx *cx, const struct ud_entry *entry, const char *kind,
                                 const char *help)
{
    ud_error(cx, ud_node_place(entry->value), UD_CODE("wrong-type"),
             "Karpenter cannot read \"%s\" unless it is %s", ud_key_show(cx, entry->key), kind);
    ud_help(cx, "%s", help);
}

static void check_karpenter_types(struct ud_cx *cx, const struct ud_entry *entry)
{
    const struct ud_node *node = entry->value;
    if (ud_str_in(entry->key->text, karpenter_texts) &&
        (ud_node_is(node, UD_LIST | UD_INT) || node->pending == UD_PENDING_INT)) {
        report_for_karpenter(cx, entry, "text", "write one value, in quotes");
    }
    if (!ud_str_is(entry->key->text, "node-taints") || node->kind != UD_MAP) {
        return;
    }
    UD_EACH_ENTRY (taint, node) {
        if (taint->value->kind == UD_STRING && taint->value->pending != UD_PENDING_ANY) {
            report_for_karpenter(cx, taint, "a list", "write [\"VALUE:EFFECT\"]");
        }
    }
}

static void check_for_karpenter(struct ud_cx *cx, const struct ud_document *document,
                                const struct ud_part *part)
{
    (void)document;
    if (part->generated) {
        return;
    }
    const struct ud_node *kubernetes = ud_map_path(ud_part_map(part), "settings.kubernetes");
    UD_EACH_ENTRY (setting, ud_node_if(kubernetes, UD_MAP)) {
        const struct ud_node *key = setting->key;
        check_karpenter_types(cx, setting);
        const struct overwritten *set = UD_ROW_NAMED(karpenter_sets, keys, key->text);
        if (set) {
            ud_warning(cx, ud_node_place(key), UD_CODE("overridden-setting"),
                       "Karpenter overwrites settings.kubernetes.%s%s", ud_key_show(cx, key),
                       set->condition);
            ud_help(cx, "%s", set->help);
        } else if (!ud_str_in(key->text, karpenter_keeps)) {
            ud_warning(cx, ud_node_place(key), UD_CODE("karpenter-drops"),
                       "Karpenter may drop settings.kubernetes.%s, as it keeps only the keys "
                       "that it knows",
                       ud_key_show(cx, key));
            ud_help(cx, "set it with apiclient in settings.bootstrap-commands; if your release "
                        "of Karpenter keeps it, allow \"karpenter-drops\"");
        }
    }
}

void ud_bottlerocket_check_karpenter_modes(struct ud_cx *cx, const struct ud_node *settings,
                                           ud_severity severity)
{
    const struct ud_node *commands = ud_map_get(settings, "bootstrap-commands");
    UD_EACH_ENTRY (entry, ud_node_if(commands, UD_MAP)) {
        if (entry->value->kind == UD_MAP && !ud_map_get(entry->value, "mode")) {
            ud_report(cx, severity, ud_node_place(entry->key), UD_CODE("missing-field"),
                      "settings.bootstrap-commands.%s has no mode, so Karpenter writes an empty "
                      "one, which Bottlerocket refuses",
                      ud_key_show(cx, entry->key));
            ud_help(cx, "add mode = \"once\" or mode = \"always\"");
        }
    }
}

static void report_for_eks(struct ud_cx *cx, const struct ud_node *node, const char *what,
                           const char *help)
{
    ud_warning(cx, ud_node_place(node), UD_CODE("eks-toml"),
               "EKS cannot read %s, although it is valid TOML", what);
    ud_help(cx, "%s", help);
}

static bool mixes_types(const struct ud_node *list)
{
    unsigned kinds = 0;
    UD_EACH_VALUE (item, list) {
        if (item->pending <= UD_PENDING_TEXT) {
            kinds |= item->kind;
        }
    }
    return (kinds & (kinds - 1)) != 0;
}

static bool escapes_a_quote(const struct ud_node *node)
{
    ud_str text = ud_str_slice(node->source->text, node->start, node->end);
    for (size_t at = 0; (at = ud_str_find_char(text, at, '\\')) != UD_NOT_FOUND; at += 2) {
        if (ud_str_at(text, at + 1) == '"') {
            return node->style == UD_STYLE_DOUBLE;
        }
    }
    return false;
}

static bool is_quoted_in_header(const struct ud_entry *entry)
{
    if (entry->key->style == UD_STYLE_PLAIN || entry->value->style != UD_STYLE_BLOCK) {
        return false;
    }
    ud_str text = entry->key->source->text;
    size_t line = ud_line_start(text, entry->key->start);
    return ud_str_starts(ud_str_trim_start(ud_str_from(text, line)), "[");
}

static void check_spelling_for_eks(struct ud_cx *cx, const struct ud_entry *entry)
{
    if (entry->key && is_quoted_in_header(entry)) {
        report_for_eks(cx, entry->key, "a quoted key in a header",
                       "write \"key\" = { ... } under the header above it, or compose the file "
                       "with udcompose, which does so");
    }
    if (entry->value->kind == UD_STRING && escapes_a_quote(entry->value)) {
        report_for_eks(cx, entry->value, "\\\" in a value",
                       "put the value in single quotes, or compose the file with udcompose, "
                       "which avoids the escape");
    }
}

static void check_node_for_eks(struct ud_cx *cx, const struct ud_node *node, bool as_spelt)
{
    if (node->kind == UD_LIST && mixes_types(node)) {
        report_for_eks(cx, node, "an array of mixed types",
                       "set it with apiclient in settings.bootstrap-commands, or name an AMI in "
                       "the launch template");
    }
    UD_EACH_ENTRY (entry, node) {
        if (entry->key && ud_str_contains(entry->key->text, "\"")) {
            report_for_eks(cx, entry->key, "a quote inside a key", "remove the quote");
        }
        if (as_spelt) {
            check_spelling_for_eks(cx, entry);
        }
        check_node_for_eks(cx, entry->value, as_spelt);
    }
}

static void check_for_eks(struct ud_cx *cx, const struct ud_document *document,
                          const struct ud_part *part)
{
    if (ud_part_map(part)) {
        /* Composing respells a layout's parts, while a file checked alone may be sent as it is. */
        check_node_for_eks(cx, ud_part_map(part), document->finished || document->lone_file);
    }
}

const struct ud_launch ud_bottlerocket_launches[] = {
    {
        .launcher = &ud_via_eks_managed,
        .check_part = check_for_eks,
        .adds = "EKS's settings",
        .comes_first = true,
        .explanation =
            "EKS merges these settings over its own, so your keys win.\n" UD_NOTHING_WITH_AN_AMI,
    },
    {
        .launcher = &ud_via_karpenter,
        .check_part = check_for_karpenter,
        .adds = "Karpenter's settings",
        .explanation = "Karpenter wins: it overwrites the cluster settings, node-taints, max-pods, "
                       "cluster-dns-ip and\n"
                       "each kubelet setting that it is given. It merges the labels, and drops "
                       "kubernetes keys that it\n"
                       "does not know.\n",
    },
    {0},
};
