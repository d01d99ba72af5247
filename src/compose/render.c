/* The public operations on a layout: plan, check, fill, check again, frame and pack. */
#include "compose/compose.h"

#include "compose/pack.h"
#include "compose/plan.h"
#include "format/base64.h"

struct request {
    const ud_layout *layout;
    const ud_values *values;
    bool fragment;
};

static struct ud_document *copy_document(struct ud_arena *arena, const struct ud_document *document)
{
    struct ud_document *copy = UD_NEW(arena, struct ud_document);
    *copy = *document;
    copy->merged = NULL;
    copy->parts.items = UD_NEW_ARRAY(arena, struct ud_part *, document->parts.count);
    copy->parts.room = document->parts.count;
    for (size_t i = 0; i < document->parts.count; i++) {
        copy->parts.items[i] = document->parts.items[i];
    }
    return copy;
}

static struct ud_part *least_part(struct ud_cx *cx, const struct ud_planned *planned)
{
    struct ud_arena *arena = cx->arena;
    struct ud_part *part = UD_NEW(arena, struct ud_part);
    const struct ud_form *form = planned->form;
    *part = *planned->part;
    if (planned->inputs || !form) {
        struct ud_needs unused = {0};
        struct ud_findings counts;
        struct ud_cx quiet = ud_cx_quiet(cx, &counts);
        form = ud_form_of_text(&quiet, &unused, part->source, &ud_language_text);
    }
    part->source = ud_source_slice(arena, part->source, 0, UD_NOT_FOUND);
    part->source->text = ud_form_least(arena, form);
    /* A value might leave no raw non-ASCII, and so spare the part its base64. */
    part->verbatim = true;
    return part;
}

/* The size of the bytes without what the values will add. With gzip, or parts that are merged, a
 * value can also take a few away, so only a plain MIME document can be too large for certain. */
static size_t least_size(struct ud_cx *cx, const struct ud_spec *spec,
                         const struct ud_outline *outline)
{
    struct ud_output output = {.document = outline->document};
    bool mime = ud_target_is_mime(spec->target);
    if (outline->waits && mime) {
        output.document = copy_document(cx->arena, outline->document);
        for (size_t i = 0; i < outline->parts.count; i++) {
            if (outline->parts.items[i]->waits) {
                output.document->parts.items[i] = least_part(cx, outline->parts.items[i]);
            }
        }
    }
    ud_pack(cx, spec, &output);
    if (!outline->waits || (mime && output.bytes.data == output.text.data)) {
        ud_pack_check_size(cx, spec, &output, outline->waits);
    }
    size_t size = output.bytes.size;
    struct ud_placeholder found = {0};
    while (outline->waits && !mime && output.bytes.data == output.text.data &&
           ud_placeholder_next(&found, output.text, found.end)) {
        size -= found.end - found.start;
    }
    return size;
}

static void plan_layout(ud_result *result, const void *arguments)
{
    const struct request *request = arguments;
    struct ud_cx *cx = &result->cx;
    struct ud_plan plan;
    if (!ud_plan_make(result, &plan, request->layout, request->fragment)) {
        return;
    }
    size_t *sizes = UD_NEW_ARRAY(cx->arena, size_t, plan.outlines.count);
    bool whole = !ud_failed(cx) && !request->fragment;
    for (size_t i = 0; whole && i < plan.outlines.count; i++) {
        const struct ud_outline *outline = &plan.outlines.items[i];
        bool same = i > 0 && outline->document == outline[-1].document;
        cx->findings->group = outline->own.list.count ? outline->group->name : NULL;
        sizes[i] = same ? sizes[i - 1] : least_size(cx, &plan.spec, outline);
    }
    ud_plan_digest(cx->arena, result->layout_sha256, &plan);
    ud_plan_report(result, &plan, sizes);
}

static bool has_all(struct ud_arena *arena, const struct ud_scope *scope,
                    const struct ud_needs *needs)
{
    for (size_t i = 0; i < needs->names.count; i++) {
        if (ud_table_has(&needs->required, needs->names.items[i]) &&
            !ud_scope_find(arena, scope, needs->names.items[i])) {
            return false;
        }
    }
    return true;
}

