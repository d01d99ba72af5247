/* The UserData of a CloudFormation template, in YAML or JSON. */
#include "base/limits.h"
#include "base/utf8.h"
#include "mime/read.h"
#include "tree/field.h"
#include "unpack/hosts/objects.h"
#include "unpack/hosts/pieces.h"

#define VERSION_KEY "AWSTemplateFormatVersion"

/* An intrinsic function, such as "Sub" or "Ref", and what it is given. */
struct call {
    ud_str name; /* empty if the node is a plain value */
    struct ud_node argument;
};

struct reader {
    struct ud_cx *cx;
    struct ud_hosted_list *found;
    /* The properties of the node group that launches each template, by the template's name. */
    struct ud_node *launched;
    const struct ud_entry *resource;
    struct ud_pieces pieces;
    size_t written;
    /* Some text reaches the API as it is written. */
    bool unencoded;
};

static struct call call_of(const struct ud_node *node)
{
    struct call call = {UD_STR(""), *node};
    if (node->tag && node->tag[0] == '!') {
        call.name = ud_str_of(node->tag + 1);
        call.argument.tag = NULL;
    } else if (node->kind == UD_MAP && node->count == 1) {
        call.name = node->entries[0].key->text;
        ud_str_take(&call.name, "Fn::");
        call.argument = *node->entries[0].value;
    }
    return call;
}

/* NULL unless `list` is a plain list with such an item. */
static const struct ud_node *item(const struct ud_node *list, size_t index)
{
    return list && !list->tag ? ud_list_get(list, index) : NULL;
}

static bool is_scalar(const struct ud_node *node)
{
    return node && !(node->kind & (UD_LIST | UD_MAP)) && call_of(node).name.size == 0;
}

static void add(struct reader *r, enum ud_piece_kind kind, const struct ud_node *node, ud_str text)
{
    UD_PUSH(r->cx->arena, r->pieces.list, (struct ud_piece){kind, ud_node_place(node), text});
}

static void add_scalar(struct reader *r, const struct ud_node *scalar, bool substitutes)
{
    struct ud_arena *arena = r->cx->arena;
    struct ud_source *source = ud_node_source(arena, scalar);
    ud_str text = source->text;
    size_t copied = 0;
    for (size_t at = 0; at < text.size && r->pieces.list.count <= UD_MAX_NODES; at++) {
        ud_str rest = ud_str_from(text, at);
        bool variable = substitutes && ud_str_starts(rest, "${");
        if (!variable && !ud_str_starts(rest, "{{resolve:")) {
            continue;
        }
        size_t close = ud_str_find(text, at, variable ? "}" : "}}");
        if (close == UD_NOT_FOUND) {
            break;
        }
        if (ud_str_starts(rest, "${!")) {
            ud_pieces_add(arena, &r->pieces, UD_PIECE_COPY, source, copied, at + 2);
            copied = at + 3;
            at = close;
            continue;
        }
        ud_pieces_add(arena, &r->pieces, UD_PIECE_COPY, source, copied, at);
        UD_PUSH(arena, r->pieces.list,
                (struct ud_piece){UD_PIECE_PENDING, ud_at(source, at),
                                  ud_str_slice(text, at + 2, close)});
        at = close + !variable;
        copied = at + 1;
    }
    ud_pieces_add(arena, &r->pieces, UD_PIECE_COPY, source, copied, text.size);
}

static void add_value(struct reader *r, const struct ud_node *node, bool decoded);

static void add_joined(struct reader *r, const struct ud_node *glue, const struct ud_node *list,
                       bool decoded)
{
    UD_EACH_VALUE (value, list) {
        if (value_index > 0) {
            add(r, UD_PIECE_TEXT, value, glue->text);
        }
        add_value(r, value, decoded);
    }
}

static void add_branches(struct reader *r, const struct ud_node *list, bool decoded)
{
    add(r, UD_PIECE_IF, list, item(list, 0)->text);
    add_value(r, item(list, 1), decoded);
    add(r, UD_PIECE_ELSE, list, UD_STR(""));
    add_value(r, item(list, 2), decoded);
    add(r, UD_PIECE_END, list, UD_STR(""));
}

/* With `decoded`, the value stands inside the Fn::Base64 that the API undoes. */
static void add_value(struct reader *r, const struct ud_node *node, bool decoded)
{
    struct call call = call_of(node);
    const struct ud_node *argument = &call.argument;
    const struct ud_node *first = argument->kind == UD_LIST ? item(argument, 0) : argument;
    bool substitutes = ud_str_is(call.name, "Sub") && is_scalar(first);
    if (is_scalar(node) || substitutes) {
        add_scalar(r, substitutes ? first : node, substitutes);
        r->unencoded |= !decoded;
    } else if (ud_str_is(call.name, "Base64") && !decoded) {
        add_value(r, argument, true);
    } else if (ud_str_is(call.name, "Join") && is_scalar(first) && item(item(argument, 1), 0)) {
        add_joined(r, first, item(argument, 1), decoded);
    } else if (ud_str_is(call.name, "If") && item(argument, 2)) {
        add_branches(r, argument, decoded);
    } else if (ud_str_is(call.name, "Ref") && argument->text.size) {
        add(r, UD_PIECE_PENDING, node,
            ud_str_is(argument->text, "AWS::NoValue") ? UD_STR("") : argument->text);
    } else {
        ud_pieces_add(r->cx->arena, &r->pieces, UD_PIECE_PENDING, node->source, node->start,
                      node->end);
    }
}

