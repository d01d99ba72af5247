/* What common programs do with their arguments. */
#include "script/calls_acts.h"

#define PRINTERS "echo|printf"

static bool edits_in_place(const struct ud_call *call)
{
    return ud_str_in(call->name, "sed|perl|yq") &&
           (ud_any_argument(call->words, call->count, ud_is_short_option, "i") ||
            ud_call_mentions(call, "--in-place|--inplace"));
}

static enum ud_act_kind act_on_argument(const struct ud_call *call,
                                        const struct ud_shell_word *word, enum ud_act_kind on_each)
{
    if (ud_str_in(call->name, "cp|mv|install|ln|sponge") && word == &call->words[call->count - 1]) {
        return UD_ACT_REPLACES;
    }
    if (ud_str_in(call->name, "curl|wget") && ud_str_starts(word[-1].text, "-") &&
        (ud_str_is(word[-1].text, "--output") ||
         ud_str_ends(word[-1].text, ud_str_is(call->name, "curl") ? "o" : "O"))) {
        return UD_ACT_REPLACES;
    }
    return on_each;
}

static enum ud_act_kind act_on_each(const struct ud_call *call)
{
    if (ud_str_is(call->name, "tee")) {
        return ud_call_has(call, "-a|--append") ? UD_ACT_APPENDS : UD_ACT_REPLACES;
    }
    if (ud_str_in(call->name, "rm|unlink|mv|shred")) {
        return UD_ACT_REMOVES;
    }
    return edits_in_place(call) ? UD_ACT_EDITS : UD_ACT_NAMES;
}

/* Each argument is given a line, which is right for printf '%s\n' and near enough for the rest. */
static ud_str printed(struct ud_arena *arena, const struct ud_shell_command *command)
{
    struct ud_buf text = {.arena = arena};
    for (size_t i = 1; i < command->count; i++) {
        ud_str rest = command->words[i].text;
        for (size_t at; (at = ud_str_find(rest, 0, "\\n")) != UD_NOT_FOUND;) {
            ud_buf_add(&text, ud_str_slice(rest, 0, at));
            ud_buf_putc(&text, '\n');
            rest = ud_str_from(rest, at + 2);
        }
        ud_buf_add(&text, rest);
        ud_buf_putc(&text, '\n');
    }
    return ud_buf_str(&text);
}

/* An act that has only the content which the call passes on. */
static struct ud_act content_of(struct ud_arena *arena, const struct ud_call *call)
{
    struct ud_act act = {.call = call};
    const struct ud_shell_command *from = call->written;
    bool copies =
        ud_str_is(call->name, "tee") || (ud_str_is(call->name, "cat") && call->count == 1);
    if (copies && !from->input && call->feeder) {
        from = call->feeder;
        copies = ud_str_is(from->words[from->count - 1].text, "cat");
    }
    if (copies && from->input) {
        act.heredoc = from->input;
        act.content =
            ud_str_slice(call->source->text, from->input->body.start, from->input->body.end);
    } else if (ud_str_in(from->words[0].text, PRINTERS)) {
        act.content = printed(arena, from);
    }
    return act;
}

static void add_file(struct ud_arena *arena, struct ud_acts *acts, struct ud_act act,
                     const struct ud_shell_word *word)
{
    ud_str folder = act.call->folder;
    act.path = word->text;
    act.at = ud_at(act.call->source, word->start);
    if (folder.size > 0 && act.path.size > 0 && !ud_is_one_of(act.path.data[0], "/$~-")) {
        act.path = ud_path_from(arena, folder, act.path);
    }
    if (ud_str_starts(act.path, "/") && !ud_str_starts(act.path, "/dev/")) {
        UD_PUSH(arena, acts->list, act);
    }
}

void ud_add_acts(struct ud_arena *arena, struct ud_acts *acts, const struct ud_call *call)
{
    UD_PUSH(arena, acts->list, (struct ud_act){.path = call->path, .at = call->at, .call = call});
    struct ud_act content = {.call = call};
    if (call->output.size > 0 || ud_str_is(call->name, "tee")) {
        content = content_of(arena, call);
    }
    enum ud_act_kind on_each = act_on_each(call);
    for (size_t i = 1; i < call->count && !ud_str_in(call->name, PRINTERS); i++) {
        content.kind = act_on_argument(call, &call->words[i], on_each);
        add_file(arena, acts, content, &call->words[i]);
    }
    content.kind = call->written->appends ? UD_ACT_APPENDS : UD_ACT_REPLACES;
    add_file(arena, acts, content, &call->written->output);
}

const struct ud_act *ud_find_write(const struct ud_acts *acts, size_t from, const char *paths)
{
    for (size_t i = from; i < acts->list.count; i++) {
        const struct ud_act *act = &acts->list.items[i];
        if (ud_act_writes(act) && ud_path_in(act->path, paths)) {
            return act;
        }
    }
    return NULL;
}

bool ud_call_starts_units(const struct ud_call *call)
{
    return ud_str_in(call->name, "systemctl|service") &&
           (ud_call_has(call, "start|restart|reload-or-restart") ||
            (ud_call_has(call, "--now") && ud_call_has(call, "enable|reenable")));
}

ud_str ud_unit_name(ud_str word)
{
    if (ud_str_ends(word, ".service")) {
        word.size -= strlen(".service");
    }
    return word;
}

static bool is_unit(ud_str word, const char *units)
{
    return ud_str_in(ud_unit_name(word), units);
}

bool ud_call_names_unit(const struct ud_call *call, const char *units)
{
    return ud_str_in(call->name, "systemctl|service") &&
           ud_any_argument(call->words, call->count, is_unit, units);
}

/* "docker-20.10.*" and "https://HOST/docker-latest-7.rpm" are both "docker". */
static bool is_package(ud_str word, const char *packages)
{
    word = ud_program_name(word);
    for (size_t at = 0; (at = ud_str_find_char(word, at, '-')) != UD_NOT_FOUND; at++) {
        ud_str rest = ud_str_from(word, at + 1);
        if (ud_is_one_of(ud_str_at(rest, 0), UD_DIGITS "$") || ud_str_starts(rest, "latest")) {
            return ud_str_in(ud_str_slice(word, 0, at), packages);
        }
    }
    return ud_str_in(word, packages);
}

static bool names_package(const struct ud_call *call, const char *verbs, const char *packages)
{
    return ud_str_in(call->name, "yum|dnf|rpm") && ud_call_has(call, verbs) &&
           ud_any_argument(call->words, call->count, is_package, packages);
}

bool ud_call_installs(const struct ud_call *call, const char *packages)
{
    return names_package(call, "install|localinstall|-i|-U|-ivh|-Uvh", packages);
}

bool ud_call_uninstalls(const struct ud_call *call, const char *packages)
{
    return names_package(call, "remove|erase|-e", packages);
}
