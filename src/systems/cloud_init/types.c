/* A part whose type is unknown, or is not that of its content. */
#include "base/utf8.h"
#include "systems/cloud_init/cloud_config.h"
#include "tree/read.h"

/* The kind of another reader that the part claims to be, such as a NodeConfig. A script or
 * cloud-config may well hold the lines of one, so only the root counts. */
static const struct ud_part_kind *claimed_kind(struct ud_cx *cx, const struct ud_part *part)
{
    const struct ud_node *root = ud_part_map(part);
    if (!root && ud_kind_of_text(part->source->text)->claims) {
        root = ud_tree_root(ud_data_read(ud_quiet(cx), part->source, (struct ud_read_options){0}));
    }
    return ud_kind_of_root(root);
}

static void report_mismatch(struct ud_cx *cx, const struct ud_part *part, ud_severity severity,
                            const struct ud_part_kind *content, const char *outcome)
{
    const char *type = part->declared == &ud_kind_unknown ? "unknown" : part->declared->type;
    ud_report(cx, severity, part->type_at, UD_CODE("type-mismatch"),
              "this is %s, but its type is %s, so %s", content->name, type, outcome);
    ud_help(cx, "give it the type %s", content->type);
}

static void report_unknown_type(struct ud_cx *cx, const struct ud_part *part, ud_severity severity)
{
    /* In a manifest it may be a line that fell out of a sensitive content. */
    struct ud_place at = part->type_at;
    bool hidden = at.source && ud_source_hides(at.source, at.offset, at.offset + 1);
    ud_report(cx, severity, at, UD_CODE("unknown-type"),
              "nothing on the node knows the type %s, so this part is skipped",
              hidden ? "(hidden)" : ud_quoted(cx, ud_str_of(part->type)));
}

/* A part handler can take any type, but hardly one that is a slip away from a known one. */
static void check_unknown_type(struct ud_cx *cx, struct ud_part *part)
{
    const char *near = ud_nearest_type(part->type);
    part->needs_handler = !near;
    if (near) {
        report_unknown_type(cx, part, UD_ERROR);
        ud_help(cx, "did you mean \"%s\"?", near);
    }
}

static bool may_add_handler(const struct ud_part *part)
{
    return part->kind == &ud_kind_handler ||
           (part->kind == &ud_kind_archive &&
            (part->deferred || ud_str_contains(part->source->text, "part-handler")));
}

void ud_check_unhandled_parts(struct ud_cx *cx, const struct ud_document *document)
{
    /* cloud-init hands a handler only the parts that follow it. */
    UD_EACH (const struct ud_part *, part, document->parts) {
        if (may_add_handler(part)) {
            return;
        }
        if (!part->needs_handler) {
            continue;
        }
        const struct ud_part_kind *content = ud_kind_of_text(part->source->text);
        report_unknown_type(cx, part, UD_WARNING);
        if (content != &ud_kind_unknown) {
            ud_help(cx, "give it the type %s", content->type);
        } else {
            ud_help(cx, "write a type such as text/x-shellscript or text/cloud-config, or put the "
                        "part handler that takes it before it");
        }
    }
}

static void check_plain_text(struct ud_cx *cx, const struct ud_part *part)
{
    ud_str text = part->source->text;
    if (ud_str_is_blank(text)) {
        return;
    }
    struct ud_place at = ud_at(part->source, 0);
    if (ud_str_take(&text, UD_BOM) && ud_kind_of_marker(text) != &ud_kind_unknown) {
        ud_error(cx, at, UD_CODE("unmarked-part"),
                 "cloud-init skips this part, as a byte order mark hides its first line");
        ud_help(cx, "save it as UTF-8 without a byte order mark");
        return;
    }
    bool config = ud_looks_like_cloud_config(cx, part->source);
    ud_report(cx, ud_error_if(config), at, UD_CODE("unmarked-part"),
              "cloud-init skips this part, as neither its type nor its first line says what it is");
    ud_help(cx, "start it with %s #cloud-config",
            config ? "the line" : "a line such as #!/bin/bash or");
}

/* Under the type of a script, cloud-init goes by the first line, and matches it by prefix. */
static void check_retyped(struct ud_cx *cx, const struct ud_part *part)
{
    ud_str text = ud_str_trim_start(part->source->text);
    ud_str line = ud_str_trim(ud_first_line(text));
    bool meant = ud_str_starts_nocase(ud_str_of(part->kind->no_op), ud_cstr(cx->arena, line));
    ud_report(cx, ud_error_if(!meant), ud_at(part->source, part->source->text.size - text.size),
              UD_CODE("type-mismatch"),
              "this line makes cloud-init read the part as %s, although its type is a script's",
              part->kind->name);
    ud_help(cx, "give it the type %s, or start it with a #! line", part->kind->type);
}

static bool marker_suits(const struct ud_part_kind *marked, const struct ud_part *part)
{
    /* The rules for Jinja are with those for cloud-config. */
    if (marked == &ud_kind_unknown || marked == part->kind || marked == &ud_kind_jinja ||
        part->kind == &ud_kind_jinja) {
        return true;
    }
    if (marked == &ud_kind_script) {
        return ud_kind_has(part->kind, UD_TRAIT_SCRIPT) || part->kind == &ud_kind_handler;
    }
    return ud_is_include(marked) && ud_is_include(part->kind);
}

static bool has_bang_for_marker(const struct ud_part *part)
{
    ud_str line = ud_str_trim(ud_first_line(part->source->text));
    ud_str program = ud_program_name(ud_str_after_last(ud_str_after_last(line, '!'), ' '));
    return ud_kind_has(part->kind, UD_TRAIT_SCRIPT) && ud_str_starts(line, "#!") &&
           ud_str_in_nocase(program, "cloud-config|cloud_config|cloudconfig");
}

bool ud_check_part_type(struct ud_cx *cx, struct ud_part *part)
{
    if (part->deferred) {
        if (part->declared == &ud_kind_unknown) {
            check_unknown_type(cx, part);
        }
        return false;
    }
    const struct ud_part_kind *marked = ud_kind_of_marker(part->source->text);
    const struct ud_part_kind *claimed = claimed_kind(cx, part);
    if (claimed != &ud_kind_unknown) {
        if (part->kind != claimed) {
            report_mismatch(cx, part, UD_ERROR, claimed,
                            ud_format(cx->arena, "%s skips it", claimed->reader));
        }
    } else if (part->kind == &ud_kind_unknown) {
        check_unknown_type(cx, part);
    } else if (part->kind == &ud_kind_plain) {
        check_plain_text(cx, part);
    } else if (part->declared == &ud_kind_script && part->kind != &ud_kind_script &&
               part->kind != &ud_kind_jinja) {
        check_retyped(cx, part);
    } else if (has_bang_for_marker(part)) {
        ud_error(cx, ud_at(part->source, 0), UD_CODE("type-mismatch"),
                 "the \"!\" makes this a script, and there is no such program to run it");
        ud_help(cx, "write #cloud-config");
    } else if (marker_suits(marked, part)) {
        return true;
    } else if (!ud_part_map(part)) {
        report_mismatch(cx, part, UD_ERROR, marked, "it will not work");
    } else if (marked == &ud_kind_script || part->kind->claims) {
        report_mismatch(cx, part, UD_WARNING, marked, "it is read as settings of that type");
    }
    return false;
}
