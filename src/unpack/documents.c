#include "unpack/documents.h"

#include "base/utf8.h"
#include "file/file.h"
#include "file/text.h"
#include "tree/record.h"
#include "unpack/review.h"

enum { MOST_CHOICES = 20 };

struct ud_source *ud_host_text(struct ud_arena *arena, const struct ud_source *raw)
{
    struct ud_source *file = ud_source_new(arena, raw->name, ud_text_decode(arena, raw->text));
    /* Other line ends stay, as some hosts pass them on to the node. */
    if (ud_str_find_char(file->text, 0, '\n') == UD_NOT_FOUND) {
        file->text = ud_text_clean(arena, file->text);
    }
    file->secret = true;
    return file;
}

const char *ud_input_path(const ud_input *input)
{
    return input->data || strcmp(input->name, "-") == 0 ? NULL : input->name;
}

bool ud_find_hosted(struct ud_cx *cx, const struct ud_host *host, struct ud_source *file,
                    struct ud_hosted_list *found)
{
    bool ok = host->find(cx, file, found);
    UD_EACH_AT (struct ud_hosted *, hosted, found->list) {
        hosted->host = host;
        UD_EACH (struct ud_hosted_part, part, hosted->parts) {
            hosted->fragment |= !part.source;
        }
    }
    return ok;
}

bool ud_hosted_has_text(const struct ud_hosted *hosted)
{
    bool has = hosted->source->text.size > 0 || hosted->alternatives.count > 0;
    UD_EACH (struct ud_hosted_part, part, hosted->parts) {
        has |= part.source != NULL;
    }
    return has;
}

/* Two in one resource differ in their fields, and two of one address in their lines. */
enum { BY_ADDRESS, BY_FIELD, BY_LINE, SPELLINGS };

static const char *spelling_of(struct ud_arena *arena, const struct ud_hosted *hosted, int by)
{
    struct ud_place at = ud_hosted_place(hosted);
    const char *address = ud_or(hosted->address, at.source->name);
    if (by == BY_FIELD && hosted->attribute) {
        return ud_format(arena, "%s.%s", address, hosted->attribute);
    }
    if (by == BY_LINE) {
        return ud_format(arena, "%s:%zu", address, ud_place_position(arena, at).line);
    }
    return address;
}

bool ud_hosted_is_selected(struct ud_arena *arena, const struct ud_hosted *hosted,
                           const char *select)
{
    if (!select) {
        return !hosted->superseded;
    }
    bool selected = hosted->name && !hosted->superseded && strcmp(select, hosted->name) == 0;
    for (int by = 0; by < SPELLINGS && !selected; by++) {
        selected = strcmp(select, spelling_of(arena, hosted, by)) == 0;
    }
    return selected;
}

static bool is_choice(const struct ud_hosted_list *found, const struct ud_hosted *hosted)
{
    return found->for_writing || hosted->unknown || ud_hosted_has_text(hosted);
}

/* The shortest text that picks it alone. */
static const char *choice_of(struct ud_arena *arena, const struct ud_hosted_list *found,
                             const struct ud_hosted *hosted)
{
    for (int by = 0; by < BY_LINE; by++) {
        const char *spelling = spelling_of(arena, hosted, by);
        size_t picked = 0;
        UD_EACH_AT (const struct ud_hosted *, other, found->list) {
            picked +=
                is_choice(found, other) && strcmp(spelling, spelling_of(arena, other, by)) == 0;
        }
        if (picked == 1) {
            return spelling;
        }
    }
    return spelling_of(arena, hosted, BY_LINE);
}

static void list_choices(struct ud_cx *cx, const struct ud_hosted_list *found)
{
    size_t listed = 0;
    UD_EACH_AT (const struct ud_hosted *, hosted, found->list) {
        if (is_choice(found, hosted) && listed++ < MOST_CHOICES) {
            ud_help(cx, "  %s", choice_of(cx->arena, found, hosted));
        }
    }
    if (listed > MOST_CHOICES) {
        ud_help(cx, "  and %zu more, which udcompose check --json lists", listed - MOST_CHOICES);
    }
}

void ud_report_no_selection(struct ud_cx *cx, struct ud_place at)
{
    ud_fail(cx, UD_USAGE, at, UD_CODE("no-such-document"),
            "no document has the name that --select gives");
}

