/* Each script is a process of its own, with the bare environment of a system service. */
#include "systems/cloud_init/scripts/deeds.h"

#include "systems/cloud_init/pieces.h"

/* The shell or systemd gives them a value in every script. */
#define ALWAYS_SET "PATH|PWD|IFS|LANG|HOSTNAME|SHELL|UID|EUID|RANDOM|SECONDS|TERM|HOME"
#define BUILTINS "export|set|echo|printf|true|:|exit|cd|unset|declare|readonly|local|[|[[|test"

/* Whether `name` may get a value in the script before `offset`. */
static bool may_be_set(const struct ud_script *script, ud_str name, size_t offset)
{
    return ud_variable_is_set(&script->variables, name) || script->variables.open_from <= offset;
}

static bool needs_home(const struct ud_call *call)
{
    return !call->new_environment && call->layers == 0 && ud_str_is(call->name, "git") &&
           ud_call_has(call, "config") && ud_call_has(call, "--global");
}

/* `sign` is "-" for a `set` that makes an unset variable stop the script, "+" for the reverse. */
static bool sets_nounset(const struct ud_call *call, const char *sign)
{
    for (size_t i = 1; i < call->count && call->layers == 0 && ud_str_is(call->name, "set"); i++) {
        bool named = i + 1 < call->count && ud_str_is(call->words[i + 1].text, "nounset");
        if (ud_str_starts(call->words[i].text, sign) &&
            (named || ud_str_contains(call->words[i].text, "u"))) {
            return true;
        }
    }
    return false;
}

/* Elsewhere, as in a line for the log, an empty value may do no harm. */
static bool is_in_a_path(ud_str text, const struct ud_shell_use *use)
{
    ud_str before = ud_str_slice(text, 0, use->start - use->quoted);
    size_t end = use->start + strlen(use->braced ? "${HOME}" : "$HOME");
    return ud_str_at(text, end + (ud_str_at(text, end) == '"')) == '/' ||
           ud_str_ends(before, "cd ");
}

/* An offset, or UD_NOT_FOUND. */
static size_t first_need_of_home(const struct ud_commands *commands, const struct ud_script *script)
{
    size_t first = UD_NOT_FOUND;
    ud_str first_line = ud_first_line(script->source->text);
    ud_str options = ud_str_from(first_line, ud_str_find(first_line, 0, " -"));
    struct ud_span strict = {UD_NOT_FOUND, UD_NOT_FOUND};
    if (ud_str_starts(first_line, "#!") && ud_str_contains(options, "u")) {
        strict.start = 0;
    }
    for (size_t i = script->calls.start; i < script->calls.end; i++) {
        const struct ud_call *call = &commands->calls.items[i];
        if (sets_nounset(call, "-")) {
            strict.start = ud_min(strict.start, call->at.offset);
        } else if (sets_nounset(call, "+") && strict.start != UD_NOT_FOUND) {
            strict.end = ud_min(strict.end, call->at.offset);
        }
        if (needs_home(call)) {
            first = ud_min(first, call->at.offset);
        }
    }
    UD_EACH_AT (const struct ud_shell_use *, use, script->uses) {
        bool stops = use->start >= strict.start && use->start < strict.end;
        if (use->whole && ud_str_is(use->name, "HOME") &&
            (stops || is_in_a_path(script->source->text, use))) {
            first = ud_min(first, use->start);
        }
    }
    return first;
}

void ud_check_home(struct ud_cx *cx, const struct ud_commands *commands)
{
    UD_EACH (const struct ud_script *, script, commands->scripts) {
        size_t offset = first_need_of_home(commands, script);
        /* These cover `env HOME=/root git`, and a test of whether it is set. */
        if (offset == UD_NOT_FOUND || may_be_set(script, UD_STR("HOME"), offset) ||
            ud_str_mentions(script->source->text, " HOME=|-n \"${HOME|-z \"${HOME|-v HOME")) {
            continue;
        }
        ud_warning(cx, ud_at(script->source, offset), UD_CODE("home-unset"),
                   "HOME is not set when cloud-init runs this, so it fails or uses a wrong path");
        ud_help(cx, "write \"export HOME=/root\" first");
    }
}

/* The text is searched, since a use may be in quotes, for another shell or a template to expand. */
bool ud_setting_is_used(struct ud_arena *arena, const struct ud_script *script,
                        const struct ud_setting *setting)
{
    if (setting->out_of_order || setting->for_that_command || setting->earlier != UD_NOT_FOUND ||
        script->variables.open_from != UD_NOT_FOUND) {
        return true;
    }
    const char *name = ud_cstr(arena, setting->name);
    return ud_str_mentions(script->source->text, ud_format(arena, "$%s|${%s", name, name));
}

/* From each name that a script sets, to the index of that script. */
static void note_settings(struct ud_arena *arena, struct ud_table *names,
                          const struct ud_script *script, size_t index)
{
    UD_EACH_AT (const struct ud_setting *, setting, script->variables.settings) {
        if (!setting->out_of_order && !setting->for_that_command &&
            !ud_str_in(setting->name, ALWAYS_SET)) {
            ud_table_put(arena, names, setting->name, index);
        }
    }
}

static void check_uses(struct ud_cx *cx, const struct ud_deeds *deeds,
                       const struct ud_script *script, const struct ud_table *set_before)
{
    struct ud_table seen = {0};
    UD_EACH_AT (const struct ud_shell_use *, use, script->uses) {
        size_t setter = ud_table_get(set_before, use->name);
        if (setter == UD_NOT_FOUND || !use->whole || may_be_set(script, use->name, use->start) ||
            !ud_table_add(cx->arena, &seen, use->name)) {
            continue;
        }
        const struct ud_script *other = deeds->processes.items[setter].script;
        /* A merge may join two lists into one script. */
        if (other->listed && script->listed && other->early == script->early) {
            continue;
        }
        size_t last = ud_table_get(&other->variables.last, use->name);
        struct ud_place set_at =
            ud_at(other->source, other->variables.settings.items[last].value.start);
        ud_warning(cx, ud_at(script->source, use->start), UD_CODE("lost-export"),
                   "this variable is empty here: %s sets it, but in another process",
                   ud_place_name(cx->arena, set_at));
        ud_help(cx, "set it in this script too, or write it to a file that both source");
    }
}

/* The proxy for later parts, which is the last thing that its script does. */
static void check_last_export(struct ud_cx *cx, const struct ud_script *script,
                              const struct ud_call *last_program)
{
    UD_EACH_AT (const struct ud_setting *, setting, script->variables.settings) {
        if (!script->listed && setting->exported && ud_str_in(setting->name, UD_PROXY_VARIABLES) &&
            !ud_setting_is_used(cx->arena, script, setting) && script->functions.count == 0 &&
            (!last_program || last_program->command < setting->command)) {
            ud_warning(cx, ud_at(script->source, setting->value.start), UD_CODE("lost-export"),
                       "no program runs after this export, and it ends with its script");
            ud_help(cx, "export it in each script that needs it; for the kubelet and the "
                        "container runtime, use the template proxy");
            return;
        }
    }
}

static bool runs_program(const struct ud_call *call)
{
    return !ud_str_in(call->name, BUILTINS);
}

void ud_check_exports(struct ud_cx *cx, const struct ud_deeds *deeds)
{
    struct ud_table set_before = {0};
    UD_EACH_AT (const struct ud_process *, process, deeds->processes) {
        check_last_export(cx, process->script, ud_last_call(deeds, process, runs_program));
        check_uses(cx, deeds, process->script, &set_before);
        note_settings(cx->arena, &set_before, process->script, process_index);
    }
}
