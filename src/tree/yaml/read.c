/* Builds the tree from libyaml's events. Its own loader is quadratic in anchors, accepts cycles,
 * and has no bound on depth or on what aliases stand for. */
#include "tree/read.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "tree/placeholder.h"
#include "tree/scalar.h"
#include "tree/yaml/parts.h"

#include <yaml.h>

/* A node where it is written or referred to, with its size once aliases are expanded. */
struct use {
    struct ud_node *node;
    size_t start; /* with its anchor and tag */
    size_t end;
    size_t nodes;
    size_t bytes;
    size_t height;
    bool alias;
};

struct reader {
    struct ud_cx *cx;
    struct ud_source *source;
    struct ud_read_options options;
    yaml_parser_t parser;
    yaml_event_t event;
    /* libyaml's marks count characters; this cursor turns them into offsets. */
    bool ascii;
    size_t first;
    size_t cursor_index;
    size_t cursor_offset;
    size_t nodes;
    size_t bytes;
    struct ud_table anchor_names;
    UD_VEC(struct use) anchors; /* `node` is NULL while it is open */
};

static size_t offset_of(struct reader *r, yaml_mark_t mark)
{
    ud_str text = r->source->text;
    if (r->ascii) {
        return ud_min(mark.index, text.size);
    }
    for (; r->cursor_index < mark.index && r->cursor_offset < text.size; r->cursor_index++) {
        while (ud_utf8_continues(ud_str_at(text, ++r->cursor_offset))) {
        }
    }
    for (; r->cursor_index > mark.index; r->cursor_index--) {
        while (--r->cursor_offset > 0 && ud_utf8_continues(text.data[r->cursor_offset])) {
        }
    }
    return r->cursor_offset;
}

static bool advance(struct reader *r)
{
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event)) {
        return true;
    }
    if (r->parser.error == YAML_MEMORY_ERROR || !r->parser.problem) {
        ud_arena_fail(r->cx->arena);
    }
    return false;
}

static bool next_event(struct reader *r)
{
    if (advance(r)) {
        return true;
    }
    const yaml_parser_t *parser = &r->parser;
    size_t at = r->first + parser->problem_offset;
    /* Only an error in the encoding comes with an offset; the others have a mark. */
    if (parser->error != YAML_READER_ERROR) {
        at = offset_of(r, parser->problem_mark);
    }
    size_t context = parser->context ? offset_of(r, parser->context_mark) : at;
    ud_yaml_report(r->cx, r->source, parser->problem, at, context);
    return false;
}

static bool count(struct reader *r, const struct use *use, size_t depth)
{
    struct ud_place at = ud_at(r->source, use->start);
    r->nodes += use->nodes;
    r->bytes += use->bytes;
    if (depth + use->height > UD_MAX_DEPTH) {
        ud_limit(r->cx, at, "128 levels of nesting");
    } else if (r->nodes > UD_MAX_NODES) {
        ud_limit(r->cx, at, "1,000,000 nodes, with aliases expanded");
    } else if (r->bytes > UD_MAX_INPUT) {
        ud_limit(r->cx, at, "64 MiB per input, with aliases expanded");
    } else {
        return true;
    }
    return false;
}

/* The offset of the next token: past blanks and comments. */
static size_t skip_blanks(ud_str text, size_t at, size_t end)
{
    while (at < end && (ud_is_space(text.data[at]) || text.data[at] == '#')) {
        at = text.data[at] == '#' ? ud_str_find_char(text, at, '\n') : at + 1;
    }
    return ud_min(at, end);
}

static size_t skip_properties(ud_str text, size_t at, size_t end)
{
    while (at < end && (text.data[at] == '&' || text.data[at] == '!')) {
        at = skip_blanks(text, ud_skip_until(ud_str_slice(text, 0, end), at, UD_SPACES), end);
    }
    return at;
}

/* The events of scalars, lists and maps all begin with the anchor and the tag, so C lets either be
 * read through any of them. */
static struct ud_node *new_node(struct reader *r, enum ud_node_kind kind, struct use *use)
{
    struct ud_node *node = ud_node_new(r->cx->arena, kind, UD_STR(""));
    node->source = r->source;
    node->dialect = (uint8_t)r->options.dialect;
    node->start = (uint32_t)skip_properties(r->source->text, use->start, use->end);
    node->end = (uint32_t)use->end;
    node->tag = ud_cstr_copy(r->cx->arena, (const char *)r->event.data.scalar.tag);
    use->node = node;
    return node;
}

