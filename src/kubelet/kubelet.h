/* The kubelet's settings: its configuration, its flags, and the two together. */
#ifndef UD_KUBELET_KUBELET_H
#define UD_KUBELET_KUBELET_H

#include "schema/schema.h"

extern const struct ud_field ud_kubelet_fields[];

struct ud_kubelet_default {
    const char *field; /* NULL ends a table */
    const char *value; /* as a flag would spell it */
};

/* The system that starts the kubelet: what it sets, and its words for findings. Any member may be
 * NULL, and so may the starter itself. */
struct ud_kubelet_starter {
    /* What it puts in the config unless the user does. */
    const struct ud_kubelet_default *defaults;
    /* What to add, after "; ", to help about the two shutdown periods. */
    const char *shutdown_note;
    /* Where the user writes the config's fields. */
    const char *config_name;
    /* Called for a gate first; true if it has dealt with it. */
    bool (*explain_gate)(const struct ud_visit *visit);
    /* Flags of another program that are given to the kubelet by mistake, as "a|b|c". */
    const char *foreign_flags;
    const char *foreign_flag_help;
    /* For a label or taint that waits for a shell to expand it. */
    const char *no_shell_help;
    /* What its users call a field of the kubelet's config; it may give NULL for the same name. */
    const char *(*name_of)(const char *field);
    /* The minor releases that it ships, where they are not UD_OLDEST_MINOR and UD_NEWEST_MINOR.
     * Unless the user names one, a fault is an error only if all of them refuse it. */
    unsigned oldest;
    unsigned newest;
    /* Its kubelet is built for Windows, which has flags of its own and no cgroups. */
    bool windows;
    /* The user's config is a drop-in over its own, where null removes one of `defaults`. */
    bool merges_drop_in;
    /* What `defaults` lacks, it does not set. An entry of a map is such as "kubeReserved.cpu", and
     * its value is "?" if that depends on the node. */
    bool lists_all_defaults;
    /* More defaults, from the minor release `later_from` on. */
    const struct ud_kubelet_default *later_defaults;
    unsigned later_from;
};

/* The releases of Kubernetes that the tables describe. */
enum { UD_OLDEST_MINOR = 30, UD_NEWEST_MINOR = 36 };

/* 33 for "1.33", "v1.33.4" or "1.33.4-eks-1a2b3c"; 0 for any other text. */
unsigned ud_kubernetes_minor(ud_str version);
/* Has all later findings be about that version, if it is one. Warns at `at` if the tables lack it.
 */
void ud_use_kubernetes(struct ud_cx *cx, ud_str version, struct ud_place at);

/* A set of minor releases, with a bit for each. */
typedef uint64_t ud_releases;
#define UD_ALL_RELEASES (~(ud_releases)0)
#define UD_FROM(minor) (UD_ALL_RELEASES << (minor))
#define UD_BEFORE(minor) (~UD_FROM(minor))

/* The release that the user named, or else those that the starter ships. */
ud_releases ud_releases_in_use(const struct ud_cx *cx, const struct ud_kubelet_starter *starter);
/* Reports "kubelet 1.35 or later WHAT": an error if every release in use is among `refusing`, and
 * a warning if some are. True if it made a finding, whose help is left to the caller. */
bool ud_report_releases(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                        ud_releases refusing, struct ud_place at, const char *format, ...)
    UD_PRINTF(5, 6);

/* The start of a policy for ud_kubelet_fields, whose `context` is the starter or NULL. The kubelet
 * skips a key that it does not know, and each release adds some. */
#define UD_KUBELET_POLICY                                                                          \
    .reader = "the kubelet", .near = 2, .misplaced_is_error = true, .reads_any_case = true,        \
    .null_unsets = true, .whole_floats = true

/* The numbers are the first minor releases in which a thing holds, and 0 for none. */
struct ud_gate {
    const char *name; /* NULL ends the table */
    unsigned added;
    unsigned removed;
    /* It is on by default, and then off again. */
    unsigned on;
    unsigned off;
    /* It takes nothing but its default. */
    unsigned locked;
    /* The gates that must be on for it to be, as "a|b". */
    const char *needs;
};

extern const struct ud_gate ud_kubelet_gates[];

/* Rules of ud_kubelet_fields. That of a duration takes its bounds as the argument: "1s..5m", "1s.."
 * or "0s or 1s..". */
void ud_rule_duration(const struct ud_visit *visit);
void ud_rule_quantity(const struct ud_visit *visit);
void ud_rule_threshold(const struct ud_visit *visit);
void ud_rule_reclaim(const struct ud_visit *visit);
void ud_rule_unsafe_sysctl(const struct ud_visit *visit);
void ud_rule_signal(const struct ud_visit *visit);
void ud_rule_resource(const struct ud_visit *visit);
void ud_rule_kubelet_gate(const struct ud_visit *visit);
void ud_rule_minor_version(const struct ud_visit *visit);
void ud_rule_added(const struct ud_visit *visit);
void ud_rule_ascii(const struct ud_visit *visit);
void ud_rule_reservation(const struct ud_visit *visit);
void ud_rule_name_server(const struct ud_visit *visit);
void ud_rule_listen_address(const struct ud_visit *visit);
void ud_rule_socket(const struct ud_visit *visit);
void ud_rule_policy_option(const struct ud_visit *visit);
void ud_rule_numa_nodes(const struct ud_visit *visit);
void ud_rule_fraction(const struct ud_visit *visit);
void ud_rule_ids_per_pod(const struct ud_visit *visit);
void ud_rule_enforcements(const struct ud_visit *visit);
void ud_rule_taint_time(const struct ud_visit *visit);
void ud_rule_run_once(const struct ud_visit *visit);
void ud_rule_numa_limit(const struct ud_visit *visit);

