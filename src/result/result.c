#include "result/result.h"

#include "base/utf8.h"
#include "releases.h"
#include "tree/record.h"
#include "tree/write.h"

#include <stdlib.h>

const char *ud_version(void)
{
    return UD_VERSION_STRING;
}

const char *ud_schema_versions(void)
{
    return UD_RELEASES;
}

struct job {
    ud_result *result;
    ud_work *work;
    const void *arguments;
};

static void settle_findings(ud_result *result)
{
    struct ud_findings *findings = &result->findings;
    ud_findings_sort(&result->arena, findings);
    for (; findings->settled < findings->list.count; findings->settled++) {
        ud_finding *copy = UD_NEW(&result->arena, ud_finding);
        *copy = findings->list.items[findings->settled];
        UD_PUSH(&result->arena, result->handed_out, copy);
    }
}

static void run_job(void *data)
{
    const struct job *job = data;
    ud_result *result = job->result;
    if (!result->fields) {
        result->fields = ud_map_new(&result->arena);
    }
    job->work(result, job->arguments);
    ud_buf_str(&result->report);
    settle_findings(result);
}

ud_status ud_result_resume(ud_result *result, ud_work *work, const void *arguments)
{
    if (!result) {
        return UD_USAGE;
    }
    result->findings.status = UD_OK;
    result->findings.group = NULL;
    result->different = false;
    if (!ud_arena_guard(&result->arena, run_job, &(struct job){result, work, arguments})) {
        result->report = (struct ud_buf){.arena = &result->arena};
        return UD_NO_MEMORY;
    }
    if (result->findings.status != UD_OK) {
        return result->findings.status;
    }
    return result->different ? UD_DIFFERENT : UD_OK;
}

ud_status ud_result_run(ud_result **out, ud_work *work, const void *arguments)
{
    if (!out) {
        return UD_USAGE;
    }
    ud_result *result = *out = calloc(1, sizeof *result);
    if (!result) {
        return UD_NO_MEMORY;
    }
    result->cx = (struct ud_cx){&result->arena, &result->findings};
    result->report.arena = &result->arena;
    ud_status status = ud_result_resume(result, work, arguments);
    if (status == UD_NO_MEMORY) {
        ud_result_free(result);
        *out = NULL;
        return status;
    }
    if (result->strict && result->findings.warnings > 0 && result->findings.status == UD_OK) {
        status = UD_INVALID;
    }
    result->failed = status != UD_OK;
    return status;
}

void ud_result_free(ud_result *result)
{
    if (result) {
        ud_arena_free(&result->arena);
        free(result);
    }
}

size_t ud_result_finding_count(const ud_result *result)
{
    return result ? result->handed_out.count : 0;
}

const ud_finding *ud_result_finding(const ud_result *result, size_t index)
{
    return index < ud_result_finding_count(result) ? result->handed_out.items[index] : NULL;
}

const char *ud_result_report(const ud_result *result)
{
    return result && result->report.data ? result->report.data : "";
}

/* One at a time: a tree of many findings would take several times their own memory. */
static void write_finding(struct ud_buf *out, const ud_finding *finding)
{
    struct ud_scratch scratch;
    struct ud_arena *arena = ud_scratch_open(&scratch, out->arena);
    const struct ud_node *record = ud_record(
        arena, UD_REC_TEXT("severity", ud_severity_name(finding->severity)),
        UD_REC_TEXT("code", finding->code), UD_REC_TEXT("file", ud_or(finding->file, "")),
        UD_REC_INT("line", finding->line), UD_REC_INT("column", finding->column),
        UD_REC_TEXT("message", finding->message), UD_REC_TEXT("help", ud_or(finding->help, "")),
        UD_REC_OPTIONAL("address",
                        finding->address ? ud_cstring_new(arena, finding->address) : NULL));
    ud_json_write(out, record, 0);
    ud_scratch_close(&scratch);
}

static void write_json(ud_result *result, const void *arguments)
{
    const char **const *text = arguments;
    struct ud_buf out = {.arena = &result->arena};
    /* The findings go, one a line, inside the empty list that ends this map. */
    struct ud_node *fields = ud_node_copy(&result->arena, result->fields);
    ud_record_list(&result->arena, fields, "findings");
    ud_json_write(&out, fields, 2);
    out.size -= strlen("]\n}");
    UD_EACH (const ud_finding *, finding, result->handed_out) {
        ud_buf_printf(&out, "%s\n    ", ud_text_if(finding_index > 0, ","));
        write_finding(&out, finding);
    }
    ud_buf_printf(&out, "%s]\n}\n", ud_text_if(result->handed_out.count > 0, "\n  "));
    **text = ud_buf_str(&out).data;
}

