/* Composing, and where its user data goes. */
#include "commands.h"
#include "console.h"
#include "print.h"

#include <string.h>

static bool names_stdout(const struct cli_args *args)
{
    return args->output && strcmp(args->output, "-") == 0;
}

static ud_status refuse_groups(void)
{
    return cli_usage("the manifest has several groups: pick one with --group, or write them all "
                     "with --out-dir");
}

/* Every other refusal comes with a finding. */
static ud_status write_groups(ud_result *result, const char *directory)
{
    size_t findings = ud_result_finding_count(result);
    ud_status status = ud_result_write_groups(result, directory);
    if (status == UD_USAGE && ud_result_finding_count(result) == findings) {
        return cli_usage("--out-dir needs a manifest with groups; use -o");
    }
    return status;
}

/* NULL if -o names none. */
static const char *output_file(const struct cli_args *args)
{
    return names_stdout(args) ? NULL : args->output;
}

/* Asked before any file is written, and of a result that failed too. */
static ud_status check_paths(const struct cli_args *args, ud_result *result)
{
    ud_status status = ud_result_check_path(result, output_file(args));
    if (status == UD_OK && args->update) {
        status = ud_result_check_path(result, args->golden);
    }
    return status;
}

ud_status cli_deliver_files(const struct cli_args *args, ud_result *result)
{
    if ((args->output || args->into) && ud_result_group_count(result) > 1) {
        return refuse_groups();
    }
    ud_status status = check_paths(args, result);
    if (status == UD_OK && args->golden && !args->update) {
        status = ud_result_golden(result, args->golden, false);
    }
    if (status == UD_OK && args->objects_dir) {
        status = ud_result_write_objects(result, args->objects_dir);
    }
    if (status == UD_OK && args->out_dir) {
        status = write_groups(result, args->out_dir);
    } else if (status == UD_OK && output_file(args)) {
        status = ud_result_write(result, args->output);
    } else if (status == UD_OK && args->into) {
        status = ud_result_write_into(result, args->into, args->select, args->dry_run);
    }
    /* Last, so that a run that fails never leaves its bytes as the expected ones. */
    if (status == UD_OK && args->update) {
        status = ud_result_golden(result, args->golden, true);
    }
    return status;
}

/* Prints the user data, unless a flag has sent it elsewhere. */
static ud_status deliver_stdout(const struct cli_args *args, const ud_result *result)
{
    if (!names_stdout(args) && (args->output || args->out_dir || args->golden || args->into)) {
        return UD_OK;
    }
    if (ud_result_group_count(result) > 1) {
        return refuse_groups();
    }
    size_t size;
    const char *data = ud_result_data(result, UD_FORM_OUTPUT, &size);
    bool binary = size > 0 && data[0] == '\x1f';
    bool open_line = size > 0 && data[size - 1] != '\n';
    bool terminal = (binary || open_line) && cli_is_terminal(stdout);
    if (binary && terminal) {
        return cli_usage("gzip is binary, and is not written to a terminal: add --base64 or -o");
    }
    (void)fwrite(data, 1, size, stdout);
    if (terminal) {
        putchar('\n');
    }
    return UD_OK;
}

ud_status cli_compose(ud_result **out, const struct cli_args *args)
{
    ud_status status = ud_layout_render(out, args->layout, args->values);
    if (status == UD_OK) {
        status = cli_deliver_files(args, *out);
    } else if (*out) {
        ud_status refusal = check_paths(args, *out);
        status = refusal != UD_OK ? refusal : status;
    }
    cli_print_findings(*out, false);
    if (status != UD_OK) {
        return status;
    }
    if (ud_result_object_count(*out) && !args->objects_dir && !args->golden) {
        (void)fputs("note: upload each offloaded script; --objects-dir D writes them\n", stderr);
    }
    (void)fflush(stderr);
    return deliver_stdout(args, *out);
}
