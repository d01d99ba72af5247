/* SHA-256 (FIPS 180-4). */
#ifndef UD_BASE_SHA256_H
#define UD_BASE_SHA256_H

#include "base/arena.h"

enum { UD_SHA256_HEX = 65 };

/* Writes lower-case hex and a NUL. */
void ud_sha256_hex(char out[UD_SHA256_HEX], ud_str data);
const char *ud_sha256(struct ud_arena *arena, ud_str data);

#endif
