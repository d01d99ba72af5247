/* bootstrap.sh takes whatever it does not know for a positional argument, and says nothing. */
#include "systems/al2/al2.h"

#include "finding/suggest.h"

/* The one below the kubelet's tables stands for all older ones, so what they dropped only warns. */
enum { FIRST_MINOR_OF_AL2 = UD_OLDEST_MINOR - 1, LAST_MINOR_OF_AL2 = 32 };

const struct ud_bootstrap_option ud_bootstrap_options[UD_BOOTSTRAP_FLAGS] = {
    [UD_BOOTSTRAP_ENDPOINT] = {"--apiserver-endpoint", "APISERVER_ENDPOINT", NULL},
    [UD_BOOTSTRAP_RETRIES] = {"--aws-api-retry-attempts", "API_RETRY_ATTEMPTS", NULL},
    [UD_BOOTSTRAP_CA] = {"--b64-cluster-ca", "B64_CLUSTER_CA", NULL},
    [UD_BOOTSTRAP_CLUSTER_ID] = {"--cluster-id", "CLUSTER_ID", NULL},
    [UD_BOOTSTRAP_RUNTIME] = {"--container-runtime", "CONTAINER_RUNTIME", "containerd|dockerd"},
    [UD_BOOTSTRAP_CONTAINERD_FILE] = {"--containerd-config-file", "CONTAINERD_CONFIG_FILE", NULL},
    [UD_BOOTSTRAP_DNS] = {"--dns-cluster-ip", "DNS_CLUSTER_IP", NULL},
    [UD_BOOTSTRAP_DOCKER_JSON] = {"--docker-config-json", "DOCKER_CONFIG_JSON", NULL},
    [UD_BOOTSTRAP_DOCKER_BRIDGE] = {"--enable-docker-bridge", "ENABLE_DOCKER_BRIDGE", NULL},
    [UD_BOOTSTRAP_OUTPOST] = {"--enable-local-outpost", "ENABLE_LOCAL_OUTPOST", NULL},
    [UD_BOOTSTRAP_FAMILY] = {"--ip-family", "IP_FAMILY", "ipv4|ipv6"},
    [UD_BOOTSTRAP_KUBELET] = {UD_EXTRA_ARGS, "KUBELET_EXTRA_ARGS", NULL},
    [UD_BOOTSTRAP_DISKS] = {"--local-disks", "LOCAL_DISKS", "raid0|raid10|mount|none"},
    [UD_BOOTSTRAP_BPF] = {"--mount-bpf-fs", "MOUNT_BPF_FS", NULL},
    [UD_BOOTSTRAP_PAUSE_ACCOUNT] = {"--pause-container-account", "PAUSE_CONTAINER_ACCOUNT", NULL},
    [UD_BOOTSTRAP_PAUSE_VERSION] = {"--pause-container-version", "PAUSE_CONTAINER_VERSION", NULL},
    [UD_BOOTSTRAP_IPV4_CIDR] = {"--service-ipv4-cidr", "SERVICE_IPV4_CIDR", NULL},
    [UD_BOOTSTRAP_IPV6_CIDR] = {"--service-ipv6-cidr", "SERVICE_IPV6_CIDR", NULL},
    [UD_BOOTSTRAP_USE_MAX_PODS] = {"--use-max-pods", "USE_MAX_PODS", NULL},
};

/* As "a|b|c". */
static const char *all_flags(struct ud_arena *arena)
{
    struct ud_buf flags = {.arena = arena};
    for (size_t i = 0; i < UD_BOOTSTRAP_FLAGS; i++) {
        ud_buf_separate(&flags, "|");
        ud_buf_puts(&flags, ud_bootstrap_options[i].flag);
    }
    return ud_buf_str(&flags).data;
}

static void report_ignored(struct ud_cx *cx, const struct ud_argument *argument, size_t position)
{
    ud_str name = ud_str_slice(argument->text, 0, ud_skip_until(argument->text, 0, "= \t\n"));
    const char *near = ud_nearest(cx->arena, name, all_flags(cx->arena));
    ud_warning(cx, argument->at, UD_CODE("ignored-argument"),
               "bootstrap.sh silently ignores its argument %zu, as it has no such flag", position);
    if (UD_ROW_NAMED(ud_bootstrap_options, flag, name)) {
        ud_help(cx, "give the flag and its value as two arguments");
    } else if (near) {
        ud_help(cx, "did you mean \"%s\"?", near);
    } else {
        ud_help(cx, "remove it; a flag for the kubelet goes inside the one value of "
                    "--kubelet-extra-args");
    }
}

