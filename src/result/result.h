/* The result handle, and the frame that every public operation runs in. */
#ifndef UD_RESULT_RESULT_H
#define UD_RESULT_RESULT_H

#include "base/sha256.h"
#include "model/target.h"

struct ud_output {
    const char *group; /* NULL without groups */
    /* Of several rendered groups, only what lists the parts and masks a golden diff is left. */
    struct ud_document *document;
    /* `data` is NULL in a plan, and after a failure. */
    ud_str text;
    ud_str bytes;
    ud_str base64;
};

struct ud_result {
    struct ud_arena arena;
    struct ud_findings findings;
    /* What ud_result_finding() gives: copies, as the list moves when later work adds to it. */
    UD_VEC(const ud_finding *) handed_out;
    struct ud_cx cx;
    bool strict;
    /* Set by a comparison: the status is UD_DIFFERENT unless something graver happened. */
    bool different;
    /* The text for a person, and the fields of the JSON beside "findings". Later work starts a
     * new report, as adding to this one would move a text that was handed out. */
    struct ud_buf report;
    struct ud_node *fields;

    const struct ud_target *target;
    UD_VEC(struct ud_output) outputs;
    size_t selected;
    /* The outputs are those of groups that no UD_OPTION_GROUP narrowed to one. */
    bool grouped;
    /* Its first work did not give UD_OK, so no user data leaves it. */
    bool failed;
    bool base64;
    UD_VEC(ud_object) objects;
    struct ud_table object_names;
    UD_VEC(const char *) value_names;
    struct ud_table required_names;
    /* A list of maps with every value that was given, used or not; NULL if there is none. */
    struct ud_node *values;
    char layout_sha256[UD_SHA256_HEX];
};

typedef void ud_work(ud_result *result, const void *arguments);

/* Makes a result, runs `work` in it, sorts its findings and gives its status. */
ud_status ud_result_run(ud_result **out, ud_work *work, const void *arguments);
/* More work in an existing result. The status is that of this work alone. */
ud_status ud_result_resume(ud_result *result, ud_work *work, const void *arguments);

/* What UD_FORM_OUTPUT gives, of a result that has not failed. */
ud_str ud_output_data(const ud_result *result, const struct ud_output *output);
/* Whether every output has its user data. One group's may wait for an unknown. */
bool ud_result_is_whole(const ud_result *result);

#endif
