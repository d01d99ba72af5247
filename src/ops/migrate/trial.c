/* The new system's own rules judge the result, so migrating needs none of its own. */
#include "ops/migrate/migrate.h"

#include "base/utf8.h"

struct verdict {
    /* Those that stop a node come first. */
    UD_VEC(ud_finding) findings;
    size_t grave;
};

static void copy_findings(struct ud_arena *arena, struct verdict *verdict, const ud_result *result,
                          bool grave)
{
    UD_EACH (const ud_finding *, found, result->handed_out) {
        /* Unless the user names a release, the result is for all of them. */
        if (grave == (found->severity == UD_ERROR || strcmp(found->code, "kubelet-version") == 0)) {
            UD_PUSH(arena, verdict->findings, ud_finding_copy(arena, found));
            verdict->grave += grave;
        }
    }
}

static struct verdict judge_settings(struct ud_cx *cx, struct ud_migration *migration)
{
    struct ud_new_layout layout = ud_new_layout_of(ud_quiet(cx), migration, false);
    struct verdict verdict = {0};
    struct ud_trial trial;
    ud_try_layout(cx->arena, &trial, &layout);
    copy_findings(cx->arena, &verdict, trial.result, true);
    copy_findings(cx->arena, &verdict, trial.result, false);
    ud_cleanup_pop(cx->arena);
    return verdict;
}

static size_t count_of(const struct verdict *verdict, const char *message)
{
    size_t count = 0;
    UD_EACH_AT (const ud_finding *, finding, verdict->findings) {
        count += strcmp(finding->message, message) == 0;
    }
    return count;
}

/* The first of the leading `among` findings of `with` that is rarer in `without`; or NULL. */
static const ud_finding *cured(const struct verdict *with, size_t among,
                               const struct verdict *without)
{
    for (size_t i = 0; i < among; i++) {
        const char *message = with->findings.items[i].message;
        if (count_of(without, message) < count_of(with, message)) {
            return &with->findings.items[i];
        }
    }
    return NULL;
}

/* Takes each setting away in turn, to see which finding is its own. While there are grave ones, it
 * looks only for those, and their settings stay away. True if one did. */
static bool blame_settings(struct ud_cx *cx, struct ud_migration *migration)
{
    struct verdict with = judge_settings(cx, migration);
    bool grave = with.grave > 0;
    bool dropped = false;
    for (size_t i = migration->settings.count; i-- > 0;) {
        struct ud_carried *setting = &migration->settings.items[i];
        size_t unexplained = grave ? with.grave : with.findings.count;
        if (setting->dropped || unexplained == 0) {
            continue;
        }
        setting->dropped = true;
        struct verdict without = judge_settings(cx, migration);
        const ud_finding *own = cured(&with, unexplained, &without);
        setting->dropped = own && grave;
        if (own) {
            const char *fate = grave ? "this is left out" : "this is carried over, but";
            ud_not_migrated(cx, migration, setting->at,
                            ud_format(cx->arena, "%s: %s", fate, own->message), own->help);
        }
        if (setting->dropped) {
            with = without;
            dropped = true;
        }
    }
    return dropped;
}

void ud_try_settings(struct ud_cx *cx, struct ud_migration *migration)
{
    /* Dropping one setting can leave another without its partner. */
    enum { MOST_ROUNDS = 5 };
    for (int round = 0; round < MOST_ROUNDS && blame_settings(cx, migration); round++) {
    }
}

struct review {
    struct ud_reviewer reviewer;
    struct ud_cx *cx;
    struct ud_migration *migration;
    struct ud_table old_warnings;
};

static ud_str key_of(struct ud_arena *arena, const struct ud_charge *charge)
{
    return ud_str_of(ud_format(arena, "%s %s", charge->code, ud_place_name(arena, charge->at)));
}

