/* The rules for a script, and for the commands of a cloud-config. */
#include "base/utf8.h"
#include "systems/cloud_init/cloud_config.h"
#include "systems/cloud_init/scripts/deeds.h"

static void check_shebang(struct ud_cx *cx, const struct ud_part *part)
{
    size_t start = ud_script_start(part);
    ud_str text = ud_str_from(part->source->text, start);
    if (ud_str_starts(text, "#!") || (part->placeholders && ud_str_starts(text, "<ud:"))) {
        return;
    }
    const char *help = "start it with a line such as #!/bin/bash";
    const char *problem = "this script has no #! line";
    if (ud_str_starts(text, UD_BOM)) {
        problem = "this script starts with a byte order mark";
        help = "save it as UTF-8 without one";
    } else if (ud_str_starts(ud_str_trim_start(text), "#!") ||
               (ud_str_starts(text, "#") && ud_str_contains(text, "\n#!/"))) {
        problem = "#! is not the first two bytes of this script";
        help = "remove all that comes before the #!";
    } else if (ud_looks_like_cloud_config(cx, part->source)) {
        help = "if it is a cloud-config, give it the type text/cloud-config; else start it with "
               "a line such as #!/bin/bash";
    } else if (part->kind == &ud_kind_boothook) {
        help = "put a line such as #!/bin/bash after #cloud-boothook";
    }
    ud_warning(cx, ud_at(part->source, start), UD_CODE("no-shebang"),
               "%s, so the node cannot start it", problem);
    ud_help(cx, "%s", help);
}

/* Linux searches no PATH for the program after #!, and gives it all the rest as one argument. */
static void check_interpreter(struct ud_cx *cx, const struct ud_part *part)
{
    size_t start = ud_script_start(part);
    ud_str text = ud_str_from(part->source->text, start);
    ud_str line = ud_first_line(text);
    if (!ud_str_take(&line, "#!") || ud_str_mentions(line, "$|{|<")) {
        return;
    }
    line = ud_str_trim(line);
    ud_str program = ud_str_before(line, ' ');
    ud_str argument = ud_str_trim(ud_str_from(line, program.size));
    struct ud_place at = ud_at(part->source, start);
    if (program.size > 0 && (!ud_str_contains(program, "/") || ud_str_ends(program, "/"))) {
        ud_warning(cx, at, UD_CODE("no-shebang"),
                   "this is not the path of a program, so the node cannot start the script");
        ud_help(cx, "write a line such as #!/bin/bash, or #cloud-config without the \"!\"");
    } else if (ud_str_ends(program, "/env") && !ud_str_starts(argument, "-") &&
               ud_str_contains(argument, " ")) {
        ud_warning(cx, at, UD_CODE("no-shebang"),
                   "env takes these words for one name, so the node cannot start the script");
        ud_help(cx, "name the program alone, and give its options with \"set\" on the next line");
    } else if (ud_shebang_is_shell(text) && ud_looks_like_cloud_config(cx, part->source)) {
        ud_warning(cx, at, UD_CODE("type-mismatch"),
                   "this line makes a script of what looks like a cloud-config");
        ud_help(cx, "make #cloud-config the first line");
    }
}

/* cloud-init converts line ends only if the first is CRLF. A value's own are data. */
static bool check_line_ends(struct ud_cx *cx, const struct ud_part *part)
{
    ud_str text = part->source->text;
    size_t at = ud_str_find(text, 0, "\r\n");
    if (at == UD_NOT_FOUND || at < ud_str_find_char(text, 0, '\n') ||
        ud_source_value_in(part->source, at, at + 1) ||
        !ud_shebang_is_shell(ud_str_from(text, ud_script_start(part)))) {
        return true;
    }
    ud_warning(cx, ud_at(part->source, at), UD_CODE("mixed-line-ends"),
               "this line ends in CRLF and the first does not, so the shell gets the CR as text");
    ud_help(cx, "save the script with LF line ends");
    return false;
}

