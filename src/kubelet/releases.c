/* Which releases of the kubelet a finding is about. */
#include "kubelet/model.h"

/* Kubernetes maintains its three newest releases. */
enum { MAINTAINED = 3 };

unsigned ud_kubernetes_minor(ud_str version)
{
    ud_str rest = ud_str_from(version, ud_lower(ud_str_at(version, 0)) == 'v');
    ud_str digits = ud_str_slice(rest, 2, ud_skip_until(rest, 2, ".-+"));
    uint64_t minor = 0;
    /* Two digits, since "1.3" is what is left of 1.30 once it has been read as a number. */
    if (!ud_str_starts(rest, "1.") || digits.size != 2 || !ud_str_to_u64(&minor, digits)) {
        return 0;
    }
    return (unsigned)minor;
}

void ud_use_kubernetes(struct ud_cx *cx, ud_str version, struct ud_place at)
{
    unsigned minor = ud_kubernetes_minor(version);
    cx->findings->kubernetes = minor;
    if (minor && (minor < UD_OLDEST_MINOR || minor > UD_NEWEST_MINOR)) {
        ud_warning(cx, at, UD_CODE("unknown-release"),
                   "udcompose knows the kubelets 1.%d to 1.%d, so it misses what only 1.%u refuses",
                   UD_OLDEST_MINOR, UD_NEWEST_MINOR, minor);
        ud_help(cx, "%sallow \"unknown-release\"",
                ud_text_if(minor > UD_NEWEST_MINOR, "upgrade udcompose, or "));
    }
}

const struct ud_kubelet_starter *ud_starter_or_plain(const struct ud_kubelet_starter *starter)
{
    static const struct ud_kubelet_starter plain = {0};
    return starter ? starter : &plain;
}

/* A release that the user's text names may be any number. */
static unsigned within_set(unsigned minor)
{
    return (unsigned)ud_max(ud_min(minor, UD_LAST_RELEASE_BIT), MAINTAINED);
}

static unsigned newest_of(const struct ud_kubelet_starter *starter)
{
    return starter && starter->newest ? within_set(starter->newest) : UD_NEWEST_MINOR;
}

ud_releases ud_releases_in_use(const struct ud_cx *cx, const struct ud_kubelet_starter *starter)
{
    if (cx->findings->kubernetes) {
        return (ud_releases)1 << within_set(cx->findings->kubernetes);
    }
    unsigned oldest = starter && starter->oldest ? within_set(starter->oldest) : UD_OLDEST_MINOR;
    return UD_FROM(oldest) & UD_BEFORE(newest_of(starter) + 1);
}

ud_releases ud_too_old(const struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                       ud_releases lacking)
{
    bool matters =
        cx->findings->kubernetes || (lacking & UD_FROM(newest_of(starter) + 1 - MAINTAINED));
    return matters ? lacking : 0;
}

bool ud_is_release_known(const struct ud_cx *cx)
{
    unsigned minor = cx->findings->kubernetes;
    return minor >= UD_OLDEST_MINOR && minor <= UD_NEWEST_MINOR;
}

const char *ud_releases_name(const struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                             ud_releases some)
{
    if (cx->findings->kubernetes) {
        return ud_format(cx->arena, "1.%u", cx->findings->kubernetes);
    }
    ud_releases named = some & ud_releases_in_use(cx, starter);
    struct ud_buf out = {.arena = cx->arena};
    for (unsigned minor = 1; minor <= UD_LAST_RELEASE_BIT; minor++) {
        bool first = !(named >> (minor - 1) & 1);
        bool last = !(named >> (minor + 1) & 1);
        if (!(named >> minor & 1)) {
            continue;
        }
        if (first) {
            ud_buf_separate(&out, ", ");
            ud_buf_printf(&out, "1.%u", minor);
        }
        if (last && !(~some & UD_FROM(minor))) {
            ud_buf_puts(&out, " or later");
        } else if (last && !first) {
            ud_buf_printf(&out, " to 1.%u", minor);
        }
    }
    return ud_buf_str(&out).data;
}

void ud_help_name_release(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                          ud_releases refusing)
{
    if (ud_releases_in_use(cx, starter) & ~refusing) {
        ud_help(cx, "--kubernetes-version (kubernetes_version) checks for your release alone");
    }
}

bool ud_report_releases(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                        ud_releases refusing, struct ud_place at, const char *format, ...)
{
    ud_releases in_use = ud_releases_in_use(cx, starter);
    if (!(refusing & in_use)) {
        return false;
    }
    struct ud_buf what = {.arena = cx->arena};
    va_list arguments;
    va_start(arguments, format);
    ud_buf_vprintf(&what, format, arguments);
    va_end(arguments);
    ud_report(cx, ud_error_if(!(in_use & ~refusing)), at, UD_CODE("kubelet-version"),
              "kubelet %s %s", ud_releases_name(cx, starter, refusing), ud_buf_str(&what).data);
    return true;
}

void ud_check_life(struct ud_cx *cx, const struct ud_kubelet_starter *starter,
                   const struct ud_node *name, const char *what, unsigned added, unsigned removed)
{
    ud_releases gone = ud_from_if_ever(removed);
    ud_releases early = ud_too_old(cx, starter, UD_BEFORE(added));
    const char *shown = ud_key_show(cx, name);
    if (ud_report_releases(cx, starter, gone, ud_node_place(name),
                           "no longer has the %s \"%s\", and refuses to start with it", what,
                           shown)) {
        ud_help(cx, "remove it");
        ud_help_name_release(cx, starter, gone);
    } else if (ud_report_releases(cx, starter, early, ud_node_place(name),
                                  "does not have the %s \"%s\" yet, and refuses to start with it",
                                  what, shown)) {
        ud_help(cx, "remove it until the nodes run 1.%u", added);
        ud_help_name_release(cx, starter, early);
    }
}
