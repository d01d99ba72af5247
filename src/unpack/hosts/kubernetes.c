/* Karpenter's node classes, in a stream of Kubernetes objects or in a list of them. */
#include "launchers/launchers.h"
#include "mime/read.h"
#include "tree/placeholder.h"
#include "unpack/hosts/objects.h"
#include "unpack/pending.h"

/* The second is what Karpenter called it before 0.32. */
#define CLASS_KINDS "EC2NodeClass|AWSNodeTemplate"

static bool is_class(const struct ud_node *object)
{
    return ud_str_in(ud_string_at(object, "kind"), CLASS_KINDS);
}

static const struct ud_node *items_of(const struct ud_node *object)
{
    return ud_str_ends(ud_string_at(object, "kind"), "List") ? ud_list_at(object, "items") : NULL;
}

/* Some configs of nodes have the form of an object too. */
static bool has_line_of_a_config(ud_str text)
{
    for (ud_str line; ud_str_next_line(&line, &text);) {
        if (ud_str_starts_any(line, "apiVersion|kind") &&
            ud_kind_of_text(line) != &ud_kind_unknown) {
            return true;
        }
    }
    return false;
}

/* A script or MIME may hold objects at the start of its lines. */
static bool starts_as_yaml(struct ud_cx *cx, ud_str text)
{
    if (ud_kind_of_marker(text) != &ud_kind_unknown ||
        ud_mime_starts(cx->arena, ud_str_trim_start(text)) ||
        ud_mime_find_after_comments(cx->arena, text) != UD_NOT_FOUND) {
        return false;
    }
    for (ud_str line; ud_str_next_line(&line, &text);) {
        line = ud_str_trim(line);
        if (line.size > 0 && line.data[0] != '#') {
            /* A key, or a pending piece, which has a colon too. */
            return ud_is_one_of(line.data[0], "-{%`") ||
                   ud_str_contains(ud_str_before(line, ' '), ":");
        }
    }
    return false;
}

static bool recognise_json(struct ud_cx *cx, ud_str text)
{
    if (!ud_str_mentions(text, CLASS_KINDS "|\"List\"")) {
        return false;
    }
    const struct ud_node *root = ud_host_peek(cx, text);
    if (root) {
        return is_class(root) || items_of(root);
    }
    ud_str first_key = ud_str_trim_start(ud_str_from(ud_str_trim_start(text), 1));
    return ud_str_starts_any(first_key, "\"apiVersion\"|\"kind\"") &&
           ud_str_mentions(text, "\"EC2NodeClass\"|\"List\"");
}

static bool recognise(struct ud_cx *cx, ud_str text)
{
    ud_str start = ud_str_trim_start(text);
    if (ud_str_starts(start, "{") && !ud_is_one_of(ud_str_at(start, 1), "{%")) {
        return recognise_json(cx, text);
    }
    if (!starts_as_yaml(cx, text) || !ud_host_has_line(text, "apiVersion", "")) {
        return false;
    }
    return ud_host_has_line(text, "kind", CLASS_KINDS "|List") ||
           (ud_host_has_line(text, "metadata", "") && !has_line_of_a_config(text));
}

static void choose_readers(struct ud_hosted *hosted, const struct ud_node *spec)
{
    ud_str family = ud_string_at(spec, "amiFamily");
    const struct ud_node *terms = ud_list_at(spec, "amiSelectorTerms");
    hosted->target = ud_target_of_family(family);
    for (size_t i = 0; i < ud_node_count(terms) && !hosted->target; i++) {
        hosted->target = ud_target_of_family(ud_string_at(ud_list_get(terms, i), "alias"));
    }
    if (ud_str_is(family, "Custom")) {
        /* Karpenter passes the text on as it is, and the image may join by means of its own. */
        hosted->launcher = &ud_via_self;
        hosted->launcher_guessed = true;
    } else if (!hosted->target || ud_target_launch(hosted->target, &ud_via_karpenter)) {
        hosted->launcher = &ud_via_karpenter;
        hosted->launcher_kubelet = ud_node_if(ud_map_get(spec, "kubelet"), UD_MAP);
    }
}

