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

bool ud_is_short_option(ud_str word, const char *letters)
{
    return ud_str_starts(word, "-") && !ud_str_starts(word, "--") && ud_str_any_in(word, letters);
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
            *is_text |= ud_str_in(call->name, SHELLS) && ud_is_short_option(word, "c");
            i += ud_str_in(word, wrapper->options_with_value);
        } else if (!ud_str_in(call->name, "env|sudo") || !ud_str_contains(word, "=")) {
            break;
        }
    }
    return i + wrapper->operands;
}

/* The word's text, whose first `lined_up` bytes lead to those from `start` on. A value in the word
 * hides all of it. */
static struct ud_source *source_of_word(struct ud_arena *arena, struct ud_source *script,
                                        const struct ud_shell_word *word, size_t start,
                                        size_t lined_up)
{
    struct ud_source *source = ud_source_new(arena, script->name, word->text);
    const char *value = ud_source_value_in(script, word->start, word->end);
    UD_PUSH(arena, source->segments, (struct ud_segment){0, {script, start}, lined_up, value});
    return source;
}

static void add_text_of_word(struct ud_cx *cx, struct ud_commands *commands, struct ud_call call)
{
    const struct ud_shell_word *word = &call.words[0];
    /* Its quotes are gone, so offsets line up only roughly. */
    struct ud_source *source = source_of_word(cx->arena, call.source, word, word->start + 1,
                                              word->expanded ? 0 : word->text.size);
    if (++call.layers <= UD_MAX_LAYERS) {
        ud_add_shell_calls(cx, commands, source, false, &call);
    }
}

void ud_add_call(struct ud_cx *cx, struct ud_commands *commands, struct ud_call call)
{
    for (;;) {
        call.name = ud_program_name(call.words[0].text);
        const struct wrapper *wrapper = UD_ROW_NAMED(wrappers, names, call.name);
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
    return ud_any_argument(call->words, call->count, ud_str_in, words);
}

bool ud_call_mentions(const struct ud_call *call, const char *texts)
{
    return ud_any_argument(call->words, call->count, ud_str_mentions, texts);
}

ud_str ud_path_from(struct ud_arena *arena, ud_str folder, ud_str path)
{
    struct ud_buf whole = {.arena = arena};
    ud_str_take(&path, "./");
    ud_buf_add(&whole, folder);
    ud_buf_putc(&whole, '/');
    ud_buf_add(&whole, path);
    return ud_buf_str(&whole);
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

struct ud_place ud_word_place(struct ud_arena *arena, const struct ud_call *call,
                              const struct ud_shell_word *word)
{
    if (!word->expanded) {
        return ud_at(call->source, word->start);
    }
    return ud_at(source_of_word(arena, call->source, word, word->start, 0), 0);
}

const struct ud_setting *ud_call_environment(const struct ud_call *call, const char *name)
{
    const struct ud_setting *setting =
        ud_setting_at(&call->script->variables, ud_str_of(name), call->command);
    return setting && setting->exported && !call->new_environment ? setting : NULL;
}
