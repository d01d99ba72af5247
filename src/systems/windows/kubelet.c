/* The kubelet's flags in -KubeletExtraArgs. The bootstrap script is not public, so what it may do
 * to a text counts as unknown. */
#include "systems/windows/windows.h"

#include "kubelet/kubelet.h"
#include "tree/placeholder.h"

#define UNKNOWN '$'

static const struct ud_kubelet_starter starter = {
    .foreign_flags = "--apiserver-endpoint|--b64-cluster-ca|--dns-cluster-ip|--kubelet-extra-args|"
                     "--use-max-pods",
    .foreign_flag_help = "that is for bootstrap.sh on Linux; " UD_WINDOWS_BOOTSTRAP
                         " has parameters such as -DNSClusterIP",
    .windows = true,
};

/* The end of the variable, subexpression or placeholder at `at`; `at` itself if there is none. */
static size_t skip_unknown(ud_str text, size_t at)
{
    ud_str rest = ud_str_from(text, at);
    if (ud_str_starts(rest, UD_PLACEHOLDER_OPEN)) {
        return ud_placeholder_at(text, at).end;
    }
    if (!ud_str_starts(rest, "$")) {
        return at;
    }
    if (!ud_is_one_of(ud_str_at(rest, 1), "({")) {
        size_t end = ud_skip_set(text, at + 1, UD_NAME_LETTERS);
        /* What stands before a colon is a scope or drive, as in $env:NAME. */
        return ud_str_at(text, end) == ':' ? ud_skip_set(text, end + 1, UD_NAME_LETTERS) : end;
    }
    size_t end = at + 2;
    for (size_t open = 1; open > 0 && end < text.size; end++) {
        open += ud_is_one_of(text.data[end], "({");
        open -= ud_is_one_of(text.data[end], ")}");
    }
    return end;
}

/* Quotes around a flag's whole value are dropped on the way: Karpenter writes them. Users report
 * that those around one label's value are not. */
static void check_inner_quote(struct ud_cx *cx, struct ud_place at, ud_str before)
{
    size_t start = before.size;
    while (start > 0 && !ud_is_space(before.data[start - 1])) {
        start--;
    }
    ud_str word = ud_str_from(before, start);
    if (ud_str_take(&word, "--node-labels=") && ud_str_ends(word, "=")) {
        ud_warning(cx, at, UD_CODE("bad-format"),
                   "a label's value in quotes may keep the node from joining");
        ud_help(cx, "remove the quotes");
    }
}

static void check_flags(struct ud_cx *cx, struct ud_source *source)
{
    ud_str text = source->text;
    struct ud_buf flags = {.arena = cx->arena};
    char quote = '\0';
    for (size_t at = 0; at < text.size; at++) {
        char c = text.data[at];
        size_t end = skip_unknown(text, at);
        if (end > at) {
            c = UNKNOWN;
            at = end - 1;
        } else if (ud_is_one_of(c, "`\\") && ud_is_one_of(ud_str_at(text, at + 1), "\"'`")) {
            continue;
        } else if (c == '`' || (quote && ud_is_space(c))) {
            c = UNKNOWN;
        } else if (!quote && ud_is_one_of(c, "\"'")) {
            check_inner_quote(cx, ud_at(source, at), ud_buf_str(&flags));
            quote = c;
            continue;
        } else if (quote && c == quote) {
            quote = '\0';
            continue;
        }
        ud_buf_putc(&flags, c);
    }
    const struct ud_node *words =
        ud_flag_words_of_text(cx, ud_at(source, 0), ud_buf_str(&flags), false);
    ud_check_kubelet_flags(cx, words, &starter);
    ud_check_kubelet_merged(cx, &starter, NULL, words, UD_KUBELET_AMENDED);
}

void ud_windows_check_kubelet_argument(struct ud_cx *cx, const struct ud_node *node, size_t start)
{
    struct ud_source *source = ud_node_source(cx->arena, node);
    check_flags(cx, ud_source_slice(cx->arena, source, start, source->text.size));
}

/* Only a plain string or word is read: an expression is known at boot. */
static void check_word(struct ud_cx *cx, const struct ud_powershell *script, ud_str word)
{
    struct ud_source *source = script->holes.source;
    word = ud_powershell_settled(script, word);
    ud_str text = ud_str_unquoted(word, UD_QUOTES);
    size_t start = (size_t)(text.data - source->text.data);
    if (text.size < word.size || ud_str_starts(text, "--")) {
        check_flags(cx, ud_source_slice(cx->arena, source, start, start + text.size));
    }
}

void ud_windows_check_call(struct ud_cx *cx, const struct ud_powershell *script, size_t call)
{
    const struct ud_powershell_token *tokens = script->tokens.items;
    struct ud_source *source = script->holes.source;
    size_t name_size = strlen(UD_WINDOWS_KUBELET_ARGS ":");
    for (size_t i = call + 1; i < script->tokens.count; i++) {
        const struct ud_powershell_token *token = &tokens[i];
        if (token->command.data != tokens[call].command.data) {
            continue;
        }
        if (ud_str_is_nocase(tokens[i - 1].text, UD_WINDOWS_KUBELET_ARGS)) {
            check_word(cx, script, token->text);
        } else if (ud_str_starts_nocase(token->text, UD_WINDOWS_KUBELET_ARGS ":")) {
            check_word(cx, script, ud_str_from(token->text, name_size));
        } else if (ud_str_in(token->text, starter.foreign_flags)) {
            ud_warning(cx, ud_at(source, token->start), UD_CODE("ignored-argument"),
                       "this flag is for bootstrap.sh on Linux, and " UD_WINDOWS_BOOTSTRAP
                       " has no such parameter");
            ud_help(cx, "write one such as " UD_WINDOWS_KUBELET_ARGS " or -DNSClusterIP");
        }
    }
}
