/* Turns a manifest into a spec. The schema reports each mistake; this takes what is left. */
#include "compose/layout/spec.h"

#include "compose/layout/manifest_schema.h"
#include "compose/templates/inputs.h"
#include "file/file.h"
#include "file/text.h"

struct reader {
    struct ud_cx *cx;
    struct ud_spec *spec;
    /* NULL for a manifest given as text, whose lines mean nothing to the user. */
    const char *path;
};

static struct ud_node *field(const struct ud_node *map, const char *key, unsigned kinds)
{
    struct ud_node *node = ud_map_get(map, key);
    return ud_node_is(node, kinds) ? node : NULL;
}

/* Terraform gives "" for an attribute that is not set. */
static struct ud_given given(const char *manifest, const struct ud_node *map, const char *key)
{
    const struct ud_node *node = field(map, key, UD_MANIFEST_TEXT);
    if (!node || node->text.size == 0) {
        return (struct ud_given){0};
    }
    return (struct ud_given){node->text.data,
                             manifest ? ud_node_place(node) : (struct ud_place){0}};
}

struct ud_node *ud_inputs_read_files(struct ud_cx *cx, const char *manifest,
                                     const struct ud_node *with, const struct ud_part_spec *part)
{
    if (!with) {
        return ud_map_new(cx->arena);
    }
    struct ud_node *inputs = ud_node_copy(cx->arena, with);
    UD_EACH_ENTRY (input, inputs) {
        struct ud_given file = given(manifest, input->value, "file");
        if (!file.text || input->value->count != 1) {
            continue;
        }
        struct ud_source *source =
            ud_file_read(cx, ud_path_beside(cx->arena, manifest, file.text), file.at);
        if (!source) {
            return NULL;
        }
        source->secret = part->sensitive;
        if (ud_template_keeps_bytes(cx->arena, part->from.text, input->key->text)) {
            source->secret |= ud_text_find_binary(source->text) != UD_NOT_FOUND;
        } else if (!(source = ud_text_read(cx, source))) {
            return NULL;
        }
        input->value = ud_input_of_source(cx->arena, source);
    }
    return inputs;
}

/* As its flag would spell it. */
static const char *spelling(const struct reader *r, const struct ud_option_row *row,
                            const struct ud_node *node)
{
    bool yes = ud_str_in_nocase(node->text, UD_MANIFEST_YES);
    if (row->takes == UD_TAKES_SWITCH) {
        return yes ? "true" : "false";
    }
    if (row->takes == UD_TAKES_GZIP && (yes || ud_str_in_nocase(node->text, UD_MANIFEST_NO))) {
        return yes ? "whole" : "none";
    }
    if (row->takes == UD_TAKES_PATH) {
        return ud_path_beside(r->cx->arena, r->path, node->text.data);
    }
    return node->text.data;
}

static void read_part_options(const struct reader *r, struct ud_part_spec *part,
                              const struct ud_node *node)
{
    for (size_t i = 0; i < ud_part_option_count; i++) {
        const struct ud_option_row *row = &ud_part_options[i];
        struct ud_given option = given(r->path, node, row->path);
        if (option.text) {
            option.text = spelling(r, row, ud_map_get(node, row->path));
            ud_option_store(r->cx->arena, part, row, option);
        }
    }
    part->sensitive = ud_manifest_part_is_sensitive(node);
    part->literal |= part->verbatim;
}

static bool read_origin(const struct reader *r, struct ud_part_spec *part,
                        const struct ud_node *node, const char *place)
{
    const struct ud_node *content = field(node, "content", UD_MANIFEST_TEXT);
    if (content) {
        part->origin = UD_FROM_TEXT;
        if (r->path && !part->label) {
            part->content = ud_node_source(r->cx->arena, content);
        } else {
            part->content = ud_source_new(r->cx->arena, place, content->text);
        }
        return true;
    }
    if ((part->from = given(r->path, node, "value")).text) {
        part->origin = UD_FROM_VALUE;
        return ud_is_value_name(ud_str_of(part->from.text));
    }
    if ((part->from = given(r->path, node, "template")).text) {
        part->origin = UD_FROM_TEMPLATE;
        if (!r->path) {
            part->from.at = ud_place_named(r->cx->arena, place);
        }
        part->with = ud_inputs_read_files(r->cx, r->path, field(node, "with", UD_MAP), part);
        return part->with != NULL;
    }
    part->from = given(r->path, node, "file");
    if (part->from.text) {
        part->from.text = ud_path_beside(r->cx->arena, r->path, part->from.text);
    }
    return part->from.text != NULL;
}

