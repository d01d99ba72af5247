#include "systems/cloud_init/values/code_sites.h"

static void add_file(struct ud_cx *cx, struct ud_code_sites *sites, const struct ud_node *file)
{
    const struct ud_node *content = ud_map_get(file, "content");
    const struct ud_node *encoding = ud_map_get(file, "encoding");
    const struct ud_node *path = ud_map_get(file, "path");
    if (!content || content->pending != UD_PENDING_TEXT ||
        (ud_node_is(encoding, UD_STRING) &&
         ud_str_in_nocase(ud_str_trim(encoding->text),
                          "b64|base64|gz|gzip|gz+b64|gz+base64|gzip+b64|gzip+base64"))) {
        return;
    }
    const struct ud_code_site *site = ud_code_site_of_file(cx, ud_node_text(path), content->text);
    if (site) {
        ud_code_site_add(cx->arena, sites, content, *site);
    }
}

/* The word that the program at `program` runs because of -c, or NULL. */
static const struct ud_node *code_after(const struct ud_node *command, size_t program)
{
    /* Unlike an interpreter, these take a user's name among their options. */
    bool takes_user =
        ud_str_in(ud_program_name(command->entries[program].value->text), "su|runuser");
    bool runs_text = false;
    for (size_t i = program + 1; i < command->count; i++) {
        ud_str word = command->entries[i].value->text;
        if (ud_str_starts(word, "--")) {
            runs_text |= ud_str_is(word, "--command");
            i += ud_str_in(word, "--rcfile|--init-file");
        } else if (ud_is_one_of(ud_str_at(word, 0), "-+")) {
            runs_text |= ud_str_contains(word, "c");
            i += ud_str_any_in(word, "oO");
        } else if (runs_text) {
            return command->entries[i].value;
        } else if (!takes_user) {
            break;
        }
    }
    return NULL;
}

/* The program may stand behind sudo, env, timeout and the like. */
static void add_words(struct ud_cx *cx, struct ud_code_sites *sites, const struct ud_node *command)
{
    UD_EACH_VALUE (word, ud_node_if(command, UD_LIST)) {
        ud_str name = ud_program_name(word->text);
        bool shell = ud_str_in(name, "sh|bash|dash|su|runuser");
        if (!shell && !ud_program_is_python(name)) {
            continue;
        }
        const struct ud_node *code = code_after(command, word_index);
        if (code) {
            if (code->pending == UD_PENDING_TEXT) {
                ud_code_site_add(cx->arena, sites, code, shell ? ud_in_shell : ud_in_python);
            }
            return;
        }
    }
}

static void add_commands(struct ud_cx *cx, struct ud_code_sites *sites, const struct ud_node *list)
{
    static const struct ud_code_site quoted = {.language = &ud_language_shell, .command = true};
    /* With |json and the like, a value is the whole item, and is not quoted for the shell. */
    static const struct ud_code_site whole = {
        .language = &ud_language_text, .pasted = true, .command = true};
    if (!list) {
        return;
    }
    ud_code_site_add(cx->arena, sites, list, whole);
    ud_check_joined_commands(cx, list);
    UD_EACH_VALUE (item, list) {
        if (item->pending == UD_PENDING_TEXT) {
            ud_code_site_add(cx->arena, sites, item, quoted);
        } else if (item->pending) {
            ud_code_site_add(cx->arena, sites, item, whole);
        }
        add_words(cx, sites, item);
    }
}

void ud_find_cloud_config_code(struct ud_cx *cx, struct ud_code_sites *sites,
                               const struct ud_node *map)
{
    add_commands(cx, sites, ud_cloud_list(map, "runcmd"));
    add_commands(cx, sites, ud_cloud_list(map, "bootcmd"));
    UD_EACH_VALUE (file, ud_cloud_list(map, "write_files")) {
        add_file(cx, sites, file);
    }
}

void ud_find_unread_code(struct ud_cx *cx, struct ud_code_sites *sites, const struct ud_node *map)
{
    (void)cx;
    (void)map;
    sites->unread = true;
}
