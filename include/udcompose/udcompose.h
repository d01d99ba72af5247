/* udcompose: compose, check and read back the user data of a Kubernetes node or cloud VM.
 *
 * The library never prints, exits or keeps global state. Threads may share a layout or values
 * that none of them changes. Texts and paths are UTF-8, and are copied by the call that takes
 * them. Files are read when a layout is planned or rendered, so that all findings come in one
 * result; the path "-" is standard input.
 *
 * A NULL where a pointer is needed gives UD_USAGE, or NULL or 0 from a function without a status.
 * A NULL text of size 0 is empty, and so is a NULL layout that is only read. */
#ifndef UDCOMPOSE_H
#define UDCOMPOSE_H

#include <stddef.h>

/* The release of this header. */
#define UD_VERSION_MAJOR 0
#define UD_VERSION_MINOR 1
#define UD_VERSION_PATCH 0
#define UD_VERSION_STRING UD_DOTTED(UD_VERSION_MAJOR, UD_VERSION_MINOR, UD_VERSION_PATCH)
#define UD_DOTTED(major, minor, patch) UD_SPELT(major) "." UD_SPELT(minor) "." UD_SPELT(patch)
#define UD_SPELT(number) #number

#if defined(_WIN32) && defined(UD_BUILDING_SHARED)
#define UD_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define UD_API __attribute__((visibility("default")))
#else
#define UD_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ud_layout ud_layout;
typedef struct ud_values ud_values;
typedef struct ud_result ud_result;

/* These are also the exit statuses of the command. */
typedef enum {
    UD_OK = 0,
    UD_INVALID = 1,
    UD_USAGE = 2,
    UD_IO = 3,
    UD_DIFFERENT = 4,
    UD_NO_MEMORY = 5
} ud_status;

typedef enum { UD_SLOT_PRE = 0, UD_SLOT_NODE_CONFIG = 1, UD_SLOT_POST = 2 } ud_slot;

/* The release of the library that was loaded, which may be later than UD_VERSION_STRING. */
UD_API const char *ud_version(void);
/* The releases of the readers that the checks describe, one a line. */
UD_API const char *ud_schema_versions(void);
/* The names that UD_OPTION_TARGET takes; NULL past the last. */
UD_API const char *ud_target_name(size_t index);
/* The target of a layout that names none. */
UD_API const char *ud_default_target_name(void);
/* For "did you mean": the one of `words` that is nearest to `word`, or NULL if none is near. Near
 * is one slip, or two in a word of eight or more; case, '-' and '_' count for nothing. */
UD_API const char *ud_nearest_word(const char *word, const char *const *words, size_t count);

/* ---- Layouts ---- */

/* Each takes the text that the flag or manifest key of that name takes, as the options of a part
 * do. Switches take "true" or "false". */
typedef enum {
    UD_OPTION_TARGET = 0,
    UD_OPTION_VIA = 1,
    UD_OPTION_STRICT = 2,
    UD_OPTION_ALLOW = 3, /* adds a code each time */
    UD_OPTION_GROUP = 4,
    UD_OPTION_CLUSTER_FILE = 5,
    UD_OPTION_CLUSTER_NAME = 6,
    UD_OPTION_CLUSTER_ENDPOINT = 7,
    UD_OPTION_CLUSTER_CA = 8,
    UD_OPTION_CLUSTER_CIDR = 9,
    UD_OPTION_BOOTSTRAP_ARG = 10, /* adds an argument each time */
    UD_OPTION_GZIP = 11,
    UD_OPTION_BASE64 = 12,
    UD_OPTION_BOUNDARY = 13,
    UD_OPTION_MAX_SIZE = 14,
    /* Planning and rendering fail unless ud_result_layout_sha256() would give this text. */
    UD_OPTION_EXPECT = 15,
    /* These two have no flag. */
    UD_OPTION_DNS_IP = 16, /* adds an address to a manifest's cluster.dns_ips each time */
    UD_OPTION_PERSIST = 17,
    UD_OPTION_KUBERNETES_VERSION = 18,
    UD_OPTION_SELECT = 19
} ud_option;

typedef enum {
    UD_PART_TYPE = 0,
    UD_PART_NAME = 1,
    UD_PART_MERGE_TYPE = 2,
    UD_PART_LITERAL = 3,
    UD_PART_SENSITIVE = 4,
    UD_PART_LABEL = 5,
    UD_PART_VERBATIM = 6,
    UD_PART_OFFLOAD = 7
} ud_part_option;

