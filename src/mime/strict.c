#include "mime/strict.h"

struct judge {
    struct ud_cx *cx;
    const struct ud_mime *root;
    const char *reader;
    bool accepted;
};

static void refuse(struct judge *judge, struct ud_place at, const char *fault)
{
    judge->accepted = false;
    ud_error(judge->cx, at, UD_CODE("broken-mime"), "%s, so %s rejects the whole document", fault,
             judge->reader);
}

/* The document's own header lines need only a colon; those of a part, a proper name too. */
static bool is_header_line(ud_str line, bool in_part)
{
    size_t colon = ud_is_one_of(line.data[0], " \t") ? 0 : ud_str_find_char(line, 0, ':');
    for (size_t at = 0; in_part && colon != UD_NOT_FOUND && at < line.size; at++) {
        char c = line.data[at];
        bool control = ((unsigned char)c < ' ' && c != '\t') || c == 0x7F;
        if (control || (at < colon && c != ' ' && !ud_is_token_character(c))) {
            return false;
        }
    }
    return colon != UD_NOT_FOUND && !(in_part && line.data[0] == ':');
}

/* Go reads on to an empty line, and takes a second boundary line in a row for a header. */
static size_t find_stray_line(const struct ud_mime *entity, bool in_part)
{
    ud_str text = entity->source->text;
    size_t start = in_part ? ud_mime_next_line(text, entity->whole.start) : entity->headers.start;
    ud_str rest = ud_str_slice(text, start, entity->whole.end);
    for (ud_str line; ud_str_next_line(&line, &rest);) {
        size_t at = (size_t)(line.data - text.data);
        line.size -= ud_str_ends(line, "\r");
        if (line.size == 0) {
            return UD_NOT_FOUND;
        }
        if ((at == start && ud_is_space(line.data[0])) || !is_header_line(line, in_part)) {
            return at;
        }
    }
    return entity->whole.end < text.size ? entity->whole.end : UD_NOT_FOUND;
}

static void check_headers(struct judge *judge, const struct ud_mime *entity)
{
    struct ud_cx *cx = judge->cx;
    size_t stray = find_stray_line(entity, entity != judge->root);
    if (stray < entity->headers.start) {
        refuse(judge, ud_at(entity->source, stray), "this boundary line directly follows another");
        ud_help(cx, "remove the one before it");
    } else if (stray != UD_NOT_FOUND) {
        refuse(judge, ud_entity_place(cx->arena, entity, stray),
               "this line stands among the headers and is not a valid one");
        ud_help(cx, "put an empty line after the last header, and write each as Name: value");
    }
    const char *fault = ud_content_type_fault(cx->arena, entity->type.value);
    if (fault && entity->type.value.size > 0) {
        refuse(judge, ud_entity_place(cx->arena, entity, entity->type.at),
               ud_format(cx->arena, "the Content-Type %s", fault));
        ud_help(cx, "write it as: Content-Type: type/subtype; name=\"value\"");
    }
}

static ud_str line_end_of(ud_str text, size_t at)
{
    return ud_str_slice(text, ud_mime_line_end(text, at), ud_mime_next_line(text, at));
}

/* The first boundary line decides which line end all the others have before and after them. */
static bool has_line_ends(ud_str text, size_t at, ud_str wanted)
{
    ud_str after = line_end_of(text, at);
    return ud_str_ends(ud_str_slice(text, 0, at), wanted.size == 2 ? "\r\n" : "\n") &&
           (after.size == 0 || ud_str_equal(after, wanted));
}

/* Go ends a part at the boundary if a blank or "--" follows, whatever comes after that. */
static bool ends_part(ud_str text, size_t at, ud_str boundary)
{
    ud_str rest = ud_str_from(text, at + 2 + boundary.size);
    return ud_is_one_of(ud_str_at(rest, 0), " \t") || ud_str_starts(rest, "--");
}

