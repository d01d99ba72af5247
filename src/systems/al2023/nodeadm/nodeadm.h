/* What the files that read and merge NodeConfig as nodeadm does share. */
#ifndef UD_SYSTEMS_AL2023_NODEADM_NODEADM_H
#define UD_SYSTEMS_AL2023_NODEADM_NODEADM_H

#include "kubelet/kubelet.h"
#include "systems/al2023/al2023.h"

/* The `argument` of a row that nodeadm does not merge as it merges others of its kind. */
#define UD_NODEADM_APPEND "append"
#define UD_NODEADM_BY_KEY "by key"
#define UD_NODEADM_BYTES "bytes"
#define UD_NODEADM_DEEP "deep"
#define UD_NODEADM_TOML "toml"

extern const struct ud_field ud_node_config_schema;
/* They drive the merge as well as the checks. */
extern const struct ud_field ud_node_config_fields[];
extern const struct ud_kubelet_starter ud_nodeadm_starter;

/* `node` as it is once Go has turned the YAML into JSON: keys resolved and !!binary decoded. What
 * stays the same is shared. Reports what Go refuses or changes on the way. */
struct ud_node *ud_as_go_json(struct ud_cx *cx, struct ud_node *node);
/* The same for the syntax that libyaml takes and Go does not. */
void ud_check_go_directive(struct ud_cx *cx, struct ud_source *source);

/* The rules that the tables name. */
void ud_rule_flags(const struct ud_visit *visit);
void ud_rule_cluster_name(const struct ud_visit *visit);
void ud_rule_endpoint(const struct ud_visit *visit);
void ud_rule_certificate(const struct ud_visit *visit);
void ud_rule_service_cidr(const struct ud_visit *visit);
void ud_rule_environment(const struct ud_visit *visit);
void ud_rule_service_name(const struct ud_visit *visit);
void ud_rule_variable_name(const struct ud_visit *visit);
void ud_rule_variable_value(const struct ud_visit *visit);
void ud_rule_rlimit(const struct ud_visit *visit);
void ud_rule_containerd_config(const struct ud_visit *visit);
void ud_rule_max_pods_expression(const struct ud_visit *visit);

/* The table in a containerd.config; NULL if the text is not TOML (yet). */
struct ud_node *ud_containerd_table(struct ud_cx *cx, const struct ud_node *config);

/* A merge, with what the rules across parts need to know of how it went. */
struct ud_merged {
    struct ud_merged_config result;
    /* All of containerd.config; NULL if there is none, or one is not TOML (yet). */
    struct ud_node *containerd;
    /* Integers that the merge changed, as they were written. */
    UD_VEC(const struct ud_node *) rounded;
};

struct ud_merged ud_merge_parts(struct ud_cx *cx, const struct ud_document *document);
/* Two maps, merged as those of kubelet.config are. Neither is changed. */
struct ud_node *ud_merge_over(struct ud_cx *cx, const struct ud_node *earlier,
                              const struct ud_node *later);
/* Judges merged->containerd against the template that nodeadm picks for it. It is `final` if no
 * other part or script may change it. */
void ud_check_containerd_merged(struct ud_cx *cx, const struct ud_merged *merged, bool final);

#endif
