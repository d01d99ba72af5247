#include "tree/yaml/parts.h"

#include "tree/read.h"

static const struct {
    const char *problem; /* a piece of libyaml's text */
    bool at_context;     /* the mistake is where the construct began */
    const char *message;
    const char *help;
} wordings[] = {
    {"mapping values are not allowed", false, "a colon and a space stand inside a plain value",
     "put the whole value in quotes; if this is a key, indent it like the keys beside it"},
    {"could not find expected ':'", true, "this line is neither \"key: value\" nor a list item",
     "put a colon and a space after the key, or indent the line if it continues the one above"},
    {"did not find expected key", false, "this does not line up with the keys above it",
     "indent it like the keys beside it; if a value holds quotes, quote all of it"},
    {"did not find expected '-'", false, "this does not line up with the list items above it",
     "indent it like the items beside it; if an item holds quotes, quote all of it"},
    {"block sequence entries are not allowed", false, "a list item starts in the middle of a line",
     "start each \"- \" on a line of its own, or put the value in quotes"},
    {"unexpected end of stream", true, "this quote is never closed", "add the closing quote"},
    {"unexpected document indicator", true, "this quote is never closed", "add the closing quote"},
    {"did not find expected ',' or ']'", true, "this list lacks a comma or its closing bracket",
     "close it with ]; put text that starts with [ in quotes"},
    {"did not find expected ',' or '}'", true, "this map lacks a comma or its closing brace",
     "close it with }; put text that starts with { in quotes"},
    {"unknown escape character", false, "this is no escape that double quotes allow",
     "write a backslash as \\\\, or use single quotes"},
    {"cannot start any token", false, "a plain value cannot start with this character",
     "put the value in quotes"},
    {"control characters", false, "a control character stands in the text",
     "remove it, or write it as an escape such as \\e in double quotes"},
    {"UTF-8", false, "this byte is not UTF-8", "save the file as UTF-8"},
};

/* What pasting from a page leaves behind: it breaks the syntax here, or on the line above. */
static bool report_pasted(struct ud_cx *cx, struct ud_source *source, size_t at)
{
    static const char *const marks[][3] = {
        {"```", "a Markdown fence stands in the text", "remove the lines that start with ```"},
        {"\xC2\xA0", "this is a no-break space, not a space", "type a plain space in its place"},
    };
    size_t start = ud_line_start(source->text, at);
    ud_str near = ud_str_slice(source->text, 0, ud_line_end(source->text, start));
    if (start > 0) {
        start = ud_line_start(near, start - 1);
    }
    for (size_t i = 0; i < UD_COUNT(marks); i++) {
        size_t found = ud_str_find(near, start, marks[i][0]);
        if (found != UD_NOT_FOUND && (found == 0 || ud_is_one_of(near.data[found - 1], "\n :-"))) {
            ud_report_syntax(cx, ud_at(source, found), "YAML", marks[i][1], marks[i][2]);
            return true;
        }
    }
    return false;
}

void ud_yaml_report(struct ud_cx *cx, struct ud_source *source, const char *problem, size_t at,
                    size_t context)
{
    if (report_pasted(cx, source, at)) {
        return;
    }
    const char *message = problem;
    const char *help = "check the indentation and the quotes here and on the line above";
    size_t indent = ud_skip_set(source->text, ud_line_start(source->text, at), " ");
    if (ud_str_at(source->text, indent) == '\t' && (indent == at || strstr(problem, "tab"))) {
        at = indent;
        message = "a tab indents this line";
        help = "indent with spaces";
    }
    for (size_t i = 0; message == problem && i < UD_COUNT(wordings); i++) {
        if (strstr(problem, wordings[i].problem)) {
            if (wordings[i].at_context) {
                at = context;
            }
            message = wordings[i].message;
            help = wordings[i].help;
        }
    }
    if (at >= source->text.size) {
        at = ud_str_trim_end(source->text).size;
    }
    ud_report_syntax(cx, ud_at(source, at), "YAML", message, help);
}