static void check_boundaries(struct judge *judge, const struct ud_mime *root)
{
    ud_str text = root->source->text;
    size_t at = root->children.items[0]->whole.start;
    size_t last = at;
    ud_str line_end = line_end_of(text, at);
    while (last != root->close &&
           (at = ud_mime_find_dashes(text, at + 1, root->boundary)) != UD_NOT_FOUND) {
        bool delimiter = ud_mime_delimiter(text, at, root->boundary) != UD_DELIMITER_NONE;
        if (!delimiter && ends_part(text, at, root->boundary)) {
            refuse(judge, ud_at(root->source, at), "this boundary line has other text on it");
            ud_help(judge->cx, "leave only the boundary, with -- after the last one");
            return;
        }
        if (delimiter && !has_line_ends(text, at, line_end)) {
            judge->accepted = false;
            ud_error(judge->cx, ud_at(root->source, at), UD_CODE("broken-mime"),
                     "the boundary lines mix LF and CRLF, so %s cannot split the document here",
                     judge->reader);
            ud_help(judge->cx, "end this line and the one before it with %s, as the first boundary",
                    line_end.size == 2 ? "CRLF" : "LF");
            return;
        }
        if (delimiter) {
            last = at;
        }
    }
    /* The end of the text where a part's headers would be passes for the end of the parts. */
    bool open_end = ud_mime_next_line(text, last) == text.size && ud_str_ends(text, "\n");
    if (ud_mime_delimiter(text, last, root->boundary) != UD_DELIMITER_CLOSE && !open_end) {
        refuse(judge, ud_entity_end(root), "the closing boundary is missing");
        ud_help(judge->cx, "if nothing is cut off, end with the boundary between -- and --");
    }
}

/* Python drops the blanks at the end of the boundary, and Go wants them on every boundary line. */
static void check_padded_boundary(struct judge *judge, const struct ud_mime *root, ud_str boundary)
{
    struct ud_cx *cx = judge->cx;
    ud_str text = root->source->text;
    size_t first = root->children.items[0]->whole.start;
    const char *closing = ud_format(cx->arena, "\n--%s--", ud_cstr(cx->arena, boundary));
    if (ud_mime_find_dashes(text, first, boundary) != first || !ud_str_contains(text, closing)) {
        refuse(judge, ud_at(root->source, root->type.at),
               "the boundary ends in a blank that its lines lack");
        ud_help(cx, "remove the blank before the closing quote");
    }
}

struct ud_mime *ud_mime_read_strictly(struct ud_arena *arena, const struct ud_mime *part)
{
    if (part->body.start != part->headers.end || find_stray_line(part, true) != UD_NOT_FOUND) {
        return NULL;
    }
    ud_str text = ud_str_slice(part->source->text, 0, part->body.end);
    struct ud_mime *copy = UD_NEW(arena, struct ud_mime);
    *copy = *part;
    while (ud_mime_line_end(text, copy->headers.end) > copy->headers.end) {
        copy->headers.end = ud_mime_next_line(text, copy->headers.end);
    }
    copy->body.start = ud_mime_next_line(text, copy->headers.end);
    copy->type = ud_mime_header(arena, copy, "Content-Type");
    return copy;
}

bool ud_mime_check_strictly(struct ud_cx *cx, const struct ud_mime *root, const char *reader)
{
    struct judge judge = {.cx = cx, .root = root, .reader = reader, .accepted = true};
    size_t first = root->children.items[0]->whole.start;
    if (ud_str_at(root->source->text, first - 1) != '\n') {
        refuse(&judge, ud_at(root->source, first), "a lone CR ends the line before this boundary");
        ud_help(cx, "save the document with LF or CRLF line ends");
        return false;
    }
    check_headers(&judge, root);
    UD_EACH (const struct ud_mime *, part, root->children) {
        check_headers(&judge, part);
    }
    ud_str boundary = ud_header_parameter(cx->arena, root->type.value, "boundary");
    if (boundary.size > root->boundary.size) {
        check_padded_boundary(&judge, root, boundary);
    } else {
        check_boundaries(&judge, root);
    }
    return judge.accepted;
}
