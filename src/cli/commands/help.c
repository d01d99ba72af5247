#include "commands.h"
#include "flags.h"
#include "print.h"

#include <stdio.h>
#include <string.h>

static void print_flag(const struct cli_flag *flag)
{
    int width = printf("  %s", flag->name);
    if (flag->argument) {
        width += printf(flag->bare ? "[=%s]" : " %s", flag->argument);
    }
    printf("%*s%s\n", 28 - width, "", flag->summary);
}

/* The completions read this text. */
void cli_print_help(const struct cli_command *command)
{
    unsigned shown = command->bit == CLI_COMPOSE ? CLI_EVERY : command->bit;
    printf("Usage:\n");
    for (const struct cli_command *row = cli_commands; row->name; row++) {
        if (row->bit & shown) {
            int width =
                printf("  udcompose %s%s%s", row->name, row->name[0] ? " " : "", row->usage);
            /* The completions take two spaces for the start of the summary. */
            printf("%*s%s\n", 45 - width, "", row->summary);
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
    printf("\nTargets: %s", ud_target_name(0));
    for (size_t i = 1; ud_target_name(i); i++) {
        printf(", %s", ud_target_name(i));
    }
    printf("\nComposing is for %s unless a target is named. The file - is standard input.\n"
           "Exit status: 0 fine; 1 an error in the input; 2 usage; 3 a file could not be read or\n"
           "written; 4 other bytes than the golden file or the other document; 5 out of memory.\n",
           ud_default_target_name());
}

ud_status cli_help(ud_result **out, const struct cli_args *args)
{
    *out = NULL;
    const struct cli_command *command = cli_commands;
    const char *name = args->files[0].name;
    if (name && strcmp(name, "compose") != 0) {
        command = cli_command_named(name);
    }
    if (command) {
        cli_print_help(command);
        return UD_OK;
    }
    if (cli_refuse_misspelt(name) == UD_OK) {
        cli_usage("there is no such command");
    }
    return UD_USAGE;
}
