/* For the programs that run the command inside their own main(). */
#include "cli/console.h"

bool cli_is_terminal(FILE *stream)
{
    (void)stream;
    return false;
}

bool cli_takes_colour(FILE *stream)
{
    (void)stream;
    return false;
}
