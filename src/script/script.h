/* Placeholders in a script: where each stands, and how a value is written there so that the
 * interpreter gets it back as data. */
#ifndef UD_SCRIPT_SCRIPT_H
#define UD_SCRIPT_SCRIPT_H

#include "tree/placeholder.h"

enum {
    UD_LITERAL_FILTERS = UD_FILTER_INT | UD_FILTER_BOOL,
    /* What these give holds no quote, blank or operator. */
    UD_HARMLESS_FILTERS = UD_LITERAL_FILTERS | UD_FILTER_BASE64,
};

struct ud_hole {
    struct ud_placeholder placeholder;
    /* Where it stands, in the terms of the language that found it. */
    int context;
    void *detail;
};

/* Every "<ud:" outside comments, in order: escapes and malformed ones too. */
struct ud_holes {
    struct ud_source *source;
    UD_VEC(struct ud_hole) list;
    /* Of a marker that starts the text, above its #! line. The caller of find() sets it. */
    size_t marker_size;
};

/* What goes into a hole. */
struct ud_filling {
    /* After the filters, without NUL. For an escape it is "<ud:", and is written as it is. */
    ud_str text;
    /* These two are for ud_hole_replace(). */
    const char *value;
    struct ud_place origin;
};

struct ud_language {
    /* Reports each placeholder that stands where no value can be made safe, with the fatal
     * finding "unsafe-placeholder". The caller reports malformed ones. */
    struct ud_holes (*find)(struct ud_cx *cx, struct ud_source *source);
    /* The text with fillings[i] in hole i, quoted unless its filters have `sh` or `raw`. NULL
     * after the fatal finding "unsafe-value". */
    struct ud_source *(*fill)(struct ud_cx *cx, const struct ud_holes *holes,
                              const struct ud_filling *fillings);
};

/* Whether it takes a value, and no filter has said how that is written. */
bool ud_hole_is_quoted(const struct ud_hole *hole);
/* Skips the hole; what the caller then adds to the splice stands for it. */
void ud_hole_replace(struct ud_splice *splice, const struct ud_hole *hole,
                     const struct ud_filling *filling);
struct ud_source *ud_fill_as_is(struct ud_cx *cx, const struct ud_holes *holes,
                                const struct ud_filling *fillings);

extern const struct ud_language ud_language_shell;
extern const struct ud_language ud_language_powershell;
/* TOML inside a YAML scalar: a value is escaped inside a string, and else written as it is. */
extern const struct ud_language ud_language_toml_text;
/* Text that no program interprets: a value is written as it is. */
extern const struct ud_language ud_language_text;
/* An interpreter that we do not read: every placeholder needs a filter. */
extern const struct ud_language ud_language_other;

/* Code in a scalar that is filled as plain text. Each warns where a filter is missing. */
extern const struct ud_language ud_language_pasted_shell;
extern const struct ud_language ud_language_pasted_data;

/* A scalar or list of a tree whose text some program reads as code. */
struct ud_code_site {
    const struct ud_language *language;
    /* A value is not quoted for the code, so it is filled as plain text would be. */
    bool pasted;
    bool python;
    /* It is a list of commands, or an item of one. */
    bool command;
};

/* Those that are pasted. */
extern const struct ud_code_site ud_in_shell, ud_in_python;
/* For the content of a file that is written; NULL if it is not known to be code. */
const struct ud_code_site *ud_code_site_of_file(struct ud_cx *cx, ud_str path, ud_str content);

struct ud_code_sites {
    UD_VEC(struct ud_code_site) list;
    struct ud_table index;
    /* Any scalar may hold code that we do not read, so each placeholder needs a filter. */
    bool unread;
};

/* Of several for one node, which aliases can give, a command wins, and else the first. */
void ud_code_site_add(struct ud_arena *arena, struct ud_code_sites *sites,
                      const struct ud_node *node, struct ud_code_site site);
/* Plain text if none was added. */
struct ud_code_site ud_code_site_of(const struct ud_code_sites *sites, const struct ud_node *node);

/* The program that the #! line at the start of `text` names, directly or through env; or "". */
ud_str ud_interpreter_of(ud_str text);
/* Whether that is sh, bash or dash. */
bool ud_shebang_is_shell(ud_str text);
/* The same for python, python3 and the like. */
bool ud_shebang_is_python(ud_str text);
/* A program's path without its folder. */
ud_str ud_program_name(ud_str path);
bool ud_program_is_python(ud_str path);
/* Adds `text` with `spelling` in place of each apostrophe. */
void ud_write_apostrophes_as(struct ud_buf *out, ud_str text, const char *spelling);
/* One shell word in single quotes. */
void ud_shell_write_word(struct ud_buf *out, ud_str text);

#endif
