#include "check/cloud_config/ledger.h"

#include "base/limits.h"

struct ud_held *ud_held_of(struct ud_ledger *d, struct ud_node *node)
{
    struct ud_held *draft = UD_NEW(d->cx->arena, struct ud_held);
    draft->node = node;
    return draft;
}

void ud_cell_set(struct ud_ledger *d, struct ud_cell *cell, struct ud_held *value)
{
    UD_PUSH(d->cx->arena, d->changes, (struct ud_change){cell, cell->value});
    cell->value = value;
}

void ud_ledger_settle(struct ud_ledger *d, bool keep)
{
    for (size_t i = d->changes.count; !keep && i-- > 0;) {
        d->changes.items[i].cell->value = d->changes.items[i].old;
    }
    d->changes.count = 0;
}

static struct ud_cell *link_cell(struct ud_ledger *d, struct ud_held *draft, struct ud_cell *after,
                                 struct ud_node *key)
{
    struct ud_cell *cell = UD_NEW(d->cx->arena, struct ud_cell);
    struct ud_cell **link = after ? &after->next : &draft->first;
    cell->key = key;
    cell->next = *link;
    *link = cell;
    draft->last = cell->next ? draft->last : cell;
    if (key) {
        ud_table_put(d->cx->arena, &draft->index, key->text, d->keyed.count);
        UD_PUSH(d->cx->arena, d->keyed, cell);
    }
    return cell;
}

static void open_cells(struct ud_ledger *d, struct ud_held *draft)
{
    for (size_t i = 0; !draft->open && i < draft->node->count; i++) {
        const struct ud_entry *entry = &draft->node->entries[i];
        link_cell(d, draft, draft->last, entry->key)->value = ud_held_of(d, entry->value);
    }
    draft->open = true;
}

struct ud_cell *ud_held_next(struct ud_ledger *d, struct ud_held *list, struct ud_cell *after)
{
    open_cells(d, list);
    struct ud_cell *cell = after ? after->next : list->first;
    for (d->steps++; cell && !cell->value; cell = cell->next) {
        d->steps++;
    }
    return cell;
}

struct ud_cell *ud_held_insert(struct ud_ledger *d, struct ud_held *list, struct ud_cell *after)
{
    open_cells(d, list);
    return link_cell(d, list, after, NULL);
}

struct ud_cell *ud_held_append(struct ud_ledger *d, struct ud_held *list)
{
    open_cells(d, list);
    return link_cell(d, list, list->last, NULL);
}

struct ud_cell *ud_held_cell(struct ud_ledger *d, struct ud_held *map, struct ud_node *key)
{
    open_cells(d, map);
    size_t at = ud_table_get(&map->index, key->text);
    return at == UD_NOT_FOUND ? link_cell(d, map, map->last, key) : d->keyed.items[at];
}

static struct ud_node *joined_text(struct ud_arena *arena, const struct ud_held *last)
{
    size_t size = 0;
    for (const struct ud_held *piece = last; piece; piece = piece->before) {
        size += piece->node->text.size;
    }
    char *text = ud_alloc(arena, size + 1, 1);
    struct ud_node *node = ud_string_new(arena, (ud_str){text, size});
    for (const struct ud_held *piece = last; piece; piece = piece->before) {
        size -= piece->node->text.size;
        memcpy(text + size, piece->node->text.data, piece->node->text.size);
        node->pending = piece->node->pending ? UD_PENDING_TEXT : node->pending;
    }
    return node;
}

static struct ud_node *tree_of(struct ud_arena *arena, const struct ud_held *draft, size_t depth)
{
    if (!draft->open) {
        return draft->before ? joined_text(arena, draft) : draft->node;
    }
    if (depth >= UD_MAX_DEPTH) {
        return NULL;
    }
    struct ud_node *node = ud_node_new(arena, draft->node->kind, UD_STR(""));
    node->source = draft->node->source;
    node->start = draft->node->start;
    node->end = draft->node->end;
    for (const struct ud_cell *cell = draft->first; cell; cell = cell->next) {
        struct ud_node *value = cell->value ? tree_of(arena, cell->value, depth + 1) : NULL;
        if (value) {
            ud_node_append(arena, node, (struct ud_entry){.key = cell->key, .value = value});
        } else if (cell->value) {
            return NULL;
        }
    }
    return node;
}

struct ud_node *ud_held_tree(struct ud_ledger *d, const struct ud_held *draft)
{
    return tree_of(d->cx->arena, draft, 0);
}
