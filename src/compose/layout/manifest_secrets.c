/* Keeps the sensitive parts and the values that a manifest holds out of findings. */
#include "compose/layout/manifest_schema.h"

#include "compose/layout/spec.h"
#include "file/text.h"
#include "tree/read.h"

#include <stdlib.h>

/* The offset of the first `word` that is written as a key, or UD_NOT_FOUND. */
static size_t find_key(ud_str text, const char *word)
{
    for (size_t at = 0; (at = ud_str_find(text, at, word)) != UD_NOT_FOUND; at++) {
        if (ud_str_at(text, ud_skip_set(text, at + strlen(word), "\"' \t")) == ':') {
            return at;
        }
    }
    return UD_NOT_FOUND;
}

static bool names_sensitive_target(ud_str text)
{
    for (size_t i = 0; ud_targets[i]; i++) {
        if (ud_targets[i]->sensitive && ud_str_contains(text, ud_targets[i]->name)) {
            return true;
        }
    }
    return false;
}

/* Where the first secret may start. The tree cannot tell: a line that is out of place can take
 * "sensitive" away from its part. Indentation means nothing to JSON. */
static size_t first_secret(ud_str text)
{
    if (ud_str_starts(ud_str_trim_start(text), "{")) {
        return UD_NOT_FOUND;
    }
    size_t first = find_key(text, "values");
    if (find_key(text, "sensitive") != UD_NOT_FOUND || names_sensitive_target(text)) {
        first = ud_min(first, ud_min(find_key(text, "content"), find_key(text, "with")));
    }
    return first;
}

static void hide(struct ud_arena *arena, const struct ud_node *node)
{
    /* An empty scalar takes the byte before it, and so hides its line too. */
    bool empty = node->start == node->end && node->start > 0;
    UD_PUSH(arena, node->source->hidden, (struct ud_span){node->start - empty, node->end});
}

/* Keys are hidden too from the first block of text on, as each may be a line that fell out of it.
 * Returns whether there was such a block. */
static bool hide_scalars(struct ud_arena *arena, const struct ud_node *node, bool keys)
{
    if (node->count == 0) {
        hide(arena, node);
        return keys || node->style == UD_STYLE_LITERAL || node->style == UD_STYLE_FOLDED;
    }
    UD_EACH_ENTRY (entry, node) {
        if (keys && entry->key) {
            hide(arena, entry->key);
        }
        keys = hide_scalars(arena, entry->value, keys);
    }
    return keys;
}

/* What is not named is hidden, so that a misspelt key gives nothing away. */
static void hide_all_but(struct ud_arena *arena, const struct ud_node *map, const char *keys)
{
    bool after_block = false;
    UD_EACH_ENTRY (entry, map) {
        bool named = entry->key && ud_str_in(entry->key->text, keys);
        if (!named || (after_block && entry->value->count == 0)) {
            after_block |= hide_scalars(arena, entry->value, false);
        }
    }
}

bool ud_manifest_part_is_sensitive(const struct ud_node *part)
{
    const struct ud_node *flag = ud_map_get(part, "sensitive");
    const struct ud_node *content = ud_map_get(part, "content");
    if (flag) {
        return ud_str_in_nocase(flag->text, UD_MANIFEST_YES);
    }
    return content && ud_str_ends(ud_str_trim_end(content->text), "sensitive: true");
}

static void hide_sensitive_parts(struct ud_arena *arena, const struct ud_node *owner, bool all)
{
    for (size_t slot = 0; slot < UD_SLOT_COUNT; slot++) {
        const struct ud_node *list = ud_map_get(owner, ud_slot_keys[slot]);
        UD_EACH_VALUE (part, list) {
            if (all || ud_manifest_part_is_sensitive(part)) {
                hide_all_but(arena, part,
                             "file|value|template|type|name|merge_type|label|sensitive|literal");
            }
        }
    }
}