/* An empty layout, which renders to no bytes. Freeing NULL does nothing, for every handle. */
UD_API ud_status ud_layout_new(ud_layout **out);
UD_API void ud_layout_free(ud_layout *layout);
/* Why the last call that sets or adds gave UD_USAGE, and so changed nothing; NULL if it did not.
 * It is one line that repeats no argument, such as `gzip must be whole, parts, auto or none; did
 * you mean "auto"?`, and lasts as long as the layout. */
UD_API const char *ud_layout_error(const ud_layout *layout);

/* Overrides the manifest's setting; a list replaces the manifest's, but for UD_OPTION_ALLOW.
 * UD_USAGE: `text` is not one that the option takes. */
UD_API ud_status ud_layout_set(ud_layout *layout, ud_option option, const char *text);

/* A layout has at most one manifest; its parts come before those added by the calls below.
 * The paths in a manifest given as text are relative to the working directory, and findings
 * count lines from the start of each part. */
UD_API ud_status ud_layout_set_manifest_file(ud_layout *layout, const char *path);
UD_API ud_status ud_layout_set_manifest_text(ud_layout *layout, const char *origin,
                                             const char *text, size_t size);

/* Each appends a part to `slot`. `origin` names it in findings. */
UD_API ud_status ud_layout_add_file(ud_layout *layout, ud_slot slot, const char *path);
UD_API ud_status ud_layout_add_text(ud_layout *layout, ud_slot slot, const char *origin,
                                    const char *text, size_t size);
/* The part's whole content is the value `name`, so it mostly needs UD_PART_TYPE. */
UD_API ud_status ud_layout_add_value(ud_layout *layout, ud_slot slot, const char *name);
/* A ready-made part. `inputs` (NULL: none) is a JSON or YAML map, as under a manifest's `with`:
 * its texts may hold placeholders, and an input written {"file": PATH} is that file's text. */
UD_API ud_status ud_layout_add_template(ud_layout *layout, ud_slot slot, const char *name,
                                        const char *inputs, size_t size);
/* A part whose content is not known yet. Without UD_PART_TYPE it only holds a place, and the rules
 * for the whole document wait too. */
UD_API ud_status ud_layout_add_unknown(ud_layout *layout, ud_slot slot, const char *origin);
/* Starts a group, which gets a document of its own. The parts added from now until the next group
 * are its own, so add the shared ones first. `values` (NULL: none) is a JSON or YAML map, over
 * which the values of a render win. A second group of one name is a finding.
 * UD_USAGE: `name` is empty or holds a control character. */
UD_API ud_status ud_layout_add_group(ud_layout *layout, const char *name, const char *values,
                                     size_t size);
/* Copies `values` to the group added last. Each replaces a render's value of that top-level name.
 * UD_USAGE: there is no group, or it has values already. */
UD_API ud_status ud_layout_set_group_values(ud_layout *layout, const ud_values *values);
/* Describes the part added last. UD_USAGE: there is none, or the option does not take `text`. */
UD_API ud_status ud_layout_set_part(ud_layout *layout, ud_part_option option, const char *text);

/* ---- Values ---- */

/* Values are secret: no finding shows one. */
UD_API ud_status ud_values_new(ud_values **out);
UD_API void ud_values_free(ud_values *values);
/* As ud_layout_error(). */
UD_API const char *ud_values_error(const ud_values *values);

/* A later call wins over an earlier one. A dot in `name` reaches into a map.
 * UD_USAGE: no placeholder could have that name. */
UD_API ud_status ud_values_set(ud_values *values, const char *name, const char *text, size_t size);
/* The value is the file's exact bytes. */
UD_API ud_status ud_values_set_file(ud_values *values, const char *name, const char *path);
/* The variable is read by this call. One that is not set is a finding of the render. */
UD_API ud_status ud_values_set_env(ud_values *values, const char *name, const char *variable);
/* The value is not known yet; with NULL, nor is any value that is not given. */
UD_API ud_status ud_values_set_unknown(ud_values *values, const char *name);
/* Each adds a JSON or YAML map of values. */
UD_API ud_status ud_values_add_file(ud_values *values, const char *path);
UD_API ud_status ud_values_add_text(ud_values *values, const char *origin, const char *text,
                                    size_t size);

/* ---- Composing ----
 *
 * Every call that takes `ud_result **out` leaves its findings there, whatever the status; free
 * it with ud_result_free(). On UD_NO_MEMORY it is NULL, which every ud_result_ function takes.
 * A result does not depend on the layout, values or inputs that it came from. */

