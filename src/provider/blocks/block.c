#include "blocks/block.h"

/* That a misspelt one is compared with. */
enum { MOST_KEYS = 32 };

struct tf_origin {
    const struct tf_origin *next;
    const char *file;
    const struct tf_value *value;
    size_t first_line;
};

void tf_refuse(struct tf_job *job, const struct tf_value *at, const char *message, const char *help)
{
    const char *summary = tf_format(job->arena, "%s: %s", tf_label(job->arena, at), message);
    tf_report_add(job->report, UD_ERROR, at, summary, help);
}

void tf_find_rows(const struct tf_value *object, const struct tf_attribute *rows)
{
    for (size_t i = 0; i < object->count; i++) {
        for (const struct tf_attribute *row = rows; row->name; row++) {
            if (tf_bytes_are(object->items[i].key, row->name)) {
                object->items[i].row = row;
            }
        }
    }
}

void tf_refuse_key(struct tf_job *job, const struct tf_value *at, const struct tf_attribute *rows)
{
    const char *keys[MOST_KEYS] = {0};
    for (size_t i = 0; i < MOST_KEYS && rows[i].name; i++) {
        keys[i] = rows[i].name;
    }
    struct tf_buf help = {.arena = job->arena};
    const char *near = ud_nearest_word(at->key.data, keys, MOST_KEYS);
    for (size_t i = 0; !near && rows[i].name; i++) {
        tf_add_text(&help, i == 0 ? "write one of " : ", ");
        tf_add_text(&help, rows[i].name);
    }
    if (near) {
        tf_add_text(&help, tf_format(job->arena, "did you mean \"%s\"?", near));
    }
    tf_refuse(job, at, "there is no such key", help.data);
}

bool tf_accepted(struct tf_job *job, const struct tf_value *at, ud_status status)
{
    tf_need_memory(status);
    if (status != UD_OK) {
        tf_refuse(job, at, "this is not a value that it takes", ud_layout_error(job->layout));
    }
    return status == UD_OK;
}

bool tf_is(struct tf_job *job, const struct tf_value *value, enum tf_kind kind)
{
    static const char *const helps[] = {
        [TF_STRING] = "write a string",
        [TF_LIST] = "write a list: [...]",
        [TF_MAP] = "write an object: { KEY = ... }",
    };
    /* As in Terraform, a number or a boolean serves as a string. */
    if (value->kind == kind || (kind == TF_STRING && value->text.data)) {
        return true;
    }
    if (value->kind != TF_NULL && value->kind != TF_UNKNOWN) {
        tf_refuse(job, value, "this has the wrong type", helps[kind]);
    }
    return false;
}

const char *tf_text(struct tf_job *job, const struct tf_value *value)
{
    if (!tf_is(job, value, TF_STRING) || value->text.size == 0) {
        return NULL;
    }
    if (strlen(value->text.data) != value->text.size) {
        tf_refuse(job, value, "this holds a NUL", "remove it");
        return NULL;
    }
    return value->text.data;
}

void tf_add_origin(struct tf_job *job, const char *file, const struct tf_value *value,
                   size_t first_line)
{
    struct tf_origin *origin = tf_alloc(job->arena, sizeof *origin);
    *origin = (struct tf_origin){job->origins, file, value, first_line};
    job->origins = origin;
}

void tf_need_memory(ud_status status)
{
    if (status == UD_NO_MEMORY) {
        tf_out_of_memory();
    }
}

void tf_hold_back(struct tf_job *job)
{
    tf_need_memory(ud_layout_add_unknown(job->layout, UD_SLOT_POST, "(not known yet)"));
}

