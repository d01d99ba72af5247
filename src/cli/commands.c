#include "commands.h"

#include "print.h"

#include <stdint.h>
#include <string.h>

#define STRAY_WORD                                                                                 \
    "an argument is neither a command nor a flag's; give parts with --pre, --node-config or "      \
    "--post, and a mode as --gzip=MODE"

static ud_status plan(ud_result **out, const struct cli_args *args)
{
    return ud_layout_plan(out, args->layout);
}

static ud_status check(ud_result **out, const struct cli_args *args)
{
    if (args->file_count > 0 && !args->plan) {
        return ud_check(out, args->layout, args->files, args->file_count);
    }
    if (args->file_count == 0 && args->plan) {
        return ud_check_plan(out, args->layout, &(ud_input){.name = args->plan});
    }
    return cli_refuse_files(args);
}

static ud_status inspect(ud_result **out, const struct cli_args *args)
{
    return ud_inspect(out, args->layout, args->files);
}

static ud_status extract(ud_result **out, const struct cli_args *args)
{
    if (!args->out_dir) {
        return cli_refuse_files(args);
    }
    return ud_extract(out, args->layout, args->files, args->out_dir, args->force);
}

static ud_status migrate(ud_result **out, const struct cli_args *args)
{
    if (!args->to || !args->out_dir) {
        return cli_refuse_files(args);
    }
    return ud_migrate(out, args->layout, args->files, args->to, args->out_dir, args->force);
}

static ud_status explain(ud_result **out, const struct cli_args *args)
{
    if (args->file_count == 1 && !args->has_layout) {
        return ud_explain(out, args->layout, args->files);
    }
    if (args->file_count == 0 && args->has_layout) {
        return ud_layout_explain(out, args->layout, args->values);
    }
    return cli_refuse_files(args);
}

static ud_status diff(ud_result **out, const struct cli_args *args)
{
    if (args->file_count == 2 && !args->plan) {
        return ud_diff(out, args->layout, &args->files[0], &args->files[1]);
    }
    if (args->file_count == 0 && args->plan) {
        return ud_diff_plan(out, args->layout, &(ud_input){.name = args->plan});
    }
    return cli_refuse_files(args);
}

static ud_status templates(ud_result **out, const struct cli_args *args)
{
    return ud_list_templates(out, args->layout, args->files[0].name);
}

const struct cli_command cli_commands[] = {
    {CLI_COMPOSE, "", cli_compose, 0, 0, STRAY_WORD, "[LAYOUT] [VALUES] [OUTPUT]",
     "compose user data"},
    {CLI_PLAN, "plan", plan, 0, 0, STRAY_WORD, "[LAYOUT]",
     "check a layout; list its parts and values"},
    {CLI_CHECK, "check", check, 0, SIZE_MAX, "check takes files and folders, or --plan",
     "PATH... | --plan F", "find and check user data in files and folders"},
    {CLI_INSPECT, "inspect", inspect, 1, 1, "inspect takes one file", "FILE",
     "list the parts of finished user data"},
    {CLI_EXTRACT, "extract", extract, 1, 1, "extract takes one file and --out-dir",
     "FILE --out-dir D", "write its parts, and a manifest"},
    {CLI_MIGRATE, "migrate", migrate, 1, 1, "migrate takes one file, --to and --out-dir",
     "FILE --to TARGET", "turn old user data into a manifest in --out-dir"},
    {CLI_EXPLAIN, "explain", explain, 0, 1, "explain takes one file, or a layout",
     "FILE | LAYOUT [VALUES]", "what the node will do, in boot order"},
    {CLI_DIFF, "diff", diff, 0, 2, "diff takes two files, or --plan", "A B | --plan F",
     "compare two documents, part by part"},
    {CLI_TERRAFORM, "terraform", cli_terraform, 0, 0, STRAY_WORD, "[LAYOUT] [OUTPUT]",
     "speak the protocol of data \"external\""},
    {CLI_TEMPLATES, "templates", templates, 0, 1, "templates takes one name, or none", "[NAME]",
     "list the ready-made parts and their inputs"},
    {CLI_HELP, "help", cli_help, 0, 1, "help takes one command, or none", "[COMMAND]",
     "print this, or the flags of one command"},
    {0},
};

const struct cli_command *cli_command_named(const char *name)
{
    for (const struct cli_command *command = cli_commands + 1; command->name; command++) {
        if (strcmp(name, command->name) == 0) {
            return command;
        }
    }
    return NULL;
}

/* Any other word may be a secret that lost its flag, and is not shown. */
ud_status cli_refuse_misspelt(const char *word)
{
    const char *names[sizeof cli_commands / sizeof *cli_commands];
    size_t count = 0;
    for (const struct cli_command *command = cli_commands + 1; command->name; command++) {
        names[count++] = command->name;
    }
    const char *near = ud_nearest_word(word, names, count);
    if (!near) {
        return UD_OK;
    }
    return cli_usage("there is no command %.*s; did you mean %s?", cli_name_size(word), word, near);
}

ud_status cli_refuse_files(const struct cli_args *args)
{
    return cli_usage("%s", args->command->wrong_files);
}
