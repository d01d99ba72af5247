/* nodeadm's merge, driven by the table of fields. Every collection in the result is the merge's
 * own and is changed in place, so each part costs only its own size. */
#include "systems/al2023/nodeadm/nodeadm.h"

#include "base/base64.h"
#include "tree/field.h"
#include "tree/scalar.h"
#include "tree/toml/toml.h"

#include <inttypes.h>

struct merger {
    struct ud_cx *cx;
    struct ud_merged merged;
    UD_VEC(struct ud_node *) tomls;
    /* The free-form documents that two parts gave, which takes them through JSON numbers. */
    UD_VEC(struct ud_node *) reencoded;
};

/* The entry `key` of the result's `map`. */
struct slot {
    struct ud_node *map;
    struct ud_node *key;
    const struct slot *outer;
};

static struct ud_node *held(const struct slot *slot)
{
    return ud_map_value(slot->map, slot->key->text);
}

static void write_path(struct ud_buf *out, const struct slot *slot)
{
    if (slot->outer) {
        write_path(out, slot->outer);
        ud_buf_putc(out, '.');
    }
    ud_buf_add(out, slot->key->text);
}

static void replace(struct merger *m, const struct slot *slot, struct ud_node *winner)
{
    struct ud_arena *arena = m->cx->arena;
    const struct ud_node *loser = held(slot);
    if (loser && !ud_node_equal(loser, winner)) {
        struct ud_buf path = {.arena = arena};
        write_path(&path, slot);
        UD_PUSH(arena, m->merged.result.overrides,
                (struct ud_override){ud_buf_str(&path).data, loser});
    }
    ud_map_put(arena, slot->map, slot->key, winner);
}

/* An empty node of `kind` that stands where `node` does. */
static struct ud_node *in_place_of(struct merger *m, const struct ud_node *node,
                                   enum ud_node_kind kind, ud_str text)
{
    struct ud_node *made = ud_node_new(m->cx->arena, kind, text);
    made->source = node->source;
    made->start = node->start;
    made->end = node->end;
    if (kind == node->kind) {
        made->style = node->style;
    }
    made->dialect = node->dialect;
    return made;
}

static struct ud_node *own_copy(struct merger *m, struct ud_node *node)
{
    if (!(node->kind & (UD_LIST | UD_MAP))) {
        return node;
    }
    struct ud_node *copy = ud_node_copy(m->cx->arena, node);
    UD_EACH_ENTRY (entry, copy) {
        entry->value = own_copy(m, entry->value);
    }
    return copy;
}

/* The collection in `slot`, which is started if it holds none of that kind. */
static struct ud_node *collection(struct merger *m, const struct slot *slot,
                                  const struct ud_node *from, enum ud_node_kind kind)
{
    if (!ud_node_is(held(slot), kind)) {
        ud_map_put(m->cx->arena, slot->map, slot->key, in_place_of(m, from, kind, UD_STR("")));
    }
    return held(slot);
}

/* A structure that is still a placeholder is shown as YAML would merge it. */
static void merge_pending_map(struct merger *m, struct ud_node *map, struct ud_node *pending)
{
    ud_map_set(m->cx->arena, map, "<<", pending);
}

static void merge_deep(struct merger *m, const struct slot *slot, struct ud_node *from)
{
    struct ud_node *into = held(slot);
    if (ud_node_is(into, UD_MAP) && from->pending == UD_PENDING_ANY) {
        merge_pending_map(m, into, from);
    } else if (ud_node_is(into, UD_MAP) && from->kind == UD_MAP) {
        UD_EACH_ENTRY (entry, from) {
            merge_deep(m, &(struct slot){into, entry->key, slot}, entry->value);
        }
    } else {
        replace(m, slot, own_copy(m, from));
    }
}

static void merge_document(struct merger *m, const struct slot *slot, struct ud_node *from)
{
    struct ud_node *into = held(slot);
    bool noted = !into;
    UD_EACH (const struct ud_node *, document, m->reencoded) {
        noted |= document == into;
    }
    if (!noted && from->count) {
        UD_PUSH(m->cx->arena, m->reencoded, into);
    }
    collection(m, slot, from, UD_MAP);
    merge_deep(m, slot, from);
}

/* `node` as Go decodes it into one of `kinds`, where null is the zero value; NULL if it fails. */
static struct ud_node *decoded(struct merger *m, struct ud_node *node, unsigned kinds)
{
    if (node->kind == UD_NULL && kinds != UD_MAP) {
        return in_place_of(m, node, (enum ud_node_kind)kinds,
                           ud_str_of(ud_text_if(kinds == UD_BOOL, "false")));
    }
    return node->pending || (node->kind & (kinds | UD_NULL)) ? node : NULL;
}

/* Returns `list`. */
static struct ud_node *add_items(struct merger *m, struct ud_node *list, const struct ud_field *row,
                                 struct ud_node *from)
{
    if (from->pending) {
        ud_list_add(m->cx->arena, list, from);
    }
    UD_EACH_VALUE (written, from) {
        struct ud_node *item = decoded(m, written, row->fields->kinds);
        if (item) {
            ud_list_add(m->cx->arena, list, item);
        }
    }
    return list;
}

