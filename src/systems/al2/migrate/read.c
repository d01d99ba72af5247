/* Reads AL2's user data into settings, and the parts that are left. */
#include "systems/al2/migrate/migrate.h"

#include "systems/cloud_init/pieces.h"

static struct ud_source *with_first_line(struct ud_arena *arena, struct ud_source *source,
                                         size_t at, const char *line)
{
    struct ud_splice splice = ud_splice_start(arena, source);
    size_t blanks = ud_skip_set(source->text, at, UD_SPACES);
    bool has_one = ud_str_starts(ud_str_from(source->text, blanks), "#!");
    ud_splice_replace(&splice, at, blanks, NULL, (struct ud_place){0});
    ud_buf_puts(&splice.out, ud_text_if(!has_one, line));
    return ud_splice_finish(&splice);
}

static void keep(struct ud_reading *reading, const struct ud_part *old, struct ud_source *source,
                 ud_slot slot)
{
    struct ud_arena *arena = reading->cx->arena;
    struct ud_part *part = UD_NEW(arena, struct ud_part);
    *part = *old;
    part->source = source;
    part->slot = slot;
    part->tree = NULL;
    part->commands = NULL;
    /* AL2 ran each script through a shell, so it needed no #! line. */
    if (ud_kind_has(part->kind, UD_TRAIT_SCRIPT)) {
        part->source = with_first_line(arena, source, ud_script_start(part), "#!/bin/bash\n");
    }
    UD_PUSH(arena, reading->migration->parts, part);
}

static struct ud_statements *statements_of(const struct ud_reading *reading,
                                           const struct ud_script *script)
{
    size_t i = 0;
    while (reading->scripts.items[i].script != script) {
        i++;
    }
    return &reading->scripts.items[i];
}

/* NULL if nothing else is in it. */
static struct ud_source *without_runcmd(struct ud_arena *arena, const struct ud_part *part)
{
    const struct ud_node *map = ud_part_map(part);
    const struct ud_entry *entry = ud_map_find(map, UD_STR("runcmd"));
    if (map->count == 1) {
        return NULL;
    }
    struct ud_splice splice = ud_splice_start(arena, part->source);
    ud_splice_replace(&splice, entry->start, entry->end, NULL, (struct ud_place){0});
    return ud_splice_finish(&splice);
}

/* A runcmd that changes becomes the script that cloud-init would have made of it. `last` gets that.
 */
static void keep_rest(struct ud_reading *reading, const struct ud_part *part, ud_slot slot,
                      struct ud_document *last)
{
    struct ud_arena *arena = reading->cx->arena;
    struct ud_source *source = part->source;
    UD_EACH (const struct ud_script *, script, part->commands->scripts) {
        struct ud_statements *statements = statements_of(reading, script);
        struct ud_source *rest =
            statements->editable ? ud_rest_of_script(reading, statements) : script->source;
        if (statements->editable && !script->listed) {
            source = rest;
        } else if (rest != script->source) {
            source = without_runcmd(arena, part);
            if (rest) {
                rest = with_first_line(arena, rest, 0, "#!/bin/sh\n");
                UD_PUSH(arena, last->parts, ud_part_new(arena, rest, ud_kind_script.type));
            }
        }
    }
    if (source && !ud_str_is_blank(source->text)) {
        keep(reading, part, source, slot);
    }
}

static void report_part(struct ud_reading *reading, const struct ud_part *part)
{
    struct ud_cx *cx = reading->cx;
    const struct ud_successor *successor = reading->migration->to->successor;
    const struct ud_node *map = part->kind == &ud_kind_cloud_config ? ud_part_map(part) : NULL;
    const char *message =
        ud_format(cx->arena, "%s cannot use %s", successor->title, part->kind->name);
    UD_EACH (const struct ud_script *, script, part->commands->scripts) {
        ud_report_rest(reading, statements_of(reading, script));
    }
    UD_EACH_ENTRY (entry, map) {
        if (!ud_str_in(entry->key->text, "runcmd|bootcmd|merge_how|merge_type")) {
            ud_tell(reading, ud_node_place(entry->key), message, successor->no_scripts_help);
        }
    }
    bool read =
        part->commands->scripts.count > 0 && ud_kind_has(ud_handled_kind(part), UD_TRAIT_SCRIPT);
    if (!map && !read && !ud_str_is_blank(part->source->text)) {
        ud_tell(reading, ud_at(part->source, 0), message, successor->no_scripts_help);
    }
}

/* In a script that a script writes, in another language, or behind a wrapper that is not known. */
static void report_other_calls(struct ud_reading *reading, const struct ud_part *part)
{
    ud_str text = part->source->text;
    ud_str rest = text;
    for (ud_str line; ud_str_next_line(&line, &rest);) {
        size_t at = ud_str_find(line, 0, UD_BOOTSTRAP_SH);
        if (at != UD_NOT_FOUND && !ud_str_starts_any(ud_str_trim_start(line), "#|echo ")) {
            ud_tell(reading, ud_at(part->source, (size_t)(line.data - text.data) + at),
                    "this use of bootstrap.sh is kept as it is, and fails on the new node",
                    "remove it; to have a call translated, put it into a script of its own");
        }
    }
}

