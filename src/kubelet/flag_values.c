/* The values of the kubelet's flags. Each becomes the node that its field would hold, so that the
 * table of fields judges both. */
#include "kubelet/model.h"

/* One flag with the text that it was given. */
struct given {
    struct ud_cx *cx;
    const struct ud_flag *flag;
    struct ud_node *text;
    const struct ud_kubelet_starter *starter;
};

static struct ud_node *piece(const struct given *g, ud_str text)
{
    return ud_word_piece(g->cx->arena, g->text, text);
}

/* Always NULL. */
static struct ud_node *refuse(const struct given *g, const struct ud_node *at, const char *wanted,
                              const char *example)
{
    ud_error(g->cx, ud_node_place(at), UD_CODE("bad-format"), "%s takes %s", g->flag->name, wanted);
    ud_help(g->cx, "write it like %s=%s", g->flag->name, example);
    return NULL;
}

/* The text if it is valid or not yet known. */
static struct ud_node *expect(const struct given *g, bool valid, const char *wanted,
                              const char *example)
{
    if (valid || g->text->pending) {
        return g->text;
    }
    return refuse(g, g->text, wanted, example);
}

/* `text` as a node of `kind`, or as one that waits to be. */
static struct ud_node *retyped(struct ud_node *text, enum ud_node_kind kind)
{
    if (text->pending) {
        text->pending = UD_PENDING_ANY;
    } else {
        text->kind = kind;
    }
    return text;
}

static struct ud_node *read_bool(const struct given *g, struct ud_node *text, const char *example)
{
    bool truth = false;
    if (!text->pending && !ud_parse_go_bool(&truth, text->text)) {
        return refuse(g, text, "true or false", example);
    }
    text->text = truth ? UD_STR("true") : UD_STR("false");
    return retyped(text, UD_BOOL);
}

static struct ud_node *read_integer(const struct given *g)
{
    int64_t number = 0;
    bool wide = g->flag->type == UD_FLAG_INT64;
    bool valid = ud_parse_go_int(&number, g->text->text) &&
                 (wide || (number >= INT32_MIN && number <= INT32_MAX));
    if (!valid && !g->text->pending) {
        return refuse(g, g->text, wide ? "an integer" : "an integer of 32 bits", "10");
    }
    return retyped(g->text, UD_INT);
}

static struct ud_node *new_collection(const struct given *g, enum ud_node_kind kind)
{
    struct ud_node *node = piece(g, g->text->text);
    node->kind = kind;
    node->pending = UD_KNOWN;
    return node;
}

static struct ud_node *read_list(const struct given *g)
{
    struct ud_node *list = new_collection(g, UD_LIST);
    ud_str rest = g->text->text;
    for (ud_str item; g->text->text.size && ud_str_split(&item, &rest, ',');) {
        ud_list_add(g->cx->arena, list, piece(g, item));
    }
    return list;
}

static struct ud_node *read_map(const struct given *g, char separator, const char *example)
{
    struct ud_node *map = new_collection(g, UD_MAP);
    ud_str rest = g->text->text;
    for (ud_str pair; ud_str_split(&pair, &rest, ',');) {
        ud_str name;
        ud_str_split(&name, &pair, separator);
        struct ud_node *key = piece(g, ud_str_trim(name));
        struct ud_node *value = pair.data ? piece(g, ud_str_trim(pair)) : NULL;
        if (key->pending) {
            value = retyped(piece(g, name), UD_STRING);
        } else if (!value && name.size) {
            refuse(g, key, separator == '<' ? "SIGNAL<AMOUNT pairs" : "KEY=VALUE pairs", example);
        } else if (value && g->flag->type == UD_FLAG_GATES) {
            value = read_bool(g, value, example);
        }
        if (value) {
            ud_map_put(g->cx->arena, map, key, value);
        }
    }
    return map;
}

