/* What is left of a script. All of it keeps its bytes and its order. */
#include "systems/al2/migrate/migrate.h"

#include <stdlib.h>

/* They only prepare the shell for other commands. */
#define PREPARATIONS "set|export|readonly|declare|shopt|cd|exit|true|:"

struct cut {
    struct ud_span span;
    const char *text;
};

struct cuts {
    struct ud_arena *arena;
    const struct ud_script *script;
    UD_VEC(struct cut) list;
    /* The end of the last cut that left nothing before it on its line. */
    size_t bare_to;
};

static void note_names(struct ud_arena *arena, struct ud_table *used, ud_str text)
{
    for (size_t at = 0; at < text.size; at++) {
        size_t end = ud_skip_set(text, at, UD_NAME_LETTERS);
        if (end > at) {
            ud_table_add(arena, used, ud_str_slice(text, at, end));
            at = end;
        }
    }
}

/* Every word counts, since arithmetic, `export` and others name a variable without a "$". */
static void note_uses(struct ud_arena *arena, struct ud_table *used,
                      const struct ud_statement *statement)
{
    ud_str text = statement->script->source->text;
    struct ud_span span = statement->block->text;
    UD_EACH_AT (const struct ud_shell_command *, command, statement->commands) {
        if (command->input) {
            note_names(arena, used,
                       ud_str_slice(text, command->input->body.start, command->input->body.end));
        }
    }
    UD_EACH_AT (const struct ud_act *, act, statement->acts) {
        if (ud_runs_bootstrap(act) && act->call->layers == 0 &&
            act->call->written->text.start >= span.start) {
            note_names(arena, used, ud_str_slice(text, span.start, act->call->written->text.start));
            span.start = act->call->written->text.end;
        }
    }
    note_names(arena, used, ud_str_slice(text, span.start, span.end));
}

/* The one assignment that a statement is, with no command in it; else NULL. `next` is an index of
 * the script's settings, which goes up with the statements. */
static const struct ud_setting *assignment_of(const struct ud_statement *statement, size_t *next)
{
    const struct ud_variables *variables = &statement->script->variables;
    const struct ud_setting *found = NULL;
    size_t count = 0;
    for (; *next < variables->settings.count &&
           variables->settings.items[*next].value.start < statement->block->text.end;
         count++) {
        found = &variables->settings.items[(*next)++];
    }
    const struct ud_shell_command *command = statement->commands.items;
    bool declares = statement->commands.count == 1 && command->count == 2 &&
                    ud_str_in(command->words[0].text, "export|readonly");
    bool alone = count == 1 && found->block == statement->block;
    return alone && (declares || statement->commands.count == 0) ? found : NULL;
}

static void drop_unused_variables(struct ud_reading *reading, struct ud_statements *statements)
{
    struct ud_arena *arena = reading->cx->arena;
    const struct ud_setting **settings =
        UD_NEW_ARRAY(arena, const struct ud_setting *, statements->list.count);
    struct ud_table used = {0};
    size_t next = 0;
    note_names(arena, &used, reading->late_flags);
    UD_EACH_AT (const struct ud_statement *, statement, statements->list) {
        const struct ud_setting *setting = assignment_of(statement, &next);
        bool carried = setting && statements == reading->caller &&
                       ud_option_of_variable(setting->name) &&
                       (!setting->exported || !reading->call->new_environment);
        /* One that was meant for bootstrap.sh and never got there stays, and is reported. */
        if (setting && (carried || (!setting->exported && !ud_option_of_variable(setting->name))) &&
            !ud_str_in(setting->name, "PATH|IFS|LANG")) {
            settings[statement_index] = setting;
        } else if (statement->fate == UD_KEPT) {
            note_uses(arena, &used, statement);
        }
    }
    /* What is sourced may read any variable. */
    bool open = statements->script->variables.open_from != UD_NOT_FOUND;
    for (size_t i = statements->list.count; i-- > 0;) {
        if (settings[i] && (open || ud_table_has(&used, settings[i]->name))) {
            note_uses(arena, &used, &statements->list.items[i]);
        } else if (settings[i]) {
            statements->list.items[i].fate = UD_GONE;
        }
    }
}

static bool only_prepares(const struct ud_shell_command *command)
{
    ud_str name = command->words[0].text;
    return ud_str_in(name, PREPARATIONS) || (ud_str_is(name, "exec") && command->count == 1);
}

static bool is_of_use(const struct ud_reading *reading, const struct ud_statement *statement)
{
    UD_EACH_AT (const struct ud_act *, act, statement->acts) {
        if (!ud_calls_bootstrap(act->call) && !only_prepares(act->call->written)) {
            return true;
        }
        if (act->call == reading->call && reading->late_flags.size > 0) {
            return true;
        }
    }
    return statement->acts.count == 0 && statement->commands.count > 0;
}

/* Variables whose script has nothing else left to do. */
static void report_lost_variables(struct ud_reading *reading,
                                  const struct ud_statements *statements)
{
    const struct ud_script *script = statements->script;
    bool proxy = false;
    UD_EACH_AT (const struct ud_setting *, setting, script->variables.settings) {
        struct ud_place at = ud_at(script->source, setting->value.start);
        if (!proxy && setting->exported && ud_str_in(setting->name, UD_PROXY_VARIABLES)) {
            proxy = true;
            ud_tell(reading, at, "this proxy does not reach what joins the new node",
                    "add the template proxy to the manifest");
        } else if (ud_str_in(setting->name, UD_BOOTSTRAP_VARIABLES) &&
                   !(statements == reading->caller && setting->exported) &&
                   !ud_setting_is_used(reading->cx->arena, script, setting)) {
            ud_tell(reading, at,
                    "this variable never reached bootstrap.sh, so it is not translated",
                    "if it was meant to work, put the setting into the new config");
        }
    }
}

