/* The JSON of `aws eks describe-cluster`. */
#include "compose/layout/spec.h"

#include "file/file.h"
#include "file/text.h"
#include "kubelet/kubelet.h"
#include "tree/read.h"

/* NULL after a finding. */
static const struct ud_node *read_description(struct ud_cx *cx, const struct ud_spec *spec)
{
    /* A failure to read it is reported at the manifest's line, or else at the file itself. */
    struct ud_place at = spec->option_at[UD_OPTION_CLUSTER_FILE];
    if (at.offset == UD_NOT_FOUND) {
        at = (struct ud_place){0};
    }
    struct ud_source *source = ud_text_read(cx, ud_file_read(cx, spec->cluster_file, at));
    const struct ud_node *root = source ? ud_data_read_map(cx, source, "the cluster file") : NULL;
    const struct ud_node *inner = ud_map_get(root, "cluster");
    /* With --query cluster, the AWS command prints the inner object alone. */
    return inner ? inner : root;
}

static bool add_inputs(struct ud_cx *cx, struct ud_node *cluster, const struct ud_node *root)
{
    const struct ud_node *family = ud_map_path(root, "kubernetesNetworkConfig.ipFamily");
    const char *ipv4 = "kubernetesNetworkConfig.serviceIpv4Cidr";
    const char *ipv6 = "kubernetesNetworkConfig.serviceIpv6Cidr";
    bool is_ipv6 = ud_node_is(ud_map_path(root, ipv6), UD_STRING);
    if (ud_node_is(family, UD_STRING)) {
        is_ipv6 = ud_str_is_nocase(family->text, "ipv6");
    }
    const char *const fields[][2] = {{"name", "name"},
                                     {"endpoint", "endpoint"},
                                     {"ca", "certificateAuthority.data"},
                                     {"cidr", is_ipv6 ? ipv6 : ipv4}};
    bool whole = true;
    for (size_t i = 0; i < UD_COUNT(fields); i++) {
        struct ud_node *node = ud_map_path(root, fields[i][1]);
        if (ud_map_get(cluster, fields[i][0])) {
            continue;
        }
        if (ud_node_is(node, UD_STRING | UD_NUMBER)) {
            ud_map_set(cx->arena, cluster, fields[i][0], node);
            continue;
        }
        ud_fatal(cx, ud_node_place(node ? node : root), UD_CODE("missing-field"),
                 "the cluster file has no text at cluster.%s", fields[i][1]);
        ud_help(cx, "save the output of \"aws eks describe-cluster --name NAME\" once the "
                    "cluster is active");
        whole = false;
    }
    return whole;
}

bool ud_cluster_file_read(struct ud_cx *cx, const struct ud_spec *spec, bool checking)
{
    const struct ud_node *root = read_description(cx, spec);
    const struct ud_node *version = ud_map_get(root, "version");
    if (checking && version && !cx->findings->kubernetes) {
        ud_use_kubernetes(cx, version->text, ud_at(version->source, UD_NOT_FOUND));
    }
    return root && add_inputs(cx, spec->cluster, root);
}
