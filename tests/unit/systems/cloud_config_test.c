#include "support.h"

#include "systems/cloud_init/cloud_config.h"

#define CONFIG "#cloud-config\n"
#define ARCHIVE "#cloud-config-archive\n"
#define PATCH "#cloud-config-jsonp\n"
#define JINJA "## template: jinja\n"
#define FILE_WITH CONFIG "write_files:\n- path: /a\n  "

struct example {
    const char *text;
    const char *findings;
};

static struct ud_part *layout_part(const char *text, const char *type)
{
    struct ud_part *part = ud_part_new(test_cx()->arena, test_source(text), type);
    part->placeholders = true;
    return part;
}

static const char *findings_of(struct ud_part *part)
{
    ud_part_parse(test_cx(), part);
    ud_cloud_init_check_part(test_cx(), &(struct ud_document){0}, part, NULL);
    return take_findings();
}

static void expect_examples(const struct example *examples)
{
    for (; examples->text; examples++) {
        const char *found = findings_of(layout_part(examples->text, "text/plain"));
        cr_expect_str_eq(found, examples->findings, "%s\n     got: %s\nexpected: %s",
                         examples->text, found, examples->findings);
    }
}

#define EXPECT_EXAMPLES(...) expect_examples((const struct example[]){__VA_ARGS__, {0}})

Test(cloud_config, right_files_get_no_finding)
{
    static const char *const texts[] = {
        CONFIG "{}",
        CONFIG "runcmd:\n- echo done # it's the last one\n- echo a#b ${#x}\n- # a note\n- 'a: b'",
        CONFIG "runcmd:\n- echo \"it's\" #said so\n- echo \\\" # one \"quote\"",
        CONFIG "runcmd:\n- [find, /, -exec, rm, '{}', ;]\n- [cut, -d, '|', f]\n- [/opt/my app]",
        CONFIG "runcmd:\n- [curl, 'http://a/?b=1']\n- curl http://a/?b=1\n- [test, a, '=', b]",
        CONFIG "bootcmd:\n- \"a\tb\" #\ttabs\n- |\n  if a; then\n  \tb\n  fi\n",
        CONFIG "users: [default, {snapuser: a@example.com}, {name: b, sudo: null}]",
        CONFIG "users: default\ngroups: [a, {b: [c]}, {d: e}]",
        CONFIG "chpasswd: {users: [{name: a, type: RANDOM}, {name: b, password: c, type: text}]}",
        CONFIG "fs_setup: [{device: /dev/b, partition: 1}, {device: /dev/c, partition: auto}]",
        CONFIG "swap: {size: auto, maxsize: .5G}\nntp:\nresize_rootfs: noblock\nlocale: false",
        CONFIG "ssh_keys: {ed25519_private: a, rsa_certificate: b}",
        CONFIG "yum_repos: {a-b: {metalink: 'https://a/$basearch', gpgcheck: 0}}",
        CONFIG "cloud_final_modules: [scripts-user, [scripts-user, always]]",
        CONFIG "reporting: {a: {type: webhook, endpoint: 'http://a'}, b: {type: print}}",
        CONFIG "hostname: !!str 12\nversion: 2024-02-29",
        FILE_WITH "permissions: '644'\n  encoding: gzip\n  content: !!binary H4sIAAAA",
        FILE_WITH "permissions: 0o600\n  encoding: gz+b64\n  content: |\n    H4sI\n    AA==",
    };
    for (size_t i = 0; i < UD_COUNT(texts); i++) {
        EXPECT_EXAMPLES({texts[i], ""});
    }
}

