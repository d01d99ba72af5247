/* The cluster that the call of the bootstrap script joins. */
#include "systems/windows/windows.h"

#include "model/stale.h"

/* What stands at `at`, without its quotes, if that is all of a word and made of `characters`. */
static ud_str word_at(ud_str text, size_t at, const char *quotes, const char *characters)
{
    bool quoted = ud_is_one_of(ud_str_at(text, at), quotes);
    size_t end = ud_skip_set(text, at + quoted, characters);
    bool closed = !quoted || ud_str_at(text, end) == text.data[at];
    bool ends = end + quoted >= text.size || ud_is_one_of(text.data[end + quoted], " \t\r\n;");
    return closed && ends ? ud_str_slice(text, at + quoted, end) : UD_STR("");
}

static ud_str variable_at(ud_str text, size_t at)
{
    ud_str word = word_at(text, at, "\"", UD_NAME_LETTERS "${}");
    ud_str name = ud_str_from(word, 1);
    if (ud_str_starts(name, "{") && ud_str_ends(name, "}")) {
        name = ud_str_slice(name, 1, name.size - 1);
    }
    bool named = ud_str_starts(word, "$") && ud_is_made_of(name, UD_NAME_LETTERS, SIZE_MAX);
    return named ? name : UD_STR("");
}

/* Where the value starts, if `name` is assigned just once outside comments; else UD_NOT_FOUND. */
static size_t find_assignment(ud_str text, const char *name)
{
    size_t value = UD_NOT_FOUND;
    size_t count = 0;
    ud_str rest = text;
    for (ud_str line; ud_str_next_line(&line, &rest);) {
        size_t at = ud_str_starts(ud_str_trim_start(line), "#") ? line.size : 0;
        for (; (at = ud_str_find_nocase(line, at, name)) != UD_NOT_FOUND; at += strlen(name)) {
            size_t sign = ud_skip_set(line, at + strlen(name), " +");
            if (ud_str_at(line, sign) == '=' &&
                (at == 0 || !ud_is_one_of(line.data[at - 1], UD_NAME_LETTERS "-"))) {
                value = (size_t)(line.data - text.data) + ud_skip_set(line, sign + 1, " ");
                count++;
            }
        }
    }
    return count == 1 ? value : UD_NOT_FOUND;
}

/* The text of the argument that starts at `at`, or of the one assignment of the variable that it
 * is. NULL if it takes more than that to tell. */
static struct ud_node *literal_at(struct ud_arena *arena, struct ud_source *script, size_t at)
{
    ud_str name = variable_at(script->text, at);
    if (name.size > 0) {
        at = find_assignment(ud_str_slice(script->text, 0, at), ud_cstr(arena, name));
    }
    if (at == UD_NOT_FOUND) {
        return NULL;
    }
    ud_str text = word_at(script->text, at, "\"'", UD_NAME_LETTERS "+/=:.,-");
    if (text.size == 0) {
        return NULL;
    }
    return ud_text_at(arena, text, ud_at(script, at));
}

/* The last value given to `parameter`. Several, or one inside brackets, may be alternatives. */
static struct ud_node *value_of(struct ud_arena *arena, const struct ud_powershell *script,
                                const char *parameter, bool *sure)
{
    size_t at = UD_NOT_FOUND;
    size_t size = strlen(parameter);
    UD_EACH_AT (const struct ud_powershell_token *, token, script->tokens) {
        bool joined = ud_str_at(token->text, size) == ':';
        if (!ud_str_starts_nocase(token->text, parameter) || (!joined && token->text.size > size)) {
            continue;
        }
        *sure &= token->depth == 0 && at == UD_NOT_FOUND;
        at = ud_skip_set(script->holes.source->text, token->start + size + joined, " \t`\r\n");
    }
    return at == UD_NOT_FOUND ? NULL : literal_at(arena, script->holes.source, at);
}

void ud_windows_compare_cluster(struct ud_cx *cx, const struct ud_document *document)
{
    struct ud_arena *arena = cx->arena;
    UD_EACH (const struct ud_part *, part, document->parts) {
        struct ud_source *text = ud_windows_script(arena, part);
        if (ud_str_find_nocase(text->text, 0, "EKSBootstrap") == UD_NOT_FOUND) {
            continue;
        }
        struct ud_powershell script = ud_powershell_read(arena, text);
        bool sure = true;
        struct ud_cluster given = {0};
        given.name = value_of(arena, &script, "-EKSClusterName", &sure);
        given.endpoint = value_of(arena, &script, "-APIServerEndpoint", &sure);
        given.ca = value_of(arena, &script, "-Base64ClusterCA", &sure);
        given.cidr = value_of(arena, &script, "-ServiceCIDR", &sure);
        given.dns_ips = value_of(arena, &script, "-DNSClusterIP", &sure);
        ud_compare_cluster(cx, document, &given, sure);
    }
}
