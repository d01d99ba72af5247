/* How nodeadm, and the programs that it hands settings to, treat what a table lacks. */
#include "systems/al2023/nodeadm/nodeadm.h"

static bool explain_node_setting(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    bool labels = ud_str_in(visit->key->text, "labels|nodeLabels|node-labels");
    bool taints = ud_str_in(visit->key->text, "taints|nodeTaints|node-taints");
    if ((!labels && !taints) || !visit->parent->parent) {
        return false;
    }
    ud_report_unknown_key(visit, ud_error_if(visit->policy->complete));
    ud_help(cx, "add \"%s\" to spec.kubelet.flags",
            labels ? "--node-labels=KEY=VALUE" : "--register-with-taints=KEY=VALUE:EFFECT");
    return true;
}

/* EKS Hybrid Nodes has a nodeadm of its own, whose NodeConfig has the same apiVersion. */
static bool explain_hybrid(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    const struct ud_visit *parent = visit->parent;
    ud_str section = ud_str_of(parent->field->key);
    if (ud_str_is(section, "spec") && ud_str_is(visit->key->text, "hybrid")) {
        ud_warning(cx, ud_node_place(visit->key), UD_CODE("hybrid-config"),
                   "this is a NodeConfig for EKS Hybrid Nodes; the nodeadm of AL2023 drops "
                   "spec.hybrid, and udcompose does not check it");
        ud_help(cx, "on a hybrid node, check it with: nodeadm config check -c file://FILE");
        return true;
    }
    if (!ud_str_is(section, "cluster") || !ud_str_is(visit->key->text, "region")) {
        return false;
    }
    if (!ud_map_get(parent->parent->node, "hybrid")) {
        ud_report_unknown_key(visit, UD_ERROR);
        ud_help(cx, "remove it; only a NodeConfig for EKS Hybrid Nodes has a region");
    }
    return true;
}

static bool explain_key(const struct ud_visit *visit)
{
    return explain_hybrid(visit) || explain_node_setting(visit);
}

static const struct ud_policy nodeadm = {
    .reader = "nodeadm",
    .complete = true,
    .null_unsets = true,
    .whole_floats = true,
    .misnomers = "name=clusterName apiServerEndpoint=endpoint|apiServer|server|clusterEndpoint "
                 "certificateAuthority=ca|caBundle|certificate|certificateAuthorityData "
                 "cidr=serviceCidr|serviceCIDR|serviceIpv4Cidr|serviceIpv6Cidr "
                 "flags=args|extraArgs environment=env",
    .unknown_key = explain_key,
};

const struct ud_policy ud_runtime_spec_policy = {
    .reader = "containerd",
    .reads_any_case = true,
    .null_unsets = true,
    .whole_floats = true,
};

static bool explain_gate(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    const struct ud_field *gates =
        ud_schema_row_at(ud_node_config_fields, UD_STR("spec.featureGates"));
    bool is_nodeadms = ud_schema_row_at(gates->fields, visit->key->text) != NULL;
    if (is_nodeadms) {
        ud_error(cx, ud_node_place(visit->key), UD_CODE("unknown-field"),
                 "\"%s\" is a gate of nodeadm, and the kubelet refuses it",
                 ud_key_show(cx, visit->key));
        ud_help(cx, "move it to spec.featureGates");
    }
    return is_nodeadms;
}

static const struct ud_kubelet_default defaults[] = {
    {"kubeReservedCgroup", "/runtime"},
    {"systemReservedCgroup", "/system"},
    {"serverTLSBootstrap", "true"},
    {"cgroupRoot", "/"},
    {"evictionHard.memory.available", "100Mi"},
    {"kubeReserved.cpu", "?"},
    {"kubeReserved.memory", "?"},
    {0},
};

static const struct ud_kubelet_default later_defaults[] = {
    {"shutdownGracePeriod", "150s"},
    {"shutdownGracePeriodCriticalPods", "30s"},
    {0},
};

const struct ud_kubelet_starter ud_nodeadm_starter = {
    .defaults = defaults,
    .lists_all_defaults = true,
    .later_defaults = later_defaults,
    .later_from = 34,
    .merges_drop_in = true,
    .shutdown_note = "from 1.34, nodeadm sets them to 150s and 30s",
    .config_name = "spec.kubelet.config",
    .explain_gate = explain_gate,
    .foreign_flags = "--kubelet-extra-args|--use-max-pods|--b64-cluster-ca|--apiserver-endpoint|"
                     "--dns-cluster-ip|--local-disks",
    .foreign_flag_help = "this is a flag of bootstrap.sh; give the kubelet's own flags, or set the "
                         "field of the NodeConfig",
    .no_shell_help = "no shell reads a NodeConfig; for a value that is only known at boot, have a "
                     "script write a drop-in to /etc/eks/nodeadm.d",
};

const struct ud_policy ud_nodeadm_kubelet_policy = {
    UD_KUBELET_POLICY, .unknown_key = explain_node_setting, .context = &ud_nodeadm_starter};

void ud_rule_flags(const struct ud_visit *visit)
{
    const struct ud_node *words = ud_flag_words(visit->cx, visit->node, &ud_nodeadm_starter);
    ud_check_kubelet_flags(visit->cx, words, &ud_nodeadm_starter);
}

const struct ud_field ud_node_config_schema = {"a NodeConfig", UD_MAP,
                                               .fields = ud_node_config_fields, .policy = &nodeadm};
