#include "support.h"

#include <udcompose/udcompose.h>

#define NODE_CONFIG "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n"

static ud_layout *layout;
static ud_values *values;
static ud_result *result;

static void start(void)
{
    cr_assert_eq(ud_layout_new(&layout), UD_OK);
    cr_assert_eq(ud_values_new(&values), UD_OK);
}

static void finish(void)
{
    ud_result_free(result);
    ud_values_free(values);
    ud_layout_free(layout);
    result = NULL;
}

TestSuite(render, .init = start, .fini = finish);

static const char *findings(void)
{
    return summary_of(ud_result_finding(result, 0), ud_result_finding_count(result));
}

/* The filled text of a layout of one part, or else its findings. */
static const char *filled(const char *part, const char *values_text)
{
    finish();
    start();
    ud_layout_add_text(layout, UD_SLOT_PRE, "part", part, strlen(part));
    ud_values_add_text(values, "values", values_text, strlen(values_text));
    return ud_layout_render(&result, layout, values) == UD_OK ? ud_result_part_text(result, 0)
                                                              : findings();
}

/* The same for text under a key whose content no schema judges. */
static const char *free_form(const char *yaml, const char *values_text)
{
    const char *head = "#cloud-config\nversion:";
    const char *text = filled(ud_format(test_cx()->arena, "%s%s", head, yaml), values_text);
    return strncmp(text, head, strlen(head)) == 0 ? text + strlen(head) : text;
}

Test(render, empty_deferred_content_keeps_its_part)
{
    ud_layout_add_value(layout, UD_SLOT_POST, "motd");
    ud_layout_set_part(layout, UD_PART_TYPE, "text/x-shellscript");
    ud_values_set(values, "motd", "", 0);
    cr_assert_eq(ud_layout_render(&result, layout, values), UD_OK);
    cr_expect_eq(ud_result_part_count(result), 1);
    expect_text(ud_result_part_text(result, 0), "#!/bin/sh\n");
}

Test(render, deferred_content_cannot_retype_its_part)
{
    ud_layout_add_value(layout, UD_SLOT_POST, "setup");
    ud_layout_set_part(layout, UD_PART_TYPE, "text/x-shellscript");
    ud_values_set(values, "setup", "#include\nx\n", strlen("#include\nx\n"));
    cr_expect_eq(ud_layout_render(&result, layout, values), UD_INVALID);
    expect_text(findings(), "1:1 error unsafe-value");
    cr_expect_null(ud_result_data(result, UD_FORM_OUTPUT, NULL));
}

Test(render, a_result_outlives_its_layout_and_values)
{
    ud_layout_add_text(layout, UD_SLOT_PRE, "a", "#!/bin/sh\n<ud:x>", 16);
    ud_layout_set_part(layout, UD_PART_NAME, "a.sh");
    ud_values_set(values, "x", "true", 4);
    ud_values_set(values, "spare", "1", 1);
    cr_assert_eq(ud_layout_render(&result, layout, values), UD_OK);
    ud_layout_free(layout);
    ud_values_free(values);
    layout = NULL;
    values = NULL;
    expect_text(ud_result_part_name(result, 0), "a.sh");
    expect_text(ud_result_part_text(result, 0), "#!/bin/sh\n'true'");
    expect_text(ud_result_finding(result, 0)->file, "<values>");
}

Test(render, misuse_is_a_status)
{
    cr_expect_eq(ud_layout_set(layout, UD_OPTION_TARGET, "al3"), UD_USAGE);
    cr_expect_eq(ud_layout_set(layout, (ud_option)99, "x"), UD_USAGE);
    cr_expect_eq(ud_layout_set_part(layout, UD_PART_NAME, "a"), UD_USAGE);
    cr_expect_eq(ud_values_set(values, "1a", "", 0), UD_USAGE);
    cr_expect_eq(ud_result_write(NULL, "x"), UD_USAGE);
    cr_expect_eq(ud_result_part_count(NULL), 0);
}

Test(render, a_scalar_stays_plain_only_where_every_reader_agrees)
{
    expect_text(free_form(" <ud:x> # why\n", "x: web-1"), " web-1 # why\n");
    expect_text(free_form(" <ud:x>\n", "x: 1.30"), " \"1.30\"\n");
    expect_text(free_form(" <ud:x>\n", "x: y"), " \"y\"\n");
    expect_text(free_form(" <ud:x>\n", "x: 22:22"), " \"22:22\"\n");
    expect_text(free_form(" <ud:x>\n", "x: 'a: é'"), " \"a: \\u00e9\"\n");
    expect_text(free_form(" [<ud:x>, b]\n", "x: a,c"), " [\"a,c\", b]\n");
    expect_text(free_form(" &n 'it''s <ud:x>'\n", "x: up"), " &n \"it's up\"\n");
}

Test(render, a_block_stays_a_block_where_it_can)
{
    const char *block = " | # why\n   one\n\n     <ud:x>\n   last\nmigrate: 1\n";
    expect_text(free_form(block, "x: \"a\\n\\nb: c\""),
                " | # why\n   one\n\n     a\n\n   b: c\n   last\nmigrate: 1\n");
    expect_text(free_form(" |\n  <ud:x>\nmigrate: 1\n", "x: ' a'"), " \" a\\n\"\nmigrate: 1\n");
}

Test(render, typed_filters_write_bare_values)
{
    expect_text(free_form(" [<ud:n|int>, '<ud:b|bool>', <ud:m|json>]",
                          "{n: '7', b: True, m: {v: 1.30, mode: 0755, no: null}}"),
                " [7, true, {\"v\": 1.30, \"mode\": \"0755\", \"no\": null}]");
    expect_text(free_form(" <ud:n|int>", "n: 0755"), "2:10 error wrong-value-type");
    expect_text(free_form(" a<ud:n|int>", "n: 1"), "2:11 error bad-placeholder");
    expect_text(free_form(" <ud:m|json|base64>", "m: [1]"), " WzFd");
}

