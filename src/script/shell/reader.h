/* What the files of the shell reader share. */
#ifndef UD_SCRIPT_SHELL_READER_H
#define UD_SCRIPT_SHELL_READER_H

#include "base/limits.h"
#include "script/shell/shell.h"

/* What holds inside a construct. Its reader puts the outer frame back at the end. */
struct ud_sh_frame {
    /* The context of every hole; UD_SH_WORD if each has its own. */
    enum ud_shell_context imposed;
    unsigned around; /* enum ud_shell_around */
    bool in_substitution;
    const struct ud_heredoc *heredoc;
    size_t first_waiting;
};

struct ud_sh_reader {
    struct ud_cx *cx;
    struct ud_shell *out;
    unsigned wanted;
    /* It is cut short while a here-document or backticks are read. */
    ud_str text;
    size_t at;
    size_t depth;
    bool too_deep;
    struct ud_sh_frame in;
    /* Something came before that bash and dash read differently. */
    bool disputed;
    size_t name_end; /* of the last $NAME */
    const struct ud_shell_block *block;
    /* Four stacks, as a substitution interrupts a word, a command and a line. */
    struct ud_buf letters;
    UD_VEC(struct ud_shell_use) uses;
    UD_VEC(struct ud_shell_word) words;
    UD_VEC(struct ud_heredoc *) waiting;
    size_t kept; /* words, uses and blocks */
    /* Of the word being read. */
    bool expands;
};

static inline bool ud_sh_done(const struct ud_sh_reader *r)
{
    return r->too_deep || r->at >= r->text.size;
}

static inline bool ud_sh_is_placeholder(const struct ud_sh_reader *r, size_t at)
{
    return ud_str_at(r->text, at) == '<' && (r->wanted & UD_SH_PLACEHOLDERS) &&
           ud_str_starts(ud_str_from(r->text, at), UD_PLACEHOLDER_OPEN);
}

/* The character `ahead` of the reader; the '<' of a placeholder counts as a '%'. */
static inline char ud_sh_peek(const struct ud_sh_reader *r, size_t ahead)
{
    return ud_sh_is_placeholder(r, r->at + ahead) ? '%' : ud_str_at(r->text, r->at + ahead);
}

/* Whether commands are listed, and that list has room for `count` more words, uses or blocks. */
static inline bool ud_sh_keeps(struct ud_sh_reader *r, size_t count)
{
    r->kept += count;
    return (r->wanted & UD_SH_COMMANDS) && r->kept <= UD_MAX_NODES;
}

/* Steps over `symbol` if it comes next. */
static inline bool ud_sh_take(struct ud_sh_reader *r, const char *symbol)
{
    size_t size = 0;
    for (; symbol[size]; size++) {
        if (ud_sh_peek(r, size) != symbol[size]) {
            return false;
        }
    }
    r->at += size;
    return true;
}

/* ---- words.c ---- */

/* False, after the finding, past UD_MAX_DEPTH. Else the caller lowers `depth` when it is done. */
bool ud_sh_descend(struct ud_sh_reader *r);
void ud_sh_unclosed(struct ud_sh_reader *r, size_t at, const char *what);
/* Steps to `end` over text in which nothing but a placeholder is special. */
void ud_sh_read_literal(struct ud_sh_reader *r, size_t end, enum ud_shell_context context);
/* Steps over one character, escape or expansion in double quotes or a here-document. */
void ud_sh_read_expanding(struct ud_sh_reader *r, enum ud_shell_context context);
/* Any name in `text` may be a variable that is given a value there. */
void ud_sh_may_change(struct ud_sh_reader *r, ud_str text);
/* After "((": false if the first parenthesis closes alone, so that both open subshells. */
bool ud_sh_read_arithmetic(struct ud_sh_reader *r);

enum ud_sh_place { UD_SH_ARGUMENT, UD_SH_ASSIGNABLE, UD_SH_ELEMENT, UD_SH_REGEX };

bool ud_sh_at_word(const struct ud_sh_reader *r);
/* Steps over the reserved word `word` if it comes next. */
bool ud_sh_take_keyword(struct ud_sh_reader *r, const char *word);
bool ud_sh_at_assignment(const struct ud_sh_reader *r);
/* Gives each hole in it the context `imposed`, unless that is UD_SH_WORD. */
struct ud_shell_word ud_sh_read_word(struct ud_sh_reader *r, enum ud_sh_place place,
                                     enum ud_shell_context imposed);

/* ---- heredoc.c ---- */

/* Reads the delimiter after the << or <<- at `at`. */
struct ud_heredoc *ud_sh_open_heredoc(struct ud_sh_reader *r, size_t at, bool strips_tabs);
/* Steps over blanks and a comment, up to the end of the line. */
void ud_sh_skip_blanks(struct ud_sh_reader *r);
/* The same over several lines, with the here-documents that begin after each. */
void ud_sh_skip_lines(struct ud_sh_reader *r);

/* ---- simple.c ---- */

/* False if it was only the name of a function, with "()" next; `*name` is then set. */
bool ud_sh_read_simple(struct ud_sh_reader *r, ud_str *name);
/* After "[[". */
void ud_sh_read_test(struct ud_sh_reader *r);
/* Those that follow a compound command. */
void ud_sh_read_redirections(struct ud_sh_reader *r);

/* ---- read.c ---- */

/* The commands of a substitution that opened at `at`: up to and over its ")", or without
 * `parenthesis` to the end of the text. */
void ud_sh_read_substitution(struct ud_sh_reader *r, size_t at, bool parenthesis);

#endif
