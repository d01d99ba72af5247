#include "base/base64.h"
#include "base/utf8.h"
#include "ops/request.h"
#include "tree/record.h"
#include "unpack/documents.h"
#include "unpack/pending.h"

/* A cell wider than WIDEST sticks out of its column. */
enum { COLUMNS = 7, WIDEST = 60 };

static const bool is_text_column[COLUMNS] = {[1] = true, [2] = true, [4] = true};

struct row {
    const char *cells[COLUMNS];
};

static const char *percent(struct ud_arena *arena, double share)
{
    /* In whole tenths, as printf would take its decimal mark from the locale. */
    size_t tenths = ((size_t)(share * 2000) + 1) / 2;
    return ud_format(arena, "%zu.%zu%%", tenths / 10, tenths % 10);
}

/* What a part adds to the bytes that count. Under gzip that can only be estimated. */
static size_t counted_size(const struct ud_unpacked *data, size_t index)
{
    return (size_t)((uint64_t)data->packings[index].size * data->bytes.size /
                    data->text->text.size);
}

static const char *cell(struct ud_arena *arena, const char *text)
{
    struct ud_buf out = {.arena = arena};
    ud_str rest = ud_str_of(ud_or(text, "-"));
    for (ud_str piece; ud_str_split(&piece, &rest, '\t');) {
        ud_buf_add_visible(&out, piece);
        ud_buf_puts(&out, ud_text_if(rest.data, "\\t"));
    }
    return ud_buf_str(&out).data;
}

static struct row row_of(struct ud_arena *arena, const struct ud_unpacked *data, size_t index)
{
    const struct ud_part *part = data->document->parts.items[index];
    const struct ud_packing *packing = &data->packings[index];
    size_t whole = data->limit ? data->limit : data->bytes.size;
    return (struct row){{
        ud_format(arena, "%zu", index + 1),
        cell(arena, ud_type_as_read(arena, part)),
        cell(arena, part->name),
        ud_format(arena, "%zu", packing->content.size),
        packing->encoding,
        ud_format(arena, "%zu", packing->size),
        percent(arena, (double)counted_size(data, index) / (double)whole),
    }};
}

static void write_row(struct ud_buf *out, const struct row *row, const size_t *widths)
{
    for (unsigned k = 0; k < COLUMNS; k++) {
        const char *text = row->cells[k];
        size_t gap = widths[k] - ud_min(widths[k], ud_utf8_length(ud_str_of(text)));
        ud_buf_puts(out, ud_text_if(k > 0, "  "));
        if (is_text_column[k]) {
            ud_buf_printf(out, "%s%*s", text, (int)gap, "");
        } else {
            ud_buf_printf(out, "%*s%s", (int)gap, "", text);
        }
    }
    ud_buf_putc(out, '\n');
}

static void write_table(struct ud_buf *out, const struct ud_unpacked *data)
{
    size_t count = data->document->parts.count + 1;
    struct row *rows = UD_NEW_ARRAY(out->arena, struct row, count);
    rows[0] = (struct row){{"PART", "TYPE", "NAME", "SIZE", "ENCODING", "FRAMED",
                            data->limit ? "OF LIMIT" : "OF TOTAL"}};
    for (size_t i = 1; i < count; i++) {
        rows[i] = row_of(out->arena, data, i - 1);
    }
    size_t widths[COLUMNS] = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < COLUMNS; k++) {
            size_t length = ud_utf8_length(ud_str_of(rows[i].cells[k]));
            if (length <= WIDEST) {
                widths[k] = ud_max(widths[k], length);
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        write_row(out, &rows[i], widths);
    }
}

static void write_total(struct ud_buf *out, const struct ud_unpacked *data)
{
    size_t size = data->bytes.size;
    ud_buf_printf(out, "total: %zu bytes", size);
    if (size != data->text->text.size) {
        ud_buf_printf(out, " (%zu unpacked)", data->text->text.size);
    }
    if (data->limit == 0) {
        ud_buf_puts(out, ", no limit\n");
        return;
    }
    ud_buf_printf(out, ", %s of the limit of %zu, ",
                  percent(out->arena, (double)size / (double)data->limit), data->limit);
    if (size > data->limit) {
        ud_buf_printf(out, "%zu over\n", size - data->limit);
    } else {
        ud_buf_printf(out, "%zu left\n", data->limit - size);
    }
}

