#include "tree/draft.h"

#include "base/limits.h"

struct ud_draft_members {
    struct ud_draft *root;
    /* Every entry that there has been, and for a map the last of each key. */
    UD_VEC(struct ud_draft *) all;
    struct ud_table keys;
};

struct ud_draft_change {
    struct ud_draft *draft;
    enum { INSERTED, REMOVED, REPLACED } what;
    /* What was replaced. */
    const struct ud_draft *old;
    /* Where it was inserted, and the removed entry that had its key until then. */
    struct ud_draft_members *siblings;
    size_t namesake;
};

static void record(struct ud_draft_change change)
{
    struct ud_undo_log *log = change.draft->log;
    if (log) {
        UD_PUSH(log->arena, log->changes, change);
    }
}

struct ud_draft *ud_draft_new(struct ud_arena *arena, struct ud_node *node)
{
    struct ud_draft *draft = UD_NEW(arena, struct ud_draft);
    draft->node = node;
    draft->weight = 1;
    return draft;
}

static void hold(struct ud_draft *draft, const struct ud_draft *from)
{
    draft->node = from->node;
    draft->members = from->members;
    draft->opened = from->opened;
    draft->before = from->before;
    draft->index = from->index;
}

static const struct ud_draft *snapshot(struct ud_arena *arena, const struct ud_draft *draft)
{
    struct ud_draft *copy = ud_draft_new(arena, NULL);
    hold(copy, draft);
    return copy;
}

static void record_content(struct ud_draft *draft)
{
    if (draft->log) {
        record(
            (struct ud_draft_change){draft, REPLACED, .old = snapshot(draft->log->arena, draft)});
    }
}

static uint32_t weight_of(const struct ud_draft *top)
{
    return top ? top->weight : 0;
}

static struct ud_draft *join(struct ud_draft *top, int side, struct ud_draft *child)
{
    top->child[side] = child;
    top->weight = weight_of(top->child[0]) + !top->removed + weight_of(top->child[1]);
    if (child) {
        child->up = top;
    }
    return top;
}

/* Which child of `top` leads to `*index`, which is then counted within that child. */
static int descend(const struct ud_draft *top, size_t *index)
{
    size_t before = weight_of(top->child[0]) + !top->removed;
    if (*index < before) {
        return 0;
    }
    *index -= before;
    return 1;
}

static struct ud_draft *insert_below(struct ud_draft *top, size_t index, struct ud_draft *entry)
{
    if (!top) {
        return entry;
    }
    int side = descend(top, &index);
    struct ud_draft *below = insert_below(top->child[side], index, entry);
    if (below->priority <= top->priority) {
        return join(top, side, below);
    }
    return join(below, !side, join(top, side, below->child[!side]));
}

/* Evenly spread and the same in every run. */
static uint32_t scramble(uint32_t number)
{
    for (int round = 0; round < 2; round++) {
        number = (number ^ number >> 16) * 0x9E3779B1U;
    }
    return number ^ number >> 16;
}

static struct ud_draft *add(struct ud_arena *arena, const struct ud_draft *parent, size_t index,
                            struct ud_node *key, struct ud_node *node)
{
    struct ud_draft_members *members = parent->members;
    struct ud_draft *entry = ud_draft_new(arena, node);
    entry->key = key;
    entry->log = parent->log;
    entry->priority = scramble((uint32_t)members->all.count + 1);
    members->root = insert_below(members->root, index, entry);
    members->root->up = NULL;
    if (key) {
        ud_table_put(arena, &members->keys, key->text, members->all.count);
    }
    UD_PUSH(arena, members->all, entry);
    return entry;
}

static struct ud_draft_members *members_of(struct ud_arena *arena, struct ud_draft *draft)
{
    if (!draft->members) {
        draft->members = UD_NEW(arena, struct ud_draft_members);
        UD_EACH_ENTRY (entry, draft->node) {
            add(arena, draft, entry_index, entry->key, entry->value);
        }
    }
    /* The members outlast an undo, or each patch that fails would pay for them again. */
    if (!draft->opened) {
        record_content(draft);
        draft->opened = true;
    }
    return draft->members;
}

size_t ud_draft_count(const struct ud_draft *draft)
{
    return draft->members ? weight_of(draft->members->root) : draft->node->count;
}

struct ud_draft *ud_draft_get(struct ud_arena *arena, struct ud_draft *map, ud_str key)
{
    if (map->node->kind != UD_MAP) {
        return NULL;
    }
    const struct ud_draft_members *members = members_of(arena, map);
    size_t at = ud_table_get(&members->keys, key);
    if (at == UD_NOT_FOUND || members->all.items[at]->removed) {
        return NULL;
    }
    return members->all.items[at];
}

static struct ud_draft *entry_at(struct ud_draft *top, size_t index)
{
    while (top && (top->removed || index != weight_of(top->child[0]))) {
        top = top->child[descend(top, &index)];
    }
    return top;
}

struct ud_draft *ud_draft_at(struct ud_arena *arena, struct ud_draft *draft, size_t index)
{
    return entry_at(members_of(arena, draft)->root, index);
}

