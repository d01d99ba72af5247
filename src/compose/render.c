/* The public operations on a layout: plan, check, fill, check again, frame and pack. */
#include "compose/compose.h"

#include "base/base64.h"
#include "compose/offload.h"
#include "compose/pack.h"

struct request {
    const ud_layout *layout;
    const ud_values *values;
    bool fragment;
};

static struct ud_part *least_part(struct ud_cx *cx, const struct ud_planned *planned)
{
    struct ud_arena *arena = cx->arena;
    struct ud_part *part = UD_NEW(arena, struct ud_part);
    const struct ud_fillable *form = planned->form;
    *part = *planned->part;
    if (planned->inputs || !form) {
        form = ud_fillable_of_text(ud_quiet(cx), NULL, part->source, &ud_language_text);
    }
    part->source = ud_source_slice(arena, part->source, 0, UD_NOT_FOUND);
    part->source->text = ud_fillable_least(arena, form);
    /* A value might leave no raw non-ASCII, and so spare the part its base64. */
    part->verbatim = true;
    return part;
}

/* A part of unknown type may stand for no part at all, so not even its headers count. */
static void shrink_to_least(struct ud_cx *cx, struct ud_document *document,
                            const struct ud_outline *outline)
{
    size_t kept = 0;
    UD_EACH (const struct ud_planned *, planned, outline->parts) {
        if (planned->offload && !planned->untyped) {
            document->parts.items[kept++] = ud_offload_least(cx, outline, planned_index);
        } else if (!planned->waits) {
            document->parts.items[kept++] = document->parts.items[planned_index];
        } else if (!planned->untyped) {
            document->parts.items[kept++] = least_part(cx, planned);
        }
    }
    document->parts.count = kept;
}

/* The size of the bytes without what the values will add. With gzip, or parts that are merged, a
 * value can also take a few away, so only a plain MIME document can be too large for certain. */
