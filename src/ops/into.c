/* --into: the composed text as the user data of a node class, with no other byte changed. */
#include "file/file.h"
#include "ops/check/judge.h"
#include "tree/read.h"
#include "tree/write.h"

#define KEY "userData"
#define LINE_ENDS "\r\n"

struct request {
    const char *path;
    const char *select;
    bool dry_run;
};

struct edit {
    struct ud_cx *cx;
    struct ud_source *file;
    struct ud_hosted_list classes;
    const struct ud_hosted *chosen;
    ud_str wanted;
    const char *newline;
};

/* The ways to write it, in the order that they are tried. A block is the easiest to read, but has
 * no escapes, and takes in a comment below it. A new key goes last, unless that would take the
 * final empty lines from a block. */
struct way {
    bool block;
    bool first;
};

static const struct way ways[] = {{true, false}, {false, false}, {true, true}, {false, true}};

static size_t column_of(ud_str text, size_t at)
{
    return at - ud_line_start(text, at);
}

static void start_line(struct ud_buf *out, const struct edit *edit, size_t indent)
{
    ud_buf_puts(out, edit->newline);
    ud_buf_repeat(out, ' ', indent);
}

static void write_block(struct ud_buf *out, const struct edit *edit, size_t indent, ud_str comment)
{
    ud_buf_puts(out, ud_str_ends(edit->wanted, "\n") ? "|" : "|-");
    ud_buf_add(out, comment);
    for (ud_str line, rest = edit->wanted; ud_str_next_line(&line, &rest);) {
        start_line(out, edit, line.size > 0 ? indent : 0);
        ud_buf_add(out, line);
    }
}

/* In double quotes, with a line of the file for each line of the text, so that it diffs well. */
static void write_quoted(struct ud_buf *out, const struct edit *edit, size_t indent, ud_str comment)
{
    ud_str text = edit->wanted;
    ud_buf_putc(out, '"');
    for (size_t start = 0, end = 0; start < text.size; start = end) {
        end = ud_line_end(text, start) + 1;
        struct ud_buf line = {.arena = out->arena};
        ud_write_quoted(&line, ud_str_slice(text, start, end), UD_YAML);
        ud_buf_putc(out, '\\');
        start_line(out, edit, indent);
        ud_buf_puts(out, ud_text_if(text.data[start] == ' ', "\\"));
        ud_buf_add(out, ud_str_slice(ud_buf_str(&line), 1, line.size - 1));
    }
    ud_buf_putc(out, '"');
    ud_buf_add(out, comment);
}

static void write_value(struct ud_buf *out, const struct edit *edit, struct way way, size_t indent,
                        ud_str comment)
{
    if (edit->chosen->holder->style == UD_STYLE_FLOW) {
        bool json = ud_str_starts(ud_str_trim_start(edit->file->text), "{");
        ud_write_quoted(out, edit->wanted, json ? UD_JSON : UD_YAML);
    } else if (way.block && ud_yaml_fits_block(edit->wanted)) {
        write_block(out, edit, indent, comment);
    } else {
        write_quoted(out, edit, indent, comment);
    }
}

/* A comment on the line of the old value stays, and so does the indentation of an old block. */
static void replace_value(struct ud_splice *splice, const struct edit *edit, struct way way,
                          const struct ud_entry *entry)
{
    ud_str text = edit->file->text;
    const struct ud_node *old = entry->value;
    size_t indent = column_of(text, entry->key->start) + 2;
    size_t end = old->end;
    ud_str comment = UD_STR("");
    if (old->style == UD_STYLE_LITERAL || old->style == UD_STYLE_FOLDED) {
        size_t header_end = ud_skip_until(text, old->start, LINE_ENDS);
        ud_str header = ud_str_slice(text, old->start, header_end);
        ud_str body = ud_str_trim_start(ud_str_slice(text, header_end, old->end));
        comment = ud_str_from(header, ud_str_find_char(header, 0, ' '));
        if (body.size > 0) {
            indent = column_of(text, old->end - body.size);
        }
        end = ud_skip_until(text, old->end, LINE_ENDS);
    } else if (edit->chosen->holder->style != UD_STYLE_FLOW) {
        end = ud_skip_until(text, old->end, LINE_ENDS);
        comment = ud_str_slice(text, old->end, end);
    }
    ud_splice_replace(splice, old->start, end, NULL, (struct ud_place){0});
    ud_buf_puts(&splice->out, ud_text_if(old->start == old->end, " "));
    write_value(&splice->out, edit, way, indent, comment);
}

