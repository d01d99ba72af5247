/* The new layout, from the settings and the parts that are kept. */
#include "ops/migrate/migrate.h"

#include "base/utf8.h"
#include "mime/write.h"

/* NULL for a header that is not there, or that no manifest can hold. */
static const char *header(const char *text, bool (*fits)(ud_str text))
{
    return text && fits(ud_str_of(text)) && !strstr(text, UD_PLACEHOLDER_OPEN) ? text : NULL;
}

static void add_part(struct ud_arena *arena, struct ud_new_layout *layout,
                     const struct ud_part *part)
{
    struct ud_new_part added = {
        .file = ud_format(arena, "%02zu-%s", layout->parts.count + 1, part->kind->file),
        .content = part->source->text,
        .slot = part->slot,
        .name = header(part->name, ud_mime_is_name),
        .merge_type = header(part->merge_type, ud_mime_is_header_text),
        .from = part,
    };
    if (!part->generated && ud_kind_of_text(added.content) != part->kind) {
        added.type = header(ud_type_as_read(arena, part), ud_mime_is_type);
    }
    UD_PUSH(arena, layout->parts, added);
}

static void add_slot(struct ud_arena *arena, struct ud_new_layout *layout,
                     const struct ud_migration *migration, ud_slot slot)
{
    UD_EACH (const struct ud_part *, part, migration->parts) {
        if (part->slot == slot) {
            add_part(arena, layout, part);
        }
    }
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

static const char *list_expressions(struct ud_arena *arena, const struct ud_migration *migration)
{
    struct ud_buf out = {.arena = arena};
    UD_EACH_AT (const struct ud_mark *, mark, migration->marks) {
        if (mark->expression) {
            ud_buf_printf(
                &out, "%s#   %s  %s\n",
                ud_text_if(out.size == 0, "# What the old template had for these values:\n"),
                mark->text, ud_visible(arena, ud_str_of(mark->expression)));
        }
    }
    return ud_buf_str(&out).data;
}

struct ud_new_layout ud_new_layout_of(struct ud_cx *cx, struct ud_migration *migration,
                                      bool with_kept_parts)
{
    struct ud_new_layout layout = {.target = migration->to,
                                   .via = migration->via,
                                   .kubernetes = cx->findings->kubernetes,
                                   .migrated = true};
    ud_str config = migration->to->successor->write_config(cx, migration);
    if (migration->joins) {
        layout.cluster = cluster_of(cx->arena, migration);
    }
    if (with_kept_parts) {
        add_slot(cx->arena, &layout, migration, UD_SLOT_PRE);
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
        add_slot(cx->arena, &layout, migration, UD_SLOT_POST);
        layout.last_comment = list_expressions(cx->arena, migration);
    }
    return layout;
}
