/* The statements of each script, and which of them the new node can do without. */
#include "systems/al2/migrate/migrate.h"

/* Beside something that only AL2 has, these do nothing of their own unless they write a file. */
#define FILLERS "[|[[|test|grep|echo|printf|cat|tee|jq|sed|awk|cut|true|:|exit|export|sponge"
#define NEED_A_NODE "kubectl|crictl|ctr|nerdctl"

static struct ud_statements statements_of(struct ud_arena *arena, const struct ud_script *script,
                                          const struct ud_acts *acts, size_t *next)
{
    struct ud_statements found = {.script = script, .count = script->shell.statements.count};
    found.items = UD_NEW_ARRAY(arena, struct ud_statement, found.count);
    while (*next < acts->list.count && !acts->list.items[*next].call) {
        ++*next;
    }
    for (size_t i = 0; i < found.count; i++) {
        struct ud_statement *statement = &found.items[i];
        statement->script = script;
        statement->block = script->shell.statements.items[i];
        for (; *next < acts->list.count; ++*next) {
            const struct ud_act *act = &acts->list.items[*next];
            if (!act->call || act->call->script != script ||
                act->call->command >= statement->block->commands.end) {
                break;
            }
            if (statement->act_count++ == 0) {
                statement->acts = act;
            }
        }
    }
    return found;
}

void ud_find_statements(struct ud_reading *reading)
{
    struct ud_arena *arena = reading->cx->arena;
    size_t next = 0;
    reading->scripts = UD_NEW_ARRAY(arena, struct ud_statements, reading->deeds.scripts.count);
    for (size_t i = 0; i < reading->deeds.scripts.count; i++) {
        reading->scripts[i] =
            statements_of(arena, reading->deeds.scripts.items[i], &reading->deeds.acts, &next);
    }
}

static bool is_straight(const struct ud_shell_block *block)
{
    for (; block; block = block->outer) {
        if (block->kind != UD_SH_CHAIN && block->kind != UD_SH_SUBSTITUTION &&
            block->kind != UD_SH_AFTER_AND) {
            return false;
        }
    }
    return true;
}

bool ud_statement_is_only(const struct ud_statement *statement, const char *programs)
{
    for (size_t i = 0; i < statement->act_count; i++) {
        const struct ud_call *call = statement->acts[i].call;
        if (!ud_str_in(call->name, programs) || !is_straight(call->written->block)) {
            return false;
        }
    }
    return statement->act_count > 0;
}

/* The new node starts both after the last script, with all that the scripts have changed. */
static bool only_restarts(const struct ud_statement *statement)
{
    bool restarts = false;
    for (size_t i = 0; i < statement->act_count; i++) {
        const struct ud_call *call = statement->acts[i].call;
        for (size_t k = 1; k < call->count; k++) {
            ud_str word = ud_unit_name(call->words[k].text);
            if (!ud_str_in(word, "kubelet|containerd|restart|start|enable|try-restart|--now|"
                                 "--no-block|daemon-reload")) {
                return false;
            }
        }
        restarts |= ud_call_names_unit(call, "kubelet");
    }
    return restarts && ud_statement_is_only(statement, "systemctl|service");
}

/* By the index of an act: what AL2023 lacks for it, or NULL. */
static const struct ud_leftover **index_leftovers(struct ud_reading *reading)
{
    struct ud_arena *arena = reading->cx->arena;
    const struct ud_acts *acts = &reading->deeds.acts;
    struct ud_leftovers found = ud_find_leftovers(arena, &reading->deeds);
    const struct ud_leftover **index =
        UD_NEW_ARRAY(arena, const struct ud_leftover *, acts->list.count);
    for (size_t i = 0; i < found.list.count; i++) {
        index[found.list.items[i].act - acts->list.items] = &found.list.items[i];
    }
    return index;
}

/* Whether it has a leftover, and each call that has none only serves those that do. */
static bool is_only_for_al2(const struct ud_statement *statement,
                            const struct ud_leftover *const *leftovers)
{
    bool any = false;
    for (size_t first = 0, end = 0; first < statement->act_count; first = end) {
        const struct ud_call *call = statement->acts[first].call;
        bool left_over = false;
        bool serves = ud_str_in(call->name, FILLERS);
        for (; end < statement->act_count && statement->acts[end].call == call; end++) {
            const struct ud_act *act = &statement->acts[end];
            left_over |= leftovers[end] != NULL;
            serves &= !ud_act_writes(act) || ud_path_in(act->path, "/tmp/");
        }
        /* A list of packages or units may have others in it, which are still wanted. */
        bool among_others = ud_str_in(call->name, "yum|dnf") && call->count > 4;
        if (call->in_function || among_others || !(left_over || serves)) {
            return false;
        }
        any |= left_over;
    }
    return any;
}

