#include "compose/pack.h"

#include "base/gzip.h"
#include "compose/offload.h"
#include "mime/read.h"
#include "mime/write.h"
#include "model/size.h"

/* Compressing a text this many times the limit, only for a hint, is too slow to do for a fleet. */
enum { FAR_OVER = 16 };

void ud_pack_check_options(struct ud_cx *cx, const struct ud_spec *spec)
{
    unsigned accepted = ud_target_gzip(spec->target, spec->via);
    if (spec->gzip == UD_GZIP_PARTS && !ud_target_is_mime(spec->target)) {
        ud_fatal(cx, spec->option_at[UD_OPTION_GZIP], UD_CODE("unsupported-gzip"),
                 "%s is one text, with no parts to compress", spec->target->name);
        ud_help(cx, "%s", accepted ? "use gzip whole" : "turn gzip off");
    } else if (!ud_check_gzip(cx, spec->option_at[UD_OPTION_GZIP], spec->target, spec->via,
                              spec->gzip)) {
        ud_help(cx, "%s",
                accepted ? "use gzip auto, which picks a way that it reads" : "turn gzip off");
    }
    if (spec->base64 && spec->via && spec->via->text_field) {
        ud_error(cx, spec->option_at[UD_OPTION_BASE64], UD_CODE("unsupported-input"),
                 "%s takes %s as text, not as base64", spec->via->service, spec->via->text_field);
        ud_help(cx, "turn base64 off");
    }
    if (spec->boundary && !ud_mime_is_boundary(ud_str_of(spec->boundary))) {
        ud_fatal(cx, spec->option_at[UD_OPTION_BOUNDARY], UD_CODE("bad-header"),
                 "this cannot be a MIME boundary");
        ud_help(cx, "use 1 to 70 letters, digits and '()+_,-./:=?");
    } else if (spec->boundary && !ud_target_is_mime(spec->target)) {
        ud_warning(cx, spec->option_at[UD_OPTION_BOUNDARY], UD_CODE("unsupported-input"),
                   "%s is not MIME, so it has no boundary", spec->target->name);
        ud_help(cx, "remove it");
    }
}

void ud_pack_check_boundary(struct ud_cx *cx, const struct ud_spec *spec,
                            const struct ud_part *part)
{
    if (!spec->boundary || !spec->boundary[0] || !ud_target_is_mime(spec->target) ||
        part->offloaded) {
        return;
    }
    ud_str text = part->source->text;
    for (size_t at = 0;
         (at = ud_mime_find_dashes(text, at, ud_str_of(spec->boundary))) != UD_NOT_FOUND; at++) {
        ud_str rest = ud_str_from(text, at + 2 + strlen(spec->boundary));
        /* RFC 2046 forbids any line that starts so, but only these surely end the part. */
        bool cuts = rest.size == 0 || ud_is_space(rest.data[0]) || ud_str_starts(rest, "--");
        (cuts ? ud_fatal : ud_error)(cx, ud_at(part->source, at), UD_CODE("boundary-clash"),
                                     "this line starts with the boundary that was given");
        ud_help(cx, "give another boundary, or none: udcompose then finds a free one");
    }
}

/* Unless its own reader unpacks it, a gzipped part loses its headers, is typed anew from its first
 * line, and has what is not ASCII damaged. */
static bool survives_gzip(const struct ud_part *part)
{
    ud_str text = part->source->text;
    return ud_kind_has(part->kind, UD_TRAIT_UNPACKS_ITSELF) ||
           (!part->merge_type && ud_str_is_ascii(text) && part->kind != &ud_kind_unknown &&
            ud_kind_of_marker(text) == part->kind);
}

static size_t written_size(struct ud_arena *arena, const struct ud_mime_out *part)
{
    struct ud_buf out = {.arena = arena};
    ud_mime_write_part(&out, part);
    return out.size;
}

static void gzip_part(struct ud_arena *arena, struct ud_mime_out *out, const struct ud_part *part)
{
    if (part->verbatim || !survives_gzip(part)) {
        return;
    }
    struct ud_mime_out packed = *out;
    if (!ud_kind_has(part->kind, UD_TRAIT_UNPACKS_ITSELF)) {
        packed.type = "application/x-gzip";
    }
    packed.content = ud_gzip(arena, out->content);
    packed.base64 = true;
    if (written_size(arena, &packed) < written_size(arena, out)) {
        *out = packed;
    }
}

static ud_str frame(struct ud_cx *cx, const struct ud_spec *spec, struct ud_document *document,
                    bool gzip_parts)
{
    struct ud_buf out = {.arena = cx->arena};
    size_t count = document->parts.count;
    if (count > 0 && !ud_target_is_mime(spec->target)) {
        spec->target->frame(cx, document, &out);
    } else if (count > 0) {
        struct ud_mime_out *parts = UD_NEW_ARRAY(cx->arena, struct ud_mime_out, count);
        UD_EACH (const struct ud_part *, part, document->parts) {
            bool base64 = !part->verbatim && !ud_str_is_ascii(part->source->text);
            parts[part_index] = (struct ud_mime_out){part->type, part->name, part->merge_type,
                                                     part->source->text, base64};
        }
        const char *boundary = spec->boundary;
        if (!boundary) {
            boundary = ud_mime_free_boundary(cx->arena, parts, count);
        }
        for (size_t i = 0; gzip_parts && i < count; i++) {
            gzip_part(cx->arena, &parts[i], document->parts.items[i]);
        }
        ud_mime_write(&out, parts, count, boundary);
    }
    return ud_buf_str(&out);
}

