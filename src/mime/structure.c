#include "mime/structure.h"

struct walk {
    struct ud_cx *cx;
    bool (*is_content)(ud_str text);
    /* Entities up to this depth have been refused by a stricter reader, which said why. */
    int refused_depth;
};

static void report_no_parts(struct ud_cx *cx, const struct ud_mime *entity, bool outermost)
{
    struct ud_place at = ud_at(entity->source, entity->type.at);
    const char *fault = "this multipart names no boundary";
    if (entity->boundary.data) {
        fault = "no line opens a part with this multipart's boundary";
    }
    if (outermost) {
        ud_fatal(cx, at, UD_CODE("broken-mime"), "%s, so it has no parts", fault);
    } else {
        ud_error(cx, at, UD_CODE("broken-mime"), "%s, so all that it holds is lost", fault);
    }
    ud_help(cx, "give it boundary=\"B\", a line --B before each part and --B-- after the last, "
                "none of them indented");
}

static bool ends_inside_part(const struct ud_mime *entity)
{
    const struct ud_mime *last = entity->children.items[entity->children.count - 1];
    return entity->close == UD_NOT_FOUND && last->headers.start < last->whole.end;
}

bool ud_check_readable(struct ud_cx *cx, const struct ud_mime *entity)
{
    size_t errors = cx->findings->errors;
    if (entity->children.count == 0) {
        ud_str preamble = ud_str_slice(entity->source->text, entity->body.start, entity->close);
        if (entity->close == UD_NOT_FOUND || !ud_str_is_blank(preamble)) {
            report_no_parts(cx, entity, true);
        }
    } else if (ends_inside_part(entity) && !ud_str_ends(entity->source->text, "\n")) {
        ud_error(cx, ud_entity_end(entity), UD_CODE("cut-off"),
                 "the document is cut off: it ends in the middle of a line, with no closing "
                 "boundary");
        ud_help(cx, "fetch the whole of it again, or read what is there with --allow cut-off");
    }
    return cx->findings->errors == errors;
}

void ud_warn_unclosed(struct ud_cx *cx, const struct ud_mime *entity)
{
    if (entity->children.count > 0 && ends_inside_part(entity)) {
        ud_warning(cx, ud_entity_end(entity), UD_CODE("unclosed-mime"),
                   "the closing boundary is missing, so the last part may be cut off");
        ud_help(cx, "if nothing is cut off, end with the boundary between -- and --");
    }
}

/* Text outside the parts is a comment to every reader; this tells when it was meant as more. */
static void check_outside(const struct walk *walk, const struct ud_mime *entity, size_t start,
                          size_t end, const char *where)
{
    struct ud_cx *cx = walk->cx;
    ud_str text = ud_str_trim_start(ud_str_slice(entity->source->text, start, end));
    if (walk->is_content(text) || ud_str_find_nocase(text, 0, "Content-Type:") != UD_NOT_FOUND) {
        ud_error(cx, ud_at(entity->source, end - text.size), UD_CODE("outside-parts"),
                 "this stands %s, where every reader discards it", where);
        ud_help(cx, "start each part with a boundary line; only the last ends in --");
    }
}

/* A last line that is nearly the closing boundary becomes a line of the last part. */
static bool check_near_close(struct ud_cx *cx, const struct ud_mime *entity)
{
    struct ud_place at = ud_entity_end(entity);
    ud_str text = ud_str_slice(entity->source->text, 0, at.offset);
    at.offset = ud_line_start(text, at.offset);
    ud_str line = ud_str_trim_start(ud_str_from(text, at.offset));
    if (ud_mime_find_dashes(line, 0, entity->boundary) != 0) {
        return false;
    }
    ud_error(cx, at, UD_CODE("broken-mime"),
             "this is not quite the closing boundary, so it becomes a line of the last part");
    ud_help(cx, "leave only the boundary between -- and --, not indented");
    return true;
}

static void check_multipart(struct walk *walk, const struct ud_mime *entity, int depth)
{
    struct ud_cx *cx = walk->cx;
    if (entity->children.count == 0 && entity->close == UD_NOT_FOUND) {
        report_no_parts(cx, entity, false);
        return;
    }
    size_t first = entity->children.count ? entity->children.items[0]->whole.start : entity->close;
    check_outside(walk, entity, entity->body.start, first, "before the first boundary");
    if (entity->close != UD_NOT_FOUND) {
        check_outside(walk, entity, ud_mime_next_line(entity->source->text, entity->close),
                      entity->body.end, "after the closing boundary");
    } else if (depth >= walk->refused_depth && ends_inside_part(entity) &&
               !check_near_close(cx, entity)) {
        ud_warn_unclosed(cx, entity);
    }
}

/* MIME's own headers all have a dash in their names, and YAML's keys mostly have none. */
static size_t find_swallowed_line(const struct ud_mime *entity)
{
    ud_str text = ud_str_slice(entity->source->text, 0, entity->headers.end);
    for (size_t at = entity->headers.start; at < text.size; at = ud_mime_next_line(text, at)) {
        ud_str name = ud_str_before(ud_str_slice(text, at, ud_mime_line_end(text, at)), ':');
        if (ud_str_at(name, 0) >= 'a' && !ud_str_contains(name, "-")) {
            return at;
        }
    }
    return UD_NOT_FOUND;
}

static void check_headers(struct walk *walk, const struct ud_mime *entity, int depth)
{
    struct ud_cx *cx = walk->cx;
    if (depth <= walk->refused_depth) {
        return;
    }
    size_t swallowed = find_swallowed_line(entity);
    if (swallowed != UD_NOT_FOUND && !entity->multipart) {
        ud_error(cx, ud_entity_place(cx->arena, entity, swallowed), UD_CODE("broken-mime"),
                 "no empty line ends the headers, so the content from here is lost among them");
        ud_help(cx, "put an empty line after the last header");
    } else if (entity->body.start == entity->headers.end && entity->body.start < entity->body.end) {
        ud_warning(
            cx, ud_entity_place(cx->arena, entity, entity->body.start), UD_CODE("broken-mime"),
            "no empty line ends the headers before this line, which not every reader accepts");
        ud_help(cx, "put an empty line after the last header");
    }
}

static void check_entity(struct walk *walk, const struct ud_mime *entity, int depth)
{
    check_headers(walk, entity, depth);
    if (entity->multipart) {
        check_multipart(walk, entity, depth);
    }
    UD_EACH (const struct ud_mime *, child, entity->children) {
        check_entity(walk, child, depth + 1);
    }
}

void ud_mime_check_structure(struct ud_cx *cx, const struct ud_mime *root, bool refused,
                             bool (*is_content)(ud_str text))
{
    struct walk walk = {.cx = cx, .is_content = is_content, .refused_depth = refused ? 1 : -1};
    check_entity(&walk, root, 0);
}
