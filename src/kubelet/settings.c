#include "kubelet/settings.h"

#include "tree/scalar.h"

/* Before 1.32 the kubelet lays a drop-in over a config that has its defaults already, so a zero
 * stays, and null does nothing. Since then it is a merge patch, and the defaults come last. */
static bool merges_the_old_way(const struct ud_settings *s)
{
    return s->starter->merges_drop_in && s->minor < 32;
}

static bool null_removes(const struct ud_settings *s)
{
    return s->starter->merges_drop_in && !merges_the_old_way(s);
}

/* Most names differ in their first letter, and every compose looks up dozens. */
static bool is_same(const char *a, const char *b)
{
    return a[0] == b[0] && strcmp(a, b) == 0;
}

static bool adds_up(const struct ud_flag *flag)
{
    return flag->type == UD_FLAG_LIST || flag->type == UD_FLAG_MAP ||
           flag->type == UD_FLAG_THRESHOLDS || flag->type == UD_FLAG_GATES ||
           flag->type == UD_FLAG_NUMA_MEMORY || flag->type == UD_FLAG_PAIR;
}

static struct ud_flag_use *override_of(const struct ud_settings *s, const char *field)
{
    UD_EACH_AT (struct ud_flag_use *, use, s->overrides) {
        if (is_same(ud_or(use->flag->field, use->flag->name), field)) {
            return use;
        }
    }
    return NULL;
}

/* `sum` is the caller's own. */
static void add_entries(struct ud_arena *arena, struct ud_node *sum, const struct ud_node *more)
{
    UD_EACH_ENTRY (entry, more) {
        if (sum->kind == UD_MAP) {
            ud_map_put_entry(arena, sum, *entry);
        } else {
            ud_node_append(arena, sum, *entry);
        }
    }
}

static bool has_pending_key(const struct ud_node *map)
{
    UD_EACH_ENTRY (entry, map) {
        if (entry->key && entry->key->pending) {
            return true;
        }
    }
    return false;
}

/* Whether the map may set a gate that it does not name. */
static bool may_set_any_gate(const struct ud_node *map)
{
    return map && (map->pending || has_pending_key(map) || ud_map_get(map, "<<") ||
                   ud_map_get(map, "AllAlpha") || ud_map_get(map, "AllBeta"));
}

static const struct ud_node *gates_of_flags(const struct ud_settings *s)
{
    const struct ud_flag_use *use = override_of(s, "featureGates");
    return use ? use->value : NULL;
}

void ud_settings_start(struct ud_settings *s, const struct ud_flag_uses *flags)
{
    struct ud_arena *arena = s->cx->arena;
    UD_EACH (struct ud_flag_use, use, flags->list) {
        struct ud_flag_use *earlier = override_of(s, ud_or(use.flag->field, use.flag->name));
        if (use.flag->type == UD_FLAG_IP && use.value && !use.value->text.size) {
            /* The kubelet passes over an empty address. */
            continue;
        }
        if (!earlier) {
            use.value = use.value ? ud_node_copy(arena, use.value) : NULL;
            UD_PUSH(arena, s->overrides, use);
        } else if (!adds_up(use.flag) || !use.value) {
            *earlier = use;
        } else if (earlier->value) {
            add_entries(arena, earlier->value, use.value);
        }
    }
    s->gates_open = s->view == UD_KUBELET_PARTIAL || may_set_any_gate(gates_of_flags(s)) ||
                    may_set_any_gate(ud_map_get(s->config, "featureGates"));
}

static const char *default_in(const struct ud_kubelet_default *row, const char *field)
{
    for (; row && row->field; row++) {
        if (is_same(row->field, field)) {
            return row->value;
        }
    }
    return NULL;
}

static const char *starters_default(const struct ud_settings *s, const char *field)
{
    const struct ud_kubelet_starter *starter = s->starter;
    const char *later = default_in(starter->later_defaults, field);
    if (later && s->minor >= starter->later_from) {
        return later;
    }
    return default_in(starter->defaults, field);
}

static const struct ud_own_default *own_default(const char *field)
{
    const struct ud_own_default *row = ud_kubelet_own_defaults;
    while (row->field && !is_same(row->field, field)) {
        row++;
    }
    return row;
}

/* The entry at `path`, or the first on the way there that holds no map; NULL if there is none. */
static const struct ud_entry *entry_at(const struct ud_settings *s, const char *path, bool *reached)
{
    const struct ud_node *map = s->config;
    const struct ud_entry *entry = NULL;
    ud_str rest = ud_str_of(path);
    for (ud_str key; ud_node_is(map, UD_MAP) && ud_str_split(&key, &rest, '.');) {
        entry = ud_map_find(map, key);
        map = entry ? entry->value : NULL;
    }
    *reached = !rest.data;
    return entry;
}

