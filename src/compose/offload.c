#include "compose/offload.h"

#include "base/base64.h"
#include "compose/layout/template.h"
#include "script/shell/shell.h"

#define SCHEME "s3://"

enum { SHORTEST_BUCKET = 3, LONGEST_BUCKET = 63, LONGEST_PREFIX = 600 };

bool ud_can_offload(const struct ud_target *target, const struct ud_part *part)
{
    /* A script below a marker runs before the network is sure to be there. */
    return ud_template_find(target, UD_STR(UD_OFFLOAD_TEMPLATE)) &&
           ud_kind_has(part->kind, UD_TRAIT_SCRIPT) &&
           !ud_kind_has(part->kind, UD_TRAIT_MARKER_ABOVE_SCRIPT);
}

struct location {
    ud_str bucket;
    /* Empty, or without a slash at its ends. */
    ud_str prefix;
};

static bool is_bucket(ud_str name)
{
    return ud_is_made_of(name, UD_LOWER_AND_DIGITS ".-", LONGEST_BUCKET) &&
           name.size >= SHORTEST_BUCKET && ud_is_alnum(name.data[0]) &&
           ud_is_alnum(name.data[name.size - 1]);
}

static bool read_location(struct ud_cx *cx, struct location *out, const struct ud_node *node)
{
    ud_str path = node->text;
    bool has_scheme = ud_str_take(&path, SCHEME);
    ud_str rest = ud_str_after(path, '/');
    out->bucket = ud_str_before(path, '/');
    out->prefix = ud_str_slice(rest, 0, rest.size - ud_str_ends(rest, "/"));
    bool plain_prefix = out->prefix.size == 0 ||
                        (ud_is_made_of(out->prefix, UD_ALPHANUMERICS "._=+@/-", LONGEST_PREFIX) &&
                         !ud_str_contains(path, "//"));
    if (has_scheme && plain_prefix && is_bucket(out->bucket)) {
        return true;
    }
    ud_fatal(cx, ud_node_place(node), UD_CODE("bad-format"),
             "offload is not " SCHEME "BUCKET/PREFIX");
    ud_help(cx, "write the bucket's name, and a prefix of letters, digits and . _ = + @ - /");
    return false;
}

static struct ud_node *given_location(struct ud_arena *arena, const struct ud_planned *planned)
{
    const struct ud_given *given = &planned->spec->offload;
    struct ud_source *part = planned->part->source;
    struct ud_place at = ud_given_place(given, ud_at(part, UD_NOT_FOUND));
    return ud_input_of_source(arena,
                              ud_source_from(arena, part->name, ud_str_of(given->text), at, NULL));
}

bool ud_offload_plan(struct ud_cx *cx, const struct ud_spec *spec, struct ud_planned *planned)
{
    if (!planned->spec->offload.text || !planned->spec->offload.text[0]) {
        return true;
    }
    struct ud_node *location = given_location(cx->arena, planned);
    const struct ud_template *template =
        ud_template_find(spec->target, UD_STR(UD_OFFLOAD_TEMPLATE));
    if (!template || !(planned->untyped || ud_can_offload(spec->target, planned->part))) {
        ud_fatal(cx, ud_node_place(location), UD_CODE("unsupported-input"),
                 "%s cannot fetch %s from S3", spec->target->name, planned->part->kind->name);
        ud_help(cx,
                "remove offload; it is for a shell script on a Linux node that has the AWS CLI");
        return false;
    }
    struct ud_offload *offload = UD_NEW(cx->arena, struct ud_offload);
    offload->location = ud_inputs_plan(cx, &planned->needs, location, &(struct ud_part_spec){0});
    if (!offload->location ||
        (!offload->location->pending && !read_location(cx, &(struct location){0}, location))) {
        return false;
    }
    offload->fetcher = ud_fillable_of_text(
        cx, NULL, ud_source_new(cx->arena, planned->part->source->name, template->text),
        &ud_language_shell);
    planned->offload = offload;
    planned->part->offloaded = true;
    return true;
}

/* Such as "post-2" or "post-2.zone-a". It ends the object's key too, so that no two resources of
 * Terraform's share an object, which the removal of either would delete. */
