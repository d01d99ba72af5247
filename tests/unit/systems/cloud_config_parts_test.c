#include "support.h"

#include "systems/cloud_init/cloud_config.h"
#include "systems/cloud_init/scripts/deeds.h"

#define CONFIG "#cloud-config\n"
#define APPEND CONFIG "merge_how: list(append)+dict(no_replace,recurse_list)+str()\n"
#define PATCH "#cloud-config-jsonp\n"
#define SCRIPT "#!/bin/sh\n"
#define DEFERRED ""

static struct ud_document document;

static struct ud_part *add(const char *text, const char *name)
{
    struct ud_part *part = ud_part_new(test_cx()->arena, test_source(text),
                                       text[0] ? "text/plain" : "text/cloud-config");
    part->name = name;
    part->deferred = !text[0];
    part->placeholders = true;
    ud_part_parse(test_cx(), part);
    UD_PUSH(test_cx()->arena, document.parts, part);
    return part;
}

static const char *findings_across(void)
{
    ud_cloud_init_check_parts(test_cx(), &document);
    return take_findings();
}

static const char *findings_of(const char *const *texts)
{
    document = (struct ud_document){0};
    while (*texts) {
        add(*texts++, NULL);
    }
    return findings_across();
}

#define EXPECT_PARTS(findings, ...)                                                                \
    expect_text(findings_of((const char *const[]){__VA_ARGS__, NULL}), findings)

static const char *merged(void)
{
    return json_of(ud_merge_cloud_configs(test_cx(), &document));
}

static const char *order_of(const struct ud_part_kind *kind)
{
    struct ud_pieces runs = ud_script_order(test_cx(), &document, kind);
    struct ud_buf names = {.arena = test_cx()->arena};
    for (size_t i = 0; i < runs.list.count; i++) {
        ud_buf_printf(&names, "%s%s", ud_text_if(i > 0, " "), runs.list.items[i].name);
    }
    return ud_buf_str(&names).data;
}

Test(cloud_config_parts, a_replaced_list_or_map_is_a_warning)
{
    const char *replaced = "2:1 warning replaced-setting";
    EXPECT_PARTS(replaced, CONFIG "a: [1]", CONFIG "a: [2]");
    EXPECT_PARTS(replaced, CONFIG "a: {b: 1}", CONFIG "a: {c: 2}");
    EXPECT_PARTS(replaced, APPEND "a: [1]", CONFIG "a: [2]");
    EXPECT_PARTS(replaced, CONFIG "a: [1]", CONFIG "a: [2]\nmerge_how: dict(recurse_list)+list()");
    EXPECT_PARTS(replaced, CONFIG "a: [1]", CONFIG "a: [2]\nmerge_how: list(append)+dict(replace)");
    EXPECT_PARTS(replaced, CONFIG "a: [1]", CONFIG "a: [<ud:b>]");
}

Test(cloud_config_parts, a_merge_that_loses_nothing_or_is_meant_is_silent)
{
    EXPECT_PARTS("", CONFIG "a: [1]", APPEND "a: [2]");
    EXPECT_PARTS("", CONFIG "a: [1]\nb: []\nc: {d: 1}", CONFIG "a: [0, 1]\nb: [2]\nc: {d: 2}");
    EXPECT_PARTS("", CONFIG "a: 1", CONFIG "a: 2");
    EXPECT_PARTS("", CONFIG "a: true", APPEND "a: yes");
    EXPECT_PARTS("", CONFIG "a: [1]", CONFIG "a: [2]\nmerge_how: dict(replace)");
    EXPECT_PARTS("", CONFIG "a: [1]\nlaunch-index: 0", CONFIG "a: [2]\nlaunch-index: 1");
    EXPECT_PARTS("", CONFIG "a: [1]", CONFIG "a: <ud:b|json>");
    EXPECT_PARTS("", CONFIG "a: [1]", DEFERRED, CONFIG "a: [2]");
}

Test(cloud_config_parts, a_setting_that_the_rule_ignores_is_a_warning)
{
    const char *ignored = "3:1 warning ignored-setting";
    EXPECT_PARTS(ignored, CONFIG "a: [1]", CONFIG "merge_how: list(append)+dict()\na: [2]");
    EXPECT_PARTS(ignored, CONFIG "a: one", APPEND "a: two");
    EXPECT_PARTS("3:5 warning ignored-setting", CONFIG "a: {b: 1}", APPEND "a: {b: 2, c: 3}");
    expect_text(merged(), "{\"a\": {\"b\": 1, \"c\": 3}}");
}

Test(cloud_config_parts, a_part_that_fails_halfway_leaves_no_trace)
{
    EXPECT_PARTS("4:1 error merge-fails", CONFIG "a: [1]\nb: text",
                 CONFIG "merge_how: list(append)+dict(recurse_list)+str(append)\na: [2]\nb: [3]");
    expect_text(merged(), "{\"a\": [1], \"b\": \"text\"}");
    EXPECT_PARTS("3:1 error patch-no-match", CONFIG "a: [1]",
                 PATCH "[{\"op\": \"remove\", \"path\": \"/a/0\"},\n"
                       "{\"op\": \"add\", \"path\": \"/b/-\", \"value\": 2}]");
    expect_text(merged(), "{\"a\": [1]}");
}

