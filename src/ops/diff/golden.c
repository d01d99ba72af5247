/* Comparing composed user data with the files that a repository keeps of it. */
#include "base/utf8.h"
#include "file/file.h"
#include "file/system.h"
#include "ops/diff/compare.h"
#include "ops/line_diff.h"
#include "tree/record.h"

static void write_diff(ud_result *result, const struct ud_output *output, struct ud_source *golden,
                       struct ud_node **fields)
{
    struct ud_cx *quiet = ud_quiet(&result->cx);
    struct ud_settings settings = {.target = result->target, .via = output->document->via};
    ud_str data = ud_output_data(result, output);
    const struct ud_unpacked *before = ud_unpack(quiet, golden, &settings);
    const struct ud_unpacked *after =
        ud_unpack(quiet, ud_source_new(quiet->arena, "output", data), &settings);
    if (!before || !after) {
        ud_buf_printf(&result->report, "the %s cannot be read as user data, so there is no diff\n",
                      before ? "output" : "golden file");
    } else if (ud_str_equal(before->bytes, after->bytes)) {
        ud_buf_puts(&result->report, "same meaning, other bytes: the node receives the same, and "
                                     "only the base64 around it differs\n");
    } else {
        struct ud_comparison comparison = {quiet, before, after, result,
                                           .layout = output->document};
        ud_compare(&comparison, &result->report);
        *fields = comparison.fields;
    }
    if (ud_equal_but_line_ends(golden->text, data)) {
        ud_buf_puts(&result->report, "\nhelp: only line ends differ; if Git converted them, mark "
                                     "the file -text in .gitattributes\n");
    }
}

static struct ud_source *read_golden(struct ud_cx *cx, const char *path)
{
    if (strcmp(path, "-") != 0 && ud_system_file_kind(cx->arena, path) == UD_FILE_ABSENT) {
        ud_fail(cx, UD_IO, ud_place_named(cx->arena, path), UD_CODE("cannot-read"),
                "the golden file %s does not exist", path);
        ud_help(cx, "run the same command with --update to write it");
        return NULL;
    }
    return ud_file_read_replaceable(cx, path, (struct ud_place){0});
}

static void compare_output(ud_result *result, const struct ud_output *output, const char *path)
{
    struct ud_arena *arena = &result->arena;
    struct ud_source *golden = read_golden(&result->cx, path);
    if (!golden || ud_str_equal(golden->text, ud_output_data(result, output))) {
        return;
    }
    result->different = true;
    ud_buf_printf(&result->report, "--- %s (golden)\n+++ the output\n",
                  ud_visible(arena, ud_str_of(path)));
    struct ud_node *fields = ud_map_new(arena);
    write_diff(result, output, golden, &fields);
    ud_buf_putc(&result->report, '\n');
    ud_record_set(arena, fields, UD_REC_TEXT("file", ud_cstr_copy(arena, path)));
    ud_list_add(arena, ud_map_get(result->fields, "golden"), fields);
}

static void compare_outputs(ud_result *result, const void *path)
{
    struct ud_arena *arena = &result->arena;
    result->report = (struct ud_buf){.arena = arena};
    ud_record_list(arena, result->fields, "golden");
    UD_EACH_AT (const struct ud_output *, output, result->outputs) {
        const char *file = path;
        if (result->grouped) {
            file = ud_path_join(arena, path, output->group);
        }
        compare_output(result, output, file);
    }
    if (result->different) {
        ud_buf_puts(&result->report,
                    "help: if the change is meant, run the same command with --update\n");
    }
}

ud_status ud_result_golden(ud_result *result, const char *path, int update)
{
    if (!path || !ud_result_is_whole(result)) {
        return UD_USAGE;
    }
    if (!update) {
        return ud_result_resume(result, compare_outputs, path);
    }
    if (result->grouped) {
        return ud_result_write_groups(result, path);
    }
    return ud_result_write(result, path);
}
