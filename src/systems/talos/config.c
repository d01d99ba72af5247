/* The rules for the parts of a Talos layout, and the config that they make. */
#include "systems/talos/talos.h"

#include "tree/json_patch.h"
#include "tree/placeholder.h"

/* A layout may hold a part of another system, which has been refused. */
static bool is_read(const struct ud_part *part)
{
    return part->tree && part->tree->ok &&
           (part->kind == &ud_kind_talos || part->kind == &ud_kind_json_patch);
}

/* The documents of a part that hold anything. */
static struct ud_node *documents_of(struct ud_arena *arena, const struct ud_part *part)
{
    struct ud_node *documents = ud_list_new(arena);
    for (size_t i = 0; is_read(part) && i < part->tree->documents.count; i++) {
        struct ud_node *root = part->tree->documents.items[i].node;
        if (root->kind != UD_NULL && (root->count > 0 || !(root->kind & (UD_MAP | UD_LIST)))) {
            ud_list_add(arena, documents, root);
        }
    }
    return documents;
}

static void check_json_patch(struct ud_cx *cx, const struct ud_node *patch, bool alone)
{
    if (!alone) {
        ud_error(cx, ud_node_place(patch), UD_CODE("extra-document"),
                 "a JSON patch must be the only document of its part");
        ud_help(cx, "give each its own part");
    }
    ud_json_patch_check(cx, patch);
}

/* Each value that a JSON patch gives the kubelet, judged in the place where it would stand. */
static void check_patched_kubelet(struct ud_cx *cx, const struct ud_node *patch)
{
    UD_EACH_VALUE (operation, patch) {
        const struct ud_node *op = ud_map_get(operation, "op");
        const struct ud_node *path = ud_map_get(operation, "path");
        struct ud_node *value = ud_map_get(operation, "value");
        if (!op || !ud_str_in(op->text, "add|replace") || !ud_node_is(path, UD_STRING) || !value ||
            !ud_str_starts(path->text, "/machine/kubelet")) {
            continue;
        }
        /* Below a flag or a field, a step may be an index. */
        enum { DEEPEST = 4 };
        ud_str keys[DEEPEST];
        size_t depth = 0;
        ud_str rest = ud_str_from(path->text, 1);
        while (depth < DEEPEST && ud_str_split(&keys[depth], &rest, '/')) {
            depth++;
        }
        if (rest.size > 0) {
            continue;
        }
        while (depth-- > 0) {
            struct ud_node *map = ud_map_new(cx->arena);
            ud_map_put(cx->arena, map, ud_text_in_place_of(cx->arena, path, keys[depth]), value);
            value = map;
        }
        struct ud_node *documents = ud_list_new(cx->arena);
        ud_list_add(cx->arena, documents, value);
        ud_talos_check_kubelet(cx, documents, UD_KUBELET_PARTIAL);
    }
}

static void check_duplicates(struct ud_cx *cx, const struct ud_node *documents, bool base)
{
    struct ud_table seen = {0};
    UD_EACH_VALUE (map, documents) {
        ud_str identity = ud_talos_identity(cx->arena, map);
        if (map->kind != UD_MAP || !identity.data || !ud_talos_strip(cx->arena, map) ||
            ud_table_add(cx->arena, &seen, identity)) {
            continue;
        }
        ud_report(cx, ud_error_if(base), ud_node_place(map), UD_CODE("duplicate-document"),
                  "this part already has %s%s",
                  ud_str_is(identity, UD_TALOS_MAIN) ? "a main document"
                                                     : "a document of this kind and name",
                  ud_text_if(!base, ", which Talos before 1.14 refuses in a patch"));
        ud_help(cx, "join the two, or give this one its own part");
    }
}

void ud_check_talos_part(struct ud_cx *cx, const struct ud_document *document, struct ud_part *part)
{
    struct ud_node *documents = documents_of(cx->arena, part);
    struct ud_node *added = ud_list_new(cx->arena);
    UD_EACH_VALUE (root, documents) {
        if (root->kind == UD_LIST) {
            check_json_patch(cx, root, documents->count == 1);
            if (document->fragment) {
                check_patched_kubelet(cx, root);
            }
        } else if (root->kind == UD_MAP && part->kind == &ud_kind_talos) {
            ud_talos_check_directives(cx, root, false);
            struct ud_node *rest = ud_talos_strip(cx->arena, root);
            if (rest) {
                ud_talos_check_fields(cx, rest);
                ud_list_add(cx->arena, added, rest);
            }
        } else if (root->pending != UD_PENDING_ANY) {
            ud_fatal(cx, ud_node_place(root), UD_CODE("wrong-type"), "%s, not %s",
                     part->kind == &ud_kind_talos
                         ? "a Talos config or patch must be a map or a list"
                         : "a JSON patch must be a list",
                     ud_node_kinds_name(cx->arena, root->kind));
            ud_help(cx,
                    "talos accepts a machine config or strategic merge patch (application/yaml) "
                    "and a list of JSON patch operations");
        }
    }
    if (document->fragment) {
        check_duplicates(cx, documents, false);
        ud_talos_check_conflicts(cx, added);
        ud_talos_check_kubelet(cx, added, UD_KUBELET_PARTIAL);
    }
}

