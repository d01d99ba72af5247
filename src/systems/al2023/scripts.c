/* On AL2023 every script runs before the kubelet, which nodeadm-run.service starts only once
 * cloud-init has ended. */
#include "systems/al2023/al2023.h"

#include "systems/amazon_linux/scripts/scripts.h"
#include "systems/cloud_init/pieces.h"

#define LATE_UNITS UD_AFTER_SCRIPTS "|nodeadm-run"
/* multi-user.target waits for nodeadm-run. */
#define LATE_TARGETS "|multi-user.target|graphical.target|default.target"
#define NODEADM_CONFIG_UNIT                                                                        \
    "/etc/systemd/system/nodeadm-config.service|/etc/systemd/system/nodeadm-config.service.d/|"    \
    "/run/systemd/system/nodeadm-config.service.d/"
#define AFTER_JOIN "move what needs the kubelet into the template after-join, which runs it later"

static bool asks_about_kubelet(const struct ud_call *call)
{
    if (ud_str_in(call->name, "systemctl|service")) {
        return ud_call_has(call, "is-active|status|show") &&
               ud_call_has(call, "kubelet|kubelet.service|nodeadm-run|nodeadm-run.service");
    }
    if (ud_str_in(call->name, "pgrep|pidof")) {
        return ud_call_has(call, "kubelet|/usr/bin/kubelet");
    }
    /* After ps, ss or netstat. */
    if (ud_str_is(call->name, "grep")) {
        return ud_call_has(call, "[k]ubelet|:10248|:10250");
    }
    if (ud_call_is_test(call)) {
        return ud_call_mentions(call, "/var/lib/kubelet/pki/|"
                                      "/var/lib/kubelet/device-plugins/kubelet.sock");
    }
    if (ud_str_in(call->name, "curl|wget|nc")) {
        return ud_call_mentions(call, "localhost|127.0.0.1") &&
               ud_call_mentions(call, "10248|10250");
    }
    return ud_str_is(call->name, "kubectl") && ud_call_has(call, "get|wait") &&
           (ud_call_has(call, "node|nodes|no") || ud_call_mentions(call, "node/"));
}

static bool waits_for_kubelet(const struct ud_call *call)
{
    bool blocks = ud_str_is(call->name, "kubectl") && ud_call_has(call, "wait");
    bool negated = ud_call_is_test(call) && ud_call_has(call, "!");
    bool until_it_is_there = call->polled && call->while_it_succeeds == negated;
    return !call->background && (blocks || until_it_is_there) && asks_about_kubelet(call);
}

static bool runs_nodeadm(const struct ud_call *call)
{
    return ud_str_is(call->name, "nodeadm") && ud_call_has(call, "init") &&
           !ud_call_has(call, "-h|--help");
}

static void check_call(struct ud_cx *cx, const struct ud_call *call)
{
    if (ud_calls_bootstrap(call)) {
        ud_report(cx, ud_error_if(call->certain), call->at, UD_CODE("bootstrap-sh"),
                  "on AL2023 " UD_BOOTSTRAP_SH " only prints an error and fails");
        ud_help(cx, "remove the call and put its flags in a NodeConfig; for AL2, use --target al2");
    } else if (runs_nodeadm(call)) {
        ud_warning(cx, call->at, UD_CODE("nodeadm-init"),
                   "the image runs \"nodeadm init\" itself, and a second run is not supported");
        ud_help(cx, "remove the call; for settings known only at boot, write a NodeConfig into "
                    "/etc/eks/nodeadm.d");
    } else if (waits_for_kubelet(call)) {
        ud_warning(cx, call->at, UD_CODE("waits-for-kubelet"),
                   "this waits for the kubelet, which starts only after every script has ended");
        ud_help(cx, AFTER_JOIN);
    }
}

static void check_late_starts(struct ud_cx *cx, const struct ud_acts *acts, const char *late)
{
    struct ud_acts starts = ud_starts_that_wait_for(cx->arena, acts, late);
    UD_EACH_AT (const struct ud_act *, start, starts.list) {
        ud_warning(cx, start->at, UD_CODE("waits-for-kubelet"),
                   "this waits for a unit that starts only after every script has ended");
        ud_help(cx, "add --no-block");
    }
}

/* Whether the loop around the call is such as "for unit in containerd kubelet". */
static bool loops_over(const struct ud_call *call, const char *units)
{
    const struct ud_shell_block *block = ud_block_around(call->written->block, UD_SH_FOR);
    if (!block || !block->outer) {
        return false;
    }
    ud_str head = ud_first_line(ud_str_from(call->source->text, block->outer->text.start));
    head = ud_str_before(head, ';');
    for (ud_str word; ud_str_split(&word, &head, ' ');) {
        if (ud_str_in(ud_unit_name(word), units)) {
            return true;
        }
    }
    return false;
}

