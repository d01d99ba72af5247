#include "mime/header.h"

#include "base/table.h"
#include "base/utf8.h"
#include "tree/scalar.h"

/* RFC 2231 sets no bound; writers make a piece for each line of 78 characters. */
enum { MAX_PIECES = 100 };
enum { MOST_WRITTEN_PARAMETERS = 16 };

size_t ud_mime_line_end(ud_str text, size_t at)
{
    while (at < text.size && text.data[at] != '\n' && text.data[at] != '\r') {
        at++;
    }
    return at;
}

size_t ud_mime_next_line(ud_str text, size_t at)
{
    at = ud_mime_line_end(text, at);
    at += ud_str_at(text, at) == '\r';
    return at + (ud_str_at(text, at) == '\n');
}

static bool continues(ud_str text, size_t at)
{
    return ud_is_one_of(ud_str_at(text, at), " \t");
}

static size_t name_end(ud_str text, size_t at)
{
    while (ud_str_at(text, at) > ' ' && text.data[at] <= '~' && text.data[at] != ':') {
        at++;
    }
    return at;
}

size_t ud_mime_headers_end(ud_str text, size_t at)
{
    while (continues(text, at) || ud_str_at(text, name_end(text, at)) == ':' ||
           ud_str_starts(ud_str_from(text, at), "From ")) {
        at = ud_mime_next_line(text, at);
    }
    return at;
}

static ud_str unfold(struct ud_arena *arena, ud_str text, size_t at)
{
    struct ud_buf out = {.arena = arena};
    do {
        ud_buf_add(&out, ud_str_slice(text, at, ud_mime_line_end(text, at)));
        at = ud_mime_next_line(text, at);
    } while (continues(text, at));
    return ud_str_copy(arena, ud_str_trim(ud_buf_str(&out)));
}

struct ud_header ud_header_find(struct ud_arena *arena, ud_str text, size_t start, size_t end,
                                const char *name)
{
    text = ud_str_slice(text, 0, end);
    for (size_t at = start; at < text.size; at = ud_mime_next_line(text, at)) {
        size_t colon = name_end(text, at);
        ud_str written = ud_str_slice(text, at, colon);
        if (ud_str_at(text, colon) == ':' && ud_str_is_nocase(written, name)) {
            return (struct ud_header){written, unfold(arena, text, colon + 1), at};
        }
    }
    return (struct ud_header){.value = UD_STR(""), .at = start};
}

static ud_str before_parameters(ud_str value)
{
    return ud_str_trim(ud_str_before(value, ';'));
}

ud_str ud_media_type(ud_str value)
{
    ud_str type = before_parameters(value);
    return ud_str_count(type, '/') == 1 ? type : UD_STR("text/plain");
}

ud_str ud_lower_media_type(struct ud_arena *arena, ud_str value)
{
    return ud_str_lower(arena, ud_media_type(value));
}

/* Takes the text before the next ';' that is outside quotes off `*rest`. */
static ud_str next_parameter(ud_str *rest)
{
    bool quoted = false;
    size_t end = 0;
    for (; end < rest->size && (quoted || rest->data[end] != ';'); end++) {
        quoted ^= rest->data[end] == '"' && (end == 0 || rest->data[end - 1] != '\\');
    }
    ud_str parameter = ud_str_slice(*rest, 0, end);
    *rest = ud_str_from(*rest, end + 1);
    return parameter;
}

static ud_str unquote(struct ud_arena *arena, ud_str text)
{
    ud_str inner = ud_str_slice(text, 1, text.size - 1);
    if (text.size > 1 && ud_str_starts(text, "<") && ud_str_ends(text, ">")) {
        return inner;
    }
    if (text.size < 2 || !ud_str_starts(text, "\"") || !ud_str_ends(text, "\"")) {
        return text;
    }
    struct ud_buf out = {.arena = arena};
    for (size_t at = 0; at < inner.size; at++) {
        at += inner.data[at] == '\\' && ud_is_one_of(ud_str_at(inner, at + 1), "\\\"");
        ud_buf_putc(&out, inner.data[at]);
    }
    return ud_buf_str(&out);
}

struct piece {
    ud_str text;
    bool encoded;
};

static void add_piece(struct ud_buf *out, struct piece piece)
{
    ud_str text = unquote(out->arena, piece.text);
    ud_buf_reserve(out, text.size);
    for (size_t at = 0; at < text.size; at++) {
        char c = text.data[at];
        uint32_t byte;
        if (piece.encoded && c == '%' && ud_read_hex(&byte, text, at + 1, 2)) {
            c = (char)byte;
            at += 2;
        }
        ud_buf_putc(out, c);
    }
}

/* `text` is CHARSET'LANGUAGE'BYTES. */
static ud_str from_charset(struct ud_arena *arena, ud_str text)
{
    ud_str charset, language, bytes = text;
    if (!ud_str_split(&charset, &bytes, '\'') || !ud_str_split(&language, &bytes, '\'') ||
        !bytes.data) {
        return text;
    }
    if (!ud_str_is_nocase(charset, "iso-8859-1") && !ud_str_starts_nocase(charset, "latin")) {
        return bytes;
    }
    struct ud_buf out = {.arena = arena};
    for (size_t at = 0; at < bytes.size; at++) {
        ud_utf8_encode(&out, (unsigned char)bytes.data[at]);
    }
    return ud_buf_str(&out);
}

