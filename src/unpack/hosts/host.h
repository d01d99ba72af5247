/* A host is a file of another tool that holds user data. Each format is a row in host.c. */
#ifndef UD_UNPACK_HOSTS_HOST_H
#define UD_UNPACK_HOSTS_HOST_H

#include "model/target.h"

/* A part that its host gives by itself, as cloudinit_config does. */
struct ud_hosted_part {
    /* NULL if its content is not known; it is then passed over. */
    struct ud_source *source;
    /* With no type, its first line tells. Each may be NULL. */
    const char *type;
    const char *name;
    const char *merge_type;
};

/* One document in a host. What the host does not tell is NULL. */
struct ud_hosted {
    /* Set for it, once it is found. */
    const struct ud_host *host;
    /* What holds it, such as "module.web.aws_launch_template.this" or "EC2NodeClass/gpu"; its short
     * name, such as "this" or "gpu"; and the field there. All are safe to print. Without an address
     * the document is the whole file, as a template is. */
    const char *address;
    const char *name;
    const char *attribute;
    /* Where it starts in the host. Without a source, the start of `source`. */
    struct ud_place at;
    /* The lines in which a comment "udcompose: allow CODE" is for it, as bytes of at.source's
     * file; empty: the line of `at`. The lines of comment right above count too, and so does its
     * own text. */
    struct ud_span scope;
    /* The map that has the field, or would have it, in a host that can be written to. */
    const struct ud_node *holder;

    /* Never NULL. It leads back to the host's own lines (ud_node_source(), ud_splice_start()), and
     * is empty if the data is unknown, is being removed or comes as `parts`. */
    struct ud_source *source;
    /* Other texts that it may turn out to be, one for each branch. `check` judges each by itself,
     * and says once what they share; the other commands read only `source`. */
    UD_VEC(struct ud_source *) alternatives;
    /* The text with the first branch of each condition, for `migrate`; NULL if it has none. */
    struct ud_source *fullest;
    /* Instead of `source`: the host joins these as MIME. */
    UD_VEC(struct ud_hosted_part) parts;

    /* Without a target the content tells, and that is a guess. A finding that depends on a guess is
     * at most a warning. */
    const struct ud_target *target;
    const struct ud_launcher *launcher;
    bool target_guessed;
    bool launcher_guessed;
    /* The target that its content shows counts as told, as it does for a file of its own. */
    bool settled;
    /* The kubelet settings that the launcher is given, as a map. */
    const struct ud_node *launcher_kubelet;
    /* The version of Kubernetes that the nodes run, as a scalar. */
    const struct ud_node *kubernetes;

    /* The host says that it is base64. Otherwise its bytes tell. */
    bool encoded;
    /* The host gzips it on the way, so its size is not judged. */
    bool compressed;
    /* Its texts have pieces from ud_pending_add(), so "<ud:" is a placeholder. The MIME reader and
     * every rule pass over those. */
    bool pending;
    /* Some tool, such as envsubst or Helm, may fill it in first. `check` takes each ${...} and
     * {{...}} for a pending piece; the other commands show them as they stand. */
    bool marked;
    /* It is, or may be, only a piece of the user data: the rules for the whole are not applied. */
    bool fragment;
    /* The codes, as "a|b", of the rules that do not hold, as the host sends it in another form. */
    const char *waived;
    /* None of it may be printed. */
    bool sensitive;
    /* It has no value until the host is applied. */
    bool unknown;
    /* It is read only if it is selected, as an older version of a launch template is. */
    bool superseded;
    /* From a host that describes a change: what it replaces, and how, such as "update". */
    struct ud_source *before;
    const char *action;
};

struct ud_hosted_list {
    UD_VEC(struct ud_hosted) list;
    /* The file's path, for a host that names other files; NULL for standard input or a text. */
    const char *path;
    /* The folder that is being walked, or NULL. A file that nobody named and that holds no user
     * data gets no finding. */
    const char *folder;
    /* One is to be written to, so those without user data can be selected too. */
    bool for_writing;
    /* The files that were read as a part of this host, by ud_host_read_beside(). A walk does not
     * report them a second time. */
    UD_VEC(struct ud_file_id) used;
};

struct ud_host {
    const char *name;
    /* A file with one of these endings, as ".a|.b", is such a host whatever it holds. */
    const char *endings;
    /* A walk passes over a file that has none of these words, as "a|b", before it asks `recognise`
     * or `find`. NULL: a walk passes over every such file. */
    const char *words;
    /* Whether `text` is such a file, whole or damaged. Reports nothing, and is quick for other
     * text. */
    bool (*recognise)(struct ud_cx *cx, ud_str text);
    /* Adds the user data in the decoded text `file`, in its order; none is no error. False after an
     * error, of which there should be one. */
    bool (*find)(struct ud_cx *cx, struct ud_source *file, struct ud_hosted_list *found);
};

extern const struct ud_host ud_host_aws_json;
extern const struct ud_host ud_host_aws_text;
extern const struct ud_host ud_host_aws_yaml;
extern const struct ud_host ud_host_cloudformation;
extern const struct ud_host ud_host_eksctl;
extern const struct ud_host ud_host_kubernetes;
extern const struct ud_host ud_host_terraform_output;
extern const struct ud_host ud_host_terraform_plan;
extern const struct ud_host ud_host_terraform_source;
extern const struct ud_host ud_host_terraform_template;

/* In the order that they are tried. NULL ends it. */
extern const struct ud_host *const ud_hosts[];

/* The first host that has the ending of `path` (NULL: none), or else recognises `text`; or NULL. */
const struct ud_host *ud_host_of(struct ud_cx *cx, const char *path, ud_str text);

/* The same for a file that nobody named. `has_words` is false if the text is known to have no word
 * of the hosts without endings. */
const struct ud_host *ud_host_in_folder(struct ud_cx *cx, const struct ud_source *file,
                                        bool has_words);

/* For a launch template that a node group of EKS takes. Not for one that names an image: with an
 * image of the user's own, EKS adds nothing and takes any form. `version` may be NULL. */
void ud_launch_by_node_group(struct ud_hosted *hosted, ud_str ami_type,
                             const struct ud_node *version);

/* The decoded text of a file that the host names by a path from its own folder. NULL, with no
 * finding, if that cannot be read or lies outside the folder that is being walked. */
struct ud_source *ud_host_read_beside(struct ud_cx *cx, struct ud_hosted_list *found,
                                      const char *relative);

#endif
