/* The inputs that are lists of KEY=VALUE: labels, taints, reservations and kernel settings. */
#include "compose/templates/inputs.h"

#include "kubelet/kubelet.h"
#include "schema/formats.h"
#include "tree/placeholder.h"

#define THRESHOLDS "eviction_hard|eviction_soft"

struct pair {
    struct ud_node *key;
    /* That of a taint ends with ":EFFECT", and may be no more. */
    struct ud_node *value;
};

struct pairs {
    UD_VEC(struct pair) list;
};

static const struct ud_kubelet_starter any_starter = {
    .no_shell_help = "no shell reads this; the template node-labels computes labels on the node"};

static bool takes_taints(const struct ud_input_use *use)
{
    return use->row->check == ud_input_check_taints;
}

static void refuse_item(const struct ud_input_use *use, const struct ud_node *item)
{
    ud_fatal(use->cx, ud_node_place(item), UD_CODE("bad-format"),
             "an item of the input \"%s\" is not KEY=VALUE%s", use->row->name,
             ud_text_if(takes_taints(use), ":EFFECT"));
    ud_help(use->cx, "write a list of such texts, or a map from each KEY to the rest");
}

/* The input may be a file from sysctl.d. */
static bool is_comment(const struct ud_input_use *use, const struct ud_node *item)
{
    return use->row->check == ud_input_check_sysctls &&
           ud_is_one_of(ud_str_at(item->text, 0), "#;") && !ud_str_contains(item->text, "\n");
}

static void add_text(const struct ud_input_use *use, struct pairs *pairs, struct ud_node *item)
{
    if (is_comment(use, item)) {
        return;
    }
    struct ud_arena *arena = use->cx->arena;
    size_t hole = item->pending ? ud_str_find(item->text, 0, UD_PLACEHOLDER_OPEN) : UD_NOT_FOUND;
    ud_str known = ud_str_slice(item->text, 0, hole);
    size_t end = ud_str_find_char(known, 0, '=');
    size_t after = end + 1;
    if (end == UD_NOT_FOUND && takes_taints(use)) {
        after = end = ud_str_find_char(known, 0, ':');
    } else if (end == UD_NOT_FOUND && ud_str_in(ud_str_of(use->row->name), THRESHOLDS)) {
        /* As the kubelet's flag spells it. */
        end = ud_str_find_char(known, 0, '<');
        after = end + 1;
    }
    if (end != UD_NOT_FOUND) {
        UD_PUSH(arena, pairs->list,
                (struct pair){ud_input_piece(arena, item, 0, end),
                              ud_input_piece(arena, item, after, UD_NOT_FOUND)});
    } else if (!item->pending && !ud_str_is_blank(item->text)) {
        refuse_item(use, item);
    }
}

static void add_entry(const struct ud_input_use *use, struct pairs *pairs,
                      const struct ud_entry *entry)
{
    struct ud_arena *arena = use->cx->arena;
    struct pair pair = {ud_input_piece(arena, entry->key, 0, UD_NOT_FOUND),
                        ud_input_piece(arena, entry->value, 0, UD_NOT_FOUND)};
    /* KEY:EFFECT is a map once a space follows its colon. */
    if (takes_taints(use) && ud_str_in(pair.value->text, UD_TAINT_EFFECTS)) {
        pair.value->text = ud_str_of(ud_format(arena, ":%s", pair.value->text.data));
    }
    UD_PUSH(arena, pairs->list, pair);
}

static void add_pairs(const struct ud_input_use *use, struct pairs *pairs, struct ud_node *node)
{
    if (takes_taints(use) && node->kind == UD_MAP && ud_map_get(node, "key") &&
        ud_map_get(node, "effect")) {
        refuse_item(use, node);
        return;
    }
    UD_EACH_ENTRY (entry, node) {
        if (!entry->key) {
            add_pairs(use, pairs, entry->value);
        } else if (entry->value->kind & (UD_LIST | UD_MAP)) {
            refuse_item(use, entry->value);
        } else if (entry->value->kind != UD_NULL) {
            add_entry(use, pairs, entry);
        }
    }
    if (!(node->kind & (UD_LIST | UD_MAP | UD_NULL))) {
        add_text(use, pairs, node);
    }
}