void tf_report_finding(struct tf_job *job, const ud_finding *finding)
{
    const ud_code *code = ud_code_find(finding->code);
    if (job->allow_is_unknown && code && strcmp(code->suppress, "no") != 0) {
        return;
    }
    const struct tf_origin *origin = job->origins;
    while (origin && strcmp(origin->file, finding->file) != 0) {
        origin = origin->next;
    }
    const char *place = "";
    if (origin && origin->first_line && finding->line >= origin->first_line) {
        place = tf_format(job->arena, "%s:%zu:%zu: ", origin->file,
                          finding->line - origin->first_line + 1, finding->column);
    } else if (origin) {
        place = tf_format(job->arena, "%s: ", tf_label(job->arena, origin->value));
    }
    tf_report_add(job->report, finding->severity, origin ? origin->value : NULL,
                  tf_format(job->arena, "%s%s [%s]", place, finding->message, finding->code),
                  finding->help);
}

/* Terraform sends every attribute, null if it is not set. */
static bool fits_schema(const struct tf_attribute *rows, const struct tf_value *object)
{
    for (const struct tf_attribute *row = rows; row->name; row++) {
        struct tf_value *value = tf_member(object, row->name);
        if (!value) {
            return false;
        }
        value->row = row;
        for (size_t i = 0; row->nested && i < value->count; i++) {
            if (value->items[i].kind != TF_UNKNOWN && !fits_schema(row->nested, &value->items[i])) {
                return false;
            }
        }
    }
    return true;
}

static void write_object(struct tf_job *job, struct tf_buf *out, const struct tf_attribute *rows,
                         const struct tf_value *object)
{
    size_t count = 0;
    while (rows[count].name) {
        count++;
    }
    tf_pack_map(out, count);
    for (const struct tf_attribute *row = rows; row->name; row++) {
        const struct tf_value *value = tf_member(object, row->name);
        tf_pack_string(out, tf_bytes_of(row->name));
        if (row->write && value->kind == TF_NULL) {
            row->write(job, out);
        } else if (row->nested && !value->waits) {
            tf_pack_list(out, value->count);
            for (size_t i = 0; i < value->count; i++) {
                write_object(job, out, row->nested, &value->items[i]);
            }
        } else {
            tf_add(out, value->packed);
        }
    }
}

static void compose(struct tf_job *job, const struct tf_attribute *rows)
{
    for (const struct tf_attribute *row = rows; row->name; row++) {
        const struct tf_value *value = tf_member(job->config, row->name);
        if (row->flag) {
            tf_add_origin(job, row->flag, value, 0);
        }
        if (row->read) {
            row->read(job, value);
        }
    }
    if (job->target) {
        tf_need_memory(ud_layout_render(&job->result, job->layout, job->values));
    }
    for (size_t i = 0; i < ud_result_finding_count(job->result); i++) {
        tf_report_finding(job, ud_result_finding(job->result, i));
    }
}

void tf_block_run(const struct tf_block *block, tf_bytes config, struct tf_report *report,
                  struct tf_buf *state)
{
    struct tf_job job = {.arena = report->errors.arena, .report = report};
    const char *problem = "does not fit the schema";
    job.config = tf_unpack(job.arena, config, &problem);
    job.count = &job.shared;
    if (!job.config || !fits_schema(block->attributes, job.config)) {
        tf_report_add(report, UD_ERROR, NULL, tf_format(job.arena, "the configuration %s", problem),
                      "make it smaller if it is over a limit, and otherwise report this as a bug");
        return;
    }
    tf_need_memory(ud_layout_new(&job.layout));
    tf_need_memory(ud_values_new(&job.values));
    compose(&job, block->attributes);
    if (state && report->errors.size == 0) {
        write_object(&job, state, block->attributes, job.config);
    }
    ud_result_free(job.result);
    ud_values_free(job.values);
    ud_layout_free(job.layout);
}

bool tf_block_lacks_output(struct tf_arena *arena, const struct tf_block *block, tf_bytes state)
{
    const char *problem;
    const struct tf_value *object = tf_unpack(arena, state, &problem);
    for (const struct tf_attribute *row = block->attributes; object && row->name; row++) {
        const struct tf_value *value = tf_member(object, row->name);
        if (row->write && value && value->kind == TF_NULL) {
            return true;
        }
    }
    return false;
}