Test(cloud_config_parts, a_patch_may_rely_on_what_is_not_known_yet)
{
    const char *patch = PATCH "[{\"op\": \"add\", \"path\": \"/a/b/-\", \"value\": 2}]";
    EXPECT_PARTS("", DEFERRED, patch);
    EXPECT_PARTS("", "#include\nhttps://example.com/a", patch);
    EXPECT_PARTS("", CONFIG "a: {b: <ud:c|json>}", patch);
}

Test(cloud_config_parts, a_patch_that_doubles_itself_meets_the_limit)
{
    struct ud_buf patch = {.arena = test_cx()->arena};
    ud_buf_puts(&patch, PATCH "[");
    for (int i = 0; i < 40; i++) {
        ud_buf_printf(&patch, "%s{\"op\": \"copy\", \"from\": \"/a\", \"path\": \"/a/-\"}",
                      ud_text_if(i > 0, ","));
    }
    ud_buf_puts(&patch, "]");
    add(CONFIG "a: [1]", NULL);
    add(ud_buf_str(&patch).data, NULL);
    cr_expect(strstr(findings_across(), "error limit"));
}

Test(cloud_config_parts, merging_leaves_the_parts_as_they_were)
{
    const struct ud_part *first = add(CONFIG "a: &list [1]\nb: *list", NULL);
    add(APPEND "a: [2]", NULL);
    expect_text(merged(), "{\"a\": [1, 2], \"b\": [1]}");
    expect_text(json_of(ud_part_map(first)), "{\"a\": [1], \"b\": [1]}");
}

Test(cloud_config_parts, names_that_reorder_scripts)
{
    add(SCRIPT, "2.sh");
    add(SCRIPT, "10.sh");
    add(CONFIG "runcmd: [a]", "z.yaml");
    add(SCRIPT, NULL);
    add(SCRIPT, "z/y x.sh");
    expect_text(order_of(&ud_kind_script), "10.sh 2.sh part-004 runcmd z_yx.sh");
    expect_text(findings_across(), "1:1 warning script-order");
}

Test(cloud_config_parts, names_that_overwrite_scripts)
{
    add(SCRIPT "a", NULL);
    const struct ud_part *winner = add(SCRIPT "b", "part-001!");
    expect_text(findings_across(), "1:1 error script-overwritten");
    struct ud_pieces runs = ud_script_order(test_cx(), &document, &ud_kind_script);
    cr_assert_eq(runs.list.count, 1);
    cr_expect_eq(runs.list.items[0].part, winner);

    document = (struct ud_document){0};
    add(SCRIPT, "runcmd");
    expect_text(findings_across(), "");
    add(CONFIG "runcmd: [a]", NULL);
    expect_text(findings_across(), "1:1 error script-overwritten");
}

Test(cloud_config_parts, archive_entries_are_numbered_and_boothooks_keep_their_order)
{
    add("#cloud-boothook\n" SCRIPT, "z");
    const struct ud_part *archive = add("#cloud-config-archive\n['a: b', '#!/bin/sh']", NULL);
    add("## template: jinja\n" SCRIPT, NULL);
    add("#cloud-boothook\n" SCRIPT, "a");
    expect_text(order_of(&ud_kind_script), "part-003 part-004");
    expect_text(order_of(&ud_kind_boothook), "z a");
    cr_expect_eq(ud_script_order(test_cx(), &document, &ud_kind_script).list.items[0].origin,
                 archive);
    expect_text(findings_across(), "");
}

Test(cloud_config_parts, a_script_needs_a_name_that_can_be_a_file)
{
    const char *const names[] = {"***", "..", ud_format(test_cx()->arena, "%0256d", 0)};
    for (size_t i = 0; i < UD_COUNT(names); i++) {
        ud_cloud_init_check_part(test_cx(), &document, add(SCRIPT, names[i]), NULL);
        expect_text(take_findings(), "1:1 error bad-script-name");
        ud_cloud_init_check_part(test_cx(), &document, add(CONFIG "{}", names[i]), NULL);
        expect_text(take_findings(), "");
    }
    expect_text(order_of(&ud_kind_script), "");
}

Test(cloud_config_parts, a_file_may_be_finished_by_any_append_that_cloud_init_takes_for_true)
{
    add("#cloud-boothook\n" SCRIPT "echo '{\"a\":' > /a.json\n", NULL);
    ud_check_deeds(test_cx(), &document);
    expect_text(take_findings(), "3:6 warning written-file-syntax");

    add(CONFIG "write_files: [{path: /a.json, content: '1}', append: 'true'}]\n", NULL);
    ud_check_deeds(test_cx(), &document);
    expect_text(take_findings(), "");
}
