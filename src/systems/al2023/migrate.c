/* The settings of an older node as a NodeConfig. */
#include "systems/al2023/al2023.h"

#include "model/migration.h"
#include "tree/record.h"
#include "tree/write.h"

static void set_field(struct ud_arena *arena, struct ud_node *spec,
                      const struct ud_carried *setting, struct ud_node *value)
{
    struct ud_node *config = ud_map_below(arena, spec, UD_STR("kubelet.config"));
    ud_str name = ud_str_of(setting->name);
    if (setting->key.size > 0) {
        ud_map_set(arena, ud_map_below(arena, config, name), ud_cstr(arena, setting->key), value);
        return;
    }
    ud_str last = ud_str_after_last(name, '.');
    ud_str parent = {name.data, name.size - ud_min(last.size + 1, name.size)};
    ud_map_set(arena, ud_map_below(arena, config, parent), last.data, value);
    /* The kubelet refuses reserved CPUs beside nodeadm's two cgroups. bootstrap.sh left them out.
     */
    if (ud_str_is(name, "reservedSystemCPUs")) {
        ud_record_set(arena, config, UD_REC_TEXT("systemReservedCgroup", ""),
                      UD_REC_TEXT("kubeReservedCgroup", ""));
    }
}

static const char *strategy_of(ud_str disks)
{
    if (ud_str_is(disks, "mount")) {
        return "Mount";
    }
    return ud_str_is(disks, "raid10") ? "RAID10" : "RAID0";
}

/* One flag with all labels, or all taints. */
static void add_joined(struct ud_arena *arena, struct ud_node *flags,
                       const struct ud_migration *migration, enum ud_carried_kind kind,
                       const char *flag)
{
    struct ud_buf text = {.arena = arena};
    UD_EACH_AT (const struct ud_carried *, setting, migration->settings) {
        if (setting->kind == kind && !setting->dropped) {
            ud_buf_puts(&text, text.size ? "," : flag);
            ud_buf_add(&text, setting->key);
            ud_buf_puts(&text, ud_text_if(kind == UD_CARRIED_LABEL, "="));
            ud_buf_add(&text, setting->value->text);
        }
    }
    if (text.size) {
        ud_list_add(arena, flags,
                    ud_string_new(arena, ud_unmarked(arena, migration, ud_buf_str(&text))));
    }
}

static ud_str write_config(struct ud_cx *cx, struct ud_migration *migration)
{
    struct ud_arena *arena = cx->arena;
    struct ud_node *spec = ud_map_new(arena);
    struct ud_node *flags = ud_list_new(arena);
    add_joined(arena, flags, migration, UD_CARRIED_LABEL, "--node-labels=");
    add_joined(arena, flags, migration, UD_CARRIED_TAINT, "--register-with-taints=");
    UD_EACH_AT (const struct ud_carried *, setting, migration->settings) {
        if (setting->dropped) {
            continue;
        }
        struct ud_node *value = ud_unmarked_node(arena, migration, setting->value);
        if (setting->kind == UD_CARRIED_FIELD) {
            set_field(arena, spec, setting, value);
        } else if (setting->kind == UD_CARRIED_FLAG) {
            ud_list_add(arena, flags, value);
        } else if (setting->kind == UD_CARRIED_LOCAL_DISKS) {
            ud_record_set(arena, ud_map_below(arena, spec, UD_STR("instance.localStorage")),
                          UD_REC_TEXT("strategy", strategy_of(value->text)));
        } else if (setting->kind == UD_CARRIED_OUTPOST_ID) {
            ud_record_set(arena, ud_map_below(arena, spec, UD_STR("cluster")),
                          UD_REC_BOOL("enableOutpost", true), UD_REC_NODE("id", value));
        }
    }
    if (flags->count > 0) {
        ud_map_set(arena, ud_map_below(arena, spec, UD_STR("kubelet")), "flags", flags);
    }
    struct ud_buf out = {.arena = arena};
    if (spec->count > 0) {
        ud_yaml_write(&out,
                      ud_record(arena, UD_REC_TEXT("apiVersion", "node.eks.aws/v1alpha1"),
                                UD_REC_TEXT("kind", "NodeConfig"), UD_REC_NODE("spec", spec)));
    }
    return ud_buf_str(&out);
}

/* As ${A:+--flag=${A}}: a flag whose variable is empty could keep the kubelet from starting. */
static void write_late_flag(struct ud_buf *out, ud_str rest)
{
    struct ud_buf flag = {.arena = out->arena};
    size_t guards = 0;
    for (size_t at; (at = ud_str_find(rest, 0, UD_LATE_OPEN)) != UD_NOT_FOUND; guards++) {
        size_t end = ud_min(ud_str_find(rest, at, UD_LATE_CLOSE), rest.size);
        const char *name = ud_cstr(out->arena, ud_str_slice(rest, at + strlen(UD_LATE_OPEN), end));
        ud_buf_printf(out, "${%s:+", name);
        ud_buf_add(&flag, ud_str_slice(rest, 0, at));
        ud_buf_printf(&flag, "${%s}", name);
        rest = ud_str_from(rest, end + strlen(UD_LATE_CLOSE));
    }
    ud_buf_add(out, ud_buf_str(&flag));
    ud_buf_add(out, rest);
    ud_buf_repeat(out, '}', guards);
}

/* One command, since it may stand wherever the old call did. */
static void write_late_flags(struct ud_buf *out, const struct ud_migration *migration)
{
    ud_buf_puts(out, "{ mkdir -p " UD_DROP_INS " && printf '%s\\n' \\\n"
                     "  'apiVersion: node.eks.aws/v1alpha1' 'kind: NodeConfig' \\\n"
                     "  'spec:' '  kubelet:' '    flags:' \\\n");
    UD_EACH_AT (const struct ud_carried *, setting, migration->settings) {
        if (setting->kind == UD_CARRIED_LATE_FLAG) {
            ud_buf_puts(out, "  \"      - '");
            write_late_flag(out, setting->value->text);
            ud_buf_puts(out, "'\" \\\n");
        }
    }
    ud_buf_puts(out, "  >" UD_DROP_INS "/50-kubelet-flags.yaml; }");
}

const struct ud_successor ud_al2023_successor = {.title = "AL2023",
                                                 .needs_cidr = true,
                                                 .write_late_flags = write_late_flags,
                                                 .write_config = write_config};