struct ud_bootstrap ud_read_bootstrap(struct ud_cx *cx, const struct ud_arguments *arguments)
{
    struct ud_bootstrap bootstrap = {0};
    bool after_unknown = false;
    for (size_t i = 0; i < arguments->list.count; i++) {
        const struct ud_argument *argument = &arguments->list.items[i];
        const struct ud_bootstrap_option *option =
            UD_ROW_NAMED(ud_bootstrap_options, flag, argument->text);
        if (!option) {
            /* What is not known yet may be a flag, and the next argument its value. */
            if (ud_str_starts(argument->text, "-") && !after_unknown &&
                (argument->known || ud_str_contains(argument->text, "="))) {
                report_ignored(cx, argument, i + 1);
            }
            after_unknown = !argument->known && i > 0;
            UD_PUSH(cx->arena, bootstrap.positional.list, *argument);
            continue;
        }
        after_unknown = false;
        const struct ud_argument **value = &bootstrap.values[option - ud_bootstrap_options];
        if (*value) {
            ud_warning(cx, (*value)[-1].at, UD_CODE("ignored-argument"),
                       "this flag is given again later, and bootstrap.sh keeps only the last");
            ud_help(cx, "give it once; join the flags for the kubelet into one value");
        }
        if (++i == arguments->list.count) {
            ud_warning(cx, argument->at, UD_CODE("ignored-argument"),
                       "this flag of bootstrap.sh lacks its value");
            ud_help(cx, "add the value as the next argument");
        } else {
            *value = &arguments->list.items[i];
        }
    }
    return bootstrap;
}

struct ud_bootstrap ud_read_bootstrap_call(struct ud_cx *cx, const struct ud_call *call)
{
    struct ud_arguments arguments = ud_arguments_of_call(cx->arena, call);
    struct ud_bootstrap bootstrap = ud_read_bootstrap(cx, &arguments);
    for (size_t i = 0; i < UD_BOOTSTRAP_FLAGS && call->layers == 0; i++) {
        const struct ud_setting *setting =
            ud_call_environment(call, ud_bootstrap_options[i].variable);
        if (setting && !bootstrap.values[i]) {
            struct ud_argument *value = UD_NEW(cx->arena, struct ud_argument);
            *value = ud_argument_of_word(cx->arena, call, &setting->value);
            bootstrap.values[i] = value;
        }
    }
    return bootstrap;
}

void ud_check_bootstrap_name(struct ud_cx *cx, const struct ud_bootstrap *bootstrap,
                             const struct ud_call *call)
{
    const struct ud_argument *name = bootstrap->positional.list.items;
    if ((name && name->text.size > 0) || call->feeder) {
        return;
    }
    /* An expansion without quotes may split into a value and the name. */
    bool certain = call->certain;
    for (size_t i = 1; i < call->count; i++) {
        certain &= call->words[i].known;
    }
    ud_report(cx, ud_error_if(certain), call->at, UD_CODE("no-join"),
              "bootstrap.sh gets no cluster name here, so it fails");
    ud_help(cx, "give the name as its first argument");
}

/* Only the family is read in any case. */
static bool is_choice(const struct ud_argument *value, size_t flag)
{
    const char *choices = ud_bootstrap_options[flag].choices;
    if (flag == UD_BOOTSTRAP_FAMILY) {
        return ud_str_in_nocase(value->text, choices);
    }
    return ud_str_in(value->text, choices);
}

/* bootstrap.sh leaves out the two cgroups if it is given --reserved-cpus. */
static const struct ud_kubelet_default *kubelet_defaults(ud_str flags)
{
    static const struct ud_kubelet_default defaults[] = {
        {"kubeReservedCgroup", "/runtime"},
        {"systemReservedCgroup", "/system"},
        {"serializeImagePulls", "false"},
        {0},
    };
    return ud_str_contains(flags, "--reserved-cpus") ? &defaults[2] : defaults;
}

void ud_check_bootstrap_values(struct ud_cx *cx, const struct ud_bootstrap *bootstrap,
                               enum ud_kubelet_view view)
{
    for (size_t i = 0; i < UD_BOOTSTRAP_FLAGS; i++) {
        const struct ud_bootstrap_option *option = &ud_bootstrap_options[i];
        const struct ud_argument *value = bootstrap->values[i];
        if (option->choices && value && value->text.size > 0 && value->known &&
            !is_choice(value, i)) {
            ud_warning(cx, value->at, UD_CODE("unknown-value"),
                       "bootstrap.sh fails at this value of %s", option->flag);
            ud_help(cx, "write %s", ud_word_list(cx->arena, option->choices));
        }
    }
    const struct ud_argument *extra = bootstrap->values[UD_BOOTSTRAP_KUBELET];
    if (extra) {
        const struct ud_kubelet_starter starter = {
            .defaults = kubelet_defaults(extra->text),
            .foreign_flags = all_flags(cx->arena),
            .foreign_flag_help = "give it to bootstrap.sh itself, outside " UD_EXTRA_ARGS,
            .no_shell_help = "put the value of " UD_EXTRA_ARGS " in double quotes, not single ones",
            .oldest = FIRST_MINOR_OF_AL2,
            .newest = LAST_MINOR_OF_AL2};
        ud_check_kubelet_argument(cx, extra, &starter, view);
    }
}
