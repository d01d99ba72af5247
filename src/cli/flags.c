#include "flags.h"

#include <string.h>

enum {
    ALL = 0xFF,
    LAYOUT = CLI_COMPOSE | CLI_PLAN | CLI_EXPLAIN | CLI_TERRAFORM,
    VALUES = CLI_COMPOSE | CLI_EXPLAIN | CLI_TERRAFORM,
    WRITING = CLI_COMPOSE | CLI_TERRAFORM,
    REPORTING = ALL & ~WRITING,
};

const struct cli_command_row cli_commands[] = {
    {CLI_COMPOSE, "", "[LAYOUT] [VALUES] [OUTPUT]", "compose user data"},
    {CLI_PLAN, "plan", "[LAYOUT]", "check a layout; list its parts and values"},
    {CLI_CHECK, "check", "FILE...", "check single parts, or finished user data"},
    {CLI_INSPECT, "inspect", "FILE", "list the parts of finished user data"},
    {CLI_EXTRACT, "extract", "FILE --out-dir D", "write its parts, and a manifest"},
    {CLI_EXPLAIN, "explain", "FILE | LAYOUT [VALUES]", "what the node will do, in boot order"},
    {CLI_DIFF, "diff", "A B | --plan F", "compare two documents, part by part"},
    {CLI_TERRAFORM, "terraform", "[LAYOUT] [OUTPUT]", "speak the protocol of data \"external\""},
    {0},
};

// clang-format off
const struct cli_flag cli_flags[] = {
    {"Layout", "--pre", "F", NULL, LAYOUT, CLI_ADD_FILE, UD_SLOT_PRE,
     "add a part before the NodeConfigs"},
    {"Layout", "--node-config", "F", NULL, LAYOUT, CLI_ADD_FILE, UD_SLOT_NODE_CONFIG,
     "add a NodeConfig"},
    {"Layout", "--post", "F", NULL, LAYOUT, CLI_ADD_FILE, UD_SLOT_POST,
     "add a part after them (it still runs before the kubelet)"},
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
     "its rule for merging cloud-config"},
    {"Layout", "--literal", NULL, "true", LAYOUT, CLI_SET_PART, UD_PART_LITERAL,
     "take it as it is: no placeholders, no cleaning"},
    {"Layout", "--sensitive", NULL, "true", LAYOUT, CLI_SET_PART, UD_PART_SENSITIVE,
     "never show its text in a finding"},
    {"Layout", "-f", "MANIFEST", NULL, LAYOUT, CLI_SET_MANIFEST, 0,
     "read the layout from a YAML or JSON file"},
    {"Layout", "--group", "NAME", NULL, LAYOUT, CLI_SET_OPTION, UD_OPTION_GROUP,
     "only this group of the manifest"},
    {"Layout", "--cluster", "F", NULL, LAYOUT, CLI_SET_OPTION, UD_OPTION_CLUSTER_FILE,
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
     "one argument of the bootstrap (al2, windows, oke)"},

    {"Values", "--set", "NAME=TEXT", NULL, VALUES, CLI_VALUE_TEXT, 0, "a value; later ones win"},
    {"Values", "--set-file", "NAME=F", NULL, VALUES, CLI_VALUE_FILE, 0,
     "a value with the exact bytes of a file"},
    {"Values", "--set-env", "NAME=VAR", NULL, VALUES, CLI_VALUE_ENV, 0,
     "a value from the environment"},
    {"Values", "--values", "F", NULL, VALUES, CLI_VALUES_FILE, 0, "a JSON or YAML map of values"},

    {"Output", "-o", "F", NULL, WRITING, CLI_OUTPUT, 0, "write this file, not standard output"},
    {"Output", "--out-dir", "D", NULL, WRITING | CLI_EXTRACT, CLI_OUT_DIR, 0,
     "write a file for each group, or each extracted part"},
    {"Output", "--gzip", "MODE", "whole", LAYOUT, CLI_SET_OPTION, UD_OPTION_GZIP,
     "whole (the default), parts, auto or none"},
    {"Output", "--base64", NULL, "true", LAYOUT, CLI_SET_OPTION, UD_OPTION_BASE64,
     "encode the output"},
    {"Output", "--boundary", "B", NULL, LAYOUT, CLI_SET_OPTION, UD_OPTION_BOUNDARY,
     "the MIME boundary"},
    {"Output", "--max-size", "BYTES", NULL, LAYOUT | CLI_CHECK | CLI_INSPECT, CLI_SET_OPTION,
     UD_OPTION_MAX_SIZE, "the size limit, in place of the target's; 0: none"},
    {"Output", "--golden", "F", NULL, WRITING, CLI_GOLDEN, 0,
     "compare the output with F; exit 4 if it differs"},
    {"Output", "--update", NULL, "", WRITING, CLI_UPDATE, 0, "rewrite the golden file"},
    {"Output", "--force", NULL, "", CLI_EXTRACT, CLI_FORCE, 0, "overwrite files"},
    {"Output", "--json", NULL, "json", REPORTING, CLI_FORMAT, 0, "print one JSON object"},
    {"Output", "--format", "FORMAT", NULL, REPORTING, CLI_FORMAT, 0,
     "text, json, github or sarif"},

    {"General", "--plan", "F", NULL, CLI_DIFF, CLI_PLAN_FILE, 0,
     "compare within the output of terraform show -json"},
    {"General", "--target", "TARGET", NULL, ALL, CLI_SET_OPTION, UD_OPTION_TARGET,
     "who reads the document (composing: al2023)"},
    {"General", "--via", "VIA", NULL, ALL, CLI_SET_OPTION, UD_OPTION_VIA,
     "self, eks-managed or karpenter"},
    {"General", "--strict", NULL, "true", ALL, CLI_SET_OPTION, UD_OPTION_STRICT,
     "fail on warnings too"},
    {"General", "--allow", "CODE", NULL, ALL, CLI_SET_OPTION, UD_OPTION_ALLOW,
     "lift the findings with this code"},
    {"General", "--help", NULL, "", ALL, CLI_HELP, 0, "print this"},
    {"General", "--version", NULL, "", ALL, CLI_VERSION, 0,
     "print the version, and those behind the checks"},
    {0},
};
// clang-format on

