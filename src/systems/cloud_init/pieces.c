#include "systems/cloud_init/pieces.h"

static bool refuse(struct ud_cx *cx, const struct ud_node *at, const char *what, const char *help)
{
    ud_error(cx, ud_node_place(at), UD_CODE("bad-archive"),
             "%s, so cloud-init gives up on all of the user data", what);
    ud_help(cx, "%s", help);
    return false;
}

static bool check_field(struct ud_cx *cx, const struct ud_entry *field)
{
    ud_str key = field->key->text;
    const struct ud_node *value = field->value;
    if (field->key->kind != UD_STRING) {
        return refuse(cx, field->key, "this key of an archive's entry is not text",
                      "put it in quotes");
    }
    bool may_be_null = !ud_str_is(key, "content");
    if (value->kind != UD_STRING && !ud_str_in(key, "filename|launch-index") &&
        !(may_be_null && value->kind == UD_NULL)) {
        return refuse(cx, field->key, "the value of this key is not text",
                      "write it in quotes, or as a block after \"|\"");
    }
    if (ud_str_is(key, "type") && ud_node_is(value, UD_STRING) && value->text.size &&
        !ud_str_contains(value->text, "/")) {
        return refuse(cx, value, "this type has no \"/\"",
                      "write a MIME type, such as text/cloud-config or text/x-shellscript");
    }
    return true;
}

/* Any key but a few becomes a header, so a misspelt one passes unnoticed. */
static bool check_entry(struct ud_cx *cx, const struct ud_node *entry)
{
    bool ok = true;
    UD_EACH_ENTRY (field, entry) {
        ok = check_field(cx, field) && ok;
    }
    if (ok && entry->kind == UD_MAP && !ud_map_get(entry, "content")) {
        ud_error(cx, ud_node_place(entry), UD_CODE("missing-field"),
                 "this entry of the archive lacks the field \"content\"");
        ud_help(cx, "put the part's text under \"content: |\"");
    }
    return ok;
}

/* NULL unless the entry has `key` with some known text, whose place goes to `*at`. */
static const char *field_text(struct ud_place *at, const struct ud_node *entry, const char *key)
{
    const struct ud_node *value = ud_map_get(entry, key);
    if (!ud_node_is(value, UD_ANY & ~(unsigned)UD_NULL) || !value->text.size) {
        return NULL;
    }
    *at = ud_node_place(value);
    return value->text.data;
}

static struct ud_piece piece_of_entry(struct ud_arena *arena, const struct ud_node *entry)
{
    const struct ud_node *content = entry->kind == UD_MAP ? ud_map_get(entry, "content") : entry;
    struct ud_source *source = ud_source_slice(arena, entry->source, entry->start, entry->start);
    if (content) {
        source = ud_node_source(arena, content);
    }
    struct ud_part *part = ud_part_new(arena, source, "text/plain");
    struct ud_piece piece = {part, .has_launch_index = ud_map_get(entry, "launch-index") != NULL};
    const struct ud_node *type = ud_map_get(entry, "type");
    /* A value is quoted for the archive, not for the YAML or script inside it. */
    part->deferred = (content && content->pending) || (type && type->pending);
    part->type = field_text(&part->type_at, entry, "type");
    if (part->type) {
        /* Here the first line never overrides a type. */
        part->kind = ud_kind_of_type(part->type);
    } else {
        part->kind = ud_kind_of_marker(source->text);
        piece.assumed = part->kind == &ud_kind_unknown && !part->deferred;
        if (piece.assumed) {
            part->kind = &ud_kind_cloud_config;
        }
        part->type = part->kind->type;
    }
    part->declared = part->kind;
    part->name = field_text(&part->name_at, entry, "filename");
    part->merge_type = field_text(&part->merge_type_at, entry, "Merge-Type");
    if (!part->merge_type) {
        part->merge_type = field_text(&part->merge_type_at, entry, "X-Merge-Type");
    }
    return piece;
}

bool ud_archive_open(struct ud_cx *cx, const struct ud_part *archive, struct ud_pieces *pieces)
{
    const struct ud_node *entries = ud_python_load(cx, archive, UD_LIST);
    bool ok = true;
    UD_EACH_VALUE (entry, entries) {
        if (!(entry->kind & (UD_STRING | UD_MAP))) {
            ud_report(cx, ud_error_if(entry->kind != UD_NULL), ud_node_place(entry),
                      UD_CODE("wrong-type"), "cloud-init skips an archive's entry that is %s",
                      ud_node_kinds_name(cx->arena, entry->kind));
            ud_help(cx, "write text, or a map with \"type\" and \"content\"");
        } else if (check_entry(cx, entry)) {
            struct ud_piece piece = piece_of_entry(cx->arena, entry);
            piece.origin = archive;
            piece.part->slot = archive->slot;
            UD_PUSH(cx->arena, pieces->list, piece);
        } else {
            ok = false;
        }
    }
    return ok;
}

struct ud_part *ud_parsed_copy(struct ud_cx *cx, const struct ud_part *part)
{
    struct ud_part *copy = UD_NEW(cx->arena, struct ud_part);
    *copy = *part;
    ud_part_parse(ud_quiet(cx), copy);
    return copy;
}

static struct ud_part *parsed(struct ud_cx *cx, struct ud_part *part)
{
    if (!part->tree && (part->kind == &ud_kind_cloud_config || part->kind == &ud_kind_archive)) {
        return ud_parsed_copy(cx, part);
    }
    return part;
}

struct ud_pieces ud_pieces_of(struct ud_cx *cx, const struct ud_document *document)
{
    struct ud_pieces pieces = {0};
    UD_EACH (struct ud_part *, part, document->parts) {
        if (part->kind != &ud_kind_archive || part->deferred) {
            UD_PUSH(cx->arena, pieces.list, (struct ud_piece){part, .origin = part});
        } else if (!ud_archive_open(ud_quiet(cx), parsed(cx, part), &pieces)) {
            return (struct ud_pieces){0};
        }
    }
    size_t number = 0;
    UD_EACH_AT (struct ud_piece *, piece, pieces.list) {
        /* What a URL brings takes the place of the list, and cannot be counted from here. */
        if (piece->part != piece->origin || !ud_is_include(piece->part->kind)) {
            number++;
        }
        piece->number = number;
        piece->part = parsed(cx, piece->part);
        piece->has_launch_index |= ud_map_get(ud_part_map(piece->part), "launch-index") != NULL;
    }
    return pieces;
}
