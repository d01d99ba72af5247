/* The statements of each script, and which of them the new node can do without. */
#include "systems/al2/migrate/migrate.h"

/* Beside something that only AL2 has, these do nothing of their own unless they write a file. */
#define FILLERS "[|[[|test|grep|echo|printf|cat|tee|jq|sed|awk|cut|true|:|exit|export|sponge"
#define STRAIGHT ((unsigned)(UD_SH_CHAIN | UD_SH_SUBSTITUTION | UD_SH_AFTER_AND))
#define NEED_A_NODE "kubectl|crictl|ctr|nerdctl"

static bool is_editable(const struct ud_process *process)
{
    const struct ud_node *map = ud_part_map(process->part);
    if (!process->script->listed) {
        return process->part->kind != &ud_kind_archive;
    }
    return process->part->kind == &ud_kind_cloud_config && map && map->style == UD_STYLE_BLOCK &&
           !process->script->early;
}

static struct ud_statements statements_of(struct ud_arena *arena, const struct ud_process *process,
                                          const struct ud_act *acts)
{
    const struct ud_script *script = process->script;
    struct ud_statements found = {script, process->part, .editable = is_editable(process)};
    found.list.count = script->shell.statements.count;
    found.list.items = UD_NEW_ARRAY(arena, struct ud_statement, found.list.count);
    size_t next = process->acts.start;
    UD_EACH_AT (struct ud_statement *, statement, found.list) {
        statement->script = script;
        statement->block = script->shell.statements.items[statement_index];
        struct ud_span commands = statement->block->commands;
        if (commands.end > commands.start) {
            statement->commands.items = &script->shell.commands.items[commands.start];
            statement->commands.count = commands.end - commands.start;
        }
        for (; next < process->acts.end && acts[next].call->command < commands.end; next++) {
            if (statement->acts.count++ == 0) {
                statement->acts.items = &acts[next];
            }
        }
    }
    return found;
}

void ud_find_statements(struct ud_reading *reading)
{
    struct ud_arena *arena = reading->cx->arena;
    UD_EACH_AT (const struct ud_process *, process, reading->deeds.processes) {
        UD_PUSH(arena, reading->scripts,
                statements_of(arena, process, reading->deeds.acts.list.items));
    }
}

bool ud_statement_is_only(const struct ud_statement *statement, const char *programs)
{
    UD_EACH_AT (const struct ud_act *, act, statement->acts) {
        if (!ud_str_in(act->call->name, programs) ||
            ud_block_around(act->call->written->block, ~STRAIGHT)) {
            return false;
        }
    }
    return statement->acts.count > 0;
}

/* The new node starts both after the last script, with all that the scripts have changed. */
static bool only_restarts(const struct ud_statement *statement)
{
    bool restarts = false;
    UD_EACH_AT (const struct ud_act *, act, statement->acts) {
        for (size_t k = 1; k < act->call->count; k++) {
            ud_str word = ud_unit_name(act->call->words[k].text);
            if (!ud_str_in(word, "kubelet|containerd|restart|start|enable|try-restart|--now|"
                                 "--no-block|daemon-reload")) {
                return false;
            }
        }
        restarts |= ud_call_names_unit(act->call, "kubelet");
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
    UD_EACH_AT (const struct ud_leftover *, leftover, found.list) {
        index[leftover->act - acts->list.items] = leftover;
    }
    return index;
}

/* Whether it has a leftover, and each call that has none only serves those that do. */
static bool is_only_for_al2(const struct ud_statement *statement,
                            const struct ud_leftover *const *leftovers)
{
    bool any = false;
    for (size_t first = 0, end = 0; first < statement->acts.count; first = end) {
        const struct ud_call *call = statement->acts.items[first].call;
        bool left_over = false;
        bool serves = ud_str_in(call->name, FILLERS);
        for (; end < statement->acts.count && statement->acts.items[end].call == call; end++) {
            const struct ud_act *act = &statement->acts.items[end];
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
    for (size_t i = 0; i < statement->acts.count; i++) {
        const struct ud_leftover *leftover = leftovers[i];
        if (leftover && ud_claim_line(cx->arena, reading->migration, leftover->act->at)) {
            ud_tell(reading, leftover->act->at,
                    ud_format(cx->arena, "AL2023 %s%s", leftover->lack, fate), leftover->help);
        }
    }
}

static void report_timing(struct ud_reading *reading, const struct ud_statement *statement,
                          bool *joined)
{
    UD_EACH_AT (const struct ud_act *, act, statement->acts) {
        if (act->kind != UD_ACT_RUNS) {
            continue;
        }
        if (ud_is_one_mark(act->call->name)) {
            ud_tell(reading, act->at,
                    "this stands for commands that cannot be seen here; it is kept",
                    "migrate the text of that value too, or give an empty one");
        } else if (*joined && !act->call->background && ud_str_in(act->call->name, NEED_A_NODE)) {
            ud_tell(reading, act->at,
                    "this ran once the node was up, and now runs before containerd and the "
                    "kubelet start",
                    "move it into the template after-join");
        }
        *joined |= act->call == reading->call;
    }
}

static bool only_bootstraps(const struct ud_statement *statement)
{
    const struct ud_call *last = statement->acts.items[statement->acts.count - 1].call;
    UD_EACH_AT (const struct ud_act *, act, statement->acts) {
        /* What is substituted into a command ends before it. */
        bool inside =
            ud_calls_bootstrap(last) && last->layers == 0 && act->call->at.offset > last->at.offset;
        if (!inside && !ud_calls_bootstrap(act->call)) {
            return false;
        }
    }
    return last->layers > 0 || last->written->block == statement->block;
}

static void report_interpreters(struct ud_reading *reading)
{
    const struct ud_document *document = reading->deeds.document;
    UD_EACH (const struct ud_part *, part, document->parts) {
        if (ud_needs_python2(document, part)) {
            ud_tell(reading, ud_at(part->source, 0),
                    "AL2023 " UD_NO_PYTHON2 "; it is kept as it is", UD_NO_PYTHON2_HELP);
        }
    }
}

void ud_sort_out(struct ud_reading *reading)
{
    bool runs_scripts = !reading->migration->to->successor->no_scripts_help;
    const struct ud_leftover **leftovers = index_leftovers(reading);
    bool joined = false;
    UD_EACH_AT (const struct ud_statements *, statements, reading->scripts) {
        UD_EACH_AT (struct ud_statement *, statement, statements->list) {
            if (statement->fate != UD_KEPT || statement->acts.count == 0) {
                continue;
            }
            const struct ud_leftover *const *own =
                leftovers + (statement->acts.items - reading->deeds.acts.list.items);
            bool is_call = statement->acts.items[statement->acts.count - 1].call == reading->call;
            if (only_restarts(statement) ||
                (only_bootstraps(statement) && !(is_call && reading->late_flags.size > 0))) {
                statement->fate = UD_GONE;
                joined |= is_call;
            } else if (runs_scripts) {
                /* Left in, it would fail, and under `set -e` take the rest of its script along. */
                if (statements->editable && is_only_for_al2(statement, own)) {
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
