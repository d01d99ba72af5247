/* The one table of commands. Each that is more than a call of the library is in commands/. */
#ifndef UD_CLI_COMMANDS_H
#define UD_CLI_COMMANDS_H

#include "args.h"

/* Bits, so that a flag can name the commands that take it. */
enum {
    CLI_COMPOSE = 1 << 0,
    CLI_PLAN = 1 << 1,
    CLI_CHECK = 1 << 2,
    CLI_INSPECT = 1 << 3,
    CLI_EXTRACT = 1 << 4,
    CLI_EXPLAIN = 1 << 5,
    CLI_DIFF = 1 << 6,
    CLI_TERRAFORM = 1 << 7,
    CLI_HELP = 1 << 8,
    CLI_TEMPLATES = 1 << 9,
    CLI_MIGRATE = 1 << 10,
    CLI_EVERY = (1 << 11) - 1,
    /* These write user data, and print their findings themselves. */
    CLI_WRITING = CLI_COMPOSE | CLI_TERRAFORM,
};

/* Gives the exit status. The caller prints the report of `*out`, if that is set, and frees it. */
typedef ud_status cli_run(ud_result **out, const struct cli_args *args);
cli_run cli_compose, cli_terraform, cli_help;

struct cli_command {
    unsigned bit;
    const char *name;
    cli_run *run;
    size_t least_files;
    size_t most_files;
    const char *wrong_files; /* the message for another count */
    const char *usage;
    const char *summary;
};

/* The first row, named "", composes. A row without a name ends it. */
extern const struct cli_command cli_commands[];

/* NULL if there is none. */
const struct cli_command *cli_command_named(const char *name);
/* Reports `word` if it is a slip away from a command's name. UD_OK if it is not. */
ud_status cli_refuse_misspelt(const char *word);
ud_status cli_refuse_files(const struct cli_args *args);

/* For a command that composes: compares with the golden file, and writes files. */
ud_status cli_deliver_files(const struct cli_args *args, ud_result *result);
void cli_print_help(const struct cli_command *command);

#endif
