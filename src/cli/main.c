#include "commands.h"
#include "console.h"
#include "print.h"

#include <errno.h>
#include <string.h>

static ud_status run(const struct cli_args *args, int argc)
{
    if (args->help) {
        cli_print_help(args->command);
        return UD_OK;
    }
    /* With no arguments the layout is empty; someone at a terminal wants to know what to type. */
    if (argc < 2 && cli_is_terminal(stdout)) {
        cli_print_help(args->command);
        return UD_USAGE;
    }
    if (args->version) {
        printf("udcompose %s\n%s", ud_version(), ud_schema_versions());
        return UD_OK;
    }
    ud_result *result = NULL;
    ud_status status = args->command->run(&result, args);
    if (result && cli_report(args, result, status) != UD_OK) {
        status = UD_NO_MEMORY;
    }
    ud_result_free(result);
    return status;
}

int cli_main(int argc, char **argv)
{
    /* Unbuffered, each piece of each finding would be a system call. */
    static char findings_buffer[BUFSIZ];
    (void)setvbuf(stderr, findings_buffer, _IOFBF, sizeof findings_buffer);

    struct cli_args args;
    ud_status status = cli_parse(&args, argc, argv);
    if (status == UD_OK) {
        status = run(&args, argc);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        status =
            cli_fail(UD_IO, "cannot-write", "check the disk, or the program that reads the pipe",
                     "cannot write to standard output: %s", strerror(errno));
    }
    if (status == UD_NO_MEMORY) {
        cli_fail(status, "no-memory", "free some, or make the input smaller", "out of memory");
    }
    cli_args_free(&args);
    (void)fflush(stderr);
    return (int)status;
}
