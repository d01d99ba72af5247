#include "compose/layout/spec.h"

#include "compose/compose.h"
#include "compose/fill/fillable.h"
#include "file/file.h"
#include "finding/codes.h"
#include "kubelet/kubelet.h"
#include "tree/record.h"

/* A flag's text is never shown: a shell variable may have put a secret there. */
static struct ud_node *node_of_flag(struct ud_arena *arena, struct ud_given given)
{
    struct ud_source *source = ud_source_new(arena, given.at.source->name, ud_str_of(given.text));
    source->secret = true;
    return ud_input_of_source(arena, source);
}

static void set_input(struct ud_arena *arena, struct ud_spec *spec, unsigned option,
                      struct ud_node *node)
{
    const char *key = ud_option_key(&ud_options[option]);
    if (ud_options[option].takes == UD_TAKES_INPUT) {
        ud_map_set(arena, spec->cluster, key, node);
        return;
    }
    /* The first item replaces the manifest's list. */
    if (!spec->option_at[option].source) {
        ud_record_list(arena, spec->cluster, key)->source = node->source;
    }
    ud_list_add(arena, ud_map_get(spec->cluster, key), node);
}

/* --cluster stands for all four inputs, so it overrides those of the manifest. */
static void forget_cluster(struct ud_arena *arena, struct ud_node *cluster)
{
    for (size_t i = cluster->count; i-- > 0;) {
        if (ud_str_in(cluster->entries[i].key->text, "name|endpoint|ca|cidr")) {
            ud_node_remove(arena, cluster, i);
        }
    }
}

static void apply_settings(ud_result *result, struct ud_spec *spec,
                           const struct ud_added_settings *settings)
{
    struct ud_arena *arena = &result->arena;
    UD_EACH (struct ud_setting, setting, settings->list) {
        if (setting.option == UD_OPTION_CLUSTER_FILE) {
            forget_cluster(arena, spec->cluster);
        }
    }
    UD_EACH_AT (const struct ud_setting *, setting, settings->list) {
        const struct ud_option_row *row = &ud_options[setting->option];
        struct ud_given given = {ud_cstr_copy(arena, setting->text),
                                 ud_place_named(arena, row->flag)};
        if (ud_option_is_input(row)) {
            set_input(arena, spec, setting->option, node_of_flag(arena, given));
        } else {
            ud_option_store(arena, spec, row, given);
        }
        spec->option_at[setting->option] = given.at;
    }
    spec->has_max_size = spec->option_at[UD_OPTION_MAX_SIZE].source != NULL;
    result->strict = spec->strict;
    UD_EACH (struct ud_given, code, spec->allow.list) {
        ud_table_add(arena, &result->findings.allowed, ud_str_of(code.text));
    }
    /* Only now, since one of them may suppress this very warning. */
    UD_EACH (struct ud_given, code, spec->allow.list) {
        ud_code_check(&result->cx, code.text, code.at);
    }
    ud_use_kubernetes(&result->cx, ud_str_of(spec->kubernetes_version),
                      spec->option_at[UD_OPTION_KUBERNETES_VERSION]);
}

/* False after a finding. */
static bool read_added(struct ud_cx *cx, struct ud_part_spec *part, ud_input input)
{
    if (part->origin == UD_FROM_TEXT) {
        part->content = ud_input_read(cx, &input);
        return part->content != NULL;
    }
    if (part->origin != UD_FROM_TEMPLATE) {
        return true;
    }
    input.name = ud_or(part->label, part->from.text);
    part->from.at = ud_place_named(cx->arena, input.name);
    const struct ud_node *with = ud_values_read(cx, &input, "the text of the inputs");
    if (with) {
        part->with = ud_inputs_read_files(cx, NULL, with, part);
    }
    return part->with != NULL;
}

static bool add_part(struct ud_cx *cx, struct ud_part_specs *parts,
                     const struct ud_added_part *added)
{
    struct ud_part_spec part = {.slot = added->slot,
                                .origin = added->origin,
                                .from.text = ud_cstr_copy(cx->arena, added->input.name)};
    UD_EACH_AT (const struct ud_setting *, setting, added->settings.list) {
        ud_option_store(cx->arena, &part, &ud_part_options[setting->option],
                        (struct ud_given){.text = ud_cstr_copy(cx->arena, setting->text)});
    }
    part.literal |= part.verbatim;
    if (!read_added(cx, &part, added->input)) {
        return false;
    }
    UD_PUSH(cx->arena, parts->list, part);
    return true;
}

static void add_groups(struct ud_cx *cx, struct ud_spec *spec, const ud_layout *layout)
{
    struct ud_table names = {0};
    for (size_t i = 0; layout->groups.count > 0 && i < spec->groups.count; i++) {
        ud_table_add(cx->arena, &names, ud_str_of(spec->groups.items[i].name));
    }
    UD_EACH_AT (const struct ud_added_group *, added, layout->groups) {
        struct ud_group_spec group = {.name = ud_cstr_copy(cx->arena, added->input.name)};
        group.at = ud_place_named(cx->arena, group.name);
        if (!ud_table_add(cx->arena, &names, ud_str_of(group.name))) {
            ud_fatal(cx, group.at, UD_CODE("bad-group"), "two groups have this name");
            ud_help(cx, "rename one of them");
        }
        if (added->own) {
            group.scope =
                (struct ud_scope){.group = ud_values_load(cx, added->own), .group_wins = true};
        } else if (added->input.size > 0) {
            group.scope.group = ud_values_read(cx, &added->input, "the text of the values");
        }
        UD_PUSH(cx->arena, spec->groups, group);
    }
}

bool ud_spec_load(ud_result *result, struct ud_spec *spec, const ud_layout *layout)
{
    static const ud_layout empty;
    if (!layout) {
        layout = &empty;
    }
    struct ud_cx *cx = &result->cx;
    *spec = (struct ud_spec){.cluster = ud_map_new(cx->arena)};
    /* The manifest is read before `allow` is in force: no slip in it is ever suppressed. */
    if (layout->manifest.name && !ud_manifest_read(cx, spec, &layout->manifest)) {
        return false;
    }
    size_t manifest_groups = spec->groups.count;
    add_groups(cx, spec, layout);
    spec->incomplete = ud_failed(cx);
    apply_settings(result, spec, &layout->settings);
    if (!spec->target) {
        spec->target = ud_target_in_role(UD_ROLE_DEFAULT);
    }
    UD_EACH_AT (const struct ud_added_part *, added, layout->parts) {
        struct ud_part_specs *parts = &spec->parts;
        if (added->groups_before > 0) {
            parts = &spec->groups.items[manifest_groups + added->groups_before - 1].parts;
        }
        spec->incomplete |= !add_part(cx, parts, added);
    }
    spec->incomplete |= spec->cluster_file && !ud_cluster_file_read(cx, spec, false);
    return true;
}

struct ud_settings ud_settings_apply(ud_result *result, const ud_layout *options)
{
    struct ud_spec spec = {.cluster = ud_map_new(&result->arena)};
    if (options) {
        apply_settings(result, &spec, &options->settings);
    }
    struct ud_settings settings = {spec.target,   spec.via,    spec.has_max_size,
                                   spec.max_size, spec.select, NULL};
    if (spec.cluster_file && ud_cluster_file_read(&result->cx, &spec, true)) {
        settings.cluster = spec.cluster;
    }
    return settings;
}