static const uint8_t scalar_styles[] = {
    [YAML_PLAIN_SCALAR_STYLE] = UD_STYLE_PLAIN,
    [YAML_SINGLE_QUOTED_SCALAR_STYLE] = UD_STYLE_SINGLE,
    [YAML_DOUBLE_QUOTED_SCALAR_STYLE] = UD_STYLE_DOUBLE,
    [YAML_LITERAL_SCALAR_STYLE] = UD_STYLE_LITERAL,
    [YAML_FOLDED_SCALAR_STYLE] = UD_STYLE_FOLDED,
};

static bool resolves(const struct ud_node *scalar)
{
    if (!scalar->tag) {
        return scalar->style == UD_STYLE_PLAIN;
    }
    return ud_str_in(ud_str_of(scalar->tag),
                     YAML_NULL_TAG "|" YAML_BOOL_TAG "|" YAML_INT_TAG "|" YAML_FLOAT_TAG);
}

static void read_scalar(struct reader *r, struct use *use)
{
    struct ud_node *node = new_node(r, UD_STRING, use);
    node->text = ud_str_copy(r->cx->arena, (ud_str){(const char *)r->event.data.scalar.value,
                                                    r->event.data.scalar.length});
    node->style = scalar_styles[r->event.data.scalar.style];
    if (node->style == UD_STYLE_LITERAL || node->style == UD_STYLE_FOLDED) {
        use->end = ud_max(ud_skip_back(r->source->text, use->end, " \r\n"), node->start);
        node->end = (uint32_t)use->end;
    }
    if (resolves(node)) {
        node->kind = ud_scalar_kind(node->text, r->options.dialect);
    }
    if (r->options.placeholders) {
        node->pending = (uint8_t)ud_pending_of(node->text);
    }
}

static bool read_alias(struct reader *r, struct use *use)
{
    size_t index = ud_table_get(&r->anchor_names, ud_str_of((char *)r->event.data.alias.anchor));
    if (index == UD_NOT_FOUND || !r->anchors.items[index].node) {
        ud_error(r->cx, ud_at(r->source, use->start), UD_CODE("syntax"),
                 index == UD_NOT_FOUND ? "this alias names no anchor above it"
                                       : "this alias is inside the node that it names");
        ud_help(r->cx, "put text that starts with * in quotes, or define the &anchor earlier");
        return false;
    }
    struct use anchored = r->anchors.items[index];
    anchored.start = use->start;
    anchored.end = use->end;
    anchored.alias = true;
    *use = anchored;
    return true;
}

static bool read_node(struct reader *r, struct use *use, size_t depth);

static bool read_entry(struct reader *r, struct use *parent, size_t depth)
{
    struct ud_node *node = parent->node;
    struct use key = {0};
    struct use value;
    if (node->kind == UD_MAP && (!read_node(r, &key, depth) || !next_event(r))) {
        return false;
    }
    if (!read_node(r, &value, depth)) {
        return false;
    }
    size_t start = value.start;
    if (key.node) {
        start = key.start;
    } else if (node->style == UD_STYLE_BLOCK) {
        /* No event marks the dash of an item, so it is looked for after the item before. */
        start = skip_blanks(r->source->text, node->count ? parent->end : node->start, start);
    }
    ud_node_append(
        r->cx->arena, node,
        (struct ud_entry){key.node, value.node, (uint32_t)start, (uint32_t)value.end, value.alias});
    parent->height = ud_max(parent->height, ud_max(key.height, value.height) + 1);
    parent->nodes += key.nodes + value.nodes;
    parent->bytes += key.bytes + value.bytes;
    parent->end = value.end;
    return true;
}

static bool read_collection(struct reader *r, struct use *use, size_t depth)
{
    bool map = r->event.type == YAML_MAPPING_START_EVENT;
    struct ud_node *node = new_node(r, map ? UD_MAP : UD_LIST, use);
    bool flow = map ? r->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                    : r->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    if (flow) {
        node->style = UD_STYLE_FLOW;
    }
    for (;;) {
        if (!next_event(r)) {
            return false;
        }
        if (r->event.type == YAML_MAPPING_END_EVENT || r->event.type == YAML_SEQUENCE_END_EVENT) {
            break;
        }
        if (!read_entry(r, use, depth + 1)) {
            return false;
        }
    }
    /* The end of a block is marked at the token after it. */
    if (flow) {
        use->end = offset_of(r, r->event.end_mark);
    }
    node->end = (uint32_t)use->end;
    return !map || ud_yaml_settle_map(r->cx, node);
}

