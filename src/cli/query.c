/* Reading the query. Terraform prints our errors as they are, so none quotes its text. */
#include "terraform.h"

#include "json_memory.h"
#include "print.h"

#include <jansson.h>
#include <string.h>

enum { LONGEST_KEY = 64, MOST_NODES = 1000000 };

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

static ud_status apply_key(struct cli_args *args, enum cli_operation *operation, const char *key,
                           const char *text, size_t size)
{
    ud_status status = UD_OK;
    if (strncmp(key, "ud:", 3) != 0) {
        status = ud_values_set(args->values, key, text, size);
        return status != UD_USAGE
                   ? status
                   : refuse("start it with a letter, and use letters, digits, _ and -",
                            "no placeholder can have the name \"%.*s\"", shown(key), key);
    }
    if (strcmp(key, "ud:manifest") == 0) {
        status = ud_layout_set_manifest_text(args->layout, key, text, size);
        return status != UD_USAGE
                   ? status
                   : refuse("remove one",
                            "both -f and the query's \"ud:manifest\" give a manifest");
    }
    if (strcmp(key, "ud:op") == 0) {
        return set_operation(operation, text);
    }
    if (strcmp(key, "ud:expect") == 0) {
        return ud_layout_set(args->layout, UD_OPTION_EXPECT, text);
    }
    return strcmp(key, "ud:values") == 0
               ? UD_OK
               : refuse(
                     "write ud:manifest, ud:values, ud:op or ud:expect; a value's name has no ud:",
                     "the query has an unknown key, \"%.*s\"", shown(key), key);
}

/* A value under its own name wins over ud:values. */
static ud_status apply_query(struct cli_args *args, enum cli_operation *operation, json_t *query)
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
        status = own > status ? own : status;
    }
    return status;
}

/* jansson has no such limit, and takes some hundred bytes for each node. */
struct census {
    size_t nodes;
    bool quoted;
    bool escaped;
};

static void count(struct census *census, char c)
{
    census->nodes += !census->quoted && (c == ',' || c == ':' || c == '[' || c == '{');
    census->quoted ^= c == '"' && !census->escaped;
    census->escaped = c == '\\' && !census->escaped;
}

static bool starts_with(const char *text, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

/* The JSON inside ud:values and ud:manifest is counted too, as decoding it first takes seconds. A
 * \u escape there could hide a quote, and ends that count; the library makes its own. */
static bool has_too_many_nodes(const char *json, size_t size)
{
    struct census outer = {0};
    struct census inner = {0};
    size_t strings_left = 0; /* of such a key and its value */
    for (size_t at = 0; size > MOST_NODES && at < size; at++) {
        char c = json[at];
        if (c == '"' && !outer.quoted) {
            bool holds_json = starts_with(json + at, size - at, "\"ud:values\"") ||
                              starts_with(json + at, size - at, "\"ud:manifest\"");
            strings_left = holds_json ? 2 : strings_left;
            inner = (struct census){0};
        } else if (c == '"' && !outer.escaped) {
            strings_left -= strings_left > 0;
        } else if ((c == 'u' && outer.escaped) || (c == ',' && !outer.quoted)) {
            strings_left = 0;
        } else if (strings_left == 1 && outer.quoted && (c != '\\' || outer.escaped)) {
            count(&inner, c);
        }
        count(&outer, c);
        if (outer.nodes > MOST_NODES || inner.nodes > MOST_NODES) {
            return true;
        }
    }
    return false;
}

ud_status cli_query_apply(struct cli_args *args, enum cli_operation *operation, const char *query,
                          size_t size)
{
    /* PowerShell puts a BOM before what it pipes. */
    size_t bom = size >= 3 && memcmp(query, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (has_too_many_nodes(query, size)) {
        return cli_fail(UD_INVALID, "limit", "make it smaller",
                        "the query is over the limit of 1,000,000 nodes");
    }
    cli_json_watch();
    json_error_t error;
    json_t *parsed = json_loadb(query + bom, size - bom,
                                JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    const char *help = "run this as the program of data \"external\", or pipe in {}";
    ud_status status = UD_OK;
    *operation = CLI_RENDER;
    if (cli_json_starved()) {
        status = UD_NO_MEMORY;
    } else if (json_is_object(parsed)) {
        status = apply_query(args, operation, parsed);
    } else if (parsed) {
        status = json_is_null(parsed) ? UD_OK : refuse(help, "the query is not a JSON object");
    } else if (json_error_code(&error) == json_error_stack_overflow) {
        status = refuse(help, "the query is over the limit of nesting: it is one flat object");
    } else {
        status = refuse(help, "the query %s, at line %d, column %d",
                        json_error_code(&error) == json_error_duplicate_key ? "repeats a key"
                                                                            : "is not JSON",
                        error.line, error.column);
    }
    json_decref(parsed);
    return status;
}
