/* The users and groups of a merged cloud-config, and what depends on them. */
#include "systems/cloud_init/cloud_config.h"
#include "systems/cloud_init/config/loose.h"
#include "systems/cloud_init/scripts/commands.h"

/* Images come with these, so naming one under `users` or `groups` only changes it. */
#define STOCK_ACCOUNTS "root|adm|wheel|sudo|users|staff|nobody|www-data|daemon|ec2-user|opc"
/* cloud-init makes these at the first boot of a stock image, with no word in the user data. */
#define DEFAULT_USERS "ubuntu|debian|centos|fedora|rocky|almalinux|cloud-user|azureuser"

/* When an account is made. Files are written after the first, and deferred ones before the last. */
enum moment { BY_BOOT_COMMAND, BY_MODULE, BY_SCRIPT };

struct accounts {
    struct ud_arena *arena;
    struct ud_table moments;
    bool keeps_default;
};

static void add_name(struct accounts *accounts, ud_str name, enum moment moment)
{
    if (ud_table_get(&accounts->moments, name) > (size_t)moment) {
        ud_table_put(accounts->arena, &accounts->moments, name, moment);
    }
}

/* Text with commas, a list, or the keys of a map. */
static void add_names(struct accounts *accounts, const struct ud_node *names)
{
    ud_str rest = {0};
    if (ud_node_is(names, UD_STRING)) {
        rest = names->text;
    }
    for (ud_str name; ud_str_split(&name, &rest, ',');) {
        add_name(accounts, ud_str_trim(name), BY_MODULE);
    }
    UD_EACH_ENTRY (entry, names) {
        add_names(accounts, entry->key ? entry->key : entry->value);
    }
}

static void add_user(struct accounts *accounts, const struct ud_node *user)
{
    if (!ud_node_is(user, UD_MAP)) {
        add_names(accounts, user);
        accounts->keeps_default |= user && ud_node_holds_pending(user);
        return;
    }
    const struct ud_node *name = ud_map_get(user, "name");
    add_names(accounts, name);
    add_names(accounts, ud_map_get(user, "primary_group"));
    /* An entry without a name describes the default user. */
    accounts->keeps_default |= !name || name->pending;
}

static void add_users(struct accounts *accounts, const struct ud_node *config)
{
    const struct ud_node *users = ud_map_get(config, "users");
    UD_EACH_VALUE (user, ud_node_if(users, UD_LIST)) {
        add_user(accounts, user);
    }
    if (!ud_node_is(users, UD_LIST)) {
        add_names(accounts, users);
    }
    add_user(accounts, ud_map_get(config, "user"));
    accounts->keeps_default |= !users || users->pending || ud_map_get(config, "user") ||
                               ud_table_has(&accounts->moments, UD_STR("default"));
    add_names(accounts, ud_map_get(config, "groups"));
}

/* The one argument that is no option; empty if there are more, as in "adduser USER GROUP". */
static ud_str name_in(const struct ud_call *call)
{
    ud_str name = UD_STR("");
    for (size_t i = 1; i < call->count; i++) {
        ud_str word = call->words[i].text;
        if (ud_str_starts(word, "--")) {
            i += ud_str_in(word, "--comment|--gecos|--gid|--groups|--home|--home-dir|--ingroup|"
                                 "--password|--shell|--uid");
        } else if (ud_str_starts(word, "-")) {
            i += ud_is_one_of(word.data[word.size - 1], "bcdeGgKkpsu");
        } else if (name.size > 0) {
            return UD_STR("");
        } else {
            name = word;
        }
    }
    return name;
}

static void add_calls(struct accounts *accounts, const struct ud_commands *commands)
{
    UD_EACH_AT (const struct ud_call *, call, commands->calls) {
        if (!ud_str_in(call->name, "useradd|adduser|groupadd|addgroup")) {
            continue;
        }
        if (!call->script->early) {
            add_name(accounts, name_in(call), BY_SCRIPT);
            continue;
        }
        for (size_t k = 1; k < call->count; k++) {
            add_name(accounts, call->words[k].text, BY_BOOT_COMMAND);
        }
    }
}

