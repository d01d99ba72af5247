/* What to write in each place of a script, and where the quotes of the filter `sh` do not hold. */
#include "script/shell/shell.h"

#define USE_A_VARIABLE "assign it to a variable first, as in v=<ud:NAME>, and use \"$v\" here"
#define PASTE_A_VARIABLE "assign it to a variable first, as in v=<ud:NAME|sh>, and use \"$v\" here"
#define REMOVE_SH "remove |sh, and the value is quoted for this place"
#define LEAVE_DOUBLE_QUOTES "write it with |sh outside the quotes, as in \"a\"<ud:NAME|sh>\"b\""

static const struct {
    const char *where;
    /* Where values are quoted for their place, and where they are pasted in. */
    const char *help;
    const char *pasted_help;
} places[] = {
    [UD_SH_WORD] = {"in a word", "make |sh the last filter", "add |sh as the last filter"},
    [UD_SH_WORD_TOUCHING] = {"in a word", "make |sh the last filter", "add |sh as the last filter"},
    [UD_SH_SINGLE] = {"inside single quotes", REMOVE_SH,
                      "write it with |sh outside the quotes, as in 'a'<ud:NAME|sh>'b'"},
    [UD_SH_DOUBLE] = {"inside double quotes", REMOVE_SH, LEAVE_DOUBLE_QUOTES},
    [UD_SH_DOUBLE_AFTER_NAME] = {"inside double quotes", REMOVE_SH, LEAVE_DOUBLE_QUOTES},
    [UD_SH_HEREDOC] = {"in a here-document",
                       "remove |sh; if the here-document is itself a script, keep it and quote the "
                       "delimiter, as in <<'EOF'",
                       "set v=<ud:NAME|sh> before the here-document, and write ${v} here"},
    [UD_SH_QUOTED_HEREDOC] = {"in a here-document, which a line of it could end", NULL,
                              "add |base64 and decode it, or write that line with printf '%s\\n' "
                              "<ud:NAME|sh>"},
    [UD_SH_ARITHMETIC] = {"in arithmetic or a subscript, which the shell evaluates", "add |int",
                          "write <ud:NAME|int|raw>"},
    [UD_SH_BRACES] = {"inside ${ }", USE_A_VARIABLE, PASTE_A_VARIABLE},
    [UD_SH_BACKTICKS] = {"inside backticks", "write $( ) in place of the backticks",
                         PASTE_A_VARIABLE},
    [UD_SH_DOLLAR_QUOTES] = {"inside $' '", "close the quotes before it, as in $'\\t'<ud:NAME>",
                             "write it with |sh outside the quotes, as in $'\\t'<ud:NAME|sh>"},
    [UD_SH_DESCRIPTOR] = {"after >&, where bash expands it twice",
                          "write >FILE 2>&1 for a file, or add |int for a descriptor",
                          "write ><ud:NAME|sh> 2>&1 for a file, or |int|raw for a descriptor"},
    [UD_SH_DISPUTED] = {"after a here-document that bash and dash end in different places",
                        "give that one a plain delimiter, and end it inside its own $( )", NULL},
    [UD_SH_AFTER_BACKSLASH] = {"right after a backslash",
                               "write \\\\ for a backslash before the value, or <ud:: for a "
                               "literal <ud:",
                               NULL},
    [UD_SH_AFTER_DOLLAR] = {"right after a $",
                            "remove the $, or write \\$ for a dollar sign before the value", NULL},
    [UD_SH_AFTER_NAME] = {"right after a variable's name, which it would lengthen",
                          "put the name in braces, as in ${HOME}", PASTE_A_VARIABLE},
    [UD_SH_DELIMITER] = {"in the delimiter of a here-document",
                         "use a fixed word such as EOF; a here-string is <<< <ud:NAME>",
                         "use a fixed word such as EOF; a here-string is <<< <ud:NAME|sh>"},
    [UD_SH_COMMENT] = {"in a comment, which a line break in it would end", NULL,
                       "write <ud:NAME|json|raw>, which stays on one line"},
};

const char *ud_shell_place_name(const struct ud_hole *hole)
{
    return places[hole->context].where;
}

void ud_shell_help(struct ud_cx *cx, const struct ud_hole *hole, bool pasted)
{
    const char *help = places[hole->context].help;
    if (pasted && places[hole->context].pasted_help) {
        help = places[hole->context].pasted_help;
    } else if (hole->context == UD_SH_ARITHMETIC && (hole->placeholder.filters & UD_FILTER_SH)) {
        help = "write |int in place of |sh; for the key of an associative array, use a variable";
    }
    ud_help(cx, "%s", help);
}

/* A quoted here-document passes the word on whole, as a script that it holds needs. */
static bool is_misplaced(const struct ud_hole *hole)
{
    const struct ud_placeholder *found = &hole->placeholder;
    if (found->form != UD_PLACEHOLDER_VALUE || !(found->filters & UD_FILTER_SH) ||
        (found->filters & UD_FILTER_RAW) || hole->context == UD_SH_QUOTED_HEREDOC) {
        return false;
    }
    return found->last == UD_FILTER_JSON ||
           (found->last == UD_FILTER_SH && hole->context > UD_SH_WORD_TOUCHING);
}

