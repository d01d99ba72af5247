/* The settings of an older node as Bottlerocket's. */
#include "systems/bottlerocket/bottlerocket.h"

#include "model/migration.h"
#include "tree/toml/toml.h"

#define BOOTSTRAP_CONTAINER "a script in settings.bootstrap-containers"

/* Settings whose rows do not name their field of the kubelet's config. */
static const struct setting_name {
    const char *field;
    const char *key;
} more_settings[] = {
    {"clusterDNS", "cluster-dns-ip"},
    {"clusterDomain", "cluster-domain"},
    {"cpuCFSQuota", "cpu-cfs-quota-enforced"},
    {"evictionMaxPodGracePeriod", "eviction-max-pod-grace-period"},
    {"logging.verbosity", "log-level"},
    {"memoryManagerPolicy", "memory-manager-policy"},
    {"podPidsLimit", "pod-pids-limit"},
    {"providerID", "provider-id"},
    {"seccompDefault", "seccomp-default"},
    {"serverTLSBootstrap", "server-tls-bootstrap"},
    {"singleProcessOOMKill", "single-process-oom-kill"},
    {"topologyManagerPolicy", "topology-manager-policy"},
    {"topologyManagerScope", "topology-manager-scope"},
    {"--hostname-override", "hostname-override"},
    {"--node-ip", "node-ip"},
};

/* For a field or a flag; NULL if there is none. */
static const char *setting_for(const char *name)
{
    if (!name) {
        return NULL;
    }
    const struct setting_name *row = UD_ROW_NAMED(more_settings, field, ud_str_of(name));
    return row ? row->key : ud_bottlerocket_setting_of(name);
}

static struct ud_node *list_at(struct ud_arena *arena, struct ud_node *map, const char *key)
{
    if (!ud_node_is(ud_map_get(map, key), UD_LIST)) {
        ud_map_set(arena, map, key, ud_list_new(arena));
    }
    return ud_map_get(map, key);
}

/* False if its key is not known before boot. */
static bool add_taint(struct ud_arena *arena, const struct ud_migration *migration,
                      struct ud_node *kubernetes, ud_str taint)
{
    size_t end = ud_skip_until(taint, 0, "=:");
    ud_str key = ud_str_slice(taint, 0, end);
    if (end == taint.size || ud_has_mark(key)) {
        return false;
    }
    ud_str rest = ud_unmarked(arena, migration, ud_str_from(taint, end + (taint.data[end] == '=')));
    struct ud_node *taints = ud_map_below(arena, kubernetes, UD_STR("node-taints"));
    ud_list_add(arena, list_at(arena, taints, ud_cstr(arena, key)), ud_string_new(arena, rest));
    return true;
}

static bool add_field(struct ud_arena *arena, struct ud_node *kubernetes,
                      const struct ud_carried *setting, struct ud_node *value)
{
    const char *name = setting_for(setting->name);
    struct ud_buf written = {.arena = arena};
    if (!name || !ud_toml_write_value(&written, value)) {
        return false;
    }
    if (setting->kind == UD_CARRIED_FLAG) {
        value->text = ud_str_from(value->text, strlen(setting->name) + 1);
    }
    if (setting->key.size == 0) {
        ud_map_set(arena, kubernetes, name, value);
    } else if (strcmp(name, "cpu-manager-policy-options") != 0) {
        ud_map_set(arena, ud_map_below(arena, kubernetes, ud_str_of(name)),
                   ud_cstr(arena, setting->key), value);
    } else if (!ud_str_is(value->text, "false")) {
        ud_list_add(arena, list_at(arena, kubernetes, name), ud_string_new(arena, setting->key));
    }
    return true;
}

static void add_setting(struct ud_cx *cx, struct ud_migration *migration,
                        struct ud_node *kubernetes, const struct ud_carried *setting)
{
    struct ud_arena *arena = cx->arena;
    struct ud_node *value = ud_unmarked_node(arena, migration, setting->value);
    const char *message =
        "Bottlerocket takes no flags for the kubelet, and has no setting for this";
    const char *help = "see whether a setting in settings.kubernetes serves, or do without it";
    switch (setting->kind) {
    case UD_CARRIED_LABEL:
        ud_map_set(arena, ud_map_below(arena, kubernetes, UD_STR("node-labels")),
                   ud_cstr(arena, setting->key), value);
        return;
    case UD_CARRIED_TAINT:
    case UD_CARRIED_FIELD:
    case UD_CARRIED_FLAG:
        if (setting->kind == UD_CARRIED_TAINT
                ? add_taint(arena, migration, kubernetes, setting->value->text)
                : add_field(arena, kubernetes, setting, value)) {
            return;
        }
        if (setting->kind != UD_CARRIED_FIELD && ud_has_mark(setting->value->text)) {
            message = "Bottlerocket needs the name of each setting, label and taint written out";
            help = "put what this value holds into settings.kubernetes";
        }
        break;
    case UD_CARRIED_LATE_FLAG:
        message = "this flag takes a value from the script, which Bottlerocket does not run";
        help = "set it with apiclient, from " BOOTSTRAP_CONTAINER;
        break;
    case UD_CARRIED_LOCAL_DISKS:
        message = "Bottlerocket has no one setting for local disks";
        help =
            "add \"apiclient ephemeral-storage init\" and \"bind\" to settings.bootstrap-commands";
        break;
    case UD_CARRIED_OUTPOST_ID:
        message = "Bottlerocket has no setting for a local cluster on Outposts";
        help = "move these nodes to al2023";
        break;
    default:
        return;
    }
    ud_not_migrated(cx, migration, setting->at, message, help);
}

static ud_str write_config(struct ud_cx *cx, struct ud_migration *migration)
{
    struct ud_node *root = ud_map_new(cx->arena);
    struct ud_node *kubernetes = ud_map_below(cx->arena, root, UD_STR("settings.kubernetes"));
    UD_EACH_AT (const struct ud_carried *, setting, migration->settings) {
        if (!setting->dropped) {
            add_setting(cx, migration, kubernetes, setting);
        }
    }
    struct ud_buf out = {.arena = cx->arena};
    if (kubernetes->count > 0) {
        ud_toml_write(&out, root);
    }
    return ud_buf_str(&out);
}

const struct ud_successor ud_bottlerocket_successor = {
    .title = "Bottlerocket",
    .no_scripts_help = "use a setting, such as settings.kernel.sysctl, or " BOOTSTRAP_CONTAINER,
    .write_config = write_config};
