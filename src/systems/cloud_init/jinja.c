/* Jinja templates. They are rendered on the node, so only their frame can be judged here. */
#include "systems/cloud_init/pieces.h"

#define STATEMENTS "{%|{#"

/* Unlike the marker, the header may have any spaces within it, and none before it. */
static bool starts_with_header(ud_str text)
{
    ud_str line = ud_first_line(text);
    ud_str rest = ud_str_trim(ud_str_from(line, strlen("##")));
    return ud_str_starts(line, "##") && ud_str_starts_nocase(rest, "template:") &&
           ud_str_is_nocase(ud_str_trim(ud_str_from(rest, strlen("template:"))), "jinja");
}

const struct ud_part_kind *ud_handled_kind(const struct ud_part *part)
{
    if (part->kind != &ud_kind_jinja) {
        return part->kind;
    }
    ud_str text = part->source->text;
    if (!starts_with_header(text)) {
        return &ud_kind_unknown;
    }
    return ud_kind_of_marker(ud_str_after(text, '\n'));
}

bool ud_jinja_computes(ud_str text)
{
    return ud_str_mentions(text, "{{|" STATEMENTS);
}

static struct ud_part *rendered_config(struct ud_cx *cx, const struct ud_part *part)
{
    ud_str text = part->source->text;
    if (ud_str_mentions(text, STATEMENTS)) {
        return NULL;
    }
    struct ud_splice splice = ud_splice_start(cx->arena, part->source);
    for (size_t at = 0, end; (at = ud_str_find(text, at, "{{")) != UD_NOT_FOUND; at = end + 2) {
        end = ud_str_find(text, at, "}}");
        if (end == UD_NOT_FOUND) {
            return NULL;
        }
        ud_splice_replace(&splice, at, end + 2, NULL, (struct ud_place){0});
        ud_buf_puts(&splice.out, "<ud:jinja|json>");
    }
    struct ud_part *config = UD_NEW(cx->arena, struct ud_part);
    *config = *part;
    config->source = ud_splice_finish(&splice);
    config->kind = &ud_kind_cloud_config;
    config->tree = NULL;
    if (ud_jinja_computes(text)) {
        config->placeholders = true;
        /* An expression may well supply the syntax that is missing. */
        if (!ud_part_map(ud_parsed_copy(cx, config))) {
            return NULL;
        }
    }
    ud_part_parse(cx, config);
    return config;
}

const struct ud_part *ud_handled_config(struct ud_cx *cx, const struct ud_part *part)
{
    if (ud_handled_kind(part) != &ud_kind_cloud_config) {
        return NULL;
    }
    return part->kind == &ud_kind_jinja ? rendered_config(cx, part) : part;
}

static void check_unrendered(struct ud_cx *cx, const struct ud_part *part)
{
    ud_str text = part->source->text;
    ud_str rest = ud_str_after(text, '\n');
    if (starts_with_header(text)) {
        ud_report(cx, ud_error_if(ud_jinja_computes(text)), ud_at(part->source, 0),
                  UD_CODE("jinja-not-rendered"),
                  "cloud-init does not render Jinja in a part of this type");
        ud_help(cx, "give the part the type text/jinja2, or no type");
    } else if (starts_with_header(rest)) {
        ud_report(cx, ud_error_if(ud_jinja_computes(text)),
                  ud_at(part->source, text.size - rest.size), UD_CODE("jinja-not-rendered"),
                  "cloud-init does not render Jinja unless its header is the first line");
        ud_help(cx, "swap this line with the one above");
    }
}

/* Bash's ${#name} opens a Jinja comment. */
static void check_open_comment(struct ud_cx *cx, const struct ud_part *part)
{
    ud_str text = part->source->text;
    size_t at = ud_str_find(text, 0, "${#");
    if (at != UD_NOT_FOUND && ud_str_find(text, at + 3, "#}") == UD_NOT_FOUND &&
        !ud_str_contains(text, "endraw") && ud_str_find(text, at, "}}") == UD_NOT_FOUND) {
        ud_error(cx, ud_at(part->source, at + 1), UD_CODE("bad-jinja"),
                 "\"{#\" opens a Jinja comment that never ends, so cloud-init drops the part");
        ud_help(cx, "put the line between {%% raw %%} and {%% endraw %%}");
    }
}

void ud_check_jinja(struct ud_cx *cx, const struct ud_part *part)
{
    const struct ud_part_kind *const *handled =
        UD_KINDS(&ud_kind_script, &ud_kind_cloud_config, &ud_kind_boothook, &ud_kind_jsonp);
    ud_str text = part->source->text;
    if (part->kind != &ud_kind_jinja) {
        if (ud_kind_has(part->kind, UD_TRAIT_SCRIPT) || part->kind == &ud_kind_cloud_config) {
            check_unrendered(cx, part);
        }
        return;
    }
    ud_str body = ud_str_trim_start(ud_str_after(text, '\n'));
    bool computed = ud_str_starts(body, "{") || (part->placeholders && ud_str_starts(body, "<ud:"));
    if (!starts_with_header(text)) {
        ud_error(cx, ud_at(part->source, 0), UD_CODE("bad-jinja"),
                 "cloud-init drops a Jinja template that does not start with its header");
        ud_help(cx, "make \"## template: jinja\" the first line, with nothing before it");
    } else if (!ud_kind_in(ud_handled_kind(part), handled) && !computed) {
        ud_error(cx, ud_at(part->source, text.size - body.size), UD_CODE("bad-jinja"),
                 "cloud-init drops a Jinja template that does not say what it renders to");
        ud_help(cx, "make the second line \"#cloud-config\", or a #! line");
    } else {
        check_open_comment(cx, part);
    }
}
