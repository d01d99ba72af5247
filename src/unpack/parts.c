/* The second step of unpacking: from a document's text to its decoded parts. */
#include "base/base64.h"
#include "base/gzip.h"
#include "base/limits.h"
#include "file/identify.h"
#include "file/text.h"
#include "mime/sniff.h"
#include "mime/strict.h"
#include "mime/transfer.h"
#include "tree/placeholder.h"
#include "unpack/hosts/host.h"
#include "unpack/layers.h"

#define GZIP_TYPES                                                                                 \
    "application/gzip|application/gzip-compressed|application/gzipped|application/x-compress|"     \
    "application/x-compressed|application/x-gunzip|application/x-gzip|"                            \
    "application/x-gzip-compressed"

struct walk {
    struct ud_cx *cx;
    struct ud_unpacked *data;
    UD_VEC(struct ud_packing) packings;
};

/* A part on its way from the document's bytes to its content. */
struct draft {
    struct ud_packing packing;
    const char *type;
    struct ud_place at;
};

static bool unpacks_itself(struct ud_arena *arena, const struct ud_mime *entity)
{
    const char *type = ud_lower_media_type(arena, entity->type.value).data;
    return ud_kind_has(ud_kind_of_type(type), UD_TRAIT_UNPACKS_ITSELF);
}

static void undo_transfer(struct ud_arena *arena, struct ud_packing *packing)
{
    ud_str body = ud_mime_body(packing->entity);
    ud_str name = ud_mime_header(arena, packing->entity, "Content-Transfer-Encoding").value;
    packing->payload = body;
    packing->encoding = "plain";
    if (ud_str_is_nocase(name, "base64")) {
        packing->payload = ud_base64_decode_loosely(arena, body);
        packing->encoding = "base64";
        packing->base64 = true;
    } else if (ud_str_is_nocase(name, "quoted-printable")) {
        packing->payload = ud_quoted_printable_decode(arena, body);
        packing->encoding = "quoted-printable";
    }
    packing->content = packing->payload;
}

static bool undo_gzip(struct walk *walk, struct draft *draft)
{
    struct ud_packing *packing = &draft->packing;
    if (walk->data->layers.count + packing->depth >= UD_MAX_LAYERS) {
        ud_limit(walk->cx, draft->at, "8 levels of MIME, gzip and base64");
        return false;
    }
    packing->gzip = true;
    if (strcmp(packing->encoding, "plain") == 0) {
        packing->encoding = "gzip";
    } else {
        packing->encoding = ud_format(walk->cx->arena, "%s+gzip", packing->encoding);
    }
    return ud_undo_gzip(walk->cx, walk->data, &packing->content, &packing->after_gzip, draft->at);
}

/* For a reader that goes by the bytes: of the transfer encodings, it heeds only quoted-printable.
 */
static bool decode_by_bytes(struct walk *walk, struct draft *draft)
{
    struct ud_packing *packing = &draft->packing;
    ud_str sent = packing->base64 ? ud_mime_body(packing->entity) : packing->payload;
    ud_str decoded;
    if (ud_base64_decode(&decoded, walk->cx->arena, sent) && decoded.size > 0) {
        packing->content = decoded;
        packing->encoding = "base64";
    } else if (packing->base64 && ud_kind_of_text(sent) == ud_kind_of_type(draft->type)) {
        packing->content = packing->payload = sent;
        packing->base64 = false;
        packing->encoding = "plain";
    }
    return !ud_is_gzip(packing->content) || undo_gzip(walk, draft);
}

static bool decode(struct walk *walk, struct draft *draft)
{
    struct ud_arena *arena = walk->cx->arena;
    struct ud_packing *packing = &draft->packing;
    ud_str written = packing->entity->type.value;
    ud_str type = ud_lower_media_type(arena, written);
    /* Python's email package gives text/plain for a type that is missing or malformed. */
    bool untyped = ud_str_is(type, "text/x-not-multipart") ||
                   (ud_str_is(type, "text/plain") && !ud_str_starts_nocase(written, "text/plain"));
    draft->type = untyped ? "text/plain" : written.data;
    undo_transfer(arena, packing);
    const struct ud_hosted *hosted = walk->data->hosted;
    if (hosted && hosted->pending && ud_str_contains(type, UD_PLACEHOLDER_OPEN)) {
        draft->type = ud_kind_of_text(packing->content)->type;
    }
    if (unpacks_itself(arena, packing->entity)) {
        return decode_by_bytes(walk, draft);
    }
    bool gzip = ud_str_in(type, GZIP_TYPES);
    packing->false_gzip = gzip && ud_is_base64_of_data(arena, packing->content);
    if (!gzip || packing->false_gzip) {
        return true;
    }
    draft->type = "text/plain";
    return undo_gzip(walk, draft);
}

static struct ud_source *source_of(struct ud_arena *arena, const struct ud_mime *entity,
                                   ud_str content)
{
    if (ud_str_find_char(content, 0, '\0') != UD_NOT_FOUND && unpacks_itself(arena, entity)) {
        content = ud_text_decode(arena, content);
    }
    struct ud_source *source = NULL;
    if (content.data == ud_mime_body(entity).data) {
        source = ud_source_slice(arena, entity->source, entity->body.start, entity->body.end);
        source->about = entity->label;
    } else {
        source = ud_source_new(arena, entity->source->name, content);
        source->about = ud_format(arena, "%s (decoded)", entity->label);
    }
    source->text = ud_str_copy(arena, source->text);
    source->secret = true;
    return source;
}

