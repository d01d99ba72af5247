/* `check FOLDER`. Nobody named these files, so one that cannot be read is counted, not reported. */
#include "base/limits.h"
#include "base/utf8.h"
#include "file/file.h"
#include "file/system.h"
#include "ops/check/check.h"
#include "ops/check/sieve.h"
#include "tree/placeholder.h"
#include "tree/record.h"
#include "unpack/layers.h"
#include "unpack/pending.h"

#include <errno.h>
#include <stdlib.h>

#define VENDORED "vendor|node_modules|third_party|bower_components|site-packages|venv|__pycache__"
/* Prose and programs quote user data, and are none. */
#define OTHER_ENDINGS                                                                              \
    ".md|.mdx|.markdown|.rst|.adoc|.html|.go|.py|.js|.ts|.java|.cs|.rb|.rs|.c|.h|.cpp|.patch|"     \
    ".diff|.png|.jpg|.gif|.svg|.pdf|.zip|.jar|.eml"
/* Only a host is larger than LARGE_FILE. */
#define LARGE_ENDINGS ".json|.yaml|.yml|.template|.tf|.tfstate"

enum { LARGE_FILE = 1024 * 1024, BINARY_REACH = 256 };

/* Whose words a text has. Each further target has the next bit. */
enum { OF_MANIFEST = 1, OF_HOST = 2, OF_TARGET = 4 };

struct walk {
    struct ud_checking *run;
    struct ud_arena *arena;
    const char *folder;
    struct ud_sieve sieve;
    struct ud_buf bytes;
    /* The files that are one document each. They wait, as a host or a manifest may use them. */
    UD_VEC(const char *) waiting;
    bool waiting_is_over;
};

static void note_unread(struct walk *walk, const char *path)
{
    ud_result *result = walk->run->result;
    ud_list_add(&result->arena, ud_map_get(result->fields, "unread"),
                ud_cstring_new(&result->arena, ud_visible(&result->arena, ud_str_of(path))));
}

/* True if the file is to be checked now. */
static bool has_waited(struct walk *walk, const char *path)
{
    if (!walk->waiting_is_over) {
        UD_PUSH(walk->arena, walk->waiting, ud_cstr_copy(walk->arena, path));
    }
    return walk->waiting_is_over;
}

static void check_host(struct walk *walk, struct ud_cx *cx, const struct ud_host *host,
                       struct ud_source *file)
{
    struct ud_hosted_list found = {.path = file->name, .folder = walk->folder};
    struct ud_cx *quiet = ud_quiet(cx);
    quiet->findings->outer = NULL;
    if (!ud_find_hosted(quiet, host, file, &found)) {
        note_unread(walk, file->name);
        return;
    }
    if (found.list.count == 1 && !found.list.items[0].address && !has_waited(walk, file->name)) {
        return;
    }
    if (quiet->findings->errors + quiet->findings->warnings > 0) {
        /* It parses, so what the host has to say of it stands. */
        ud_find_hosted(cx, host, file,
                       &(struct ud_hosted_list){.path = file->name, .folder = walk->folder});
    }
    ud_check_documents(walk->run, cx, &found);
}

/* It is judged as if it were named, unless some tool may fill in its marks first, or it is a
 * script, of which only a guess tells who runs it. */
static void check_loose(struct walk *walk, struct ud_cx *cx, struct ud_source *raw,
                        struct ud_source *file)
{
    bool script = ud_str_starts(file->text, "#!") || ud_str_contains(file->text, "<powershell>");
    if (ud_str_contains(file->text, UD_PLACEHOLDER_OPEN) ||
        (!script && ud_pending_from_marks(cx->arena, file) == file)) {
        ud_check_lone_file(walk->run, cx, raw);
        return;
    }
    struct ud_hosted hosted = {
        .source = file, .marked = true, .fragment = !ud_is_finished(cx, file->text)};
    struct ud_hosted_list found = {0};
    UD_PUSH(cx->arena, found.list, hosted);
    ud_check_documents(walk->run, cx, &found);
}

