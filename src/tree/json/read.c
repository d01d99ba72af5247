#include "tree/read.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "tree/placeholder.h"
#include "tree/scalar.h"

struct reader {
    struct ud_cx *cx;
    struct ud_source *source;
    struct ud_read_options options;
    ud_str text;
    size_t at;
};

static void *fail(struct reader *r, const char *problem, const char *help)
{
    if (r->at >= r->text.size) {
        problem = "it ends too early";
        help = "close each string, bracket and brace";
    }
    ud_report_syntax(r->cx, ud_at(r->source, r->at), "JSON", problem, help);
    return NULL;
}

/* Of a number, true, false or null. */
static size_t word_end(ud_str text, size_t at)
{
    return ud_skip_alnum(text, at, "+-.");
}

static char peek(struct reader *r)
{
    while (r->at < r->text.size && ud_is_space(r->text.data[r->at])) {
        r->at++;
    }
    return ud_str_at(r->text, r->at);
}

static struct ud_node *start_node(struct reader *r, enum ud_node_kind kind, enum ud_style style)
{
    struct ud_node *node = ud_node_new(r->cx->arena, kind, UD_STR(""));
    node->style = (uint8_t)style;
    node->source = r->source;
    node->start = (uint32_t)r->at;
    return node;
}

static bool read_escape(struct reader *r, struct ud_buf *out)
{
    static const char letters[] = "\"\\/bfnrt";
    char letter = ud_str_at(r->text, r->at + 1);
    if (ud_is_one_of(letter, letters)) {
        ud_buf_putc(out, "\"\\/\b\f\n\r\t"[strchr(letters, letter) - letters]);
        r->at += 2;
        return true;
    }
    uint32_t code;
    size_t size = ud_read_json_escape(&code, r->text, r->at);
    if (size == 0) {
        return fail(r, "an unknown escape", "write a backslash as \\\\");
    }
    if (!ud_is_character(code)) {
        return fail(r, "half of a surrogate pair", "write the character itself, or both halves");
    }
    ud_utf8_encode(out, code);
    r->at += size;
    return true;
}

static struct ud_node *read_string(struct reader *r)
{
    struct ud_node *node = start_node(r, UD_STRING, UD_STYLE_DOUBLE);
    struct ud_buf out = {.arena = r->cx->arena};
    size_t plain = ++r->at;
    for (char c; (c = ud_str_at(r->text, r->at)) != '"';) {
        if ((unsigned char)c < ' ') {
            return fail(r, "a line break or control character in a string", "write it as \\n");
        }
        if (c != '\\') {
            r->at++;
            continue;
        }
        ud_buf_add(&out, ud_str_slice(r->text, plain, r->at));
        if (!read_escape(r, &out)) {
            return NULL;
        }
        plain = r->at;
    }
    ud_str last = ud_str_slice(r->text, plain, r->at);
    if (out.data) {
        ud_buf_add(&out, last);
        node->text = ud_buf_str(&out);
    } else {
        /* A buffer has room to spare, which a million short strings cannot afford. */
        node->text = ud_str_copy(r->cx->arena, last);
    }
    node->end = (uint32_t)++r->at;
    if (r->options.placeholders) {
        node->pending = (uint8_t)ud_pending_of(node->text);
    }
    return node;
}

static struct ud_node *read_word(struct reader *r)
{
    ud_str word = ud_str_slice(r->text, r->at, word_end(r->text, r->at));
    enum ud_node_kind kind = UD_BOOL;
    if (ud_str_is(word, "null")) {
        kind = UD_NULL;
    } else if (ud_is_json_number(word)) {
        kind = ud_str_any_in(word, ".eE") ? UD_FLOAT : UD_INT;
    } else if (!ud_str_in(word, "true|false")) {
        return fail(r, "a value was expected",
                    "put text and placeholders in double quotes; JSON has no comments and no "
                    "comma after the last item");
    }
    struct ud_node *node = start_node(r, kind, UD_STYLE_PLAIN);
    node->text = ud_str_copy(r->cx->arena, word);
    r->at += word.size;
    node->end = (uint32_t)r->at;
    return node;
}

/* Go decodes a repeated object into the struct that the first one filled. */
static struct ud_node *combined(struct ud_arena *arena, struct ud_node *first, struct ud_node *last)
{
    if (!ud_node_is(first, UD_MAP) || last->kind != UD_MAP) {
        return last;
    }
    UD_EACH_ENTRY (added, last) {
        struct ud_entry entry = *added;
        entry.value = combined(arena, ud_map_value(first, entry.key->text), entry.value);
        ud_map_put_entry(arena, first, entry);
    }
    return first;
}

