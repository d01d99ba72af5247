/* A layout as one plain struct: the manifest, with the flags laid over it. */
#ifndef UD_COMPOSE_LAYOUT_SPEC_H
#define UD_COMPOSE_LAYOUT_SPEC_H

#include "compose/fill/values.h"
#include "result/result.h"

enum { UD_SLOT_COUNT = UD_SLOT_POST + 1 };

/* A text of the layout and where it was given. `text` is NULL if it was not. */
struct ud_given {
    const char *text;
    struct ud_place at;
};

/* Where it was given, if that means something to the user. */
static inline struct ud_place ud_given_place(const struct ud_given *given,
                                             struct ud_place otherwise)
{
    return given->at.source ? given->at : otherwise;
}

struct ud_givens {
    UD_VEC(struct ud_given) list;
};

struct ud_part_spec {
    ud_slot slot;
    enum ud_part_origin origin;
    /* The path, or the name of the value or template. */
    struct ud_given from;
    /* For UD_FROM_TEXT, before cleaning. */
    struct ud_source *content;
    struct ud_node *with;
    struct ud_given type;
    struct ud_given name;
    struct ud_given merge_type;
    struct ud_given offload;
    const char *label;
    bool sensitive;
    bool literal;
    bool verbatim;
};

struct ud_part_specs {
    UD_VEC(struct ud_part_spec) list;
};

struct ud_group_spec {
    const char *name;
    struct ud_place at;
    /* Its own values, before those of a render are known. */
    struct ud_scope scope;
    struct ud_part_specs parts;
};

/* Takes NULL, for a layout without groups. */
static inline const char *ud_group_name(const struct ud_group_spec *group)
{
    return group ? group->name : NULL;
}

struct ud_spec {
    const struct ud_target *target;
    const struct ud_launcher *via;
    enum ud_gzip gzip;
    bool strict;
    bool base64;
    bool persist;
    bool has_max_size;
    size_t max_size;
    const char *boundary;
    const char *group;
    const char *expect;
    const char *cluster_file;
    const char *kubernetes_version;
    const char *select;
    /* Where each option was set last; and the manifest, if there is one. */
    struct ud_place option_at[UD_MAX_OPTIONS];
    struct ud_place at;
    struct ud_givens allow;
    /* name, endpoint, ca, cidr, dns_ips and bootstrap_args, as far as they are given. */
    struct ud_node *cluster;
    struct ud_part_specs parts;
    UD_VEC(struct ud_group_spec) groups;
    /* Something could not be read, so the rules for the whole would mislead. */
    bool incomplete;
};

/* Sets a member of `owner`, a spec or a part's, to a text that the option takes. */
void ud_option_store(struct ud_arena *arena, void *owner, const struct ud_option_row *row,
                     struct ud_given given);
/* Of ASCII, DEL too. */
bool ud_has_no_control(ud_str text);

/* Also puts strict and allow into force. Takes NULL. False if there is nothing to go on with. */
bool ud_spec_load(ud_result *result, struct ud_spec *spec, const ud_layout *layout);

bool ud_manifest_read(struct ud_cx *cx, struct ud_spec *spec, const ud_input *input);
/* A template's inputs (NULL: none), with the text of each that is written {file: PATH}.
 * `manifest` is the path that those are relative to, or NULL. NULL after a finding. */
struct ud_node *ud_inputs_read_files(struct ud_cx *cx, const char *manifest,
                                     const struct ud_node *with, const struct ud_part_spec *part);
/* Adds what spec->cluster_file gives, and spec->cluster still lacks. Only a command that is
 * `checking` takes the version too: nodes that are composed for a cluster may run an older one. */
bool ud_cluster_file_read(struct ud_cx *cx, const struct ud_spec *spec, bool checking);

#endif
