/* Placeholders in a Jinja part. What Jinja then gives is unknown, so each needs a filter; and as
 * Jinja reads the text first, no value may open one of its tags. */
#include "systems/cloud_init/values/code_sites.h"

static struct ud_holes find(struct ud_cx *cx, struct ud_source *source)
{
    return ud_language_other.find(cx, source);
}

static struct ud_source *fill(struct ud_cx *cx, const struct ud_holes *holes,
                              const struct ud_filling *fillings)
{
    bool ok = true;
    for (size_t i = 0; i < holes->list.count; i++) {
        const struct ud_placeholder *found = &holes->list.items[i].placeholder;
        if (!(found->filters & UD_FILTER_RAW) && ud_jinja_computes(fillings[i].text)) {
            ud_fatal(cx, ud_at(holes->source, found->start), UD_CODE("unsafe-value"),
                     "Jinja would evaluate some of the value %s", ud_quoted(cx, found->name));
            ud_help(cx, "carry it with |base64, and decode it on the node");
            ok = false;
        }
    }
    return ok ? ud_language_other.fill(cx, holes, fillings) : NULL;
}

const struct ud_language ud_language_jinja = {find, fill};