const struct ud_hosted *ud_select_one(struct ud_cx *cx, const struct ud_hosted_list *found,
                                      struct ud_source *file, const char *select)
{
    const struct ud_hosted *chosen = NULL;
    size_t choices = 0;
    size_t picked = 0;
    UD_EACH_AT (const struct ud_hosted *, hosted, found->list) {
        choices += is_choice(found, hosted);
        if (is_choice(found, hosted) && ud_hosted_is_selected(cx->arena, hosted, select)) {
            chosen = hosted;
            picked++;
        }
    }
    if (picked == 1) {
        return chosen;
    }
    struct ud_place whole = ud_at(file, UD_NOT_FOUND);
    if (choices == 0 || (picked == 0 && !select)) {
        ud_fatal(cx, whole, UD_CODE("no-user-data"), "this file holds no user data");
        ud_help(cx, "udcompose check --json FOLDER lists the documents in a folder");
        return NULL;
    }
    if (picked == 0) {
        ud_report_no_selection(cx, whole);
    } else {
        ud_fail(cx, UD_USAGE, whole, UD_CODE("several-documents"), "this holds %zu documents%s",
                picked, ud_text_if(select != NULL, " of that name"));
    }
    ud_help(cx, "pick one with --select:");
    list_choices(cx, found);
    return NULL;
}

static bool may_be_shown(struct ud_cx *cx, const struct ud_hosted *hosted)
{
    const char *name = ud_or(hosted->address, "the user data");
    if (!ud_hosted_has_text(hosted)) {
        ud_fatal(cx, ud_hosted_place(hosted), UD_CODE("no-user-data"),
                 "%s is not known until it is applied", name);
        ud_help(cx, "read it from the state afterwards, or read the files that it is made from");
        return false;
    }
    if (hosted->sensitive) {
        ud_fatal(cx, ud_hosted_place(hosted), UD_CODE("sensitive-data"),
                 "%s is marked as sensitive, so it is not shown", name);
        ud_help(cx, "udcompose check judges it without showing it");
    }
    return !hosted->sensitive;
}

void ud_warn_of_superseded(struct ud_cx *cx, const struct ud_hosted_list *found)
{
    UD_EACH_AT (const struct ud_hosted *, older, found->list) {
        if (older->superseded) {
            ud_warning(
                cx, ud_hosted_place(older), UD_CODE("several-versions"),
                "this lists several versions of a launch template; only its highest is read");
            ud_help(cx, "pick another with, for example, --select %s", older->address);
            return;
        }
    }
}

struct ud_unpacked *ud_unpack_input(struct ud_cx *cx, const ud_input *input,
                                    const struct ud_settings *settings)
{
    struct ud_source *raw = ud_input_read(cx, input);
    if (!raw) {
        return NULL;
    }
    struct ud_source *file = ud_host_text(cx->arena, raw);
    const struct ud_host *host = ud_host_of(cx, file->name, file->text);
    if (!host) {
        return ud_unpack(cx, raw, settings);
    }
    struct ud_hosted_list found = {.path = ud_input_path(input)};
    if (!ud_find_hosted(cx, host, file, &found)) {
        return NULL;
    }
    /* A file that is one document has nothing to select. */
    bool nameless = found.list.count == 1 && !found.list.items[0].address;
    const struct ud_hosted *hosted =
        ud_select_one(cx, &found, file, nameless ? NULL : settings->select);
    if (!hosted || !may_be_shown(cx, hosted)) {
        return NULL;
    }
    if (!settings->select) {
        ud_warn_of_superseded(cx, &found);
    }
    struct ud_review review;
    ud_review_start(&review, cx, hosted, ud_hosted_source(cx->arena, hosted));
    struct ud_unpacked *data = ud_unpack_hosted(cx, hosted, review.source, settings);
    ud_review_end(&review);
    return data;
}

void ud_list_document(struct ud_cx *cx, struct ud_node *fields, const struct ud_hosted *hosted,
                      const char *file, const struct ud_target *target,
                      const struct ud_launcher *via)
{
    struct ud_arena *root = ud_arena_root(cx->arena);
    struct ud_node *documents = ud_map_get(fields, "documents");
    if (!documents) {
        documents = ud_record_list(root, fields, "documents");
    }
    size_t line = 1;
    if (hosted) {
        struct ud_place at = ud_hosted_place(hosted);
        file = at.source->name;
        line = ud_place_position(cx->arena, at).line;
    }
    ud_record_add(root, documents,
                  UD_REC_TEXT("address", hosted ? ud_cstr_copy(root, hosted->address) : NULL),
                  UD_REC_TEXT("file", ud_cstr_copy(root, ud_visible(cx->arena, ud_str_of(file)))),
                  UD_REC_INT("line", line), UD_REC_TEXT("target", target ? target->name : NULL),
                  UD_REC_TEXT("via", via ? via->name : NULL),
                  UD_REC_BOOL("known", !hosted || ud_hosted_has_text(hosted)));
}

void ud_list_unpacked(struct ud_cx *cx, struct ud_node *fields, const struct ud_unpacked *data)
{
    ud_list_document(cx, fields, data->hosted, data->text->name, data->target, data->document->via);
}

const char *ud_unpacked_label(struct ud_arena *arena, const struct ud_unpacked *data)
{
    if (!data->hosted || !data->hosted->address) {
        return ud_visible(arena, ud_str_of(data->text->name));
    }
    const char *file = ud_hosted_place(data->hosted).source->name;
    return ud_format(arena, "%s (%s)", ud_visible(arena, ud_str_of(file)), data->hosted->address);
}
