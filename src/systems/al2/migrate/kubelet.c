/* The kubelet's flags as fields of its config, labels and taints. */
#include "systems/al2/migrate/migrate.h"

#include "schema/formats.h"

/* Maps in which any key may stand. Other maps of the config are structures. */
#define OPEN_MAPS                                                                                  \
    "evictionHard|evictionSoft|evictionSoftGracePeriod|evictionMinimumReclaim|kubeReserved|"       \
    "systemReserved|qosReserved|featureGates|cpuManagerPolicyOptions|topologyManagerPolicyOptions"
#define ASSIGN_IT "write it out or assign it to a variable in the script, and migrate again"
#define OLD_PATHS "dockershim|docker.sock|kubelet-config.json|/etc/eksctl/|ecr-credential-provider"

/* With `key` NULL, whatever their keys are. */
static void drop_earlier(struct ud_migration *migration, enum ud_carried_kind kind,
                         const char *name, const ud_str *key)
{
    UD_EACH_AT (struct ud_carried *, earlier, migration->settings) {
        earlier->dropped |= earlier->kind == kind && ud_str_is(ud_str_of(earlier->name), name) &&
                            (!key || ud_str_equal(earlier->key, *key));
    }
}

void ud_carry(struct ud_reading *reading, struct ud_carried setting)
{
    enum { MOST_SETTINGS = 256 };
    struct ud_migration *migration = reading->migration;
    if (migration->settings.count == MOST_SETTINGS) {
        if (!ud_failed(reading->cx)) {
            ud_limit(reading->cx, setting.at, "256 settings to migrate");
        }
        return;
    }
    if (setting.kind == UD_CARRIED_FIELD || setting.kind == UD_CARRIED_LABEL) {
        drop_earlier(migration, setting.kind, setting.name, &setting.key);
    }
    UD_PUSH(reading->cx->arena, migration->settings, setting);
}

void ud_carry_field(struct ud_reading *reading, const char *field, struct ud_node *value,
                    struct ud_place at, bool replaces)
{
    struct ud_carried setting = {.kind = UD_CARRIED_FIELD, .name = field, .value = value, .at = at};
    if (replaces) {
        drop_earlier(reading->migration, UD_CARRIED_FIELD, field, NULL);
    }
    if (value->kind != UD_MAP) {
        ud_carry(reading, setting);
    }
    UD_EACH_ENTRY (entry, ud_node_if(value, UD_MAP)) {
        struct ud_arena *arena = reading->cx->arena;
        setting.key = entry->key->text;
        setting.value = entry->value;
        if (ud_str_in(ud_str_of(field), OPEN_MAPS) || ud_str_contains(setting.key, ".")) {
            ud_carry(reading, setting);
        } else {
            const char *inner = ud_format(arena, "%s.%s", field, ud_cstr(arena, setting.key));
            ud_carry_field(reading, inner, setting.value, at, replaces);
        }
    }
}

/* One flag, with its value. */
struct use {
    struct ud_reading *reading;
    const struct ud_flag *flag;
    const struct ud_node *word;
    ud_str value;
    struct ud_place at;
    /* The flag has been given before. */
    bool again;
};

static void carry_words(const struct use *use, ud_str value)
{
    struct ud_arena *arena = use->reading->cx->arena;
    const char *name = use->flag ? use->flag->name : NULL;
    struct ud_node *words =
        ud_cstring_new(arena, ud_format(arena, "%s%s%s", ud_or(name, ""), ud_text_if(name, "="),
                                        ud_cstr(arena, value)));
    /* The script that writes a late flag has it in double quotes, and in a ${ }. */
    if (ud_is_late(value) && ud_str_mentions(value, "$|`|}|{")) {
        ud_tell(use->reading, use->at,
                "this flag of the kubelet has characters that cannot be carried",
                "write it into the new config by hand");
        return;
    }
    ud_carry(use->reading,
             (struct ud_carried){.kind = ud_is_late(value) ? UD_CARRIED_LATE_FLAG : UD_CARRIED_FLAG,
                                 .name = name,
                                 .value = words,
                                 .at = use->at});
}

