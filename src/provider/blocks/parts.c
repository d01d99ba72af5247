/* From an object to a part of the layout. */
#include "blocks/block.h"

struct part {
    ud_slot slot;
    const struct tf_value *object;
    /* The member that says where the content comes from. */
    const struct tf_value *source;
    const char *label;
};

/* The flags of a key. One without any is taken by another, or changes nothing here. */
enum {
    /* Where the content comes from. A part has one such key. */
    SOURCE = 1,
    /* An option that says how the content is read, so that it cannot be judged without. */
    READING = 2,
    /* Any other option. */
    OPTION = 4,
};

static const struct tf_attribute keys[] = {
    {"content", .flags = SOURCE},
    {"template", .flags = SOURCE},
    {"value", .flags = SOURCE},
    {"with", .flags = 0},
    {"content_type", .flags = READING, .part_option = UD_PART_TYPE},
    {"filename", .flags = OPTION, .part_option = UD_PART_NAME},
    {"merge_type", .flags = OPTION, .part_option = UD_PART_MERGE_TYPE},
    {"offload", .flags = OPTION, .part_option = UD_PART_OFFLOAD},
    {"literal", .flags = READING, .part_option = UD_PART_LITERAL},
    /* The module hands a group's parts to a manifest, so they may have its keys. */
    {"type", .flags = READING, .part_option = UD_PART_TYPE},
    {"name", .flags = OPTION, .part_option = UD_PART_NAME},
    {"verbatim", .flags = READING, .part_option = UD_PART_VERBATIM},
    {"sensitive", .flags = 0},
    {0},
};

static bool has_role(const struct tf_value *member, unsigned flags)
{
    return member->row && (member->row->flags & flags);
}

/* False if it has added no part. */
static bool add_text(struct tf_job *job, const struct part *part, tf_bytes text)
{
    return tf_is(job, part->source, TF_STRING) &&
           tf_accepted(
               job, part->source,
               ud_layout_add_text(job->layout, part->slot, part->label, text.data, text.size));
}

/* The library would read an input that is written {file: PATH}. */
static bool reads_no_file(struct tf_job *job, const struct tf_value *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        if (inputs->items[i].count == 1 && tf_member(&inputs->items[i], "file")) {
            tf_refuse(job, &inputs->items[i], "the provider reads no file", "write file(PATH)");
            return false;
        }
    }
    return true;
}

/* An unknown input becomes a placeholder, which a literal part cannot hold. */
static bool write_inputs(struct tf_job *job, struct tf_buf *json, const struct tf_value *object)
{
    const struct tf_value *with = tf_member(object, "with");
    if (!with || with->kind == TF_NULL) {
        tf_add_text(json, "{}");
        return true;
    }
    bool literal =
        tf_is_true(tf_member(object, "literal")) || tf_is_true(tf_member(object, "verbatim"));
    if (!tf_is(job, with, TF_MAP) || !reads_no_file(job, with) || (with->waits && literal)) {
        return false;
    }
    const char *unknown = NULL;
    if (with->waits) {
        tf_hold_back(job);
        unknown = tf_format(job->arena, "\"%s\"", tf_unknown_placeholder(job, "|json"));
    }
    tf_write_json(json, with, unknown);
    return true;
}

static bool add_source(struct tf_job *job, const struct part *part)
{
    const struct tf_value *source = part->source;
    if (tf_bytes_are(source->key, "content")) {
        return add_text(job, part, source->text);
    }
    const char *name = tf_text(job, source);
    if (tf_bytes_are(source->key, "value")) {
        return name && tf_accepted(job, source, ud_layout_add_value(job->layout, part->slot, name));
    }
    struct tf_buf json = {.arena = job->arena};
    return name && write_inputs(job, &json, part->object) &&
           tf_accepted(job, source,
                       ud_layout_add_template(job->layout, part->slot, name, json.data, json.size));
}

static void refuse_key(struct tf_job *job, const struct tf_value *member)
{
    if (tf_bytes_are(member->key, "file")) {
        tf_refuse(job, member, "the provider reads no file", "write content = file(PATH)");
    } else {
        tf_refuse_key(job, member, keys);
    }
}

/* "" is an empty content, and otherwise stands for what is not set. */
static bool is_set(const struct tf_value *member)
{
    return member->kind != TF_NULL &&
           (tf_bytes_are(member->key, "content") || !tf_bytes_are(member->text, ""));
}

