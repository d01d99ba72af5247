#include "ops/check/judge.h"

#include "kubelet/kubelet.h"
#include "unpack/envelope.h"
#include "unpack/pending.h"
#include "unpack/review.h"

void ud_check_unpacked(struct ud_cx *cx, const struct ud_unpacked *original)
{
    /* Checking parses each part anew, to report its syntax, and retypes those that are lost. */
    struct ud_unpacked data = *original;
    struct ud_document *document = data.document = ud_document_copy(cx->arena, original->document);
    UD_EACH (struct ud_part *, part, document->parts) {
        part->tree = NULL;
    }
    ud_target_check_via(cx, data.target, document->via, document->at);
    if (!ud_check_envelope(cx, &data)) {
        return;
    }
    const struct ud_mime_reader *reader = data.target->mime;
    UD_EACH (struct ud_part *, part, document->parts) {
        if (!reader || reader->check_packing(cx, &data, part_index)) {
            ud_target_check_part(cx, data.target, document, part);
        } else {
            part->kind = &ud_kind_unknown;
        }
    }
    ud_target_check_document(cx, data.target, document);
}

/* One text of a document. */
struct reading {
    struct ud_hosted hosted;
    struct ud_source *source;
    struct ud_settings settings;
};

struct trial {
    /* NULL if the text cannot be read. */
    const struct ud_target *target;
    struct ud_table errors;
    bool unsuited;
};

static const struct ud_target *judge(struct ud_review *review, const struct reading *reading)
{
    const struct ud_unpacked *data =
        ud_unpack_parts(review->cx, &reading->hosted, review->source, &reading->settings);
    if (data) {
        if (data->layers.count > 0) {
            ud_review_read_comments(review, data->text);
        }
        ud_check_unpacked(review->cx, data);
    }
    ud_review_end(review);
    return data ? data->target : NULL;
}

static struct trial try_out(struct ud_cx *cx, const struct reading *reading)
{
    struct trial trial = {0};
    struct ud_scratch scratch;
    struct ud_cx *quiet = ud_quiet(cx);
    quiet->arena = ud_scratch_open(&scratch, cx->arena);
    /* The real run reports a limit. */
    quiet->findings->outer = NULL;
    struct ud_review review;
    ud_review_start(&review, quiet, &reading->hosted, reading->source);
    review.errors = &trial.errors;
    review.errors_arena = cx->arena;
    trial.target = judge(&review, reading);
    trial.unsuited = review.unsuited;
    if (quiet->findings->over_limit && !cx->findings->over_limit) {
        trial.target = NULL;
    }
    ud_scratch_close(&scratch);
    return trial;
}

/* The errors that each other reading of the guesses raises, if it can run the parts at all. */
static void try_rivals(struct ud_cx *cx, const struct reading *reading, struct ud_rivals *rivals)
{
    const struct ud_hosted *hosted = &reading->hosted;
    bool target_guessed = !reading->settings.target && !hosted->settled &&
                          (!hosted->target || hosted->target_guessed);
    bool via_guessed = !reading->settings.via && hosted->launcher && hosted->launcher_guessed;
    if (!target_guessed && !via_guessed) {
        return;
    }
    struct trial own = try_out(cx, reading);
    if (!own.target || own.errors.count == 0) {
        return;
    }
    struct reading rival = *reading;
    if (via_guessed) {
        rival.hosted.launcher = NULL;
        rival.hosted.target = own.target;
        UD_PUSH(cx->arena, rivals->list, try_out(cx, &rival).errors);
    }
    if (!target_guessed) {
        return;
    }
    rival.hosted.target = NULL;
    struct trial detected = try_out(cx, &rival);
    UD_PUSH(cx->arena, rivals->list, detected.errors);
    /* A format of its own tells its target. Scripts and MIME run on several. */
    for (size_t i = 0; ud_targets[i] && detected.target && detected.target->mime; i++) {
        rival.hosted.target = ud_targets[i];
        if (ud_targets[i]->mime && ud_targets[i] != own.target) {
            struct trial trial = try_out(cx, &rival);
            if (!trial.unsuited) {
                UD_PUSH(cx->arena, rivals->list, trial.errors);
            }
        }
    }
}

static const struct ud_target *check_text(struct ud_cx *outer, const struct ud_hosted *hosted,
                                          struct ud_source *source,
                                          const struct ud_settings *settings)
{
    struct ud_scratch scratch;
    struct ud_cx cx = {ud_scratch_open(&scratch, outer->arena), outer->findings};
    struct reading reading = {*hosted, source, *settings};
    if (hosted->marked && !hosted->pending) {
        reading.source = ud_pending_from_marks(cx.arena, source);
        reading.hosted.pending = reading.source != source;
    }
    struct ud_rivals rivals = {0};
    try_rivals(&cx, &reading, &rivals);
    struct ud_review review;
    ud_review_start(&review, &cx, &reading.hosted, reading.source);
    review.rivals = rivals;
    const struct ud_target *target = judge(&review, &reading);
    ud_scratch_close(&scratch);
    return target;
}

const struct ud_target *ud_check_hosted(struct ud_cx *cx, const struct ud_hosted *hosted,
                                        const struct ud_settings *settings)
{
    const struct ud_target *target = NULL;
    unsigned kubernetes = cx->findings->kubernetes;
    if (kubernetes == 0 && hosted->kubernetes) {
        struct ud_cx *quiet = ud_quiet(cx);
        ud_use_kubernetes(quiet, hosted->kubernetes->text, ud_node_place(hosted->kubernetes));
        cx->findings->kubernetes = quiet->findings->kubernetes;
    }
    if (hosted->source->text.size > 0 || hosted->parts.count > 0) {
        target = check_text(cx, hosted, ud_hosted_source(cx->arena, hosted), settings);
    }
    UD_EACH (struct ud_source *, source, hosted->alternatives) {
        if (source->text.size > 0) {
            const struct ud_target *other = check_text(cx, hosted, source, settings);
            target = target ? target : other;
        }
    }
    cx->findings->kubernetes = kubernetes;
    return target;
}
