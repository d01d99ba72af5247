/* HCL's template language, in a quoted text, a here-document or a file. White space goes exactly
 * where Terraform takes it off, since YAML's meaning hangs on it. */
#include "base/limits.h"
#include "base/utf8.h"
#include "tree/scalar.h"
#include "unpack/hosts/hcl.h"

/* An `if` or `for` that is not yet ended. */
struct directive {
    bool loop;
    bool has_else;
    size_t at;
    size_t first_piece;
};

struct reader {
    struct ud_hcl *hcl;
    struct ud_pieces *pieces;
    bool quoted;
    /* The word that ends a here-document. */
    ud_str end_word;
    /* After "~}". */
    bool trims_next;
    /* Before "{~": whether the last piece is text that nothing follows yet. */
    bool after_text;
    UD_VEC(struct directive) open;
};

static struct ud_piece *last_piece(const struct reader *t)
{
    return &t->pieces->list.items[t->pieces->list.count - 1];
}

static void add(struct reader *t, enum ud_piece_kind kind, size_t at, ud_str text)
{
    UD_PUSH(t->hcl->cx->arena, t->pieces->list,
            (struct ud_piece){kind, ud_at(t->hcl->source, at), text});
}

static void drop_start(struct ud_piece *piece, size_t size)
{
    piece->text = ud_str_from(piece->text, size);
    piece->at.offset += piece->kind == UD_PIECE_COPY ? size : 0;
}

/* Outside quotes Terraform splits text into lines, and "~" takes from the nearest alone. */
static void add_text(struct reader *t, enum ud_piece_kind kind, size_t at, ud_str text)
{
    add(t, kind, at, text);
    if (t->trims_next) {
        drop_start(last_piece(t), ud_skip_set(text, 0, UD_SPACES));
    }
    t->trims_next = t->trims_next && t->quoted && last_piece(t)->text.size == 0;
    t->after_text = true;
}

static bool read_escape(struct reader *t)
{
    struct ud_hcl *hcl = t->hcl;
    char letter = ud_str_at(hcl->source->text, hcl->at + 1);
    size_t digits = (letter == 'u') * 4U + (letter == 'U') * 8U;
    static const char letters[] = "nrt\"\\";
    uint32_t code = 0;
    if (ud_is_one_of(letter, letters)) {
        code = (unsigned char)"\n\r\t\"\\"[strchr(letters, letter) - letters];
    } else if (!digits || !ud_read_hex(&code, hcl->source->text, hcl->at + 2, digits) ||
               code > 0x10FFFF) {
        return ud_hcl_fail(hcl, hcl->at, "this is no escape", "write \\\\ for a backslash");
    }
    struct ud_buf out = {.arena = hcl->cx->arena};
    ud_utf8_encode(&out, code);
    add_text(t, UD_PIECE_TEXT, hcl->at, ud_buf_str(&out));
    hcl->at += 2 + digits;
    return true;
}

static bool opens_sequence(const struct reader *t, size_t at)
{
    ud_str text = t->hcl->source->text;
    return ud_str_at(text, at + 1) == '{' && ud_is_one_of(text.data[at], "$%") && !t->hcl->printed;
}

/* Up to a sequence, an escape or the closing quote, or else to the end of the line. */
static void read_literal(struct reader *t)
{
    struct ud_hcl *hcl = t->hcl;
    ud_str text = hcl->source->text;
    size_t start = hcl->at;
    bool escaped = false;
    for (bool ended = false; !ended && hcl->at < text.size; hcl->at++) {
        char c = text.data[hcl->at];
        if (opens_sequence(t, hcl->at) || (t->quoted && ud_is_one_of(c, "\"\\\n"))) {
            break;
        }
        escaped = c == ud_str_at(text, hcl->at + 1) && opens_sequence(t, hcl->at + 1);
        ended = escaped || c == '\n';
    }
    add_text(t, UD_PIECE_COPY, start, ud_str_slice(text, start, hcl->at));
    /* Of "$${" and "%%{", the second sign is dropped. */
    hcl->at += escaped;
}

