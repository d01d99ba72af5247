/* cloud-init's merge of cloud-configs, and what it loses on the way. */
#include "base/limits.h"
#include "base/utf8.h"
#include "systems/cloud_init/cloud_config.h"
#include "systems/cloud_init/config/merge_rule.h"
#include "tree/json_patch.h"

enum { EXTENDS = UD_MERGE_APPEND | UD_MERGE_PREPEND };

struct merger {
    struct ud_cx *cx;
    /* For the faults of a part alone, which its own check reports. */
    struct ud_cx *quiet;
    struct ud_draft *config;
    /* cloud-init goes on without a part that fails halfway. */
    struct ud_undo_log log;
    struct ud_json_patcher patcher;
    struct ud_merge_rule rule;
    /* `config` lacks something that the node will have, so no failure is certain. */
    bool partial;
    /* Parts go to different instances, so they may be meant to differ. */
    bool by_launch_index;
};

/* The keys that lead to a value of the arriving part. */
struct path {
    const struct path *parent;
    const struct ud_node *key;
};

static const char *path_name(struct ud_cx *cx, const struct path *path)
{
    if (!path || cx->findings->quiet) {
        return "the cloud-config";
    }
    const char *key = ud_key_show(cx, path->key);
    return path->parent ? ud_format(cx->arena, "%s.%s", path_name(cx, path->parent), key) : key;
}

/* 0 for what no merger handles; !!binary is bytes to Python, not text. */
static unsigned mergeable_kind(const struct ud_node *node)
{
    bool bytes = ud_str_ends(ud_str_of(node->tag), ":binary");
    if (bytes || node->pending > UD_PENDING_TEXT) {
        return 0;
    }
    return node->kind & (UD_LIST | UD_MAP | UD_STRING);
}

/* Whether `whole` has every item or key of the list or map `some`. */
static bool covers(const struct ud_node *whole, const struct ud_node *some)
{
    if (whole->pending == UD_PENDING_ANY) {
        return true;
    }
    size_t found = 0;
    for (size_t i = 0; whole->kind == UD_LIST && i < whole->count && found < some->count; i++) {
        found += ud_node_equal(whole->entries[i].value, some->entries[found].value);
    }
    UD_EACH_ENTRY (entry, ud_node_if(some, UD_MAP)) {
        const struct ud_node *value = entry->value;
        const struct ud_entry *same = ud_map_find(whole, entry->key->text);
        found += same && (!(value->kind & (UD_LIST | UD_MAP)) || covers(same->value, value));
    }
    return found == some->count;
}

static const char *place_of(const struct merger *m, const struct ud_draft *held)
{
    bool named = held->node->source && !m->cx->findings->quiet;
    return named ? ud_place_name(m->cx->arena, ud_node_place(held->node)) : "an earlier part";
}

static void help_to_append(const struct merger *m)
{
    ud_help(m->cx, "to keep both, give this part the merge type " UD_APPENDING_RULE);
}

static void note_replaced(const struct merger *m, const struct path *path,
                          const struct ud_draft *old, const struct ud_node *later)
{
    bool meant = !m->rule.is_default && !(m->rule.list & EXTENDS) &&
                 ((m->rule.dict | m->rule.list) & UD_MERGE_REPLACE);
    if (!path || meant || m->by_launch_index || !(old->node->kind & (UD_LIST | UD_MAP)) ||
        (!old->opened && covers(later, old->node))) {
        return;
    }
    ud_warning(m->cx, ud_node_place(path->key), UD_CODE("replaced-setting"),
               "%s replaces the %s at %s, and is not added to it", path_name(m->cx, path),
               old->node->kind == UD_LIST ? "list" : "map", place_of(m, old));
    help_to_append(m);
    ud_help(m->cx, "if replacing is meant, say so with the merge type dict(replace)");
}

static void note_ignored(const struct merger *m, const struct path *path,
                         const struct ud_draft *old, const struct ud_node *later)
{
    bool empty = (later->kind & (UD_NULL | UD_LIST | UD_MAP)) && later->count == 0;
    if (!path || empty || m->by_launch_index || later->pending || old->node->pending ||
        ud_node_equal(old->node, later)) {
        return;
    }
    ud_warning(m->cx, ud_node_place(path->key), UD_CODE("ignored-setting"),
               "cloud-init ignores this %s: by the part's merge rule, the one at %s stays",
               path_name(m->cx, path), place_of(m, old));
    if (later->kind == UD_LIST && old->node->kind == UD_LIST) {
        help_to_append(m);
    } else {
        ud_help(m->cx, "set it in one part only, or put this part first");
    }
}

static bool clash(const struct merger *m, const struct path *path, const struct ud_draft *old,
                  const struct ud_node *later, const char *outcome)
{
    if (!m->partial) {
        ud_error(m->cx, ud_node_place(path ? path->key : later), UD_CODE("merge-fails"),
                 "%s is %s here and %s at %s, so cloud-init %s", path_name(m->cx, path),
                 ud_node_kinds_name(m->cx->arena, later->kind),
                 ud_node_kinds_name(m->cx->arena, old->node->kind), place_of(m, old), outcome);
        ud_help(m->cx, "write it in the same form in both parts");
    }
    return false;
}

