/* The attributes that set an option of the layout. */
#include "blocks/block.h"

bool tf_set(struct tf_job *job, const struct tf_value *at, ud_option option, const char *text)
{
    return tf_accepted(job, at, ud_layout_set(job->layout, option, text));
}

static void set_known(struct tf_job *job, ud_option option, const struct tf_value *value)
{
    const char *text = tf_text(job, value);
    if (text) {
        tf_set(job, value, option, text);
    }
}

void tf_read_option(struct tf_job *job, const struct tf_value *value)
{
    set_known(job, value->row->option, value);
    if (value->waits) {
        tf_hold_back(job);
    }
}

/* While gzip or max_size is unknown, no size is too large. */
void tf_read_size_option(struct tf_job *job, const struct tf_value *value)
{
    bool gzip = value->row->option == UD_OPTION_GZIP;
    if (gzip && tf_is_true(value)) {
        tf_set(job, value, UD_OPTION_GZIP, "whole");
    } else if (!gzip || !tf_bytes_are(value->text, "false")) {
        tf_read_option(job, value);
    }
    if (value->waits) {
        tf_set(job, value, UD_OPTION_MAX_SIZE, "0");
    }
}

/* It decides no byte, and without it only what every release refuses is an error. */
void tf_read_kubernetes_version(struct tf_job *job, const struct tf_value *value)
{
    set_known(job, value->row->option, value);
}

void tf_read_allow(struct tf_job *job, const struct tf_value *value)
{
    job->allow_is_unknown = value->waits;
    for (size_t i = 0; i < value->count; i++) {
        set_known(job, value->row->option, &value->items[i]);
    }
}

void tf_set_target(struct tf_job *job, const struct tf_value *value, const char *otherwise)
{
    const char *name = tf_text(job, value);
    if (!name && !value->waits) {
        name = otherwise;
    }
    job->target = NULL;
    if (name && tf_set(job, value, UD_OPTION_TARGET, name)) {
        job->target = name;
    }
}
