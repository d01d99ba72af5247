#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, LONGEST_LINK = 4096, READ_STEP = 4096 };

enum ud_file_kind ud_system_file_kind(struct ud_arena *arena, const char *path)
{
    (void)arena;
    struct stat info;
    if (stat(path, &info) != 0) {
        return lstat(path, &info) == 0 ? UD_FILE_REGULAR : UD_FILE_ABSENT;
    }
    if (S_ISDIR(info.st_mode)) {
        return UD_FILE_DIRECTORY;
    }
    return S_ISREG(info.st_mode) ? UD_FILE_REGULAR : UD_FILE_SPECIAL;
}

static int read_all(struct ud_buf *out, int fd, size_t limit)
{
    struct stat info;
    if (fstat(fd, &info) != 0) {
        return errno;
    }
    bool sized = S_ISREG(info.st_mode) && info.st_size > 0;
    if (sized && (uint64_t)info.st_size > limit) {
        return EFBIG;
    }
    ud_buf_reserve(out, sized ? (size_t)info.st_size + 1 : READ_STEP);
    while (out->size <= limit) {
        char *room = ud_buf_reserve(out, 1);
        size_t wanted = out->room - out->size - 1;
        size_t allowed = limit + 1 - out->size;
        ssize_t got = read(fd, room, wanted < allowed ? wanted : allowed);
        if (got == 0) {
            return 0;
        }
        if (got < 0 && errno != EINTR) {
            return errno;
        }
        out->size += got > 0 ? (size_t)got : 0;
    }
    return EFBIG;
}

static void close_descriptor(void *fd)
{
    close(*(int *)fd);
}

int ud_system_read(struct ud_buf *out, const char *path, size_t limit)
{
    if (!path) {
        return read_all(out, STDIN_FILENO, limit);
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return errno;
    }
    struct ud_cleanup cleanup;
    ud_cleanup_push(out->arena, &cleanup, close_descriptor, &fd);
    int error = read_all(out, fd, limit);
    ud_cleanup_pop(out->arena);
    return error;
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

const char *ud_system_resolve(struct ud_arena *arena, const char *path)
{
    char link[LONGEST_LINK];
    for (int i = 0; i < MOST_LINKS; i++) {
        ssize_t size = readlink(path, link, sizeof link);
        if (size <= 0) {
            break;
        }
        path = ud_format(arena, "%.*s%.*s", link[0] == '/' ? 0 : folder_length(path), path,
                         (int)size, link);
    }
    return path;
}

static int write_all(int fd, ud_str data)
{
    while (data.size > 0) {
        ssize_t put = write(fd, data.data, data.size);
        if (put < 0 && errno != EINTR) {
            return errno;
        }
        data = ud_str_from(data, put > 0 ? (size_t)put : 0);
    }
    return 0;
}

static int close_after(int fd, int error)
{
    return close(fd) != 0 && !error ? errno : error;
}

int ud_system_write_beside(struct ud_arena *arena, const char **temporary, const char *path,
                           ud_str data)
{
    struct ud_buf name = {.arena = arena};
    ud_buf_printf(&name, "%.*s.udcompose-XXXXXX", folder_length(path), path);
    ud_buf_str(&name);
    int fd = mkstemp(name.data);
    if (fd < 0) {
        return errno;
    }
    struct stat old;
    int error = write_all(fd, data);
    if (!error && stat(path, &old) == 0) {
        /* Only root may give a file away; anyone else keeps it, as an editor would. */
        if ((fchown(fd, old.st_uid, old.st_gid) != 0 && errno == EIO) ||
            fchmod(fd, old.st_mode & 0777) != 0) {
            error = errno;
        }
    }
    if (!error && fsync(fd) != 0 && errno != EINVAL) {
        error = errno;
    }
    error = close_after(fd, error);
    if (error) {
        unlink(name.data);
    } else {
        *temporary = name.data;
    }
    return error;
}

int ud_system_write_special(struct ud_arena *arena, const char *path, ud_str data)
{
    (void)arena;
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd < 0 ? errno : close_after(fd, write_all(fd, data));
}

int ud_system_link(const char *path, const char *other)
{
    return linkat(AT_FDCWD, path, AT_FDCWD, other, 0) == 0 ? 0 : errno;
}

int ud_system_replace(const char *temporary, const char *path)
{
    return rename(temporary, path) == 0 ? 0 : errno;
}

void ud_system_remove(const char *path)
{
    unlink(path);
}

void ud_system_remove_directory(const char *path)
{
    rmdir(path);
}

int ud_system_make_directory(struct ud_arena *arena, const char *path)
{
    (void)arena;
    return mkdir(path, 0700) == 0 ? 0 : errno;
}

const char *ud_system_getenv(struct ud_arena *arena, const char *name)
{
    const char *text = getenv(name);
    return text ? ud_cstr(arena, ud_str_of(text)) : NULL;
}

const char *ud_system_error_text(struct ud_arena *arena, int error)
{
    char text[128];
    if (strerror_r(error, text, sizeof text) != 0) {
        return ud_format(arena, "error %d", error);
    }
    return ud_cstr(arena, ud_str_of(text));
}

bool ud_system_is_separator(char c)
{
    return c == '/';
}

bool ud_system_is_absolute(const char *path)
{
    return path[0] == '/';
}