static bool close_directive(struct reader *t, size_t at, bool loop)
{
    if (t->open.count == 0 || t->open.items[t->open.count - 1].loop != loop) {
        return ud_hcl_fail(t->hcl, at, "this directive ends nothing",
                           "end each %{ if } with %{ endif }, and each %{ for } with %{ endfor }");
    }
    struct directive opened = t->open.items[--t->open.count];
    ud_str spelling = ud_str_slice(t->hcl->source->text, opened.at, t->hcl->at);
    if (!loop) {
        add(t, UD_PIECE_END, at, UD_STR(""));
    } else if (ud_str_find_char(spelling, 0, '\n') == UD_NOT_FOUND) {
        /* A loop within a line makes a list of some kind, with commas that one round lacks. */
        t->pieces->list.count = opened.first_piece;
        add(t, UD_PIECE_PENDING, opened.at, spelling);
    } else {
        add(t, UD_PIECE_TEXT, at, UD_STR(""));
    }
    return true;
}

/* The lines of a loop stand once. */
static bool add_directive(struct reader *t, size_t at, ud_str inside)
{
    ud_str word = ud_str_slice(inside, 0, ud_skip_set(inside, 0, UD_LOWER UD_UPPER));
    struct directive *last = t->open.count ? &t->open.items[t->open.count - 1] : NULL;
    if (ud_str_in(word, "endif|endfor")) {
        return close_directive(t, at, ud_str_is(word, "endfor"));
    }
    if (ud_str_is(inside, "else") && last && !last->loop && !last->has_else) {
        last->has_else = true;
        add(t, UD_PIECE_ELSE, at, UD_STR(""));
        return true;
    }
    if (!ud_str_in(word, "if|for")) {
        return ud_hcl_fail(t->hcl, at, "this is no directive that can stand here",
                           "write if, else, endif, for or endfor; or %%{ for a literal %{");
    }
    if (t->open.count == UD_MAX_DEPTH) {
        ud_limit(t->hcl->cx, ud_at(t->hcl->source, at), "128 levels of nesting");
        return false;
    }
    bool loop = ud_str_is(word, "for");
    UD_PUSH(t->hcl->cx->arena, t->open, (struct directive){loop, false, at, t->pieces->list.count});
    if (loop) {
        add(t, UD_PIECE_TEXT, at, UD_STR(""));
    } else {
        add(t, UD_PIECE_IF, at, ud_str_from(inside, word.size));
    }
    return true;
}

static bool stands_alone(ud_str text, size_t start, size_t end)
{
    return ud_starts_line(text, ud_skip_back(text, start, UD_BLANKS)) &&
           ud_is_one_of(ud_str_at(text, end), "\r\n");
}

static bool read_sequence(struct reader *t)
{
    struct ud_hcl *hcl = t->hcl;
    ud_str text = hcl->source->text;
    size_t start = hcl->at++;
    if (!ud_hcl_skip_interpolation(hcl)) {
        return false;
    }
    bool trims_last = text.data[start + 2] == '~';
    if (trims_last && t->after_text) {
        last_piece(t)->text = ud_str_trim_end(last_piece(t)->text);
    }
    t->after_text = false;
    t->trims_next = text.data[hcl->at - 2] == '~';
    ud_str inside =
        ud_str_trim(ud_str_slice(text, start + 2 + trims_last, hcl->at - 1 - t->trims_next));
    if (text.data[start] == '%') {
        return add_directive(t, start, inside);
    }
    add(t, UD_PIECE_PENDING, start, inside);
    if (t->trims_next && stands_alone(text, start, hcl->at)) {
        /* The value brings its own line break. */
        add(t, UD_PIECE_TEXT, start, UD_STR("\n"));
    }
    return true;
}

