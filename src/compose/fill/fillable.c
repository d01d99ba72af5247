/* Finding a part's placeholders, and judging where they stand. */
#include "compose/fill/fillable.h"

#include <stdlib.h>

enum { TYPED = UD_FILTER_INT | UD_FILTER_BOOL | UD_FILTER_JSON };

/* An escape can spell one, too. */
static bool may_hold_placeholders(ud_str text)
{
    return ud_str_mentions(text, UD_PLACEHOLDER_OPEN "|\\");
}

static ud_str below_first_line(ud_str text)
{
    return ud_str_trim_start(ud_str_after(text, '\n'));
}

/* The marker that `text` starts with, if that makes a script of the lines below it; else NULL. */
static const char *script_marker(ud_str text)
{
    const struct ud_part_kind *marked = ud_kind_of_marker(text);
    bool script =
        ud_kind_has(marked, UD_TRAIT_SCRIPT) && ud_kind_has(marked, UD_TRAIT_MARKER_ABOVE_SCRIPT);
    return script ? marked->marker : NULL;
}

static bool is_python_script(ud_str text)
{
    text = ud_str_trim_start(text);
    if (ud_kind_has(ud_kind_of_marker(text), UD_TRAIT_MARKER_ABOVE_SCRIPT)) {
        text = below_first_line(text);
    }
    return ud_shebang_is_python(text);
}

struct ud_fillable *ud_fillable_of_text(struct ud_cx *cx, struct ud_needs *needs,
                                        struct ud_source *source,
                                        const struct ud_language *language)
{
    struct ud_fillable *form = UD_NEW(cx->arena, struct ud_fillable);
    size_t errors = cx->findings->errors;
    form->source = source;
    form->language = language;
    form->holes = language->find(cx, source);
    const char *marker = script_marker(source->text);
    if (marker && ud_str_starts(source->text, marker)) {
        form->holes.marker_size = strlen(marker);
    }
    form->python = is_python_script(source->text);
    for (size_t i = 0; i < form->holes.list.count; i++) {
        const struct ud_placeholder *found = &form->holes.list.items[i].placeholder;
        if (found->form == UD_PLACEHOLDER_MALFORMED) {
            ud_placeholder_report(cx, source, found);
        } else if (found->form == UD_PLACEHOLDER_VALUE && needs) {
            ud_needs_add(cx->arena, needs, found->name, found->filters & UD_FILTER_OPTIONAL);
        }
    }
    form->broken = cx->findings->errors > errors;
    return form;
}

struct finder {
    struct ud_cx *cx;
    struct ud_needs *needs;
    struct ud_fillable *form;
    struct ud_code_sites code;
};

static void check_typed_filters(const struct finder *f, const struct ud_fillable *inner)
{
    for (size_t i = 0; i < inner->holes.list.count; i++) {
        const struct ud_placeholder *found = &inner->holes.list.items[i].placeholder;
        if (found->form == UD_PLACEHOLDER_VALUE && (found->last & TYPED) &&
            !(found->filters & UD_FILTER_RAW)) {
            ud_fatal(f->cx, ud_at(inner->source, found->start), UD_CODE("bad-placeholder"),
                     "a placeholder with |int, |bool or |json must be the whole scalar");
            ud_help(f->cx, "remove the filter, or add |raw to have its result as text");
        }
    }
}

/* An alias would lose its anchor, or silently find an earlier one of that name. */
static void check_removable(const struct finder *f, const struct ud_site *site)
{
    if (!site->entry || !(site->whole->filters & UD_FILTER_OPTIONAL) ||
        f->form->syntax != UD_YAML) {
        return;
    }
    const struct ud_entry *entry = site->entry;
    ud_str before = ud_str_slice(f->form->source->text, entry->key ? entry->key->end : entry->start,
                                 site->node->start);
    bool explicit_key = entry->key && !site->flow && ud_str_starts(before, "\n");
    if (explicit_key || ud_str_contains(before, "&")) {
        ud_fatal(f->cx, ud_node_place(site->node), UD_CODE("bad-placeholder"),
                 "an optional placeholder cannot remove an entry with an anchor or a \"?\" key");
        ud_help(f->cx, "write it as \"key: <ud:NAME|optional>\", in each place that needs it");
    }
}

static void add_site(struct finder *f, struct ud_site site)
{
    struct ud_code_site code = ud_code_site_of(&f->code, site.node);
    struct ud_source *text = ud_node_source(f->cx->arena, site.node);
    site.inner = ud_fillable_of_text(f->cx, f->needs, text, code.language);
    site.inner->python |= code.python;
    const struct ud_holes *holes = &site.inner->holes;
    if (holes->list.count == 0) {
        return;
    }
    const struct ud_placeholder *first = &holes->list.items[0].placeholder;
    if (first->form == UD_PLACEHOLDER_VALUE && first->start == 0 && first->end == text->text.size) {
        site.whole = first;
        check_removable(f, &site);
    } else if (code.pasted) {
        check_typed_filters(f, site.inner);
    }
    UD_PUSH(f->cx->arena, f->form->sites, site);
}

static void check_key(struct finder *f, const struct ud_node *key, bool flow)
{
    struct ud_placeholder found = {0};
    while (ud_placeholder_next(&found, key->text, found.end)) {
        /* TOML spells one key again in each header below it, so none can be rewritten. */
        if (found.form != UD_PLACEHOLDER_ESCAPE || f->form->syntax == UD_TOML) {
            ud_fatal(f->cx, ud_node_place(key), UD_CODE("bad-placeholder"),
                     "a placeholder cannot stand in a key");
            ud_help(f->cx, "make the whole map a value with |json; if this is text with a colon "
                           "in it, put it in quotes");
            return;
        }
    }
    add_site(f, (struct ud_site){.node = key, .flow = flow});
}

