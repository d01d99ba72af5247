#include "unpack/layers.h"

#include "base/base64.h"
#include "base/gunzip.h"
#include "base/gzip.h"
#include "base/limits.h"
#include "base/utf8.h"
#include "file/text.h"
#include "mime/read.h"
#include "mime/sniff.h"
#include "mime/transfer.h"
#include "unpack/hosts/host.h"

/* As the AWS CLI and Terraform print a lone string. */
static ud_str without_quotes(ud_str text)
{
    return ud_str_unquoted(ud_str_trim(text), "\"");
}

bool ud_is_finished(struct ud_cx *cx, ud_str raw)
{
    if (ud_is_gzip(raw)) {
        return true;
    }
    ud_str text = ud_text_decode(cx->arena, raw);
    return ud_mime_starts(cx->arena, ud_str_trim_start(text)) ||
           ud_mime_find_after_comments(cx->arena, text) != UD_NOT_FOUND ||
           ud_is_base64_of_data(cx->arena, without_quotes(text));
}

static bool undo_base64(struct ud_cx *cx, ud_str *bytes, struct ud_source *source)
{
    ud_str text = without_quotes(source->text);
    size_t start = text.size ? (size_t)(text.data - source->text.data) : 0;
    if (ud_base64_decode(bytes, cx->arena, text)) {
        return true;
    }
    size_t stray = ud_base64_find_stray(text);
    if (stray != UD_NOT_FOUND) {
        ud_fatal(cx, ud_at(source, start + stray), UD_CODE("corrupt-data"),
                 "the base64 has a character here that is none of its digits");
        ud_help(cx, "copy the user data again; base64 has only A-Z, a-z, 0-9, +, / and =");
        return false;
    }
    /* Pasted text is often indented, or has spaces where its lines ended. */
    if (ud_base64_decode(bytes, cx->arena, ud_str_without(cx->arena, text, UD_SPACES))) {
        return true;
    }
    ud_fatal(cx, ud_at(source, start + text.size), UD_CODE("corrupt-data"),
             "the base64 is cut off, or its = padding is wrong");
    ud_help(cx, "copy the whole of the user data again, with any = at its end");
    return false;
}

bool ud_undo_gzip(struct ud_cx *cx, struct ud_unpacked *data, ud_str *bytes, bool *trailing,
                  struct ud_place at)
{
    struct ud_gunzipped result = ud_gunzip(cx->arena, *bytes, UD_MAX_INPUT - data->inflated);
    if (result.status == UD_GUNZIP_TOO_LARGE) {
        ud_limit(cx, at, "64 MiB of decompressed data");
        return false;
    }
    if (result.status != UD_GUNZIP_OK) {
        ud_fatal(cx, at, UD_CODE("corrupt-data"), "the gzip data is %s",
                 result.status == UD_GUNZIP_CUT_OFF ? "cut off" : "corrupt");
        ud_help(cx, "fetch or compress it again; gzip survives a text field or a shell variable "
                    "only in base64");
        return false;
    }
    data->inflated += result.bytes.size;
    *bytes = result.bytes;
    *trailing |= result.trailing.size > 0;
    return true;
}

static struct ud_source *as_text(struct ud_cx *cx, const char *name, ud_str bytes)
{
    if (!ud_is_gzip(bytes)) {
        bytes = ud_text_decode(cx->arena, bytes);
    }
    struct ud_source *source = ud_source_new(cx->arena, name, bytes);
    source->secret = true;
    return source;
}

static bool check_is_encoded(struct ud_cx *cx, struct ud_source *raw)
{
    ud_str text = ud_str_trim_start(raw->text);
    if (ud_kind_of_text(text) == &ud_kind_unknown && !ud_mime_starts(cx->arena, text) &&
        !ud_is_one_of(ud_str_at(text, 0), "<[")) {
        return true;
    }
    ud_fatal(cx, ud_at(raw, 0), UD_CODE("corrupt-data"),
             "this is plain text, and the cloud's API takes only base64 here");
    ud_help(cx, "wrap it in base64encode() in Terraform, or in Fn::Base64 in CloudFormation");
    return false;
}

bool ud_undo_layers(struct ud_cx *cx, struct ud_unpacked *data, struct ud_source *raw)
{
    data->bytes = raw->text;
    struct ud_source *source = as_text(cx, raw->name, raw->text);
    if (data->hosted && data->hosted->encoded) {
        UD_PUSH(cx->arena, data->layers, UD_LAYER_BASE64);
        if (!check_is_encoded(cx, raw) || !undo_base64(cx, &data->bytes, raw)) {
            return false;
        }
        source = as_text(cx, raw->name, data->bytes);
    } else if (data->hosted && source->text.data == raw->text.data) {
        source = raw;
    }
    for (ud_str bytes = data->bytes;; source = as_text(cx, raw->name, bytes)) {
        bool gzip = ud_is_gzip(bytes);
        struct ud_place whole = ud_at(source, UD_NOT_FOUND);
        if (!gzip && !ud_is_base64_of_data(cx->arena, without_quotes(source->text))) {
            data->text = source;
            data->recoded = source->text.data != bytes.data;
            data->bom = ud_str_starts(bytes, UD_BOM);
            return true;
        }
        if (data->layers.count == UD_MAX_LAYERS) {
            ud_limit(cx, whole, "8 levels of MIME, gzip and base64");
            return false;
        }
        if (gzip) {
            if (!ud_undo_gzip(cx, data, &bytes, &data->after_gzip, whole)) {
                return false;
            }
            UD_PUSH(cx->arena, data->layers, UD_LAYER_GZIP);
            continue;
        }
        if (!undo_base64(cx, &bytes, source)) {
            return false;
        }
        /* The cloud's API undoes the outermost base64, so the node never sees it. */
        if (data->layers.count == 0) {
            data->bytes = bytes;
        }
        UD_PUSH(cx->arena, data->layers, UD_LAYER_BASE64);
    }
}