static ud_str join_pieces(struct ud_arena *arena, const struct piece *pieces)
{
    struct ud_buf out = {.arena = arena};
    bool encoded = false;
    for (size_t i = 0; i < MAX_PIECES; i++) {
        if (pieces[i].text.data) {
            add_piece(&out, pieces[i]);
            encoded |= pieces[i].encoded;
        }
    }
    if (!out.data) {
        return (ud_str){0};
    }
    return encoded ? from_charset(arena, ud_buf_str(&out)) : ud_buf_str(&out);
}

ud_str ud_header_parameter(struct ud_arena *arena, ud_str value, const char *name)
{
    struct piece pieces[MAX_PIECES] = {0};
    while (value.size > 0) {
        ud_str parameter = next_parameter(&value);
        size_t equals = ud_str_find_char(parameter, 0, '=');
        ud_str key = ud_str_trim(ud_str_slice(parameter, 0, equals));
        if (equals == UD_NOT_FOUND || !ud_str_starts_nocase(key, name)) {
            continue;
        }
        ud_str text = ud_str_trim(ud_str_from(parameter, equals + 1));
        ud_str suffix = ud_str_from(key, strlen(name));
        if (suffix.size == 0) {
            return unquote(arena, text);
        }
        bool encoded = ud_str_ends(suffix, "*");
        ud_str digits = ud_str_slice(suffix, 1, suffix.size - encoded);
        uint64_t number = 0;
        if (ud_str_starts(suffix, "*") && (digits.size == 0 || ud_str_to_u64(&number, digits)) &&
            number < MAX_PIECES) {
            pieces[number] = (struct piece){text, encoded};
        }
    }
    return join_pieces(arena, pieces);
}

bool ud_is_token_character(char c)
{
    return c > ' ' && c <= '~' && !ud_is_one_of(c, "()<>@,;:\\\"/[]?=");
}

static ud_str take_token(ud_str *rest)
{
    size_t end = 0;
    while (ud_is_token_character(ud_str_at(*rest, end))) {
        end++;
    }
    ud_str token = ud_str_slice(*rest, 0, end);
    *rest = ud_str_from(*rest, end);
    return token;
}

/* Takes `mark` and the white space around it. */
static bool take_mark(ud_str *rest, const char *mark)
{
    *rest = ud_str_trim_start(*rest);
    bool taken = ud_str_take(rest, mark);
    *rest = ud_str_trim_start(*rest);
    return taken;
}

static bool take_value(ud_str *value, ud_str *rest)
{
    if (!ud_str_starts(*rest, "\"")) {
        *value = take_token(rest);
        return value->size > 0;
    }
    for (size_t at = 1; at < rest->size; at += rest->data[at] == '\\' ? 2 : 1) {
        if (rest->data[at] == '"') {
            *value = ud_str_slice(*rest, 1, at);
            *rest = ud_str_from(*rest, at + 1);
            return true;
        }
    }
    return false;
}

static bool take_subtype(ud_str *rest)
{
    return ud_str_take(rest, "/") && take_token(rest).size > 0;
}

struct parameter {
    ud_str name;
    ud_str value;
    bool spaced; /* there is white space beside its "=" */
};

static bool take_parameter(struct parameter *out, ud_str *rest)
{
    out->name = take_token(rest);
    out->spaced = !ud_str_starts(*rest, "=") || ud_is_space(ud_str_at(*rest, 1));
    return out->name.size > 0 && take_mark(rest, "=") && take_value(&out->value, rest);
}

const char *ud_content_type_fault(struct ud_arena *arena, ud_str value)
{
    /* Go takes a type without a subtype, too. */
    ud_str type = before_parameters(value);
    if (!take_token(&type).size || (type.size > 0 && !take_subtype(&type)) || type.size > 0) {
        return "is not of the form type/subtype";
    }
    struct ud_table seen = {0};
    UD_VEC(ud_str) values = {0};
    ud_str rest = ud_str_from(value, ud_str_find_char(value, 0, ';'));
    for (struct parameter next; take_mark(&rest, ";") && rest.size > 0;) {
        if (!take_parameter(&next, &rest)) {
            return "has a parameter that is not of the form name=\"value\"";
        }
        size_t earlier = ud_table_put(arena, &seen, ud_str_lower(arena, next.name), values.count);
        UD_PUSH(arena, values, next.value);
        if (earlier != UD_NOT_FOUND && !ud_str_equal(values.items[earlier], next.value)) {
            return "repeats a parameter with another value";
        }
    }
    return rest.size > 0 ? "has a parameter whose value needs double quotes" : NULL;
}

bool ud_mime_is_header_text(ud_str text)
{
    return ud_str_is_printable(text, "");
}

/* Narrower than Go's rule: no escape, no space beside a "=", and no parameter twice. */
bool ud_mime_is_type(ud_str text)
{
    if (!ud_mime_is_header_text(text) || ud_str_contains(text, "\\") || !take_token(&text).size ||
        !take_subtype(&text)) {
        return false;
    }
    struct parameter all[MOST_WRITTEN_PARAMETERS];
    for (size_t n = 0; take_mark(&text, ";") && text.size > 0; n++) {
        if (n == UD_COUNT(all) || !take_parameter(&all[n], &text) || all[n].spaced) {
            return false;
        }
        for (size_t i = 0; i < n; i++) {
            if (ud_str_equal_nocase(all[i].name, all[n].name)) {
                return false;
            }
        }
    }
    return text.size == 0;
}
