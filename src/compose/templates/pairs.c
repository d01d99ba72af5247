/* The inputs that are lists of KEY=VALUE: labels, taints, reservations and kernel settings. */
#include "compose/templates/inputs.h"

#include "kubelet/kubelet.h"
#include "schema/formats.h"
#include "tree/record.h"

#define THRESHOLDS "eviction_hard|eviction_soft"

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

static void add_text(struct ud_input_use *use, struct ud_node *item)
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
        UD_PUSH(arena, use->pairs,
                (struct ud_pair){ud_input_piece(arena, item, 0, end),
                                 ud_input_piece(arena, item, after, UD_NOT_FOUND)});
    } else if (!item->pending && !ud_str_is_blank(item->text)) {
        refuse_item(use, item);
    }
}

static void add_entry(struct ud_input_use *use, const struct ud_entry *entry)
{
    struct ud_arena *arena = use->cx->arena;
    struct ud_pair pair = {ud_input_piece(arena, entry->key, 0, UD_NOT_FOUND),
                           ud_input_piece(arena, entry->value, 0, UD_NOT_FOUND)};
    /* KEY:EFFECT is a map once a space follows its colon. */
    if (takes_taints(use) && ud_str_in(pair.value->text, UD_TAINT_EFFECTS)) {
        pair.value->text = ud_str_of(ud_format(arena, ":%s", pair.value->text.data));
    }
    UD_PUSH(arena, use->pairs, pair);
}

void ud_input_read_pairs(struct ud_input_use *use, struct ud_node *node)
{
    if (takes_taints(use) && node->kind == UD_MAP && ud_map_get(node, "key") &&
        ud_map_get(node, "effect")) {
        refuse_item(use, node);
        return;
    }
    UD_EACH_ENTRY (entry, node) {
        if (!entry->key) {
            ud_input_read_pairs(use, entry->value);
        } else if (entry->value->kind & (UD_LIST | UD_MAP)) {
            refuse_item(use, entry->value);
        } else if (entry->value->kind != UD_NULL) {
            add_entry(use, entry);
        }
    }
    if (!(node->kind & (UD_LIST | UD_MAP | UD_NULL))) {
        add_text(use, node);
    }
}

void ud_input_check_labels(const struct ud_input_use *use)
{
    UD_EACH_AT (struct ud_pair *, pair, use->pairs) {
        ud_check_node_label(use->cx, &any_starter, pair->key, pair->value);
    }
}

void ud_input_check_label_sources(const struct ud_input_use *use)
{
    struct ud_input_use sources = *use;
    ud_input_read_pairs(&sources, use->node);
    UD_EACH_AT (struct ud_pair *, pair, sources.pairs) {
        ud_check_node_label(use->cx, &any_starter, pair->key, NULL);
    }
}

/* A taint's VALUE:EFFECT, as a key and a value. The colon of a placeholder parts nothing. */
static struct ud_pair value_and_effect(struct ud_arena *arena, const struct ud_node *node)
{
    ud_str effect = ud_str_after_last(node->text, ':');
    size_t start = node->text.size - effect.size;
    if (start == 0 || ud_str_contains(effect, ">")) {
        return (struct ud_pair){0};
    }
    return (struct ud_pair){ud_input_piece(arena, node, 0, start - 1),
                            ud_input_piece(arena, node, start, UD_NOT_FOUND)};
}

void ud_input_check_taints(const struct ud_input_use *use)
{
    UD_EACH_AT (struct ud_pair *, pair, use->pairs) {
        struct ud_pair rest = value_and_effect(use->cx->arena, pair->value);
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
    struct ud_node *map = ud_input_derive(use, UD_MAP, UD_STR(""));
    UD_EACH_AT (struct ud_pair *, pair, use->pairs) {
        ud_map_put(use->cx->arena, map, pair->key, pair->value);
    }
    return map;
}

void ud_input_check_kubelet_map(const struct ud_input_use *use)
{
    ud_check_kubelet_field(use->cx, &any_starter, use->row->argument, use->row->name,
                           ud_input_as_map(use));
}

/* With protectKernelDefaults, the kubelet stops unless it finds these. */
static const struct kernel_default {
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
    return ud_is_one_of(ud_str_at(value, 0), "\"'") ||
           (ud_is_digit(ud_str_at(value, 0)) && ud_str_contains(ud_str_after(value, ','), "="));
}

static void check_sysctl(struct ud_cx *cx, const struct ud_pair *pair)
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
    const struct kernel_default *needed = UD_ROW_NAMED(kernel_defaults, key, key);
    if (needed && !pair->value->pending && !ud_str_is(pair->value->text, needed->value)) {
        ud_warning(cx, ud_node_place(pair->key), UD_CODE("conflicting-fields"),
                   "a kubelet with protectKernelDefaults, as on EKS, starts only if %s is %s",
                   needed->key, needed->value);
        ud_help(cx, "remove this setting");
    }
}

void ud_input_check_sysctls(const struct ud_input_use *use)
{
    UD_EACH_AT (struct ud_pair *, pair, use->pairs) {
        check_sysctl(use->cx, pair);
    }
}

struct ud_node *ud_input_as_lines(const struct ud_input_use *use)
{
    struct ud_arena *arena = use->cx->arena;
    struct ud_node *lines = ud_input_derive(use, UD_LIST, UD_STR(""));
    UD_EACH_AT (struct ud_pair *, pair, use->pairs) {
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
    UD_EACH_VALUE (line, lines) {
        ud_buf_puts(&flag, line_index == 0 ? use->row->argument : ",");
        ud_buf_add(&flag, line->text);
    }
    return lines->count ? ud_input_derive(use, UD_STRING, ud_buf_str(&flag)) : NULL;
}

struct ud_node *ud_input_taints_by_key(const struct ud_input_use *use)
{
    struct ud_arena *arena = use->cx->arena;
    struct ud_node *map = ud_input_derive(use, UD_MAP, UD_STR(""));
    UD_EACH_AT (struct ud_pair *, pair, use->pairs) {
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
    struct ud_node *list = ud_input_derive(use, UD_LIST, UD_STR(""));
    UD_EACH_AT (struct ud_pair *, pair, use->pairs) {
        struct ud_pair rest = value_and_effect(arena, pair->value);
        ud_record_add(arena, list, UD_REC_NODE("key", pair->key), UD_REC_NODE("value", rest.key),
                      UD_REC_NODE("effect", rest.value));
    }
    return list;
}