static void add_entry(struct reader *r, struct ud_node *node, struct ud_entry entry)
{
    struct ud_entry *old = entry.key ? ud_map_find(node, entry.key->text) : NULL;
    if (!old) {
        ud_node_append(r->cx->arena, node, entry);
        return;
    }
    ud_report_repeated_key(r->cx, entry.key, old->key);
    if (r->options.dialect == UD_GO) {
        entry.value = combined(r->cx->arena, old->value, entry.value);
    }
    *old = entry;
}

static struct ud_node *read_value(struct reader *r, size_t depth);

static bool read_entry(struct reader *r, struct ud_node *node, size_t depth)
{
    char first = peek(r);
    struct ud_entry entry = {.start = (uint32_t)r->at};
    if (node->kind == UD_MAP) {
        if (first != '"') {
            return fail(r, "a key was expected",
                        "put keys in double quotes; JSON has no comments and no comma after the "
                        "last entry");
        }
        entry.key = read_string(r);
        if (!entry.key) {
            return false;
        }
        if (peek(r) != ':') {
            return fail(r, "a colon was expected", "write \"key\": value");
        }
        r->at++;
    }
    entry.value = read_value(r, depth);
    entry.end = (uint32_t)r->at;
    if (entry.value) {
        add_entry(r, node, entry);
    }
    return entry.value != NULL;
}

static struct ud_node *read_collection(struct reader *r, enum ud_node_kind kind, char close,
                                       size_t depth)
{
    if (depth > UD_MAX_DEPTH) {
        ud_limit(r->cx, ud_at(r->source, r->at), "128 levels of nesting");
        return NULL;
    }
    struct ud_node *node = start_node(r, kind, UD_STYLE_FLOW);
    r->at++;
    for (bool more = peek(r) != close; more; r->at += more) {
        if (!read_entry(r, node, depth)) {
            return NULL;
        }
        more = peek(r) == ',';
    }
    if (peek(r) != close) {
        return fail(r, "a comma or a closing bracket was expected",
                    "put a comma between items, and write a quote inside a string as \\\"");
    }
    node->end = (uint32_t)++r->at;
    return node;
}

static struct ud_node *read_value(struct reader *r, size_t depth)
{
    switch (peek(r)) {
    case '{':
        return read_collection(r, UD_MAP, '}', depth + 1);
    case '[':
        return read_collection(r, UD_LIST, ']', depth + 1);
    case '"':
        return read_string(r);
    default:
        return read_word(r);
    }
}

static size_t string_end(ud_str text, size_t at)
{
    for (at++; at < text.size && text.data[at] != '"'; at++) {
        at += text.data[at] == '\\';
    }
    return at;
}

/* The offset of the first node past the limit, or UD_NOT_FOUND. Counting first refuses a large text
 * without the memory of a million nodes, and without a finding for each. It stops only where the
 * reader stops too, so that need not count. */
static size_t census(ud_str text)
{
    size_t nodes = 0;
    size_t depth = 0;
    for (size_t at = 0; text.size > UD_MAX_NODES && at < text.size && depth <= UD_MAX_DEPTH; at++) {
        char c = text.data[at];
        if (ud_is_space(c) || c == ',' || c == ':') {
            continue;
        }
        if (c == ']' || c == '}') {
            depth--;
            continue;
        }
        if (++nodes > UD_MAX_NODES) {
            return at;
        }
        if (c == '[' || c == '{') {
            depth++;
        } else if (c == '"') {
            at = string_end(text, at);
        } else if (ud_is_alnum(c) || c == '-') {
            at = word_end(text, at) - 1;
            /* Words with a space or colon between them are one scalar if this turns out as YAML. */
            char next = ud_str_at(ud_str_trim_start(ud_str_from(text, at + 1)), 0);
            if (!ud_is_one_of(next, ",]}")) {
                break;
            }
        } else {
            break;
        }
    }
    return UD_NOT_FOUND;
}

struct ud_tree *ud_json_read(struct ud_cx *cx, struct ud_source *source,
                             struct ud_read_options options)
{
    struct ud_tree *tree = UD_NEW(cx->arena, struct ud_tree);
    struct reader r = {.cx = cx, .source = source, .options = options, .text = source->text};
    tree->syntax = UD_JSON;
    size_t invalid = ud_utf8_find_invalid(r.text);
    if (invalid != UD_NOT_FOUND) {
        r.at = invalid;
        fail(&r, "a byte that is not UTF-8", "save the file as UTF-8");
        return tree;
    }
    size_t excess = census(r.text);
    if (excess != UD_NOT_FOUND) {
        ud_limit(cx, ud_at(source, excess), "1,000,000 nodes");
        return tree;
    }
    struct ud_node *root = read_value(&r, 0);
    peek(&r);
    if (root && r.at < r.text.size) {
        root = fail(&r, "there is more after its end", "remove the rest");
    }
    if (root) {
        UD_PUSH(cx->arena, tree->documents, (struct ud_root){root, root->start});
        tree->ok = true;
    }
    return tree;
}
