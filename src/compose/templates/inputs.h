/* The inputs of the ready-made parts: how each is checked, and what a template gets of it. */
#ifndef UD_COMPOSE_TEMPLATES_INPUTS_H
#define UD_COMPOSE_TEMPLATES_INPUTS_H

#include "compose/layout/template.h"
#include "compose/planned.h"
#include "schema/schema.h"

struct ud_input_use;

enum ud_input_shape {
    UD_ONE_TEXT,
    /* One text, and of {file: PATH} the very bytes. */
    UD_ONE_BLOB,
    /* A list, or one text for a list of one. */
    UD_TEXTS,
    /* A list of KEY=VALUE, a map, or one text that has them between `separators`. */
    UD_PAIRS,
};

/* A placeholder that templates use. Several may spell one input, each for another reader. */
struct ud_input_row {
    const char *placeholder; /* NULL ends the table */
    const char *name;
    /* Without it, that of the row above. */
    const char *summary;
    enum ud_input_shape shape;
    const char *separators;
    /* What stands for it when it is absent or empty. */
    const char *otherwise;
    /* For the text, or each item. The second is what a script refuses at boot beside that. */
    const struct ud_text_format *format;
    const struct ud_text_format *script_format;
    /* Also called while some of the input is pending. */
    void (*check)(const struct ud_input_use *use);
    /* What goes in for an input that is known; NULL if nothing. Without it, the input itself. */
    struct ud_node *(*make)(const struct ud_input_use *use);
    /* For those two. */
    const char *argument;
};

struct ud_pair {
    struct ud_node *key;
    /* That of a taint ends with ":EFFECT", and may be no more. */
    struct ud_node *value;
};

struct ud_input_use {
    struct ud_cx *cx;
    const struct ud_input_row *row;
    struct ud_node *node;
    /* All the inputs of the part. */
    const struct ud_node *with;
    /* Of UD_PAIRS, less the items whose key is not known yet. */
    UD_VEC(struct ud_pair) pairs;
};

extern const struct ud_input_row ud_input_rows[];

/* What holds for a template on every target. */
struct ud_template_facts {
    const char *name; /* NULL ends the table */
    const char *summary;
    /* It needs one of these inputs, as "a|b"; with `only_one`, no more. */
    const char *one_of;
    bool only_one;
};

extern const struct ud_template_facts ud_template_facts[];

/* Empty for a template that the table lacks. */
struct ud_template_facts ud_facts_of_template(const char *name);

struct ud_taken {
    const struct ud_input_row *row;
    bool required;
};

/* The placeholders of one template, each once. */
struct ud_taken_inputs {
    UD_VEC(struct ud_taken) list;
};

const struct ud_taken_inputs *ud_template_takes(struct ud_arena *arena,
                                                const struct ud_template *template);
/* The first that spells the input `name`, or NULL. */
const struct ud_taken *ud_taken_input(const struct ud_taken_inputs *takes, ud_str name);
bool ud_template_keeps_bytes(struct ud_arena *arena, const char *template, ud_str input);

/* Reports inputs that the template lacks or needs. */
bool ud_check_input_names(struct ud_cx *cx, const struct ud_planned *planned,
                          const struct ud_node *with);
/* Makes a list of each planned text that holds several pairs. A value is never split. */
void ud_split_inputs(struct ud_arena *arena, const struct ud_planned *planned);
/* Checks the inputs as far as they are known, and gives what each placeholder of the template
 * stands for. NULL after an error. */
struct ud_node *ud_spell_inputs(struct ud_cx *cx, const struct ud_planned *planned,
                                const struct ud_node *with);

/* For the rows. */

/* A node that stands for the input in findings, and counts as a value if that holds one. */
struct ud_node *ud_input_derive(const struct ud_input_use *use, enum ud_node_kind kind,
                                ud_str text);
/* The bytes of a text from `start` to `end`, without white space at the ends. */
struct ud_node *ud_input_piece(struct ud_arena *arena, const struct ud_node *node, size_t start,
                               size_t end);
/* The text of a scalar, as a source that leads back to it. */
struct ud_source *ud_input_source(struct ud_arena *arena, const struct ud_node *node);

/* Where a script tests an input at boot, its form is that test. */
extern const struct ud_text_format ud_as_address, ud_as_proxy_url, ud_as_host_list, ud_as_no_url,
    ud_as_registry, ud_as_named_registry, ud_as_endpoint, ud_as_named_endpoint, ud_as_metadata,
    ud_as_seconds, ud_as_port, ud_as_count, ud_as_path, ud_as_drive_path, ud_as_mode, ud_as_owner,
    ud_as_unit, ud_as_switch, ud_as_secret_name, ud_as_region;

/* Adds those of `node` to use->pairs, and reports what is none. */
void ud_input_read_pairs(struct ud_input_use *use, struct ud_node *node);
void ud_input_check_labels(const struct ud_input_use *use);
void ud_input_check_label_sources(const struct ud_input_use *use);
void ud_input_check_taints(const struct ud_input_use *use);
/* The argument is the field of the kubelet's config. */
void ud_input_check_kubelet_map(const struct ud_input_use *use);
void ud_input_check_sysctls(const struct ud_input_use *use);
/* {KEY: VALUE} */
struct ud_node *ud_input_as_map(const struct ud_input_use *use);
/* [KEY=VALUE] */
struct ud_node *ud_input_as_lines(const struct ud_input_use *use);
/* The argument, then KEY=VALUE,KEY=VALUE */
struct ud_node *ud_input_as_flag(const struct ud_input_use *use);
/* {KEY: [VALUE:EFFECT]} */
struct ud_node *ud_input_taints_by_key(const struct ud_input_use *use);
/* [{key, value, effect}] */
struct ud_node *ud_input_taint_objects(const struct ud_input_use *use);

#endif
