/* Parts are paired by the surest sign first: content, then name, then shared words, then place. */
#include "ops/diff/pairing.h"

#include "base/sha256.h"
#include "ops/sequence.h"

enum { BEFORE, AFTER };

/* The start of a part tells as well as all of it what it is about. */
enum { SAMPLE = 64 * 1024 };

struct side {
    struct ud_part *const *parts;
    size_t count;
    struct ud_link *links;
    const char **digests;
};

struct job {
    struct ud_arena *arena;
    struct side sides[2];
};

bool ud_next_word(ud_str *word, ud_str *rest)
{
    size_t start = ud_skip_set(*rest, 0, UD_WORD_ENDS);
    size_t end = ud_skip_until(*rest, start, UD_WORD_ENDS);
    *word = ud_str_slice(*rest, start, end);
    *rest = ud_str_from(*rest, end);
    return end > start;
}

static bool is_free(const struct job *job, int side, size_t index)
{
    return job->sides[side].links[index].other == UD_NOT_FOUND;
}

static void join(struct job *job, size_t before, size_t after, bool guessed)
{
    job->sides[BEFORE].links[before] = (struct ud_link){after, false, guessed};
    job->sides[AFTER].links[after] = (struct ud_link){before, false, guessed};
}

/* NULL leaves the part out. */
typedef const char *key_rule(const struct job *job, int side, size_t index);

static const char *whole_key(const struct job *job, int side, size_t index)
{
    const struct ud_part *part = job->sides[side].parts[index];
    return ud_format(job->arena, "%s %p %s", job->sides[side].digests[index],
                     (const void *)part->kind, ud_or(part->name, ""));
}

static const char *content_key(const struct job *job, int side, size_t index)
{
    return job->sides[side].digests[index];
}

static const char *name_key(const struct job *job, int side, size_t index)
{
    const struct ud_part *part = job->sides[side].parts[index];
    return part->name ? ud_format(job->arena, "%p %s", (const void *)part->kind, part->name) : NULL;
}

/* A pair is known by its index in the earlier document. */
static size_t pair_number(const struct job *job, int side, size_t index)
{
    return side == BEFORE ? index : job->sides[AFTER].links[index].other;
}

static const char *pair_key(const struct job *job, int side, size_t index)
{
    return is_free(job, side, index) ? NULL
                                     : ud_format(job->arena, "%zu", pair_number(job, side, index));
}

/* Its kind, and the last part before it that kept its place. */
static const char *place_key(const struct job *job, int side, size_t index)
{
    const struct ud_part *part = job->sides[side].parts[index];
    size_t at = index;
    while (at > 0 && (is_free(job, side, at - 1) || job->sides[side].links[at - 1].moved)) {
        at--;
    }
    return ud_format(job->arena, "%zu %p %s", at ? pair_number(job, side, at - 1) + 1 : 0,
                     (const void *)part->kind, ud_or(part->name, ""));
}

static void match_in_order(const struct job *job, struct ud_sequence keys[2], key_rule *rule)
{
    /* They differ, so that parts without a key never pair. */
    static const char *const no_key[] = {"-", "+"};
    for (int side = BEFORE; side <= AFTER; side++) {
        for (size_t i = 0; i < job->sides[side].count; i++) {
            const char *key = rule(job, side, i);
            UD_PUSH(job->arena, keys[side].list, ud_str_of(ud_or(key, no_key[side])));
        }
    }
    ud_sequences_match(job->arena, &keys[BEFORE], &keys[AFTER]);
}

/* In order, so that of two equal parts the one that stayed is not taken to have moved. */
static void pair_unchanged(struct job *job)
{
    struct ud_sequence keys[2] = {0};
    match_in_order(job, keys, whole_key);
    for (size_t i = 0; i < job->sides[BEFORE].count; i++) {
        if (keys[BEFORE].partner[i] != UD_NOT_FOUND) {
            join(job, i, keys[BEFORE].partner[i], false);
        }
    }
}

static void mark_moves(struct job *job)
{
    struct ud_sequence keys[2] = {0};
    match_in_order(job, keys, pair_key);
    for (int side = BEFORE; side <= AFTER; side++) {
        for (size_t i = 0; i < job->sides[side].count; i++) {
            job->sides[side].links[i].moved =
                !is_free(job, side, i) && keys[side].partner[i] == UD_NOT_FOUND;
        }
    }
}

static const char *free_key(const struct job *job, key_rule *rule, int side, size_t index)
{
    return is_free(job, side, index) ? rule(job, side, index) : NULL;
}