/* Raw text where a command starts may hold the "fi" or the delimiter. An argument hardly does. */
static bool has_raw_command(const struct ud_shell *shell)
{
    ud_str text = shell->holes.source->text;
    UD_EACH_AT (const struct ud_hole *, hole, shell->holes.list) {
        size_t at = ud_skip_back(text, hole->placeholder.start, UD_BLANKS);
        bool starts = at == 0 || ud_is_one_of(text.data[at - 1], "\n;&|({<");
        if (starts && (hole->placeholder.filters & UD_FILTER_RAW)) {
            return true;
        }
    }
    return false;
}

static void check_unclosed(struct ud_cx *cx, const struct ud_commands *commands)
{
    UD_EACH_AT (const struct ud_shell *, shell, commands->unclosed) {
        if (has_raw_command(shell)) {
            continue;
        }
        ud_warning(cx, ud_at(shell->holes.source, shell->unclosed_at), UD_CODE("shell-syntax"),
                   "this %s is never closed", shell->unclosed);
        if (strcmp(shell->unclosed, "here-document") == 0) {
            ud_help(cx, "end it with its delimiter alone on a line, without spaces around it");
        } else {
            ud_help(cx, "close it; the shell stops there, and runs nothing that follows");
        }
    }
}

/* A template's directive may stand between the lines of a command, and is gone at boot. */
static void check_continuations(struct ud_cx *cx, const struct ud_commands *commands)
{
    UD_EACH_AT (const struct ud_call *, call, commands->calls) {
        /* A stray MIME boundary starts so too, but seldom in lower case. */
        if (!ud_str_starts(call->path, "--") || !ud_is_one_of(ud_str_at(call->path, 2), UD_LOWER) ||
            call->words[0].expanded || call->words != call->written->words) {
            continue;
        }
        if (!ud_str_mentions(call->source->text, "%{|{%|{{|<%")) {
            ud_warning(cx, call->at, UD_CODE("shell-syntax"),
                       "this flag starts a command of its own, so the one above does not get it");
            ud_help(cx, "end the line above with a backslash, with no space or comment after it");
        }
        return;
    }
}

static bool waits_for_cloud_init(const struct ud_call *call)
{
    if (ud_str_is(call->name, "cloud-init")) {
        return ud_call_has(call, "status") && ud_call_has(call, "--wait|-w");
    }
    if (ud_str_is(call->name, "systemctl")) {
        return ud_call_has(call, "is-system-running") && ud_call_has(call, "--wait");
    }
    return call->polled && ud_call_is_test(call) &&
           ud_call_has(call, "/var/lib/cloud/instance/boot-finished");
}

static void check_waits(struct ud_cx *cx, const struct ud_commands *commands)
{
    UD_EACH_AT (const struct ud_call *, call, commands->calls) {
        if (!call->background && waits_for_cloud_init(call)) {
            ud_warning(cx, call->at, UD_CODE("waits-for-cloud-init"),
                       "this waits for cloud-init to end, and cloud-init waits for this");
            ud_help(cx, "remove the wait; packages and files are in place before scripts run");
        }
    }
}

void ud_check_script(struct ud_cx *cx, struct ud_part *part, const struct ud_image *image)
{
    bool script = ud_kind_has(part->kind, UD_TRAIT_SCRIPT);
    if (!ud_check_part_type(cx, part) || (!script && part->kind != &ud_kind_cloud_config)) {
        return;
    }
    bool by_shell = image && image->scripts_need_no_shebang;
    if (script && (!by_shell || ud_looks_like_cloud_config(cx, part->source))) {
        check_shebang(cx, part);
    }
    if (script) {
        check_interpreter(cx, part);
    }
    /* A CR keeps a here-document from ending, which needs no second finding. */
    bool readable = !script || check_line_ends(cx, part);
    const struct ud_commands *commands = ud_part_commands(cx, part);
    if (readable) {
        check_unclosed(cx, commands);
        check_continuations(cx, commands);
    }
    check_waits(cx, commands);
    ud_check_home(cx, commands);
}
