/* cloud-init joins the items of runcmd or bootcmd into one script, and each is filled by itself. So
 * a placeholder must stand in the same place either way. */
#include "systems/cloud_init/values/code_sites.h"

#include "script/shell/shell.h"

static size_t heredocs_around(const struct ud_hole *hole)
{
    size_t count = 0;
    for (const struct ud_heredoc *heredoc = ud_shell_spot_of(hole)->heredoc; heredoc;
         heredoc = heredoc->outer) {
        count++;
    }
    return count;
}

static bool is_quoted_alike(const struct ud_hole *alone, const struct ud_hole *joined)
{
    return (joined->placeholder.filters & UD_FILTER_RAW) ||
           (alone->context == joined->context && heredocs_around(alone) == heredocs_around(joined));
}

/* `joined` are the holes of the script that lie in `item`, which starts there at `base`. */
static void compare(struct ud_cx *cx, const struct ud_node *item, size_t base,
                    const struct ud_hole *joined, size_t count)
{
    struct ud_source *source = ud_node_source(cx->arena, item);
    struct ud_holes own = ud_language_shell.find(ud_quiet(cx), source);
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        const struct ud_placeholder *found = &joined[i].placeholder;
        size_t start = found->start - base;
        while (next < own.list.count && own.list.items[next].placeholder.start < start) {
            next++;
        }
        bool same = next < own.list.count && own.list.items[next].placeholder.start == start &&
                    is_quoted_alike(&own.list.items[next], &joined[i]);
        if (!same && found->form == UD_PLACEHOLDER_VALUE) {
            ud_fatal(
                cx, ud_at(source, start), UD_CODE("unsafe-placeholder"),
                "this placeholder stands in a quote or here-document that an earlier item opens");
            ud_help(cx, "write those lines as one item, below \"- |\"");
        }
    }
}

void ud_check_joined_commands(struct ud_cx *cx, const struct ud_node *list)
{
    struct ud_buf script = {.arena = cx->arena};
    UD_EACH_VALUE (item, list) {
        ud_buf_add(&script, item->text);
        ud_buf_putc(&script, '\n');
    }
    if (list->count < 2 || !ud_str_contains(ud_buf_str(&script), UD_PLACEHOLDER_OPEN)) {
        return;
    }
    struct ud_source *source = ud_source_new(cx->arena, list->source->name, ud_buf_str(&script));
    source->secret = true;
    struct ud_holes joined = ud_language_shell.find(ud_quiet(cx), source);
    size_t base = 0;
    size_t end = 0;
    UD_EACH_VALUE (item, list) {
        size_t first = end;
        while (end < joined.list.count &&
               joined.list.items[end].placeholder.start < base + item->text.size) {
            end++;
        }
        if (end > first) {
            compare(cx, item, base, &joined.list.items[first], end - first);
        }
        base += item->text.size + 1;
    }
}
