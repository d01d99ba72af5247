/* How surely each command of a shell text runs, and whether a loop repeats it. */
#include "script/calls.h"

#include "base/limits.h"

/* Before &&, these make what follows conditional; any other command is expected to succeed. */
#define TESTS "[|[[|test|command|type|which|hash|grep|false|cmp|pgrep|rpm|systemctl|mountpoint|$"

enum reach { NEVER, MAYBE, ALWAYS };

struct standing {
    enum reach reach;
    bool background;
    bool polled;
    bool while_it_succeeds;
};

struct flow {
    const struct ud_shell_command *commands;
    size_t count;
    struct standing *standings;
    /* For each command, how many before it are `sleep` or `break`, and how many are tests. */
    size_t *sleeps;
    size_t *tests;
    /* From a function's name to its last command, and by that index how it has been called. */
    struct ud_table functions;
    struct standing *entered;
    /* Where the script surely exits. What follows may be a payload that the shell never reads. */
    size_t end;
};

static const struct ud_shell_block *function_around(const struct ud_shell_command *command)
{
    return ud_block_around(command->block, UD_SH_FUNCTION);
}

static void survey(struct ud_arena *arena, struct flow *flow)
{
    for (size_t i = 0; i < flow->count; i++) {
        const struct ud_shell_block *function = function_around(&flow->commands[i]);
        if (function) {
            ud_table_put(arena, &flow->functions, function->name, i);
        }
    }
    for (size_t i = 0; i < flow->count; i++) {
        const struct ud_shell_command *command = &flow->commands[i];
        ud_str name = command->words[0].text;
        bool tests = ud_str_in(name, TESTS) || ud_table_has(&flow->functions, name) ||
                     command->block->kind == UD_SH_NEGATION;
        flow->sleeps[i + 1] = flow->sleeps[i] + ud_str_in(name, "sleep|break");
        flow->tests[i + 1] = flow->tests[i] + tests;
    }
}

static bool is_guard(const struct flow *flow, const struct ud_shell_block *block)
{
    if (block->kind == UD_SH_AFTER_AND && block->outer) {
        size_t chain = block->outer->commands.start;
        return chain == block->commands.start ||
               flow->tests[block->commands.start] > flow->tests[chain];
    }
    return block->kind & (UD_SH_BRANCH | UD_SH_AFTER_OR | UD_SH_BODY);
}

/* Narrows the standing of a function, or of the script, to that of a command in it. */
static struct standing narrow(const struct flow *flow, const struct ud_shell_command *command,
                              struct standing standing)
{
    bool in_body = false;
    bool direct = true;
    bool negated = false;
    for (const struct ud_shell_block *block = command->block;
         block && block->kind != UD_SH_FUNCTION; block = block->outer) {
        bool conditional = block->kind & (UD_SH_WHILE | UD_SH_UNTIL);
        bool sleeps = flow->sleeps[block->commands.end] > flow->sleeps[block->commands.start];
        if (standing.reach == ALWAYS && is_guard(flow, block)) {
            standing.reach = MAYBE;
        }
        standing.background |= block->background;
        if (conditional && !in_body && !standing.polled) {
            standing.while_it_succeeds = direct && negated == (block->kind == UD_SH_UNTIL);
            standing.polled = true;
        }
        standing.polled |= (block->kind & UD_SH_LOOPS) && sleeps;
        in_body = block->kind == UD_SH_BODY;
        negated ^= block->kind == UD_SH_NEGATION;
        direct &= block->kind != UD_SH_SUBSTITUTION;
    }
    return standing;
}

/* How surely this command, if it runs, ends its script or function without a failure. */
static enum reach leaves(const struct flow *flow, const struct ud_shell_command *command)
{
    if (!ud_str_in(command->words[0].text, "exit|return") ||
        ud_block_around(command->block, UD_SH_SUBSHELL | UD_SH_SUBSTITUTION)) {
        return NEVER;
    }
    enum reach reach = narrow(flow, command, (struct standing){.reach = ALWAYS}).reach;
    /* A guarded exit that fails is error handling: what follows is still meant to run. */
    bool fails = command->count > 1 && !ud_str_is(command->words[1].text, "0");
    return reach == MAYBE && fails ? NEVER : reach;
}

