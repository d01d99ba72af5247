#include "systems/cloud_init/scripts/arguments.h"

/* The end of a ${NAME} or {{ }} at `at` that some template engine has yet to fill; else `at`. */
static size_t template_end(const struct ud_script *script, ud_str text, size_t at)
{
    ud_str rest = ud_str_from(text, at);
    if (!ud_str_starts_any(rest, "${|{{")) {
        return at;
    }
    size_t end = ud_skip_until(rest, 0, "}");
    if (ud_variable_is_set(&script->variables, ud_str_slice(rest, 2, end))) {
        return at;
    }
    return at + end + 1 + (rest.data[0] == '{');
}

struct ud_argument ud_argument_of_word(struct ud_arena *arena, const struct ud_call *call,
                                       const struct ud_shell_word *word)
{
    struct ud_argument argument = {word->text, word->known, ud_word_place(arena, call, word)};
    struct ud_buf text = {.arena = arena};
    for (size_t i = 0; i < word->text.size;) {
        size_t end = template_end(call->script, word->text, i);
        ud_buf_putc(&text, end > i ? '$' : word->text.data[i]);
        argument.known &= end == i;
        i = ud_max(end, i + 1);
    }
    argument.text = ud_buf_str(&text);
    return argument;
}

struct ud_arguments ud_arguments_of_call(struct ud_arena *arena, const struct ud_call *call)
{
    struct ud_arguments arguments = {0};
    for (size_t i = 1; i < call->count; i++) {
        UD_PUSH(arena, arguments.list, ud_argument_of_word(arena, call, &call->words[i]));
    }
    return arguments;
}

static ud_str without_placeholders(struct ud_arena *arena, ud_str text)
{
    struct ud_buf out = {.arena = arena};
    size_t copied = 0;
    for (struct ud_placeholder found; ud_placeholder_next(&found, text, copied);) {
        ud_buf_add(&out, ud_str_slice(text, copied, found.start));
        ud_buf_putc(&out, '$');
        copied = found.end;
    }
    ud_buf_add(&out, ud_str_from(text, copied));
    return ud_buf_str(&out);
}

void ud_arguments_add_nodes(struct ud_arena *arena, struct ud_arguments *arguments,
                            const struct ud_node *list)
{
    UD_EACH_VALUE (item, list) {
        struct ud_argument argument = {item->text, !item->pending, {0}};
        if (item->source) {
            argument.at = ud_at(ud_node_source(arena, item), 0);
        }
        if (item->pending) {
            argument.text = without_placeholders(arena, item->text);
        }
        UD_PUSH(arena, arguments->list, argument);
    }
}

/* systemd takes the quotes off when it splits the variable, and joins a line that ends in a
 * backslash with the next. A word with a quoted space, or a specifier such as %H, is not judged. */
struct ud_node *ud_kubelet_words_of(struct ud_cx *cx, const struct ud_argument *argument)
{
    struct ud_buf text = {.arena = cx->arena};
    bool known = argument->known;
    bool quoted = false;
    for (size_t i = 0; i < argument->text.size; i++) {
        char c = argument->text.data[i];
        if (c == '"' || c == '\'') {
            quoted = !quoted;
        } else if ((quoted && ud_is_space(c)) ||
                   (c == '%' && ud_is_alpha(ud_str_at(argument->text, i + 1)))) {
            ud_buf_putc(&text, '$');
            known = false;
        } else if (c != '\\') {
            ud_buf_putc(&text, c);
        }
    }
    return ud_flag_words_of_text(cx, argument->at, ud_buf_str(&text), known);
}

void ud_check_kubelet_argument(struct ud_cx *cx, const struct ud_argument *argument,
                               const struct ud_kubelet_starter *starter, enum ud_kubelet_view view)
{
    struct ud_node *words = ud_kubelet_words_of(cx, argument);
    ud_check_kubelet_flags(cx, words, starter);
    ud_check_kubelet_merged(cx, starter, NULL, words, view);
}