static void check_text(struct walk *walk, struct ud_cx *cx, struct ud_source *raw)
{
    struct ud_source *file = ud_host_text(cx->arena, raw);
    if (ud_str_find_char(ud_str_slice(file->text, 0, BINARY_REACH), 0, '\0') != UD_NOT_FOUND) {
        return;
    }
    uint32_t words = ud_sieve_run(&walk->sieve, file->text);
    if (((words & OF_MANIFEST) || ud_is_manifest_name(file->name)) && ud_is_manifest(cx, file)) {
        ud_check_manifest(walk->run, cx, file, file->name);
        return;
    }
    const struct ud_host *host = ud_host_in_folder(cx, file, words & OF_HOST);
    bool loose = !host && ud_is_loose_user_data(cx, file, words / OF_TARGET);
    if (loose && ud_host_terraform_template.recognise(cx, file->text)) {
        host = &ud_host_terraform_template;
    }
    if (host) {
        check_host(walk, cx, host, file);
    } else if (loose && has_waited(walk, file->name)) {
        check_loose(walk, cx, raw, file);
    }
}

static void check_file(struct walk *walk, const char *path)
{
    ud_str ending = ud_str_of(strrchr(path, '.'));
    if (ud_str_in(ending, OTHER_ENDINGS)) {
        return;
    }
    walk->bytes.size = 0;
    int error = ud_system_read(&walk->bytes, path, LARGE_FILE);
    if (error == EFBIG && !ud_str_in(ending, LARGE_ENDINGS)) {
        return;
    }
    struct ud_scratch scratch;
    struct ud_cx cx = {ud_scratch_open(&scratch, walk->arena), &walk->run->result->findings};
    struct ud_buf large = {.arena = cx.arena};
    struct ud_buf *bytes = &walk->bytes;
    if (error == EFBIG) {
        bytes = &large;
        error = ud_system_read(bytes, path, UD_MAX_INPUT);
    }
    if (error) {
        note_unread(walk, path);
    } else {
        check_text(walk, &cx, ud_source_new(cx.arena, path, ud_buf_str(bytes)));
    }
    ud_scratch_close(&scratch);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct ud_folder_entry *)left)->name,
                  ((const struct ud_folder_entry *)right)->name);
}

/* In the order of the names, so that every machine reports the same. Gives an errno value. */
static int walk_folder(struct walk *walk, const char *folder, size_t depth)
{
    struct ud_scratch scratch;
    struct ud_arena *arena = ud_scratch_open(&scratch, walk->arena);
    struct ud_folder entries = {0};
    int error = depth < UD_MAX_DEPTH ? ud_system_list(arena, &entries, folder) : ELOOP;
    if (entries.list.count > 0) {
        qsort(entries.list.items, entries.list.count, sizeof *entries.list.items, by_name);
    }
    UD_EACH_AT (const struct ud_folder_entry *, entry, entries.list) {
        bool bare = strcmp(folder, ".") == 0 && strcmp(entry->name, "-") != 0;
        const char *path = bare ? entry->name : ud_path_join(arena, folder, entry->name);
        if (entry->kind == UD_FILE_REGULAR) {
            walk->run->searched++;
            check_file(walk, path);
        } else if (entry->kind == UD_FILE_DIRECTORY && entry->name[0] != '.' &&
                   !ud_str_in(ud_str_of(entry->name), VENDORED) &&
                   walk_folder(walk, path, depth + 1) != 0) {
            note_unread(walk, path);
        }
    }
    ud_scratch_close(&scratch);
    return error;
}

void ud_check_folder(struct ud_checking *run, struct ud_cx *cx, const char *folder)
{
    struct walk *walk = UD_NEW(cx->arena, struct walk);
    walk->run = run;
    walk->arena = walk->bytes.arena = cx->arena;
    walk->folder = folder;
    ud_sieve_add(cx->arena, &walk->sieve, UD_MANIFEST_WORDS, OF_MANIFEST);
    for (size_t i = 0; ud_targets[i]; i++) {
        ud_sieve_add(cx->arena, &walk->sieve, ud_targets[i]->words, (uint32_t)OF_TARGET << i);
    }
    for (size_t i = 0; ud_hosts[i]; i++) {
        ud_sieve_add(cx->arena, &walk->sieve, ud_hosts[i]->endings ? NULL : ud_hosts[i]->words,
                     OF_HOST);
    }
    run->summarise = true;
    if (!ud_map_get(run->result->fields, "unread")) {
        ud_record_list(&run->result->arena, run->result->fields, "unread");
    }
    int error = walk_folder(walk, folder, 0);
    if (error) {
        ud_fail(cx, UD_IO, ud_place_named(cx->arena, folder), UD_CODE("cannot-read"),
                "cannot read %s: %s", folder, ud_system_error_text(cx->arena, error));
        ud_help(cx, "check its permissions");
    }
    walk->waiting_is_over = true;
    UD_EACH (const char *, path, walk->waiting) {
        if (!ud_check_was_used(run, path)) {
            check_file(walk, path);
        }
    }
}