struct ud_draft *ud_draft_insert(struct ud_arena *arena, struct ud_draft *draft, size_t index,
                                 struct ud_node *key, struct ud_node *node)
{
    struct ud_draft_change change = {.what = INSERTED, .siblings = members_of(arena, draft)};
    if (key) {
        change.namesake = ud_table_get(&change.siblings->keys, key->text);
    }
    change.draft = add(arena, draft, index, key, node);
    record(change);
    return change.draft;
}

struct ud_draft *ud_draft_append(struct ud_arena *arena, struct ud_draft *draft,
                                 struct ud_node *key, struct ud_node *node)
{
    return ud_draft_insert(arena, draft, ud_draft_count(draft), key, node);
}

void ud_draft_set(struct ud_draft *draft, struct ud_node *node)
{
    ud_draft_adopt(draft, &(struct ud_draft){.node = node});
}

void ud_draft_adopt(struct ud_draft *draft, const struct ud_draft *from)
{
    record_content(draft);
    hold(draft, from);
}

void ud_draft_add_text(struct ud_arena *arena, struct ud_draft *draft, struct ud_node *text)
{
    ud_draft_adopt(draft, &(struct ud_draft){.node = text, .before = snapshot(arena, draft)});
}

static void set_removed(struct ud_draft *entry, bool removed)
{
    entry->removed = removed;
    for (; entry; entry = entry->up) {
        join(entry, 0, entry->child[0]);
    }
}

void ud_draft_remove(struct ud_draft *entry)
{
    record((struct ud_draft_change){.draft = entry, .what = REMOVED});
    set_removed(entry, true);
}

static void take_back(struct ud_arena *arena, const struct ud_draft_change *change)
{
    if (change->what == REPLACED) {
        hold(change->draft, change->old);
        return;
    }
    set_removed(change->draft, change->what == INSERTED);
    if (change->what == INSERTED && change->draft->key && change->namesake != UD_NOT_FOUND) {
        ud_table_put(arena, &change->siblings->keys, change->draft->key->text, change->namesake);
    }
}

void ud_undo_log_close(struct ud_undo_log *log, bool keep)
{
    for (size_t i = log->changes.count; !keep && i-- > 0;) {
        take_back(log->arena, &log->changes.items[i]);
    }
    log->changes.count = 0;
}

/* Gives the limit that is passed, if any. */
static const char *measure(struct ud_draft_size *size, const struct ud_draft *draft, size_t depth)
{
    const struct ud_draft *piece = draft;
    do {
        size->nodes++;
        size->bytes += piece->node->text.size;
    } while ((piece = piece->before));
    if (draft->key) {
        size->bytes += draft->key->text.size;
    }
    if (size->bytes > UD_MAX_INPUT) {
        return "64 MiB of text, with aliases and copies expanded";
    }
    if (size->nodes > UD_MAX_NODES) {
        return "1,000,000 nodes, with aliases and copies expanded";
    }
    if (depth > UD_MAX_DEPTH) {
        return "128 levels of nesting";
    }
    const char *passed = NULL;
    for (size_t i = 0; !passed && i < ud_draft_count(draft); i++) {
        if (draft->members) {
            passed = measure(size, entry_at(draft->members->root, i), depth + 1);
        } else {
            const struct ud_entry *entry = &draft->node->entries[i];
            struct ud_draft unedited = {.node = entry->value, .key = entry->key};
            passed = measure(size, &unedited, depth + 1);
        }
    }
    return passed;
}

bool ud_draft_measure(struct ud_cx *cx, struct ud_draft_size *size, const struct ud_draft *draft,
                      struct ud_place at)
{
    const char *passed = measure(size, draft, 0);
    if (passed) {
        ud_limit(cx, at, passed);
    }
    return !passed;
}

static struct ud_node *joined_text(struct ud_arena *arena, const struct ud_draft *last)
{
    size_t size = 0;
    for (const struct ud_draft *piece = last; piece; piece = piece->before) {
        size += piece->node->text.size;
    }
    char *text = ud_alloc(arena, size + 1, 1);
    struct ud_node *node = ud_string_new(arena, (ud_str){text, size});
    for (const struct ud_draft *piece = last; piece; piece = piece->before) {
        size -= piece->node->text.size;
        memcpy(text + size, piece->node->text.data, piece->node->text.size);
        if (piece->node->pending) {
            node->pending = UD_PENDING_TEXT;
        }
    }
    return node;
}

struct ud_node *ud_draft_settle(struct ud_arena *arena, const struct ud_draft *draft)
{
    if (draft->before) {
        return joined_text(arena, draft);
    }
    if (!draft->members) {
        return draft->node;
    }
    struct ud_node empty = *draft->node;
    empty.count = 0;
    struct ud_node *node = ud_node_copy(arena, &empty);
    for (size_t i = 0; i < ud_draft_count(draft); i++) {
        const struct ud_draft *entry = entry_at(draft->members->root, i);
        ud_node_append(
            arena, node,
            (struct ud_entry){.key = entry->key, .value = ud_draft_settle(arena, entry)});
    }
    return node;
}
