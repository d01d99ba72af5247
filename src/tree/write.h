/* Writing YAML and JSON. These decide bytes of user data, so no library's choices are in them. */
#ifndef UD_TREE_WRITE_H
#define UD_TREE_WRITE_H

#include "tree/tree.h"

/* Double-quoted with ASCII escapes, in the spelling of `syntax`. A stray byte becomes U+FFFD. */
void ud_write_quoted(struct ud_buf *out, ud_str text, enum ud_syntax syntax);
/* The same without the quotes. */
void ud_write_escaped(struct ud_buf *out, ud_str text, enum ud_syntax syntax);
/* Whether every YAML reader gets `text` back from a plain scalar; `flow` is inside brackets. */
bool ud_yaml_is_plain(ud_str text, bool flow);
/* Plain where that is safe in a block, else double-quoted. */
void ud_yaml_write_string(struct ud_buf *out, ud_str text);

/* JSON in ASCII, on one line if `indent` is 0. A number keeps its spelling where JSON has it. */
void ud_json_write(struct ud_buf *out, const struct ud_node *node, size_t indent);
/* The same on one line, with the escapes that YAML readers take. */
void ud_yaml_write_flow(struct ud_buf *out, const struct ud_node *node);
/* What ud_json_write() gave, with each character above U+FFFF as UTF-8. Python does not join a
 * surrogate pair and JSON has no \U, so they share no other spelling. */
ud_str ud_json_for_python(struct ud_arena *arena, ud_str json);

/* A YAML document in block style, without "---" or comments, with aliases expanded. A scalar that
 * was read plain stays as it was spelt; other text is quoted unless it was made, not read, and is
 * safe plain; text of several lines is a | block where that is safe. */
void ud_yaml_write(struct ud_buf *out, const struct ud_node *node);
/* Whether a | block can hold `text`, leaving aside white space at its two ends. */
bool ud_yaml_fits_block(ud_str text);

#endif