static bool open_anchor(struct reader *r, const char *anchor, const struct use *use)
{
    ud_str name = ud_str_copy(r->cx->arena, ud_str_of(anchor));
    size_t earlier = ud_table_put(r->cx->arena, &r->anchor_names, name, r->anchors.count);
    UD_PUSH(r->cx->arena, r->anchors, *use);
    if (earlier != UD_NOT_FOUND && r->options.dialect == UD_PYTHON) {
        ud_error(r->cx, ud_at(r->source, use->start), UD_CODE("syntax"),
                 "the node's reader refuses an anchor that is defined twice");
        ud_help(r->cx, "give this anchor another name");
        return false;
    }
    return true;
}

static bool read_node(struct reader *r, struct use *use, size_t depth)
{
    bool scalar = r->event.type == YAML_SCALAR_EVENT;
    *use = (struct use){.nodes = 1, .height = !scalar};
    use->start = offset_of(r, r->event.start_mark);
    use->end = offset_of(r, r->event.end_mark);
    use->bytes = scalar ? r->event.data.scalar.length : 0;
    if (r->event.type == YAML_ALIAS_EVENT) {
        return read_alias(r, use) && count(r, use, depth);
    }
    const char *anchor = (const char *)r->event.data.scalar.anchor;
    size_t slot = r->anchors.count;
    if ((anchor && !open_anchor(r, anchor, use)) || !count(r, use, depth)) {
        return false;
    }
    if (scalar) {
        read_scalar(r, use);
    } else if (!read_collection(r, use, depth)) {
        return false;
    }
    if (anchor) {
        r->anchors.items[slot] = *use;
    }
    return true;
}

/* Notes the first later document that is not empty, without judging its syntax. */
static void note_unread_document(struct reader *r, struct ud_tree *tree)
{
    size_t start = offset_of(r, r->event.end_mark);
    while (advance(r)) {
        yaml_event_type_t type = r->event.type;
        if (type == YAML_STREAM_END_EVENT) {
            return;
        }
        if (type == YAML_DOCUMENT_START_EVENT) {
            start = offset_of(r, r->event.start_mark);
        } else if (type != YAML_DOCUMENT_END_EVENT &&
                   (type != YAML_SCALAR_EVENT || r->event.data.scalar.length > 0)) {
            break;
        }
    }
    UD_PUSH(r->cx->arena, tree->documents, (struct ud_root){NULL, start});
}

static bool read_stream(struct reader *r, struct ud_tree *tree)
{
    while (next_event(r)) {
        if (r->event.type == YAML_STREAM_END_EVENT) {
            return true;
        }
        if (r->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        size_t start = offset_of(r, r->event.start_mark);
        struct use root;
        r->anchor_names = (struct ud_table){0};
        if (!next_event(r) || !read_node(r, &root, 0) || !next_event(r)) {
            break;
        }
        UD_PUSH(r->cx->arena, tree->documents, (struct ud_root){root.node, start});
        if (r->options.dialect == UD_GO) {
            note_unread_document(r, tree);
            return true;
        }
    }
    return false;
}

static bool is_within_limits(struct reader *r, ud_str text)
{
    size_t directive = ud_yaml_find_excess_directive(text);
    if (directive != UD_NOT_FOUND) {
        ud_limit(r->cx, ud_at(r->source, r->first + directive), "1,000 %TAG directives");
        return false;
    }
    yaml_mark_t node = {.index = ud_yaml_census(r->cx->arena, text, r->options.dialect == UD_GO)};
    if (node.index != UD_NOT_FOUND) {
        ud_limit(r->cx, ud_at(r->source, offset_of(r, node)), "1,000,000 nodes");
    }
    return node.index == UD_NOT_FOUND;
}

static void close_reader(void *data)
{
    struct reader *r = data;
    yaml_event_delete(&r->event);
    yaml_parser_delete(&r->parser);
}

struct ud_tree *ud_yaml_read(struct ud_cx *cx, struct ud_source *source,
                             struct ud_read_options options)
{
    struct ud_tree *tree = UD_NEW(cx->arena, struct ud_tree);
    struct reader r = {.cx = cx, .source = source, .options = options};
    r.ascii = ud_str_is_ascii(source->text);
    r.first = r.cursor_offset = ud_bom_size(source->text);
    tree->syntax = UD_YAML;
    ud_str text = ud_str_from(source->text, r.first);
    if (!is_within_limits(&r, text)) {
        return tree;
    }
    if (!yaml_parser_initialize(&r.parser)) {
        ud_arena_fail(cx->arena);
    }
    struct ud_cleanup cleanup;
    ud_cleanup_push(cx->arena, &cleanup, close_reader, &r);
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)text.data, text.size);
    yaml_parser_set_encoding(&r.parser, YAML_UTF8_ENCODING);
    tree->ok = read_stream(&r, tree);
    if (!tree->ok) {
        tree->documents.count = 0;
    }
    ud_cleanup_pop(cx->arena);
    return tree;
}
