#include "format/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

enum { LEVEL = 9, RAW_WINDOW = -15, MEMORY_LEVEL = 8, SAMPLE_WORDS = 400 };

static void put_little_endian(struct ud_buf *out, uLong number)
{
    for (unsigned shift = 0; shift < 32; shift += 8) {
        ud_buf_putc(out, (char)(number >> shift & 0xFF));
    }
}

static uLong checksum(ud_str bytes)
{
    return crc32(0, (const Bytef *)bytes.data, (uInt)bytes.size);
}

static void end_stream(void *stream)
{
    deflateEnd(stream);
}

ud_str ud_gzip(struct ud_arena *arena, ud_str bytes)
{
    /* zlib's own header names the operating system, so this one is written by hand. */
    struct ud_buf out = {.arena = arena};
    ud_buf_add(&out, UD_STR("\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\xff"));

    z_stream stream = {.next_in = (const Bytef *)bytes.data, .avail_in = (uInt)bytes.size};
    if (deflateInit2(&stream, LEVEL, Z_DEFLATED, RAW_WINDOW, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) !=
        Z_OK) {
        ud_arena_fail(arena);
    }
    struct ud_cleanup cleanup;
    ud_cleanup_push(arena, &cleanup, end_stream, &stream);
    stream.avail_out = (uInt)deflateBound(&stream, (uLong)bytes.size);
    stream.next_out = (Bytef *)ud_buf_reserve(&out, stream.avail_out + 8U);
    if (deflate(&stream, Z_FINISH) != Z_STREAM_END) {
        ud_arena_fail(arena);
    }
    out.size += stream.total_out;
    ud_cleanup_pop(arena);

    put_little_endian(&out, checksum(bytes));
    put_little_endian(&out, (uLong)bytes.size);
    return ud_buf_str(&out);
}

bool ud_gzip_is_reference(struct ud_arena *arena)
{
    /* Short, overlapping repeats, on which match finders disagree. */
    static const char *const words[] = {"kube",   "let ",  "node", "adm\n", "con", "fig",
                                        "tainer", "d: ",   "  ",   "--",    "max", "=1",
                                        "pods",   "/etc/", "e",    "on"};
    struct ud_buf sample = {.arena = arena};
    uint32_t state = 1;
    for (int i = 0; i < SAMPLE_WORDS; i++) {
        state = state * 1664525U + 1013904223U;
        ud_buf_puts(&sample, words[state >> 28]);
    }
    return checksum(ud_gzip(arena, ud_buf_str(&sample))) == 0x35ced309UL;
}
