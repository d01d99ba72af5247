/* The expressions of a template, such as Terraform's ${name}, become placeholders. A host has found
 * them; in a file of its own they must be told from the shell's variables. */
#include "ops/migrate/migrate.h"

#include "schema/formats.h"
#include "unpack/hosts/host.h"
#include "unpack/pending.h"

#define ENVIRONMENT                                                                                \
    "PATH|HOME|USER|PWD|HOSTNAME|SHELL|LANG|IFS|RANDOM|SECONDS|UID|EUID|LINENO|FUNCNAME|OSTYPE|"   \
    "BASH_SOURCE|BASH_COMMAND|REPLY|OPTARG|PIPESTATUS|TMPDIR|LD_LIBRARY_PATH"
#define FILLED_ON_THE_NODE "## template"

enum { LONGEST_EXPRESSION = 512, LONGEST_NAME = 64 };

struct marker {
    struct ud_cx *cx;
    struct ud_migration *migration;
    /* From an expression to its mark; and the names that are taken. */
    struct ud_table marks;
    struct ud_table names;
    /* The text may hold placeholders; it evidently holds a template's expressions. */
    bool placeholders;
    bool template;
    /* Of the part at hand. */
    struct ud_table variables;
    size_t sourced_from;
};

/* "var.cluster-name" gives "cluster-name", "a.b[0].c" gives "a_b_c", and "a ? b : c" gives "a". */
static const char *name_for(struct marker *m, ud_str expression)
{
    struct ud_buf name = {.arena = m->cx->arena};
    expression = ud_str_before(expression, '?');
    for (size_t at = 0; at < expression.size; at++) {
        size_t end = ud_skip_set(expression, at, UD_NAME_LETTERS "-");
        ud_str word = ud_str_slice(expression, at, end);
        bool scope = ud_str_in(word, "var|local|data|Values") && ud_str_at(expression, end) == '.';
        bool starts = ud_is_one_of(ud_str_at(word, 0), UD_UPPER UD_LOWER "_");
        if (starts && !scope && (name.size == 0 || name.size + word.size < LONGEST_NAME)) {
            ud_buf_separate(&name, "_");
            ud_buf_add(&name, word);
        }
        at = end;
    }
    ud_str stem = name.size ? ud_buf_str(&name) : UD_STR("value");
    ud_str free_name = stem;
    /* Each name is counted from where the last of its kind left off. */
    size_t number = ud_table_get(&m->names, stem);
    while (ud_table_has(&m->names, free_name)) {
        free_name = ud_str_of(ud_format(m->cx->arena, "%s_%zu", stem.data, ++number));
        ud_table_put(m->cx->arena, &m->names, stem, number);
    }
    ud_table_put(m->cx->arena, &m->names, free_name, 1);
    return free_name.data;
}

/* `text` is what the mark is written as; NULL makes a placeholder of `spelling`. */
static void put_mark(struct marker *m, struct ud_splice *splice, struct ud_span span,
                     ud_str spelling, const char *text)
{
    struct ud_arena *arena = m->cx->arena;
    size_t index = ud_table_get(&m->marks, spelling);
    if (index == UD_NOT_FOUND) {
        struct ud_mark mark = {text, NULL};
        if (!text) {
            const char *name = name_for(m, spelling);
            mark.text = ud_format(arena, UD_PLACEHOLDER_OPEN "%s>", name);
            mark.expression = ud_str_is(spelling, name) ? NULL : ud_cstr(arena, spelling);
        }
        index = m->migration->marks.count;
        ud_table_put(arena, &m->marks, spelling, index);
        UD_PUSH(arena, m->migration->marks, mark);
    }
    ud_splice_replace(splice, span.start, span.end, NULL, (struct ud_place){0});
    ud_buf_printf(&splice->out, UD_MARK_OPEN "%zu" UD_MARK_CLOSE, index);
}

static ud_str inside(ud_str text, size_t start, size_t end)
{
    text = ud_str_slice(text, start, end);
    return ud_str_slice(text, ud_skip_set(text, 0, "${~ "), ud_skip_back(text, text.size, "}~ "));
}

