/* A text that its host puts together later, of known pieces, unknown ones and branches. */
#ifndef UD_UNPACK_HOSTS_PIECES_H
#define UD_UNPACK_HOSTS_PIECES_H

#include "unpack/hosts/host.h"

enum ud_piece_kind {
    /* `text` stands at `at` as it is. */
    UD_PIECE_COPY,
    /* `text` is what the bytes at `at` mean, as for an escape. */
    UD_PIECE_TEXT,
    /* `text` spells an expression. */
    UD_PIECE_PENDING,
    /* `text` spells a condition. Each has an END, and at most one ELSE before that. */
    UD_PIECE_IF,
    UD_PIECE_ELSE,
    UD_PIECE_END,
};

struct ud_piece {
    enum ud_piece_kind kind;
    struct ud_place at;
    ud_str text;
};

struct ud_pieces {
    UD_VEC(struct ud_piece) list;
};

/* Adds the bytes of `source` from `start` to `end`. */
void ud_pieces_add(struct ud_arena *arena, struct ud_pieces *pieces, enum ud_piece_kind kind,
                   struct ud_source *source, size_t start, size_t end);
void ud_pieces_add_all(struct ud_arena *arena, struct ud_pieces *pieces,
                       const struct ud_pieces *more);

/* Sets the source of `hosted`, and its alternatives, so that each branch stands in one of them.
 * If no branch has known text, the document is unknown. `*written` sums the sizes for one
 * host. False after a limit. */
bool ud_pieces_render(struct ud_cx *cx, const struct ud_pieces *pieces, struct ud_hosted *hosted,
                      size_t *written);

/* How much a text says for itself, where its host does not say that it is user data. */
enum ud_look {
    UD_LOOKS_UNMARKED,
    /* It would do as user data, as any script would. */
    UD_LOOKS_POSSIBLE,
    UD_LOOKS_CERTAIN,
};

/* The surest look of the source of `hosted` and its alternatives. */
enum ud_look ud_hosted_look(struct ud_cx *cx, const struct ud_hosted *hosted);

/* Adds the documents of the Kubernetes objects that the texts of `outer` spell; false if they spell
 * none. Reports nothing. */
bool ud_add_manifests(struct ud_cx *cx, const struct ud_hosted *outer,
                      struct ud_hosted_list *found);

#endif