/* A Go map: each of its entries wins, whatever it holds. `row` describes them. */
static void merge_by_key(struct merger *m, const struct slot *slot, const struct ud_field *row,
                         struct ud_node *from)
{
    struct ud_node *into = collection(m, slot, from, UD_MAP);
    if (from->pending) {
        merge_pending_map(m, into, from);
    }
    UD_EACH_ENTRY (entry, from) {
        struct slot inner = {into, entry->key, slot};
        struct ud_node *value = decoded(m, entry->value, row->kinds);
        if (value && row->kinds == UD_MAP && value->kind != UD_NULL) {
            merge_by_key(m, &inner, row->fields, value);
        } else if (value) {
            replace(m, &inner, value);
        }
    }
}

static void merge_scalar(struct merger *m, const struct slot *slot, const struct ud_field *row,
                         struct ud_node *from)
{
    ud_str how = ud_str_of(row->argument);
    ud_str bytes;
    if (ud_str_is(how, UD_NODEADM_TOML)) {
        UD_PUSH(m->cx->arena, m->tomls, from);
        ud_map_put(m->cx->arena, slot->map, slot->key, from);
    } else if (ud_str_is(how, UD_NODEADM_BYTES) && ud_str_contains(from->text, "\n") &&
               ud_base64_decode(&bytes, m->cx->arena, from->text)) {
        replace(m, slot, in_place_of(m, from, UD_STRING, ud_base64_encode(m->cx->arena, bytes)));
    } else if (from->kind != UD_BOOL || ud_node_is_true(from) || !held(slot)) {
        replace(m, slot, from);
    }
}

static bool is_struct(const struct ud_field *row)
{
    return row->kinds == UD_MAP && !row->argument && row->fields->key[0] != '*';
}

static bool is_empty(const struct ud_node *node)
{
    return node->kind & (UD_LIST | UD_MAP) ? node->count == 0 : node->text.size == 0;
}

static const struct ud_entry *entry_for(const struct ud_node *map, const struct ud_field *row)
{
    if (row->flags & UD_KEY_ANY_CASE) {
        return ud_entry_in_any_case(map, row->key);
    }
    return ud_map_find(map, ud_str_of(row->key));
}

/* A Go struct: unknown keys vanish, and an empty field changes nothing. */
static void merge_struct(struct merger *m, struct ud_node *into, const struct slot *outer,
                         const struct ud_field *rows, struct ud_node *from)
{
    if (from->pending) {
        merge_pending_map(m, into, from);
        return;
    }
    for (const struct ud_field *row = rows; row->key; row++) {
        const struct ud_entry *entry = entry_for(from, row);
        if (!entry || !(entry->value->pending || (entry->value->kind & row->kinds)) ||
            is_empty(entry->value)) {
            continue;
        }
        struct ud_node *value = entry->value;
        struct slot slot = {into, entry->key, outer};
        if (!ud_str_is(slot.key->text, row->key)) {
            slot.key = in_place_of(m, entry->key, UD_STRING, ud_str_of(row->key));
        }
        if (is_struct(row)) {
            merge_struct(m, collection(m, &slot, value, UD_MAP), &slot, row->fields, value);
        } else if (ud_str_is(ud_str_of(row->argument), UD_NODEADM_DEEP)) {
            merge_document(m, &slot, value);
        } else if (row->kinds == UD_MAP) {
            merge_by_key(m, &slot, row->fields, value);
        } else if (ud_str_is(ud_str_of(row->argument), UD_NODEADM_APPEND)) {
            add_items(m, collection(m, &slot, value, UD_LIST), row, value);
        } else if (value->kind == UD_LIST) {
            replace(m, &slot, add_items(m, in_place_of(m, value, UD_LIST, UD_STR("")), row, value));
        } else {
            merge_scalar(m, &slot, row, value);
        }
    }
}

/* The dump has its fields in the table's order, and every struct even when it is empty. */
static struct ud_node *dumped(struct ud_arena *arena, const struct ud_field *rows,
                              const struct ud_node *map)
{
    struct ud_node *out = ud_map_new(arena);
    for (const struct ud_field *row = rows; row->key; row++) {
        const struct ud_entry *entry = ud_map_find(map, ud_str_of(row->key));
        struct ud_node *value = ud_map_get(map, row->key);
        if (is_struct(row)) {
            value = dumped(arena, row->fields, value);
        }
        if (entry) {
            ud_map_put(arena, out, entry->key, value);
        } else if (value) {
            ud_map_set(arena, out, row->key, value);
        }
    }
    const struct ud_entry *pending = ud_map_find(map, UD_STR("<<"));
    if (pending) {
        ud_map_put_entry(arena, out, *pending);
    }
    return out;
}

