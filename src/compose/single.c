/* `udcompose check` on a file that is one part. Nothing is written, so it may guess more freely
 * than a layout does. */
#include "compose/compose.h"

#include "compose/planned.h"
#include "file/text.h"

static const struct ud_target *guess_target(struct ud_cx *cx, struct ud_source *source,
                                            const struct ud_part_kind *kind)
{
    struct ud_part *part = ud_part_new(cx->arena, source, kind->type);
    part->kind = part->declared = kind;
    part->placeholders = true;
    struct ud_document document = {.fragment = true, .guessed = true};
    UD_PUSH(cx->arena, document.parts, part);
    const struct ud_target *target = ud_target_detect(cx, &document);
    if (target) {
        return target;
    }
    for (size_t i = 0; ud_targets[i]; i++) {
        const char *extension = ud_targets[i]->extension;
        if (extension && ud_str_ends(ud_str_of(source->name), extension)) {
            return ud_targets[i];
        }
    }
    return ud_target_in_role(UD_ROLE_DEFAULT);
}

static ud_slot guess_slot(struct ud_cx *cx, const struct ud_target *target,
                          struct ud_source *source, const struct ud_part_kind *kind)
{
    const struct ud_part_kind *config = ud_target_config_kind(target);
    if (kind == &ud_kind_unknown && config && config->resembles && config->resembles(cx, source)) {
        kind = config;
    }
    return kind == config ? UD_SLOT_NODE_CONFIG : UD_SLOT_PRE;
}

const struct ud_target *ud_check_single_part(struct ud_cx *cx, struct ud_source *raw,
                                             const struct ud_settings *settings)
{
    struct ud_source *source = ud_text_read(cx, raw);
    if (!source) {
        return NULL;
    }
    const struct ud_part_kind *kind = ud_kind_of_text(source->text);
    struct ud_spec spec = {.target = settings->target, .via = settings->via};
    if (!spec.target) {
        spec.target = guess_target(cx, source, kind);
    }
    struct ud_part_spec part = {.slot = guess_slot(cx, spec.target, source, kind),
                                .origin = UD_FROM_TEXT,
                                .content = source};
    if (spec.via && ud_target_is_mime(spec.target) && part.slot == UD_SLOT_PRE &&
        kind == &ud_kind_unknown && !ud_str_is_blank(source->text)) {
        part.type.text = spec.via->bare_type;
    }
    ud_target_check_via(cx, spec.target, spec.via, ud_at(source, UD_NOT_FOUND));
    struct ud_planned *planned = ud_plan_part(cx, &spec, &part);
    if (planned) {
        struct ud_document document = {.via = spec.via,
                                       .cluster = settings->cluster,
                                       .at = ud_at(source, UD_NOT_FOUND),
                                       .fragment = true,
                                       .lone_file = true,
                                       .guessed = !settings->target};
        UD_PUSH(cx->arena, document.parts, planned->part);
        ud_target_check_part(cx, spec.target, &document, planned->part);
        ud_target_check_document(cx, spec.target, &document);
    }
    return spec.target;
}
