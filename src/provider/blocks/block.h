/* A block is a table of attributes. Running one reads its inputs into a layout, in the table's
 * order, renders that, and writes the state. No file is read: a plan and its apply must agree. */
#ifndef TF_BLOCKS_BLOCK_H
#define TF_BLOCKS_BLOCK_H

#include "wire/value.h"

#include <udcompose/udcompose.h>

/* Types, in Terraform's JSON. A typed list of objects would drop a misspelt key in silence, so
 * whatever has keys is dynamic. */
#define TF_TYPE_STRING "\"string\""
#define TF_TYPE_NUMBER "\"number\""
#define TF_TYPE_BOOL "\"bool\""
#define TF_TYPE_STRINGS "[\"list\",\"string\"]"
#define TF_TYPE_DYNAMIC "\"dynamic\""

#define TF_SPACES " \t\r\n\f\v"

enum { TF_REQUIRED = 1, TF_OPTIONAL = 2, TF_COMPUTED = 4, TF_SENSITIVE = 8 };

struct tf_job;
typedef void tf_reader(struct tf_job *job, const struct tf_value *value);
typedef void tf_writer(struct tf_job *job, struct tf_buf *out);

/* An attribute, or a key of an object in one. A row of zeros ends a table. */
struct tf_attribute {
    const char *name;
    const char *type;
    unsigned flags;
    tf_reader *read;
    /* Writes what the state holds where the configuration has null. */
    tf_writer *write;
    /* For `read`. */
    ud_option option;
    ud_part_option part_option;
    ud_slot slot;
    /* What the library's findings call it. */
    const char *flag;
    /* In place of a type: it is a list of blocks with these attributes. */
    const struct tf_attribute *nested;
    const char *description;
};

struct tf_block {
    const char *name;
    const char *description;
    /* A resource, not a data source. */
    bool managed;
    /* Of its state. */
    unsigned version;
    const struct tf_attribute *attributes;
};

extern const struct tf_block tf_user_data, tf_cloudinit_config;

/* Diagnostics, as the protocol encodes them. */
struct tf_report {
    /* The number that the reply gives its diagnostics. */
    unsigned field;
    struct tf_buf errors;
    struct tf_buf warnings;
    size_t count;
};

/* Terraform marks the line of `at`, or with NULL the block's. It folds warnings of one summary
 * into "and N more", so a summary says all that is particular. */
void tf_report_add(struct tf_report *report, ud_severity severity, const struct tf_value *at,
                   const char *summary, const char *help);

/* `state` may be NULL, and is whole only if the report has no error. */
void tf_block_run(const struct tf_block *block, tf_bytes config, struct tf_report *report,
                  struct tf_buf *state);
/* Whether `state` is from a release before one of the block's outputs. */
bool tf_block_lacks_output(struct tf_arena *arena, const struct tf_block *block, tf_bytes state);

/* ---- For readers and writers ---- */

struct tf_count {
    size_t parts;
    bool unknown;
};

struct tf_job {
    struct tf_arena *arena;
    struct tf_report *report;
    const struct tf_value *config;
    ud_layout *layout;
    ud_values *values;
    /* NULL until it is rendered, and if the target is not known. */
    ud_result *result;
    /* NULL if it is not known. */
    const char *target;
    bool allow_is_unknown;
    /* Of some part, not even the keys are known. */
    bool has_unknown_part;
    /* Parts are counted here, since the library cannot while the target is unknown. */
    struct tf_count shared;
    struct tf_count *of_groups;
    /* That of the document which is being read or written. */
    struct tf_count *count;
    /* The attribute behind each name that a finding may have as its file. */
    struct tf_origin *origins;
};

/* How a configuration names the value, such as groups["a"].post[0]. */
const char *tf_label(struct tf_arena *arena, const struct tf_value *value);
/* Reports `message` as an error of `at`. Neither text may hold a value. */
void tf_refuse(struct tf_job *job, const struct tf_value *at, const char *message,
               const char *help);
