/* Filling YAML, JSON and TOML: each scalar that holds a placeholder is rewritten whole, and every
 * other byte stays. */
#include "compose/fill/fillable.h"

#include "base/limits.h"
#include "tree/toml/toml.h"
#include "tree/write.h"

struct filled {
    struct ud_filtered whole;
    struct ud_source *text; /* NULL if it is bare, or removed */
    bool removed;
};

/* What is added next stands for the bytes of `text` from `offset` on. */
static void continue_from(struct ud_splice *splice, size_t start, size_t end,
                          struct ud_source *text, size_t offset, size_t size)
{
    ud_splice_replace(splice, start, end, NULL, ud_at(text, offset));
    splice->result->segments.items[splice->result->segments.count - 1].origin_size = size;
}

static ud_str leading_space(ud_str text)
{
    return ud_str_slice(text, 0, text.size - ud_str_trim_start(text).size);
}

static ud_str trailing_space(ud_str text)
{
    return ud_str_from(text, ud_str_trim_end(text).size);
}

/* The header and the white space at both ends stay as written, so they must still be right. */
static bool keeps_block(const struct ud_node *node, ud_str text)
{
    ud_str lead = leading_space(text);
    return node->style == UD_STYLE_LITERAL && ud_yaml_fits_block(text) &&
           ud_str_equal(lead, leading_space(node->text)) && !ud_str_any_in(lead, UD_BLANKS) &&
           ud_str_equal(trailing_space(text), trailing_space(node->text));
}

static bool rewrite_block(struct ud_splice *splice, const struct ud_node *node,
                          struct ud_source *text)
{
    ud_str raw = ud_str_trim_end(ud_str_slice(node->source->text, 0, node->end));
    size_t start = ud_skip_set(raw, ud_line_end(raw, node->start), UD_SPACES);
    size_t indent = start - ud_skip_back(raw, start, " ");
    if (indent == 0) {
        return false;
    }
    ud_str rest = ud_str_trim(text->text);
    for (ud_str line; ud_str_split(&line, &rest, '\n');) {
        continue_from(splice, start, raw.size, text, (size_t)(line.data - text->text.data),
                      line.size);
        ud_buf_add(&splice->out, line);
        if (rest.data) {
            ud_buf_putc(&splice->out, '\n');
            ud_buf_repeat(&splice->out, ' ', ud_str_starts(rest, "\n") ? 0 : indent);
        }
    }
    return true;
}

/* Where the first thing that was filled in starts. */
static size_t first_filling(const struct ud_source *text)
{
    UD_EACH_AT (const struct ud_segment *, segment, text->segments) {
        if (segment->origin_size == 0) {
            return segment->start;
        }
    }
    return 0;
}

static void rewrite_text(struct ud_splice *splice, enum ud_syntax syntax,
                         const struct ud_site *site, struct ud_source *text)
{
    const struct ud_node *node = site->node;
    if (syntax == UD_YAML && keeps_block(node, text->text) && rewrite_block(splice, node, text)) {
        return;
    }
    if (syntax == UD_YAML && node->style == UD_STYLE_PLAIN &&
        ud_yaml_is_plain(text->text, site->flow)) {
        continue_from(splice, node->start, node->end, text, 0, text->text.size);
        ud_buf_add(&splice->out, text->text);
        return;
    }
    /* Escapes move the bytes about, so all of it counts as the value. */
    ud_splice_replace(splice, node->start, node->end, ud_source_value_in(text, 0, text->text.size),
                      ud_at(text, first_filling(text)));
    ud_write_quoted(&splice->out, text->text, syntax);
}

static bool rewrite_bare(struct ud_cx *cx, struct ud_splice *splice, enum ud_syntax syntax,
                         const struct ud_site *site, const struct ud_filtered *whole)
{
    ud_splice_replace(splice, site->node->start, site->node->end, whole->filling.value,
                      whole->filling.origin);
    if (syntax == UD_YAML) {
        ud_yaml_write_flow(&splice->out, whole->bare);
    } else if (syntax == UD_JSON) {
        ud_json_write(&splice->out, whole->bare, 0);
    } else if (!ud_toml_write_value(&splice->out, whole->bare)) {
        ud_fatal(cx, ud_node_place(site->node), UD_CODE("wrong-value-type"),
                 "the value %s holds a null, which TOML cannot say",
                 ud_quoted(cx, site->whole->name));
        ud_help(cx, "leave that entry out of the value");
        return false;
    }
    return true;
}

static bool fill_site(struct ud_cx *cx, struct filled *out, const struct ud_site *site,
                      const struct ud_scope *scope)
{
    unsigned telling = UD_FILTER_INT | UD_FILTER_BOOL | UD_FILTER_JSON | UD_FILTER_OPTIONAL;
    if (site->whole && (site->whole->filters & telling)) {
        if (!ud_filter(cx, &out->whole, scope, site->inner->source, site->whole)) {
            return false;
        }
        out->removed = out->whole.absent && site->entry;
        if (out->removed || out->whole.bare) {
            return true;
        }
    }
    out->text = ud_fillable_fill(cx, site->inner, scope);
    return out->text != NULL;
}

struct ud_source *ud_fillable_fill_tree(struct ud_cx *cx, const struct ud_fillable *form,
                                        const struct ud_scope *scope)
{
    struct filled *filled = UD_NEW_ARRAY(cx->arena, struct filled, form->sites.count);
    size_t *removed = UD_NEW_ARRAY(cx->arena, size_t, form->families + 1);
    size_t size = 0;
    bool ok = true;
    for (size_t i = 0; i < form->sites.count; i++) {
        const struct ud_site *site = &form->sites.items[i];
        ok &= fill_site(cx, &filled[i], site, scope);
        removed[site->family] += filled[i].removed;
        size += filled[i].text ? filled[i].text->text.size : filled[i].whole.filling.text.size;
        if (size > UD_MAX_INPUT) {
            ud_limit(cx, ud_node_place(site->node), "64 MiB of values in a part");
            return NULL;
        }
    }
    struct ud_splice splice = ud_splice_start(cx->arena, form->source);
    for (size_t i = 0; ok && i < form->sites.count; i++) {
        const struct ud_site *site = &form->sites.items[i];
        if (filled[i].removed) {
            ud_remove_entry(&splice, form->syntax, site,
                            removed[site->family] == site->parent->count &&
                                site->entry == site->parent->entries);
        } else if (filled[i].text) {
            rewrite_text(&splice, form->syntax, site, filled[i].text);
        } else {
            ok = rewrite_bare(cx, &splice, form->syntax, site, &filled[i].whole);
        }
    }
    return ok ? ud_splice_finish(&splice) : NULL;
}