/* An alias gets the text of its anchor, which can be quoted for the shell or not, but not both. */
static void check_alias(const struct finder *f, const struct ud_entry *entry, bool in_commands)
{
    if (entry->value->pending && !in_commands && ud_code_site_of(&f->code, entry->value).command) {
        ud_fatal(f->cx, ud_at(entry->value->source, entry->start), UD_CODE("unsafe-placeholder"),
                 "an alias makes this placeholder both a command and plain text");
        ud_help(f->cx, "write the text out in both places");
    }
}

static void find_sites(struct finder *f, const struct ud_node *node, bool in_commands)
{
    const struct ud_node *written = node->written ? node->written : node;
    bool flow = node->style == UD_STYLE_FLOW;
    size_t family = f->form->families++;
    UD_EACH_ENTRY (entry, written) {
        if (entry->key && entry->key->pending) {
            check_key(f, entry->key, flow);
        } else if (entry->key && entry->key->count) {
            find_sites(f, entry->key, false);
        }
        check_alias(f, entry, in_commands);
        if (entry->value->pending && !entry->alias) {
            add_site(f, (struct ud_site){entry->value, NULL, NULL, written, entry, family, flow});
        } else if (entry->value->count && !entry->alias) {
            find_sites(f, entry->value,
                       ud_code_site_of(&f->code, entry->value).command &&
                           entry->value->kind == UD_LIST);
        }
    }
}

static int by_position(const void *left, const void *right)
{
    const struct ud_site *a = left;
    const struct ud_site *b = right;
    return (a->node->start > b->node->start) - (a->node->start < b->node->start);
}

static void find_in_tree(struct finder *f, const struct ud_tree *tree)
{
    UD_EACH (struct ud_root, root, tree->documents) {
        if (root.node && root.node->pending) {
            add_site(f, (struct ud_site){.node = root.node});
        } else if (root.node) {
            find_sites(f, root.node, false);
        }
    }
    if (f->form->sites.count > 1) {
        qsort(f->form->sites.items, f->form->sites.count, sizeof(struct ud_site), by_position);
    }
}

static struct ud_fillable *unless_empty(struct ud_fillable *form)
{
    return form->sites.count || form->holes.list.count || form->broken ? form : NULL;
}

static struct ud_fillable *form_of_parsed(struct ud_cx *cx, struct ud_needs *needs,
                                          const struct ud_part *part)
{
    struct ud_fillable *form = UD_NEW(cx->arena, struct ud_fillable);
    *form = (struct ud_fillable){.source = part->source, .syntax = part->tree->syntax};
    struct finder finder = {.cx = cx, .needs = needs, .form = form};
    size_t errors = cx->findings->errors;
    if (part->kind->find_code) {
        part->kind->find_code(cx, &finder.code, ud_part_map(part));
    }
    find_in_tree(&finder, part->tree);
    /* This language refuses each placeholder that has no filter. */
    for (size_t i = 0; finder.code.unread && i < form->sites.count; i++) {
        ud_language_other.find(cx, form->sites.items[i].inner->source);
    }
    form->broken = cx->findings->errors > errors;
    return unless_empty(form);
}

/* Its values still count as used, so that one mistake gives one finding. */
static struct ud_fillable *form_of_unparsed(struct ud_cx *cx, struct ud_needs *needs,
                                            const struct ud_part *part, size_t at)
{
    struct ud_fillable *form = ud_fillable_of_text(cx, needs, part->source, &ud_language_text);
    form->broken = true;
    if (!ud_failed(cx)) {
        ud_fatal(cx, ud_at(part->source, at), UD_CODE("bad-placeholder"),
                 "a placeholder cannot be filled in a part that does not parse");
        ud_help(cx, "fix the syntax, or mark the part literal");
    }
    return form;
}

const struct ud_language *ud_language_of_script(ud_str text, const struct ud_language *otherwise)
{
    text = ud_str_trim_start(text);
    if (script_marker(text)) {
        text = below_first_line(text);
    }
    if (!ud_str_starts(text, "#!")) {
        return otherwise;
    }
    return ud_shebang_is_shell(text) ? &ud_language_shell : &ud_language_other;
}

static const struct ud_language *language_of(const struct ud_part *part)
{
    if (part->kind->language) {
        return part->kind->language;
    }
    if (ud_kind_has(part->kind, UD_TRAIT_SCRIPT)) {
        return ud_language_of_script(part->source->text, &ud_language_shell);
    }
    return &ud_language_other;
}

struct ud_fillable *ud_fillable_of_part(struct ud_cx *cx, struct ud_needs *needs,
                                        struct ud_part *part)
{
    ud_part_parse(cx, part);
    if (part->tree && part->tree->ok) {
        return may_hold_placeholders(part->source->text) ? form_of_parsed(cx, needs, part) : NULL;
    }
    size_t first = ud_str_find(part->source->text, 0, UD_PLACEHOLDER_OPEN);
    if (first == UD_NOT_FOUND) {
        return NULL;
    }
    if (part->tree) {
        return form_of_unparsed(cx, needs, part, first);
    }
    return unless_empty(ud_fillable_of_text(cx, needs, part->source, language_of(part)));
}
