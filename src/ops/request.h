/* The arguments of a public call that reads user data back. Each call sets those that it takes. */
#ifndef UD_OPS_REQUEST_H
#define UD_OPS_REQUEST_H

#include "result/result.h"

struct ud_request {
    const ud_layout *options;
    const ud_input *input;
    const ud_input *after; /* what `input` is compared with */
    const ud_values *values;
    const char *to;
    const char *directory;
    bool overwrite;
};

#endif