static bool raise_standing(struct standing *known, struct standing found)
{
    struct standing before = *known;
    if (!before.polled) {
        known->while_it_succeeds = found.while_it_succeeds;
    }
    known->background = found.background && (before.background || before.reach == NEVER);
    known->polled |= found.polled;
    if (found.reach > before.reach) {
        known->reach = found.reach;
    }
    return known->reach != before.reach || known->polled != before.polled ||
           known->background != before.background;
}

static void visit(struct flow *flow, const struct ud_shell_block *function,
                  struct standing standing, size_t depth);

/* A function's name as an argument may be a call too, as with trap or a retry helper. */
static void visit_callees(struct flow *flow, const struct ud_shell_command *command,
                          struct standing standing, size_t depth)
{
    for (size_t i = 0; i < command->count && depth < UD_MAX_DEPTH; i++) {
        size_t inside = ud_table_get(&flow->functions, command->words[i].text);
        if (inside != UD_NOT_FOUND && raise_standing(&flow->entered[inside], standing)) {
            visit(flow, function_around(&flow->commands[inside]), standing, depth + 1);
        }
        standing.reach = MAYBE;
    }
}

/* `function` NULL is the script itself. A standing only rises, so each is visited a few times. */
static void visit(struct flow *flow, const struct ud_shell_block *function,
                  struct standing standing, size_t depth)
{
    struct ud_span span = function ? function->commands : (struct ud_span){0, flow->count};
    for (size_t i = span.start; i < span.end && standing.reach != NEVER; i++) {
        const struct ud_shell_command *command = &flow->commands[i];
        if (function_around(command) != function) {
            continue;
        }
        struct standing own = narrow(flow, command, standing);
        raise_standing(&flow->standings[i], own);
        visit_callees(flow, command, own, depth);
        enum reach exits = leaves(flow, command);
        if (exits == ALWAYS) {
            if (!function) {
                flow->end = command->words[0].start;
            }
            return;
        }
        if (exits == MAYBE) {
            standing.reach = MAYBE;
        }
    }
}

/* Gives the call just added its full path, and follows `cd`. */
static void follow_folder(struct ud_arena *arena, struct ud_call *call, ud_str *folder)
{
    enum { LONGEST_FOLDER = 256 };
    call->folder = *folder;
    if (ud_str_in(call->name, "cd|pushd")) {
        *folder = ud_str_slice(call->words[call->count - 1].text, 0, LONGEST_FOLDER);
        folder->size -= ud_str_ends(*folder, "/");
    } else if (folder->size > 0 && ud_str_starts(call->path, "./")) {
        call->path = ud_path_from(arena, *folder, call->path);
    }
}

void ud_note_written_script(struct ud_arena *arena, struct ud_commands *commands, ud_str path,
                            struct ud_source *content)
{
    /* A migration rewrites statements where they stand, and leaves files as they are. */
    if (!commands->name_late && ud_shebang_is_shell(content->text)) {
        ud_table_put(arena, &commands->paths, path, commands->files.count);
        UD_PUSH(arena, commands->files, content);
    }
}

/* Notes the script that a call writes from a here-document, or adds the calls of one that it runs.
 * Those are never certain, since the file may have been changed or lack its mode. */
static void follow_file(struct ud_cx *cx, struct ud_commands *commands, struct ud_call call)
{
    const struct ud_heredoc *heredoc = call.written->input;
    if (heredoc && ud_str_is(call.name, "cat") && ud_str_starts(call.output, "/")) {
        struct ud_source *body =
            ud_source_slice(cx->arena, call.source, heredoc->body.start, heredoc->body.end);
        if (heredoc->quoted || !ud_str_mentions(body->text, "$|`|\\")) {
            ud_note_written_script(cx->arena, commands, call.output, body);
        }
    }
    size_t index = ud_table_get(&commands->paths, call.path);
    if (index == UD_NOT_FOUND || !commands->files.items[index] || ++call.layers > UD_MAX_LAYERS) {
        return;
    }
    struct ud_source *file = commands->files.items[index];
    commands->files.items[index] = NULL;
    call.certain = false;
    ud_add_shell_calls(cx, commands, file, true, &call);
}

