/* Code in a scalar that is filled as plain text: a file to be written, or the text after sh -c.
 * Quoting a value there would change bytes of user data, so these only say which filter to add. */
#include "script/shell/shell.h"
#include "tree/read.h"

/* Whether the filters leave only harmless characters, or say that the value is meant as it is. */
static bool needs_no_quoting(const struct ud_placeholder *found)
{
    /* Without `raw`, the other three are errors in a longer scalar. */
    return found->form != UD_PLACEHOLDER_VALUE || (found->filters & UD_FILTER_RAW) ||
           (found->last & (UD_HARMLESS_FILTERS | UD_FILTER_JSON));
}

static void warn(struct ud_cx *cx, struct ud_source *source, const struct ud_placeholder *found,
                 const char *into, const char *where)
{
    ud_warning(cx, ud_at(source, found->start), UD_CODE("unsafe-placeholder"),
               "the value %s is pasted into this %s unquoted%s%s", ud_quoted(cx, found->name), into,
               ud_text_if(where[0], ", "), where);
}

static struct ud_holes find_in_shell(struct ud_cx *cx, struct ud_source *source)
{
    struct ud_shell_spot *in_comment = UD_NEW(cx->arena, struct ud_shell_spot);
    in_comment->quoting = UD_SH_COMMENT;
    struct ud_holes holes = ud_language_text.find(cx, source);
    struct ud_holes read = ud_shell_read(cx, source, UD_SH_PLACEHOLDERS).holes;
    size_t next = 0;
    UD_EACH_AT (struct ud_hole *, hole, holes.list) {
        if (next < read.list.count &&
            read.list.items[next].placeholder.start == hole->placeholder.start) {
            *hole = read.list.items[next++];
        } else {
            hole->context = UD_SH_COMMENT;
            hole->detail = in_comment;
        }
        if (hole->placeholder.filters & UD_FILTER_SH) {
            ud_shell_check_filter(cx, source, hole, true);
        } else if (!needs_no_quoting(&hole->placeholder)) {
            warn(cx, source, &hole->placeholder, "script",
                 ud_text_if(hole->context > UD_SH_WORD_TOUCHING, ud_shell_place_name(hole)));
            ud_shell_help(cx, hole, true);
            if (hole->placeholder.end - hole->placeholder.start == source->text.size) {
                ud_help(cx, "if the value is meant as the commands to run, add |raw instead");
            }
        }
    }
    return holes;
}

/* A value with |sh is judged as in any script, by a trial in which a sign stands for the others. */
static struct ud_source *fill_shell(struct ud_cx *cx, const struct ud_holes *holes,
                                    const struct ud_filling *fillings)
{
    struct ud_holes read = {.source = holes->source, .marker_size = holes->marker_size};
    struct ud_filling *trial = UD_NEW_ARRAY(cx->arena, struct ud_filling, holes->list.count);
    bool filtered = false;
    bool safe = true;
    for (size_t i = 0; i < holes->list.count; i++) {
        const struct ud_hole *hole = &holes->list.items[i];
        if (hole->context == UD_SH_COMMENT) {
            safe &= ud_shell_check_filtered(cx, holes->source, hole, fillings[i].text);
            continue;
        }
        bool judged = (hole->placeholder.filters & (UD_FILTER_SH | UD_FILTER_RAW)) == UD_FILTER_SH;
        trial[read.list.count] = judged ? fillings[i] : (struct ud_filling){.text = UD_STR("%")};
        UD_PUSH(cx->arena, read.list, *hole);
        filtered |= judged;
    }
    if (filtered && !ud_language_shell.fill(cx, &read, trial)) {
        return NULL;
    }
    return safe ? ud_fill_as_is(cx, holes, fillings) : NULL;
}

static struct ud_holes find_in_json(struct ud_cx *cx, struct ud_source *source)
{
    struct ud_holes holes = ud_language_text.find(cx, source);
    bool in_string = false;
    size_t at = 0;
    UD_EACH_AT (const struct ud_hole *, hole, holes.list) {
        const struct ud_placeholder *found = &hole->placeholder;
        for (; at < found->start; at++) {
            in_string ^= source->text.data[at] == '"';
            at += source->text.data[at] == '\\';
        }
        if (in_string && found->form == UD_PLACEHOLDER_VALUE && found->last == UD_FILTER_JSON) {
            ud_warning(cx, ud_at(source, found->start), UD_CODE("unsafe-placeholder"),
                       "|json writes quotes of its own, so the value %s ends the string around it",
                       ud_quoted(cx, found->name));
        } else if (!needs_no_quoting(found)) {
            warn(cx, source, found, "JSON", "");
        } else {
            continue;
        }
        if (in_string) {
            ud_help(cx, "write <ud:NAME|json|raw> in place of the whole string and its quotes");
        } else {
            ud_help(cx, "write <ud:NAME|json|raw>, or <ud:NAME|int|raw> for a number");
        }
    }
    return holes;
}

