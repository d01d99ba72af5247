/* systemctl waits for the job that it starts, and the job for each unit that it is ordered after.
 */
#include "systems/cloud_init/scripts/deeds.h"

#define PULLS_IN "Requires|Wants|BindsTo"
/* cloud-init.service, which runs boothooks and bootcmd, is ordered before all of these. */
#define AFTER_EARLY_SCRIPTS "cloud-init|cloud-config|cloud-config.target|network-online.target"

/* The unit that a file, or a drop-in, is for. Empty for any other path. */
static ud_str unit_of(ud_str path)
{
    static const char folder[] = "/systemd/system/";
    size_t at = ud_str_find(path, 0, folder);
    if (at == UD_NOT_FOUND) {
        return UD_STR("");
    }
    ud_str name = ud_str_from(path, at + strlen(folder));
    return ud_unit_name(ud_str_slice(name, 0, ud_str_find(name, 0, ".d/")));
}

/* Whether a line with one of `keys` names one of `units`, or one in `others`. */
static bool names(ud_str file, const char *keys, const char *units, const struct ud_table *others)
{
    for (ud_str line, key; ud_str_next_line(&line, &file);) {
        ud_str_split(&key, &line, '=');
        if (!ud_str_in(ud_str_trim(key), keys)) {
            continue;
        }
        for (ud_str word; ud_str_split(&word, &line, ' ');) {
            ud_str unit = ud_unit_name(ud_str_trim(word));
            if (unit.size > 0 && (ud_str_in(unit, units) || ud_table_has(others, unit))) {
                return true;
            }
        }
    }
    return false;
}

struct ud_table ud_units_tied_to(struct ud_arena *arena, const struct ud_acts *acts,
                                 const char *keys, const char *units)
{
    enum { LONGEST_CHAIN = 4 };
    struct ud_table tied = {0};
    bool grew = true;
    for (int round = 0; grew && round < LONGEST_CHAIN; round++) {
        grew = false;
        UD_EACH_AT (const struct ud_act *, act, acts->list) {
            ud_str file = act->content;
            ud_str unit = unit_of(act->path);
            if (unit.size > 0 &&
                (names(file, keys, units, &(struct ud_table){0}) ||
                 (names(file, keys, "", &tied) && names(file, PULLS_IN, "", &tied)))) {
                grew |= ud_table_add(arena, &tied, unit);
            }
        }
    }
    return tied;
}

bool ud_call_names_unit_of(const struct ud_call *call, const struct ud_table *units)
{
    for (size_t i = 1; i < call->count; i++) {
        if (ud_table_has(units, ud_unit_name(call->words[i].text))) {
            return true;
        }
    }
    return false;
}

static bool waits_for_its_units(const struct ud_act *act)
{
    return act->kind == UD_ACT_RUNS && ud_call_starts_units(act->call) && !act->call->background &&
           !ud_call_has(act->call, "--no-block") && !ud_call_mentions(act->call, "ignore-dep");
}

struct ud_acts ud_starts_that_wait_for(struct ud_arena *arena, const struct ud_acts *acts,
                                       const char *units)
{
    struct ud_table after = ud_units_tied_to(arena, acts, "After", units);
    struct ud_acts starts = {0};
    UD_EACH_AT (const struct ud_act *, act, acts->list) {
        if (waits_for_its_units(act) &&
            (ud_call_names_unit(act->call, units) || ud_call_names_unit_of(act->call, &after))) {
            UD_PUSH(arena, starts.list, *act);
        }
    }
    return starts;
}

void ud_check_early_starts(struct ud_cx *cx, const struct ud_acts *acts)
{
    struct ud_acts starts = ud_starts_that_wait_for(cx->arena, acts, AFTER_EARLY_SCRIPTS);
    UD_EACH_AT (const struct ud_act *, start, starts.list) {
        if (start->call->script->early) {
            ud_warning(cx, start->at, UD_CODE("waits-for-cloud-init"),
                       "this waits for a unit that starts only after boothooks and bootcmd");
            ud_help(cx, "add --no-block, or start it from a script or runcmd");
        }
    }
}
