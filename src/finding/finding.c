#include "finding/finding.h"

#include "base/utf8.h"

#include <stdlib.h>

enum { EXCERPT_REACH = 120, QUOTE_REACH = 80 };

struct ud_cx ud_cx_quiet(const struct ud_cx *cx, struct ud_findings *counts)
{
    *counts = (struct ud_findings){.quiet = true,
                                   .outer = cx->findings,
                                   .over_limit = cx->findings->over_limit,
                                   .kubernetes = cx->findings->kubernetes};
    return (struct ud_cx){cx->arena, counts};
}

struct ud_findings *ud_lasting_findings(const struct ud_cx *cx)
{
    struct ud_findings *findings = cx->findings;
    while (findings->outer) {
        findings = findings->outer;
    }
    return findings;
}

static bool ends_line(ud_str text, size_t at)
{
    return at == text.size || text.data[at] == '\n';
}

/* The line around `at`, cut between characters where it is long. */
static void add_excerpt(struct ud_arena *arena, ud_finding *finding, struct ud_place at)
{
    ud_str text = at.source->text;
    size_t offset = ud_min(at.offset, text.size);
    size_t start = offset;
    size_t end = offset;
    while (!ud_starts_line(text, start) &&
           (offset - start < EXCERPT_REACH || ud_utf8_continues(ud_str_at(text, start)))) {
        start--;
    }
    while (!ends_line(text, end) &&
           (end - offset < EXCERPT_REACH || ud_utf8_continues(text.data[end]))) {
        end++;
    }
    if (ud_source_hides(at.source, start, end)) {
        return;
    }
    struct ud_buf out = {.arena = arena};
    ud_buf_puts(&out, ud_text_if(!ud_starts_line(text, start), "..."));
    ud_buf_add_visible(&out, ud_str_slice(text, start, offset));
    finding->caret = ud_utf8_length(ud_buf_str(&out));
    ud_buf_add_visible(&out, ud_str_trim_end(ud_str_slice(text, offset, end)));
    ud_buf_puts(&out, ud_text_if(!ends_line(text, end), "..."));
    finding->excerpt = ud_buf_str(&out).data;
}

UD_PRINTF(4, 0)
static const char *message_of(struct ud_cx *cx, const struct ud_trace *trace, bool placed,
                              const char *format, va_list args)
{
    struct ud_buf text = {.arena = cx->arena};
    if (cx->findings->group && (cx->findings->filling || !placed)) {
        ud_buf_printf(&text, "group \"%s\": ", cx->findings->group);
    }
    if (trace->about) {
        ud_buf_printf(&text, "%s: ", trace->about);
    }
    ud_buf_vprintf(&text, format, args);
    if (trace->value) {
        ud_buf_printf(&text, " (with the value \"%s\")", trace->value);
    }
    return ud_visible(cx->arena, ud_buf_str(&text));
}

/* `text` is in the context's arena, or NULL. */
static const char *lasting(const struct ud_cx *cx, const char *text)
{
    return cx->arena->root ? ud_cstr_copy(cx->arena->root, text) : text;
}

/* True if `key` was not there yet. */
static bool remember(struct ud_cx *cx, struct ud_table *table, const char *key)
{
    return !ud_table_has(table, ud_str_of(key)) &&
           ud_table_add(ud_arena_root(cx->arena), table, ud_str_of(lasting(cx, key)));
}

static bool is_repeat(struct ud_cx *cx, const ud_finding *finding)
{
    struct ud_findings *findings = cx->findings;
    const char *line = ud_format(cx->arena, "%s:%zu:%s:%d", finding->file, finding->line,
                                 finding->code, (int)finding->severity);
    if (!findings->filling) {
        remember(cx, &findings->planned, line);
    } else if (ud_table_has(&findings->planned, ud_str_of(line))) {
        return true;
    }
    const char *whole = ud_format(cx->arena, "%s:%zu:%s", line, finding->column, finding->message);
    return !remember(cx, &findings->seen, whole);
}

UD_PRINTF(3, 0)
static void add(struct ud_cx *cx, struct ud_charge draft, const char *format, va_list args)
{
    struct ud_findings *findings = cx->findings;
    findings->takes_help = false;
    if (draft.allowable && ud_table_has(&findings->allowed, ud_str_of(draft.code))) {
        return;
    }
    struct ud_reviewer *reviewer = findings->reviewer;
    if (reviewer && !reviewer->weigh(reviewer, &draft)) {
        return;
    }
    findings->errors += draft.severity == UD_ERROR;
    findings->warnings += draft.severity == UD_WARNING;
    if (draft.severity == UD_ERROR && draft.status > findings->status) {
        findings->status = draft.status;
    }
    if (findings->quiet) {
        return;
    }
    struct ud_trace trace = ud_place_trace(draft.at);
    struct ud_position position = ud_place_position(cx->arena, trace.place);
    const struct ud_source *source = trace.place.source;
    ud_finding finding = {
        .severity = draft.severity,
        .code = draft.code,
        .file = source ? ud_visible(cx->arena, ud_str_of(source->name)) : "udcompose",
        .line = position.line,
        .column = position.column,
        .message = message_of(cx, &trace, position.line > 0, format, args),
        .help = "",
    };
    if (reviewer && reviewer->reword) {
        reviewer->reword(reviewer, &finding);
    }
    if (is_repeat(cx, &finding)) {
        return;
    }
    if (source && position.line > 0 && !trace.secret) {
        add_excerpt(cx->arena, &finding, trace.place);
    }
    finding.file = lasting(cx, finding.file);
    finding.message = lasting(cx, finding.message);
    finding.excerpt = lasting(cx, finding.excerpt);
    finding.address = lasting(cx, finding.address);
    finding.help = lasting(cx, finding.help);
    UD_PUSH(ud_arena_root(cx->arena), findings->list, finding);
    findings->takes_help = !finding.help[0];
}

