/* The programs that a script runs. A comment, a quoted word or a here-document is no call. */
#ifndef UD_SCRIPT_CALLS_H
#define UD_SCRIPT_CALLS_H

#include "script/shell/variables.h"

/* One shell text, which runs as a process of its own. */
struct ud_script {
    struct ud_source *source;
    struct ud_shell shell;
    struct ud_variables variables;
    /* The uses of variables, without those that nothing can reach. */
    UD_VEC(struct ud_shell_use) uses;
    struct ud_table functions;
    struct ud_span calls; /* indexes */
    /* These two are for its finder to set. It runs before the network is declared up. */
    bool early;
    /* It is a list of commands, which may be joined with others of its kind. */
    bool listed;
};

struct ud_call {
    /* words[0] is the program itself, past sudo, env, timeout, bash FILE and the like. */
    const struct ud_shell_word *words;
    size_t count;
    ud_str name;   /* the program without its folder */
    ud_str path;   /* with the folder of the last `cd` in place of "./" */
    ud_str folder; /* of the last `cd` */
    struct ud_source *source;
    struct ud_place at;
    struct ud_script *script;
    size_t command; /* its index among the script's, as in a ud_setting */
    bool in_function;
    /* Through sudo, which gives it an environment of its own. */
    bool new_environment;
    /* No test stands between the start of the script and this call. */
    bool certain;
    bool background;
    /* It is asked again: in the condition of a loop, or in a loop that sleeps or breaks. */
    bool polled;
    /* That loop ends as soon as this call fails. */
    bool while_it_succeeds;
    ud_str output; /* the file that it is redirected to */
    /* As it is written, with its redirections; and the command that is piped into it, or NULL. */
    const struct ud_shell_command *written;
    const struct ud_shell_command *feeder;
    unsigned layers; /* of sh -c and written scripts around it */
};

/* In the order written, without those that nothing can reach. */
struct ud_commands {
    UD_VEC(struct ud_call) calls;
    UD_VEC(struct ud_script *) scripts;
    /* Each has a quote, here-document or the like that is never closed. */
    UD_VEC(struct ud_shell) unclosed;
    /* The shell scripts written so far, by path. One that has been followed becomes NULL. */
    struct ud_table paths;
    UD_VEC(struct ud_source *) files;
    /* For ud_shell_expand(). */
    bool name_late;
};

static inline bool ud_call_is_test(const struct ud_call *call)
{
    return ud_str_in(call->name, "[|[[|test");
}

/* Whether an argument is one of `words`, written "a|b|c". */
bool ud_call_has(const struct ud_call *call, const char *words);
/* Whether an argument has one of `texts` in it. */
bool ud_call_mentions(const struct ud_call *call, const char *texts);
/* Whether a word such as "-euc" has one of `letters`. */
bool ud_is_short_option(ud_str word, const char *letters);
/* A relative path, with or without "./", as seen from `folder`. */
ud_str ud_path_from(struct ud_arena *arena, ud_str folder, ud_str path);
/* Whether an absolute path is one of `paths`, or is in one of them that ends with a slash. */
bool ud_path_in(ud_str path, const char *paths);
/* Where a word is written. Each byte of its text can be found from there on, unless it was put in
 * from a variable: that leads to the start of the word. */
struct ud_place ud_word_place(struct ud_arena *arena, const struct ud_call *call,
                              const struct ud_shell_word *word);
/* The value that the program finds in its environment, if its script gives one; else NULL. */
const struct ud_setting *ud_call_environment(const struct ud_call *call, const char *name);

/* Adds the calls of one shell text. `from` says how surely, and in what loop, that itself runs.
 * Returns its script, which is a new one unless `from` has one. */
struct ud_script *ud_add_shell_calls(struct ud_cx *cx, struct ud_commands *commands,
                                     struct ud_source *source, bool placeholders,
                                     const struct ud_call *from);
/* Notes a file, so that a later call of it is followed if it is a shell script. */
void ud_note_written_script(struct ud_arena *arena, struct ud_commands *commands, ud_str path,
                            struct ud_source *content);
/* Adds the call that these words make, or the calls of the text that they give to sh -c. */
void ud_add_call(struct ud_cx *cx, struct ud_commands *commands, struct ud_call call);

#endif
