/* The parts that come from templates/: a target's generated part, and the ready-made ones. A
 * template is filled at plan with what is known, so that its text is checked like any other. */
#include "compose/planned.h"

#include "compose/templates/inputs.h"
#include "model/secrets.h"

static const struct {
    const char *key;
    const char *name;
} input_names[] = {
    /* In the order of the bits of enum ud_input_bit. */
    {"name", "the cluster's name"}, {"endpoint", "the cluster's endpoint"},
    {"ca", "the cluster's CA"},     {"cidr", "the cluster's CIDR"},
    {"dns_ips", "cluster.dns_ips"}, {"bootstrap_args", "bootstrap_args"},
};

/* Sets the part and the form of `planned`. */
static bool open_template(struct ud_cx *cx, struct ud_planned *planned,
                          const struct ud_target *target, const struct ud_part_spec *part,
                          const struct ud_template *template)
{
    const char *name = ud_or(part->label, ud_format(cx->arena, "<%s>", template->name));
    struct ud_source *source = ud_source_new(cx->arena, name, template->text);
    source->secret = part->sensitive || target->sensitive;
    /* The user has not seen the template's text, so a finding there is at the line that names it.
     */
    if (part->from.at.source && part->from.at.offset != UD_NOT_FOUND) {
        UD_PUSH(cx->arena, source->segments, (struct ud_segment){.origin = part->from.at});
    }
    planned->part = ud_type_part(cx, target, part, source);
    if (!planned->part) {
        return false;
    }
    planned->part->placeholders = true;
    planned->form = ud_fillable_of_part(cx, NULL, planned->part);
    return true;
}

/* `inputs` is NULL after a finding, as the result is. */
static struct ud_source *expand(struct ud_cx *cx, const struct ud_planned *planned,
                                struct ud_node *inputs)
{
    if (!inputs) {
        return NULL;
    }
    struct ud_scope scope = {.values = inputs, .inputs = true};
    return planned->form ? ud_fillable_fill(cx, planned->form, &scope) : planned->part->source;
}

static struct ud_planned *expand_at_plan(struct ud_cx *cx, struct ud_planned *planned,
                                         struct ud_node *inputs)
{
    struct ud_source *source = expand(cx, planned, inputs);
    if (!source) {
        return NULL;
    }
    planned->waits = planned->part->placeholders = ud_node_holds_pending(planned->inputs);
    planned->part = ud_part_with(cx->arena, planned->part, source);
    return planned;
}

/* A cluster input is text, however the manifest spells it. */
static struct ud_node *as_text(struct ud_node *node)
{
    UD_EACH_VALUE (item, node) {
        as_text(item);
    }
    if (node && (node->kind & (UD_NUMBER | UD_BOOL))) {
        node->kind = UD_STRING;
    }
    return node;
}

static struct ud_node *generate(struct ud_cx *cx, const struct ud_spec *spec,
                                const struct ud_node *inputs)
{
    struct ud_cluster cluster = {
        .name = as_text(ud_map_get(inputs, "name")),
        .endpoint = as_text(ud_map_get(inputs, "endpoint")),
        .ca = as_text(ud_map_get(inputs, "ca")),
        .cidr = as_text(ud_map_get(inputs, "cidr")),
        .dns_ips = as_text(ud_map_get(inputs, "dns_ips")),
        .bootstrap_args = as_text(ud_map_get(inputs, "bootstrap_args")),
        .at = ud_node_place(spec->cluster->entries[0].value),
    };
    ud_target_check_cluster(cx, spec->target, &cluster);
    return spec->target->generate(cx, &cluster, spec->via);
}

static void check_inputs_taken(struct ud_cx *cx, const struct ud_spec *spec)
{
    const struct ud_target *target = spec->target;
    for (size_t i = 0; i < UD_COUNT(input_names); i++) {
        const struct ud_node *input = ud_map_get(spec->cluster, input_names[i].key);
        /* One describe-cluster file gives all four, whichever of them the target needs. */
        bool comes_along = (1U << i & UD_INPUT_CLUSTER) && (target->inputs & UD_INPUT_CLUSTER);
        if (input && !(target->inputs & 1U << i) && !comes_along) {
            ud_error(cx, ud_node_place(input), UD_CODE("unsupported-input"), "%s has no use for %s",
                     target->name, input_names[i].name);
            ud_help(cx, "remove it, or name the target that the nodes run");
        }
    }
    if (spec->persist && !(target->inputs & UD_INPUT_PERSIST)) {
        ud_error(cx, spec->option_at[UD_OPTION_PERSIST], UD_CODE("unsupported-input"),
                 "%s has no use for persist", target->name);
        ud_help(cx, "remove it; in MIME, the type text/x-shellscript-per-boot does this");
    }
}

