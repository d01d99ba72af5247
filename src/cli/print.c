#include "print.h"

#include "commands.h"
#include "console.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PRINTED = 100, LONGEST_MESSAGE = 1024 };

typedef void printer(const ud_finding *finding);

int cli_name_size(const char *word)
{
    size_t size = strspn(word, "-_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    return size < CLI_LONGEST_NAME ? (int)size : CLI_LONGEST_NAME;
}

static void write_to(void *stream, const char *text, size_t size)
{
    (void)fwrite(text, 1, size, stream);
}

static void print_text(const ud_finding *finding, unsigned show)
{
    const char *refusal = getenv("NO_COLOR");
    if (!(refusal && refusal[0]) && cli_takes_colour(stderr)) {
        show |= UD_SHOW_COLOUR;
    }
    ud_finding_write(finding, show, write_to, stderr);
    (void)fputc('\n', stderr);
}

static void print_plain(const ud_finding *finding)
{
    print_text(finding, UD_SHOW_SOURCE);
}

static void print_boxed(const ud_finding *finding)
{
    (void)fputc('\n', stderr);
    print_text(finding, UD_SHOW_SOURCE | UD_SHOW_INDENTED);
}

ud_status cli_fail(ud_status status, const char *code, const char *help, const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(message, sizeof message, format, args);
    va_end(args);
    print_plain(&(ud_finding){
        .severity = UD_ERROR, .code = code, .file = "udcompose", .message = message, .help = help});
    return status;
}

static void print_escaped(const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text)) {
            printf("%%%02X", (unsigned)*text);
        } else {
            putchar(*text);
        }
    }
}

/* An annotation for GitHub Actions. */
static void print_github(const ud_finding *finding)
{
    printf("::%s file=", ud_severity_name(finding->severity));
    print_escaped(finding->file, "%\r\n:,");
    if (finding->line) {
        printf(",line=%zu,col=%zu", finding->line, finding->column);
    }
    printf(",title=%s::", finding->code);
    print_escaped(finding->message, "%\r\n");
    printf("%%0Ahelp: ");
    print_escaped(finding->help, "%\r\n");
    putchar('\n');
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* The count of those that are left out goes to `stream`, after `prefix`. */
static void print_most(const ud_result *result, printer *print, FILE *stream, const char *prefix)
{
    size_t count = ud_result_finding_count(result);
    /* Errors take the room first. */
    size_t room[] = {[UD_WARNING] = MOST_PRINTED, [UD_ERROR] = 0};
    for (size_t i = 0; i < count && room[UD_WARNING] > 0; i++) {
        if (ud_result_finding(result, i)->severity == UD_ERROR) {
            room[UD_WARNING]--;
            room[UD_ERROR]++;
        }
    }
    size_t left_out[2] = {0};
    for (size_t i = 0; i < count; i++) {
        const ud_finding *finding = ud_result_finding(result, i);
        if (room[finding->severity] > 0) {
            room[finding->severity]--;
            print(finding);
        } else {
            left_out[finding->severity]++;
        }
    }
    size_t errors = left_out[UD_ERROR];
    size_t warnings = left_out[UD_WARNING];
    if (errors + warnings > 0) {
        (void)fprintf(stream, "%s%zu more finding%s left out: %zu error%s and %zu warning%s\n",
                      prefix, errors + warnings, errors + warnings == 1 ? " is" : "s are", errors,
                      plural(errors), warnings, plural(warnings));
    }
}

void cli_print_findings(const ud_result *result, bool boxed)
{
    if (boxed) {
        print_most(result, print_boxed, stderr, "\nudcompose: ");
    } else {
        print_most(result, print_plain, stderr, "udcompose: ");
    }
}

ud_status cli_report(const struct cli_args *args, ud_result *result, ud_status status)
{
    const char *text = ud_result_report(result);
    if (args->command->bit & CLI_WRITING) {
        if (status == UD_DIFFERENT) {
            (void)fputs(text, stderr);
        }
    } else if (args->format == CLI_SARIF) {
        return cli_print_sarif(result);
    } else if (args->format == CLI_GITHUB) {
        print_most(result, print_github, stdout, "::notice title=udcompose::");
    } else if (args->format == CLI_JSON) {
        if (ud_result_json(&text, result) != UD_OK) {
            return UD_NO_MEMORY;
        }
        (void)fputs(text, stdout);
    } else {
        cli_print_findings(result, false);
        (void)fflush(stderr);
        /* A plan with mistakes lacks the parts that they are in, so none is listed. */
        if (status == UD_OK || args->command->bit != CLI_PLAN) {
            (void)fputs(text, stdout);
        }
    }
    return UD_OK;
}
