#include "systems/cloud_init/cloud_config.h"

#include "finding/suggest.h"
#include "launchers/launchers.h"
#include "systems/cloud_init/config/merge_rule.h"
#include "systems/cloud_init/config/rules.h"
#include "systems/cloud_init/image.h"

/* Where a part is read. */
struct setting {
    const struct ud_image *image; /* NULL: it may be a stock cloud-init */
    const char *own_keys;         /* of the image, or NULL */
    const struct ud_part *part;   /* the cloud-config that is being checked */
};

/* A key in an item of `packages` names a package manager, and one that a release adds will take a
 * list. */
static bool is_package_with_colon(const struct ud_visit *visit)
{
    const struct ud_visit *list = visit->parent->parent;
    if (visit->parent->key || !list || !list->key || !ud_str_is(list->key->text, "packages") ||
        visit->node->kind == UD_LIST || visit->node->pending == UD_PENDING_ANY) {
        return false;
    }
    ud_error(visit->cx, ud_node_place(visit->key), UD_CODE("wrong-type"),
             "a colon makes %s a map, which is not the name of a package",
             ud_visit_path(visit->parent));
    ud_help(visit->cx, "for a version, write [name, \"version\"]");
    return true;
}

static bool is_user(const struct ud_visit *map)
{
    const struct ud_visit *top = map->key ? map : map->parent;
    return !top->parent->parent && ud_str_in(top->key->text, "user|users");
}

/* cloud-init turns every "-" in a user's key into "_". */
static bool is_user_key_with_hyphen(const struct ud_visit *visit)
{
    if (!is_user(visit->parent) || ud_str_contains(visit->key->text, ".")) {
        return false;
    }
    struct ud_buf key = {.arena = visit->cx->arena};
    ud_str rest = visit->key->text;
    for (ud_str word; ud_str_split(&word, &rest, '-');) {
        ud_buf_add(&key, word);
        ud_buf_puts(&key, ud_text_if(rest.data, "_"));
    }
    const struct ud_field *row = ud_schema_row_at(visit->parent->field->fields, ud_buf_str(&key));
    if (!row) {
        return false;
    }
    ud_report_unknown_key(visit, UD_WARNING);
    ud_help(visit->cx, "cloud-init reads it, but its schema wants \"_\" for each \"-\"");
    ud_schema_check_as(visit, row);
    return true;
}

/* Some top-level keys are real somewhere, though not in cloud-init's schema for user data. */
static bool explain_key(const struct ud_visit *visit)
{
    const struct setting *setting = visit->user;
    ud_str key = visit->key->text;
    if (visit->parent->parent) {
        return is_package_with_colon(visit) || is_user_key_with_hyphen(visit);
    }
    if (setting->own_keys && ud_str_in(key, setting->own_keys)) {
        return true;
    }
    if (ud_str_in(key, "repo_update|repo_upgrade")) {
        ud_report_unknown_key(visit, UD_WARNING);
        ud_help(visit->cx, "only Amazon Linux reads it, so name that target; elsewhere write "
                           "package_update or package_upgrade");
        return true;
    }
    if (ud_str_in(key, "network|datasource_list")) {
        ud_report_unknown_key(visit, UD_WARNING);
        ud_help(visit->cx, "cloud-init settles this before it reads user data; set it in the "
                           "image, under /etc/cloud/cloud.cfg.d, or in the cloud's network-config");
        return true;
    }
    return false;
}

/* Under a merge rule a part can add keys to an earlier part's map, though not to a list's item. */
static bool may_add_to_earlier(const struct ud_visit *map, const struct ud_part *part)
{
    for (; map->parent; map = map->parent) {
        if (!map->key) {
            return false;
        }
    }
    return part->merge_type || ud_map_get(map->node, "merge_how") ||
           ud_map_get(map->node, "merge_type");
}

static bool tolerates(const struct ud_visit *visit, unsigned wanted)
{
    const struct setting *setting = visit->user;
    return ud_cloud_tolerates(visit, wanted) ||
           (!visit->node && may_add_to_earlier(visit->parent, setting->part));
}

static bool still_needs(const struct ud_visit *visit)
{
    const struct setting *setting = visit->user;
    return ud_image_needs(setting->image, visit);
}

