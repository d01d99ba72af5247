/* The rules for cloud-config, and what cloud-init makes of a document's parts together. */
#ifndef UD_SYSTEMS_CLOUD_INIT_CLOUD_CONFIG_H
#define UD_SYSTEMS_CLOUD_INIT_CLOUD_CONFIG_H

#include "systems/cloud_init/pieces.h"

/* Karpenter's misreading of a cloud-config without MIME around it. */
void ud_report_bare_cloud_config(struct ud_cx *cx, struct ud_place at);

/* One parsed part of any kind: its type, and then its #! line and its commands. */
void ud_check_script(struct ud_cx *cx, struct ud_part *part, const struct ud_image *image);
/* False if the part is deferred, or its content is not what its reader takes it for. */
bool ud_check_part_type(struct ud_cx *cx, struct ud_part *part);
/* After that: the parts whose type neither cloud-init nor a part handler before them takes. */
void ud_check_unhandled_parts(struct ud_cx *cx, const struct ud_document *document);

/* Whether text without a marker is evidently meant as a cloud-config. Reports nothing. */
bool ud_looks_like_cloud_config(struct ud_cx *cx, struct ud_source *source);

/* The operations of a #cloud-config-jsonp part; NULL if it waits for values, or after a finding. */
const struct ud_node *ud_jsonp_read(struct ud_cx *cx, const struct ud_part *part);

/* The map that cloud-init ends up with, empty if there is none. It leaves out what only the node
 * can know: deferred parts, included URLs and Jinja that computes. Reports nothing but limits. */
struct ud_node *ud_merge_cloud_configs(struct ud_cx *cx, const struct ud_document *document);
/* The same of pieces. With `checking` it reports what the merge loses, and the map is only that of
 * the pieces after the last one whose content is unknown. */
struct ud_node *ud_merge_pieces(struct ud_cx *cx, const struct ud_pieces *pieces, bool checking);
/* A file whose owner is made after it is written, and SSH keys that reach no account. */
void ud_check_accounts(struct ud_cx *cx, const struct ud_document *document,
                       const struct ud_node *config);

/* The scripts of `kind`, which has UD_TRAIT_SCRIPT, that cloud-init runs, in the order in which it
 * runs them. A Jinja template counts as what its second line marks; runcmd has no `part`. */
struct ud_pieces ud_script_order(struct ud_cx *cx, const struct ud_document *document,
                                 const struct ud_part_kind *kind);
/* Names that reorder or overwrite scripts, given the merged cloud-config. */
void ud_check_script_order(struct ud_cx *cx, const struct ud_pieces *pieces,
                           const struct ud_node *config);
/* A name that leaves a script without a file. */
void ud_check_script_name(struct ud_cx *cx, const struct ud_part *part);

#endif
