/* Diagnostics, and the paths of the values that they are about. */
#include "blocks/block.h"

#include "wire/protobuf.h"

enum { MOST_DIAGNOSTICS = 1000, LONGEST_KEY = 256 };

static size_t depth_of(const struct tf_value *value)
{
    return value->parent ? 1 + depth_of(value->parent) : 0;
}

static const char *shown_key(const struct tf_value *value)
{
    return value->key.size <= LONGEST_KEY ? value->key.data : "...";
}

const char *tf_label(struct tf_arena *arena, const struct tf_value *value)
{
    if (depth_of(value) == 1) {
        return shown_key(value);
    }
    const char *outer = tf_label(arena, value->parent);
    if (value->parent->kind == TF_LIST) {
        return tf_format(arena, "%s[%td]", outer, value - value->parent->items);
    }
    if (depth_of(value) == 2) {
        return tf_format(arena, "%s[\"%s\"]", outer, shown_key(value));
    }
    return tf_format(arena, "%s.%s", outer, shown_key(value));
}

static void put_steps(struct tf_buf *path, const struct tf_value *value)
{
    enum { STEPS = 1, ATTRIBUTE = 1, KEY = 2, INDEX = 3 };
    if (!value->parent) {
        return;
    }
    put_steps(path, value->parent);
    struct tf_buf step = {.arena = path->arena};
    if (value->parent->kind == TF_LIST) {
        tf_pb_put_number(&step, INDEX, (uint64_t)(value - value->parent->items));
    } else {
        tf_pb_put_text(&step, depth_of(value) == 2 ? KEY : ATTRIBUTE, shown_key(value));
    }
    tf_pb_put_message(path, STEPS, &step);
}

/* Terraform 1.5.7 and OpenTofu follow a path one step into an attribute, and mark the block's
 * first line for a longer one. */
static const struct tf_value *markable(const struct tf_value *value)
{
    for (; depth_of(value) > 2; value = value->parent) {
        const struct tf_attribute *outer = value->parent->parent->row;
        if (outer && outer->nested) {
            break;
        }
    }
    return value;
}

void tf_report_add(struct tf_report *report, ud_severity severity, const struct tf_value *at,
                   const char *summary, const char *help)
{
    enum { SEVERITY = 1, SUMMARY = 2, DETAIL = 3, PATH = 4, ERROR = 1, WARNING = 2 };
    struct tf_buf *out = severity == UD_ERROR ? &report->errors : &report->warnings;
    if (++report->count > MOST_DIAGNOSTICS && out->size > 0) {
        return;
    }
    struct tf_buf diagnostic = {.arena = out->arena};
    tf_pb_put_number(&diagnostic, SEVERITY, severity == UD_ERROR ? ERROR : WARNING);
    tf_pb_put_text(&diagnostic, SUMMARY, summary);
    tf_pb_put_text(&diagnostic, DETAIL, tf_format(out->arena, "help: %s", help));
    if (at) {
        struct tf_buf path = {.arena = out->arena};
        put_steps(&path, markable(at));
        tf_pb_put_message(&diagnostic, PATH, &path);
    }
    tf_pb_put_message(out, report->field, &diagnostic);
}