/* When the later of the owner's user and group is made. */
static enum moment moment_of(const struct accounts *accounts, ud_str owner)
{
    size_t latest = BY_BOOT_COMMAND;
    for (ud_str name; ud_str_split(&name, &owner, ':');) {
        name = ud_str_trim(name);
        size_t moment = ud_table_get(&accounts->moments, name);
        if (moment == UD_NOT_FOUND && accounts->keeps_default && ud_str_in(name, DEFAULT_USERS)) {
            moment = BY_MODULE;
        }
        if (moment != UD_NOT_FOUND && name.size > 0 && !ud_str_in(name, STOCK_ACCOUNTS)) {
            latest = ud_max(latest, moment);
        }
    }
    return (enum moment)latest;
}

static void check_owner(struct ud_cx *cx, const struct accounts *accounts,
                        const struct ud_node *file)
{
    const struct ud_node *owner = ud_map_get(file, "owner");
    const struct ud_node *defer = ud_map_get(file, "defer");
    if (!ud_node_is(owner, UD_STRING) || (defer && defer->pending)) {
        return;
    }
    enum moment made = moment_of(accounts, owner->text);
    if (made == BY_BOOT_COMMAND || (made == BY_MODULE && ud_cloud_is_true(defer))) {
        return;
    }
    ud_warning(cx, ud_node_place(owner), UD_CODE("owner-not-yet"),
               "this owner is made after the file is written; unless the image has it, cloud-init "
               "fails here and writes no further file");
    if (made == BY_MODULE) {
        ud_help(cx, "add \"defer: true\", or set the owner with chown in runcmd");
    } else {
        ud_help(cx, "remove \"owner\", and run chown after the command that makes the account");
    }
}

/* The top-level keys go to the default user, and to root with a command that refuses the login. */
static void check_keys(struct ud_cx *cx, const struct ud_node *config)
{
    const struct ud_entry *keys = ud_map_find(config, UD_STR("ssh_authorized_keys"));
    const struct ud_node *disable_root = ud_map_get(config, "disable_root");
    if (!keys || keys->value->count == 0 || (disable_root && !ud_cloud_is_true(disable_root)) ||
        ud_map_get(config, "disable_root_opts")) {
        return;
    }
    ud_warning(
        cx, ud_node_place(keys->key), UD_CODE("no-default-user"),
        "these keys are for the default user, who is not made, as \"users\" lacks \"default\"");
    ud_help(cx, "add \"- default\" to users, or move the keys into the entry of a user");
}

static void check_logins(struct ud_cx *cx, const struct ud_node *config)
{
    ud_str keys = UD_STR("password|ssh_import_id");
    for (ud_str key; ud_str_split(&key, &keys, '|');) {
        const struct ud_entry *login = ud_map_find(config, key);
        if (login && login->value->kind != UD_NULL &&
            login->value->count + login->value->text.size > 0) {
            ud_warning(cx, ud_node_place(login->key), UD_CODE("no-default-user"),
                       "this is for the default user, who is not made, as \"users\" lacks "
                       "\"default\"");
            ud_help(cx, "add \"- default\" to users, or set it in the entry of a user");
        }
    }
}

/* Many a package makes an account of its own name, just before the deferred files. */
static void add_packages(struct accounts *accounts, const struct ud_node *packages)
{
    static const char *const other_names[][2] = {
        {"docker.io", "docker"}, {"docker-ce", "docker"},   {"postgresql", "postgres"},
        {"httpd", "apache"},     {"mysql-server", "mysql"}, {"mariadb-server", "mysql"},
        {"bind9", "bind"},       {"redis-server", "redis"},
    };
    add_names(accounts, packages);
    for (size_t i = 0; i < UD_COUNT(other_names); i++) {
        if (ud_table_has(&accounts->moments, ud_str_of(other_names[i][0]))) {
            add_name(accounts, ud_str_of(other_names[i][1]), BY_MODULE);
        }
    }
}

void ud_check_accounts(struct ud_cx *cx, const struct ud_document *document,
                       const struct ud_node *config)
{
    struct accounts accounts = {.arena = cx->arena};
    add_users(&accounts, config);
    /* A part with a merge rule may add to the users of one that is not here. */
    if (!accounts.keeps_default &&
        (!document->fragment || !ud_document_may_name(document, "merge_how|merge_type"))) {
        check_keys(cx, config);
        check_logins(cx, config);
    }
    const struct ud_node *files = ud_cloud_list(config, "write_files");
    if (!files) {
        return;
    }
    add_packages(&accounts, ud_map_get(config, "packages"));
    UD_EACH (struct ud_part *, part, document->parts) {
        add_calls(&accounts, ud_part_commands(cx, part));
    }
    UD_EACH_VALUE (file, files) {
        check_owner(cx, &accounts, file);
    }
}