static void check_early_kubelet(struct ud_cx *cx, const struct ud_acts *acts)
{
    struct ud_table pulling =
        ud_units_tied_to(cx->arena, acts, "Requires|Wants|BindsTo", "kubelet");
    const struct ud_script *asked = NULL;
    UD_EACH_AT (const struct ud_act *, act, acts->list) {
        const struct ud_call *call = act->call;
        if (act->kind != UD_ACT_RUNS || call->background) {
            continue;
        }
        if (runs_nodeadm(call) || ud_calls_bootstrap(call)) {
            return;
        }
        if (asks_about_kubelet(call)) {
            asked = call->script;
        }
        if (!ud_call_starts_units(call) || (asked == call->script && !call->certain)) {
            continue;
        }
        if (ud_call_names_unit(call, "kubelet") ||
            (ud_call_names_unit(call, "$") && loops_over(call, "kubelet"))) {
            ud_warning(cx, call->at, UD_CODE("early-kubelet"),
                       "this starts the kubelet before nodeadm has set up the node");
            ud_help(cx, "remove it; nodeadm starts the kubelet after the last script");
        } else if (ud_call_names_unit_of(call, &pulling)) {
            ud_warning(cx, call->at, UD_CODE("early-kubelet"),
                       "this unit pulls in the kubelet before nodeadm has set up the node");
            ud_help(cx, "give it WantedBy=kubelet.service and only enable it, or run the command "
                        "with the template after-join");
        }
    }
}

/* A drop-in changes the config, and nodeadm-run then writes all of its files again. */
static void check_lost_edits(struct ud_cx *cx, const struct ud_acts *acts)
{
    static const struct {
        const char *path;
        const char *field;
    } files[] = {
        {UD_CONTAINERD_CONFIG, "spec.containerd.config"},
        {"/etc/containerd/base-runtime-spec.json", "spec.containerd.baseRuntimeSpec"},
        {"/etc/kubernetes/kubelet/config.json", "spec.kubelet.config"},
        {"/etc/kubernetes/kubelet/config.json.d/40-nodeadm.conf", "spec.kubelet.config"},
        {"/etc/eks/kubelet/environment", "spec.kubelet.flags"},
        {"/etc/eks/image-credential-provider/config.json",
         "spec.kubelet.flags, with --image-credential-provider-config and a file of your own"},
        {"/var/lib/kubelet/kubeconfig",
         "spec.kubelet.flags, with --kubeconfig and a file of your own"},
    };
    const struct ud_act *drop_in = ud_find_write(acts, 0, UD_DROP_INS "/");
    for (size_t row = 0; row < UD_COUNT(files) && drop_in; row++) {
        const struct ud_act *edit = ud_find_write(acts, 0, files[row].path);
        if (edit) {
            ud_warning(cx, edit->at, UD_CODE("lost-edit"),
                       "nodeadm writes %s again after the last script, since %s adds to "
                       "/etc/eks/nodeadm.d",
                       files[row].path, ud_place_name(cx->arena, drop_in->at));
            ud_help(cx, "put the change into a NodeConfig, under %s", files[row].field);
        }
    }
}

static bool changes_nodeadm_config(const struct ud_act *act)
{
    return ud_path_in(act->path, NODEADM_CONFIG_UNIT) ||
           (act->call && ud_str_starts(act->path, "/etc/systemd/system/$") &&
            loops_over(act->call, "nodeadm-config"));
}

static void check_too_late(struct ud_cx *cx, const struct ud_acts *acts)
{
    const struct ud_act *change = NULL;
    UD_EACH_AT (const struct ud_act *, act, acts->list) {
        if (act->kind == UD_ACT_RUNS && ud_call_starts_units(act->call) &&
            ud_call_names_unit(act->call, "nodeadm-config")) {
            change = NULL;
        } else if (!change && ud_act_writes(act) && changes_nodeadm_config(act)) {
            change = act;
        }
    }
    if (change) {
        ud_warning(cx, change->at, UD_CODE("lost-edit"),
                   "nodeadm-config has ended before any part runs, so this comes too late for it");
        ud_help(cx, "set variables in a NodeConfig, under spec.instance.environment; the template "
                    "proxy does that");
    }
}

/* No script for an EKS image does this, and after it the kubelet may well be running. */
static bool sets_up_another_node(const struct ud_acts *acts)
{
    UD_EACH_AT (const struct ud_act *, act, acts->list) {
        const struct ud_call *call = act->call;
        if (call && (ud_str_in(call->name, "apt|apt-get|snap|zypper|kubeadm|k0s|k3s|microk8s") ||
                     ud_call_mentions(call, "k3s|rke2") ||
                     (ud_str_is(call->name, "nodeadm") && ud_call_has(call, "install")))) {
            return true;
        }
    }
    return false;
}

void ud_al2023_check_scripts(struct ud_cx *cx, const struct ud_document *document)
{
    struct ud_deeds deeds = ud_check_deeds(cx, document);
    /* A script alone is also taken for this target when nothing says what it is for. */
    bool sure = !document->guessed || ud_first_node_config(document);
    if (!sure && sets_up_another_node(&deeds.acts)) {
        ud_check_late_starts_of_stock(cx, &deeds.acts);
        return;
    }
    UD_EACH_AT (const struct ud_act *, act, deeds.acts.list) {
        if (act->kind == UD_ACT_RUNS) {
            check_call(cx, act->call);
        }
    }
    check_late_starts(cx, &deeds.acts, sure ? LATE_UNITS LATE_TARGETS : LATE_UNITS);
    check_lost_edits(cx, &deeds.acts);
    check_too_late(cx, &deeds.acts);
    if (!sure) {
        return;
    }
    /* In a managed node group, that is changes-kubelet. */
    if (document->via != &ud_via_eks_managed || !ud_service_joins(document) || document->fragment) {
        check_early_kubelet(cx, &deeds.acts);
    }
    ud_check_removals(cx, &deeds);
    ud_check_metadata_tokens(cx, &deeds);
    ud_check_leftovers(cx, &deeds);
}
