/* The syntax of the files that scripts write from here-documents, or with echo. */
#include "systems/cloud_init/scripts/deeds.h"

#include "script/written_file.h"

/* Just past a $NAME or ${NAME} at `at` that is in the value of some key, where one digit can stand
 * for it. UD_NOT_FOUND for any other expansion or escape, which may change the file's shape. */
static size_t value_end(ud_str text, size_t at, bool after_key)
{
    bool braced = ud_str_at(text, at + 1) == '{';
    size_t name = at + 1 + braced;
    size_t end = ud_skip_set(text, name, UD_NAME_LETTERS);
    if (text.data[at] != '$' || !after_key || end == name ||
        (braced && ud_str_at(text, end) != '}')) {
        return UD_NOT_FOUND;
    }
    return end + braced;
}

/* NULL if the text alone does not settle the file's syntax. */
static struct ud_source *file_of(struct ud_arena *arena, const struct ud_act *act)
{
    const struct ud_heredoc *heredoc = act->heredoc;
    struct ud_splice splice = ud_splice_start(
        arena, ud_source_slice(arena, act->call->source, heredoc->body.start, heredoc->body.end));
    ud_str text = act->content;
    bool line_start = true;
    bool after_key = false;
    bool quoted = false;
    for (size_t at = 0, end = 1; at < text.size; at = end++) {
        char c = text.data[at];
        if (c == '\t' && line_start && heredoc->strips_tabs) {
            ud_splice_replace(&splice, at, end, NULL, (struct ud_place){0});
            continue;
        }
        line_start = c == '\n';
        after_key = !line_start && (after_key || c == ':' || c == '=');
        quoted = !line_start && quoted != (c == '"');
        if (!heredoc->quoted && ud_is_one_of(c, "$`\\")) {
            end = value_end(text, at, after_key);
            /* Outside quotes it may be only a piece of a value, or end in a comma. */
            if (end == UD_NOT_FOUND || (!quoted && (ud_str_at(text, at - 1) != ' ' ||
                                                    !ud_is_one_of(ud_str_at(text, end), ",\n")))) {
                return NULL;
            }
            ud_splice_replace(&splice, at, end, NULL, (struct ud_place){0});
            ud_buf_putc(&splice.out, '0');
        }
    }
    return ud_splice_finish(&splice);
}

/* NULL unless it is one word that is spelt out, and that echo prints as it is. */
static struct ud_source *echoed_file(struct ud_arena *arena, const struct ud_act *act)
{
    const struct ud_call *call = act->call;
    const struct ud_shell_command *echo = call->written;
    if (ud_str_is(call->name, "tee") && call->feeder) {
        echo = call->feeder;
    }
    if (!ud_str_is(echo->words[0].text, "echo") || echo->count != 2 || !echo->words[1].known ||
        ud_str_mentions(echo->words[1].text, "\\|${")) {
        return NULL;
    }
    const struct ud_shell_word *word = &echo->words[1];
    return ud_source_from(arena, call->source->name, word->text, ud_at(call->source, word->start),
                          ud_source_value_in(call->source, word->start, word->end));
}

void ud_check_heredocs(struct ud_cx *cx, const struct ud_acts *acts)
{
    struct ud_table changed_later = {0};
    for (size_t i = acts->list.count; i-- > 0;) {
        const struct ud_act *act = &acts->list.items[i];
        if (act->kind == UD_ACT_EDITS || act->kind == UD_ACT_APPENDS) {
            ud_table_add(cx->arena, &changed_later, act->path);
        }
        if (act->kind != UD_ACT_REPLACES || !act->call || act->call->layers > 0 ||
            ud_table_has(&changed_later, act->path)) {
            continue;
        }
        struct ud_source *file =
            act->heredoc ? file_of(cx->arena, act) : echoed_file(cx->arena, act);
        if (file) {
            ud_check_written_file(cx, act->path, file, true);
        }
    }
}
