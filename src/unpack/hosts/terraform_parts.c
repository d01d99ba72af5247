/* Frames the parts that Terraform source spells as the provider cloudinit does. The MIME is made of
 * pieces, so that the branches of its parts are written out like any others. */
#include "unpack/hosts/terraform.h"

#define BOUNDARY "MIMEBOUNDARY"

static void add_text(struct ud_framing *mime, size_t at, const char *text)
{
    UD_PUSH(mime->arena, mime->pieces.list,
            (struct ud_piece){UD_PIECE_TEXT, ud_at(mime->source, at), ud_str_of(text)});
}

static void add_boundary(struct ud_framing *mime, size_t at)
{
    if (mime->count++ == 0) {
        add_text(mime, at, "Content-Type: multipart/mixed; boundary=\"" BOUNDARY "\"\n");
        add_text(mime, at, "MIME-Version: 1.0\n");
    }
    add_text(mime, at, "\n--" BOUNDARY "\n");
}

/* The value of `given` (NULL: nothing) between `before` and `after`. */
static void add_header(struct ud_framing *mime, const struct ud_hcl_entry *given,
                       const char *before, const char *after)
{
    if (!given) {
        return;
    }
    const char *value = ud_hcl_string(mime->arena, given);
    add_text(mime, given->start, before);
    if (value) {
        add_text(mime, given->start, value);
    } else {
        ud_pieces_add(mime->arena, &mime->pieces, UD_PIECE_PENDING, mime->source, given->start,
                      given->end);
    }
    add_text(mime, given->start, after);
}

void ud_frame_part(struct ud_framing *mime, size_t number, const struct ud_hcl_entry *entry,
                   const struct ud_pieces *content)
{
    while (mime->count < number) {
        add_boundary(mime, entry->start);
        add_text(mime, entry->start, "Content-Type: text/plain\n\n");
    }
    add_boundary(mime, entry->start);
    const struct ud_hcl_entry *type = ud_hcl_get(entry->in, "content_type");
    add_text(mime, entry->start, ud_text_if(!type, "Content-Type: text/plain\n"));
    add_header(mime, type, "Content-Type: ", "\n");
    add_header(mime, ud_hcl_get(entry->in, "filename"),
               "Content-Disposition: attachment; filename=\"", "\"\n");
    add_header(mime, ud_hcl_get(entry->in, "merge_type"), "X-Merge-Type: ", "\n");
    add_text(mime, entry->start, "\n");
    ud_pieces_add_all(mime->arena, &mime->pieces, content);
    mime->known++;
}

struct ud_pieces ud_frame_finish(struct ud_framing *mime, size_t at)
{
    add_text(mime, at, "\n--" BOUNDARY "--\n");
    struct ud_pieces pieces = mime->pieces;
    *mime = (struct ud_framing){.arena = mime->arena, .source = mime->source};
    return pieces;
}