void cli_print_targets(FILE *stream)
{
    for (size_t i = 0; ud_target_name(i); i++) {
        (void)fprintf(stream, "%s%s", i ? ", " : "", ud_target_name(i));
    }
}

static void print_flag(const struct cli_flag *flag)
{
    int width = printf("  %s", flag->name);
    if (flag->argument) {
        width += printf(flag->bare ? "[=%s]" : " %s", flag->argument);
    }
    printf("%*s%s\n", 28 - width, "", flag->summary);
}

void cli_print_help(enum cli_command command)
{
    unsigned shown = command == CLI_COMPOSE ? ALL : (unsigned)command;
    printf("Usage:\n");
    for (const struct cli_command_row *row = cli_commands; row->name; row++) {
        if (row->command & shown) {
            int width =
                printf("  udcompose %s%s%s", row->name, row->name[0] ? " " : "", row->usage);
            printf("%*s%s\n", 44 - width, "", row->summary);
        }
    }
    const char *group = "";
    for (const struct cli_flag *flag = cli_flags; flag->name; flag++) {
        if (flag->commands & shown) {
            if (strcmp(group, flag->group) != 0) {
                printf("\n%s:\n", group = flag->group);
            }
            print_flag(flag);
        }
    }
    printf("\nTargets: ");
    cli_print_targets(stdout);
    printf("\nThe file - is standard input.\n"
           "Exit status: 0 fine; 1 an error in the input; 2 usage; 3 a file could not be read or\n"
           "written; 4 other bytes than the golden file or the other document; 5 out of memory.\n");
}
