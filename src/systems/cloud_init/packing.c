/* The faults in how one part of finished user data is encoded and typed. */
#include "base/base64.h"
#include "base/gzip.h"
#include "base/utf8.h"
#include "mime/read.h"
#include "mime/sniff.h"
#include "mime/transfer.h"
#include "systems/cloud_init/cloud_init.h"

/* Python's email package damages raw non-ASCII text. Base64 protects it, but not once gzip has been
 * undone, except in an archive. Text that is not MIME goes that way if it mentions MIME-Version. */
static bool is_fragile(const struct ud_part *part, const struct ud_packing *packing)
{
    if (!packing->entity) {
        return ud_mime_has_version(packing->content) && !ud_str_is_ascii(packing->content);
    }
    if (packing->gzip) {
        return part->kind != &ud_kind_archive && !ud_str_is_ascii(packing->content);
    }
    return !packing->base64 && !ud_str_is_ascii(ud_mime_body(packing->entity));
}

void ud_cloud_init_read_back(struct ud_unpacked *data)
{
    UD_EACH (const struct ud_part *, part, data->document->parts) {
        struct ud_packing *packing = &data->packings[part_index];
        if (ud_is_for_cloud_init(part) && is_fragile(part, packing)) {
            packing->fragile = true;
            packing->fate = "cloud-init destroys its non-ASCII text";
        }
    }
}

static bool check_base64(struct ud_cx *cx, const struct ud_part *part,
                         const struct ud_packing *packing)
{
    const struct ud_mime *entity = packing->entity;
    ud_str body = ud_mime_body(entity);
    ud_str decoded;
    if (ud_base64_decode(&decoded, cx->arena, body)) {
        return true;
    }
    size_t stray = ud_base64_find_stray(body);
    size_t at = entity->body.start;
    const char *fault = "has spaces in it, lacks its padding or is cut off";
    if (stray != UD_NOT_FOUND) {
        at += stray;
        fault = "this character is none of its digits";
    }
    bool lost = stray != UD_NOT_FOUND || ud_kind_has(part->kind, UD_TRAIT_UNPACKS_ITSELF);
    ud_report(cx, ud_error_if(lost), ud_entity_place(cx->arena, entity, at),
              UD_CODE("corrupt-data"), "the part is marked as base64, but %s", fault);
    ud_help(cx, "encode the content again, or remove its Content-Transfer-Encoding if it is plain");
    return !lost;
}

/* The content is still encoded once its reader has undone all that it undoes. */
static bool check_decoded(struct ud_cx *cx, const struct ud_part *part)
{
    if (part->kind == &ud_kind_unknown) {
        return true;
    }
    if (ud_is_gzip(part->source->text)) {
        ud_error(cx, part->type_at, UD_CODE("double-encoding"),
                 "the content is still gzip when it reaches its reader");
        ud_help(cx, "compress it once, and give it the type application/x-gzip unless it is a "
                    "NodeConfig; Content-Encoding means nothing");
        return false;
    }
    if (ud_is_base64_of_data(cx->arena, part->source->text)) {
        ud_error(cx, part->type_at, UD_CODE("double-encoding"),
                 "the content is still base64 when it reaches its reader");
        ud_help(cx, "give the content as plain text, or in base64 once under "
                    "Content-Transfer-Encoding: base64");
        return false;
    }
    return true;
}

/* cloud-init writes a character past U+00FF as \uXXXX, which a comment or a YAML string in double
 * quotes survives. */
static size_t find_harmed_character(const struct ud_part *part)
{
    ud_str text = part->source->text;
    bool yaml = part->kind == &ud_kind_cloud_config;
    bool comment = false;
    bool quoted = false;
    for (size_t at = 0; at < text.size; at++) {
        unsigned char c = (unsigned char)text.data[at];
        bool word_start = at == 0 || ud_is_space(text.data[at - 1]);
        comment = c != '\n' && (comment || (c == '#' && word_start && !quoted));
        quoted = c != '\n' && quoted != (c == '"');
        if (c == 0xC2 || c == 0xC3 || (c > 0xC3 && !comment && !(yaml && quoted))) {
            return at;
        }
    }
    return UD_NOT_FOUND;
}

