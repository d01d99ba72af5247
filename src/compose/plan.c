#include "compose/plan.h"

#include "base/limits.h"
#include "compose/offload.h"
#include "compose/pack.h"
#include "finding/suggest.h"

#include <stdlib.h>

static struct ud_document *new_document(struct ud_arena *arena, const struct ud_spec *spec)
{
    struct ud_document *document = UD_NEW(arena, struct ud_document);
    document->via = spec->via;
    document->persist = spec->persist;
    document->at = spec->at;
    return document;
}

/* The commands of a script take many times its size, so those of a group's part are not kept. */
static void check_own_part(struct ud_cx *cx, const struct ud_spec *spec, struct ud_part *part)
{
    ud_part_parse(cx, part);
    struct ud_scratch scratch;
    struct ud_cx brief = {ud_scratch_open(&scratch, cx->arena), cx->findings};
    struct ud_part copy = *part;
    ud_target_check_part(&brief, spec->target, new_document(brief.arena, spec), &copy);
    part->needs_handler = copy.needs_handler;
    ud_scratch_close(&scratch);
}

static void add_planned(struct ud_cx *cx, const struct ud_plan *plan, struct ud_planned_list *parts,
                        struct ud_planned *planned)
{
    const struct ud_spec *spec = &plan->spec;
    if (planned->untyped) {
        parts->incomplete = true;
    } else if (parts != &plan->shared) {
        check_own_part(cx, spec, planned->part);
    } else {
        ud_target_check_part(cx, spec->target, new_document(cx->arena, spec), planned->part);
    }
    ud_pack_check_boundary(cx, spec, planned->part);
    ud_needs_add_all(cx->arena, &parts->needs, &planned->needs);
    UD_PUSH(cx->arena, parts->list, planned);
}

static void plan_parts(struct ud_cx *cx, const struct ud_plan *plan, struct ud_planned_list *parts,
                       const struct ud_part_specs *specs)
{
    UD_EACH_AT (const struct ud_part_spec *, part, specs->list) {
        struct ud_planned *planned = ud_plan_part(cx, &plan->spec, part);
        if (planned && ud_offload_plan(cx, &plan->spec, planned)) {
            add_planned(cx, plan, parts, planned);
        } else {
            parts->incomplete = true;
        }
    }
}

static void take_slot(struct ud_arena *arena, struct ud_outline *outline,
                      const struct ud_planned_list *parts, size_t slot)
{
    UD_EACH (struct ud_planned *, planned, parts->list) {
        if ((size_t)planned->part->slot == slot) {
            UD_PUSH(arena, outline->parts, planned);
            UD_PUSH(arena, outline->document->parts, planned->part);
            outline->waits |=
                planned->waits || (planned->offload && planned->needs.names.count > 0);
            outline->unknown |= planned->unknown;
        }
    }
}

static void check_arguments_taken(struct ud_cx *cx, const struct ud_spec *spec,
                                  const struct ud_outline *outline)
{
    const struct ud_node *arguments = ud_map_get(spec->cluster, "bootstrap_args");
    bool lost = arguments && (spec->target->inputs & UD_INPUT_BOOTSTRAP_ARGS) &&
                !outline->document->fragment;
    for (size_t i = 0; lost && i < outline->parts.count; i++) {
        lost = !ud_map_get(outline->parts.items[i]->inputs, "bootstrap_args");
    }
    if (lost) {
        ud_error(cx, ud_node_place(arguments), UD_CODE("unsupported-input"),
                 "no part takes bootstrap_args");
        ud_help(cx, "give the cluster inputs, or add a template that starts the node");
    }
}

static void check_own_document(struct ud_cx *cx, const struct ud_spec *spec,
                               struct ud_outline *outline)
{
    struct ud_scratch scratch;
    struct ud_cx brief = {ud_scratch_open(&scratch, cx->arena), cx->findings};
    struct ud_document *copy = ud_document_copy(brief.arena, outline->document);
    ud_target_check_document(&brief, spec->target, copy);
    outline->merge_dropped = copy->merged != NULL;
    ud_scratch_close(&scratch);
}

struct ud_document *ud_outline_document(struct ud_cx *cx, const struct ud_spec *spec,
                                        const struct ud_outline *outline)
{
    struct ud_document *copy = ud_document_copy(cx->arena, outline->document);
    if (outline->merge_dropped) {
        /* Checked just as it was at plan, it gives the same merge and only repeats findings. */
        bool filling = cx->findings->filling;
        cx->findings->filling = false;
        cx->findings->group = outline->group->name;
        ud_target_check_document(cx, spec->target, copy);
        cx->findings->filling = filling;
    }
    return copy;
}

static struct ud_outline make_outline(struct ud_cx *cx, const struct ud_plan *plan,
                                      const struct ud_group_spec *group, bool fragment)
{
    const struct ud_spec *spec = &plan->spec;
    struct ud_outline outline = {.document = new_document(cx->arena, spec)};
    if (group) {
        plan_parts(cx, plan, &outline.own, &group->parts);
    }
    for (size_t slot = 0; slot < UD_SLOT_COUNT; slot++) {
        take_slot(cx->arena, &outline, &plan->shared, slot);
        take_slot(cx->arena, &outline, &outline.own, slot);
    }
    outline.document->fragment =
        fragment || spec->incomplete || plan->shared.incomplete || outline.own.incomplete;
    cx->findings->group = ud_group_name(group);
    check_arguments_taken(cx, spec, &outline);
    if (group) {
        check_own_document(cx, spec, &outline);
    } else {
        ud_target_check_document(cx, spec->target, outline.document);
    }
    cx->findings->group = NULL;
    return outline;
}

