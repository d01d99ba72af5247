#include "base/file.h"

#include "base/limits.h"
#include "base/system.h"

#include <errno.h>

static void report_too_large(struct ud_cx *cx, const char *name)
{
    ud_limit(cx, ud_place_named(cx->arena, name), "64 MiB per input");
}

struct ud_source *ud_file_read(struct ud_cx *cx, const char *path, struct ud_place named_at)
{
    bool standard = strcmp(path, "-") == 0;
    const char *name = standard ? "<stdin>" : ud_cstr(cx->arena, ud_str_of(path));
    struct ud_buf bytes = {.arena = cx->arena};
    int error = ud_system_read(&bytes, standard ? NULL : path, UD_MAX_INPUT);
    if (!error) {
        return ud_source_new(cx->arena, name, ud_buf_str(&bytes));
    }
    if (error == EFBIG) {
        report_too_large(cx, name);
        return NULL;
    }
    bool directory = !standard && ud_system_file_kind(cx->arena, path) == UD_FILE_DIRECTORY;
    ud_fail(cx, UD_IO, named_at.source ? named_at : ud_place_named(cx->arena, name),
            UD_CODE("cannot-read"), "cannot read %s: %s", name,
            directory ? "it is a directory" : ud_system_error_text(cx->arena, error));
    if (directory) {
        ud_help(cx, "name each file in it");
    } else {
        ud_help(cx, "check the path and its permissions%s",
                named_at.source ? "; paths are relative to the manifest" : "");
    }
    return NULL;
}

struct ud_source *ud_input_read(struct ud_cx *cx, const ud_input *input)
{
    if (!input->data) {
        return ud_file_read(cx, input->name ? input->name : "", (struct ud_place){0});
    }
    const char *name = input->name ? ud_cstr(cx->arena, ud_str_of(input->name)) : "<text>";
    if (input->size > UD_MAX_INPUT) {
        report_too_large(cx, name);
        return NULL;
    }
    return ud_source_new(cx->arena, name,
                         ud_str_copy(cx->arena, (ud_str){input->data, input->size}));
}

const char *ud_path_beside(struct ud_arena *arena, const char *from, const char *path)
{
    size_t folder = from && !ud_system_is_absolute(path) ? strlen(from) : 0;
    while (folder > 0 && !ud_system_is_separator(from[folder - 1])) {
        folder--;
    }
    if (folder == 0) {
        return strcmp(path, "-") == 0 ? "./-" : path;
    }
    return ud_format(arena, "%.*s%s", (int)folder, from, path);
}

const char *ud_path_join(struct ud_arena *arena, const char *directory, const char *name)
{
    size_t size = strlen(directory);
    bool closed = size == 0 || ud_system_is_separator(directory[size - 1]);
    return ud_format(arena, "%s%s%s", directory, closed ? "" : "/", name);
}

struct staged {
    const char *path;
    const char *temporary; /* NULL for a device */
    /* A second name of the old file, by which it comes back if a later one cannot be replaced. */
    const char *backup;
    bool is_new;
    bool replaced;
};

struct batch {
    struct staged *files;
    size_t count;
    UD_VEC(const char *) directories;
    bool done;
};

static void settle(const struct staged *file, bool keep)
{
    if (file->temporary && !file->replaced) {
        ud_system_remove(file->temporary);
    }
    if (file->replaced && !keep && file->is_new) {
        ud_system_remove(file->path);
    } else if (file->replaced && !keep && file->backup) {
        (void)ud_system_replace(file->backup, file->path);
    } else if (file->backup) {
        ud_system_remove(file->backup);
    }
}

static void finish(void *data)
{
    struct batch *batch = data;
    for (size_t i = 0; i < batch->count; i++) {
        settle(&batch->files[i], batch->done);
    }
    while (!batch->done && batch->directories.count > 0) {
        ud_system_remove_directory(batch->directories.items[--batch->directories.count]);
    }
}

static bool succeeded(struct ud_cx *cx, const char *path, int error)
{
    if (error) {
        ud_fail(cx, UD_IO, ud_place_named(cx->arena, path), UD_CODE("cannot-write"),
                "cannot write %s: %s", path, ud_system_error_text(cx->arena, error));
        ud_help(cx, "check that its folder exists, is writable and has room");
    }
    return !error;
}

static int make_directories(struct ud_arena *arena, struct batch *batch, const char *directory)
{
    ud_str whole = ud_str_of(directory);
    for (size_t end = 1; end <= whole.size; end++) {
        if (end < whole.size && !ud_system_is_separator(whole.data[end])) {
            continue;
        }
        const char *path = ud_cstr(arena, ud_str_slice(whole, 0, end));
        if (ud_system_file_kind(arena, path) == UD_FILE_ABSENT) {
            UD_PUSH(arena, batch->directories, path);
            int error = ud_system_make_directory(arena, path);
            batch->directories.count -= error != 0;
            if (error && error != EEXIST && end == whole.size) {
                return error;
            }
        }
    }
    return ud_system_file_kind(arena, directory) == UD_FILE_DIRECTORY ? 0 : ENOTDIR;
}

static int stage(struct ud_arena *arena, struct staged *staged, const struct ud_file *file)
{
    enum ud_file_kind kind = ud_system_file_kind(arena, file->path);
    if (kind == UD_FILE_DIRECTORY) {
        return EISDIR;
    }
    if (kind == UD_FILE_SPECIAL && file->follow_link) {
        return ud_system_write_special(arena, file->path, file->data);
    }
    staged->path = file->follow_link ? ud_system_resolve(arena, file->path) : file->path;
    staged->is_new = ud_system_file_kind(arena, staged->path) == UD_FILE_ABSENT;
    return ud_system_write_beside(arena, &staged->temporary, staged->path, file->data);
}

/* A file system without hard links keeps no backup, and is written all the same. */
static int replace(struct ud_arena *arena, struct staged *staged, bool last)
{
    if (!last && !staged->is_new) {
        const char *backup = ud_format(arena, "%s.old", staged->temporary);
        staged->backup = ud_system_link(staged->path, backup) == 0 ? backup : NULL;
    }
    int error = ud_system_replace(staged->temporary, staged->path);
    staged->replaced = !error;
    return error;
}

bool ud_files_write(struct ud_cx *cx, const char *directory, const struct ud_file *files,
                    size_t count)
{
    struct batch batch = {.files = UD_NEW_ARRAY(cx->arena, struct staged, count), .count = count};
    struct ud_cleanup cleanup;
    ud_cleanup_push(cx->arena, &cleanup, finish, &batch);
    bool ok =
        !directory || succeeded(cx, directory, make_directories(cx->arena, &batch, directory));
    for (size_t i = 0; ok && i < count; i++) {
        ok = succeeded(cx, files[i].path, stage(cx->arena, &batch.files[i], &files[i]));
    }
    for (size_t i = 0; ok && i < count; i++) {
        struct staged *staged = &batch.files[i];
        if (staged->temporary) {
            ok = succeeded(cx, files[i].path, replace(cx->arena, staged, i + 1 == count));
        }
    }
    batch.done = ok;
    ud_cleanup_pop(cx->arena);
    return ok;
}