static void cut_heredocs(struct cuts *cuts, const struct ud_statement *statement)
{
    ud_str text = cuts->script->source->text;
    UD_EACH_AT (const struct ud_shell_command *, command, statement->commands) {
        const struct ud_heredoc *input = command->input;
        if (input && input->body.start > statement->block->text.end) {
            size_t end = ud_min(ud_str_find_char(text, input->body.end, '\n'), text.size - 1) + 1;
            UD_PUSH(cuts->arena, cuts->list, (struct cut){{input->body.start, end}, ""});
        }
    }
}

/* With its ";", and with its line if nothing else is left on that. */
static void cut_statement(struct cuts *cuts, const struct ud_statement *statement)
{
    ud_str text = cuts->script->source->text;
    struct cut cut = {statement->block->text, ""};
    size_t start = cut.span.start;
    while (start > cuts->bare_to && ud_is_one_of(text.data[start - 1], UD_BLANKS)) {
        start--;
    }
    cut.span.end = ud_skip_set(text, cut.span.end, "; \t");
    bool first = start == cuts->bare_to || text.data[start - 1] == '\n';
    bool last = cut.span.end == text.size || text.data[cut.span.end] == '\n';
    if (first) {
        cut.span = (struct ud_span){start, ud_min(cut.span.end + last, text.size)};
        cuts->bare_to = cut.span.end;
    }
    if (statement->fate == UD_LEFT_OUT && first && last) {
        struct ud_place at = ud_place_trace(ud_at(cuts->script->source, start)).place;
        cut.text = ud_format(cuts->arena, "# Not migrated: line %zu of the old user data.\n",
                             ud_place_position(cuts->arena, at).line);
    }
    UD_PUSH(cuts->arena, cuts->list, cut);
    cut_heredocs(cuts, statement);
}

/* A call among other commands gives way to one that succeeds. */
static void cut_calls(struct cuts *cuts, const struct ud_reading *reading,
                      const struct ud_statement *statement)
{
    UD_EACH_AT (const struct ud_act *, act, statement->acts) {
        /* Other commands may share the text of an sh -c with it; the check that follows tells. */
        if (!ud_runs_bootstrap(act) || act->call->layers > 0) {
            continue;
        }
        struct cut cut = {cuts->script->shell.commands.items[act->call->command].text, "true"};
        cut.span.end =
            ud_max(cut.span.start, ud_skip_back(cuts->script->source->text, cut.span.end, " "));
        if (act->call == reading->call && reading->late_flags.size > 0) {
            cut.text = reading->late_flags.data;
        }
        UD_PUSH(cuts->arena, cuts->list, cut);
    }
}

static int by_start(const void *left, const void *right)
{
    const struct cut *a = left;
    const struct cut *b = right;
    return (a->span.start > b->span.start) - (a->span.start < b->span.start);
}

struct ud_source *ud_rest_of_script(struct ud_reading *reading, struct ud_statements *statements)
{
    const struct ud_script *script = statements->script;
    struct cuts cuts = {.arena = reading->cx->arena, .script = script};
    bool changed = statements == reading->caller;
    bool of_use = false;
    UD_EACH_AT (const struct ud_statement *, statement, statements->list) {
        changed |= statement->fate != UD_KEPT;
        of_use |= statement->fate == UD_KEPT && is_of_use(reading, statement);
    }
    report_lost_variables(reading, statements);
    if (!of_use) {
        return NULL;
    }
    if (!changed) {
        return script->source;
    }
    drop_unused_variables(reading, statements);
    UD_EACH_AT (const struct ud_statement *, statement, statements->list) {
        if (statement->fate == UD_KEPT) {
            cut_calls(&cuts, reading, statement);
        } else {
            cut_statement(&cuts, statement);
        }
    }
    if (cuts.list.count > 1) {
        qsort(cuts.list.items, cuts.list.count, sizeof *cuts.list.items, by_start);
    }
    struct ud_splice splice = ud_splice_start(cuts.arena, script->source);
    UD_EACH_AT (const struct cut *, cut, cuts.list) {
        if (cut->span.start >= splice.copied) {
            ud_splice_replace(&splice, cut->span.start, cut->span.end, NULL, (struct ud_place){0});
            ud_buf_puts(&splice.out, cut->text);
        }
    }
    return ud_splice_finish(&splice);
}

void ud_report_rest(struct ud_reading *reading, const struct ud_statements *statements)
{
    struct ud_cx *cx = reading->cx;
    const struct ud_successor *successor = reading->migration->to->successor;
    const char *message = ud_format(cx->arena, "%s runs no scripts", successor->title);
    struct ud_table lines = {0};
    report_lost_variables(reading, statements);
    UD_EACH_AT (const struct ud_statement *, statement, statements->list) {
        UD_EACH_AT (const struct ud_shell_command *, command, statement->commands) {
            struct ud_place at = ud_at(statements->script->source, command->words[0].start);
            bool translated = reading->call && reading->call->written == command;
            if (statement->fate == UD_KEPT && !translated && !only_prepares(command) &&
                ud_table_add(cx->arena, &lines, ud_str_of(ud_place_name(cx->arena, at)))) {
                ud_tell(reading, at, message, successor->no_scripts_help);
            }
        }
    }
}
