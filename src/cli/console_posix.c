#include "console.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool cli_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) == 1;
}

bool cli_takes_colour(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return cli_is_terminal(stream) && !(terminal && strcmp(terminal, "dumb") == 0);
}

int main(int argc, char **argv)
{
    /* A closed pipe or a file size limit then fails the write, which is reported. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    return cli_main(argc, argv);
}
