/* Settings that Talos refuses together. */
#include "systems/talos/talos.h"

#include "tree/scalar.h"

/* Settings of the main document that Talos refuses beside the document that succeeds them. */
static const struct {
    const char *path;
    const char *kind;
    const char *field; /* NULL: whatever the document holds */
} pairs[] = {
    {"machine.network.hostname", "HostnameConfig", NULL},
    {"machine.features.stableHostname", "HostnameConfig", NULL},
    {"machine.network.nameservers", "ResolverConfig", "nameservers"},
    {"machine.features.hostDNS.enabled", "ResolverConfig", "hostDNS"},
    {"machine.time.servers", "TimeSyncConfig", "ntp"},
    {"machine.network.kubespan.enabled", "KubeSpanConfig", NULL},
    {"machine.install", "UnattendedInstallConfig", NULL},
    {"machine.baseRuntimeSpecOverrides", "CRIBaseRuntimeSpecConfig", NULL},
    {"machine.kubelet", "KubeletConfig", NULL},
    {"machine.kubelet", "KubeCredentialProviderConfig", NULL},
    {"machine.kubelet.nodeIP", "KubeNodeConfig", NULL},
    {"machine.kubelet.registerWithFQDN", "KubeNodeConfig", NULL},
    {"machine.kubelet.skipNodeRegistration", "KubeNodeConfig", NULL},
    {"machine.nodeLabels", "KubeNodeConfig", NULL},
    {"machine.nodeAnnotations", "KubeNodeConfig", NULL},
    {"machine.nodeTaints", "KubeNodeConfig", NULL},
    {"cluster.allowSchedulingOnControlPlanes", "KubeNodeConfig", NULL},
    {"machine.features.kubePrism", "KubePrismConfig", NULL},
    {"machine.features.kubernetesTalosAPIAccess", "KubeTalosAPIAccessConfig", NULL},
    {"cluster.clusterName", "KubeClusterConfig", NULL},
    {"cluster.controlPlane.endpoint", "KubeClusterConfig", NULL},
    {"cluster.network", "KubeNetworkConfig", NULL},
    {"cluster.network", "KubeFlannelCNIConfig", NULL},
    {"cluster.apiServer", "KubeAPIServerConfig", NULL},
    {"cluster.apiServer.auditPolicy", "KubeAuditPolicyConfig", NULL},
    {"cluster.apiServer.admissionControl", "KubeAdmissionControlConfig", NULL},
    {"cluster.controllerManager", "KubeControllerManagerConfig", NULL},
    {"cluster.scheduler", "KubeSchedulerConfig", NULL},
    {"cluster.proxy", "KubeProxyConfig", NULL},
    {"cluster.coreDNS", "KubeCoreDNSConfig", NULL},
    {"cluster.discovery", "DiscoveryServiceConfig", NULL},
    {"cluster.ca", "KubeAPIServerCAConfig", NULL},
    {"cluster.aggregatorCA", "KubeAggregatorCAConfig", NULL},
    {"cluster.serviceAccount", "KubeServiceAccountConfig", NULL},
};

static bool is_set(const struct ud_node *node)
{
    return ud_node_is(node, UD_ANY & ~UD_NULL) && (node->count > 0 || node->text.size > 0) &&
           (node->kind != UD_BOOL || ud_node_is_true(node));
}

static void check_hostname(struct ud_cx *cx, const struct ud_node *document)
{
    const struct ud_node *automatic = ud_map_get(document, "auto");
    const struct ud_node *hostname = ud_map_get(document, "hostname");
    if (ud_talos_has_kind(document, "HostnameConfig") && is_set(hostname) && is_set(automatic) &&
        !ud_str_is(automatic->text, "off")) {
        ud_error(cx, ud_node_place(hostname), UD_CODE("conflicting-fields"),
                 "Talos refuses a hostname beside the \"auto\" at %s",
                 ud_place_name(cx->arena, ud_node_place(automatic)));
        ud_help(cx, "add \"auto: off\" beside the hostname");
    }
}

static void check_successors(struct ud_cx *cx, const struct ud_node *documents)
{
    for (size_t i = 0; i < UD_COUNT(pairs); i++) {
        const struct ud_node *setting = NULL;
        const struct ud_node *successor = NULL;
        UD_EACH_VALUE (document, documents) {
            if (!setting) {
                setting = ud_map_path(document, pairs[i].path);
            }
            if (ud_talos_has_kind(document, pairs[i].kind) &&
                (!pairs[i].field || is_set(ud_map_get(document, pairs[i].field)))) {
                successor = document;
            }
        }
        if (successor && is_set(setting) && !ud_node_holds_pending(setting)) {
            ud_error(cx, ud_node_place(setting), UD_CODE("conflicting-fields"),
                     "Talos refuses %s beside the %s at %s", pairs[i].path, pairs[i].kind,
                     ud_place_name(cx->arena, ud_node_place(successor)));
            ud_help(cx, "set it in that document, or delete that with \"$patch: delete\" beside "
                        "its apiVersion and kind");
        }
    }
}

void ud_talos_check_conflicts(struct ud_cx *cx, const struct ud_node *documents)
{
    check_successors(cx, documents);
    UD_EACH_VALUE (document, documents) {
        check_hostname(cx, document);
    }
}

/* The boot stops at such a file, although `talosctl validate` passes it. */
void ud_talos_check_file(const struct ud_visit *visit)
{
    const struct ud_node *op = ud_map_get(visit->node, "op");
    const struct ud_node *path = ud_map_get(visit->node, "path");
    if (!ud_node_is(op, UD_STRING) || !ud_str_is(op->text, "create") ||
        !ud_node_is(path, UD_STRING)) {
        return;
    }
    ud_str below_root = ud_str_from(path->text, strspn(path->text.data, "/"));
    if (!ud_str_starts_any(below_root, "var/|etc/kubernetes/manifests/|etc/cri/conf.d/")) {
        ud_error(visit->cx, ud_node_place(path), UD_CODE("conflicting-fields"),
                 "Talos creates no file outside /var, and stops its boot here");
        ud_help(visit->cx, "write a path under /var");
    }
}
