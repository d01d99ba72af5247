/* Whether a file that nobody named, and that is no host, is user data by itself. */
#include "file/system.h"
#include "mime/read.h"
#include "ops/check/check.h"
#include "unpack/hosts/objects.h"

static ud_str name_of(const char *path)
{
    size_t start = strlen(path);
    while (start > 0 && !ud_system_is_separator(path[start - 1])) {
        start--;
    }
    return ud_str_of(path + start);
}

static bool is_named_user_data(const char *path)
{
    return ud_str_in_nocase(ud_str_before(name_of(path), '.'), "userdata|user-data|user_data");
}

/* Mail is MIME too, but has no part of a type that only a node reads. */
static bool is_mime_for_a_node(struct ud_arena *arena, ud_str text)
{
    if (!ud_str_starts_nocase(text, "Content-") && !ud_str_starts_nocase(text, "MIME-Version") &&
        !ud_str_starts(text, "From ")) {
        return false;
    }
    for (ud_str line, rest = text; ud_str_next_line(&line, &rest);) {
        if (ud_str_starts_nocase(line, "Content-Type:")) {
            const char *type = ud_cstr(arena, ud_str_after(line, ':'));
            const struct ud_part_kind *kind = ud_kind_of_type(type);
            if (kind->marker || kind->reader) {
                return ud_mime_starts(arena, text);
            }
        }
    }
    return false;
}

/* Other markers, such as #! and #include, start many files that are no user data. */
static bool has_own_marker(ud_str text)
{
    ud_str second_line = ud_str_from(text, ud_str_find_char(text, 0, '\n'));
    if (ud_str_starts(text, "## template")) {
        return ud_kind_of_marker(second_line) != &ud_kind_unknown;
    }
    return ud_str_starts(text, "#cloud-") && ud_kind_of_marker(text) != &ud_kind_unknown;
}

/* An image's own defaults have its settings beside other tables. */
static bool has_several_keys(struct ud_cx *cx, const struct ud_part_kind *kind,
                             struct ud_source *file)
{
    const struct ud_tree *tree = kind->parse ? kind->parse(ud_quiet(cx), file, false) : NULL;
    return ud_node_count(ud_tree_root(tree)) > 1;
}

/* A text that only has the lines of a config, as a manual does, is none. */
static bool is_config(struct ud_cx *cx, const struct ud_part_kind *kind, ud_str text)
{
    if (!ud_host_has_line(text, "apiVersion", "") && !ud_str_contains(text, "\"apiVersion\":")) {
        return false;
    }
    const struct ud_node *root = ud_host_peek(cx, text);
    if (root) {
        return kind->claims_root(root);
    }
    ud_str line = UD_STR("");
    while (ud_str_next_line(&line, &text) &&
           (ud_str_is_blank(line) || ud_is_one_of(line.data[0], "#-"))) {
    }
    return kind->claims(line);
}

static bool shows_target(struct ud_cx *cx, const struct ud_target *target, struct ud_source *file)
{
    const struct ud_part_kind *kind = ud_kind_of_marker(file->text);
    const struct ud_part_kind *config = ud_target_config_kind(target);
    if (kind == &ud_kind_unknown && config && config->claims_root) {
        return is_config(cx, config, file->text);
    }
    struct ud_part *part = ud_part_new(cx->arena, file, kind->type);
    int sign = target->recognise(ud_quiet(cx), part);
    if (sign < UD_SIGN_FAIR) {
        return false;
    }
    if (ud_target_is_mime(target) || sign == UD_SIGN_SURE || is_named_user_data(file->name)) {
        return true;
    }
    if (target->extension) {
        return ud_str_contains(name_of(file->name), target->extension) &&
               !has_several_keys(cx, target->kinds[0], file);
    }
    return ud_str_ends_any(ud_str_of(file->name), ".yaml|.yml");
}

bool ud_is_loose_user_data(struct ud_cx *cx, struct ud_source *file, uint32_t targets)
{
    ud_str text = ud_str_trim_start(file->text);
    if (has_own_marker(text) || is_mime_for_a_node(cx->arena, text) ||
        (ud_str_starts(text, "#!") && is_named_user_data(file->name))) {
        return true;
    }
    for (size_t i = 0; ud_targets[i]; i++) {
        if ((targets >> i & 1U) && shows_target(cx, ud_targets[i], file)) {
            return true;
        }
    }
    return false;
}