struct ud_planned *ud_plan_generated(struct ud_cx *cx, struct ud_spec *spec)
{
    check_inputs_taken(cx, spec);
    const struct ud_template *template =
        ud_template_find(spec->target, UD_STR(UD_CLUSTER_TEMPLATE));
    if (spec->cluster->count == 0 || !spec->target->generate || !template) {
        return NULL;
    }
    size_t errors = cx->findings->errors;
    struct ud_planned *planned = UD_NEW(cx->arena, struct ud_planned);
    struct ud_part_spec part = {.slot = UD_SLOT_NODE_CONFIG, .origin = UD_FROM_TEMPLATE};
    planned->inputs = ud_inputs_plan(cx, &planned->needs, spec->cluster, &part);
    struct ud_node *inputs = planned->inputs ? generate(cx, spec, planned->inputs) : NULL;
    if (inputs && open_template(cx, planned, spec->target, &part, template)) {
        planned->part->generated = true;
        if (expand_at_plan(cx, planned, inputs)) {
            return planned;
        }
    }
    spec->incomplete |= cx->findings->errors > errors;
    return NULL;
}

/* Each input is layout text, even where the template encodes it. */
static void check_for_secrets(struct ud_cx *cx, const struct ud_spec *spec,
                              const struct ud_node *inputs)
{
    UD_EACH_VALUE (input, inputs) {
        check_for_secrets(cx, spec, input);
    }
    if (inputs->kind == UD_STRING) {
        ud_check_for_secrets(cx, spec->target, inputs->source);
    }
}

struct ud_planned *ud_plan_ready_made(struct ud_cx *cx, const struct ud_spec *spec,
                                      const struct ud_part_spec *part)
{
    const struct ud_template *template =
        ud_template_offered(spec->target, ud_str_of(part->from.text));
    if (!template) {
        ud_report_unknown_template(cx, spec->target, part->from.text, part->from.at);
        return NULL;
    }
    struct ud_planned *planned = UD_NEW(cx->arena, struct ud_planned);
    planned->spec = part;
    planned->takes = ud_template_takes(cx->arena, template);
    if (!open_template(cx, planned, spec->target, part, template)) {
        return NULL;
    }
    planned->part->ready_made = true;
    struct ud_node *with = ud_node_copy(cx->arena, part->with);
    struct ud_node *arguments = ud_map_get(spec->cluster, "bootstrap_args");
    if (arguments && ud_taken_input(planned->takes, UD_STR("bootstrap_args")) &&
        !ud_map_get(with, "bootstrap_args")) {
        ud_map_set(cx->arena, with, "bootstrap_args", arguments);
    }
    bool fits = ud_check_input_names(cx, planned, with);
    planned->inputs = ud_inputs_plan(cx, &planned->needs, with, part);
    if (!fits || !planned->inputs) {
        return NULL;
    }
    ud_split_inputs(cx->arena, planned);
    struct ud_node *spelt = ud_spell_inputs(cx, planned, planned->inputs);
    if (spelt && !part->offload.text) {
        check_for_secrets(cx, spec, planned->inputs);
    }
    return expand_at_plan(cx, planned, spelt);
}

struct ud_source *ud_fill_template(struct ud_cx *cx, const struct ud_spec *spec,
                                   const struct ud_planned *planned, const struct ud_scope *scope)
{
    struct ud_node *inputs = ud_inputs_fill(cx, planned->inputs, scope);
    if (inputs && planned->part->generated) {
        size_t errors = cx->findings->errors;
        inputs = generate(cx, spec, inputs);
        if (!inputs && cx->findings->errors == errors) {
            ud_fatal(cx, ud_node_place(spec->cluster->entries[0].value), UD_CODE("missing-value"),
                     "the cluster inputs that are left do not make a part");
            ud_help(cx, "give the optional values too: no value may remove a part");
        }
    } else if (inputs) {
        inputs = ud_spell_inputs(cx, planned, inputs);
    }
    return expand(cx, planned, inputs);
}
