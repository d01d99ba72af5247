/* What scripts for AL2 rely on, and AL2023 lacks. The files of EKS are from the two images' build
 * templates; the rest is from Amazon's comparison of the two systems. */
#include "systems/amazon_linux/scripts/scripts.h"

/* Any member before `lack` may be NULL. */
static const struct leftover {
    const char *paths;
    const char *programs;
    const char *units;
    const char *packages;
    /* What a written file may not have in it. */
    const char *content;
    /* With one of these installed, all is well. */
    const char *provided_by;
    /* And with this text anywhere in the document. */
    const char *cured_by;
    const char *lack;
    const char *help;
} leftovers[] = {
    {.paths = UD_AL2_KUBELET_CONFIG,
     .lack = "has no kubelet-config.json",
     .help = "put the settings into a NodeConfig, under spec.kubelet.config"},
    {.paths = UD_BOOTSTRAP_SH "|/etc/profile.d/bootstrap.sh",
     .lack = "does not use bootstrap.sh",
     .help = "put its settings into a NodeConfig"},
    {.paths = "/etc/systemd/system/kubelet.service.d/10-kubelet-args.conf|"
              "/etc/systemd/system/kubelet.service.d/30-kubelet-extra-args.conf|"
              "/etc/sysconfig/kubelet|/etc/eksctl/",
     .content = "KUBELET_EXTRA_ARGS=",
     .lack = "reads neither KUBELET_ARGS nor KUBELET_EXTRA_ARGS",
     .help = "put the flags into a NodeConfig, under spec.kubelet.flags"},
    {.paths = "/etc/eks/containerd/",
     .units = "sandbox-image",
     .lack = "has neither /etc/eks/containerd nor the unit sandbox-image",
     .help = "put containerd's settings into a NodeConfig, under spec.containerd.config"},
    {.paths = "/etc/containerd/config.d/",
     .cured_by = "imports",
     .lack = "does not read /etc/containerd/config.d",
     .help = "put containerd's settings into a NodeConfig, under spec.containerd.config"},
    {.paths = "/etc/eks/max-pods-calculator.sh|/etc/eks/eni-max-pods.txt",
     .lack = "has neither max-pods-calculator.sh nor eni-max-pods.txt",
     .help = "nodeadm works out maxPods; to change it, set spec.kubelet.maxPodsExpression"},
    {.paths = "/etc/eks/get-ecr-uri.sh|/etc/eks/iptables-restore.service|"
              "/etc/eks/ecr-credential-provider/",
     .programs = "mount-bpf-fs|provider-id|private-dns-name",
     .lack = "lacks the helpers of bootstrap.sh",
     .help = "remove this; nodeadm does their work"},
    {.programs = "aws-iam-authenticator",
     .lack = "has no aws-iam-authenticator",
     .help = "use \"aws eks get-token\""},
    {.paths = "/etc/docker/daemon.json|/etc/sysconfig/docker|/var/run/docker.sock|"
              "/etc/systemd/system/docker.service.d/|/var/lib/docker/",
     .programs = "docker|dockerd",
     .units = "docker",
     .provided_by = "docker|docker-ce",
     .lack = "has no Docker",
     .help = "use nerdctl or ctr, /var/lib/containerd, and spec.containerd.config"},
    {.programs = "amazon-linux-extras",
     .lack = "has no amazon-linux-extras",
     .help = "install the package with dnf"},
    {.packages = "epel-release",
     .lack = "works with no release of EPEL",
     .help = "take the package from its own repositories"},
    {.programs = "python|python2|python2.7|pip2|easy_install",
     .packages = "python2|python27|python2-pip",
     .provided_by = "python-unversioned-command|python",
     .lack = UD_NO_PYTHON2,
     .help = UD_NO_PYTHON2_HELP},
    {.paths = "/etc/cron.d/|/etc/cron.hourly/|/etc/cron.daily/|/etc/crontab|/var/spool/cron/",
     .programs = "crontab",
     .units = "crond",
     .provided_by = "cronie",
     .lack = "has no cron",
     .help = "use a systemd timer, or install cronie and start crond"},
    {.paths = "/etc/rsyslog.conf|/etc/rsyslog.d/",
     .units = "rsyslog",
     .provided_by = "rsyslog",
     .lack = "has no rsyslog",
     .help = "use the journal, or install rsyslog"},
    {.paths = "/etc/sysconfig/network-scripts/|/etc/dhcp/dhclient.conf",
     .programs = "ifup|ifdown|dhclient|ec2ifup",
     .units = "network",
     .lack = "has systemd-networkd in place of the network scripts and dhclient",
     .help = "write a file into /etc/systemd/network, and run \"networkctl reload\""},
    {.paths = "/etc/yum/yum-cron.conf",
     .units = "yum-cron",
     .packages = "yum-cron",
     .lack = "has no yum-cron",
     .help = "replace nodes with a newer image instead"},
    {.paths = "/sys/fs/cgroup/memory/|/sys/fs/cgroup/cpu/|/sys/fs/cgroup/cpuset/|"
              "/sys/fs/cgroup/cpu,cpuacct/|/sys/fs/cgroup/blkio/|/sys/fs/cgroup/pids/",
     .lack = "has cgroup v2, without a folder for each controller",
     .help = "use the files of cgroup v2, such as /sys/fs/cgroup/runtime.slice/memory.max"},
};

