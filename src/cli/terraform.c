#include "terraform.h"

#include "deliver.h"
#include "print.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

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

/* The result being built. One failure anywhere spoils it. */
struct answer {
    json_t *map;
    const char *group; /* appended to each key, after a dot */
    bool failed;
};

/* Takes `value`. */
static void put(struct answer *answer, const char *key, json_t *value)
{
    json_t *name = answer->group ? json_pack("s++", key, ".", answer->group) : json_string(key);
    answer->failed |= json_object_set_new(answer->map, json_string_value(name), value) != 0;
    json_decref(name);
}

static void put_number(struct answer *answer, const char *key, size_t number)
{
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%zu", number);
    put(answer, key, json_string(digits));
}

/* JSON cannot hold the bytes of a literal part that is not UTF-8; user_data still has them. */
static void put_text(struct answer *answer, const char *key, const char *text, size_t size)
{
    json_t *unchecked = json_stringn_nocheck(text, size);
    json_t *checked = unchecked ? json_stringn(text, size) : NULL;
    put(answer, key, checked || !unchecked ? checked : json_string(""));
    json_decref(unchecked);
}

/* Takes `list`. */
static void put_list(struct answer *answer, const char *key, json_t *list)
{
    char *text = json_dumps(list, JSON_COMPACT);
    put(answer, key, json_string(text));
    free(text);
    json_decref(list);
}

static void append(struct answer *answer, json_t *list, json_t *item)
{
    answer->failed |= json_array_append_new(list, item) != 0;
}

static void put_warnings(struct answer *answer, const ud_result *result)
{
    json_t *list = json_array();
    for (size_t i = 0; i < ud_result_finding_count(result); i++) {
        const ud_finding *finding = ud_result_finding(result, i);
        char place[48] = "";
        if (finding->line) {
            (void)snprintf(place, sizeof place, ":%zu:%zu", finding->line, finding->column);
        }
        append(answer, list,
               json_sprintf("%s%s: warning: %s [%s]\nhelp: %s", finding->file, place,
                            finding->message, finding->code, finding->help));
    }
    put_list(answer, "warnings", list);
}

static void put_parts(struct answer *answer, const ud_result *result)
{
    json_t *list = json_array();
    for (size_t i = 0; i < ud_result_part_count(result); i++) {
        append(answer, list,
               json_pack("{s:s,s:s,s:s?}", "slot", ud_result_part_slot(result, i), "type",
                         ud_result_part_type(result, i), "name", ud_result_part_name(result, i)));
    }
    put_list(answer, "parts", list);
}

static void put_plan(struct answer *answer, const ud_result *result)
{
    json_t *names = json_array();
    json_t *required = json_array();
    for (size_t i = 0; i < ud_result_value_count(result); i++) {
        append(answer, names, json_string(ud_result_value_name(result, i)));
        if (!ud_result_value_is_optional(result, i)) {
            append(answer, required, json_string(ud_result_value_name(result, i)));
        }
    }
    put_list(answer, "values", names);
    put_list(answer, "required", required);
    put_parts(answer, result);
    put(answer, "layout_sha256", json_string(ud_result_layout_sha256(result)));
}

static void put_document(struct answer *answer, const ud_result *result)
{
    size_t size;
    const char *data = ud_result_data(result, UD_FORM_BASE64, &size);
    put(answer, "user_data", json_stringn_nocheck(data, size));
    data = ud_result_data(result, UD_FORM_TEXT, &size);
    put_text(answer, "rendered", data, size);
    ud_result_data(result, UD_FORM_BYTES, &size);
    put_number(answer, "size", size);
    char digest[65];
    ud_result_sha256(digest, result);
    put(answer, "sha256", json_string(digest));
}

static void put_filled_parts(struct answer *answer, const ud_result *result)
{
    for (size_t i = 0; i < ud_result_part_count(result); i++) {
        char key[32];
        (void)snprintf(key, sizeof key, "part.%zu", i);
        put_text(answer, key, ud_result_part_text(result, i), ud_result_part_size(result, i));
        (void)snprintf(key, sizeof key, "type.%zu", i);
        put(answer, key, json_string(ud_result_part_type(result, i)));
        const char *const headers[][2] = {{"name", ud_result_part_name(result, i)},
                                          {"merge_type", ud_result_part_merge_type(result, i)}};
        for (size_t k = 0; k < 2; k++) {
            (void)snprintf(key, sizeof key, "%s.%zu", headers[k][0], i);
            if (headers[k][1]) {
                put(answer, key, json_string(headers[k][1]));
            }
        }
    }
}

static ud_status print_answer(ud_result *result, enum cli_operation operation)
{
    struct answer answer = {.map = json_object()};
    size_t groups = ud_result_group_count(result);
    put(&answer, "version", json_string(ud_version()));
    put_number(&answer, "part_count", ud_result_part_count(result));
    put_warnings(&answer, result);
    if (operation != CLI_RENDER) {
        put_plan(&answer, result);
    } else if (groups == 0) {
        put_document(&answer, result);
        put_filled_parts(&answer, result);
    }
    for (size_t i = 0; i < groups; i++) {
        ud_result_select_group(result, i);
        answer.group = ud_result_group_name(result, i);
        put_number(&answer, "part_count", ud_result_part_count(result));
        if (operation == CLI_RENDER) {
            put_document(&answer, result);
        }
    }
    char *text = answer.failed ? NULL : json_dumps(answer.map, JSON_COMPACT);
    ud_status status = text ? UD_OK : UD_NO_MEMORY;
    if (text) {
        puts(text);
    }
    free(text);
    json_decref(answer.map);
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
        status = print_answer(result, operation);
    } else {
        cli_print_findings(result, true);
        (void)fputs(status == UD_DIFFERENT ? ud_result_report(result) : "", stderr);
    }
    ud_result_free(result);
    return status;
}
