/* The cluster that the calls of bootstrap.sh join. */
#include "model/stale.h"
#include "systems/al2/al2.h"

static struct ud_node *known(struct ud_arena *arena, const struct ud_argument *argument)
{
    return argument && argument->known ? ud_text_at(arena, argument->text, argument->at) : NULL;
}

static void compare_call(struct ud_cx *cx, const struct ud_document *document,
                         const struct ud_call *call)
{
    struct ud_arena *arena = cx->arena;
    struct ud_bootstrap bootstrap = ud_read_bootstrap_call(ud_quiet(cx), call);
    const struct ud_argument *family = bootstrap.values[UD_BOOTSTRAP_FAMILY];
    const struct ud_argument *cidr = bootstrap.values[UD_BOOTSTRAP_IPV4_CIDR];
    if (family && !ud_str_is_nocase(family->text, "ipv4")) {
        cidr = bootstrap.values[UD_BOOTSTRAP_IPV6_CIDR];
    }
    struct ud_cluster given = {
        .name = known(arena, bootstrap.positional.list.items),
        .endpoint = known(arena, bootstrap.values[UD_BOOTSTRAP_ENDPOINT]),
        .ca = known(arena, bootstrap.values[UD_BOOTSTRAP_CA]),
        .cidr = known(arena, cidr),
        .dns_ips = known(arena, bootstrap.values[UD_BOOTSTRAP_DNS]),
    };
    /* With only one of the two, bootstrap.sh asks EKS for both, and for the range. */
    if (!bootstrap.values[UD_BOOTSTRAP_ENDPOINT] || !bootstrap.values[UD_BOOTSTRAP_CA]) {
        given.endpoint = given.ca = given.cidr = NULL;
    }
    /* An address that is only known at boot makes the range idle, too. */
    if (bootstrap.values[UD_BOOTSTRAP_DNS] && !given.dns_ips) {
        given.cidr = NULL;
    }
    ud_compare_cluster(cx, document, &given, call->certain);
}

void ud_al2_compare_cluster(struct ud_cx *cx, const struct ud_document *document)
{
    UD_EACH (struct ud_part *, part, document->parts) {
        UD_EACH_AT (const struct ud_call *, call, ud_part_commands(cx, part)->calls) {
            if (ud_calls_bootstrap(call)) {
                compare_call(cx, document, call);
            }
        }
    }
}
