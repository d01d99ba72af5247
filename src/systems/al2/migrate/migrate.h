/* What the files share that read AL2's user data for a move to another system. */
#ifndef UD_SYSTEMS_AL2_MIGRATE_MIGRATE_H
#define UD_SYSTEMS_AL2_MIGRATE_MIGRATE_H

#include "model/migration.h"
#include "systems/al2/al2.h"

enum ud_fate {
    UD_KEPT,
    /* It is translated, or needless. */
    UD_GONE,
    /* It is reported, and a comment keeps its place. */
    UD_LEFT_OUT,
};

/* A command of a script that is inside no other, with all that it holds. */
struct ud_statement {
    const struct ud_script *script;
    const struct ud_shell_block *block;
    /* Both are stretches of longer lists, and cannot grow. */
    UD_VEC(const struct ud_shell_command) commands;
    /* Those of its calls; none if it only assigns, or defines a function that nothing calls. */
    UD_VEC(const struct ud_act) acts;
    enum ud_fate fate;
};

struct ud_statements {
    const struct ud_script *script;
    const struct ud_part *part;
    UD_VEC(struct ud_statement) list;
    /* False where it cannot be written back, as in bootcmd or a Jinja template. */
    bool editable;
};

struct ud_reading {
    struct ud_cx *cx;
    struct ud_migration *migration;
    struct ud_deeds deeds;
    /* For each of the deeds' processes. */
    UD_VEC(struct ud_statements) scripts;
    /* The call that is translated, and its script; NULL if a launcher makes it. */
    const struct ud_call *call;
    const struct ud_statements *caller;
    struct ud_bootstrap bootstrap;
    /* What takes its place, if it has late flags. */
    ud_str late_flags;
};

/* Says what is not migrated as it stands. */
static inline void ud_tell(const struct ud_reading *reading, struct ud_place at,
                           const char *message, const char *help)
{
    ud_not_migrated(reading->cx, reading->migration, at, message, help);
}

/* ---- call.c ---- */

/* Sets `call` and `bootstrap`, also from a file of variables that bootstrap.sh is made to read. */
void ud_find_bootstrap(struct ud_reading *reading);
void ud_carry_bootstrap(struct ud_reading *reading);

/* ---- kubelet.c ---- */

void ud_carry(struct ud_reading *reading, struct ud_carried setting);
/* Carries each entry by itself if `value` is a map of the kubelet's own. With `replaces`, earlier
 * entries go. */
void ud_carry_field(struct ud_reading *reading, const char *field, struct ud_node *value,
                    struct ud_place at, bool replaces);
void ud_carry_kubelet_flags(struct ud_reading *reading, const struct ud_argument *flags);

/* ---- jq.c ---- */

/* What a call of jq or sed assigns, as a list of maps; NULL if it does anything else. */
struct ud_node *ud_changes_of(const struct ud_reading *reading, const struct ud_call *editor);

/* ---- edits.c ---- */

/* Carries the edit of the kubelet's config that starts at `index`, if there is one. */
void ud_carry_edit(struct ud_reading *reading, struct ud_statements *statements, size_t index);

/* ---- statements.c ---- */

/* Fills `scripts`. */
void ud_find_statements(struct ud_reading *reading);
/* Whether it runs nothing but `programs`, written "a|b|c", and has no test, loop or function. */
bool ud_statement_is_only(const struct ud_statement *statement, const char *programs);
/* Sets the fate of what is needless, and of what only works on AL2. */
void ud_sort_out(struct ud_reading *reading);

/* ---- rewrite.c ---- */

/* The script without what is gone; its own source if nothing is, and NULL if nothing of use is
 * left. */
struct ud_source *ud_rest_of_script(struct ud_reading *reading, struct ud_statements *statements);
/* For a system without scripts. */
void ud_report_rest(struct ud_reading *reading, const struct ud_statements *statements);

#endif