static bool runs_leftover(const struct ud_call *call, const struct leftover *leftover)
{
    if (leftover->programs && ud_str_in(call->name, leftover->programs)) {
        bool on_path =
            call->path.size == call->name.size || ud_path_in(call->path, "/usr/bin/|/bin/");
        return on_path && !ud_table_has(&call->script->functions, call->name);
    }
    return (leftover->units && ud_call_names_unit(call, leftover->units) &&
            !ud_call_has(call, "is-active|is-enabled|list-unit-files|try-restart")) ||
           (leftover->packages && ud_call_installs(call, leftover->packages));
}

static bool uses(const struct ud_act *act, const struct leftover *leftover)
{
    if (act->kind == UD_ACT_RUNS && runs_leftover(act->call, leftover)) {
        return true;
    }
    if (leftover->paths && ud_path_in(act->path, leftover->paths)) {
        /* A stub is still there, and a call of it has a finding of its own. */
        return ud_act_writes(act) || !ud_str_is(act->path, UD_BOOTSTRAP_SH);
    }
    return leftover->content && ud_str_mentions(act->content, leftover->content);
}

static bool provides(const struct ud_act *act, const struct leftover *leftover)
{
    if (leftover->programs && ud_act_writes(act) &&
        ud_str_in(ud_program_name(act->path), leftover->programs)) {
        return true;
    }
    return act->kind == UD_ACT_RUNS && leftover->provided_by &&
           ud_call_installs(act->call, leftover->provided_by);
}

/* What follows such a test may be meant for AL2 alone. */
static bool looks_for(const struct ud_act *act, const struct leftover *leftover)
{
    const struct ud_call *call = act->call;
    if (!call) {
        return false;
    }
    if (act->kind != UD_ACT_RUNS) {
        return ud_path_in(act->path, "/etc/os-release|/etc/system-release|/etc/eks/release") ||
               (ud_call_is_test(call) &&
                (uses(act, leftover) || ud_str_ends(act->path, "nodeadm")));
    }
    if (ud_str_in(call->name, "command|which|type|hash")) {
        return ud_call_has(call, "nodeadm|dnf") ||
               (leftover->programs && ud_call_has(call, leftover->programs));
    }
    return ud_str_is(call->name, "os-release") ||
           (leftover->units && ud_call_names_unit(call, leftover->units) && !uses(act, leftover));
}