/* Checks all that is known without values. The result lists parts and the values needed. */
UD_API ud_status ud_layout_plan(ud_result **out, const ud_layout *layout);
/* As ud_layout_plan(), without the rules that need the whole document. */
UD_API ud_status ud_layout_check_parts(ud_result **out, const ud_layout *layout);
/* Fills `layout` with `values` (NULL: none). Unless the status is UD_OK, there is no user data.
 * A document that takes an unknown part or value is judged as far as it is known, and has its
 * parts but no data. */
UD_API ud_status ud_layout_render(ud_result **out, const ud_layout *layout,
                                  const ud_values *values);

/* ---- Reading back ----
 *
 * `options` (NULL: none) gives the target, via, strict, allow and max-size, and with
 * UD_OPTION_SELECT the one document to read in a host file. */

/* With `data` NULL, the file `name` is read. */
typedef struct {
    const char *name;
    const char *data;
    size_t size;
} ud_input;

/* Judges each input as its node would: finished user data, one part of a layout, a manifest, or
 * the user data in a host file, such as an EC2NodeClass. A folder is searched for all of these. */
UD_API ud_status ud_check(ud_result **out, const ud_layout *options, const ud_input *inputs,
                          size_t count);
/* The same for the output of `terraform show -json`; anything else is refused. */
UD_API ud_status ud_check_plan(ud_result **out, const ud_layout *options, const ud_input *plan);
/* The report lists the ready-made parts with their targets and inputs: all, or the one `name`
 * (NULL: all). A target in `options` narrows the list. */
UD_API ud_status ud_list_templates(ud_result **out, const ud_layout *options, const char *name);
/* Undoes base64 and gzip. The report lists the parts. */
UD_API ud_status ud_inspect(ud_result **out, const ud_layout *options, const ud_input *input);
/* Writes the parts and udcompose.yaml into `directory`: all of them, or none. */
UD_API ud_status ud_extract(ud_result **out, const ud_layout *options, const ud_input *input,
                            const char *directory, int overwrite);
/* The same for a layout of the target `to` that does what the input, user data for AL2, did. Each
 * line that is neither translated, kept nor needless gets the warning "not-migrated". */
UD_API ud_status ud_migrate(ud_result **out, const ud_layout *options, const ud_input *input,
                            const char *to, const char *directory, int overwrite);
/* The report tells what the node does at boot, in order. */
UD_API ud_status ud_explain(ud_result **out, const ud_layout *options, const ud_input *input);
/* Placeholders without a value are shown as they stand. */
UD_API ud_status ud_layout_explain(ud_result **out, const ud_layout *layout,
                                   const ud_values *values);
/* Both give UD_DIFFERENT when bytes differ. `plan` is the output of `terraform show -json`. */
UD_API ud_status ud_diff(ud_result **out, const ud_layout *options, const ud_input *before,
                         const ud_input *after);
UD_API ud_status ud_diff_plan(ud_result **out, const ud_layout *options, const ud_input *plan);

/* ---- Results ----
 *
 * What these return belongs to the result. Past the last index they return NULL or 0. */

/* Also frees every text and finding that the result has handed out. */
UD_API void ud_result_free(ud_result *result);

typedef enum { UD_WARNING = 0, UD_ERROR = 1 } ud_severity;

/* Only the library makes these, so later releases may add members at the end. Every text is
 * valid UTF-8 without control characters but tab, and none holds a value. */
typedef struct {
    ud_severity severity;
    const char *code;
    const char *file;
    size_t line;   /* from 1; 0 when the finding is about the whole file */
    size_t column; /* from 1, in characters */
    const char *message;
    const char *help;    /* may have several lines */
    const char *excerpt; /* the source line or a piece of it; NULL when that is secret */
    size_t caret;        /* the characters of `excerpt` that come before the place */
    /* What holds the document in a host file, such as "EC2NodeClass/gpu"; else NULL. The message
     * starts with it. */
    const char *address;
} ud_finding;

/* Ordered by file and line. A call that writes may add more; those handed out never move. */
UD_API size_t ud_result_finding_count(const ud_result *result);
UD_API const ud_finding *ud_result_finding(const ud_result *result, size_t index);

/* What plan, inspect, extract, explain, diff or a golden mismatch has to tell a person. */
UD_API const char *ud_result_report(const ud_result *result);
/* The same with the findings, as one JSON object. */
UD_API ud_status ud_result_json(const char **out, ud_result *result);

