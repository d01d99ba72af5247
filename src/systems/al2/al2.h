/* What the files of the target al2 share. */
#ifndef UD_SYSTEMS_AL2_AL2_H
#define UD_SYSTEMS_AL2_AL2_H

#include "systems/amazon_linux/scripts/scripts.h"
#include "systems/cloud_init/scripts/arguments.h"

static inline bool ud_runs_bootstrap(const struct ud_act *act)
{
    return act->kind == UD_ACT_RUNS && ud_calls_bootstrap(act->call);
}

/* ---- bootstrap.c ---- */

enum ud_bootstrap_flag {
    UD_BOOTSTRAP_ENDPOINT,
    UD_BOOTSTRAP_RETRIES,
    UD_BOOTSTRAP_CA,
    UD_BOOTSTRAP_CLUSTER_ID,
    UD_BOOTSTRAP_RUNTIME,
    UD_BOOTSTRAP_CONTAINERD_FILE,
    UD_BOOTSTRAP_DNS,
    UD_BOOTSTRAP_DOCKER_JSON,
    UD_BOOTSTRAP_DOCKER_BRIDGE,
    UD_BOOTSTRAP_OUTPOST,
    UD_BOOTSTRAP_FAMILY,
    UD_BOOTSTRAP_KUBELET,
    UD_BOOTSTRAP_DISKS,
    UD_BOOTSTRAP_BPF,
    UD_BOOTSTRAP_PAUSE_ACCOUNT,
    UD_BOOTSTRAP_PAUSE_VERSION,
    UD_BOOTSTRAP_IPV4_CIDR,
    UD_BOOTSTRAP_IPV6_CIDR,
    UD_BOOTSTRAP_USE_MAX_PODS,
    UD_BOOTSTRAP_FLAGS,
};

struct ud_bootstrap_option {
    const char *flag;
    /* It gives the value if the flag does not. */
    const char *variable;
    /* The script fails at any other value; NULL if it takes all. */
    const char *choices;
};

extern const struct ud_bootstrap_option ud_bootstrap_options[UD_BOOTSTRAP_FLAGS];

/* NULL if no flag has that variable. */
static inline const struct ud_bootstrap_option *ud_option_of_variable(ud_str name)
{
    return UD_ROW_NAMED(ud_bootstrap_options, variable, name);
}

/* A call of bootstrap.sh, as that reads it. */
struct ud_bootstrap {
    /* NULL where none is given. */
    const struct ud_argument *values[UD_BOOTSTRAP_FLAGS];
    /* The first is the cluster's name, and the script ignores the others. */
    struct ud_arguments positional;
};

/* Reports flags that are taken for positional arguments, repeats, and a missing value. */
struct ud_bootstrap ud_read_bootstrap(struct ud_cx *cx, const struct ud_arguments *arguments);
/* The same, with the variables that its script exports. */
struct ud_bootstrap ud_read_bootstrap_call(struct ud_cx *cx, const struct ud_call *call);
void ud_check_bootstrap_name(struct ud_cx *cx, const struct ud_bootstrap *bootstrap,
                             const struct ud_call *call);
void ud_check_bootstrap_values(struct ud_cx *cx, const struct ud_bootstrap *bootstrap,
                               enum ud_kubelet_view view);

/* ---- cluster.c ---- */

void ud_al2_compare_cluster(struct ud_cx *cx, const struct ud_document *document);

/* ---- migrate/read.c ---- */

void ud_al2_read_settings(struct ud_cx *cx, struct ud_migration *migration,
                          struct ud_document *document);

/* ---- scripts.c ---- */

void ud_al2_check_parts(struct ud_cx *cx, const struct ud_document *document);

#endif
