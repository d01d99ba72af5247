/* A target is the system that reads the document. Each is a folder systems/NAME, whose system.c
 * defines ud_target_NAME; the build lists them. Every function below may be NULL. */
#ifndef UD_MODEL_TARGET_H
#define UD_MODEL_TARGET_H

#include "model/cluster.h"
#include "model/launcher.h"

struct ud_boot;
struct ud_migration;
struct ud_successor;
struct ud_image;

enum ud_gzip { UD_GZIP_NONE = 0, UD_GZIP_WHOLE = 1, UD_GZIP_PARTS = 2, UD_GZIP_AUTO = 4 };

enum ud_input_bit {
    UD_INPUT_NAME = 1 << 0,
    UD_INPUT_ENDPOINT = 1 << 1,
    UD_INPUT_CA = 1 << 2,
    UD_INPUT_CIDR = 1 << 3,
    UD_INPUT_DNS_IPS = 1 << 4,
    UD_INPUT_BOOTSTRAP_ARGS = 1 << 5,
    UD_INPUT_PERSIST = 1 << 6,
    UD_INPUT_CLUSTER = UD_INPUT_NAME | UD_INPUT_ENDPOINT | UD_INPUT_CA | UD_INPUT_CIDR,
};

enum { UD_EC2_LIMIT = 16384 };

/* How surely a part is meant for a target. The surest sign in a document decides. */
enum ud_sign {
    UD_SIGN_NONE = 0,
    /* A word that other formats have too. */
    UD_SIGN_FAINT = 20,
    /* It names the target's bootstrap, as a script for another target might. */
    UD_SIGN_FAIR = 50,
    UD_SIGN_GOOD = 60,
    /* A key that only the target's format has. */
    UD_SIGN_STRONG = 80,
    /* Its type or its frame says so. */
    UD_SIGN_SURE = 100,
};

enum ud_role {
    UD_ROLE_NONE,
    /* The target of a layout that names none. */
    UD_ROLE_DEFAULT,
    /* The target of MIME that shows no sign of another. It changes no part. */
    UD_ROLE_PLAIN,
};

/* What a generated part is made from. Each is NULL when not given, and points at where the user
 * gave it. At plan, one that waits for a value is pending, and its text is the placeholder's. */
struct ud_cluster {
    struct ud_node *name;
    struct ud_node *endpoint;
    struct ud_node *ca;
    struct ud_node *cidr;
    struct ud_node *dns_ips;        /* a list of text */
    struct ud_node *bootstrap_args; /* a list of text */
    struct ud_place at;
};

/* A value that a later part replaced. */
struct ud_override {
    const char *path; /* such as "spec.kubelet.config.maxPods" */
    const struct ud_node *loser;
};

/* Merged values are the parts' own nodes, so the source of each tells which part set it. */
struct ud_merged_config {
    struct ud_node *config; /* NULL if there is none */
    UD_VEC(struct ud_override) overrides;
};

/* A config that the node makes of several parts, which `explain` lists and `diff` compares. */
struct ud_merge {
    const char *name;
    /* In their JSON. */
    const char *field;
    /* The key that all settings are under, or "". */
    const char *root;
    /* The kinds of part that go into it, its own first. */
    const struct ud_part_kind *const *kinds;
    /* The path of a text that is itself merged from the parts' texts, or NULL. */
    const char *nested;
    /* Without this, only a top-level key that a part has lost altogether is seen as overridden. */
    bool lists_overrides;
    /* Takes parsed parts, and reports nothing but limits. */
    struct ud_merged_config (*run)(struct ud_cx *cx, const struct ud_document *document);
};

/* How a target reads finished MIME. */
struct ud_mime_reader {
    /* The help for a part of no type. */
    const char *how_to_mark;
    /* Who undoes a second base64. */
    const char *second_base64;
    /* The program, if any, that also splits the document with Go's packages. */
    const char *strict;
    /* Sets what becomes of each part, in the packings. Reports nothing. */
    void (*read_back)(struct ud_unpacked *data);
    /* A BOM, UTF-16 or white space before the text. With `only_warn`, someone reads past it. */
    void (*check_start)(struct ud_cx *cx, const struct ud_unpacked *data, bool only_warn);
    /* The form, headers and boundaries of the whole. */
    void (*check_form)(struct ud_cx *cx, const struct ud_unpacked *data);
    /* How a part is encoded and typed. False if its content does not get to its reader. */
    bool (*check_packing)(struct ud_cx *cx, const struct ud_unpacked *data, size_t index);
};

