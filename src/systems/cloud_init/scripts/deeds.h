/* What the parts of a document do to the node, and the rules that follow that from part to part. */
#ifndef UD_SYSTEMS_CLOUD_INIT_SCRIPTS_DEEDS_H
#define UD_SYSTEMS_CLOUD_INIT_SCRIPTS_DEEDS_H

#include "script/calls_acts.h"
#include "systems/cloud_init/scripts/commands.h"

#define UD_PROXY_VARIABLES "HTTP_PROXY|HTTPS_PROXY|http_proxy|https_proxy"

/* One run of a script. */
struct ud_process {
    const struct ud_script *script;
    const struct ud_part *part;
    struct ud_span acts; /* indexes */
};

struct ud_deeds {
    const struct ud_document *document;
    /* Both in the order of cloud-init's stages; within one, in that of the document. */
    UD_VEC(struct ud_process) processes;
    struct ud_acts acts;
};

/* The last call of the process that passes `test`, or NULL. */
const struct ud_call *ud_last_call(const struct ud_deeds *deeds, const struct ud_process *process,
                                   ud_call_test *test);

struct ud_deeds ud_document_deeds(struct ud_cx *cx, const struct ud_document *document);
/* The same, after the rules that hold on every image. */
struct ud_deeds ud_check_deeds(struct ud_cx *cx, const struct ud_document *document);
/* Starts that wait for the end of cloud-init itself. */
void ud_check_late_starts_of_stock(struct ud_cx *cx, const struct ud_acts *acts);
/* All rules across parts of an image that adds no late unit; the second is a target's hook. */
struct ud_deeds ud_check_stock_deeds(struct ud_cx *cx, const struct ud_document *document);
void ud_cloud_init_check_stock_parts(struct ud_cx *cx, const struct ud_document *document);

/* ---- environment.c ---- */

/* Uses of HOME in one script. */
void ud_check_home(struct ud_cx *cx, const struct ud_commands *commands);
/* Variables that one script sets for another. */
void ud_check_exports(struct ud_cx *cx, const struct ud_deeds *deeds);
/* Whether anything in its own script may get what the setting gives. True of a name's later
 * settings, so that each name is judged once. */
bool ud_setting_is_used(struct ud_arena *arena, const struct ud_script *script,
                        const struct ud_setting *setting);

/* ---- heredocs.c ---- */

void ud_check_heredocs(struct ud_cx *cx, const struct ud_acts *acts);

/* ---- units.c ---- */

/* The units that are reached only once the last script has ended, on any image. */
#define UD_AFTER_SCRIPTS "cloud-final|cloud-init.target"

/* The units whose files the document writes, and which are tied to one of `units` by a line with
 * one of `keys`; also those that require such a unit and are tied to it. */
struct ud_table ud_units_tied_to(struct ud_arena *arena, const struct ud_acts *acts,
                                 const char *keys, const char *units);
bool ud_call_names_unit_of(const struct ud_call *call, const struct ud_table *units);
/* The runs of systemctl that wait for one of `units`, or for a unit that is ordered after it. */
struct ud_acts ud_starts_that_wait_for(struct ud_arena *arena, const struct ud_acts *acts,
                                       const char *units);
/* Such starts in boothooks and bootcmd. */
void ud_check_early_starts(struct ud_cx *cx, const struct ud_acts *acts);

#endif
