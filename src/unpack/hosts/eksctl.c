/* The commands and settings of each node group of eksctl, laid out as eksctl writes them. */
#include "base/limits.h"
#include "launchers/launchers.h"
#include "mime/read.h"
#include "tree/toml/toml.h"
#include "unpack/hosts/objects.h"

/* Tables below this depth are written inline, as a header repeats every key above it. */
enum { DEEPEST_HEADER = 4 };

struct group {
    struct ud_arena *arena;
    const struct ud_node *node;
    /* The list preBootstrapCommands, or NULL. */
    const struct ud_node *commands;
    struct ud_hosted hosted;
};

static bool recognise(struct ud_cx *cx, ud_str text)
{
    if (!ud_str_contains(text, "eksctl.io/") || ud_kind_of_marker(text) != &ud_kind_unknown) {
        return false;
    }
    if (ud_str_starts(ud_str_trim_start(text), "{")) {
        return ud_str_starts(ud_node_text(ud_map_get(ud_host_peek(cx, text), "apiVersion")),
                             "eksctl.io/");
    }
    return ud_host_has_line(text, "apiVersion", "eksctl.io/") && !ud_mime_starts(cx->arena, text);
}

/* The pre-bootstrap commands by their index, and then the override; NULL for what is no text. */
static const struct ud_node *command_at(const struct group *group, size_t index)
{
    if (index < ud_node_count(group->commands)) {
        return ud_node_if(ud_list_get(group->commands, index), UD_STRING);
    }
    return ud_node_if(ud_map_get(group->node, "overrideBootstrapCommand"), UD_STRING);
}

static struct ud_source *as_script(struct ud_arena *arena, const struct ud_node *command)
{
    struct ud_joined script = ud_joined_start(arena, ud_node_place(command));
    ud_buf_puts(&script.out, ud_text_if(!ud_str_starts(command->text, "#!"), "#!/bin/bash\n"));
    ud_joined_add(&script, ud_node_source(arena, command));
    return ud_joined_finish(&script);
}

/* Each command is a part. Where the image has a config of its own, the override is that config. */
static void add_parts(struct group *group)
{
    struct ud_hosted *hosted = &group->hosted;
    const struct ud_part_kind *config = ud_target_config_kind(hosted->target);
    size_t last = ud_node_count(group->commands);
    /* One part too many is enough to be refused. */
    for (size_t i = 0; i <= last && hosted->parts.count <= UD_MAX_PARTS; i++) {
        const struct ud_node *command = command_at(group, i);
        if (!command) {
            continue;
        }
        struct ud_hosted_part part = {as_script(group->arena, command), NULL, NULL, NULL};
        if (i == last && config &&
            (!hosted->target_guessed || ud_kind_of_text(command->text) == config)) {
            part.source = ud_node_source(group->arena, command);
            part.type = config->type;
        }
        UD_PUSH(group->arena, hosted->parts, part);
    }
    if (!config && hosted->launcher == &ud_via_self) {
        /* The commands then travel as runcmd, in gzip. */
        hosted->compressed = true;
        hosted->waived = "non-ascii";
    }
}

static void join_commands(struct group *group)
{
    struct ud_joined script = ud_joined_start(group->arena, group->hosted.at);
    bool any = false;
    ud_buf_puts(&script.out, "<powershell>\n");
    for (size_t i = 0; i <= ud_node_count(group->commands); i++) {
        const struct ud_node *command = command_at(group, i);
        if (command) {
            ud_joined_add(&script, ud_node_source(group->arena, command));
            ud_buf_putc(&script.out, '\n');
            any = true;
        }
    }
    ud_buf_puts(&script.out, "</powershell>\n");
    if (any) {
        group->hosted.source = ud_joined_finish(&script);
    }
}

static void write_key(struct ud_joined *toml, const struct ud_node *key)
{
    ud_joined_mark(toml, ud_node_place(key), 0);
    if (ud_is_made_of(key->text, UD_NAME_LETTERS "-", SIZE_MAX)) {
        ud_buf_add(&toml->out, key->text);
    } else {
        ud_toml_write_value(&toml->out, ud_string_new(toml->out.arena, key->text));
    }
}