/* Its first line of content opens JSON, a table of TOML or a map of YAML. */
static bool looks_like_data(ud_str text)
{
    for (ud_str line; ud_str_next_line(&line, &text);) {
        line = ud_str_trim(line);
        ud_str word = ud_str_before(line, ' ');
        if (line.size > 0 && line.data[0] != '#') {
            return ud_str_is(word, "---") || ud_str_ends(word, ":") ||
                   (ud_is_one_of(line.data[0], "{[<") && !ud_str_in(word, "[|[["));
        }
    }
    return false;
}

/* A service, or a module that joins texts, takes unmarked text for a script. */
static void settle_kind(struct ud_arena *arena, const struct ud_document *document,
                        struct ud_part *part)
{
    ud_str text = part->source->text;
    bool script = document->via || document->fragment ||
                  ud_str_mentions(text, "/etc/eks/|" UD_AL2_KUBELET_CONFIG) ||
                  ud_str_starts(ud_str_trim_start(text), "#!");
    if (part->kind == &ud_kind_plain && script && !looks_like_data(text)) {
        *part = *ud_part_new(arena, part->source, ud_kind_script.type);
    }
}

static void read_parts(struct ud_cx *cx, struct ud_document *document)
{
    UD_EACH (struct ud_part *, part, document->parts) {
        settle_kind(cx->arena, document, part);
        if (!ud_is_for_cloud_init(part) && !ud_str_is_blank(part->source->text) &&
            (document->parts.count == 1 || !ud_kind_is_open(part->kind))) {
            ud_fatal(cx, ud_at(part->source, 0), UD_CODE("unsupported-part"),
                     "this is %s, so it is no user data for AL2", part->kind->name);
            ud_help(cx, "give the script, MIME document or template that an AL2 node boots from");
        }
        ud_part_parse(ud_quiet(cx), part);
        ud_find_part_commands(cx, part, true);
        UD_EACH_AT (const struct ud_shell *, shell, part->commands->unclosed) {
            ud_fatal(cx, ud_at(shell->holes.source, shell->unclosed_at), UD_CODE("syntax"),
                     "this %s is never closed, so the rest of the script cannot be read",
                     shell->unclosed);
            ud_help(cx, "close it, and migrate again");
        }
    }
}

static void write_late_flags(struct ud_reading *reading)
{
    struct ud_migration *migration = reading->migration;
    const struct ud_successor *successor = migration->to->successor;
    for (size_t i = 0; i < migration->settings.count && successor->write_late_flags; i++) {
        if (migration->settings.items[i].kind == UD_CARRIED_LATE_FLAG) {
            struct ud_buf text = {.arena = reading->cx->arena};
            successor->write_late_flags(&text, migration);
            reading->late_flags = ud_buf_str(&text);
            return;
        }
    }
}

void ud_al2_read_settings(struct ud_cx *cx, struct ud_migration *migration,
                          struct ud_document *document)
{
    read_parts(cx, document);
    if (ud_failed(cx)) {
        return;
    }
    struct ud_reading reading = {
        .cx = cx, .migration = migration, .deeds = ud_document_deeds(cx, document)};
    ud_find_statements(&reading);
    ud_find_bootstrap(&reading);
    /* The edits come first, since a flag wins over the config wherever it stands. */
    UD_EACH_AT (struct ud_statements *, statements, reading.scripts) {
        for (size_t i = 0; i < statements->list.count && !ud_failed(cx); i++) {
            ud_carry_edit(&reading, statements, i);
        }
    }
    ud_carry_bootstrap(&reading);
    write_late_flags(&reading);
    ud_sort_out(&reading);
    migration->joins = reading.call != NULL;
    /* Karpenter adds a call of its own to any user data, but for its Custom family. */
    if (migration->joins && migration->via == &ud_via_karpenter) {
        migration->via = NULL;
    }
    struct ud_document last = {0};
    ud_slot slot = UD_SLOT_PRE;
    UD_EACH (const struct ud_part *, part, document->parts) {
        if (migration->to->successor->no_scripts_help) {
            report_part(&reading, part);
        } else {
            keep_rest(&reading, part, slot, &last);
        }
        if (reading.caller && reading.caller->part == part) {
            slot = UD_SLOT_POST;
        }
    }
    UD_EACH (const struct ud_part *, part, last.parts) {
        keep(&reading, part, part->source, slot);
    }
    UD_EACH (const struct ud_part *, part, migration->parts) {
        report_other_calls(&reading, part);
    }
}
