/* The layout that `extract` or `migrate` makes: trying it out, and writing it to a folder. */
#ifndef UD_OPS_NEW_LAYOUT_H
#define UD_OPS_NEW_LAYOUT_H

#include "model/finished.h"
#include "ops/request.h"

struct ud_new_part {
    const char *file; /* a plain name that is safe on every system, and no other part's */
    ud_str content;
    ud_slot slot;
    /* The manifest's keys of the same names; NULL or false where left out. */
    const char *type;
    const char *name;
    const char *merge_type;
    bool literal;
    bool verbatim;
    /* In a migration, the part that it stands for. */
    const struct ud_part *from;
    /* It cannot be composed, so it is written, and not named in the manifest. */
    bool left_out;
};

struct ud_new_layout {
    /* The manifest's keys; NULL, 0 or false where left out. */
    const struct ud_target *target;
    const struct ud_launcher *via;
    unsigned kubernetes;
    struct ud_node *cluster;
    UD_VEC(struct ud_new_part) parts;
    const char *gzip;
    bool base64;
    const char *boundary;
    bool has_max_size;
    size_t max_size;
    UD_VEC(const char *) allow;
    /* Lines for the manifest, above "allow" and at its end; or NULL. */
    const char *allow_comment;
    const char *last_comment;

    /* It has no bytes to repeat, so it may take values and gzip. Its trials show no text. */
    bool migrated;
    /* Otherwise, those bytes. */
    ud_str original;
};

/* The layout that composes finished user data, with `allow` empty. Warns of what it cannot say. */
struct ud_new_layout ud_adopt(struct ud_cx *cx, const struct ud_unpacked *data);

/* A result within other work. ud_cleanup_pop() frees it. */
struct ud_trial {
    ud_result *result;
    ud_status status;
    struct ud_cleanup cleanup;
};

/* Plans `layout`, or with `render` composes it without values. */
void ud_trial_run(struct ud_arena *arena, struct ud_trial *trial, const ud_layout *layout,
                  bool render);
/* The same for a new layout, which is composed unless it needs values. */
void ud_try_layout(struct ud_arena *arena, struct ud_trial *trial,
                   const struct ud_new_layout *layout);
/* With its texts in `arena`, so that it outlasts a trial. */
ud_finding ud_finding_copy(struct ud_arena *arena, const ud_finding *finding);

struct ud_verdict {
    /* The first error that cannot be allowed; its code is NULL if there is none. */
    ud_finding obstacle;
    bool same_bytes;
    /* The names of the values that it needs, as a list. */
    struct ud_node *values;
};

/* Tries the layout, and allows its errors until no new one comes. */
struct ud_verdict ud_allow_errors(struct ud_arena *arena, struct ud_new_layout *layout);

/* Writes all the files or none. If it does, the result gets `fields` with their "files" set, and a
 * report that ends in `notes`. `done` is such as "written". */
void ud_write_layout(ud_result *result, const struct ud_request *request,
                     const struct ud_new_layout *layout, const char *done, ud_str notes,
                     struct ud_node *fields);

#endif
