#include "compose/layout/spec.h"

#include "finding/suggest.h"
#include "kubelet/kubelet.h"

#define SPEC(member) offsetof(struct ud_spec, member)
#define PART(member) offsetof(struct ud_part_spec, member)

const struct ud_option_row ud_options[] = {
    [UD_OPTION_TARGET] = {"--target", "target", UD_TAKES_TARGET, SPEC(target)},
    [UD_OPTION_VIA] = {"--via", "via", UD_TAKES_LAUNCHER, SPEC(via)},
    [UD_OPTION_STRICT] = {"--strict", "strict", UD_TAKES_SWITCH, SPEC(strict)},
    [UD_OPTION_ALLOW] = {"--allow", "allow", UD_TAKES_TEXTS, SPEC(allow)},
    [UD_OPTION_GROUP] = {"--group", NULL, UD_TAKES_TEXT, SPEC(group)},
    [UD_OPTION_CLUSTER_FILE] = {"--cluster", "cluster.file", UD_TAKES_PATH, SPEC(cluster_file)},
    [UD_OPTION_CLUSTER_NAME] = {"--cluster-name", "cluster.name", UD_TAKES_INPUT, 0},
    [UD_OPTION_CLUSTER_ENDPOINT] = {"--cluster-endpoint", "cluster.endpoint", UD_TAKES_INPUT, 0},
    [UD_OPTION_CLUSTER_CA] = {"--cluster-ca", "cluster.ca", UD_TAKES_INPUT, 0},
    [UD_OPTION_CLUSTER_CIDR] = {"--cluster-cidr", "cluster.cidr", UD_TAKES_INPUT, 0},
    [UD_OPTION_BOOTSTRAP_ARG] = {"--bootstrap-arg", "bootstrap_args", UD_TAKES_INPUTS, 0},
    [UD_OPTION_GZIP] = {"--gzip", "output.gzip", UD_TAKES_GZIP, SPEC(gzip)},
    [UD_OPTION_BASE64] = {"--base64", "output.base64", UD_TAKES_SWITCH, SPEC(base64)},
    [UD_OPTION_BOUNDARY] = {"--boundary", "output.boundary", UD_TAKES_TEXT, SPEC(boundary)},
    [UD_OPTION_MAX_SIZE] = {"--max-size", "output.max_size", UD_TAKES_SIZE, SPEC(max_size)},
    [UD_OPTION_EXPECT] = {"ud:expect", NULL, UD_TAKES_TEXT, SPEC(expect)},
    [UD_OPTION_DNS_IP] = {"dns_ips", "cluster.dns_ips", UD_TAKES_INPUTS, 0},
    [UD_OPTION_PERSIST] = {"persist", "persist", UD_TAKES_SWITCH, SPEC(persist)},
    [UD_OPTION_KUBERNETES_VERSION] = {"--kubernetes-version", "kubernetes_version",
                                      UD_TAKES_RELEASE, SPEC(kubernetes_version)},
    [UD_OPTION_SELECT] = {"--select", NULL, UD_TAKES_TEXT, SPEC(select)},
};

const struct ud_option_row ud_part_options[] = {
    [UD_PART_TYPE] = {"--type", "type", UD_TAKES_HEADER, PART(type)},
    [UD_PART_NAME] = {"--name", "name", UD_TAKES_HEADER, PART(name)},
    [UD_PART_MERGE_TYPE] = {"--merge-type", "merge_type", UD_TAKES_HEADER, PART(merge_type)},
    [UD_PART_LITERAL] = {"--literal", "literal", UD_TAKES_SWITCH, PART(literal)},
    [UD_PART_SENSITIVE] = {"--sensitive", "sensitive", UD_TAKES_SWITCH, PART(sensitive)},
    [UD_PART_LABEL] = {"label", "label", UD_TAKES_LABEL, PART(label)},
    [UD_PART_VERBATIM] = {"verbatim", "verbatim", UD_TAKES_SWITCH, PART(verbatim)},
    [UD_PART_OFFLOAD] = {"--offload", "offload", UD_TAKES_HEADER, PART(offload)},
};

