/* A managed node group sets up the kubelet after the user's parts. */
#include "systems/amazon_linux/amazon_linux.h"

#define KUBELET_FILES                                                                              \
    "/etc/kubernetes/kubelet/|/etc/systemd/system/kubelet.service|/etc/eks/kubelet/"

static bool changes_kubelet(const struct ud_call *call)
{
    if (ud_str_in(call->name, "systemctl|service")) {
        return ud_call_has(call, "start|restart|stop|reload|try-restart|reload-or-restart|--now") &&
               ud_call_has(call, "kubelet|kubelet.service");
    }
    bool writes_last = ud_str_in(call->name, "tee|cp|mv|install") ||
                       (ud_str_is(call->name, "sed") && ud_call_has(call, "-i|-Ei|--in-place"));
    return ud_str_starts_any(call->output, KUBELET_FILES) ||
           (writes_last && ud_str_starts_any(call->words[call->count - 1].text, KUBELET_FILES));
}

/* Finished data does not say which part was generated. If it joins the node by itself, it is
 * meant for a launch template that names an AMI, and EKS adds nothing to that. */
static bool joins_by_itself(struct ud_cx *cx, struct ud_document *document)
{
    UD_EACH (struct ud_part *, part, document->parts) {
        if (ud_part_find_call(cx, part, ud_calls_bootstrap) ||
            ud_map_path(ud_part_map(part), "spec.cluster.apiServerEndpoint")) {
            return true;
        }
    }
    return false;
}

void ud_managed_check_document(struct ud_cx *cx, struct ud_document *document)
{
    if (document->via != &ud_via_eks_managed || !ud_service_joins(document) ||
        (document->finished && joins_by_itself(cx, document))) {
        return;
    }
    UD_EACH (struct ud_part *, part, document->parts) {
        UD_EACH_AT (const struct ud_call *, call, ud_part_commands(cx, part)->calls) {
            if (!part->ready_made && changes_kubelet(call)) {
                ud_warning(cx, call->at, UD_CODE("changes-kubelet"),
                           "this starts or changes the kubelet, which EKS sets up afterwards");
                ud_help(cx, "on AL2023 use a NodeConfig; on AL2 use a custom AMI, with the cluster "
                            "inputs and bootstrap_args");
            }
        }
    }
}