static void add_class(struct ud_cx *cx, struct ud_hosted_list *found, const struct ud_node *object,
                      struct ud_span scope)
{
    const struct ud_node *spec = ud_map_get(object, "spec");
    const struct ud_entry *entry = ud_map_find(spec, UD_STR("userData"));
    const char *kind = ud_string_at(object, "kind").data;
    const char *name = ud_host_name(cx->arena, ud_map_path(object, "metadata.name"));
    if (name && strstr(name, UD_PLACEHOLDER_OPEN)) {
        name = NULL;
    }
    struct ud_hosted hosted = {
        .address = name ? ud_format(cx->arena, "%s/%s", kind, name) : kind,
        .name = name,
        .attribute = "spec.userData",
        .at = ud_node_place(entry ? entry->key : object),
        .scope = scope,
        .holder = spec,
        .source = ud_source_slice(cx->arena, object->source, object->start, object->start),
        .marked = true,
    };
    choose_readers(&hosted, spec);
    if (entry && entry->value->kind == UD_STRING) {
        hosted.source = ud_node_source(cx->arena, entry->value);
    } else if (entry && entry->value->style == UD_STYLE_FLOW) {
        /* To YAML, Helm's {{ .Values.userData }} is a map. */
        hosted.unknown = true;
    } else if (entry && entry->value->kind != UD_NULL) {
        ud_error(cx, hosted.at, UD_CODE("wrong-type"), "%s: spec.userData must be text, not %s",
                 hosted.address, ud_node_kinds_name(cx->arena, entry->value->kind));
        ud_help(cx, "write \"userData: |\", with the text indented below it");
    }
    UD_PUSH(cx->arena, found->list, hosted);
}

static void search(struct ud_cx *cx, struct ud_hosted_list *found, const struct ud_node *object,
                   struct ud_span scope)
{
    const struct ud_node *items = items_of(object);
    UD_EACH_ENTRY (item, items) {
        search(cx, found, item->value, (struct ud_span){item->start, item->end});
    }
    if (is_class(object)) {
        add_class(cx, found, object, scope);
    }
}

/* A chart's template, say, with each expression as a pending piece; NULL if it is not YAML even so.
 * Another host may have put its own pieces in already. */
static struct ud_source *as_template(struct ud_cx *cx, struct ud_source *file)
{
    if (!ud_str_contains(file->text, UD_PLACEHOLDER_OPEN)) {
        file = ud_pending_from_marks(cx->arena, file);
    }
    if (!ud_str_contains(file->text, UD_PLACEHOLDER_OPEN)) {
        return NULL;
    }
    file = ud_pending_as_yaml(cx->arena, file);
    return ud_host_peek(cx, file->text) ? file : NULL;
}

static void mark_as_template(struct ud_hosted *hosted)
{
    hosted->pending = true;
    /* Another branch may give another family. */
    hosted->target_guessed = hosted->launcher_guessed = true;
    hosted->launcher_kubelet = NULL;
    if (ud_pending_least_size(ud_str_trim(hosted->source->text)) == 0) {
        hosted->unknown |= !ud_str_is_blank(hosted->source->text);
        hosted->source->text = UD_STR("");
    }
}

static bool find(struct ud_cx *cx, struct ud_source *file, struct ud_hosted_list *found)
{
    if (found->folder && !ud_str_mentions(file->text, CLASS_KINDS)) {
        return true;
    }
    struct ud_source *template = NULL;
    if (!found->for_writing && ud_str_mentions(file->text, "{{|{%|%{|${|" UD_PLACEHOLDER_OPEN) &&
        !ud_host_peek(cx, file->text)) {
        template = as_template(cx, file);
    }
    if (template && !found->folder) {
        ud_warning(cx, ud_at(file, UD_NOT_FOUND), UD_CODE("unrendered-template"),
                   "this is a template, so only what stands between its expressions is read");
        ud_help(cx, "to check all of it, render it first: helm template CHART | udcompose check -");
    }
    file = template ? template : file;
    size_t first = found->list.count;
    const struct ud_tree *tree = ud_host_parse(cx, file, UD_CORE);
    for (size_t i = 0; tree && i < tree->documents.count; i++) {
        const struct ud_root *root = &tree->documents.items[i];
        /* The comments above the first "---" are taken to be for the first object. */
        struct ud_span scope = {0, file->text.size};
        if (i > 0) {
            scope.start =
                ud_min(ud_str_find_char(file->text, root->start, '\n'), scope.end - 1) + 1;
        }
        if (i + 1 < tree->documents.count && root[1].start > scope.start) {
            scope.end = root[1].start - 1;
        }
        search(cx, found, root->node, scope);
    }
    for (size_t i = first; template && i < found->list.count; i++) {
        mark_as_template(&found->list.items[i]);
    }
    return tree != NULL;
}

const struct ud_host ud_host_kubernetes = {
    .name = "Kubernetes YAML", .words = "userData", .recognise = recognise, .find = find};