static size_t least_size(struct ud_cx *cx, const struct ud_spec *spec,
                         const struct ud_outline *outline)
{
    struct ud_output output = {.document = ud_outline_document(cx, spec, outline)};
    bool mime = ud_target_is_mime(spec->target);
    if (mime) {
        shrink_to_least(cx, output.document, outline);
    } else if (output.document->fragment) {
        return 0;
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
    bool whole = !ud_failed(cx) && !request->fragment;
    for (size_t i = 0; whole && i < plan.outlines.count; i++) {
        struct ud_outline *outline = &plan.outlines.items[i];
        bool same = i > 0 && outline->document == outline[-1].document;
        cx->findings->group = outline->own.list.count ? outline->group->name : NULL;
        struct ud_scratch scratch;
        struct ud_cx brief = {ud_scratch_open(&scratch, cx->arena), cx->findings};
        outline->least_size =
            same ? outline[-1].least_size : least_size(&brief, &plan.spec, outline);
        ud_scratch_close(&scratch);
    }
    ud_plan_digest(cx->arena, result->layout_sha256, &plan);
    ud_plan_report(result, &plan);
}

static bool has_all(struct ud_arena *arena, const struct ud_scope *scope,
                    const struct ud_needs *needs)
{
    UD_EACH (ud_str, name, needs->names) {
        if (ud_table_has(&needs->required, name) && !ud_scope_find(arena, scope, name)) {
            return false;
        }
    }
    return true;
}

static bool is_unknown(struct ud_arena *arena, const struct ud_outline *outline)
{
    UD_EACH (const struct ud_planned *, planned, outline->parts) {
        if (ud_part_is_unknown(arena, planned, &outline->scope)) {
            return true;
        }
    }
    return false;
}

/* With `as_far_as_given`, a part that lacks a value stays as planned. */
static struct ud_document *fill_document(struct ud_cx *cx, const struct ud_spec *spec,
                                         const struct ud_outline *outline, bool as_far_as_given)
{
    if (!outline->waits) {
        return ud_outline_document(cx, spec, outline);
    }
    const struct ud_scope *scope = &outline->scope;
    struct ud_document *document = ud_document_copy(cx->arena, outline->document);
    document->merged = NULL;
    bool filled = true;
    UD_EACH (const struct ud_planned *, planned, outline->parts) {
        if (!planned->waits || (as_far_as_given && !has_all(cx->arena, scope, &planned->needs)) ||
            (planned->part->deferred && ud_part_is_unknown(cx->arena, planned, scope))) {
            continue;
        }
        struct ud_part *part = ud_fill_part(cx, spec, planned, scope);
        if (part) {
            ud_target_check_part(cx, spec->target, document, part);
            ud_pack_check_boundary(cx, spec, part);
            document->parts.items[planned_index] = part;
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
    UD_EACH_AT (const struct ud_group_spec *, group, plan->spec.groups) {
        if (group->scope.group) {
            ud_list_add(&result->arena, result->values, group->scope.group);
        }
    }
    if (result->values->count == 0) {
        result->values = NULL;
    }
}

/* Plans the layout and gives each outline its values. False if there is nothing to fill. */
static bool start_filling(ud_result *result, struct ud_plan *plan, const struct request *request)
{
    struct ud_cx *cx = &result->cx;
    bool planned = ud_plan_make(result, plan, request->layout, false);
    struct ud_node *values = ud_values_load(cx, request->values ? &request->values->added : NULL);
    if (!planned || !values) {
        return false;
    }
    keep_values(result, plan, values);
    bool whole = true;
    UD_EACH_AT (struct ud_outline *, outline, plan->outlines) {
        if (outline->group) {
            outline->scope = outline->group->scope;
        }
        outline->scope.values = values;
        if (outline->document->fragment || outline->unknown) {
            whole = false;
        } else {
            ud_values_check_unused(cx, outline->scope.group, &plan->shared.needs,
                                   &outline->own.needs);
        }
    }
    if (whole) {
        ud_values_check_unused(cx, values, &plan->needs, &(struct ud_needs){0});
    }
    cx->findings->filling = true;
    return true;
}

struct rendering {
    ud_result *result;
    struct ud_plan plan;
    /* There is no error so far, but for those of packing. */
    bool sound;
    bool compressed;
};

static void render_output(struct ud_cx *cx, struct rendering *rendering,
                          const struct ud_outline *outline, struct ud_output *output)
{
    const struct ud_spec *spec = &rendering->plan.spec;
    size_t errors = cx->findings->errors;
    cx->findings->group = output->group;
    output->document = fill_document(cx, spec, outline, false);
    if (!output->document->fragment) {
        ud_offload_fill(cx, rendering->result, outline, output->document);
    }
    rendering->sound &= cx->findings->errors == errors;
    /* MIME can be framed whatever its parts hold, so its size is judged in the same run. */
    bool frames_anyway = ud_target_is_mime(spec->target) && !cx->findings->over_limit;
    if (is_unknown(cx->arena, outline)) {
        if (frames_anyway) {
            least_size(cx, spec, outline);
        }
    } else if ((rendering->sound || frames_anyway) && !output->document->fragment) {
        ud_pack(cx, spec, output);
        ud_pack_check_size(cx, spec, output, false);
        rendering->compressed |= output->bytes.data != output->text.data;
    }
    cx->findings->group = NULL;
}

/* Of the way back to the layout, a golden diff needs only whether the text is secret and whether
 * it holds a value. */
static struct ud_part *keep_filled_part(struct ud_arena *arena, const struct ud_part *planned,
                                        struct ud_source *filled)
{
    const char *value = ud_cstr_copy(arena, ud_source_value_in(filled, 0, filled->text.size));
    struct ud_source *source =
        ud_source_from(arena, planned->source->name, ud_str_copy(arena, filled->text),
                       (struct ud_place){0}, value);
    source->secret = ud_place_trace(ud_at(filled, 0)).secret;

    struct ud_part *part = UD_NEW(arena, struct ud_part);
    *part = *planned;
    part->source = source;
    part->unfilled = planned->source;
    part->deferred = part->placeholders = false;
    part->tree = NULL;
    part->commands = NULL;
    return part;
}

/* Copies what the result hands out of `rendered`, which is in a scratch arena. */
static void keep_output(struct ud_arena *arena, struct ud_output *output,
                        const struct ud_outline *outline, const struct ud_output *rendered)
{
    output->document = ud_document_copy(arena, outline->document);
    output->document->merged = NULL;
    UD_EACH (const struct ud_planned *, planned, outline->parts) {
        if (planned->waits || planned->offload) {
            output->document->parts.items[planned_index] = keep_filled_part(
                arena, planned->part, rendered->document->parts.items[planned_index]->source);
        }
    }
    output->text = output->bytes = ud_str_copy(arena, rendered->text);
    if (rendered->bytes.data != rendered->text.data) {
        output->bytes = ud_str_copy(arena, rendered->bytes);
    }
}

/* Filling and checking take many times the size of a document, so each group has its turn at that
 * memory. After an error the outputs stay as planned, since no user data will leave. */
static void render_group(struct ud_cx *cx, struct rendering *rendering,
                         const struct ud_outline *outline, struct ud_output *output)
{
    struct ud_scratch scratch;
    struct ud_cx brief = {ud_scratch_open(&scratch, cx->arena), cx->findings};
    struct ud_output rendered = {.group = output->group};
    render_output(&brief, rendering, outline, &rendered);
    if (!ud_failed(cx) && rendered.text.data) {
        keep_output(cx->arena, output, outline, &rendered);
    }
    ud_scratch_close(&scratch);
}

static void render_layout(ud_result *result, const void *arguments)
{
    struct ud_cx *cx = &result->cx;
    struct rendering rendering = {.result = result};
    if (!start_filling(result, &rendering.plan, arguments)) {
        return;
    }
    rendering.sound = !ud_failed(cx);
    UD_EACH_AT (struct ud_output *, output, result->outputs) {
        const struct ud_outline *outline = &rendering.plan.outlines.items[output_index];
        if (result->grouped) {
            render_group(cx, &rendering, outline, output);
        } else {
            render_output(cx, &rendering, outline, output);
        }
    }
    if (rendering.compressed) {
        ud_pack_check_zlib(cx, &rendering.plan.spec);
    }
    UD_EACH_AT (struct ud_output *, output, result->outputs) {
        if (output->bytes.data && !ud_failed(cx)) {
            output->base64 = ud_base64_encode(cx->arena, output->bytes);
        }
    }
}

void ud_compose_preview(ud_result *result, const ud_layout *layout, const ud_values *values)
{
    struct ud_cx *cx = &result->cx;
    struct ud_plan plan;
    bool ready = start_filling(result, &plan, &(struct request){layout, values, false});
    for (size_t i = 0; ready && i < plan.outlines.count; i++) {
        struct ud_output *output = &result->outputs.items[i];
        cx->findings->group = output->group;
        output->document = fill_document(cx, &plan.spec, &plan.outlines.items[i], true);
    }
    cx->findings->group = NULL;
}

ud_status ud_layout_plan(ud_result **out, const ud_layout *layout)
{
    return ud_result_run(out, plan_layout, &(struct request){layout, NULL, false});
}

ud_status ud_layout_check_parts(ud_result **out, const ud_layout *layout)
{
    return ud_result_run(out, plan_layout, &(struct request){layout, NULL, true});
}

ud_status ud_layout_render(ud_result **out, const ud_layout *layout, const ud_values *values)
{
    return ud_result_run(out, render_layout, &(struct request){layout, values, false});
}
