/* The protocol of Terraform's data "external": a JSON map of strings in, and one out. */
#ifndef UD_CLI_TERRAFORM_H
#define UD_CLI_TERRAFORM_H

#include "args.h"

enum cli_operation { CLI_RENDER, CLI_PLAN_ONLY, CLI_CHECK_PARTS };

/* Adds a query to the layout and values of `args`, and may set `*operation`.
 * Prints what is wrong. */
ud_status cli_query_apply(const struct cli_args *args, enum cli_operation *operation,
                          const char *query, size_t size);
/* Prints all of the answer to standard output, or nothing. */
ud_status cli_print_answer(ud_result *result, enum cli_operation operation);

#endif
