/* The steps of the boot, and the parts that none of them uses. */
#include "ops/explain/explain.h"
#include "tree/record.h"

static void write_step(struct ud_explanation *explanation, const struct ud_boot_step *step)
{
    struct ud_arena *arena = explanation->report->arena;
    struct ud_node *steps = ud_map_get(explanation->fields, "timeline");
    struct ud_node *items = ud_list_new(arena);
    ud_record_add(arena, steps, UD_REC_TEXT("step", step->id), UD_REC_TEXT("title", step->title),
                  UD_REC_NODE("items", items));
    ud_buf_printf(explanation->report, "%3u. %s\n", (unsigned)steps->count, step->title);
    UD_EACH_AT (const struct ud_boot_item *, item, step->items) {
        ud_buf_printf(explanation->report, "       %s\n", item->text);
        ud_record_add(arena, items, UD_REC_NONZERO("part", item->part),
                      UD_REC_TEXT("text", item->text));
        if (item->script) {
            ud_record_add(arena, ud_map_get(explanation->fields, "scripts"),
                          UD_REC_TEXT("step", step->id), UD_REC_TEXT("name", item->script),
                          UD_REC_NONZERO("part", item->part));
        }
    }
}

static void list_unused(struct ud_explanation *explanation)
{
    struct ud_arena *arena = explanation->report->arena;
    const struct ud_boot *boot = &explanation->boot;
    struct ud_node *unused = ud_record_list(arena, explanation->fields, "unused_parts");
    for (size_t number = 1; number <= boot->document->parts.count; number++) {
        if (boot->used[number]) {
            continue;
        }
        if (unused->count == 0) {
            ud_buf_puts(explanation->report, "\nNo step uses\n");
        }
        ud_buf_printf(explanation->report, "  %s\n", ud_boot_part_label(boot, number));
        ud_list_add(arena, unused, ud_int_new(arena, number));
    }
}

void ud_explain_timeline(struct ud_explanation *explanation)
{
    struct ud_arena *arena = explanation->report->arena;
    struct ud_node *steps = ud_record_list(arena, explanation->fields, "timeline");
    ud_record_list(arena, explanation->fields, "scripts");
    ud_buf_puts(explanation->report, "\nBoot order\n");
    UD_EACH_AT (const struct ud_boot_step *, step, explanation->boot.steps) {
        if (!step->optional || step->items.count > 0) {
            write_step(explanation, step);
        }
    }
    if (steps->count == 0) {
        ud_buf_puts(explanation->report, "  nothing runs\n");
    }
    list_unused(explanation);
}
