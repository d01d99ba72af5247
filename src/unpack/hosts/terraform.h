/* What the hosts of Terraform share. */
#ifndef UD_UNPACK_HOSTS_TERRAFORM_H
#define UD_UNPACK_HOSTS_TERRAFORM_H

#include "unpack/hosts/hcl.h"

/* The types of resource that join their blocks `part` as MIME. */
#define UD_JOINING_TYPES "cloudinit_config|template_cloudinit_config"

/* How plainly the name of an attribute, variable or file says "user data". */
enum ud_naming {
    UD_NAMES_OTHER,
    /* As "additional_userdata" does. */
    UD_NAMES_SOME,
    /* It is some provider's attribute for the whole of it. */
    UD_NAMES_WHOLE,
};

/* In any case, and with or without '_' and '-'. */
enum ud_naming ud_naming_of(struct ud_arena *arena, ud_str name);

/* MIME from the parts that Terraform source spells. */
struct ud_framing {
    struct ud_arena *arena;
    struct ud_source *source;
    struct ud_pieces pieces;
    /* The parts so far, and those of them that have content. */
    size_t count;
    size_t known;
};

/* Adds the part whose content `entry` gives, with the headers beside that. It is part `number`,
 * from 0: those above it that are not known stand empty. */
void ud_frame_part(struct ud_framing *mime, size_t number, const struct ud_hcl_entry *entry,
                   const struct ud_pieces *content);
/* The document, whose last line points at `at`. `mime` is then empty again. */
struct ud_pieces ud_frame_finish(struct ud_framing *mime, size_t at);

/* Each is a tree of the resource's shape. The last three have `true` where they apply. */
enum { UD_BEFORE, UD_AFTER, UD_UNKNOWN, UD_BEFORE_SENSITIVE, UD_AFTER_SENSITIVE, UD_TREES };

/* A resource of a plan or a state. A state has only UD_AFTER and its marks. */
struct ud_resource {
    const struct ud_node *node;
    const char *address;
    /* NULL unless it is read for `diff --plan`. */
    const char *action;
    const struct ud_node *in[UD_TREES];
};

/* Adds the user data among the attributes of `resource`, at any depth. */
void ud_terraform_search(struct ud_cx *cx, const struct ud_resource *resource,
                         struct ud_hosted_list *found);
/* Whether a tree of marks (NULL too) has one anywhere. */
bool ud_terraform_has_mark(const struct ud_node *marks);
/* Some providers keep only a SHA-1, SHA-256 or SHA-512 of the user data in state. */
bool ud_terraform_is_hash(struct ud_arena *arena, ud_str text);

/* For `diff --plan`: the user data of each resource that the plan changes or keeps, with `before`
 * and `action`. A state is refused. */
bool ud_terraform_plan_changes(struct ud_cx *cx, struct ud_source *file,
                               struct ud_hosted_list *found);

#endif