/* `path` has the `depth` keys that lead to `map`. */
static void write_table(struct ud_joined *toml, const struct ud_node *map,
                        const struct ud_node **path, size_t depth)
{
    ud_joined_mark(toml, ud_node_place(path[depth - 1]), 0);
    for (size_t i = 0; i < depth; i++) {
        ud_buf_putc(&toml->out, i == 0 ? '[' : '.');
        write_key(toml, path[i]);
    }
    ud_buf_puts(&toml->out, "]\n");
    bool nests = depth < DEEPEST_HEADER;
    UD_EACH_ENTRY (entry, map) {
        struct ud_buf value = {.arena = toml->out.arena};
        if (!(nests && entry->value->kind == UD_MAP) && ud_toml_write_value(&value, entry->value)) {
            write_key(toml, entry->key);
            ud_buf_puts(&toml->out, " = ");
            ud_joined_mark(toml, ud_node_place(entry->value), 0);
            ud_buf_printf(&toml->out, "%s\n", ud_buf_str(&value).data);
        }
    }
    UD_EACH_ENTRY (entry, map) {
        if (nests && entry->value->kind == UD_MAP) {
            path[depth] = entry->key;
            write_table(toml, entry->value, path, depth + 1);
        }
    }
}

/* They stand under the name of the system. */
static void add_settings(struct group *group)
{
    const struct ud_node *own = ud_map_get(group->node, group->hosted.target->name);
    const struct ud_entry *settings = ud_map_find(own, UD_STR("settings"));
    if (settings && settings->value->kind == UD_MAP) {
        const struct ud_node *path[DEEPEST_HEADER] = {settings->key};
        struct ud_joined toml = ud_joined_start(group->arena, ud_node_place(settings->key));
        write_table(&toml, settings->value, path, 1);
        group->hosted.source = ud_joined_finish(&toml);
        /* Its spelling here is ours, not eksctl's. */
        group->hosted.waived = "eks-toml";
    }
}

static void choose_readers(struct group *group, bool managed)
{
    struct ud_hosted *hosted = &group->hosted;
    const struct ud_node *ami = ud_map_get(group->node, "ami");
    hosted->target = ud_target_of_family(ud_string_at(group->node, "amiFamily"));
    if (!hosted->target) {
        /* The default family depends on the releases of eksctl and Kubernetes. */
        hosted->target = ud_target_in_role(UD_ROLE_DEFAULT);
        hosted->target_guessed = true;
    }
    bool own_image = ud_node_is(ami, UD_STRING) && !ud_str_starts(ami->text, "auto");
    if (managed && !own_image && ud_target_launch(hosted->target, &ud_via_eks_managed)) {
        hosted->launcher = &ud_via_eks_managed;
    } else {
        /* eksctl adds the join. */
        hosted->launcher = &ud_via_self;
        hosted->fragment = true;
    }
}

static void add_groups(struct ud_cx *cx, struct ud_hosted_list *found, const struct ud_node *root,
                       const char *key, bool managed)
{
    const struct ud_node *list = ud_list_at(root, key);
    UD_EACH_ENTRY (item, list) {
        const char *name = ud_host_name(cx->arena, ud_map_get(item->value, "name"));
        const struct ud_node *commands = ud_list_at(item->value, "preBootstrapCommands");
        struct group group = {cx->arena, item->value, commands, {.name = name, .marked = true}};
        struct ud_hosted *hosted = &group.hosted;
        hosted->address = name ? ud_format(cx->arena, "%s/%s", key, name)
                               : ud_format(cx->arena, "%s[%zu]", key, item_index);
        hosted->at = ud_at(root->source, item->start);
        hosted->scope = (struct ud_span){item->start, item->end};
        hosted->source = ud_source_slice(cx->arena, root->source, item->start, item->start);
        hosted->kubernetes = ud_map_path(root, "metadata.version");
        choose_readers(&group, managed);
        if (ud_target_is_mime(hosted->target)) {
            add_parts(&group);
        } else if (!hosted->target->kinds[0]->parse) {
            join_commands(&group);
        } else {
            add_settings(&group);
        }
        if (hosted->parts.count > 0 || hosted->source->text.size > 0) {
            UD_PUSH(cx->arena, found->list, *hosted);
        }
    }
}

static bool find(struct ud_cx *cx, struct ud_source *file, struct ud_hosted_list *found)
{
    const struct ud_tree *tree = ud_host_parse(cx, file, UD_GO);
    add_groups(cx, found, ud_tree_root(tree), "nodeGroups", false);
    add_groups(cx, found, ud_tree_root(tree), "managedNodeGroups", true);
    return tree != NULL;
}

const struct ud_host ud_host_eksctl = {
    .name = "eksctl config", .words = "eksctl.io/", .recognise = recognise, .find = find};
