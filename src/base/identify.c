#include "base/identify.h"

#ifdef UD_HAVE_MAGIC

#include <magic.h>

enum { SAMPLE = 64 * 1024 };

#ifdef UD_EMBEDDED_MAGIC
extern const unsigned char ud_magic_database[];
extern const size_t ud_magic_database_size;

static int load(magic_t magic)
{
    void *buffer = (void *)ud_magic_database;
    size_t size = ud_magic_database_size;
    return magic_load_buffers(magic, &buffer, &size, 1);
}
#else
static int load(magic_t magic)
{
    return magic_load(magic, NULL);
}
#endif

static void close_magic(void *magic)
{
    magic_close(magic);
}

const char *ud_identify(struct ud_arena *arena, ud_str bytes)
{
    magic_t magic = magic_open(MAGIC_NO_CHECK_COMPRESS);
    if (!magic) {
        return NULL;
    }
    struct ud_cleanup cleanup;
    ud_cleanup_push(arena, &cleanup, close_magic, magic);
    bytes = ud_str_slice(bytes, 0, SAMPLE);
    const char *found = load(magic) == 0 ? magic_buffer(magic, bytes.data, bytes.size) : NULL;
    const char *name = NULL;
    if (found && strcmp(found, "data") != 0) {
        /* What follows the first comma can quote the file. */
        name = ud_cstr(arena, (ud_str){found, strcspn(found, ",")});
    }
    ud_cleanup_pop(arena);
    return name;
}

#else

const char *ud_identify(struct ud_arena *arena, ud_str bytes)
{
    (void)arena;
    (void)bytes;
    return NULL;
}

#endif