static void add_entry(struct ud_splice *splice, const struct edit *edit, struct way way)
{
    ud_str text = edit->file->text;
    const struct ud_node *spec = edit->chosen->holder;
    struct ud_buf *out = &splice->out;
    if (spec->style == UD_STYLE_FLOW) {
        ud_splice_replace(splice, spec->start + 1, spec->start + 1, NULL, (struct ud_place){0});
        ud_buf_puts(out, "\"" KEY "\": ");
        write_value(out, edit, way, 0, UD_STR(""));
        ud_buf_puts(out, ud_text_if(spec->count > 0, ","));
        return;
    }
    const struct ud_node *written = spec->written ? spec->written : spec;
    size_t indent = column_of(text, written->entries[0].start);
    size_t at = way.first ? written->entries[0].start : ud_skip_until(text, spec->end, LINE_ENDS);
    ud_splice_replace(splice, at, at, NULL, (struct ud_place){0});
    if (!way.first) {
        start_line(out, edit, indent);
    }
    ud_buf_puts(out, KEY ": ");
    write_value(out, edit, way, indent + 2, UD_STR(""));
    if (way.first) {
        start_line(out, edit, indent);
    }
}

/* Reads the new file as its users will: that one text has changed, and nothing beside it. */
static bool has_only_the_change(const struct edit *edit, struct ud_source *changed)
{
    struct ud_arena *arena = edit->cx->arena;
    struct ud_hosted_list after = {.for_writing = true};
    if (!ud_host_kubernetes.find(ud_quiet(edit->cx), changed, &after) ||
        after.list.count != edit->classes.list.count) {
        return false;
    }
    UD_EACH_AT (const struct ud_hosted *, before, edit->classes.list) {
        const struct ud_node *expected = before->holder;
        if (before == edit->chosen) {
            struct ud_node *copy = ud_node_copy(arena, expected);
            ud_map_set(arena, copy, KEY, ud_string_new(arena, edit->wanted));
            expected = copy;
        }
        const struct ud_node *now = after.list.items[before_index].holder;
        if (expected && !(now && ud_node_equal(expected, now))) {
            return false;
        }
    }
    return true;
}

/* Its user data is its own if it is written in its spec, with no anchor or alias. */
static bool is_shared(const struct edit *edit, const struct ud_entry *entry)
{
    return entry->alias ||
           ud_str_contains(ud_str_slice(edit->file->text, entry->key->end, entry->value->start),
                           "&");
}

/* NULL after a finding. */
static struct ud_source *edited(const struct edit *edit)
{
    const struct ud_node *spec = edit->chosen->holder;
    const struct ud_entry *entry =
        ud_map_find(spec && spec->written ? spec->written : spec, UD_STR(KEY));
    bool editable = ud_node_is(spec, UD_MAP) && !(entry && is_shared(edit, entry));
    for (size_t i = 0; editable && i < UD_COUNT(ways); i++) {
        struct ud_splice splice = ud_splice_start(edit->cx->arena, edit->file);
        if (entry) {
            replace_value(&splice, edit, ways[i], entry);
        } else {
            add_entry(&splice, edit, ways[i]);
        }
        struct ud_source *changed = ud_splice_finish(&splice);
        if (has_only_the_change(edit, changed)) {
            return changed;
        }
    }
    ud_fatal(edit->cx, edit->chosen->at, UD_CODE("cannot-edit"),
             "%s cannot be given this text without changing something else", edit->chosen->address);
    ud_help(edit->cx, "give it a spec and a userData of its own, with no anchor or alias");
    return NULL;
}

