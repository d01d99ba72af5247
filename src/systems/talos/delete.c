/* "$patch: delete" in a strategic merge patch. */
#include "systems/talos/talos.h"

/* The "$patch" entry of a map, or NULL. */
static const struct ud_entry *directive_of(const struct ud_node *node)
{
    return ud_map_find(node, UD_STR("$patch"));
}

/* The field that an item to delete is matched by; NULL if it has none. */
static const struct ud_entry *selector_of(const struct ud_node *item)
{
    UD_EACH_ENTRY (entry, item) {
        if (entry != directive_of(item)) {
            return entry;
        }
    }
    return NULL;
}

static void refuse(struct ud_cx *cx, const struct ud_entry *directive, const char *fault,
                   const char *help)
{
    ud_error(cx, ud_node_place(directive->key), UD_CODE("bad-patch"), "%s", fault);
    ud_help(cx, "%s", help);
}

/* Where a node stands in a patch. */
enum standing { IN_BASE, DOCUMENT, IN_MAP, ITEM, BELOW_ITEM };

static void check_directive(struct ud_cx *cx, const struct ud_node *node, enum standing standing)
{
    const struct ud_entry *directive = directive_of(node);
    if (directive->value->pending) {
        return;
    }
    if (standing == IN_BASE) {
        refuse(cx, directive, "\"$patch\" stands in the base config, where Talos refuses it",
               "put the whole config first, and this patch after it");
    } else if (!ud_str_is(directive->value->text, "delete")) {
        refuse(cx, directive, "Talos knows no \"$patch\" but \"delete\"",
               "to replace something, delete it in one patch and add it in the next");
    } else if (standing == BELOW_ITEM) {
        refuse(cx, directive, "Talos cannot delete anything inside an item of a list",
               "delete the whole item, and add it again as it should be");
    } else if (standing == ITEM && !selector_of(node)) {
        refuse(cx, directive, "nothing says which item of the list to delete",
               "add a field that the item has, such as its name");
    } else if (standing == DOCUMENT && !ud_map_get(node, "kind")) {
        refuse(cx, directive, "the main document cannot be deleted",
               "indent \"$patch\" under the key to delete, or add apiVersion and kind");
    }
}

static void check_directives(struct ud_cx *cx, const struct ud_node *node, enum standing standing)
{
    if (directive_of(node)) {
        check_directive(cx, node, standing);
        return;
    }
    enum standing inner = IN_MAP;
    if (standing == IN_BASE) {
        inner = IN_BASE;
    } else if (standing >= ITEM) {
        inner = BELOW_ITEM;
    } else if (node->kind == UD_LIST) {
        inner = ITEM;
    }
    UD_EACH_VALUE (value, node) {
        check_directives(cx, value, inner);
    }
}

void ud_talos_check_directives(struct ud_cx *cx, const struct ud_node *document, bool base)
{
    check_directives(cx, document, base ? IN_BASE : DOCUMENT);
}

struct ud_node *ud_talos_strip(struct ud_arena *arena, struct ud_node *node)
{
    if (directive_of(node)) {
        return NULL;
    }
    struct ud_node *rest = NULL;
    for (size_t i = 0; i < node->count; i++) {
        struct ud_entry entry = node->entries[i];
        entry.value = ud_talos_strip(arena, entry.value);
        if (!rest && entry.value != node->entries[i].value) {
            struct ud_node before = *node;
            before.count = (uint32_t)i;
            rest = ud_node_copy(arena, &before);
        }
        if (rest && entry.value) {
            ud_node_append(arena, rest, entry);
        }
    }
    if (!rest) {
        return node;
    }
    return rest->count ? rest : NULL;
}

/* What a node of the patch stands for in the config. */
struct spot {
    struct ud_draft *draft; /* NULL if the config lacks it */
    const struct ud_field *row;
    /* Talos has a field here, set or not. */
    bool exists;
};

