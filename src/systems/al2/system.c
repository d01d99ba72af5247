/* The EKS image of Amazon Linux 2: a script calls /etc/eks/bootstrap.sh, which joins the node. */
#include "model/script_inputs.h"
#include "systems/al2/al2.h"

static int recognise(struct ud_cx *cx, struct ud_part *part)
{
    return ud_part_runs(cx, part, "bootstrap.sh", ud_calls_bootstrap) ? UD_SIGN_FAIR : UD_SIGN_NONE;
}

static void report_no_name(struct ud_cx *cx, struct ud_place at)
{
    ud_fatal(cx, at, UD_CODE("incomplete-cluster"),
             "the call of bootstrap.sh needs the cluster's name");
    ud_help(cx, "add --cluster-name or --cluster; a managed node group takes these inputs only "
                "with a custom AMI");
}

static void add_network(struct ud_cx *cx, struct ud_node *arguments, struct ud_node *cidr)
{
    const char *family = !cidr->pending && ud_str_contains(cidr->text, ":") ? "ipv6" : "ipv4";
    ud_arguments_add(cx->arena, arguments, "--ip-family", ud_cstring_new(cx->arena, family));
    ud_arguments_add(cx->arena, arguments, ud_format(cx->arena, "--service-%s-cidr", family), cidr);
}

/* The first argument, the cluster's name, is left empty. The user gave the next `given`. */
static void check_arguments(struct ud_cx *cx, const struct ud_node *list, size_t given)
{
    struct ud_arguments all = {0};
    UD_PUSH(cx->arena, all.list, (struct ud_argument){.known = true});
    ud_arguments_add_nodes(cx->arena, &all, list);
    /* Alone first, since a last flag without its value would swallow the first of ours. */
    struct ud_arguments own = all;
    own.list.count = given + 1;
    ud_read_bootstrap(cx, &own);
    struct ud_bootstrap bootstrap = ud_read_bootstrap(cx, &all);
    ud_check_bootstrap_values(cx, &bootstrap, UD_KUBELET_PARTIAL);
}

static struct ud_node *generate(struct ud_cx *cx, const struct ud_cluster *cluster,
                                const struct ud_launcher *via)
{
    ud_karpenter_check_inputs(cx, cluster, via);
    if (!cluster->name && via != &ud_via_karpenter) {
        report_no_name(cx, cluster->at);
    } else if (cluster->name && cluster->name->text.size == 0) {
        report_no_name(cx, ud_node_place(cluster->name));
    }
    struct ud_node *arguments = ud_list_new(cx->arena);
    ud_arguments_add_all(cx->arena, arguments, cluster->bootstrap_args);
    size_t given = arguments->count;
    ud_check_endpoint_and_ca(cx, cluster);
    if (cluster->endpoint && cluster->ca) {
        ud_arguments_add(cx->arena, arguments, "--b64-cluster-ca", cluster->ca);
        ud_arguments_add(cx->arena, arguments, "--apiserver-endpoint", cluster->endpoint);
    }
    if (cluster->cidr) {
        add_network(cx, arguments, cluster->cidr);
    }
    check_arguments(cx, arguments, given);
    if (!cluster->name) {
        return NULL;
    }
    struct ud_node *inputs = ud_map_new(cx->arena);
    ud_map_set(cx->arena, inputs, "name", cluster->name);
    ud_map_set(cx->arena, inputs, "arguments", arguments);
    return inputs;
}

static void check_call(struct ud_cx *cx, const struct ud_document *document,
                       const struct ud_call *call)
{
    struct ud_bootstrap bootstrap = ud_read_bootstrap_call(cx, call);
    ud_check_bootstrap_name(cx, &bootstrap, call);
    bool own_config = ud_document_may_name(document, "kubelet-config|--config");
    ud_check_bootstrap_values(cx, &bootstrap, own_config ? UD_KUBELET_PARTIAL : UD_KUBELET_AMENDED);
    if (document->guessed && document->fragment) {
        ud_warning(cx, call->at, UD_CODE("bootstrap-sh"),
                   "this call works on AL2, and fails on AL2023");
        ud_help(cx, "say which is meant, with --target al2 or --target al2023");
    }
}

static void check_part(struct ud_cx *cx, const struct ud_document *document, struct ud_part *part)
{
    ud_cloud_init_check_part(cx, document, part, &ud_al2_image);
    UD_EACH_AT (const struct ud_call *, call, ud_part_commands(cx, part)->calls) {
        if (!part->generated && ud_calls_bootstrap(call)) {
            check_call(cx, document, call);
        }
    }
}