/* Sets the row of each member of `object`; that of a key which `rows` lacks stays NULL. */
void tf_find_rows(const struct tf_value *object, const struct tf_attribute *rows);
/* Refuses such a key. */
void tf_refuse_key(struct tf_job *job, const struct tf_value *at, const struct tf_attribute *rows);
/* Exits on UD_NO_MEMORY. */
void tf_need_memory(ud_status status);
/* Reports it on the attribute behind its file. */
void tf_report_finding(struct tf_job *job, const ud_finding *finding);
/* Takes the status of a call on the layout. False after refusing `at` in the library's words. */
bool tf_accepted(struct tf_job *job, const struct tf_value *at, ud_status status);
/* Whether it is known and of that kind. One of another kind is refused, unless it is null. */
bool tf_is(struct tf_job *job, const struct tf_value *value, enum tf_kind kind);
/* Its text. NULL if it is null, unknown or "", as Terraform leaves what is not set, and after
 * refusing what is no text. */
const char *tf_text(struct tf_job *job, const struct tf_value *value);
/* Findings in `file` are about `value`. Its text starts at `first_line` of that file, or with 0
 * their lines mean nothing to the user. */
void tf_add_origin(struct tf_job *job, const char *file, const struct tf_value *value,
                   size_t first_line);
/* Something is not known that may change the bytes or the verdict on the whole: the document of
 * the last group, or before any group each document, is then judged part by part. */
void tf_hold_back(struct tf_job *job);

/* settings.c */
/* Sets an option of the layout. False after refusing `at`. */
bool tf_set(struct tf_job *job, const struct tf_value *at, ud_option option, const char *text);
tf_reader tf_read_option, tf_read_size_option, tf_read_kubernetes_version, tf_read_allow;
/* The rows that say how strictly to judge, which every block has. */
// clang-format off
#define TF_CHECK_ATTRIBUTES                                                                        \
    {"via", TF_TYPE_STRING, TF_OPTIONAL, tf_read_option, .option = UD_OPTION_VIA, .flag = "--via", \
     .description = "Who launches the node: self, eks-managed or karpenter."},                     \
    {"kubernetes_version", TF_TYPE_STRING, TF_OPTIONAL, tf_read_kubernetes_version,                \
     .option = UD_OPTION_KUBERNETES_VERSION, .flag = "--kubernetes-version",                       \
     .description = "The release that the nodes run, such as \"1.33\", for the checks."},          \
    {"allow", TF_TYPE_STRINGS, TF_OPTIONAL, tf_read_allow, .option = UD_OPTION_ALLOW,              \
     .flag = "--allow", .description = "The codes of findings to suppress."}
// clang-format on
/* Sets the target to `value`, or if that is null to `otherwise`, which is NULL if not known. */
void tf_set_target(struct tf_job *job, const struct tf_value *value, const char *otherwise);

/* parts.c */
tf_reader tf_read_parts;
void tf_add_part(struct tf_job *job, ud_slot slot, const struct tf_value *object);
/* A part that is `start`, one line or "", and then the text `value`. */
void tf_add_text_part(struct tf_job *job, ud_slot slot, const char *start,
                      const struct tf_value *value);
/* Stands for a list of parts that is unknown or was refused. */
void tf_add_unknown_parts(struct tf_job *job);

/* values.c */
void tf_add_values(struct tf_job *job, ud_values *values, const struct tf_value *map);
/* Each unknown in `value` is written as the JSON `unknown`. */
void tf_write_json(struct tf_buf *out, const struct tf_value *value, const char *unknown);
/* Marks a value as unknown, and gives the placeholder for it, with `filters`. */
const char *tf_unknown_placeholder(struct tf_job *job, const char *filters);
/* The map of values that the provider adds. Findings name them as self.cluster_name. */
#define TF_OWN_VALUES "self"

/* bootstrap.c */
tf_reader tf_read_enable_bootstrap, tf_read_cluster_input, tf_read_fragments, tf_read_extra_args;

#endif
