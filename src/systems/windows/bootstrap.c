/* The arguments of the generated call of the bootstrap script. */
#include "systems/windows/windows.h"

#include "finding/suggest.h"
#include "model/script_inputs.h"

/* Each takes one value. The first four are those of the cluster inputs. */
static const char *const parameters[] = {
    "-EKSClusterName", "-APIServerEndpoint", "-Base64ClusterCA",    "-ServiceCIDR",
    "-DNSClusterIP",   "-KubeletExtraArgs",  "-KubeProxyExtraArgs", "-ExcludedSnatCIDRs",
};

struct call {
    struct ud_cx *cx;
    struct ud_buf text;
    /* Leads from the text back to each input, and says which hold values. */
    struct ud_source *source;
    bool given[UD_COUNT(parameters)];
    /* The last argument, if it is a parameter that waits for its value. */
    const struct ud_node *waiting;
    /* The last argument may turn out to be one. */
    bool unsure;
};

static void start_argument(struct call *call, const struct ud_node *node)
{
    ud_buf_separate(&call->text, " ");
    UD_PUSH(call->cx->arena, call->source->segments,
            (struct ud_segment){call->text.size, ud_node_place(node), 0,
                                ud_source_value_in(node->source, node->start, node->end)});
}

static void add_text(struct call *call, const struct ud_node *node, ud_str text)
{
    if (node->kind != UD_STRING) {
        ud_fatal(call->cx, ud_node_place(node), UD_CODE("wrong-type"),
                 "an argument of the bootstrap must be text, not %s",
                 ud_node_kinds_name(call->cx->arena, node->kind));
        ud_help(call->cx, "give each argument as an item of its own");
    } else if (ud_powershell_check_value(call->cx, ud_node_place(node), NULL, text)) {
        ud_powershell_write_string(&call->text, text);
    }
}

/* The "-Name" that is all of `text`, or that stands before a colon and a value; else empty. */
static ud_str name_in(ud_str text)
{
    size_t end = ud_skip_set(text, 1, UD_ALPHANUMERICS);
    if (ud_str_starts(text, "-") && ud_is_alpha(ud_str_at(text, 1)) &&
        (end == text.size || text.data[end] == ':')) {
        return ud_str_slice(text, 0, end);
    }
    return UD_STR("");
}

static size_t parameter_named(ud_str name)
{
    for (size_t i = 0; i < UD_COUNT(parameters); i++) {
        if (ud_str_is_nocase(name, parameters[i])) {
            return i;
        }
    }
    return UD_NOT_FOUND;
}

static void report_unknown(const struct call *call, const struct ud_node *node, const char *problem)
{
    struct ud_cx *cx = call->cx;
    struct ud_guess guess = {.word = ud_str_slice(node->text, 0, strcspn(node->text.data, " =:"))};
    for (size_t i = 0; i < UD_COUNT(parameters); i++) {
        ud_guess_offer(&guess, ud_str_of(parameters[i]));
    }
    ud_warning(cx, ud_node_place(node), UD_CODE("ignored-argument"), UD_WINDOWS_BOOTSTRAP " %s",
               problem);
    bool guessed = guess.best.data && ud_may_suggest_for(node);
    ud_help(cx, "write %s, and its value as the next item",
            guessed ? guess.best.data : "a parameter such as -KubeletExtraArgs");
}

static void add_parameter(struct call *call, const struct ud_node *node, ud_str name)
{
    size_t known = parameter_named(name);
    if (known == UD_NOT_FOUND) {
        report_unknown(call, node, "has no such parameter");
    } else if (call->given[known]) {
        ud_error(call->cx, ud_node_place(node), UD_CODE("bad-flag"),
                 "the call already has this parameter, and PowerShell refuses a second");
        ud_help(call->cx, "give it once; the cluster inputs give the name, endpoint, CA and CIDR");
    } else {
        call->given[known] = true;
    }
    ud_buf_add(&call->text, name);
    bool has_value = name.size < node->text.size;
    call->unsure = known == UD_NOT_FOUND && !has_value;
    if (has_value) {
        ud_buf_putc(&call->text, ':');
        add_text(call, node, ud_str_from(node->text, name.size + 1));
        if (ud_str_is_nocase(name, UD_WINDOWS_KUBELET_ARGS)) {
            ud_windows_check_kubelet_argument(call->cx, node, name.size + 1);
        }
    } else if (known != UD_NOT_FOUND) {
        call->waiting = node;
    }
}

/* In quotes a parameter's name would be a text, so it alone is written bare. */
static void add_argument(struct call *call, const struct ud_node *node)
{
    ud_str name = name_in(node->text);
    start_argument(call, node);
    if (!call->waiting && name.size > 0) {
        add_parameter(call, node, name);
        return;
    }
    if (!call->waiting && !call->unsure && !node->pending) {
        report_unknown(call, node, "gets this by position, as no parameter names it");
    }
    add_text(call, node, node->text);
    if (call->waiting && ud_str_is_nocase(call->waiting->text, UD_WINDOWS_KUBELET_ARGS) &&
        node->kind == UD_STRING) {
        ud_windows_check_kubelet_argument(call->cx, node, 0);
    }
    call->unsure = node->pending && !call->waiting;
    call->waiting = NULL;
}

static bool check_inputs(struct ud_cx *cx, const struct ud_cluster *cluster,
                         const struct ud_launcher *via)
{
    if (!cluster->name || cluster->name->text.size == 0) {
        ud_fatal(cx, cluster->at, UD_CODE("incomplete-cluster"),
                 UD_WINDOWS_BOOTSTRAP " cannot be called without the cluster's name");
        ud_help(cx, "give the name, or remove the cluster inputs and bootstrap_args");
    }
    ud_check_endpoint_and_ca(cx, cluster);
    ud_karpenter_check_inputs(cx, cluster, via);
    return cluster->name != NULL;
}

struct ud_node *ud_windows_generate(struct ud_cx *cx, const struct ud_cluster *cluster,
                                    const struct ud_launcher *via)
{
    const struct ud_node *inputs[] = {cluster->name, cluster->endpoint, cluster->ca, cluster->cidr};
    bool any = cluster->name || cluster->endpoint || cluster->ca || cluster->cidr ||
               ud_node_count(cluster->bootstrap_args) > 0;
    if (!any || !check_inputs(cx, cluster, via)) {
        return NULL;
    }
    struct call call = {.cx = cx,
                        .text = {.arena = cx->arena},
                        .source = ud_source_new(cx->arena, "bootstrap_args", UD_STR(""))};
    for (size_t i = 0; i < UD_COUNT(inputs); i++) {
        if (inputs[i]) {
            start_argument(&call, inputs[i]);
            ud_buf_printf(&call.text, "%s ", parameters[i]);
            add_text(&call, inputs[i], inputs[i]->text);
            call.given[i] = true;
        }
    }
    UD_EACH_VALUE (argument, cluster->bootstrap_args) {
        add_argument(&call, argument);
    }
    if (call.waiting) {
        ud_error(cx, ud_node_place(call.waiting), UD_CODE("bad-flag"),
                 "this parameter has no value, so PowerShell refuses the call");
        ud_help(cx, "add its value as the next item");
    }
    call.source->text = ud_buf_str(&call.text);
    struct ud_node *arguments = ud_string_new(cx->arena, call.source->text);
    arguments->source = call.source;
    arguments->end = (uint32_t)call.text.size;
    struct ud_node *map = ud_map_new(cx->arena);
    ud_map_set(cx->arena, map, "arguments", arguments);
    return map;
}
