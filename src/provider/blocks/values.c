/* Terraform's values reach the library as JSON, and each unknown in them by its name. jansson
 * cannot write that: it would respell the numbers. */
#include "blocks/block.h"

#include <stdio.h>

enum { LONGEST_NAME = 256 };

static void write_string(struct tf_buf *out, tf_bytes text)
{
    tf_add_byte(out, '"');
    size_t written = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < ' ' || byte == '"' || byte == '\\' || byte == 0x7F) {
            char escape[sizeof "\\u0000"];
            (void)snprintf(escape, sizeof escape, "\\u%04x", byte);
            tf_add(out, (tf_bytes){text.data + written, i - written});
            tf_add_text(out, escape);
            written = i + 1;
        }
    }
    tf_add(out, (tf_bytes){text.data + written, text.size - written});
    tf_add_byte(out, '"');
}

static void write_items(struct tf_buf *out, const struct tf_value *value, const char *unknown)
{
    bool map = value->kind == TF_MAP;
    tf_add_byte(out, map ? '{' : '[');
    for (size_t i = 0; i < value->count; i++) {
        if (i > 0) {
            tf_add_byte(out, ',');
        }
        if (map) {
            write_string(out, value->items[i].key);
            tf_add_byte(out, ':');
        }
        tf_write_json(out, &value->items[i], unknown);
    }
    tf_add_byte(out, map ? '}' : ']');
}

void tf_write_json(struct tf_buf *out, const struct tf_value *value, const char *unknown)
{
    switch (value->kind) {
    case TF_NULL:
        tf_add_text(out, "null");
        break;
    case TF_UNKNOWN:
        tf_add_text(out, unknown);
        break;
    case TF_STRING:
        write_string(out, value->text);
        break;
    case TF_LIST:
    case TF_MAP:
        write_items(out, value, unknown);
        break;
    default:
        tf_add(out, value->text);
    }
}

/* False if no placeholder can have that name. */
static bool set_unknown(ud_values *values, const char *name)
{
    ud_status status = ud_values_set_unknown(values, name);
    tf_need_memory(status);
    return status == UD_OK;
}

/* An unknown that no placeholder can name, as in a list, makes all that holds it unknown. False if
 * that goes for `value` too. */
static bool mark_unknowns(struct tf_job *job, ud_values *values, const struct tf_value *value,
                          const char *prefix)
{
    if (!value->waits) {
        return true;
    }
    if (strcspn(value->key.data, ".") != value->key.size || strlen(prefix) > LONGEST_NAME) {
        return false;
    }
    const char *inner = tf_format(job->arena, "%s%s.", prefix, value->key.data);
    bool marked = value->kind == TF_MAP;
    for (size_t i = 0; marked && i < value->count; i++) {
        marked = mark_unknowns(job, values, &value->items[i], inner);
    }
    return marked || set_unknown(values, tf_format(job->arena, "%s%s", prefix, value->key.data));
}

void tf_add_values(struct tf_job *job, ud_values *values, const struct tf_value *map)
{
    if (!tf_is(job, map, TF_MAP)) {
        if (map->kind != TF_NULL) {
            set_unknown(values, NULL);
        }
        return;
    }
    const char *label = tf_label(job->arena, map);
    struct tf_buf json = {.arena = job->arena};
    tf_write_json(&json, map, "null");
    tf_add_origin(job, label, map, 0);
    tf_need_memory(ud_values_add_text(values, label, json.data, json.size));
    for (size_t i = 0; i < map->count; i++) {
        mark_unknowns(job, values, &map->items[i], "");
    }
}

const char *tf_unknown_placeholder(struct tf_job *job, const char *filters)
{
    set_unknown(job->values, TF_OWN_VALUES ".unknown");
    return tf_format(job->arena, "<ud:" TF_OWN_VALUES ".unknown%s>", filters);
}
