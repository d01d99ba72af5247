/* Enough of PowerShell's tokenizer to tell code from strings and comments. */
#ifndef UD_SCRIPT_POWERSHELL_POWERSHELL_H
#define UD_SCRIPT_POWERSHELL_POWERSHELL_H

#include "script/script.h"

/* The `context` of a hole. */
enum ud_powershell_context {
    UD_POWERSHELL_BARE,
    /* The hole's `detail` is a struct ud_powershell_string. */
    UD_POWERSHELL_SINGLE,
    UD_POWERSHELL_DOUBLE,
    UD_POWERSHELL_SINGLE_HERE,
    UD_POWERSHELL_DOUBLE_HERE,
    UD_POWERSHELL_WORD,
    /* After --%, in ${ }, in a $( ) that is part of a word, or in a string that never ends. */
    UD_POWERSHELL_OTHER,
};

struct ud_powershell_string {
    /* With its quotes. */
    struct ud_span span;
    /* It continues an unquoted word. */
    bool joined;
};

/* A word, variable or string outside comments, as written. */
struct ud_powershell_token {
    ud_str text;
    size_t start;
    /* The first word of its command, which may be "&"; empty in an expression. */
    ud_str command;
    /* How many brackets are open around it. */
    size_t depth;
    /* It is that first word. */
    bool leads;
};

struct ud_powershell {
    struct ud_holes holes;
    UD_VEC(struct ud_powershell_token) tokens;
    /* Where a string or block comment starts that never ends, or UD_NOT_FOUND. */
    size_t unclosed;
};

/* Reports nothing. */
struct ud_powershell ud_powershell_read(struct ud_arena *arena, struct ud_source *source);

/* `word` is a piece of the script's text. If it is a variable that is assigned just once, earlier,
 * and then a string, this gives that string with its quotes. Else it gives `word`. */
ud_str ud_powershell_settled(const struct ud_powershell *script, ud_str word);

/* The size of the single or double quote at `at`, a typographic one too; 0 if there is none. */
size_t ud_powershell_quote(ud_str text, size_t at, bool single);

/* A string literal in printable ASCII that evaluates to `text`, which must be UTF-8. */
void ud_powershell_write_string(struct ud_buf *out, ud_str text);
/* Reports a value that no quoting gets to the script intact; `name` may be NULL. */
bool ud_powershell_check_value(struct ud_cx *cx, struct ud_place at, const char *name, ud_str text);

#endif
