/* A plan or a state, as `terraform show -json` prints it: its resources, and what one of them tells
 * of the user data in another. */
#include "base/base64.h"
#include "base/utf8.h"
#include "tree/field.h"
#include "tree/read.h"
#include "tree/scalar.h"
#include "unpack/hosts/objects.h"
#include "unpack/hosts/terraform.h"

struct plan {
    struct ud_cx *cx;
    struct ud_hosted_list *found;
    bool for_diff;
    UD_VEC(struct ud_resource) resources;
    struct ud_table addresses;
    /* The configuration of each resource, by its address without indexes. */
    struct ud_node *configured;
    /* The node group, as an index into `resources`, for each id, name or address of a launch
     * template; and for each module whose group does not tell which template it takes. */
    struct ud_table groups;
    struct ud_table unlinked;
    /* The texts in `found`, and those that were joined from a sensitive part. */
    struct ud_table texts;
    struct ud_table secrets;
};

static bool has_type(const struct ud_resource *resource, const char *types)
{
    return ud_str_in(ud_string_at(resource->node, "type"), types);
}

static bool is_data_source(const struct ud_resource *resource)
{
    return ud_str_is(ud_string_at(resource->node, "mode"), "data");
}

static const char *actions_of(struct ud_arena *arena, const struct ud_node *change)
{
    const struct ud_node *actions = ud_list_at(change, "actions");
    if (ud_node_count(actions) == 0) {
        return "update";
    }
    return actions->count > 1 ? "replace" : ud_visible(arena, actions->entries[0].value->text);
}

static void add_resource(struct plan *plan, struct ud_resource resource)
{
    ud_str address = ud_string_at(resource.node, "address");
    resource.address = address.size ? ud_visible(plan->cx->arena, address) : "a resource";
    ud_table_add(plan->cx->arena, &plan->addresses, address);
    UD_PUSH(plan->cx->arena, plan->resources, resource);
}

static void add_changes(struct plan *plan, const struct ud_node *changes)
{
    static const char *const names[UD_TREES] = {"before", "after", "after_unknown",
                                                "before_sensitive", "after_sensitive"};
    UD_EACH_VALUE (node, changes) {
        struct ud_resource resource = {.node = node};
        const struct ud_node *change = ud_map_get(resource.node, "change");
        for (int tree = 0; tree < UD_TREES; tree++) {
            resource.in[tree] = ud_map_get(change, names[tree]);
        }
        resource.action = plan->for_diff ? actions_of(plan->cx->arena, change) : NULL;
        add_resource(plan, resource);
    }
}

/* A plan has the data sources that it could read only in its prior state. */
static void add_state(struct plan *plan, const struct ud_node *module, bool data_only)
{
    UD_EACH_VALUE (node, ud_list_at(module, "resources")) {
        struct ud_resource resource = {.node = node};
        resource.in[UD_AFTER] = ud_map_get(node, "values");
        resource.in[UD_AFTER_SENSITIVE] = ud_map_get(node, "sensitive_values");
        bool planned = ud_table_has(&plan->addresses, ud_string_at(node, "address"));
        if (!data_only || (is_data_source(&resource) && !planned)) {
            add_resource(plan, resource);
        }
    }
    UD_EACH_VALUE (child, ud_list_at(module, "child_modules")) {
        add_state(plan, child, data_only);
    }
}

static void add_configuration(struct plan *plan, const struct ud_node *module, const char *prefix)
{
    struct ud_arena *arena = plan->cx->arena;
    UD_EACH_VALUE (resource, ud_list_at(module, "resources")) {
        const char *address = ud_string_at(resource, "address").data;
        ud_map_set(arena, plan->configured, ud_format(arena, "%s%s", prefix, address), resource);
    }
    const struct ud_node *calls = ud_node_if(ud_map_get(module, "module_calls"), UD_MAP);
    UD_EACH_ENTRY (call, calls) {
        add_configuration(plan, ud_map_get(call->value, "module"),
                          ud_format(arena, "%smodule.%s.", prefix, call->key->text.data));
    }
}