/* The digits that Go prints for the double nearest to `number`: the fewest that give it back. */
static const char *through_double(struct ud_arena *arena, uint64_t number)
{
    double rounded = (double)number;
    if (rounded >= 0x1p64) {
        return "18446744073709552000";
    }
    uint64_t exact = (uint64_t)rounded;
    uint64_t best = exact;
    for (uint64_t step = 10; step <= UINT64_MAX / 10; step *= 10) {
        uint64_t near = exact - exact % step;
        if (exact % step > step / 2 && near <= UINT64_MAX - step) {
            near += step;
        }
        if ((double)near <= rounded && (double)near >= rounded) {
            best = near;
        }
    }
    return ud_format(arena, "%" PRIu64, best);
}

static void round_integers(struct merger *m, struct ud_node *node)
{
    struct ud_arena *arena = m->cx->arena;
    UD_EACH_ENTRY (entry, node) {
        struct ud_node *value = entry->value;
        struct ud_integer integer;
        round_integers(m, value);
        if (!ud_node_integer(&integer, value) || integer.magnitude <= UINT64_C(1) << 53) {
            continue;
        }
        const char *digits = through_double(arena, integer.magnitude);
        if (strcmp(digits, ud_format(arena, "%" PRIu64, integer.magnitude)) != 0) {
            ud_str text =
                ud_str_of(ud_format(arena, "%s%s", ud_text_if(integer.negative, "-"), digits));
            entry->value = in_place_of(m, value, ud_scalar_kind(text, UD_GO), text);
            UD_PUSH(arena, m->merged.rounded, value);
        }
    }
}

/* Sets merged.containerd, unless a text is not TOML. */
static void merge_tables(struct merger *m)
{
    struct ud_arena *arena = m->cx->arena;
    struct slot slot = {ud_map_new(arena), ud_string_new(arena, UD_STR("spec.containerd.config")),
                        NULL};
    UD_EACH (const struct ud_node *, config, m->tomls) {
        struct ud_node *table = ud_containerd_table(ud_quiet(m->cx), config);
        if (!table) {
            return;
        }
        merge_deep(m, &slot, table);
    }
    m->merged.containerd = held(&slot);
}

/* Several texts are written as one; those that cannot be merged yet follow each other. */
static void rewrite_toml(struct merger *m, struct ud_entry *entry)
{
    struct ud_buf text = {.arena = m->cx->arena};
    enum ud_pending pending = UD_KNOWN;
    if (m->merged.containerd) {
        ud_toml_write(&text, m->merged.containerd);
    }
    UD_EACH (const struct ud_node *, config, m->tomls) {
        if (config->pending) {
            pending = UD_PENDING_TEXT;
        }
        if (!m->merged.containerd) {
            ud_buf_add(&text, config->text);
            ud_buf_puts(&text, ud_text_if(!ud_str_ends(config->text, "\n"), "\n"));
        }
    }
    entry->value = in_place_of(m, entry->value, UD_STRING, ud_buf_str(&text));
    entry->value->pending = (uint8_t)pending;
}

struct ud_merged ud_merge_parts(struct ud_cx *cx, const struct ud_document *document)
{
    struct ud_cx *quiet = ud_quiet(cx);
    struct merger m = {.cx = quiet};
    if (!ud_first_node_config(document)) {
        return m.merged;
    }
    struct ud_node *config = ud_map_new(cx->arena);
    UD_EACH (const struct ud_part *, part, document->parts) {
        struct ud_node *root = ud_part_map(part);
        if (!root || part->kind != &ud_kind_node_config) {
            continue;
        }
        if (part->tree->syntax == UD_YAML) {
            root = ud_as_go_json(m.cx, root);
        }
        merge_struct(&m, config, NULL, ud_node_config_fields, root);
    }
    UD_EACH (struct ud_node *, reencoded, m.reencoded) {
        round_integers(&m, reencoded);
    }
    if (m.tomls.count > 0) {
        merge_tables(&m);
    }
    if (m.tomls.count > 1) {
        rewrite_toml(&m, ud_map_find(ud_map_path(config, "spec.containerd"), UD_STR("config")));
    }
    m.merged.result.config = dumped(cx->arena, ud_node_config_fields, config);
    return m.merged;
}

struct ud_node *ud_merge_over(struct ud_cx *cx, const struct ud_node *earlier,
                              const struct ud_node *later)
{
    struct merger m = {.cx = cx};
    struct slot slot = {ud_map_new(cx->arena), ud_string_new(cx->arena, UD_STR("config")), NULL};
    merge_deep(&m, &slot, ud_node_copy(cx->arena, earlier));
    merge_deep(&m, &slot, ud_node_copy(cx->arena, later));
    return held(&slot);
}

static struct ud_merged_config merge_all(struct ud_cx *cx, const struct ud_document *document)
{
    if (document->unsplit) {
        return (struct ud_merged_config){0};
    }
    return ud_merge_parts(cx, document).result;
}

const struct ud_merge ud_node_config_merge = {
    .name = "NodeConfig",
    .field = "node_config",
    .root = "spec",
    .kinds = UD_KINDS(&ud_kind_node_config),
    .nested = "spec.containerd.config",
    .lists_overrides = true,
    .run = merge_all,
};