static void read_parts(const struct reader *r, struct ud_part_specs *parts,
                       const struct ud_node *owner, const char *prefix)
{
    for (size_t slot = 0; slot < UD_SLOT_COUNT; slot++) {
        const struct ud_node *list = field(owner, ud_slot_keys[slot], UD_LIST);
        UD_EACH_VALUE (node, list) {
            struct ud_part_spec part = {.slot = (ud_slot)slot};
            read_part_options(r, &part, node);
            const char *place =
                ud_format(r->cx->arena, "%s%s[%zu]", prefix, ud_slot_keys[slot], node_index);
            if (read_origin(r, &part, node, ud_or(part.label, place))) {
                UD_PUSH(r->cx->arena, parts->list, part);
            } else if (!ud_failed(r->cx)) {
                ud_fatal(r->cx, ud_node_place(node), UD_CODE("bad-part"),
                         "%s names no file or template", place);
                ud_help(r->cx, "give the name, or write content: \"\" for an empty part");
            }
        }
    }
}

static void read_text(const struct reader *r, size_t option, const struct ud_node *node)
{
    const struct ud_option_row *row = &ud_options[option];
    if (!ud_node_is(node, UD_MANIFEST_TEXT)) {
        return;
    }
    struct ud_given text = {spelling(r, row, node), ud_node_place(node)};
    if (!ud_option_refusal(r->cx->arena, row, ud_str_of(text.text))) {
        ud_option_store(r->cx->arena, r->spec, row, text);
        r->spec->option_at[option] = text.at;
    }
}

static void read_option(const struct reader *r, size_t option, struct ud_node *node)
{
    const struct ud_option_row *row = &ud_options[option];
    bool has_items = ud_node_is(node, UD_LIST) && node->count > 0;
    if ((row->takes == UD_TAKES_INPUT && ud_node_is(node, UD_MANIFEST_TEXT)) ||
        (row->takes == UD_TAKES_INPUTS && has_items)) {
        ud_map_set(r->cx->arena, r->spec->cluster, ud_option_key(row), node);
    } else if (row->takes == UD_TAKES_TEXTS) {
        UD_EACH_VALUE (item, ud_node_if(node, UD_LIST)) {
            read_text(r, option, item);
        }
    } else if (!ud_option_is_input(row)) {
        read_text(r, option, node);
    }
}

static void read_options(const struct reader *r, const struct ud_node *root)
{
    /* The cluster's inputs come first, and as they are written: a plan's digest has that order.
     * Setting one again below leaves it in its place. */
    const struct ud_node *cluster = field(root, "cluster", UD_MAP);
    UD_EACH_ENTRY (entry, cluster) {
        for (size_t option = 0; option < ud_option_count; option++) {
            const struct ud_option_row *row = &ud_options[option];
            if (ud_option_is_input(row) && ud_str_starts(ud_str_of(row->path), "cluster.") &&
                ud_str_is(entry->key->text, ud_option_key(row))) {
                read_option(r, option, entry->value);
            }
        }
    }
    for (size_t option = 0; option < ud_option_count; option++) {
        if (ud_options[option].path) {
            read_option(r, option, ud_map_path(root, ud_options[option].path));
        }
    }
}

static void read_groups(const struct reader *r, const struct ud_node *groups)
{
    UD_EACH_ENTRY (entry, groups) {
        struct ud_group_spec group = {.name = entry->key->text.data,
                                      .at = ud_node_place(entry->key),
                                      .scope.group = field(entry->value, "values", UD_MAP)};
        ud_values_keep_spelling(group.scope.group);
        read_parts(r, &group.parts, entry->value, ud_format(r->cx->arena, "%s.", group.name));
        UD_PUSH(r->cx->arena, r->spec->groups, group);
    }
}

bool ud_manifest_read(struct ud_cx *cx, struct ud_spec *spec, const ud_input *input)
{
    struct reader r = {cx, spec, input->data ? NULL : input->name};
    struct ud_source *source = ud_input_read(cx, input);
    if (!source) {
        return false;
    }
    source->secret = !r.path;
    bool spilt = false;
    struct ud_field schema = ud_manifest_schema(cx->arena);
    const struct ud_node *root = ud_manifest_parse(cx, &schema, source, &spilt);
    if (!root) {
        return false;
    }
    source = root->source;
    if (r.path && root->count == 0) {
        ud_warning(cx, ud_at(source, 0), UD_CODE("empty-manifest"), "the manifest is empty");
        ud_help(cx, "write at least \"version: 1\"");
    }
    ud_values_check_tags(cx, root);
    ud_schema_check(cx, &schema, root, NULL);
    /* Going on would take a secret's lines for the names of files, types and groups. */
    if (spilt && ud_failed(cx)) {
        return false;
    }
    source->secret |= spilt;

    spec->at = ud_at(source, UD_NOT_FOUND);
    read_options(&r, root);
    read_parts(&r, &spec->parts, root, "");
    read_groups(&r, field(root, "groups", UD_MAP));
    return spec->target || !field(root, "target", UD_ANY & ~UD_NULL);
}