void ud_shell_check_filter(struct ud_cx *cx, struct ud_source *source, const struct ud_hole *hole,
                           bool pasted)
{
    if (is_misplaced(hole)) {
        ud_warning(cx, ud_at(source, hole->placeholder.start), UD_CODE("unsafe-placeholder"),
                   "|sh may not keep the value %s as data %s",
                   ud_quoted(cx, hole->placeholder.name), ud_shell_place_name(hole));
        ud_shell_help(cx, hole, pasted);
    }
}

/* Whether a backslash in `text` comes before one of `escapable`, and so is removed. */
static bool has_escape(ud_str text, const char *escapable)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\\' && ud_is_one_of(ud_str_at(text, i + 1), escapable)) {
            return true;
        }
    }
    return false;
}

/* Whether double quotes or a here-document leave `text` as it is. `closers` would end them. */
static bool survives_expansion(ud_str text, const char *closers)
{
    for (size_t i = 0; i < text.size; i++) {
        char next = ud_str_at(text, i + 1);
        if (text.data[i] == '`' || ud_is_one_of(text.data[i], closers) ||
            (text.data[i] == '$' && ud_is_one_of(next, UD_NAME_LETTERS "({[$?#@*!-"))) {
            return false;
        }
    }
    return !has_escape(text, "$\\\n");
}

/* Whether the words of `text` mean the same without their quotes. */
static bool survives_unquoted(ud_str text, bool globs)
{
    bool in_word = false;
    bool may_list = ud_str_mentions(text, ",|..");
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        in_word ^= c == '\'';
        if (ud_is_one_of(c, "\t\n\"$`\\;&|<>()") || (c == ' ' && in_word) ||
            (c == '{' && may_list) || (globs && ud_is_one_of(c, "*?["))) {
            return false;
        }
    }
    return !ud_str_contains(text, ":~");
}

static bool is_quoted_integer(ud_str text)
{
    ud_str digits = ud_str_slice(text, ud_str_starts(text, "'-") ? 2 : 1, text.size - 1);
    uint64_t number;
    return ud_str_to_u64(&number, digits);
}

static bool survives_quoting(const struct ud_hole *hole, ud_str text)
{
    switch (ud_shell_spot_of(hole)->quoting) {
    case UD_SH_WORD:
    case UD_SH_QUOTED_HEREDOC:
        return true;
    case UD_SH_DOUBLE:
        return survives_expansion(text, "\"");
    case UD_SH_HEREDOC:
        return survives_expansion(text, "");
    case UD_SH_SINGLE:
    case UD_SH_DOLLAR_QUOTES:
        return survives_unquoted(text, !(ud_shell_spot_of(hole)->around & UD_SH_IN_ASSIGNMENT));
    case UD_SH_AFTER_DOLLAR:
        /* This is $' ', or within double quotes a plain $. */
        return survives_expansion(text, "\"\\");
    case UD_SH_COMMENT:
        return !ud_str_contains(text, "\n");
    default:
        return false;
    }
}

static bool survives(const struct ud_hole *hole, ud_str text)
{
    unsigned around = ud_shell_spot_of(hole)->around;
    if (hole->placeholder.last == UD_FILTER_JSON) {
        return survives_unquoted(ud_str_slice(text, 1, text.size - 1), true);
    }
    if ((around & UD_SH_IN_BACKTICKS) &&
        (ud_str_contains(text, "`") || has_escape(text, "$\\\"\n"))) {
        return false;
    }
    if ((around & (UD_SH_IN_DOUBT | UD_SH_IN_DESCRIPTOR)) && !survives_unquoted(text, true)) {
        return false;
    }
    if ((around & UD_SH_IN_ARITHMETIC) && !is_quoted_integer(text)) {
        return false;
    }
    /* It may be the key of an associative array, so it need not be a number. */
    if ((around & UD_SH_IN_SUBSCRIPT) && !survives_expansion(text, "\"[]")) {
        return false;
    }
    if ((around & UD_SH_IN_QUOTED_BRACES) && !survives_expansion(text, "\"}")) {
        return false;
    }
    return survives_quoting(hole, text);
}

bool ud_shell_check_filtered(struct ud_cx *cx, struct ud_source *source, const struct ud_hole *hole,
                             ud_str text)
{
    if (!is_misplaced(hole) || text.size == 0 || survives(hole, text)) {
        return true;
    }
    ud_fatal(cx, ud_at(source, hole->placeholder.start), UD_CODE("unsafe-value"),
             "the shell would run or alter some of the value %s, as |sh does not hold %s",
             ud_quoted(cx, hole->placeholder.name), ud_shell_place_name(hole));
    ud_help(cx, "write |sh only outside quotes and expansions: set v=<ud:NAME|sh> on a line of its "
                "own, and use \"$v\"");
    return false;
}
