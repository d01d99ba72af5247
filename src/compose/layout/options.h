/* The options of a layout and of a part. A new one is an enumerator, a member and a row. One that
 * decides bytes also goes into the digest, in plan_report.c. */
#ifndef UD_COMPOSE_LAYOUT_OPTIONS_H
#define UD_COMPOSE_LAYOUT_OPTIONS_H

#include "base/arena.h"

#include <udcompose/udcompose.h>

enum { UD_MAX_OPTIONS = 32 };

#define UD_RELEASE_HELP "write it like 1.33; in Terraform or JSON, 1.30 needs quotes"
#define UD_GZIP_CHOICES "whole|parts|auto|none"

/* What an option takes, and the type of its member. */
enum ud_takes {
    UD_TAKES_TEXT,     /* const char * */
    UD_TAKES_PATH,     /* const char *; in a manifest, relative to it */
    UD_TAKES_LABEL,    /* const char *; it is only shown, and the empty one is none */
    UD_TAKES_HEADER,   /* struct ud_given */
    UD_TAKES_SWITCH,   /* bool */
    UD_TAKES_SIZE,     /* size_t */
    UD_TAKES_TARGET,   /* const struct ud_target * */
    UD_TAKES_LAUNCHER, /* const struct ud_launcher * */
    UD_TAKES_GZIP,     /* enum ud_gzip */
    UD_TAKES_RELEASE,  /* const char *; a version of Kubernetes, and the empty one is none */
    UD_TAKES_TEXTS,    /* struct ud_givens; each setting adds one */
    /* These have no member: they are entries of the spec's `cluster`, which may hold placeholders
     * and gets into the digest with the parts that take it. */
    UD_TAKES_INPUT,
    UD_TAKES_INPUTS,
};

struct ud_option_row {
    /* What findings and messages call it. */
    const char *flag;
    /* In a manifest, or in its part; NULL if a manifest cannot say it. */
    const char *path;
    enum ud_takes takes;
    /* In struct ud_spec, or struct ud_part_spec. */
    size_t member;
};

extern const struct ud_option_row ud_options[];
extern const struct ud_option_row ud_part_options[];
extern const size_t ud_option_count;
extern const size_t ud_part_option_count;

static inline bool ud_option_is_input(const struct ud_option_row *row)
{
    return row->takes == UD_TAKES_INPUT || row->takes == UD_TAKES_INPUTS;
}

/* The last step of its path. */
static inline const char *ud_option_key(const struct ud_option_row *row)
{
    return ud_str_after_last(ud_str_of(row->path), '.').data;
}

/* As "a|b|c"; NULL if it takes more than a few words. */
const char *ud_option_choices(struct ud_arena *arena, const struct ud_option_row *row);
/* Why it does not take `text`, which is never repeated; NULL if it does. */
const char *ud_option_refusal(struct ud_arena *arena, const struct ud_option_row *row, ud_str text);

#endif
