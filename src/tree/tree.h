/* One tree for YAML, JSON and TOML, in which every node knows the bytes it came from. */
#ifndef UD_TREE_TREE_H
#define UD_TREE_TREE_H

#include "finding/finding.h"

/* Bits, so that a schema row can name several. */
enum ud_node_kind {
    UD_NULL = 1 << 0,
    UD_BOOL = 1 << 1,
    UD_INT = 1 << 2,
    UD_FLOAT = 1 << 3,
    UD_STRING = 1 << 4,
    UD_DATE = 1 << 5, /* a YAML 1.1 timestamp, or any of TOML's dates and times */
    UD_LIST = 1 << 6,
    UD_MAP = 1 << 7,
};

enum { UD_NUMBER = UD_INT | UD_FLOAT, UD_ANY = 0xFF };

enum ud_style {
    UD_STYLE_PLAIN,
    UD_STYLE_SINGLE,  /* also TOML's literal strings */
    UD_STYLE_DOUBLE,  /* also JSON's strings and TOML's basic ones */
    UD_STYLE_LITERAL, /* YAML's | */
    UD_STYLE_FOLDED,  /* YAML's > */
    UD_STYLE_BLOCK,   /* a collection with an entry a line; a TOML table or array of tables */
    UD_STYLE_FLOW,    /* a collection in or within brackets */
};

/* What a scalar that holds a placeholder will be once it is filled. */
enum ud_pending {
    UD_KNOWN,
    UD_PENDING_TEXT,
    UD_PENDING_INT,
    UD_PENDING_BOOL,
    UD_PENDING_ANY,
};

struct ud_node;

struct ud_entry {
    struct ud_node *key; /* NULL in a list */
    struct ud_node *value;
    /* The whole entry as written, from its key or dash. */
    uint32_t start;
    uint32_t end;
    bool alias; /* the value is written elsewhere, under an anchor */
};

struct ud_node {
    enum ud_node_kind kind;
    uint8_t style;   /* enum ud_style */
    uint8_t pending; /* enum ud_pending; the kind is then UD_STRING */
    uint8_t dialect; /* enum ud_dialect: how `text` spells a number or boolean */
    /* A scalar's decoded text, followed by a NUL; a number keeps its spelling. */
    ud_str text;
    struct ud_source *source; /* NULL for a node that was made, not read */
    /* A scalar's span has its quotes or block header, and not its anchor or tag. */
    uint32_t start;
    uint32_t end;
    const char *tag; /* in full, such as "tag:yaml.org,2002:binary"; else NULL */
    /* As the reader sees them: "<<" applied, and the last of repeated keys. */
    struct ud_entry *entries;
    uint32_t count;
    uint32_t room;
    struct ud_table *index;
    /* A map as it stands in the text, where that differs from `entries`. */
    struct ud_node *written;
};

enum ud_syntax { UD_YAML, UD_JSON, UD_TOML };

/* Whose rules resolve a plain scalar and apply "<<". */
enum ud_dialect {
    UD_CORE,   /* YAML 1.2 and JSON, as in manifests and values */
    UD_GO,     /* YAML 1.1 as Go's YAML reads it */
    UD_PYTHON, /* YAML 1.1 as PyYAML reads it */
    UD_TOML_SPELLING,
};

struct ud_read_options {
    enum ud_dialect dialect;
    /* The text is a layout's, so strings that hold "<ud:" are marked pending. */
    bool placeholders;
};

struct ud_root {
    /* NULL for a later document under UD_GO, which its reader never parses. Empty ones are left out
     * there. */
    struct ud_node *node;
    size_t start; /* of its "---", if it has one */
};

struct ud_tree {
    enum ud_syntax syntax;
    /* False after a syntax error or a limit; there are then no documents. */
    bool ok;
    /* None if the text is only blanks and comments. */
    UD_VEC(struct ud_root) documents;
};

/* The first document; NULL if there is none, or no tree. */
struct ud_node *ud_tree_root(const struct ud_tree *tree);

