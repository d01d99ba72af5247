/* diff: two finished documents. */
#include "ops/diff/compare.h"
#include "ops/request.h"
#include "unpack/documents.h"

static bool is_standard_input(const ud_input *input)
{
    return input && !input->data && ud_str_is(ud_str_of(input->name), "-");
}

static void diff(ud_result *result, const void *arguments)
{
    const struct ud_request *request = arguments;
    struct ud_cx *cx = &result->cx;
    struct ud_settings settings = ud_settings_apply(result, request->options);
    if (is_standard_input(request->input) && is_standard_input(request->after)) {
        ud_fail(cx, UD_USAGE, (struct ud_place){0}, UD_CODE("cannot-read"),
                "standard input can be only one of the two documents");
        ud_help(cx, "name a file for the other");
        return;
    }
    const struct ud_unpacked *before = ud_unpack_input(cx, request->input, &settings);
    const struct ud_unpacked *after = ud_unpack_input(cx, request->after, &settings);
    if (!before || !after) {
        return;
    }
    if (!ud_str_equal(before->bytes, after->bytes)) {
        ud_buf_printf(&result->report, "--- %s\n+++ %s\n", ud_unpacked_label(cx->arena, before),
                      ud_unpacked_label(cx->arena, after));
    }
    struct ud_comparison comparison = {.cx = cx, .before = before, .after = after};
    result->different = ud_compare(&comparison, &result->report);
    result->fields = comparison.fields;
    ud_list_unpacked(cx, result->fields, before);
    ud_list_unpacked(cx, result->fields, after);
}

ud_status ud_diff(ud_result **out, const ud_layout *options, const ud_input *before,
                  const ud_input *after)
{
    return ud_result_run(out, diff, &(struct ud_request){options, before, .after = after});
}