static bool take_end(struct reader *t)
{
    struct ud_hcl *hcl = t->hcl;
    ud_str rest = ud_str_from(hcl->source->text, hcl->at);
    if (t->quoted) {
        hcl->at += ud_str_starts(rest, "\"");
        return ud_str_starts(rest, "\"");
    }
    if (t->end_word.size == 0) {
        return rest.size == 0;
    }
    ud_str line;
    bool ends = ud_starts_line(hcl->source->text, hcl->at) && ud_str_next_line(&line, &rest) &&
                ud_str_equal(ud_str_trim(line), t->end_word);
    hcl->at += ends ? line.size : 0;
    return ends;
}

static bool read_pieces(struct reader *t, size_t opened)
{
    struct ud_hcl *hcl = t->hcl;
    ud_str text = hcl->source->text;
    for (bool ok = true; !take_end(t);) {
        if (hcl->at == text.size || (t->quoted && text.data[hcl->at] == '\n')) {
            ok = ud_hcl_fail(hcl, opened, "this text has no end",
                             "add the closing quote, or the line that ends the here-document");
        } else if (opens_sequence(t, hcl->at)) {
            ok = read_sequence(t);
        } else if (t->quoted && text.data[hcl->at] == '\\') {
            ok = read_escape(t);
        } else {
            read_literal(t);
        }
        if (!ok || !ud_hcl_count(hcl)) {
            return false;
        }
    }
    return t->open.count == 0 ||
           ud_hcl_fail(hcl, t->open.items[t->open.count - 1].at, "this directive has no end",
                       "add %{ endif } or %{ endfor }");
}

static bool ends_line(const struct ud_piece *piece)
{
    return piece->kind == UD_PIECE_COPY && ud_str_ends(piece->text, "\n");
}

/* The indentation that "<<-" counts for a piece, or UD_NOT_FOUND. Terraform looks after "~" has
 * done its work, so a line whose break was taken off hides the start of the next. */
static size_t counted_indent(const struct ud_pieces *pieces, size_t index)
{
    const struct ud_piece *piece = &pieces->list.items[index];
    if ((index > 0 && !ends_line(piece - 1)) ||
        (ends_line(piece) && ud_str_is_blank(piece->text))) {
        return UD_NOT_FOUND;
    }
    return piece->kind == UD_PIECE_COPY ? ud_skip_set(piece->text, 0, UD_SPACES) : 0;
}

static void unindent(struct ud_pieces *pieces)
{
    size_t least = UD_NOT_FOUND;
    for (size_t i = 0; i < pieces->list.count; i++) {
        least = ud_min(least, counted_indent(pieces, i));
    }
    for (size_t i = 0; i < pieces->list.count; i++) {
        if (counted_indent(pieces, i) != UD_NOT_FOUND) {
            drop_start(&pieces->list.items[i], least);
        }
    }
}

bool ud_hcl_read_text(struct ud_hcl *hcl, struct ud_pieces *pieces)
{
    struct reader t = {.hcl = hcl, .pieces = pieces};
    size_t opened = hcl->at;
    ud_str rest = ud_str_from(hcl->source->text, opened);
    if (ud_str_starts(rest, "\"")) {
        t.quoted = true;
        hcl->at++;
        return read_pieces(&t, opened);
    }
    bool flush = ud_str_starts(rest, "<<-");
    size_t end = ud_str_find_char(rest, 0, '\n');
    t.end_word = ud_str_trim(ud_str_slice(rest, 2U + flush, end));
    if (end == UD_NOT_FOUND || t.end_word.size == 0) {
        return ud_hcl_fail(hcl, opened, "this here-document has no start",
                           "write <<EOT, and the text from the next line on");
    }
    hcl->at += end + 1;
    if (!read_pieces(&t, opened)) {
        return false;
    }
    if (flush) {
        unindent(pieces);
    }
    return true;
}

bool ud_hcl_read_template(struct ud_hcl *hcl, struct ud_pieces *pieces)
{
    return read_pieces(&(struct reader){.hcl = hcl, .pieces = pieces}, 0);
}
