#include "ops/check/check.h"

#include "file/file.h"
#include "file/system.h"
#include "tree/record.h"
#include "unpack/layers.h"
#include "unpack/review.h"

enum { MOST_OTHERS = 2000 };

struct arguments {
    const ud_layout *options;
    const ud_input *inputs;
    size_t count;
    /* The host that each input must be, or NULL. */
    const struct ud_host *host;
};

static void pass_over(struct ud_checking *run, const char *name)
{
    if (run->settings.select && run->others.size < MOST_OTHERS) {
        ud_buf_printf(&run->others, "\n  %s", name);
    }
}

bool ud_check_takes_file(struct ud_checking *run, const char *name)
{
    if (run->settings.select && strcmp(run->settings.select, name) != 0) {
        pass_over(run, name);
        return false;
    }
    return true;
}

void ud_check_note_used(struct ud_checking *run, struct ud_file_id id)
{
    struct ud_arena *arena = &run->result->arena;
    ud_table_add(arena, &run->used, ud_str_copy(arena, (ud_str){(const char *)&id, sizeof id}));
}

bool ud_check_was_used(const struct ud_checking *run, const char *path)
{
    struct ud_file_id id;
    return ud_system_file_id(&id, path) &&
           ud_table_has(&run->used, (ud_str){(const char *)&id, sizeof id});
}

void ud_check_documents(struct ud_checking *run, struct ud_cx *cx,
                        const struct ud_hosted_list *found)
{
    const struct ud_settings *settings = &run->settings;
    size_t before = run->documents;
    UD_EACH_AT (const struct ud_hosted *, hosted, found->list) {
        bool known = ud_hosted_has_text(hosted);
        if (!known && !hosted->unknown) {
            continue;
        }
        if (!ud_hosted_is_selected(cx->arena, hosted, settings->select)) {
            pass_over(run, ud_or(hosted->address, hosted->source->name));
            continue;
        }
        const struct ud_target *target = known ? ud_check_hosted(cx, hosted, settings) : NULL;
        ud_list_document(cx, run->result->fields, hosted, NULL, target ? target : hosted->target,
                         settings->via ? settings->via : hosted->launcher);
        run->documents++;
        run->unknown += !known;
    }
    if (!settings->select) {
        ud_warn_of_superseded(cx, found);
    }
    UD_EACH (struct ud_file_id, id, found->used) {
        ud_check_note_used(run, id);
    }
    run->files += run->documents > before;
    run->summarise |= run->documents == before || run->unknown > 0;
}

void ud_check_lone_file(struct ud_checking *run, struct ud_cx *cx, struct ud_source *raw)
{
    const struct ud_settings *settings = &run->settings;
    if (!ud_check_takes_file(run, raw->name)) {
        return;
    }
    struct ud_review review;
    ud_review_start(&review, cx, NULL, ud_host_text(cx->arena, raw));
    const struct ud_target *target = NULL;
    if (ud_is_finished(cx, raw->text)) {
        const struct ud_unpacked *data = ud_unpack_parts(cx, NULL, raw, settings);
        if (data) {
            ud_review_read_comments(&review, data->text);
            ud_check_unpacked(cx, data);
            target = data->target;
        }
    } else {
        target = ud_check_single_part(cx, raw, settings);
    }
    ud_review_end(&review);
    ud_list_document(cx, run->result->fields, NULL, raw->name, target, settings->via);
    run->documents++;
    run->files++;
}

static void check_input(struct ud_checking *run, struct ud_cx *cx, const ud_input *input,
                        const struct ud_host *only)
{
    const char *path = input && input->name ? ud_input_path(input) : NULL;
    if (path && !only && ud_system_file_kind(cx->arena, path) == UD_FILE_DIRECTORY) {
        ud_check_folder(run, cx, path);
        return;
    }
    struct ud_source *raw = ud_input_read(cx, input);
    if (!raw) {
        return;
    }
    run->searched++;
    struct ud_source *file = ud_host_text(cx->arena, raw);
    if (!only && ud_is_manifest(cx, file)) {
        ud_check_manifest(run, cx, file, path);
        return;
    }
    const struct ud_host *host = only ? only : ud_host_of(cx, file->name, file->text);
    struct ud_hosted_list found = {.path = path};
    if (!host) {
        ud_check_lone_file(run, cx, raw);
    } else if (ud_find_hosted(cx, host, file, &found)) {
        ud_check_documents(run, cx, &found);
    }
}

static void summarise(const struct ud_checking *run)
{
    const struct ud_findings *findings = &run->result->findings;
    struct ud_buf *out = &run->result->report;
    size_t errors = 0;
    UD_EACH_AT (const ud_finding *, finding, findings->list) {
        errors += finding->severity == UD_ERROR;
    }
    size_t warnings = findings->list.count - errors;
    ud_buf_printf(out, "%zu document%s in %zu file%s (%zu searched): %zu error%s, %zu warning%s",
                  run->documents, ud_plural(run->documents), run->files, ud_plural(run->files),
                  run->searched, errors, ud_plural(errors), warnings, ud_plural(warnings));
    if (run->unknown > 0) {
        ud_buf_printf(out, "; %zu not known until apply", run->unknown);
    }
    const struct ud_node *unread = ud_map_get(run->result->fields, "unread");
    if (ud_node_count(unread) > 0) {
        ud_buf_printf(out, "; could not read or parse %s", unread->entries[0].value->text.data);
    }
    if (ud_node_count(unread) > 1) {
        ud_buf_printf(out, " and %u more", (unsigned)unread->count - 1);
    }
    ud_buf_putc(out, '\n');
}

static void check_inputs(ud_result *result, const void *untyped)
{
    const struct arguments *arguments = untyped;
    struct ud_checking run = {.result = result,
                              .options = arguments->options,
                              .settings = ud_settings_apply(result, arguments->options),
                              .others = {.arena = &result->arena}};
    ud_record_list(&result->arena, result->fields, "documents");
    if (!arguments->inputs && arguments->count > 0) {
        ud_input_read(&result->cx, NULL);
        return;
    }
    for (size_t i = 0; i < arguments->count; i++) {
        struct ud_scratch scratch;
        struct ud_cx cx = {ud_scratch_open(&scratch, &result->arena), &result->findings};
        check_input(&run, &cx, &arguments->inputs[i], arguments->host);
        ud_scratch_close(&scratch);
    }
    if (run.documents == 0 && run.others.size > 0) {
        ud_report_no_selection(&result->cx, (struct ud_place){0});
        ud_help(&result->cx, "pick one of these:%s", ud_buf_str(&run.others).data);
    } else if (run.summarise) {
        summarise(&run);
    }
}

ud_status ud_check(ud_result **out, const ud_layout *options, const ud_input *inputs, size_t count)
{
    return ud_result_run(out, check_inputs, &(struct arguments){options, inputs, count, NULL});
}

ud_status ud_check_plan(ud_result **out, const ud_layout *options, const ud_input *plan)
{
    return ud_result_run(out, check_inputs,
                         &(struct arguments){options, plan, 1, &ud_host_terraform_plan});
}