/* An item of a list that is a map, and stands where `text` does. */
static struct ud_node *add_record(const struct given *g, struct ud_node *list,
                                  const struct ud_node *text)
{
    struct ud_node *record = piece(g, text->text);
    record->kind = UD_MAP;
    record->pending = UD_KNOWN;
    ud_list_add(g->cx->arena, list, record);
    return record;
}

/* An item of a list that is too little known to be taken apart. */
static void add_unknown(const struct given *g, struct ud_node *list, const struct ud_node *text)
{
    ud_list_add(g->cx->arena, list, retyped(piece(g, text->text), UD_STRING));
}

static struct ud_node *read_verbosities(const struct given *g)
{
    static const char example[] = "kubelet=4,image*=2";
    const struct ud_node *map = read_map(g, '=', example);
    struct ud_node *list = new_collection(g, UD_LIST);
    UD_EACH_ENTRY (entry, map) {
        uint64_t level = 0;
        if (entry->value->pending) {
            add_unknown(g, list, entry->value);
        } else if (!entry->key->text.size || !ud_str_to_u64(&level, entry->value->text) ||
                   level > INT32_MAX) {
            refuse(g, entry->key, "PATTERN=LEVEL pairs", example);
        } else {
            struct ud_node *record = add_record(g, list, entry->key);
            ud_map_set(g->cx->arena, record, "filePattern", entry->key);
            ud_map_set(g->cx->arena, record, "verbosity", retyped(entry->value, UD_INT));
        }
    }
    return list;
}

static struct ud_node *read_headers(const struct given *g)
{
    struct ud_node *map = new_collection(g, UD_MAP);
    ud_str rest = g->text->text;
    for (ud_str pair; ud_str_split(&pair, &rest, ',');) {
        struct ud_node *key = piece(g, ud_str_trim(ud_str_before(pair, ':')));
        if (ud_str_contains(pair, ":")) {
            if (!ud_map_find(map, key->text)) {
                ud_map_put(g->cx->arena, map, key, new_collection(g, UD_LIST));
            }
            ud_list_add(g->cx->arena, ud_map_find(map, key->text)->value,
                        piece(g, ud_str_trim(ud_str_after(pair, ':'))));
        } else if (pair.size && !key->pending) {
            return refuse(g, key, "NAME:VALUE pairs", "a:hello,b:world");
        }
    }
    return map;
}

static struct ud_node *read_numa_memory(const struct given *g)
{
    static const char example[] = "0:memory=1Gi,hugepages-1Gi=2Gi";
    struct ud_node *list = new_collection(g, UD_LIST);
    ud_str rest = g->text->text;
    for (ud_str item; g->text->text.size && ud_str_split(&item, &rest, ';');) {
        struct ud_node *whole = piece(g, item);
        ud_str number = ud_str_before(item, ':');
        ud_str amounts = ud_str_after(item, ':');
        uint64_t node = 0;
        if (whole->pending) {
            add_unknown(g, list, whole);
            continue;
        }
        if (!amounts.size || ud_str_ends(amounts, ",") || !ud_str_to_u64(&node, number) ||
            node > INT32_MAX) {
            return refuse(g, whole, "NODE:TYPE=AMOUNT, with \";\" between nodes", example);
        }
        struct given limits = {g->cx, g->flag, piece(g, amounts), g->starter};
        struct ud_node *record = add_record(g, list, whole);
        ud_map_set(g->cx->arena, record, "numaNode", retyped(piece(g, number), UD_INT));
        ud_map_set(g->cx->arena, record, "limits", read_map(&limits, '=', example));
    }
    return list;
}

static bool is_unspecified(const struct ud_ip *ip)
{
    static const uint8_t zeros[sizeof ip->bytes] = {0};
    return memcmp(ip->bytes, zeros, ip->size) == 0;
}

