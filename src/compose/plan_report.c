/* What a plan says of itself: its digest, and the report of `udcompose plan`. */
#include "compose/plan.h"

#include "base/utf8.h"
#include "compose/offload.h"
#include "tree/record.h"
#include "tree/write.h"

static void add_text(struct ud_buf *out, ud_str text)
{
    ud_buf_printf(out, "%zu:", text.size);
    ud_buf_add(out, text);
}

/* Stored plans hold digests, so these spellings never change. A new option that decides bytes is
 * added only where it is set. */
static void add_options(struct ud_buf *out, const struct ud_spec *spec)
{
    ud_buf_printf(out, "%s %s %d %d %d %d %zu ", spec->target->name, ud_via_name(spec->via),
                  (int)spec->gzip, spec->base64, spec->persist, spec->has_max_size, spec->max_size);
    add_text(out, ud_str_of(spec->boundary));
}

static void add_parts(struct ud_buf *out, const struct ud_planned_list *parts)
{
    UD_EACH (const struct ud_planned *, planned, parts->list) {
        const struct ud_part *part = planned->part;
        ud_buf_printf(out, "part %d %d %d ", (int)part->slot, part->verbatim, planned->waits);
        add_text(out, ud_str_of(part->type));
        add_text(out, ud_str_of(part->name));
        add_text(out, ud_str_of(part->merge_type));
        add_text(out, part->deferred ? ud_str_of(planned->spec->from.text) : part->source->text);
        if (planned->offload) {
            add_text(out, planned->offload->location->text);
        }
        if (planned->inputs) {
            ud_json_write(out, planned->inputs, 0);
        }
    }
}

void ud_plan_digest(struct ud_arena *arena, char out[UD_SHA256_HEX], const struct ud_plan *plan)
{
    struct ud_scratch scratch;
    struct ud_buf text = {.arena = ud_scratch_open(&scratch, arena)};
    add_options(&text, &plan->spec);
    add_parts(&text, &plan->shared);
    UD_EACH_AT (const struct ud_outline *, outline, plan->outlines) {
        add_text(&text, ud_str_of(ud_group_name(outline->group)));
        add_parts(&text, &outline->own);
    }
    ud_sha256_hex(out, ud_buf_str(&text));
    ud_scratch_close(&scratch);
}

static const char *visible_label(struct ud_arena *arena, const struct ud_part *part)
{
    return ud_visible(arena, ud_str_of(ud_part_label(arena, part)));
}

static struct ud_node *with_outline(struct ud_arena *arena, struct ud_node *fields,
                                    const struct ud_outline *outline)
{
    struct ud_node *parts = ud_list_new(arena);
    UD_EACH (const struct ud_part *, part, outline->document->parts) {
        ud_record_add(arena, parts, UD_REC_TEXT("slot", ud_slot_name(part->slot)),
                      UD_REC_TEXT("type", part->type), UD_REC_TEXT("name", part->name),
                      UD_REC_TEXT("source", visible_label(arena, part)));
    }
    return ud_record_set(arena, fields, UD_REC_INT("part_count", parts->count),
                         UD_REC_NODE("parts", parts), UD_REC_INT("min_size", outline->least_size));
}

static void write_outline(struct ud_buf *out, const struct ud_outline *outline)
{
    const struct ud_document *document = outline->document;
    if (outline->group) {
        ud_buf_printf(out, "group %s: ", ud_visible(out->arena, ud_str_of(outline->group->name)));
    }
    ud_buf_printf(out, "%zu part%s, %s%zu bytes\n", document->parts.count,
                  ud_plural(document->parts.count), ud_text_if(outline->waits, "at least "),
                  outline->least_size);
    UD_EACH (const struct ud_part *, part, document->parts) {
        ud_buf_printf(out, "%4zu  %-11s  %-24s  %s", part_index + 1, ud_slot_name(part->slot),
                      part->type, visible_label(out->arena, part));
        if (part->name) {
            ud_buf_printf(out, ", named %s", part->name);
        }
        ud_buf_printf(out, "%s\n", ud_text_if(part->offloaded, ", offloaded"));
    }
}

void ud_plan_report(ud_result *result, const struct ud_plan *plan)
{
    struct ud_arena *arena = &result->arena;
    struct ud_node *groups = ud_map_new(arena);
    struct ud_node *values = ud_list_new(arena);
    UD_EACH_AT (const struct ud_outline *, outline, plan->outlines) {
        write_outline(&result->report, outline);
        if (outline->group) {
            ud_map_set(arena, groups, outline->group->name,
                       with_outline(arena, ud_map_new(arena), outline));
        }
    }
    ud_buf_printf(&result->report, "values:%s",
                  ud_text_if(result->value_names.count == 0, " none"));
    UD_EACH (const char *, name, result->value_names) {
        ud_list_add(arena, values, ud_cstring_new(arena, name));
        ud_buf_printf(&result->report, "%s %s%s", ud_text_if(name_index > 0, ","), name,
                      ud_text_if(ud_result_value_is_optional(result, name_index), " (optional)"));
    }
    ud_buf_putc(&result->report, '\n');
    ud_record_set(arena, with_outline(arena, result->fields, &plan->outlines.items[0]),
                  UD_REC_NODE("values", values), UD_REC_TEXT("target", plan->spec.target->name),
                  UD_REC_TEXT("layout_sha256", result->layout_sha256),
                  UD_REC_NODE("groups", groups));
}
