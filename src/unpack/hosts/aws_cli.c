/* The launch templates, launch configurations and instances in what the AWS CLI prints: as JSON,
 * YAML or text, whole or after --query. */
#include "base/base64.h"
#include "base/gzip.h"
#include "base/utf8.h"
#include "file/text.h"
#include "mime/read.h"
#include "mime/sniff.h"
#include "mime/transfer.h"
#include "unpack/hosts/objects.h"

/* The keys at the top of each answer, and of what --query commonly leaves of it. */
#define TOP_KEYS                                                                                   \
    "LaunchTemplateVersions|LaunchTemplateVersion|LaunchTemplateData|LaunchConfigurations|"        \
    "InstanceId|UserData"
/* What starts the lines of the same answers as text. */
#define TEXT_ROWS                                                                                  \
    "LAUNCHTEMPLATEVERSIONS|LAUNCHTEMPLATEVERSION|LAUNCHTEMPLATEDATA|LAUNCHCONFIGURATIONS|"        \
    "USERDATA"

/* In base64 digits: how much is decoded to tell what a text is. */
enum { SAMPLE = 1024 };

/* What the user data belongs to. Each may be NULL. */
struct owner {
    const char *kind;
    const char *name;
    const char *version;
};

struct search {
    struct ud_cx *cx;
    struct ud_hosted_list *found;
    /* From a template's name to the index of its highest version so far, which is in `versions`. */
    struct ud_table newest;
    UD_VEC(uint64_t) versions;
};

/* For a value that no key names: whether it is base64 of something that a node would know. */
static bool is_encoded_user_data(struct ud_cx *cx, ud_str text)
{
    ud_str start;
    text = ud_str_slice(text, 0, SAMPLE);
    if (ud_base64_find_stray(text) != UD_NOT_FOUND || !ud_is_base64_of_data(cx->arena, text) ||
        !ud_base64_decode(&start, cx->arena, text)) {
        return false;
    }
    start = ud_text_decode(cx->arena, start);
    if (ud_is_gzip(start) || ud_mime_starts(cx->arena, start) ||
        ud_kind_of_text(start) != &ud_kind_unknown) {
        return true;
    }
    struct ud_document document = {0};
    UD_PUSH(cx->arena, document.parts,
            ud_part_new(cx->arena, ud_source_new(cx->arena, "", start), ud_kind_plain.type));
    return ud_target_detect(ud_quiet(cx), &document) != NULL;
}

static void supersede(struct search *search, const char *name, uint64_t version)
{
    struct ud_hosted *list = search->found->list.items;
    size_t own = search->found->list.count - 1;
    size_t other = ud_table_get(&search->newest, ud_str_of(name));
    if (other != UD_NOT_FOUND && search->versions.items[other] > version) {
        list[own].superseded = true;
        return;
    }
    if (other != UD_NOT_FOUND && search->versions.items[other] < version) {
        list[other].superseded = true;
    }
    ud_table_put(search->cx->arena, &search->newest, ud_str_of(name), own);
}

static void add(struct search *search, struct owner owner, struct ud_source *source)
{
    struct ud_arena *arena = search->cx->arena;
    /* In a folder such a file is often a request, whose user data a script fills in. */
    if (search->found->folder && !ud_is_base64_of_data(arena, source->text)) {
        return;
    }
    struct ud_buf address = {.arena = arena};
    const char *steps[] = {owner.kind, owner.name, owner.version};
    for (size_t i = 0; i < UD_COUNT(steps); i++) {
        if (steps[i]) {
            ud_buf_separate(&address, "/");
            ud_buf_puts(&address, steps[i]);
        }
    }
    struct ud_hosted hosted = {.address = address.size ? ud_buf_str(&address).data : NULL,
                               .name = owner.name,
                               .attribute = "UserData",
                               .source = source,
                               .settled = true,
                               .encoded = true};
    uint64_t version = 0;
    bool versioned = ud_str_to_u64(&version, ud_str_of(owner.version));
    UD_PUSH(arena, search->found->list, hosted);
    UD_PUSH(arena, search->versions, version);
    if (versioned) {
        supersede(search, owner.name, version);
    }
}

/* Numbers those that have no name, unless there is only one. */
static bool finish(struct search *search, struct ud_source *file)
{
    struct ud_hosted_list *found = search->found;
    bool any = false;
    UD_EACH_AT (struct ud_hosted *, hosted, found->list) {
        any |= hosted->source->text.size > 0;
        if (!hosted->address && found->list.count > 1) {
            hosted->name = ud_format(search->cx->arena, "%zu", hosted_index + 1);
            hosted->address = ud_format(search->cx->arena, "UserData/%s", hosted->name);
        }
    }
    if (!any && !found->folder) {
        ud_fatal(search->cx, ud_at(file, UD_NOT_FOUND), UD_CODE("no-user-data"),
                 "this output of the AWS CLI holds no user data");
        ud_help(search->cx,
                "ask for another version of the launch template, or for --attribute userData");
        return false;
    }
    return true;
}

