/* The inputs of a template, from the layout to their filled values. */
#include "compose/fill/fillable.h"

#include "base/utf8.h"

/* An input that is a script gets its values quoted, as a part would. */
static struct ud_fillable *form_of(struct ud_cx *cx, struct ud_needs *needs,
                                   const struct ud_node *node)
{
    return ud_fillable_of_text(cx, needs, node->source,
                               ud_language_of_script(node->text, &ud_language_text));
}

static struct ud_node *point_at(struct ud_node *node, struct ud_source *source)
{
    node->source = source;
    node->start = 0;
    node->end = (uint32_t)source->text.size;
    return node;
}

struct ud_node *ud_input_of_source(struct ud_arena *arena, struct ud_source *source)
{
    return point_at(ud_string_new(arena, ud_str_copy(arena, source->text)), source);
}

struct ud_node *ud_inputs_plan(struct ud_cx *cx, struct ud_needs *needs,
                               const struct ud_node *inputs, const struct ud_part_spec *part)
{
    struct ud_node *copy = ud_node_copy(cx->arena, inputs);
    bool ok = true;
    UD_EACH_ENTRY (entry, copy) {
        entry->value = ud_inputs_plan(cx, needs, entry->value, part);
        ok &= entry->value != NULL;
    }
    if (copy->kind & (UD_LIST | UD_MAP | UD_NULL)) {
        return ok ? copy : NULL;
    }
    ud_values_keep_spelling(copy);
    point_at(copy, ud_node_source(cx->arena, inputs));
    copy->source->secret = part->sensitive;
    copy->style = UD_STYLE_PLAIN;
    bool text = ud_utf8_find_invalid(copy->text) == UD_NOT_FOUND;
    if (text && !part->literal && ud_str_contains(copy->text, UD_PLACEHOLDER_OPEN)) {
        copy->pending = (uint8_t)ud_pending_of(copy->text);
        ok = !form_of(cx, needs, copy)->broken;
    }
    return ok ? copy : NULL;
}

/* A copy of a value's structure, all of which counts as `filled`. */
static struct ud_node *stamped(struct ud_arena *arena, const struct ud_node *value,
                               struct ud_source *filled)
{
    struct ud_node *copy = point_at(ud_node_copy(arena, value), filled);
    UD_EACH_ENTRY (entry, copy) {
        if (entry->key) {
            entry->key = stamped(arena, entry->key, filled);
        }
        entry->value = stamped(arena, entry->value, filled);
    }
    return copy;
}

static struct ud_node *fill_scalar(struct ud_cx *cx, const struct ud_node *planned,
                                   const struct ud_scope *scope)
{
    struct ud_needs needs = {0};
    struct ud_source *filled = ud_fillable_fill(cx, form_of(cx, &needs, planned), scope);
    if (!filled) {
        return NULL;
    }
    struct ud_filtered whole = {0};
    if (ud_is_one_placeholder(planned->text)) {
        struct ud_placeholder first = ud_placeholder_at(planned->text, 0);
        ud_filter(cx, &whole, scope, planned->source, &first);
    }
    if (whole.bare) {
        return stamped(cx->arena, whole.bare, filled);
    }
    struct ud_node *node = ud_node_new(cx->arena, whole.absent ? UD_NULL : UD_STRING, filled->text);
    if (ud_needs_wait(cx->arena, &needs, scope)) {
        node->pending = planned->pending;
    }
    return point_at(node, filled);
}

struct ud_node *ud_inputs_fill(struct ud_cx *cx, struct ud_node *planned,
                               const struct ud_scope *scope)
{
    if (planned->count == 0) {
        return planned->pending ? fill_scalar(cx, planned, scope) : planned;
    }
    struct ud_node *filled = ud_node_new(cx->arena, planned->kind, planned->text);
    filled->source = planned->source;
    filled->start = filled->end = planned->start;
    bool ok = true;
    for (size_t i = 0; i < planned->count; i++) {
        struct ud_entry entry = planned->entries[i];
        entry.value = ud_inputs_fill(cx, entry.value, scope);
        ok &= entry.value != NULL;
        if (entry.value && entry.value->kind != UD_NULL) {
            ud_node_append(cx->arena, filled, entry);
        }
    }
    return ok ? filled : NULL;
}
