/* TOML's structure: lines, keys, tables, and the rules for where a table may be added to. */
#include "tree/toml/toml.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "tree/placeholder.h"
#include "tree/read.h"
#include "tree/toml/scalar.h"

enum made_by { BY_VALUE, BY_DOTTED_KEY, BY_HEADER, BY_HEADER_BELOW };

/* Every map and list of the tree is the first member of one of these. */
struct collection {
    struct ud_node node;
    enum made_by made_by;
    size_t depth;
};

struct ud_toml_repeat {
    const struct ud_node *key;
    const struct ud_node *first;
    const struct collection *table; /* NULL unless `first` names one */
};

/* The value of `entry` (NULL too), if it is of one of `kinds`. */
static struct collection *collection_in(const struct ud_entry *entry, unsigned kinds)
{
    return entry && (entry->value->kind & kinds) ? (struct collection *)entry->value : NULL;
}

static bool start_node(struct ud_toml_reader *r, struct ud_node *node)
{
    node->text = UD_STR("");
    node->dialect = UD_TOML_SPELLING;
    node->source = r->source;
    node->start = node->end = (uint32_t)r->at;
    if (++r->nodes > UD_MAX_NODES) {
        ud_limit(r->cx, ud_node_place(node), "1,000,000 nodes");
    }
    return r->nodes <= UD_MAX_NODES;
}

static struct collection *new_collection(struct ud_toml_reader *r, const struct collection *parent,
                                         enum ud_node_kind kind, enum made_by made_by)
{
    struct collection *made = UD_NEW(r->cx->arena, struct collection);
    bool flow = made_by == BY_VALUE || (parent && parent->node.style == UD_STYLE_FLOW);
    made->node.kind = kind;
    made->node.style = flow ? UD_STYLE_FLOW : UD_STYLE_BLOCK;
    made->made_by = made_by;
    made->depth = parent ? parent->depth + 1 : 1;
    if (made->depth > UD_MAX_DEPTH) {
        ud_limit(r->cx, ud_at(r->source, r->at), "128 levels of nesting");
        return NULL;
    }
    return start_node(r, &made->node) ? made : NULL;
}

/* A collection that has no brackets of its own stands where its key does. */
static struct collection *add_collection(struct ud_toml_reader *r, struct collection *parent,
                                         struct ud_node *key, enum ud_node_kind kind,
                                         enum made_by made_by)
{
    struct collection *made = new_collection(r, parent, kind, made_by);
    if (!made) {
        return NULL;
    }
    made->node.start = key->start;
    made->node.end = key->end;
    if (parent->node.kind == UD_LIST) {
        ud_list_add(r->cx->arena, &parent->node, &made->node);
    } else {
        ud_map_put(r->cx->arena, &parent->node, key, &made->node);
    }
    return made;
}

/* `old` is the entry that has `key` already, or NULL. */
static void note_repeat(struct ud_toml_reader *r, const struct ud_node *key,
                        const struct ud_entry *old)
{
    if (old) {
        UD_PUSH(r->cx->arena, r->repeats,
                (struct ud_toml_repeat){key, old->key, collection_in(old, UD_MAP)});
    }
}

static void report_repeat(struct ud_cx *cx, const struct ud_toml_repeat *repeat)
{
    const struct collection *table = repeat->table;
    ud_error(cx, ud_node_place(repeat->key), UD_CODE("duplicate-key"),
             "the %s \"%s\" is already defined at %s, and TOML allows that once",
             table ? "table" : "key", ud_key_show(cx, repeat->key),
             ud_place_name(cx->arena, ud_node_place(repeat->first)));
    if (!table) {
        ud_help(cx, "keep one of the two");
    } else if (table->made_by == BY_VALUE) {
        ud_help(cx, "move these keys between its braces");
    } else {
        ud_help(cx, "move these keys there");
    }
}

static bool skip_comment(struct ud_toml_reader *r)
{
    ud_toml_skip_blanks(r);
    if (ud_toml_peek(r) != '#') {
        return true;
    }
    while (!ud_toml_is_control(ud_toml_peek(r))) {
        r->at++;
    }
    return r->at == r->text.size || ud_toml_sees(r, "\n") || ud_toml_sees(r, "\r\n") ||
           ud_toml_fail(r, "a control character in a comment", "remove it");
}

static bool skip_empty_lines(struct ud_toml_reader *r)
{
    do {
        if (!skip_comment(r)) {
            return false;
        }
    } while (ud_toml_skip_line_end(r));
    return true;
}

static bool fail_at_key(struct ud_toml_reader *r, const char *problem, const char *help)
{
    if (ud_toml_sees(r, UD_PLACEHOLDER_OPEN)) {
        return ud_toml_fail(r, "a placeholder stands where a key belongs",
                            "write the key out, and put the placeholder in a quoted value; "
                            "\"<ud:NAME|json>\" gives a whole table");
    }
    if (ud_toml_peek(r) == '/' || (unsigned char)ud_toml_peek(r) >= 0x80) {
        return ud_toml_fail(r, "a key without quotes holds more than letters, digits, - and _",
                            "put the whole key in quotes, as in \"example.com/name\"");
    }
    return ud_toml_fail(r, problem, help);
}