struct ud_target {
    const char *name;
    enum ud_role role;
    /* How the names of its AMI families, aliases and types start, as "a|b|c" in lower case. */
    const char *families;
    /* In a folder, `recognise` is asked only of a file that has one of these, as "a|b|c". */
    const char *words;
    /* What its image has and lacks, for the folder of the program that boots it; or NULL. */
    const struct ud_image *image;
    /* The kinds of part that it can run, and the same for a sentence. */
    const struct ud_part_kind *const *kinds;
    const char *accepts;
    /* NULL for a target that reads one text, which `frame` writes. */
    const struct ud_mime_reader *mime;
    /* For such a target: the kind of a part that has no type and no marker. Without it, the first.
     */
    const struct ud_part_kind *(*kind_of)(ud_str text);
    /* A file with this ending is taken to be for this target, if its text gives no sign. */
    const char *extension;
    /* The compression that it undoes, with no service in between. */
    unsigned gzip;
    /* The services that launch it, or NULL. The user always can. */
    const struct ud_launch *launches;
    unsigned inputs;
    /* Bits of enum ud_cluster_quirk. */
    unsigned cluster_quirks;
    /* The fields that the name, endpoint, CA and CIDR are written to, if any, for findings. */
    const char *cluster_fields[4];
    /* In bytes after gzip and before base64; 0: none. */
    size_t limit;
    /* Every part is `sensitive`. */
    bool sensitive;
    /* For a part that takes a merge type and gives none. */
    const char *merge_type;
    /* NULL ends them. */
    const struct ud_merge *merges[3];

    /* Gives an enum ud_sign for a part, which may be of no known kind. Reports nothing. */
    int (*recognise)(struct ud_cx *cx, struct ud_part *part);
    /* Called at plan and again at render, if any input is given. Returns the inputs of the
     * template templates/NAME/cluster.*, or NULL for no part. Whether there is a part must not
     * depend on a value. */
    struct ud_node *(*generate)(struct ud_cx *cx, const struct ud_cluster *cluster,
                                const struct ud_launcher *via);
    /* After the rules for the part's kind; also for a deferred part. */
    void (*check_part)(struct ud_cx *cx, const struct ud_document *document, struct ud_part *part);
    /* The rules across parts that hold for a fragment too. */
    void (*check_parts)(struct ud_cx *cx, const struct ud_document *document);
    /* Not for a fragment. It runs at plan too, with pending nodes and deferred parts. */
    void (*check_document)(struct ud_cx *cx, struct ud_document *document);
    /* Reports what differs from document->cluster, if there is one. For a fragment too. */
    void (*compare_cluster)(struct ud_cx *cx, const struct ud_document *document);
    /* Writes a checked document that has parts. */
    void (*frame)(struct ud_cx *cx, struct ud_document *document, struct ud_buf *out);
    /* Adds the steps of a boot, for `explain`. */
    void (*boot)(struct ud_boot *boot);
    /* For `migrate` (model/migration.h): from this target, and to it. */
    void (*read_settings)(struct ud_cx *cx, struct ud_migration *migration,
                          struct ud_document *document);
    const struct ud_successor *successor;
};

/* NULL ends it. */
extern const struct ud_target *const ud_targets[];

/* NULL if there is none. */
const struct ud_target *ud_target_named(ud_str name);
/* Every role has one. */
const struct ud_target *ud_target_in_role(enum ud_role role);
/* From the name of an AMI family, alias or type, in any case. NULL if it tells none. */
const struct ud_target *ud_target_of_family(ud_str name);
/* As "a|b|c". */
const char *ud_target_names(struct ud_arena *arena);
/* The target that the parts show the surest signs of; NULL if they show none. */
const struct ud_target *ud_target_detect(struct ud_cx *cx, const struct ud_document *document);

static inline bool ud_target_is_mime(const struct ud_target *target)
{
    return target->mime != NULL;
}

/* The kind of a part that has no type and no marker, for a target that is not MIME. */
const struct ud_part_kind *ud_target_kind_of(const struct ud_target *target, ud_str text);
/* The kind that its slot node-config is for, or NULL. */
const struct ud_part_kind *ud_target_config_kind(const struct ud_target *target);

/* The merges of all targets, those of the default first; NULL past the last. */
const struct ud_merge *ud_merge_at(size_t index);
/* An empty result if the target does not make that merge. */
struct ud_merged_config ud_target_merge(struct ud_cx *cx, const struct ud_target *target,
                                        const struct ud_merge *merge,
                                        const struct ud_document *document);

/* NULL unless `via` (NULL too) is a service that launches the target. */
const struct ud_launch *ud_target_launch(const struct ud_target *target,
                                         const struct ud_launcher *via);

/* The compression that reaches the node intact. */
unsigned ud_target_gzip(const struct ud_target *target, const struct ud_launcher *via);
/* Reports a `via` that does not launch `target`. */
bool ud_target_check_via(struct ud_cx *cx, const struct ud_target *target,
                         const struct ud_launcher *via, struct ud_place at);
/* The form of the name, endpoint, CA and CIDR, as far as each is known. */
void ud_target_check_cluster(struct ud_cx *cx, const struct ud_target *target,
                             const struct ud_cluster *cluster);
/* Parses a part, and applies every rule that needs no other part. */
void ud_target_check_part(struct ud_cx *cx, const struct ud_target *target,
                          const struct ud_document *document, struct ud_part *part);
/* The rules across parts, each of which has been checked. */
void ud_target_check_document(struct ud_cx *cx, const struct ud_target *target,
                              struct ud_document *document);

#endif
