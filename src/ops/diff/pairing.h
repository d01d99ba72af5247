/* Which part of one document became which part of another. */
#ifndef UD_OPS_DIFF_PAIRING_H
#define UD_OPS_DIFF_PAIRING_H

#include "model/part.h"

struct ud_link {
    size_t other; /* the index in the other document; UD_NOT_FOUND: added or removed */
    bool moved;   /* it changed places with others, rather than being pushed along by them */
    bool guessed; /* only its kind and its place speak for the pair */
};

/* A link for each part of each document. */
struct ud_pairing {
    struct ud_link *before;
    struct ud_link *after;
};

struct ud_pairing ud_pair_parts(struct ud_arena *arena, const struct ud_document *before,
                                const struct ud_document *after);

#define UD_WORD_ENDS UD_SPACES "\"'=:"

/* Takes the next word off `*rest`: a run without any of those. */
bool ud_next_word(ud_str *word, ud_str *rest);

#endif