static bool is_picked(const struct ud_spec *spec, const struct ud_group_spec *group)
{
    return !spec->group || strcmp(spec->group, group->name) == 0;
}

static bool check_group(struct ud_cx *cx, const struct ud_spec *spec)
{
    if (!spec->group) {
        return true;
    }
    struct ud_guess guess = {.word = ud_str_of(spec->group)};
    UD_EACH_AT (const struct ud_group_spec *, group, spec->groups) {
        if (is_picked(spec, group)) {
            return true;
        }
        ud_guess_offer(&guess, ud_str_of(group->name));
    }
    ud_fatal(cx, spec->option_at[UD_OPTION_GROUP], UD_CODE("bad-group"),
             "the layout has no group %s", ud_quoted(cx, guess.word));
    if (guess.best.data) {
        ud_help(cx, "did you mean %s?", ud_quoted(cx, guess.best));
    } else {
        ud_help(cx, "name a key of the manifest's \"groups\"");
    }
    return false;
}

static bool check_count(struct ud_cx *cx, const struct ud_plan *plan)
{
    const struct ud_spec *spec = &plan->spec;
    size_t shared = plan->shared.list.count + spec->parts.list.count;
    struct ud_place at = spec->at;
    size_t most = shared;
    for (size_t i = 0; i < spec->groups.count && most <= UD_MAX_PARTS; i++) {
        most = shared + spec->groups.items[i].parts.list.count;
        at = spec->groups.items[i].at;
    }
    if (most > UD_MAX_PARTS) {
        ud_fatal(cx, at, UD_CODE("limit"), "%zu parts are over the limit of %d", most,
                 UD_MAX_PARTS);
        ud_help(cx, "join some: the node would run part-1000 before part-101");
    }
    return most <= UD_MAX_PARTS;
}

/* Groups that add no part share one outline, which is checked once. */
static void make_outlines(struct ud_cx *cx, struct ud_plan *plan, bool fragment)
{
    const struct ud_spec *spec = &plan->spec;
    struct ud_outline common = {0};
    if (spec->groups.count == 0) {
        common = make_outline(cx, plan, NULL, fragment);
        UD_PUSH(cx->arena, plan->outlines, common);
    }
    UD_EACH_AT (const struct ud_group_spec *, group, spec->groups) {
        if (!is_picked(spec, group)) {
            continue;
        }
        struct ud_outline outline = common;
        if (group->parts.list.count > 0) {
            outline = make_outline(cx, plan, group, fragment);
        } else if (!common.document) {
            outline = common = make_outline(cx, plan, NULL, fragment);
        }
        outline.group = group;
        ud_needs_add_all(cx->arena, &plan->needs, &outline.own.needs);
        UD_PUSH(cx->arena, plan->outlines, outline);
    }
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void describe(ud_result *result, const struct ud_plan *plan)
{
    struct ud_arena *arena = &result->arena;
    result->target = plan->spec.target;
    result->required_names = plan->needs.required;
    result->base64 = plan->spec.base64;
    result->grouped = plan->spec.groups.count > 0 && !plan->spec.group;
    UD_EACH_AT (const struct ud_outline *, outline, plan->outlines) {
        UD_PUSH(arena, result->outputs,
                (struct ud_output){.group = ud_group_name(outline->group),
                                   .document = outline->document});
        ud_offload_declare(result, outline);
    }
    UD_EACH (ud_str, name, plan->needs.names) {
        UD_PUSH(arena, result->value_names, ud_cstr(arena, name));
    }
    if (result->value_names.count > 1) {
        qsort(result->value_names.items, result->value_names.count, sizeof(const char *), by_text);
    }
}

static bool check_expected(ud_result *result, const struct ud_plan *plan)
{
    struct ud_cx *cx = &result->cx;
    if (!plan->spec.expect || ud_failed(cx)) {
        return true;
    }
    ud_plan_digest(cx->arena, result->layout_sha256, plan);
    if (strcmp(result->layout_sha256, plan->spec.expect) == 0) {
        return true;
    }
    ud_fatal(cx, plan->spec.option_at[UD_OPTION_EXPECT], UD_CODE("layout-changed"),
             "the layout has changed since it was planned: a file or a setting is not the same");
    ud_help(cx, "plan again, and review the new plan");
    return false;
}

bool ud_plan_make(ud_result *result, struct ud_plan *plan, const ud_layout *layout, bool fragment)
{
    struct ud_cx *cx = &result->cx;
    struct ud_spec *spec = &plan->spec;
    *plan = (struct ud_plan){0};
    if (!ud_spec_load(result, spec, layout) || !check_group(cx, spec)) {
        return false;
    }
    ud_target_check_via(cx, spec->target, spec->via, spec->option_at[UD_OPTION_VIA]);
    ud_pack_check_options(cx, spec);
    struct ud_planned *generated = ud_plan_generated(cx, spec);
    if (generated) {
        add_planned(cx, plan, &plan->shared, generated);
    }
    if (!check_count(cx, plan)) {
        return false;
    }
    plan_parts(cx, plan, &plan->shared, &spec->parts);
    ud_needs_add_all(cx->arena, &plan->needs, &plan->shared.needs);
    make_outlines(cx, plan, fragment);
    describe(result, plan);
    return check_expected(result, plan);
}
