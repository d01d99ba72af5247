/* The user data among the attributes of one resource of a plan or a state. */
#include "base/base64.h"
#include "file/text.h"
#include "tree/field.h"
#include "tree/read.h"
#include "tree/scalar.h"
#include "unpack/hosts/terraform.h"

/* One place in a resource, in each tree; NULL where a tree has nothing. */
struct spot {
    const char *path;
    const struct ud_node *in[UD_TREES];
    bool unknown;
    bool sensitive;
};

struct walk {
    struct ud_cx *cx;
    struct ud_hosted_list *found;
    const struct ud_resource *resource;
    /* The resource's user data so far. */
    UD_VEC(struct spot) spots;
};

static ud_str text_in(const struct spot *spot, int tree)
{
    return ud_node_text(ud_node_if(spot->in[tree], UD_STRING));
}

static struct spot settle(struct spot spot)
{
    spot.unknown |= ud_node_is_true(spot.in[UD_UNKNOWN]);
    spot.sensitive |= ud_node_is_true(spot.in[UD_BEFORE_SENSITIVE]) ||
                      ud_node_is_true(spot.in[UD_AFTER_SENSITIVE]);
    return spot;
}

static void search(struct walk *walk, const struct spot *spot);

/* A Kubernetes manifest that a provider takes as one text, such as Karpenter's EC2NodeClass. */
static void search_manifest(struct walk *walk, const struct spot *spot)
{
    struct ud_cx *quiet = ud_quiet(walk->cx);
    struct spot inside = *spot;
    for (int tree = UD_BEFORE; tree <= UD_AFTER; tree++) {
        inside.in[tree] = NULL;
        if (ud_str_contains(text_in(spot, tree), "userData")) {
            struct ud_source *text = ud_node_source(quiet->arena, spot->in[tree]);
            const struct ud_tree *manifest = ud_data_read(quiet, text, (struct ud_read_options){0});
            inside.in[tree] = ud_map_path(ud_tree_root(manifest), "spec.userData");
        }
    }
    if (inside.in[UD_BEFORE] || inside.in[UD_AFTER]) {
        inside.path = ud_format(quiet->arena, "%s.spec.userData", spot->path);
        UD_PUSH(quiet->arena, walk->spots, inside);
    }
}

static void search_key(struct walk *walk, const struct spot *parent, ud_str key)
{
    struct ud_arena *arena = walk->cx->arena;
    struct spot spot = *parent;
    /* The keys of a sensitive map are secret too. */
    bool named = ud_naming_of(arena, key) == UD_NAMES_WHOLE;
    spot.path = ud_field_path(arena, parent->path, parent->sensitive && !named ? UD_STR("*") : key);
    for (int tree = 0; tree < UD_TREES; tree++) {
        spot.in[tree] = ud_map_value(parent->in[tree], key);
    }
    spot = settle(spot);
    if (named &&
        (text_in(&spot, UD_BEFORE).size || text_in(&spot, UD_AFTER).size || spot.unknown)) {
        UD_PUSH(arena, walk->spots, spot);
        return;
    }
    if (ud_str_in(key, "yaml_body|manifest")) {
        search_manifest(walk, &spot);
    }
    search(walk, &spot);
}

static void search_item(struct walk *walk, const struct spot *parent, size_t index)
{
    struct spot spot = *parent;
    spot.path = ud_format(walk->cx->arena, "%s[%zu]", parent->path, index);
    for (int tree = 0; tree < UD_TREES; tree++) {
        spot.in[tree] = ud_list_get(parent->in[tree], index);
    }
    spot = settle(spot);
    search(walk, &spot);
}

static void search(struct walk *walk, const struct spot *spot)
{
    size_t items = 0;
    for (int tree = UD_BEFORE; tree <= UD_UNKNOWN; tree++) {
        const struct ud_node *map = ud_node_if(spot->in[tree], UD_MAP);
        UD_EACH_ENTRY (entry, map) {
            ud_str key = entry->key->text;
            if (!(tree > UD_BEFORE && ud_map_find(spot->in[UD_BEFORE], key)) &&
                !(tree > UD_AFTER && ud_map_find(spot->in[UD_AFTER], key))) {
                search_key(walk, spot, key);
            }
        }
        items = ud_max(items, ud_node_count(ud_node_if(spot->in[tree], UD_LIST)));
    }
    for (size_t i = 0; i < items; i++) {
        search_item(walk, spot, i);
    }
}

/* An attribute that is computed when unset, such as aws_instance's user_data_base64, is unknown
 * in a new resource beside the one that was given. */
