/* A part and a document, as every check sees them: planned, filled, or read back. */
#ifndef UD_MODEL_PART_H
#define UD_MODEL_PART_H

#include "model/kind.h"

struct ud_commands;
struct ud_launcher;

struct ud_part {
    ud_slot slot;
    const char *type; /* as written, parameters too */
    const char *name; /* NULL: none */
    const char *merge_type;
    const struct ud_part_kind *declared; /* what `type` says */
    /* What the reader takes it for, once it has seen the first line. */
    const struct ud_part_kind *kind;
    /* The decoded content. It is empty, and only names the part, while `deferred`. */
    struct ud_source *source;
    /* The planned text of a part that filling has changed; else NULL. */
    struct ud_source *unfilled;
    /* Where the layout or the MIME header gives each; always set. */
    struct ud_place type_at;
    struct ud_place name_at;
    struct ud_place merge_type_at;
    bool generated;    /* from the cluster inputs */
    bool ready_made;   /* from a `template` */
    bool offloaded;    /* the user data will only fetch it */
    bool deferred;     /* the whole content is a value that is not here yet */
    bool placeholders; /* "<ud:" in the text is a placeholder that is not filled yet */
    bool verbatim;     /* sent as 7bit whatever it holds */
    /* Set by its target's rules: only a part handler could take its type. */
    bool needs_handler;

    /* Set by ud_part_parse(), for the kinds that are YAML, JSON or TOML. */
    struct ud_tree *tree;
    /* The programs that it runs, kept once they are found. */
    struct ud_commands *commands;
};

struct ud_document {
    UD_VEC(struct ud_part *) parts;
    const struct ud_launcher *via; /* NULL: nobody has said */
    /* The cluster that it is checked against, as a map of name, endpoint, ca and cidr; or NULL. */
    const struct ud_node *cluster;
    /* The kubelet settings that its launcher is given, as a map, if its host tells; or NULL. */
    const struct ud_node *launcher_kubelet;
    /* For a finding about the whole. */
    struct ud_place at;
    /* It was read back from user data, so slots mean nothing. */
    bool finished;
    /* It is some parts of a larger whole; only the rules for single parts are applied. */
    bool fragment;
    /* It is one file given to `check`, which may be sent as it is spelt. */
    bool lone_file;
    /* Nobody named the target; it was told from the content. */
    bool guessed;
    /* The layout asks for the script to run at every boot. */
    bool persist;
    /* It was read back, and the strict reader of its target cannot split or decode it. */
    bool unsplit;
    /* For a target that merges its parts: the merge, kept from checking for framing. */
    void *merged;
};

const char *ud_slot_name(ud_slot slot);

/* A part of `type` with this content: sets both kinds, and the places to the content's start. */
struct ud_part *ud_part_new(struct ud_arena *arena, struct ud_source *source, const char *type);
/* Its file or label; for content written in a manifest, the line too. */
const char *ud_part_label(struct ud_arena *arena, const struct ud_part *part);
/* The type that its reader takes it for, in lower case and without parameters. */
const char *ud_type_as_read(struct ud_arena *arena, const struct ud_part *part);
/* Reads the tree once, as the part's reader would, and reports its syntax. */
void ud_part_parse(struct ud_cx *cx, struct ud_part *part);
/* Its first document if that is a map; else NULL. */
struct ud_node *ud_part_map(const struct ud_part *part);

bool ud_has_generated_part(const struct ud_document *document);
/* Its parts are copies too, which share their sources and trees. */
struct ud_document *ud_document_copy(struct ud_arena *arena, const struct ud_document *document);

#endif