/* One key of a dotted row, and the blanks around it. */
static struct ud_node *read_key(struct ud_toml_reader *r)
{
    struct ud_node *key = ud_string_new(r->cx->arena, UD_STR(""));
    ud_toml_skip_blanks(r);
    bool valid = start_node(r, key);
    if (ud_toml_sees_three_quotes(r)) {
        valid = ud_toml_fail(r, "a key is between three quotes", "use one quote at each end");
    } else if (ud_is_one_of(ud_toml_peek(r), "\"'")) {
        valid = valid && ud_toml_read_scalar(r, key);
    } else {
        r->at = ud_skip_alnum(r->text, r->at, UD_TOML_KEY_MARKS);
        key->text = ud_str_copy(r->cx->arena, ud_str_slice(r->text, key->start, r->at));
        valid = valid && (key->text.size > 0 ||
                          fail_at_key(r, "a key was expected",
                                      "write key = value or [table]; a comment starts with #"));
    }
    key->end = (uint32_t)r->at;
    ud_toml_skip_blanks(r);
    return valid ? key : NULL;
}

/* The table that `key` names on the way to a longer key. A header passes through more than a
 * dotted key does. After a repeat it goes on, so that the next mistake shows in the same run. */
static struct collection *pass_through(struct ud_toml_reader *r, struct collection *table,
                                       struct ud_node *key, enum made_by made_by)
{
    const struct ud_entry *old = ud_map_find(&table->node, key->text);
    struct collection *inner = collection_in(old, UD_LIST | UD_MAP);
    if (inner && inner->made_by != BY_VALUE && made_by == BY_HEADER_BELOW) {
        if (inner->node.kind == UD_MAP) {
            return inner;
        }
        /* A header below an array of tables adds to its last table. */
        return collection_in(&inner->node.entries[inner->node.count - 1], UD_MAP);
    }
    if (inner && (inner->made_by == BY_DOTTED_KEY || inner->made_by == BY_HEADER_BELOW)) {
        inner->made_by = BY_DOTTED_KEY;
        return inner;
    }
    note_repeat(r, key, old);
    if (inner && inner->node.kind == UD_MAP) {
        return inner;
    }
    return add_collection(r, table, key, UD_MAP, made_by);
}

/* Gives the last key of a dotted row, and moves `*table` to the table that holds it. */
static struct ud_node *read_path(struct ud_toml_reader *r, struct collection **table,
                                 enum made_by made_by)
{
    struct ud_node *key = read_key(r);
    while (key && ud_toml_peek(r) == '.') {
        *table = pass_through(r, *table, key, made_by);
        if (!*table) {
            return NULL;
        }
        r->at++;
        key = read_key(r);
    }
    return key;
}

static struct ud_node *read_value(struct ud_toml_reader *r, const struct collection *parent);

static bool read_pair(struct ud_toml_reader *r, struct collection *table)
{
    struct ud_entry entry = {.start = (uint32_t)r->at};
    entry.key = read_path(r, &table, BY_DOTTED_KEY);
    if (!entry.key) {
        return false;
    }
    if (ud_toml_peek(r) != '=') {
        return fail_at_key(r, "\"=\" was expected after the key",
                           "write key = value; a key with spaces or a colon goes in quotes");
    }
    r->at++;
    ud_toml_skip_blanks(r);
    entry.value = read_value(r, table);
    if (!entry.value) {
        return false;
    }
    entry.end = entry.value->end;
    note_repeat(r, entry.key, ud_map_find(&table->node, entry.key->text));
    ud_map_put_entry(r->cx->arena, &table->node, entry);
    return true;
}

static bool read_items(struct ud_toml_reader *r, struct collection *list)
{
    for (bool more = true; skip_empty_lines(r);) {
        if (ud_toml_peek(r) == ']') {
            return true;
        }
        if (r->at == r->text.size) {
            r->at = list->node.start;
            return ud_toml_fail(r, "this array is never closed", "end it with ]");
        }
        if (!more) {
            return ud_toml_fail(r, "a comma or ] was expected",
                                "put a comma between items, and end the array with ]");
        }
        struct ud_node *item = read_value(r, list);
        if (!item || !skip_empty_lines(r)) {
            return false;
        }
        ud_list_add(r->cx->arena, &list->node, item);
        more = ud_toml_peek(r) == ',';
        r->at += more;
    }
    return false;
}

static bool skip_in_braces(struct ud_toml_reader *r)
{
    if (r->options.lenient) {
        return skip_empty_lines(r);
    }
    ud_toml_skip_blanks(r);
    return !ud_is_one_of(ud_toml_peek(r), "\r\n#") ||
           ud_toml_fail(r, "a table in braces does not end on its line",
                        "close it with } on this line, or write it under a [header]");
}