Test(cloud_config, a_near_or_misplaced_key_is_an_error_and_a_far_one_a_warning)
{
    EXPECT_EXAMPLES({CONFIG "write-files: []", "2:1 error unknown-field"},
                    {CONFIG "package_updates: true", "2:1 error unknown-field"},
                    {FILE_WITH "runcmd: [a]", "4:3 error unknown-field"},
                    {CONFIG "ssh_keys: {rsa_privat: a}", "2:12 error unknown-field"},
                    {CONFIG "packages:\n- nginx: 1.2", "3:3 error wrong-type"},
                    {CONFIG "packages:\n- flatpak: [a]", "3:3 warning unknown-field"},
                    {CONFIG "repo_upgrade: all", "2:1 warning unknown-field"},
                    {CONFIG "cloud_init_modules: [selinux]", "2:22 warning unknown-value"},
                    {CONFIG "cloud_init_modules: [bootcmds]", "2:22 error unknown-value"});
}

Test(cloud_config, a_misnamed_or_shortened_key_is_an_error)
{
    EXPECT_EXAMPLES({FILE_WITH "group: a", "4:3 error unknown-field"},
                    {CONFIG "user: {name: a, home: /b}", "2:17 error unknown-field"},
                    {CONFIG "user: {name: a, authorized_keys: [b]}", "2:17 error unknown-field"},
                    {CONFIG "fs_setup: [{fstype: xfs}]", "2:13 error unknown-field"});
}

Test(cloud_config, a_plain_word_is_misplaced_only_beside_its_section)
{
    EXPECT_EXAMPLES({CONFIG "environment: {a: b}", "2:1 warning unknown-field"},
                    {CONFIG "network: {config: disabled}", "2:1 warning unknown-field"},
                    {CONFIG "ntp:\nservers: [a]", "3:1 error unknown-field"},
                    {CONFIG "preserve_sources_list: true", "2:1 error unknown-field"});
}

Test(cloud_config, forms_that_the_modules_take_against_the_schema_are_warnings)
{
    EXPECT_EXAMPLES(
        {CONFIG "mounts: [[swap, null]]", "2:17 warning wrong-type"},
        {CONFIG "users: [{name: a, ssh_authorized_keys: b}]", "2:40 warning wrong-type"},
        {CONFIG "packages:", "2:1 warning wrong-type"},
        {CONFIG "apt_preserve_sources_list: true", "2:1 warning deprecated"},
        {CONFIG "user: {name: a, sudo: false}", "2:17 warning deprecated"},
        {CONFIG "user: {name: a, sudo: true}", "2:23 error unknown-value"});
}

Test(cloud_config, constraints_are_errors_only_where_something_is_lost)
{
    EXPECT_EXAMPLES(
        {CONFIG "runcmd: []\napt: {}", "2:9 warning empty-setting; 3:6 warning empty-setting"},
        {CONFIG "ntp: {pools: [a, b, a]}", "2:21 warning repeated-item"},
        {CONFIG "ntp: {pools: ['a, b']}", "2:15 warning bad-format"},
        {CONFIG "phone_home: {url: example.com/a}", "2:19 warning bad-format"},
        {CONFIG "yum_repos: {a: {baseurl: 'http://a', gpg-key: b}}", "2:38 warning bad-format"},
        {CONFIG "ssh_genkeytypes: [dsa]", "2:19 warning deprecated"},
        {CONFIG "growpart: {mode: off}", "2:12 warning deprecated"},
        {CONFIG "growpart: {mode: on}", "2:12 warning deprecated; 2:18 error unknown-value"},
        {CONFIG "mounts: [[a, b, c, d, e, '0', '2']]", "2:10 error wrong-length"},
        {CONFIG "packages: [[a, b, c]]", "2:12 error wrong-length"},
        {CONFIG "swap: {size: 2Gi}", "2:14 error bad-format"},
        {CONFIG "power_state: {mode: halt, delay: soon}", "2:34 error unknown-value"},
        {CONFIG "user: {name: a, expiredate: never}", "2:29 warning bad-format"},
        {CONFIG "users: [{shell: sh}]", "2:9 warning missing-field"},
        {CONFIG "users: [{name: a, snapuser: b}]", "2:19 error conflicting-fields"},
        {CONFIG "yum_repos: {a: {name: b}}", "2:16 error missing-field"},
        {CONFIG "lxd: {bridge: {mode: new, mtu: -2}}", "2:32 error out-of-range"});
}

