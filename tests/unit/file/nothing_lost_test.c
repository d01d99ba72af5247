/* What the public interface promises a careless caller. */
#include "support.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static const ud_input script = {"script", "#!/bin/sh\n", 10};

Test(null, an_out_pointer_is_needed)
{
    cr_expect_eq(ud_layout_new(NULL), UD_USAGE);
    cr_expect_eq(ud_values_new(NULL), UD_USAGE);
    cr_expect_eq(ud_layout_plan(NULL, NULL), UD_USAGE);
    cr_expect_eq(ud_layout_check_parts(NULL, NULL), UD_USAGE);
    cr_expect_eq(ud_layout_render(NULL, NULL, NULL), UD_USAGE);
    cr_expect_eq(ud_layout_explain(NULL, NULL, NULL), UD_USAGE);
    cr_expect_eq(ud_check(NULL, NULL, &script, 1), UD_USAGE);
    cr_expect_eq(ud_inspect(NULL, NULL, &script), UD_USAGE);
    cr_expect_eq(ud_extract(NULL, NULL, &script, "unused", 0), UD_USAGE);
    cr_expect_eq(ud_explain(NULL, NULL, &script), UD_USAGE);
    cr_expect_eq(ud_diff(NULL, NULL, &script, &script), UD_USAGE);
    cr_expect_eq(ud_diff_plan(NULL, NULL, &script), UD_USAGE);
    cr_expect_eq(ud_result_json(NULL, NULL), UD_USAGE);
    ud_result_sha256(NULL, NULL);
}

static void expect_usage(ud_status status, ud_result **result)
{
    cr_expect_eq(status, UD_USAGE);
    cr_expect_eq(ud_result_finding_count(*result), 1);
    ud_result_free(*result);
}

Test(null, an_input_is_needed)
{
    const ud_input *const inputs[] = {NULL, &(ud_input){0}};
    ud_result *result = NULL;
    for (size_t i = 0; i < UD_COUNT(inputs); i++) {
        expect_usage(ud_check(&result, NULL, inputs[i], 1), &result);
        expect_usage(ud_inspect(&result, NULL, inputs[i]), &result);
        expect_usage(ud_extract(&result, NULL, inputs[i], "unused", 0), &result);
        expect_usage(ud_explain(&result, NULL, inputs[i]), &result);
        expect_usage(ud_diff(&result, NULL, inputs[i], &script), &result);
        expect_usage(ud_diff(&result, NULL, &script, inputs[i]), &result);
        expect_usage(ud_diff_plan(&result, NULL, inputs[i]), &result);
    }
    expect_usage(ud_check(&result, NULL, NULL, 3), &result);
    expect_usage(ud_extract(&result, NULL, &script, NULL, 0), &result);
}

/* Either the handles or the text is NULL. */
static void expect_setters_refuse(ud_layout *layout, ud_values *values, const char *text)
{
    cr_expect_eq(ud_layout_set(layout, UD_OPTION_GROUP, text), UD_USAGE);
    cr_expect_eq(ud_layout_set_manifest_file(layout, text), UD_USAGE);
    cr_expect_eq(ud_layout_set_manifest_text(layout, "a", text, 1), UD_USAGE);
    cr_expect_eq(ud_layout_add_file(layout, UD_SLOT_PRE, text), UD_USAGE);
    cr_expect_eq(ud_layout_add_text(layout, UD_SLOT_PRE, "a", text, 1), UD_USAGE);
    cr_expect_eq(ud_layout_add_value(layout, UD_SLOT_PRE, text), UD_USAGE);
    cr_expect_eq(ud_layout_set_part(layout, UD_PART_NAME, text), UD_USAGE);
    cr_expect_eq(ud_values_set(values, text, "a", 1), UD_USAGE);
    cr_expect_eq(ud_values_set(values, "a", text, 1), UD_USAGE);
    cr_expect_eq(ud_values_set_file(values, text, "a"), UD_USAGE);
    cr_expect_eq(ud_values_set_file(values, "a", text), UD_USAGE);
    cr_expect_eq(ud_values_set_env(values, text, "a"), UD_USAGE);
    cr_expect_eq(ud_values_set_env(values, "a", text), UD_USAGE);
    cr_expect_eq(ud_values_add_file(values, text), UD_USAGE);
    cr_expect_eq(ud_values_add_text(values, "a", text, 1), UD_USAGE);
}

Test(null, a_handle_and_a_text_are_needed_unless_the_text_is_empty)
{
    ud_layout *layout = NULL;
    ud_values *values = NULL;
    cr_assert(ud_layout_new(&layout) == UD_OK && ud_values_new(&values) == UD_OK);
    cr_expect_eq(ud_layout_add_text(layout, UD_SLOT_PRE, NULL, NULL, 0), UD_OK);
    cr_expect_eq(ud_values_set(values, "a", NULL, 0), UD_OK);
    expect_setters_refuse(layout, values, NULL);
    expect_setters_refuse(NULL, NULL, "a");
    cr_expect_eq(ud_is_utf8(NULL, 1), 0);
    ud_layout_free(layout);
    ud_values_free(values);
}

Test(null, no_result_has_nothing)
{
    const char *json = "";
    cr_expect_eq(ud_result_json(&json, NULL), UD_USAGE);
    cr_expect_eq(ud_result_select_group(NULL, 0), UD_USAGE);
    cr_expect_eq(ud_result_write(NULL, "unused"), UD_USAGE);
    cr_expect_eq(ud_result_write_groups(NULL, "unused"), UD_USAGE);
    cr_expect_eq(ud_result_golden(NULL, "unused", 1), UD_USAGE);
    cr_expect(!json && !ud_result_finding(NULL, 0) && !ud_result_report(NULL)[0]);
    cr_expect(!ud_result_value_name(NULL, 0) && !ud_result_value_is_optional(NULL, 0));
    cr_expect(!ud_result_layout_sha256(NULL) && !ud_result_group_name(NULL, 0));
    cr_expect(!ud_result_data(NULL, UD_FORM_TEXT, NULL) && !ud_result_part_count(NULL));
    cr_expect(!ud_result_part_slot(NULL, 0) && !ud_result_part_type(NULL, 0));
    cr_expect(!ud_result_part_name(NULL, 0) && !ud_result_part_merge_type(NULL, 0));
    cr_expect(!ud_result_part_text(NULL, 0) && !ud_result_part_size(NULL, 0));
}

Test(nothing_lost, a_result_spares_its_input_and_the_callers_signal_mask)
{
    char path[] = "/tmp/udcompose-test-XXXXXX";
    int fd = mkstemp(path);
    cr_assert_eq(write(fd, script.data, script.size), (ssize_t)script.size);
    close(fd);
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, SIGHUP);
    sigprocmask(SIG_SETMASK, &mask, NULL);

    ud_result *result = NULL;
    cr_assert_eq(ud_inspect(&result, NULL, &(ud_input){.name = path}), UD_OK);
    cr_expect_eq(ud_result_write(result, NULL), UD_USAGE);
    cr_expect_eq(ud_result_check_path(result, NULL), UD_OK);
    cr_expect_eq(ud_result_check_path(result, "no-such-folder/unused"), UD_OK);
    cr_expect_eq(ud_result_write(result, "/dev/null"), UD_OK);
    expect_usage(ud_result_write(result, path), &result);

    sigprocmask(SIG_SETMASK, NULL, &mask);
    cr_expect(sigismember(&mask, SIGHUP) && !sigismember(&mask, SIGTERM));
    unlink(path);
}
