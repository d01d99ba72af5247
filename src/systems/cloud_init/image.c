#include "systems/cloud_init/image.h"

#include "systems/cloud_init/config/loose.h"
#include "systems/cloud_init/pieces.h"

/* The modules that some image leaves out, and the keys that only they read. */
static const struct module {
    const char *name;
    const char *keys;
    const char *help;
} modules[] = {
    {"package_update_upgrade_install",
     "packages|package_update|package_upgrade|package_reboot_if_required|apt_update|apt_upgrade|"
     "apt_reboot_if_required",
     "call yum in runcmd or a script, such as \"yum install -y NAME\""},
    {"resolv_conf", "manage_resolv_conf|resolv_conf",
     "write a file under /etc/systemd/resolved.conf.d, or set the network's DHCP options"},
    {"apt_configure",
     "apt|apt_sources|apt_mirror|apt_proxy|apt_http_proxy|apt_https_proxy|apt_ftp_proxy",
     "write yum_repos, or a file under /etc/yum.repos.d"},
    {"apt_pipelining", "apt_pipelining", NULL},
    {"apk_configure", "apk_repos", NULL},
    {"byobu", "byobu_by_default", NULL},
    {"fan", "fan", NULL},
    {"grub_dpkg", "grub_dpkg|grub-dpkg", NULL},
    {"landscape", "landscape", NULL},
    {"lxd", "lxd", NULL},
    {"rh_subscription", "rh_subscription", NULL},
    {"snap", "snap", NULL},
    {"spacewalk", "spacewalk", NULL},
    {"ubuntu_advantage", "ubuntu_advantage", NULL},
    {"ubuntu_drivers", "drivers", NULL},
    {"zypper_add_repo", "zypper", NULL},
};

enum { SCRIPT_HANDLERS_SINCE = 2201 };

/* What cloud-init has learnt to read since 19.3, by the first tag whose source names it. */
static const struct addition {
    const char *path;
    unsigned release;
    const char *help;
    /* The deprecated fields that do its job in earlier releases. */
    const char *replaces;
} additions[] = {
    {"chef.chef_license", 2003, NULL, NULL},
    {"ssh_keys.ecdsa_certificate", 2004, NULL, NULL},
    {"ssh_keys.ed25519_certificate", 2004, NULL, NULL},
    {"ssh_keys.rsa_certificate", 2004, NULL, NULL},
    {"ssh.emit_keys_to_console", 2101, NULL, NULL},
    {"prefer_fqdn_over_hostname", 2102, NULL, NULL},
    {"puppet.exec", 2103, NULL, NULL},
    {"puppet.install_type", 2103, NULL, NULL},
    {"puppet.start_service", 2104, NULL, NULL},
    {"ssh_quiet_keygen", 2104, NULL, NULL},
    {"write_files[].defer", 2104,
     "the file is written before any user is made; set its owner with chown in runcmd", NULL},
    {"ca_certs", 2201, "write ca-certs", "ca-certs|ca-certs.remove-defaults"},
    {"ca-certs.remove_defaults", 2201, "write remove-defaults", NULL},
    {"keyboard", 2201, NULL, NULL},
    {"ansible", 2203, NULL, NULL},
    {"autoinstall", 2203, NULL, NULL},
    {"chpasswd.users", 2203, "no password is set; write chpasswd.list, with lines of name:password",
     "chpasswd.list"},
    {"wireguard", 2203, NULL, NULL},
    {"ntp.allow", 2302, NULL, NULL},
    {"ntp.peers", 2302, NULL, NULL},
    {"rsyslog.check_exe", 2303, NULL, NULL},
    {"rsyslog.install_rsyslog", 2303, NULL, NULL},
    {"rsyslog.packages", 2303, NULL, NULL},
    {"user.doas", 2303, "write sudo", NULL},
    {"users[].doas", 2303, "write sudo", NULL},
    {"create_hostname_file", 2304, NULL, NULL},
    {"ubuntu_pro", 2401, NULL, NULL},
    {"write_files[].source", 2403,
     "the file gets only its content, or is empty; fetch it with curl in runcmd", NULL},
    {"chef.config_path", 2501, NULL, NULL},
    {"rpi", 2502, NULL, NULL},
};

/* A name that a colon follows is a key. cloud-init takes "-" in a module's name for "_". */
static bool lists_module(ud_str text, const char *name)
{
    size_t size = strlen(name);
    for (size_t at = 0; (at = ud_str_find_char(text, at, name[0])) != UD_NOT_FOUND; at++) {
        size_t same = 0;
        while (same < size && (ud_str_at(text, at + same) == name[same] ||
                               (name[same] == '_' && ud_str_at(text, at + same) == '-'))) {
            same++;
        }
        ud_str rest = ud_str_from(text, at + size);
        if (same == size && !ud_is_alpha(ud_str_at(text, at - 1)) &&
            !ud_str_starts_any(rest, ":|\":")) {
            return true;
        }
    }
    return false;
}

/* User data can give its own list of modules, or edit the image's before it is read. */
static bool may_turn_on(const struct ud_document *document, const struct module *module)
{
    UD_EACH (const struct ud_part *, part, document->parts) {
        ud_str text = part->source->text;
        if (ud_str_mentions(text, "_modules|cloud.cfg") && lists_module(text, module->name)) {
            return true;
        }
    }
    return false;
}

