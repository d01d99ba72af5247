#include "systemd/unit.h"

#include "finding/suggest.h"
#include "releases.h"
#include "tree/placeholder.h"

enum { LONGEST_NAME = 255 };

static const struct unit_type {
    const char *ending;
    /* Beside Unit and Install. */
    const char *section;
    /* systemd refuses a unit that has none of these keys. */
    const char *needs;
} unit_types[] = {
    {".service", "Service", "ExecStart|ExecStop|SuccessAction"},
    {".timer", "Timer",
     "OnCalendar|OnActiveSec|OnBootSec|OnStartupSec|OnUnitActiveSec|OnUnitInactiveSec|"
     "OnClockChange|OnTimezoneChange"},
    {".socket", "Socket",
     "ListenStream|ListenDatagram|ListenSequentialPacket|ListenFIFO|ListenNetlink|ListenSpecial|"
     "ListenMessageQueue|ListenUSBFunction"},
    {".path", "Path", "PathExists|PathExistsGlob|PathChanged|PathModified|DirectoryNotEmpty"},
    {".mount", "Mount", "What"},
    {".automount", "Automount", NULL},
    {".swap", "Swap", NULL},
    {".slice", "Slice", NULL},
    {".target", NULL, NULL},
};

struct reader {
    struct ud_cx *cx;
    struct ud_source *source;
    const struct unit_type *type;
    /* Its `data` is NULL above the first. */
    ud_str section;
    /* systemd passes over the section. */
    bool skipped;
    bool has_needed;
    bool oneshot;
    size_t starts;
    ud_str last_start;
};

static const struct unit_type *type_of(ud_str name)
{
    for (size_t i = 0; i < UD_COUNT(unit_types); i++) {
        if (ud_str_ends(name, unit_types[i].ending) && name.size > strlen(unit_types[i].ending)) {
            return &unit_types[i];
        }
    }
    return NULL;
}

bool ud_is_unit_name(ud_str name)
{
    return type_of(name) && ud_is_made_of(name, UD_ALPHANUMERICS ":-_.\\@", LONGEST_NAME) &&
           !ud_is_one_of(name.data[0], "@-");
}

static struct ud_place place_of(const struct reader *r, ud_str piece)
{
    return ud_at(r->source, (size_t)(piece.data - r->source->text.data));
}

static const char *shown(const struct reader *r, ud_str piece)
{
    size_t start = place_of(r, piece).offset;
    return ud_show(r->cx, r->source, start, start + piece.size, piece);
}

/* A name that is near to the text of a value would give that away. */
static bool is_from_value(const struct reader *r, ud_str piece)
{
    size_t start = place_of(r, piece).offset;
    return ud_source_value_in(r->source, start, start + piece.size) != NULL;
}

static void read_header(struct reader *r, ud_str line)
{
    struct ud_cx *cx = r->cx;
    const char *own = r->type->section;
    const char *known = ud_format(cx->arena, "Unit|%s%sInstall", ud_or(own, ""), own ? "|" : "");
    r->section = ud_str_slice(line, 1, line.size - 1);
    r->skipped = !ud_str_in(r->section, known);
    if (!ud_str_ends(line, "]")) {
        ud_error(cx, place_of(r, line), UD_CODE("bad-unit"),
                 "systemd refuses a unit whose section header does not end with \"]\"");
        ud_help(cx, "write [NAME] alone on its line");
        r->skipped = r->has_needed = true;
    } else if (r->skipped && !ud_str_starts(r->section, "X-")) {
        ud_warning(cx, place_of(r, r->section), UD_CODE("unknown-field"),
                   "a %s unit has no section %s, so systemd ignores all under it",
                   r->type->ending + 1, shown(r, r->section));
        ud_help(cx, "write %s", ud_word_list(cx->arena, known));
    }
}

static const struct ud_unit_key *find_key(const struct reader *r, ud_str name)
{
    struct ud_guess guess = {.word = name};
    const struct ud_unit_key *elsewhere = NULL;
    for (const struct ud_unit_key *key = ud_unit_keys; key->name; key++) {
        bool here = ud_str_in(r->section, key->sections);
        if (ud_str_is(name, key->name)) {
            if (here) {
                return key;
            }
            elsewhere = key;
        } else if (here) {
            ud_guess_offer(&guess, ud_str_of(key->name));
        }
    }
    struct ud_cx *cx = r->cx;
    ud_warning(cx, place_of(r, name), UD_CODE("unknown-field"),
               "systemd " UD_SYSTEMD_RELEASE " has no key %s in this section, and ignores it",
               shown(r, name));
    if (elsewhere && !is_from_value(r, name)) {
        ud_help(cx, "it belongs under %s", ud_word_list(cx->arena, elsewhere->sections));
    } else if (guess.best.data && !is_from_value(r, name)) {
        ud_help(cx, "did you mean %s?", ud_quoted(cx, guess.best));
    } else {
        ud_help(cx, "remove it, unless the node has a newer systemd");
    }
    return NULL;
}

