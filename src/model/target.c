#include "model/target.h"

#include "model/secrets.h"

const struct ud_target *ud_target_named(ud_str name)
{
    for (size_t i = 0; ud_targets[i]; i++) {
        if (ud_str_is(name, ud_targets[i]->name)) {
            return ud_targets[i];
        }
    }
    return NULL;
}

const char *ud_target_name(size_t index)
{
    for (size_t i = 0; ud_targets[i]; i++) {
        if (i == index) {
            return ud_targets[i]->name;
        }
    }
    return NULL;
}

const char *ud_target_names(struct ud_arena *arena)
{
    struct ud_buf out = {.arena = arena};
    for (size_t i = 0; ud_targets[i]; i++) {
        ud_buf_separate(&out, "|");
        ud_buf_puts(&out, ud_targets[i]->name);
    }
    return ud_buf_str(&out).data;
}

const struct ud_target *ud_target_detect(struct ud_cx *cx, const struct ud_document *document)
{
    const struct ud_target *best = NULL;
    int surest = 0;
    for (size_t i = 0; ud_targets[i]; i++) {
        for (size_t k = 0; ud_targets[i]->recognise && k < document->parts.count; k++) {
            int sign = ud_targets[i]->recognise(cx, document->parts.items[k]);
            if (sign > surest) {
                surest = sign;
                best = ud_targets[i];
            }
        }
    }
    return best;
}

const struct ud_target *ud_target_of_family(ud_str name)
{
    /* One family's name may start another's, so the longest wins. */
    const struct ud_target *found = NULL;
    size_t longest = 0;
    for (size_t i = 0; ud_targets[i]; i++) {
        ud_str rest = ud_str_of(ud_targets[i]->families);
        for (ud_str start; ud_str_split(&start, &rest, '|');) {
            if (start.size > longest &&
                ud_str_equal_nocase(ud_str_slice(name, 0, start.size), start)) {
                found = ud_targets[i];
                longest = start.size;
            }
        }
    }
    return found;
}

const struct ud_target *ud_target_in_role(enum ud_role role)
{
    size_t i = 0;
    while (ud_targets[i]->role != role && ud_targets[i + 1]) {
        i++;
    }
    return ud_targets[i];
}

const struct ud_part_kind *ud_target_kind_of(const struct ud_target *target, ud_str text)
{
    return target->kind_of ? target->kind_of(text) : target->kinds[0];
}

const struct ud_part_kind *ud_target_config_kind(const struct ud_target *target)
{
    const struct ud_part_kind *const *kind = target->kinds;
    while (*kind && !ud_kind_has(*kind, UD_TRAIT_FILLS_CONFIG_SLOT)) {
        kind++;
    }
    return *kind;
}

static bool makes(const struct ud_target *target, const struct ud_merge *merge)
{
    const struct ud_merge *const *own = target->merges;
    while (*own && *own != merge) {
        own++;
    }
    return *own != NULL;
}

/* The default target, and then all of them. */
static const struct ud_target *in_turn(size_t turn)
{
    return turn == 0 ? ud_target_in_role(UD_ROLE_DEFAULT) : ud_targets[turn - 1];
}

const struct ud_merge *ud_merge_at(size_t index)
{
    for (size_t turn = 0; in_turn(turn); turn++) {
        for (const struct ud_merge *const *own = in_turn(turn)->merges; *own; own++) {
            size_t first = 0;
            while (!makes(in_turn(first), *own)) {
                first++;
            }
            if (first == turn && index-- == 0) {
                return *own;
            }
        }
    }
    return NULL;
}

struct ud_merged_config ud_target_merge(struct ud_cx *cx, const struct ud_target *target,
                                        const struct ud_merge *merge,
                                        const struct ud_document *document)
{
    return makes(target, merge) ? merge->run(cx, document) : (struct ud_merged_config){0};
}

const struct ud_launch *ud_target_launch(const struct ud_target *target,
                                         const struct ud_launcher *via)
{
    for (const struct ud_launch *launch = target->launches; launch && launch->launcher; launch++) {
        if (launch->launcher == via) {
            return launch;
        }
    }
    return NULL;
}

