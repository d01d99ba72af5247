/* The arguments of bootstrap.sh as settings. */
#include "systems/al2/migrate/migrate.h"

#define MORE_FLAGS "arg|Arg|ARG|flag|FLAG|option|OPTION|extra|EXTRA|userdata|user_data"
#define PROFILE "/etc/profile.d/bootstrap.sh"

static const struct ud_argument *given(const struct ud_reading *reading,
                                       enum ud_bootstrap_flag flag)
{
    const struct ud_argument *value = reading->bootstrap.values[flag];
    return value && value->text.size > 0 ? value : NULL;
}

static bool is_fixed(const struct ud_argument *value)
{
    return value->known && !ud_is_late(value->text);
}

static void report(struct ud_reading *reading, enum ud_bootstrap_flag flag, const char *why,
                   const char *help)
{
    const char *message =
        ud_format(reading->cx->arena, "%s %s", ud_bootstrap_options[flag].flag, why);
    ud_tell(reading, given(reading, flag)->at, message, help);
}

static void carry_text(struct ud_reading *reading, enum ud_carried_kind kind,
                       const struct ud_argument *value)
{
    if (value && !is_fixed(value)) {
        ud_tell(reading, value->at,
                "the script works this out at boot, and the new node needs it before any "
                "script runs",
                "give it as the value that the manifest names, or write it there");
    } else if (value) {
        struct ud_node *node = ud_string_new(reading->cx->arena, value->text);
        ud_carry(reading, (struct ud_carried){.kind = kind, .value = node, .at = value->at});
    }
}

/* A template's ${bootstrap_extra_args} stands among the arguments as the name does. */
static bool may_be_name(const struct ud_reading *reading, const struct ud_argument *argument)
{
    ud_str text = ud_unmarked(reading->cx->arena, reading->migration, argument->text);
    bool spelt = !ud_is_one_mark(argument->text) && !ud_is_late(argument->text);
    return text.size > 0 && !ud_str_starts(text, "-") &&
           (spelt || ud_str_mentions(text, "name|Name|NAME") || !ud_str_mentions(text, MORE_FLAGS));
}

static void carry_positional(struct ud_reading *reading)
{
    bool named = false;
    bool after_flag = false;
    UD_EACH_AT (const struct ud_argument *, argument, reading->bootstrap.positional.list) {
        bool flag = ud_str_starts(argument->text, "-");
        if (!named && !after_flag && may_be_name(reading, argument)) {
            carry_text(reading, UD_CARRIED_NAME, argument);
            named = true;
        } else if (!is_fixed(argument) || ud_is_one_mark(argument->text)) {
            ud_tell(reading, argument->at,
                    "this may hold more flags for bootstrap.sh, which cannot be seen here",
                    "write them into the call and migrate again, or drop it if it is empty");
        } else if (argument->text.size > 0 && (flag || !after_flag)) {
            ud_tell(reading, argument->at, "bootstrap.sh ignored this argument, so it is left out",
                    "if it was meant to work, correct it and migrate again");
        }
        after_flag = flag && !ud_str_contains(argument->text, "=");
    }
}

static void carry_cluster(struct ud_reading *reading)
{
    const struct ud_argument *family = given(reading, UD_BOOTSTRAP_FAMILY);
    const struct ud_argument *cidr = given(reading, UD_BOOTSTRAP_IPV6_CIDR);
    if (!cidr && !(family && ud_str_is_nocase(family->text, "ipv6"))) {
        cidr = given(reading, UD_BOOTSTRAP_IPV4_CIDR);
    }
    carry_positional(reading);
    carry_text(reading, UD_CARRIED_ENDPOINT, given(reading, UD_BOOTSTRAP_ENDPOINT));
    carry_text(reading, UD_CARRIED_CA, given(reading, UD_BOOTSTRAP_CA));
    carry_text(reading, UD_CARRIED_CIDR, cidr);
    const struct ud_argument *outpost = given(reading, UD_BOOTSTRAP_OUTPOST);
    const struct ud_argument *id = given(reading, UD_BOOTSTRAP_CLUSTER_ID);
    if (outpost && ud_str_is(outpost->text, "true") && id && is_fixed(id)) {
        carry_text(reading, UD_CARRIED_OUTPOST_ID, id);
    } else if (outpost && !ud_str_is(outpost->text, "false")) {
        report(reading, UD_BOOTSTRAP_OUTPOST, "is carried only as true, with a fixed --cluster-id",
               "on AL2023, set spec.cluster.enableOutpost and spec.cluster.id");
    }
}