/* Leaves out the items whose key is not known yet. */
static struct pairs pairs_of(const struct ud_input_use *use)
{
    struct pairs pairs = {0};
    add_pairs(use, &pairs, use->node);
    return pairs;
}

void ud_input_check_labels(const struct ud_input_use *use)
{
    struct pairs pairs = pairs_of(use);
    UD_EACH_AT (struct pair *, pair, pairs.list) {
        ud_check_node_label(use->cx, &any_starter, pair->key, pair->value);
    }
}

void ud_input_check_label_sources(const struct ud_input_use *use)
{
    struct pairs pairs = pairs_of(use);
    for (size_t i = 0; i < pairs.list.count; i++) {
        ud_check_node_label(use->cx, &any_starter, pairs.list.items[i].key, NULL);
    }
}

/* A taint's VALUE:EFFECT, as a key and a value. The colon of a placeholder parts nothing. */
static struct pair value_and_effect(struct ud_arena *arena, const struct ud_node *node)
{
    size_t start = node->text.size;
    while (start > 0 && !ud_is_one_of(node->text.data[start - 1], ":>")) {
        start--;
    }
    if (start == 0 || node->text.data[start - 1] != ':') {
        return (struct pair){0};
    }
    return (struct pair){ud_input_piece(arena, node, 0, start - 1),
                         ud_input_piece(arena, node, start, UD_NOT_FOUND)};
}

void ud_input_check_taints(const struct ud_input_use *use)
{
    struct pairs pairs = pairs_of(use);
    UD_EACH_AT (struct pair *, pair, pairs.list) {
        struct pair rest = value_and_effect(use->cx->arena, pair->value);
        if (!rest.value && !pair->value->pending) {
            ud_fatal(use->cx, ud_node_place(pair->key), UD_CODE("bad-format"),
                     "an item of the input \"%s\" has no effect", use->row->name);
            ud_help(use->cx, "end it with :NoSchedule, :PreferNoSchedule or :NoExecute");
        }
        ud_check_node_taint(use->cx, &any_starter, pair->key, rest.key, rest.value);
    }
}

struct ud_node *ud_input_as_map(const struct ud_input_use *use)
{
    struct pairs pairs = pairs_of(use);
    struct ud_node *map = ud_input_derive(use, UD_MAP, UD_STR(""));
    for (size_t i = 0; i < pairs.list.count; i++) {
        ud_map_put(use->cx->arena, map, pairs.list.items[i].key, pairs.list.items[i].value);
    }
    return map;
}

void ud_input_check_kubelet_map(const struct ud_input_use *use)
{
    ud_check_kubelet_field(use->cx, &any_starter, use->row->argument, use->row->name,
                           ud_input_as_map(use));
}

/* With protectKernelDefaults, the kubelet stops unless it finds these. */
static const struct {
    const char *key;
    const char *value;
} kernel_defaults[] = {
    {"vm.overcommit_memory", "1"},
    {"vm.panic_on_oom", "0"},
    {"kernel.panic", "10"},
    {"kernel.panic_on_oops", "1"},
    {"kernel.keys.root_maxkeys", "1000000"},
    {"kernel.keys.root_maxbytes", "25000000"},
};

/* Quotes that a shell would have removed, or more settings after a comma. */
static bool has_stray_syntax(ud_str value)
{
    ud_str after_comma = ud_str_from(value, ud_str_find_char(value, 0, ','));
    return ud_is_one_of(ud_str_at(value, 0), "\"'") ||
           (ud_is_digit(ud_str_at(value, 0)) && ud_str_contains(after_comma, "="));
}

