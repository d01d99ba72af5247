#include "ops/check/sieve.h"

enum { STEP = sizeof(uint32_t), SHORTEST_WORD = 2 * STEP - 1 };

static size_t slot_of(const char *bytes)
{
    uint32_t four;
    memcpy(&four, bytes, sizeof four);
    return (four * 2654435761U >> 16) % UD_SIEVE_SLOTS;
}

void ud_sieve_add(struct ud_arena *arena, struct ud_sieve *sieve, const char *words, uint32_t bit)
{
    ud_str rest = ud_str_of(words);
    for (ud_str piece; words && ud_str_split(&piece, &rest, '|');) {
        const char *word = ud_cstr(arena, piece);
        if (piece.size < SHORTEST_WORD) {
            UD_PUSH(arena, sieve->short_words, (struct ud_sieve_entry){word, 0, bit, 0});
            continue;
        }
        /* Wherever the word stands, one of its first four positions is looked at. */
        for (size_t offset = 0; offset < STEP; offset++) {
            uint16_t *slot = &sieve->slots[slot_of(word + offset)];
            UD_PUSH(arena, sieve->entries, (struct ud_sieve_entry){word, offset, bit, *slot});
            *slot = (uint16_t)sieve->entries.count;
        }
    }
}

uint32_t ud_sieve_run(const struct ud_sieve *sieve, ud_str text)
{
    uint32_t bits = 0;
    for (size_t at = 0; at + STEP <= text.size; at += STEP) {
        for (size_t next = sieve->slots[slot_of(text.data + at)]; next > 0;) {
            const struct ud_sieve_entry *entry = &sieve->entries.items[next - 1];
            if (at >= entry->offset &&
                ud_str_starts(ud_str_from(text, at - entry->offset), entry->word)) {
                bits |= entry->bit;
            }
            next = entry->next;
        }
    }
    UD_EACH_AT (const struct ud_sieve_entry *, entry, sieve->short_words) {
        if (ud_str_contains(text, entry->word)) {
            bits |= entry->bit;
        }
    }
    return bits;
}
