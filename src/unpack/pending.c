#include "unpack/pending.h"

#include "base/sha256.h"
#include "tree/placeholder.h"

enum { LONGEST_NAME = 48, LONGEST_MARK = 256 };
/* No cloud takes a tenth of this, and each piece costs far more memory than its mark. */
enum { LARGEST_TEMPLATE = 1024 * 1024 };

void ud_pending_add(struct ud_buf *out, ud_str spelling)
{
    ud_str name = spelling;
    if (ud_str_starts(name, "${") && ud_str_ends(name, "}")) {
        name = ud_str_trim(ud_str_slice(name, 2, name.size - 1));
    }
    if (ud_is_value_name(name) && name.size <= LONGEST_NAME) {
        ud_buf_printf(out, UD_PLACEHOLDER_OPEN "%.*s|" UD_PENDING_FILTERS ">", (int)name.size,
                      name.data);
        return;
    }
    char digest[UD_SHA256_HEX];
    ud_sha256_hex(digest, spelling);
    ud_buf_printf(out, UD_PLACEHOLDER_OPEN "_%.6s|" UD_PENDING_FILTERS ">", digest);
}

bool ud_pending_is_in(ud_str text)
{
    for (struct ud_placeholder piece = {0}; ud_placeholder_next(&piece, text, piece.end);) {
        if (piece.form == UD_PLACEHOLDER_VALUE) {
            return true;
        }
    }
    return false;
}

static bool is_only_pieces(ud_str line)
{
    bool any = false;
    for (line = ud_str_trim(line); ud_str_starts(line, UD_PLACEHOLDER_OPEN); any = true) {
        line = ud_str_trim_start(ud_str_from(line, ud_placeholder_at(line, 0).end));
    }
    return any && line.size == 0;
}

bool ud_pending_has_own_line(ud_str text)
{
    for (ud_str line; ud_str_next_line(&line, &text);) {
        if (is_only_pieces(line)) {
            return true;
        }
    }
    return false;
}

size_t ud_pending_least_size(ud_str text)
{
    size_t size = text.size;
    for (struct ud_placeholder piece = {0}; ud_placeholder_next(&piece, text, piece.end);) {
        size -= piece.end - piece.start;
    }
    return size;
}

size_t ud_brace_end(ud_str text, size_t open, size_t reach)
{
    size_t depth = 0;
    text = ud_str_slice(text, 0, open + reach);
    for (size_t at = open; at < text.size && text.data[at] != '\n'; at++) {
        depth += text.data[at] == '{';
        if (text.data[at] == '}' && --depth == 0) {
            return at + 1;
        }
    }
    return 0;
}

/* A word that stands for a value: %s or %d, as for printf, or <cluster-name> after a blank. */
static size_t stand_in_end(ud_str text, size_t at)
{
    bool in_pairs = at > 1 && text.data[at] == '%' && ud_is_one_of(text.data[at - 1], "=,");
    if (!in_pairs && (at < 2 || text.data[at - 1] != ' ' || ud_is_space(text.data[at - 2]))) {
        return 0;
    }
    size_t end = ud_skip_set(text, at + 1, UD_NAME_LETTERS "-");
    ud_str word = ud_str_slice(text, at, end);
    if (text.data[at] == '<' && word.size > 1 && ud_str_at(text, end) == '>') {
        return end + 1;
    }
    return ud_str_in(word, "%s|%d") && (in_pairs || text.data[at - 2] == ':') ? end : 0;
}

/* All of a key's value, where that is a name for envsubst, Kustomize, sed or CMake to replace.
 * Inside a longer value, $NAME is more often meant for a shell that is not there. */
static size_t whole_value_end(ud_str text, size_t at)
{
    static const char *const marks[][2] = {{"$", ""}, {"$(", ")"}, {"__", ""}, {"@", "@"}};
    bool quoted = at > 0 && ud_is_one_of(text.data[at - 1], "\"'");
    ud_str before = ud_str_slice(text, 0, at - quoted);
    if (!ud_str_ends_any(before, ": | = ")) {
        return 0;
    }
    for (size_t i = 0; i < UD_COUNT(marks); i++) {
        size_t name = at + strlen(marks[i][0]);
        size_t name_end = ud_skip_set(text, name, UD_UPPER UD_DIGITS "_");
        size_t end = name_end + strlen(marks[i][1]);
        bool last = end + quoted >= text.size || ud_is_space(text.data[end + quoted]);
        if (ud_str_starts(ud_str_from(text, at), marks[i][0]) && name_end > name + 1 &&
            ud_str_starts(ud_str_from(text, name_end), marks[i][1]) && last) {
            return end;
        }
    }
    return 0;
}

