/* The result of data "external": one JSON map of strings. */
#ifndef UD_CLI_ANSWER_H
#define UD_CLI_ANSWER_H

#include "terraform.h"

/* Prints all of it to standard output, or nothing. */
ud_status cli_print_answer(ud_result *result, enum cli_operation operation);

#endif
