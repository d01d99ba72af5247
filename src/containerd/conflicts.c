/* What keeps the CRI plugin from loading. containerd then runs on, and the kubelet cannot start. */
#include "containerd/containerd.h"

#include "finding/suggest.h"
#include "tree/scalar.h"

#define SNAPSHOTTERS "overlayfs|native|blockfile|btrfs|devmapper|erofs|zfs|aufs"

struct judge {
    struct ud_cx *cx;
    const struct ud_containerd_base *base;
    bool certain;
};

static void stop(const struct judge *judge, const struct ud_node *at, const char *fault,
                 const char *help)
{
    ud_report(judge->cx, ud_error_if(judge->certain), ud_node_place(at),
              UD_CODE("conflicting-fields"), "%s, so containerd loads no CRI plugin", fault);
    ud_help(judge->cx, "%s", help);
}

static bool is_text(const struct ud_node *node)
{
    return ud_node_is(node, UD_STRING) && node->text.size > 0;
}

/* Whether a setting that the base gives a text still has one. */
static bool stays_set(const struct ud_node *node)
{
    return !node || is_text(node);
}

static bool may_have_key(const struct ud_node *map, ud_str key)
{
    UD_EACH_ENTRY (entry, ud_node_if(map, UD_MAP)) {
        if (entry->key->pending) {
            return true;
        }
    }
    return ud_map_find(map, key) != NULL;
}

static void check_default_runtime(const struct judge *judge, const struct ud_node *containerd)
{
    const struct ud_node *name = ud_map_get(containerd, "default_runtime_name");
    /* containerd 1 then takes that runtime, whatever the name is. */
    bool replaced = is_text(ud_map_path(containerd, "default_runtime.runtime_type"));
    if (ud_node_is(name, UD_STRING) && !replaced && !ud_str_in(name->text, judge->base->runtimes) &&
        !may_have_key(ud_map_get(containerd, "runtimes"), name->text)) {
        stop(judge, name, "default_runtime_name names no table under runtimes",
             ud_format(judge->cx->arena,
                       "add runtimes.NAME with its runtime_type; %s gives only %s",
                       judge->base->writer, ud_word_list(judge->cx->arena, judge->base->runtimes)));
    }
}

static bool is_off(const struct ud_node *node)
{
    return !node || (ud_node_is(node, UD_BOOL) && !ud_node_is_true(node));
}

static void check_devices(const struct judge *judge, const struct ud_node *runtimes)
{
    UD_EACH_VALUE (runtime, ud_node_if(runtimes, UD_MAP)) {
        const struct ud_node *all =
            ud_map_get(runtime, "privileged_without_host_devices_all_devices_allowed");
        if (ud_node_is_true(all) &&
            is_off(ud_map_get(runtime, "privileged_without_host_devices"))) {
            stop(judge, all, "this needs privileged_without_host_devices",
                 "set that to true as well");
        }
    }
}

static void check_cni(const struct judge *judge, const struct ud_node *cni)
{
    const struct ud_node *list = ud_map_get(cni, "bin_dirs");
    const struct ud_node *first = ud_list_get(list, 0);
    if (!first ||
        (list->count == 1 && (first->pending || ud_str_is(first->text, "/opt/cni/bin")))) {
        return;
    }
    const struct ud_node *key = ud_map_find(cni, UD_STR("bin_dirs"))->key;
    if (judge->base->version == 2) {
        ud_warning(judge->cx, ud_node_place(key), UD_CODE("ignored-setting"),
                   "in version 2, containerd takes cni.bin_dir in place of bin_dirs");
        ud_help(judge->cx, "move it under \"" UD_CRI_RUNTIME "\", beside bin_dir = \"\"");
    } else if (stays_set(ud_map_get(cni, "bin_dir"))) {
        stop(judge, key,
             ud_format(judge->cx->arena, "cni.bin_dirs stands beside bin_dir, which %s sets",
                       judge->base->writer),
             "add bin_dir = \"\"");
    }
}