static struct owner owner_in(struct ud_arena *arena, const struct ud_node *map, struct owner owner)
{
    /* A later row wins. The first is what people call it in a --query. */
    static const char *const keys[][2] = {
        {"Name", "UserData"},
        {"InstanceId", "Instance"},
        {"LaunchConfigurationName", "LaunchConfiguration"},
        {"LaunchTemplateId", "LaunchTemplate"},
        {"LaunchTemplateName", "LaunchTemplate"},
    };
    for (size_t i = 0; i < UD_COUNT(keys); i++) {
        const char *name = ud_host_name(arena, ud_map_get(map, keys[i][0]));
        if (name) {
            owner = (struct owner){keys[i][1], name, NULL};
        }
    }
    const char *version = ud_host_name(arena, ud_map_get(map, "VersionNumber"));
    if (version) {
        owner = (struct owner){"LaunchTemplate", owner.name, version};
    }
    return owner;
}

/* Inside an answer only the key tells user data. Where --query has chosen the keys, so does the
 * value. */
static void search_node(struct search *search, const struct ud_node *node, struct owner owner,
                        bool by_value)
{
    struct ud_arena *arena = search->cx->arena;
    if (node->kind == UD_STRING && by_value && is_encoded_user_data(search->cx, node->text)) {
        add(search, owner, ud_node_source(arena, node));
    }
    owner = owner_in(arena, node, owner);
    size_t before = search->found->list.count;
    UD_EACH_ENTRY (entry, node) {
        ud_str key = ud_node_text(entry->key);
        const struct ud_node *inner = ud_map_get(entry->value, "Value");
        const struct ud_node *value = inner ? inner : entry->value;
        if (ud_str_is(key, "UserData") && value->kind == UD_STRING) {
            add(search, owner, ud_node_source(arena, value));
        } else {
            search_node(search, entry->value, owner, by_value && !ud_str_in(key, TOP_KEYS));
        }
    }
    /* A version without user data still supersedes the earlier ones. */
    if (search->found->list.count == before && ud_map_get(node, "VersionNumber")) {
        add(search, owner, ud_source_slice(arena, node->source, node->start, node->start));
    }
}

/* A loop over instances prints one JSON answer after another. */
static size_t answer_end(ud_str text, size_t start)
{
    for (size_t at = start; (at = ud_str_find(text, at, "\n{")) != UD_NOT_FOUND; at++) {
        if (ud_str_ends(ud_str_trim_end(ud_str_slice(text, start, at)), "}")) {
            return at;
        }
    }
    return text.size;
}

static bool find_in_tree(struct ud_cx *cx, struct ud_source *file, struct ud_hosted_list *found)
{
    struct search search = {.cx = cx, .found = found};
    for (size_t start = 0, end = 0; start < file->text.size; start = end) {
        end = answer_end(file->text, start);
        const struct ud_tree *tree =
            ud_host_parse(cx, ud_source_slice(cx->arena, file, start, end), UD_CORE);
        if (!tree) {
            return false;
        }
        UD_EACH (struct ud_root, root, tree->documents) {
            search_node(&search, root.node, (struct owner){0}, true);
        }
    }
    return finish(&search, file);
}

/* What --query leaves is lists, and maps of plain values or of such lists. */
static bool holds_user_data(struct ud_cx *cx, const struct ud_node *node, bool in_map)
{
    if (node->kind == UD_STRING) {
        return is_encoded_user_data(cx, node->text);
    }
    bool map = node->kind == UD_MAP;
    if (map && in_map) {
        return false;
    }
    UD_EACH_ENTRY (entry, node) {
        if ((map && ud_str_in(entry->key->text, TOP_KEYS)) ||
            holds_user_data(cx, entry->value, in_map || map)) {
            return true;
        }
    }
    return false;
}

static bool has_base64_word(struct ud_cx *cx, ud_str text)
{
    enum { SHORTEST = 12, REACH = 64 * 1024 };
    text = ud_str_slice(text, 0, REACH);
    for (size_t at = 0; at < text.size; at++) {
        ud_str word = ud_str_slice(text, at, ud_skip_set(text, at, UD_ALPHANUMERICS "+/="));
        if (word.size >= SHORTEST && ud_is_base64_of_data(cx->arena, word)) {
            return true;
        }
        at += word.size;
    }
    return false;
}

