#include "ops/migrate/migrate.h"

#include "finding/suggest.h"
#include "tree/record.h"
#include "unpack/documents.h"
#include "unpack/review.h"

/* The names of the targets that can be left, or moved to, as a list for a sentence. */
static const char *target_names(struct ud_arena *arena, bool successors)
{
    struct ud_buf names = {.arena = arena};
    for (size_t i = 0; ud_targets[i]; i++) {
        if (successors ? ud_targets[i]->successor != NULL : ud_targets[i]->read_settings != NULL) {
            ud_buf_separate(&names, "|");
            ud_buf_puts(&names, ud_targets[i]->name);
        }
    }
    return ud_word_list(arena, ud_buf_str(&names).data);
}

static bool find_targets(struct ud_cx *cx, struct ud_migration *migration,
                         const struct ud_request *request, const struct ud_target *named)
{
    migration->from = named;
    for (size_t i = 0; ud_targets[i] && !migration->from; i++) {
        if (ud_targets[i]->read_settings) {
            migration->from = ud_targets[i];
        }
    }
    migration->to = ud_target_named(ud_str_of(request->to));
    if (!migration->to || !migration->to->successor) {
        ud_fail(cx, UD_USAGE, ud_place_named(cx->arena, "--to"), UD_CODE("usage"),
                "user data cannot be migrated to this target");
        ud_help(cx, "give %s", target_names(cx->arena, true));
    } else if (!migration->from || !migration->from->read_settings) {
        ud_fail(cx, UD_USAGE, ud_place_named(cx->arena, "--target"), UD_CODE("usage"),
                "this names what the user data is for now, which can only be %s",
                target_names(cx->arena, false));
        ud_help(cx, "remove it; --to names the new target");
    } else if (ud_str_of(request->directory).size == 0) {
        ud_fail(cx, UD_USAGE, (struct ud_place){0}, UD_CODE("cannot-write"),
                "no directory is given for the result");
        ud_help(cx, "name one with --out-dir");
    }
    return !ud_failed(cx);
}

/* The end of the report. */
static ud_str notes_on(struct ud_arena *arena, const struct ud_migration *migration,
                       const struct ud_node *values)
{
    struct ud_buf out = {.arena = arena};
    UD_EACH_VALUE (name, values) {
        ud_buf_printf(&out, "%s%s",
                      out.size ? ", " : "Composing needs these values: ", name->text.data);
    }
    ud_buf_separate(&out, ".\n");
    if (!migration->joins) {
        ud_buf_puts(&out, "The old user data did not join the node by itself, so the manifest "
                          "names no cluster.\n");
    }
    size_t left = migration->reported.count;
    if (left > 0) {
        ud_buf_printf(&out, "%zu line%s need%s your attention; see the warnings.\n", left,
                      ud_plural(left), ud_text_if(left == 1, "s"));
    } else {
        ud_buf_puts(&out, "Nothing is left to do by hand.\n");
    }
    return ud_buf_str(&out);
}

static const struct ud_unpacked *unpack(struct ud_cx *cx, const ud_input *input,
                                        const struct ud_settings *settings)
{
    enum { LARGEST = 1024 * 1024 };
    /* Whether unmarked text is a script is for the reader of the old system to say, and what
     * an editor put before the text is not carried over. */
    ud_table_add(cx->arena, &cx->findings->allowed, UD_STR("bad-start"));
    ud_table_add(cx->arena, &cx->findings->allowed, UD_STR("unmarked-part"));
    const struct ud_unpacked *data = ud_unpack_input(cx, input, settings);
    if (data && data->hosted && data->hosted->fullest) {
        struct ud_review review;
        ud_review_start(&review, cx, data->hosted, data->hosted->fullest);
        data = ud_unpack_hosted(cx, data->hosted, review.source, settings);
        ud_review_end(&review);
    }
    if (data && ud_str_is_blank(data->text->text)) {
        ud_fatal(cx, data->document->at, UD_CODE("unsupported-input"),
                 "this is empty, so there is nothing to migrate");
        ud_help(cx, "give the user data that the nodes boot from today");
        return NULL;
    }
    if (data && data->text->text.size + data->inflated > LARGEST) {
        ud_limit(cx, data->document->at, "1 MiB of user data to migrate");
        return NULL;
    }
    return data;
}

static void migrate(ud_result *result, const void *arguments)
{
    const struct ud_request *request = arguments;
    struct ud_cx *cx = &result->cx;
    struct ud_settings settings = ud_settings_apply(result, request->options);
    struct ud_migration migration = {0};
    if (!find_targets(cx, &migration, request, settings.target)) {
        return;
    }
    settings.target = migration.from;
    const struct ud_unpacked *data = unpack(cx, request->input, &settings);
    if (!data) {
        return;
    }
    migration.via = data->document->via;
    migration.from->read_settings(cx, &migration, ud_mark_document(cx, &migration, data));
    if (ud_failed(cx)) {
        return;
    }
    UD_EACH (struct ud_part *, part, migration.parts) {
        ud_unmark_part(cx, &migration, part);
    }
    ud_try_kept_parts(cx, &migration);
    ud_try_settings(cx, &migration);
    struct ud_new_layout layout = ud_new_layout_of(cx, &migration, true);
    struct ud_node *values = ud_make_composable(cx, &migration, &layout, data->document->at);
    if (!ud_failed(cx)) {
        ud_write_layout(result, request, &layout, "written",
                        notes_on(cx->arena, &migration, values),
                        ud_record(cx->arena, UD_REC_TEXT("target", migration.to->name),
                                  UD_REC_NODE("files", NULL), UD_REC_NODE("values", values)));
    }
}

ud_status ud_migrate(ud_result **out, const ud_layout *options, const ud_input *input,
                     const char *to, const char *directory, int overwrite)
{
    return ud_result_run(out, migrate,
                         &(struct ud_request){options, input, .to = to, .directory = directory,
                                              .overwrite = overwrite != 0});
}
