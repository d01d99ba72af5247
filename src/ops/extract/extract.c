#include "base/utf8.h"
#include "ops/new_layout.h"
#include "tree/placeholder.h"
#include "tree/record.h"
#include "unpack/documents.h"
#include "unpack/review.h"

/* What composing the manifest gives. */
enum outcome { SAME_BYTES, OTHER_BYTES, NOT_COMPARED, UNFILLED, REFUSED };

static enum outcome complete_layout(struct ud_cx *cx, struct ud_new_layout *layout,
                                    const struct ud_unpacked *data)
{
    const struct ud_hosted *hosted = data->hosted;
    if (hosted && (hosted->alternatives.count > 0 || hosted->fragment)) {
        ud_warning(cx, ud_hosted_place(hosted), UD_CODE("not-adopted"),
                   "this may not be all of the user data: %s",
                   hosted->alternatives.count > 0 ? "one branch of each condition is extracted"
                                                  : "more may be added to it");
        ud_help(cx, "for the whole, extract it from a Terraform plan or the launch template");
    }
    if (hosted && hosted->pending && ud_str_contains(data->text->text, UD_PLACEHOLDER_OPEN)) {
        return UNFILLED;
    }
    /* A manifest can name a file that is not UTF-8, but cannot hold it for the trial. */
    bool embeddable = true;
    UD_EACH_AT (const struct ud_new_part *, part, layout->parts) {
        embeddable &= ud_utf8_find_invalid(part->content) == UD_NOT_FOUND;
    }
    if (!embeddable) {
        UD_PUSH(cx->arena, layout->allow, "not-text");
    }
    struct ud_verdict verdict = ud_allow_errors(cx->arena, layout);
    if (verdict.obstacle.code) {
        layout->allow.count = 0;
        ud_warning(cx, data->document->at, UD_CODE("not-adopted"),
                   "the parts are extracted, but the error \"%s\" stops them from composing",
                   verdict.obstacle.code);
        ud_help(cx, "run udcompose plan -f on the manifest to see it, and fix the part");
        return REFUSED;
    }
    if (!embeddable) {
        return NOT_COMPARED;
    }
    return verdict.same_bytes ? SAME_BYTES : OTHER_BYTES;
}

/* Adds the end of the report to `notes`, and gives the fields. */
static struct ud_node *describe(struct ud_buf *notes, const struct ud_new_layout *layout,
                                enum outcome outcome)
{
    static const char *const verdicts[] = {
        [SAME_BYTES] = "Composing the manifest gives the same bytes.\n",
        [OTHER_BYTES] = "Composing the manifest gives the same parts in other bytes, so switching "
                        "to it replaces nodes once.\n",
        [NOT_COMPARED] = "A part is not UTF-8; udcompose diff tells whether composing the manifest "
                         "gives the same bytes.\n",
        [UNFILLED] =
            "Each expression is now a placeholder; udcompose plan -f on the manifest lists "
            "them, and says which need another filter.\n",
        [REFUSED] = "",
    };
    struct ud_arena *arena = notes->arena;
    ud_buf_puts(notes, verdicts[outcome]);
    struct ud_node *allowed = ud_list_new(arena);
    UD_EACH (const char *, code, layout->allow) {
        ud_buf_printf(notes, "The manifest allows the error \"%s\", which this user data has.\n",
                      code);
        ud_list_add(arena, allowed, ud_cstring_new(arena, code));
    }
    struct ud_node *same = NULL;
    if (outcome != NOT_COMPARED && outcome != UNFILLED) {
        same = ud_bool_new(arena, outcome == SAME_BYTES);
    }
    return ud_record(arena, UD_REC_INT("part_count", layout->parts.count),
                     UD_REC_NODE("files", NULL), UD_REC_NODE("allow", allowed),
                     UD_REC_NODE("same_bytes", same));
}

static void extract(ud_result *result, const void *arguments)
{
    const struct ud_request *request = arguments;
    struct ud_cx *cx = &result->cx;
    struct ud_settings settings = ud_settings_apply(result, request->options);
    if (ud_str_of(request->directory).size == 0) {
        ud_fail(cx, UD_USAGE, (struct ud_place){0}, UD_CODE("cannot-write"),
                "no directory is given to extract into");
        ud_help(cx, "name one with --out-dir");
        return;
    }
    const struct ud_unpacked *data = ud_unpack_input(cx, request->input, &settings);
    if (!data) {
        return;
    }
    struct ud_new_layout layout = ud_adopt(cx, data);
    struct ud_buf notes = {.arena = cx->arena};
    struct ud_node *fields = describe(&notes, &layout, complete_layout(cx, &layout, data));
    ud_list_unpacked(cx, fields, data);
    ud_write_layout(result, request, &layout, "extracted", ud_buf_str(&notes), fields);
}

ud_status ud_extract(ud_result **out, const ud_layout *options, const ud_input *input,
                     const char *directory, int overwrite)
{
    return ud_result_run(
        out, extract,
        &(struct ud_request){options, input, .directory = directory, .overwrite = overwrite != 0});
}