/* With `as_far_as_given`, a part that lacks a value stays as planned. */
static struct ud_document *fill_document(struct ud_cx *cx, const struct ud_spec *spec,
                                         const struct ud_outline *outline, struct ud_node *values,
                                         bool as_far_as_given)
{
    if (!outline->waits) {
        return outline->document;
    }
    struct ud_scope scope = {values, outline->group ? outline->group->values : NULL, false};
    struct ud_document *document = copy_document(cx->arena, outline->document);
    bool filled = true;
    for (size_t i = 0; i < outline->parts.count; i++) {
        const struct ud_planned *planned = outline->parts.items[i];
        if (!planned->waits || (as_far_as_given && !has_all(cx->arena, &scope, &planned->needs))) {
            continue;
        }
        struct ud_part *part = ud_fill_part(cx, spec, planned, &scope);
        if (part) {
            ud_target_check_part(cx, spec->target, document, part);
            ud_pack_check_boundary(cx, spec, part);
            document->parts.items[i] = part;
        }
        filled &= part != NULL;
    }
    document->fragment |= !filled;
    ud_target_check_document(cx, spec->target, document);
    return document;
}

/* Keeps what a golden diff must mask: the values of the call, and those of each group. */
static void keep_values(ud_result *result, const struct ud_plan *plan, struct ud_node *values)
{
    result->values = ud_list_new(&result->arena);
    if (values->count) {
        ud_list_add(&result->arena, result->values, values);
    }
    for (size_t i = 0; i < plan->spec.groups.count; i++) {
        if (plan->spec.groups.items[i].values) {
            ud_list_add(&result->arena, result->values, plan->spec.groups.items[i].values);
        }
    }
    result->values = result->values->count ? result->values : NULL;
}

static bool fill_layout(ud_result *result, struct ud_plan *plan, const struct request *request,
                        bool as_far_as_given)
{
    struct ud_cx *cx = &result->cx;
    bool planned = ud_plan_make(result, plan, request->layout, false);
    struct ud_node *values = ud_values_load(cx, request->values);
    if (!planned || !values) {
        return false;
    }
    keep_values(result, plan, values);
    bool whole = true;
    for (size_t i = 0; i < plan->outlines.count; i++) {
        const struct ud_outline *outline = &plan->outlines.items[i];
        whole &= !outline->document->fragment;
        if (outline->group && !outline->document->fragment) {
            ud_values_check_unused(cx, outline->group->values, &plan->shared.needs,
                                   &outline->own.needs);
        }
    }
    if (whole) {
        ud_values_check_unused(cx, values, &plan->needs, NULL);
    }
    cx->findings->filling = true;
    for (size_t i = 0; i < plan->outlines.count; i++) {
        struct ud_output *output = &result->outputs.items[i];
        cx->findings->group = output->group;
        output->document =
            fill_document(cx, &plan->spec, &plan->outlines.items[i], values, as_far_as_given);
    }
    cx->findings->group = NULL;
    return true;
}

static void render_layout(ud_result *result, const void *arguments)
{
    struct ud_cx *cx = &result->cx;
    struct ud_plan plan;
    if (!fill_layout(result, &plan, arguments, false)) {
        return;
    }
    /* MIME can be framed whatever its parts hold, so its size is judged in the same run. */
    bool frames =
        !ud_failed(cx) || (ud_target_is_mime(plan.spec.target) && !cx->findings->over_limit);
    bool compressed = false;
    for (size_t i = 0; frames && i < result->outputs.count; i++) {
        struct ud_output *output = &result->outputs.items[i];
        if (!output->document->fragment) {
            cx->findings->group = output->group;
            ud_pack(cx, &plan.spec, output);
            ud_pack_check_size(cx, &plan.spec, output, false);
            output->base64 = ud_base64_encode(cx->arena, output->bytes);
            compressed |= output->bytes.data != output->text.data;
        }
    }
    cx->findings->group = NULL;
    if (compressed) {
        ud_pack_check_zlib(cx, &plan.spec);
    }
}

void ud_compose_preview(ud_result *result, const ud_layout *layout, const ud_values *values)
{
    struct ud_plan plan;
    fill_layout(result, &plan, &(struct request){layout, values, false}, true);
}

static ud_status run(ud_result **out, ud_work *work, struct request request)
{
    static const ud_layout empty;
    request.layout = request.layout ? request.layout : &empty;
    return ud_result_run(out, work, &request);
}

ud_status ud_layout_plan(ud_result **out, const ud_layout *layout)
{
    return run(out, plan_layout, (struct request){layout, NULL, false});
}

ud_status ud_layout_check_parts(ud_result **out, const ud_layout *layout)
{
    return run(out, plan_layout, (struct request){layout, NULL, true});
}

ud_status ud_layout_render(ud_result **out, const ud_layout *layout, const ud_values *values)
{
    return run(out, render_layout, (struct request){layout, values, false});
}