static struct ud_place place_of(const struct ud_entry *entry)
{
    const struct ud_node *value = entry->value;
    bool unseen = value->style == UD_STYLE_BLOCK || value->start == value->end || !value->source;
    return ud_node_place(unseen && entry->key->source ? entry->key : value);
}

/* Reads the text as the kind of value that the field holds. */
static void read_text(struct ud_setting *setting, const struct ud_field *row, ud_str text)
{
    setting->text = text;
    if (row && row->rule == ud_rule_duration) {
        setting->known &= !text.size || ud_parse_duration(&setting->number, text);
    } else if (row && row->kinds == UD_INT) {
        setting->known &= !text.size || ud_parse_go_int(&setting->number, text);
    } else {
        setting->number = text.size && !ud_str_is(text, "false");
    }
}

static void read_node(struct ud_setting *setting, const struct ud_field *row,
                      const struct ud_node *node)
{
    unsigned kinds = row ? row->kinds : UD_ANY;
    setting->node = node;
    setting->known = ud_node_is(node, kinds == UD_INT ? UD_NUMBER : kinds);
    if (node->kind == UD_STRING) {
        read_text(setting, row, node->text);
    } else if (node->kind & UD_NUMBER) {
        setting->known &= ud_node_int64(&setting->number, node);
    } else {
        setting->number = node->count > 0 || ud_node_is_true(node);
    }
}

static const char *name_of(const struct ud_settings *s, const char *field)
{
    return ud_or(s->starter->name_of ? s->starter->name_of(field) : NULL, field);
}

struct ud_setting ud_setting(struct ud_settings *s, const char *field)
{
    const struct ud_flag_use *use = override_of(s, field);
    bool reached = false;
    const struct ud_entry *entry = entry_at(s, field, &reached);
    const struct ud_own_default *own = own_default(field);
    const char *fallback = ud_or(starters_default(s, field), own->value);
    struct ud_setting found = {.name = name_of(s, field), .known = s->view != UD_KUBELET_PARTIAL};
    if (!use && !entry && !fallback) {
        found.text = UD_STR("");
        return found;
    }
    const struct ud_field *row = ud_schema_row_at(ud_kubelet_fields, ud_str_of(field));
    s->touched |= use || entry;
    if (use) {
        found = (struct ud_setting){use->flag->name, .at = ud_node_place(use->name)};
        if (use->value) {
            found.at = ud_node_place(use->value);
            read_node(&found, row, use->value);
        }
        return found;
    }
    bool null = entry && entry->value->kind == UD_NULL;
    if (!entry || (null && !null_removes(s))) {
        found.by_old_quirk = null && merges_the_old_way(s);
        read_text(&found, row, ud_str_of(fallback));
        return found;
    }
    found.at = place_of(entry);
    found.known = null;
    if (reached && !null) {
        read_node(&found, row, entry->value);
    }
    /* Go cannot tell a zero from a field that is left out, unless the field is a pointer. */
    if (own->value && found.known && (null || (!found.number && !own->keeps_zero))) {
        found.by_old_quirk = merges_the_old_way(s);
        if (!found.by_old_quirk) {
            read_text(&found, row, ud_str_of(own->value));
        }
    }
    return found;
}

struct ud_setting ud_setting_entry(struct ud_settings *s, const char *field, const char *key)
{
    const char *path = ud_format(s->cx->arena, "%s.%s", field, key);
    struct ud_setting found = ud_setting(s, field);
    const struct ud_entry *entry = ud_map_find(found.node, ud_str_of(key));
    bool replaced = override_of(s, field) || (ud_is_written(found) && !found.node);
    found.known &= !has_pending_key(found.node);
    found.text = UD_STR("");
    if (entry && (entry->value->kind != UD_NULL || null_removes(s))) {
        found.at = place_of(entry);
        found.known &= ud_node_is(entry->value, UD_STRING | UD_NULL);
        if (entry->value->kind == UD_STRING) {
            found.text = entry->value->text;
        }
    } else if (!replaced) {
        found.at.source = NULL;
        found.known &= s->view != UD_KUBELET_PARTIAL && s->starter->lists_all_defaults;
        found.text = ud_str_of(starters_default(s, path));
    }
    return found;
}

struct ud_setting ud_setting_gate(struct ud_settings *s, const struct ud_gate *gate)
{
    /* Unlike any other map, the gates of the flag add to those of the config. */
    const struct ud_entry *entry = ud_map_find(gates_of_flags(s), ud_str_of(gate->name));
    if (!entry) {
        entry = ud_map_find(ud_map_get(s->config, "featureGates"), ud_str_of(gate->name));
    }
    if (!entry || entry->value->kind == UD_NULL) {
        return (struct ud_setting){gate->name, .known = !s->gates_open,
                                   .number = (ud_gate_on_by_default(gate) >> s->minor & 1) != 0};
    }
    s->touched = true;
    return (struct ud_setting){gate->name, entry->value, place_of(entry),
                               ud_node_is(entry->value, UD_BOOL),
                               .number = ud_node_is_true(entry->value)};
}

