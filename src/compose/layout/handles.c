#include "compose/layout/handles.h"

#include "compose/layout/manifest_schema.h"
#include "compose/layout/spec.h"
#include "file/system.h"

#include <stdlib.h>

#define BAD_VALUE_NAME                                                                             \
    "a value's name has letters, digits, _ and -, starts with a letter or _, and may join such "   \
    "names with dots"
#define NO_ORIGIN "<text>"

/* The arguments of a call, on their way through the arena's guard. */
struct call {
    /* Records it; or says why not, and changes nothing. */
    const char *(*record)(struct ud_arena *arena, const struct call *call);
    ud_layout *layout;
    ud_values *values;
    const ud_values *from;
    bool unknown;
    unsigned which;
    enum ud_part_origin origin;
    const char *name;
    const char *variable;
    ud_input input;
    struct ud_arena *arena;
    const char **error;
};

static void record(void *data)
{
    const struct call *call = data;
    *call->error = call->input.name ? call->record(call->arena, call) : "an argument is NULL";
}

static ud_status run(struct ud_arena *arena, const char **error, struct call call)
{
    call.arena = arena;
    call.error = error;
    *error = NULL;
    if (!ud_arena_guard(arena, record, &call)) {
        return UD_NO_MEMORY;
    }
    return *error ? UD_USAGE : UD_OK;
}

static ud_status on_layout(ud_layout *layout, struct call call)
{
    call.layout = layout;
    return layout ? run(&layout->arena, &layout->error, call) : UD_USAGE;
}

static ud_status on_values(ud_values *values, struct call call)
{
    call.values = values;
    return values ? run(&values->arena, &values->error, call) : UD_USAGE;
}

static ud_input copy_input(struct ud_arena *arena, ud_input input)
{
    input.name = ud_cstr_copy(arena, input.name);
    if (input.data) {
        input.data = ud_cstr(arena, (ud_str){input.data, input.size});
    }
    return input;
}

/* An input without a name is refused. */
static ud_input text_input(const char *name, const char *text, size_t size)
{
    if (!text && size > 0) {
        return (ud_input){0};
    }
    return (ud_input){name, ud_or(text, ""), size};
}

ud_status ud_layout_new(ud_layout **out)
{
    if (!out) {
        return UD_USAGE;
    }
    *out = calloc(1, sizeof **out);
    return *out ? UD_OK : UD_NO_MEMORY;
}

void ud_layout_free(ud_layout *layout)
{
    if (layout) {
        ud_arena_free(&layout->arena);
        free(layout);
    }
}

const char *ud_layout_error(const ud_layout *layout)
{
    return layout ? layout->error : NULL;
}

static const char *add_setting(struct ud_arena *arena, struct ud_added_settings *settings,
                               const struct ud_option_row *rows, size_t count,
                               const struct call *call)
{
    if (call->which >= count) {
        return "this release has no such option";
    }
    const char *text = call->input.name;
    const char *refusal = ud_option_refusal(arena, &rows[call->which], ud_str_of(text));
    if (!refusal) {
        UD_PUSH(arena, settings->list, (struct ud_setting){call->which, ud_cstr_copy(arena, text)});
    }
    return refusal;
}

static const char *record_setting(struct ud_arena *arena, const struct call *call)
{
    return add_setting(arena, &call->layout->settings, ud_options, ud_option_count, call);
}

ud_status ud_layout_set(ud_layout *layout, ud_option option, const char *text)
{
    return on_layout(layout, (struct call){record_setting, .which = option, .input.name = text});
}

static const char *record_manifest(struct ud_arena *arena, const struct call *call)
{
    if (call->layout->manifest.name) {
        return "a layout has only one manifest";
    }
    call->layout->manifest = copy_input(arena, call->input);
    return NULL;
}

ud_status ud_layout_set_manifest_file(ud_layout *layout, const char *path)
{
    return on_layout(layout, (struct call){record_manifest, .input.name = path});
}

ud_status ud_layout_set_manifest_text(ud_layout *layout, const char *origin, const char *text,
                                      size_t size)
{
    return on_layout(
        layout,
        (struct call){record_manifest, .input = text_input(ud_or(origin, NO_ORIGIN), text, size)});
}

static const char *record_part(struct ud_arena *arena, const struct call *call)
{
    if (call->which >= UD_SLOT_COUNT) {
        return "there is no such slot";
    }
    if (call->origin == UD_FROM_VALUE && !ud_is_value_name(ud_str_of(call->input.name))) {
        return BAD_VALUE_NAME;
    }
    struct ud_added_part part = {.slot = (ud_slot)call->which,
                                 .origin = call->origin,
                                 .groups_before = call->layout->groups.count,
                                 .input = copy_input(arena, call->input)};
    UD_PUSH(arena, call->layout->parts, part);
    return NULL;
}

static ud_status add_part(ud_layout *layout, ud_slot slot, enum ud_part_origin origin,
                          ud_input input)
{
    return on_layout(layout,
                     (struct call){record_part, .which = slot, .origin = origin, .input = input});
}

ud_status ud_layout_add_file(ud_layout *layout, ud_slot slot, const char *path)
{
    return add_part(layout, slot, UD_FROM_FILE, (ud_input){.name = path});
}