ud_status ud_result_json(const char **out, ud_result *result)
{
    if (!out) {
        return UD_USAGE;
    }
    *out = NULL;
    return ud_result_resume(result, write_json, &out);
}

size_t ud_result_value_count(const ud_result *result)
{
    return result ? result->value_names.count : 0;
}

const char *ud_result_value_name(const ud_result *result, size_t index)
{
    return index < ud_result_value_count(result) ? result->value_names.items[index] : NULL;
}

int ud_result_value_is_optional(const ud_result *result, size_t index)
{
    const char *name = ud_result_value_name(result, index);
    return name && !ud_table_has(&result->required_names, ud_str_of(name));
}

const char *ud_result_layout_sha256(const ud_result *result)
{
    return result && result->layout_sha256[0] ? result->layout_sha256 : NULL;
}

size_t ud_result_group_count(const ud_result *result)
{
    return result && result->grouped ? result->outputs.count : 0;
}

bool ud_result_is_whole(const ud_result *result)
{
    bool whole = ud_result_data(result, UD_FORM_BYTES, NULL) != NULL;
    for (size_t i = 0; whole && i < result->outputs.count; i++) {
        whole = result->outputs.items[i].bytes.data != NULL;
    }
    return whole;
}

const char *ud_result_group_name(const ud_result *result, size_t index)
{
    return index < ud_result_group_count(result) ? result->outputs.items[index].group : NULL;
}

ud_status ud_result_select_group(ud_result *result, size_t index)
{
    if (index >= ud_result_group_count(result)) {
        return UD_USAGE;
    }
    result->selected = index;
    return UD_OK;
}

static const struct ud_output *selected(const ud_result *result)
{
    return result && result->outputs.count ? &result->outputs.items[result->selected] : NULL;
}

ud_str ud_output_data(const ud_result *result, const struct ud_output *output)
{
    return result->base64 ? output->base64 : output->bytes;
}

static ud_str data_in(const ud_result *result, ud_form form)
{
    const struct ud_output *output = selected(result);
    if (!output || result->failed) {
        return (ud_str){0};
    }
    switch (form) {
    case UD_FORM_BYTES:
        return output->bytes;
    case UD_FORM_BASE64:
        return output->base64;
    case UD_FORM_TEXT:
        return output->text;
    default:
        return ud_output_data(result, output);
    }
}

const char *ud_result_data(const ud_result *result, ud_form form, size_t *size)
{
    ud_str data = data_in(result, form);
    if (size) {
        *size = data.size;
    }
    return data.data;
}

int ud_is_utf8(const char *text, size_t size)
{
    if (!text) {
        return size == 0;
    }
    return ud_utf8_find_invalid((ud_str){text, size}) == UD_NOT_FOUND;
}

void ud_result_sha256(char out[65], const ud_result *result)
{
    if (!out) {
        return;
    }
    ud_str bytes = data_in(result, UD_FORM_BYTES);
    out[0] = '\0';
    if (bytes.data) {
        ud_sha256_hex(out, bytes);
    }
}

size_t ud_result_part_count(const ud_result *result)
{
    const struct ud_output *output = selected(result);
    return output ? output->document->parts.count : 0;
}

/* Past the last, a part whose members are all NULL. */
static const struct ud_part *part_at(const ud_result *result, size_t index)
{
    static const struct ud_part none;
    if (index >= ud_result_part_count(result)) {
        return &none;
    }
    return selected(result)->document->parts.items[index];
}

const char *ud_result_part_slot(const ud_result *result, size_t index)
{
    const struct ud_part *part = part_at(result, index);
    return part->source ? ud_slot_name(part->slot) : NULL;
}

const char *ud_result_part_type(const ud_result *result, size_t index)
{
    return part_at(result, index)->type;
}

const char *ud_result_part_name(const ud_result *result, size_t index)
{
    return part_at(result, index)->name;
}

const char *ud_result_part_merge_type(const ud_result *result, size_t index)
{
    return part_at(result, index)->merge_type;
}

static ud_str part_text(const ud_result *result, size_t index)
{
    const struct ud_source *source = part_at(result, index)->source;
    return source && !result->failed ? source->text : (ud_str){0};
}

const char *ud_result_part_text(const ud_result *result, size_t index)
{
    return part_text(result, index).data;
}

size_t ud_result_part_size(const ud_result *result, size_t index)
{
    return part_text(result, index).size;
}
