/* Reads sh and bash far enough to know where each placeholder stands and which commands there
 * are. It accepts any text; where the two shells differ, it reads as bash does. */
#ifndef UD_SCRIPT_SHELL_SHELL_H
#define UD_SCRIPT_SHELL_SHELL_H

#include "script/script.h"

/* The `context` of a hole. */
enum ud_shell_context {
    UD_SH_WORD,
    /* In a word, where even a number needs quotes: after $NAME, or before a redirection. */
    UD_SH_WORD_TOUCHING,
    UD_SH_SINGLE,
    UD_SH_DOUBLE,
    UD_SH_DOUBLE_AFTER_NAME,
    UD_SH_HEREDOC,
    UD_SH_QUOTED_HEREDOC,
    /* From here on nothing is quoted, so only letters and digits are safe. */
    UD_SH_ARITHMETIC,
    UD_SH_BRACES,
    UD_SH_BACKTICKS,
    UD_SH_DOLLAR_QUOTES,
    UD_SH_DESCRIPTOR,
    UD_SH_DISPUTED,
    /* From here on even those would change the meaning of what is around them. */
    UD_SH_AFTER_BACKSLASH,
    UD_SH_AFTER_DOLLAR,
    UD_SH_AFTER_NAME,
    UD_SH_DELIMITER,
    /* The reader skips these; only ud_language_pasted_shell fills them. */
    UD_SH_COMMENT,
};

/* What else reads the text of a hole. A $( ) shields it from all but the first two. */
enum ud_shell_around {
    UD_SH_IN_BACKTICKS = 1 << 0,
    UD_SH_IN_DOUBT = 1 << 1, /* see UD_SH_DISPUTED */
    UD_SH_IN_DESCRIPTOR = 1 << 2,
    UD_SH_IN_ARITHMETIC = 1 << 3,
    UD_SH_IN_SUBSCRIPT = 1 << 4,
    UD_SH_IN_QUOTED_BRACES = 1 << 5, /* "${a:-here}", where an apostrophe is a letter */
    UD_SH_IN_ASSIGNMENT = 1 << 6,    /* where no pattern is matched against files */
};

struct ud_heredoc {
    const struct ud_heredoc *outer;
    size_t at; /* of its << */
    ud_str delimiter;
    bool quoted;
    bool strips_tabs;
    bool in_substitution;
    bool python; /* its text is a Python program */
    struct ud_span body;
    struct ud_span holes; /* indexes of those in the body */
};

/* The `detail` of a hole. */
struct ud_shell_spot {
    const struct ud_heredoc *heredoc; /* the innermost one around it, or NULL */
    enum ud_shell_context quoting;    /* the innermost quotes, whatever `context` says */
    unsigned around;                  /* enum ud_shell_around */
    bool python;                      /* the shell hands this text to Python as code */
};

static inline struct ud_shell_spot *ud_shell_spot_of(const struct ud_hole *hole)
{
    return hole->detail;
}

/* A $NAME, or a ${ } that starts with a name. */
struct ud_shell_use {
    ud_str name;
    const struct ud_shell_block *block;
    uint32_t start;
    uint32_t letter; /* the index of its '$' in the text of its word */
    bool quoted;
    bool braced;
    bool whole; /* it gives the value as it is: no default, pattern or subscript follows */
};

struct ud_shell_word {
    /* Without quotes and backslashes. Each expansion and placeholder is one '$'. */
    ud_str text;
    uint32_t start;
    uint32_t end;
    /* Those of its expansions that are the whole of a variable. */
    const struct ud_shell_use *uses;
    uint32_t use_count;
    bool known; /* it has no expansion or placeholder */
    /* ud_shell_expand() has put in text that is written elsewhere. */
    bool expanded;
};

