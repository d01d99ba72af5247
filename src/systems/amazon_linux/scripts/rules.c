#include "systems/amazon_linux/scripts/scripts.h"

#define METADATA_HOSTS "169.254.169.254|[fd00:ec2::254]|//instance-data"
#define METADATA_PATHS "/meta-data|/dynamic|/user-data|.254/latest/$|.254/$"

/* What is not known may be the header with the token. */
static bool may_send_token(const struct ud_call *call)
{
    for (size_t i = 1; i < call->count; i++) {
        const struct ud_shell_word *word = &call->words[i];
        if (ud_str_in(word[-1].text, "-o|--output|-m|--max-time|--connect-timeout|--retry")) {
            continue;
        }
        if (ud_str_find_nocase(word->text, 0, "x-aws-ec2-metadata-token") != UD_NOT_FOUND ||
            ud_str_in(word->text, "-K|--config") || ud_str_starts(word->text, "@") ||
            (!word->known && ud_str_starts(word->text, "$"))) {
            return true;
        }
    }
    return false;
}

/* The service answers a GET with 405, and a PUT without the header with 400. */
static void check_token_request(struct ud_cx *cx, const struct ud_call *call)
{
    bool known = true;
    for (size_t i = 1; i < call->count; i++) {
        known &= call->words[i].known;
    }
    if (known && ud_call_mentions(call, METADATA_HOSTS) && !ud_call_has(call, "-K|--config") &&
        (!ud_call_mentions(call, "PUT") || !may_send_token(call))) {
        ud_warning(cx, call->at, UD_CODE("metadata-token"), "this request gets no IMDSv2 token");
        ud_help(cx, "give both -X PUT and -H \"X-aws-ec2-metadata-token-ttl-seconds: 60\"");
    }
}

void ud_check_metadata_tokens(struct ud_cx *cx, const struct ud_deeds *deeds)
{
    const struct ud_script *has_token = NULL;
    UD_EACH_AT (const struct ud_act *, act, deeds->acts.list) {
        const struct ud_call *call = act->call;
        if (act->kind != UD_ACT_RUNS || !ud_str_in(call->name, "curl|wget")) {
            continue;
        }
        if (ud_call_mentions(call, "/api/token")) {
            has_token = call->script;
            check_token_request(cx, call);
        }
        bool falls_back = !call->certain && has_token == call->script;
        if (ud_call_mentions(call, METADATA_HOSTS) && ud_call_mentions(call, METADATA_PATHS) &&
            !may_send_token(call) && !falls_back &&
            !ud_table_has(&call->script->functions, call->name)) {
            ud_warning(cx, call->at, UD_CODE("metadata-token"),
                       "this request has no IMDSv2 token, which the node requires by default, so "
                       "it gets no data");
            ud_help(cx, "use the image's command, as in \"imds /latest/meta-data/instance-id\"");
        }
    }
}

static const struct essential {
    const char *paths;
    /* The unit or package, and a word that any command which puts it back would have. */
    const char *name;
    const char *what;
} essentials[] = {
    {"/usr/bin/kubelet|/bin/kubelet|/usr/bin/kube*|/etc/systemd/system/kubelet.service", "kubelet",
     "the kubelet"},
    {"/usr/bin/containerd|/bin/containerd", "containerd", "containerd"},
    {"/usr/bin/runc|/usr/sbin/runc", "runc", "runc"},
    {"/usr/bin/nodeadm|/bin/nodeadm", "nodeadm", "nodeadm"},
    {"/var/lib/kubelet/kubeconfig|/var/lib/kubelet|/var/lib/kubelet/*", "/var/lib/kubelet",
     "the kubelet's kubeconfig"},
    {"/etc/kubernetes|/etc/kubernetes/*|/etc/kubernetes/kubelet|/etc/kubernetes/kubelet/*",
     "/etc/kubernetes", "the kubelet's config"},
    {"/etc/eks|/etc/eks/*", "/etc/eks", "the files of EKS"},
};

static bool takes_away(const struct ud_act *act, const struct essential *essential)
{
    bool disables = act->kind == UD_ACT_NAMES && ud_path_in(act->path, "/usr/bin/") &&
                    ud_str_is(act->call->name, "chmod") &&
                    ud_call_has(act->call, "-x|a-x|644|0644|000");
    if (act->kind == UD_ACT_REMOVES || disables) {
        return ud_str_in(ud_str_slice(act->path, 0, act->path.size - ud_str_ends(act->path, "/")),
                         essential->paths);
    }
    return act->kind == UD_ACT_RUNS &&
           (ud_call_uninstalls(act->call, essential->name) ||
            (ud_call_names_unit(act->call, essential->name) && ud_call_has(act->call, "mask")));
}

/* An archive or an installer may hold anything. */
static bool may_put_back(const struct ud_act *act, const struct essential *essential)
{
    if (act->kind != UD_ACT_RUNS) {
        return ud_act_writes(act) && (ud_str_contains(act->path, essential->name) ||
                                      ud_str_in(act->path, "/usr/bin|/usr/bin/|/etc/fstab"));
    }
    const struct ud_call *call = act->call;
    if (ud_str_in(call->name, "rm|echo|printf|logger|systemctl") || ud_calls_bootstrap(call)) {
        return ud_call_has(call, "unmask");
    }
    return ud_str_in(call->name, "tar|unzip|rsync|sh|bash") || ud_str_ends(call->name, ".sh") ||
           ud_call_mentions(call, essential->name);
}

void ud_check_removals(struct ud_cx *cx, const struct ud_deeds *deeds)
{
    for (size_t row = 0; row < UD_COUNT(essentials); row++) {
        const struct ud_act *removal = NULL;
        UD_EACH_AT (const struct ud_act *, act, deeds->acts.list) {
            if (takes_away(act, &essentials[row]) && act->call->certain) {
                removal = act;
            } else if (removal && act->call != removal->call &&
                       may_put_back(act, &essentials[row])) {
                removal = NULL;
            }
        }
        if (removal) {
            ud_warning(cx, removal->at, UD_CODE("breaks-node"),
                       "this takes away %s, and nothing puts that back, so the node cannot join",
                       essentials[row].what);
            ud_help(cx, "remove the command, or add one that installs the replacement");
        }
    }
}
