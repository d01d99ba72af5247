/* What libyaml reads and PyYAML, cloud-init's loader, refuses, dropping the part; and
 * repeated keys, of which it keeps the last. */
#include "systems/cloud_init/pieces.h"

#include "tree/read.h"

#define STANDARD_TAG "tag:yaml.org,2002:"

struct loader {
    struct ud_cx *cx;
    struct ud_source *source;
    const struct ud_node *root;
    /* Up to here the text has been searched for tabs. */
    size_t searched;
    bool ok;
};

static void refuse(struct loader *loader, size_t offset, const char *what, const char *help)
{
    ud_error(loader->cx, ud_at(loader->source, offset), UD_CODE("unloadable-yaml"),
             "cloud-init cannot load %s, and drops the whole part", what);
    ud_help(loader->cx, "%s", help);
    loader->ok = false;
}

/* No quoted or block scalar lies between `searched` and `end`. */
static void search_for_tabs(struct loader *loader, size_t end)
{
    ud_str text = ud_str_slice(loader->source->text, 0, end);
    for (size_t at = loader->searched; at < text.size; at++) {
        bool tab = text.data[at] == '\t';
        if (tab) {
            refuse(loader, at, "a tab outside quotes", "write a space, or put the text in quotes");
        }
        if (tab || (text.data[at] == '#' && (at == 0 || ud_is_space(text.data[at - 1])))) {
            at = ud_line_end(text, at);
        }
    }
}

