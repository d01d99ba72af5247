#include "flags.h"

#include "commands.h"

#define MEMBER(name) (int)offsetof(struct cli_args, name)

enum {
    ALL = CLI_EVERY & ~CLI_HELP,
    LAYOUT = CLI_COMPOSE | CLI_PLAN | CLI_EXPLAIN | CLI_TERRAFORM,
    VALUES = CLI_COMPOSE | CLI_EXPLAIN | CLI_TERRAFORM,
    READING = CLI_CHECK | CLI_INSPECT | CLI_EXTRACT | CLI_MIGRATE | CLI_EXPLAIN | CLI_DIFF,
    REPORTING = ALL & ~CLI_WRITING,
};

// clang-format off
const struct cli_flag cli_flags[] = {
    {"Layout", "--pre", "F", NULL, LAYOUT, CLI_ADD_FILE, UD_SLOT_PRE,
     "add a part before the node's configuration"},
    {"Layout", "--node-config", "F", NULL, LAYOUT, CLI_ADD_FILE, UD_SLOT_NODE_CONFIG,
     "add a part that configures the node"},
    {"Layout", "--post", "F", NULL, LAYOUT, CLI_ADD_FILE, UD_SLOT_POST,
     "add a part after it (it still runs before the kubelet)"},
    {"Layout", "--pre-value", "NAME", NULL, LAYOUT, CLI_ADD_VALUE, UD_SLOT_PRE,
     "as --pre, with a value as the whole content"},
    {"Layout", "--node-config-value", "NAME", NULL, LAYOUT, CLI_ADD_VALUE, UD_SLOT_NODE_CONFIG,
     "as --node-config, with a value as the whole content"},
    {"Layout", "--post-value", "NAME", NULL, LAYOUT, CLI_ADD_VALUE, UD_SLOT_POST,
     "as --post, with a value as the whole content"},
    {"Layout", "--type", "T", NULL, LAYOUT, CLI_SET_PART, UD_PART_TYPE,
     "the MIME type of the part just before"},
    {"Layout", "--name", "N", NULL, LAYOUT, CLI_SET_PART, UD_PART_NAME, "its file name"},
    {"Layout", "--merge-type", "M", NULL, LAYOUT, CLI_SET_PART, UD_PART_MERGE_TYPE,
     "its rule for merging with earlier parts"},
    {"Layout", "--literal", NULL, "true", LAYOUT, CLI_SET_PART, UD_PART_LITERAL,
     "take it as it is: no placeholders, no cleaning"},
    {"Layout", "--sensitive", NULL, "true", LAYOUT, CLI_SET_PART, UD_PART_SENSITIVE,
     "never show its text in a finding"},
    {"Layout", "--offload", "URL", NULL, LAYOUT, CLI_SET_PART, UD_PART_OFFLOAD,
     "have the node fetch that script from s3://BUCKET/PREFIX"},
    {"Layout", "-f", "MANIFEST", NULL, LAYOUT, CLI_SET_MANIFEST, 0,
     "read the layout from a YAML or JSON file"},
    {"Layout", "--group", "NAME", NULL, LAYOUT, CLI_SET_OPTION, UD_OPTION_GROUP,
     "only this group of the manifest"},
    {"Layout", "--cluster", "F", NULL, LAYOUT | CLI_CHECK, CLI_SET_OPTION, UD_OPTION_CLUSTER_FILE,
     "the JSON of aws eks describe-cluster"},
    {"Layout", "--cluster-name", "NAME", NULL, LAYOUT, CLI_SET_OPTION, UD_OPTION_CLUSTER_NAME,
     "the cluster's name"},
    {"Layout", "--cluster-endpoint", "URL", NULL, LAYOUT, CLI_SET_OPTION,
     UD_OPTION_CLUSTER_ENDPOINT, "its API server"},
    {"Layout", "--cluster-ca", "BASE64", NULL, LAYOUT, CLI_SET_OPTION, UD_OPTION_CLUSTER_CA,
     "its certificate authority"},
    {"Layout", "--cluster-cidr", "CIDR", NULL, LAYOUT, CLI_SET_OPTION, UD_OPTION_CLUSTER_CIDR,
     "its service CIDR"},
    {"Layout", "--bootstrap-arg", "ARG", NULL, LAYOUT, CLI_SET_OPTION, UD_OPTION_BOOTSTRAP_ARG,
     "one argument of the target's bootstrap script"},

    {"Values", "--set", "NAME=TEXT", NULL, VALUES, CLI_VALUE_TEXT, 0, "a value; later ones win"},
    {"Values", "--set-file", "NAME=F", NULL, VALUES, CLI_VALUE_FILE, 0,
     "a value with the exact bytes of a file"},
    {"Values", "--set-env", "NAME=VAR", NULL, VALUES, CLI_VALUE_ENV, 0,
     "a value from the environment"},
    {"Values", "--values", "F", NULL, VALUES, CLI_VALUES_FILE, 0, "a JSON or YAML map of values"},

    {"Output", "-o", "F", NULL, CLI_WRITING, CLI_PATH, MEMBER(output),
     "write this file, not standard output"},
    {"Output", "--out-dir", "D", NULL, CLI_WRITING | CLI_EXTRACT | CLI_MIGRATE, CLI_PATH,
     MEMBER(out_dir), "write a file for each group, or for each part"},
    {"Output", "--to", "TARGET", NULL, CLI_MIGRATE, CLI_PATH, MEMBER(to),
     "the target to migrate to"},
    {"Output", "--into", "F", NULL, CLI_WRITING, CLI_PATH, MEMBER(into),
     "make it the userData of the EC2NodeClass in F"},
    {"Output", "--dry-run", NULL, "", CLI_WRITING, CLI_SWITCH, MEMBER(dry_run),
     "with --into: write nothing; exit 4 if F would change"},
    {"Output", "--objects-dir", "D", NULL, CLI_WRITING, CLI_PATH, MEMBER(objects_dir),
     "write the offloaded scripts, for you to upload"},
    {"Output", "--gzip", "MODE", "whole", LAYOUT, CLI_SET_OPTION, UD_OPTION_GZIP,
     "whole (the default), parts, auto or none"},
    {"Output", "--base64", NULL, "true", LAYOUT, CLI_SET_OPTION, UD_OPTION_BASE64,
     "encode the output"},
    {"Output", "--boundary", "B", NULL, LAYOUT, CLI_SET_OPTION, UD_OPTION_BOUNDARY,
     "the MIME boundary"},
    {"Output", "--max-size", "BYTES", NULL, LAYOUT | CLI_CHECK | CLI_INSPECT, CLI_SET_OPTION,
     UD_OPTION_MAX_SIZE, "the size limit, in place of the target's; 0: none"},
    {"Output", "--golden", "F", NULL, CLI_WRITING, CLI_PATH, MEMBER(golden),
     "compare the output with F; exit 4 if it differs"},
    {"Output", "--update", NULL, "", CLI_WRITING, CLI_SWITCH, MEMBER(update),
     "rewrite the golden file"},
    {"Output", "--force", NULL, "", CLI_EXTRACT | CLI_MIGRATE, CLI_SWITCH, MEMBER(force),
     "overwrite files"},
    {"Output", "--json", NULL, "json", REPORTING, CLI_FORMAT, 0, "print one JSON object"},
    {"Output", "--format", "FORMAT", NULL, REPORTING, CLI_FORMAT, 0,
     "text, json, github or sarif"},

    {"General", "--plan", "F", NULL, CLI_CHECK | CLI_DIFF, CLI_PATH, MEMBER(plan),
     "read the output of terraform show -json"},
    {"General", "--select", "NAME", NULL, READING | CLI_WRITING, CLI_SET_OPTION, UD_OPTION_SELECT,
     "one document of a host file, by its name or address"},
    {"General", "--target", "TARGET", NULL, ALL, CLI_SET_OPTION, UD_OPTION_TARGET,
     "who reads the document"},
    {"General", "--via", "VIA", NULL, ALL, CLI_SET_OPTION, UD_OPTION_VIA,
     "self, eks-managed or karpenter"},
    {"General", "--kubernetes-version", "V", NULL, ALL, CLI_SET_OPTION,
     UD_OPTION_KUBERNETES_VERSION, "the release that the nodes run, such as 1.33"},
    {"General", "--strict", NULL, "true", ALL, CLI_SET_OPTION, UD_OPTION_STRICT,
     "fail on warnings too"},
    {"General", "--allow", "CODE", NULL, ALL, CLI_SET_OPTION, UD_OPTION_ALLOW,
     "suppress the findings with this code"},
    {"General", "--help", NULL, "", CLI_EVERY, CLI_SWITCH, MEMBER(help), "print this"},
    {"General", "--version", NULL, "", CLI_EVERY, CLI_SWITCH, MEMBER(version),
     "print the version, and those behind the checks"},
    {0},
};
// clang-format on

const char *cli_nearest_flag(const char *name)
{
    const char *names[sizeof cli_flags / sizeof *cli_flags];
    size_t count = 0;
    for (; cli_flags[count].name; count++) {
        names[count] = cli_flags[count].name;
    }
    return ud_nearest_word(name, names, count);
}