/* False if the content cannot be judged: a key is wrong, or one that it depends on is unknown. */
static bool find_source(struct tf_job *job, struct part *part)
{
    bool judged = true;
    size_t sources = 0;
    for (size_t i = 0; i < part->object->count; i++) {
        const struct tf_value *member = &part->object->items[i];
        if (!member->row) {
            refuse_key(job, member);
            judged = false;
        } else if (member->kind == TF_UNKNOWN) {
            judged &= !has_role(member, SOURCE | READING);
        } else if (has_role(member, SOURCE) && is_set(member)) {
            part->source = member;
            sources++;
        }
    }
    if (sources > 1 || (judged && sources == 0)) {
        tf_refuse(job, part->object, "a part needs exactly one of content, template and value",
                  "give one that is not null; content = \"\" is an empty part");
        return false;
    }
    const struct tf_value *with = tf_member(part->object, "with");
    if (judged && with && with->count > 0 && !tf_bytes_are(part->source->key, "template")) {
        tf_refuse(job, with, "only a template takes inputs", "use `values` for placeholders");
    }
    return judged;
}

static void set_options(struct tf_job *job, const struct tf_value *object)
{
    for (size_t i = 0; i < object->count; i++) {
        const struct tf_value *member = &object->items[i];
        if (!has_role(member, READING | OPTION)) {
            continue;
        }
        const char *text = tf_text(job, member);
        /* The names of the objects are known at plan, although their bucket is not. */
        if (member->waits && member->row->part_option == UD_PART_OFFLOAD) {
            text = tf_unknown_placeholder(job, "");
        }
        if (text) {
            tf_accepted(job, member,
                        ud_layout_set_part(job->layout, member->row->part_option, text));
        }
    }
}

static bool has_unknown_option(const struct tf_value *object)
{
    for (size_t i = 0; i < object->count; i++) {
        if (has_role(&object->items[i], OPTION) && object->items[i].waits) {
            return true;
        }
    }
    return false;
}

/* Terraform does not say what is sensitive, so every part counts as that. */
static void finish_part(struct tf_job *job, const struct part *part, bool added)
{
    if (!added) {
        tf_need_memory(ud_layout_add_unknown(job->layout, part->slot, part->label));
    }
    tf_need_memory(ud_layout_set_part(job->layout, UD_PART_LABEL, part->label));
    tf_need_memory(ud_layout_set_part(job->layout, UD_PART_SENSITIVE, "true"));
    job->count->parts++;
}

void tf_add_part(struct tf_job *job, ud_slot slot, const struct tf_value *object)
{
    struct part part = {slot, object, NULL, tf_label(job->arena, object)};
    if (object->kind == TF_NULL) {
        tf_refuse(job, object, "a part cannot be null", "leave it out of the list");
    }
    tf_find_rows(object, keys);
    job->has_unknown_part |= object->kind == TF_UNKNOWN;
    if (has_unknown_option(object)) {
        tf_hold_back(job);
    }
    bool added = tf_is(job, object, TF_MAP) && find_source(job, &part) && add_source(job, &part);
    finish_part(job, &part, added);
    set_options(job, object);
    if (added && tf_bytes_are(part.source->key, "content")) {
        tf_add_origin(job, part.label, part.source, 1);
    } else {
        tf_add_origin(job, part.label, object, 0);
    }
}

void tf_add_text_part(struct tf_job *job, ud_slot slot, const char *start,
                      const struct tf_value *value)
{
    struct part part = {slot, value, value, tf_label(job->arena, value)};
    struct tf_buf text = {.arena = job->arena};
    tf_add_text(&text, start);
    tf_add(&text, value->text);
    finish_part(job, &part, add_text(job, &part, tf_buf_bytes(&text)));
    tf_add_origin(job, part.label, value, start[0] ? 2 : 1);
}

void tf_add_unknown_parts(struct tf_job *job)
{
    job->count->unknown = true;
    tf_hold_back(job);
}

void tf_read_parts(struct tf_job *job, const struct tf_value *value)
{
    if (tf_is(job, value, TF_LIST)) {
        for (size_t i = 0; i < value->count; i++) {
            tf_add_part(job, value->row->slot, &value->items[i]);
        }
    } else if (value->kind != TF_NULL) {
        tf_add_unknown_parts(job);
    }
}
