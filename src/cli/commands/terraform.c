#include "terraform.h"

#include "commands.h"
#include "print.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_ROOM = 16 * 1024, LONGEST_QUERY = 64 * 1024 * 1024 };

static ud_status read_query(const struct cli_args *args, enum cli_operation *operation)
{
    char *query = NULL;
    size_t size = 0;
    /* The byte past the room tells whether there is more. */
    for (size_t room = FIRST_ROOM; room <= LONGEST_QUERY; room *= 2) {
        char *larger = realloc(query, room + 1);
        if (!larger) {
            free(query);
            return UD_NO_MEMORY;
        }
        query = larger;
        size += fread(query + size, 1, room + 1 - size, stdin);
        if (size <= room) {
            break;
        }
    }
    ud_status status;
    if (ferror(stdin)) {
        status = cli_fail(UD_IO, "cannot-read", "pipe the query in", "cannot read the query");
    } else if (size > LONGEST_QUERY) {
        status = cli_fail(UD_INVALID, "limit", "make it smaller",
                          "the query is over the limit of 64 MiB per input");
    } else {
        status = cli_query_apply(args, operation, query, size);
    }
    free(query);
    return status;
}

ud_status cli_terraform(ud_result **out, const struct cli_args *args)
{
    /* Unseeded, jansson opens /dev/urandom. The keys are the user's own, so no seed is needed. */
    json_object_seed(1);
    enum cli_operation operation = CLI_RENDER;
    ud_status status = read_query(args, &operation);
    if (status != UD_OK) {
        return status;
    }
    if (operation == CLI_RENDER) {
        status = ud_layout_render(out, args->layout, args->values);
    } else if (operation == CLI_PLAN_ONLY) {
        status = ud_layout_plan(out, args->layout);
    } else {
        status = ud_layout_check_parts(out, args->layout);
    }
    if (status == UD_OK && operation == CLI_RENDER) {
        status = cli_deliver_files(args, *out);
    }
    if (status == UD_OK) {
        return cli_print_answer(*out, operation);
    }
    cli_print_findings(*out, true);
    return status;
}
