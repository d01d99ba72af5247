#include "ops/new_layout.h"

#include "base/utf8.h"
#include "compose/layout/handles.h"
#include "compose/layout/manifest_schema.h"
#include "file/file.h"
#include "file/system.h"
#include "tree/record.h"
#include "tree/write.h"

#define MANIFEST "udcompose.yaml"

static void write_text(struct ud_buf *out, const char *key, const char *text)
{
    if (text) {
        ud_buf_printf(out, "%s: ", key);
        ud_yaml_write_string(out, ud_str_of(text));
        ud_buf_putc(out, '\n');
    }
}

static void write_parts(struct ud_buf *out, const struct ud_new_layout *layout, bool embed)
{
    const struct ud_new_part *last = NULL;
    UD_EACH_AT (const struct ud_new_part *, part, layout->parts) {
        if (part->left_out) {
            continue;
        }
        if (!last || last->slot != part->slot) {
            ud_buf_printf(out, "%s:\n", ud_slot_keys[part->slot]);
        }
        last = part;
        if (embed) {
            ud_buf_puts(out, "  - content: ");
            ud_write_quoted(out, part->content, UD_YAML);
            ud_buf_printf(out, "\n%s", ud_text_if(layout->migrated, "    sensitive: true\n"));
        } else {
            write_text(out, "  - file", part->file);
        }
        write_text(out, "    type", part->type);
        write_text(out, "    name", part->name);
        write_text(out, "    merge_type", part->merge_type);
        if (part->verbatim || part->literal) {
            ud_buf_printf(out, "    %s: true\n", part->verbatim ? "verbatim" : "literal");
        }
    }
}

static void write_output(struct ud_buf *out, const struct ud_new_layout *layout)
{
    if (layout->gzip || layout->base64 || layout->boundary || layout->has_max_size) {
        ud_buf_puts(out, "output:\n");
    }
    write_text(out, "  gzip", layout->gzip);
    ud_buf_puts(out, ud_text_if(layout->base64, "  base64: true\n"));
    write_text(out, "  boundary", layout->boundary);
    if (layout->has_max_size) {
        ud_buf_printf(out, "  max_size: %zu\n", layout->max_size);
    }
}

/* It names each part's file or, with `embed`, holds its content. */
static ud_str manifest_of(struct ud_arena *arena, const struct ud_new_layout *layout, bool embed)
{
    struct ud_buf out = {.arena = arena};
    ud_buf_puts(&out, "version: 1\n");
    write_text(&out, "target", layout->target->name);
    write_text(&out, "via", layout->via ? layout->via->name : NULL);
    if (layout->kubernetes) {
        ud_buf_printf(&out, "kubernetes_version: \"1.%u\"\n", layout->kubernetes);
    }
    if (layout->cluster) {
        ud_yaml_write(&out, ud_record(arena, UD_REC_NODE("cluster", layout->cluster)));
    }
    write_parts(&out, layout, embed);
    write_output(&out, layout);
    if (layout->allow.count > 0) {
        ud_buf_printf(&out, "%sallow:\n", ud_or(layout->allow_comment, ""));
    }
    UD_EACH (const char *, code, layout->allow) {
        ud_buf_printf(&out, "  - %s\n", code);
    }
    ud_buf_puts(&out, ud_text_if(!embed, layout->last_comment));
    return ud_buf_str(&out);
}

static void end_trial(void *untyped)
{
    const struct ud_trial *trial = untyped;
    ud_result_free(trial->result);
}

void ud_trial_run(struct ud_arena *arena, struct ud_trial *trial, const ud_layout *layout,
                  bool render)
{
    if (render) {
        trial->status = ud_layout_render(&trial->result, layout, NULL);
    } else {
        trial->status = ud_layout_plan(&trial->result, layout);
    }
    if (trial->status == UD_NO_MEMORY) {
        ud_arena_fail(arena);
    }
    ud_cleanup_push(arena, &trial->cleanup, end_trial, trial);
}

