#include "print.h"

#include "json_memory.h"

#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static json_t *uri_of(const char *path)
{
    char *uri = malloc(3 * strlen(path) + 1);
    if (!uri) {
        return NULL;
    }
    size_t size = 0;
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
        bool letter = (*c | 0x20) >= 'a' && (*c | 0x20) <= 'z';
        if (letter || strchr("0123456789-._~/", *c)) {
            uri[size++] = (char)*c;
        } else if (*c == '\\') {
            uri[size++] = '/';
        } else {
            size += (size_t)snprintf(uri + size, 4, "%%%02X", *c);
        }
    }
    json_t *text = json_stringn(uri, size);
    free(uri);
    return text;
}

static json_t *result_of(const ud_finding *finding)
{
    json_t *location = json_pack("{s:{s:o}}", "artifactLocation", "uri", uri_of(finding->file));
    if (finding->line) {
        json_object_set_new(location, "region",
                            json_pack("{s:I,s:I}", "startLine", (json_int_t)finding->line,
                                      "startColumn", (json_int_t)finding->column));
    }
    json_t *place = json_pack("{s:o}", "physicalLocation", location);
    if (finding->address) {
        json_object_set_new(place, "logicalLocations",
                            json_pack("[{s:s}]", "fullyQualifiedName", finding->address));
    }
    return json_pack("{s:s,s:s,s:{s:s++},s:[o]}", "ruleId", finding->code, "level",
                     ud_severity_name(finding->severity), "message", "text", finding->message,
                     "\nhelp: ", finding->help, "locations", place);
}

/* A code that can be either is an error by default; each result has its own level. */
static json_t *rule_of(const ud_code *row)
{
    const char *level = strcmp(row->severity, "warning") == 0 ? "warning" : "error";
    return json_pack("{s:s,s:{s:s},s:{s:s},s:{s:s}}", "id", row->code, "shortDescription", "text",
                     row->why, "help", "text", row->fix, "defaultConfiguration", "level", level);
}

ud_status cli_print_sarif(const ud_result *result)
{
    cli_json_watch(SIZE_MAX);
    json_t *results = json_array();
    json_t *rules = json_array();
    json_t *seen = json_object();
    bool failed = false;
    for (size_t i = 0; i < ud_result_finding_count(result); i++) {
        const ud_finding *finding = ud_result_finding(result, i);
        const ud_code *row = ud_code_find(finding->code);
        failed |= json_array_append_new(results, result_of(finding)) != 0;
        if (row && !json_object_get(seen, row->code)) {
            json_object_set_new(seen, row->code, json_true());
            json_array_append_new(rules, rule_of(row));
        }
    }
    json_t *log = json_pack("{s:s,s:s,s:[{s:{s:{s:s,s:s,s:o}},s:s,s:o}]}", "$schema",
                            "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0",
                            "runs", "tool", "driver", "name", "udcompose", "version", ud_version(),
                            "rules", rules, "columnKind", "unicodeCodePoints", "results", results);
    char *text = json_dumps(log, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    ud_status status = UD_NO_MEMORY;
    if (text && !failed && !cli_json_starved()) {
        status = UD_OK;
        puts(text);
    }
    free(text);
    json_decref(log);
    json_decref(seen);
    return status;
}