static void check_sysctl(struct ud_cx *cx, const struct pair *pair)
{
    ud_str key = pair->key->text;
    ud_str top = ud_str_slice(key, 0, ud_skip_set(key, 0, UD_LOWER_AND_DIGITS));
    bool one_line = !ud_str_contains(pair->value->text, "\n");
    if (!ud_is_made_of(key, UD_ALPHANUMERICS "_./:@*-", SIZE_MAX) || top.size == 0 || !one_line) {
        ud_fatal(cx, ud_node_place(pair->key), UD_CODE("bad-format"),
                 "this is not one setting of the kernel");
        ud_help(cx, "write one line, such as vm.max_map_count=262144");
    } else if (!ud_str_in(top, "abi|crypto|debug|dev|fs|kernel|net|sunrpc|user|vm")) {
        ud_warning(cx, ud_node_place(pair->key), UD_CODE("unknown-field"),
                   "the kernel has no setting \"%s\"", ud_key_show(cx, pair->key));
        ud_help(cx, "write the whole name, as \"sysctl -a\" lists it");
    } else if (has_stray_syntax(pair->value->text)) {
        ud_warning(cx, ud_node_place(pair->value), UD_CODE("bad-format"),
                   "the kernel gets all of this as the value, with its quotes or commas");
        ud_help(cx, "write each setting as an item or a line of its own, without quotes");
    }
    for (size_t i = 0; i < UD_COUNT(kernel_defaults) && !pair->value->pending; i++) {
        if (ud_str_is(key, kernel_defaults[i].key) &&
            !ud_str_is(pair->value->text, kernel_defaults[i].value)) {
            ud_warning(cx, ud_node_place(pair->key), UD_CODE("conflicting-fields"),
                       "a kubelet with protectKernelDefaults, as on EKS, starts only if %s is %s",
                       kernel_defaults[i].key, kernel_defaults[i].value);
            ud_help(cx, "remove this setting");
        }
    }
}

void ud_input_check_sysctls(const struct ud_input_use *use)
{
    struct pairs pairs = pairs_of(use);
    for (size_t i = 0; i < pairs.list.count; i++) {
        check_sysctl(use->cx, &pairs.list.items[i]);
    }
}

struct ud_node *ud_input_as_lines(const struct ud_input_use *use)
{
    struct ud_arena *arena = use->cx->arena;
    struct pairs pairs = pairs_of(use);
    struct ud_node *lines = ud_input_derive(use, UD_LIST, UD_STR(""));
    UD_EACH_AT (struct pair *, pair, pairs.list) {
        struct ud_buf line = {.arena = arena};
        ud_buf_add(&line, pair->key->text);
        if (!takes_taints(use) || !ud_str_starts(pair->value->text, ":")) {
            ud_buf_putc(&line, '=');
        }
        ud_buf_add(&line, pair->value->text);
        ud_list_add(arena, lines, ud_string_new(arena, ud_buf_str(&line)));
    }
    return lines;
}

struct ud_node *ud_input_as_flag(const struct ud_input_use *use)
{
    const struct ud_node *lines = ud_input_as_lines(use);
    struct ud_buf flag = {.arena = use->cx->arena};
    for (size_t i = 0; i < lines->count; i++) {
        ud_buf_puts(&flag, i == 0 ? use->row->argument : ",");
        ud_buf_add(&flag, lines->entries[i].value->text);
    }
    return lines->count ? ud_input_derive(use, UD_STRING, ud_buf_str(&flag)) : NULL;
}

struct ud_node *ud_input_taints_by_key(const struct ud_input_use *use)
{
    struct ud_arena *arena = use->cx->arena;
    struct pairs pairs = pairs_of(use);
    struct ud_node *map = ud_input_derive(use, UD_MAP, UD_STR(""));
    UD_EACH_AT (struct pair *, pair, pairs.list) {
        if (!ud_map_find(map, pair->key->text)) {
            ud_map_put(arena, map, pair->key, ud_list_new(arena));
        }
        ud_list_add(arena, ud_map_find(map, pair->key->text)->value, pair->value);
    }
    return map;
}

struct ud_node *ud_input_taint_objects(const struct ud_input_use *use)
{
    struct ud_arena *arena = use->cx->arena;
    struct pairs pairs = pairs_of(use);
    struct ud_node *list = ud_input_derive(use, UD_LIST, UD_STR(""));
    for (size_t i = 0; i < pairs.list.count; i++) {
        struct pair rest = value_and_effect(arena, pairs.list.items[i].value);
        struct ud_node *taint = ud_map_new(arena);
        ud_map_set(arena, taint, "key", pairs.list.items[i].key);
        ud_map_set(arena, taint, "value", rest.key);
        ud_map_set(arena, taint, "effect", rest.value);
        ud_list_add(arena, list, taint);
    }
    return list;
}
