#include "model/script_inputs.h"

void ud_check_endpoint_and_ca(struct ud_cx *cx, const struct ud_cluster *cluster)
{
    if (cluster->ca && !cluster->endpoint) {
        ud_fatal(cx, ud_node_place(cluster->ca), UD_CODE("incomplete-cluster"),
                 "the cluster's CA is of no use without its endpoint");
    } else if (cluster->endpoint && !cluster->ca) {
        ud_fatal(cx, ud_node_place(cluster->endpoint), UD_CODE("incomplete-cluster"),
                 "the cluster's endpoint is of no use without its CA");
    } else {
        return;
    }
    ud_help(cx, "give both --cluster-endpoint and --cluster-ca, or neither");
}

void ud_arguments_add_all(struct ud_arena *arena, struct ud_node *arguments,
                          const struct ud_node *items)
{
    UD_EACH_VALUE (item, items) {
        ud_list_add(arena, arguments, item);
    }
}

void ud_arguments_add(struct ud_arena *arena, struct ud_node *arguments, const char *flag,
                      struct ud_node *value)
{
    ud_list_add(arena, arguments, ud_cstring_new(arena, flag));
    ud_list_add(arena, arguments, value);
}
