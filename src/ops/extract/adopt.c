/* From finished user data back to a layout that composes it. */
#include "ops/new_layout.h"

#include "base/utf8.h"
#include "file/text.h"
#include "mime/write.h"
#include "tree/placeholder.h"
#include "unpack/pending.h"

enum { LONGEST_NAME = 64 };

/* The number keeps it apart from the other parts, in any case, and from Windows's devices. */
static const char *file_name(struct ud_arena *arena, const struct ud_document *document,
                             size_t index)
{
    const struct ud_part *part = document->parts.items[index];
    ud_str name = ud_str_of(part->name);
    name.size = ud_skip_back(name, name.size, ". /\\");
    size_t start = name.size;
    while (start > 0 && name.size - start < LONGEST_NAME &&
           !ud_is_one_of(name.data[start - 1], "/\\")) {
        start--;
    }
    struct ud_buf out = {.arena = arena};
    ud_buf_printf(&out, "%0*zu-", document->parts.count > 99 ? 3 : 2, index + 1);
    for (size_t at = start; at < name.size; at++) {
        char c = name.data[at];
        if (!ud_utf8_continues(c)) {
            ud_buf_putc(&out, ud_is_alnum(c) || ud_is_one_of(c, ".-") ? c : '_');
        }
    }
    ud_buf_puts(&out, ud_text_if(name.size == 0, part->kind->file));
    return ud_buf_str(&out).data;
}

/* Only such a document can be composed again byte for byte. */
static bool has_our_framing(struct ud_arena *arena, const struct ud_unpacked *data)
{
    return data->boundary && ud_mime_is_boundary(ud_str_of(data->boundary)) &&
           ud_str_starts(data->text->text,
                         ud_format(arena,
                                   "Content-Type: multipart/mixed; boundary=\"%s\"\n"
                                   "MIME-Version: 1.0\r\n\r\n--%s\r\n",
                                   data->boundary, data->boundary));
}

/* `text` (NULL too) without the characters that `fits` refuses. The node removes those from a
 * script's name itself. */
static const char *header_text(struct ud_cx *cx, const char *text, bool (*fits)(ud_str text),
                               struct ud_place at)
{
    ud_str rest = ud_str_of(text);
    struct ud_buf out = {.arena = cx->arena};
    bool changed = false;
    for (; rest.size > 0; rest = ud_str_from(rest, 1)) {
        ud_str next = rest.data[0] == '\t' ? UD_STR(" ") : ud_str_slice(rest, 0, 1);
        if (fits(next) && !ud_str_starts(rest, UD_PLACEHOLDER_OPEN)) {
            ud_buf_add(&out, next);
        } else {
            changed = true;
        }
    }
    if (changed) {
        ud_warning(cx, at, UD_CODE("not-adopted"),
                   "this header has characters that a manifest cannot give, which are left out");
        ud_help(cx, "read it in the manifest; a name takes ASCII without quotes or backslashes");
    }
    ud_str usable = ud_str_trim(ud_buf_str(&out));
    return usable.size ? ud_cstr(cx->arena, usable) : NULL;
}

static const char *type_of(struct ud_arena *arena, const struct ud_part *part,
                           const struct ud_packing *packing, bool exact)
{
    bool retyped = packing->gzip && !ud_kind_has(part->declared, UD_TRAIT_UNPACKS_ITSELF);
    if (exact && !retyped && ud_mime_is_type(ud_str_of(part->type))) {
        return part->type;
    }
    const char *type = ud_type_as_read(arena, part);
    return ud_mime_is_type(ud_str_of(type)) ? type : "application/octet-stream";
}

/* A host's expression is pasted as it is, which is what the filter raw does. A placeholder that
 * the user wrote keeps its filters. */
static ud_str with_raw_placeholders(struct ud_arena *arena, ud_str text)
{
    struct ud_buf out = {.arena = arena};
    size_t copied = 0;
    for (struct ud_placeholder piece = {0}; ud_placeholder_next(&piece, text, piece.end);) {
        if (piece.form == UD_PLACEHOLDER_VALUE && ud_str_is(piece.chain, UD_PENDING_FILTERS)) {
            ud_buf_add(&out, ud_str_slice(text, copied, (size_t)(piece.chain.data - text.data)));
            ud_buf_puts(&out, "raw>");
            copied = piece.end;
        }
    }
    ud_buf_add(&out, ud_str_from(text, copied));
    return ud_buf_str(&out);
}

