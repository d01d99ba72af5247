#include "model/part.h"

#include "mime/header.h"

const char *ud_slot_name(ud_slot slot)
{
    static const char *const names[] = {"pre", "node-config", "post"};
    return names[slot];
}

struct ud_part *ud_part_new(struct ud_arena *arena, struct ud_source *source, const char *type)
{
    struct ud_part *part = UD_NEW(arena, struct ud_part);
    part->type = type;
    part->source = source;
    part->declared = ud_kind_of_type(type);
    part->kind = ud_kind_as_read(part->declared, source->text);
    part->type_at = part->name_at = part->merge_type_at = ud_at(source, 0);
    return part;
}

const char *ud_part_label(struct ud_arena *arena, const struct ud_part *part)
{
    struct ud_place start = ud_at(part->source, 0);
    bool inside = !part->generated && !part->ready_made && ud_place_trace(start).place.offset > 0;
    return inside ? ud_place_name(arena, start) : part->source->name;
}

const char *ud_type_as_read(struct ud_arena *arena, const struct ud_part *part)
{
    if (part->kind == &ud_kind_unknown) {
        return ud_lower_media_type(arena, ud_str_of(part->type)).data;
    }
    return part->kind->type;
}

void ud_part_parse(struct ud_cx *cx, struct ud_part *part)
{
    if (!part->tree && !part->deferred && part->kind->parse) {
        part->tree = part->kind->parse(cx, part->source, part->placeholders);
    }
}

struct ud_node *ud_part_map(const struct ud_part *part)
{
    struct ud_node *root = ud_tree_root(part->tree);
    return ud_node_is(root, UD_MAP) ? root : NULL;
}

bool ud_has_generated_part(const struct ud_document *document)
{
    UD_EACH (const struct ud_part *, part, document->parts) {
        if (part->generated) {
            return true;
        }
    }
    return false;
}

struct ud_document *ud_document_copy(struct ud_arena *arena, const struct ud_document *document)
{
    struct ud_document *copy = UD_NEW(arena, struct ud_document);
    *copy = *document;
    copy->parts.items = UD_NEW_ARRAY(arena, struct ud_part *, document->parts.count);
    copy->parts.room = document->parts.count;
    for (size_t i = 0; i < document->parts.count; i++) {
        copy->parts.items[i] = UD_NEW(arena, struct ud_part);
        *copy->parts.items[i] = *document->parts.items[i];
    }
    return copy;
}
