/* What each setting comes to on one release of the kubelet. Flags override the config, that
 * overrides the defaults of the starter, and those the kubelet's own. */
#ifndef UD_KUBELET_SETTINGS_H
#define UD_KUBELET_SETTINGS_H

#include "kubelet/model.h"

/* A fault, with the releases that it was found for. */
struct ud_conflict {
    struct ud_place at;
    const char *code; /* NULL for that of two settings */
    const char *message;
    const char *help;
    ud_releases refusing;
    /* It rests on a default that may yet change. */
    bool doubtful;
    /* Newer releases have done away with it, so ud_too_old() decides whether it matters. */
    bool outgrown;
};

struct ud_settings {
    struct ud_cx *cx;
    const struct ud_kubelet_starter *starter;
    const struct ud_node *config;
    enum ud_kubelet_view view;
    unsigned minor;
    /* Set by each look-up that finds something of the user's. */
    bool touched;
    /* One for each field that flags set, or each flag without a field; repeats are added up. */
    UD_VEC(struct ud_flag_use) overrides;
    /* A gate that the user does not name may yet be set. */
    bool gates_open;
    UD_VEC(struct ud_conflict) conflicts;
};

struct ud_setting {
    /* What the user calls the field, or the flag that overrides it. */
    const char *name;
    /* Its value, if the user gave one. */
    const struct ud_node *node;
    /* Where the user gave or removed it; no source for a default. */
    struct ud_place at;
    bool known;
    /* It counts as it does only by a quirk of old releases. */
    bool by_old_quirk;
    /* Of a scalar. */
    ud_str text;
    /* An integer, a duration, or 1 for true or not empty. */
    int64_t number;
};

/* Fills `overrides` and `gates_open`. */
void ud_settings_start(struct ud_settings *s, const struct ud_flag_uses *flags);

/* `field` is a path such as "logging.format", or a flag that has no field. */
struct ud_setting ud_setting(struct ud_settings *s, const char *field);
/* An entry of a map of amounts, such as "cpu" of "kubeReserved". Its text is "?" if the starter
 * works it out on the node. */
struct ud_setting ud_setting_entry(struct ud_settings *s, const char *field, const char *key);
struct ud_setting ud_setting_gate(struct ud_settings *s, const struct ud_gate *gate);

static inline bool ud_is_written(struct ud_setting setting)
{
    return setting.at.source != NULL;
}

/* Notes a fault of this release. */
void ud_note_conflict(struct ud_settings *s, struct ud_conflict conflict);
/* Notes that "A RELATION B", if both are known and the user wrote at least one. */
void ud_conflict(struct ud_settings *s, struct ud_setting a, const char *relation,
                 struct ud_setting b, const char *help);
/* Notes a conflict if this release has the gate, and it is off. */
void ud_need_gate(struct ud_settings *s, struct ud_setting setting, const char *name);
/* Notes each field that the kubelet cannot do without, and whose default the user took away. */
void ud_check_needed(struct ud_settings *s);
/* The CPU, topology and memory managers. */
void ud_check_managers(struct ud_settings *s);
/* Reports each fault once, for all the releases that it was noted for. */
void ud_report_conflicts(const struct ud_settings *s);

#endif
