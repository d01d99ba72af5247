/* Findings, and the context that every step works in.
 *
 * A message says what is wrong in the user's terms, and the help that must follow says what to
 * type. Neither holds a value: the user's text gets into them only through ud_show(). */
#ifndef UD_FINDING_FINDING_H
#define UD_FINDING_FINDING_H

#include "base/table.h"
#include "finding/source.h"

#include <stdint.h>
#include <udcompose/udcompose.h>

/* Marks a finding's code, for the test that keeps the files codes.tsv in step. */
#define UD_CODE(code) "" code

/* A file, whatever path leads to it. */
struct ud_file_id {
    uint64_t device, number;
};

/* A finding before it has its words. */
struct ud_charge {
    ud_severity severity;
    ud_status status;
    bool allowable;
    struct ud_place at;
    const char *code;
};

/* What knows more about a text than its rules do, as a host does of a document in it. A trial
 * does not inherit it. */
struct ud_reviewer {
    /* May lower the severity. False drops the finding. */
    bool (*weigh)(struct ud_reviewer *reviewer, struct ud_charge *charge);
    /* If not NULL, it may change the place and texts; after its help, no other is added. Unused
     * when quiet. */
    void (*reword)(struct ud_reviewer *reviewer, ud_finding *finding);
};

/* All that it points to is in the root arena, whichever arena a finding was made in. */
struct ud_findings {
    UD_VEC(ud_finding) list;
    /* This many at the start of the list were handed out, and keep their places. */
    size_t settled;
    /* The gravest failure so far; warnings leave it UD_OK. */
    ud_status status;
    /* These count repeats, and not what `allowed` suppresses. */
    size_t errors;
    size_t warnings;
    struct ud_table allowed;
    /* Some input is past a limit, so work whose only use is further findings can be left. */
    bool over_limit;
    /* Counts findings, and keeps none but "limit" in `outer`. */
    bool quiet;
    struct ud_findings *outer;
    /* Once filling has begun, what planning said of a line is not said again. */
    bool filling;
    /* The minor release of Kubernetes that the nodes run, such as 33; 0 if nobody has said. */
    unsigned kubernetes;
    const char *group;
    struct ud_table planned;
    struct ud_table seen;
    bool takes_help;
    struct ud_reviewer *reviewer; /* or NULL */
    /* The files that the run read, which output may not replace. */
    UD_VEC(struct ud_file_id) read;
};

struct ud_cx {
    struct ud_arena *arena;
    struct ud_findings *findings;
};

/* A context for a trial: its findings are only counted, in `*counts`, which this resets. */
struct ud_cx ud_cx_quiet(const struct ud_cx *cx, struct ud_findings *counts);

/* The same for a trial that needs no counts. It lasts until the end of the block around it. */
#define ud_quiet(cx) ud_cx_quiet_in((cx), &(struct ud_cx){0}, &(struct ud_findings){0})

static inline struct ud_cx *ud_cx_quiet_in(const struct ud_cx *cx, struct ud_cx *quiet,
                                           struct ud_findings *counts)
{
    *quiet = ud_cx_quiet(cx, counts);
    return quiet;
}

/* The findings that outlast every trial. */
struct ud_findings *ud_lasting_findings(const struct ud_cx *cx);

static inline ud_severity ud_error_if(bool certain)
{
    return certain ? UD_ERROR : UD_WARNING;
}

/* A newer reader might accept it, or it may be meant. */
void ud_warning(struct ud_cx *cx, struct ud_place at, const char *code, const char *format, ...)
    UD_PRINTF(4, 5);
/* The reader stops, or discards what the user wrote. --allow suppresses it, so work goes on. */
void ud_error(struct ud_cx *cx, struct ud_place at, const char *code, const char *format, ...)
    UD_PRINTF(4, 5);
void ud_report(struct ud_cx *cx, ud_severity severity, struct ud_place at, const char *code,
               const char *format, ...) UD_PRINTF(5, 6);
/* An error that leaves nothing to write, so --allow does not suppress it. */
void ud_fatal(struct ud_cx *cx, struct ud_place at, const char *code, const char *format, ...)
    UD_PRINTF(4, 5);
/* The same, with a status other than UD_INVALID. */
void ud_fail(struct ud_cx *cx, ud_status status, struct ud_place at, const char *code,
             const char *format, ...) UD_PRINTF(5, 6);
/* Input is past a bound of base/limits.h; `what` is such as "64 MiB per input". Gives the help. */
void ud_limit(struct ud_cx *cx, struct ud_place at, const char *what);
/* Adds a line of help to the finding just made. */
void ud_help(struct ud_cx *cx, const char *format, ...) UD_PRINTF(2, 3);

static inline bool ud_failed(const struct ud_cx *cx)
{
    return cx->findings->status != UD_OK;
}

/* `text`, which comes from the bytes of `source` between `start` and `end`, in double quotes;
 * or (hidden) when those are secret or hold a value. */
const char *ud_show(struct ud_cx *cx, struct ud_source *source, size_t start, size_t end,
                    ud_str text);
/* In double quotes and cut short, for a text that is never secret, such as a value's name. */
const char *ud_quoted(struct ud_cx *cx, ud_str text);

/* Orders the findings that are not settled by file, in the order that files first appear, then by
 * position. */
void ud_findings_sort(struct ud_arena *arena, struct ud_findings *findings);

#endif