/* The resource that a Ref or Fn::GetAtt names. */
static ud_str resource_named_by(const struct ud_node *node)
{
    struct call call = call_of(node);
    const struct ud_node *first = item(&call.argument, 0);
    ud_str name = first ? first->text : call.argument.text;
    if (!ud_str_in(call.name, "Ref|GetAtt")) {
        return UD_STR("");
    }
    return ud_str_before(name, '.');
}

static ud_str type_of(const struct ud_node *resource)
{
    return ud_node_text(ud_map_get(resource, "Type"));
}

static void note_node_group(struct reader *r, const struct ud_node *resource)
{
    struct ud_arena *arena = r->cx->arena;
    struct ud_node *group = ud_map_get(resource, "Properties");
    const struct ud_node *launch = ud_node_if(ud_map_get(group, "LaunchTemplate"), UD_MAP);
    UD_EACH_VALUE (value, launch) {
        ud_map_put(arena, r->launched, ud_string_new(arena, resource_named_by(value)), group);
    }
}

static const struct ud_node *scalar_in(const struct ud_node *map, const char *key)
{
    const struct ud_node *value = ud_map_get(map, key);
    return is_scalar(value) ? value : NULL;
}

static bool add_user_data(struct reader *r, const struct ud_node *settings,
                          const struct ud_entry *entry, const char *path)
{
    struct ud_arena *arena = r->cx->arena;
    struct ud_hosted hosted = {.attribute = path,
                               .at = ud_node_place(entry->key),
                               .scope = {r->resource->start, r->resource->end}};
    hosted.name = ud_visible(arena, r->resource->key->text);
    hosted.address = ud_format(arena, "Resources.%s", hosted.name);
    r->pieces = (struct ud_pieces){0};
    r->unencoded = false;
    add_value(r, entry->value, false);
    if (!ud_pieces_render(r->cx, &r->pieces, &hosted, &r->written)) {
        return false;
    }
    hosted.encoded = r->unencoded && !hosted.unknown && hosted.alternatives.count == 0;
    const struct ud_node *group = ud_map_value(r->launched, r->resource->key->text);
    if (group && !ud_map_get(settings, "ImageId")) {
        ud_launch_by_node_group(&hosted, ud_node_text(scalar_in(group, "AmiType")),
                                scalar_in(group, "Version"));
    }
    UD_PUSH(arena, r->found->list, hosted);
    return true;
}

static bool search(struct reader *r, const struct ud_node *node, const char *path)
{
    UD_EACH_ENTRY (entry, node) {
        bool named = ud_str_is(ud_node_text(entry->key), "UserData");
        if (!named && entry->value->count == 0) {
            continue;
        }
        const char *inner = ud_entry_path(r->cx->arena, path, entry, entry_index);
        if (!(named ? add_user_data(r, node, entry, inner) : search(r, entry->value, inner))) {
            return false;
        }
    }
    return true;
}

static bool search_resources(struct reader *r, const struct ud_node *resources)
{
    UD_EACH_ENTRY (resource, resources) {
        r->resource = resource;
        bool boots = ud_str_starts_any(type_of(resource->value), "AWS::EC2::|AWS::AutoScaling::");
        if (boots && !search(r, ud_map_get(resource->value, "Properties"), "")) {
            return false;
        }
        /* The third item of an Fn::ForEach is resources again. */
        if (!search_resources(r, ud_node_if(item(resource->value, 2), UD_MAP))) {
            return false;
        }
    }
    return true;
}

static bool find(struct ud_cx *cx, struct ud_source *file, struct ud_hosted_list *found)
{
    const struct ud_tree *tree = ud_host_parse(cx, file, UD_CORE);
    const struct ud_node *resources =
        ud_node_if(ud_map_get(ud_tree_root(tree), "Resources"), UD_MAP);
    struct reader r = {.cx = cx, .found = found, .launched = ud_map_new(cx->arena)};
    UD_EACH_VALUE (resource, resources) {
        if (ud_str_is(type_of(resource), "AWS::EKS::Nodegroup")) {
            note_node_group(&r, resource);
        }
    }
    return tree && search_resources(&r, resources);
}

static bool recognise(struct ud_cx *cx, ud_str text)
{
    /* User data may write a template of its own. */
    if (!ud_str_contains(text, "AWS") || ud_kind_of_marker(text) != &ud_kind_unknown ||
        ud_mime_starts(cx->arena, text) || ud_str_starts(text, "<")) {
        return false;
    }
    if (ud_str_starts(ud_str_trim_start(text), "{")) {
        return ud_str_contains(text, "\"Resources\"") &&
               ud_str_mentions(text, "\"AWS::|" VERSION_KEY);
    }
    return ud_host_has_line(text, VERSION_KEY, "") ||
           (ud_host_has_line(text, "Resources", "") && ud_str_contains(text, "AWS::"));
}

const struct ud_host ud_host_cloudformation = {
    .name = "CloudFormation", .words = "UserData", .recognise = recognise, .find = find};