void ud_note_conflict(struct ud_settings *s, struct ud_conflict conflict)
{
    conflict.refusing = (ud_releases)1 << s->minor;
    /* A release that the tables lack may have outgrown it too. */
    conflict.doubtful |= conflict.outgrown && s->minor > UD_NEWEST_MINOR;
    UD_EACH_AT (struct ud_conflict *, known, s->conflicts) {
        if (known->at.source == conflict.at.source && known->at.offset == conflict.at.offset &&
            strcmp(known->message, conflict.message) == 0) {
            known->refusing |= conflict.refusing;
            return;
        }
    }
    UD_PUSH(s->cx->arena, s->conflicts, conflict);
}

static bool is_written_before(struct ud_setting a, struct ud_setting b)
{
    struct ud_place first = ud_place_trace(a.at).place;
    struct ud_place second = ud_place_trace(b.at).place;
    return first.source == second.source && first.offset < second.offset;
}

static void note_pair(struct ud_settings *s, struct ud_setting a, const char *relation,
                      struct ud_setting b, struct ud_conflict conflict)
{
    struct ud_arena *arena = s->cx->arena;
    if (!a.known || !b.known || (!ud_is_written(a) && !ud_is_written(b))) {
        return;
    }
    /* The finding stands at the one that was written last. */
    struct ud_setting blamed = a;
    struct ud_setting other = b;
    if (!ud_is_written(a) || (ud_is_written(b) && is_written_before(a, b))) {
        blamed = b;
        other = a;
    }
    const char *state = "left at its default";
    if (ud_is_written(other)) {
        state = ud_format(arena, "set at %s", ud_place_name(arena, other.at));
    }
    conflict.at = blamed.at;
    conflict.message =
        ud_format(arena, "%s %s %s; %s is %s", a.name, relation, b.name, other.name, state);
    conflict.doubtful = !ud_is_written(other) && s->view == UD_KUBELET_AMENDED;
    conflict.outgrown |= a.by_old_quirk || b.by_old_quirk;
    ud_note_conflict(s, conflict);
}

void ud_conflict(struct ud_settings *s, struct ud_setting a, const char *relation,
                 struct ud_setting b, const char *help)
{
    note_pair(s, a, relation, b, (struct ud_conflict){.help = help});
}

void ud_need_gate(struct ud_settings *s, struct ud_setting setting, const char *name)
{
    const struct ud_gate *row = ud_gate_named(ud_str_of(name));
    struct ud_setting gate = ud_setting_gate(s, row);
    /* A gate that is missing, or locked the other way, has had its own finding. */
    if (gate.number || (ud_gate_lacking(row) >> s->minor & 1) ||
        (row->locked && s->minor >= row->locked)) {
        return;
    }
    const char *help =
        ud_format(s->cx->arena, "set \"%s: true\" in the kubelet's %s, or do without %s", name,
                  name_of(s, "featureGates"), setting.name);
    note_pair(s, setting, "needs the gate", gate,
              (struct ud_conflict){.help = help, .outgrown = !ud_is_written(gate)});
}

void ud_check_needed(struct ud_settings *s)
{
    for (const struct ud_own_default *row = ud_kubelet_own_defaults; row->field; row++) {
        bool reached = false;
        const struct ud_flag_use *use = override_of(s, row->field);
        if (!row->needed || (!use && !entry_at(s, row->field, &reached))) {
            continue;
        }
        struct ud_setting setting = ud_setting(s, row->field);
        if (!setting.known || setting.number || !ud_is_written(setting)) {
            continue;
        }
        struct ud_conflict conflict = {
            setting.at, setting.by_old_quirk ? UD_CODE("kubelet-version") : UD_CODE("out-of-range"),
            ud_format(s->cx->arena, "%s is zero or empty, which stops the kubelet", setting.name),
            "give it a value, or remove it", .outgrown = setting.by_old_quirk};
        ud_note_conflict(s, conflict);
    }
}

void ud_report_conflicts(const struct ud_settings *s)
{
    struct ud_cx *cx = s->cx;
    ud_releases in_use = ud_releases_in_use(cx, s->starter);
    UD_EACH_AT (const struct ud_conflict *, conflict, s->conflicts) {
        bool everywhere = conflict->refusing == in_use;
        if (conflict->outgrown && !ud_too_old(cx, s->starter, conflict->refusing)) {
            continue;
        }
        const char *code = ud_or(conflict->code, UD_CODE("conflicting-fields"));
        const char *when = "";
        if (!everywhere) {
            when = ud_format(cx->arena, "on kubelet %s, ",
                             ud_releases_name(cx, s->starter, conflict->refusing));
        }
        ud_report(cx, ud_error_if(everywhere && !conflict->doubtful), conflict->at, code, "%s%s",
                  when, conflict->message);
        ud_help(cx, "%s", conflict->help);
        ud_help_name_release(cx, s->starter, conflict->refusing);
    }
}
