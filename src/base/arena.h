/* One arena owns all the memory of a piece of work, so error paths free nothing.
 *
 * Allocation never returns NULL: it jumps back to ud_arena_guard(). Code that holds anything
 * outside the arena (a parser, a descriptor) across an allocation registers a cleanup. */
#ifndef UD_BASE_ARENA_H
#define UD_BASE_ARENA_H

#include "base/str.h"

#include <setjmp.h>

struct ud_block;

/* Lives on its owner's stack, between ud_cleanup_push() and ud_cleanup_pop(). */
struct ud_cleanup {
    void (*run)(void *data);
    void *data;
    struct ud_cleanup *outer;
};

/* All zero is an empty arena. */
struct ud_arena {
    struct ud_block *blocks;
    char *next;
    size_t left;
    size_t chunk_size;
    jmp_buf *escape;
    struct ud_cleanup *cleanups;
    /* Of a scratch arena: the one that has the guard and the cleanups. */
    struct ud_arena *root;
};

/* Memory for one step of long work, such as one group of thousands. Nothing that outlasts the step
 * may point into it. Lives on its owner's stack. */
struct ud_scratch {
    struct ud_arena arena;
    struct ud_cleanup cleanup;
};

void ud_arena_free(struct ud_arena *arena);
/* Runs `work`; false if memory ran out. Guards do not nest. */
bool ud_arena_guard(struct ud_arena *arena, void (*work)(void *data), void *data);
/* Runs the cleanups and leaves through the guard; for when a library reports no memory. */
_Noreturn void ud_arena_fail(struct ud_arena *arena);

void ud_cleanup_push(struct ud_arena *arena, struct ud_cleanup *cleanup, void (*run)(void *data),
                     void *data);
/* Runs and forgets the cleanup pushed last. */
void ud_cleanup_pop(struct ud_arena *arena);

/* Freed by ud_scratch_close(), or when memory runs out in it or in `outer`. */
struct ud_arena *ud_scratch_open(struct ud_scratch *scratch, struct ud_arena *outer);
void ud_scratch_close(struct ud_scratch *scratch);
/* The arena that outlasts every scratch one; `arena` itself unless that is scratch. */
struct ud_arena *ud_arena_root(struct ud_arena *arena);

/* Zeroed. */
void *ud_alloc(struct ud_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
/* Not zeroed past `old_size`, which must be the size that `old` (NULL: none) was given. */
void *ud_resize(struct ud_arena *arena, void *old, size_t old_size, size_t new_size)
    __attribute__((returns_nonnull));
/* Both end the copy with a NUL. */
ud_str ud_str_copy(struct ud_arena *arena, ud_str text);
const char *ud_cstr(struct ud_arena *arena, ud_str text);
/* NULL gives NULL. */
const char *ud_cstr_copy(struct ud_arena *arena, const char *text);

#define UD_NEW(arena, type) ((type *)ud_alloc((arena), 1, sizeof(type)))
#define UD_NEW_ARRAY(arena, type, count) ((type *)ud_alloc((arena), (count), sizeof(type)))

/* A growing array; all zero is empty. Pushing may move the items. */
// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type, and `name` is declared.
#define UD_VEC(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t room;                                                                               \
    }

/* Loops that give `name` each item of a vector, or its address. The body may push to `vec`, which
 * is evaluated at each turn. NAME_index counts the turns from 0. */
#define UD_EACH(type, name, vec) UD_LOOP(type, name, (vec).count, (vec).items[name##_index])
#define UD_EACH_AT(type, name, vec) UD_LOOP(type, name, (vec).count, &(vec).items[name##_index])

/* The outer loop runs once, and only declares the index; break and continue act on the inner. */
#define UD_LOOP(type, name, count, item)                                                           \
    for (size_t name##_index = 0, name##_once = 1; name##_once; name##_once = 0)                   \
        for (type name; name##_index < (count) && ((name = (item)), true); name##_index++)
// NOLINTEND(bugprone-macro-parentheses)

/* Evaluates `vec` several times. The item must not itself push to `vec`. */
#define UD_PUSH(arena, vec, ...)                                                                   \
    ((vec).items =                                                                                 \
         ud_vec_make_room((arena), (vec).items, (vec).count, &(vec).room, sizeof *(vec).items),    \
     (vec).items[(vec).count] = (__VA_ARGS__), (void)(vec).count++)

void *ud_vec_make_room(struct ud_arena *arena, void *items, size_t count, size_t *room,
                       size_t item_size) __attribute__((returns_nonnull));

#endif