static bool merge(struct merger *m, const struct path *path, struct ud_draft *old,
                  struct ud_node *later);

static bool recurses(unsigned options, const struct ud_node *later)
{
    unsigned kind = mergeable_kind(later);
    return (kind == UD_LIST && (options & UD_MERGE_RECURSE_LIST)) ||
           (kind == UD_STRING && (options & UD_MERGE_RECURSE_STR)) ||
           (kind == UD_MAP && (options & UD_MERGE_RECURSE_DICT));
}

static bool merge_entry(struct merger *m, const struct path *path, struct ud_draft *map,
                        const struct ud_entry *entry)
{
    /* For the sake of older configs, the merger of maps always has this option. */
    unsigned options = m->rule.dict | UD_MERGE_RECURSE_DICT;
    struct ud_draft *old = ud_draft_get(m->cx->arena, map, entry->key->text);
    struct ud_node *later = entry->value;
    if (!old) {
        ud_draft_append(m->cx->arena, map, entry->key, later);
    } else if (later->kind == UD_NULL && (options & UD_MERGE_ALLOW_DELETE)) {
        ud_draft_remove(old);
    } else if (options & UD_MERGE_REPLACE) {
        note_replaced(m, path, old, later);
        ud_draft_set(old, later);
    } else if (recurses(options, later)) {
        return merge(m, path, old, later);
    } else {
        note_ignored(m, path, old, later);
    }
    return true;
}

static bool merge_maps(struct merger *m, const struct path *path, struct ud_draft *map,
                       const struct ud_node *later)
{
    UD_EACH_ENTRY (entry, later) {
        struct path inner = {path, entry->key};
        /* An empty merge_how is taken out too, before merge_type is looked at. */
        bool is_rule =
            !path && (entry == m->rule.entry || ud_str_is(entry->key->text, "merge_how"));
        if (!is_rule && !merge_entry(m, &inner, map, entry)) {
            return false;
        }
    }
    return true;
}

/* What Python's iteration gives: a list's items, a map's keys, or the characters of text. */
static const struct ud_node *items_of(struct ud_arena *arena, const struct ud_node *node)
{
    if (node->kind == UD_LIST) {
        return node;
    }
    struct ud_node *items = ud_list_new(arena);
    UD_EACH_ENTRY (entry, node) {
        ud_list_add(arena, items, entry->key);
    }
    for (size_t at = 0, end = 0; at < node->text.size; at = end) {
        while (ud_utf8_continues(ud_str_at(node->text, ++end))) {
        }
        ud_str character = ud_str_copy(arena, ud_str_slice(node->text, at, end));
        ud_list_add(arena, items, ud_string_new(arena, character));
    }
    return items;
}

static void extend(struct merger *m, struct ud_draft *list, const struct ud_node *items)
{
    size_t start = m->rule.list & UD_MERGE_APPEND ? ud_draft_count(list) : 0;
    UD_EACH_VALUE (item, items) {
        ud_draft_insert(m->cx->arena, list, start + item_index, NULL, item);
    }
}

/* The list keeps its length, so items beyond it are lost. */
static bool replace_items(struct merger *m, const struct path *path, struct ud_draft *list,
                          const struct ud_node *later)
{
    for (size_t i = 0; i < ud_min(later->count, ud_draft_count(list)); i++) {
        struct ud_draft *old = ud_draft_at(m->cx->arena, list, i);
        struct ud_node *item = later->entries[i].value;
        if (!recurses(m->rule.list, item)) {
            ud_draft_set(old, item);
        } else if (!merge(m, path, old, item)) {
            return false;
        }
    }
    return true;
}

static bool merge_into_list(struct merger *m, const struct path *path, struct ud_draft *list,
                            struct ud_node *later)
{
    unsigned options = m->rule.list;
    if (options & EXTENDS) {
        if (later->kind != UD_LIST && (later->count || later->text.size)) {
            clash(m, path, list, later,
                  later->kind == UD_MAP ? "adds only its keys" : "adds each character as an item");
        }
        extend(m, list, items_of(m->cx->arena, later));
        return true;
    }
    if ((options & UD_MERGE_NO_REPLACE) && !(options & UD_MERGE_REPLACE)) {
        if (later->kind == UD_MAP && later->count && ud_draft_count(list)) {
            return clash(m, path, list, later, "drops the whole part");
        }
        note_ignored(m, path, list, later);
        return true;
    }
    if (later->kind != UD_LIST) {
        note_replaced(m, path, list, later);
        ud_draft_set(list, later);
        return true;
    }
    if (path && later->count && !(options & UD_MERGE_REPLACE) && !m->by_launch_index &&
        (list->opened || !ud_node_equal(list->node, later))) {
        ud_warning(m->cx, ud_node_place(path->key), UD_CODE("replaced-setting"),
                   "%s overwrites the list at %s item by item, and is not added to it",
                   path_name(m->cx, path), place_of(m, list));
        help_to_append(m);
    }
    return replace_items(m, path, list, later);
}

