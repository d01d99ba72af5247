/* jansson writes the lists. The map itself is written as it goes: for a fleet it is megabytes,
 * which jansson would copy twice and decode a character at a time. */
#include "answer.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARNINGS, PARTS, VALUES, REQUIRED, LIST_COUNT };

static void write_escaped(const char *text, size_t size)
{
    char chunk[1024];
    size_t used = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)text[i];
        if (c >= ' ' && c != '"' && c != '\\') {
            chunk[used++] = text[i];
        } else if (c >= ' ' || c == '\n' || c == '\r') {
            chunk[used++] = '\\';
            chunk[used++] = c == '\n' ? 'n' : c == '\r' ? 'r' : text[i];
        } else {
            used += (size_t)snprintf(chunk + used, sizeof chunk - used, "\\u%04x", (unsigned)c);
        }
        if (used > sizeof chunk - sizeof "\\u0000") {
            (void)fwrite(chunk, 1, used, stdout);
            used = 0;
        }
    }
    (void)fwrite(chunk, 1, used, stdout);
}

/* The key is `name`, with a dot and `suffix` (NULL: none) after it. */
static void put_sized(const char *name, const char *suffix, const char *text, size_t size)
{
    printf(",\"%s%s", name, suffix ? "." : "");
    write_escaped(suffix, suffix ? strlen(suffix) : 0);
    (void)fputs("\":\"", stdout);
    write_escaped(text, size);
    putchar('"');
}

/* NULL leaves the key out. */
static void put(const char *name, const char *suffix, const char *text)
{
    if (text) {
        put_sized(name, suffix, text, strlen(text));
    }
}

static void put_number(const char *name, const char *suffix, size_t number)
{
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%zu", number);
    put(name, suffix, digits);
}

/* JSON cannot hold the bytes of a literal part that is not UTF-8; user_data still has them. */
static void put_text(const char *name, const char *suffix, const char *text, size_t size)
{
    put_sized(name, suffix, text, ud_is_utf8(text, size) ? size : 0);
}

static json_t *warning_at(const ud_result *result, size_t index)
{
    const ud_finding *finding = ud_result_finding(result, index);
    char place[48] = "";
    if (finding->line) {
        (void)snprintf(place, sizeof place, ":%zu:%zu", finding->line, finding->column);
    }
    return json_sprintf("%s%s: warning: %s [%s]\nhelp: %s", finding->file, place, finding->message,
                        finding->code, finding->help);
}

static json_t *part_at(const ud_result *result, size_t index)
{
    const char *name = ud_result_part_name(result, index);
    return json_pack("{s:s,s:s,s:o}", "slot", ud_result_part_slot(result, index), "type",
                     ud_result_part_type(result, index), "name",
                     name ? json_string(name) : json_null());
}

/* Each text is NULL, or the caller's to free. */
static bool write_lists(char *texts[LIST_COUNT], const ud_result *result)
{
    json_t *lists[LIST_COUNT] = {json_array(), json_array(), json_array(), json_array()};
    int failed = 0;
    for (size_t i = 0; i < ud_result_finding_count(result); i++) {
        failed |= json_array_append_new(lists[WARNINGS], warning_at(result, i));
    }
    for (size_t i = 0; i < ud_result_part_count(result); i++) {
        failed |= json_array_append_new(lists[PARTS], part_at(result, i));
    }
    for (size_t i = 0; i < ud_result_value_count(result); i++) {
        const char *name = ud_result_value_name(result, i);
        failed |= json_array_append_new(lists[VALUES], json_string(name));
        if (!ud_result_value_is_optional(result, i)) {
            failed |= json_array_append_new(lists[REQUIRED], json_string(name));
        }
    }
    for (size_t i = 0; i < LIST_COUNT; i++) {
        size_t size = json_dumpb(lists[i], NULL, 0, JSON_COMPACT);
        texts[i] = size ? calloc(size + 1, 1) : NULL;
        failed |= !texts[i] || json_dumpb(lists[i], texts[i], size, JSON_COMPACT) != size;
        json_decref(lists[i]);
    }
    return !failed;
}

static void put_document(const ud_result *result, const char *group)
{
    size_t size;
    const char *text = ud_result_data(result, UD_FORM_TEXT, &size);
    put_text("rendered", group, text, size);
    put("user_data", group, ud_result_data(result, UD_FORM_BASE64, NULL));
    ud_result_data(result, UD_FORM_BYTES, &size);
    put_number("size", group, size);
    char digest[65];
    ud_result_sha256(digest, result);
    put("sha256", group, digest);
}

static void put_filled_parts(const ud_result *result)
{
    for (size_t i = 0; i < ud_result_part_count(result); i++) {
        char number[24];
        (void)snprintf(number, sizeof number, "%zu", i);
        put_text("part", number, ud_result_part_text(result, i), ud_result_part_size(result, i));
        put("type", number, ud_result_part_type(result, i));
        put("name", number, ud_result_part_name(result, i));
        put("merge_type", number, ud_result_part_merge_type(result, i));
    }
}

static void put_all(ud_result *result, enum cli_operation operation, char *lists[LIST_COUNT])
{
    size_t groups = ud_result_group_count(result);
    printf("{\"version\":\"%s\"", ud_version());
    put_number("part_count", NULL, ud_result_part_count(result));
    put("warnings", NULL, lists[WARNINGS]);
    if (operation != CLI_RENDER) {
        put("parts", NULL, lists[PARTS]);
        put("values", NULL, lists[VALUES]);
        put("required", NULL, lists[REQUIRED]);
        put("layout_sha256", NULL, ud_result_layout_sha256(result));
    } else if (groups == 0) {
        put_document(result, NULL);
        put_filled_parts(result);
    }
    for (size_t i = 0; i < groups; i++) {
        const char *group = ud_result_group_name(result, i);
        ud_result_select_group(result, i);
        put_number("part_count", group, ud_result_part_count(result));
        if (operation == CLI_RENDER) {
            put_document(result, group);
        }
    }
    puts("}");
}

ud_status cli_print_answer(ud_result *result, enum cli_operation operation)
{
    char *lists[LIST_COUNT];
    bool written = write_lists(lists, result);
    if (written) {
        put_all(result, operation, lists);
    }
    for (size_t i = 0; i < LIST_COUNT; i++) {
        free(lists[i]);
    }
    return written ? UD_OK : UD_NO_MEMORY;
}
