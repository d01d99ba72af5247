#include "ops/diff/compare.h"

#include "model/size.h"
#include "ops/diff/mask.h"
#include "tree/record.h"

/* The layers that reach the node, outermost first. */
static const char *layers_on_node(struct ud_arena *arena, const struct ud_unpacked *data)
{
    struct ud_buf out = {.arena = arena};
    for (size_t i = ud_first_node_layer(data); i < data->layers.count; i++) {
        ud_buf_separate(&out, " around ");
        ud_buf_puts(&out, ud_layer_name(data->layers.items[i]));
    }
    return out.size ? ud_buf_str(&out).data : "none";
}

static bool reader_undoes(const struct ud_unpacked *data, const char *layers)
{
    bool gzip = ud_reads_gzip(data->target, data->document->via, UD_GZIP_WHOLE);
    return strcmp(layers, "none") == 0 || (gzip && strcmp(layers, "gzip") == 0);
}

static void add_framing(struct ud_comparison *comparison, const char *what, const char *text)
{
    ud_buf_printf(&comparison->framing, "  %s: %s\n", what, text);
    ud_record_add(comparison->cx->arena, ud_map_get(comparison->fields, "framing"),
                  UD_REC_TEXT("what", what), UD_REC_TEXT("change", text));
}

static bool add_if_changed(struct ud_comparison *comparison, const char *what, const char *before,
                           const char *after)
{
    bool changed = strcmp(before, after) != 0;
    if (changed) {
        add_framing(comparison, what, ud_format(comparison->cx->arena, "%s -> %s", before, after));
    }
    return changed;
}

static const char *format_of(const struct ud_unpacked *data)
{
    return data->mime ? "MIME" : "bare text";
}

static const char *boundary_of(struct ud_cx *cx, const struct ud_unpacked *data)
{
    return data->boundary ? ud_quoted(cx, ud_str_of(data->boundary)) : "none";
}

static const char *packing_name(struct ud_arena *arena, const struct ud_packing *packing)
{
    return ud_format(arena, "%s%s", packing->encoding, ud_text_if(packing->depth > 1, ", nested"));
}

static void compare_packings(struct ud_comparison *comparison)
{
    struct ud_arena *arena = comparison->cx->arena;
    for (size_t i = 0; i < comparison->after->document->parts.count; i++) {
        size_t other = comparison->pairing.after[i].other;
        if (other == UD_NOT_FOUND) {
            continue;
        }
        const char *before = packing_name(arena, &comparison->before->packings[other]);
        const char *after = packing_name(arena, &comparison->after->packings[i]);
        if (strcmp(before, after) != 0) {
            add_framing(comparison, "encoding",
                        ud_format(arena, "part %zu, %s -> %s", i + 1, before, after));
        }
    }
}

static const char *strict_state(const struct ud_unpacked *data)
{
    return data->document->unsplit ? "cannot read the document" : "reads the document";
}

/* True if it found a change to what the node does. */
static bool compare_framing(struct ud_comparison *comparison)
{
    struct ud_cx *cx = comparison->cx;
    const struct ud_unpacked *before = comparison->before;
    const struct ud_unpacked *after = comparison->after;
    const char *old_layers = layers_on_node(cx->arena, before);
    const char *new_layers = layers_on_node(cx->arena, after);
    ud_record_list(cx->arena, comparison->fields, "framing");
    /* Other layers mean the same only if the reader undoes both the old and the new. */
    bool matters = add_if_changed(comparison, "compression", old_layers, new_layers) &&
                   !(reader_undoes(before, old_layers) && reader_undoes(after, new_layers));
    if (!add_if_changed(comparison, "format", format_of(before), format_of(after))) {
        add_if_changed(comparison, "boundary", boundary_of(cx, before), boundary_of(cx, after));
    }
    compare_packings(comparison);
    const struct ud_mime_reader *reader = after->target->mime;
    if (before->target == after->target && reader && reader->strict) {
        matters |=
            add_if_changed(comparison, reader->strict, strict_state(before), strict_state(after));
    }
    return matters;
}

/* For bytes that differ in nothing that has a name of its own. */
static void name_the_rest(struct ud_comparison *comparison)
{
    ud_str before = comparison->before->text->text;
    ud_str after = comparison->after->text->text;
    if (ud_str_equal(before, after)) {
        add_framing(comparison, "compression", "the same text, packed by another program or level");
    } else if (ud_equal_but_line_ends(before, after)) {
        add_framing(comparison, "line ends", "CRLF against LF, outside the parts");
    } else {
        add_framing(comparison, "headers",
                    "other headers, or their order or spelling, or text outside the parts");
    }
}

bool ud_compare(struct ud_comparison *comparison, struct ud_buf *report)
{
    struct ud_arena *arena = comparison->cx->arena;
    size_t old_size = comparison->before->bytes.size;
    size_t new_size = comparison->after->bytes.size;
    bool different = !ud_str_equal(comparison->before->bytes, comparison->after->bytes);
    comparison->framing.arena = comparison->body.arena = arena;
    comparison->fields =
        ud_record(arena, UD_REC_BOOL("same_bytes", !different), UD_REC_INT("size_before", old_size),
                  UD_REC_INT("size_after", new_size));
    comparison->pairing =
        ud_pair_parts(arena, comparison->before->document, comparison->after->document);
    if (comparison->layout) {
        comparison->mask = ud_mask_new(comparison);
    }

    bool matters = ud_compare_parts(comparison);
    ud_compare_merges(comparison);
    matters |= compare_framing(comparison);
    if (different && !matters && comparison->framing.size + comparison->body.size == 0) {
        name_the_rest(comparison);
    }
    ud_map_set(arena, comparison->fields, "same_meaning", ud_bool_new(arena, !matters));

    if (!different) {
        ud_buf_puts(report, "no change: the node receives the same bytes\n");
    } else if (matters) {
        ud_buf_printf(report, "the user data changes (%zu -> %zu bytes)\n", old_size, new_size);
    } else {
        ud_buf_printf(report, "same meaning, other bytes (%zu -> %zu); this still replaces nodes\n",
                      old_size, new_size);
    }
    ud_buf_add(report, ud_buf_str(&comparison->framing));
    ud_buf_add(report, ud_buf_str(&comparison->body));
    return different;
}