static void check_mirrors(const struct judge *judge, const struct ud_node *registry)
{
    const struct ud_entry *mirrors = ud_map_find(registry, UD_STR("mirrors"));
    if (mirrors && ud_node_is(mirrors->value, UD_MAP) && mirrors->value->count > 0 &&
        stays_set(ud_map_get(registry, "config_path"))) {
        stop(judge, mirrors->key,
             ud_format(judge->cx->arena,
                       "registry.mirrors stands beside a config_path, which %s sets",
                       judge->base->writer),
             "write a hosts.toml under /etc/containerd/certs.d, or set config_path = \"\"");
    }
}

static void check_snapshotter(const struct judge *judge, const struct ud_node *name,
                              const struct ud_node *proxies)
{
    if (is_text(name) && !ud_str_in(name->text, SNAPSHOTTERS) &&
        !ud_str_in(name->text, judge->base->snapshotters) && !may_have_key(proxies, name->text)) {
        stop(judge, name, "this snapshotter is neither built in nor among the proxy_plugins",
             "write \"overlayfs\", or add [proxy_plugins.NAME] with its type and address");
    }
}

static void check_proxies(const struct judge *judge, const struct ud_node *proxies)
{
    UD_EACH_ENTRY (proxy, ud_node_if(proxies, UD_MAP)) {
        if (ud_node_is(proxy->value, UD_MAP) && !ud_entry_in_any_case(proxy->value, "type") &&
            !proxy->key->pending && !ud_str_in(proxy->key->text, judge->base->snapshotters)) {
            stop(judge, proxy->key, "this proxy plugin has no type", "add type = \"snapshot\"");
        }
    }
}

static void check_streaming(const struct judge *judge, const struct ud_node *server)
{
    const struct ud_node *pair = ud_map_get(server, "x509_key_pair_streaming");
    const struct ud_node *certificate = ud_map_get(pair, "tls_cert_file");
    const struct ud_node *key = ud_map_get(pair, "tls_key_file");
    if (ud_node_is(pair, UD_MAP) && !ud_node_holds_pending(pair) &&
        (is_text(certificate) || is_text(key)) &&
        (!is_text(certificate) || !is_text(key) ||
         is_off(ud_map_get(server, "enable_tls_streaming")))) {
        stop(judge, pair, "x509_key_pair_streaming needs both files and enable_tls_streaming",
             "set all three, or remove the table");
    }
}

void ud_check_containerd_conflicts(struct ud_cx *cx, const struct ud_containerd_base *base,
                                   const struct ud_node *table)
{
    const struct ud_node *imports = ud_map_get(table, "imports");
    const struct judge judge = {cx, base, base->final && ud_node_count(imports) == 0};
    const struct ud_node *plugins = ud_map_get(table, "plugins");
    const struct ud_node *server = ud_map_get(plugins, UD_CRI_PLUGIN);
    const struct ud_node *runtime = server;
    const struct ud_node *images = server;
    const struct ud_node *snapshotter = ud_map_path(server, "containerd.snapshotter");
    if (base->version == 3) {
        runtime = ud_map_get(plugins, UD_CRI_RUNTIME);
        images = ud_map_get(plugins, UD_CRI_IMAGES);
        snapshotter = ud_map_get(images, "snapshotter");
    }
    check_default_runtime(&judge, ud_map_get(runtime, "containerd"));
    check_devices(&judge, ud_map_path(runtime, "containerd.runtimes"));
    check_cni(&judge, ud_map_get(runtime, "cni"));
    check_mirrors(&judge, ud_map_get(images, "registry"));
    check_snapshotter(&judge, snapshotter, ud_map_get(table, "proxy_plugins"));
    check_proxies(&judge, ud_map_get(table, "proxy_plugins"));
    check_streaming(&judge, server);
}