/* Given as the kubelet's flag, an address that is only known at boot is carried too. */
static void carry_dns(struct ud_reading *reading)
{
    const struct ud_argument *dns = given(reading, UD_BOOTSTRAP_DNS);
    if (dns) {
        struct ud_argument flag = *dns;
        flag.text = ud_str_of(ud_format(reading->cx->arena, "--cluster-dns=%s",
                                        ud_cstr(reading->cx->arena, dns->text)));
        ud_carry_kubelet_flags(reading, &flag);
    }
}

static bool sets_max_pods(const struct ud_migration *migration)
{
    UD_EACH_AT (const struct ud_carried *, setting, migration->settings) {
        if (ud_str_in(ud_str_of(setting->name), "maxPods|--max-pods")) {
            return true;
        }
    }
    return false;
}

/* Without a number from bootstrap.sh the kubelet kept its own, and the new systems give one. */
static void carry_max_pods(struct ud_reading *reading)
{
    const struct ud_argument *use = given(reading, UD_BOOTSTRAP_USE_MAX_PODS);
    if (!use || ud_str_is(use->text, "true") || sets_max_pods(reading->migration)) {
        return;
    }
    if (!is_fixed(use) || ud_has_mark(use->text)) {
        report(reading, UD_BOOTSTRAP_USE_MAX_PODS, "has no fixed value",
               "if it is false, set maxPods to 110, the kubelet's own default");
        return;
    }
    enum { KUBELET_DEFAULT = 110 };
    ud_carry_field(reading, "maxPods", ud_int_new(reading->cx->arena, KUBELET_DEFAULT), use->at,
                   true);
}

static void carry_disks(struct ud_reading *reading)
{
    const struct ud_argument *disks = given(reading, UD_BOOTSTRAP_DISKS);
    if (disks && ud_str_in(disks->text, "raid0|raid10|mount")) {
        carry_text(reading, UD_CARRIED_LOCAL_DISKS, disks);
    } else if (disks && !ud_str_is(disks->text, "none")) {
        report(reading, UD_BOOTSTRAP_DISKS, "is carried only as raid0, raid10 or mount",
               "on AL2023, set spec.instance.localStorage.strategy");
    }
}

/* The flags that become no setting. --aws-api-retry-attempts is always needless, as nothing asks
 * EKS for the cluster any more. */
static const struct {
    enum ud_bootstrap_flag flag;
    const char *needless; /* with this value; or NULL */
    const char *why;
    const char *help;
} untranslated[] = {
    {UD_BOOTSTRAP_RUNTIME, "containerd", "is gone: containerd is the only runtime",
     "remove whatever uses Docker's socket on these nodes"},
    {UD_BOOTSTRAP_DOCKER_JSON, NULL, "is for Docker, which the new node does not have",
     "give containerd the same settings; for a mirror, use the template registry-mirror"},
    {UD_BOOTSTRAP_DOCKER_BRIDGE, "false", "is for Docker, which the new node does not have",
     "run builds that used the node's Docker in a pod of their own"},
    {UD_BOOTSTRAP_CONTAINERD_FILE, NULL, "names a whole config, and the new node writes its own",
     "put what it changes under spec.containerd.config, or settings.container-runtime"},
    {UD_BOOTSTRAP_BPF, "true", "is gone: systemd always mounts the BPF file system",
     "check that nothing needs it to be absent"},
    {UD_BOOTSTRAP_PAUSE_ACCOUNT, NULL, "is gone: the pause image is part of the new image",
     "do without it"},
    {UD_BOOTSTRAP_PAUSE_VERSION, NULL, "is gone: the pause image is part of the new image",
     "do without it"},
};

void ud_carry_bootstrap(struct ud_reading *reading)
{
    if (reading->call) {
        carry_cluster(reading);
    }
    carry_dns(reading);
    carry_disks(reading);
    if (given(reading, UD_BOOTSTRAP_KUBELET)) {
        ud_carry_kubelet_flags(reading, given(reading, UD_BOOTSTRAP_KUBELET));
    }
    carry_max_pods(reading);
    for (size_t i = 0; i < UD_COUNT(untranslated); i++) {
        const struct ud_argument *value = given(reading, untranslated[i].flag);
        if (value && !ud_str_is(value->text, untranslated[i].needless)) {
            report(reading, untranslated[i].flag, untranslated[i].why, untranslated[i].help);
        }
    }
}

/* False, with nothing taken, if the text does more than give bootstrap.sh's variables fixed values.
 */
