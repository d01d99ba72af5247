/* What the hosts that are YAML or JSON share. */
#ifndef UD_UNPACK_HOSTS_OBJECTS_H
#define UD_UNPACK_HOSTS_OBJECTS_H

#include "unpack/hosts/host.h"

/* NULL after one finding, if the file does not parse. Its other faults are not ours to report. */
const struct ud_tree *ud_host_parse(struct ud_cx *cx, struct ud_source *file,
                                    enum ud_dialect dialect);
/* The first document of `text`, or NULL. Reports nothing, not even a limit. */
const struct ud_node *ud_host_peek(struct ud_cx *cx, ud_str text);
/* Whether some unindented line gives `key` a value that starts with one of `starts`, as "a|b". */
bool ud_host_has_line(ud_str text, const char *key, const char *starts);
/* The text of a scalar, made safe to print; NULL for any other node. */
const char *ud_host_name(struct ud_arena *arena, const struct ud_node *node);

/* Empty unless there is a string at `path`; NULL unless there is a list. */
ud_str ud_string_at(const struct ud_node *map, const char *path);
const struct ud_node *ud_list_at(const struct ud_node *map, const char *path);
/* "path.key" or "path[index]", for an entry of the node at `path`. Safe to print. */
const char *ud_entry_path(struct ud_arena *arena, const char *path, const struct ud_entry *entry,
                          size_t index);

/* A text that is put together from others, and leads back to each. */
struct ud_joined {
    struct ud_buf out;
    struct ud_source *source;
};

struct ud_joined ud_joined_start(struct ud_arena *arena, struct ud_place origin);
/* What is added to `out` from now on stands for `origin`; `copied` bytes of it are spelt there. */
void ud_joined_mark(struct ud_joined *joined, struct ud_place origin, size_t copied);
void ud_joined_add(struct ud_joined *joined, struct ud_source *source);
struct ud_source *ud_joined_finish(struct ud_joined *joined);

#endif
