/* What the CPU, topology and memory managers refuse. They start after the config has been
 * validated, so the kubelet dies with "failed to run Kubelet". */
#include "kubelet/settings.h"

#include "finding/suggest.h"
#include "tree/scalar.h"

#define CPU_OPTIONS "cpuManagerPolicyOptions"
#define TOPOLOGY_OPTIONS "topologyManagerPolicyOptions"

static void check_option_value(const struct ud_visit *visit, const struct ud_policy_option *option)
{
    int64_t count = 0;
    if (option->least) {
        bool valid = ud_parse_go_int(&count, visit->node->text) && count >= option->least;
        ud_expect_range(visit, valid,
                        ud_format(visit->cx->arena, "write %u or more", option->least));
    } else {
        ud_expect_form(visit, ud_parse_go_bool(NULL, visit->node->text), "a boolean",
                       "write \"true\" or \"false\"");
    }
}

/* The argument is the field whose options these are. */
void ud_rule_policy_option(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    const struct ud_node *key = visit->key;
    struct ud_buf others = {.arena = cx->arena};
    if (key->pending) {
        return;
    }
    for (const struct ud_policy_option *row = ud_kubelet_policy_options; row->name; row++) {
        if (strcmp(row->field, visit->field->argument) != 0) {
            continue;
        }
        if (ud_str_is(key->text, row->name)) {
            ud_check_life(cx, ud_starter_of(visit), key, "option", row->added, 0);
            check_option_value(visit, row);
            return;
        }
        ud_buf_separate(&others, "|");
        ud_buf_puts(&others, row->name);
    }
    const char *known = ud_buf_str(&others).data;
    bool certain = ud_is_release_known(cx) || ud_nearest(cx->arena, key->text, known);
    ud_expect_key(visit, ud_error_if(certain), known);
}

/* Its number is 1 if the option is there and true. */
static struct ud_setting option_in(struct ud_setting options, const char *name)
{
    const struct ud_entry *entry = ud_map_find(options.node, ud_str_of(name));
    bool truth = false;
    if (!entry || entry->value->kind == UD_NULL) {
        return (struct ud_setting){.name = name};
    }
    ud_parse_go_bool(&truth, entry->value->text);
    return (struct ud_setting){name, entry->value, ud_node_place(entry->key), true,
                               .number = truth};
}

static void check_options(struct ud_settings *s, const char *field, const char *gate_prefix)
{
    struct ud_setting options = ud_setting(s, field);
    for (const struct ud_policy_option *row = ud_kubelet_policy_options; row->name; row++) {
        struct ud_setting option = option_in(options, row->name);
        if (!option.known || s->minor < row->added || strcmp(row->field, field) != 0) {
            continue;
        }
        /* An option needs its gate even to be turned off. */
        if (!row->stable || s->minor < row->stable) {
            const char *stage = row->beta && s->minor >= row->beta ? "Beta" : "Alpha";
            ud_need_gate(s, option, ud_format(s->cx->arena, "%s%sOptions", gate_prefix, stage));
        }
        for (const struct ud_policy_option *other = ud_kubelet_policy_options;
             option.number && row->excludes && other->name; other++) {
            struct ud_setting second = option_in(options, other->name);
            if (second.number && ud_str_in(ud_str_of(other->name), row->excludes)) {
                ud_conflict(s, option, "cannot go with", second, "remove one of the two");
            }
        }
    }
}

/* Adds an amount such as "1Gi". False if it is not known; one that is left out is 0. */
static bool add_amount(double *sum, struct ud_setting setting)
{
    double amount = 0;
    bool known = setting.known && (!setting.text.size || ud_parse_quantity(&amount, setting.text));
    *sum += amount;
    return known;
}

static void check_reserved_cpus(struct ud_settings *s, struct ud_setting policy)
{
    struct ud_setting listed = ud_setting(s, "reservedSystemCPUs");
    struct ud_setting kube = ud_setting_entry(s, "kubeReserved", "cpu");
    double sum = 0;
    if (listed.known && !listed.number && add_amount(&sum, kube) &&
        add_amount(&sum, ud_setting_entry(s, "systemReserved", "cpu")) && sum == 0) {
        ud_conflict(s, policy, "static needs some cpu in", kube,
                    "reserve cpu in kubeReserved or systemReserved, or set reservedSystemCPUs");
    }
}