static bool read_profile(struct ud_reading *reading, const struct ud_act *write)
{
    struct ud_arena *arena = reading->cx->arena;
    struct ud_source *source = ud_source_slice(
        arena, write->call->source, write->heredoc->body.start, write->heredoc->body.end);
    struct ud_shell shell = ud_shell_read(ud_quiet(reading->cx), source, UD_SH_COMMANDS);
    struct ud_variables variables = ud_shell_expand(arena, &shell, false);
    struct ud_bootstrap bootstrap = reading->bootstrap;
    UD_EACH_AT (const struct ud_shell_command *, command, shell.commands) {
        if (!ud_str_is(command->words[0].text, "export")) {
            return false;
        }
    }
    UD_EACH_AT (const struct ud_setting *, setting, variables.settings) {
        if (!setting->value.known || !ud_str_in(setting->name, UD_BOOTSTRAP_VARIABLES) ||
            ud_str_ends(setting->name, "CIDR")) {
            return false;
        }
        struct ud_argument *value = UD_NEW(arena, struct ud_argument);
        *value =
            (struct ud_argument){setting->value.text, true, ud_at(source, setting->value.start)};
        ptrdiff_t flag = ud_option_of_variable(setting->name) - ud_bootstrap_options;
        if (!reading->bootstrap.values[flag]) {
            bootstrap.values[flag] = value;
        }
    }
    reading->bootstrap = bootstrap;
    return true;
}

/* In a managed node group, the usual way to reach EKS's call is to have bootstrap.sh source a file.
 */
static void find_profile(struct ud_reading *reading, struct ud_statements *statements)
{
    struct ud_statement *writer = NULL;
    const struct ud_act *write = NULL;
    UD_EACH_AT (struct ud_statement *, statement, statements->list) {
        UD_EACH_AT (const struct ud_act *, act, statement->acts) {
            if (act->heredoc && ud_str_is(act->path, PROFILE) &&
                ud_statement_is_only(statement, "cat|tee")) {
                writer = statement;
                write = act;
            } else if (write && act->kind == UD_ACT_EDITS &&
                       ud_str_is(act->path, UD_BOOTSTRAP_SH) &&
                       ud_call_mentions(act->call, PROFILE) &&
                       ud_statement_is_only(statement, "sed") && read_profile(reading, write)) {
                writer->fate = statement->fate = UD_GONE;
            }
        }
    }
}

/* A template may spell the flag of the CIDR with its family: --service-${family}-cidr. */
static struct ud_call with_plain_flags(struct ud_arena *arena, struct ud_call call)
{
    struct ud_shell_word *words = UD_NEW_ARRAY(arena, struct ud_shell_word, call.count);
    for (size_t i = 0; i < call.count; i++) {
        words[i] = call.words[i];
        if (ud_str_starts(words[i].text, "--service-" UD_MARK_OPEN) &&
            ud_str_ends(words[i].text, UD_MARK_CLOSE "-cidr")) {
            words[i].text = UD_STR("--service-ipv4-cidr");
        }
    }
    call.words = words;
    return call;
}

static void report_repeats(struct ud_reading *reading, const struct ud_call *call)
{
    struct ud_table seen = {0};
    for (size_t i = 1; i < call->count; i++) {
        ud_str word = call->words[i].text;
        size_t earlier = ud_table_put(reading->cx->arena, &seen, word, i);
        if (earlier != UD_NOT_FOUND && ud_str_starts(word, "--")) {
            ud_tell(reading, ud_at(call->source, call->words[earlier].start),
                    "bootstrap.sh ignored this flag, as it is given again, so it is left out",
                    "if both were meant, join their values and migrate again");
        }
    }
}

void ud_find_bootstrap(struct ud_reading *reading)
{
    UD_EACH_AT (const struct ud_act *, act, reading->deeds.acts.list) {
        if (!ud_runs_bootstrap(act)) {
            continue;
        }
        if (reading->call) {
            ud_tell(reading, act->at, "only the first call of bootstrap.sh is migrated",
                    "give the nodes that took this call a group or a manifest of their own");
            continue;
        }
        reading->call = act->call;
        struct ud_call call = with_plain_flags(reading->cx->arena, *act->call);
        reading->bootstrap = ud_read_bootstrap_call(ud_quiet(reading->cx), &call);
        report_repeats(reading, &call);
        if (!call.certain) {
            ud_tell(reading, act->at,
                    "a test decided whether this call ran, and its settings now always hold",
                    "check that every node of this layout should join with them");
        }
    }
    UD_EACH_AT (struct ud_statements *, statements, reading->scripts) {
        if (reading->call && reading->call->script == statements->script) {
            reading->caller = statements;
        }
        find_profile(reading, statements);
    }
}
