/* The new layout, and its manifest. */
#include "ops/migrate/migrate.h"

#include "base/utf8.h"
#include "compose/layout/manifest_schema.h"
#include "mime/write.h"
#include "tree/record.h"
#include "tree/write.h"

static void add_part(struct ud_arena *arena, struct ud_new_layout *layout,
                     const struct ud_part *part)
{
    const char *file = ud_format(arena, "%02zu-%s", layout->parts.count + 1, part->kind->file);
    UD_PUSH(arena, layout->parts, (struct ud_new_part){part, file, false});
}

static void add_slot(struct ud_arena *arena, struct ud_new_layout *layout, ud_slot slot)
{
    for (size_t i = 0; i < layout->migration->parts.count; i++) {
        if (layout->migration->parts.items[i]->slot == slot) {
            add_part(arena, layout, layout->migration->parts.items[i]);
        }
    }
}

struct ud_new_layout ud_new_layout_of(struct ud_cx *cx, struct ud_migration *migration,
                                      bool with_kept_parts)
{
    struct ud_new_layout layout = {.migration = migration, .kubernetes = cx->findings->kubernetes};
    ud_str config = migration->to->successor->write_config(cx, migration);
    if (with_kept_parts) {
        add_slot(cx->arena, &layout, UD_SLOT_PRE);
    }
    if (config.size > 0) {
        const struct ud_part_kind *kind = ud_target_config_kind(migration->to);
        struct ud_part *part = ud_part_new(cx->arena, ud_source_new(cx->arena, "", config),
                                           (kind ? kind : migration->to->kinds[0])->type);
        part->slot = UD_SLOT_NODE_CONFIG;
        part->generated = true;
        add_part(cx->arena, &layout, part);
    }
    if (with_kept_parts) {
        add_slot(cx->arena, &layout, UD_SLOT_POST);
    }
    return layout;
}

static struct ud_node *cluster_of(struct ud_arena *arena, const struct ud_migration *migration)
{
    static const char *const keys[] = {[UD_CARRIED_NAME] = "name",
                                       [UD_CARRIED_ENDPOINT] = "endpoint",
                                       [UD_CARRIED_CA] = "ca",
                                       [UD_CARRIED_CIDR] = "cidr"};
    struct ud_node *cluster = ud_map_new(arena);
    for (size_t kind = 0; kind < UD_COUNT(keys); kind++) {
        if (kind != UD_CARRIED_CIDR || migration->to->successor->needs_cidr) {
            const char *placeholder = ud_format(arena, UD_PLACEHOLDER_OPEN "%s>", keys[kind]);
            ud_map_set(arena, cluster, keys[kind], ud_cstring_new(arena, placeholder));
        }
    }
    bool has_dns = false;
    for (size_t i = migration->settings.count; i-- > 0;) {
        const struct ud_carried *setting = &migration->settings.items[i];
        has_dns |= !setting->dropped && ud_str_is(ud_str_of(setting->name), "clusterDNS");
        /* A system that does not need the CIDR takes only its DNS address from it. */
        bool spare =
            setting->kind == UD_CARRIED_CIDR && has_dns && !migration->to->successor->needs_cidr;
        if (setting->kind <= UD_CARRIED_CIDR && !setting->dropped && !spare) {
            ud_map_set(arena, cluster, keys[setting->kind],
                       ud_unmarked_node(arena, migration, setting->value));
        }
    }
    return cluster;
}

/* NULL for a header that is not there, or that no manifest can hold. */
static struct ud_node *header(struct ud_arena *arena, const char *text, bool (*fits)(ud_str text))
{
    bool usable = text && fits(ud_str_of(text)) && !strstr(text, UD_PLACEHOLDER_OPEN);
    return usable ? ud_cstring_new(arena, text) : NULL;
}

static struct ud_node *entry_of(struct ud_arena *arena, const struct ud_new_part *new_part,
                                bool embed)
{
    const struct ud_part *part = new_part->part;
    struct ud_node *entry = ud_map_new(arena);
    if (embed) {
        struct ud_node *content = ud_string_new(arena, part->source->text);
        content->style = UD_STYLE_DOUBLE;
        ud_record_set(arena, entry, UD_REC_NODE("content", content),
                      UD_REC_BOOL("sensitive", true));
    } else {
        ud_record_set(arena, entry, UD_REC_TEXT("file", new_part->file));
    }
    bool evident = part->generated || ud_kind_of_text(part->source->text) == part->kind;
    return ud_record_set(
        arena, entry,
        UD_REC_OPTIONAL(
            "type", header(arena, evident ? NULL : ud_type_as_read(arena, part), ud_mime_is_type)),
        UD_REC_OPTIONAL("name", header(arena, part->name, ud_mime_is_name)),
        UD_REC_OPTIONAL("merge_type", header(arena, part->merge_type, ud_mime_is_header_text)));
}

static void write_expressions(struct ud_buf *out, const struct ud_migration *migration)
{
    const char *heading = "# What the old template had for these values:\n";
    UD_EACH_AT (const struct ud_mark *, mark, migration->marks) {
        if (mark->expression) {
            ud_buf_printf(out, "%s#   %s  %s\n", heading, mark->text,
                          ud_visible(out->arena, ud_str_of(mark->expression)));
            heading = "";
        }
    }
}

ud_str ud_new_manifest(struct ud_arena *arena, const struct ud_new_layout *layout, bool embed)
{
    const struct ud_migration *migration = layout->migration;
    struct ud_node *root =
        ud_record(arena, UD_REC_INT("version", 1), UD_REC_TEXT("target", migration->to->name));
    if (migration->via) {
        ud_record_set(arena, root, UD_REC_TEXT("via", migration->via->name));
    }
    if (layout->kubernetes) {
        ud_record_set(
            arena, root,
            UD_REC_TEXT("kubernetes_version", ud_format(arena, "1.%u", layout->kubernetes)));
    }
    if (migration->joins) {
        ud_map_set(arena, root, "cluster", cluster_of(arena, migration));
    }
    for (size_t i = 0; i < layout->parts.count; i++) {
        const char *slot = ud_slot_keys[layout->parts.items[i].part->slot];
        if (!layout->parts.items[i].left_out) {
            struct ud_node *list = ud_map_get(root, slot);
            ud_list_add(arena, list ? list : ud_record_list(arena, root, slot),
                        entry_of(arena, &layout->parts.items[i], embed));
        }
    }
    if (layout->gzip) {
        ud_map_set(arena, root, "output", ud_record(arena, UD_REC_TEXT("gzip", "auto")));
    }
    struct ud_node *allow = layout->allow.count ? ud_record_list(arena, root, "allow") : NULL;
    for (size_t i = 0; i < layout->allow.count; i++) {
        ud_list_add(arena, allow, ud_cstring_new(arena, layout->allow.items[i]));
    }
    struct ud_buf out = {.arena = arena};
    ud_yaml_write(&out, root);
    if (!embed) {
        write_expressions(&out, migration);
    }
    return ud_buf_str(&out);
}