Test(cloud_config, commands_that_yaml_misreads)
{
    EXPECT_EXAMPLES(
        {CONFIG "bootcmd:\n- echo a: b", "3:3 error not-a-command"},
        {CONFIG "runcmd:\n- true", "3:3 error not-a-command"},
        {CONFIG "runcmd:\n- sed 's/a #b//' c", "3:7 warning shell-syntax; 3:12 error command-cut"},
        {CONFIG "runcmd:\n- - sh\n  - echo \"a #b\"", "4:13 error command-cut"},
        {CONFIG "runcmd:\n- echo '<ud:a> #b'", "3:8 warning shell-syntax; 3:16 error command-cut"},
        {CONFIG "runcmd:\n- echo build #42 > /a", "3:14 warning command-cut"},
        {CONFIG "runcmd:\n- ! grep a b", "3:5 error command-cut"},
        {CONFIG "runcmd: [[a, 0755]]", "2:14 error unquoted-text"},
        {CONFIG "runcmd: [[a, 1.10]]", "2:14 error unquoted-text"},
        {CONFIG "runcmd: [[a, 22:22]]", "2:14 error unquoted-text"},
        {CONFIG "runcmd: [[a, on]]", "2:14 error unquoted-text"},
        {CONFIG "runcmd: [[cd, ~]]", "2:15 error unquoted-text"},
        {CONFIG "runcmd: [[sleep, 5]]", "2:18 warning unquoted-text"},
        {CONFIG "runcmd: [[sleep, 0.5]]", "2:18 warning unquoted-text"},
        {CONFIG "runcmd: [[echo a]]", "2:11 warning quoted-command"},
        {CONFIG "runcmd: [[echo, a, '>', b]]", "2:20 warning quoted-command"});
}

Test(cloud_config, modes_and_encodings)
{
    EXPECT_EXAMPLES({FILE_WITH "permissions: 0755", "4:16 warning unquoted-mode"},
                    {FILE_WITH "owner: 1000:1000", "4:10 warning bad-format"},
                    {FILE_WITH "permissions: 493", "4:16 warning unquoted-mode"},
                    {FILE_WITH "permissions: 755", "4:16 error unquoted-mode"},
                    {FILE_WITH "permissions: 400", "4:16 error unquoted-mode"},
                    {FILE_WITH "permissions: u+x", "4:16 error bad-format"},
                    {FILE_WITH "permissions: 0689", "4:16 error bad-format"},
                    {FILE_WITH "encoding: b64\n  content: a = 1;", "5:12 warning wrong-encoding"},
                    {FILE_WITH "encoding: gzip\n  content: H4sI", "5:12 warning wrong-encoding"});
}

Test(cloud_config, what_the_loader_refuses)
{
    EXPECT_EXAMPLES({CONFIG "hostname: !Ref a", "2:11 error unloadable-yaml"},
                    {CONFIG "hostname: !!python/name a", "2:11 error unloadable-yaml"},
                    {CONFIG "runcmd: [[test, a, =, b]]", "2:20 error unloadable-yaml"},
                    {CONFIG "runcmd: [[curl, a?b]]", "2:17 error unloadable-yaml"},
                    {CONFIG "hostname:\ta", "2:10 error unloadable-yaml"},
                    {CONFIG "fqdn: 'a'\nhostname: b\t\n", "3:12 error unloadable-yaml"},
                    {CONFIG "version: 2023-02-29", "2:10 error unloadable-yaml"},
                    {CONFIG "version: {{ a }}", "2:11 error unloadable-yaml"},
                    {CONFIG "fqdn: a\n---\n", "3:1 error extra-document"},
                    {CONFIG "- a", "2:1 error wrong-type"},
                    {CONFIG "hostname:a", "2:1 error wrong-type"},
                    {CONFIG "# nothing\n", "1:1 warning empty-cloud-config"});
}

