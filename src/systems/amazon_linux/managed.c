/* A managed node group sets up the kubelet after the user's parts. */
#include "systems/amazon_linux/amazon_linux.h"

static bool is_kubelet_file(ud_str path)
{
    return ud_str_starts(path, "/etc/kubernetes/kubelet/") ||
           ud_str_starts(path, "/etc/systemd/system/kubelet.service") ||
           ud_str_starts(path, "/etc/eks/kubelet/");
}

static bool changes_kubelet(const struct ud_call *call)
{
    if (ud_str_in(call->name, "systemctl|service")) {
        return ud_call_has(call, "start|restart|stop|reload|try-restart|reload-or-restart|--now") &&
               ud_call_has(call, "kubelet|kubelet.service");
    }
    bool writes_last = ud_str_in(call->name, "tee|cp|mv|install") ||
                       (ud_str_is(call->name, "sed") && ud_call_has(call, "-i|-Ei|--in-place"));
    return is_kubelet_file(call->output) ||
           (writes_last && is_kubelet_file(call->words[call->count - 1].text));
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
        const struct ud_commands *commands = ud_part_commands(cx, part);
        for (size_t k = 0; k < commands->calls.count && !part->ready_made; k++) {
            if (changes_kubelet(&commands->calls.items[k])) {
                ud_warning(cx, commands->calls.items[k].at, UD_CODE("changes-kubelet"),
                           "this starts or changes the kubelet, which EKS sets up afterwards");
                ud_help(cx, "on AL2023 use a NodeConfig; on AL2 use a custom AMI, with the cluster "
                            "inputs and bootstrap_args");
            }
        }
    }
}