static size_t limit_of(const struct ud_spec *spec)
{
    return ud_size_limit(spec->target, spec->has_max_size, spec->max_size);
}

static ud_str compressed(struct ud_cx *cx, const struct ud_spec *spec,
                         const struct ud_output *output, enum ud_gzip mode)
{
    if (mode == UD_GZIP_NONE || output->text.size == 0) {
        return output->text;
    }
    if (mode == UD_GZIP_WHOLE) {
        return ud_gzip(cx->arena, output->text);
    }
    return frame(cx, spec, output->document, true);
}

void ud_pack(struct ud_cx *cx, const struct ud_spec *spec, struct ud_output *output)
{
    output->text = frame(cx, spec, output->document, false);
    enum ud_gzip mode = spec->gzip;
    if (mode == UD_GZIP_AUTO) {
        bool fits = ud_size_fits(output->text.size, limit_of(spec));
        mode = fits ? UD_GZIP_NONE : ud_best_gzip(spec->target, spec->via);
    }
    output->bytes = compressed(cx, spec, output, mode);
}

static void suggest_gzip(struct ud_cx *cx, const struct ud_spec *spec,
                         const struct ud_output *output)
{
    enum ud_gzip mode = ud_best_gzip(spec->target, spec->via);
    if (mode == UD_GZIP_NONE) {
        ud_help(cx, "%s takes no gzip, so shorten a part or fetch it at boot",
                ud_reader_name(cx->arena, spec->target, spec->via));
        return;
    }
    if (output->group && cx->findings->errors > 1 &&
        output->text.size / FAR_OVER > limit_of(spec)) {
        ud_help(cx, "shorten a part or fetch it at boot");
        return;
    }
    size_t packed = compressed(cx, spec, output, mode).size;
    if (packed <= limit_of(spec)) {
        ud_help(cx, "compressed it would fit, at %zu bytes: use --gzip=auto", packed);
    } else {
        ud_help(cx,
                "compressed it would not fit either, at %zu bytes: shorten a part or fetch it "
                "at boot",
                packed);
    }
}

static void list_sizes(struct ud_cx *cx, const struct ud_document *document)
{
    struct ud_buf sizes = {.arena = cx->arena};
    UD_EACH (const struct ud_part *, part, document->parts) {
        ud_buf_printf(&sizes, "\n%8zu  %s", part->source->text.size,
                      ud_part_label(cx->arena, part));
    }
    ud_help(cx, "the parts, in bytes:%s", ud_buf_str(&sizes).data);
}

static const struct ud_part *largest_part(const struct ud_document *document)
{
    const struct ud_part *largest = document->parts.items[0];
    UD_EACH (const struct ud_part *, part, document->parts) {
        if (part->source->text.size > largest->source->text.size) {
            largest = part;
        }
    }
    return largest;
}

void ud_pack_check_size(struct ud_cx *cx, const struct ud_spec *spec,
                        const struct ud_output *output, bool least)
{
    size_t limit = limit_of(spec);
    size_t size = output->bytes.size;
    bool service = ud_is_service(spec->via);
    if (!ud_size_fits(size, limit)) {
        /* Without a part there are no bytes. */
        const struct ud_part *largest = largest_part(output->document);
        ud_check_size(cx, ud_at(largest->source, 0), size, limit, least);
        if (cx->findings->takes_help) {
            suggest_gzip(cx, spec, output);
            if (ud_can_offload(spec->target, largest)) {
                ud_help(cx, "with \"offload: s3://BUCKET/PREFIX\" the node fetches this script");
            }
            list_sizes(cx, output->document);
        }
    } else if (limit && service && !spec->has_max_size && size + spec->via->room > limit &&
               !ud_has_generated_part(output->document)) {
        ud_warning(cx, spec->at, UD_CODE("little-room"),
                   "the user data leaves %zu of %zu bytes for the part that %s adds", limit - size,
                   limit, ud_via_name(spec->via));
        ud_help(cx, "leave about %zu", spec->via->room);
    }
    if (service && size < output->text.size && !ud_is_gzip(output->bytes)) {
        ud_warning(cx, spec->option_at[UD_OPTION_GZIP], UD_CODE("unconfirmed-gzip"),
                   "no source confirms that %s passes gzipped parts on", ud_via_name(spec->via));
        ud_help(cx, "try it on one node first, then allow \"unconfirmed-gzip\"");
    }
}

void ud_pack_check_zlib(struct ud_cx *cx, const struct ud_spec *spec)
{
    if (!ud_gzip_is_reference(cx->arena)) {
        ud_warning(cx, spec->option_at[UD_OPTION_GZIP], UD_CODE("foreign-zlib"),
                   "this build's zlib compresses to other bytes than reference zlib does");
        ud_help(cx, "use a release binary, or nodes are replaced when another machine applies");
    }
}
