/* Reading values. A dynamic one comes as [its type as JSON, the value]. The type matters, since a
 * number that no machine type holds, such as 1.1, comes as a string. */
#include "wire/value.h"

#include <float.h>
#include <inttypes.h>
#include <jansson.h>
#include <udcompose/udcompose.h>

enum { MOST_LEVELS = 128, MOST_VALUES = 1000000, LONGEST_TYPE = 16 * 1024 * 1024 };
/* No double has more binary places, so this many decimals are exact. */
enum { EXACT_DECIMALS = 1074 };

enum family {
    INVALID,
    NIL,
    BOOLEAN,
    UNSIGNED,
    SIGNED,
    REAL,
    STRING,
    BINARY,
    EXTENSION,
    ARRAY,
    MAP
};

/* Each row holds the markers up to `last`. A marker's number is in the `width` bytes after it, or
 * else in its own bits under `mask`, or else is `fixed`. */
static const struct form {
    unsigned char last;
    enum family family;
    unsigned char width, mask, fixed;
} forms[] = {
    {0x7F, UNSIGNED, 0, 0x7F, 0}, {0x8F, MAP, 0, 0x0F, 0},    {0x9F, ARRAY, 0, 0x0F, 0},
    {0xBF, STRING, 0, 0x1F, 0},   {0xC0, NIL, 0, 0, 0},       {0xC1, INVALID, 0, 0, 0},
    {0xC3, BOOLEAN, 0, 1, 0},     {0xC4, BINARY, 1, 0, 0},    {0xC5, BINARY, 2, 0, 0},
    {0xC6, BINARY, 4, 0, 0},      {0xC7, EXTENSION, 1, 0, 0}, {0xC8, EXTENSION, 2, 0, 0},
    {0xC9, EXTENSION, 4, 0, 0},   {0xCA, REAL, 4, 0, 0},      {0xCB, REAL, 8, 0, 0},
    {0xCC, UNSIGNED, 1, 0, 0},    {0xCD, UNSIGNED, 2, 0, 0},  {0xCE, UNSIGNED, 4, 0, 0},
    {0xCF, UNSIGNED, 8, 0, 0},    {0xD0, SIGNED, 1, 0, 0},    {0xD1, SIGNED, 2, 0, 0},
    {0xD2, SIGNED, 4, 0, 0},      {0xD3, SIGNED, 8, 0, 0},    {0xD4, EXTENSION, 0, 0, 1},
    {0xD5, EXTENSION, 0, 0, 2},   {0xD6, EXTENSION, 0, 0, 4}, {0xD7, EXTENSION, 0, 0, 8},
    {0xD8, EXTENSION, 0, 0, 16},  {0xD9, STRING, 1, 0, 0},    {0xDA, STRING, 2, 0, 0},
    {0xDB, STRING, 4, 0, 0},      {0xDC, ARRAY, 2, 0, 0},     {0xDD, ARRAY, 4, 0, 0},
    {0xDE, MAP, 2, 0, 0},         {0xDF, MAP, 4, 0, 0},       {0xFF, SIGNED, 0, 0xFF, 0},
};

struct token {
    enum family family;
    unsigned width;
    uint64_t number;
    tf_bytes bytes;
};

struct reader {
    struct tf_arena *arena;
    tf_bytes rest;
    size_t values;
    size_t type_bytes;
    const char *problem;
};

static bool fail(struct reader *r, const char *problem)
{
    r->problem = problem;
    return false;
}

static bool take_token(struct token *out, tf_bytes *rest)
{
    tf_bytes bytes;
    if (rest->size == 0 || !tf_take(&bytes, rest, 1)) {
        return false;
    }
    unsigned marker = (unsigned char)bytes.data[0];
    const struct form *form = forms;
    while (form->last < marker) {
        form++;
    }
    *out = (struct token){form->family, form->width, (marker & form->mask) | form->fixed, {0}};
    if (form->family == INVALID || !tf_take(&bytes, rest, form->width)) {
        return false;
    }
    for (size_t i = 0; i < bytes.size; i++) {
        out->number = out->number << 8 | (unsigned char)bytes.data[i];
    }
    if (form->family == EXTENSION) {
        return tf_take(&out->bytes, rest, out->number + 1);
    }
    return (form->family != STRING && form->family != BINARY) ||
           tf_take(&out->bytes, rest, out->number);
}

static bool count_values(struct reader *r, uint64_t count)
{
    if (count > MOST_VALUES - r->values) {
        return fail(r, "is over the limit of 1,000,000 values");
    }
    r->values += (size_t)count;
    return true;
}

static bool read_string(struct reader *r, tf_bytes *out, const struct token *token)
{
    if (token->family != STRING || !ud_is_utf8(token->bytes.data, token->bytes.size)) {
        return false;
    }
    *out = tf_copy(r->arena, token->bytes);
    return true;
}

static const char *spell_integer(struct tf_arena *arena, const struct token *token)
{
    uint64_t sign = (uint64_t)1 << (token->width ? 8 * token->width - 1 : 7);
    if (token->family == SIGNED && token->number >= sign) {
        return tf_format(arena, "-%" PRIu64, sign - (token->number - sign));
    }
    return tf_format(arena, "%" PRIu64, token->number);
}

