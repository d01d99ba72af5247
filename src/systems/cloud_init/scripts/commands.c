/* Finds the shell text in a part. */
#include "systems/cloud_init/scripts/commands.h"

#include "base/limits.h"
#include "systems/cloud_init/pieces.h"

static void add_piece(struct ud_source *script, struct ud_buf *text, struct ud_place origin,
                      ud_str piece)
{
    UD_PUSH(text->arena, script->segments,
            (struct ud_segment){text->size, origin, piece.size, NULL});
    ud_buf_add(text, piece);
}

/* cloud-init joins the items into one script, so a loop may span several. */
static void add_command_list(struct ud_cx *cx, struct ud_commands *commands,
                             const struct ud_part *part, const char *key)
{
    const struct ud_node *list = ud_cloud_list(ud_part_map(part), key);
    if (!list) {
        return;
    }
    struct ud_source *script = ud_source_new(cx->arena, part->source->name, UD_STR(""));
    struct ud_buf text = {.arena = cx->arena};
    for (size_t i = 0; i < list->count && text.size < UD_MAX_INPUT; i++) {
        const struct ud_node *item = list->entries[i].value;
        if (item->kind == UD_STRING) {
            add_piece(script, &text, ud_at(ud_node_source(cx->arena, item), 0), item->text);
        }
        UD_EACH_VALUE (word, ud_node_if(item, UD_LIST)) {
            add_piece(script, &text, ud_node_place(word), UD_STR(""));
            ud_shell_write_word(&text, word->text);
            ud_buf_putc(&text, ' ');
        }
        ud_buf_putc(&text, '\n');
    }
    script->text = ud_buf_str(&text);
    struct ud_script *added = ud_add_shell_calls(cx, commands, script, part->placeholders,
                                                 &(struct ud_call){.certain = true});
    added->early = strcmp(key, "bootcmd") == 0;
    added->listed = true;
}

/* cloud-init runs the files of these folders itself; any other only if a command does. */
static void add_written_scripts(struct ud_cx *cx, struct ud_commands *commands,
                                const struct ud_part *part)
{
    UD_EACH_VALUE (file, ud_cloud_list(ud_part_map(part), "write_files")) {
        const struct ud_node *path = ud_map_get(file, "path");
        const struct ud_node *content = ud_map_get(file, "content");
        if (!path || !ud_node_is(content, UD_STRING) || !ud_shebang_is_shell(content->text)) {
            continue;
        }
        struct ud_source *source = ud_node_source(cx->arena, content);
        if (!ud_str_starts(path->text, "/var/lib/cloud/scripts/per-")) {
            ud_note_written_script(cx->arena, commands, path->text, source);
        } else if (!commands->name_late) {
            size_t unclosed = commands->unclosed.count;
            ud_add_shell_calls(cx, commands, source, part->placeholders, &(struct ud_call){0});
            commands->unclosed.count = unclosed;
        }
    }
}

size_t ud_script_start(const struct ud_part *part)
{
    ud_str text = part->source->text;
    ud_str rest = text;
    if (part->kind == &ud_kind_jinja) {
        rest = ud_str_after(text, '\n');
    }
    if (ud_handled_kind(part) == &ud_kind_boothook) {
        ud_str_take(&rest, ud_kind_boothook.marker);
        rest = ud_str_trim_start(rest);
    }
    return text.size - rest.size;
}

/* cloud-init turns CRLF into LF throughout a script whose first line ends so. */
static struct ud_source *as_written_to_disk(struct ud_arena *arena, struct ud_source *source)
{
    size_t at = ud_str_find_char(source->text, 0, '\n');
    if (at == UD_NOT_FOUND || ud_str_at(source->text, at - 1) != '\r') {
        return source;
    }
    struct ud_splice splice = ud_splice_start(arena, source);
    for (at = 0; (at = ud_str_find(source->text, at, "\r\n")) != UD_NOT_FOUND; at += 2) {
        ud_splice_replace(&splice, at, at + 1, NULL, (struct ud_place){0});
    }
    return ud_splice_finish(&splice);
}

static void add_script(struct ud_cx *cx, struct ud_commands *commands, const struct ud_part *part)
{
    ud_str text = ud_str_trim_start(ud_str_from(part->source->text, ud_script_start(part)));
    if (ud_str_starts(text, "#!") && !ud_shebang_is_shell(text)) {
        return;
    }
    bool may_branch = part->kind == &ud_kind_jinja && ud_str_contains(text, "{%");
    struct ud_script *added =
        ud_add_shell_calls(cx, commands, as_written_to_disk(cx->arena, part->source),
                           part->placeholders, &(struct ud_call){.certain = !may_branch});
    added->early = ud_handled_kind(part) == &ud_kind_boothook;
}

static void add_part(struct ud_cx *quiet, struct ud_commands *commands, const struct ud_part *part)
{
    const struct ud_part *config = ud_handled_config(quiet, part);
    if (config) {
        add_command_list(quiet, commands, config, "bootcmd");
        add_written_scripts(quiet, commands, config);
        add_command_list(quiet, commands, config, "runcmd");
    } else if (ud_kind_has(ud_handled_kind(part), UD_TRAIT_SCRIPT)) {
        add_script(quiet, commands, part);
    }
}

static void add_archive(struct ud_cx *quiet, struct ud_commands *commands,
                        const struct ud_part *archive)
{
    struct ud_pieces entries = {0};
    ud_archive_open(quiet, archive, &entries);
    UD_EACH_AT (const struct ud_piece *, entry, entries.list) {
        ud_part_parse(quiet, entry->part);
        add_part(quiet, commands, entry->part);
    }
}

void ud_find_part_commands(struct ud_cx *cx, struct ud_part *part, bool name_late)
{
    part->commands = UD_NEW(cx->arena, struct ud_commands);
    part->commands->name_late = name_late;
    if (!part->deferred && part->kind == &ud_kind_archive) {
        add_archive(ud_quiet(cx), part->commands, part);
    } else if (!part->deferred) {
        add_part(ud_quiet(cx), part->commands, part);
    }
}

const struct ud_commands *ud_part_commands(struct ud_cx *cx, struct ud_part *part)
{
    if (!part->commands) {
        ud_find_part_commands(cx, part, false);
    }
    return part->commands;
}

const struct ud_call *ud_part_find_call(struct ud_cx *cx, struct ud_part *part, ud_call_test *test)
{
    const struct ud_commands *commands = ud_part_commands(cx, part);
    UD_EACH_AT (const struct ud_call *, call, commands->calls) {
        if (test(call)) {
            return call;
        }
    }
    return NULL;
}

bool ud_part_runs(struct ud_cx *cx, const struct ud_part *part, const char *sign,
                  ud_call_test *test)
{
    return ud_str_contains(part->source->text, sign) &&
           ud_part_find_call(cx, ud_parsed_copy(cx, part), test) != NULL;
}

bool ud_document_may_name(const struct ud_document *document, const char *names)
{
    UD_EACH (const struct ud_part *, part, document->parts) {
        if (part->deferred || ud_is_include(part->kind)) {
            return true;
        }
        ud_str rest = part->source->text;
        for (ud_str line; ud_str_next_line(&line, &rest);) {
            line = ud_str_trim_start(line);
            /* An encoded entry of write_files, or a value that may be code. */
            bool unseen = ud_str_mentions(line, "encoding: b|encoding: gz|!!binary") ||
                          (part->placeholders && ud_str_contains(line, UD_PLACEHOLDER_OPEN));
            if (!ud_str_starts(line, "#") && (unseen || ud_str_mentions(line, names))) {
                return true;
            }
        }
    }
    return false;
}
