#include "args.h"

#include "commands.h"
#include "flags.h"
#include "print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What follows "=" may be a secret, and so may what follows a letter, as in -pSECRET. */
static ud_status refuse_unknown_flag(const char *word)
{
    char name[CLI_LONGEST_NAME + 1];
    (void)snprintf(name, sizeof name, "%.*s", cli_name_size(word), word);
    const char *near = cli_nearest_flag(name);
    if (near) {
        return cli_usage("there is no flag %s; did you mean %s?", name, near);
    }
    if (name[1] != '-') {
        name[2] = '\0';
    }
    return cli_usage("there is no flag %s", name);
}

/* For a call that set something in the layout or the values, and that gave `error` as its cause. */
static ud_status explained(const struct cli_flag *flag, ud_status status, const char *error)
{
    return status == UD_USAGE ? cli_usage("%s: %s", flag->name, error) : status;
}

static ud_status refuse_argument(const struct cli_flag *flag)
{
    return cli_usage("%s takes %s: %s", flag->name, flag->argument, flag->summary);
}

static ud_status set_value(struct cli_args *args, const struct cli_flag *flag, const char *text)
{
    size_t size = strcspn(text, "=");
    if (!text[size]) {
        return refuse_argument(flag);
    }
    char *name = calloc(size + 1, 1);
    if (!name) {
        return UD_NO_MEMORY;
    }
    memcpy(name, text, size);
    const char *rest = text + size + 1;
    ud_status status;
    if (flag->action == CLI_VALUE_FILE) {
        args->standard_inputs += strcmp(rest, "-") == 0;
        status = ud_values_set_file(args->values, name, rest);
    } else if (flag->action == CLI_VALUE_ENV) {
        status = ud_values_set_env(args->values, name, rest);
    } else {
        status = ud_values_set(args->values, name, rest, strlen(rest));
    }
    free(name);
    return explained(flag, status, ud_values_error(args->values));
}

static ud_status set_format(struct cli_args *args, const struct cli_flag *flag, const char *text)
{
    static const char *const names[] = {"text", "json", "github", "sarif"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(text, names[i]) == 0) {
            args->format = (enum cli_format)i;
            return UD_OK;
        }
    }
    return refuse_argument(flag);
}

static ud_status apply(struct cli_args *args, const struct cli_flag *flag, const char *text)
{
    void *member = (char *)args + flag->which;
    ud_status status = UD_OK;
    switch (flag->action) {
    case CLI_SET_OPTION:
        status = ud_layout_set(args->layout, (ud_option)flag->which, text);
        if (flag->which == UD_OPTION_SELECT) {
            args->select = text;
        }
        break;
    case CLI_ADD_FILE:
        status = ud_layout_add_file(args->layout, (ud_slot)flag->which, text);
        break;
    case CLI_ADD_VALUE:
        status = ud_layout_add_value(args->layout, (ud_slot)flag->which, text);
        break;
    case CLI_SET_PART:
        status = ud_layout_set_part(args->layout, (ud_part_option)flag->which, text);
        break;
    case CLI_SET_MANIFEST:
        status = ud_layout_set_manifest_file(args->layout, text);
        break;
    case CLI_VALUES_FILE:
        status = ud_values_add_file(args->values, text);
        return explained(flag, status, ud_values_error(args->values));
    case CLI_VALUE_TEXT:
    case CLI_VALUE_FILE:
    case CLI_VALUE_ENV:
        return set_value(args, flag, text);
    case CLI_FORMAT:
        return set_format(args, flag, text);
    case CLI_PATH:
        *(const char **)member = text;
        return text[0] ? UD_OK : refuse_argument(flag);
    case CLI_SWITCH:
        *(bool *)member = true;
        break;
    }
    return explained(flag, status, ud_layout_error(args->layout));
}

