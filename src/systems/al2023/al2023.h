/* What the files of the target al2023 share. */
#ifndef UD_SYSTEMS_AL2023_AL2023_H
#define UD_SYSTEMS_AL2023_AL2023_H

#include "systems/amazon_linux/amazon_linux.h"

#define UD_DROP_INS "/etc/eks/nodeadm.d"

enum { UD_NODEADM_QUIRKS = UD_CLUSTER_EMPTY_UNSETS | UD_CLUSTER_APPENDS_TO_CIDR };

extern const struct ud_part_kind ud_kind_node_config;
extern const struct ud_merge ud_node_config_merge;
extern const struct ud_mime_reader ud_al2023_reader;
extern const struct ud_launch ud_al2023_launches[];
extern const struct ud_successor ud_al2023_successor;

/* NULL if the document has no NodeConfig. */
const struct ud_part *ud_first_node_config(const struct ud_document *document);
/* One parsed NodeConfig. */
void ud_check_node_config(struct ud_cx *cx, const struct ud_part *part);
/* What only shows once all of a document's NodeConfigs are merged. */
void ud_check_node_configs(struct ud_cx *cx, const struct ud_document *document);
/* The target's `compare_cluster`. */
void ud_compare_node_configs(struct ud_cx *cx, const struct ud_document *document);

/* How many of the cluster's name, endpoint, CA and CIDR `spec` (NULL too) gives. */
size_t ud_count_cluster_fields(const struct ud_node *spec);
enum { UD_WHOLE_CLUSTER = 4 };
/* What EKS sets too in the user's NodeConfigs. */
void ud_check_managed_configs(struct ud_cx *cx, const struct ud_document *document,
                              const struct ud_node *merged_spec);

/* Whether a part of finished data is typed or written as a NodeConfig. */
bool ud_is_meant_as_node_config(const struct ud_part *part);
/* For a part that Karpenter is given with no MIME around it. */
void ud_check_bare_for_karpenter(struct ud_cx *cx, const struct ud_part *part);
/* Calls that cannot work before nodeadm has started the kubelet, or beside nodeadm at all. */
void ud_al2023_check_scripts(struct ud_cx *cx, const struct ud_document *document);
void ud_al2023_boot(struct ud_boot *boot);

#endif
