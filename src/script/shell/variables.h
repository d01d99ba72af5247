/* The variables of a shell text, as far as the text alone settles their values. */
#ifndef UD_SCRIPT_SHELL_VARIABLES_H
#define UD_SCRIPT_SHELL_VARIABLES_H

#include "script/shell/shell.h"

/* A NAME=VALUE, wherever it stands. */
struct ud_setting {
    ud_str name;
    /* Its `start` is that of the name. */
    struct ud_shell_word value;
    const struct ud_shell_block *block;
    size_t command; /* the index of the next command to end */
    bool for_that_command;
    bool appends;
    /* Programs get it, now or after a later `export NAME`. */
    bool exported;
    /* It stands in a loop or a function, so its place in the text does not say when it runs. */
    bool out_of_order;
    size_t earlier; /* the index of the previous setting of this name, or UD_NOT_FOUND */
};

struct ud_variables {
    UD_VEC(struct ud_setting) settings;
    /* From a name to its last setting. */
    struct ud_table last;
    /* The names that read, for, arithmetic and the like may set. */
    struct ud_table changed;
    /* The names that some expansion reads. */
    struct ud_table used;
    /* Where the first `source` or `eval` ends, which may set any; else UD_NOT_FOUND. */
    size_t open_from;
};

/* Around the name of a variable that gets its value at boot. Both are for private use in Unicode.
 */
#define UD_LATE_OPEN "\xEE\x80\x82"
#define UD_LATE_CLOSE "\xEE\x80\x81"

/* Puts the value of each variable that is sure into the words and outputs of the commands, and
 * splits them where the shell would. What the user gave as a value is never carried along.
 * With `name_late`, a variable that has its last value by then is put in by its name otherwise. */
struct ud_variables ud_shell_expand(struct ud_arena *arena, struct ud_shell *shell, bool name_late);

/* Whether anything in the text may give the variable a value, short of `source` and `eval`. */
bool ud_variable_is_set(const struct ud_variables *variables, ud_str name);
/* The last setting written before that command or for it; NULL if none is, or it is far back. */
const struct ud_setting *ud_setting_at(const struct ud_variables *variables, ud_str name,
                                       size_t command);

/* The innermost block of one of `kinds`, from `block` (NULL too) outwards; or NULL. */
const struct ud_shell_block *ud_block_around(const struct ud_shell_block *block, unsigned kinds);
/* Whether a word after the first passes `test`, such as ud_str_in(), with `wanted`. */
bool ud_any_argument(const struct ud_shell_word *words, size_t count,
                     bool (*test)(ud_str word, const char *wanted), const char *wanted);

#endif