struct composer {
    struct ud_talos_config config;
    struct ud_json_patcher json;
    /* The main document of the base, until a patch has made talosctl write it anew. */
    const struct ud_node *as_written;
    bool json_patched;
    /* Of all the parts so far. */
    struct ud_draft_size size;
    /* The document that JSON patches have changed since its depth was last measured. */
    const struct ud_draft *unmeasured;
};

/* talosctl reads the config as YAML 1.1 to apply a JSON patch. */
static void check_old_booleans(struct ud_cx *cx, const struct ud_node *node,
                               const struct ud_field *row)
{
    if (ud_talos_is_old_boolean(node) && node->style == UD_STYLE_PLAIN && !node->tag &&
        !(row && row->rule == ud_talos_check_boolean)) {
        ud_warning(cx, ud_node_place(node), UD_CODE("unquoted-text"),
                   "talosctl turns this word into a boolean when it applies a JSON patch, while "
                   "udcompose keeps it");
        ud_help(cx, "put it in quotes, or write true or false");
    }
    UD_EACH_ENTRY (entry, node) {
        if (entry->key) {
            check_old_booleans(cx, entry->key, NULL);
        }
        check_old_booleans(cx, entry->value, ud_talos_row(row, entry->key));
    }
}

static void apply_json_patch(struct ud_cx *cx, struct composer *composer,
                             const struct ud_node *patch)
{
    struct ud_talos_config *config = &composer->config;
    size_t count = ud_draft_count(config->documents);
    struct ud_draft *target = ud_draft_get(cx->arena, config->documents, UD_STR(UD_TALOS_MAIN));
    if (count == 1) {
        target = ud_draft_at(cx->arena, config->documents, 0);
    } else if (count > 1) {
        ud_error(
            cx, ud_node_place(patch), UD_CODE("json-patch-on-documents"),
            "talosctl refuses a JSON patch for a config of several documents, and this has %zu",
            count);
        ud_help(cx, "write it as a strategic merge patch, or delete the other documents first");
    }
    if (!target) {
        ud_fatal(cx, ud_node_place(patch), UD_CODE("patch-no-match"),
                 "the config has no main document to patch");
        ud_help(cx, "put a config from \"talosctl gen config\" first");
        config->unsure = true;
        return;
    }
    if (composer->as_written) {
        check_old_booleans(cx, composer->as_written, ud_talos_document_row(composer->as_written));
    }
    composer->json_patched = true;
    composer->unmeasured = target;
    config->unsure = ud_json_patch_apply(&composer->json, target, patch) != NULL;
}

static void apply_merge_patch(struct ud_cx *cx, struct composer *composer, struct ud_node *patch)
{
    struct ud_draft_size size = {0};
    composer->config.unsure =
        composer->unmeasured &&
        !ud_draft_measure(cx, &size, composer->unmeasured, ud_node_place(patch));
    composer->unmeasured = NULL;
    ud_talos_merge(&composer->config, patch);
}

/* A base has nothing to delete from. */
static struct ud_node *without_deletions(struct ud_arena *arena, struct ud_node *document)
{
    struct ud_node *rest = ud_talos_strip(arena, document);
    return rest ? rest : ud_map_new(arena);
}

