/* The labels and taints that the kubelet registers its node with. */
#include "kubelet/model.h"

struct ud_node *ud_text_in_place_of(struct ud_arena *arena, const struct ud_node *node, ud_str text)
{
    struct ud_node *copy = ud_node_copy(arena, node);
    copy->kind = UD_STRING;
    copy->text = ud_str_copy(arena, text);
    return copy;
}

/* `what` is "label" or "taint". */
static void check_pair(struct ud_cx *cx, const struct ud_kubelet_starter *starter, const char *what,
                       const struct ud_node *key, const struct ud_node *value)
{
    if (ud_node_is(key, UD_STRING) && !ud_is_label_key(key->text)) {
        ud_error(cx, ud_node_place(key), UD_CODE("bad-format"), "\"%s\" is no valid key for a %s",
                 ud_key_show(cx, key), what);
        ud_help(cx, UD_LABEL_KEY_HELP);
    }
    if (ud_node_is(value, UD_STRING) && !ud_is_label_value(value->text)) {
        ud_error(cx, ud_node_place(value), UD_CODE("bad-format"),
                 "the value of this %s is not valid", what);
        ud_help(cx, UD_LABEL_VALUE_HELP);
        if (ud_str_any_in(value->text, "$`") && starter && starter->no_shell_help) {
            ud_help(cx, "%s", starter->no_shell_help);
        }
    }
}

void ud_check_node_label(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                         const struct ud_node *key, const struct ud_node *value)
{
    if (ud_node_is(key, UD_STRING) && ud_is_label_key(key->text) &&
        ud_is_restricted_label(key->text)) {
        ud_error(cx, ud_node_place(key), UD_CODE("restricted-label"),
                 "the kubelet may not set the label \"%s\", and refuses to start with it",
                 ud_key_show(cx, key));
        ud_help(cx, "use node.kubernetes.io/ or a domain of your own, or set it with kubectl");
    }
    check_pair(cx, starter, "label", key, value);
}

void ud_check_node_taint(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                         const struct ud_node *key, const struct ud_node *value,
                         const struct ud_node *effect)
{
    check_pair(cx, starter, "taint", key, value);
    if (ud_node_is(effect, UD_STRING) && !ud_str_in(effect->text, UD_TAINT_EFFECTS)) {
        ud_error(cx, ud_node_place(effect), UD_CODE("unknown-value"),
                 "this taint has an effect that the kubelet does not know");
        ud_help_choose(cx, effect, effect->text, UD_TAINT_EFFECTS);
    }
}