/* A host names a piece after its expression only if that is plain, so look at what was written. */
static ud_str hosted_spelling(struct ud_source *source, const struct ud_placeholder *piece)
{
    struct ud_place at = ud_place_trace(ud_at(source, piece->start)).place;
    if (!ud_str_starts(piece->name, "_") || at.offset == UD_NOT_FOUND ||
        !ud_str_starts(ud_str_from(at.source->text, at.offset), "${")) {
        return piece->name;
    }
    size_t end = ud_brace_end(at.source->text, at.offset + 1, LONGEST_EXPRESSION);
    return end ? inside(at.source->text, at.offset, end) : piece->name;
}

static size_t mark_placeholder(struct marker *m, struct ud_splice *splice, size_t at)
{
    ud_str text = splice->from->text;
    struct ud_placeholder found = ud_placeholder_at(text, at);
    struct ud_span span = {at, found.end};
    if (!m->placeholders || found.form == UD_PLACEHOLDER_MALFORMED) {
        span.end = at + strlen(UD_PLACEHOLDER_OPEN);
        put_mark(m, splice, span, UD_STR(UD_PLACEHOLDER_OPEN), UD_PLACEHOLDER_OPEN ":");
    } else if (found.form == UD_PLACEHOLDER_VALUE && ud_str_is(found.chain, UD_PENDING_FILTERS)) {
        put_mark(m, splice, span, hosted_spelling(splice->from, &found), NULL);
    } else {
        ud_str whole = ud_str_slice(text, at, found.end);
        put_mark(m, splice, span, whole, ud_cstr(m->cx->arena, whole));
    }
    return span.end;
}

/* NAME=${NAME} takes the value from the template, and so sets nothing of the shell's own. */
static bool is_assigned(ud_str line, size_t start, size_t end)
{
    ud_str rest = ud_str_from(line, end);
    if (start > 0 && !ud_is_one_of(line.data[start - 1], " \t;(&")) {
        return false;
    }
    if (!ud_str_starts_any(rest, "=|+=")) {
        ud_str before = ud_str_slice(line, start > 64 ? start - 64 : 0, start);
        return ud_str_ends(before, "for ") || ud_str_contains(before, "read ");
    }
    rest = ud_str_from(rest, ud_skip_set(rest, 0, "+=\"'"));
    ud_str name = ud_str_slice(line, start, end);
    return !ud_str_take(&rest, "${") || !ud_str_equal(ud_str_slice(rest, 0, name.size), name) ||
           ud_str_at(rest, name.size) != '}';
}

static void find_variables(struct marker *m, ud_str text)
{
    m->variables = (struct ud_table){0};
    m->sourced_from = UD_NOT_FOUND;
    for (ud_str line, rest = text; ud_str_next_line(&line, &rest);) {
        line = ud_str_trim_start(line);
        if (ud_str_starts(line, "#")) {
            continue;
        }
        if (ud_str_starts_any(line, "source |. |eval ")) {
            m->sourced_from = ud_min(m->sourced_from, (size_t)(line.data - text.data));
        }
        for (size_t at = 0; at < line.size; at++) {
            size_t end = ud_skip_set(line, at, UD_NAME_LETTERS);
            if (end > at && is_assigned(line, at, end)) {
                ud_table_add(m->cx->arena, &m->variables, ud_str_slice(line, at, end));
            }
            at = end;
        }
    }
}