enum ud_flag_type {
    UD_FLAG_TEXT,
    UD_FLAG_BOOL,
    UD_FLAG_INT32,
    UD_FLAG_INT64,
    UD_FLAG_DURATION,
    UD_FLAG_QUANTITY,
    UD_FLAG_IP,
    UD_FLAG_LIST,        /* a,b */
    UD_FLAG_MAP,         /* a=1,b=2 */
    UD_FLAG_THRESHOLDS,  /* a<1,b<2 */
    UD_FLAG_GATES,       /* a=true,b=false */
    UD_FLAG_VERBOSITIES, /* a=1,b*=2 */
    UD_FLAG_NODE_IPS,
    UD_FLAG_LABELS,
    UD_FLAG_TAINTS,
    UD_FLAG_EXIT,        /* the kubelet prints something and ends */
    UD_FLAG_HEADERS,     /* a:1,b:2 */
    UD_FLAG_NUMA_MEMORY, /* 0:memory=1Gi;1:memory=1Gi */
    UD_FLAG_PAIR,        /* a=1, with one flag for each entry */
    UD_FLAG_CLOUD,
};

enum ud_flag_build { UD_FLAG_EVERYWHERE, UD_FLAG_LINUX, UD_FLAG_WINDOWS };

struct ud_flag {
    const char *name; /* NULL ends the table */
    enum ud_flag_type type;
    /* The field of ud_kubelet_fields that it overrides, whose rules its value must keep. */
    const char *field;
    /* The first minor release that has it, and the first that no longer does; 0 for none. */
    unsigned added;
    unsigned removed;
    enum ud_flag_build build;
    /* For a duration with no field. */
    const char *least;
};

extern const struct ud_flag ud_kubelet_flags[];
/* NULL if there is none. The kubelet takes "_" for "-" in a name. */
const struct ud_flag *ud_kubelet_flag_named(ud_str name);

/* In words, this byte stands for each byte of a placeholder. */
#define UD_UNKNOWN_BYTE '\x01'

/* The arguments that systemd makes of a list of flags: text nodes of a source that points back at
 * the items. One that holds a placeholder is pending. Reports what would not arrive. Takes NULL. */
struct ud_node *ud_flag_words(struct ud_cx *cx, const struct ud_node *flags,
                              const struct ud_kubelet_starter *starter);
/* The arguments that an unquoted variable gives: `text`, split at white space. It is what a shell
 * or the like left of the bytes from `at` on, such as a ud_shell_word: some quotes are gone and,
 * unless it is `known`, each "$" stands for any text at all. */
struct ud_node *ud_flag_words_of_text(struct ud_cx *cx, struct ud_place at, ud_str text,
                                      bool known);
/* An argument --KEY=VALUE for each entry of a map, or for each item if the value is a list. Takes
 * NULL. */
struct ud_node *ud_flag_words_of_map(struct ud_cx *cx, const struct ud_node *map);
/* The node for `text`, which is a slice of that of `word`. */
struct ud_node *ud_word_piece(struct ud_arena *arena, const struct ud_node *word, ud_str text);

struct ud_flag_use {
    const struct ud_flag *flag;
    struct ud_node *name;
    /* As its field would hold it, so taints are a list of maps; labels are a map. NULL if it is
     * malformed. Texts are slices of the words, with no NUL after them, and a collection keeps the
     * flag's whole value as its text. */
    struct ud_node *value;
};

struct ud_flag_uses {
    UD_VEC(struct ud_flag_use) list;
    /* A value may add flags that are not listed. */
    bool open;
};

/* Reads words as the kubelet does, and reports what it refuses of each flag alone. For the flags
 * together, and with a config, call ud_check_kubelet_merged() as well. */
struct ud_flag_uses ud_check_kubelet_flags(struct ud_cx *cx, const struct ud_node *words,
                                           const struct ud_kubelet_starter *starter);
/* Checks the text given to a flag, and returns it as ud_flag_use.value. */
struct ud_node *ud_read_flag_value(struct ud_cx *cx, const struct ud_flag *flag,
                                   struct ud_node *text, const struct ud_kubelet_starter *starter);

/* Judges `value` as that of a field of the config, such as "evictionHard" or "logging.format".
 * Findings call it `name`. It passes over NULL, and a field that the kubelet lacks. */
void ud_check_kubelet_field(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                            const char *field, const char *name, const struct ud_node *value);

/* A label for --node-labels, and a taint for --register-with-taints. Each node is a text, and one
 * that is NULL or pending is passed over. */
void ud_check_node_label(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                         const struct ud_node *key, const struct ud_node *value);
void ud_check_node_taint(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                         const struct ud_node *key, const struct ud_node *value,
                         const struct ud_node *effect);
/* A copy of `text` that stands where the scalar `node` does: a system's setting, or a piece of it,
 * as the kubelet gets it. */
struct ud_node *ud_text_in_place_of(struct ud_arena *arena, const struct ud_node *node,
                                    ud_str text);

enum ud_kubelet_view {
    /* One part of several: only what it says itself can conflict. */
    UD_KUBELET_PARTIAL,
    /* All of the user data, with more merged in on the node: a default may yet change. */
    UD_KUBELET_AMENDED,
    UD_KUBELET_FINAL,
};

/* Reports settings that do not go together. `config` has the kubelet's names for its keys, and
 * `words` are the flags; either may be NULL. */
void ud_check_kubelet_merged(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                             const struct ud_node *config, const struct ud_node *words,
                             enum ud_kubelet_view view);

#endif
