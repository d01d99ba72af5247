/* The entries of write_files. */
#include "systems/cloud_init/config/rules.h"

#include "base/base64.h"
#include "script/written_file.h"
#include "tree/scalar.h"

enum { HIGHEST_MODE = 07777 };

void ud_cloud_bare_mode(const struct ud_visit *visit)
{
    const struct ud_node *node = visit->node;
    struct ud_cx *cx = visit->cx;
    int64_t mode = -1;
    bool fits = ud_node_int64(&mode, node) && mode >= 0 && mode <= HIGHEST_MODE;
    /* Programs write 0644 as 420, and 0755 as 493, which no one means as octal. */
    bool converted = mode == 0644 || (mode <= 0777 && strpbrk(node->text.data, "89"));
    bool right = fits && (ud_str_starts(node->text, "0") || converted);
    bool shown = fits && ud_node_show(cx, node, node->text)[0] == '"';
    if (right) {
        ud_warning(cx, ud_visit_place(visit), UD_CODE("unquoted-mode"),
                   "%s is a number; the mode is right, but cloud-init's schema wants text",
                   ud_visit_path(visit));
    } else {
        ud_error(cx, ud_visit_place(visit), UD_CODE("unquoted-mode"),
                 "%s is a decimal number, so the file gets %s", ud_visit_path(visit),
                 shown ? ud_format(cx->arena, "the mode 0%o", (unsigned)mode) : "another mode");
    }
    if (shown && right) {
        ud_help(cx, "write '0%03o', with the quotes", (unsigned)mode);
    } else if (shown && !strpbrk(node->text.data, "89")) {
        ud_help(cx, "write '0%s', with the quotes", node->text.data);
    } else {
        ud_help(cx, "write it in octal and in quotes, such as '0644'");
    }
}

void ud_cloud_mode(const struct ud_visit *visit)
{
    ud_str text = ud_str_trim(visit->node->text);
    if (ud_str_starts_nocase(text, "0o")) {
        text = ud_str_from(text, strlen("0o"));
    }
    if (!ud_is_made_of(text, "01234567_", SIZE_MAX)) {
        /* An empty one asks for no more than the default. */
        ud_report(visit->cx, ud_error_if(visit->node->text.size > 0), ud_visit_place(visit),
                  UD_CODE("bad-format"), "%s is not an octal mode, so the file gets 0644",
                  ud_visit_path(visit));
        ud_help(visit->cx, "write octal digits in quotes, such as '0755'");
    }
}

void ud_cloud_owner(const struct ud_visit *visit)
{
    ud_str rest = visit->node->text;
    uint64_t number = 0;
    for (ud_str name; ud_str_split(&name, &rest, ':');) {
        if (ud_str_to_u64(&number, ud_str_trim(name))) {
            ud_warning(visit->cx, ud_visit_place(visit), UD_CODE("bad-format"),
                       "cloud-init looks %s up by name, and writes no further file if that fails",
                       ud_visit_path(visit));
            ud_help(visit->cx, "write user:group as names; for numbers, run chown in runcmd");
            return;
        }
    }
}

static bool is_base64(ud_str text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (ud_is_alnum(text.data[i]) || ud_is_one_of(text.data[i], "+/=")) {
            count++;
        } else if (!ud_is_space(text.data[i])) {
            return false;
        }
    }
    return count % 4 == 0;
}

void ud_cloud_plain_encoding(const struct ud_visit *visit)
{
    ud_warning(visit->cx, ud_visit_place(visit), UD_CODE("unknown-value"),
               "cloud-init does not know this encoding; it warns, and writes the text as it is");
    ud_help(visit->cx, "remove it");
}

void ud_cloud_file(const struct ud_visit *visit)
{
    const struct ud_node *encoding = ud_map_get(visit->node, "encoding");
    const struct ud_node *content = ud_map_get(visit->node, "content");
    if (!ud_node_is(encoding, UD_STRING) || !ud_node_is(content, UD_STRING) || content->tag) {
        return;
    }
    bool zipped = ud_str_starts(encoding->text, "gz");
    bool base64 = ud_str_ends_any(encoding->text, "b64|base64");
    /* Every gzip stream starts with these three bytes. */
    bool holds_gzip = base64 && ud_str_starts(ud_str_trim_start(content->text), "H4sI");
    if (content->text.size && ((base64 && !is_base64(content->text)) || (zipped && !holds_gzip))) {
        ud_warning(visit->cx, ud_node_place(content), UD_CODE("wrong-encoding"),
                   "%s.content is not encoded as its \"encoding\" says", ud_visit_path(visit));
        ud_help(visit->cx, "remove \"encoding\" for plain text; write b64 for base64, and gz+b64 "
                           "for gzip in base64");
    }
}

/* The text that an entry writes; NULL if that is not known, or is compressed. */
static struct ud_source *content_of(struct ud_arena *arena, const struct ud_node *file)
{
    const struct ud_node *encoding = ud_map_get(file, "encoding");
    const struct ud_node *content = ud_map_get(file, "content");
    if (!ud_node_is(content, UD_STRING) || content->tag || (encoding && encoding->pending)) {
        return NULL;
    }
    if (!ud_node_is(encoding, UD_STRING) || ud_str_in_nocase(encoding->text, "|text/plain")) {
        return ud_node_source(arena, content);
    }
    ud_str decoded;
    if (!ud_str_in_nocase(encoding->text, "b64|base64") ||
        !ud_base64_decode(&decoded, arena, content->text)) {
        return NULL;
    }
    return ud_source_from(arena, content->source->name, decoded, ud_node_place(content), NULL);
}

/* A file that is written in pieces need not parse before the last. */
void ud_cloud_files(const struct ud_visit *visit)
{
    struct ud_cx *cx = visit->cx;
    struct ud_table appended = {0};
    ud_cloud_constraints(visit);
    for (size_t i = visit->node->count; !cx->findings->quiet && i-- > 0;) {
        const struct ud_node *file = visit->node->entries[i].value;
        const struct ud_node *path = ud_map_get(file, "path");
        const struct ud_node *append = ud_map_get(file, "append");
        if (!ud_node_is(path, UD_STRING)) {
            continue;
        }
        if (append && (append->pending || ud_cloud_is_true(append))) {
            ud_table_add(cx->arena, &appended, path->text);
        }
        struct ud_source *content = content_of(cx->arena, file);
        if (content && !ud_table_has(&appended, path->text)) {
            ud_check_written_file(cx, path->text, content, false);
        }
    }
}
