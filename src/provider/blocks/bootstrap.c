/* The inputs that terraform-aws-eks has for joining a cluster, read as the module reads them. */
#include "blocks/block.h"

#define SHEBANG "#!/bin/bash -e\n"

/* terraform-aws-eks pastes texts into one of its own, which supplies their first line. */
static const struct dialect {
    const char *target;
    /* Nothing is pasted. */
    bool without_script;
    /* It has no generated part, which the library reports. */
    bool without_cluster;
    bool needs_shebang;
    /* Its extra arguments are TOML. */
    bool takes_settings;
    /* If they are a command line: what that expands, outside single quotes. */
    const char *expands;
} dialects[] = {
    {"al2023", .without_script = true},
    {"al2", .needs_shebang = true, .expands = "$`\\"},
    {"oke", .needs_shebang = true, .expands = "$`\\"},
    {"cloud-init", .without_cluster = true, .needs_shebang = true},
    {"talos", .without_cluster = true},
    {"windows", .expands = "$`"},
    {"bottlerocket", .takes_settings = true},
    {0},
};

static const struct dialect *dialect_of(const struct tf_job *job)
{
    const struct dialect *dialect = dialects;
    while (dialect->target && !(job->target && strcmp(dialect->target, job->target) == 0)) {
        dialect++;
    }
    return dialect;
}

void tf_read_enable_bootstrap(struct tf_job *job, const struct tf_value *value)
{
    if (value->waits) {
        tf_add_unknown_parts(job);
    } else if (tf_is_true(value)) {
        job->count->parts += !dialect_of(job)->without_cluster;
        if (tf_member(job->config, "via")->kind == TF_NULL) {
            tf_set(job, value, UD_OPTION_VIA, "self");
        }
    }
}

/* Each goes as a value, which may be unknown, and which no finding shows. */
void tf_read_cluster_input(struct tf_job *job, const struct tf_value *value)
{
    if (!tf_is_true(tf_member(job->config, "enable_bootstrap_user_data"))) {
        return;
    }
    const char *name = tf_format(job->arena, TF_OWN_VALUES ".%s", value->row->name);
    const char *placeholder = tf_format(job->arena, "<ud:%s|optional>", name);
    const char *text = tf_text(job, value);
    tf_set(job, value, value->row->option, placeholder);
    if (value->waits) {
        tf_need_memory(ud_values_set_unknown(job->values, name));
    } else if (text) {
        tf_need_memory(ud_values_set(job->values, name, text, strlen(text)));
    }
}

static const char *after_spaces(const char *text)
{
    return text + strspn(text, TF_SPACES);
}

static const char *script_start(const struct dialect *dialect, const char *text)
{
    return dialect->needs_shebang && !tf_starts(after_spaces(text), "#!") ? SHEBANG : "";
}

/* Bare keys go on in the table that terraform-aws-eks leaves open. */
static const char *settings_start(const struct dialect *dialect, const char *text)
{
    (void)dialect;
    for (text = after_spaces(text); *text == '#';) {
        text = after_spaces(text + strcspn(text, "\n"));
    }
    bool bare = *text != '\0' && *text != '[' && !tf_starts(text, "settings.");
    return bare ? "[settings.kubernetes]\n" : "";
}

typedef const char *first_line(const struct dialect *dialect, const char *text);

static void add_fragment(struct tf_job *job, ud_slot slot, const struct tf_value *value,
                         first_line *start)
{
    if (value->kind == TF_UNKNOWN && !value->typed_string) {
        tf_add_unknown_parts(job);
    } else if (value->kind != TF_NULL) {
        const char *text = value->text.data;
        job->count->unknown |= !job->target;
        tf_add_text_part(job, slot, text ? start(dialect_of(job), text) : "", value);
    }
}

/* A string is a part, even "", and a list is one for each string in it. */
static void add_fragments(struct tf_job *job, ud_slot slot, const struct tf_value *value,
                          first_line *start)
{
    if (value->kind != TF_LIST) {
        add_fragment(job, slot, value, start);
        return;
    }
    for (size_t i = 0; i < value->count; i++) {
        add_fragment(job, slot, &value->items[i], start);
    }
}