/* Who calls bootstrap.sh beside the user's own parts; NULL if nobody does. */
static const char *other_caller(const struct ud_document *document)
{
    if (ud_has_generated_part(document)) {
        return "the part made from the cluster inputs";
    }
    /* Finished data with a call is for a launch template that names an AMI, where EKS adds none. */
    bool custom_ami = document->finished && document->via == &ud_via_eks_managed;
    return ud_service_joins(document) && !custom_ami ? document->via->service : NULL;
}

/* Calls behind tests may be alternatives, so among the user's own only certain ones count. */
static void check_joins_once(struct ud_cx *cx, struct ud_document *document)
{
    const char *other = other_caller(document);
    const char *caller = other;
    UD_EACH (struct ud_part *, part, document->parts) {
        UD_EACH_AT (const struct ud_call *, call, ud_part_commands(cx, part)->calls) {
            if (part->generated || !ud_calls_bootstrap(call) || !(other || call->certain)) {
                continue;
            }
            if (caller) {
                ud_warning(cx, call->at, UD_CODE("joins-twice"), "%s calls bootstrap.sh too",
                           caller);
                ud_help(cx, "keep one call; with a custom AMI, give the cluster inputs, and the "
                            "flags as bootstrap_args");
            } else {
                caller = ud_place_name(cx->arena, call->at);
            }
        }
    }
}

static void check_slots(struct ud_cx *cx, const struct ud_document *document)
{
    bool service = ud_service_joins(document);
    bool generated = ud_has_generated_part(document);
    UD_EACH (const struct ud_part *, part, document->parts) {
        const struct ud_entry *runcmd = ud_map_find(ud_part_map(part), UD_STR("runcmd"));
        if (part->slot == UD_SLOT_PRE && runcmd && generated) {
            ud_warning(cx, ud_node_place(runcmd->key), UD_CODE("wrong-slot"),
                       "runcmd runs after the bootstrap, although this is a pre part");
            ud_help(cx, "put these commands in a script, or move the part to post");
        } else if (part->slot == UD_SLOT_POST && service && !part->ready_made) {
            ud_warning(cx, part->type_at, UD_CODE("wrong-slot"),
                       "this post part runs before the bootstrap, which %s puts last",
                       document->via->service);
            ud_help(cx, "move it to pre, or run it with the template after-join");
        }
    }
}

static void check_document(struct ud_cx *cx, struct ud_document *document)
{
    ud_warning(cx, document->at, UD_CODE("end-of-life"),
               "EKS has published no AL2 image since 26 November 2025");
    ud_help(cx, "move to al2023 or bottlerocket with udcompose migrate, or allow end-of-life");
    check_joins_once(cx, document);
    ud_managed_check_document(cx, document);
    if (document->via == &ud_via_self && !ud_document_may_name(document, "bootstrap.sh")) {
        ud_error(cx, document->at, UD_CODE("no-join"),
                 "nothing calls bootstrap.sh, so the node never joins a cluster");
        ud_help(cx, "add --cluster, or at least --cluster-name");
    }
    if (!document->finished) {
        check_slots(cx, document);
    }
}

static void check_for_karpenter(struct ud_cx *cx, const struct ud_document *document,
                                const struct ud_part *part)
{
    (void)document;
    ud_karpenter_check_text(cx, part, true);
}

static const struct ud_launch launches[] = {
    {
        .launcher = &ud_via_eks_managed,
        .adds = "EKS's script, which starts the kubelet",
        .explanation = "EKS puts its bootstrap script after these parts, post too, so EKS wins: it "
                       "sets up and\n"
                       "starts the kubelet. A script whose name sorts after its own runs "
                       "later.\n" UD_NOTHING_WITH_AN_AMI,
    },
    {
        .launcher = &ud_via_karpenter,
        .check_part = check_for_karpenter,
        .adds = "Karpenter's script, which starts the kubelet",
        .explanation =
            "Karpenter puts its bootstrap script after these parts, post too, so Karpenter wins: "
            "it sets\n"
            "up and starts the kubelet. A script whose name sorts after its own runs later.\n",
    },
    {0},
};

const struct ud_target ud_target_al2 = {
    .name = "al2",
    .words = "/eks/bootstrap.sh",
    .families =
        "al2|amazonlinux2|amazon-linux-2|amazon-eks-node|amazon-eks-gpu-node|amazon-eks-arm64-node",
    .image = &ud_al2_image,
    UD_SCRIPTED_NODE,
    .launches = launches,
    /* bootstrap.sh decodes the CA with base64 -d. */
    .cluster_quirks = UD_CLUSTER_IN_A_CALL | UD_CLUSTER_HTTPS_ONLY | UD_CLUSTER_CA_WITHOUT_CR,
    .limit = UD_EC2_LIMIT,
    .recognise = recognise,
    .generate = generate,
    .check_part = check_part,
    .check_parts = ud_al2_check_parts,
    .check_document = check_document,
    .compare_cluster = ud_al2_compare_cluster,
    .read_settings = ud_al2_read_settings,
};
