/* Reading the query. Terraform prints our errors as they are, so none quotes its text. */
#include "terraform.h"

#include "json_memory.h"
#include "print.h"

#include <jansson.h>
#include <string.h>

/* The limit is 1,000,000 nodes. jansson allocates twice for each key or text, and a few times more
 * as its tables and buffers grow. */
enum { LONGEST_KEY = 64, MOST_ALLOCATIONS = 2 * 1000000 + 100 };

#define refuse(help, ...) cli_fail(UD_INVALID, "bad-query", help, __VA_ARGS__)

/* How much of a key can be printed. */
static int shown(const char *key)
{
    int size = 0;
    while (size < LONGEST_KEY && key[size] >= ' ' && key[size] <= '~') {
        size++;
    }
    return size;
}

static ud_status set_operation(enum cli_operation *operation, const char *text)
{
    static const char *const names[] = {"render", "plan", "check"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(text, names[i]) == 0) {
            *operation = (enum cli_operation)i;
            return UD_OK;
        }
    }
    return refuse("write render, plan or check", "the query's \"ud:op\" names no operation");
}

static ud_status apply_key(const struct cli_args *args, enum cli_operation *operation,
                           const char *key, const char *text, size_t size)
{
    ud_status status = UD_OK;
    if (strncmp(key, "ud:", 3) != 0) {
        status = ud_values_set(args->values, key, text, size);
        if (status == UD_USAGE) {
            return refuse("start it with a letter, and use letters, digits, _ and -",
                          "no placeholder can have the name \"%.*s\"", shown(key), key);
        }
    } else if (strcmp(key, "ud:manifest") == 0) {
        status = ud_layout_set_manifest_text(args->layout, key, text, size);
        if (status == UD_USAGE) {
            return refuse("remove one", "both -f and the query's \"ud:manifest\" give a manifest");
        }
    } else if (strcmp(key, "ud:op") == 0) {
        status = set_operation(operation, text);
    } else if (strcmp(key, "ud:expect") == 0) {
        status = ud_layout_set(args->layout, UD_OPTION_EXPECT, text);
    } else if (strcmp(key, "ud:values") != 0) {
        return refuse("write ud:manifest, ud:values, ud:op or ud:expect; a value's name has no ud:",
                      "the query has an unknown key, \"%.*s\"", shown(key), key);
    }
    return status;
}

/* A value under its own name wins over ud:values. */
static ud_status apply_query(const struct cli_args *args, enum cli_operation *operation,
                             json_t *query)
{
    ud_status status = UD_OK;
    const json_t *values = json_object_get(query, "ud:values");
    if (json_is_string(values)) {
        status = ud_values_add_text(args->values, "ud:values", json_string_value(values),
                                    json_string_length(values));
    }
    for (void *at = json_object_iter(query); at && status != UD_NO_MEMORY;
         at = json_object_iter_next(query, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        ud_status own = UD_OK;
        if (json_is_string(value)) {
            own = apply_key(args, operation, key, json_string_value(value),
                            json_string_length(value));
        } else if (!json_is_null(value)) {
            own = refuse("send text; numbers, nulls and structure go as JSON in \"ud:values\"",
                         "the query's \"%.*s\" is not a string", shown(key), key);
        }
        if (own > status) {
            status = own;
        }
    }
    return status;
}

static ud_status refuse_text(const json_t *parsed, const json_error_t *error)
{
    const char *help = "run this as the program of data \"external\", or pipe in {}";
    if (parsed) {
        return refuse(help, "the query is not a JSON object");
    }
    if (json_error_code(error) == json_error_stack_overflow) {
        return refuse(help, "the query is over the limit of nesting: it is one flat object");
    }
    bool repeats = json_error_code(error) == json_error_duplicate_key;
    return refuse(help, "the query %s, at line %d, column %d",
                  repeats ? "repeats a key" : "is not JSON", error->line, error->column);
}

ud_status cli_query_apply(const struct cli_args *args, enum cli_operation *operation,
                          const char *query, size_t size)
{
    /* PowerShell puts a BOM before what it pipes. */
    if (size >= 3 && memcmp(query, "\xEF\xBB\xBF", 3) == 0) {
        query += 3;
        size -= 3;
    }
    cli_json_watch(MOST_ALLOCATIONS);
    json_error_t error;
    json_t *parsed =
        json_loadb(query, size, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    ud_status status = UD_OK;
    if (cli_json_over_limit()) {
        status = cli_fail(UD_INVALID, "limit", "make it smaller",
                          "the query is over the limit of 1,000,000 nodes");
    } else if (cli_json_starved()) {
        status = UD_NO_MEMORY;
    } else if (json_is_object(parsed)) {
        status = apply_query(args, operation, parsed);
    } else if (!json_is_null(parsed)) {
        status = refuse_text(parsed, &error);
    }
    json_decref(parsed);
    return status;
}
