/* Puts the calls and the written files of all parts into one list. */
#include "systems/cloud_init/scripts/deeds.h"

#include "systems/cloud_init/pieces.h"
#include "tree/scalar.h"

/* runcmd is a script whose name sorts after those of unnamed parts. */
enum stage { EARLY, SCRIPTS, COMMAND_LISTS };

static enum stage stage_of(const struct ud_script *script)
{
    if (script->early) {
        return EARLY;
    }
    return script->listed ? COMMAND_LISTS : SCRIPTS;
}

static void add_stage(struct ud_cx *cx, struct ud_deeds *deeds, enum stage stage)
{
    for (size_t i = 0; i < deeds->document->parts.count; i++) {
        const struct ud_commands *commands = ud_part_commands(cx, deeds->document->parts.items[i]);
        UD_EACH (const struct ud_script *, script, commands->scripts) {
            if (stage_of(script) != stage) {
                continue;
            }
            UD_PUSH(cx->arena, deeds->scripts, script);
            for (size_t call = script->calls.start; call < script->calls.end; call++) {
                ud_add_acts(cx->arena, &deeds->acts, &commands->calls.items[call]);
            }
        }
    }
}

static void add_written_files(struct ud_cx *cx, struct ud_acts *acts, const struct ud_part *part)
{
    const struct ud_part *config = part->deferred ? NULL : ud_handled_config(ud_quiet(cx), part);
    const struct ud_node *files = config ? ud_map_get(ud_part_map(config), "write_files") : NULL;
    UD_EACH_VALUE (file, ud_node_if(files, UD_LIST)) {
        const struct ud_node *path = ud_map_get(file, "path");
        const struct ud_node *content = ud_map_get(file, "content");
        if (!path) {
            continue;
        }
        bool appends = ud_node_is_true(ud_map_get(file, "append"));
        UD_PUSH(cx->arena, acts->list,
                (struct ud_act){.kind = appends ? UD_ACT_APPENDS : UD_ACT_REPLACES,
                                .path = path->text,
                                .at = ud_node_place(path),
                                .content = content ? content->text : UD_STR("")});
    }
}

struct ud_deeds ud_document_deeds(struct ud_cx *cx, const struct ud_document *document)
{
    struct ud_deeds deeds = {.document = document};
    add_stage(cx, &deeds, EARLY);
    for (size_t i = 0; i < document->parts.count; i++) {
        add_written_files(cx, &deeds.acts, document->parts.items[i]);
    }
    add_stage(cx, &deeds, SCRIPTS);
    add_stage(cx, &deeds, COMMAND_LISTS);
    return deeds;
}

struct ud_deeds ud_check_deeds(struct ud_cx *cx, const struct ud_document *document)
{
    struct ud_deeds deeds = ud_document_deeds(cx, document);
    ud_check_exports(cx, &deeds);
    ud_check_early_starts(cx, &deeds.acts);
    ud_check_heredocs(cx, &deeds.acts);
    return deeds;
}

void ud_check_late_starts_of_stock(struct ud_cx *cx, const struct ud_acts *acts)
{
    struct ud_acts starts = ud_starts_that_wait_for(cx->arena, acts, UD_AFTER_SCRIPTS);
    for (size_t i = 0; i < starts.list.count; i++) {
        ud_warning(cx, starts.list.items[i].at, UD_CODE("waits-for-cloud-init"),
                   "this waits for a unit that starts only after cloud-init has ended");
        ud_help(cx, "add --no-block");
    }
}

struct ud_deeds ud_check_stock_deeds(struct ud_cx *cx, const struct ud_document *document)
{
    ud_cloud_init_check_parts(cx, document);
    struct ud_deeds deeds = ud_check_deeds(cx, document);
    ud_check_late_starts_of_stock(cx, &deeds.acts);
    return deeds;
}

void ud_cloud_init_check_stock_parts(struct ud_cx *cx, const struct ud_document *document)
{
    ud_check_stock_deeds(cx, document);
}
