#include "unpack/unpack.h"

#include "mime/structure.h"
#include "model/size.h"
#include "unpack/envelope.h"
#include "unpack/hosts/host.h"
#include "unpack/layers.h"
#include "unpack/pending.h"

static const struct ud_target *detect(struct ud_cx *cx, const struct ud_unpacked *data)
{
    const struct ud_document *document = data->document;
    const struct ud_target *target = ud_target_detect(ud_quiet(cx), document);
    /* MIME with several parts outweighs one of them that looks like a whole document. */
    if (target && (!data->mime || ud_target_is_mime(target) || document->parts.count == 1)) {
        return target;
    }
    /* A host that merely adds nothing does not say that the node is one of a cluster. */
    bool own_choice =
        data->hosted && document->via == data->hosted->launcher && !ud_is_service(document->via);
    return ud_target_in_role(document->via && !own_choice ? UD_ROLE_DEFAULT : UD_ROLE_PLAIN);
}

static void settle_kinds(struct ud_unpacked *data)
{
    const struct ud_target *target = data->target;
    UD_EACH (struct ud_part *, part, data->document->parts) {
        part->tree = NULL;
        if (!data->mime && !target->mime && part->kind == &ud_kind_plain) {
            part->kind = part->declared = ud_target_kind_of(target, part->source->text);
            part->type = part->kind->type;
        }
        const struct ud_launcher *via = data->document->via;
        if (!data->mime && target->mime && part->kind == &ud_kind_plain && via && via->bare_type &&
            !ud_str_is_blank(part->source->text)) {
            part->kind = part->declared = ud_kind_of_type(via->bare_type);
            part->type = via->bare_type;
        }
    }
    if (target->mime) {
        target->mime->read_back(data);
    }
}

static void take_from_host(struct ud_unpacked *data)
{
    const struct ud_hosted *hosted = data->hosted;
    struct ud_document *document = data->document;
    document->via = document->via ? document->via : hosted->launcher;
    document->launcher_kubelet = hosted->launcher_kubelet;
    document->fragment = hosted->fragment;
    data->target = data->target ? data->target : hosted->target;
    UD_EACH (struct ud_part *, part, document->parts) {
        part->placeholders = hosted->pending;
    }
}

struct ud_unpacked *ud_unpack_parts(struct ud_cx *cx, const struct ud_hosted *hosted,
                                    struct ud_source *raw, const struct ud_settings *settings)
{
    struct ud_unpacked *data = UD_NEW(cx->arena, struct ud_unpacked);
    data->hosted = hosted;
    data->host = hosted && hosted->host ? hosted->host->name : NULL;
    if (!raw || !ud_undo_layers(cx, data, raw) || !ud_find_parts(cx, data)) {
        return NULL;
    }
    if (data->mime && data->mime->multipart && !ud_check_readable(cx, data->mime)) {
        return NULL;
    }
    data->document->via = settings->via;
    data->document->cluster = settings->cluster;
    data->document->at = ud_at(data->text, UD_NOT_FOUND);
    data->document->finished = true;
    data->target = settings->target;
    if (hosted) {
        take_from_host(data);
    }
    data->document->guessed = !data->target;
    if (!data->target) {
        data->target = detect(cx, data);
    }
    data->limit = ud_size_limit(data->target, settings->has_max_size, settings->max_size);
    settle_kinds(data);
    for (size_t i = 0; hosted && hosted->pending && i < data->document->parts.count; i++) {
        ud_pending_make_parsable(cx, data->document->parts.items[i]);
    }
    return data;
}

static bool is_unsplit(struct ud_cx *quiet, const struct ud_unpacked *data)
{
    const struct ud_mime_reader *reader = data->target->mime;
    if (!reader || !reader->strict) {
        return false;
    }
    return data->after_gzip || !ud_layers_can_be_undone(data) ||
           !ud_splits_strictly(quiet, data, reader->strict);
}

/* Any text reads as one plain part, the wrong file or JSON with a line above it too. */
static void warn_if_unrecognised(struct ud_cx *cx, const struct ud_unpacked *data)
{
    if (!data->mime && !ud_str_is_blank(data->text->text) &&
        data->document->parts.items[0]->kind == &ud_kind_plain) {
        ud_warning(cx, data->document->at, UD_CODE("unmarked-part"),
                   "this is no known form of user data, so it is read as one part of plain text");
        ud_help(cx, "remove any lines around the user data, or name its reader with --target");
    }
}

struct ud_unpacked *ud_unpack(struct ud_cx *cx, struct ud_source *raw,
                              const struct ud_settings *settings)
{
    return ud_unpack_hosted(cx, NULL, raw, settings);
}

struct ud_unpacked *ud_unpack_hosted(struct ud_cx *cx, const struct ud_hosted *hosted,
                                     struct ud_source *raw, const struct ud_settings *settings)
{
    struct ud_unpacked *data = ud_unpack_parts(cx, hosted, raw, settings);
    if (!data) {
        return NULL;
    }
    if (ud_check_start(cx, data, true)) {
        warn_if_unrecognised(cx, data);
    }
    if (data->mime) {
        ud_warn_unclosed(cx, data->mime);
    }
    size_t errors = cx->findings->errors;
    struct ud_cx *quiet = ud_quiet(cx);
    UD_EACH (struct ud_part *, part, data->document->parts) {
        ud_part_parse(quiet, part);
    }
    data->document->unsplit = is_unsplit(quiet, data);
    return cx->findings->errors == errors ? data : NULL;
}
