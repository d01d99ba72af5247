/* The change to what the readers end up with, once they have merged the parts. */
#include "ops/diff/compare.h"

#include "ops/diff/mask.h"
#include "tree/field.h"
#include "tree/record.h"
#include "tree/write.h"

struct changes {
    struct ud_arena *arena;
    struct ud_buf text;
    struct ud_node *list;
};

static bool takes_lines(const struct ud_node *node)
{
    return ud_node_count(node) > 0 || ud_field_is_block(node);
}

static ud_str lines_of(struct ud_arena *arena, const struct ud_node *node)
{
    struct ud_buf out = {.arena = arena};
    if (ud_field_is_block(node)) {
        ud_buf_add(&out, node->text);
    } else if (node) {
        ud_yaml_write(&out, node);
    }
    return ud_buf_str(&out);
}

static const char *shown(struct ud_arena *arena, const struct ud_node *node)
{
    return node ? ud_field_value(arena, node) : "(unset)";
}

static void write_change(struct changes *changes, const char *path, const struct ud_node *before,
                         const struct ud_node *after)
{
    struct ud_arena *arena = changes->arena;
    struct ud_line_diff diff;
    if ((takes_lines(before) || takes_lines(after)) &&
        ud_line_diff(&diff, arena, lines_of(arena, before), lines_of(arena, after))) {
        struct ud_buf hunks = {.arena = arena};
        ud_write_hunks(&hunks, &diff);
        ud_buf_printf(&changes->text, "  %s:\n", path);
        ud_write_lines(&changes->text, "    ", ud_buf_str(&hunks));
    } else {
        ud_buf_printf(&changes->text, "  %s: %s -> %s\n", path, shown(arena, before),
                      shown(arena, after));
    }
}

static bool is_written_empty(const struct ud_node *node)
{
    return node && node->count == 0 && node->source;
}

static bool is_map_or_absent(const struct ud_node *node)
{
    return !node || node->kind == UD_MAP;
}

static void compare_nodes(struct changes *changes, const char *path, struct ud_node *before,
                          struct ud_node *after);

static void compare_maps(struct changes *changes, const char *path, const struct ud_node *before,
                         const struct ud_node *after)
{
    UD_EACH_ENTRY (entry, after) {
        compare_nodes(changes, ud_field_path(changes->arena, path, entry->key->text),
                      ud_map_value(before, entry->key->text), entry->value);
    }
    UD_EACH_ENTRY (entry, before) {
        if (!ud_map_find(after, entry->key->text)) {
            compare_nodes(changes, ud_field_path(changes->arena, path, entry->key->text),
                          entry->value, NULL);
        }
    }
}

static void compare_nodes(struct changes *changes, const char *path, struct ud_node *before,
                          struct ud_node *after)
{
    /* An empty map that a part wrote is a setting; those that a merge adds are not. */
    bool lone_and_empty =
        (!before && is_written_empty(after)) || (!after && is_written_empty(before));
    if (is_map_or_absent(before) && is_map_or_absent(after) && !lone_and_empty) {
        compare_maps(changes, path, before, after);
    } else if (!ud_node_equal(before, after)) {
        write_change(changes, path, before, after);
        ud_record_add(changes->arena, changes->list, UD_REC_TEXT("path", path),
                      UD_REC_OPTIONAL("before", before), UD_REC_OPTIONAL("after", after));
    }
}

static const struct ud_node *settings_of(struct ud_cx *cx, const struct ud_merge *merge,
                                         const struct ud_unpacked *data)
{
    const struct ud_node *config = ud_target_merge(cx, data->target, merge, data->document).config;
    return merge->root[0] ? ud_map_get(config, merge->root) : config;
}

static bool is_touched(const struct ud_comparison *comparison,
                       const struct ud_part_kind *const *kinds)
{
    const struct ud_node *parts = ud_map_get(comparison->fields, "parts");
    UD_EACH_VALUE (part, parts) {
        if (ud_kind_in(ud_kind_of_type(ud_map_get(part, "type")->text.data), kinds)) {
            return true;
        }
    }
    return false;
}

static void compare_merge(struct ud_comparison *comparison, const struct ud_merge *merge)
{
    struct ud_arena *arena = comparison->cx->arena;
    struct ud_buf *out = &comparison->body;
    const struct ud_mask *mask = comparison->mask;
    struct ud_cx *quiet = ud_quiet(comparison->cx);
    struct changes changes = {arena, {.arena = arena}, ud_list_new(arena)};
    compare_maps(&changes, merge->root, settings_of(quiet, merge, comparison->before),
                 settings_of(quiet, merge, comparison->after));
    /* The JSON has no way to hide a value, so under a mask it lists no change. */
    ud_record_set(arena, comparison->fields, UD_REC_NODE(merge->field, mask ? NULL : changes.list));
    if (changes.list->count == 0) {
        if (is_touched(comparison, merge->kinds)) {
            ud_buf_printf(out, "\nmerged %s: no change\n", merge->name);
        }
    } else if (mask && ud_mask_hides_merge(mask, merge->kinds)) {
        ud_buf_printf(out, "\nmerged %s: changed; hidden, as it may hold values\n", merge->name);
    } else {
        ud_str text = ud_buf_str(&changes.text);
        ud_buf_printf(out, "\nmerged %s:\n", merge->name);
        ud_buf_add(out, mask ? ud_redact(mask->redactor, text) : text);
    }
}

void ud_compare_merges(struct ud_comparison *comparison)
{
    for (size_t i = 0; ud_merge_at(i); i++) {
        compare_merge(comparison, ud_merge_at(i));
    }
}
