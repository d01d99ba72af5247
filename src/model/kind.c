#include "model/kind.h"

#include "finding/suggest.h"
#include "model/target.h"

const struct ud_part_kind ud_kind_unknown = {
    .type = "text/plain", .name = "a part of an unknown type", .file = "part.txt"};
const struct ud_part_kind ud_kind_plain = {.type = "text/plain",
                                           .name = "plain text",
                                           .file = "part.txt",
                                           .traits = UD_TRAIT_YIELDS_TO_MARKER,
                                           .language = &ud_language_text};

struct walk {
    size_t target;
    size_t kind;
};

/* The kinds of each target in turn, so one that targets share comes several times. */
static const struct ud_part_kind *next_kind(struct walk *walk)
{
    for (; ud_targets[walk->target]; walk->target++, walk->kind = 0) {
        const struct ud_part_kind *kind = ud_targets[walk->target]->kinds[walk->kind++];
        if (kind) {
            return kind;
        }
    }
    return NULL;
}

bool ud_kind_in(const struct ud_part_kind *kind, const struct ud_part_kind *const *kinds)
{
    while (*kinds && *kinds != kind) {
        kinds++;
    }
    return *kinds != NULL;
}

static ud_str without_parameters(const char *type)
{
    return ud_str_trim(ud_str_before(ud_str_of(type), ';'));
}

const struct ud_part_kind *ud_kind_of_type(const char *type)
{
    ud_str bare = without_parameters(type);
    struct walk walk = {0};
    for (const struct ud_part_kind *kind; (kind = next_kind(&walk));) {
        if (kind != &ud_kind_unknown && ud_str_is_nocase(bare, kind->type)) {
            return kind;
        }
    }
    return &ud_kind_unknown;
}

const char *ud_nearest_type(const char *type)
{
    struct ud_guess guess = {.word = without_parameters(type)};
    struct walk walk = {0};
    for (const struct ud_part_kind *kind; (kind = next_kind(&walk));) {
        ud_guess_offer(&guess, ud_str_of(kind->type));
    }
    return guess.best.data;
}

const struct ud_part_kind *ud_kind_of_marker(ud_str text)
{
    /* Python's lstrip() takes these off before the marker is looked for. */
    text = ud_str_from(text, ud_skip_set(text, 0, UD_SPACES "\v\f"));
    /* One marker may start another, so the longest wins. */
    const struct ud_part_kind *found = &ud_kind_unknown;
    size_t longest = 0;
    struct walk walk = {0};
    for (const struct ud_part_kind *kind; (kind = next_kind(&walk));) {
        ud_str marker = ud_str_of(kind->marker);
        if (marker.size > longest && ud_str_starts_nocase(text, kind->marker)) {
            found = kind;
            longest = marker.size;
        }
    }
    return found;
}

const struct ud_part_kind *ud_kind_of_text(ud_str text)
{
    const struct ud_part_kind *marked = ud_kind_of_marker(text);
    if (marked != &ud_kind_unknown) {
        return marked;
    }
    struct walk walk = {0};
    for (const struct ud_part_kind *kind; (kind = next_kind(&walk));) {
        if (kind->claims && kind->claims(text)) {
            return kind;
        }
    }
    return &ud_kind_unknown;
}

const struct ud_part_kind *ud_kind_of_root(const struct ud_node *root)
{
    struct walk walk = {0};
    for (const struct ud_part_kind *kind; root && (kind = next_kind(&walk));) {
        if (kind->claims_root && kind->claims_root(root)) {
            return kind;
        }
    }
    return &ud_kind_unknown;
}

const struct ud_part_kind *ud_kind_as_read(const struct ud_part_kind *declared, ud_str text)
{
    if (!ud_kind_has(declared, UD_TRAIT_YIELDS_TO_MARKER)) {
        return declared;
    }
    const struct ud_part_kind *marked = ud_kind_of_marker(text);
    return marked == &ud_kind_unknown ? declared : marked;
}