/* Mostly what Ansible, Ignition, useradd and mount call the same things. */
static const char misnomers[] =
    "permissions=mode|perms|chmod owner=user|group|chown path=dest|destination|file|filename|name "
    "content=data|text|body name=username|user|login homedir=home passwd=password gecos=comment "
    "ssh_authorized_keys=ssh_keys|ssh_key|keys|public_key|public_keys|ssh_public_keys "
    "filesystem=fstype|fs_type|fs|type|format runcmd=run|commands|run_commands write_files=files "
    "ssh_pwauth=ssh_password_auth|password_authentication";

/* Releases and distributions add keys, so only a slip of the pen or of indentation is certain. */
static const struct ud_policy policy = {
    .reader = "cloud-init",
    .near = 2,
    .misplaced_is_error = true,
    .many_sections = true,
    .misnomers = misnomers,
    .unknown_key = explain_key,
    .tolerates = tolerates,
    .still_needs = still_needs,
};

static const struct ud_field cloud_config = {"the cloud-config", UD_MAP,
                                             .fields = ud_cloud_config_fields, .policy = &policy};

static void check_cloud_config(struct ud_cx *cx, const struct ud_part *part,
                               struct setting *setting)
{
    const struct ud_node *body = ud_part_map(part);
    /* What is marked as something else has a finding about its type. */
    const struct ud_part_kind *marked = ud_kind_of_text(part->source->text);
    if ((marked->claims && ud_map_get(body, "apiVersion")) ||
        (marked == &ud_kind_script && !body)) {
        return;
    }
    ud_python_load(cx, part, UD_MAP);
    if (body) {
        setting->part = part;
        ud_schema_check(cx, &cloud_config, body, setting);
    }
    ud_merge_rule_read(cx, part, body);
}

/* An entry with neither type nor marker may be any text, so its syntax is not held against it. */
static bool check_assumed_entry(struct ud_cx *cx, const struct ud_part *entry)
{
    if (ud_part_map(ud_parsed_copy(cx, entry))) {
        return true;
    }
    ud_warning(cx, entry->type_at, UD_CODE("skipped-entry"),
               "cloud-init takes this entry for a cloud-config, and drops it as it is none");
    ud_help(cx, "give the entry a type, or start a script with a #! line");
    return false;
}

/* False if no handler gets the entry. */
static bool check_entry_type(struct ud_cx *cx, const struct ud_piece *piece)
{
    const struct ud_part *entry = piece->part;
    const struct ud_part_kind *kind = entry->kind;
    if (piece->assumed) {
        return check_assumed_entry(cx, entry);
    }
    /* These are read before archives are opened. */
    if (ud_kind_has(kind, UD_TRAIT_FILLS_CONFIG_SLOT) || kind == &ud_kind_archive ||
        ud_is_include(kind)) {
        ud_error(cx, entry->type_at, UD_CODE("skipped-entry"), "nothing reads %s inside an archive",
                 kind->name);
        ud_help(cx, "make it a part of its own");
        return false;
    }
    const char *near = kind == &ud_kind_unknown ? ud_nearest_type(entry->type) : NULL;
    if (!entry->deferred && (near || kind == &ud_kind_plain)) {
        ud_warning(cx, entry->type_at, UD_CODE("skipped-entry"),
                   "cloud-init skips an entry of this type, whatever its first line says");
        ud_help(cx, "write a type such as %s, or none", ud_or(near, "text/x-shellscript"));
        return false;
    }
    return kind != &ud_kind_unknown && ud_kind_in(kind, ud_cloud_init_kinds);
}

static void check_content(struct ud_cx *cx, const struct ud_part *part, struct setting *setting);

static void check_archive(struct ud_cx *cx, const struct ud_part *archive, struct setting *setting)
{
    struct ud_pieces entries = {0};
    ud_archive_open(cx, archive, &entries);
    UD_EACH_AT (const struct ud_piece *, entry, entries.list) {
        if (check_entry_type(cx, entry)) {
            ud_part_parse(cx, entry->part);
            check_content(cx, entry->part, setting);
            ud_check_script(cx, entry->part, setting->image);
        }
    }
}

