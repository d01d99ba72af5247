#include "script/written_file.h"

#include "base/utf8.h"
#include "script/shell/shell.h"
#include "systemd/unit.h"
#include "tree/read.h"
#include "tree/toml/toml.h"

enum language { UNKNOWN, JSON, YAML, TOML, SHELL };

/* The first whose endings fit decides. */
static const struct {
    const char *name;
    const char *endings;
} languages[] = {
    /* Their readers take comments and trailing commas. */
    [UNKNOWN] = {NULL, "settings.json|tsconfig.json|devcontainer.json|keybindings.json"},
    [JSON] = {"JSON", ".json|.conflist"},
    [YAML] = {"YAML", ".yaml|.yml"},
    [TOML] = {"TOML", ".toml"},
    [SHELL] = {"shell", ".sh|.bash"},
};

static enum language language_of(ud_str path, ud_str text)
{
    if (ud_str_ends_any(path, ".j2|.tmpl|.tpl|.template|.erb|.in")) {
        return UNKNOWN;
    }
    if (ud_str_starts(text, "#!")) {
        return ud_shebang_is_shell(text) ? SHELL : UNKNOWN;
    }
    /* Kubernetes' programs read YAML whatever the file is called. */
    if (ud_str_starts(text, "apiVersion: ")) {
        return YAML;
    }
    for (size_t i = 0; i < UD_COUNT(languages); i++) {
        if (ud_str_ends_any(path, languages[i].endings)) {
            return (enum language)i;
        }
    }
    return UNKNOWN;
}

/* Whether some line is a directive of a template engine, which may stand for any text. */
static bool is_template(ud_str text)
{
    for (ud_str line; ud_str_next_line(&line, &text);) {
        if (ud_str_in(ud_str_slice(ud_str_trim_start(line), 0, 2), "{{|{%|%{|<%")) {
            return true;
        }
    }
    return false;
}

/* Whether `rest` starts with what envsubst or sed is to replace: $PORT, __PORT__, PORT. */
static bool is_stand_in(ud_str rest)
{
    rest = ud_str_from(rest, ud_skip_set(rest, 0, "{ "));
    if (ud_is_one_of(ud_str_at(rest, 0), "$@%<_")) {
        return true;
    }
    size_t end = ud_skip_set(rest, 0, UD_UPPER UD_DIGITS "_");
    return end > 2 && ud_is_alpha(rest.data[0]) &&
           !ud_is_one_of(ud_str_at(rest, end), UD_LOWER ":=");
}

static ud_str line_of(ud_str text, size_t number)
{
    size_t start = 0;
    for (; number > 1; number--) {
        start = ud_line_end(text, start) + 1;
    }
    return ud_str_slice(text, start, ud_line_end(text, start));
}

static ud_str from_column(ud_str line, size_t column)
{
    for (; column > 1 && line.size > 0; column--) {
        do {
            line = ud_str_from(line, 1);
        } while (ud_utf8_continues(ud_str_at(line, 0)));
    }
    return line;
}

/* What stops a parser, with its line and column in `text` itself; NULL if nothing does. A limit of
 * ours is no fault of the file's, and most readers of JSON and YAML take a repeated key. */
static const ud_finding *first_fault(struct ud_arena *arena, enum language language, ud_str text)
{
    struct ud_findings findings = {0};
    struct ud_cx trial = {arena, &findings};
    struct ud_source *source = ud_source_new(arena, "", text);
    source->secret = true;
    if (language == TOML) {
        ud_toml_read(&trial, source, (struct ud_toml_options){.lenient = true});
    } else if (language == JSON) {
        ud_json_read(&trial, source, (struct ud_read_options){0});
    } else {
        ud_yaml_read(&trial, source, (struct ud_read_options){0});
    }
    UD_EACH_AT (const ud_finding *, finding, findings.list) {
        if (strcmp(finding->code, "syntax") == 0 ||
            (language == TOML && strcmp(finding->code, "duplicate-key") == 0)) {
            return finding;
        }
    }
    return NULL;
}

static void report(struct ud_cx *cx, struct ud_place at, enum language language,
                   const char *problem)
{
    ud_warning(cx, at, UD_CODE("written-file-syntax"),
               "the file that this writes is not valid %s: %s", languages[language].name, problem);
}

static void check_data(struct ud_cx *cx, enum language language, struct ud_source *content)
{
    const ud_finding *fault = first_fault(cx->arena, language, content->text);
    if (!fault) {
        return;
    }
    ud_str line = line_of(content->text, fault->line);
    ud_str rest = from_column(line, fault->column);
    bool json_lines = language == JSON && strstr(fault->message, "more after its end") &&
                      ud_str_starts(line, "{") && fault->column == 1;
    if (is_stand_in(rest) || ud_str_contains(line, "{{") || json_lines) {
        return;
    }
    /* The parser's own words for a repeated key would show the key. */
    const char *problem = "this key or table is defined twice";
    if (strcmp(fault->code, "syntax") == 0) {
        const char *colon = strstr(fault->message, ": ");
        problem = colon ? colon + strlen(": ") : fault->message;
    }
    report(cx, ud_at(content, (size_t)(rest.data - content->text.data)), language, problem);
    ud_help(cx, "%s", fault->help);
}

static void check_shell(struct ud_cx *cx, struct ud_source *content)
{
    struct ud_findings unseen = {.quiet = true};
    struct ud_shell shell = ud_shell_read(&(struct ud_cx){cx->arena, &unseen}, content, 0);
    if (shell.unclosed && !unseen.over_limit) {
        report(cx, ud_at(content, shell.unclosed_at), SHELL,
               ud_format(cx->arena, "this %s is never closed", shell.unclosed));
        ud_help(cx, "close it; the shell runs nothing that follows");
    }
}

void ud_check_written_file(struct ud_cx *cx, ud_str path, struct ud_source *content,
                           bool placeholders)
{
    ud_str text = content->text;
    enum language language = language_of(path, text);
    size_t units = ud_str_find(path, 0, "/systemd/system/");
    if (units != UD_NOT_FOUND && !is_template(text)) {
        ud_check_unit(cx, ud_str_from(path, units + strlen("/systemd/system/")), content);
    }
    if (language == UNKNOWN || cx->findings->quiet || ud_str_is_blank(text) || is_template(text) ||
        (placeholders && ud_str_contains(text, UD_PLACEHOLDER_OPEN))) {
        return;
    }
    if (language == SHELL) {
        check_shell(cx, content);
    } else {
        check_data(cx, language, content);
    }
}