/* Another --node-labels adds to the first, so each label can go its own way. */
static void carry_labels(const struct use *use)
{
    ud_str rest = use->value;
    for (ud_str label; ud_str_split(&label, &rest, ',');) {
        ud_str key = ud_str_before(label, '=');
        if (ud_str_find_char(label, 0, UD_UNKNOWN_BYTE) != UD_NOT_FOUND) {
            ud_tell(
                use->reading, use->at,
                "a label here is worked out in a way that cannot be followed, so it is left out",
                ASSIGN_IT ", or use the template node-labels");
        } else if (ud_is_late(label) || ud_has_mark(key)) {
            carry_words(use, label);
        } else if (label.size > 0) {
            struct ud_node *node = ud_string_new(use->reading->cx->arena, ud_str_after(label, '='));
            ud_carry(use->reading,
                     (struct ud_carried){UD_CARRIED_LABEL, NULL, key, node, use->at, false});
        }
    }
}

/* Another --register-with-taints replaces the first. */
static void carry_taints(const struct use *use)
{
    drop_earlier(use->reading->migration, UD_CARRIED_TAINT, NULL, NULL);
    ud_str rest = use->value;
    if (ud_is_late(rest)) {
        carry_words(use, rest);
        return;
    }
    for (ud_str taint; ud_str_split(&taint, &rest, ',');) {
        struct ud_node *node = ud_string_new(use->reading->cx->arena, taint);
        if (taint.size > 0) {
            ud_carry(use->reading,
                     (struct ud_carried){.kind = UD_CARRIED_TAINT, .value = node, .at = use->at});
        }
    }
}

static bool has_every_pair(const struct ud_node *map, ud_str text)
{
    size_t pairs = 0;
    for (ud_str pair; ud_str_split(&pair, &text, ',');) {
        pairs += pair.size > 0;
    }
    UD_EACH_ENTRY (entry, map) {
        pairs -= !ud_has_mark(entry->key->text);
    }
    return pairs == 0 && map->count > 0;
}

/* The value as its field holds it; NULL if it has to stay a flag. */
static struct ud_node *field_value(const struct use *use)
{
    struct ud_arena *arena = use->reading->cx->arena;
    enum ud_flag_type type = use->flag->type;
    bool integer = type == UD_FLAG_INT32 || type == UD_FLAG_INT64;
    int64_t number = 0;
    if (!use->flag->field || ud_is_late(use->value)) {
        return NULL;
    }
    if (integer && ud_parse_go_int(&number, use->value)) {
        return ud_node_new(arena, UD_INT, ud_str_of(ud_format(arena, "%lld", (long long)number)));
    }
    if ((integer || type == UD_FLAG_BOOL) && ud_is_one_mark(use->value)) {
        return ud_node_new(arena, integer ? UD_INT : UD_BOOL, use->value);
    }
    if (type == UD_FLAG_DURATION && ud_has_mark(use->value)) {
        return ud_string_new(arena, use->value);
    }
    struct ud_node *text = ud_node_copy(arena, use->word);
    text->text = use->value;
    text->source = ud_source_new(arena, "", use->value);
    text->start = 0;
    text->end = (uint32_t)use->value.size;
    struct ud_node *value = ud_read_flag_value(ud_quiet(use->reading->cx), use->flag, text, NULL);
    return value && value->kind == UD_MAP && !has_every_pair(value, use->value) ? NULL : value;
}

static void leave_out(const struct use *use, const char *why, const char *help)
{
    struct ud_cx *cx = use->reading->cx;
    ud_tell(use->reading, use->at,
            ud_format(cx->arena, "%s %s, so it is left out", use->flag->name, why), help);
}