static bool note_old(struct ud_reviewer *reviewer, struct ud_charge *charge)
{
    struct review *review = (struct review *)reviewer;
    ud_table_add(review->cx->arena, &review->old_warnings, key_of(review->cx->arena, charge));
    return false;
}

static bool pass_new(struct ud_reviewer *reviewer, struct ud_charge *charge)
{
    struct review *review = (struct review *)reviewer;
    struct ud_arena *arena = review->cx->arena;
    bool old = charge->severity == UD_WARNING &&
               ud_table_has(&review->old_warnings, key_of(arena, charge));
    charge->severity = UD_WARNING;
    charge->code = "not-migrated";
    return !old && !ud_table_has(&review->cx->findings->allowed, ud_str_of(charge->code)) &&
           ud_claim_line(arena, review->migration, charge->at);
}

static void say_kept(struct ud_reviewer *reviewer, ud_finding *finding)
{
    struct review *review = (struct review *)reviewer;
    finding->message = ud_format(review->cx->arena, "%s; it is kept as it is", finding->message);
}

static void check_kept(struct ud_cx *cx, const struct ud_migration *migration,
                       const struct ud_target *target)
{
    struct ud_document kept = {.via = migration->via, .fragment = true};
    UD_EACH (struct ud_part *, part, migration->parts) {
        UD_PUSH(cx->arena, kept.parts, part);
        kept.at = ud_at(migration->parts.items[0]->source, 0);
    }
    struct ud_document *document = ud_document_copy(cx->arena, &kept);
    UD_EACH (struct ud_part *, part, document->parts) {
        ud_target_check_part(cx, target, document, part);
    }
    ud_target_check_document(cx, target, document);
}

void ud_try_kept_parts(struct ud_cx *cx, struct ud_migration *migration)
{
    struct review review = {{note_old, say_kept}, cx, migration, {0}};
    struct ud_reviewer *outer = cx->findings->reviewer;
    cx->findings->reviewer = &review.reviewer;
    check_kept(cx, migration, migration->from);
    review.reviewer.weigh = pass_new;
    check_kept(cx, migration, migration->to);
    cx->findings->reviewer = outer;
}

static void leave_out_refused(struct ud_cx *cx, struct ud_migration *migration,
                              struct ud_new_layout *layout)
{
    UD_EACH_AT (struct ud_new_part *, part, layout->parts) {
        if (part->from->generated) {
            continue;
        }
        struct ud_new_layout alone = *layout;
        alone.parts.items = part;
        alone.parts.count = 1;
        /* A manifest cannot hold such a part for a trial. */
        const char *reason = "it is not UTF-8";
        if (ud_utf8_find_invalid(part->content) == UD_NOT_FOUND) {
            reason = ud_allow_errors(cx->arena, &alone).obstacle.message;
        }
        if (reason) {
            part->left_out = true;
            ud_not_migrated(
                cx, migration, ud_at(part->from->source, 0),
                ud_format(cx->arena, "this part is written as %s, and left out of the manifest: %s",
                          part->file, reason),
                "correct that file, and add it to the manifest");
        }
    }
}

struct ud_node *ud_make_composable(struct ud_cx *cx, struct ud_migration *migration,
                                   struct ud_new_layout *layout, struct ud_place at)
{
    leave_out_refused(cx, migration, layout);
    struct ud_verdict verdict = ud_allow_errors(cx->arena, layout);
    if (verdict.obstacle.code) {
        ud_fatal(cx, at, UD_CODE("unsupported-input"), "the result would not compose: %s",
                 verdict.obstacle.message);
        ud_help(cx, "%s", verdict.obstacle.help);
        return NULL;
    }
    UD_EACH (const char *, code, layout->allow) {
        ud_not_migrated(cx, migration, at,
                        ud_format(cx->arena,
                                  "the result has the error \"%s\", which the manifest allows",
                                  code),
                        "remove it from \"allow\" to see the error, and correct the part");
    }
    return verdict.values;
}
