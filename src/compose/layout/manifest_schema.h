/* What a manifest may say, and what of it no finding may show. */
#ifndef UD_COMPOSE_LAYOUT_MANIFEST_SCHEMA_H
#define UD_COMPOSE_LAYOUT_MANIFEST_SCHEMA_H

#include "schema/schema.h"

/* A number or boolean where text is wanted is taken as it is spelt. */
enum { UD_MANIFEST_TEXT = UD_STRING | UD_NUMBER | UD_BOOL };

#define UD_MANIFEST_YES "true|yes|on"
#define UD_MANIFEST_NO "false|no|off"

#define UD_BAD_GROUP_NAME "a group's name is empty or holds a control character"

/* By ud_slot. */
extern const char *const ud_slot_keys[];

bool ud_is_group_name(ud_str name);
/* Most of its rows come from the tables of options. */
struct ud_field ud_manifest_schema(struct ud_arena *arena);

/* Parses a manifest, and marks what no finding may show. `*spilt` says that a mistake stands after
 * the start of a secret, so that anything from there on may be a line of it that lost its
 * indentation. NULL after a finding. */
struct ud_node *ud_manifest_parse(struct ud_cx *cx, const struct ud_field *schema,
                                  struct ud_source *raw, bool *spilt);
/* Whether a part says so, even on a line that is indented into its content. */
bool ud_manifest_part_is_sensitive(const struct ud_node *part);

#endif
