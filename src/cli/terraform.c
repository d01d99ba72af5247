#include "terraform.h"

#include "answer.h"
#include "deliver.h"
#include "print.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_ROOM = 16 * 1024, LONGEST_QUERY = 64 * 1024 * 1024 };

static ud_status read_query(struct cli_args *args, enum cli_operation *operation)
{
    char *query = NULL;
    size_t size = 0;
    size_t room = 0;
    while (size == room && size <= LONGEST_QUERY) {
        room = room == 0 ? FIRST_ROOM : room < LONGEST_QUERY ? room * 2 : room + 1;
        char *larger = realloc(query, room);
        if (!larger) {
            free(query);
            return UD_NO_MEMORY;
        }
        query = larger;
        size += fread(query + size, 1, room - size, stdin);
    }
    ud_status status =
        ferror(stdin) ? cli_fail(UD_IO, "cannot-read", "pipe the query in", "cannot read the query")
        : size > LONGEST_QUERY ? cli_fail(UD_INVALID, "limit", "make it smaller",
                                          "the query is over the limit of 64 MiB per input")
                               : cli_query_apply(args, operation, query, size);
    free(query);
    return status;
}

ud_status cli_terraform(struct cli_args *args)
{
    /* Unseeded, jansson opens /dev/urandom. The keys are the user's own, so no seed is needed. */
    json_object_seed(1);
    enum cli_operation operation = CLI_RENDER;
    ud_status status = read_query(args, &operation);
    if (status != UD_OK) {
        return status;
    }
    ud_result *result = NULL;
    status = operation == CLI_RENDER      ? ud_layout_render(&result, args->layout, args->values)
             : operation == CLI_PLAN_ONLY ? ud_layout_plan(&result, args->layout)
                                          : ud_layout_check_parts(&result, args->layout);
    if (status == UD_OK && operation == CLI_RENDER) {
        status = cli_deliver_files(args, result);
    }
    if (status == UD_OK) {
        status = cli_print_answer(result, operation);
    } else {
        cli_print_findings(result, true);
        (void)fputs(status == UD_DIFFERENT ? ud_result_report(result) : "", stderr);
    }
    ud_result_free(result);
    return status;
}