static void write_report(struct ud_buf *out, const struct ud_unpacked *data)
{
    size_t count = data->document->parts.count;
    if (data->hosted && data->hosted->address) {
        ud_buf_printf(out, "document: %s\n", data->hosted->address);
    }
    ud_buf_printf(out, "target: %s%s\n", data->target->name,
                  ud_text_if(data->document->guessed, " (detected)"));
    ud_buf_printf(out, "form: %s%s%s, %zu part%s\n", ud_layers_name(out->arena, data),
                  ud_text_if(data->host || data->layers.count, ", "), data->mime ? "MIME" : "text",
                  count, ud_plural(count));
    write_total(out, data);
    if (data->hosted && data->hosted->pending &&
        ud_pending_least_size(data->text->text) < data->text->text.size) {
        ud_buf_puts(out, "sizes are rough: a placeholder stands for each expression\n");
    }
    if (count > 0) {
        ud_buf_putc(out, '\n');
        write_table(out, data);
    }
}

static struct ud_node *part_fields(struct ud_arena *arena, const struct ud_unpacked *data,
                                   size_t index)
{
    const struct ud_part *part = data->document->parts.items[index];
    const struct ud_packing *packing = &data->packings[index];
    const char *declared = NULL;
    if (packing->entity && packing->entity->type.name.data) {
        declared = packing->entity->type.value.data;
    }
    return ud_record(arena, UD_REC_TEXT("type", ud_type_as_read(arena, part)),
                     UD_REC_TEXT("name", part->name), UD_REC_INT("size", packing->content.size),
                     UD_REC_TEXT("sha256", ud_sha256(arena, packing->content)),
                     UD_REC_TEXT("declared_type", declared),
                     UD_REC_TEXT("merge_type", part->merge_type),
                     UD_REC_TEXT("encoding", packing->encoding),
                     UD_REC_INT("framed_size", packing->size), UD_REC_INT("depth", packing->depth));
}

static struct ud_node *fields_of(struct ud_arena *arena, const struct ud_unpacked *data)
{
    struct ud_node *layers = ud_list_new(arena);
    if (data->host) {
        ud_list_add(arena, layers, ud_cstring_new(arena, data->host));
    }
    UD_EACH (enum ud_layer, layer, data->layers) {
        ud_list_add(arena, layers, ud_cstring_new(arena, ud_layer_name(layer)));
    }
    struct ud_node *parts = ud_list_new(arena);
    for (size_t i = 0; i < data->document->parts.count; i++) {
        ud_list_add(arena, parts, part_fields(arena, data, i));
    }
    return ud_record(
        arena, UD_REC_TEXT("target", data->target->name), UD_REC_NODE("layers", layers),
        UD_REC_TEXT("boundary", data->boundary), UD_REC_INT("size", data->bytes.size),
        UD_REC_TEXT("sha256", ud_sha256(arena, data->bytes)), UD_REC_NONZERO("limit", data->limit),
        UD_REC_INT("part_count", parts->count), UD_REC_NODE("parts", parts));
}

static void inspect(ud_result *result, const void *arguments)
{
    const struct ud_request *request = arguments;
    struct ud_cx *cx = &result->cx;
    struct ud_settings settings = ud_settings_apply(result, request->options);
    const struct ud_unpacked *data = ud_unpack_input(cx, request->input, &settings);
    if (!data) {
        return;
    }
    write_report(&result->report, data);
    result->fields = fields_of(cx->arena, data);
    ud_list_unpacked(cx, result->fields, data);
    result->target = data->target;
    struct ud_output output = {
        .document = data->document,
        .text = data->text->text,
        .bytes = data->bytes,
        .base64 = ud_base64_encode(cx->arena, data->bytes),
    };
    UD_PUSH(cx->arena, result->outputs, output);
}

ud_status ud_inspect(ud_result **out, const ud_layout *options, const ud_input *input)
{
    return ud_result_run(out, inspect, &(struct ud_request){options, .input = input});
}
