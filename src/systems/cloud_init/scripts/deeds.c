/* Puts the calls and the written files of all parts into one list. */
#include "systems/cloud_init/scripts/deeds.h"

#include "systems/cloud_init/config/loose.h"
#include "systems/cloud_init/pieces.h"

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
    UD_EACH (struct ud_part *, part, deeds->document->parts) {
        const struct ud_commands *commands = ud_part_commands(cx, part);
        UD_EACH (const struct ud_script *, script, commands->scripts) {
            if (stage_of(script) != stage) {
                continue;
            }
            size_t first = deeds->acts.list.count;
            for (size_t call = script->calls.start; call < script->calls.end; call++) {
                ud_add_acts(cx->arena, &deeds->acts, &commands->calls.items[call]);
            }
            UD_PUSH(cx->arena, deeds->processes,
                    (struct ud_process){script, part, {first, deeds->acts.list.count}});
        }
    }
}

static void add_written_files(struct ud_cx *cx, struct ud_acts *acts, const struct ud_part *part)
{
    const struct ud_part *config = ud_handled_config(ud_quiet(cx), part);
    if (!config) {
        return;
    }
    UD_EACH_VALUE (file, ud_cloud_list(ud_part_map(config), "write_files")) {
        const struct ud_node *path = ud_map_get(file, "path");
        if (!path) {
            continue;
        }
        bool appends = ud_cloud_is_true(ud_map_get(file, "append"));
        UD_PUSH(cx->arena, acts->list,
                (struct ud_act){.kind = appends ? UD_ACT_APPENDS : UD_ACT_REPLACES,
                                .path = path->text,
                                .at = ud_node_place(path),
                                .content = ud_node_text(ud_map_get(file, "content"))});
    }
}

struct ud_deeds ud_document_deeds(struct ud_cx *cx, const struct ud_document *document)
{
    struct ud_deeds deeds = {.document = document};
    add_stage(cx, &deeds, EARLY);
    UD_EACH (const struct ud_part *, part, document->parts) {
        add_written_files(cx, &deeds.acts, part);
    }
    add_stage(cx, &deeds, SCRIPTS);
    add_stage(cx, &deeds, COMMAND_LISTS);
    return deeds;
}

const struct ud_call *ud_last_call(const struct ud_deeds *deeds, const struct ud_process *process,
                                   ud_call_test *test)
{
    for (size_t i = process->acts.end; i-- > process->acts.start;) {
        if (test(deeds->acts.list.items[i].call)) {
            return deeds->acts.list.items[i].call;
        }
    }
    return NULL;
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
    UD_EACH_AT (const struct ud_act *, start, starts.list) {
        ud_warning(cx, start->at, UD_CODE("waits-for-cloud-init"),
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