/* NULL in a state. */
static const struct ud_node *expressions_of(const struct plan *plan,
                                            const struct ud_resource *resource)
{
    struct ud_buf bare = {.arena = plan->cx->arena};
    ud_str address = ud_str_of(resource->address);
    for (size_t at = 0; at < address.size; at++) {
        if (address.data[at] != '[') {
            ud_buf_putc(&bare, address.data[at]);
        } else if (ud_str_at(address, at + 1) == '"') {
            at = ud_min(ud_str_find(address, at + 2, "\"]"), address.size) + 1;
        } else {
            at = ud_skip_until(address, at, "]");
        }
    }
    return ud_map_get(ud_map_value(plan->configured, ud_buf_str(&bare)), "expressions");
}

/* What its address has before "type.name", and after. */
static ud_str split_address(const struct plan *plan, const struct ud_resource *resource,
                            ud_str *index)
{
    ud_str address = ud_str_of(resource->address);
    const char *own = ud_format(plan->cx->arena, "%s.%s", ud_string_at(resource->node, "type").data,
                                ud_string_at(resource->node, "name").data);
    size_t at = ud_min(ud_str_find(address, 0, own), address.size);
    *index = ud_str_from(address, at + strlen(own));
    return ud_str_slice(address, 0, at);
}

static bool note_references(struct plan *plan, size_t group, const struct ud_node *expression)
{
    struct ud_arena *arena = plan->cx->arena;
    ud_str index;
    const char *module = ud_cstr(arena, split_address(plan, &plan->resources.items[group], &index));
    bool linked = false;
    UD_EACH_VALUE (reference, ud_list_at(expression, "references")) {
        const char *name = reference->text.data;
        ud_str address = ud_str_of(ud_format(arena, "%s%s%s", module, name, index.data));
        /* With for_each, a group takes the template of its own key. */
        ud_table_put(arena, &plan->groups, address, group);
        ud_table_put(arena, &plan->groups, ud_str_slice(address, 0, address.size - index.size),
                     group);
        linked |= ud_str_starts(ud_str_of(name), "aws_launch_template.");
    }
    return linked;
}

static void note_node_group(struct plan *plan, size_t group)
{
    static const char *const keys[] = {"id", "name"};
    const struct ud_resource *resource = &plan->resources.items[group];
    const struct ud_node *given =
        ud_list_get(ud_map_get(resource->in[UD_AFTER], "launch_template"), 0);
    const struct ud_node *spelt =
        ud_list_get(ud_map_get(expressions_of(plan, resource), "launch_template"), 0);
    bool linked = false;
    for (size_t i = 0; i < UD_COUNT(keys); i++) {
        if (ud_string_at(given, keys[i]).size > 0) {
            ud_table_put(plan->cx->arena, &plan->groups, ud_string_at(given, keys[i]), group);
            linked = true;
        }
        linked |= note_references(plan, group, ud_map_get(spelt, keys[i]));
    }
    /* A plan does not say what a dynamic block or a local refers to. */
    if (given && !linked) {
        ud_str index;
        ud_table_put(plan->cx->arena, &plan->unlinked, split_address(plan, resource, &index),
                     group);
    }
}

static void set_launch(const struct plan *plan, const struct ud_resource *resource,
                       struct ud_hosted *hosted)
{
    const struct ud_node *values = resource->in[UD_AFTER];
    const ud_str keys[] = {ud_string_at(values, "id"), ud_string_at(values, "name"),
                           ud_str_of(resource->address)};
    size_t group = UD_NOT_FOUND;
    for (size_t i = 0; i < UD_COUNT(keys) && group == UD_NOT_FOUND; i++) {
        group = ud_table_get(&plan->groups, keys[i]);
    }
    bool guessed = group == UD_NOT_FOUND;
    ud_str index;
    ud_str module = split_address(plan, resource, &index);
    if (guessed && module.size > 0) {
        group = ud_table_get(&plan->unlinked, module);
    }
    if (group == UD_NOT_FOUND || ud_string_at(values, "image_id").size > 0 ||
        ud_node_is_true(ud_map_get(resource->in[UD_UNKNOWN], "image_id"))) {
        return;
    }
    const struct ud_node *settings = plan->resources.items[group].in[UD_AFTER];
    const struct ud_node *version = NULL;
    if (!guessed && ud_string_at(settings, "version").size > 0) {
        version = ud_map_get(settings, "version");
    }
    ud_launch_by_node_group(hosted, ud_string_at(settings, "ami_type"), version);
    hosted->launcher_guessed = hosted->target_guessed = guessed;
}