void ud_try_layout(struct ud_arena *arena, struct ud_trial *trial,
                   const struct ud_new_layout *layout)
{
    ud_str manifest = manifest_of(arena, layout, true);
    const ud_layout embedded = {.manifest = {MANIFEST, manifest.data, manifest.size}};
    if (layout->migrated) {
        ud_trial_run(arena, trial, &embedded, false);
        if (trial->status != UD_OK || ud_result_value_count(trial->result) > 0) {
            return;
        }
        ud_cleanup_pop(arena);
    }
    ud_trial_run(arena, trial, &embedded, true);
}

ud_finding ud_finding_copy(struct ud_arena *arena, const ud_finding *finding)
{
    ud_finding copy = *finding;
    const char **texts[] = {&copy.code, &copy.file,    &copy.message,
                            &copy.help, &copy.excerpt, &copy.address};
    for (size_t i = 0; i < UD_COUNT(texts); i++) {
        *texts[i] = ud_cstr_copy(arena, *texts[i]);
    }
    return copy;
}

/* False if the layout has done all that it can about this error. */
static bool get_past(struct ud_arena *arena, struct ud_new_layout *layout, const char *code)
{
    if (layout->migrated && !layout->gzip && strcmp(code, "too-large") == 0) {
        layout->gzip = "auto";
        return true;
    }
    UD_EACH (const char *, allowed, layout->allow) {
        if (strcmp(allowed, code) == 0) {
            return false;
        }
    }
    UD_PUSH(arena, layout->allow, ud_cstr_copy(arena, code));
    return true;
}

struct ud_verdict ud_allow_errors(struct ud_arena *arena, struct ud_new_layout *layout)
{
    struct ud_verdict verdict = {.values = ud_list_new(arena)};
    struct ud_trial trial;
    ud_try_layout(arena, &trial, layout);
    bool changed = false;
    UD_EACH (const ud_finding *, finding, trial.result->handed_out) {
        if (finding->severity == UD_ERROR) {
            changed |= get_past(arena, layout, finding->code);
            if (!verdict.obstacle.code) {
                verdict.obstacle = ud_finding_copy(arena, finding);
            }
        }
    }
    UD_EACH (const char *, name, trial.result->value_names) {
        ud_list_add(arena, verdict.values, ud_cstring_new(arena, ud_cstr_copy(arena, name)));
    }
    ud_str bytes = {0};
    bytes.data = ud_result_data(trial.result, UD_FORM_BYTES, &bytes.size);
    verdict.same_bytes = ud_str_equal(bytes, layout->original);
    ud_cleanup_pop(arena);
    /* An error that is allowed lets composing go on to those of its later steps. */
    return changed ? ud_allow_errors(arena, layout) : verdict;
}

void ud_write_layout(ud_result *result, const struct ud_request *request,
                     const struct ud_new_layout *layout, const char *done, ud_str notes,
                     struct ud_node *fields)
{
    struct ud_cx *cx = &result->cx;
    if (result->strict && cx->findings->warnings > 0) {
        return;
    }
    UD_VEC(struct ud_file) files = {0};
    UD_EACH_AT (const struct ud_new_part *, part, layout->parts) {
        UD_PUSH(cx->arena, files, (struct ud_file){part->file, part->content, false});
    }
    UD_PUSH(cx->arena, files,
            (struct ud_file){MANIFEST, manifest_of(cx->arena, layout, false), false});

    /* The report is made first: memory must not run out once the files are replaced. */
    struct ud_buf report = {.arena = cx->arena};
    struct ud_node *paths = ud_record_list(cx->arena, fields, "files");
    bool refused = false;
    UD_EACH_AT (struct ud_file *, file, files) {
        file->path = ud_path_join(cx->arena, request->directory, file->path);
        ud_buf_printf(&report, "wrote %s\n", ud_visible(cx->arena, ud_str_of(file->path)));
        ud_list_add(cx->arena, paths, ud_cstring_new(cx->arena, file->path));
        if (!request->overwrite && ud_system_file_kind(cx->arena, file->path) != UD_FILE_ABSENT) {
            ud_fail(cx, UD_IO, ud_place_named(cx->arena, file->path), UD_CODE("file-exists"),
                    "this file exists, so nothing was %s", done);
            ud_help(cx, "choose another --out-dir, or replace it with --force");
            refused = true;
        }
    }
    ud_buf_add(&report, notes);
    if (!refused && ud_files_write(cx, request->directory, files.items, files.count)) {
        result->report = report;
        result->fields = fields;
    }
}
