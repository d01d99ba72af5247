/* The tags that EC2's launch agent finds a script by. */
#include "systems/windows/windows.h"

static const char *const option_tags[UD_WINDOWS_OPTION_COUNT][2] = {
    [UD_WINDOWS_ARGUMENTS] = {"<powershellArguments>", "</powershellArguments>"},
    [UD_WINDOWS_AS_SYSTEM] = {"<runAsLocalSystem>", "</runAsLocalSystem>"},
    [UD_WINDOWS_DETACH] = {"<detach>", "</detach>"},
    [UD_WINDOWS_PERSIST] = {"<persist>", "</persist>"},
};

/* Returns `at` itself if no option stands there. */
static size_t read_option(struct ud_windows_tags *tags, ud_str text, size_t at)
{
    for (int i = 0; i < UD_WINDOWS_OPTION_COUNT; i++) {
        if (!ud_str_starts_nocase(ud_str_from(text, at), option_tags[i][0])) {
            continue;
        }
        size_t close = ud_str_find_nocase(text, at, option_tags[i][1]);
        if (close == UD_NOT_FOUND) {
            break;
        }
        size_t end = close + strlen(option_tags[i][1]);
        ud_str value = ud_str_trim(ud_str_slice(text, at + strlen(option_tags[i][0]), close));
        if (i != UD_WINDOWS_PERSIST || ud_str_is_nocase(value, "true")) {
            tags->options[i] = (struct ud_span){at, end};
        }
        return end;
    }
    return at;
}

static size_t read_options(struct ud_windows_tags *tags, ud_str text, size_t at)
{
    for (size_t before = UD_NOT_FOUND; at != before;) {
        before = ud_skip_set(text, at, UD_SPACES);
        at = read_option(tags, text, before);
    }
    return at;
}

struct ud_windows_tags ud_windows_tags(ud_str text)
{
    struct ud_windows_tags tags = {.opened = true};
    size_t start = read_options(&tags, text, 0);
    if (!ud_str_starts_nocase(ud_str_from(text, start), UD_WINDOWS_OPEN)) {
        return (struct ud_windows_tags){.script = {0, text.size}};
    }
    start += strlen(UD_WINDOWS_OPEN);
    size_t line_end = ud_str_find_char(text, start, '\n');
    if (line_end != UD_NOT_FOUND && ud_str_is_blank(ud_str_slice(text, start, line_end))) {
        start = line_end + 1;
    }
    tags.script = (struct ud_span){start, text.size};

    size_t end = ud_str_find_nocase(text, start, UD_WINDOWS_CLOSE);
    struct ud_windows_tags whole = tags;
    if (end == UD_NOT_FOUND ||
        read_options(&whole, text, end + strlen(UD_WINDOWS_CLOSE)) != text.size) {
        return tags;
    }
    whole.script.end = ud_max(start, ud_skip_back(text, end, UD_BLANKS));
    return whole;
}

struct ud_source *ud_windows_script(struct ud_arena *arena, const struct ud_part *part)
{
    struct ud_span script = ud_windows_tags(part->source->text).script;
    return ud_source_slice(arena, part->source, script.start, script.end);
}
