#include "print.h"

#include "json_memory.h"

#include <jansson.h>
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
    if (finding->line &&
        json_object_set_new(location, "region",
                            json_pack("{s:I,s:I}", "startLine", (json_int_t)finding->line,
                                      "startColumn", (json_int_t)finding->column)) != 0) {
        json_decref(location);
        return NULL;
    }
    return json_pack("{s:s,s:s,s:{s:s++},s:[{s:o}]}", "ruleId", finding->code, "level",
                     finding->severity == UD_ERROR ? "error" : "warning", "message", "text",
                     finding->message, "\nhelp: ", finding->help, "locations", "physicalLocation",
                     location);
}

ud_status cli_print_sarif(const ud_result *result)
{
    cli_json_watch();
    json_t *results = json_array();
    json_t *rules = json_array();
    json_t *seen = json_object();
    bool failed = false;
    for (size_t i = 0; !failed && i < ud_result_finding_count(result); i++) {
        const ud_finding *finding = ud_result_finding(result, i);
        failed = json_array_append_new(results, result_of(finding)) != 0 ||
                 (!json_object_get(seen, finding->code) &&
                  (json_object_set_new(seen, finding->code, json_true()) != 0 ||
                   json_array_append_new(rules, json_pack("{s:s}", "id", finding->code)) != 0));
    }
    json_t *log = json_pack("{s:s,s:s,s:[{s:{s:{s:s,s:s,s:o}},s:s,s:o}]}", "$schema",
                            "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0",
                            "runs", "tool", "driver", "name", "udcompose", "version", ud_version(),
                            "rules", rules, "columnKind", "unicodeCodePoints", "results", results);
    char *text = failed ? NULL : json_dumps(log, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    ud_status status = text && !cli_json_starved() ? UD_OK : UD_NO_MEMORY;
    if (status == UD_OK) {
        puts(text);
    }
    free(text);
    json_decref(log);
    json_decref(seen);
    return status;
}
