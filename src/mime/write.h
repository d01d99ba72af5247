/* Writing multipart MIME, byte for byte as Terraform's cloudinit_config does. */
#ifndef UD_MIME_WRITE_H
#define UD_MIME_WRITE_H

#include "mime/header.h"

#define UD_DEFAULT_BOUNDARY "MIMEBOUNDARY"

struct ud_mime_out {
    const char *type;
    const char *name;       /* NULL: none */
    const char *merge_type; /* NULL: none */
    ud_str content;
    bool base64;
};

/* Whether each can be written as it is, and read back the same by Go and by Python. */
bool ud_mime_is_name(ud_str text);
bool ud_mime_is_boundary(ud_str text);

/* The default boundary, with the least suffix that no part clashes with if it needs one. */
const char *ud_mime_free_boundary(struct ud_arena *arena, const struct ud_mime_out *parts,
                                  size_t count);

/* One part, without the delimiter before it. */
void ud_mime_write_part(struct ud_buf *out, const struct ud_mime_out *part);
void ud_mime_write(struct ud_buf *out, const struct ud_mime_out *parts, size_t count,
                   const char *boundary);

#endif