/* The end of the template's expression at `at`; 0 if there is none, or it is the shell's. */
static size_t expression_end(const struct marker *m, ud_str text, size_t at)
{
    ud_str rest = ud_str_from(text, at);
    bool doubled = ud_str_starts(rest, "{{");
    size_t end = doubled || ud_str_starts(rest, "${")
                     ? ud_brace_end(text, at + !doubled, LONGEST_EXPRESSION)
                     : 0;
    ud_str expression = inside(text, at, end);
    if (doubled) {
        bool named = ud_is_value_name(expression) || ud_str_starts(expression, ".Values.");
        return named && !ud_str_starts(text, FILLED_ON_THE_NODE) ? end : 0;
    }
    ud_str name = ud_str_slice(expression, 0, ud_skip_set(expression, 0, UD_NAME_LETTERS));
    ud_str after = ud_str_from(expression, name.size);
    if (name.size == 0 || ud_is_digit(name.data[0])) {
        return 0;
    }
    if (after.size > 0) {
        return ud_str_starts_any(after, ".|(| |::") ? end : 0;
    }
    bool sourced = at > m->sourced_from && ud_lower(name.data[0]) != name.data[0];
    return sourced || ud_table_has(&m->variables, name) || ud_str_in(name, ENVIRONMENT) ? 0 : end;
}

/* In a quoted here-document, and in a file that a config writes, ${NAME} may be for a later shell.
 */
static bool shows_template(struct marker *m, const struct ud_part *part)
{
    ud_str text = part->source->text;
    bool script = ud_kind_has(part->kind, UD_TRAIT_SCRIPT) || part->kind == &ud_kind_plain;
    struct ud_shell shell = {0};
    if (script) {
        shell = ud_shell_read(ud_quiet(m->cx), part->source, UD_SH_COMMANDS);
    }
    find_variables(m, text);
    size_t next = 0;
    for (size_t at = 0; at < text.size; at++) {
        for (; next < shell.commands.count; next++) {
            const struct ud_heredoc *input = shell.commands.items[next].input;
            if (input && input->quoted && input->body.start > at) {
                break;
            }
            at = input && input->quoted ? ud_max(at, input->body.end) : at;
        }
        char first = ud_str_at(text, at + 2);
        if (ud_str_starts(ud_str_from(text, at), "$${") ||
            (ud_is_one_of(ud_str_at(text, at), "${") && expression_end(m, text, at) &&
             (script || (text.data[at] == '$' && first == ud_lower(first))))) {
            return true;
        }
    }
    return false;
}

/* Gives the offset to go on from. */
static size_t mark_at(struct marker *m, struct ud_splice *splice, size_t at)
{
    ud_str text = splice->from->text;
    ud_str rest = ud_str_from(text, at);
    size_t end = 0;
    if (ud_str_starts(rest, UD_PLACEHOLDER_OPEN)) {
        return mark_placeholder(m, splice, at);
    }
    if (ud_str_starts(rest, "\r\n") || (m->template && ud_str_starts(rest, "$${"))) {
        ud_splice_replace(splice, at, at + 1, NULL, (struct ud_place){0});
        return at + 2;
    }
    if (ud_str_starts(rest, UD_MARK_OPEN) || ud_str_starts(rest, UD_LATE_OPEN)) {
        ud_str character = ud_str_slice(rest, 0, strlen(UD_MARK_OPEN));
        end = at + character.size;
        put_mark(m, splice, (struct ud_span){at, end}, character, ud_cstr(m->cx->arena, character));
    } else if (m->template && (end = expression_end(m, text, at)) > 0) {
        put_mark(m, splice, (struct ud_span){at, end}, inside(text, at, end), NULL);
    }
    return ud_max(end, at + 1);
}

/* A host gives one branch of each condition, and one round of each loop. */
static void report_directives(struct marker *m, struct ud_source *source, bool fills_file)
{
    struct ud_place first = ud_place_trace(ud_at(source, 0)).place;
    struct ud_place last = ud_place_trace(ud_at(source, source->text.size)).place;
    if (!first.source) {
        return;
    }
    bool whole_file = first.source != last.source || fills_file;
    ud_str text = ud_str_slice(first.source->text, 0, whole_file ? SIZE_MAX : last.offset);
    size_t at = whole_file ? 0 : first.offset;
    for (; (at = ud_str_find(text, at, "%{")) != UD_NOT_FOUND; at++) {
        ud_str word = ud_str_from(text, ud_skip_set(text, at + 2, "~ "));
        if (ud_str_at(text, at - 1) != '%' && ud_str_starts_any(word, "if|else|for")) {
            ud_not_migrated(m->cx, m->migration, ud_at(first.source, at),
                            "a layout has no conditions or loops, so the first branch is taken, "
                            "and a loop once",
                            "compare the result with each branch, or migrate the rendered text");
        }
    }
}