/* The row for an entry; NULL if there is none. */
static const struct ud_field *row_of(const struct ud_field *rows, const struct ud_entry *entry)
{
    for (; rows && rows->key; rows++) {
        if (!entry->key || rows->key[0] == '*' || ud_str_is(entry->key->text, rows->key)) {
            return rows;
        }
    }
    return NULL;
}

static void hide_secrets(struct ud_arena *arena, const struct ud_field *schema,
                         const struct ud_node *root)
{
    const struct ud_target *target = ud_target_named(ud_node_text(ud_map_get(root, "target")));
    bool all = target && target->sensitive;
    const struct ud_node *groups = ud_map_get(root, "groups");
    hide_sensitive_parts(arena, root, all);
    UD_EACH_ENTRY (entry, root) {
        /* It may be "groups" or a slot, misspelt. */
        if (!row_of(schema->fields, entry) && entry->value->count > 0) {
            hide_scalars(arena, entry->value, false);
        }
    }
    UD_EACH_VALUE (group, groups) {
        hide_sensitive_parts(arena, group, all);
        hide_all_but(arena, group, "pre|node_config|post");
    }
}

/* Hides all after `from` but the keys that a manifest has. */
static void hide_rest(struct ud_arena *arena, const struct ud_node *node,
                      const struct ud_field *rows, size_t from)
{
    if (node->count == 0 && node->end > from) {
        hide(arena, node);
    }
    UD_EACH_ENTRY (entry, node) {
        const struct ud_field *row = row_of(rows, entry);
        if (entry->key && entry->key->start > from && (!row || !ud_is_alpha(row->key[0]))) {
            hide(arena, entry->key);
        }
        hide_rest(arena, entry->value, row ? row->fields : NULL, from);
    }
}

static bool has_mistake_after(struct ud_arena *arena, const struct ud_field *schema,
                              const struct ud_node *root, size_t from)
{
    struct ud_findings found = {0};
    struct ud_cx trial = {arena, &found};
    ud_values_check_tags(&trial, root);
    ud_schema_check(&trial, schema, root, NULL);
    size_t line = ud_place_position(arena, ud_at(root->source, from)).line;
    UD_EACH_AT (const ud_finding *, finding, found.list) {
        /* That code points at the start of the part, whichever of its lines is wrong. */
        if (finding->line >= line || strcmp(finding->code, "bad-part") == 0) {
            return true;
        }
    }
    return false;
}

static int by_start(const void *left, const void *right)
{
    const struct ud_span *a = left;
    const struct ud_span *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

struct ud_node *ud_manifest_parse(struct ud_cx *cx, const struct ud_field *schema,
                                  struct ud_source *raw, bool *spilt)
{
    bool secret = raw->secret;
    /* Until it is parsed, nobody knows which of its lines hold secrets. */
    ud_str text = ud_text_decode(cx->arena, raw->text);
    raw->secret |= ud_str_mentions(text, "values|sensitive") || names_sensitive_target(text);
    struct ud_source *source = ud_text_read(cx, raw);
    if (!source) {
        return NULL;
    }
    size_t from = first_secret(source->text);
    if (from != UD_NOT_FOUND) {
        UD_PUSH(cx->arena, source->hidden, (struct ud_span){from, source->text.size});
    }
    size_t errors = cx->findings->errors;
    struct ud_node *root = ud_data_read_map(cx, source, "the manifest");
    if (!root) {
        return NULL;
    }
    *spilt = from != UD_NOT_FOUND &&
             (cx->findings->errors > errors || has_mistake_after(cx->arena, schema, root, from));
    source->secret = secret;
    source->hidden.count = 0;
    hide_secrets(cx->arena, schema, root);
    if (*spilt) {
        hide_rest(cx->arena, root, schema->fields, from);
    }
    if (source->hidden.count > 1) {
        qsort(source->hidden.items, source->hidden.count, sizeof(struct ud_span), by_start);
    }
    return root;
}