static struct ud_holes find_in_other(struct ud_cx *cx, struct ud_source *source)
{
    struct ud_holes holes = ud_language_text.find(cx, source);
    UD_EACH_AT (const struct ud_hole *, hole, holes.list) {
        /* The interpreter may be another shell, for which |sh is right. */
        if (!needs_no_quoting(&hole->placeholder) && hole->placeholder.last != UD_FILTER_SH) {
            warn(cx, source, &hole->placeholder, "script", "");
            ud_help(cx, "add |base64 and decode it there; in Python or JavaScript, write "
                        "<ud:NAME|json|raw> outside any quotes");
        }
    }
    return holes;
}

/* A JSON string is one in YAML and in TOML too. */
static struct ud_holes find_in_data(struct ud_cx *cx, struct ud_source *source)
{
    struct ud_holes holes = ud_language_text.find(cx, source);
    UD_EACH_AT (const struct ud_hole *, hole, holes.list) {
        if (!needs_no_quoting(&hole->placeholder)) {
            warn(cx, source, &hole->placeholder, "file", "");
            ud_help(cx, "write <ud:NAME|json|raw> as the whole scalar, without quotes around it");
        }
    }
    return holes;
}

const struct ud_language ud_language_pasted_data = {find_in_data, ud_fill_as_is};
const struct ud_language ud_language_pasted_shell = {find_in_shell, fill_shell};
static const struct ud_language pasted_json = {find_in_json, ud_fill_as_is};
static const struct ud_language pasted_other = {find_in_other, ud_fill_as_is};

/* Whether `text` is a JSON object or array once a digit stands for each placeholder. */
static bool is_json(struct ud_cx *cx, ud_str text)
{
    if (!ud_is_one_of(ud_str_at(text, 0), "{[")) {
        return false;
    }
    struct ud_buf sample = {.arena = cx->arena};
    size_t written = 0;
    for (struct ud_placeholder found; ud_placeholder_next(&found, text, written);
         written = found.end) {
        ud_buf_add(&sample, ud_str_slice(text, written, found.start));
        ud_buf_putc(&sample, '1');
    }
    ud_buf_add(&sample, ud_str_from(text, written));
    /* Not even a limit is reported: to whoever writes it the file is only text. */
    struct ud_findings counts = {0};
    struct ud_cx apart = {cx->arena, &counts};
    struct ud_source *source = ud_source_new(cx->arena, "", ud_buf_str(&sample));
    return ud_json_read(&apart, source, (struct ud_read_options){0})->ok;
}

const struct ud_code_site ud_in_shell = {.language = &ud_language_pasted_shell, .pasted = true};
static const struct ud_code_site in_json = {.language = &pasted_json, .pasted = true};
static const struct ud_code_site in_other = {.language = &pasted_other, .pasted = true};
const struct ud_code_site ud_in_python = {
    .language = &pasted_other, .pasted = true, .python = true};

const struct ud_code_site *ud_code_site_of_file(struct ud_cx *cx, ud_str path, ud_str content)
{
    ud_str name = ud_program_name(path);
    ud_str text = ud_str_trim(content);
    /* A value that is the whole file is meant as its code. */
    if (ud_is_one_placeholder(text)) {
        return NULL;
    }
    if (ud_shebang_is_shell(text)) {
        return &ud_in_shell;
    }
    if (ud_str_ends(name, ".py")) {
        return &ud_in_python;
    }
    if (ud_str_starts(text, "#!")) {
        return &in_other;
    }
    if (ud_str_ends_any(name, ".sh|.bash") ||
        ud_str_in(name, "profile|.profile|.bash_profile|bashrc|.bashrc|bash.bashrc")) {
        return &ud_in_shell;
    }
    return ud_str_ends(name, ".json") || is_json(cx, text) ? &in_json : NULL;
}