/* The layout may be for another target or launcher than the class has. */
static bool suits_class(const struct edit *edit)
{
    struct ud_hosted hosted = *edit->chosen;
    hosted.source = ud_source_new(edit->cx->arena, "<composed>", edit->wanted);
    hosted.marked = false;
    struct ud_cx *quiet = ud_quiet(edit->cx);
    quiet->findings->allowed = edit->cx->findings->allowed;
    ud_check_hosted(quiet, &hosted, &(struct ud_settings){0});
    if (quiet->findings->errors == 0) {
        return true;
    }
    ud_check_hosted(edit->cx, &hosted, &(struct ud_settings){0});
    ud_fatal(edit->cx, hosted.at, UD_CODE("cannot-edit"), "the composed text would not work in %s",
             hosted.address);
    ud_help(edit->cx, "compose it with --target %s --via %s",
            hosted.target ? hosted.target->name : "TARGET", ud_via_name(hosted.launcher));
    return false;
}

/* False after a finding. */
static bool choose_class(struct edit *edit, const char *select)
{
    struct ud_cx *cx = edit->cx;
    if (!ud_host_kubernetes.find(cx, edit->file, &edit->classes) || ud_failed(cx)) {
        return false;
    }
    if (edit->classes.list.count == 0) {
        ud_fatal(cx, ud_at(edit->file, UD_NOT_FOUND), UD_CODE("cannot-edit"),
                 "this file holds no EC2NodeClass");
        ud_help(cx, "name the file that has the class; -o writes a file of its own");
        return false;
    }
    edit->chosen = ud_select_one(cx, &edit->classes, edit->file, select);
    return edit->chosen != NULL;
}

static void write_into(ud_result *result, const void *arguments)
{
    const struct request *request = arguments;
    struct ud_cx *cx = &result->cx;
    const struct ud_output *output = &result->outputs.items[result->selected];
    struct edit edit = {
        .cx = cx, .classes.for_writing = true, .wanted = ud_output_data(result, output)};
    result->report = (struct ud_buf){.arena = cx->arena};
    if (!ud_str_equal(edit.wanted, output->text) || strcmp(request->path, "-") == 0) {
        ud_fail(cx, UD_USAGE, ud_place_named(cx->arena, request->path), UD_CODE("usage"),
                "--into takes a file, and puts plain text in it");
        ud_help(cx, "name the file, and leave out gzip and base64");
        return;
    }
    const struct ud_source *raw = ud_file_read_replaceable(cx, request->path, (struct ud_place){0});
    if (!raw) {
        return;
    }
    edit.file = ud_host_text(cx->arena, raw);
    edit.newline = ud_str_contains(edit.file->text, "\r\n") ? "\r\n" : "\n";
    size_t byte_order_mark = ud_bom_size(raw->text);
    if (!ud_str_equal(ud_str_from(raw->text, byte_order_mark), edit.file->text)) {
        ud_fatal(cx, ud_at(edit.file, UD_NOT_FOUND), UD_CODE("not-text"),
                 "this file is UTF-16, or its lines end in CR alone, so it is not edited");
        ud_help(cx, "save it as UTF-8, with LF or CRLF");
        return;
    }
    if (!choose_class(&edit, request->select) || !suits_class(&edit) ||
        ud_str_equal(edit.chosen->source->text, edit.wanted)) {
        return;
    }
    const struct ud_source *changed = edited(&edit);
    if (changed && request->dry_run) {
        ud_buf_printf(&result->report, "%s: the user data of %s would change\n",
                      ud_place_name(cx->arena, edit.chosen->at), edit.chosen->address);
        result->different = true;
    } else if (changed) {
        struct ud_buf bytes = {.arena = cx->arena};
        ud_buf_add(&bytes, ud_str_slice(raw->text, 0, byte_order_mark));
        ud_buf_add(&bytes, changed->text);
        /* Memory must not run out once the file is replaced. */
        ud_buf_str(&result->report);
        ud_files_write(cx, NULL, &(struct ud_file){request->path, ud_buf_str(&bytes), true}, 1);
    }
}

ud_status ud_result_write_into(ud_result *result, const char *path, const char *select, int dry_run)
{
    if (!path || !ud_result_data(result, UD_FORM_OUTPUT, NULL)) {
        return UD_USAGE;
    }
    return ud_result_resume(result, write_into, &(struct request){path, select, dry_run != 0});
}
