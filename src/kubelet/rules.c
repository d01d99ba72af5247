/* The rules for single settings of the kubelet, given as a field or as a flag. */
#include "kubelet/model.h"

#include "tree/scalar.h"

static const char signals[] =
    "memory.available|allocatableMemory.available|nodefs.available|nodefs.inodesFree|"
    "imagefs.available|imagefs.inodesFree|containerfs.available|containerfs.inodesFree|"
    "pid.available";

static void check_duration_bounds(const struct ud_visit *visit, int64_t duration)
{
    ud_str bounds = ud_str_of(visit->field->argument);
    size_t dots = ud_str_find(bounds, 0, "..");
    ud_str low = ud_str_slice(bounds, 0, dots);
    ud_str high = ud_str_from(bounds, dots + 2);
    int64_t min = INT64_MIN;
    int64_t max = INT64_MAX;
    ud_str least = low;
    bool or_zero = ud_str_take(&least, "0s or ");
    ud_parse_duration(&min, least);
    ud_parse_duration(&max, high);
    if ((duration < min || duration > max) && !(or_zero && duration == 0)) {
        ud_expect_range(visit, false,
                        ud_format(visit->cx->arena, "write %.*s %s%s", (int)low.size, low.data,
                                  high.size ? "to " : "or more", high.data));
    }
}

void ud_rule_duration(const struct ud_visit *visit)
{
    const struct ud_node *node = visit->node;
    int64_t duration = 0;
    if (node->pending == UD_PENDING_INT || (node->kind & UD_NUMBER)) {
        ud_error(visit->cx, ud_visit_place(visit), UD_CODE("wrong-type"),
                 "%s must be a duration, not a number", ud_visit_path(visit));
        ud_help(visit->cx, "%sadd a unit: s, m or h",
                ud_text_if(node->pending, "remove |int and "));
    } else if (!node->pending && !ud_parse_duration(&duration, node->text)) {
        ud_check_format(visit, &ud_format_duration);
    } else if (!node->pending && visit->field->argument) {
        check_duration_bounds(visit, duration);
    }
}

void ud_rule_quantity(const struct ud_visit *visit)
{
    double number = 0;
    ud_check_format(visit, &ud_format_quantity);
    if (visit->node->kind == UD_STRING && ud_parse_quantity(&number, visit->node->text)) {
        ud_expect_range(visit, number >= 0, "write 0 or more");
    }
}

/* False if the text is no percentage, or a malformed one. */
static bool read_percent(double *percent, const struct ud_visit *visit)
{
    ud_str text = visit->node->text;
    if (!ud_str_ends(text, "%")) {
        ud_rule_quantity(visit);
        return false;
    }
    bool valid = ud_parse_decimal(percent, ud_str_slice(text, 0, text.size - 1));
    ud_expect_form(visit, valid, "a percentage", "write a number and \"%\", with no space");
    return valid;
}

void ud_rule_reclaim(const struct ud_visit *visit)
{
    double percent = 0;
    if (read_percent(&percent, visit)) {
        ud_expect_range(visit, percent > 0, "write more than 0%, or 0 without \"%\"");
    }
}

void ud_rule_threshold(const struct ud_visit *visit)
{
    double amount = 1;
    if (read_percent(&amount, visit)) {
        ud_expect_range(visit, amount >= 0 && amount <= 100, "write 0% to 100%");
    } else if (ud_parse_quantity(&amount, visit->node->text) && amount >= 0) {
        ud_expect_range(visit, amount > 0, "write more than 0; 0% turns the signal off");
    }
}

/* The kubelet stops at a reservation above the node's capacity. A wrong unit exceeds that of any.
 */
void ud_rule_reservation(const struct ud_visit *visit)
{
    static const double most_cpus = 4096;
    static const double likely_cpus = 48;
    static const double most_bytes = 1e15;
    double amount = 0;
    ud_rule_quantity(visit);
    ud_parse_quantity(&amount, visit->node->text);
    bool cpu = ud_str_is(visit->key->text, "cpu");
    bool bytes = ud_str_in(visit->key->text, "memory|ephemeral-storage");
    if (cpu && amount > likely_cpus) {
        ud_report(visit->cx, ud_error_if(amount > most_cpus), ud_visit_place(visit),
                  UD_CODE("out-of-range"),
                  "%s is over %.0f whole CPUs, and the kubelet stops if the node has fewer",
                  ud_visit_path(visit), amount > most_cpus ? most_cpus : likely_cpus);
        ud_help(visit->cx, "write thousandths of a CPU with \"m\", such as 250m");
    } else if (bytes && amount > 0 && ud_str_ends(visit->node->text, "m")) {
        ud_warning(visit->cx, ud_visit_place(visit), UD_CODE("out-of-range"),
                   "%s is in thousandths of a byte", ud_visit_path(visit));
        ud_help(visit->cx, "write Mi in place of m");
    } else if (bytes) {
        ud_expect_range(visit, amount < most_bytes, "write less than the node has, in Mi or Gi");
    }
}

void ud_expect_key(const struct ud_visit *visit, ud_severity severity, const char *words)
{
    struct ud_cx *cx = visit->cx;
    if (ud_str_in(visit->key->text, words)) {
        return;
    }
    ud_report(cx, severity, ud_node_place(visit->key), UD_CODE("unknown-field"),
              "the kubelet refuses \"%s\" in %s", ud_key_show(cx, visit->key),
              ud_visit_path(visit->parent));
    ud_help_choose(cx, visit->key, visit->key->text, words);
}

void ud_rule_signal(const struct ud_visit *visit)
{
    ud_expect_key(visit, UD_ERROR, signals);
}

