/* A worker node of Oracle's OKE. User data replaces the image's start-up script, so one of its
 * parts must start the node. */
#include "model/script_inputs.h"
#include "model/stale.h"
#include "schema/formats.h"
#include "systems/cloud_init/scripts/arguments.h"
#include "systems/cloud_init/scripts/deeds.h"

/* OCI allows 32,000 bytes for all metadata, in which user data is base64. */
enum { OKE_LIMIT = 32000 / 4 * 3 };

static bool installs(const struct ud_call *call)
{
    return ud_str_is(call->name, "oke-install.sh");
}

static bool starts_node(const struct ud_call *call)
{
    if (ud_str_in(call->name, "curl|wget")) {
        return ud_call_mentions(call, "oke_init_script");
    }
    if (ud_str_is(call->name, "systemctl")) {
        return ud_call_has(call, "start|restart|--now") &&
               ud_call_has(call, "oke-init|oke-init.service");
    }
    return installs(call) || (ud_str_is(call->name, "oke") && ud_call_has(call, "bootstrap"));
}

static int recognise(struct ud_cx *cx, struct ud_part *part)
{
    return ud_part_runs(cx, part, "oke", starts_node) ? UD_SIGN_GOOD : UD_SIGN_NONE;
}

static void check_arguments(struct ud_cx *cx, const struct ud_arguments *arguments)
{
    static const struct ud_kubelet_starter starter = {0};
    for (size_t i = 0; i < arguments->list.count; i++) {
        struct ud_argument argument = arguments->list.items[i];
        if (ud_str_take(&argument.text, UD_EXTRA_ARGS "=")) {
            ud_check_kubelet_argument(cx, &argument, &starter, UD_KUBELET_PARTIAL);
        } else if (ud_str_is(argument.text, UD_EXTRA_ARGS) && i + 1 < arguments->list.count) {
            ud_check_kubelet_argument(cx, &arguments->list.items[++i], &starter,
                                      UD_KUBELET_PARTIAL);
        }
    }
}

/* The script from the metadata is saved under any name, so its flag is what marks the call. */
static void check_part(struct ud_cx *cx, const struct ud_document *document, struct ud_part *part)
{
    ud_cloud_init_check_part(cx, document, part, NULL);
    UD_EACH_AT (const struct ud_call *, call, ud_part_commands(cx, part)->calls) {
        bool script = ud_str_ends(call->name, ".sh") || ud_str_in(call->name, "oke|bash|sh");
        if (!part->generated && script && ud_call_mentions(call, UD_EXTRA_ARGS)) {
            struct ud_arguments arguments = ud_arguments_of_call(cx->arena, call);
            check_arguments(cx, &arguments);
        }
    }
}

/* oke-install.sh adds the scheme and the port itself. */
static struct ud_node *host_of(struct ud_cx *cx, struct ud_node *endpoint)
{
    struct ud_url url;
    if (endpoint->pending || !ud_parse_url(&url, endpoint->text)) {
        return endpoint;
    }
    struct ud_node *host = ud_node_copy(cx->arena, endpoint);
    host->text = ud_str_copy(cx->arena, url.host);
    return host;
}

/* Without an endpoint and a CA the node is a managed one, and bootstrap_args are for oke-init. */
static struct ud_node *generate(struct ud_cx *cx, const struct ud_cluster *cluster,
                                const struct ud_launcher *via)
{
    (void)via;
    const struct ud_node *unused = cluster->name ? cluster->name : cluster->cidr;
    if (unused && !cluster->endpoint && !cluster->ca) {
        ud_warning(cx, ud_node_place(unused), UD_CODE("ignored-setting"),
                   "OKE has no use for the cluster's name or CIDR");
        ud_help(cx, "remove them; a self-managed node needs --cluster-endpoint and --cluster-ca");
    }
    struct ud_arguments given = {0};
    ud_arguments_add_nodes(cx->arena, &given, cluster->bootstrap_args);
    check_arguments(cx, &given);
    ud_check_endpoint_and_ca(cx, cluster);
    if (!cluster->endpoint || !cluster->ca) {
        return NULL;
    }
    struct ud_node *inputs = ud_map_new(cx->arena);
    struct ud_node *arguments = ud_list_new(cx->arena);
    ud_arguments_add(cx->arena, arguments, "--kubelet-ca-cert", cluster->ca);
    ud_arguments_add_all(cx->arena, arguments, cluster->bootstrap_args);
    ud_map_set(cx->arena, inputs, "host", host_of(cx, cluster->endpoint));
    ud_map_set(cx->arena, inputs, "arguments", arguments);
    return inputs;
}

static void check_document(struct ud_cx *cx, struct ud_document *document)
{
    const struct ud_call *first = NULL;
    UD_EACH (struct ud_part *, part, document->parts) {
        const struct ud_call *start = ud_part_find_call(cx, part, starts_node);
        if (!first) {
            first = start;
        } else if (start) {
            ud_warning(cx, start->at, UD_CODE("joins-twice"), "%s starts the node too",
                       ud_place_name(cx->arena, first->at));
            ud_help(cx, "keep one: oke-init on a managed node, or the cluster inputs on your own");
        }
    }
    /* With no user data at all, the image's own script still runs. */
    if (!first && document->parts.count > 0 &&
        !ud_document_may_name(document, "oke_init_script|oke-install.sh|oke-init.service|"
                                        "oke bootstrap")) {
        ud_warning(cx, document->at, UD_CODE("no-join"),
                   "user data replaces OKE's start-up script, and no part starts the node");
        ud_help(cx, "add \"template: oke-init\" to node_config for a managed node, or give "
                    "--cluster-endpoint and --cluster-ca for a self-managed one");
    }
}

/* The last of a repeated flag counts. NULL unless its value is known. */
static struct ud_node *value_of(struct ud_arena *arena, const struct ud_call *call,
                                const char *flag)
{
    size_t i = call->count - 1;
    while (i > 1 && !ud_str_is(call->words[i - 1].text, flag)) {
        i--;
    }
    const struct ud_shell_word *word = &call->words[i];
    if (i <= 1 || !word->known) {
        return NULL;
    }
    return ud_text_at(arena, word->text, ud_word_place(arena, call, word));
}

static void compare_cluster(struct ud_cx *cx, const struct ud_document *document)
{
    UD_EACH (struct ud_part *, part, document->parts) {
        const struct ud_call *call = ud_part_find_call(cx, part, installs);
        if (call) {
            struct ud_cluster given = {
                .endpoint = value_of(cx->arena, call, "--apiserver-endpoint"),
                .ca = value_of(cx->arena, call, "--kubelet-ca-cert"),
            };
            ud_compare_cluster(cx, document, &given, call->certain);
        }
    }
}

const struct ud_target ud_target_oke = {
    .name = "oke",
    .words = "oke_init_script|oke bootstrap|oke-install.sh",
    UD_SCRIPTED_NODE,
    .cluster_quirks = UD_CLUSTER_IN_A_CALL | UD_CLUSTER_HOST_ALONE,
    .limit = OKE_LIMIT,
    .merge_type = "list(append)+dict(no_replace,recurse_list)+str(append)",
    .recognise = recognise,
    .generate = generate,
    .check_part = check_part,
    .check_parts = ud_cloud_init_check_stock_parts,
    .check_document = check_document,
    .compare_cluster = compare_cluster,
};
