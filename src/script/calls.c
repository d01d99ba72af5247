/* Finds the program behind a command's wrappers. */
#include "script/calls.h"

#include "base/limits.h"

#define SHELLS "sh|bash|dash"

/* Programs that run the rest of their arguments. */
static const struct wrapper {
    const char *names;
    const char *options_with_value;
    /* With one of these it runs nothing, or hands the work to something that does not wait. */
    const char *options_that_stop;
    size_t operands;
} wrappers[] = {
    {"sudo", "-u|-g|-C|-D|-h|-p|-R|-T|--user|--group", "-l|-v|-b", 0},
    {"env", "-u|-C|--unset|--chdir", "-S", 0},
    {"exec|nohup|builtin|time|setsid|stdbuf|source|.", "-a|-o|-e", "-f", 0},
    {"command", "-", "-v|-V", 0},
    {"nice|ionice", "-n|-c", "-p", 0},
    {"timeout", "-s|-k|--signal|--kill-after", "-", 1},
    {"flock", "-w|-E|--timeout", "-", 1},
    {"cloud-init-per", "-", "-", 2},
    {SHELLS, "-o|-O|-eo|-euo|-euxo|-exo", "-n|-s", 0},
};

static const struct wrapper *wrapper_named(ud_str name)
{
    for (size_t i = 0; i < UD_COUNT(wrappers); i++) {
        if (ud_str_in(name, wrappers[i].names)) {
            return &wrappers[i];
        }
    }
    return NULL;
}

/* The index of the word that `wrapper` runs; `call->count` or more if there is none. */
static size_t wrapped_word(const struct wrapper *wrapper, const struct ud_call *call, bool *is_text)
{
    size_t i = 1;
    for (; i < call->count; i++) {
        ud_str word = call->words[i].text;
        if (ud_str_in(word, wrapper->options_that_stop)) {
            return call->count;
        }
        if (ud_str_starts(word, "-")) {
            *is_text |= ud_str_in(call->name, SHELLS) && !ud_str_starts(word, "--") &&
                        ud_str_contains(word, "c");
            i += ud_str_in(word, wrapper->options_with_value);
        } else if (!ud_str_in(call->name, "env|sudo") || !ud_str_contains(word, "=")) {
            break;
        }
    }
    return i + wrapper->operands;
}

static void add_text_of_word(struct ud_cx *cx, struct ud_commands *commands, struct ud_call call)
{
    const struct ud_shell_word *word = &call.words[0];
    struct ud_source *source = ud_source_new(cx->arena, call.source->name, word->text);
    /* Its quotes are gone, so offsets line up only roughly, and a value in it hides all of it. */
    UD_PUSH(cx->arena, source->segments,
            (struct ud_segment){0,
                                {call.source, word->start + 1},
                                word->expanded ? 0 : word->text.size,
                                ud_source_value_in(call.source, word->start, word->end)});
    size_t unclosed = commands->unclosed.count;
    if (++call.layers <= UD_MAX_LAYERS) {
        ud_add_shell_calls(cx, commands, source, false, &call);
    }
    commands->unclosed.count = unclosed;
}

void ud_add_call(struct ud_cx *cx, struct ud_commands *commands, struct ud_call call)
{
    for (;;) {
        call.name = ud_program_name(call.words[0].text);
        const struct wrapper *wrapper = wrapper_named(call.name);
        bool is_text = false;
        size_t next = wrapper ? wrapped_word(wrapper, &call, &is_text) : call.count;
        if (next >= call.count) {
            break;
        }
        call.new_environment |= ud_str_is(call.name, "sudo") && !ud_call_has(&call, "-E") &&
                                !ud_call_mentions(&call, "--preserve-env");
        call.words += next;
        call.count -= next;
        if (is_text) {
            add_text_of_word(cx, commands, call);
            return;
        }
    }
    call.path = call.words[0].text;
    call.at = ud_at(call.source, call.words[0].start);
    UD_PUSH(cx->arena, commands->calls, call);
}

bool ud_call_has(const struct ud_call *call, const char *words)
{
    for (size_t i = 1; i < call->count; i++) {
        if (ud_str_in(call->words[i].text, words)) {
            return true;
        }
    }
    return false;
}

/* Every compose asks this of each path for each row of some tables, so it measures no text. */
bool ud_path_in(ud_str path, const char *paths)
{
    for (const char *one = paths; one && ud_str_at(path, 0) == '/'; one = strchr(one, '|')) {
        size_t same = 0;
        one += *one == '|';
        while (same < path.size && one[same] && one[same] != '|' && one[same] == path.data[same]) {
            same++;
        }
        const char *end = one + same + (same == path.size && one[same] == '/');
        if ((*end == '|' || !*end) && (same == path.size || (same > 0 && end[-1] == '/'))) {
            return true;
        }
    }
    return false;
}

bool ud_call_mentions(const struct ud_call *call, const char *texts)
{
    for (size_t i = 1; i < call->count; i++) {
        if (ud_str_mentions(call->words[i].text, texts)) {
            return true;
        }
    }
    return false;
}

struct ud_place ud_word_place(struct ud_arena *arena, const struct ud_call *call,
                              const struct ud_shell_word *word)
{
    struct ud_place at = ud_at(call->source, word->start);
    if (!word->expanded) {
        return at;
    }
    struct ud_source *source = ud_source_new(arena, call->source->name, word->text);
    UD_PUSH(arena, source->segments,
            (struct ud_segment){0, at, 0, ud_source_value_in(at.source, word->start, word->end)});
    return ud_at(source, 0);
}

const struct ud_setting *ud_call_environment(const struct ud_call *call, const char *name)
{
    const struct ud_setting *setting =
        ud_setting_at(&call->script->variables, ud_str_of(name), call->command);
    return setting && setting->exported && !call->new_environment ? setting : NULL;
}
