/* Filling text whose placeholders have been found. */
#include "compose/fill/fillable.h"

#include "base/limits.h"
#include "script/shell/shell.h"
#include "tree/write.h"

static bool python_reads(const struct ud_fillable *form, const struct ud_hole *hole)
{
    bool shell =
        form->language == &ud_language_shell || form->language == &ud_language_pasted_shell;
    return form->python || (shell && ud_shell_spot_of(hole)->python);
}

static struct ud_source *fill_holes(struct ud_cx *cx, const struct ud_fillable *form,
                                    const struct ud_scope *scope)
{
    size_t count = form->holes.list.count;
    struct ud_filling *fillings = UD_NEW_ARRAY(cx->arena, struct ud_filling, count);
    size_t size = 0;
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        const struct ud_placeholder *placeholder = &form->holes.list.items[i].placeholder;
        struct ud_filtered filtered;
        ok &= ud_filter(cx, &filtered, scope, form->source, placeholder);
        fillings[i] = filtered.filling;
        if (placeholder->last == UD_FILTER_JSON && python_reads(form, &form->holes.list.items[i])) {
            fillings[i].text = ud_json_for_python(cx->arena, fillings[i].text);
        }
        size += filtered.filling.text.size;
        if (size > UD_MAX_INPUT) {
            ud_limit(cx, ud_at(form->source, placeholder->start), "64 MiB of values in a part");
            return NULL;
        }
    }
    return ok ? form->language->fill(cx, &form->holes, fillings) : NULL;
}

struct ud_source *ud_fillable_fill(struct ud_cx *cx, const struct ud_fillable *form,
                                   const struct ud_scope *scope)
{
    if (form->broken) {
        return NULL;
    }
    if (!form->language) {
        return ud_fillable_fill_tree(cx, form, scope);
    }
    return fill_holes(cx, form, scope);
}

ud_str ud_fillable_least(struct ud_arena *arena, const struct ud_fillable *form)
{
    struct ud_splice splice = ud_splice_start(arena, form->source);
    UD_EACH_AT (const struct ud_hole *, hole, form->holes.list) {
        ud_hole_replace(&splice, hole, &(struct ud_filling){0});
    }
    UD_EACH_AT (const struct ud_site *, site, form->sites) {
        if (site->entry && site->whole && (site->whole->filters & UD_FILTER_OPTIONAL)) {
            ud_remove_entry(&splice, form->syntax, site, false);
        } else {
            ud_splice_replace(&splice, site->node->start, site->node->end, NULL,
                              (struct ud_place){0});
            ud_buf_add(&splice.out, ud_fillable_least(arena, site->inner));
        }
    }
    return ud_splice_finish(&splice)->text;
}
