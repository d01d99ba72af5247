#include "file/file.h"

#include "base/limits.h"
#include "base/sha256.h"
#include "file/system.h"

#include <errno.h>

static void report_too_large(struct ud_cx *cx, const char *name)
{
    ud_limit(cx, ud_place_named(cx->arena, name), "64 MiB per input");
}

struct ud_source *ud_file_read_replaceable(struct ud_cx *cx, const char *path,
                                           struct ud_place named_at)
{
    bool standard = strcmp(path, "-") == 0;
    const char *name = standard ? "<stdin>" : ud_cstr_copy(cx->arena, path);
    struct ud_buf bytes = {.arena = cx->arena};
    int error = ud_system_read(&bytes, standard ? NULL : path, UD_MAX_INPUT);
    if (!error) {
        return ud_source_new(cx->arena, name, ud_buf_str(&bytes));
    }
    if (error == EFBIG) {
        report_too_large(cx, name);
        return NULL;
    }
    const char *reason = ud_system_error_text(cx->arena, error);
    const char *help = "check the path and its permissions";
    if (!standard && ud_system_file_kind(cx->arena, path) == UD_FILE_DIRECTORY) {
        reason = "it is a directory";
        help = "name each file in it";
    } else if (named_at.source) {
        help = "check the path and its permissions; paths are relative to the manifest";
    }
    ud_fail(cx, UD_IO, named_at.source ? named_at : ud_place_named(cx->arena, name),
            UD_CODE("cannot-read"), "cannot read %s: %s", name, reason);
    ud_help(cx, "%s", help);
    return NULL;
}

/* An input that could not be read may have only its name to be known by. */
static struct ud_file_id id_of_name(const char *path)
{
    char digest[UD_SHA256_HEX];
    ud_sha256_hex(digest, ud_str_of(path));
    struct ud_file_id id;
    memcpy(&id, digest, sizeof id);
    return id;
}

struct ud_source *ud_file_read(struct ud_cx *cx, const char *path, struct ud_place named_at)
{
    struct ud_source *source = ud_file_read_replaceable(cx, path, named_at);
    struct ud_findings *findings = ud_lasting_findings(cx);
    struct ud_file_id id;
    if (ud_system_file_id(&id, strcmp(path, "-") == 0 ? NULL : path)) {
        UD_PUSH(ud_arena_root(cx->arena), findings->read, id);
    } else if (!source) {
        UD_PUSH(ud_arena_root(cx->arena), findings->read, id_of_name(path));
    }
    return source;
}

struct ud_source *ud_input_read(struct ud_cx *cx, const ud_input *input)
{
    if (!input || (!input->name && !input->data)) {
        ud_fail(cx, UD_USAGE, (struct ud_place){0}, UD_CODE("usage"), "an input is NULL");
        ud_help(cx, "pass a ud_input with the name of a file, or with data");
        return NULL;
    }
    if (!input->data) {
        return ud_file_read(cx, input->name, (struct ud_place){0});
    }
    const char *name = ud_or(ud_cstr_copy(cx->arena, input->name), "<text>");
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
    /* A bare "-" would be standard input. */
    if (folder == 0 && strcmp(path, "-") == 0) {
        return "./-";
    }
    return ud_format(arena, "%.*s%s", (int)folder, from, path);
}

const char *ud_path_join(struct ud_arena *arena, const char *directory, const char *name)
{
    size_t size = strlen(directory);
    bool closed = size == 0 || ud_system_is_separator(directory[size - 1]);
    return ud_format(arena, "%s%s%s", directory, ud_text_if(!closed, "/"), name);
}

struct staged {
    const char *path;
    const char *temporary;
    /* A second name of the old file, by which it comes back if a later one cannot be replaced. */
    const char *backup;
    bool is_stream;
    bool is_new;
    bool replaced;
};

struct batch {
    struct staged *files;
    size_t count;
    UD_VEC(const char *) directories;
    unsigned held_signals;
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
    ud_system_release_signals(batch->held_signals);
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

bool ud_file_spares_inputs(struct ud_cx *cx, const char *path)
{
    const struct ud_findings *findings = ud_lasting_findings(cx);
    struct ud_file_id id;
    if (!ud_system_file_id(&id, path)) {
        id = id_of_name(path);
    }
    UD_EACH_AT (const struct ud_file_id *, input, findings->read) {
        if (input->device == id.device && input->number == id.number) {
            ud_fail(cx, UD_USAGE, ud_place_named(cx->arena, path), UD_CODE("usage"),
                    "the output would replace one of the inputs");
            ud_help(cx, "write to another path; this run read that file, perhaps by another name");
            return false;
        }
    }
    return true;
}

/* A pipe can wait for ever, so signals must get through. No temporary file exists yet. */
static int write_stream(struct ud_arena *arena, struct batch *batch, const struct ud_file *file)
{
    ud_system_release_signals(batch->held_signals);
    int error = ud_system_write_stream(arena, file->path, file->data);
    batch->held_signals = ud_system_hold_signals();
    return error;
}

static int stage(struct ud_arena *arena, struct staged *staged, const struct ud_file *file)
{
    if (ud_system_file_kind(arena, file->path) == UD_FILE_DIRECTORY) {
        return EISDIR;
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
        if (ud_system_link(staged->path, backup) == 0) {
            staged->backup = backup;
        }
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
    batch.held_signals = ud_system_hold_signals();
    bool ok =
        !directory || succeeded(cx, directory, make_directories(cx->arena, &batch, directory));
    /* Only now does a path such as new/../input lead anywhere. */
    for (size_t i = 0; ok && i < count; i++) {
        ok = ud_file_spares_inputs(cx, files[i].path);
    }
    for (size_t i = 0; ok && i < count; i++) {
        if (files[i].follow_link && ud_system_is_stream(cx->arena, files[i].path)) {
            batch.files[i].is_stream = true;
            ok = succeeded(cx, files[i].path, write_stream(cx->arena, &batch, &files[i]));
        }
    }
    for (size_t i = 0; ok && i < count; i++) {
        if (!batch.files[i].is_stream) {
            ok = succeeded(cx, files[i].path, stage(cx->arena, &batch.files[i], &files[i]));
        }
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
