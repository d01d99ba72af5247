/* Writing a result's user data to files. */
#include "result/result.h"

#include "file/file.h"

static bool has_data(const ud_result *result)
{
    return ud_result_data(result, UD_FORM_OUTPUT, NULL) != NULL;
}

static void check_path(ud_result *result, const void *path)
{
    (void)ud_file_spares_inputs(&result->cx, path);
}

ud_status ud_result_check_path(ud_result *result, const char *path)
{
    return path ? ud_result_resume(result, check_path, path) : UD_OK;
}

static void write_one(ud_result *result, const void *path)
{
    ud_str data = ud_output_data(result, &result->outputs.items[result->selected]);
    ud_files_write(&result->cx, NULL, &(struct ud_file){path, data, true}, 1);
}

ud_status ud_result_write(ud_result *result, const char *path)
{
    if (path && has_data(result)) {
        return ud_result_resume(result, write_one, path);
    }
    return ud_result_check_path(result, path) == UD_NO_MEMORY ? UD_NO_MEMORY : UD_USAGE;
}

/* Two names that differ in case alone are one file on Windows and macOS. */
static bool check_file_name(struct ud_cx *cx, struct ud_table *taken, const char *directory,
                            const char *group)
{
    bool plain = !strpbrk(group, "/\\") && !ud_str_in(ud_str_of(group), ".|..");
    if (plain && ud_table_add(cx->arena, taken, ud_str_lower(cx->arena, ud_str_of(group)))) {
        return true;
    }
    ud_fatal(cx, ud_place_named(cx->arena, directory), UD_CODE("bad-group"),
             "the group %s cannot have a file of its own", ud_quoted(cx, ud_str_of(group)));
    ud_help(cx, "%s",
            plain ? "rename it: another group's name differs from it in case alone"
                  : "rename it without slashes, or write it with --group and -o");
    return false;
}

static void write_each(ud_result *result, const void *directory)
{
    struct ud_cx *cx = &result->cx;
    struct ud_file *files = UD_NEW_ARRAY(cx->arena, struct ud_file, result->outputs.count);
    struct ud_table taken = {0};
    bool named = true;
    UD_EACH_AT (const struct ud_output *, output, result->outputs) {
        named &= check_file_name(cx, &taken, directory, output->group);
        files[output_index] = (struct ud_file){ud_path_join(cx->arena, directory, output->group),
                                               ud_output_data(result, output), true};
    }
    if (named) {
        ud_files_write(cx, directory, files, result->outputs.count);
    }
}

ud_status ud_result_write_groups(ud_result *result, const char *directory)
{
    if (!directory || !ud_result_is_whole(result) || !result->outputs.items[0].group) {
        return UD_USAGE;
    }
    return ud_result_resume(result, write_each, directory);
}

size_t ud_result_object_count(const ud_result *result)
{
    return result && !result->failed ? result->objects.count : 0;
}

const ud_object *ud_result_object(const ud_result *result, size_t index)
{
    return index < ud_result_object_count(result) ? &result->objects.items[index] : NULL;
}

static void write_objects(ud_result *result, const void *directory)
{
    struct ud_cx *cx = &result->cx;
    struct ud_file *files = UD_NEW_ARRAY(cx->arena, struct ud_file, result->objects.count);
    UD_EACH_AT (const ud_object *, object, result->objects) {
        const char *name = ud_format(cx->arena, "%s.%s", object->sha256, object->name);
        files[object_index] = (struct ud_file){
            ud_path_join(cx->arena, directory, name), {object->data, object->size}, false};
    }
    ud_files_write(cx, directory, files, result->objects.count);
}

ud_status ud_result_write_objects(ud_result *result, const char *directory)
{
    bool rendered = directory && has_data(result);
    for (size_t i = 0; rendered && i < result->objects.count; i++) {
        rendered = result->objects.items[i].data != NULL;
    }
    return rendered ? ud_result_resume(result, write_objects, directory) : UD_USAGE;
}
