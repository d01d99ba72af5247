#include "mime/write.h"

#include "base/base64.h"
#include "base/table.h"
#include "mime/read.h"

enum { LONGEST_BOUNDARY = 70, LONGEST_SUFFIX = 9, FRAMING_PER_PART = 160 };

bool ud_mime_is_name(ud_str text)
{
    return ud_mime_is_header_text(text) && !ud_str_any_in(text, "\"\\");
}

bool ud_mime_is_boundary(ud_str text)
{
    return ud_is_made_of(text, UD_ALPHANUMERICS "'()+_,-./:=? ", LONGEST_BOUNDARY) &&
           !ud_str_ends(text, " ");
}

const char *ud_mime_free_boundary(struct ud_arena *arena, const struct ud_mime_out *parts,
                                  size_t count)
{
    /* Each start of a clashing line that a boundary could be. */
    struct ud_table taken = {0};
    for (size_t i = 0; i < count; i++) {
        ud_str content = parts[i].content;
        for (size_t at = 0;
             (at = ud_mime_find_dashes(content, at, UD_STR(UD_DEFAULT_BOUNDARY))) != UD_NOT_FOUND;
             at++) {
            ud_str line = ud_str_from(content, at + 2);
            size_t size = strlen(UD_DEFAULT_BOUNDARY);
            ud_table_add(arena, &taken, ud_str_slice(line, 0, size));
            for (size_t k = 1; k <= LONGEST_SUFFIX && ud_is_digit(ud_str_at(line, size + k)); k++) {
                ud_table_add(arena, &taken, ud_str_slice(line, 0, size + k + 1));
            }
        }
    }
    const char *boundary = UD_DEFAULT_BOUNDARY;
    for (size_t n = 1; ud_table_has(&taken, ud_str_of(boundary)); n++) {
        boundary = ud_format(arena, UD_DEFAULT_BOUNDARY "-%zu", n);
    }
    return boundary;
}

static void write_line(struct ud_buf *out, const char *start, const char *text, const char *end)
{
    if (text) {
        ud_buf_puts(out, start);
        ud_buf_puts(out, text);
        ud_buf_puts(out, end);
    }
}

void ud_mime_write_part(struct ud_buf *out, const struct ud_mime_out *part)
{
    write_line(out, "Content-Disposition: attachment; filename=\"", part->name, "\"\r\n");
    write_line(out, "Content-Transfer-Encoding: ", part->base64 ? "base64" : "7bit", "\r\n");
    write_line(out, "Content-Type: ", part->type, "\r\nMime-Version: 1.0\r\n");
    write_line(out, "X-Merge-Type: ", part->merge_type, "\r\n");
    ud_buf_puts(out, "\r\n");
    if (part->base64) {
        ud_base64_write_lines(out, part->content);
    } else {
        ud_buf_add(out, part->content);
    }
    ud_buf_puts(out, "\r\n");
}

void ud_mime_write(struct ud_buf *out, const struct ud_mime_out *parts, size_t count,
                   const char *boundary)
{
    size_t estimate = FRAMING_PER_PART;
    for (size_t i = 0; i < count; i++) {
        estimate += parts[i].content.size + FRAMING_PER_PART;
    }
    ud_buf_reserve(out, estimate);
    /* The provider ends its first line, and no other, with a bare LF. */
    write_line(out, "Content-Type: multipart/mixed; boundary=\"", boundary,
               "\"\nMIME-Version: 1.0\r\n\r\n");
    for (size_t i = 0; i < count; i++) {
        write_line(out, "--", boundary, "\r\n");
        ud_mime_write_part(out, &parts[i]);
    }
    write_line(out, "--", boundary, "--\r\n");
}