/* The earlier value's kind picks the merger. False if cloud-init raises an exception. */
static bool merge(struct merger *m, const struct path *path, struct ud_draft *old,
                  struct ud_node *later)
{
    unsigned kind = mergeable_kind(old->node);
    if (kind == UD_MAP && m->rule.dict && later->kind == UD_MAP) {
        return merge_maps(m, path, old, later);
    }
    if (kind == UD_LIST && m->rule.list) {
        return merge_into_list(m, path, old, later);
    }
    if (kind != UD_STRING || !m->rule.str) {
        note_ignored(m, path, old, later);
        return true;
    }
    if (!(m->rule.str & UD_MERGE_APPEND)) {
        ud_draft_set(old, later);
    } else if (later->kind == UD_STRING) {
        ud_draft_add_text(m->cx->arena, old, later);
    } else {
        return clash(m, path, old, later, "drops the whole part");
    }
    return true;
}

static void start_afresh(struct merger *m)
{
    m->config = ud_draft_new(m->cx->arena, ud_map_new(m->cx->arena));
    m->config->log = &m->log;
}

/* Each of the next two is false if what the part does cannot be known here. */
static bool add_config(struct merger *m, const struct ud_part *part)
{
    struct ud_node *body = ud_python_load(m->quiet, part, UD_MAP);
    if (!body) {
        const struct ud_node *root = ud_tree_root(part->tree);
        return !part->deferred && !(root && root->pending);
    }
    m->partial |= ud_node_holds_pending(body);
    m->rule = ud_merge_rule_read(m->quiet, part, body);
    if (!m->rule.refused && !m->rule.pending) {
        ud_undo_log_close(&m->log, merge(m, NULL, m->config, body));
    }
    return !m->rule.pending;
}

static bool add_patch(struct merger *m, const struct ud_part *part)
{
    const struct ud_node *operations = ud_jsonp_read(m->quiet, part);
    if (!operations) {
        return false;
    }
    const struct ud_node *failed = ud_json_patch_apply(&m->patcher, m->config, operations);
    ud_undo_log_close(&m->log, !failed);
    if (failed && !m->partial) {
        /* A failing "test" is how a patch is made conditional. */
        bool test = ud_str_is(ud_map_get(failed, "op")->text, "test");
        ud_report(m->cx, ud_error_if(!test), ud_node_place(failed),
                  test ? UD_CODE("patch-test-failed") : UD_CODE("patch-no-match"),
                  "this operation fails on the earlier parts, so cloud-init drops the whole patch");
        ud_help(m->cx, "a patch sees only the user data before it; add the key there first");
    }
    return true;
}

static bool add_piece(struct merger *m, const struct ud_part *part, bool checking)
{
    const struct ud_part_kind *kind = ud_handled_kind(part);
    if (kind == &ud_kind_cloud_config) {
        bool usable = checking || part->kind == kind || !ud_jinja_computes(part->source->text);
        const struct ud_part *config = usable ? ud_handled_config(m->quiet, part) : NULL;
        return config && add_config(m, config);
    }
    if (kind == &ud_kind_jsonp) {
        return part->kind == &ud_kind_jsonp && add_patch(m, part);
    }
    if (ud_kind_is_open(kind)) {
        return !part->deferred && part->kind != &ud_kind_jinja;
    }
    return !ud_is_include(kind) && kind != &ud_kind_archive;
}

/* Only a patch can nest one value in another, and it opens each collection on its way. */
static bool is_too_deep(struct ud_arena *arena, struct ud_draft *draft, size_t depth)
{
    for (size_t i = 0; draft->opened && i < ud_draft_count(draft); i++) {
        if (depth >= UD_MAX_DEPTH || is_too_deep(arena, ud_draft_at(arena, draft, i), depth + 1)) {
            return true;
        }
    }
    return false;
}

struct ud_node *ud_merge_pieces(struct ud_cx *cx, const struct ud_pieces *pieces, bool checking)
{
    struct ud_cx *quiet = ud_quiet(cx);
    struct merger m = {.cx = checking ? cx : quiet,
                       .quiet = quiet,
                       .log = {.arena = cx->arena},
                       .patcher = {.cx = quiet}};
    start_afresh(&m);
    UD_EACH_AT (const struct ud_piece *, piece, pieces->list) {
        m.by_launch_index |= piece->has_launch_index;
        bool known = add_piece(&m, piece->part, checking);
        m.partial |= !known || m.by_launch_index;
        if ((checking && !known) || m.config->node->kind == UD_NULL) {
            start_afresh(&m);
        }
    }
    if (is_too_deep(cx->arena, m.config, 0)) {
        ud_limit(cx, ud_node_place(m.config->node), "128 levels of nesting");
        start_afresh(&m);
    }
    struct ud_node *config = ud_draft_settle(cx->arena, m.config);
    return ud_node_is(config, UD_MAP) ? config : ud_map_new(cx->arena);
}

struct ud_node *ud_merge_cloud_configs(struct ud_cx *cx, const struct ud_document *document)
{
    struct ud_pieces pieces = ud_pieces_of(cx, document);
    return ud_merge_pieces(cx, &pieces, false);
}
