/* What scripts do around the call of bootstrap.sh. */
#include "systems/al2/al2.h"

#define CONTAINERD_SOURCE "/etc/eks/containerd/containerd-config.toml"

/* A script of the user's own, or a program that is not known, may be what calls it. */
static bool may_run_bootstrap(const struct ud_call *call)
{
    return ud_str_ends(call->name, ".sh") || ud_str_in(call->name, "$|sh|bash|env");
}

/* `caller` is the script's last call that may be, or lead to, bootstrap.sh; or NULL. */
static void check_variables(struct ud_cx *cx, const struct ud_script *script,
                            const struct ud_call *caller)
{
    UD_EACH_AT (const struct ud_setting *, setting, script->variables.settings) {
        if (!ud_str_in(setting->name, UD_BOOTSTRAP_VARIABLES) ||
            ud_setting_is_used(cx->arena, script, setting)) {
            continue;
        }
        const char *reason = NULL;
        if (!caller || (caller->command < setting->command && !caller->in_function)) {
            reason =
                "this script does not call that afterwards, and each part is a process of its own";
        } else if (!setting->exported) {
            reason = "it is not exported";
        } else if (caller->new_environment) {
            reason = "sudo drops it";
        } else {
            continue;
        }
        ud_warning(cx, ud_at(script->source, setting->value.start), UD_CODE("lost-export"),
                   "%s does not reach bootstrap.sh: %s", ud_cstr(cx->arena, setting->name), reason);
        ud_help(cx,
                "give %s in the call or in bootstrap_args; a managed node group needs a custom "
                "AMI for that",
                ud_option_of_variable(setting->name)->flag);
    }
}

/* bootstrap.sh reads no profile, unless a script edits it to, or reads that and then calls it. */
static void check_profile(struct ud_cx *cx, const struct ud_deeds *deeds)
{
    UD_EACH_AT (const struct ud_act *, act, deeds->acts.list) {
        if (!ud_act_writes(act) || !ud_path_in(act->path, "/etc/profile.d/|/etc/environment") ||
            !ud_str_mentions(act->content, UD_BOOTSTRAP_VARIABLES)) {
            continue;
        }
        if (!ud_find_write(&deeds->acts, 0, UD_BOOTSTRAP_SH) &&
            !ud_document_may_name(deeds->document, "source |. /etc/|bash -l|sudo |Environment")) {
            ud_warning(cx, act->at, UD_CODE("lost-export"),
                       "bootstrap.sh does not read this file, so its variables do not reach that");
            ud_help(cx, "give the flags in the call or in bootstrap_args; a managed node group "
                        "needs a custom AMI for that");
        }
        return;
    }
}

/* The index of the first call; the count if a launcher makes it after all parts, or nobody does. */
static size_t bootstrap_index(const struct ud_acts *acts)
{
    size_t index = 0;
    while (index < acts->list.count && !ud_runs_bootstrap(&acts->list.items[index])) {
        index++;
    }
    return index;
}

static bool is_in_order(const struct ud_act *act)
{
    return !act->call || !(act->call->in_function || act->call->background);
}

static void check_containerd_edit(struct ud_cx *cx, const struct ud_deeds *deeds, size_t call)
{
    const struct ud_acts *acts = &deeds->acts;
    const struct ud_act *edit = ud_find_write(acts, 0, UD_CONTAINERD_CONFIG);
    bool called = call < acts->list.count;
    if (!edit || edit > &acts->list.items[ud_min(call, acts->list.count - 1)] ||
        !is_in_order(edit) || ud_find_write(acts, 0, CONTAINERD_SOURCE "|" UD_BOOTSTRAP_SH)) {
        return;
    }
    if (called ? !ud_call_mentions(acts->list.items[call].call, "--containerd-config-file|dockerd")
               : ud_service_joins(deeds->document)) {
        ud_warning(cx, edit->at, UD_CODE("lost-edit"),
                   "bootstrap.sh, which runs later, writes over " UD_CONTAINERD_CONFIG);
        ud_help(cx, "change " CONTAINERD_SOURCE ", or add a file to /etc/containerd/config.d");
    }
}

/* The kubelet reads its config once, when bootstrap.sh starts it. */
static void check_kubelet_edit(struct ud_cx *cx, const struct ud_acts *acts, size_t call)
{
    const struct ud_act *edit = ud_find_write(acts, call, UD_AL2_KUBELET_CONFIG);
    if (!edit || !is_in_order(edit) || !is_in_order(&acts->list.items[call])) {
        return;
    }
    for (const struct ud_act *act = edit; act < acts->list.items + acts->list.count; act++) {
        if (act->kind == UD_ACT_RUNS &&
            (may_run_bootstrap(act->call) || ud_call_mentions(act->call, "restart|reboot|kill") ||
             ud_call_names_unit(act->call, "kubelet") ||
             ud_str_in(act->call->name, "reboot|shutdown|pkill"))) {
            return;
        }
    }
    ud_warning(cx, edit->at, UD_CODE("lost-edit"),
               "bootstrap.sh has started the kubelet, which does not read its config again");
    ud_help(cx, "make the change before that call, or add \"systemctl restart kubelet\"");
}

void ud_al2_check_parts(struct ud_cx *cx, const struct ud_document *document)
{
    struct ud_deeds deeds = ud_check_stock_deeds(cx, document);
    size_t call = bootstrap_index(&deeds.acts);
    ud_cloud_init_check_image(cx, document, &ud_al2_image);
    UD_EACH_AT (const struct ud_process *, process, deeds.processes) {
        check_variables(cx, process->script, ud_last_call(&deeds, process, may_run_bootstrap));
    }
    if (!document->fragment) {
        check_profile(cx, &deeds);
    }
    check_containerd_edit(cx, &deeds, call);
    check_kubelet_edit(cx, &deeds.acts, call);
    ud_check_removals(cx, &deeds);
    if (document->via == &ud_via_karpenter) {
        ud_check_metadata_tokens(cx, &deeds);
    }
}