static bool reads_a_file(const struct cli_flag *flag)
{
    return flag->action == CLI_ADD_FILE || flag->action == CLI_SET_MANIFEST ||
           flag->action == CLI_VALUES_FILE || strcmp(flag->name, "--plan") == 0 ||
           strcmp(flag->name, "--cluster") == 0;
}

/* Takes the flag at argv[*at], and its argument. */
static ud_status take_flag(struct cli_args *args, int argc, char **argv, int *at)
{
    const char *word = strcmp(argv[*at], "-h") == 0 ? "--help" : argv[*at];
    size_t size = strcspn(word, "=");
    const struct cli_flag *flag = cli_flags;
    while (flag->name && (strncmp(flag->name, word, size) != 0 || flag->name[size])) {
        flag++;
    }
    if (!flag->name) {
        return refuse_unknown_flag(word);
    }
    if (!(flag->commands & args->command->bit)) {
        const char *command = args->command->name;
        return cli_usage("%s does not take %s", command[0] ? command : "composing", flag->name);
    }
    if (word[size] && !flag->argument) {
        return cli_usage("%s takes no argument", flag->name);
    }
    const char *text = flag->bare;
    if (word[size]) {
        text = word + size + 1;
    } else if (!text && *at + 1 < argc) {
        text = argv[++*at];
    } else if (!text) {
        return cli_usage("%s needs its argument, %s", flag->name, flag->argument);
    }
    args->standard_inputs += reads_a_file(flag) && strcmp(text, "-") == 0;
    args->has_layout |= strcmp(flag->group, "Layout") == 0 || strcmp(flag->group, "Values") == 0;
    return apply(args, flag, text);
}

static ud_status check_together(const struct cli_args *args)
{
    if (args->standard_inputs + (args->command->bit == CLI_TERRAFORM) > 1) {
        return cli_usage("standard input can be read once only");
    }
    if (args->output && args->out_dir) {
        return cli_usage("give -o or --out-dir, not both");
    }
    if (args->into && (args->output || args->out_dir)) {
        return cli_usage("--into does not go with -o or --out-dir");
    }
    if ((args->command->bit & CLI_WRITING) && !args->into && (args->dry_run || args->select)) {
        return cli_usage("--dry-run and --select need --into");
    }
    if (args->dry_run && args->update) {
        return cli_usage("give --dry-run or --update, not both");
    }
    if (args->update && !args->golden) {
        return cli_usage("--update needs --golden");
    }
    if (args->file_count < args->command->least_files ||
        args->file_count > args->command->most_files) {
        return cli_refuse_files(args);
    }
    return UD_OK;
}

ud_status cli_parse(struct cli_args *args, int argc, char **argv)
{
    *args = (struct cli_args){.command = cli_commands};
    args->files = calloc((size_t)argc + 1, sizeof *args->files);
    if (!args->files || ud_layout_new(&args->layout) != UD_OK ||
        ud_values_new(&args->values) != UD_OK) {
        return UD_NO_MEMORY;
    }
    int at = 1;
    ud_status status = UD_OK;
    if (argc > 1 && cli_command_named(argv[1])) {
        args->command = cli_command_named(argv[at++]);
    } else if (argc > 1 && argv[1][0] != '-') {
        status = cli_refuse_misspelt(argv[1]);
    }
    for (bool flags = true; status == UD_OK && at < argc; at++) {
        const char *word = argv[at];
        if (flags && strcmp(word, "--") == 0) {
            flags = false;
        } else if (flags && word[0] == '-' && word[1]) {
            status = take_flag(args, argc, argv, &at);
        } else {
            args->standard_inputs += strcmp(word, "-") == 0;
            args->files[args->file_count++].name = word;
        }
    }
    if (status != UD_OK || args->help || args->version) {
        return status;
    }
    return check_together(args);
}

void cli_args_free(struct cli_args *args)
{
    ud_layout_free(args->layout);
    ud_values_free(args->values);
    free(args->files);
}