static void add_calls(struct ud_cx *cx, struct ud_commands *commands, const struct flow *flow,
                      struct ud_call call)
{
    ud_str folder = {0};
    for (size_t i = 0; i < flow->count; i++) {
        const struct ud_shell_command *command = &flow->commands[i];
        struct standing standing = flow->standings[i];
        if (standing.reach == NEVER) {
            continue;
        }
        call.words = command->words;
        call.count = command->count;
        if (call.layers == 0) {
            call.command = i;
            call.in_function = function_around(command) != NULL;
        }
        call.certain = standing.reach == ALWAYS;
        call.background = standing.background;
        call.polled = standing.polled;
        call.while_it_succeeds = standing.while_it_succeeds;
        call.output = ud_str_from(command->output.text, 0);
        call.written = command;
        call.feeder = i > 0 && command[-1].feeds_next ? &command[-1] : NULL;
        size_t before = commands->calls.count;
        ud_add_call(cx, commands, call);
        if (commands->calls.count == before + 1) {
            follow_folder(cx->arena, &commands->calls.items[before], &folder);
            follow_file(cx, commands, commands->calls.items[before]);
        }
    }
}

static void keep_reached_uses(struct ud_arena *arena, struct ud_script *script,
                              const struct flow *flow)
{
    UD_EACH_AT (const struct ud_shell_use *, use, script->shell.uses) {
        if (use->start >= flow->end) {
            return;
        }
        const struct ud_shell_block *function = ud_block_around(use->block, UD_SH_FUNCTION);
        size_t inside = function ? ud_table_get(&flow->functions, function->name) : UD_NOT_FOUND;
        if (inside == UD_NOT_FOUND || flow->entered[inside].reach != NEVER) {
            UD_PUSH(arena, script->uses, *use);
        }
    }
}

struct ud_script *ud_add_shell_calls(struct ud_cx *cx, struct ud_commands *commands,
                                     struct ud_source *source, bool placeholders,
                                     const struct ud_call *from)
{
    struct ud_shell shell =
        ud_shell_read(cx, source, UD_SH_COMMANDS | (placeholders ? UD_SH_PLACEHOLDERS : 0U));
    struct ud_variables variables = ud_shell_expand(cx->arena, &shell, commands->name_late);
    struct flow flow = {
        .commands = shell.commands.items, .count = shell.commands.count, .end = UD_NOT_FOUND};
    flow.standings = UD_NEW_ARRAY(cx->arena, struct standing, flow.count);
    flow.entered = UD_NEW_ARRAY(cx->arena, struct standing, flow.count);
    flow.sleeps = UD_NEW_ARRAY(cx->arena, size_t, flow.count + 1);
    flow.tests = UD_NEW_ARRAY(cx->arena, size_t, flow.count + 1);
    survey(cx->arena, &flow);
    visit(&flow, NULL,
          (struct standing){from->certain ? ALWAYS : MAYBE, from->background, from->polled,
                            from->while_it_succeeds},
          0);
    struct ud_call call = *from;
    call.source = source;
    if (!from->script) {
        call.script = UD_NEW(cx->arena, struct ud_script);
        *call.script = (struct ud_script){.source = source,
                                          .shell = shell,
                                          .variables = variables,
                                          .functions = flow.functions,
                                          .calls.start = commands->calls.count};
        keep_reached_uses(cx->arena, call.script, &flow);
        UD_PUSH(cx->arena, commands->scripts, call.script);
        if (shell.unclosed && shell.unclosed_at <= flow.end) {
            UD_PUSH(cx->arena, commands->unclosed, shell);
        }
    }
    add_calls(cx, commands, &flow, call);
    call.script->calls.end = commands->calls.count;
    return call.script;
}
