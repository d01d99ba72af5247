/* The blocks, attributes and brackets of HCL. */
#include "unpack/hosts/hcl.h"

#include "base/limits.h"
#include "tree/field.h"

enum { LONGEST_NAME = 128 };

bool ud_hcl_fail(struct ud_hcl *hcl, size_t at, const char *problem, const char *help)
{
    ud_fatal(hcl->cx, ud_at(hcl->source, at), UD_CODE("syntax"), "Terraform cannot read this: %s",
             problem);
    ud_help(hcl->cx, "%s", help);
    return false;
}

bool ud_hcl_count(struct ud_hcl *hcl)
{
    if (++hcl->nodes > UD_MAX_NODES) {
        ud_limit(hcl->cx, ud_at(hcl->source, hcl->at), "1,000,000 nodes");
    }
    return hcl->nodes <= UD_MAX_NODES;
}

static ud_str rest_of(const struct ud_hcl *hcl)
{
    return ud_str_from(hcl->source->text, hcl->at);
}

static char peek(const struct ud_hcl *hcl)
{
    return ud_str_at(hcl->source->text, hcl->at);
}

/* Past blanks and comments, but not past the end of the line. */
static void skip_blanks(struct ud_hcl *hcl)
{
    ud_str text = hcl->source->text;
    for (;;) {
        if (ud_is_one_of(peek(hcl), " \t\r")) {
            hcl->at++;
        } else if (peek(hcl) == '#' || ud_str_starts(rest_of(hcl), "//")) {
            hcl->at = ud_line_end(text, hcl->at);
        } else if (ud_str_starts(rest_of(hcl), "/*")) {
            hcl->at = ud_min(ud_str_find(text, hcl->at + 2, "*/"), text.size - 2) + 2;
        } else {
            return;
        }
    }
}

static ud_str read_name(struct ud_hcl *hcl)
{
    size_t start = hcl->at;
    hcl->at = ud_skip_set(hcl->source->text, start, UD_HCL_NAME_LETTERS);
    return ud_str_slice(hcl->source->text, start, hcl->at);
}

/* A name, or a quoted text with nothing in it to work out. `data` is NULL if there is neither. */
static ud_str read_label(struct ud_hcl *hcl)
{
    ud_str rest = rest_of(hcl);
    ud_str label = read_name(hcl);
    if (label.size == 0) {
        if (!ud_str_take(&rest, "\"")) {
            return (ud_str){0};
        }
        label = ud_str_slice(rest, 0, ud_skip_until(rest, 0, "\"\\{\n"));
        if (ud_str_at(rest, label.size) != '"') {
            return (ud_str){0};
        }
        hcl->at += label.size + strlen("\"\"");
    }
    skip_blanks(hcl);
    /* Each text below it is looked at with all the names around it. */
    return ud_str_slice(label, 0, LONGEST_NAME);
}

static bool read_body(struct ud_hcl *hcl, struct ud_hcl_body *body);
static bool read_value(struct ud_hcl *hcl, struct ud_hcl_entry *entry,
                       const struct ud_hcl_call *call);

static bool enter(struct ud_hcl *hcl)
{
    if (++hcl->depth > UD_MAX_DEPTH) {
        ud_limit(hcl->cx, ud_at(hcl->source, hcl->at), "128 levels of nesting");
        return false;
    }
    hcl->at++;
    return true;
}

static bool leave(struct ud_hcl *hcl, size_t opened, char closer)
{
    if (peek(hcl) != closer) {
        return ud_hcl_fail(hcl, opened, "this bracket is not closed",
                           ud_format(hcl->cx->arena, "add the missing %c", closer));
    }
    hcl->depth--;
    hcl->at++;
    return true;
}

static bool read_brackets(struct ud_hcl *hcl, struct ud_hcl_entry *entry, struct ud_hcl_call call,
                          char closer)
{
    size_t opened = hcl->at;
    if (!enter(hcl)) {
        return false;
    }
    for (;; call.argument++) {
        struct ud_hcl_call *argument = UD_NEW(hcl->cx->arena, struct ud_hcl_call);
        *argument = call;
        do {
            hcl->at += peek(hcl) == '\n';
            if (!read_value(hcl, entry, argument)) {
                return false;
            }
        } while (peek(hcl) == '\n');
        if (peek(hcl) != ',') {
            return leave(hcl, opened, closer);
        }
        hcl->at++;
        if (!ud_hcl_count(hcl)) {
            return false;
        }
    }
}

static struct ud_hcl_body *read_braces(struct ud_hcl *hcl, struct ud_hcl_entry *owner,
                                       const struct ud_hcl_call *call)
{
    struct ud_hcl_body *body = UD_NEW(hcl->cx->arena, struct ud_hcl_body);
    *body = (struct ud_hcl_body){.owner = owner, .call = call};
    size_t opened = hcl->at;
    return enter(hcl) && read_body(hcl, body) && leave(hcl, opened, '}') ? body : NULL;
}

bool ud_hcl_skip_interpolation(struct ud_hcl *hcl)
{
    hcl->interpolations++;
    bool read = read_brackets(hcl, NULL, (struct ud_hcl_call){0}, '}');
    hcl->interpolations--;
    return read;
}

static bool read_text(struct ud_hcl *hcl, const struct ud_hcl_entry *entry,
                      const struct ud_hcl_call *call)
{
    struct ud_hcl_text text = {entry, call, hcl->at, .quoted = peek(hcl) == '"'};
    if (!ud_hcl_read_text(hcl, &text.pieces)) {
        return false;
    }
    text.end = hcl->at;
    if (hcl->interpolations == 0) {
        UD_PUSH(hcl->cx->arena, hcl->texts, text);
    }
    return true;
}