void ud_rule_resource(const struct ud_visit *visit)
{
    /* Huge pages are a resource elsewhere in Kubernetes, which a newer kubelet may reserve. */
    bool certain = ud_is_release_known(visit->cx) || !ud_str_starts(visit->key->text, "hugepages-");
    ud_expect_key(visit, ud_error_if(certain),
                  ud_or(visit->field->argument, "cpu|memory|ephemeral-storage|pid"));
}

void ud_rule_minor_version(const struct ud_visit *visit)
{
    static const char help[] = "write the release before the kubelet's own, such as \"1.33\"";
    unsigned minor = ud_kubernetes_minor(visit->node->text);
    if (!minor || visit->node->text.size != strlen("1.33")) {
        ud_expect_form(visit, false, "a minor version", help);
    } else if (visit->cx->findings->kubernetes && visit->cx->findings->kubernetes != minor + 1) {
        ud_report_releases(visit->cx, ud_starter_of(visit), UD_ALL_RELEASES, ud_visit_place(visit),
                           "refuses this %s", ud_visit_path(visit));
        ud_help(visit->cx, "%s", help);
    }
}

/* The argument is the first minor release that has the field. */
void ud_rule_added(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    const struct ud_kubelet_starter *starter = ud_starter_of(visit);
    uint64_t added = 0;
    ud_str_to_u64(&added, ud_str_of(visit->field->argument));
    ud_releases lacking = UD_BEFORE(added);
    ud_releases in_use = ud_releases_in_use(cx, starter);
    /* A flag's key is in no file, and the flag has a finding of its own. */
    if (!(in_use & ~lacking) && visit->node->kind != UD_NULL && visit->key->source) {
        ud_warning(cx, ud_node_place(visit->key), UD_CODE("kubelet-version"),
                   "kubelet %s does not have %s yet, and ignores it",
                   ud_releases_name(cx, starter, lacking), ud_visit_path(visit));
        ud_help(cx, "remove it until the nodes run 1.%s", visit->field->argument);
    }
}

void ud_rule_fraction(const struct ud_visit *visit)
{
    double number = ud_node_number(visit->node);
    ud_expect_range(visit, number > 0 && number <= 1, "write a number above 0 and at most 1");
}

void ud_rule_ids_per_pod(const struct ud_visit *visit)
{
    int64_t count = 65536;
    ud_node_int64(&count, visit->node);
    ud_expect_range(visit, count > 0 && count % 65536 == 0 && count <= UINT32_MAX,
                    "write a multiple of 65536 that fits in 32 bits");
}

void ud_rule_enforcements(const struct ud_visit *visit)
{
    struct ud_table seen = {0};
    UD_EACH_VALUE (item, visit->node) {
        ud_str what = ud_str_slice(item->text, 0, ud_str_find(item->text, 0, "-compressible"));
        if (!ud_node_is(item, UD_STRING)) {
            continue;
        }
        if (what.size < item->text.size) {
            ud_check_life(visit->cx, ud_starter_of(visit), item, "enforcement", 32, 0);
        }
        bool repeated = !ud_table_add(visit->cx->arena, &seen, what);
        if (repeated || (seen.count > 1 && ud_table_has(&seen, UD_STR("none")))) {
            ud_error(visit->cx, ud_node_place(item), UD_CODE("conflicting-fields"), "%s %s",
                     ud_visit_path(visit),
                     repeated ? "enforces the same thing twice"
                              : "has other items beside \"none\"");
            ud_help(visit->cx, "remove one of the two");
            return;
        }
    }
}

void ud_rule_numa_nodes(const struct ud_visit *visit)
{
    struct ud_arena *arena = visit->cx->arena;
    struct ud_table seen = {0};
    UD_EACH_VALUE (item, visit->node) {
        const struct ud_node *number = ud_map_get(item, "numaNode");
        const struct ud_node *limits = ud_map_get(item, "limits");
        for (size_t k = 0;
             ud_node_is(number, UD_INT) && ud_node_is(limits, UD_MAP) && k < limits->count; k++) {
            const struct ud_node *type = limits->entries[k].key;
            const char *pair = ud_format(arena, "%.0f %.*s", ud_node_number(number),
                                         (int)type->text.size, type->text.data);
            if (!ud_table_add(arena, &seen, ud_str_of(pair))) {
                ud_error(visit->cx, ud_node_place(type), UD_CODE("duplicate-key"),
                         "%s has this limit twice for one NUMA node", ud_visit_path(visit));
                ud_help(visit->cx, "remove one of the two");
            }
        }
    }
}

void ud_rule_numa_limit(const struct ud_visit *visit)
{
    double amount = 1;
    if (!ud_str_starts(visit->key->text, "hugepages-")) {
        ud_expect_key(visit, UD_ERROR, "memory|hugepages-2Mi|hugepages-1Gi");
    }
    if (visit->node->kind != UD_STRING) {
        amount = ud_node_number(visit->node);
    } else if (!ud_parse_quantity(&amount, visit->node->text)) {
        ud_rule_quantity(visit);
    }
    ud_expect_range(visit, amount > 0, "write more than 0, or remove it");
}

void ud_rule_run_once(const struct ud_visit *visit)
{
    if (ud_node_is_true(visit->node) &&
        ud_report_releases(visit->cx, ud_starter_of(visit), UD_FROM(UD_OLDEST_MINOR),
                           ud_visit_place(visit), "refuses to start with %s",
                           ud_visit_path(visit))) {
        ud_help(visit->cx, "remove it");
    }
}

void ud_rule_taint_time(const struct ud_visit *visit)
{
    ud_error(visit->cx, ud_node_place(visit->key), UD_CODE("unknown-field"),
             "the kubelet refuses to start with %s", ud_visit_path(visit));
    ud_help(visit->cx, "remove it");
}
