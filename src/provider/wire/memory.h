/* Memory that lasts as long as one call. When there is none left, the provider exits. */
#ifndef TF_WIRE_MEMORY_H
#define TF_WIRE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define TF_COUNT(array) (sizeof(array) / sizeof *(array))

#ifdef __MINGW32__
#define TF_PRINTF(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#else
#define TF_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#endif

typedef struct {
    const char *data;
    size_t size;
} tf_bytes;

static inline tf_bytes tf_bytes_of(const char *text)
{
    return (tf_bytes){text, strlen(text)};
}

static inline bool tf_bytes_are(tf_bytes bytes, const char *text)
{
    return bytes.data && bytes.size == strlen(text) && memcmp(bytes.data, text, bytes.size) == 0;
}

static inline bool tf_starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Takes the first `size` bytes off `*rest`, if it has so many. */
static inline bool tf_take(tf_bytes *out, tf_bytes *rest, uint64_t size)
{
    if (size > rest->size) {
        return false;
    }
    *out = (tf_bytes){rest->data, (size_t)size};
    *rest = (tf_bytes){rest->data + size, rest->size - out->size};
    return true;
}

struct tf_arena {
    union tf_allocation *last;
};

_Noreturn void tf_out_of_memory(void);
/* Filled with zeros. */
void *tf_alloc(struct tf_arena *arena, size_t size);
void tf_arena_free(struct tf_arena *arena);
/* Each adds a NUL. */
tf_bytes tf_copy(struct tf_arena *arena, tf_bytes bytes);
char *tf_format(struct tf_arena *arena, const char *format, ...) TF_PRINTF(2);

/* Bytes that grow. Once any are added, a NUL follows them. */
struct tf_buf {
    struct tf_arena *arena;
    char *data;
    size_t size;
    size_t room;
};

void tf_add(struct tf_buf *buf, tf_bytes bytes);
void tf_add_text(struct tf_buf *buf, const char *text);
void tf_add_byte(struct tf_buf *buf, unsigned byte);

static inline tf_bytes tf_buf_bytes(const struct tf_buf *buf)
{
    return (tf_bytes){buf->data ? buf->data : "", buf->size};
}

#endif
