/* The cluster that the call of the bootstrap script joins. */
#include "systems/windows/windows.h"

#include "model/stale.h"

/* The text of the argument that starts at `at`, or of the one assignment of the variable that it
 * is. NULL if it takes more than that to tell. */
static struct ud_node *literal_at(struct ud_arena *arena, const struct ud_powershell *script,
                                  size_t at)
{
    struct ud_source *source = script->holes.source;
    ud_str word = ud_str_slice(source->text, at, ud_skip_until(source->text, at, UD_SPACES ";"));
    word = ud_powershell_settled(script, word);
    ud_str text = ud_str_unquoted(word, UD_QUOTES);
    if (!ud_is_made_of(text, UD_NAME_LETTERS "+/=:.,-", SIZE_MAX)) {
        return NULL;
    }
    return ud_text_at(arena, text, ud_at(source, (size_t)(word.data - source->text.data)));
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
    return at == UD_NOT_FOUND ? NULL : literal_at(arena, script, at);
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
