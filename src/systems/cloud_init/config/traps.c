/* Commands, where YAML 1.1 most often reads something other than what was meant. */
#include "systems/cloud_init/config/rules.h"

#include "tree/scalar.h"

#include <inttypes.h>

/* The shell quote that is open at the end of `text`, or NUL. */
static char open_quote(ud_str text)
{
    char quote = '\0';
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (c == '\\' && quote != '\'') {
            i++;
        } else if (c == quote) {
            quote = '\0';
        } else if (!quote && (c == '"' || c == '\'')) {
            quote = c;
        }
    }
    return quote;
}

/* Outside quotes the shell would see the same comment, so there it is mostly meant. */
static void check_cut(const struct ud_visit *visit)
{
    const struct ud_node *node = visit->node;
    ud_str text = node->source->text;
    size_t at = ud_skip_set(text, node->end, " ");
    if (node->style != UD_STYLE_PLAIN || ud_str_at(text, at) != '#') {
        return;
    }
    ud_str comment = ud_str_slice(text, at + 1, ud_line_end(text, at));
    char quote = open_quote(node->text);
    bool quoted = quote && ud_str_find_char(comment, 0, quote) != UD_NOT_FOUND;
    bool goes_on = !ud_str_starts(comment, " ") &&
                   (ud_str_contains(comment, " >") || ud_str_contains(comment, " | ") ||
                    ud_str_contains(comment, " && "));
    if (quoted || goes_on) {
        ud_report(visit->cx, ud_error_if(quoted), ud_at(node->source, at), UD_CODE("command-cut"),
                  "YAML takes this \"#\" for a comment, and ends %s here", ud_visit_path(visit));
        ud_help(visit->cx, "write the command on the line below \"- |\"%s",
                ud_text_if(!quoted, ", with the word that starts with \"#\" in quotes"));
    }
}

void ud_cloud_command(const struct ud_visit *visit)
{
    if (ud_str_is(ud_str_of(visit->node->tag), "!")) {
        ud_error(visit->cx, ud_node_place(visit->node), UD_CODE("command-cut"),
                 "YAML takes the \"!\" before %s for a tag, and drops it", ud_visit_path(visit));
        ud_help(visit->cx, "put the whole command in quotes");
    }
    check_cut(visit);
}

static void report_quoted(const struct ud_visit *visit, const struct ud_node *word,
                          const char *taken_for)
{
    ud_warning(visit->cx, ud_node_place(word), UD_CODE("quoted-command"),
               "cloud-init quotes each item of %s, so the shell takes this for %s",
               ud_visit_path(visit), taken_for);
    ud_help(visit->cx, "write the command as one line of text, not as a list");
}

void ud_cloud_command_words(const struct ud_visit *visit)
{
    const struct ud_entry *words = visit->node->entries;
    if (visit->node->count == 0 || !ud_node_is(words[0].value, UD_STRING)) {
        return;
    }
    ud_str program = words[0].value->text;
    /* These give an operator a meaning of their own, or pass it to another shell. */
    if (ud_str_in(program, "ssh|eval|watch|tr|[|test")) {
        return;
    }
    if (ud_str_contains(program, " ") && !ud_str_starts(program, "/")) {
        report_quoted(visit, words[0].value, "the name of one program");
        return;
    }
    for (size_t i = 1; i + 1 < visit->node->count; i++) {
        ud_str word = words[i].value->text;
        bool is_separator = ud_str_in(words[i - 1].value->text, "-d|-F|-t|-s|-e");
        if (!is_separator &&
            (ud_str_in(word, ">|>>|&&") || ud_str_is(word, "|") || ud_str_is(word, "||"))) {
            report_quoted(visit, words[i].value, "an argument, not an operator");
            return;
        }
    }
}

void ud_cloud_not_a_command(const struct ud_visit *visit)
{
    const struct ud_node *node = visit->node;
    const char *path = ud_visit_path(visit);
    const char *list = ud_visit_path(visit->parent);
    if (node->kind == UD_MAP && node->style == UD_STYLE_BLOCK) {
        ud_error(visit->cx, ud_node_place(node), UD_CODE("not-a-command"),
                 "a colon makes %s a map, so cloud-init runs none of %s", path, list);
    } else {
        ud_error(visit->cx, ud_node_place(node), UD_CODE("not-a-command"),
                 "YAML reads %s as %s, so cloud-init runs none of %s", path,
                 ud_node_kinds_name(visit->cx->arena, node->kind), list);
    }
    ud_help(visit->cx, "put the whole command in quotes, or on the line below \"- |\"");
}

void ud_cloud_bare_word(const struct ud_visit *visit)
{
    const struct ud_node *node = visit->node;
    struct ud_cx *cx = visit->cx;
    const char *kind = ud_node_kinds_name(cx->arena, node->kind);
    int64_t number = 0;
    if (ud_python_keeps_spelling(node)) {
        ud_warning(cx, ud_visit_place(visit), UD_CODE("unquoted-text"),
                   "%s is %s; it works, but cloud-init's schema wants text", ud_visit_path(visit),
                   kind);
    } else if (ud_node_int64(&number, node) && ud_node_show(cx, node, node->text)[0] == '"') {
        ud_error(cx, ud_visit_place(visit), UD_CODE("unquoted-text"),
                 "YAML reads %s as a number, and the node gets %" PRId64, ud_visit_path(visit),
                 number);
    } else {
        ud_error(cx, ud_visit_place(visit), UD_CODE("unquoted-text"),
                 "YAML reads %s as %s, and the node gets it in another spelling",
                 ud_visit_path(visit), kind);
    }
    ud_help(cx, "put it in quotes");
}

void ud_cloud_sudo(const struct ud_visit *visit)
{
    if (ud_node_is_true(visit->node)) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("unknown-value"),
                 "%s cannot be true: cloud-init stops setting up users there",
                 ud_visit_path(visit));
        ud_help(visit->cx, "write a rule, such as \"ALL=(ALL) NOPASSWD:ALL\"");
    } else {
        ud_warning(visit->cx, ud_node_place(visit->key), UD_CODE("deprecated"),
                   "%s is deprecated in this form", ud_visit_path(visit));
        ud_help(visit->cx, "write null; cloud-init deprecated this form in 22.2");
    }
}

void ud_cloud_gap(const struct ud_visit *visit)
{
    ud_warning(visit->cx, ud_visit_place(visit), UD_CODE("wrong-type"),
               "%s is null; it works, but cloud-init's schema does not allow it",
               ud_visit_path(visit));
    ud_help(visit->cx, "remove it if it is the last item, or write the default as text");
}
