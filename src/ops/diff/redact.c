#include "ops/diff/redact.h"

#include "base/base64.h"
#include "model/kind.h"

/* Shorter lines of a value, such as "fi", are in every script. */
enum { HEAD = 4, SHORTEST_LINE = 8 };

struct length {
    size_t size;
    size_t next; /* of the same head; UD_NOT_FOUND ends them */
};

/* Secrets are found by their first bytes and then their size, so their number costs nothing. */
struct ud_redactor {
    struct ud_arena *arena;
    struct ud_table secrets;
    struct ud_table heads;
    UD_VEC(struct length) lengths;
};

void ud_redactor_add(struct ud_redactor *redactor, ud_str secret)
{
    if (secret.size == 0 || !ud_table_add(redactor->arena, &redactor->secrets, secret) ||
        secret.size < HEAD) {
        return;
    }
    ud_str head = ud_str_slice(secret, 0, HEAD);
    size_t first = ud_table_get(&redactor->heads, head);
    for (size_t i = first; i != UD_NOT_FOUND; i = redactor->lengths.items[i].next) {
        if (redactor->lengths.items[i].size == secret.size) {
            return;
        }
    }
    ud_table_put(redactor->arena, &redactor->heads, head, redactor->lengths.count);
    UD_PUSH(redactor->arena, redactor->lengths, (struct length){secret.size, first});
}

static void add_values(struct ud_redactor *redactor, const struct ud_node *node)
{
    UD_EACH_VALUE (value, node) {
        add_values(redactor, value);
    }
    if (node->kind & (UD_NULL | UD_LIST | UD_MAP)) {
        return;
    }
    ud_str rest = node->text;
    ud_redactor_add(redactor, ud_str_trim(rest));
    ud_redactor_add(redactor, ud_base64_encode(redactor->arena, rest));
    for (ud_str line; ud_str_next_line(&line, &rest);) {
        line = ud_str_trim(line);
        if (line.size >= SHORTEST_LINE && !ud_str_starts(line, "#!") &&
            !ud_str_is(line, ud_kind_of_marker(line)->marker)) {
            ud_redactor_add(redactor, line);
        }
    }
}

struct ud_redactor *ud_redactor_new(struct ud_arena *arena, const struct ud_node *values)
{
    struct ud_redactor *redactor = UD_NEW(arena, struct ud_redactor);
    redactor->arena = arena;
    if (values) {
        add_values(redactor, values);
    }
    return redactor;
}

static bool is_secret(const struct ud_redactor *redactor, ud_str rest, size_t size)
{
    return size <= rest.size && ud_table_has(&redactor->secrets, ud_str_slice(rest, 0, size));
}

/* The size of the longest secret at `at`, or 0. */
static size_t secret_at(const struct ud_redactor *redactor, ud_str text, size_t at)
{
    ud_str rest = ud_str_from(text, at);
    size_t longest = 0;
    for (size_t size = 1; size < HEAD && (at == 0 || !ud_is_alnum(text.data[at - 1])); size++) {
        if (!ud_is_alnum(ud_str_at(rest, size)) && is_secret(redactor, rest, size)) {
            longest = size;
        }
    }
    for (size_t i = ud_table_get(&redactor->heads, ud_str_slice(rest, 0, HEAD)); i != UD_NOT_FOUND;
         i = redactor->lengths.items[i].next) {
        size_t size = redactor->lengths.items[i].size;
        if (size > longest && is_secret(redactor, rest, size)) {
            longest = size;
        }
    }
    return longest;
}

ud_str ud_redact(const struct ud_redactor *redactor, ud_str text)
{
    struct ud_buf out = {.arena = redactor->arena};
    size_t copied = 0;
    for (size_t at = 0; redactor->secrets.count > 0 && at < text.size;) {
        size_t size = secret_at(redactor, text, at);
        if (size > 0) {
            ud_buf_add(&out, ud_str_slice(text, copied, at));
            ud_buf_puts(&out, UD_HIDDEN);
            copied = at + size;
        }
        at += ud_max(size, 1);
    }
    if (copied == 0) {
        return text;
    }
    ud_buf_add(&out, ud_str_from(text, copied));
    return ud_buf_str(&out);
}