/* The module that would read `key`, if the image does not run it; else NULL. */
static const struct module *missing_module(const struct ud_image *image,
                                           const struct ud_document *document, ud_str key)
{
    const struct module *module = UD_ROW_NAMED(modules, keys, key);
    if (!module || !ud_str_in(ud_str_of(module->name), image->modules_off) ||
        may_turn_on(document, module)) {
        return NULL;
    }
    return module;
}

static bool lacks(const struct ud_image *image, const struct addition *addition)
{
    return addition && image->release < addition->release;
}

bool ud_image_reads(const struct ud_image *image, const struct ud_document *document, ud_str path)
{
    return !image || (!lacks(image, UD_ROW_NAMED(additions, path, path)) &&
                      !missing_module(image, document, path));
}

bool ud_image_needs(const struct ud_image *image, const struct ud_visit *visit)
{
    return image &&
           lacks(image, UD_ROW_NAMED(additions, replaces, ud_str_of(ud_visit_path(visit))));
}

bool ud_image_handles(const struct ud_image *image, const struct ud_part_kind *kind)
{
    return !image || image->release >= SCRIPT_HANDLERS_SINCE ||
           !ud_kind_in(kind, UD_KINDS(&ud_kind_per_once, &ud_kind_per_boot, &ud_kind_per_instance));
}

static void report_newer(struct ud_cx *cx, const struct ud_image *image, struct ud_place at,
                         const char *what, unsigned release)
{
    ud_warning(cx, at, UD_CODE("newer-than-image"),
               "%s does nothing on %s: it needs cloud-init %u.%u, and the image has %u.%u", what,
               image->name, release / 100, release % 100, image->release / 100,
               image->release % 100);
}

static void check_kind(struct ud_cx *cx, const struct ud_image *image, const struct ud_part *part)
{
    if (!ud_image_handles(image, part->kind)) {
        report_newer(cx, image, part->type_at,
                     ud_format(cx->arena, "a part of the type %s", part->kind->type),
                     SCRIPT_HANDLERS_SINCE);
        ud_help(cx, "give it the type text/x-shellscript to run it once, or text/cloud-boothook to "
                    "run it early at every boot");
    }
}

/* Nothing is lost by ignoring null, or an empty list or map. */
static bool asks_for_nothing(const struct ud_node *value)
{
    return (value->kind & (UD_NULL | UD_LIST | UD_MAP)) && value->count == 0;
}

static bool is_false(const struct ud_node *value)
{
    return ud_node_is(value, UD_BOOL) && !ud_cloud_is_true(value);
}

/* `rest` is what is left of the addition's path at `map`. False is what earlier releases did, but
 * for the keys that turn something off. */
static void check_addition(struct ud_cx *cx, const struct ud_image *image,
                           const struct addition *addition, const struct ud_node *map, ud_str rest)
{
    ud_str key;
    ud_str_split(&key, &rest, '.');
    const struct ud_entry *entry = ud_map_find(map, ud_str_before(key, '['));
    if (!entry || asks_for_nothing(entry->value)) {
        return;
    }
    if (ud_str_ends(key, "[]")) {
        UD_EACH_VALUE (item, ud_node_if(entry->value, UD_LIST)) {
            check_addition(cx, image, addition, item, rest);
        }
    } else if (rest.data) {
        check_addition(cx, image, addition, entry->value, rest);
    } else if (!is_false(entry->value) ||
               ud_str_in(key, "emit_keys_to_console|start_service|create_hostname_file")) {
        report_newer(cx, image, ud_node_place(entry->key), addition->path, addition->release);
        ud_help(cx, "%s", ud_or(addition->help, "remove it, or do its work in a script"));
    }
}

static void check_config(struct ud_cx *cx, const struct ud_image *image,
                         const struct ud_document *document, const struct ud_node *config)
{
    UD_EACH_ENTRY (entry, config) {
        const struct module *module = missing_module(image, document, entry->key->text);
        if (module && !asks_for_nothing(entry->value) && !is_false(entry->value)) {
            ud_warning(cx, ud_node_place(entry->key), UD_CODE("module-off"),
                       "%s does nothing on %s, which does not run cloud-init's module %s",
                       entry->key->text.data, image->name, module->name);
            ud_help(cx, "%s", ud_or(module->help, "remove it, or do its work in a script"));
        }
    }
    for (size_t i = 0; i < UD_COUNT(additions); i++) {
        if (lacks(image, &additions[i])) {
            check_addition(cx, image, &additions[i], config, ud_str_of(additions[i].path));
        }
    }
}

void ud_cloud_init_check_image(struct ud_cx *cx, const struct ud_document *document,
                               const struct ud_image *image)
{
    if (!ud_image_is_certain(document)) {
        return;
    }
    struct ud_pieces pieces = ud_pieces_of(cx, document);
    UD_EACH_AT (const struct ud_piece *, piece, pieces.list) {
        const struct ud_part *config = ud_handled_config(ud_quiet(cx), piece->part);
        check_kind(cx, image, piece->part);
        if (config) {
            check_config(cx, image, document, ud_part_map(config));
        }
    }
}
