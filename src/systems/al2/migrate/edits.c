/* The statements that edit the kubelet's config. */
#include "systems/al2/migrate/migrate.h"

#define PLUMBING "jq|sed|echo|printf|cat|tee|sponge|mv|cp|rm"
/* bootstrap.sh sets these itself, over any earlier edit. */
#define OVERWRITTEN "clusterDNS|evictionHard|kubeReserved|cgroupDriver|providerID"

/* How a statement of plumbing deals with files. */
struct flow {
    const struct ud_call *editor;
    size_t editors;
    bool writes_config;
    /* The file that it writes besides; "$" for one that is not known. */
    ud_str other;
};

static struct flow flow_of(const struct ud_statement *statement)
{
    struct flow flow = {0};
    UD_EACH_AT (const struct ud_act *, act, statement->acts) {
        bool config = ud_str_is(act->path, UD_AL2_KUBELET_CONFIG);
        flow.writes_config |= config && (act->kind == UD_ACT_REPLACES || act->kind == UD_ACT_EDITS);
        if (act->kind == UD_ACT_RUNS && ud_str_in(act->call->name, "jq|sed")) {
            flow.editor = act->call;
            flow.editors++;
        }
        if (act->kind == UD_ACT_RUNS &&
            !ud_str_in(act->call->output, "|/dev/null|" UD_AL2_KUBELET_CONFIG)) {
            flow.other = act->call->output;
        }
    }
    return flow;
}

/* A test may ask whether the config is there, or lacks the field so far. */
static bool is_harmless_test(const struct ud_call *call)
{
    bool negated = call->written->block->kind == UD_SH_NEGATION;
    bool is_there = ud_call_is_test(call) && ud_call_has(call, "-f|-e|-s") &&
                    !ud_call_has(call, "!") && !negated;
    bool lacks_field = ud_str_is(call->name, "grep") && negated;
    return ud_call_has(call, UD_AL2_KUBELET_CONFIG) && (is_there || lacks_field);
}

/* Whether all that it does is to run its one editor whenever that has an effect. */
static bool only_edits(const struct ud_statement *statement)
{
    const struct ud_call *first = statement->acts.items->call;
    if (!is_harmless_test(first)) {
        return first->certain && ud_statement_is_only(statement, PLUMBING);
    }
    const struct ud_shell_block *branch = NULL;
    UD_EACH_AT (const struct ud_act *, act, statement->acts) {
        const struct ud_shell_block *block = act->call->written->block;
        if (act->call == first) {
            continue;
        }
        while (block && block->outer != statement->block) {
            block = block->outer;
        }
        if ((branch && block != branch) || !ud_str_in(act->call->name, PLUMBING)) {
            return false;
        }
        branch = block;
    }
    return first->certain;
}

/* Whether it moves or copies `file` over the config. */
static bool installs(const struct ud_statement *statement, ud_str file)
{
    bool names_file = false;
    UD_EACH_AT (const struct ud_act *, act, statement->acts) {
        for (size_t k = 1; k < act->call->count && ud_str_in(act->call->name, "mv|cp|cat"); k++) {
            names_file |= ud_str_equal(act->call->words[k].text, file);
        }
    }
    return names_file && only_edits(statement) && flow_of(statement).writes_config;
}

static bool is_overwritten(const struct ud_reading *reading, const struct ud_call *editor,
                           ud_str field)
{
    const struct ud_argument *use_max_pods = reading->bootstrap.values[UD_BOOTSTRAP_USE_MAX_PODS];
    bool before = true;
    for (size_t i = 0; reading->call && reading->deeds.acts.list.items[i].call != editor; i++) {
        before &= reading->deeds.acts.list.items[i].call != reading->call;
    }
    /* Whether a launcher's call sets maxPods is not known. */
    bool max_pods = ud_str_is(field, "maxPods") && reading->call &&
                    (!use_max_pods || ud_str_is(use_max_pods->text, "true"));
    return before && (max_pods || ud_str_in(field, OVERWRITTEN));
}

static void carry_change(struct ud_reading *reading, const struct ud_call *editor,
                         const struct ud_node *change)
{
    struct ud_arena *arena = reading->cx->arena;
    for (size_t i = 0; i < change->count && !ud_failed(reading->cx); i++) {
        const char *field = ud_cstr(arena, change->entries[i].key->text);
        struct ud_node *value = change->entries[i].value;
        const struct ud_field *row = ud_schema_row_at(ud_kubelet_fields, ud_str_of(field));
        if (value->kind == UD_INT && ud_has_mark(value->text) && row && row->kinds == UD_BOOL) {
            value->kind = UD_BOOL;
        }
        ud_carry_field(reading, field, value, editor->at, false);
        if (is_overwritten(reading, editor, ud_str_of(field))) {
            ud_tell(reading, editor->at,
                    ud_format(arena,
                              "bootstrap.sh wrote over this edit of %s, so it takes "
                              "effect only on the new node",
                              field),
                    "remove it from the new config if the nodes should stay as they were");
        }
    }
}

static bool reads_config(const struct ud_statement *statement)
{
    struct ud_span span = statement->block->text;
    UD_EACH_AT (const struct ud_act *, act, statement->acts) {
        if (act->kind == UD_ACT_NAMES && ud_str_is(act->path, UD_AL2_KUBELET_CONFIG)) {
            return true;
        }
    }
    /* The file of an input redirection is not kept, and is then taken to be the config. */
    return ud_str_contains(ud_str_slice(statement->script->source->text, span.start, span.end),
                           "<");
}

void ud_carry_edit(struct ud_reading *reading, struct ud_statements *statements, size_t index)
{
    struct ud_statement *statement = &statements->list.items[index];
    struct ud_statement *last = statement;
    struct flow flow = flow_of(statement);
    if (flow.editors != 1 || !only_edits(statement)) {
        return;
    }
    if (!flow.writes_config && index + 1 < statements->list.count && flow.other.size > 0) {
        last++;
    }
    bool whole = flow.other.size > 0 ? installs(last, flow.other) : flow.writes_config;
    bool reads = ud_str_is(flow.editor->name, "sed") || reads_config(statement);
    const struct ud_node *changes = whole && reads ? ud_changes_of(reading, flow.editor) : NULL;
    if (!changes) {
        return;
    }
    UD_EACH_VALUE (change, changes) {
        carry_change(reading, flow.editor, change);
    }
    statement->fate = last->fate = UD_GONE;
}
