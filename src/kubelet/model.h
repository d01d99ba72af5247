/* What the files of this folder share among themselves. */
#ifndef UD_KUBELET_MODEL_H
#define UD_KUBELET_MODEL_H

#include "kubelet/kubelet.h"
#include "schema/formats.h"

/* Any later release is taken for this one, so that it has a bit in ud_releases. */
enum { UD_LAST_RELEASE_BIT = 62 };

struct ud_own_default {
    const char *field; /* NULL ends the table */
    const char *value;
    /* The field is a pointer in Go, so that only null stands for the default. */
    bool keeps_zero;
    /* The kubelet stops if it is zero or empty. */
    bool needed;
};

extern const struct ud_own_default ud_kubelet_own_defaults[];

struct ud_policy_option {
    const char *name; /* NULL ends the table */
    const char *field;
    /* The first minor release that has it, as alpha; as beta; and without any gate. */
    unsigned added;
    unsigned beta;
    unsigned stable;
    /* It takes a number from this on; 0 for a boolean. */
    unsigned least;
    /* Options that may not be on beside it, as "a|b". */
    const char *excludes;
};

extern const struct ud_policy_option ud_kubelet_policy_options[];

enum ud_flag_byte {
    UD_BYTE_WRITTEN, /* the layout's own, or of a value with |raw */
    UD_BYTE_DATA,    /* of a value, which must arrive as it is */
    UD_BYTE_WORDS,   /* of a value with |sh, which brings its own quotes */
    UD_BYTE_FLAGS,   /* of a value that is the whole item, and starts as a flag does */
};

/* One item of a list of flags, and which of its bytes a value put there. */
struct ud_flag_item {
    /* The item's text, which points back at where each byte came from. */
    struct ud_source *source;
    /* An enum ud_flag_byte for each byte; NULL if the item holds no value. */
    uint8_t *bytes;
};

struct ud_flag_item ud_flag_item_of(struct ud_arena *arena, const struct ud_node *item);

/* NULL for a name that no release has. */
const struct ud_gate *ud_gate_named(ud_str name);
ud_releases ud_gate_lacking(const struct ud_gate *gate);
ud_releases ud_gate_on_by_default(const struct ud_gate *gate);

/* Unless `valid`, says that the node is not `what`. */
void ud_expect_form(const struct ud_visit *visit, bool valid, const char *what, const char *help);
/* Unless the key is one of `words`, says that the kubelet refuses it. */
void ud_expect_key(const struct ud_visit *visit, ud_severity severity, const char *words);
/* An address as the kubelet reads it, which takes 010.0.0.1 for 10.0.0.1. */
bool ud_parse_sloppy_ip(struct ud_ip *out, ud_str text);

/* `starter`, or one that sets nothing. */
const struct ud_kubelet_starter *ud_starter_or_plain(const struct ud_kubelet_starter *starter);

static inline const struct ud_kubelet_starter *ud_starter_of(const struct ud_visit *visit)
{
    return ud_starter_or_plain(visit->policy->context);
}

/* For a column in which 0 stands for "never". */
static inline ud_releases ud_from_if_ever(unsigned minor)
{
    return minor ? UD_FROM(minor) : 0;
}

/* `lacking` are releases that something is too new for. Whoever writes it is likely to run a newer
 * one, so unless the user names a release, this gives none if all maintained ones have it. */
ud_releases ud_too_old(const struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                       ud_releases lacking);
/* Whether the tables list every name that the releases in use know, and no other may come. */
bool ud_is_release_known(const struct ud_cx *cx);
/* Such as "1.31", "1.30 to 1.33" or "1.35 or later": those of `some` that are in use. */
const char *ud_releases_name(const struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                             ud_releases some);
/* Reports the name of a flag, gate or the like that a release in use no longer has, or not yet. */
void ud_check_life(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                   const struct ud_node *name, const char *what, unsigned added, unsigned removed);
/* After a finding that only some releases in use deserve, says how to settle it. */
void ud_help_name_release(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                          ud_releases refusing);

#endif
