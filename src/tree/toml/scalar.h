/* The state of the TOML reader, and the half of it that reads strings and bare values. */
#ifndef UD_TREE_TOML_SCALAR_H
#define UD_TREE_TOML_SCALAR_H

#include "tree/toml/toml.h"

/* What a key without quotes may hold beside letters and digits. */
#define UD_TOML_KEY_MARKS "_-"

struct ud_toml_reader {
    struct ud_cx *cx;
    struct ud_source *source;
    struct ud_toml_options options;
    ud_str text;
    size_t at;
    size_t nodes;
    /* They are reported last, and not at all of a text that is over the limit. */
    UD_VEC(struct ud_toml_repeat) repeats;
};

/* NUL past the end. */
static inline char ud_toml_peek(const struct ud_toml_reader *r)
{
    return ud_str_at(r->text, r->at);
}

static inline bool ud_toml_sees(const struct ud_toml_reader *r, const char *text)
{
    return ud_str_starts(ud_str_from(r->text, r->at), text);
}

static inline bool ud_toml_sees_three_quotes(const struct ud_toml_reader *r)
{
    return ud_toml_sees(r, "\"\"\"") || ud_toml_sees(r, "'''");
}

static inline bool ud_toml_is_control(char c)
{
    return ((unsigned char)c < ' ' && c != '\t') || c == 0x7F;
}

/* Reports a syntax error at the cursor, and returns false. */
bool ud_toml_fail(struct ud_toml_reader *r, const char *problem, const char *help);
void ud_toml_skip_blanks(struct ud_toml_reader *r);
/* Whether an LF or CRLF was there to skip. */
bool ud_toml_skip_line_end(struct ud_toml_reader *r);

/* Sets the kind, style and text of `node`, or is false after a finding. */
bool ud_toml_read_scalar(struct ud_toml_reader *r, struct ud_node *node);

#endif
