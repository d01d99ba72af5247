#include "finding/source.h"

#include "base/utf8.h"

/* The position of every STRIDE-th byte, so that many findings on one long line stay cheap. */
enum { STRIDE = 256 };

struct ud_checkpoint {
    uint32_t line;
    uint32_t column;
};

struct ud_source *ud_source_new(struct ud_arena *arena, const char *name, ud_str text)
{
    struct ud_source *source = UD_NEW(arena, struct ud_source);
    source->name = name;
    source->text = text;
    return source;
}

struct ud_source *ud_source_slice(struct ud_arena *arena, struct ud_source *parent, size_t start,
                                  size_t end)
{
    ud_str text = ud_str_slice(parent->text, start, end);
    struct ud_source *source = ud_source_new(arena, parent->name, text);
    UD_PUSH(arena, source->segments, (struct ud_segment){0, {parent, start}, text.size, NULL});
    return source;
}

struct ud_source *ud_secret_slice(struct ud_arena *arena, struct ud_source *parent, size_t start,
                                  size_t end)
{
    struct ud_source *source = ud_source_slice(arena, parent, start, end);
    source->secret = true;
    return source;
}

struct ud_source *ud_source_from(struct ud_arena *arena, const char *name, ud_str text,
                                 struct ud_place origin, const char *value)
{
    struct ud_source *source = ud_source_new(arena, name, text);
    UD_PUSH(arena, source->segments, (struct ud_segment){.origin = origin, .value = value});
    return source;
}

struct ud_place ud_place_named(struct ud_arena *arena, const char *name)
{
    return ud_at(ud_source_new(arena, name, UD_STR("")), UD_NOT_FOUND);
}

size_t ud_segment_at(const struct ud_source *source, size_t offset)
{
    size_t low = 0;
    size_t high = source->segments.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (source->segments.items[middle].start <= offset) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static size_t origin_offset(const struct ud_segment *segment, size_t offset)
{
    size_t into = ud_max(offset, segment->start) - segment->start;
    if (segment->origin.offset == UD_NOT_FOUND) {
        return UD_NOT_FOUND;
    }
    return segment->origin.offset + ud_min(into, segment->origin_size);
}

struct ud_trace ud_place_trace(struct ud_place place)
{
    struct ud_trace trace = {.place = place};
    while (trace.place.source) {
        const struct ud_source *source = trace.place.source;
        trace.secret |= source->secret;
        trace.about = ud_or(trace.about, source->about);
        if (source->segments.count == 0) {
            break;
        }
        size_t offset = trace.place.offset == UD_NOT_FOUND ? 0 : trace.place.offset;
        const struct ud_segment *segment = &source->segments.items[ud_segment_at(source, offset)];
        trace.value = ud_or(trace.value, segment->value);
        trace.place = ud_at(segment->origin.source, origin_offset(segment, offset));
    }
    return trace;
}

static struct ud_checkpoint advance(struct ud_checkpoint from, ud_str text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\n') {
            from = (struct ud_checkpoint){from.line + 1, 1};
        } else {
            from.column += !ud_utf8_continues(text.data[i]);
        }
    }
    return from;
}

struct ud_position ud_place_position(struct ud_arena *arena, struct ud_place place)
{
    struct ud_source *source = place.source;
    if (!source || place.offset == UD_NOT_FOUND) {
        return (struct ud_position){0, 0};
    }
    if (!source->checkpoints) {
        size_t count = source->text.size / STRIDE + 1;
        /* The source may outlast a scratch arena. */
        source->checkpoints = UD_NEW_ARRAY(ud_arena_root(arena), struct ud_checkpoint, count);
        source->checkpoints[0] = (struct ud_checkpoint){1, 1};
    }
    size_t offset = ud_min(place.offset, source->text.size);
    /* They are worked out only as far as a finding needs them. */
    struct ud_checkpoint *points = source->checkpoints;
    size_t known = offset / STRIDE;
    while (points[known].line == 0) {
        known--;
    }
    for (; known < offset / STRIDE; known++) {
        points[known + 1] = advance(
            points[known], ud_str_slice(source->text, known * STRIDE, (known + 1) * STRIDE));
    }
    struct ud_checkpoint point =
        advance(points[known], ud_str_slice(source->text, known * STRIDE, offset));
    return (struct ud_position){point.line, point.column};
}

const char *ud_place_name(struct ud_arena *arena, struct ud_place place)
{
    place = ud_place_trace(place).place;
    const char *name = place.source ? place.source->name : "udcompose";
    size_t line = ud_place_position(arena, place).line;
    return line ? ud_format(arena, "%s:%zu", name, line) : name;
}

const char *ud_source_value_in(const struct ud_source *source, size_t start, size_t end)
{
    if (!source || source->segments.count == 0 || start == UD_NOT_FOUND) {
        return NULL;
    }
    end = ud_max(end, start + 1);
    for (size_t i = ud_segment_at(source, start);
         i < source->segments.count && source->segments.items[i].start < end; i++) {
        const struct ud_segment *segment = &source->segments.items[i];
        const char *value = segment->value;
        if (!value) {
            value = ud_source_value_in(segment->origin.source, origin_offset(segment, start),
                                       origin_offset(segment, end));
        }
        if (value) {
            return value;
        }
    }
    return NULL;
}

bool ud_source_hides(const struct ud_source *source, size_t start, size_t end)
{
    size_t low = 0;
    size_t high = source->hidden.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (source->hidden.items[middle].end <= start) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < source->hidden.count && source->hidden.items[low].start < end;
}

struct ud_splice ud_splice_start(struct ud_arena *arena, struct ud_source *from)
{
    struct ud_splice splice = {.from = from, .out = {.arena = arena}};
    splice.result = ud_source_new(arena, from->name, UD_STR(""));
    ud_buf_reserve(&splice.out, from->text.size);
    return splice;
}

static void copy_up_to(struct ud_splice *splice, size_t end)
{
    ud_str piece = ud_str_slice(splice->from->text, splice->copied, end);
    UD_PUSH(splice->out.arena, splice->result->segments,
            (struct ud_segment){splice->out.size, {splice->from, splice->copied}, piece.size, 0});
    ud_buf_add(&splice->out, piece);
}

void ud_splice_replace(struct ud_splice *splice, size_t start, size_t end, const char *value,
                       struct ud_place origin)
{
    if (start > splice->copied) {
        copy_up_to(splice, start);
    }
    if (!origin.source) {
        origin = ud_at(splice->from, start);
    }
    UD_PUSH(splice->out.arena, splice->result->segments,
            (struct ud_segment){splice->out.size, origin, 0, value});
    splice->copied = ud_max(end, splice->copied);
}

struct ud_source *ud_splice_finish(struct ud_splice *splice)
{
    if (splice->copied < splice->from->text.size || splice->result->segments.count == 0) {
        copy_up_to(splice, splice->from->text.size);
    }
    splice->result->text = ud_buf_str(&splice->out);
    return splice->result;
}
