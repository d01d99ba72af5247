/* What Talos hands to the kubelet, and the labels and taints that it gives the node. */
#include "systems/talos/talos.h"

#include "schema/formats.h"

static const char own_fields[] =
    "apiVersion|authentication|authorization|cgroupRoot|kind|kubeletCgroups|port|"
    "protectKernelDefaults|resolvConf|rotateCertificates|seccompDefault|staticPodPath|"
    "systemCgroups";
static const char own_flags[] =
    "bootstrap-kubeconfig|cert-dir|config|container-runtime|container-runtime-endpoint|kubeconfig";

static const struct ud_kubelet_default defaults[] = {
    {"logging.format", "json"},
    {"serializeImagePulls", "false"},
    {"shutdownGracePeriod", "30s"},
    {"shutdownGracePeriodCriticalPods", "10s"},
    {0},
};

static const struct ud_kubelet_starter talos = {
    .defaults = defaults,
    .shutdown_note = "Talos sets them to 30s and 10s",
};

/* The entries of `map` that are for the kubelet to judge; NULL if it is no map. */
static struct ud_node *passed_on(struct ud_cx *cx, const struct ud_node *map, const char *own)
{
    if (!ud_node_is(map, UD_MAP)) {
        return NULL;
    }
    struct ud_node empty = *map;
    empty.count = 0;
    struct ud_node *rest = ud_node_copy(cx->arena, &empty);
    UD_EACH_ENTRY (entry, map) {
        /* From 1.13 on, Talos leaves out a flag whose value is empty. */
        bool left_out =
            own == own_flags && ud_node_is(entry->value, UD_STRING) && entry->value->text.size == 0;
        if (ud_str_in(entry->key->text, own)) {
            ud_error(cx, ud_node_place(entry->key), UD_CODE("reserved-setting"),
                     "Talos sets the kubelet's \"%s\" itself, and starts no kubelet if you do",
                     ud_key_show(cx, entry->key));
            ud_help(cx, "remove it");
        } else if (!left_out) {
            ud_node_append(cx->arena, rest, *entry);
        }
    }
    return rest;
}

/* The release in the tag of the kubelet's image; 0 if there is none. */
static unsigned minor_of(const struct ud_node *image)
{
    if (!ud_node_is(image, UD_STRING)) {
        return 0;
    }
    return ud_kubernetes_minor(ud_str_after_last(ud_str_before(image->text, '@'), ':'));
}

/* `config_name` is the path of the kubelet's config, whose last key is in `section`. */
static void check_section(struct ud_cx *cx, const struct ud_node *section, const char *config_name,
                          enum ud_kubelet_view view)
{
    struct ud_kubelet_starter starter = talos;
    starter.config_name = config_name;
    starter.oldest = starter.newest = minor_of(ud_map_get(section, "image"));
    const struct ud_node *fields = ud_map_get(section, strrchr(config_name, '.') + 1);
    const struct ud_node *flags = ud_map_get(section, "extraArgs");
    const struct ud_node *config = passed_on(cx, fields, own_fields);
    const struct ud_node *words = ud_flag_words_of_map(cx, passed_on(cx, flags, own_flags));
    if (config) {
        /* Talos decodes the config itself first, and more strictly. */
        struct ud_policy policy = {UD_KUBELET_POLICY, .context = &starter};
        policy.reads_any_case = false;
        struct ud_field root = {config_name, UD_MAP, .fields = ud_kubelet_fields,
                                .policy = &policy};
        ud_schema_check(cx, &root, config, NULL);
    }
    ud_check_kubelet_flags(cx, words, &starter);
    if ((!fields || !fields->pending) && (!flags || !flags->pending)) {
        ud_check_kubelet_merged(cx, &starter, config, words, view);
    }
}

/* Talos takes any scalar's spelling for a text. NULL for anything else. */
static struct ud_node *as_text(struct ud_arena *arena, const struct ud_node *node, ud_str text)
{
    if (!ud_node_is(node, UD_TALOS_TEXT)) {
        return NULL;
    }
    return ud_text_in_place_of(arena, node, text);
}

/* Talos sets these through the API server: on a worker, with the kubelet's own rights. */
static void check_labels(struct ud_cx *cx, const struct ud_node *labels, bool worker)
{
    UD_EACH_ENTRY (label, ud_node_if(labels, UD_MAP)) {
        const struct ud_node *key = as_text(cx->arena, label->key, label->key->text);
        if (key && ud_is_label_key(key->text) && ud_is_restricted_label(key->text)) {
            if (worker) {
                ud_warning(cx, ud_node_place(key), UD_CODE("ignored-setting"),
                           "a worker may not give itself the label \"%s\", so the API server "
                           "refuses all of its labels",
                           ud_key_show(cx, key));
                ud_help(cx, "use node.kubernetes.io/ or a domain of your own, or set it with "
                            "kubectl");
            }
            key = NULL;
        }
        ud_check_node_label(cx, &talos, key, as_text(cx->arena, label->value, label->value->text));
    }
}

/* Each is KEY: VALUE:EFFECT, or KEY: EFFECT. */
static void check_taints(struct ud_cx *cx, const struct ud_node *taints)
{
    UD_EACH_ENTRY (taint, ud_node_if(taints, UD_MAP)) {
        ud_str effect = taint->value->text;
        ud_str value = UD_STR("");
        if (ud_str_contains(effect, ":")) {
            ud_str_split(&value, &effect, ':');
        }
        ud_check_node_taint(cx, &talos, as_text(cx->arena, taint->key, taint->key->text),
                            as_text(cx->arena, taint->value, value),
                            as_text(cx->arena, taint->value, effect));
    }
}

void ud_talos_check_kubelet(struct ud_cx *cx, const struct ud_node *documents,
                            enum ud_kubelet_view view)
{
    const struct ud_node *machine = NULL;
    for (size_t i = 0; i < documents->count && !machine; i++) {
        const struct ud_node *document = documents->entries[i].value;
        if (ud_str_is(ud_talos_identity(cx->arena, document), UD_TALOS_MAIN)) {
            machine = ud_map_get(document, "machine");
        }
    }
    bool worker = ud_str_in(ud_node_text(ud_map_get(machine, "type")), "worker|join");
    check_section(cx, ud_map_get(machine, "kubelet"), "machine.kubelet.extraConfig", view);
    check_labels(cx, ud_map_get(machine, "nodeLabels"), worker);
    check_taints(cx, ud_map_get(machine, "nodeTaints"));
    UD_EACH_VALUE (document, documents) {
        if (ud_talos_has_kind(document, "KubeletConfig")) {
            check_section(cx, document, "KubeletConfig.config", view);
        } else if (ud_talos_has_kind(document, "KubeNodeConfig")) {
            check_labels(cx, ud_map_get(document, "labels"), worker);
            check_taints(cx, ud_map_get(document, "taints"));
        }
    }
}
