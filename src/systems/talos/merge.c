/* Talos's strategic merge. */
#include "systems/talos/talos.h"

#include "schema/formats.h"
#include "tree/scalar.h"

/* An entry of a patch, and what Talos knows of it. */
struct change {
    struct ud_node *key;
    struct ud_node *node;
    const struct ud_field *row; /* NULL if it is unknown or free-form */
    bool free_form;
};

/* Whether Talos cannot tell the value from a field that the patch leaves out. */
static bool is_zero(const struct change *change)
{
    const struct ud_node *node = change->node;
    const struct ud_field *row = change->row;
    int64_t nanoseconds = 0;
    if (node->kind == UD_NULL || (node->kind == UD_STRING && node->text.size == 0)) {
        return true;
    }
    if (ud_talos_row_has(row, UD_TALOS_DURATION)) {
        return ud_parse_duration(&nanoseconds, node->text) && nanoseconds == 0;
    }
    if (ud_talos_row_has(row, UD_TALOS_UNSET)) {
        return ud_str_is(node->text, row->argument + strlen(UD_TALOS_UNSET));
    }
    bool as_text = row && (row->kinds | UD_LIST) == (UD_TALOS_TEXT | UD_LIST);
    if (!(node->kind & UD_NUMBER) || as_text || ud_talos_row_has(row, UD_TALOS_TAKES_ZERO)) {
        return false;
    }
    return ud_node_number(node) <= 0 && ud_node_number(node) >= 0;
}

static bool holds_something(const struct ud_draft *old, const struct change *change)
{
    struct change held = *change;
    held.node = old->node;
    if (old->node->kind & (UD_LIST | UD_MAP)) {
        return ud_draft_count(old) > 0;
    }
    return !old->node->pending && !is_zero(&held);
}

static void report_ignored(struct ud_talos_config *config, const struct change *change)
{
    ud_warning(config->cx, ud_node_place(change->key), UD_CODE("ignored-setting"),
               "Talos takes this for no value, so \"%s\" keeps the one that it has",
               ud_key_show(config->cx, change->key));
    ud_help(config->cx, "delete it first, in an earlier patch, with \"%s: {$patch: delete}\"",
            ud_key_show(config->cx, change->key));
}

static bool changes_type(const struct ud_draft *old, const struct change *change)
{
    return change->free_form && !old->node->pending && !change->node->pending &&
           old->node->kind != change->node->kind;
}

static void report_type_change(struct ud_talos_config *config, const struct ud_draft *old,
                               const struct change *change)
{
    struct ud_arena *arena = config->cx->arena;
    ud_error(config->cx, ud_node_place(change->key), UD_CODE("merge-conflict"),
             "Talos cannot merge %s into \"%s\", which is %s at %s",
             ud_node_kinds_name(arena, change->node->kind), ud_key_show(config->cx, change->key),
             ud_node_kinds_name(arena, old->node->kind),
             ud_place_name(arena, ud_node_place(old->node)));
    ud_help(config->cx, "keep the type, or delete it first with \"%s: {$patch: delete}\"",
            ud_key_show(config->cx, change->key));
}

static void merge_map(struct ud_talos_config *config, struct ud_draft *map,
                      const struct change *change);

static void append_items(struct ud_talos_config *config, struct ud_draft *list,
                         const struct change *change)
{
    struct ud_arena *arena = config->cx->arena;
    UD_EACH_VALUE (item, change->node) {
        struct ud_draft *twin = ud_talos_item_find(arena, list, UD_STR(""), item).draft;
        if (twin && !ud_node_holds_pending(item)) {
            ud_warning(config->cx, ud_node_place(item), UD_CODE("repeated-item"),
                       "Talos appends to \"%s\", which already has this item from %s",
                       ud_key_show(config->cx, change->key),
                       ud_place_name(arena, ud_node_place(twin->node)));
            ud_help(config->cx, "list only the items to add");
        }
    }
    UD_EACH_VALUE (item, change->node) {
        ud_talos_item_append(arena, list, item);
    }
}

/* The item of the list that `item` of a patch stands for. */
static struct ud_talos_item match_item(struct ud_talos_config *config, struct ud_draft *list,
                                       const struct ud_field *row, const struct ud_node *item)
{
    const char *field = row->argument + strlen(UD_TALOS_BY);
    const struct ud_node *value = ud_map_get(item, field);
    /* Talos matches a device that has no name by its selector. */
    if (strcmp(field, "interface") == 0 &&
        (!value || value->kind == UD_NULL || value->text.size == 0)) {
        field = "deviceSelector";
        value = ud_map_get(item, field);
    }
    if (!value) {
        return (struct ud_talos_item){0};
    }
    struct ud_talos_item found =
        ud_talos_item_find(config->cx->arena, list, ud_str_of(field), value);
    config->unsure |= ud_node_holds_pending(value) || ud_talos_items_pending(list);
    return found;
}

