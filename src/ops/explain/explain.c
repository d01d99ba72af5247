/* explain: what a node does with finished user data, or with a layout. */
#include "ops/explain/explain.h"

#include "base/utf8.h"
#include "ops/check/judge.h"
#include "ops/line_diff.h"
#include "ops/request.h"
#include "tree/record.h"

/* As the user gave them, whatever a service drops on the way. */
static void list_parts(struct ud_explanation *explanation, const struct ud_document *document)
{
    struct ud_arena *arena = explanation->report->arena;
    ud_record_set(arena, explanation->fields, UD_REC_INT("part_count", document->parts.count));
    struct ud_node *parts = ud_record_list(arena, explanation->fields, "parts");
    UD_EACH (const struct ud_part *, part, document->parts) {
        const char *slot = document->finished ? NULL : ud_slot_name(part->slot);
        const char *type = ud_type_as_read(arena, part);

        ud_buf_printf(explanation->report, "  %s: %s%s%s%s\n",
                      ud_boot_label_as(&explanation->boot, part_index + 1, part->name),
                      ud_visible(arena, ud_str_of(type)), ud_text_if(slot, ", in "),
                      ud_or(slot, ""),
                      ud_text_if(part->deferred, "; its content is not known yet"));

        ud_record_add(arena, parts, UD_REC_INT("part", part_index + 1), UD_REC_TEXT("type", type),
                      UD_REC_TEXT("name", part->name), UD_REC_TEXT("slot", slot),
                      UD_REC_TEXT("origin", ud_boot_part_origin(&explanation->boot, part)),
                      UD_REC_BOOL("deferred", part->deferred));
    }
}

/* For a target that is not MIME: the one text that the node reads. */
static void show_document(struct ud_explanation *explanation, struct ud_document *document)
{
    struct ud_arena *arena = explanation->report->arena;
    struct ud_buf text = {.arena = arena};
    ud_record_set(arena, explanation->fields, UD_REC_TEXT("document", NULL));
    if (ud_target_is_mime(explanation->boot.target) || document->parts.count == 0) {
        return;
    }
    if (document->finished) {
        ud_buf_puts(explanation->report, "\nDocument\n");
        UD_EACH (const struct ud_part *, part, document->parts) {
            ud_buf_add(&text, part->source->text);
        }
    } else {
        ud_buf_puts(explanation->report, "\nMerged document\n");
        explanation->boot.target->frame(explanation->boot.cx, document, &text);
    }
    ud_write_lines(explanation->report, "  ", ud_buf_str(&text));
    ud_map_set(arena, explanation->fields, "document", ud_string_new(arena, ud_buf_str(&text)));
}

/* Where the service adds its own, and who wins. */
static void show_service(struct ud_explanation *explanation)
{
    struct ud_arena *arena = explanation->report->arena;
    const struct ud_boot *boot = &explanation->boot;
    const struct ud_launcher *via = boot->document->via;
    const char *text = NULL;
    if (ud_target_launch(boot->target, via)) {
        text = boot->launch ? boot->launch->explanation : via->with_cluster_inputs;
        ud_buf_printf(explanation->report, "\nVia %s\n", via->name);
        ud_write_lines(explanation->report, "  ", ud_str_of(text));
    }
    ud_map_set(arena, explanation->fields, "service", ud_cstring_new(arena, text));
}

static void explain(ud_result *result, const struct ud_target *target, struct ud_document *document,
                    struct ud_node *fields, const char *subject)
{
    struct ud_arena *arena = &result->arena;
    struct ud_cx *quiet = ud_quiet(&result->cx);
    bool has_errors = result->findings.errors > 0;
    struct ud_explanation explanation = {ud_boot_of(quiet, target, document), &result->report,
                                         fields};
    const char *via = document->via ? document->via->name : NULL;

    ud_buf_printf(&result->report, "%s: %zu part%s for %s%s%s\n",
                  ud_visible(arena, ud_str_of(subject)), document->parts.count,
                  ud_plural(document->parts.count), target->name, ud_text_if(via, ", via "),
                  ud_via_name(document->via));
    ud_record_set(arena, fields, UD_REC_TEXT("target", target->name), UD_REC_TEXT("via", via));
    list_parts(&explanation, document);
    if (document->fragment && document->finished) {
        ud_buf_puts(&result->report, "\nThis may be only a piece of the user data.\n");
    } else if (document->fragment) {
        ud_buf_puts(&result->report,
                    "\nA part could not be read or filled, so this is incomplete.\n");
    } else if (has_errors) {
        ud_buf_puts(&result->report,
                    "\nThere are errors: the boot may stop, or skip a part, where they say so.\n");
    }
    ud_explain_timeline(&explanation);
    show_service(&explanation);
    for (size_t i = 0; ud_merge_at(i); i++) {
        ud_explain_merge(&explanation, ud_merge_at(i));
    }
    show_document(&explanation, document);
}

/* So that a reader of the JSON finds the field even when nothing could be explained. */
static struct ud_node *start_fields(ud_result *result)
{
    return ud_record_set(&result->arena, result->fields, UD_REC_TEXT(ud_merge_at(0)->field, NULL));
}

static void explain_input(ud_result *result, const void *arguments)
{
    const struct ud_request *request = arguments;
    struct ud_settings settings = ud_settings_apply(result, request->options);
    struct ud_node *fields = start_fields(result);
    struct ud_cx *cx = &result->cx;
    struct ud_unpacked *data = ud_unpack_input(cx, request->input, &settings);
    if (!data) {
        return;
    }
    if (data->hosted) {
        ud_check_hosted(cx, data->hosted, &settings);
    } else {
        ud_check_unpacked(cx, data);
    }
    ud_list_unpacked(cx, fields, data);
    explain(result, data->target, data->document, fields, ud_unpacked_label(cx->arena, data));
}

ud_status ud_explain(ud_result **out, const ud_layout *options, const ud_input *input)
{
    return ud_result_run(out, explain_input, &(struct ud_request){options, .input = input});
}

static void explain_layout(ud_result *result, const void *arguments)
{
    const struct ud_request *request = arguments;
    struct ud_arena *arena = &result->arena;
    ud_compose_preview(result, request->options, request->values);
    struct ud_node *top = start_fields(result);
    struct ud_node *groups = ud_map_new(arena);
    UD_EACH_AT (const struct ud_output *, output, result->outputs) {
        struct ud_node *fields = top;
        const char *subject = "Layout";
        if (output->group) {
            subject = ud_format(arena, "Group %s", output->group);
        }
        if (result->grouped) {
            fields = ud_map_new(arena);
            ud_map_set(arena, groups, output->group, fields);
            ud_map_set(arena, top, "groups", groups);
        }
        ud_buf_separate(&result->report, "\n");
        explain(result, result->target, output->document, fields, subject);
    }
}

ud_status ud_layout_explain(ud_result **out, const ud_layout *layout, const ud_values *values)
{
    return ud_result_run(out, explain_layout, &(struct ud_request){layout, .values = values});
}