struct ud_document *ud_mark_document(struct ud_cx *cx, struct ud_migration *migration,
                                     const struct ud_unpacked *data)
{
    struct ud_document *document = ud_document_copy(cx->arena, data->document);
    const struct ud_hosted *hosted = data->hosted;
    /* What is in base64 or gzip has been rendered. */
    struct marker m = {.cx = cx, .migration = migration, .placeholders = data->layers.count == 0};
    bool unread = m.placeholders && (!hosted || !hosted->pending);
    for (size_t i = 0; i < document->parts.count && unread; i++) {
        m.template |= shows_template(&m, document->parts.items[i]);
    }
    if (hosted && hosted->host) {
        report_directives(&m, data->text, !hosted->address);
    }

    UD_EACH (struct ud_part *, part, document->parts) {
        ud_str text = part->source->text;
        struct ud_splice splice = ud_splice_start(cx->arena, part->source);

        find_variables(&m, text);
        for (size_t at = 0; at < text.size;) {
            at = ud_is_one_of(text.data[at], "<\r${\xEE") ? mark_at(&m, &splice, at) : at + 1;
        }
        part->source = ud_splice_finish(&splice);
        part->placeholders = false;
        part->tree = NULL;
        part->commands = NULL;
    }
    return document;
}

static bool is_whole_line(ud_str text, const struct ud_placeholder *placeholder)
{
    size_t start = ud_skip_back(text, placeholder->start, UD_BLANKS);
    size_t end = ud_skip_set(text, placeholder->end, UD_BLANKS);
    return ud_starts_line(text, start) && !ud_str_ends(ud_str_slice(text, 0, start), "\\\n") &&
           (end == text.size || text.data[end] == '\n');
}

/* A template pasted its values. They are quoted now, except where they are code or cannot be. */
static struct ud_source *with_raw_filters(struct ud_cx *cx, struct ud_source *source)
{
    struct ud_holes holes = ud_shell_read(ud_quiet(cx), source, UD_SH_PLACEHOLDERS).holes;
    struct ud_splice splice = ud_splice_start(cx->arena, source);
    bool shell = !ud_str_starts(source->text, FILLED_ON_THE_NODE) &&
                 ud_shebang_is_shell(ud_str_from(source->text, ud_str_find(source->text, 0, "#!")));
    UD_EACH_AT (const struct ud_hole *, hole, holes.list) {
        const struct ud_placeholder *placeholder = &hole->placeholder;
        if (placeholder->form == UD_PLACEHOLDER_VALUE && !placeholder->filters &&
            (!shell || hole->context >= UD_SH_ARITHMETIC ||
             (hole->context <= UD_SH_WORD_TOUCHING && is_whole_line(source->text, placeholder)))) {
            ud_splice_replace(&splice, placeholder->end - 1, placeholder->end, NULL,
                              (struct ud_place){0});
            ud_buf_puts(&splice.out, "|raw>");
        }
    }
    return ud_splice_finish(&splice);
}

void ud_unmark_part(struct ud_cx *cx, const struct ud_migration *migration, struct ud_part *part)
{
    ud_str text = part->source->text;
    struct ud_splice splice = ud_splice_start(cx->arena, part->source);
    size_t end = 0;
    for (size_t at; (at = ud_str_find(text, end, UD_MARK_OPEN)) != UD_NOT_FOUND;) {
        const struct ud_mark *mark = ud_mark_at(migration, text, at, &end);
        ud_splice_replace(&splice, at, end, NULL, (struct ud_place){0});
        ud_buf_puts(&splice.out, mark->text);
    }
    part->source = ud_splice_finish(&splice);
    part->placeholders = true;
    if (end > 0 &&
        (ud_kind_has(part->kind, UD_TRAIT_SCRIPT) || ud_str_starts(text, FILLED_ON_THE_NODE))) {
        part->source = with_raw_filters(cx, part->source);
    }
}