static bool read_real(struct reader *r, struct tf_value *out, const struct token *token)
{
    double real;
    memcpy(&real, &token->number, sizeof real);
    if (token->width == sizeof(float)) {
        uint32_t bits = (uint32_t)token->number;
        float narrow;
        memcpy(&narrow, &bits, sizeof narrow);
        real = narrow;
    }
    if (!(real >= -DBL_MAX && real <= DBL_MAX)) {
        return fail(r, "holds a number that is not finite");
    }
    char digits[2 * EXACT_DECIMALS];
    size_t size = (size_t)snprintf(digits, sizeof digits, "%.*f", EXACT_DECIMALS, real);
    while (digits[size - 1] == '0') {
        size--;
    }
    out->text = tf_copy(r->arena, (tf_bytes){digits, size - (digits[size - 1] == '.')});
    /* Nine bytes can spell a thousand digits. */
    return count_values(r, size / 32);
}

static bool is_type(const json_t *type, const char *name)
{
    return json_is_string(type) && strcmp(json_string_value(type), name) == 0;
}

/* A type is ["object", {KEY: TYPE}], ["tuple", [TYPE]], or a collection's name and one TYPE. */
static const json_t *type_of_item(const json_t *type, const struct tf_value *item, size_t index)
{
    const json_t *inner = json_array_get(type, 1);
    if (is_type(json_array_get(type, 0), "object")) {
        return json_object_get(inner, item->key.data);
    }
    if (is_type(json_array_get(type, 0), "tuple")) {
        return json_array_get(inner, index);
    }
    return inner;
}

static bool read_value(struct reader *r, struct tf_value *out, const json_t *type, unsigned depth);

static bool read_items(struct reader *r, struct tf_value *out, uint64_t count, const json_t *type,
                       unsigned depth)
{
    if (count > r->rest.size || !count_values(r, count)) {
        return false;
    }
    out->count = (size_t)count;
    out->items = tf_alloc(r->arena, out->count * sizeof *out->items);
    for (size_t i = 0; i < out->count; i++) {
        struct tf_value *item = &out->items[i];
        struct token key;
        item->parent = out;
        if (out->kind == TF_MAP &&
            !(take_token(&key, &r->rest) && read_string(r, &item->key, &key))) {
            return false;
        }
        const char *start = r->rest.data;
        if (!read_value(r, item, type_of_item(type, item, i), depth + 1)) {
            return false;
        }
        item->packed = (tf_bytes){start, (size_t)(r->rest.data - start)};
        out->waits |= item->waits;
    }
    return true;
}

static bool read_dynamic(struct reader *r, struct tf_value *out, tf_bytes json, unsigned depth)
{
    r->type_bytes += json.size;
    if (r->type_bytes > LONGEST_TYPE) {
        return fail(r, "is over the limit of 16 MiB of types");
    }
    json_t *type = json_loadb(json.data, json.size, JSON_DECODE_ANY, NULL);
    bool whole = type && read_value(r, out, type, depth + 1);
    json_decref(type);
    return whole;
}

static bool read_array(struct reader *r, struct tf_value *out, uint64_t count, const json_t *type,
                       unsigned depth)
{
    tf_bytes ahead = r->rest;
    struct token first;
    if (count == 2 && take_token(&first, &ahead) && first.family == BINARY) {
        r->rest = ahead;
        return read_dynamic(r, out, first.bytes, depth);
    }
    out->kind = TF_LIST;
    return read_items(r, out, count, type, depth);
}

static bool read_value(struct reader *r, struct tf_value *out, const json_t *type, unsigned depth)
{
    struct token token;
    if (depth > MOST_LEVELS) {
        return fail(r, "is over the limit of 128 levels of nesting");
    }
    if (!take_token(&token, &r->rest)) {
        return false;
    }
    out->typed_string = is_type(type, "string");
    switch (token.family) {
    case NIL:
        return true;
    case EXTENSION:
        out->kind = TF_UNKNOWN;
        out->waits = true;
        return true;
    case BOOLEAN:
        out->kind = TF_BOOL;
        out->text = tf_bytes_of(token.number ? "true" : "false");
        return true;
    case UNSIGNED:
    case SIGNED:
        out->kind = TF_NUMBER;
        out->text = tf_bytes_of(spell_integer(r->arena, &token));
        return true;
    case REAL:
        out->kind = TF_NUMBER;
        return read_real(r, out, &token);
    case ARRAY:
        return read_array(r, out, token.number, type, depth);
    case MAP:
        out->kind = TF_MAP;
        return read_items(r, out, token.number, type, depth);
    default:
        out->kind = is_type(type, "number") ? TF_NUMBER : TF_STRING;
        return read_string(r, &out->text, &token) &&
               (out->kind == TF_STRING || strspn(out->text.data, "-.0123456789") == out->text.size);
    }
}

struct tf_value *tf_unpack(struct tf_arena *arena, tf_bytes packed, const char **problem)
{
    struct reader r = {.arena = arena, .rest = packed, .problem = "is malformed"};
    struct tf_value *value = tf_alloc(arena, sizeof *value);
    value->packed = packed;
    if (read_value(&r, value, NULL, 0) && r.rest.size == 0) {
        return value;
    }
    *problem = r.problem;
    return NULL;
}

struct tf_value *tf_member(const struct tf_value *map, const char *key)
{
    for (size_t i = 0; i < map->count; i++) {
        if (tf_bytes_are(map->items[i].key, key)) {
            return &map->items[i];
        }
    }
    return NULL;
}
