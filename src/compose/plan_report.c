/* What a plan says of itself: its digest, and the report of `udcompose plan`. */
#include "compose/plan.h"

#include "base/utf8.h"
#include "compose/offload.h"
#include "tree/write.h"

static void add_part(struct ud_buf *out, const struct ud_planned *planned)
{
    const struct ud_part *part = planned->part;
    ud_buf_printf(out, "part %d %d %d ", (int)part->slot, part->verbatim, planned->waits);
    ud_digest_add(out, ud_str_of(part->type));
    ud_digest_add(out, ud_str_of(part->name));
    ud_digest_add(out, ud_str_of(part->merge_type));
    ud_digest_add(out, part->deferred ? ud_str_of(planned->spec->from.text) : part->source->text);
    if (planned->offload) {
        ud_digest_add(out, planned->offload->location->text);
    }
    if (planned->inputs) {
        ud_json_write(out, planned->inputs, 0);
    }
}

void ud_plan_digest(struct ud_arena *arena, char out[UD_SHA256_HEX], const struct ud_plan *plan)
{
    struct ud_scratch scratch;
    struct ud_buf text = {.arena = ud_scratch_open(&scratch, arena)};
    ud_digest_add_options(&text, &plan->spec);
    for (size_t i = 0; i < plan->shared.list.count; i++) {
        add_part(&text, plan->shared.list.items[i]);
    }
    UD_EACH_AT (const struct ud_outline *, outline, plan->outlines) {
        ud_digest_add(&text, ud_str_of(ud_group_name(outline->group)));
        for (size_t k = 0; k < outline->own.list.count; k++) {
            add_part(&text, outline->own.list.items[k]);
        }
    }
    ud_sha256_hex(out, ud_buf_str(&text));
    ud_scratch_close(&scratch);
}

static const char *visible_label(struct ud_arena *arena, const struct ud_part *part)
{
    return ud_visible(arena, ud_str_of(ud_part_label(arena, part)));
}

static void add_outline_fields(struct ud_arena *arena, struct ud_node *fields,
                               const struct ud_document *document, size_t least_size)
{
    struct ud_node *parts = ud_list_new(arena);
    UD_EACH (const struct ud_part *, part, document->parts) {
        struct ud_node *row = ud_map_new(arena);
        ud_map_set(arena, row, "slot", ud_cstring_new(arena, ud_slot_name(part->slot)));
        ud_map_set(arena, row, "type", ud_cstring_new(arena, part->type));
        ud_map_set(arena, row, "name", ud_cstring_new(arena, part->name));
        ud_map_set(arena, row, "source", ud_cstring_new(arena, visible_label(arena, part)));
        ud_list_add(arena, parts, row);
    }
    ud_map_set(arena, fields, "part_count", ud_int_new(arena, document->parts.count));
    ud_map_set(arena, fields, "parts", parts);
    ud_map_set(arena, fields, "min_size", ud_int_new(arena, least_size));
}

static void write_outline(struct ud_buf *out, const struct ud_outline *outline, size_t least_size)
{
    const struct ud_document *document = outline->document;
    if (outline->group) {
        ud_buf_printf(out, "group %s: ", ud_visible(out->arena, ud_str_of(outline->group->name)));
    }
    ud_buf_printf(out, "%zu part%s, %s%zu bytes\n", document->parts.count,
                  ud_plural(document->parts.count), ud_text_if(outline->waits, "at least "),
                  least_size);
    for (size_t i = 0; i < document->parts.count; i++) {
        const struct ud_part *part = document->parts.items[i];
        ud_buf_printf(out, "%4zu  %-11s  %-24s  %s", i + 1, ud_slot_name(part->slot), part->type,
                      visible_label(out->arena, part));
        if (part->name) {
            ud_buf_printf(out, ", named %s", part->name);
        }
        ud_buf_printf(out, "%s\n", ud_text_if(part->offloaded, ", offloaded"));
    }
}

void ud_plan_report(ud_result *result, const struct ud_plan *plan, const size_t *least_sizes)
{
    struct ud_arena *arena = &result->arena;
    struct ud_node *groups = ud_map_new(arena);
    struct ud_node *values = ud_list_new(arena);
    add_outline_fields(arena, result->fields, plan->outlines.items[0].document, least_sizes[0]);
    for (size_t i = 0; i < plan->outlines.count; i++) {
        const struct ud_outline *outline = &plan->outlines.items[i];
        write_outline(&result->report, outline, least_sizes[i]);
        if (outline->group) {
            struct ud_node *fields = ud_map_new(arena);
            add_outline_fields(arena, fields, outline->document, least_sizes[i]);
            ud_map_set(arena, groups, outline->group->name, fields);
        }
    }
    ud_buf_printf(&result->report, "values:%s",
                  ud_text_if(result->value_names.count == 0, " none"));
    for (size_t i = 0; i < result->value_names.count; i++) {
        const char *name = result->value_names.items[i];
        ud_list_add(arena, values, ud_cstring_new(arena, name));
        ud_buf_printf(&result->report, "%s %s%s", ud_text_if(i > 0, ","), name,
                      ud_text_if(ud_result_value_is_optional(result, i), " (optional)"));
    }
    ud_buf_putc(&result->report, '\n');
    ud_map_set(arena, result->fields, "values", values);
    ud_map_set(arena, result->fields, "target", ud_cstring_new(arena, plan->spec.target->name));
    ud_map_set(arena, result->fields, "layout_sha256",
               ud_cstring_new(arena, result->layout_sha256));
    ud_map_set(arena, result->fields, "groups", groups);
}