static void check_base(struct ud_cx *cx, const struct ud_part *base,
                       const struct ud_node *documents)
{
    const struct ud_node *found = NULL;
    UD_EACH_VALUE (root, documents) {
        if (root->kind == UD_LIST) {
            ud_fatal(cx, ud_node_place(root), UD_CODE("bad-patch"),
                     "the first part is the base config, and this is a JSON patch");
            ud_help(cx, "put a config from \"talosctl gen config\" before it");
        }
        if (root->kind != UD_MAP) {
            return;
        }
        ud_talos_check_directives(cx, root, true);
        if (ud_str_is(ud_talos_identity(cx->arena, root), UD_TALOS_MAIN)) {
            found = root;
        }
    }
    const struct ud_node *machine = ud_map_get(found, "machine");
    bool versioned = ud_map_get(found, "version") != NULL;
    if (!versioned || !(ud_map_get(machine, "type") || (machine && machine->pending))) {
        ud_warning(cx, found ? ud_node_place(found) : ud_at(base->source, 0),
                   UD_CODE("missing-field"), "the first part is the base config, and lacks %s",
                   versioned ? "machine.type" : "\"version: v1alpha1\"");
        ud_help(cx, "put a whole config first, such as one from \"talosctl gen config\"");
    }
}

static void apply_part(struct ud_cx *cx, struct composer *composer, const struct ud_part *part,
                       bool base)
{
    struct ud_talos_config *config = &composer->config;
    const struct ud_node *documents = documents_of(cx->arena, part);
    config->unsure = !is_read(part);
    if (base && !config->unsure) {
        check_base(cx, part, documents);
    }
    composer->json.pending |=
        part->placeholders && ud_str_contains(part->source->text, UD_PLACEHOLDER_OPEN);
    for (size_t i = 0; i < documents->count && !config->unsure; i++) {
        struct ud_node *root = documents->entries[i].value;
        if (!ud_node_is(root, base ? UD_MAP : UD_MAP | UD_LIST) ||
            !ud_draft_measure(cx, &composer->size, &(struct ud_draft){.node = root},
                              ud_node_place(root))) {
            config->unsure = true;
        } else if (root->kind == UD_LIST) {
            apply_json_patch(cx, composer, root);
        } else {
            apply_merge_patch(cx, composer, base ? without_deletions(cx->arena, root) : root);
        }
        composer->as_written = base ? root : NULL;
    }
}

/* The documents with the main one first; NULL after a finding. */
static struct ud_node *settle(struct ud_cx *cx, struct ud_draft *all, struct ud_place at)
{
    struct ud_node *documents = ud_list_new(cx->arena);
    struct ud_draft *first = ud_draft_get(cx->arena, all, UD_STR(UD_TALOS_MAIN));
    struct ud_draft_size size = {0};
    for (size_t i = 0; i <= ud_draft_count(all); i++) {
        struct ud_draft *draft = i == 0 ? first : ud_draft_at(cx->arena, all, i - 1);
        if (!draft || (i > 0 && draft == first)) {
            continue;
        }
        if (!ud_draft_measure(cx, &size, draft, at)) {
            return NULL;
        }
        ud_list_add(cx->arena, documents, ud_draft_settle(cx->arena, draft));
    }
    return documents;
}

/* For a plan that cannot merge the parts yet, as when the base is deferred. */
static void check_kubelet_of_each(struct ud_cx *cx, const struct ud_document *document)
{
    UD_EACH (const struct ud_part *, part, document->parts) {
        struct ud_node *documents = documents_of(cx->arena, part);
        UD_EACH_ENTRY (entry, documents) {
            entry->value = without_deletions(cx->arena, entry->value);
        }
        ud_talos_check_kubelet(cx, documents, UD_KUBELET_PARTIAL);
    }
}

void ud_check_talos_parts(struct ud_cx *cx, struct ud_document *document)
{
    struct composer composer = {
        .config = {cx, .documents = ud_draft_new(cx->arena, ud_map_new(cx->arena))},
        .json = {.cx = cx, .lenient = true}};
    document->merged = NULL;
    for (size_t i = 0; i < document->parts.count; i++) {
        check_duplicates(cx, documents_of(cx->arena, document->parts.items[i]), i == 0);
    }
    for (size_t i = 0; i < document->parts.count && !composer.config.unsure; i++) {
        apply_part(cx, &composer, document->parts.items[i], i == 0);
    }
    struct ud_node *documents =
        composer.config.unsure ? NULL : settle(cx, composer.config.documents, document->at);
    if (!documents) {
        check_kubelet_of_each(cx, document);
        return;
    }
    /* talosctl leaves this to the node, which then refuses the config. */
    if (composer.json_patched && documents->count > 0) {
        ud_talos_check_fields(cx, documents->entries[0].value);
    }
    ud_talos_check_conflicts(cx, documents);
    ud_talos_check_kubelet(cx, documents, UD_KUBELET_FINAL);
    document->merged = documents;
}
