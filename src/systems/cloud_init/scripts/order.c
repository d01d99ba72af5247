/* cloud-init writes scripts into a folder under their names, and runs the folder in order. */
#include "systems/cloud_init/cloud_config.h"

#include <stdlib.h>

enum { LONGEST_FILE_NAME = 255 };

static bool is_named(const struct ud_part *part)
{
    return !ud_str_is_blank(ud_str_of(part->name));
}

/* The handlers of scripts and boothooks turn a "/" into "_"; the others keep what follows it. */
static ud_str cleaned_name(struct ud_arena *arena, const struct ud_part *part)
{
    ud_str name = ud_str_of(part->name);
    if (!ud_kind_in(ud_handled_kind(part), UD_KINDS(&ud_kind_script, &ud_kind_boothook))) {
        name = ud_str_after_last(name, '/');
    }
    struct ud_buf out = {.arena = arena};
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] == '/') {
            ud_buf_putc(&out, '_');
        } else if (ud_is_one_of(name.data[i], UD_NAME_LETTERS "-.()")) {
            ud_buf_putc(&out, name.data[i]);
        }
    }
    return ud_buf_str(&out);
}

static bool can_be_written(ud_str name)
{
    return !ud_str_in(name, "|.|..") && name.size <= LONGEST_FILE_NAME;
}

void ud_check_script_name(struct ud_cx *cx, const struct ud_part *part)
{
    if (!is_named(part) || !ud_kind_has(ud_handled_kind(part), UD_TRAIT_SCRIPT)) {
        return;
    }
    ud_str name = cleaned_name(cx->arena, part);
    if (!can_be_written(name)) {
        ud_error(cx, part->name_at, UD_CODE("bad-script-name"),
                 "this name %s, so cloud-init cannot write the script and never runs it",
                 name.size > LONGEST_FILE_NAME ? "is over 255 bytes long" : "leaves no file name");
        ud_help(cx, "write a short name of ASCII letters, digits and _-.() or give none");
    }
}

/* In document order, with those that will be overwritten. */
static struct ud_pieces written_scripts(struct ud_arena *arena, const struct ud_pieces *pieces,
                                        const struct ud_part_kind *kind)
{
    struct ud_pieces runs = {0};
    UD_EACH (struct ud_piece, piece, pieces->list) {
        if (ud_handled_kind(piece.part) != kind) {
            continue;
        }
        piece.name = ud_format(arena, "part-%03zu", piece.number);
        if (is_named(piece.part)) {
            piece.name = cleaned_name(arena, piece.part).data;
        }
        if (can_be_written(ud_str_of(piece.name))) {
            UD_PUSH(arena, runs.list, piece);
        }
    }
    return runs;
}

/* One item that is no command keeps the whole script from being written. */
static bool writes_runcmd(const struct ud_node *config)
{
    const struct ud_node *commands = ud_map_get(config, "runcmd");
    bool ok = commands && (commands->kind == UD_LIST || commands->pending == UD_PENDING_ANY);
    for (size_t i = 0; ok && i < commands->count; i++) {
        ok = commands->entries[i].value->kind & (UD_STRING | UD_LIST | UD_NULL);
    }
    return ok;
}

static int by_name(const void *left, const void *right)
{
    const struct ud_piece *a = left;
    const struct ud_piece *b = right;
    return strcmp(a->name, b->name);
}

struct ud_pieces ud_script_order(struct ud_cx *cx, const struct ud_document *document,
                                 const struct ud_part_kind *kind)
{
    struct ud_pieces pieces = ud_pieces_of(cx, document);
    struct ud_pieces written = written_scripts(cx->arena, &pieces, kind);
    /* A boothook runs as soon as it is written. */
    if (kind == &ud_kind_boothook) {
        return written;
    }
    if (kind == &ud_kind_script && writes_runcmd(ud_merge_pieces(cx, &pieces, false))) {
        UD_PUSH(cx->arena, written.list, (struct ud_piece){.name = "runcmd"});
    }
    /* Of those with one name, the last is left. */
    struct ud_pieces runs = {0};
    struct ud_table names = {0};
    for (size_t i = written.list.count; i-- > 0;) {
        if (ud_table_add(cx->arena, &names, ud_str_of(written.list.items[i].name))) {
            UD_PUSH(cx->arena, runs.list, written.list.items[i]);
        }
    }
    if (runs.list.count > 1) {
        qsort(runs.list.items, runs.list.count, sizeof *runs.list.items, by_name);
    }
    return runs;
}

static const char *show_name(struct ud_cx *cx, const struct ud_piece *run)
{
    struct ud_place at = run->part->name_at;
    if (!is_named(run->part)) {
        return ud_quoted(cx, ud_str_of(run->name));
    }
    return ud_show(cx, at.source, at.offset, at.offset, ud_str_of(run->name));
}

static const char *place_of(struct ud_cx *cx, const struct ud_piece *run)
{
    return ud_place_name(cx->arena, ud_at(run->part->source, 0));
}

/* The name that a user can change. */
static struct ud_place blame(const struct ud_piece *earlier, const struct ud_piece *later)
{
    if (!is_named(later->part) && is_named(earlier->part)) {
        return earlier->part->name_at;
    }
    return later->part->name_at;
}

static void report_overwrite(struct ud_cx *cx, const struct ud_piece *earlier,
                             const struct ud_piece *later)
{
    bool same = !later->part->deferred &&
                ud_str_equal(earlier->part->source->text, later->part->source->text);
    ud_report(cx, ud_error_if(!same), blame(earlier, later), UD_CODE("script-overwritten"),
              "two scripts get the file name %s, so the one at %s never runs", show_name(cx, later),
              place_of(cx, earlier));
    ud_help(cx, "give each script its own name, or give none");
}

static void report_reorder(struct ud_cx *cx, const struct ud_piece *earlier,
                           const struct ud_piece *later)
{
    ud_warning(cx, blame(earlier, later), UD_CODE("script-order"),
               "cloud-init sorts scripts by name, so %s (%s) runs before %s (%s), which is listed "
               "first",
               show_name(cx, later), place_of(cx, later), show_name(cx, earlier),
               place_of(cx, earlier));
    ud_help(cx, "remove the names, or start them all with numbers of one length: 10-, 20-");
}

static void check_folder(struct ud_cx *cx, const struct ud_pieces *written, bool has_runcmd)
{
    struct ud_table names = {0};
    UD_EACH_AT (const struct ud_piece *, run, written->list) {
        size_t twin = ud_table_put(cx->arena, &names, ud_str_of(run->name), run_index);
        if (twin != UD_NOT_FOUND) {
            report_overwrite(cx, &written->list.items[twin], run);
        } else if (has_runcmd && strcmp(run->name, "runcmd") == 0) {
            ud_error(cx, run->part->name_at, UD_CODE("script-overwritten"),
                     "the cloud-config's runcmd is written over this script, which never runs");
            ud_help(cx, "give the script another name, or none");
        } else if (run_index > 0 && by_name(run, run - 1) < 0) {
            report_reorder(cx, run - 1, run);
        }
    }
}

void ud_check_script_order(struct ud_cx *cx, const struct ud_pieces *pieces,
                           const struct ud_node *config)
{
    static const struct ud_part_kind *const folders[] = {&ud_kind_script, &ud_kind_per_once,
                                                         &ud_kind_per_boot, &ud_kind_per_instance};
    for (size_t i = 0; i < UD_COUNT(folders); i++) {
        struct ud_pieces written = written_scripts(cx->arena, pieces, folders[i]);
        check_folder(cx, &written, folders[i] == &ud_kind_script && writes_runcmd(config));
    }
}
