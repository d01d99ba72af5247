/* Settings of the kubelet that are each fine alone. The rules run once for each release in use. */
#include "kubelet/settings.h"

#define BOTH_PERIODS_OFF "set shutdownGracePeriod and shutdownGracePeriodCriticalPods to 0s"

/* A field that is set needs something else to be set, or a gate to be on. */
static const struct {
    const char *field;
    const char *gate;
    const char *other;
} needs[] = {
    {"--exit-on-lock-contention", .other = "--lock-file"},
    {"crashLoopBackOff.maxContainerRestartPeriod", .gate = "KubeletCrashLoopBackOffMax"},
    {"enableSystemLogQuery", "NodeLogQuery", "enableSystemLogHandler"},
    {"imageMaximumGCAge", .gate = "ImageMaximumGCAge"},
    {"imagePullCredentialsVerificationPolicy", .gate = "KubeletEnsureSecretPulledImages"},
    {"kubeAPIQPS", .other = "kubeAPIBurst"},
    {"memorySwap.swapBehavior", .gate = "NodeSwap"},
    {"preloadedImagesVerificationAllowlist", .gate = "KubeletEnsureSecretPulledImages"},
    {"serverTLSBootstrap", .gate = "RotateKubeletServerCertificate"},
    {"shutdownGracePeriodByPodPriority", .gate = "GracefulNodeShutdownBasedOnPodPriority"},
    {"systemCgroups", .other = "cgroupRoot"},
    {"tracing", .gate = "KubeletTracing"},
};

static void check_needs(struct ud_settings *s)
{
    for (size_t i = 0; i < UD_COUNT(needs); i++) {
        struct ud_setting setting = ud_setting(s, needs[i].field);
        if (setting.number && needs[i].gate) {
            ud_need_gate(s, setting, needs[i].gate);
        }
        if (!setting.number || !needs[i].other) {
            continue;
        }
        struct ud_setting other = ud_setting(s, needs[i].other);
        if (!other.number && (ud_is_written(other) || s->starter->lists_all_defaults)) {
            ud_conflict(s, setting, "needs", other,
                        ud_format(s->cx->arena, "give %s a value that is not false, 0 or empty",
                                  other.name));
        }
    }
}

/* These need a gate only with some values. */
static void check_gated_values(struct ud_settings *s)
{
    enum { DEFAULT_PERIOD = 100 * 1000 * 1000 };
    struct ud_setting period = ud_setting(s, "cpuCFSQuotaPeriod");
    if (period.number && period.number != DEFAULT_PERIOD) {
        ud_need_gate(s, period, "CustomCPUCFSQuotaPeriod");
    }
    struct ud_setting policy = ud_setting(s, "memoryReservationPolicy");
    if (s->minor >= 36 && ud_str_is(policy.text, "TieredReservation")) {
        ud_need_gate(s, policy, "MemoryQoS");
    }
}

/* From 1.35 on, a gate that is on needs those that it builds on. The defaults keep to that. */
static void check_gate_dependencies(struct ud_settings *s)
{
    const struct ud_node *in_effect = ud_setting(s, "featureGates").node;
    if (s->minor < 35 || !in_effect) {
        return;
    }
    for (const struct ud_gate *row = ud_kubelet_gates; row->name; row++) {
        if (!row->needs || (ud_gate_lacking(row) >> s->minor & 1)) {
            continue;
        }
        ud_str needed = ud_str_of(row->needs);
        struct ud_setting gate = ud_setting_gate(s, row);
        for (ud_str name; gate.number && ud_str_split(&name, &needed, '|');) {
            ud_need_gate(s, gate, ud_cstr(s->cx->arena, name));
        }
    }
}

static void check_images(struct ud_settings *s)
{
    struct ud_setting low = ud_setting(s, "imageGCLowThresholdPercent");
    struct ud_setting high = ud_setting(s, "imageGCHighThresholdPercent");
    if (low.number >= high.number && low.number <= 100 && high.number >= 0) {
        ud_conflict(s, low, "must be below", high, "set both; their defaults are 80 and 85");
    }
    struct ud_setting youngest = ud_setting(s, "imageMinimumGCAge");
    struct ud_setting oldest = ud_setting(s, "imageMaximumGCAge");
    if (oldest.number > 0 && oldest.number <= youngest.number) {
        ud_conflict(s, oldest, "must be above", youngest,
                    "raise it, or lower the minimum; that is 2m if it is left out or 0s");
    }
    struct ud_setting parallel = ud_setting(s, "maxParallelImagePulls");
    struct ud_setting serial = ud_setting(s, "serializeImagePulls");
    if (parallel.number > 1 && serial.number) {
        ud_conflict(s, parallel, "above 1 cannot go with", serial,
                    ud_format(s->cx->arena, "set %s to false", serial.name));
    }
    struct ud_setting allowed = ud_setting(s, "preloadedImagesVerificationAllowlist");
    struct ud_setting policy = ud_setting(s, "imagePullCredentialsVerificationPolicy");
    if (s->minor >= 33 && allowed.number &&
        !ud_str_is(policy.text, "NeverVerifyAllowlistedImages")) {
        ud_conflict(s, allowed, "needs another", policy,
                    "set the policy to NeverVerifyAllowlistedImages");
    }
}

