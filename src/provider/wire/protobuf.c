#include "wire/protobuf.h"

enum wire_type { VARINT = 0, FIXED_64 = 1, SIZED = 2, FIXED_32 = 5 };

struct field {
    bool malformed;
    uint64_t tag;
    uint64_t number;
    tf_bytes bytes;
};

static bool take_varint(uint64_t *out, tf_bytes *rest)
{
    *out = 0;
    tf_bytes next;
    for (unsigned shift = 0; shift < 64 && tf_take(&next, rest, 1); shift += 7) {
        unsigned char byte = (unsigned char)*next.data;
        *out |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return true;
        }
    }
    return false;
}

static bool take_field(struct field *out, tf_bytes *rest)
{
    if (!take_varint(&out->tag, rest) || out->tag >> 3 == 0) {
        return false;
    }
    switch (out->tag & 7) {
    case VARINT:
        return take_varint(&out->number, rest);
    case SIZED:
        return take_varint(&out->number, rest) && tf_take(&out->bytes, rest, out->number);
    case FIXED_64:
        return tf_take(&out->bytes, rest, 8);
    case FIXED_32:
        return tf_take(&out->bytes, rest, 4);
    default:
        return false;
    }
}

static struct field find(tf_bytes message, uint64_t tag)
{
    struct field found = {0};
    while (message.size > 0) {
        struct field field = {0};
        if (!take_field(&field, &message)) {
            return (struct field){.malformed = true};
        }
        if (field.tag == tag) {
            found = field;
        }
    }
    return found;
}

bool tf_pb_is_message(tf_bytes message)
{
    return !find(message, 0).malformed;
}

tf_bytes tf_pb_bytes(tf_bytes message, unsigned field)
{
    return find(message, field << 3 | SIZED).bytes;
}

uint64_t tf_pb_number(tf_bytes message, unsigned field)
{
    return find(message, field << 3 | VARINT).number;
}

static void put_varint(struct tf_buf *out, uint64_t number)
{
    for (; number >= 0x80; number >>= 7) {
        tf_add_byte(out, 0x80 | (number & 0x7F));
    }
    tf_add_byte(out, (unsigned)number);
}

void tf_pb_put_number(struct tf_buf *out, unsigned field, uint64_t number)
{
    put_varint(out, field << 3 | VARINT);
    put_varint(out, number);
}

void tf_pb_put_bytes(struct tf_buf *out, unsigned field, tf_bytes bytes)
{
    put_varint(out, field << 3 | SIZED);
    put_varint(out, bytes.size);
    tf_add(out, bytes);
}

void tf_pb_put_text(struct tf_buf *out, unsigned field, const char *text)
{
    tf_pb_put_bytes(out, field, tf_bytes_of(text));
}

void tf_pb_put_message(struct tf_buf *out, unsigned field, const struct tf_buf *message)
{
    tf_pb_put_bytes(out, field, tf_buf_bytes(message));
}
