/* The one table of commands and flags, which both parsing and --help read. */
#ifndef UD_CLI_FLAGS_H
#define UD_CLI_FLAGS_H

#include "args.h"

#include <stdio.h>

struct cli_command_row {
    enum cli_command command;
    const char *name; /* "" for compose */
    const char *usage;
    const char *summary;
};

enum cli_action {
    CLI_SET_OPTION, /* `which` is a ud_option */
    CLI_ADD_FILE,   /* a ud_slot */
    CLI_ADD_VALUE,  /* a ud_slot */
    CLI_SET_PART,   /* a ud_part_option */
    CLI_SET_MANIFEST,
    CLI_VALUE_TEXT,
    CLI_VALUE_FILE,
    CLI_VALUE_ENV,
    CLI_VALUES_FILE,
    CLI_OUTPUT,
    CLI_OUT_DIR,
    CLI_GOLDEN,
    CLI_UPDATE,
    CLI_FORCE,
    CLI_PLAN_FILE,
    CLI_FORMAT,
    CLI_HELP,
    CLI_VERSION,
};

struct cli_flag {
    const char *group;
    const char *name;
    /* What its argument is called; NULL for a switch. */
    const char *argument;
    /* What it means with no argument. One that has both takes its argument only after "=". */
    const char *bare;
    unsigned commands;
    enum cli_action action;
    int which;
    const char *summary;
};

/* A row without a name ends each. */
extern const struct cli_command_row cli_commands[];
extern const struct cli_flag cli_flags[];

void cli_print_help(enum cli_command command);
/* The targets, as "a, b, c". */
void cli_print_targets(FILE *stream);

#endif