static const char *object_name(struct ud_arena *arena, const struct ud_outline *outline,
                               size_t index)
{
    ud_slot slot = outline->parts.items[index]->part->slot;
    size_t number = 0;
    for (size_t i = 0; i <= index; i++) {
        number += outline->parts.items[i]->spec && outline->parts.items[i]->part->slot == slot;
    }
    struct ud_buf name = {.arena = arena};
    ud_buf_printf(&name, "%s-%zu%s", ud_slot_name(slot), number,
                  ud_text_if(outline->group != NULL, "."));
    for (const char *c = ud_or(ud_group_name(outline->group), ""); *c; c++) {
        if (ud_is_one_of(*c, UD_ALPHANUMERICS "_-")) {
            ud_buf_putc(&name, *c);
        } else {
            ud_buf_printf(&name, "=%02X", (unsigned char)*c);
        }
    }
    return ud_buf_str(&name).data;
}

void ud_offload_declare(ud_result *result, const struct ud_outline *outline)
{
    for (size_t i = 0; i < outline->parts.count; i++) {
        if (outline->parts.items[i]->offload) {
            ud_object object = {.name = object_name(&result->arena, outline, i)};
            ud_table_put(&result->arena, &result->object_names, ud_str_of(object.name),
                         result->objects.count);
            UD_PUSH(&result->arena, result->objects, object);
        }
    }
}

static struct ud_part *fetching_part(struct ud_cx *cx, const struct ud_planned *planned,
                                     const char *sha256, struct ud_node *url)
{
    struct ud_scope scope = {.values = ud_map_new(cx->arena), .inputs = true};
    ud_map_set(cx->arena, scope.values, "sha256", ud_cstring_new(cx->arena, sha256));
    ud_map_set(cx->arena, scope.values, "url", url);
    struct ud_source *source = ud_fillable_fill(cx, planned->offload->fetcher, &scope);
    struct ud_part part = *planned->part;
    part.deferred = part.placeholders = part.offloaded = false;
    return source ? ud_part_with(cx->arena, &part, source) : NULL;
}

struct ud_part *ud_offload_least(struct ud_cx *cx, const struct ud_outline *outline, size_t index)
{
    const struct ud_planned *planned = outline->parts.items[index];
    const struct ud_node *location = planned->offload->location;
    ud_str start = location->pending ? UD_STR(SCHEME) : location->text;
    const char *zeros = ud_format(cx->arena, "%0*d", UD_SHA256_HEX - 1, 0);
    const char *url =
        ud_format(cx->arena, "%s%s%s.%s", start.data, ud_text_if(!ud_str_ends(start, "/"), "/"),
                  zeros, object_name(cx->arena, outline, index));
    return fetching_part(cx, planned, zeros, ud_cstring_new(cx->arena, url));
}

static void set_content(struct ud_arena *root, ud_object *object, const struct ud_planned *planned,
                        ud_str script)
{
    struct ud_offload *offload = planned->offload;
    if (planned->waits || !offload->sha256) {
        offload->sha256 = ud_sha256(root, script);
        offload->base64 = ud_base64_encode(root, script).data;
    }
    object->sha256 = offload->sha256;
    object->base64 = offload->base64;
    object->data = planned->waits ? ud_str_copy(root, script).data : script.data;
    object->size = script.size;
}

static struct ud_part *offload_part(struct ud_cx *cx, ud_object *object,
                                    const struct ud_planned *planned, const struct ud_scope *scope,
                                    ud_str script)
{
    struct ud_arena *root = ud_arena_root(cx->arena);
    struct ud_node *given = ud_inputs_fill(cx, planned->offload->location, scope);
    struct location location;
    if (!given || !read_location(cx, &location, given)) {
        return NULL;
    }
    set_content(root, object, planned, script);
    object->bucket = ud_cstr(root, location.bucket);
    object->key =
        ud_format(root, "%s%s%s.%s", ud_cstr(cx->arena, location.prefix),
                  ud_text_if(location.prefix.size > 0, "/"), object->sha256, object->name);
    struct ud_node *url = ud_node_copy(cx->arena, given);
    url->text = ud_str_of(ud_format(cx->arena, SCHEME "%s/%s", object->bucket, object->key));
    return fetching_part(cx, planned, object->sha256, url);
}

void ud_offload_fill(struct ud_cx *cx, ud_result *result, const struct ud_outline *outline,
                     struct ud_document *document)
{
    const struct ud_scope *scope = &outline->scope;
    UD_EACH (const struct ud_planned *, planned, outline->parts) {
        if (!planned->offload || ud_part_is_unknown(cx->arena, planned, scope)) {
            continue;
        }
        ud_str name = ud_str_of(object_name(cx->arena, outline, planned_index));
        ud_object *object = &result->objects.items[ud_table_get(&result->object_names, name)];
        struct ud_part **part = &document->parts.items[planned_index];
        struct ud_part *fetching = offload_part(cx, object, planned, scope, (*part)->source->text);
        if (fetching) {
            *part = fetching;
        }
        document->fragment |= !fetching;
    }
}
