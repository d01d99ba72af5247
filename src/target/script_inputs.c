#include "target/script_inputs.h"

#include "format/base64.h"

void ud_check_endpoint_and_ca(struct ud_cx *cx, const struct ud_cluster *cluster)
{
    const struct ud_node *ca = cluster->ca;
    ud_str bytes;
    if (ca && !ca->pending && (!ud_base64_decode(&bytes, cx->arena, ca->text) || !bytes.size)) {
        ud_error(cx, ud_node_place(ca), UD_CODE("bad-format"), "the cluster's CA is %s",
                 ca->text.size ? "not base64" : "empty");
        ud_help(cx, "give the base64 of the PEM certificate, as a kubeconfig has it");
    }
    if (!cluster->endpoint != !ca) {
        ud_fatal(cx, ud_node_place(ca ? ca : cluster->endpoint), UD_CODE("incomplete-cluster"),
                 "the cluster's %s is of no use without its %s", ca ? "CA" : "endpoint",
                 ca ? "endpoint" : "CA");
        ud_help(cx, "give both --cluster-endpoint and --cluster-ca, or neither");
    }
}

void ud_arguments_add_all(struct ud_arena *arena, struct ud_node *arguments,
                          const struct ud_node *items)
{
    for (size_t i = 0; items && i < items->count; i++) {
        ud_list_add(arena, arguments, items->entries[i].value);
    }
}

void ud_arguments_add(struct ud_arena *arena, struct ud_node *arguments, const char *flag,
                      struct ud_node *value)
{
    ud_list_add(arena, arguments, ud_cstring_new(arena, flag));
    ud_list_add(arena, arguments, value);
}