void ud_report_non_ascii(struct ud_cx *cx, const struct ud_part *part)
{
    ud_str text = part->source->text;
    size_t at = find_harmed_character(part);
    bool harmed = at != UD_NOT_FOUND;
    if (!harmed) {
        at = ud_str_find_non_ascii(text);
    }
    /* Up to U+00FF it becomes one byte, which is then no UTF-8. */
    bool dropped = (unsigned char)ud_str_at(text, at) <= 0xC3;
    ud_report(cx, ud_error_if(harmed), ud_at(part->source, at), UD_CODE("non-ascii"),
              "this character is not ASCII, so cloud-init %s",
              dropped ? "drops the whole part" : "turns it into an escape such as \\u2713");
}

static void report_non_ascii(struct ud_cx *cx, const struct ud_part *part,
                             const struct ud_packing *packing)
{
    ud_report_non_ascii(cx, part);
    if (!packing->entity) {
        ud_help(cx, "the text mentions MIME-Version, which makes cloud-init read it as MIME");
    }
    ud_help(cx, "write it in ASCII, or send the part %sin base64, as udcompose does",
            ud_text_if(packing->gzip, "uncompressed and "));
}

static void check_text(struct ud_cx *cx, const struct ud_part *part,
                       const struct ud_packing *packing)
{
    size_t invalid = ud_utf8_find_invalid(part->source->text);
    if (invalid == UD_NOT_FOUND) {
        if (packing->fragile) {
            report_non_ascii(cx, part, packing);
        }
    } else if (packing->entity && strcmp(packing->encoding, "plain") != 0 &&
               ud_kind_has(part->kind, UD_TRAIT_SCRIPT)) {
        ud_error(cx, ud_at(part->source, invalid), UD_CODE("not-text"),
                 "this byte is not UTF-8, so cloud-init drops the script");
        ud_help(cx, "save it as UTF-8; binary data goes in write_files, with encoding: b64");
    }
}

static bool check_gzip(struct ud_cx *cx, const struct ud_part *part,
                       const struct ud_packing *packing)
{
    if (packing->after_gzip) {
        ud_error(cx, part->type_at, UD_CODE("corrupt-data"),
                 "other bytes follow the gzip data, so its reader gives up on the whole document");
        ud_help(cx, "add nothing after compressing, not even a newline");
    }
    if (part->kind != &ud_kind_plain || ud_str_is_blank(part->source->text)) {
        return true;
    }
    ud_error(cx, part->type_at, UD_CODE("gzip-loses-header"),
             "a gzip part is typed by its first line, which has no marker, so it is skipped");
    ud_help(cx, "start it with #! or #cloud-config, or send it uncompressed with its own type");
    return false;
}

static void report_merge_type(struct ud_cx *cx, const struct ud_part *part,
                              const struct ud_packing *packing)
{
    if (packing->gzip) {
        ud_warning(cx, part->merge_type_at, UD_CODE("gzip-loses-header"),
                   "cloud-init drops the merge type of a gzip part");
        ud_help(cx, "put the rule in the content, under merge_how");
    } else {
        ud_warning(cx, part->merge_type_at, UD_CODE("broken-mime"),
                   "cloud-init ignores a merge type whose header is in another case");
        ud_help(cx, "write X-Merge-Type");
    }
}

bool ud_cloud_init_check_packing(struct ud_cx *cx, const struct ud_unpacked *data, size_t index)
{
    const struct ud_part *part = data->document->parts.items[index];
    const struct ud_packing *packing = &data->packings[index];
    if (packing->false_gzip) {
        ud_error(cx, part->type_at, UD_CODE("double-encoding"),
                 "this gzip part is still base64 for cloud-init, which then uses no part at all");
        ud_help(cx, "encode it once, under Content-Transfer-Encoding: base64");
        return false;
    }
    if ((packing->base64 && !check_base64(cx, part, packing)) || !check_decoded(cx, part) ||
        (packing->gzip && !check_gzip(cx, part, packing))) {
        return false;
    }
    if (packing->merge_type_lost && part->kind == &ud_kind_cloud_config) {
        report_merge_type(cx, part, packing);
    }
    if (ud_is_for_cloud_init(part)) {
        check_text(cx, part, packing);
    }
    return true;
}