/* Past the end of the <% ... %> of ERB or EJS at `open`, if that is on the same line; else 0. */
static size_t tag_end(ud_str text, size_t open)
{
    ud_str line = ud_str_before(ud_str_slice(text, open, open + LONGEST_MARK), '\n');
    size_t close = ud_str_find(line, strlen("<%"), "%>");
    return close == UD_NOT_FOUND ? 0 : open + close + strlen("%>");
}

/* The end of the mark that starts at `at`; 0 if none does. */
static size_t mark_end(ud_str text, size_t at, bool jinja)
{
    char first = text.data[at];
    char second = ud_str_at(text, at + 1);
    if ((first == '$' || first == '%') && second == '{') {
        return ud_brace_end(text, at + 1, LONGEST_MARK);
    }
    if (first == '{' && !jinja && (second == '{' || second == '%')) {
        return ud_brace_end(text, at, LONGEST_MARK);
    }
    if (first == '<' && second == '%') {
        return tag_end(text, at);
    }
    if (ud_is_one_of(first, "$_@")) {
        return whole_value_end(text, at);
    }
    return first == '<' || first == '%' ? stand_in_end(text, at) : 0;
}

/* Makes each "<ud:" of the text's own harmless. */
static struct ud_source *as_literal(struct ud_arena *arena, struct ud_source *source)
{
    struct ud_splice splice = ud_splice_start(arena, source);
    for (size_t at = 0; (at = ud_str_find(source->text, at, UD_PLACEHOLDER_OPEN)) != UD_NOT_FOUND;
         at++) {
        ud_splice_replace(&splice, at, at + strlen(UD_PLACEHOLDER_OPEN), NULL,
                          (struct ud_place){0});
        ud_buf_puts(&splice.out, UD_PLACEHOLDER_OPEN ":");
    }
    return ud_splice_finish(&splice);
}

struct ud_source *ud_pending_from_marks(struct ud_arena *arena, struct ud_source *source)
{
    if (source->text.size > LARGEST_TEMPLATE) {
        return source;
    }
    struct ud_source *literal = as_literal(arena, source);
    ud_str text = literal->text;
    /* The node fills in those of a Jinja part. */
    bool jinja = ud_str_find_nocase(text, 0, "template: jinja") != UD_NOT_FOUND;
    struct ud_splice splice = ud_splice_start(arena, literal);
    for (size_t at = 0; at < text.size;) {
        size_t end = mark_end(text, at, jinja);
        if (end > 0) {
            ud_splice_replace(&splice, at, end, NULL, (struct ud_place){0});
            ud_pending_add(&splice.out, ud_str_slice(text, at, end));
        }
        at = ud_max(end, at + 1);
    }
    return splice.copied > 0 ? ud_splice_finish(&splice) : source;
}

static size_t indent_of(ud_str line)
{
    return line.size - ud_str_trim_start(line).size;
}

static bool is_content(ud_str line)
{
    return !ud_str_is_blank(line) && !ud_str_starts(ud_str_trim_start(line), "#") &&
           !is_only_pieces(line);
}

/* Whether the line `key` is a key of YAML to which the lines in `rest` give no value. */
static bool lacks_value(ud_str key, ud_str rest)
{
    if (!ud_str_ends(ud_str_trim_end(key), ":")) {
        return false;
    }
    for (ud_str line; ud_str_next_line(&line, &rest);) {
        if (is_content(line)) {
            bool item = ud_str_starts(ud_str_trim_start(line), "-");
            return indent_of(line) + item <= indent_of(key);
        }
    }
    return true;
}

/* A line of pieces becomes the value of the key above if that has none, and is emptied otherwise.
 */
static struct ud_source *without_own_lines(struct ud_arena *arena, struct ud_source *source)
{
    struct ud_splice splice = ud_splice_start(arena, source);
    ud_str above = UD_STR("");
    for (ud_str line, rest = source->text; ud_str_next_line(&line, &rest);) {
        size_t start = (size_t)(line.data - source->text.data);
        if (is_only_pieces(line)) {
            ud_splice_replace(&splice, start, start + line.size, NULL, (struct ud_place){0});
            if (lacks_value(above, rest)) {
                ud_buf_repeat(&splice.out, ' ', indent_of(above) + strlen("- k"));
                ud_pending_add(&splice.out, line);
            }
            above = UD_STR("");
        } else if (is_content(line)) {
            above = line;
        }
    }
    return ud_splice_finish(&splice);
}