Test(render, optional_removes_the_entry_that_it_is_the_whole_of)
{
    expect_text(free_form("\n  a: <ud:x|optional> # gone\n  b: 1\n", ""), "\n  b: 1\n");
    expect_text(free_form("\n- a: <ud:x|optional>\n  b: 1\n", ""), "\n- \n  b: 1\n");
    expect_text(free_form("\n- <ud:x|optional>\n- <ud:x|optional>\n", ""), "\n  []\n");
    expect_text(free_form("\n  a: <ud:x|optional>\n", "x: null"), "\n  {}\n");
    expect_text(free_form(" [<ud:x|optional>, a, <ud:x|optional>, <ud:x|optional>]", ""), " [a]");
    expect_text(free_form(" a<ud:x|optional>", ""), " a");
}

Test(render, json_stays_json)
{
    expect_text(filled("{\"apiVersion\": \"node.eks.aws/v1alpha1\", \"kind\": \"NodeConfig\", "
                       "\"spec\": {\"cluster\": {\"id\": \"\\u003cud:x\\u003e\", "
                       "\"name\": \"<ud:no|optional>\"}}}",
                       "x: 😀"),
                "{\"apiVersion\": \"node.eks.aws/v1alpha1\", \"kind\": \"NodeConfig\", "
                "\"spec\": {\"cluster\": {\"id\": \"\\ud83d\\ude00\"}}}");
}

#define CONTAINERD NODE_CONFIG "spec:\n  containerd:\n    config: |\n      "

Test(render, a_value_is_text_inside_containerds_toml)
{
    expect_text(filled(CONTAINERD
                       "a.\"<ud:x>\" = [<ud:n|int>, '<ud:n>', \"\"\"<ud:x>\"\"\"] # <ud:c>\n",
                       "{x: a'b\"c, n: 5}"),
                CONTAINERD "a.\"a'b\\\"c\" = [5, '5', \"\"\"a'b\\\"c\"\"\"] # <ud:c>\n");
    expect_text(filled(CONTAINERD "root = '<ud:x>'\n", "x: a'b"), "6:15 error unsafe-value");
}

Test(render, keys_comments_and_escapes)
{
    expect_text(free_form(" {<ud:x>: 1}", ""), "2:11 error bad-placeholder");
    expect_text(free_form(" <ud::x> # <ud:oops\n", ""), " <ud:x> # <ud:oops\n");
    expect_text(free_form(" <ud:x>", "x: <ud:y>"), " <ud:y>");
    expect_text(free_form(" <ud:x y>", ""), "2:10 error bad-placeholder");
    expect_text(free_form(" <ud:x|base46>", ""), "2:16 error unknown-filter");
}

Test(render, a_command_is_quoted_for_the_shell_and_an_argument_is_not)
{
    expect_text(filled("#cloud-config\nruncmd:\n- echo <ud:x>\n- [echo, <ud:x>]\n", "x: a b"),
                "#cloud-config\nruncmd:\n- echo 'a b'\n- [echo, a b]\n");
    expect_text(filled("#cloud-config\nruncmd:\n- &c echo <ud:x>\nhostname: *c\n", "x: a"),
                "4:1 error unsafe-placeholder");
}

Test(render, a_quote_cannot_open_in_one_command_and_hold_a_value_in_the_next)
{
    expect_text(
        filled("#cloud-config\nruncmd:\n- cat <<E\n- a=<ud:x>\n- E\n- echo <ud:x>\n", "x: a"),
        "4:5 error unsafe-placeholder");
    expect_text(filled("#cloud-config\nruncmd:\n- if true; then\n- echo <ud:x>\n- fi\n", "x: a"),
                "#cloud-config\nruncmd:\n- if true; then\n- echo 'a'\n- fi\n");
}

Test(render, a_value_cannot_open_a_jinja_tag)
{
    expect_text(filled("## template: jinja\n#!/bin/sh\necho <ud:x|sh>\n", "x: '{{ a }}'"),
                "3:6 error unsafe-value");
}

Test(render, a_tag_never_eats_a_value)
{
    expect_text(free_form(" <ud:x>", "x: !Passw0rd"), "1:13 error syntax");
    cr_expect_null(ud_result_finding(result, 0)->excerpt);
}

Test(render, optional_cannot_remove_an_anchor_or_an_explicit_key)
{
    expect_text(free_form(" [&a <ud:x|optional>, *a]", ""), "2:14 error bad-placeholder");
    expect_text(free_form("\n  ? a\n  : <ud:x|optional>\n", ""), "4:5 error bad-placeholder");
}

Test(render, another_interpreter_needs_a_filter)
{
    expect_text(filled("#!/usr/bin/python3\nx = <ud:x>\n", "x: a"), "2:5 error unsafe-placeholder");
    expect_text(filled("#!/usr/bin/python3\nx = <ud:x|json>\n", "x: a"),
                "#!/usr/bin/python3\nx = \"a\"\n");
}

Test(render, a_late_finding_points_at_the_layout_and_names_the_value)
{
    expect_text(filled(NODE_CONFIG
                       "spec:\n  instance:\n    localStorage:\n      strategy: <ud:s>\n",
                       "s: RAID-secret"),
                "6:17 error unknown-value");
    const ud_finding *finding = ud_result_finding(result, 0);
    expect_text(finding->excerpt, "      strategy: <ud:s>");
    cr_expect(strstr(finding->message, "the value \"s\"") && !strstr(finding->message, "secret"));
}
