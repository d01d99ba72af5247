/* What a variable holds, where the text alone settles that. */
#include "script/powershell/powershell.h"

/* The name in $NAME or ${NAME}, with its scope; empty if `word` is anything else. */
static ud_str variable_in(ud_str word)
{
    if (!ud_str_take(&word, "$")) {
        return UD_STR("");
    }
    if (ud_str_starts(word, "{") && ud_str_ends(word, "}")) {
        word = ud_str_slice(word, 1, word.size - 1);
    }
    return ud_str_all_in(word, UD_NAME_LETTERS ":") ? word : UD_STR("");
}

/* Whether the two tokens after `variable` are "=" and a string, and end the statement. */
static bool gets_string(const struct ud_powershell *script,
                        const struct ud_powershell_token *variable)
{
    ud_str text = script->holes.source->text;
    const struct ud_powershell_token *value = &variable[2];
    size_t end = ud_skip_set(text, value->start + value->text.size, UD_BLANKS);
    return ud_str_is(variable[1].text, "=") && value->depth == variable->depth &&
           ud_str_unquoted(value->text, UD_QUOTES).size < value->text.size &&
           ud_is_one_of(ud_str_at(text, end), "\r\n;#");
}

ud_str ud_powershell_settled(const struct ud_powershell *script, ud_str word)
{
    ud_str name = variable_in(ud_str_unquoted(word, "\""));
    ud_str value = word;
    for (size_t i = 0; name.size > 0 && i + 2 < script->tokens.count; i++) {
        const struct ud_powershell_token *token = &script->tokens.items[i];
        ud_str other = variable_in(token->text);
        /* $script:NAME may be $NAME, and "+" starts "+=". */
        if (!ud_str_equal_nocase(ud_str_after_last(other, ':'), ud_str_after_last(name, ':')) ||
            token->command.size > 0 || !ud_str_in_nocase(token[1].text, "=|+|*|?|,|in")) {
            continue;
        }
        bool first = value.data == word.data && token->text.data < word.data;
        if (!first || !ud_str_equal_nocase(other, name) || !gets_string(script, token)) {
            return word;
        }
        value = token[2].text;
    }
    return value;
}