static bool holds_text(const struct tf_value *value)
{
    for (size_t i = 0; i < value->count; i++) {
        if (holds_text(&value->items[i])) {
            return true;
        }
    }
    return value->text.data && *after_spaces(value->text.data) != '\0';
}

void tf_read_fragments(struct tf_job *job, const struct tf_value *value)
{
    if (!dialect_of(job)->without_script) {
        add_fragments(job, value->row->slot, value, script_start);
    } else if (holds_text(value)) {
        tf_refuse(job, value, "AL2023 has no bootstrap script, so this would be lost",
                  "move scripts to cloudinit_pre_nodeadm, and arguments into a NodeConfig");
    }
}

/* A backslash, or PowerShell's backtick, continues a line. */
static const char *join_lines(struct tf_arena *arena, const char *text)
{
    struct tf_buf out = {.arena = arena};
    for (; *text; text++) {
        if (strchr("\\`", *text) && (tf_starts(text + 1, "\n") || tf_starts(text + 1, "\r\n"))) {
            text = strchr(text, '\n');
            tf_add_byte(&out, ' ');
        } else {
            tf_add_byte(&out, (unsigned char)*text);
        }
    }
    return tf_buf_bytes(&out).data;
}

/* Gives what follows the word, or NULL if a shell would do more to it than remove its quotes. */
static const char *take_word(struct tf_buf *word, const char *text, const char *expands)
{
    char quote = '\0';
    for (; *text && (quote || !strchr(TF_SPACES, *text)); text++) {
        if (*text == quote) {
            quote = '\0';
        } else if (!quote && strchr("'\"", *text)) {
            quote = *text;
        } else if (quote != '\'' && strchr(expands, *text)) {
            return NULL;
        } else {
            tf_add_byte(word, (unsigned char)*text);
        }
    }
    return quote ? NULL : text;
}

static void add_command_line(struct tf_job *job, const struct tf_value *value, const char *line)
{
    struct tf_buf word = {.arena = job->arena};
    for (line = after_spaces(join_lines(job->arena, line)); *line; line = after_spaces(line)) {
        word.size = 0;
        tf_add_text(&word, "");
        line = take_word(&word, line, dialect_of(job)->expands);
        if (!line) {
            tf_refuse(
                job, value,
                "this has an unclosed quote, or a $, backtick or escape outside single quotes",
                "arguments are passed as data and nothing in them is expanded: give them as "
                "a list");
            return;
        }
        tf_set(job, value, UD_OPTION_BOOTSTRAP_ARG, word.data);
    }
}

static void add_arguments(struct tf_job *job, const struct tf_value *value)
{
    /* An unknown may hold placeholders, so no value can be called unused. */
    if (value->waits) {
        tf_hold_back(job);
    }
    /* Arguments alone would make a generated part that lacks its cluster. */
    if (tf_member(job->config, "enable_bootstrap_user_data")->waits) {
        return;
    }
    if (value->kind != TF_LIST) {
        const char *line = tf_text(job, value);
        add_command_line(job, value, line ? line : "");
        return;
    }
    for (size_t i = 0; i < value->count; i++) {
        const struct tf_value *item = &value->items[i];
        const char *text = tf_text(job, item);
        if (item->kind == TF_UNKNOWN) {
            tf_set(job, item, UD_OPTION_BOOTSTRAP_ARG, tf_unknown_placeholder(job, ""));
        } else if (item->kind == TF_NULL) {
            tf_refuse(job, item, "an argument cannot be null", "leave it out of the list");
        } else {
            tf_set(job, item, UD_OPTION_BOOTSTRAP_ARG, text ? text : "");
        }
    }
}

void tf_read_extra_args(struct tf_job *job, const struct tf_value *value)
{
    const struct dialect *dialect = dialect_of(job);
    if (dialect->without_script) {
        tf_read_fragments(job, value);
    } else if (dialect->expands) {
        add_arguments(job, value);
    } else if (dialect->takes_settings || !job->target) {
        add_fragments(job, value->row->slot, value, settings_start);
    } else if (holds_text(value)) {
        tf_refuse(job, value, "this target has no bootstrap to take arguments", "remove them");
    }
}