ud_status ud_layout_add_text(ud_layout *layout, ud_slot slot, const char *origin, const char *text,
                             size_t size)
{
    return add_part(layout, slot, UD_FROM_TEXT, text_input(ud_or(origin, NO_ORIGIN), text, size));
}

ud_status ud_layout_add_value(ud_layout *layout, ud_slot slot, const char *name)
{
    return add_part(layout, slot, UD_FROM_VALUE, (ud_input){.name = name});
}

ud_status ud_layout_add_template(ud_layout *layout, ud_slot slot, const char *name,
                                 const char *inputs, size_t size)
{
    return add_part(layout, slot, UD_FROM_TEMPLATE, text_input(name, inputs, size));
}

ud_status ud_layout_add_unknown(ud_layout *layout, ud_slot slot, const char *origin)
{
    return add_part(layout, slot, UD_FROM_UNKNOWN, (ud_input){.name = ud_or(origin, NO_ORIGIN)});
}

static const char *record_group(struct ud_arena *arena, const struct call *call)
{
    if (!ud_is_group_name(ud_str_of(call->input.name))) {
        return UD_BAD_GROUP_NAME;
    }
    UD_PUSH(arena, call->layout->groups,
            (struct ud_added_group){.input = copy_input(arena, call->input)});
    return NULL;
}

ud_status ud_layout_add_group(ud_layout *layout, const char *name, const char *values, size_t size)
{
    return on_layout(layout, (struct call){record_group, .input = text_input(name, values, size)});
}

static const char *record_group_values(struct ud_arena *arena, const struct call *call)
{
    ud_layout *layout = call->layout;
    if (layout->groups.count == 0) {
        return "there is no group before these values";
    }
    struct ud_added_group *last = &layout->groups.items[layout->groups.count - 1];
    if (last->own || last->input.size > 0) {
        return "the group has values already";
    }
    struct ud_added_values *own = UD_NEW(arena, struct ud_added_values);
    UD_EACH (struct ud_added_value, value, call->from->added.list) {
        value.name = ud_cstr_copy(arena, value.name);
        value.input = copy_input(arena, value.input);
        value.variable = ud_cstr_copy(arena, value.variable);
        UD_PUSH(arena, own->list, value);
    }
    last->own = own;
    return NULL;
}

ud_status ud_layout_set_group_values(ud_layout *layout, const ud_values *values)
{
    return on_layout(layout, (struct call){record_group_values, .from = values,
                                           .input.name = values ? NO_ORIGIN : NULL});
}

static const char *record_part_option(struct ud_arena *arena, const struct call *call)
{
    ud_layout *layout = call->layout;
    if (layout->parts.count == 0) {
        return "there is no part before this option";
    }
    struct ud_added_part *last = &layout->parts.items[layout->parts.count - 1];
    return add_setting(arena, &last->settings, ud_part_options, ud_part_option_count, call);
}

ud_status ud_layout_set_part(ud_layout *layout, ud_part_option option, const char *text)
{
    return on_layout(layout,
                     (struct call){record_part_option, .which = option, .input.name = text});
}

ud_status ud_values_new(ud_values **out)
{
    if (!out) {
        return UD_USAGE;
    }
    *out = calloc(1, sizeof **out);
    return *out ? UD_OK : UD_NO_MEMORY;
}

void ud_values_free(ud_values *values)
{
    if (values) {
        ud_arena_free(&values->arena);
        free(values);
    }
}

const char *ud_values_error(const ud_values *values)
{
    return values ? values->error : NULL;
}

static const char *record_value(struct ud_arena *arena, const struct call *call)
{
    if (call->name && !ud_is_value_name(ud_str_of(call->name))) {
        return BAD_VALUE_NAME;
    }
    struct ud_added_value value = {.name = ud_cstr_copy(arena, call->name),
                                   .input = copy_input(arena, call->input),
                                   .unknown = call->unknown};
    if (call->variable) {
        value.input.data = ud_system_getenv(arena, call->variable);
        value.input.size = ud_str_of(value.input.data).size;
    }
    if (!value.input.data) {
        value.variable = ud_cstr_copy(arena, call->variable);
    }
    UD_PUSH(arena, call->values->added.list, value);
    return NULL;
}

ud_status ud_values_set(ud_values *values, const char *name, const char *text, size_t size)
{
    return on_values(values, (struct call){record_value, .name = ud_or(name, ""),
                                           .input = text_input("<values>", text, size)});
}

ud_status ud_values_set_file(ud_values *values, const char *name, const char *path)
{
    return on_values(values,
                     (struct call){record_value, .name = ud_or(name, ""), .input.name = path});
}

ud_status ud_values_set_env(ud_values *values, const char *name, const char *variable)
{
    return on_values(values,
                     (struct call){record_value, .name = ud_or(name, ""), .variable = variable,
                                   .input.name = variable ? "<environment>" : NULL});
}

ud_status ud_values_set_unknown(ud_values *values, const char *name)
{
    return on_values(values, (struct call){record_value, .name = name, .unknown = true,
                                           .input = text_input("<values>", NULL, 0)});
}

ud_status ud_values_add_file(ud_values *values, const char *path)
{
    return on_values(values, (struct call){record_value, .input.name = path});
}

ud_status ud_values_add_text(ud_values *values, const char *origin, const char *text, size_t size)
{
    return on_values(
        values,
        (struct call){record_value, .input = text_input(ud_or(origin, NO_ORIGIN), text, size)});
}