static void report_no_match(struct ud_talos_config *config, const struct ud_node *at,
                            const char *fault)
{
    if (!config->unsure) {
        ud_error(config->cx, ud_node_place(at), UD_CODE("patch-no-match"), "%s", fault);
        ud_help(config->cx,
                "remove this deletion, or put it after the part that adds what it deletes");
    }
}

static void delete_item(struct ud_talos_config *config, struct spot list,
                        const struct ud_node *item)
{
    const struct ud_entry *selector = selector_of(item);
    if (!selector) {
        return;
    }
    const struct ud_field *items = ud_talos_row(list.row, NULL);
    const struct ud_field *field = ud_talos_row(items, selector->key);
    if ((field && field->kinds != UD_TALOS_TEXT) || (list.row && !(items && items->fields))) {
        refuse(config->cx, directive_of(item),
               "Talos finds an item to delete only by a text field of its own schema",
               "put such a field first, or delete the whole list and add it again");
        return;
    }
    struct ud_draft *found = NULL;
    if (list.draft && list.draft->node->kind == UD_LIST) {
        found =
            ud_talos_item_find(config->cx->arena, list.draft, selector->key->text, selector->value)
                .draft;
        config->unsure |= selector->value->pending || ud_talos_items_pending(list.draft);
    }
    if (found) {
        ud_draft_remove(found);
    } else {
        report_no_match(config, selector->key,
                        "no item of the list has this field with this value");
    }
}

static struct spot spot_in(struct ud_talos_config *config, struct spot map,
                           const struct ud_node *key)
{
    struct spot inner = {.row = ud_talos_row(map.row, key)};
    bool set = map.draft && map.draft->node->kind == UD_MAP;
    bool there = set || (map.exists && ud_talos_row_has(map.row, UD_TALOS_ALWAYS));
    if (set) {
        inner.draft = ud_draft_get(config->cx->arena, map.draft, key->text);
    }
    inner.exists = inner.draft || (there && inner.row && inner.row->key[0] != '*');
    /* What a free-form map holds is free-form too. */
    if (map.row && !map.row->fields) {
        inner.row = map.row;
    }
    return inner;
}

static void delete_within(struct ud_talos_config *config, struct spot spot,
                          const struct ud_node *node)
{
    if (node->count > 0 && spot.draft && spot.draft->node->pending) {
        config->unsure = true;
    }
    UD_EACH_ENTRY (entry, node) {
        const struct ud_entry *directive = directive_of(entry->value);
        /* A value that gives a structure may be a deletion. */
        config->unsure |= entry->value->pending == UD_PENDING_ANY;
        config->unsure |= directive && directive->value->pending;
        if (directive && !ud_str_is(directive->value->text, "delete")) {
            continue;
        }
        if (!entry->key) {
            if (directive) {
                delete_item(config, spot, entry->value);
            }
            continue;
        }
        struct spot inner = spot_in(config, spot, entry->key);
        if (!directive) {
            delete_within(config, inner, entry->value);
        } else if (inner.draft) {
            ud_draft_remove(inner.draft);
        } else if (!inner.exists) {
            report_no_match(config, entry->key,
                            ud_format(config->cx->arena, "the config has no \"%s\" here to delete",
                                      ud_key_show(config->cx, entry->key)));
        }
    }
}

void ud_talos_delete(struct ud_talos_config *config, struct ud_draft *target,
                     const struct ud_node *document)
{
    struct ud_cx *cx = config->cx;
    const struct ud_entry *directive = directive_of(document);
    if (!directive) {
        delete_within(config,
                      (struct spot){target, ud_talos_document_row(document), target != NULL},
                      document);
    } else if (directive->value->pending) {
        config->unsure = true;
    } else if (!ud_str_is(directive->value->text, "delete") || !ud_map_get(document, "kind")) {
        return;
    } else if (target) {
        ud_draft_remove(target);
    } else {
        ud_warning(cx, ud_node_place(directive->key), UD_CODE("patch-no-match"),
                   "the config has no document of this kind and name to delete, which talosctl "
                   "1.12 fails at");
        ud_help(cx, "remove this deletion, or put it after the part that adds what it deletes");
    }
}