static void report_leftovers(struct ud_reading *reading, const struct ud_statement *statement,
                             const struct ud_leftover *const *leftovers)
{
    struct ud_cx *cx = reading->cx;
    const char *fate =
        statement->fate == UD_KEPT ? "; it is kept as it is" : ", so this is left out";
    for (size_t i = 0; i < statement->act_count; i++) {
        const struct ud_leftover *leftover = leftovers[i];
        if (leftover && ud_claim_line(cx->arena, reading->migration, leftover->act->at)) {
            ud_not_migrated(cx, reading->migration, leftover->act->at,
                            ud_format(cx->arena, "AL2023 %s%s", leftover->lack, fate),
                            leftover->help);
        }
    }
}

static void report_timing(struct ud_reading *reading, const struct ud_statement *statement,
                          bool *joined)
{
    for (size_t i = 0; i < statement->act_count; i++) {
        const struct ud_act *act = &statement->acts[i];
        if (act->kind != UD_ACT_RUNS) {
            continue;
        }
        if (ud_is_one_mark(act->call->name)) {
            ud_not_migrated(reading->cx, reading->migration, act->at,
                            "this stands for commands that cannot be seen here; it is kept",
                            "migrate the text of that value too, or give an empty one");
        } else if (*joined && !act->call->background && ud_str_in(act->call->name, NEED_A_NODE)) {
            ud_not_migrated(reading->cx, reading->migration, act->at,
                            "this ran once the node was up, and now runs before containerd and the "
                            "kubelet start",
                            "move it into the template after-join");
        }
        *joined |= act->call == reading->call;
    }
}

static bool is_in_bootstrap_call(const struct ud_statement *statement, const struct ud_call *call)
{
    /* What is substituted into a command ends before it. */
    const struct ud_call *last = statement->acts[statement->act_count - 1].call;
    return ud_calls_bootstrap(call) ||
           (ud_calls_bootstrap(last) && last->layers == 0 && call->at.offset > last->at.offset);
}

static bool only_bootstraps(const struct ud_statement *statement)
{
    for (size_t i = 0; i < statement->act_count; i++) {
        if (!is_in_bootstrap_call(statement, statement->acts[i].call)) {
            return false;
        }
    }
    const struct ud_call *last = statement->acts[statement->act_count - 1].call;
    return last->layers > 0 || last->written->block == statement->block;
}

static void report_interpreters(struct ud_reading *reading)
{
    const struct ud_document *document = reading->deeds.document;
    for (size_t i = 0; i < document->parts.count; i++) {
        if (ud_needs_python2(document, document->parts.items[i])) {
            ud_not_migrated(reading->cx, reading->migration,
                            ud_at(document->parts.items[i]->source, 0),
                            "AL2023 " UD_NO_PYTHON2 "; it is kept as it is", UD_NO_PYTHON2_HELP);
        }
    }
}

void ud_sort_out(struct ud_reading *reading)
{
    bool runs_scripts = !reading->migration->to->successor->no_scripts_help;
    const struct ud_leftover **leftovers = index_leftovers(reading);
    bool joined = false;
    for (size_t i = 0; i < reading->deeds.scripts.count; i++) {
        UD_EACH_AT (struct ud_statement *, statement, reading->scripts[i]) {
            if (statement->fate != UD_KEPT || statement->act_count == 0) {
                continue;
            }
            const struct ud_leftover *const *own =
                leftovers + (statement->acts - reading->deeds.acts.list.items);
            bool is_call = statement->acts[statement->act_count - 1].call == reading->call;
            if (only_restarts(statement) ||
                (only_bootstraps(statement) && !(is_call && reading->late_flags.size > 0))) {
                statement->fate = UD_GONE;
                joined |= is_call;
            } else if (runs_scripts) {
                /* Left in, it would fail, and under `set -e` take the rest of its script along. */
                if (reading->scripts[i].editable && is_only_for_al2(statement, own)) {
                    statement->fate = UD_LEFT_OUT;
                }
                report_leftovers(reading, statement, own);
                report_timing(reading, statement, &joined);
            }
        }
    }
    if (runs_scripts) {
        report_interpreters(reading);
    }
}
