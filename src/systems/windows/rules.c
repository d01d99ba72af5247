/* What goes wrong when the parts run as one script. */
#include "systems/windows/windows.h"

static bool runs_its_argument(ud_str command)
{
    return ud_str_in_nocase(command, "&|.|powershell|powershell.exe|pwsh|pwsh.exe|Start-Process|"
                                     "Invoke-Expression|iex");
}

/* The token that runs the bootstrap, by its path or through a variable; else UD_NOT_FOUND. */
static size_t find_bootstrap(const struct ud_powershell *script)
{
    bool in_variable = false;
    UD_EACH_AT (const struct ud_powershell_token *, token, script->tokens) {
        bool names = ud_str_find_nocase(token->text, 0, UD_WINDOWS_BOOTSTRAP) != UD_NOT_FOUND;
        bool variable = ud_str_starts_any(token->text, "$|\"$");
        if ((names && token->leads) ||
            ((names || (variable && in_variable)) && runs_its_argument(token->command))) {
            return token_index;
        }
        in_variable |= names && ud_str_in_nocase(token->command, "|Join-Path");
    }
    return UD_NOT_FOUND;
}

void ud_windows_check_script(struct ud_cx *cx, struct ud_source *script)
{
    struct ud_powershell read = ud_powershell_read(cx->arena, script);
    if (read.unclosed != UD_NOT_FOUND) {
        ud_error(cx, ud_at(script, read.unclosed), UD_CODE("syntax"),
                 "this string or comment never ends, and the parts share one script");
        ud_help(cx, "close it; a here-string ends with '@ or \"@ at the start of a line");
    }
    size_t call = find_bootstrap(&read);
    if (call != UD_NOT_FOUND) {
        ud_windows_check_call(cx, &read, call);
    }
    UD_EACH_AT (const struct ud_powershell_token *, token, read.tokens) {
        size_t at = ud_str_find_non_ascii(token->text);
        if (at != UD_NOT_FOUND) {
            ud_warning(cx, ud_at(script, token->start + at), UD_CODE("non-ascii"),
                       "this character is not ASCII, and Windows PowerShell may read it in the "
                       "system's code page");
            ud_help(cx, "write it as $([char]0xE9) in double quotes, or pass it as a value");
            return;
        }
    }
}

/* Inside brackets an exit is usually meant for a failure, and a return leaves a function. */
static void check_exits(struct ud_cx *cx, const struct ud_powershell *script, bool before_bootstrap)
{
    UD_EACH_AT (const struct ud_powershell_token *, token, script->tokens) {
        bool top = token->depth == 0;
        bool leaves = (ud_str_is_nocase(token->text, "exit") && (top || before_bootstrap)) ||
                      (ud_str_is_nocase(token->text, "return") && top);
        if (token->leads && leaves) {
            ud_warning(cx, ud_at(script->holes.source, token->start), UD_CODE("early-exit"),
                       "the parts share one script, so this skips %s",
                       before_bootstrap ? "the bootstrap" : "the parts after it");
            ud_help(cx, "use if and else; to stop the boot on a failure, use throw");
        }
    }
}

struct reading {
    const struct ud_part *part;
    struct ud_powershell script;
    size_t call;
};

void ud_windows_check_flow(struct ud_cx *cx, const struct ud_document *document)
{
    /* The parts that do anything, as far as is known. */
    UD_VEC(struct reading) parts = {0};
    /* With a custom AMI, which cluster inputs are for, EKS adds nothing. */
    const char *service = ud_service_joins(document) ? document->via->service : NULL;
    /* The call that counts is the generated one, or else the first. */
    size_t caller = UD_NOT_FOUND;
    bool deferred = false;
    UD_EACH (const struct ud_part *, part, document->parts) {
        struct ud_powershell script =
            ud_powershell_read(cx->arena, ud_windows_script(cx->arena, part));
        if (part->kind != &ud_kind_powershell || (!part->deferred && script.tokens.count == 0)) {
            continue;
        }
        size_t call = find_bootstrap(&script);
        if (call != UD_NOT_FOUND && (caller == UD_NOT_FOUND || part->generated)) {
            caller = parts.count;
        }
        deferred |= part->deferred;
        UD_PUSH(cx->arena, parts, (struct reading){part, script, call});
    }
    UD_EACH_AT (const struct reading *, own, parts) {
        bool before_bootstrap = service || (caller != UD_NOT_FOUND && own_index < caller);
        if (own->call != UD_NOT_FOUND && (service || own_index != caller)) {
            size_t start = own->script.tokens.items[own->call].start;
            ud_warning(cx, ud_at(own->script.holes.source, start), UD_CODE("joins-twice"),
                       "%s calls " UD_WINDOWS_BOOTSTRAP " too", ud_or(service, "another part"));
            ud_help(cx, "remove this call; bootstrap_args adds arguments to the generated one");
        }
        if (before_bootstrap || own_index + 1 < parts.count) {
            check_exits(cx, &own->script, before_bootstrap);
        }
        if (service && own->part->slot == UD_SLOT_POST && !document->finished) {
            ud_warning(cx, ud_at(own->part->source, 0), UD_CODE("wrong-slot"),
                       "%s puts its bootstrap last, so this post part runs before it", service);
            ud_help(cx, "move it to pre");
        }
    }
    if (document->via == &ud_via_self && caller == UD_NOT_FOUND && !deferred &&
        !document->fragment) {
        ud_error(cx, document->at, UD_CODE("no-join"),
                 "the node cannot join, as no part calls " UD_WINDOWS_BOOTSTRAP);
        ud_help(cx,
                "give the cluster inputs; if EKS or Karpenter launches the node, say so with via");
    }
}