/* `text` is not copied, and should be followed by a NUL. */
struct ud_node *ud_node_new(struct ud_arena *arena, enum ud_node_kind kind, ud_str text);
struct ud_node *ud_string_new(struct ud_arena *arena, ud_str text);
/* NULL gives a null node. */
struct ud_node *ud_cstring_new(struct ud_arena *arena, const char *text);
struct ud_node *ud_int_new(struct ud_arena *arena, size_t number);
struct ud_node *ud_bool_new(struct ud_arena *arena, bool truth);
struct ud_node *ud_list_new(struct ud_arena *arena);
struct ud_node *ud_map_new(struct ud_arena *arena);
/* One level deep: its entries can be changed without changing those of `node`. */
struct ud_node *ud_node_copy(struct ud_arena *arena, const struct ud_node *node);

/* Appends to a list or map, without looking for the key. */
void ud_node_append(struct ud_arena *arena, struct ud_node *node, struct ud_entry entry);
void ud_list_add(struct ud_arena *arena, struct ud_node *list, struct ud_node *item);
/* Each replaces the entry of that key where it stands, or else appends. */
void ud_map_put_entry(struct ud_arena *arena, struct ud_node *map, struct ud_entry entry);
void ud_map_put(struct ud_arena *arena, struct ud_node *map, struct ud_node *key,
                struct ud_node *value);
void ud_map_set(struct ud_arena *arena, struct ud_node *map, const char *key,
                struct ud_node *value);
/* Takes time in proportion to the node's size. */
void ud_node_remove(struct ud_arena *arena, struct ud_node *node, size_t index);

/* These take NULL or a node that is no map, and then find nothing. Lookups take constant time. */
struct ud_entry *ud_map_find(const struct ud_node *map, ud_str key);
struct ud_node *ud_map_value(const struct ud_node *map, ud_str key);
struct ud_node *ud_map_get(const struct ud_node *map, const char *key);
/* Follows "a.b.c". */
struct ud_node *ud_map_path(const struct ud_node *map, const char *path);

/* Whether `node` (NULL too) is of one of `kinds`, and not pending. */
static inline bool ud_node_is(const struct ud_node *node, unsigned kinds)
{
    return node && (node->kind & kinds) && node->pending == UD_KNOWN;
}

/* `node` if it is such a one, else NULL. */
static inline const struct ud_node *ud_node_if(const struct ud_node *node, unsigned kinds)
{
    return ud_node_is(node, kinds) ? node : NULL;
}

/* These two take NULL, which has no entries and an empty text. */
static inline size_t ud_node_count(const struct ud_node *node)
{
    return node ? node->count : 0;
}

static inline ud_str ud_node_text(const struct ud_node *node)
{
    return node ? node->text : UD_STR("");
}

/* NULL unless `list` (NULL too) is a list with such an item. */
static inline struct ud_node *ud_list_get(const struct ud_node *list, size_t index)
{
    return list && list->kind == UD_LIST && index < list->count ? list->entries[index].value : NULL;
}

/* As UD_EACH, over the entries or the values of a list or map (NULL too). ud_node_count() is
 * written out, as clang's analyzer does not always follow the call, and then reports a NULL. */
#define UD_EACH_ENTRY(name, node)                                                                  \
    UD_LOOP(struct ud_entry *, name, (node) ? (node)->count : 0, &(node)->entries[name##_index])
#define UD_EACH_VALUE(name, node)                                                                  \
    UD_LOOP(struct ud_node *, name, (node) ? (node)->count : 0, (node)->entries[name##_index].value)

static inline struct ud_place ud_node_place(const struct ud_node *node)
{
    return ud_at(node->source, node->start);
}

/* Whether `node` or anything in it waits for a value. */
bool ud_node_holds_pending(const struct ud_node *node);
/* The same value, whatever its spelling and the order of its keys. */
bool ud_node_equal(const struct ud_node *a, const struct ud_node *b);
/* "a list", "text", "a boolean"... for a set of kinds, joined by "or". */
const char *ud_node_kinds_name(struct ud_arena *arena, unsigned kinds);

/* ud_show() for `text`, which is all or some of the scalar `node`. */
const char *ud_node_show(struct ud_cx *cx, const struct ud_node *node, ud_str text);
/* A key's text, unquoted. Secret text shows its keys, unless they look like more than a name;
 * a key that came from a value is (hidden). */
const char *ud_key_show(struct ud_cx *cx, const struct ud_node *key);
/* A scalar's decoded text as a source that points back at the lines it was written on. */
struct ud_source *ud_node_source(struct ud_arena *arena, const struct ud_node *scalar);

#endif
