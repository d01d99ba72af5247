/* Printing findings, for people and for CI. Text and annotations stop at 100, errors before
 * warnings, and then count the rest; SARIF has them all. */
#ifndef UD_CLI_PRINT_H
#define UD_CLI_PRINT_H

#include "args.h"

#if defined(__MINGW32__) && !defined(__clang__)
#define CLI_PRINTF(index, first) __attribute__((format(gnu_printf, index, first)))
#else
#define CLI_PRINTF(index, first) __attribute__((format(printf, index, first)))
#endif

/* An error of the command itself, in the form of a finding. Returns `status`. */
ud_status cli_fail(ud_status status, const char *code, const char *help, const char *format, ...)
    CLI_PRINTF(4, 5);
#define cli_usage(...) cli_fail(UD_USAGE, "usage", "see udcompose --help", __VA_ARGS__)

enum { CLI_LONGEST_NAME = 40 };
/* How much of `word` looks like the name of a flag or a command, and so can be shown. */
int cli_name_size(const char *word);

/* To standard error. Terraform rewraps each line that is not indented, so `boxed` indents. */
void cli_print_findings(const ud_result *result, bool boxed);
/* Prints a result in the format that `args` asks for, after a run that gave `status`. */
ud_status cli_report(const struct cli_args *args, ud_result *result, ud_status status);
/* To standard output, as SARIF 2.1.0. */
ud_status cli_print_sarif(const ud_result *result);

#endif
