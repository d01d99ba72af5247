/* All that the command asks of the operating system beyond the C library. The file for each
 * system holds main(), which makes the standard streams binary and the arguments UTF-8. */
#ifndef UD_CLI_CONSOLE_H
#define UD_CLI_CONSOLE_H

#include <stdbool.h>
#include <stdio.h>

int cli_main(int argc, char **argv);

bool cli_is_terminal(FILE *stream);
/* Whether it is a terminal that understands ANSI colours. */
bool cli_takes_colour(FILE *stream);

#endif
