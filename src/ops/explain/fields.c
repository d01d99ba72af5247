/* The merged configs, a field a line, each with the part that set it and what it overrode. */
#include "ops/explain/explain.h"

#include "base/utf8.h"
#include "ops/line_diff.h"
#include "tree/field.h"
#include "tree/record.h"

struct listing {
    const struct ud_boot *boot;
    struct ud_buf *report;
    struct ud_arena *arena;
    struct ud_node *provenance;
    /* From a path to the list of the values that lost there. An entry's key, if it has one, is
     * the place within the field's text. */
    struct ud_node *losers;
    const struct ud_merge *merge;
};

static size_t part_of(const struct listing *listing, const struct ud_node *node)
{
    return ud_boot_part_number(listing->boot, node->source);
}

/* A merged nested text is a new text, and comes from every part that gives one. */
static struct ud_node *setters_of(const struct listing *listing, const char *path,
                                  const struct ud_node *value)
{
    const struct ud_document *document = listing->boot->document;
    struct ud_node *setters = ud_list_new(listing->arena);
    bool joined = listing->merge->nested && strcmp(path, listing->merge->nested) == 0;
    for (size_t i = 0; joined && i < document->parts.count; i++) {
        const struct ud_part *part = document->parts.items[i];
        const struct ud_node *given = ud_map_path(ud_part_map(part), path);
        if (part->kind == listing->merge->kinds[0] && given && given->kind == UD_STRING &&
            given->text.size && part_of(listing, given)) {
            ud_list_add(listing->arena, setters,
                        ud_int_new(listing->arena, part_of(listing, given)));
        }
    }
    if (setters->count == 0 && part_of(listing, value)) {
        ud_list_add(listing->arena, setters, ud_int_new(listing->arena, part_of(listing, value)));
    }
    return setters;
}

static struct ud_node *list_losers(const struct listing *listing, const char *path)
{
    struct ud_arena *arena = listing->arena;
    const struct ud_node *losers = ud_map_get(listing->losers, path);
    struct ud_node *list = ud_list_new(arena);
    for (size_t i = ud_node_count(losers); i-- > 0;) {
        struct ud_node *loser = losers->entries[i].value;
        size_t number = part_of(listing, loser);
        struct ud_node *within = losers->entries[i].key;
        ud_buf_puts(listing->report, "      overrides ");
        if (within) {
            ud_buf_printf(listing->report, "%s = ", ud_visible(arena, within->text));
        }
        ud_buf_printf(listing->report, "%s  # %s\n", ud_field_value(arena, loser),
                      number ? ud_format(arena, "part %zu", number) : "earlier parts");
        ud_record_add(arena, list, UD_REC_NONZERO("part", number), UD_REC_NODE("value", loser),
                      UD_REC_OPTIONAL("key", within));
    }
    return list;
}

/* What the launcher sets at `entry` of a value, given what it sets at that value. */
static struct ud_node *launched_at(struct ud_node *launched, const struct ud_entry *entry)
{
    if (ud_node_is(launched, UD_MAP) && entry->key) {
        return ud_map_value(launched, entry->key->text);
    }
    return launched;
}

/* Gives the field's member `launcher`, or NULL if the value stands. */
static struct ud_node *note_launcher(const struct listing *listing, struct ud_node *launched)
{
    if (!launched) {
        return NULL;
    }
    const struct ud_launcher *launcher = listing->boot->launch->launcher;
    ud_buf_printf(listing->report, ", but %s sets this too, and wins", launcher->service);
    if (ud_node_is(launched, UD_ANY & ~UD_NULL)) {
        ud_buf_printf(listing->report, " with %s", ud_field_value(listing->arena, launched));
    }
    return ud_record(listing->arena, UD_REC_TEXT("via", launcher->name),
                     UD_REC_NODE("value", launched));
}

/* `whole` is false for a map or list whose entries get lines of their own. */
static void write_field(struct listing *listing, const char *path, struct ud_node *value,
                        bool whole, struct ud_node *launched)
{
    struct ud_arena *arena = listing->arena;
    struct ud_node *setters = whole ? setters_of(listing, path, value) : ud_list_new(arena);
    bool block = ud_field_is_block(value);
    ud_buf_printf(listing->report, "  %s:", path);
    if (whole && !block) {
        ud_buf_printf(listing->report, " %s", ud_field_value(arena, value));
    }
    if (setters->count > 0) {
        ud_buf_printf(listing->report, "  # part%s ", ud_plural(setters->count));
    }
    UD_EACH_VALUE (setter, setters) {
        ud_buf_printf(listing->report, "%s%s", ud_text_if(setter_index > 0, ", "),
                      setter->text.data);
    }
    struct ud_node *winner = note_launcher(listing, whole ? launched : NULL);
    ud_buf_putc(listing->report, '\n');
    if (block) {
        ud_write_lines(listing->report, "      | ", value->text);
    }
    ud_record_add(arena, listing->provenance, UD_REC_TEXT("path", path),
                  UD_REC_NODE("value", value), UD_REC_NODE("parts", setters),
                  UD_REC_NODE("overrides", list_losers(listing, path)),
                  UD_REC_OPTIONAL("launcher", winner));
}