static void carry_flag(const struct use *use)
{
    struct ud_reading *reading = use->reading;
    const struct ud_flag *flag = use->flag;
    /* The new systems give this themselves. */
    if (strcmp(flag->name, "--cloud-provider") == 0 && ud_str_is(use->value, "external")) {
        return;
    }
    if (flag->removed && flag->removed <= UD_OLDEST_MINOR) {
        leave_out(use, "is gone from the kubelet", "do without it");
    } else if (use->word->pending && flag->type != UD_FLAG_LABELS) {
        leave_out(use, "takes a value that is worked out in a way that cannot be followed",
                  ASSIGN_IT);
    } else if (ud_str_mentions(use->value, OLD_PATHS)) {
        leave_out(use, "names a file that only AL2 has", "do without it; the new node has its own");
    } else if (flag->type == UD_FLAG_LABELS) {
        carry_labels(use);
    } else if (flag->type == UD_FLAG_TAINTS) {
        carry_taints(use);
    } else {
        struct ud_node *value = field_value(use);
        /* A flag replaces a map of the config, except the gates, and adds to its own earlier use.
         */
        bool replaces = !use->again && flag->type != UD_FLAG_GATES;
        if (value) {
            ud_carry_field(reading, flag->field, value, use->at, replaces);
        } else {
            carry_words(use, use->value);
        }
    }
}

/* A flag that reaches the call through a variable is reported where it is written. */
static struct ud_place place_of(const struct ud_reading *reading, const struct ud_node *word,
                                ud_str name)
{
    struct ud_place at = ud_node_place(word);
    struct ud_trace trace = ud_place_trace(at);
    const struct ud_call *call = reading->call;
    if (!call || !ud_str_starts(name, "--") || !trace.place.source ||
        ud_str_starts(ud_str_from(trace.place.source->text, trace.place.offset), "--")) {
        return at;
    }
    ud_str before = ud_str_slice(call->source->text, 0, call->at.offset);
    size_t found = ud_str_find(before, 0, ud_cstr(reading->cx->arena, name));
    return found == UD_NOT_FOUND ? at : ud_at(call->source, found);
}

static void carry_other(const struct use *use)
{
    ud_str text = use->word->text;
    if (!use->word->pending && ud_str_starts_any(text, UD_MARK_OPEN "|" UD_LATE_OPEN)) {
        carry_words(use, text);
    } else if (use->word->pending) {
        ud_tell(use->reading, use->at, "this holds flags for the kubelet that cannot be seen here",
                "write them out and migrate again, or put them into the new config");
    } else {
        ud_tell(use->reading, use->at,
                "the kubelet has no such flag and would not start, so it is left out",
                "correct it and migrate again, or do without it");
    }
}

void ud_carry_kubelet_flags(struct ud_reading *reading, const struct ud_argument *flags)
{
    struct ud_cx *cx = reading->cx;
    const struct ud_node *words = ud_kubelet_words_of(ud_quiet(cx), flags);
    struct ud_table seen = {0};
    for (size_t i = 0; i < words->count && !ud_failed(cx); i++) {
        struct use use = {.reading = reading, .word = words->entries[i].value};
        ud_str name;
        use.value = use.word->text;
        ud_str_split(&name, &use.value, '=');
        use.flag = ud_kubelet_flag_named(name);
        use.at = place_of(reading, use.word, name);
        const struct ud_node *next = ud_list_get(words, i + 1);
        if (!use.flag) {
            carry_other(&use);
            /* The value of an unknown flag needs no finding of its own. */
            i += ud_str_starts(name, "-") && !use.value.data && next &&
                 !ud_str_starts(next->text, "-");
            continue;
        }
        if (!use.value.data && use.flag->type == UD_FLAG_BOOL) {
            use.value = UD_STR("true");
        } else if (!use.value.data && next) {
            use.word = next;
            use.value = next->text;
            i++;
        }
        use.value = ud_str_from(use.value, 0);
        use.again = !ud_table_add(cx->arena, &seen, ud_str_of(use.flag->name));
        carry_flag(&use);
    }
}