#define ADD(...)                                                                                   \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    add(cx, (struct ud_charge){__VA_ARGS__, at, code}, format, args);                              \
    va_end(args)

void ud_warning(struct ud_cx *cx, struct ud_place at, const char *code, const char *format, ...)
{
    ADD(UD_WARNING, UD_OK, true);
}

void ud_error(struct ud_cx *cx, struct ud_place at, const char *code, const char *format, ...)
{
    ADD(UD_ERROR, UD_INVALID, true);
}

void ud_report(struct ud_cx *cx, ud_severity severity, struct ud_place at, const char *code,
               const char *format, ...)
{
    ADD(severity, UD_INVALID, true);
}

void ud_fatal(struct ud_cx *cx, struct ud_place at, const char *code, const char *format, ...)
{
    ADD(UD_ERROR, UD_INVALID, false);
}

void ud_fail(struct ud_cx *cx, ud_status status, struct ud_place at, const char *code,
             const char *format, ...)
{
    ADD(UD_ERROR, status, false);
}

void ud_limit(struct ud_cx *cx, struct ud_place at, const char *what)
{
    for (struct ud_cx level = *cx; level.findings; level.findings = level.findings->outer) {
        level.findings->over_limit = true;
        ud_fatal(&level, at, UD_CODE("limit"), "this is over the limit of %s", what);
        ud_help(&level, "make it smaller, or have the node fetch the bulk of it at boot");
    }
}

void ud_help(struct ud_cx *cx, const char *format, ...)
{
    struct ud_findings *findings = cx->findings;
    if (!findings->takes_help) {
        return;
    }
    ud_finding *finding = &findings->list.items[findings->list.count - 1];
    struct ud_buf line = {.arena = cx->arena};
    va_list args;
    va_start(args, format);
    ud_buf_vprintf(&line, format, args);
    va_end(args);

    struct ud_buf help = {.arena = cx->arena};
    ud_buf_puts(&help, finding->help);
    ud_buf_separate(&help, "\n");
    ud_str rest = ud_buf_str(&line);
    for (ud_str piece; ud_str_split(&piece, &rest, '\n');) {
        ud_buf_add_visible(&help, piece);
        ud_buf_puts(&help, ud_text_if(rest.data, "\n"));
    }
    finding->help = lasting(cx, ud_buf_str(&help).data);
}

const char *ud_quoted(struct ud_cx *cx, ud_str text)
{
    size_t end = ud_min(text.size, QUOTE_REACH);
    while (end < text.size && end < QUOTE_REACH + 3 && ud_utf8_continues(text.data[end])) {
        end++;
    }
    return ud_format(cx->arena, "\"%s%s\"", ud_visible(cx->arena, ud_str_slice(text, 0, end)),
                     ud_text_if(end < text.size, "..."));
}

const char *ud_show(struct ud_cx *cx, struct ud_source *source, size_t start, size_t end,
                    ud_str text)
{
    if (cx->findings->quiet || ud_place_trace(ud_at(source, start)).secret ||
        ud_source_value_in(source, start, end)) {
        return "(hidden)";
    }
    return ud_quoted(cx, text);
}

struct ranked {
    size_t rank[4];
    ud_finding finding;
};

static int by_rank(const void *left, const void *right)
{
    const struct ranked *a = left;
    const struct ranked *b = right;
    for (size_t i = 0; i < UD_COUNT(a->rank); i++) {
        if (a->rank[i] != b->rank[i]) {
            return a->rank[i] < b->rank[i] ? -1 : 1;
        }
    }
    return 0;
}

void ud_findings_sort(struct ud_arena *arena, struct ud_findings *findings)
{
    size_t count = findings->list.count - findings->settled;
    findings->takes_help = false;
    if (count < 2) {
        return;
    }
    ud_finding *list = findings->list.items + findings->settled;
    struct ud_scratch scratch;
    arena = ud_scratch_open(&scratch, arena);
    struct ranked *ranked = UD_NEW_ARRAY(arena, struct ranked, count);
    struct ud_table files = {0};
    for (size_t i = 0; i < count; i++) {
        const ud_finding *finding = &list[i];
        size_t file = ud_table_get(&files, ud_str_of(finding->file));
        if (file == UD_NOT_FOUND) {
            file = i;
            ud_table_put(arena, &files, ud_str_of(finding->file), file);
        }
        ranked[i] = (struct ranked){{file, finding->line, finding->column, i}, *finding};
    }
    qsort(ranked, count, sizeof *ranked, by_rank);
    for (size_t i = 0; i < count; i++) {
        list[i] = ranked[i].finding;
    }
    ud_scratch_close(&scratch);
}