static bool any_act(const struct ud_acts *acts, const struct leftover *leftover,
                    bool (*test)(const struct ud_act *act, const struct leftover *leftover))
{
    UD_EACH_AT (const struct ud_act *, act, acts->list) {
        if (test(act, leftover)) {
            return true;
        }
    }
    return false;
}

static bool is_in_document(const struct ud_document *document, const char *text)
{
    UD_EACH (const struct ud_part *, part, document->parts) {
        if (ud_str_contains(part->source->text, text)) {
            return true;
        }
    }
    return false;
}

static void find_uses(struct ud_arena *arena, struct ud_leftovers *found,
                      const struct ud_acts *acts, const struct leftover *leftover)
{
    const struct ud_script *careful = NULL;
    UD_EACH_AT (const struct ud_act *, act, acts->list) {
        if (looks_for(act, leftover)) {
            careful = act->call->script;
            continue;
        }
        bool guarded = act->call && !act->call->certain && act->call->script == careful;
        if (act->kind != UD_ACT_REMOVES && uses(act, leftover)) {
            UD_PUSH(arena, found->list,
                    (struct ud_leftover){act, leftover->lack, leftover->help, guarded});
        }
    }
}

struct ud_leftovers ud_find_leftovers(struct ud_arena *arena, const struct ud_deeds *deeds)
{
    struct ud_leftovers found = {0};
    for (size_t row = 0; row < UD_COUNT(leftovers); row++) {
        const char *cure = leftovers[row].cured_by;
        /* Nearly every row is unused, which is quicker to tell than the rest. */
        if (any_act(&deeds->acts, &leftovers[row], uses) &&
            !any_act(&deeds->acts, &leftovers[row], provides) &&
            (!cure || !is_in_document(deeds->document, cure))) {
            find_uses(arena, &found, &deeds->acts, &leftovers[row]);
        }
    }
    return found;
}

bool ud_needs_python2(const struct ud_document *document, const struct ud_part *part)
{
    return ud_kind_has(part->kind, UD_TRAIT_SCRIPT) &&
           ud_str_in(ud_interpreter_of(part->source->text), "python|python2|python2.7") &&
           !is_in_document(document, "python-unversioned-command");
}

static void check_variables(struct ud_cx *cx, const struct ud_script *script)
{
    UD_EACH_AT (const struct ud_setting *, setting, script->variables.settings) {
        if (ud_str_in(setting->name, UD_BOOTSTRAP_VARIABLES) &&
            !ud_setting_is_used(cx->arena, script, setting)) {
            ud_warning(cx, ud_at(script->source, setting->value.start), UD_CODE("al2-only"),
                       "AL2023 does not use bootstrap.sh, so nothing reads %s",
                       ud_cstr(cx->arena, setting->name));
            ud_help(cx, "put the setting into a NodeConfig");
        }
    }
}

void ud_check_leftovers(struct ud_cx *cx, const struct ud_deeds *deeds)
{
    struct ud_leftovers found = ud_find_leftovers(cx->arena, deeds);
    UD_EACH_AT (const struct ud_leftover *, leftover, found.list) {
        /* An edit names its file twice. */
        bool again = leftover_index > 0 && leftover[-1].lack == leftover->lack &&
                     strcmp(ud_place_name(cx->arena, leftover[-1].act->at),
                            ud_place_name(cx->arena, leftover->act->at)) == 0;
        if (!leftover->guarded && !again) {
            ud_warning(cx, leftover->act->at, UD_CODE("al2-only"), "AL2023 %s", leftover->lack);
            ud_help(cx, "%s", leftover->help);
        }
    }
    UD_EACH_AT (const struct ud_process *, process, deeds->processes) {
        check_variables(cx, process->script);
    }
    UD_EACH (const struct ud_part *, part, deeds->document->parts) {
        if (ud_needs_python2(deeds->document, part)) {
            ud_warning(cx, ud_at(part->source, 0), UD_CODE("al2-only"), "AL2023 " UD_NO_PYTHON2);
            ud_help(cx, UD_NO_PYTHON2_HELP);
        }
    }
}
