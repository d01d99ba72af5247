/* What is left of a script. All of it keeps its bytes and its order. */
#include "systems/al2/migrate/migrate.h"

#include "schema/formats.h"

#include <stdlib.h>

/* They only prepare the shell for other commands. */
#define PREPARATIONS "set|export|readonly|declare|shopt|cd|exit|true|:"
#define PROXIES "HTTP_PROXY|HTTPS_PROXY|http_proxy|https_proxy"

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

static const struct ud_shell_command *command_of(const struct ud_statement *statement, size_t i)
{
    return &statement->script->shell.commands.items[statement->block->commands.start + i];
}

static size_t command_count(const struct ud_statement *statement)
{
    return statement->block->commands.end - statement->block->commands.start;
}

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
    for (size_t i = 0; i < command_count(statement); i++) {
        const struct ud_shell_command *command = command_of(statement, i);
        if (command->input) {
            note_names(arena, used,
                       ud_str_slice(text, command->input->body.start, command->input->body.end));
        }
    }
    for (size_t i = 0; i < statement->act_count; i++) {
        const struct ud_call *call = statement->acts[i].call;
        if (statement->acts[i].kind == UD_ACT_RUNS && ud_calls_bootstrap(call) &&
            call->layers == 0 && call->written->text.start >= span.start) {
            note_names(arena, used, ud_str_slice(text, span.start, call->written->text.start));
            span.start = call->written->text.end;
        }
    }
    note_names(arena, used, ud_str_slice(text, span.start, span.end));
}

static bool is_for_bootstrap(ud_str name)
{
    for (size_t i = 0; i < UD_BOOTSTRAP_FLAGS; i++) {
        if (ud_str_is(name, ud_bootstrap_options[i].variable)) {
            return true;
        }
    }
    return false;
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
    bool declares = command_count(statement) == 1 && command_of(statement, 0)->count == 2 &&
                    ud_str_in(command_of(statement, 0)->words[0].text, "export|readonly");
    bool alone = count == 1 && found->block == statement->block;
    return alone && (declares || command_count(statement) == 0) ? found : NULL;
}

static void drop_unused_variables(struct ud_reading *reading, struct ud_statements *statements)
{
    struct ud_arena *arena = reading->cx->arena;
    const struct ud_setting **settings =
        UD_NEW_ARRAY(arena, const struct ud_setting *, statements->count);
    bool calls = reading->call && reading->call->script == statements->script;
    struct ud_table used = {0};
    size_t next = 0;
    note_names(arena, &used, reading->late_flags);
    for (size_t i = 0; i < statements->count; i++) {
        const struct ud_setting *setting = assignment_of(&statements->items[i], &next);
        bool carried = setting && calls && is_for_bootstrap(setting->name) &&
                       (!setting->exported || !reading->call->new_environment);
        /* One that was meant for bootstrap.sh and never got there stays, and is reported. */
        if (setting && (carried || (!setting->exported && !is_for_bootstrap(setting->name))) &&
            !ud_str_in(setting->name, "PATH|IFS|LANG")) {
            settings[i] = setting;
        } else if (statements->items[i].fate == UD_KEPT) {
            note_uses(arena, &used, &statements->items[i]);
        }
    }
    /* What is sourced may read any variable. */
    bool open = statements->script->variables.open_from != UD_NOT_FOUND;
    for (size_t i = statements->count; i-- > 0;) {
        if (settings[i] && (open || ud_table_has(&used, settings[i]->name))) {
            note_uses(arena, &used, &statements->items[i]);
        } else if (settings[i]) {
            statements->items[i].fate = UD_GONE;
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
    for (size_t i = 0; i < statement->act_count; i++) {
        const struct ud_call *call = statement->acts[i].call;
        if (!ud_calls_bootstrap(call) && !only_prepares(call->written)) {
            return true;
        }
        if (call == reading->call && reading->late_flags.size > 0) {
            return true;
        }
    }
    return statement->act_count == 0 && command_count(statement) > 0;
}

/* Variables whose script has nothing else left to do. */
static void report_lost_variables(struct ud_reading *reading, const struct ud_script *script)
{
    bool calls = reading->call && reading->call->script == script;
    bool proxy = false;
    UD_EACH_AT (const struct ud_setting *, setting, script->variables.settings) {
        struct ud_place at = ud_at(script->source, setting->value.start);
        if (!proxy && setting->exported && ud_str_in(setting->name, PROXIES)) {
            proxy = true;
            ud_not_migrated(reading->cx, reading->migration, at,
                            "this proxy does not reach what joins the new node",
                            "add the template proxy to the manifest");
        } else if (ud_str_in(setting->name, UD_BOOTSTRAP_VARIABLES) &&
                   !(calls && setting->exported) &&
                   !ud_setting_is_used(reading->cx->arena, script, setting)) {
            ud_not_migrated(reading->cx, reading->migration, at,
                            "this variable never reached bootstrap.sh, so it is not translated",
                            "if it was meant to work, put the setting into the new config");
        }
    }
}

static void cut_heredocs(struct cuts *cuts, const struct ud_statement *statement)
{
    ud_str text = cuts->script->source->text;
    for (size_t i = 0; i < command_count(statement); i++) {
        const struct ud_heredoc *input = command_of(statement, i)->input;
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
    while (start > cuts->bare_to && ud_is_one_of(text.data[start - 1], " \t")) {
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
    for (size_t i = 0; i < statement->act_count; i++) {
        const struct ud_call *call = statement->acts[i].call;
        if (statement->acts[i].kind != UD_ACT_RUNS || !ud_calls_bootstrap(call)) {
            continue;
        }
        struct cut cut = {cuts->script->shell.commands.items[call->command].text, "true"};
        while (cut.span.end > cut.span.start &&
               cuts->script->source->text.data[cut.span.end - 1] == ' ') {
            cut.span.end--;
        }
        if (call == reading->call && reading->late_flags.size > 0) {
            cut.text = reading->late_flags.data;
        }
        /* Other commands may share the text of an sh -c with it; the check that follows tells. */
        if (call->layers == 0) {
            UD_PUSH(cuts->arena, cuts->list, cut);
        }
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
    bool changed = reading->call && reading->call->script == script;
    bool of_use = false;
    for (size_t i = 0; i < statements->count; i++) {
        changed |= statements->items[i].fate != UD_KEPT;
        of_use |= statements->items[i].fate == UD_KEPT && is_of_use(reading, &statements->items[i]);
    }
    report_lost_variables(reading, script);
    if (!of_use) {
        return NULL;
    }
    if (!changed) {
        return script->source;
    }
    drop_unused_variables(reading, statements);
    for (size_t i = 0; i < statements->count; i++) {
        if (statements->items[i].fate == UD_KEPT) {
            cut_calls(&cuts, reading, &statements->items[i]);
        } else {
            cut_statement(&cuts, &statements->items[i]);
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
    report_lost_variables(reading, statements->script);
    UD_EACH_AT (const struct ud_statement *, statement, *statements) {
        for (size_t k = 0; statement->fate == UD_KEPT && k < command_count(statement); k++) {
            const struct ud_shell_command *command = command_of(statement, k);
            struct ud_place at = ud_at(statements->script->source, command->words[0].start);
            bool translated = reading->call && reading->call->written == command;
            if (!translated && !only_prepares(command) &&
                ud_table_add(cx->arena, &lines, ud_str_of(ud_place_name(cx->arena, at)))) {
                ud_not_migrated(cx, reading->migration, at, message, successor->no_scripts_help);
            }
        }
    }
}
