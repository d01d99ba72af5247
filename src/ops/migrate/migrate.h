/* The steps of `migrate` that are the same for every system. */
#ifndef UD_OPS_MIGRATE_MIGRATE_H
#define UD_OPS_MIGRATE_MIGRATE_H

#include "model/migration.h"
#include "ops/new_layout.h"

/* ---- marks.c ---- */

/* The parts as copies with clean line ends, in which a mark stands for each expression of a
 * template. */
struct ud_document *ud_mark_document(struct ud_cx *cx, struct ud_migration *migration,
                                     const struct ud_unpacked *data);
/* Puts a placeholder in the place of each mark. */
void ud_unmark_part(struct ud_cx *cx, const struct ud_migration *migration, struct ud_part *part);

/* ---- layout.c ---- */

/* Lists the parts that are kept, with a config of the settings as they stand. */
struct ud_new_layout ud_new_layout_of(struct ud_cx *cx, struct ud_migration *migration,
                                      bool with_kept_parts);

/* ---- trial.c ---- */

/* Drops, and reports, each setting with which the new node would not start. */
void ud_try_settings(struct ud_cx *cx, struct ud_migration *migration);
/* Reports what the new system finds in the kept parts, unless the old one warned of it too. */
void ud_try_kept_parts(struct ud_cx *cx, struct ud_migration *migration);
/* Changes the layout until it composes, and gives the names of the values that it needs; or NULL
 * after an error. */
struct ud_node *ud_make_composable(struct ud_cx *cx, struct ud_migration *migration,
                                   struct ud_new_layout *layout, struct ud_place at);

#endif