static void list_fields(struct listing *listing, const char *path, struct ud_node *value,
                        bool in_list, struct ud_node *launched)
{
    if (launched && launched->kind != UD_NULL && ud_node_equal(value, launched)) {
        launched = NULL;
    }
    bool lost = ud_map_get(listing->losers, path) != NULL;
    /* A command, given as its words, reads best on one line. */
    bool whole = value->count == 0 || (in_list && value->kind == UD_LIST);
    /* A merge may add empty maps that no part wrote. */
    if (value->kind == UD_MAP && whole && !lost && !value->source) {
        return;
    }
    if (whole || lost) {
        write_field(listing, path, value, whole, launched);
    }
    for (size_t i = 0; !whole && i < value->count; i++) {
        const struct ud_entry *entry = &value->entries[i];
        if (entry->key) {
            list_fields(listing, ud_field_path(listing->arena, path, entry->key->text),
                        entry->value, false, launched_at(launched, entry));
        } else {
            list_fields(listing, ud_format(listing->arena, "%s[%zu]", path, i), entry->value, true,
                        launched);
        }
    }
}

/* The list under `key`, which is made if `map` lacks it. */
static struct ud_node *list_at(struct ud_arena *arena, struct ud_node *map, ud_str key)
{
    if (!ud_map_find(map, key)) {
        ud_map_put(arena, map, ud_string_new(arena, key), ud_list_new(arena));
    }
    return ud_map_value(map, key);
}

static void add_loser(struct listing *listing, const char *path, const struct ud_node *loser)
{
    struct ud_entry entry = {.value = ud_node_copy(listing->arena, loser)};
    const char *nested = listing->merge->nested;
    if (nested && ud_str_starts(ud_str_of(path), nested) && path[strlen(nested)] == '.') {
        entry.key = ud_cstring_new(listing->arena, path + strlen(nested) + 1);
        path = nested;
    }
    ud_node_append(listing->arena, list_at(listing->arena, listing->losers, ud_str_of(path)),
                   entry);
}

static void mark_parts(const struct listing *listing, const struct ud_node *node, size_t *marks,
                       size_t mark)
{
    if (node->count == 0) {
        marks[part_of(listing, node)] = mark;
    }
    UD_EACH_VALUE (value, node) {
        mark_parts(listing, value, marks, mark);
    }
}

/* Which rule dropped a value does not matter here: a part lost a key if nothing under that key
 * in the merge is its own. */
static void find_lost_keys(struct listing *listing, const struct ud_node *merged)
{
    const struct ud_document *document = listing->boot->document;
    struct ud_arena *arena = listing->arena;
    struct ud_node *given = ud_map_new(arena);
    UD_EACH (const struct ud_part *, part, document->parts) {
        const struct ud_node *map = ud_part_map(part);
        for (size_t k = 0; map && part->kind == listing->merge->kinds[0] && k < map->count; k++) {
            ud_list_add(arena, list_at(arena, given, map->entries[k].key->text),
                        map->entries[k].value);
        }
    }
    size_t *marks = UD_NEW_ARRAY(arena, size_t, document->parts.count + 1);
    UD_EACH_ENTRY (entry, merged) {
        const struct ud_node *offers = ud_map_value(given, entry->key->text);
        size_t mark = entry_index + 1;
        mark_parts(listing, entry->value, marks, mark);
        UD_EACH_VALUE (offer, offers) {
            /* Joined texts belong to no part, and all went into them. */
            if (marks[0] != mark && marks[part_of(listing, offer)] != mark) {
                add_loser(listing, ud_field_path(arena, "", entry->key->text), offer);
            }
        }
    }
}

void ud_explain_merge(struct ud_explanation *explanation, const struct ud_merge *merge)
{
    const struct ud_boot *boot = &explanation->boot;
    struct ud_arena *arena = boot->cx->arena;
    struct ud_merged_config merged = ud_target_merge(boot->cx, boot->target, merge, boot->document);
    struct listing listing = {
        boot, explanation->report, arena, ud_list_new(arena), ud_map_new(arena), merge};
    ud_record_set(arena, explanation->fields, UD_REC_NODE(merge->field, merged.config),
                  UD_REC_NODE(ud_format(arena, "%s_fields", merge->field), listing.provenance));
    if (ud_node_count(merged.config) == 0) {
        return;
    }
    UD_EACH (struct ud_override, override, merged.overrides) {
        add_loser(&listing, override.path, override.loser);
    }
    if (!merge->lists_overrides) {
        find_lost_keys(&listing, merged.config);
    }
    ud_buf_printf(explanation->report, "\nMerged %s\n", merge->name);
    struct ud_node *settings =
        merge->root[0] ? ud_map_get(merged.config, merge->root) : merged.config;
    struct ud_node *launched = NULL;
    if (boot->launch && boot->launch->sets) {
        launched = ud_map_get(boot->launch->sets(arena, boot->document), merge->root);
    }
    if (settings) {
        list_fields(&listing, merge->root, settings, false, launched);
    }
    if (listing.provenance->count == 0) {
        ud_buf_puts(explanation->report, "  no field is set\n");
    }
}