/* Bits, so that a rule can name several. */
enum ud_shell_block_kind {
    /* Pipelines joined by && and ||. Every command is in one. */
    UD_SH_CHAIN = 1 << 0,
    UD_SH_SUBSHELL = 1 << 1,
    UD_SH_SUBSTITUTION = 1 << 2,
    /* What runs only after some test: a branch of `if` or `case`. */
    UD_SH_BRANCH = 1 << 3,
    UD_SH_AFTER_AND = 1 << 4,
    UD_SH_AFTER_OR = 1 << 5,
    UD_SH_NEGATION = 1 << 6,
    /* The conditions of the two loops, and the body that is inside either. */
    UD_SH_WHILE = 1 << 7,
    UD_SH_UNTIL = 1 << 8,
    UD_SH_BODY = 1 << 9,
    UD_SH_FOR = 1 << 10,
    UD_SH_FUNCTION = 1 << 11,
    UD_SH_LOOPS = UD_SH_WHILE | UD_SH_UNTIL | UD_SH_FOR,
};

struct ud_shell_block {
    enum ud_shell_block_kind kind;
    bool background;
    const struct ud_shell_block *outer;
    ud_str name;             /* of a function */
    struct ud_span commands; /* indexes of those inside */
    /* Its bytes, with a comment after it, and without the here-documents that follow. */
    struct ud_span text;
};

/* A simple command with at least one word, or a [[ ]]. */
struct ud_shell_command {
    /* Without the assignments before them, and without redirections. */
    const struct ud_shell_word *words;
    size_t count;
    const struct ud_shell_block *block;
    struct ud_span text;         /* with both of those */
    struct ud_shell_word output; /* the file that > or >> names last */
    bool appends;
    struct ud_heredoc *input;
    /* The next command is the one that reads its output, through a pipe. */
    bool feeds_next;
};

/* A NAME=VALUE that stands alone, or before a command. */
struct ud_shell_assignment {
    struct ud_shell_word word;
    const struct ud_shell_block *block;
    size_t command; /* the index of the next command to end */
    bool for_that_command;
};

struct ud_shell {
    struct ud_holes holes;
    /* In the order in which they end, and up to UD_MAX_NODES words and blocks in all. */
    UD_VEC(struct ud_shell_command) commands;
    /* The chains that are inside no other. */
    UD_VEC(const struct ud_shell_block *) statements;
    UD_VEC(struct ud_shell_assignment) assignments;
    UD_VEC(struct ud_shell_use) uses;
    /* The names that a `for`, arithmetic or ${NAME:=} may set. */
    struct ud_table changed;
    /* The first thing that is never closed, such as "double quote"; NULL if there is none. */
    const char *unclosed;
    size_t unclosed_at;
};

enum { UD_SH_PLACEHOLDERS = 1 << 0, UD_SH_COMMANDS = 1 << 1 };

/* `wanted` says whether "<ud:" is a placeholder, and whether to list the commands. Reports only
 * "limit". */
struct ud_shell ud_shell_read(struct ud_cx *cx, struct ud_source *source, unsigned wanted);

/* ---- filter.c ---- */

/* Such as "inside backticks". */
const char *ud_shell_place_name(const struct ud_hole *hole);
/* Warns if `hole` has |sh where that may not hold. `pasted` says that nothing else quotes there. */
void ud_shell_check_filter(struct ud_cx *cx, struct ud_source *source, const struct ud_hole *hole,
                           bool pasted);
/* Gives the help that says what keeps a value as data at `hole`. */
void ud_shell_help(struct ud_cx *cx, const struct ud_hole *hole, bool pasted);
/* False, after "unsafe-value", if the shell would run or alter `text`, which |sh gave. */
bool ud_shell_check_filtered(struct ud_cx *cx, struct ud_source *source, const struct ud_hole *hole,
                             ud_str text);

/* ---- heredoc.c ---- */

/* A line of a here-document, which a backslash at its end continues unless that is quoted. */
struct ud_heredoc_line {
    size_t start;
    size_t after_tabs; /* past those that <<- strips */
    size_t end;        /* at its last LF, or the end of the text */
    /* Just past the delimiter if this line ends the here-document; else UD_NOT_FOUND. */
    size_t closes_at;
};

struct ud_heredoc_line ud_heredoc_line_at(const struct ud_heredoc *heredoc, ud_str text,
                                          size_t start);

#endif