static struct ud_new_part adopt_part(struct ud_cx *cx, const struct ud_unpacked *data, size_t index,
                                     bool exact)
{
    const struct ud_part *part = data->document->parts.items[index];
    const struct ud_packing *packing = &data->packings[index];
    struct ud_new_part adopted = {
        .file = file_name(cx->arena, data->document, index),
        .content = packing->content,
        .type = type_of(cx->arena, part, packing, exact),
        .name = header_text(cx, part->name, ud_mime_is_name, part->name_at),
        .merge_type =
            header_text(cx, part->merge_type, ud_mime_is_header_text, part->merge_type_at),
    };
    /* A part that its reader unpacks may be in base64 that no header tells of, which a layout can
     * only repeat. */
    bool as_sent =
        exact && packing->entity && packing->payload.data == ud_mime_body(packing->entity).data;
    if (as_sent) {
        adopted.content = packing->payload;
    }
    ud_str content = adopted.content;
    adopted.verbatim = ud_target_is_mime(data->target) &&
                       (ud_str_is_blank(content) || (as_sent && !ud_str_is_ascii(content)));
    adopted.literal = ud_str_contains(content, UD_PLACEHOLDER_OPEN) ||
                      ud_text_find_binary(content) != UD_NOT_FOUND ||
                      !ud_str_equal(content, ud_text_clean(cx->arena, content));
    if (part->placeholders && ud_str_contains(content, UD_PLACEHOLDER_OPEN)) {
        adopted.content = with_raw_placeholders(cx->arena, content);
        adopted.literal = adopted.verbatim = false;
    }
    if (adopted.verbatim && packing->fragile) {
        ud_warning(cx, ud_at(part->source, ud_str_find_non_ascii(content)), UD_CODE("non-ascii"),
                   "the node damages this character, and the manifest repeats the mistake to "
                   "keep the bytes");
        ud_help(cx, "to fix it, remove \"verbatim\" from the part; that changes the user data");
    }
    if (packing->skipped && part->declared->reader) {
        ud_warning(cx, part->type_at, UD_CODE("not-adopted"),
                   "%s skips this part where it stands, and will read it once composed",
                   part->declared->reader);
        ud_help(cx, "check that its settings are wanted, or remove it from the manifest");
    }
    return adopted;
}

/* The first run of configs is the middle slot, so that the order stays. */
static void assign_slots(struct ud_new_layout *layout)
{
    ud_slot slot = UD_SLOT_PRE;
    UD_EACH_AT (struct ud_new_part *, part, layout->parts) {
        bool node_config = ud_kind_has(ud_kind_of_type(part->type), UD_TRAIT_FILLS_CONFIG_SLOT);
        if (slot == UD_SLOT_PRE && node_config) {
            slot = UD_SLOT_NODE_CONFIG;
        } else if (slot == UD_SLOT_NODE_CONFIG && !node_config) {
            slot = UD_SLOT_POST;
        }
        part->slot = slot;
    }
}

/* A target that would add its merge type to a part, or that is not MIME, would change the parts. */
static const struct ud_target *target_for(const struct ud_unpacked *data)
{
    bool changes = data->mime && !ud_target_is_mime(data->target);
    UD_EACH (const struct ud_part *, part, data->document->parts) {
        changes |= data->target->merge_type && ud_kind_has(part->kind, UD_TRAIT_TAKES_MERGE_TYPE) &&
                   !part->merge_type;
    }
    return changes ? ud_target_in_role(UD_ROLE_PLAIN) : data->target;
}

static void adopt_output(struct ud_new_layout *layout, const struct ud_unpacked *data, bool exact)
{
    for (size_t i = 0; i < layout->parts.count; i++) {
        const struct ud_packing *packing = &data->packings[i];
        ud_str content = layout->parts.items[i].content;
        if (packing->gzip && content.data == packing->content.data) {
            layout->gzip = "parts";
        }
        /* Left to itself, udcompose avoids a boundary that a line merely starts with. */
        if (exact && data->boundary &&
            (strcmp(data->boundary, UD_DEFAULT_BOUNDARY) != 0 ||
             ud_mime_find_dashes(content, 0, UD_STR(UD_DEFAULT_BOUNDARY)) != UD_NOT_FOUND)) {
            layout->boundary = data->boundary;
        }
    }
    UD_EACH (enum ud_layer, layer, data->layers) {
        if (layer == UD_LAYER_GZIP) {
            layout->gzip = "whole";
        }
    }
    layout->base64 = ud_first_node_layer(data) > 0 && !(layout->via && layout->via->text_field);
    layout->has_max_size = data->limit != layout->target->limit;
    layout->max_size = data->limit;
}

struct ud_new_layout ud_adopt(struct ud_cx *cx, const struct ud_unpacked *data)
{
    struct ud_new_layout layout = {
        .target = target_for(data),
        .via = data->document->via,
        .allow_comment = "# The extracted user data has these errors. Remove a line to see one.\n",
        .original = data->bytes,
    };
    bool exact = has_our_framing(cx->arena, data);
    for (size_t i = 0; i < data->document->parts.count; i++) {
        UD_PUSH(cx->arena, layout.parts, adopt_part(cx, data, i, exact));
    }
    assign_slots(&layout);
    adopt_output(&layout, data, exact);
    return layout;
}
