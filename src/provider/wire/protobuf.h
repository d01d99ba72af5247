/* Protocol buffers, as far as the plugin protocol uses them. */
#ifndef TF_WIRE_PROTOBUF_H
#define TF_WIRE_PROTOBUF_H

#include "wire/memory.h"

bool tf_pb_is_message(tf_bytes message);
/* Each gives the last field of that number: no bytes, or 0, without one or in a malformed message.
 */
tf_bytes tf_pb_bytes(tf_bytes message, unsigned field);
uint64_t tf_pb_number(tf_bytes message, unsigned field);

void tf_pb_put_number(struct tf_buf *out, unsigned field, uint64_t number);
void tf_pb_put_bytes(struct tf_buf *out, unsigned field, tf_bytes bytes);
void tf_pb_put_text(struct tf_buf *out, unsigned field, const char *text);
void tf_pb_put_message(struct tf_buf *out, unsigned field, const struct tf_buf *message);

#endif