Test(cloud_config, a_repeated_key_is_an_error_unless_it_reads_as_an_alternative)
{
    EXPECT_EXAMPLES({CONFIG "# a\nfqdn: a\nfqdn: b", "4:1 error duplicate-key"},
                    {CONFIG "runcmd: [a]\n# more\nruncmd: [b]", "4:1 error duplicate-key"},
                    {CONFIG "swap:\n  size: 1G\n# or\n  size: 2G", "5:3 error duplicate-key"},
                    {CONFIG "fqdn: a\n# or\nfqdn: b", "4:1 warning duplicate-key"});
}

Test(cloud_config, nothing_is_raised_that_a_value_might_cure)
{
    EXPECT_EXAMPLES({CONFIG "<ud:all|json>", ""}, {CONFIG "merge_how: <ud:rule>", ""},
                    {CONFIG "runcmd: <ud:a|json>\nswap: {size: <ud:b>}", ""},
                    {CONFIG "runcmd: [<ud:a|json>, [b, <ud:c>]]", ""},
                    {CONFIG "user: {name: a, snapuser: <ud:b|optional>}", ""},
                    {FILE_WITH "permissions: <ud:a>\n  encoding: b64\n  content: <ud:b>", ""},
                    {ARCHIVE "- <ud:a>\n- {type: <ud:b>, content: c}", ""},
                    {PATCH "[{\"op\": \"<ud:a>\", \"path\": \"\"}]", ""},
                    {CONFIG "ssh_deletekeys: <ud:a>", "2:17 error wrong-type"});
}

Test(cloud_config, merge_rules_in_the_body)
{
    EXPECT_EXAMPLES(
        {CONFIG "merge_how: ' List( Append ) + dict(no-replace,) +'", ""},
        {CONFIG "merge_type: [[dict, recurse_list], [list, append]]", ""},
        {CONFIG "merge_how: dict ()", "2:12 error bad-merge-rule"},
        {CONFIG "merge_how: dict()+array()", "2:12 error bad-merge-rule"},
        {CONFIG "merge_how: [{name: dict}]", "2:13 error bad-merge-rule"},
        {CONFIG "merge_how: [dict()]", "2:13 error bad-merge-rule"},
        {CONFIG "merge_how: dict()+list(apend)", "2:12 error unknown-merge-option"},
        {CONFIG "merge_how: dict(deep)", "2:12 warning unknown-merge-option"},
        {CONFIG "merge_how: [{name: dict, settings: [deep]}]", "2:37 error unknown-merge-option"},
        {CONFIG "merge_how: [{name: list, settings: []}]", "2:1 error merge-discards-part"},
        {CONFIG "merge_how: dict()\nmerge_type: dict()", "3:1 warning ignored-setting"});
}

static const char *findings_with_rule(const char *text, const char *rule, bool deferred)
{
    struct ud_part *part = layout_part(text, deferred ? "text/cloud-config" : "text/plain");
    part->merge_type = rule;
    part->deferred = deferred;
    return findings_of(part);
}

Test(cloud_config, merge_rules_in_the_header)
{
    expect_text(findings_with_rule(CONFIG "fqdn: a", "list(append)", false),
                "1:1 error merge-discards-part");
    expect_text(findings_with_rule(CONFIG "merge_how: dict()", "list(append)", false), "");
    expect_text(findings_with_rule("", "list(append)", true), "");
    expect_text(findings_with_rule("", "list(append", true), "1:1 error bad-merge-rule");
    expect_text(findings_with_rule("#!/bin/sh", "list(append)", false), "");
    expect_text(findings_with_rule("#!/bin/sh", "append", false), "1:1 warning bad-merge-rule");
}