/* A cloud-config, archive or patch in depth, and the merge type and name of every kind. */
static void check_content(struct ud_cx *cx, const struct ud_part *part, struct setting *setting)
{
    ud_check_script_name(cx, part);
    if (part->deferred) {
        ud_merge_rule_read(cx, part, NULL);
        return;
    }
    ud_check_jinja(cx, part);
    const struct ud_part *config = ud_handled_config(cx, part);
    if (config) {
        check_cloud_config(cx, config, setting);
        return;
    }
    if (part->kind == &ud_kind_archive) {
        check_archive(cx, part, setting);
    } else if (part->kind == &ud_kind_jsonp && part->tree && part->tree->ok) {
        ud_jsonp_read(cx, part);
    }
    ud_merge_rule_read(cx, part, NULL);
}

void ud_cloud_init_check_part(struct ud_cx *cx, const struct ud_document *document,
                              struct ud_part *part, const struct ud_image *image)
{
    struct setting setting = {.own_keys = image ? image->own_keys : NULL};
    if (ud_image_is_certain(document)) {
        setting.image = image;
    }
    check_content(cx, part, &setting);
    ud_check_script(cx, part, image);
    /* Plain text is also the finished form for Karpenter, where this file would be misread. */
    if (document->lone_file && document->via == &ud_via_karpenter &&
        ud_kind_of_marker(part->source->text) == &ud_kind_cloud_config) {
        ud_report_bare_cloud_config(cx, document->at);
    }
}

void ud_cloud_init_check_parts(struct ud_cx *cx, const struct ud_document *document)
{
    ud_check_unhandled_parts(cx, document);
    struct ud_pieces pieces = ud_pieces_of(cx, document);
    if (document->fragment) {
        ud_check_accounts(cx, document, ud_merge_pieces(ud_quiet(cx), &pieces, true));
        return;
    }
    const struct ud_node *config = ud_merge_pieces(cx, &pieces, true);
    ud_check_script_order(cx, &pieces, config);
    ud_check_accounts(cx, document, config);
}

static struct ud_merged_config merge(struct ud_cx *cx, const struct ud_document *document)
{
    return (struct ud_merged_config){.config = ud_merge_cloud_configs(cx, document)};
}

const struct ud_merge ud_cloud_config_merge = {
    .name = "cloud-config",
    .field = "cloud_config",
    .root = "",
    .kinds = UD_KINDS(&ud_kind_cloud_config, &ud_kind_archive, &ud_kind_jsonp, &ud_kind_jinja),
    .run = merge,
};

static bool starts_with_near_marker(ud_str text)
{
    ud_str line = ud_str_trim(ud_first_line(text));
    struct ud_guess guess = {.word = ud_str_from(line, ud_skip_set(line, 0, "# "))};
    ud_guess_offer(&guess, UD_STR("cloud-config"));
    return guess.best.data != NULL;
}

/* For cloud-config, against it, or 0 for a key that many other formats have too. */
static int vote(ud_str key)
{
    if (ud_str_in(key, "version|user|password|output|groups|migrate")) {
        return 0;
    }
    for (const struct ud_field *row = ud_cloud_config_fields; row->key; row++) {
        if (ud_str_is(key, row->key)) {
            return 2;
        }
    }
    return -1;
}

/* Looks at lines, not at a tree, so that a cloud-config with a syntax error is still one. */
static long votes_of_lines(ud_str text)
{
    long votes = 0;
    for (ud_str line; ud_str_next_line(&line, &text);) {
        if (line.size == 0 || ud_is_one_of(line.data[0], " \t\r#-.")) {
            continue;
        }
        size_t colon = ud_str_find_char(line, 0, ':');
        size_t quote = ud_is_one_of(line.data[0], "\"'");
        if (colon == UD_NOT_FOUND) {
            votes -= 2;
        } else {
            votes += vote(ud_str_slice(line, quote, colon - quote));
        }
    }
    return votes;
}

bool ud_looks_like_cloud_config(struct ud_cx *cx, struct ud_source *source)
{
    ud_str text = ud_str_trim_start(source->text);
    if (starts_with_near_marker(text)) {
        return true;
    }
    if (!ud_str_starts(text, "{")) {
        return votes_of_lines(text) > 0;
    }
    const struct ud_node *root =
        ud_tree_root(ud_kind_cloud_config.parse(ud_quiet(cx), source, false));
    long votes = 0;
    UD_EACH_ENTRY (entry, ud_node_if(root, UD_MAP)) {
        votes += vote(entry->key->text);
    }
    return votes > 0;
}