static void check_node_ips(const struct given *g)
{
    const struct ud_node *list = read_list(g);
    struct ud_ip first = {0};
    size_t count = 0;
    UD_EACH_VALUE (text, list) {
        struct ud_ip ip = {0};
        if (text->pending || ud_str_is_blank(text->text)) {
            continue;
        }
        if (!ud_parse_sloppy_ip(&ip, ud_str_trim(text->text))) {
            refuse(g, text, "IP addresses, and no shell expands them", "10.0.0.5");
        } else if (++count == 1) {
            first = ip;
        } else if (count > 2 || ip.size == first.size || is_unspecified(&ip) ||
                   is_unspecified(&first)) {
            refuse(g, text, "one address, or one IPv4 and one IPv6 address that are not all zeros",
                   "10.0.0.5,fd00::5");
            return;
        }
    }
}

static void check_cloud(const struct given *g)
{
    if (!g->text->pending && !ud_str_in(g->text->text, "|external") &&
        ud_report_releases(g->cx, g->starter, UD_FROM(UD_OLDEST_MINOR), ud_node_place(g->text),
                           "has no built-in cloud providers, and refuses to start if %s names one",
                           g->flag->name)) {
        ud_help(g->cx, "write %s=external, or remove it", g->flag->name);
    }
}

static struct ud_node *read_duration(const struct given *g)
{
    int64_t duration = 0;
    int64_t least = INT64_MIN;
    bool valid = ud_parse_duration(&duration, g->text->text);
    ud_parse_duration(&least, ud_str_of(g->flag->least));
    if (valid && duration < least) {
        ud_error(g->cx, ud_node_place(g->text), UD_CODE("out-of-range"), "%s is out of range",
                 g->flag->name);
        ud_help(g->cx, "write %s or more", g->flag->least);
    }
    return expect(g, valid, "a duration in ms, s, m or h", "1h30m");
}

/* Unlike the kubelet's other maps, this one is not split at commas. */
static struct ud_node *read_pair(const struct given *g)
{
    ud_str text = g->text->text;
    if (ud_str_contains(text, ",") || !text.size) {
        return refuse(g, g->text, "one KEY=VALUE; give it again for each further option",
                      "KEY=VALUE");
    }
    return read_map(g, '=', "KEY=VALUE");
}

static struct ud_node *read_labels(const struct given *g)
{
    struct ud_node *map = new_collection(g, UD_MAP);
    ud_str rest = g->text->text;
    for (ud_str pair; ud_str_split(&pair, &rest, ',');) {
        if (pair.size) {
            /* The kubelet trims the halves of a label, and not those of a taint. */
            struct ud_node *key = piece(g, ud_str_trim(ud_str_before(pair, '=')));
            struct ud_node *value = piece(g, ud_str_trim(ud_str_after(pair, '=')));
            ud_check_node_label(g->cx, g->starter, key, value);
            ud_map_put(g->cx->arena, map, key, value);
        }
    }
    return map;
}

static void read_taint(const struct given *g, struct ud_node *list, struct ud_table *seen,
                       const struct ud_node *taint)
{
    struct ud_cx *cx = g->cx;
    ud_str pair = ud_str_before(taint->text, ':');
    struct ud_node *key = piece(g, ud_str_before(pair, '='));
    struct ud_node *value = piece(g, ud_str_after(pair, '='));
    struct ud_node *effect = piece(g, ud_str_after(taint->text, ':'));
    ud_check_node_taint(cx, g->starter, key, value, effect);
    struct ud_node *record = add_record(g, list, taint);
    ud_map_set(cx->arena, record, "key", key);
    if (value->text.size) {
        ud_map_set(cx->arena, record, "value", value);
    }
    ud_map_set(cx->arena, record, "effect", effect);
    const char *identity = ud_format(cx->arena, "%.*s:%.*s", (int)key->text.size, key->text.data,
                                     (int)effect->text.size, effect->text.data);
    if (ud_str_in(effect->text, UD_TAINT_EFFECTS) && !key->pending &&
        !ud_table_add(cx->arena, seen, ud_str_of(identity))) {
        ud_error(cx, ud_node_place(key), UD_CODE("duplicate-key"),
                 "the kubelet refuses a second taint \"%s\" with the same effect",
                 ud_key_show(cx, key));
        ud_help(cx, "remove one of the two");
    }
}