static void check_enforcement(struct ud_settings *s, struct ud_setting enforced, const char *word,
                              struct ud_setting cgroup)
{
    UD_EACH_VALUE (item, enforced.node) {
        if (!cgroup.number && ud_str_starts(item->text, word)) {
            ud_conflict(
                s, enforced, "names a reservation that needs", cgroup,
                ud_format(s->cx->arena, "remove \"%s\" from the list, or name the cgroup", word));
            return;
        }
    }
}

static void check_reservations(struct ud_settings *s)
{
    struct ud_setting cpus = ud_setting(s, "reservedSystemCPUs");
    struct ud_setting system = ud_setting(s, "systemReservedCgroup");
    struct ud_setting kube = ud_setting(s, "kubeReservedCgroup");
    struct ud_setting cgroup = system.known && system.number ? system : kube;
    if (cpus.number && cgroup.number) {
        ud_conflict(s, cpus, "cannot go with", cgroup,
                    "set systemReservedCgroup and kubeReservedCgroup to \"\"");
    }
    struct ud_setting per_class = ud_setting(s, "cgroupsPerQOS");
    struct ud_setting enforced = ud_setting(s, "enforceNodeAllocatable");
    /* Windows has no cgroups, so whatever starts a kubelet there has emptied the list. */
    bool emptied = s->starter->windows && !ud_is_written(enforced);
    /* 1.30 takes even [none] for something to enforce. */
    bool says_none = ud_str_is(ud_node_text(ud_list_get(enforced.node, 0)), "none");
    bool none = says_none && s->minor > 30;
    enforced.by_old_quirk |= says_none;
    bool open = enforced.node && ud_node_holds_pending(enforced.node);
    if (!per_class.number && enforced.number && !emptied && !none && !open) {
        ud_conflict(s, per_class, "must be true for", enforced,
                    "set enforceNodeAllocatable to an empty list");
    }
    check_enforcement(s, enforced, "system-reserved", system);
    check_enforcement(s, enforced, "kube-reserved", kube);
}

static const char *shutdown_help(const struct ud_settings *s, const char *help)
{
    const char *note = s->starter->shutdown_note;
    return ud_format(s->cx->arena, "%s%s%s", help, ud_text_if(note, "; "), ud_or(note, ""));
}

static void check_shutdown(struct ud_settings *s)
{
    struct ud_setting total = ud_setting(s, "shutdownGracePeriod");
    struct ud_setting critical = ud_setting(s, "shutdownGracePeriodCriticalPods");
    struct ud_setting period = total.known && total.number > 0 ? total : critical;
    if (period.number <= 0) {
        return;
    }
    struct ud_setting by_priority = ud_setting(s, "shutdownGracePeriodByPodPriority");
    struct ud_setting gate = ud_setting_gate(s, ud_gate_named(UD_STR("GracefulNodeShutdown")));
    if (gate.known && !gate.number) {
        ud_conflict(s, period, "needs the gate", gate,
                    shutdown_help(s, "turn the gate on, or " BOTH_PERIODS_OFF));
    } else if (by_priority.number) {
        ud_conflict(s, by_priority, "cannot go with", period, shutdown_help(s, BOTH_PERIODS_OFF));
    } else if (critical.number > total.number && total.number >= 0) {
        ud_conflict(s, total, "must be at least", critical, shutdown_help(s, "set both"));
    }
}

static void check_log_options(struct ud_settings *s, const char *buffer, const char *split)
{
    struct ud_setting size = ud_setting(s, buffer);
    if (size.number && !ud_str_is(size.text, "0")) {
        ud_need_gate(s, size, "LoggingAlphaOptions");
    }
    /* The kubelet resets the field as it sets up its flags, so only the flag counts. */
    struct ud_setting stream = ud_setting(s, split);
    if (stream.number && stream.name[0] == '-') {
        ud_need_gate(s, stream, "LoggingAlphaOptions");
    }
}

static void check_logging(struct ud_settings *s)
{
    check_log_options(s, "logging.options.json.infoBufferSize", "logging.options.json.splitStream");
    check_log_options(s, "logging.options.text.infoBufferSize", "logging.options.text.splitStream");
    struct ud_setting format = ud_setting(s, "logging.format");
    if (!ud_str_is(format.text, "json")) {
        return;
    }
    ud_need_gate(s, format, "LoggingBetaOptions");
    struct ud_setting modules = ud_setting(s, "logging.vmodule");
    if (modules.known && modules.node && modules.number &&
        !modules.node->entries[0].value->pending) {
        ud_conflict(s, modules, "works only with text as", format,
                    "remove vmodule, or set the format to text");
    }
}

