/* What the files of the target bottlerocket share. */
#ifndef UD_SYSTEMS_BOTTLEROCKET_BOTTLEROCKET_H
#define UD_SYSTEMS_BOTTLEROCKET_BOTTLEROCKET_H

#include "kubelet/kubelet.h"
#include "model/target.h"

enum {
    UD_BOTTLEROCKET_QUIRKS = UD_CLUSTER_NAME_IS_LABEL | UD_CLUSTER_SCHEME_OPTIONAL |
                             UD_CLUSTER_CA_WITHOUT_LF | UD_CLUSTER_CA_WITHOUT_CR,
};

extern const struct ud_part_kind ud_kind_toml;
extern const struct ud_successor ud_bottlerocket_successor;
extern const struct ud_launch ud_bottlerocket_launches[];
extern const struct ud_field ud_bottlerocket_settings[];

/* The key of settings.kubernetes whose row names this field of the kubelet's config, or NULL. */
const char *ud_bottlerocket_setting_of(const char *field);
/* One part's map, against the table of settings. */
void ud_bottlerocket_check_settings(struct ud_cx *cx, struct ud_part *part);
/* What settings.kubernetes, of one part or of the merge, makes of the kubelet's config. */
void ud_bottlerocket_check_kubelet(struct ud_cx *cx, const struct ud_node *kubernetes,
                                   enum ud_kubelet_view view);
/* The bootstrap commands of `settings`, as Karpenter writes them back. */
void ud_bottlerocket_check_karpenter_modes(struct ud_cx *cx, const struct ud_node *settings,
                                           ud_severity severity);
/* Merges the parsed parts in order, changing none, and reports their conflicts. A table that a
 * value may yet replace or add to is that value's pending node. */
struct ud_node *ud_bottlerocket_merge(struct ud_cx *cx, const struct ud_document *document);

/* The rules that the table of settings names. Each is as strict as Bottlerocket's type. */
void ud_bottlerocket_cluster_certificate(const struct ud_visit *visit);
void ud_bottlerocket_cluster_name(const struct ud_visit *visit);
void ud_bottlerocket_api_server(const struct ud_visit *visit);
void ud_bottlerocket_hosts_entry(const struct ud_visit *visit);
void ud_bottlerocket_label(const struct ud_visit *visit);
void ud_bottlerocket_taint(const struct ud_visit *visit);
/* For the table that a key with dots and no quotes has made. */
void ud_bottlerocket_dotted_key(const struct ud_visit *visit);

void ud_bottlerocket_identifier_key(const struct ud_visit *visit);
/* Takes the keys as its argument, "a|b|c". */
void ud_bottlerocket_listed_key(const struct ud_visit *visit);
void ud_bottlerocket_module_key(const struct ud_visit *visit);
void ud_bottlerocket_sysctl_key(const struct ud_visit *visit);

#endif