/* The values that the layout takes, sorted by name. */
UD_API size_t ud_result_value_count(const ud_result *result);
UD_API const char *ud_result_value_name(const ud_result *result, size_t index);
/* Nonzero if each placeholder of that value is `optional`. */
UD_API int ud_result_value_is_optional(const ud_result *result, size_t index);
/* A plan's digest of all that decides the bytes, except the values. */
UD_API const char *ud_result_layout_sha256(const ud_result *result);

/* A layout with groups gives a document for each. The count is 0 without groups, and when
 * UD_OPTION_GROUP has picked one. */
UD_API size_t ud_result_group_count(const ud_result *result);
UD_API const char *ud_result_group_name(const ud_result *result, size_t index);
/* Makes the functions below describe that group's document; at first they describe group 0's. */
UD_API ud_status ud_result_select_group(ud_result *result, size_t index);

typedef enum {
    UD_FORM_OUTPUT = 0, /* UD_FORM_BASE64 if the layout asks for it, else UD_FORM_BYTES */
    UD_FORM_BYTES = 1,  /* what the node receives */
    UD_FORM_BASE64 = 2, /* those bytes in base64, on one line */
    UD_FORM_TEXT = 3    /* the document before any compression */
} ud_form;

/* The data is followed by a NUL that `*size` does not count. `size` may be NULL. */
UD_API const char *ud_result_data(const ud_result *result, ud_form form, size_t *size);
/* Nonzero if the bytes are UTF-8. Only a literal part can make a text that is not. */
UD_API int ud_is_utf8(const char *text, size_t size);
/* Writes the digest of UD_FORM_BYTES, in lower-case hex with a NUL. */
UD_API void ud_result_sha256(char out[65], const ud_result *result);

/* The parts in the order of the document. */
UD_API size_t ud_result_part_count(const ud_result *result);
/* "pre", "node-config" or "post". */
UD_API const char *ud_result_part_slot(const ud_result *result, size_t index);
UD_API const char *ud_result_part_type(const ud_result *result, size_t index);
/* This and the next give NULL for a part without that header. */
UD_API const char *ud_result_part_name(const ud_result *result, size_t index);
UD_API const char *ud_result_part_merge_type(const ud_result *result, size_t index);
/* Followed by a NUL that the size does not count. */
UD_API const char *ud_result_part_text(const ud_result *result, size_t index);
UD_API size_t ud_result_part_size(const ud_result *result, size_t index);

/* An offloaded script, which the caller must upload before a node boots. Only the library makes
 * these. All but `name` is NULL or 0 in a plan, and while a value of its part is unknown. */
typedef struct {
    /* Such as "post-1", or with groups "post-1.GROUP". No value decides it. */
    const char *name;
    const char *bucket;
    /* PREFIX/SHA256.NAME */
    const char *key;
    const char *sha256;
    const char *data;
    size_t size;
    const char *base64;
} ud_object;

/* Those of all groups. */
UD_API size_t ud_result_object_count(const ud_result *result);
UD_API const ud_object *ud_result_object(const ud_result *result, size_t index);

/* Writes nothing. UD_USAGE, with a finding, if `path` (NULL: none) leads to a file that the result
 * was made from. A program that writes several files can ask of each before the first. */
UD_API ud_status ud_result_check_path(ud_result *result, const char *path);
/* Each replaces files atomically; a new one has mode 0600. A failure adds a finding.
 * UD_USAGE: a path leads to a file that the result was made from, which adds a finding, or the
 * result has no user data. Nothing is written then.
 * These and ud_extract() block SIGHUP, SIGINT, SIGQUIT and SIGTERM in the calling thread for as
 * long as temporary files exist. */
UD_API ud_status ud_result_write(ud_result *result, const char *path);
/* Writes a file named after each group. */
UD_API ud_status ud_result_write_groups(ud_result *result, const char *directory);
/* Writes a file for each object, named as the last step of its key. */
UD_API ud_status ud_result_write_objects(ud_result *result, const char *directory);
/* Makes the output the user data of the EC2NodeClass in the file `path`, and changes no other byte
 * of it. `select` (NULL: the only one) names the class. With `dry_run` nothing is written, and the
 * status is UD_DIFFERENT if the file would change. */
UD_API ud_status ud_result_write_into(ud_result *result, const char *path, const char *select,
                                      int dry_run);
/* Compares the output with the file `path`, or with several groups the files in that folder.
 * On UD_DIFFERENT, ud_result_report() has a diff that masks values. `update` writes instead. */
UD_API ud_status ud_result_golden(ud_result *result, const char *path, int update);

#ifdef __cplusplus
}
#endif

#include <udcompose/findings.h>

#endif
