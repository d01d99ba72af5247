/* cloud-init's stages, in the order in which they run. */
#include "base/utf8.h"
#include "systems/cloud_init/cloud_config.h"
#include "systems/cloud_init/config/loose.h"
#include "systems/cloud_init/image.h"

static void add_scripts(struct ud_boot *boot, const struct ud_part_kind *kind, const char *id,
                        const char *title)
{
    if (!ud_image_handles(boot->target->image, kind)) {
        return;
    }
    struct ud_arena *arena = boot->cx->arena;
    struct ud_pieces runs = ud_script_order(boot->cx, boot->document, kind);
    ud_boot_optional_step(boot, id, title);
    UD_EACH_AT (const struct ud_piece *, run, runs.list) {
        struct ud_boot_item item = {.script = run->name};
        const char *from = "the commands of the merged cloud-config";
        if (run->part) {
            item.part = ud_boot_part_number(boot, run->origin->source);
            from = ud_boot_part_label(boot, item.part);
        }
        item.text = ud_format(arena, "%s: %s", ud_visible(arena, ud_str_of(run->name)), from);
        ud_boot_add(boot, item);
    }
}

static void add_files(struct ud_boot *boot, const struct ud_node *config, bool deferred)
{
    bool defers =
        ud_image_reads(boot->target->image, boot->document, UD_STR("write_files[].defer"));
    UD_EACH_VALUE (file, ud_cloud_list(config, "write_files")) {
        const struct ud_node *path = ud_map_get(file, "path");
        if (path && (defers && ud_cloud_is_true(ud_map_get(file, "defer"))) == deferred) {
            ud_boot_note(boot, ud_format(boot->cx->arena, "write_files%s: %s",
                                         ud_text_if(deferred, ", deferred"),
                                         ud_visible(boot->cx->arena, path->text)));
        }
    }
}

#define PACKAGE_KEYS "packages|package_update|package_upgrade|package_reboot_if_required"
/* Their modules come after the scripts. */
#define LAST_KEYS "phone_home|final_message|power_state"
#define PLACED_KEYS "bootcmd|write_files|runcmd|merge_how|merge_type|" PACKAGE_KEYS "|" LAST_KEYS

/* One item that names the merged cloud-config's keys that are, or are not, among `keys`. */
static void add_keys(struct ud_boot *boot, const struct ud_node *config, const char *keys,
                     bool among)
{
    struct ud_buf text = {.arena = boot->cx->arena};
    UD_EACH_ENTRY (entry, config) {
        if (ud_str_in(entry->key->text, keys) == among) {
            ud_buf_separate(&text, ", ");
            ud_buf_add_visible(&text, entry->key->text);
        }
    }
    if (text.size) {
        ud_boot_note(boot, ud_buf_str(&text).data);
    }
}

/* The merged cloud-config's keys that the image reads, or those that it does not. */
static const struct ud_node *config_where(const struct ud_boot *boot, const struct ud_node *merged,
                                          bool read)
{
    struct ud_node *config = ud_map_new(boot->cx->arena);
    UD_EACH_ENTRY (entry, merged) {
        if (ud_image_reads(boot->target->image, boot->document, entry->key->text) == read) {
            ud_node_append(boot->cx->arena, config, *entry);
        }
    }
    return config;
}

static void add_first_steps(struct ud_boot *boot, const struct ud_node *merged)
{
    const struct ud_node *config = config_where(boot, merged, true);
    ud_boot_optional_step(boot, "include",
                          "cloud-init fetches more user data, which is not explained here");
    ud_boot_add_parts(boot, UD_KINDS(&ud_kind_include, &ud_kind_include_once));
    ud_boot_optional_step(boot, "archives", "cloud-init unpacks archives into parts");
    ud_boot_add_parts(boot, UD_KINDS(&ud_kind_archive));
    ud_boot_optional_step(boot, "part-handlers",
                          "cloud-init loads part handlers, which may take any later part");
    ud_boot_add_parts(boot, UD_KINDS(&ud_kind_handler));
    ud_boot_optional_step(boot, "jinja", "cloud-init renders Jinja with the instance's data");
    ud_boot_add_parts(boot, UD_KINDS(&ud_kind_jinja));
    add_scripts(boot, &ud_kind_boothook, "boothooks", "cloud-init runs boothooks, at every boot");
    ud_boot_optional_step(boot, "cloud-config",
                          "cloud-init merges the cloud-configs, in this order");
    ud_boot_add_parts(boot, UD_KINDS(&ud_kind_cloud_config, &ud_kind_jsonp));

    ud_boot_optional_step(boot, "ignored-keys",
                          "the cloud-init of this image does nothing with these keys");
    add_keys(boot, config_where(boot, merged, false), "merge_how|merge_type", false);

    ud_boot_optional_step(boot, "modules", "cloud-init runs the cloud-config modules");
    add_keys(boot, config, "bootcmd", true);
    add_files(boot, config, false);
    add_keys(boot, config, PLACED_KEYS, false);
    add_keys(boot, config, PACKAGE_KEYS, true);
    add_files(boot, config, true);

    add_scripts(boot, &ud_kind_per_once, "per-once", "cloud-init runs the per-once scripts");
    add_scripts(boot, &ud_kind_per_boot, "per-boot", "cloud-init runs the per-boot scripts");
    add_scripts(boot, &ud_kind_per_instance, "per-instance",
                "cloud-init runs the per-instance scripts");
    add_scripts(boot, &ud_kind_script, "scripts",
                "cloud-init runs the scripts, in the order of their file names");
}

static void add_last_step(struct ud_boot *boot, const struct ud_node *config)
{
    ud_boot_optional_step(boot, "last-modules", "cloud-init runs its last modules");
    add_keys(boot, config, LAST_KEYS, true);
}

void ud_cloud_init_boot(struct ud_boot *boot)
{
    const struct ud_node *config = ud_merge_cloud_configs(boot->cx, boot->document);
    add_first_steps(boot, config);
    add_last_step(boot, config);
}

void ud_scripted_node_boot(struct ud_boot *boot)
{
    const struct ud_node *config = ud_merge_cloud_configs(boot->cx, boot->document);
    bool joins = boot->launch != NULL;
    add_first_steps(boot, config);
    if (boot->launch) {
        ud_boot_note(boot, boot->launch->adds);
    }
    UD_EACH (struct ud_part *, part, boot->document->parts) {
        size_t number = part_index + 1;
        if (boot->used[number] && boot->target->recognise(boot->cx, part) != UD_SIGN_NONE) {
            ud_boot_note(boot, ud_format(boot->cx->arena, "(part %zu starts the kubelet)", number));
            joins = true;
        }
    }
    if (!joins) {
        ud_boot_note(boot, "(no part is seen to start the kubelet)");
    }
    add_last_step(boot, config);
}