/* The program comes after the characters that say how it is run. */
static void check_command(const struct reader *r, ud_str value)
{
    ud_str program = ud_str_before(ud_str_from(value, ud_skip_set(value, 0, "-@:+!|\"'")), ' ');
    if (ud_str_contains(program, "/") && !ud_is_one_of(program.data[0], "/%\\")) {
        ud_warning(r->cx, place_of(r, program), UD_CODE("bad-unit"),
                   "systemd runs no program by a relative path");
        ud_help(r->cx, "start the path with \"/\"");
    }
}

static void read_setting(struct reader *r, ud_str name, ud_str value)
{
    const struct ud_unit_key *key = find_key(r, name);
    if (!key) {
        return;
    }
    bool pending = ud_str_contains(value, UD_PLACEHOLDER_OPEN) || ud_str_ends(value, "\\");
    r->has_needed |= ud_str_in(name, r->type->needs);
    r->oneshot |= ud_str_is(name, "Type") && (pending || ud_str_is(value, "oneshot"));
    if (ud_str_is(name, "ExecStart")) {
        /* An empty one clears the list. */
        r->starts = value.size ? r->starts + 1 : 0;
        r->last_start = name;
    }
    if (pending || value.size == 0) {
        return;
    }
    if (ud_str_starts(name, "ExecSt") || ud_str_in(name, "ExecReload|ExecCondition")) {
        check_command(r, value);
    }
    bool boolean = ud_str_is(ud_str_of(key->values), "yes|no");
    if (key->values && !ud_str_in(value, key->values) &&
        !(boolean && ud_str_in_nocase(value, "1|yes|y|true|t|on|0|no|n|false|f|off"))) {
        ud_warning(r->cx, place_of(r, value), UD_CODE("unknown-value"),
                   "%s has a value that systemd does not know, and ignores", key->name);
        ud_help(r->cx, "write %s; a comment needs a line of its own",
                ud_word_list(r->cx->arena, key->values));
    }
}

static void read_line(struct reader *r, ud_str line)
{
    ud_str name = ud_str_trim(ud_str_before(line, '='));
    if (ud_str_contains(name, UD_PLACEHOLDER_OPEN)) {
        r->skipped = r->has_needed = r->oneshot = true;
    } else if (line.data[0] == '[') {
        read_header(r, line);
    } else if (r->skipped || ud_str_starts(name, "X-")) {
        return;
    } else if (!r->section.data || !ud_str_contains(line, "=")) {
        ud_warning(r->cx, place_of(r, line), UD_CODE("bad-unit"),
                   "systemd ignores this line, which is no KEY=VALUE under a section");
        ud_help(r->cx, "put it under a [Section], or end the line above with a backslash");
    } else {
        read_setting(r, name, ud_str_trim(ud_str_after(line, '=')));
    }
}

/* These are warnings, as a drop-in may yet complete the unit. */
static void check_whole(const struct reader *r)
{
    struct ud_cx *cx = r->cx;
    if (r->type->needs && !r->has_needed) {
        ud_str usual = ud_str_before(ud_str_of(r->type->needs), '|');
        ud_warning(cx, ud_at(r->source, 0), UD_CODE("bad-unit"),
                   "systemd refuses a %s unit with nothing to start or wait for",
                   r->type->ending + 1);
        ud_help(cx, "add a key such as %s under [%s]", ud_quoted(cx, usual), r->type->section);
    } else if (r->starts > 1 && !r->oneshot) {
        ud_warning(cx, place_of(r, r->last_start), UD_CODE("bad-unit"),
                   "systemd refuses a second ExecStart");
        ud_help(cx, "add Type=oneshot, or make the earlier ones ExecStartPre");
    }
}

void ud_check_unit(struct ud_cx *cx, ud_str name, struct ud_source *source)
{
    size_t folder = ud_str_find(name, 0, ".d/");
    bool drop_in = folder != UD_NOT_FOUND && ud_str_ends(name, ".conf");
    if (drop_in) {
        name.size = folder;
    }
    struct reader r = {.cx = cx, .source = source, .type = type_of(name)};
    /* An empty file masks the unit. */
    if (!r.type || source->text.size == 0) {
        return;
    }
    bool continued = false;
    for (ud_str line, rest = source->text; ud_str_next_line(&line, &rest);) {
        line = ud_str_trim(line);
        /* A comment does not end a continued line. */
        if (ud_is_one_of(ud_str_at(line, 0), "#;")) {
            continue;
        }
        if (line.size > 0 && !continued) {
            read_line(&r, line);
        }
        continued = ud_str_ends(line, "\\");
    }
    if (!drop_in) {
        check_whole(&r);
    }
}
