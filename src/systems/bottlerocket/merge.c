/* Bottlerocket reads one document and has no merge of its own, so these rules are udcompose's. */
#include "systems/bottlerocket/bottlerocket.h"

#include "tree/toml/toml.h"

struct merge {
    struct ud_cx *cx;
    const struct ud_part *part;
    struct ud_buf path;
    /* The sources of the ready-made parts so far, by their addresses. */
    struct ud_table made;
    const struct ud_source *generated;
};

/* cluster-dns-ip may be one address, or a list of it. */
static const struct ud_node *unwrapped(const struct ud_node *node)
{
    return node->kind == UD_LIST && node->count == 1 ? node->entries[0].value : node;
}

static bool differs(const struct ud_node *a, const struct ud_node *b)
{
    return !ud_node_holds_pending(a) && !ud_node_holds_pending(b) &&
           !ud_node_equal(unwrapped(a), unwrapped(b));
}

static ud_str address_of(struct ud_source *const *source)
{
    return (ud_str){(const char *)source, sizeof *source};
}

static void check_replacement(struct merge *m, const struct ud_entry *old,
                              const struct ud_entry *entry)
{
    struct ud_cx *cx = m->cx;
    const char *path = ud_buf_str(&m->path).data;
    bool was_generated = old->key->source == m->generated;
    bool both_ready_made =
        m->part->ready_made && ud_table_has(&m->made, address_of(&old->key->source));
    if (!(was_generated || m->part->generated || both_ready_made) ||
        !differs(old->value, entry->value)) {
        return;
    }
    if (both_ready_made) {
        ud_error(cx, m->part->type_at, UD_CODE("repeated-template"),
                 "this template replaces the %s of an earlier one", path);
        ud_help(cx, "use it once; ca-certificate takes several certificates in one PEM text");
        return;
    }
    if (was_generated) {
        ud_warning(cx, ud_node_place(entry->key), UD_CODE("overridden-setting"),
                   "%s replaces what the cluster inputs give", path);
    } else {
        ud_warning(cx, ud_node_place(old->key), UD_CODE("overridden-setting"),
                   "%s is replaced by what the cluster inputs give", path);
    }
    ud_help(cx, "set it in one place: remove this line, or change the cluster inputs");
}

static void report_clash(struct merge *m, const struct ud_entry *old, const struct ud_entry *entry)
{
    struct ud_cx *cx = m->cx;
    ud_error(cx, ud_node_place(entry->key), UD_CODE("merge-conflict"),
             "%s is %s here and %s at %s, so the parts cannot be merged", ud_buf_str(&m->path).data,
             ud_node_kinds_name(cx->arena, entry->value->kind),
             ud_node_kinds_name(cx->arena, old->value->kind),
             ud_place_name(cx->arena, ud_node_place(old->key)));
    ud_help(cx, "write it in the same form in both");
}

/* A copy that later parts can add to. Its style tells an array of tables without another look. */
static struct ud_node *adopt(struct ud_arena *arena, struct ud_node *node)
{
    if (!(node->kind & (UD_MAP | UD_LIST))) {
        return node;
    }
    struct ud_node *copy = ud_node_copy(arena, node);
    copy->style =
        node->kind == UD_MAP || ud_toml_is_table_array(node) ? UD_STYLE_BLOCK : UD_STYLE_FLOW;
    UD_EACH_ENTRY (entry, ud_node_if(copy, UD_MAP)) {
        entry->value = adopt(arena, entry->value);
    }
    return copy;
}

static void merge_tables(struct merge *m, struct ud_node *into, const struct ud_node *map);

static void merge_entry(struct merge *m, struct ud_entry *old, const struct ud_entry *entry)
{
    struct ud_node *earlier = old->value;
    struct ud_node *later = entry->value;
    if (earlier->kind == UD_MAP && later->kind == UD_MAP) {
        merge_tables(m, earlier, later);
    } else if (earlier->kind == UD_LIST && earlier->style == UD_STYLE_BLOCK &&
               ud_toml_is_table_array(later)) {
        UD_EACH_ENTRY (table, later) {
            ud_node_append(m->cx->arena, earlier, *table);
        }
    } else if (earlier->pending != UD_PENDING_ANY || later->kind != UD_MAP) {
        if ((earlier->kind == UD_MAP || later->kind == UD_MAP) && !earlier->pending &&
            !later->pending) {
            report_clash(m, old, entry);
        } else {
            check_replacement(m, old, entry);
        }
        *old = *entry;
        old->value = adopt(m->cx->arena, later);
    }
}

static void merge_tables(struct merge *m, struct ud_node *into, const struct ud_node *map)
{
    for (size_t i = 0; i < map->count; i++) {
        struct ud_entry entry = map->entries[i];
        struct ud_entry *old = ud_map_find(into, entry.key->text);
        if (old) {
            size_t outer = m->path.size;
            ud_buf_separate(&m->path, ".");
            ud_buf_puts(&m->path, ud_key_show(m->cx, entry.key));
            merge_entry(m, old, &entry);
            m->path.size = outer;
        } else {
            entry.value = adopt(m->cx->arena, entry.value);
            ud_node_append(m->cx->arena, into, entry);
        }
    }
}

struct ud_node *ud_bottlerocket_merge(struct ud_cx *cx, const struct ud_document *document)
{
    struct merge m = {.cx = cx, .path = {.arena = cx->arena}};
    struct ud_node *merged = ud_map_new(cx->arena);
    for (size_t i = 0; i < document->parts.count; i++) {
        m.part = document->parts.items[i];
        const struct ud_node *map = ud_part_map(m.part);
        if (!map || m.part->kind != &ud_kind_toml) {
            continue;
        }
        merge_tables(&m, merged, map);
        if (m.part->generated) {
            m.generated = map->source;
        }
        if (m.part->ready_made) {
            ud_table_add(cx->arena, &m.made, address_of(&map->source));
        }
    }
    return merged;
}