static bool recognise_tree(struct ud_cx *cx, ud_str text, bool json)
{
    ud_str start = ud_str_trim_start(text);
    if (json != ud_is_one_of(ud_str_at(start, 0), "{[") || ud_str_starts(start, "#") ||
        ud_mime_starts(cx->arena, start)) {
        return false;
    }
    bool mentioned =
        ud_str_mentions(text, "LaunchTemplate|InstanceId|LaunchConfigurations|UserData");
    if ((!mentioned && !has_base64_word(cx, text)) || ud_kind_of_text(text) != &ud_kind_unknown) {
        return false;
    }
    const struct ud_node *root = ud_host_peek(cx, ud_str_slice(text, 0, answer_end(text, 0)));
    if (root) {
        return root->count > 0 && holds_user_data(cx, root, false);
    }
    /* It was cut off. */
    ud_str first = ud_str_trim_start(ud_str_from(start, ud_str_starts(start, "[")));
    return mentioned && json && ud_str_starts(first, "{");
}

static bool recognise_json(struct ud_cx *cx, ud_str text)
{
    return recognise_tree(cx, text, true);
}

static bool recognise_yaml(struct ud_cx *cx, ud_str text)
{
    ud_str start = ud_str_slice(ud_str_trim_start(text), 0, SAMPLE);
    return (ud_str_starts(start, "-") || ud_str_contains(start, ":")) &&
           recognise_tree(cx, text, false);
}

/* The cells of a row are in the order of their keys, so a template's name follows its ID, and its
 * version is the last. */
static struct owner owner_in_row(struct ud_arena *arena, ud_str line, struct owner owner)
{
    bool version = ud_str_starts(line, "LAUNCHTEMPLATEVERSION");
    ud_str previous = UD_STR("");
    for (ud_str cell; ud_str_split(&cell, &line, '\t'); previous = cell) {
        size_t name = ud_str_find(cell, 0, ":launchConfigurationName/");
        if (ud_str_starts_any(cell, "i-|lt-")) {
            const char *kind = cell.data[0] == 'i' ? "Instance" : "LaunchTemplate";
            owner = (struct owner){kind, ud_visible(arena, cell), NULL};
        } else if (version && ud_str_starts(previous, "lt-")) {
            owner.name = ud_visible(arena, cell);
        } else if (name != UD_NOT_FOUND) {
            cell = ud_str_after(ud_str_from(cell, name), '/');
            owner = (struct owner){"LaunchConfiguration", ud_visible(arena, cell), NULL};
        }
    }
    if (version) {
        owner.version = ud_visible(arena, previous);
    }
    return owner;
}

static bool has_named_rows(ud_str text)
{
    for (size_t i = 0; i < 2; i++) {
        ud_str line = UD_STR("");
        ud_str_next_line(&line, &text);
        if (ud_str_in(ud_str_before(line, '\t'), TEXT_ROWS) && ud_str_contains(line, "\t")) {
            return true;
        }
    }
    return false;
}

static bool find_in_text(struct ud_cx *cx, struct ud_source *file, struct ud_hosted_list *found)
{
    struct search search = {.cx = cx, .found = found};
    struct owner owner = {0};
    bool named_rows = has_named_rows(file->text);
    for (ud_str line, rest = file->text; ud_str_next_line(&line, &rest);) {
        line = ud_str_trim_end(line);
        bool named = ud_str_in(ud_str_before(line, '\t'), TEXT_ROWS);
        if (named_rows && !named && !ud_str_starts(line, "i-")) {
            continue;
        }
        owner = owner_in_row(cx->arena, line, owner);
        for (ud_str cell; ud_str_split(&cell, &line, '\t');) {
            size_t start = (size_t)(cell.data - file->text.data);
            /* UserData is the last key of its row. */
            if ((named && !line.data && ud_is_base64_of_data(cx->arena, cell)) ||
                is_encoded_user_data(cx, cell)) {
                add(&search, owner, ud_source_slice(cx->arena, file, start, start + cell.size));
                owner = (struct owner){0};
            }
        }
    }
    return finish(&search, file);
}

/* One text of base64, wrapped or not, is no host. */
static bool recognise_text(struct ud_cx *cx, ud_str text)
{
    if (has_named_rows(text)) {
        return true;
    }
    size_t cells = 0;
    bool any = false;
    for (ud_str line; ud_str_next_line(&line, &text);) {
        line = ud_str_trim(line);
        bool row = ud_str_contains(line, "\t");
        for (ud_str cell; line.size > 0 && ud_str_split(&cell, &line, '\t'); cells++) {
            bool data = is_encoded_user_data(cx, cell);
            if (!row && !data && !ud_str_is(cell, "None") && !ud_str_starts(cell, "i-")) {
                return false;
            }
            any |= data;
        }
    }
    return any && cells > 1;
}

const struct ud_host ud_host_aws_json = {
    .name = "AWS JSON", .words = "\"UserData\"", .recognise = recognise_json, .find = find_in_tree};
const struct ud_host ud_host_aws_yaml = {
    .name = "AWS YAML", .words = "UserData:", .recognise = recognise_yaml, .find = find_in_tree};
const struct ud_host ud_host_aws_text = {.name = "AWS text",
                                         .words = "LAUNCHTEMPLATEDATA\t|USERDATA\t",
                                         .recognise = recognise_text,
                                         .find = find_in_text};