unsigned ud_target_gzip(const struct ud_target *target, const struct ud_launcher *via)
{
    if (!ud_is_service(via)) {
        return target->gzip;
    }
    const struct ud_launch *launch = ud_target_launch(target, via);
    return launch ? launch->gzip : UD_GZIP_NONE;
}

bool ud_target_check_via(struct ud_cx *cx, const struct ud_target *target,
                         const struct ud_launcher *via, struct ud_place at)
{
    if (!ud_is_service(via) || ud_target_launch(target, via)) {
        return true;
    }
    ud_error(cx, at, UD_CODE("unsupported-via"), "%s does not launch %s nodes", ud_via_name(via),
             target->name);
    ud_help(cx, "leave out via, or name the target that the nodes run");
    return false;
}

void ud_target_check_cluster(struct ud_cx *cx, const struct ud_target *target,
                             const struct ud_cluster *cluster)
{
    unsigned quirks = target->cluster_quirks;
    struct ud_cluster used = *cluster;
    if (quirks & UD_CLUSTER_HOST_ALONE) {
        used.name = used.cidr = NULL;
    }
    const struct {
        const struct ud_node *node;
        const char *subject;
        void (*check)(struct ud_cluster_text text);
    } inputs[] = {
        {used.name, "the cluster's name", ud_check_cluster_name},
        {cluster->endpoint, "the cluster's endpoint", ud_check_cluster_endpoint},
        {cluster->ca, "the cluster's CA", ud_check_cluster_ca},
        {used.cidr, "the cluster's CIDR", ud_check_cluster_cidr},
    };
    for (size_t i = 0; i < UD_COUNT(inputs); i++) {
        const struct ud_node *node = inputs[i].node;
        if (!node || node->kind != UD_STRING || (node->pending && node != cluster->endpoint)) {
            continue;
        }
        /* For the call of a script, an empty name is a missing one, which its target reports. */
        bool unset = (quirks & UD_CLUSTER_EMPTY_UNSETS) ||
                     ((quirks & UD_CLUSTER_IN_A_CALL) && node == cluster->name);
        const char *subject = ud_or(target->cluster_fields[i], inputs[i].subject);
        if (node->text.size > 0 || !unset) {
            inputs[i].check(
                (struct ud_cluster_text){cx, node, ud_node_place(node), subject, quirks});
        }
    }
}

static bool check_accepted(struct ud_cx *cx, const struct ud_target *target,
                           const struct ud_part *part)
{
    if (ud_kind_in(part->kind, target->kinds)) {
        return true;
    }
    ud_error(cx, part->type_at, UD_CODE("unsupported-part"), "this is %s, which %s cannot run",
             part->kind->name, target->name);
    ud_help(cx, "%s accepts %s", target->name, target->accepts);
    return false;
}

void ud_target_check_part(struct ud_cx *cx, const struct ud_target *target,
                          const struct ud_document *document, struct ud_part *part)
{
    ud_part_parse(cx, part);
    /* A value is the user's choice, and a template's inputs have been searched. */
    if (!part->unfilled && !part->ready_made && !part->offloaded) {
        ud_check_for_secrets(cx, target, part->source);
    }
    if (!check_accepted(cx, target, part)) {
        return;
    }
    /* The generated one holds only the cluster inputs, which have been checked. */
    if (part->kind->check && !part->deferred && !part->generated) {
        part->kind->check(cx, part);
    }
    if (part->merge_type && !ud_target_is_mime(target)) {
        ud_error(cx, part->merge_type_at, UD_CODE("unsupported-input"),
                 "a merge type means nothing to %s", target->name);
        ud_help(cx, "remove it; only a part of a MIME document has one");
    }
    if (target->check_part) {
        target->check_part(cx, document, part);
    }
    const struct ud_launch *launch = ud_target_launch(target, document->via);
    if (launch && launch->check_part) {
        launch->check_part(cx, document, part);
    }
}

void ud_target_check_document(struct ud_cx *cx, const struct ud_target *target,
                              struct ud_document *document)
{
    if (target->check_parts) {
        target->check_parts(cx, document);
    }
    if (target->check_document && !document->fragment) {
        target->check_document(cx, document);
    }
    if (target->compare_cluster && document->cluster) {
        target->compare_cluster(cx, document);
    }
}