Test(cloud_config, jinja)
{
    EXPECT_EXAMPLES({JINJA CONFIG "hostname: {{ a }}\nswap: {size: {{ b }}G}", ""},
                    {JINJA CONFIG "{% if a %}\nb\n{% endif %}", ""},
                    {JINJA CONFIG "runcmd: [a]\n{{ more }}", ""},
                    {JINJA "#!/bin/sh\n{% raw %}${#a}{% endraw %}", ""},
                    {JINJA CONFIG "fqdn: {{ a }}\nruncmds: [b]", "4:1 error unknown-field"},
                    {JINJA "fqdn: {{ a }}", "2:1 error bad-jinja"},
                    {"\n" JINJA CONFIG "fqdn: a", "1:1 error bad-jinja"},
                    {JINJA "#!/bin/bash\necho {{ a }} ${#b[@]}", "3:15 error bad-jinja"},
                    {CONFIG JINJA "fqdn: a{{ b }}", "2:1 error jinja-not-rendered"});
    expect_text(findings_of(layout_part(JINJA CONFIG "fqdn: a{{ b }}", "text/cloud-config")),
                "1:1 error jinja-not-rendered");
    expect_text(findings_of(layout_part(JINJA CONFIG "fqdn: a", "text/cloud-config")),
                "1:1 warning jinja-not-rendered");
}

Test(cloud_config, archives)
{
    EXPECT_EXAMPLES(
        {ARCHIVE "- 'fqdn: a'\n- \"#!/bin/sh\\n\"\n- {type: a/b, content: c, filename: 1}", ""},
        {ARCHIVE "- content: |\n    fqdn: a\n    runcmds: [b]", "4:5 error unknown-field"},
        {ARCHIVE "- {content: 'fqdn: a', Merge-Type: str()}", "2:36 error merge-discards-part"},
        {ARCHIVE "- content: {fqdn: a}", "2:3 error bad-archive"},
        {ARCHIVE "- {type: cloud-config, content: a}", "2:10 error bad-archive"},
        {ARCHIVE "- {type: a/b, contents: a}", "2:3 error missing-field"},
        {ARCHIVE "- echo a", "2:3 warning skipped-entry"},
        {ARCHIVE "- {type: text/plain, content: '#!/bin/sh'}", "2:10 warning skipped-entry"},
        {ARCHIVE "- {type: application/node.eks.aws, content: a}", "2:10 error skipped-entry"},
        {ARCHIVE "- [a]", "2:3 error wrong-type"}, {ARCHIVE "fqdn: a", "2:1 error wrong-type"});
}

Test(cloud_config, patches)
{
    EXPECT_EXAMPLES({PATCH "[{\"op\": \"add\", \"path\": \"/a~1b\", \"value\": null}]", ""},
                    {PATCH "[{'op': 'remove'}]", "2:3 error syntax"},
                    {PATCH "[{\"op\": \"add\", \"path\": \"/a\"}]", "2:2 error bad-patch"},
                    {PATCH "[{\"op\": \"delete\", \"path\": \"/a\"}]", "2:9 error bad-patch"},
                    {PATCH "[{\"op\": \"remove\", \"path\": \"a\"}]", "2:27 error bad-patch"});
}

static bool looks_like_one(const char *text)
{
    return ud_looks_like_cloud_config(test_cx(), test_source(text));
}

Test(cloud_config, is_recognised_without_its_marker)
{
    cr_expect(looks_like_one("# cloud-config\nanything"));
    cr_expect(looks_like_one("#cloud_confg\n"));
    cr_expect(looks_like_one("---\n\"runcmd\":\n- a: b: c\n"));
    cr_expect(looks_like_one("repo_update: true\npackages: [a]\n"));
    cr_expect(looks_like_one("{\"packages\": [\"a\"]}"));
    cr_expect_not(looks_like_one("version: 1\npre: []\n"));
    cr_expect_not(looks_like_one("cat >a <<END\nruncmd:\n- a\nEND\n"));
    cr_expect_not(looks_like_one(""));
    expect_text(take_findings(), "");
}