/* Adds what the rest of the plan tells to the documents from `first` on. */
static void complete(struct plan *plan, const struct ud_resource *resource, size_t first)
{
    const struct ud_node *expressions = expressions_of(plan, resource);
    for (size_t i = first; i < plan->found->list.count; i++) {
        struct ud_hosted *hosted = &plan->found->list.items[i];
        ud_table_add(plan->cx->arena, &plan->texts, hosted->source->text);
        if (resource->action) {
            continue;
        }
        hosted->name = ud_visible(plan->cx->arena, ud_string_at(resource->node, "name"));
        /* An attribute that nobody sets is unknown in a new resource too. */
        if (expressions && hosted->unknown && !strpbrk(hosted->attribute, ".[")) {
            hosted->unknown = ud_map_get(expressions, "user_data_base64") ||
                              ud_map_get(expressions, hosted->attribute) ||
                              ud_map_get(expressions, "user_data");
        }
        if (has_type(resource, "aws_launch_template")) {
            hosted->encoded = !hosted->unknown;
            set_launch(plan, resource, hosted);
        }
    }
}

static const char *header_of(const struct ud_node *part, const char *key)
{
    return ud_string_at(part, key).size > 0 ? ud_string_at(part, key).data : NULL;
}

static void add_parts(const struct plan *plan, const struct ud_resource *resource,
                      struct ud_hosted *hosted)
{
    struct ud_arena *arena = plan->cx->arena;
    const struct ud_node *gzip = ud_map_get(resource->in[UD_AFTER], "gzip");
    hosted->source = ud_source_new(arena, hosted->at.source->name, UD_STR(""));
    hosted->compressed = !ud_node_is(gzip, UD_BOOL) || ud_node_is_true(gzip);
    hosted->unknown = true;
    UD_EACH_VALUE (part, ud_list_at(resource->in[UD_AFTER], "part")) {
        const struct ud_node *content = ud_map_get(part, "content");
        UD_PUSH(arena, hosted->parts,
                (struct ud_hosted_part){
                    ud_node_is(content, UD_STRING) ? ud_node_source(arena, content) : NULL,
                    header_of(part, "content_type"), header_of(part, "filename"),
                    header_of(part, "merge_type")});
    }
}

/* A document that the provider cloudinit makes. Where a resource has its very text, that stands
 * for it, since it knows more; and takes the mark that Terraform does not pass on. */
static void add_joined(struct plan *plan, const struct ud_resource *resource)
{
    struct ud_arena *arena = plan->cx->arena;
    const struct ud_node *rendered = ud_map_get(resource->in[UD_AFTER], "rendered");
    struct ud_hosted hosted = {.address = resource->address,
                               .name = ud_visible(arena, ud_string_at(resource->node, "name")),
                               .attribute = "rendered",
                               .at = ud_node_place(resource->node),
                               .sensitive =
                                   ud_terraform_has_mark(resource->in[UD_AFTER_SENSITIVE])};
    bool used = false;
    if (ud_node_is(rendered, UD_STRING)) {
        hosted.source = ud_node_source(arena, rendered);
        const ud_str forms[] = {rendered->text, ud_base64_encode(arena, rendered->text)};
        for (size_t i = 0; i < UD_COUNT(forms); i++) {
            used |= ud_table_has(&plan->texts, forms[i]);
            if (hosted.sensitive) {
                ud_table_add(arena, &plan->secrets, forms[i]);
            }
        }
    } else {
        add_parts(plan, resource, &hosted);
    }
    if (!used && !plan->for_diff && ud_node_is(resource->in[UD_AFTER], UD_MAP)) {
        UD_PUSH(arena, plan->found->list, hosted);
    }
}