static void pair_by_key(struct job *job, key_rule *rule, bool guessed)
{
    size_t count = job->sides[BEFORE].count;
    struct ud_table firsts = {0};
    /* Each key has a queue of the earlier parts; UD_NOT_FOUND ends it. */
    size_t *next = UD_NEW_ARRAY(job->arena, size_t, count);
    for (size_t i = count; i-- > 0;) {
        const char *key = free_key(job, rule, BEFORE, i);
        if (key) {
            next[i] = ud_table_put(job->arena, &firsts, ud_str_of(key), i);
        }
    }
    /* All keys are made first, as a pair changes the places of the parts after it. */
    const char **keys = UD_NEW_ARRAY(job->arena, const char *, job->sides[AFTER].count);
    for (size_t i = 0; i < job->sides[AFTER].count; i++) {
        keys[i] = free_key(job, rule, AFTER, i);
    }
    for (size_t i = 0; i < job->sides[AFTER].count; i++) {
        size_t first = ud_table_get(&firsts, ud_str_of(keys[i]));
        if (keys[i] && first < count) {
            join(job, first, i, guessed);
            ud_table_put(job->arena, &firsts, ud_str_of(keys[i]), next[first]);
        }
    }
}

/* From each word to the one free part that has it, or to the count of parts if several do. */
static struct ud_table owners_of_words(const struct job *job, int side)
{
    struct ud_table owners = {0};
    for (size_t i = 0; i < job->sides[side].count; i++) {
        ud_str rest = ud_str_slice(job->sides[side].parts[i]->source->text, 0, SAMPLE);
        for (ud_str word; is_free(job, side, i) && ud_next_word(&word, &rest);) {
            size_t owner = ud_table_get(&owners, word);
            ud_table_put(job->arena, &owners, word,
                         owner == UD_NOT_FOUND || owner == i ? i : job->sides[side].count);
        }
    }
    return owners;
}

struct vote {
    size_t part;
    size_t count;
};

/* The earlier part that shares the most of this part's own words, if that is a third of them. */
static struct vote likest(const struct job *job, const struct ud_table owners[2], size_t after,
                          struct vote *tallies)
{
    const struct ud_part *part = job->sides[AFTER].parts[after];
    ud_str rest = ud_str_slice(part->source->text, 0, SAMPLE);
    struct vote best = {0};
    size_t own = 0;
    for (ud_str word; ud_next_word(&word, &rest);) {
        if (ud_table_get(&owners[AFTER], word) != after || ud_str_starts(word, "#!")) {
            continue;
        }
        own++;
        size_t before = ud_table_get(&owners[BEFORE], word);
        if (before < job->sides[BEFORE].count &&
            job->sides[BEFORE].parts[before]->kind == part->kind) {
            struct vote *tally = &tallies[before];
            if (tally->part != after) {
                *tally = (struct vote){after, 0};
            }
            tally->count++;
            if (tally->count > best.count) {
                best = (struct vote){before, tally->count};
            }
        }
    }
    return best.count * 3 >= own ? best : (struct vote){0};
}

static void pair_by_words(struct job *job)
{
    struct ud_table owners[2] = {owners_of_words(job, BEFORE), owners_of_words(job, AFTER)};
    struct vote *tallies = UD_NEW_ARRAY(job->arena, struct vote, job->sides[BEFORE].count);
    struct vote *suitors = UD_NEW_ARRAY(job->arena, struct vote, job->sides[BEFORE].count);
    for (size_t i = 0; i < job->sides[AFTER].count; i++) {
        if (!is_free(job, AFTER, i)) {
            continue;
        }
        struct vote best = likest(job, owners, i, tallies);
        if (best.count > 0 && best.count > suitors[best.part].count) {
            suitors[best.part] = (struct vote){i, best.count};
        }
    }
    for (size_t i = 0; i < job->sides[BEFORE].count; i++) {
        if (suitors[i].count > 0) {
            join(job, i, suitors[i].part, false);
        }
    }
}

static struct side side_of(struct ud_arena *arena, const struct ud_document *document)
{
    size_t count = document->parts.count;
    struct side side = {document->parts.items, count, UD_NEW_ARRAY(arena, struct ud_link, count),
                        UD_NEW_ARRAY(arena, const char *, count)};
    for (size_t i = 0; i < count; i++) {
        side.digests[i] = ud_sha256(arena, document->parts.items[i]->source->text);
        side.links[i].other = UD_NOT_FOUND;
    }
    return side;
}

struct ud_pairing ud_pair_parts(struct ud_arena *arena, const struct ud_document *before,
                                const struct ud_document *after)
{
    struct job job = {arena, {side_of(arena, before), side_of(arena, after)}};
    pair_unchanged(&job);
    pair_by_key(&job, whole_key, false);
    pair_by_key(&job, content_key, false);
    pair_by_key(&job, name_key, false);
    pair_by_words(&job);
    mark_moves(&job);
    pair_by_key(&job, place_key, true);
    return (struct ud_pairing){job.sides[BEFORE].links, job.sides[AFTER].links};
}
