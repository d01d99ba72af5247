/* The result of data "external". No step checks for memory: the watch on jansson tells at the
 * end, and jansson takes NULL for any value. */
#include "terraform.h"

#include "json_memory.h"

#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>

/* The key is `name`, with a dot and `suffix` (NULL: none) after it. A NULL value is left out. */
static void put(json_t *answer, const char *name, const char *suffix, json_t *value)
{
    json_t *key = suffix ? json_sprintf("%s.%s", name, suffix) : json_string(name);
    json_object_set_new(answer, json_string_value(key), value);
    json_decref(key);
}

/* Every value is a string, so a list goes as its JSON. */
static void put_list(json_t *answer, const char *name, json_t *list)
{
    char *text = json_dumps(list, JSON_COMPACT);
    put(answer, name, NULL, json_string(text));
    free(text);
    json_decref(list);
}

static json_t *number_of(size_t number)
{
    return json_sprintf("%lu", (unsigned long)number); /* jansson's printf may lack %zu */
}

/* JSON cannot hold the bytes of a literal part that is not UTF-8; user_data still has them. */
static json_t *text_of(const char *text, size_t size)
{
    return ud_is_utf8(text, size) ? json_stringn_nocheck(text, size) : json_string("");
}

static void append(void *string, const char *text, size_t size)
{
    json_t **whole = string;
    if (*whole && size > 0) {
        json_t *longer = json_sprintf("%s%.*s", json_string_value(*whole), (int)size, text);
        json_decref(*whole);
        *whole = longer;
    }
}

static void put_warnings(json_t *answer, const ud_result *result)
{
    json_t *warnings = json_array();
    for (size_t i = 0; i < ud_result_finding_count(result); i++) {
        json_t *text = json_string("");
        ud_finding_write(ud_result_finding(result, i), 0, append, &text);
        json_array_append_new(warnings, text);
    }
    put_list(answer, "warnings", warnings);
}

static void put_plan(json_t *answer, const ud_result *result)
{
    json_t *parts = json_array();
    for (size_t i = 0; i < ud_result_part_count(result); i++) {
        json_array_append_new(parts,
                              json_pack("{s:s,s:s,s:s?}", "slot", ud_result_part_slot(result, i),
                                        "type", ud_result_part_type(result, i), "name",
                                        ud_result_part_name(result, i)));
    }
    json_t *values = json_array();
    json_t *required = json_array();
    for (size_t i = 0; i < ud_result_value_count(result); i++) {
        const char *name = ud_result_value_name(result, i);
        json_array_append_new(values, json_string(name));
        if (!ud_result_value_is_optional(result, i)) {
            json_array_append_new(required, json_string(name));
        }
    }
    put_list(answer, "parts", parts);
    put_list(answer, "values", values);
    put_list(answer, "required", required);
    put(answer, "layout_sha256", NULL, json_string(ud_result_layout_sha256(result)));
}

static void put_document(json_t *answer, const ud_result *result, const char *group)
{
    size_t size;
    const char *text = ud_result_data(result, UD_FORM_TEXT, &size);
    put(answer, "rendered", group, text_of(text, size));
    text = ud_result_data(result, UD_FORM_BASE64, &size);
    put(answer, "user_data", group, json_stringn_nocheck(text, size));
    ud_result_data(result, UD_FORM_BYTES, &size);
    put(answer, "size", group, number_of(size));
    char digest[65];
    ud_result_sha256(digest, result);
    put(answer, "sha256", group, json_string(digest));
}

static void put_filled_parts(json_t *answer, const ud_result *result)
{
    for (size_t i = 0; i < ud_result_part_count(result); i++) {
        char number[24];
        (void)snprintf(number, sizeof number, "%zu", i);
        put(answer, "part", number,
            text_of(ud_result_part_text(result, i), ud_result_part_size(result, i)));
        put(answer, "type", number, json_string(ud_result_part_type(result, i)));
        put(answer, "name", number, json_string(ud_result_part_name(result, i)));
        put(answer, "merge_type", number, json_string(ud_result_part_merge_type(result, i)));
    }
}

/* Terraform would normalise the text of a script, so its content goes as base64. */
static void put_objects(json_t *answer, const ud_result *result)
{
    json_t *objects = json_object();
    for (size_t i = 0; i < ud_result_object_count(result); i++) {
        const ud_object *object = ud_result_object(result, i);
        json_object_set_new(objects, object->name,
                            json_pack("{s:s?,s:s?,s:s?}", "bucket", object->bucket, "key",
                                      object->key, "content_base64", object->base64));
    }
    put_list(answer, "objects", objects);
}

ud_status cli_print_answer(ud_result *result, enum cli_operation operation)
{
    cli_json_watch(SIZE_MAX);
    json_t *answer = json_pack("{s:s}", "version", ud_version());
    size_t groups = ud_result_group_count(result);
    put(answer, "part_count", NULL, number_of(ud_result_part_count(result)));
    put_warnings(answer, result);
    if (ud_result_object_count(result) > 0) {
        put_objects(answer, result);
    }
    if (operation != CLI_RENDER) {
        put_plan(answer, result);
    } else if (groups == 0) {
        put_document(answer, result, NULL);
        put_filled_parts(answer, result);
    }
    for (size_t i = 0; i < groups; i++) {
        const char *group = ud_result_group_name(result, i);
        ud_result_select_group(result, i);
        put(answer, "part_count", group, number_of(ud_result_part_count(result)));
        if (operation == CLI_RENDER) {
            put_document(answer, result, group);
        }
    }
    /* For a flat map, jansson allocates only before its first byte. main.c reports a failed write.
     */
    if (!cli_json_starved() && json_dumpf(answer, stdout, JSON_COMPACT) == 0) {
        putchar('\n');
    }
    json_decref(answer);
    return cli_json_starved() ? UD_NO_MEMORY : UD_OK;
}
