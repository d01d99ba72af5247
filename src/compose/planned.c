#include "compose/planned.h"

#include "file/file.h"
#include "file/text.h"

static struct ud_source *literal_content(struct ud_cx *cx, struct ud_source *raw)
{
    size_t binary = ud_text_find_binary(raw->text);
    if (binary != UD_NOT_FOUND) {
        raw->secret = true;
        ud_error(cx, ud_at(raw, binary), UD_CODE("not-text"),
                 "this part holds a NUL or a byte that is not UTF-8");
        ud_help(cx, "save it as UTF-8: the node drops a script that is not");
    }
    return raw;
}

static struct ud_source *content_of(struct ud_cx *cx, const struct ud_spec *spec,
                                    const struct ud_part_spec *part)
{
    struct ud_source *raw = part->content;
    if (part->origin == UD_FROM_VALUE) {
        raw =
            ud_source_new(cx->arena, ud_format(cx->arena, "<ud:%s>", part->from.text), UD_STR(""));
    } else if (part->origin == UD_FROM_UNKNOWN) {
        raw = ud_source_new(cx->arena, part->from.text, UD_STR(""));
    } else if (part->origin == UD_FROM_FILE) {
        raw = ud_file_read(cx, part->from.text, part->from.at);
    }
    if (!raw) {
        return NULL;
    }
    raw->name = ud_or(part->label, raw->name);
    raw->secret = part->sensitive || spec->target->sensitive || part->origin == UD_FROM_VALUE;
    return part->literal ? literal_content(cx, raw) : ud_text_read(cx, raw);
}

struct ud_planned *ud_plan_part(struct ud_cx *cx, const struct ud_spec *spec,
                                const struct ud_part_spec *part)
{
    if (part->origin == UD_FROM_TEMPLATE) {
        return ud_plan_ready_made(cx, spec, part);
    }
    struct ud_source *source = content_of(cx, spec, part);
    if (!source) {
        return NULL;
    }
    struct ud_part *typed = ud_type_part(cx, spec->target, part, source);
    if (!typed) {
        return NULL;
    }
    struct ud_planned *planned = UD_NEW(cx->arena, struct ud_planned);
    *planned = (struct ud_planned){.spec = part, .part = typed};
    if (part->origin == UD_FROM_UNKNOWN) {
        planned->unknown = true;
        planned->untyped = !part->type.text;
    } else if (typed->deferred) {
        ud_needs_add(cx->arena, &planned->needs, ud_str_of(part->from.text), false);
    } else if (!part->literal) {
        typed->placeholders = true;
        planned->form = ud_fillable_of_part(cx, &planned->needs, typed);
        typed->placeholders = planned->form != NULL;
    }
    planned->waits = typed->deferred || planned->form;
    return planned;
}

static struct ud_source *deferred_content(struct ud_cx *cx, const struct ud_planned *planned,
                                          const struct ud_scope *scope)
{
    ud_str name = ud_str_of(planned->spec->from.text);
    struct ud_place at =
        ud_given_place(&planned->spec->from, ud_at(planned->part->source, UD_NOT_FOUND));
    const struct ud_node *value = ud_scope_require(cx, scope, name, at);
    if (!value || !ud_value_check_text(cx, value, name, at)) {
        return NULL;
    }
    struct ud_source *source = ud_source_new(cx->arena, planned->part->source->name, value->text);
    source->secret = true;
    return source;
}

bool ud_part_is_unknown(struct ud_arena *arena, const struct ud_planned *planned,
                        const struct ud_scope *scope)
{
    return planned->unknown || ud_needs_wait(arena, &planned->needs, scope);
}

struct ud_part *ud_fill_part(struct ud_cx *cx, const struct ud_spec *spec,
                             const struct ud_planned *planned, const struct ud_scope *scope)
{
    struct ud_part known = *planned->part;
    struct ud_source *source;
    if (known.deferred) {
        source = deferred_content(cx, planned, scope);
    } else if (planned->inputs) {
        source = ud_fill_template(cx, spec, planned, scope);
    } else {
        source = ud_fillable_fill(cx, planned->form, scope);
    }
    if (!source) {
        return NULL;
    }
    source->secret |= known.source->secret;
    known.unfilled = known.source;
    known.deferred = false;
    known.placeholders = ud_part_is_unknown(cx->arena, planned, scope);
    struct ud_part *part = ud_part_with(cx->arena, &known, source);
    if (part->kind != known.kind) {
        ud_fatal(cx, ud_at(source, 0), UD_CODE("unsafe-value"),
                 "the first line of this content would make the node take it for %s, not %s",
                 part->kind->name, known.kind->name);
        ud_help(cx, "give the part the type %s, or change that line", part->kind->type);
        return NULL;
    }
    return part;
}
