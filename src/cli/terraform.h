/* The protocol of Terraform's data "external": a JSON map of strings in, and one out. */
#ifndef UD_CLI_TERRAFORM_H
#define UD_CLI_TERRAFORM_H

#include "args.h"

enum cli_operation { CLI_RENDER, CLI_PLAN_ONLY, CLI_CHECK_PARTS };

/* Adds a query to the layout and values of `args`. Prints what is wrong. */
ud_status cli_query_apply(struct cli_args *args, enum cli_operation *operation, const char *query,
                          size_t size);
/* Reads the query from standard input, and prints the result. */
ud_status cli_terraform(struct cli_args *args);

#endif
