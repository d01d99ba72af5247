/* The keys of a manifest, version 1. schema/udcompose.schema.json says the same to editors. */
#include "compose/layout/manifest_schema.h"

#include "compose/layout/spec.h"
#include "kubelet/kubelet.h"

#define TEXT .kinds = UD_MANIFEST_TEXT
#define YES_OR_NO UD_MANIFEST_YES "|" UD_MANIFEST_NO

const char *const ud_slot_keys[UD_SLOT_COUNT] = {"pre", "node_config", "post"};

static void check_version(const struct ud_visit *visit)
{
    if (!ud_str_in(visit->node->text, "1|1.0")) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("unknown-value"),
                 "this release reads manifests of version 1 only");
        ud_help(visit->cx, "write \"version: 1\", or upgrade udcompose");
    }
}

static void check_target(const struct ud_visit *visit)
{
    if (!ud_target_named(visit->node->text)) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("unknown-value"),
                 "there is no such target");
        ud_help_choose(visit->cx, visit->node, visit->node->text,
                       ud_target_names(visit->cx->arena));
    }
}

static void check_size(const struct ud_visit *visit)
{
    uint64_t size;
    if (!ud_str_to_u64(&size, visit->node->text) || size >= SIZE_MAX) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("wrong-type"),
                 "%s must be a number of bytes", ud_visit_path(visit));
        ud_help(visit->cx, "write digits alone, or 0 for no limit");
    }
}

static void check_release(const struct ud_visit *visit)
{
    if (!ud_kubernetes_minor(visit->node->text)) {
        ud_report_format(visit, UD_ERROR, "a release of Kubernetes");
        ud_help(visit->cx, UD_RELEASE_HELP);
    }
}

/* Such a text goes on as a C string. */
static void check_no_nul(const struct ud_visit *visit)
{
    if (ud_str_find_char(visit->node->text, 0, '\0') != UD_NOT_FOUND) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("not-text"), "%s holds a NUL",
                 ud_visit_path(visit));
        ud_help(visit->cx, "remove it");
    }
}

static void check_value_name(const struct ud_visit *visit)
{
    if (!ud_is_value_name(visit->node->text)) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("bad-placeholder"),
                 "%s must be the name of a value", ud_visit_path(visit));
        ud_help(visit->cx, "write the bare name, such as motd; text goes under \"content\"");
    }
}

static bool has(const struct ud_node *map, const char *key)
{
    return ud_node_is(ud_map_get(map, key), UD_ANY & ~UD_NULL);
}

static void check_part(const struct ud_visit *visit)
{
    const struct ud_node *part = visit->node;
    int origins =
        has(part, "file") + has(part, "content") + has(part, "value") + has(part, "template");
    if (origins != 1) {
        const struct ud_node *label = ud_map_get(part, "label");
        bool shown =
            has(part, "label") && !ud_source_hides(label->source, label->start, label->end);
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("bad-part"),
                 "%s has %s of file, content, value and template",
                 shown ? label->text.data : ud_visit_path(visit),
                 origins ? "more than one" : "none");
        ud_help(visit->cx,
                "give it exactly one; a null counts as absent, and \"\" is an empty part");
    } else if (has(part, "with") && !has(part, "template")) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("bad-part"),
                 "%s has \"with\" but no template", ud_visit_path(visit));
        ud_help(visit->cx, "remove \"with\", and give the part's values with --set or --values");
    }
}

static void refuse_bare_item(const struct ud_visit *visit)
{
    ud_error(visit->cx, ud_visit_place(visit), UD_CODE("bad-part"), "%s must be a map, not %s",
             ud_visit_path(visit), ud_node_kinds_name(visit->cx->arena, visit->node->kind));
    ud_help(visit->cx, "write \"- file: PATH\"; a part that may be left out is an empty content");
}

bool ud_has_no_control(ud_str text)
{
    for (size_t i = 0; i < text.size; i++) {
        if ((unsigned char)text.data[i] < ' ' || text.data[i] == 0x7F) {
            return false;
        }
    }
    return true;
}

bool ud_is_group_name(ud_str name)
{
    return name.size > 0 && ud_has_no_control(name);
}

static void check_group_name(const struct ud_visit *visit)
{
    if (!ud_is_group_name(visit->key->text)) {
        ud_error(visit->cx, ud_node_place(visit->key), UD_CODE("bad-group"), UD_BAD_GROUP_NAME);
        ud_help(visit->cx, "name it like a node group or a zone");
    }
}

static const struct ud_field text_items[] = {{.key = "[]", TEXT}, {0}};

