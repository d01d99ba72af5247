#include "kubelet/model.h"

#include "tree/placeholder.h"

static enum ud_flag_byte kind_of(const struct ud_segment *value, ud_str text, bool whole)
{
    struct ud_place at = value->origin;
    unsigned filters = 0;
    if (at.source && ud_str_starts(ud_str_from(at.source->text, at.offset), UD_PLACEHOLDER_OPEN)) {
        filters = ud_placeholder_at(at.source->text, at.offset).filters;
    }
    if (filters & UD_FILTER_RAW) {
        return UD_BYTE_WRITTEN;
    }
    if (filters & UD_FILTER_SH) {
        return UD_BYTE_WORDS;
    }
    return whole && ud_str_starts(text, "-") ? UD_BYTE_FLAGS : UD_BYTE_DATA;
}

struct ud_flag_item ud_flag_item_of(struct ud_arena *arena, const struct ud_node *item)
{
    ud_str text = item->text;
    if (!ud_source_value_in(item->source, item->start, item->end)) {
        return (struct ud_flag_item){ud_node_source(arena, item), NULL};
    }
    uint8_t *bytes = UD_NEW_ARRAY(arena, uint8_t, text.size + 1);
    const struct ud_segment *rewritten =
        &item->source->segments.items[ud_segment_at(item->source, item->end - 1)];
    /* Filling leaves a way back to the scalar's text before it was quoted, where each value has
     * a segment of its own. What |json wrote has none, and is a value throughout. */
    struct ud_source *filled = rewritten->origin.source;
    if (!filled || !ud_str_equal(filled->text, text)) {
        memset(bytes, (int)kind_of(rewritten, text, true), text.size);
        return (struct ud_flag_item){ud_node_source(arena, item), bytes};
    }
    for (size_t i = 0; i < filled->segments.count; i++) {
        const struct ud_segment *segment = &filled->segments.items[i];
        size_t end = i + 1 < filled->segments.count ? segment[1].start : text.size;
        size_t size = end - segment->start;
        if (segment->value) {
            memset(bytes + segment->start, (int)kind_of(segment, text, size == text.size), size);
        }
    }
    return (struct ud_flag_item){filled, bytes};
}