const size_t ud_option_count = UD_COUNT(ud_options);
const size_t ud_part_option_count = UD_COUNT(ud_part_options);
_Static_assert(UD_COUNT(ud_options) <= UD_MAX_OPTIONS, "raise UD_MAX_OPTIONS");

static const char *launcher_names(struct ud_arena *arena)
{
    struct ud_buf out = {.arena = arena};
    for (size_t i = 0; ud_launchers[i]; i++) {
        ud_buf_separate(&out, "|");
        ud_buf_puts(&out, ud_launchers[i]->name);
    }
    return ud_buf_str(&out).data;
}

const char *ud_option_choices(struct ud_arena *arena, const struct ud_option_row *row)
{
    switch (row->takes) {
    case UD_TAKES_SWITCH:
        return "true|false";
    case UD_TAKES_TARGET:
        return ud_target_names(arena);
    case UD_TAKES_LAUNCHER:
        return launcher_names(arena);
    case UD_TAKES_GZIP:
        return UD_GZIP_CHOICES;
    default:
        return NULL;
    }
}

const char *ud_option_refusal(struct ud_arena *arena, const struct ud_option_row *row, ud_str text)
{
    const char *name = row->flag + strspn(row->flag, "-");
    uint64_t size;
    if (row->takes == UD_TAKES_SIZE && (!ud_str_to_u64(&size, text) || size >= SIZE_MAX)) {
        return ud_format(arena, "%s must be a number of bytes", name);
    }
    if (row->takes == UD_TAKES_RELEASE && text.size && !ud_kubernetes_minor(text)) {
        return ud_format(arena, "%s must be a release of Kubernetes; " UD_RELEASE_HELP, name);
    }
    const char *choices = ud_option_choices(arena, row);
    if (!choices || ud_str_in(text, choices)) {
        return NULL;
    }
    struct ud_buf out = {.arena = arena};
    ud_buf_printf(&out, "%s must be %s", name, ud_word_list(arena, choices));
    const char *near = ud_nearest(arena, text, choices);
    if (near) {
        ud_buf_printf(&out, "; did you mean \"%s\"?", near);
    }
    return ud_buf_str(&out).data;
}

static enum ud_gzip gzip_named(ud_str name)
{
    if (ud_str_is(name, "whole")) {
        return UD_GZIP_WHOLE;
    }
    if (ud_str_is(name, "parts")) {
        return UD_GZIP_PARTS;
    }
    return ud_str_is(name, "auto") ? UD_GZIP_AUTO : UD_GZIP_NONE;
}

void ud_option_store(struct ud_arena *arena, void *owner, const struct ud_option_row *row,
                     struct ud_given given)
{
    void *member = (char *)owner + row->member;
    ud_str text = ud_str_of(given.text);
    uint64_t size = 0;
    switch (row->takes) {
    case UD_TAKES_LABEL:
        *(const char **)member = text.size ? given.text : NULL;
        break;
    case UD_TAKES_HEADER:
        *(struct ud_given *)member = given;
        break;
    case UD_TAKES_SWITCH:
        *(bool *)member = ud_str_is(text, "true");
        break;
    case UD_TAKES_SIZE:
        ud_str_to_u64(&size, text);
        *(size_t *)member = (size_t)size;
        break;
    case UD_TAKES_TARGET:
        *(const struct ud_target **)member = ud_target_named(text);
        break;
    case UD_TAKES_LAUNCHER:
        *(const struct ud_launcher **)member = ud_launcher_named(text);
        break;
    case UD_TAKES_GZIP:
        *(enum ud_gzip *)member = gzip_named(text);
        break;
    case UD_TAKES_TEXTS:
        UD_PUSH(arena, ((struct ud_givens *)member)->list, given);
        break;
    default:
        *(const char **)member = given.text;
    }
}