static void check_cpu_manager(struct ud_settings *s)
{
    struct ud_setting policy = ud_setting(s, "cpuManagerPolicy");
    struct ud_setting options = ud_setting(s, CPU_OPTIONS);
    if (options.number) {
        ud_need_gate(s, options, "CPUManagerPolicyOptions");
    }
    if (options.number && ud_str_is(policy.text, "none")) {
        ud_conflict(s, options, "needs static as", policy,
                    "set the policy to static, or remove the options");
    }
    if (!ud_str_is(policy.text, "static")) {
        return;
    }
    check_options(s, CPU_OPTIONS, "CPUManagerPolicy");
    check_reserved_cpus(s, policy);
    struct ud_setting by_socket = option_in(options, "align-by-socket");
    struct ud_setting topology = ud_setting(s, "topologyManagerPolicy");
    if (by_socket.number && ud_str_is(topology.text, "single-numa-node")) {
        ud_conflict(s, by_socket, "cannot go with single-numa-node as", topology,
                    "remove the option, or choose another policy");
    }
}

/* False if some amount is not known. */
static bool add_numa_memory(double *sum, const struct ud_node *list)
{
    UD_EACH_VALUE (numa_node, list) {
        const struct ud_node *limit = ud_map_path(numa_node, "limits.memory");
        double amount = 0;
        if (ud_node_is(limit, UD_NUMBER)) {
            amount = ud_node_number(limit);
        } else if (limit && !ud_parse_quantity(&amount, limit->text)) {
            return false;
        }
        *sum += amount;
    }
    return !ud_node_holds_pending(list);
}

static void check_memory_manager(struct ud_settings *s)
{
    static const char help[] = "make the memory of reservedMemory add up to that of kubeReserved, "
                               "systemReserved and evictionHard's memory.available";
    struct ud_setting policy = ud_setting(s, "memoryManagerPolicy");
    if (!ud_str_is(policy.text, "Static") ||
        !ud_setting_gate(s, ud_gate_named(UD_STR("MemoryManager"))).number) {
        return;
    }
    struct ud_setting reserved = ud_setting(s, "reservedMemory");
    if (!reserved.number) {
        ud_conflict(s, policy, "Static needs", reserved, help);
        return;
    }
    struct ud_setting threshold = ud_setting_entry(s, "evictionHard", "memory.available");
    if (ud_str_in(threshold.text, "0%|100%") ||
        ud_setting(s, "--experimental-allocatable-ignore-eviction").number) {
        threshold.text = UD_STR("");
    }
    double given = 0;
    double wanted = 0;
    /* That field would bring back a threshold that the user has removed. */
    if (reserved.known && !ud_setting(s, "mergeDefaultEvictionSettings").number &&
        add_numa_memory(&given, reserved.node) && add_amount(&wanted, threshold) &&
        add_amount(&wanted, ud_setting_entry(s, "kubeReserved", "memory")) &&
        add_amount(&wanted, ud_setting_entry(s, "systemReserved", "memory")) &&
        (given > wanted + 0.5 || given < wanted - 0.5)) {
        const char *message =
            ud_format(s->cx->arena, "%s is %s than the memory that the node holds back",
                      reserved.name, given > wanted ? "more" : "less");
        ud_note_conflict(s, (struct ud_conflict){reserved.at, .message = message, .help = help,
                                                 .doubtful = s->view != UD_KUBELET_FINAL});
    }
}

void ud_check_managers(struct ud_settings *s)
{
    if (s->starter->windows) {
        return;
    }
    check_cpu_manager(s);
    check_memory_manager(s);
    /* The policy none never reads its options. */
    if (ud_str_in(ud_setting(s, "topologyManagerPolicy").text,
                  "best-effort|restricted|single-numa-node")) {
        check_options(s, TOPOLOGY_OPTIONS, "TopologyManagerPolicy");
    }
}
