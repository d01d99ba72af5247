/* As much of HCL as tells where each text stands and what it is made of. Nothing is evaluated, and
 * only brackets, quotes and directives must be right. */
#ifndef UD_UNPACK_HOSTS_HCL_H
#define UD_UNPACK_HOSTS_HCL_H

#include "unpack/hosts/pieces.h"

#define UD_HCL_NAME_LETTERS UD_NAME_LETTERS "-"

struct ud_hcl_entry;

/* Round or square brackets, as seen from one argument or item. */
struct ud_hcl_call {
    /* Of the function; empty for mere parentheses, and "[" for a list or an index. */
    ud_str name;
    size_t argument;
    const struct ud_hcl_call *outer;
};

/* What stands in braces. */
struct ud_hcl_body {
    struct ud_hcl_entry *owner; /* NULL: the file */
    const struct ud_hcl_call *call;
    UD_VEC(struct ud_hcl_entry *) entries;
    struct ud_table keys;
};

/* A block, an attribute, or an entry of an object. */
struct ud_hcl_entry {
    ud_str key; /* empty for a value that stands alone */
    ud_str labels[2];
    size_t start;
    size_t end;
    ud_str value; /* as it is spelt */
    struct ud_hcl_body *in;
    /* Of a block; and how many blocks of its type come before it. */
    struct ud_hcl_body *body;
    size_t number;
};

/* A quoted text or here-document that is not inside another. */
struct ud_hcl_text {
    const struct ud_hcl_entry *entry;
    const struct ud_hcl_call *call;
    size_t start;
    size_t end;
    bool quoted;
    struct ud_pieces pieces;
};

struct ud_hcl {
    struct ud_cx *cx;
    struct ud_source *source;
    /* It is what Terraform prints, where "${" and "%{" mean nothing. */
    bool printed;

    struct ud_hcl_body root;
    UD_VEC(struct ud_hcl_text) texts;

    size_t at;
    size_t depth;
    size_t nodes;
    size_t interpolations;
};

/* Each is false after one error. The first fills `root` and `texts`; the second reads the whole
 * source as templatefile() does. */
bool ud_hcl_read(struct ud_hcl *hcl);
bool ud_hcl_read_template(struct ud_hcl *hcl, struct ud_pieces *pieces);

/* The type of the block that the source starts with; empty if it starts otherwise. */
ud_str ud_hcl_first_block(struct ud_hcl *hcl);

/* The last entry of that key in `body` (NULL too), or NULL. */
const struct ud_hcl_entry *ud_hcl_get(const struct ud_hcl_body *body, const char *key);
/* The value of `entry` (NULL too) if that is a quoted text with nothing to work out; else NULL. */
const char *ud_hcl_string(struct ud_arena *arena, const struct ud_hcl_entry *entry);

/* The entry of the file that `entry` is, or stands in. */
const struct ud_hcl_entry *ud_hcl_block_of(const struct ud_hcl_entry *entry);
/* The keys that lead from inside `from` (NULL: the file) to `entry`, as "a.b". Safe to print. */
const char *ud_hcl_path(struct ud_arena *arena, const struct ud_hcl_entry *entry,
                        const struct ud_hcl_entry *from);

/* Between the two readers. */

bool ud_hcl_fail(struct ud_hcl *hcl, size_t at, const char *problem, const char *help);
/* Counts a piece or an entry, and is false past the limit. */
bool ud_hcl_count(struct ud_hcl *hcl);
/* From the "{" at `at` to past its "}". */
bool ud_hcl_skip_interpolation(struct ud_hcl *hcl);
/* From the quote or "<<" at `at` to past the text's end. */
bool ud_hcl_read_text(struct ud_hcl *hcl, struct ud_pieces *pieces);

#endif