static const struct ud_field shapes[] = {
    [UD_TAKES_TEXT] = {TEXT, .rule = check_no_nul},
    [UD_TAKES_PATH] = {TEXT, .rule = check_no_nul},
    [UD_TAKES_LABEL] = {TEXT},
    [UD_TAKES_HEADER] = {TEXT, .rule = check_no_nul},
    [UD_TAKES_SWITCH] = {.kinds = UD_BOOL | UD_STRING,
                         .values = YES_OR_NO,
                         .flags = UD_VALUES_ANY_CASE},
    [UD_TAKES_SIZE] = {.kinds = UD_INT | UD_STRING, .rule = check_size},
    [UD_TAKES_TARGET] = {TEXT, .rule = check_target},
    [UD_TAKES_LAUNCHER] = {.kinds = UD_STRING},
    [UD_TAKES_GZIP] = {.kinds = UD_BOOL | UD_STRING, .values = UD_GZIP_CHOICES "|" YES_OR_NO},
    [UD_TAKES_RELEASE] = {TEXT, .flags = UD_MAY_BE_EMPTY, .rule = check_release},
    [UD_TAKES_TEXTS] = {.kinds = UD_LIST, .fields = text_items},
    [UD_TAKES_INPUT] = {TEXT},
    [UD_TAKES_INPUTS] = {.kinds = UD_LIST, .fields = text_items},
};

/* A table that is being made. */
struct rows {
    struct ud_arena *arena;
    UD_VEC(struct ud_field) list;
};

static void add(struct rows *rows, struct ud_field field)
{
    UD_PUSH(rows->arena, rows->list, field);
}

static const struct ud_field *finish(struct rows *rows)
{
    add(rows, (struct ud_field){0});
    return rows->list.items;
}

/* Those whose path is `prefix` and one key. */
static void add_options(struct rows *rows, const struct ud_option_row *options, size_t count,
                        const char *prefix)
{
    for (const struct ud_option_row *row = options; row < options + count; row++) {
        if (!row->path) {
            continue;
        }
        struct ud_field field = shapes[row->takes];
        field.key = ud_option_key(row);
        if (row->takes == UD_TAKES_LAUNCHER) {
            field.values = ud_option_choices(rows->arena, row);
        }
        if (ud_str_is((ud_str){row->path, (size_t)(field.key - row->path)}, prefix)) {
            add(rows, field);
        }
    }
}

static void add_section(struct rows *rows, const char *key)
{
    struct rows inner = {.arena = rows->arena};
    add_options(&inner, ud_options, ud_option_count, ud_format(rows->arena, "%s.", key));
    add(rows, (struct ud_field){.key = key, .kinds = UD_MAP, .fields = finish(&inner)});
}

static void add_slots(struct rows *rows)
{
    struct rows part = {.arena = rows->arena};
    add(&part, (struct ud_field){.key = "file", TEXT, .rule = check_no_nul});
    add(&part, (struct ud_field){.key = "content", TEXT});
    add(&part, (struct ud_field){.key = "value", TEXT, .rule = check_value_name});
    add(&part, (struct ud_field){.key = "template", TEXT, .rule = check_no_nul});
    add(&part, (struct ud_field){.key = "with", .kinds = UD_MAP});
    add_options(&part, ud_part_options, ud_part_option_count, "");

    struct rows items = {.arena = rows->arena};
    add(&items, (struct ud_field){
                    .key = "[]", .kinds = UD_MAP, .fields = finish(&part), .rule = check_part});
    add(&items,
        (struct ud_field){
            .key = "[]", .kinds = UD_STRING | UD_NULL, .flags = UD_TRAP, .rule = refuse_bare_item});
    const struct ud_field *fields = finish(&items);
    for (size_t slot = 0; slot < UD_SLOT_COUNT; slot++) {
        add(rows, (struct ud_field){.key = ud_slot_keys[slot], .kinds = UD_LIST, .fields = fields});
    }
}

static void add_groups(struct rows *rows)
{
    struct rows group = {.arena = rows->arena};
    add(&group, (struct ud_field){.key = "values", .kinds = UD_MAP});
    add_slots(&group);
    struct rows groups = {.arena = rows->arena};
    add(&groups,
        (struct ud_field){
            .key = "*", .kinds = UD_MAP, .fields = finish(&group), .key_rule = check_group_name});
    add(rows, (struct ud_field){.key = "groups", .kinds = UD_MAP, .fields = finish(&groups)});
}

static const struct ud_policy policy = {
    .reader = "udcompose", .complete = true, .null_unsets = true};

struct ud_field ud_manifest_schema(struct ud_arena *arena)
{
    struct rows rows = {.arena = arena};
    add(&rows, (struct ud_field){.key = "version", TEXT, .rule = check_version});
    add_options(&rows, ud_options, ud_option_count, "");
    add_section(&rows, "cluster");
    add_slots(&rows);
    add_section(&rows, "output");
    add_groups(&rows);
    /* Editors read it in a JSON file. */
    add(&rows, (struct ud_field){.key = "$schema", TEXT});
    return (struct ud_field){
        .key = "the manifest", .kinds = UD_MAP, .fields = finish(&rows), .policy = &policy};
}