static void merge_item(struct ud_talos_config *config, struct ud_draft *list,
                       const struct ud_field *row, struct ud_node *item)
{
    struct ud_arena *arena = config->cx->arena;
    struct ud_talos_item found = match_item(config, list, row, item);
    if (!found.draft || config->unsure) {
        ud_talos_item_append(arena, list, item);
        return;
    }
    merge_map(config, found.draft, &(struct change){.node = item, .row = ud_talos_row(row, NULL)});
    ud_talos_item_changed(arena, list, found, item);
}

/* Unlike items that merge, those of one patch never match each other. */
static void replace_items(struct ud_talos_config *config, struct ud_draft *list,
                          const struct change *change)
{
    struct ud_arena *arena = config->cx->arena;
    struct ud_node *added = ud_list_new(arena);
    UD_EACH_VALUE (item, change->node) {
        struct ud_talos_item found = match_item(config, list, change->row, item);
        if (found.draft) {
            ud_draft_set(found.draft, item);
            ud_talos_item_changed(arena, list, found, item);
        } else {
            ud_list_add(arena, added, item);
        }
    }
    UD_EACH_VALUE (item, added) {
        ud_talos_item_append(arena, list, item);
    }
}

static void merge_list(struct ud_talos_config *config, struct ud_draft *list,
                       const struct change *change)
{
    if (!ud_talos_row_has(change->row, UD_TALOS_BY)) {
        append_items(config, list, change);
    } else if (ud_talos_row_has(ud_talos_row(change->row, NULL), UD_TALOS_WHOLE)) {
        replace_items(config, list, change);
    } else {
        UD_EACH_VALUE (item, change->node) {
            merge_item(config, list, change->row, item);
        }
    }
}

static void merge_entry(struct ud_talos_config *config, struct ud_draft *old,
                        const struct change *change)
{
    struct ud_node *node = change->node;
    bool whole = ud_talos_row_has(change->row, UD_TALOS_WHOLE);
    bool alike = old->node->kind == node->kind && !whole;
    if (changes_type(old, change)) {
        report_type_change(config, old, change);
        ud_draft_set(old, node);
    } else if (is_zero(change)) {
        if (holds_something(old, change)) {
            report_ignored(config, change);
        }
    } else if (alike && node->kind == UD_MAP) {
        merge_map(config, old, change);
    } else if (alike && node->kind == UD_LIST) {
        merge_list(config, old, change);
    } else if (node->kind != UD_MAP || node->count > 0 || !whole) {
        ud_draft_set(old, node);
    }
}

/* Talos merges the items of a keyed list with each other even when the config has none. */
static void add_entry(struct ud_talos_config *config, struct ud_draft *map,
                      const struct change *change)
{
    struct ud_arena *arena = config->cx->arena;
    bool keyed = change->node->kind == UD_LIST && ud_talos_row_has(change->row, UD_TALOS_BY);
    struct ud_draft *added = ud_draft_append(arena, map, change->key, change->node);
    if (keyed) {
        struct ud_node empty = *change->node;
        empty.count = 0;
        ud_draft_set(added, ud_node_copy(arena, &empty));
        merge_list(config, added, change);
    }
}

static void merge_map(struct ud_talos_config *config, struct ud_draft *map,
                      const struct change *change)
{
    bool free_form = change->free_form || (change->row && !change->row->fields);
    for (size_t i = 0; i < change->node->count && !config->unsure; i++) {
        const struct ud_entry *entry = &change->node->entries[i];
        struct change inner = {entry->key, entry->value, ud_talos_row(change->row, entry->key),
                               free_form};
        struct ud_draft *old = ud_draft_get(config->cx->arena, map, entry->key->text);
        if (!old) {
            add_entry(config, map, &inner);
        } else if (old->node->kind == UD_NULL || ud_talos_row_has(inner.row, UD_TALOS_COPIED)) {
            ud_draft_set(old, entry->value);
        } else {
            merge_entry(config, old, &inner);
        }
    }
}

void ud_talos_merge(struct ud_talos_config *config, struct ud_node *document)
{
    struct ud_arena *arena = config->cx->arena;
    ud_str identity = ud_talos_identity(arena, document);
    config->unsure |= !identity.data;
    if (config->unsure) {
        return;
    }
    struct ud_draft *old = ud_draft_get(arena, config->documents, identity);
    ud_talos_delete(config, old, document);
    struct change change = {.node = ud_talos_strip(arena, document),
                            .row = ud_talos_document_row(document)};
    if (change.node && old) {
        merge_map(config, old, &change);
    } else if (change.node) {
        ud_draft_append(arena, config->documents, ud_string_new(arena, identity), change.node);
    }
}
