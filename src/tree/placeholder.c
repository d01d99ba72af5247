#include "tree/placeholder.h"

#include "finding/suggest.h"

/* In the order of the bits of enum ud_filter. */
static const char filter_names[] = "base64|int|bool|json|sh|raw|optional";

unsigned ud_filter_named(ud_str word)
{
    ud_str rest = ud_str_of(filter_names);
    unsigned filter = 1;
    for (ud_str name; ud_str_split(&name, &rest, '|'); filter <<= 1) {
        if (ud_str_equal(name, word)) {
            return filter;
        }
    }
    return 0;
}

bool ud_is_value_name(ud_str text)
{
    bool valid = text.size > 0;
    for (ud_str name; valid && ud_str_split(&name, &text, '.');) {
        char first = ud_str_at(name, 0);
        valid = (ud_is_alpha(first) || first == '_') && ud_skip_alnum(name, 0, "_-") == name.size;
    }
    return valid;
}

struct ud_placeholder ud_placeholder_at(ud_str text, size_t at)
{
    size_t body = at + strlen(UD_PLACEHOLDER_OPEN);
    struct ud_placeholder found = {.form = UD_PLACEHOLDER_MALFORMED, .start = at, .end = body};
    if (ud_str_at(text, body) == ':') {
        found.form = UD_PLACEHOLDER_ESCAPE;
        found.end++;
        return found;
    }
    size_t close = ud_skip_alnum(text, body, "_-.|");
    found.chain = ud_str_slice(text, body, close);
    ud_str_split(&found.name, &found.chain, '|');
    bool valid = ud_str_at(text, close) == '>' && ud_is_value_name(found.name);
    ud_str rest = found.chain;
    for (ud_str word; valid && ud_str_split(&word, &rest, '|');) {
        unsigned filter = ud_filter_named(word);
        valid = filter != 0;
        found.filters |= filter;
        if (!(filter & (UD_FILTER_RAW | UD_FILTER_OPTIONAL))) {
            found.last = filter;
        }
    }
    if (valid) {
        found.form = UD_PLACEHOLDER_VALUE;
        found.end = close + 1;
    }
    return found;
}

bool ud_placeholder_next(struct ud_placeholder *out, ud_str text, size_t from)
{
    size_t at = ud_str_find(text, from, UD_PLACEHOLDER_OPEN);
    if (at != UD_NOT_FOUND) {
        *out = ud_placeholder_at(text, at);
    }
    return at != UD_NOT_FOUND;
}

void ud_placeholder_report(struct ud_cx *cx, struct ud_source *source,
                           const struct ud_placeholder *placeholder)
{
    ud_str rest = placeholder->chain;
    for (ud_str word; ud_is_value_name(placeholder->name) && ud_str_split(&word, &rest, '|');) {
        if (word.size > 0 && !ud_filter_named(word)) {
            size_t at = (size_t)(word.data - source->text.data);
            const char *near = ud_nearest(cx->arena, word, filter_names);
            ud_fatal(cx, ud_at(source, at), UD_CODE("unknown-filter"), "there is no filter %s",
                     ud_show(cx, source, at, at + word.size, word));
            if (near) {
                ud_help(cx, "did you mean \"%s\"?", near);
            } else {
                ud_help(cx, "write %s", ud_word_list(cx->arena, filter_names));
            }
            return;
        }
    }
    ud_fatal(cx, ud_at(source, placeholder->start), UD_CODE("bad-placeholder"),
             "this \"<ud:\" starts no placeholder");
    ud_help(cx, "write <ud:NAME> or <ud:NAME|FILTER> without spaces, or <ud:: for a literal <ud:");
}

enum ud_pending ud_pending_of(ud_str text)
{
    struct ud_placeholder first;
    if (!ud_placeholder_next(&first, text, 0)) {
        return UD_KNOWN;
    }
    if (first.form == UD_PLACEHOLDER_MALFORMED) {
        return UD_PENDING_ANY;
    }
    if (first.start > 0 || first.end < text.size) {
        return UD_PENDING_TEXT;
    }
    switch (first.last) {
    case UD_FILTER_INT:
        return UD_PENDING_INT;
    case UD_FILTER_BOOL:
        return UD_PENDING_BOOL;
    case UD_FILTER_JSON:
        return UD_PENDING_ANY;
    default:
        return UD_PENDING_TEXT;
    }
}

bool ud_is_one_placeholder(ud_str text)
{
    struct ud_placeholder first;
    return ud_placeholder_next(&first, text, 0) && first.start == 0 && first.end == text.size;
}