static bool opens_block(ud_str line)
{
    line = ud_str_trim_end(line);
    line.size -= ud_str_ends(line, "-") || ud_str_ends(line, "+");
    return ud_str_ends(line, " |") || ud_str_ends(line, " >");
}

static size_t next_indent(ud_str rest)
{
    for (ud_str line; ud_str_next_line(&line, &rest);) {
        if (!ud_str_is_blank(line) && !is_only_pieces(line)) {
            return indent_of(line);
        }
    }
    return 0;
}

struct ud_source *ud_pending_as_yaml(struct ud_arena *arena, struct ud_source *source)
{
    struct ud_splice splice = ud_splice_start(arena, source);
    /* The indentation of the block of text that is open, or 0. */
    size_t block = 0;
    for (ud_str line, rest = source->text; ud_str_next_line(&line, &rest);) {
        size_t start = (size_t)(line.data - source->text.data);
        if (is_only_pieces(line)) {
            ud_splice_replace(&splice, start, start + indent_of(line), NULL, (struct ud_place){0});
            ud_buf_repeat(&splice.out, ' ', block);
            ud_buf_puts(&splice.out, ud_text_if(block == 0, "#"));
        } else if (!ud_str_is_blank(line) && (block == 0 || indent_of(line) < block)) {
            block = opens_block(line) ? ud_max(next_indent(rest), indent_of(line) + 1) : 0;
        }
    }
    return ud_splice_finish(&splice);
}

/* The end of the bare word or number at `at`, which may have pieces in it. */
static size_t token_end(ud_str text, size_t at)
{
    while (at < text.size && !ud_is_one_of(text.data[at], " \t\r\n,:=[]{}\"'")) {
        bool piece = ud_str_starts(ud_str_from(text, at), UD_PLACEHOLDER_OPEN);
        at = piece ? ud_placeholder_at(text, at).end : at + 1;
    }
    return at;
}

/* For TOML and JSON: each bare token that holds a piece becomes a string that is one. */
static struct ud_source *with_quotes(struct ud_arena *arena, struct ud_source *source)
{
    struct ud_splice splice = ud_splice_start(arena, source);
    ud_str text = source->text;
    char quote = 0;
    for (size_t at = 0; at < text.size;) {
        char c = text.data[at];
        size_t end = quote ? at : token_end(text, at);
        if (ud_pending_is_in(ud_str_slice(text, at, end))) {
            ud_splice_replace(&splice, at, end, NULL, (struct ud_place){0});
            ud_buf_putc(&splice.out, '"');
            ud_pending_add(&splice.out, ud_str_slice(text, at, end));
            ud_buf_putc(&splice.out, '"');
        } else if (c == '\n' || c == quote) {
            quote = 0;
        } else if (!quote && ud_is_one_of(c, "\"'")) {
            quote = c;
        } else if (quote == '"' && c == '\\') {
            at++;
        }
        at = ud_max(end, at + 1);
    }
    return ud_splice_finish(&splice);
}

struct attempt {
    struct ud_reviewer reviewer;
    struct ud_arena *arena;
    size_t line;
};

static bool note_syntax(struct ud_reviewer *reviewer, struct ud_charge *charge)
{
    struct attempt *attempt = (struct attempt *)reviewer;
    if (strcmp(charge->code, "syntax") == 0) {
        attempt->line = ud_min(attempt->line, ud_place_position(attempt->arena, charge->at).line);
    }
    return true;
}

/* The line of the first syntax error; SIZE_MAX without one. */
static size_t parses_up_to(struct ud_cx *cx, const struct ud_part *part, struct ud_source *source)
{
    struct attempt attempt = {{.weigh = note_syntax}, cx->arena, SIZE_MAX};
    struct ud_cx *quiet = ud_quiet(cx);
    quiet->findings->outer = NULL;
    quiet->findings->reviewer = &attempt.reviewer;
    part->kind->parse(quiet, source, true);
    return attempt.line;
}

void ud_pending_make_parsable(struct ud_cx *cx, struct ud_part *part)
{
    static struct ud_source *(*const repairs[])(struct ud_arena *, struct ud_source *) = {
        without_own_lines, with_quotes};
    if (!part->kind->parse || !ud_pending_is_in(part->source->text)) {
        return;
    }
    struct ud_source *source = part->source;
    size_t furthest = parses_up_to(cx, part, source);
    for (size_t i = 0; i < UD_COUNT(repairs) && furthest != SIZE_MAX; i++) {
        source = repairs[i](cx->arena, source);
        size_t line = parses_up_to(cx, part, source);
        if (line > furthest) {
            furthest = line;
            source->about = part->source->about;
            part->source = source;
        }
    }
}