static bool is_real_date(ud_str text)
{
    static const uint64_t days[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    uint64_t year = 0;
    uint64_t month = 0;
    uint64_t day = 0;
    if (!ud_str_to_u64(&year, ud_str_slice(text, 0, 4)) ||
        !ud_str_to_u64(&month, ud_str_slice(text, 5, 7)) ||
        !ud_str_to_u64(&day, ud_str_slice(text, 8, 10))) {
        return true;
    }
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return year > 0 && month >= 1 && month <= 12 && day >= 1 && day <= days[month - 1] &&
           (leap || month != 2 || day != 29);
}

static bool is_prefix_alone(ud_str number)
{
    number.size = ud_skip_back(number, number.size, "_");
    return ud_str_in(number, "0x|0b|+0x|+0b|-0x|-0b");
}

/* The standard tags that PyYAML's safe loader can apply to a node of this kind. */
static const char *fitting_tags(enum ud_node_kind kind)
{
    switch (kind) {
    case UD_MAP:
        return "map|set";
    case UD_LIST:
        return "seq|omap|pairs";
    case UD_STRING:
        return "str|binary|float|null|timestamp|python/unicode";
    default:
        return "bool|int|float|null";
    }
}

static void check_tag(struct loader *loader, const struct ud_node *node)
{
    ud_str tag = ud_str_of(node->tag);
    if (ud_str_is(tag, "!") ||
        (ud_str_take(&tag, STANDARD_TAG) && ud_str_in(tag, fitting_tags(node->kind)))) {
        return;
    }
    /* A node's span leaves out its tag, so go back to the first "!" of that. */
    ud_str text = loader->source->text;
    size_t at = node->start;
    while (at > 0 && (text.data[at - 1] != '!' || (at > 1 && text.data[at - 2] == '!'))) {
        at--;
    }
    refuse(loader, at ? at - 1 : node->start, "this tag",
           "remove the tag; put text that starts with \"!\" in quotes");
}

static void check_plain(struct loader *loader, const struct ud_node *node, bool key, bool flow)
{
    if (!key && !node->tag && ud_str_in(node->text, "=|<<")) {
        refuse(loader, node->start, "a bare \"=\" or \"<<\"", "put it in quotes");
    } else if (node->kind == UD_DATE && !is_real_date(node->text)) {
        refuse(loader, node->start, "a date that is not in the calendar", "put it in quotes");
    } else if (node->kind == UD_INT && is_prefix_alone(node->text)) {
        refuse(loader, node->start, "a number without digits", "put it in quotes");
    } else if (flow && !node->pending && ud_str_contains(node->text, "?")) {
        refuse(loader, node->start, "a bare \"?\" inside brackets", "put the text in quotes");
    }
}

/* cloud-init's own examples offer alternatives for a top-level setting one below the other, with
 * comments between them, so there the last may be meant to win. That is never so of a list that
 * people add to. `comment` is the last entry so far that has a comment above it. */
static void report_repeat(struct loader *loader, const struct ud_node *key,
                          const struct ud_node *earlier, size_t comment)
{
    static const char collected[] =
        "bootcmd|groups|mounts|packages|runcmd|ssh_authorized_keys|users|write_files|yum_repos";
    struct ud_cx *cx = loader->cx;
    if (comment <= earlier->end || ud_str_in(key->text, collected)) {
        ud_report_repeated_key(cx, key, earlier);
        return;
    }
    ud_warning(cx, ud_node_place(key), UD_CODE("duplicate-key"),
               "the key \"%s\" is repeated, so cloud-init ignores the one at %s",
               ud_key_show(cx, key), ud_place_name(cx->arena, ud_node_place(earlier)));
    ud_help(cx, "keep one of the alternatives, or join them under one key");
}

static void check_repeats(struct loader *loader, const struct ud_node *written, bool top)
{
    struct ud_table seen = {0};
    size_t comment = 0;
    UD_EACH_ENTRY (entry, written) {
        ud_str above = ud_str_slice(loader->source->text, 0, entry->start);
        if (top && entry_index > 0 && ud_str_find(above, entry[-1].start, "\n#") != UD_NOT_FOUND) {
            comment = entry->start;
        }
        size_t twin = ud_table_put(loader->cx->arena, &seen, entry->key->text, entry_index);
        if (twin != UD_NOT_FOUND && !(entry->key->kind & (UD_LIST | UD_MAP)) &&
            !ud_str_is(entry->key->text, "<<")) {
            report_repeat(loader, entry->key, written->entries[twin].key, comment);
        }
    }
}

/* Visits the nodes in the order in which they are written, each once. */
static void walk(struct loader *loader, const struct ud_node *node, bool key, bool flow)
{
    if (node->tag) {
        check_tag(loader, node);
    }
    if (!(node->kind & (UD_LIST | UD_MAP))) {
        if (node->style == UD_STYLE_PLAIN) {
            check_plain(loader, node, key, flow);
        } else if (node->start >= loader->searched) {
            search_for_tabs(loader, node->start);
            loader->searched = node->end;
        }
        return;
    }
    if (key) {
        refuse(loader, node->start, "a key that is a list or a map",
               "put it in quotes; {{ }} needs \"## template: jinja\" as the first line");
    }
    if (node->written) {
        check_repeats(loader, node->written, node == loader->root);
        node = node->written;
    }
    UD_EACH_ENTRY (entry, node) {
        if (entry->key) {
            walk(loader, entry->key, true, node->style == UD_STYLE_FLOW);
        }
        if (!entry->alias) {
            walk(loader, entry->value, false, node->style == UD_STYLE_FLOW);
        }
    }
}

static bool check_root(struct ud_cx *cx, const struct ud_part *part, enum ud_node_kind kind)
{
    const struct ud_node *root = ud_tree_root(part->tree);
    if (!root || root->kind == UD_NULL) {
        if (kind == UD_MAP) {
            ud_warning(cx, ud_at(part->source, 0), UD_CODE("empty-cloud-config"),
                       "this cloud-config sets nothing, which cloud-init logs as a failure");
            ud_help(cx, "remove the part, or add a line with {}");
        }
        return false;
    }
    if (root->kind != kind && root->pending != UD_PENDING_ANY) {
        ud_error(cx, ud_node_place(root), UD_CODE("wrong-type"),
                 "%s must be %s, not %s; cloud-init drops it", part->kind->name,
                 ud_node_kinds_name(cx->arena, kind), ud_node_kinds_name(cx->arena, root->kind));
        if (kind == UD_MAP) {
            ud_help(cx, "write \"key: value\" lines, with a space after each colon");
        } else {
            ud_help(cx, "start each entry with \"- \"");
        }
    }
    return root->kind == kind;
}

struct ud_node *ud_python_load(struct ud_cx *cx, const struct ud_part *part, enum ud_node_kind kind)
{
    const struct ud_tree *tree = part->tree;
    if (!tree || !tree->ok) {
        return NULL;
    }
    if (tree->documents.count > 1) {
        ud_error(cx, ud_at(part->source, tree->documents.items[1].start), UD_CODE("extra-document"),
                 "a second YAML document starts here, so cloud-init drops the whole part");
        ud_help(cx, "remove this \"---\", or make each document a part of its own");
        return NULL;
    }
    if (!check_root(cx, part, kind)) {
        return NULL;
    }
    struct loader loader = {cx, part->source, ud_tree_root(tree), .ok = true};
    walk(&loader, loader.root, false, false);
    search_for_tabs(&loader, part->source->text.size);
    return loader.ok ? ud_tree_root(tree) : NULL;
}