static bool read_inline_pairs(struct ud_toml_reader *r, struct collection *table)
{
    for (bool more = true; skip_in_braces(r);) {
        if (ud_toml_peek(r) == '}') {
            return !more || table->node.count == 0 || r->options.lenient ||
                   ud_toml_fail(r, "a comma stands before the closing brace", "remove that comma");
        }
        if (!more) {
            return ud_toml_fail(r, "a comma or } was expected",
                                "put a comma between entries, and end the table with }");
        }
        if (!read_pair(r, table) || !skip_in_braces(r)) {
            return false;
        }
        more = ud_toml_peek(r) == ',';
        r->at += more;
    }
    return false;
}

static struct ud_node *read_value(struct ud_toml_reader *r, const struct collection *parent)
{
    char first = ud_toml_peek(r);
    if (first != '[' && first != '{') {
        struct ud_node *node = UD_NEW(r->cx->arena, struct ud_node);
        if (!start_node(r, node) || !ud_toml_read_scalar(r, node)) {
            return NULL;
        }
        node->end = (uint32_t)r->at;
        return node;
    }
    bool list = first == '[';
    struct collection *made = new_collection(r, parent, list ? UD_LIST : UD_MAP, BY_VALUE);
    r->at++;
    if (!made || !(list ? read_items(r, made) : read_inline_pairs(r, made))) {
        return NULL;
    }
    made->node.end = (uint32_t)++r->at;
    return &made->node;
}

static struct collection *open_table(struct ud_toml_reader *r, struct collection *parent,
                                     struct ud_node *key)
{
    struct ud_entry *old = ud_map_find(&parent->node, key->text);
    struct collection *table = collection_in(old, UD_MAP);
    if (table && table->made_by == BY_HEADER_BELOW) {
        table->made_by = BY_HEADER;
        old->key = key;
    } else {
        note_repeat(r, key, old);
    }
    return table ? table : add_collection(r, parent, key, UD_MAP, BY_HEADER);
}

static struct collection *open_item(struct ud_toml_reader *r, struct collection *parent,
                                    struct ud_node *key)
{
    const struct ud_entry *old = ud_map_find(&parent->node, key->text);
    struct collection *list = collection_in(old, UD_LIST);
    if (!list || list->made_by != BY_HEADER) {
        note_repeat(r, key, old);
        list = add_collection(r, parent, key, UD_LIST, BY_HEADER);
    }
    return list ? add_collection(r, list, key, UD_MAP, BY_HEADER) : NULL;
}

static struct collection *read_header(struct ud_toml_reader *r, struct collection *table)
{
    bool item = ud_toml_sees(r, "[[");
    const char *close = item ? "]]" : "]";
    r->at += strlen(close);
    struct ud_node *key = read_path(r, &table, BY_HEADER_BELOW);
    if (!key) {
        return NULL;
    }
    if (!ud_toml_sees(r, close)) {
        fail_at_key(r, "the header is not closed",
                    ud_format(r->cx->arena,
                              "end it with %s; a key with spaces or a colon goes in quotes",
                              close));
        return NULL;
    }
    r->at += strlen(close);
    return item ? open_item(r, table, key) : open_table(r, table, key);
}

static bool end_line(struct ud_toml_reader *r)
{
    return skip_comment(r) &&
           (r->at == r->text.size || ud_toml_skip_line_end(r) ||
            ud_toml_fail(r, "the line goes on where it should end",
                         "start a new line here, or put all of the text in one pair of quotes"));
}

static bool read_lines(struct ud_toml_reader *r, struct collection *root)
{
    for (struct collection *table = root; skip_empty_lines(r);) {
        if (r->at == r->text.size) {
            return true;
        }
        if (ud_toml_peek(r) == '[') {
            table = read_header(r, root);
        } else if (!read_pair(r, table)) {
            return false;
        }
        if (!table || !end_line(r)) {
            return false;
        }
    }
    return false;
}

struct ud_tree *ud_toml_read(struct ud_cx *cx, struct ud_source *source,
                             struct ud_toml_options options)
{
    struct ud_tree *tree = UD_NEW(cx->arena, struct ud_tree);
    struct ud_toml_reader r = {
        .cx = cx, .source = source, .options = options, .text = source->text};
    tree->syntax = UD_TOML;
    /* containerd's TOML is read for its rules and again for the merge; one refusal is enough. */
    if (cx->findings->over_limit && source->text.size > UD_MAX_NODES) {
        return tree;
    }
    size_t invalid = ud_utf8_find_invalid(source->text);
    if (invalid != UD_NOT_FOUND) {
        r.at = invalid;
        ud_toml_fail(&r, "a byte that is not UTF-8", "save the file as UTF-8");
        return tree;
    }
    struct collection *root = new_collection(&r, NULL, UD_MAP, BY_HEADER);
    r.at = ud_bom_size(source->text);
    tree->ok = root && read_lines(&r, root);
    for (size_t i = 0; r.nodes <= UD_MAX_NODES && i < r.repeats.count; i++) {
        report_repeat(cx, &r.repeats.items[i]);
    }
    if (tree->ok) {
        root->node.end = (uint32_t)source->text.size;
        UD_PUSH(cx->arena, tree->documents, (struct ud_root){&root->node, 0});
    }
    return tree;
}