/* Go's HTTP/2 server insists on one of two suites, unless it speaks TLS 1.3 alone. */
static void check_cipher_suites(struct ud_settings *s)
{
    struct ud_setting suites = ud_setting(s, "tlsCipherSuites");
    if (!suites.known || !suites.number || !suites.node || ud_node_holds_pending(suites.node)) {
        return;
    }
    UD_EACH_VALUE (suite, suites.node) {
        if (ud_str_in(suite->text, "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256|"
                                   "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256")) {
            return;
        }
    }
    struct ud_setting least = ud_setting(s, "tlsMinVersion");
    if (!ud_str_is(least.text, "VersionTLS13") &&
        (ud_is_written(least) || s->starter->lists_all_defaults)) {
        ud_conflict(s, suites, "lacks the suites of HTTP/2, so it needs VersionTLS13 as", least,
                    "add TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 or "
                    "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256");
    }
}

static void check_soft_eviction(struct ud_settings *s)
{
    struct ud_setting soft = ud_setting(s, "evictionSoft");
    struct ud_setting grace = ud_setting(s, "evictionSoftGracePeriod");
    if (s->view == UD_KUBELET_PARTIAL || !soft.node || !soft.known || !grace.known) {
        return;
    }
    UD_EACH_VALUE (period, grace.node) {
        if (period->pending == UD_PENDING_ANY) {
            return;
        }
    }
    UD_EACH_ENTRY (signal, soft.node) {
        const struct ud_entry *period = ud_map_find(grace.node, signal->key->text);
        /* The kubelet drops a threshold of 0% or 100%. */
        if (!ud_node_is(signal->value, UD_STRING) || ud_str_in(signal->value->text, "0%|100%") ||
            (period && period->value->kind != UD_NULL)) {
            continue;
        }
        ud_report(s->cx, ud_error_if(s->view == UD_KUBELET_FINAL), ud_node_place(signal->key),
                  UD_CODE("conflicting-fields"),
                  "%s has \"%s\", and no part gives it a grace period", soft.name,
                  ud_key_show(s->cx, signal->key));
        ud_help(s->cx, "add it to %s", grace.name);
    }
}

/* Labels from several flags add up, but taints do not. */
static void check_replaced_taints(const struct ud_settings *s, const struct ud_flag_uses *flags)
{
    const struct ud_node *field = ud_map_get(s->config, "registerWithTaints");
    const struct ud_node *earlier = ud_node_is(field, UD_LIST) && field->count ? field : NULL;
    UD_EACH_AT (const struct ud_flag_use *, use, flags->list) {
        if (use->flag->type != UD_FLAG_TAINTS || !use->value) {
            continue;
        }
        if (earlier && !ud_node_equal(earlier, use->value)) {
            ud_warning(s->cx, ud_node_place(use->name), UD_CODE("replaced-setting"),
                       "this flag replaces the taints given at %s",
                       ud_place_name(s->cx->arena, ud_node_place(earlier)));
            ud_help(s->cx, "list all the taints in one flag, with commas between them");
        }
        earlier = use->value;
    }
}

/* Lists that are right in each flag may be wrong once they are added up. */
static void check_sums(const struct ud_settings *s)
{
    UD_EACH_AT (const struct ud_flag_use *, use, s->overrides) {
        if (use->flag->type == UD_FLAG_LIST || use->flag->type == UD_FLAG_NUMA_MEMORY) {
            ud_check_kubelet_field(s->cx, s->starter, use->flag->field, use->flag->name,
                                   use->value);
        }
    }
}

/* A rule that reads nothing of the user's on the newest release finds nothing on any. */
static void check_releases(struct ud_settings *s, void (*rule)(struct ud_settings *s))
{
    ud_releases in_use = ud_releases_in_use(s->cx, s->starter);
    s->touched = false;
    for (s->minor = UD_LAST_RELEASE_BIT; s->minor > 0; s->minor--) {
        if (in_use >> s->minor & 1) {
            rule(s);
            if (!s->touched) {
                return;
            }
        }
    }
}

void ud_check_kubelet_merged(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                             const struct ud_node *config, const struct ud_node *words,
                             enum ud_kubelet_view view)
{
    static void (*const rules[])(struct ud_settings *) = {
        ud_check_needed,         check_images,        check_reservations, check_shutdown,
        check_logging,           check_cipher_suites, check_needs,        check_gated_values,
        check_gate_dependencies, ud_check_managers,
    };
    struct ud_flag_uses flags = ud_check_kubelet_flags(ud_quiet(cx), words, starter);
    struct ud_settings s = {cx, ud_starter_or_plain(starter), config, .view = view};
    check_replaced_taints(&s, &flags);
    ud_settings_start(&s, &flags);
    if (flags.open || (!config && !s.overrides.count)) {
        return;
    }
    check_sums(&s);
    check_soft_eviction(&s);
    for (size_t i = 0; i < UD_COUNT(rules); i++) {
        check_releases(&s, rules[i]);
    }
    ud_report_conflicts(&s);
}