static bool is_unset_twin(const struct spot *spot, bool resource_has_data)
{
    return spot->unknown && resource_has_data && text_in(spot, UD_BEFORE).size == 0 &&
           !strpbrk(spot->path, ".[");
}

bool ud_terraform_is_hash(struct ud_arena *arena, ud_str text)
{
    ud_str bytes;
    bool sha1_in_base64 = text.size == 28 && ud_base64_decode(&bytes, arena, text) &&
                          bytes.size == 20 && ud_text_find_binary(bytes) != UD_NOT_FOUND;
    bool has_size = text.size == 40 || text.size == 64 || text.size == 128;
    return sha1_in_base64 || (has_size && ud_str_all_in(text, UD_DIGITS "abcdefABCDEF"));
}

/* A plan is one line, so a diff names each side by its place in the resource. */
static void set_change(const struct walk *walk, const struct spot *spot, struct ud_hosted *hosted)
{
    struct ud_arena *arena = walk->cx->arena;
    const char *name = ud_format(arena, "%s.%s", hosted->address, spot->path);
    hosted->before =
        ud_source_new(arena, ud_format(arena, "%s (before)", name), text_in(spot, UD_BEFORE));
    hosted->source =
        ud_source_new(arena, ud_format(arena, "%s (after)", name), text_in(spot, UD_AFTER));
    hosted->action = walk->resource->action;
}

static void set_text(const struct walk *walk, const struct spot *spot, struct ud_hosted *hosted)
{
    struct ud_arena *arena = walk->cx->arena;
    ud_str text = text_in(spot, UD_AFTER);
    hosted->at = ud_node_place(text.size ? spot->in[UD_AFTER] : walk->resource->node);
    hosted->unknown |= ud_terraform_is_hash(arena, text);
    if (text.size == 0 || hosted->unknown) {
        hosted->source = ud_source_new(arena, hosted->at.source->name, UD_STR(""));
    } else {
        hosted->source = ud_node_source(arena, spot->in[UD_AFTER]);
    }
}

/* A provider does not pass a mark on to its own copies, so one sensitive spot hides them all. */
static void add_spots(struct walk *walk)
{
    bool sensitive = false;
    bool has_data = false;
    UD_EACH_AT (const struct spot *, spot, walk->spots) {
        sensitive |= spot->sensitive;
        has_data |= text_in(spot, UD_AFTER).size > 0;
    }
    struct ud_table texts = {0};
    UD_EACH_AT (const struct spot *, spot, walk->spots) {
        struct ud_hosted hosted = {.address = walk->resource->address,
                                   .attribute = spot->path,
                                   .sensitive = sensitive,
                                   .unknown = spot->unknown};
        if (is_unset_twin(spot, has_data)) {
            continue;
        }
        if (walk->resource->action) {
            set_change(walk, spot, &hosted);
        } else if (ud_table_add(walk->cx->arena, &texts, text_in(spot, UD_AFTER))) {
            set_text(walk, spot, &hosted);
        } else {
            continue;
        }
        UD_PUSH(walk->cx->arena, walk->found->list, hosted);
    }
}

/* As a whole object, a manifest tells its target and launcher too. */
static bool add_manifest(struct walk *walk, const struct spot *root, const char *key)
{
    struct ud_arena *arena = walk->cx->arena;
    const struct ud_node *node = ud_map_get(root->in[UD_AFTER], key);
    if (!ud_node_is(node, UD_STRING | UD_MAP)) {
        return false;
    }
    struct ud_hosted outer = {.address = walk->resource->address, .at = ud_node_place(node)};
    outer.sensitive =
        root->sensitive || ud_terraform_has_mark(ud_map_get(root->in[UD_AFTER_SENSITIVE], key));
    if (node->kind == UD_MAP) {
        outer.source = ud_source_slice(arena, node->source, node->start, node->end);
    } else {
        outer.source = ud_node_source(arena, node);
    }
    return ud_add_manifests(walk->cx, &outer, walk->found);
}

bool ud_terraform_has_mark(const struct ud_node *marks)
{
    bool has = ud_node_is_true(marks);
    UD_EACH_VALUE (inner, marks) {
        has = has || ud_terraform_has_mark(inner);
    }
    return has;
}

void ud_terraform_search(struct ud_cx *cx, const struct ud_resource *resource,
                         struct ud_hosted_list *found)
{
    struct walk walk = {.cx = cx, .found = found, .resource = resource};
    struct spot root = {.path = ""};
    memcpy(root.in, resource->in, sizeof root.in);
    root = settle(root);
    if (!resource->action &&
        (add_manifest(&walk, &root, "manifest") || add_manifest(&walk, &root, "yaml_body"))) {
        return;
    }
    search(&walk, &root);
    add_spots(&walk);
}