static void search_resources(struct plan *plan)
{
    UD_EACH_AT (const struct ud_resource *, resource, plan->resources) {
        if (has_type(resource, "aws_eks_node_group")) {
            note_node_group(plan, resource_index);
        }
    }
    UD_EACH_AT (const struct ud_resource *, resource, plan->resources) {
        /* Neither reading a data source nor forgetting a resource touches a node. */
        if (!is_data_source(resource) && !ud_str_in(ud_str_of(resource->action), "read|forget")) {
            size_t first = plan->found->list.count;
            ud_terraform_search(plan->cx, resource, plan->found);
            complete(plan, resource, first);
        }
    }
    UD_EACH_AT (const struct ud_resource *, resource, plan->resources) {
        if (has_type(resource, UD_JOINING_TYPES)) {
            add_joined(plan, resource);
        }
    }
    UD_EACH_AT (struct ud_hosted *, hosted, plan->found->list) {
        hosted->sensitive |= ud_table_has(&plan->secrets, hosted->source->text);
    }
}

static void report_not_a_plan(struct ud_cx *cx, struct ud_source *source, const char *why)
{
    ud_fatal(cx, ud_at(source, UD_NOT_FOUND), UD_CODE("not-a-plan"),
             "this is not the JSON of a Terraform plan%s", why);
    ud_help(cx, "run: terraform plan -out=tfplan && terraform show -json tfplan > plan.json");
}

static const struct ud_node *read_plan(struct ud_cx *cx, struct ud_source *raw, bool for_diff)
{
    if (!ud_str_starts(ud_str_trim_start(raw->text), "{")) {
        report_not_a_plan(cx, raw,
                          ud_text_if(ud_str_starts(raw->text, "PK"), ", but a saved plan"));
        return NULL;
    }
    if (ud_str_contains(ud_str_slice(raw->text, 0, 16), "\"@level\"")) {
        report_not_a_plan(cx, raw, ", but the log of plan -json");
        return NULL;
    }
    const struct ud_node *plan = ud_tree_root(ud_json_read(cx, raw, (struct ud_read_options){0}));
    const struct ud_node *resources = ud_map_get(plan, "resource_changes");
    /* A plan that changes nothing has only planned values. */
    bool empty = !resources && ud_map_get(plan, "planned_values");
    /* An empty state has only its version. */
    bool state = !resources && (ud_map_get(plan, "values") || ud_map_get(plan, "format_version"));
    if (plan && !empty && (for_diff || !state) && !ud_node_is(resources, UD_LIST)) {
        report_not_a_plan(cx, raw, ud_text_if(ud_map_get(plan, "values"), ", but of a state"));
        return NULL;
    }
    if (ud_node_is_true(ud_map_get(plan, "errored"))) {
        ud_error(cx, ud_at(raw, UD_NOT_FOUND), UD_CODE("incomplete-plan"),
                 "Terraform stopped with an error, so this plan may lack changes");
        ud_help(cx, "fix that error, and plan again");
    }
    return plan;
}

static bool find_for(struct ud_cx *cx, struct ud_source *file, struct ud_hosted_list *found,
                     bool for_diff)
{
    const struct ud_node *root = read_plan(cx, file, for_diff);
    struct plan plan = {
        .cx = cx, .found = found, .for_diff = for_diff, .configured = ud_map_new(cx->arena)};
    add_changes(&plan, ud_list_at(root, "resource_changes"));
    add_state(&plan, ud_map_path(root, "prior_state.values.root_module"), true);
    add_state(&plan, ud_map_path(root, "values.root_module"), for_diff);
    add_configuration(&plan, ud_map_path(root, "configuration.root_module"), "");
    search_resources(&plan);
    return root != NULL;
}

bool ud_terraform_plan_changes(struct ud_cx *cx, struct ud_source *file,
                               struct ud_hosted_list *found)
{
    return find_for(cx, file, found, true);
}

static bool find(struct ud_cx *cx, struct ud_source *file, struct ud_hosted_list *found)
{
    return find_for(cx, file, found, false);
}

static bool recognise(struct ud_cx *cx, ud_str text)
{
    (void)cx;
    return ud_str_starts(ud_str_trim_start(text), "{") &&
           ud_str_contains(text, "\"format_version\"") &&
           (text.size < 64 || ud_str_contains(text, "\"terraform_version\""));
}

const struct ud_host ud_host_terraform_plan = {.name = "Terraform plan",
                                               .words = "\"terraform_version\"",
                                               .recognise = recognise,
                                               .find = find};
