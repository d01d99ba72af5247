/* Bottlerocket checks the types of settings.kubernetes, and copies the values into the kubelet's
 * config and flags. Whether the kubelet starts with them is for its own rules to say. */
#include "systems/bottlerocket/bottlerocket.h"

#include "tree/scalar.h"

static const struct ud_field *kubernetes_row(void)
{
    return ud_schema_row_at(ud_bottlerocket_settings, UD_STR("settings.kubernetes"));
}

const char *ud_bottlerocket_setting_of(const char *field)
{
    for (const struct ud_field *row = kubernetes_row()->fields; row->key; row++) {
        if (ud_str_is(ud_str_of(row->argument), field)) {
            return row->key;
        }
    }
    return NULL;
}

static const struct ud_kubelet_default defaults[] = {{"serializeImagePulls", "false"}, {0}};

static const struct ud_kubelet_starter starter = {
    .defaults = defaults,
    .config_name = "settings.kubernetes",
    .no_shell_help = "no shell reads user data here; set the label with apiclient in a bootstrap "
                     "container",
    .name_of = ud_bottlerocket_setting_of,
};

void ud_bottlerocket_label(const struct ud_visit *visit)
{
    ud_check_node_label(visit->cx, &starter, visit->key, visit->node);
}

void ud_bottlerocket_taint(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    const struct ud_node *key = visit->key ? visit->key : visit->parent->key;
    ud_str text = visit->node->text;
    if (!ud_str_contains(text, ":") && !visit->node->pending) {
        ud_report_format(visit, UD_ERROR, "a taint");
        ud_help(cx, "write \"VALUE:EFFECT\" or \":EFFECT\", such as \":NoSchedule\"");
        return;
    }
    ud_check_node_taint(cx, &starter, key,
                        ud_text_in_place_of(cx->arena, visit->node, ud_str_before(text, ':')),
                        ud_text_in_place_of(cx->arena, visit->node, ud_str_after(text, ':')));
}

/* A value that Bottlerocket refuses has been reported, and never reaches the kubelet. */
static bool is_accepted(struct ud_cx *cx, const struct ud_entry *setting)
{
    static const struct ud_policy policy = {.reader = "Bottlerocket", .complete = true};
    struct ud_cx *quiet = ud_quiet(cx);
    struct ud_field row = *kubernetes_row();
    struct ud_node *alone = ud_map_new(cx->arena);
    row.policy = &policy;
    ud_map_put_entry(cx->arena, alone, *setting);
    ud_schema_check(quiet, &row, alone, NULL);
    return quiet->findings->errors == 0;
}

/* The entries of a refused table that are each fine; NULL for any other value. */
static struct ud_node *accepted_entries(struct ud_cx *cx, const struct ud_entry *setting)
{
    struct ud_node *fine = ud_map_new(cx->arena);
    UD_EACH_ENTRY (entry, ud_node_if(setting->value, UD_MAP)) {
        struct ud_entry one = {.key = setting->key, .value = ud_map_new(cx->arena)};
        ud_map_put_entry(cx->arena, one.value, *entry);
        if (is_accepted(cx, &one)) {
            ud_map_put_entry(cx->arena, fine, *entry);
        }
    }
    return fine->count > 0 ? fine : NULL;
}

/* The template drops an option that the image's kubelet lacks; every image has this one. */
static struct ud_node *cpu_options(struct ud_arena *arena, const struct ud_node *list)
{
    UD_EACH_VALUE (option, list) {
        if (ud_str_is(option->text, "full-pcpus-only")) {
            struct ud_node *map = ud_node_copy(arena, option);
            map->kind = UD_MAP;
            ud_map_put(arena, map, option, ud_text_in_place_of(arena, option, UD_STR("true")));
            return map;
        }
    }
    return NULL;
}

/* The value as Bottlerocket's template writes it; NULL if that leaves it out. */
static struct ud_node *as_written(struct ud_arena *arena, const struct ud_field *row,
                                  struct ud_node *value)
{
    int64_t number = 0;
    if (strcmp(row->key, "max-parallel-image-pulls") == 0 && ud_node_int64(&number, value) &&
        number == 0) {
        return NULL;
    }
    if (strcmp(row->key, "cpu-manager-policy-options") == 0) {
        return cpu_options(arena, value);
    }
    if (strcmp(row->key, "cpu-manager-policy") == 0 && !value->pending) {
        bool none = ud_str_is_nocase(value->text, "none");
        return ud_text_in_place_of(arena, value, ud_str_of(none ? "none" : "static"));
    }
    if (row->kinds != UD_INT || value->kind != UD_STRING) {
        return value;
    }
    /* A percentage may be given as text. */
    struct ud_node *bare = ud_node_copy(arena, value);
    if (value->pending) {
        bare->pending = UD_PENDING_INT;
    } else {
        bare->kind = UD_INT;
    }
    return bare;
}

void ud_bottlerocket_check_kubelet(struct ud_cx *cx, const struct ud_node *kubernetes,
                                   enum ud_kubelet_view view)
{
    struct ud_node *config = ud_map_new(cx->arena);
    for (const struct ud_field *row = kubernetes_row()->fields; row->key; row++) {
        const struct ud_entry *setting = ud_map_find(kubernetes, ud_str_of(row->key));
        if (!setting || !row->argument) {
            continue;
        }
        struct ud_entry field = *setting;
        field.key = ud_text_in_place_of(cx->arena, setting->key, ud_str_of(row->argument));
        const struct ud_node *judged = NULL;
        if (is_accepted(cx, setting)) {
            judged = field.value = as_written(cx->arena, row, setting->value);
        } else {
            judged = accepted_entries(cx, setting);
            /* Neither it nor its default may conflict with another. */
            field.value = ud_text_in_place_of(cx->arena, setting->key, UD_STR(""));
            field.value->pending = UD_PENDING_ANY;
        }
        if (judged) {
            ud_check_kubelet_field(cx, &starter, row->argument,
                                   ud_format(cx->arena, "settings.kubernetes.%s", row->key),
                                   judged);
        }
        if (field.value) {
            ud_map_put_entry(cx->arena, config, field);
        }
    }
    ud_check_kubelet_merged(cx, &starter, config, NULL, view);
}
