/* A manifest among the files that are checked: it is planned, as `udcompose plan -f` would. */
#include "compose/layout/handles.h"
#include "compose/layout/manifest_schema.h"
#include "compose/layout/spec.h"
#include "finding/codes.h"
#include "ops/check/check.h"
#include "ops/new_layout.h"
#include "unpack/hosts/objects.h"
#include "unpack/review.h"

static bool lists_parts(const struct ud_node *map)
{
    for (size_t i = 0; i < UD_SLOT_COUNT; i++) {
        const struct ud_node *part = ud_list_get(ud_map_get(map, ud_slot_keys[i]), 0);
        if (ud_map_get(part, "file") || ud_map_get(part, "content") || ud_map_get(part, "value") ||
            ud_map_get(part, "template")) {
            return true;
        }
    }
    return false;
}

bool ud_is_manifest_name(const char *path)
{
    return ud_str_ends_any(ud_str_of(path), "udcompose.yaml|udcompose.yml|udcompose.json");
}

bool ud_is_manifest(struct ud_cx *cx, const struct ud_source *file)
{
    ud_str text = file->text;
    bool json = ud_str_starts(ud_str_trim_start(text), "{");
    if (json ? !ud_str_contains(text, "\"version\"") : !ud_host_has_line(text, "version", "1")) {
        return false;
    }
    if (ud_is_manifest_name(file->name)) {
        return true;
    }
    if (!ud_str_mentions(text, "pre|post|node_config|target")) {
        return false;
    }
    const struct ud_node *root =
        ud_kind_of_marker(text) == &ud_kind_unknown ? ud_host_peek(cx, text) : NULL;
    return ud_str_is(ud_node_text(ud_map_get(root, "version")), "1") &&
           (lists_parts(root) || ud_target_named(ud_node_text(ud_map_get(root, "target"))));
}

/* The options of the run, with the manifest and what its comments allow. */
static ud_layout layout_for(const struct ud_checking *run, struct ud_cx *cx, struct ud_source *file,
                            const char *path)
{
    ud_layout layout = {.manifest = {.name = path}};
    if (!path) {
        layout.manifest = (ud_input){file->name, file->text.data, file->text.size};
    }
    for (size_t i = 0; run->options && i < run->options->settings.list.count; i++) {
        struct ud_setting setting = run->options->settings.list.items[i];
        /* To `check`, that file is something to compare with, and no input. */
        if (setting.option != UD_OPTION_CLUSTER_FILE) {
            UD_PUSH(cx->arena, layout.settings.list, setting);
        }
    }
    struct ud_review review;
    ud_review_start(&review, cx, NULL, file);
    ud_review_end(&review);
    for (const ud_code *row = ud_codes; row->code; row++) {
        if (ud_table_has(&review.allowed, ud_str_of(row->code))) {
            UD_PUSH(cx->arena, layout.settings.list,
                    (struct ud_setting){UD_OPTION_ALLOW, row->code});
        }
    }
    return layout;
}

void ud_check_manifest(struct ud_checking *run, struct ud_cx *cx, struct ud_source *file,
                       const char *path)
{
    if (!ud_check_takes_file(run, file->name)) {
        return;
    }
    ud_layout layout = layout_for(run, cx, file, path);
    struct ud_arena *root = ud_arena_root(cx->arena);
    struct ud_trial trial;
    ud_trial_run(cx->arena, &trial, &layout, false);
    const ud_result *plan = trial.result;
    UD_EACH (const ud_finding *, finding, plan->handed_out) {
        /* The run has said so already of a code that a flag gave. */
        if (strcmp(finding->file, "--allow") != 0) {
            UD_PUSH(root, cx->findings->list, ud_finding_copy(root, finding));
            cx->findings->takes_help = false;
        }
    }
    cx->findings->errors += plan->findings.errors;
    cx->findings->warnings += plan->findings.warnings;
    cx->findings->status = (ud_status)ud_max(cx->findings->status, trial.status);
    UD_EACH (struct ud_file_id, id, plan->findings.read) {
        ud_check_note_used(run, id);
    }
    const struct ud_document *first = plan->outputs.count ? plan->outputs.items[0].document : NULL;
    ud_list_document(cx, run->result->fields, NULL, file->name, plan->target,
                     first ? first->via : NULL);
    ud_cleanup_pop(cx->arena);
    run->documents++;
    run->files++;
}
