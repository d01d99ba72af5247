/* Terraform's values, which travel as MessagePack. */
#ifndef TF_WIRE_VALUE_H
#define TF_WIRE_VALUE_H

#include "wire/memory.h"

/* A set or tuple is a list, and an object is a map. */
enum tf_kind { TF_NULL, TF_UNKNOWN, TF_STRING, TF_NUMBER, TF_BOOL, TF_LIST, TF_MAP };

struct tf_value {
    enum tf_kind kind;
    /* It is unknown, or something in it is. */
    bool waits;
    /* Its type is string. An unknown says so only inside a dynamic attribute. */
    bool typed_string;
    /* What its key means, once a block has looked that up. */
    const struct tf_attribute *row;
    /* A string, or a number or boolean as jsonencode() spells it. A NUL follows. */
    tf_bytes text;
    struct tf_value *items;
    size_t count;
    const struct tf_value *parent;
    /* Its key, if the parent is a map. A NUL follows. */
    tf_bytes key;
    /* All that it was read from. */
    tf_bytes packed;
};

/* NULL, and why in `*problem`, unless `packed` is exactly one value within the limits. */
struct tf_value *tf_unpack(struct tf_arena *arena, tf_bytes packed, const char **problem);
/* NULL if `map` has no such key, or is no map. */
struct tf_value *tf_member(const struct tf_value *map, const char *key);

static inline bool tf_is_true(const struct tf_value *value)
{
    return value && tf_bytes_are(value->text, "true");
}

void tf_pack_null(struct tf_buf *out);
/* An unknown that will not be null. */
void tf_pack_unknown(struct tf_buf *out);
/* An unknown that may be null, and in a dynamic attribute of any type. */
void tf_pack_any_unknown(struct tf_buf *out);
void tf_pack_bool(struct tf_buf *out, bool truth);
void tf_pack_count(struct tf_buf *out, size_t number);
void tf_pack_string(struct tf_buf *out, tf_bytes text);
/* Each starts something whose contents the caller packs next. `type` is Terraform's JSON. */
void tf_pack_list(struct tf_buf *out, size_t count);
void tf_pack_map(struct tf_buf *out, size_t count);
void tf_pack_dynamic(struct tf_buf *out, const char *type);

#endif