static void read_name(struct ud_arena *arena, struct ud_part *part, const struct ud_mime *entity)
{
    struct ud_header header = ud_mime_header(arena, entity, "Content-Disposition");
    ud_str name = ud_header_parameter(arena, header.value, "filename");
    if (!name.data) {
        header = entity->type;
        name = ud_header_parameter(arena, header.value, "name");
    }
    if (!ud_str_is_blank(name)) {
        part->name = ud_cstr(arena, ud_str_trim(name));
    }
    part->name_at = ud_entity_place(arena, entity, header.at);
}

static void read_merge_type(struct ud_arena *arena, struct ud_part *part,
                            struct ud_packing *packing)
{
    static const char *const names[] = {"Merge-Type", "X-Merge-Type"};
    part->merge_type_at = part->type_at;
    for (size_t i = 0; i < UD_COUNT(names) && !part->merge_type; i++) {
        struct ud_header header = ud_mime_header(arena, packing->entity, names[i]);
        if (header.value.size > 0) {
            /* They are looked up in their exact case, and neither is copied out of gzip. */
            packing->merge_type_lost = packing->gzip || !ud_str_is(header.name, names[i]);
            if (!packing->merge_type_lost) {
                part->merge_type = header.value.data;
            }
            part->merge_type_at = ud_entity_place(arena, packing->entity, header.at);
        }
    }
}

static bool add_part(struct walk *walk, struct ud_mime *entity, unsigned depth)
{
    struct ud_arena *arena = walk->cx->arena;
    entity->label = ud_format(arena, "part %zu", walk->packings.count + 1);
    /* A reader that unpacks its own parts also finds the end of their headers by its own rules. */
    struct ud_mime *strict = ud_mime_read_strictly(arena, entity);
    if (strict && unpacks_itself(arena, strict)) {
        entity = strict;
    }
    struct draft draft = {
        .packing = {.size = entity->whole.end - entity->whole.start,
                    .depth = depth,
                    .entity = entity},
        .at = ud_entity_place(arena, entity, entity->type.at),
    };
    if (!decode(walk, &draft)) {
        return false;
    }
    struct ud_part *part =
        ud_part_new(arena, source_of(arena, entity, draft.packing.content), draft.type);
    part->type_at = draft.at;
    read_name(arena, part, entity);
    read_merge_type(arena, part, &draft.packing);
    UD_PUSH(arena, walk->data->document->parts, part);
    UD_PUSH(arena, walk->packings, draft.packing);
    return true;
}

static bool add_parts(struct walk *walk, struct ud_mime *entity, unsigned depth)
{
    if (!entity->multipart) {
        return add_part(walk, entity, depth);
    }
    UD_EACH (struct ud_mime *, child, entity->children) {
        if (!add_parts(walk, child, depth + 1)) {
            return false;
        }
    }
    return true;
}

static bool add_bare_part(struct walk *walk)
{
    struct ud_cx *cx = walk->cx;
    struct ud_source *text = walk->data->text;
    const struct ud_part_kind *kind = ud_kind_of_text(text->text);
    if (kind == &ud_kind_unknown && ud_str_find_char(text->text, 0, '\0') != UD_NOT_FOUND) {
        const char *what = ud_identify(cx->arena, text->text);
        ud_fatal(cx, ud_at(text, UD_NOT_FOUND), UD_CODE("not-text"), "this is %s, not user data",
                 ud_or(what, "binary data"));
        ud_help(cx, "give MIME, a script or a config, as text, gzip or base64");
        return false;
    }
    struct ud_source *source = ud_secret_slice(cx->arena, text, 0, UD_NOT_FOUND);
    source->about = "part 1";
    struct ud_packing packing = {
        .size = text->text.size,
        .encoding = "plain",
        .payload = text->text,
        .content = text->text,
    };
    UD_PUSH(cx->arena, walk->data->document->parts, ud_part_new(cx->arena, source, kind->type));
    UD_PUSH(cx->arena, walk->packings, packing);
    return true;
}

bool ud_find_parts(struct ud_cx *cx, struct ud_unpacked *data)
{
    struct walk walk = {.cx = cx, .data = data};
    data->document = UD_NEW(cx->arena, struct ud_document);
    ud_str text = data->text->text;
    ud_str start = ud_str_trim_start(text);
    bool ok = true;
    if (ud_mime_starts(cx->arena, start)) {
        struct ud_mime *root =
            ud_mime_read(cx, data->text, text.size - start.size, data->layers.count);
        data->mime = root;
        ok = root && add_parts(&walk, root, 0);
        if (ok && root->boundary.data) {
            data->boundary = ud_cstr(cx->arena, root->boundary);
        }
    } else if (text.size > 0) {
        ok = add_bare_part(&walk);
    }
    data->packings = walk.packings.items;
    return ok;
}