static struct ud_node *read_taints(const struct given *g)
{
    struct ud_table seen = {0};
    const struct ud_node *texts = read_list(g);
    struct ud_node *list = new_collection(g, UD_LIST);
    UD_EACH_VALUE (taint, texts) {
        if (ud_str_contains(taint->text, ":")) {
            read_taint(g, list, &seen, taint);
        } else if (taint->pending) {
            add_unknown(g, list, taint);
        } else {
            refuse(g, taint, "KEY[=VALUE]:EFFECT between its commas", "dedicated=gpu:NoSchedule");
        }
    }
    return list;
}

static struct ud_node *read_typed(const struct given *g)
{
    struct ud_node *text = g->text;
    switch (g->flag->type) {
    case UD_FLAG_BOOL:
        return read_bool(g, text, "true");
    case UD_FLAG_INT32:
    case UD_FLAG_INT64:
        return read_integer(g);
    case UD_FLAG_DURATION:
        return read_duration(g);
    case UD_FLAG_QUANTITY:
        return expect(g, ud_parse_quantity(NULL, text->text), "a quantity", "1Mi");
    case UD_FLAG_IP:
        return expect(g, !text->text.size || ud_parse_sloppy_ip(NULL, text->text), "an IP address",
                      "0.0.0.0");
    case UD_FLAG_LIST:
        return read_list(g);
    case UD_FLAG_MAP:
        return read_map(g, '=', "KEY=VALUE,KEY=VALUE");
    case UD_FLAG_THRESHOLDS:
        return read_map(g, '<', "memory.available<200Mi,nodefs.available<10%");
    case UD_FLAG_GATES:
        return read_map(g, '=', "NAME=true,NAME=false");
    case UD_FLAG_VERBOSITIES:
        return read_verbosities(g);
    case UD_FLAG_NODE_IPS:
        check_node_ips(g);
        return text;
    case UD_FLAG_LABELS:
        return read_labels(g);
    case UD_FLAG_TAINTS:
        return read_taints(g);
    case UD_FLAG_PAIR:
        return read_pair(g);
    case UD_FLAG_CLOUD:
        check_cloud(g);
        return text;
    case UD_FLAG_HEADERS:
        return read_headers(g);
    case UD_FLAG_NUMA_MEMORY:
        return read_numa_memory(g);
    default:
        return text;
    }
}

struct ud_node *ud_read_flag_value(struct ud_cx *cx, const struct ud_flag *flag,
                                   struct ud_node *text, const struct ud_kubelet_starter *starter)
{
    struct ud_node *value = read_typed(&(struct given){cx, flag, text, starter});
    /* Taints have been judged, in words that fit the flag. */
    if (value && flag->field && flag->type != UD_FLAG_TAINTS) {
        ud_check_kubelet_field(cx, starter, flag->field, flag->name, value);
    }
    return value;
}

void ud_check_kubelet_field(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                            const char *field, const char *name, const struct ud_node *value)
{
    const struct ud_field *row = ud_schema_row_at(ud_kubelet_fields, ud_str_of(field));
    if (!row || !value) {
        return;
    }
    struct ud_field rows[2] = {*row};
    struct ud_policy policy = {UD_KUBELET_POLICY, .context = starter};
    struct ud_field root = {"the settings", UD_MAP, .fields = rows, .policy = &policy};
    struct ud_node *map = ud_map_new(cx->arena);
    /* Findings about a block would stand at its key, which is in no file. */
    struct ud_node *copy = ud_node_copy(cx->arena, value);
    if (copy->style == UD_STYLE_BLOCK) {
        copy->style = UD_STYLE_FLOW;
    }
    copy->end = (uint32_t)ud_max(copy->end, copy->start + 1);
    rows[0].key = name;
    ud_map_set(cx->arena, map, name, copy);
    ud_schema_check(cx, &root, map, NULL);
}