/* Up to a comma, a closing bracket or the end of the line. */
static bool read_value(struct ud_hcl *hcl, struct ud_hcl_entry *entry,
                       const struct ud_hcl_call *call)
{
    for (bool ok = true; ok; ok = ok && ud_hcl_count(hcl)) {
        skip_blanks(hcl);
        ud_str name = read_name(hcl);
        char c = peek(hcl);
        if (hcl->at == hcl->source->text.size || ud_is_one_of(c, ",\n)]}")) {
            return true;
        }
        if (c == '"' || ud_str_starts(rest_of(hcl), "<<")) {
            ok = read_text(hcl, entry, call);
        } else if (c == '(') {
            ok = read_brackets(hcl, entry, (struct ud_hcl_call){name, 0, call}, ')');
        } else if (c == '[') {
            ok = read_brackets(hcl, entry, (struct ud_hcl_call){UD_STR("["), 0, call}, ']');
        } else if (c == '{') {
            ok = read_braces(hcl, entry, call) != NULL;
        } else if (name.size == 0) {
            hcl->at++;
        }
    }
    return false;
}

static void add_entry(struct ud_hcl *hcl, struct ud_hcl_entry *entry)
{
    struct ud_hcl_body *body = entry->in;
    size_t last = ud_table_put(hcl->cx->arena, &body->keys, entry->key, body->entries.count);
    if (last != UD_NOT_FOUND) {
        entry->number = body->entries.items[last]->number + 1;
    }
    UD_PUSH(hcl->cx->arena, body->entries, entry);
}

static bool sees_assignment(const struct ud_hcl *hcl)
{
    return ud_is_one_of(peek(hcl), "=:") && !ud_is_one_of(ud_str_at(rest_of(hcl), 1), "=>:");
}

static bool read_entry(struct ud_hcl *hcl, struct ud_hcl_body *body)
{
    struct ud_hcl_entry *entry = UD_NEW(hcl->cx->arena, struct ud_hcl_entry);
    *entry = (struct ud_hcl_entry){.start = hcl->at, .in = body};
    entry->key = read_label(hcl);
    size_t start = hcl->at + 1;
    bool ok;
    if (entry->key.data && sees_assignment(hcl)) {
        hcl->at++;
        ok = read_value(hcl, entry, NULL);
    } else {
        entry->labels[0] = read_label(hcl);
        entry->labels[1] = read_label(hcl);
        if (!entry->key.data || peek(hcl) != '{') {
            /* A line of a `for` expression, or a key that is worked out. */
            hcl->at = entry->start;
            *entry = (struct ud_hcl_entry){.start = hcl->at, .in = body};
            return read_value(hcl, entry, NULL);
        }
        entry->body = read_braces(hcl, entry, NULL);
        ok = entry->body != NULL;
    }
    entry->value = ud_str_trim(ud_str_slice(hcl->source->text, start, hcl->at));
    entry->end = hcl->at;
    add_entry(hcl, entry);
    return ok;
}

/* Up to a closing bracket. */
static bool read_body(struct ud_hcl *hcl, struct ud_hcl_body *body)
{
    for (;;) {
        skip_blanks(hcl);
        if (hcl->at == hcl->source->text.size || ud_is_one_of(peek(hcl), ")]}")) {
            return true;
        }
        if (ud_is_one_of(peek(hcl), ",\n")) {
            hcl->at++;
        } else if (!ud_hcl_count(hcl) || !read_entry(hcl, body)) {
            return false;
        }
    }
}

bool ud_hcl_read(struct ud_hcl *hcl)
{
    if (!read_body(hcl, &hcl->root)) {
        return false;
    }
    return hcl->at == hcl->source->text.size ||
           ud_hcl_fail(hcl, hcl->at, "this bracket closes nothing",
                       "remove it, or add the one that opens it");
}

ud_str ud_hcl_first_block(struct ud_hcl *hcl)
{
    for (skip_blanks(hcl); peek(hcl) == '\n'; skip_blanks(hcl)) {
        hcl->at++;
    }
    ud_str type = read_label(hcl);
    read_label(hcl);
    read_label(hcl);
    return peek(hcl) == '{' && type.data ? type : UD_STR("");
}

const struct ud_hcl_entry *ud_hcl_get(const struct ud_hcl_body *body, const char *key)
{
    size_t index = body ? ud_table_get(&body->keys, ud_str_of(key)) : UD_NOT_FOUND;
    return index == UD_NOT_FOUND ? NULL : body->entries.items[index];
}

const struct ud_hcl_entry *ud_hcl_block_of(const struct ud_hcl_entry *entry)
{
    return entry->in->owner ? ud_hcl_block_of(entry->in->owner) : entry;
}

const char *ud_hcl_path(struct ud_arena *arena, const struct ud_hcl_entry *entry,
                        const struct ud_hcl_entry *from)
{
    if (!entry || entry == from) {
        return "";
    }
    const char *outer = ud_hcl_path(arena, entry->in->owner, from);
    return entry->key.size ? ud_field_path(arena, outer, entry->key) : outer;
}

const char *ud_hcl_string(struct ud_arena *arena, const struct ud_hcl_entry *entry)
{
    enum { LONGEST = 1024 };
    if (!entry || !ud_str_starts(entry->value, "\"") || entry->value.size > LONGEST) {
        return NULL;
    }
    size_t end = ud_str_find_char(entry->value, 1, '"');
    const char *text = ud_cstr(arena, ud_str_slice(entry->value, 1, end));
    ud_str after = ud_str_trim(ud_str_from(entry->value, end));
    bool alone =
        after.size == 1 || ud_is_one_of(ud_str_at(ud_str_trim(ud_str_from(after, 1)), 0), "#/");
    return alone && !strpbrk(text, "\\{") ? text : NULL;
}
