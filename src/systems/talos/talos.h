/* Talos machine configs: their documents, and patches as talosctl applies them. */
#ifndef UD_SYSTEMS_TALOS_TALOS_H
#define UD_SYSTEMS_TALOS_TALOS_H

#include "kubelet/kubelet.h"
#include "model/part.h"
#include "systems/talos/fields.h"
#include "tree/draft.h"

extern const struct ud_part_kind ud_kind_talos;
extern const struct ud_part_kind ud_kind_json_patch;

/* The documents of a config while it is patched. */
struct ud_talos_config {
    struct ud_cx *cx;
    /* A map from each document's identity. */
    struct ud_draft *documents;
    /* What happened depends on a value that is not here yet, so nothing more can be judged. */
    bool unsure;
};

/* config.c */

/* A config or a patch by itself. */
void ud_check_talos_part(struct ud_cx *cx, const struct ud_document *document,
                         struct ud_part *part);
/* Applies each later part to the first. Sets document->merged to a list of the documents that
 * result, the main one first, unless that waits for a value or cannot be known. */
void ud_check_talos_parts(struct ud_cx *cx, struct ud_document *document);

/* documents.c */

/* The identity of the main document. */
#define UD_TALOS_MAIN "//"

/* "APIVERSION/KIND/NAME"; `data` is NULL while that waits for a value. */
ud_str ud_talos_identity(struct ud_arena *arena, const struct ud_node *document);
bool ud_talos_has_kind(const struct ud_node *document, const char *kind);
/* NULL for an unknown kind. */
const struct ud_field *ud_talos_document_row(const struct ud_node *document);
/* The row of a map's entry, or of a list's items if `key` is NULL. NULL if there is no such row. */
const struct ud_field *ud_talos_row(const struct ud_field *row, const struct ud_node *key);
/* Whether the row (NULL too) has this `argument`, or one that starts with it. */
bool ud_talos_row_has(const struct ud_field *row, const char *argument);
/* Whether `node` is a word such as "yes", which Talos takes for a boolean only where it wants one.
 */
bool ud_talos_is_old_boolean(const struct ud_node *node);
/* Checks a document that holds no "$patch". */
void ud_talos_check_fields(struct ud_cx *cx, const struct ud_node *document);

/* conflicts.c and kubelet.c: each takes a list of documents that hold no "$patch". */

void ud_talos_check_conflicts(struct ud_cx *cx, const struct ud_node *documents);
void ud_talos_check_kubelet(struct ud_cx *cx, const struct ud_node *documents,
                            enum ud_kubelet_view view);

/* delete.c */

/* Reports each "$patch" that no config would make right. A base may hold none. */
void ud_talos_check_directives(struct ud_cx *cx, const struct ud_node *document, bool base);
/* `node` without its deletions and the entries that held nothing else; NULL if nothing is left. */
struct ud_node *ud_talos_strip(struct ud_arena *arena, struct ud_node *node);
/* Carries out the deletions of one document of a patch on `target`, which is NULL if the config
 * lacks that document. */
void ud_talos_delete(struct ud_talos_config *config, struct ud_draft *target,
                     const struct ud_node *document);

/* items.c: finding the items of a list in constant time. */

struct ud_talos_item {
    struct ud_draft *draft; /* NULL: there is none */
    size_t order;
};

/* The first item whose `field` equals `value`; with no field, the first that equals it itself. */
struct ud_talos_item ud_talos_item_find(struct ud_arena *arena, struct ud_draft *list, ud_str field,
                                        const struct ud_node *value);
/* Whether an item that such a search passed over may match once its value is here. */
bool ud_talos_items_pending(const struct ud_draft *list);
void ud_talos_item_append(struct ud_arena *arena, struct ud_draft *list, struct ud_node *item);
/* To be called once `patch` has been merged into `item`. */
void ud_talos_item_changed(struct ud_arena *arena, struct ud_draft *list, struct ud_talos_item item,
                           const struct ud_node *patch);

/* merge.c */

/* Applies one document of a strategic merge patch, or adds one of the base. */
void ud_talos_merge(struct ud_talos_config *config, struct ud_node *document);

#endif
