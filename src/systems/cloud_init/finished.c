/* What cloud-init makes of a finished document as a whole. */
#include "base/utf8.h"
#include "launchers/launchers.h"
#include "mime/structure.h"
#include "systems/cloud_init/cloud_config.h"

static bool has_cloud_init_part(const struct ud_unpacked *data)
{
    UD_EACH (const struct ud_part *, part, data->document->parts) {
        if (ud_is_for_cloud_init(part)) {
            return true;
        }
    }
    return false;
}

/* Each reader loses only the first header: Go to a BOM, and Python to a blank before it. So the
 * document may get through if that header is not its type, and only that reader needs it. */
static bool may_survive_start(const struct ud_unpacked *data)
{
    const struct ud_mime *mime = data->mime;
    if (!mime || mime->type.at <= mime->headers.start || ud_is_service(data->document->via)) {
        return false;
    }
    if (data->recoded) {
        return data->bom && mime->headers.start == 0 && !has_cloud_init_part(data);
    }
    bool on_first_line = ud_mime_line_end(data->text->text, 0) > mime->headers.start;
    return on_first_line && !data->target->mime->strict;
}

void ud_cloud_init_check_start(struct ud_cx *cx, const struct ud_unpacked *data, bool only_warn)
{
    const char *fault = "has white space before its first header";
    const char *help =
        "start it at the first byte; in Terraform, <<-EOT removes the indentation of a heredoc";
    if (data->recoded && (data->mime || has_cloud_init_part(data))) {
        fault = data->bom ? "starts with a byte order mark" : "is saved as UTF-16 or UTF-32";
        help = "save it as UTF-8 without a byte order mark";
    } else if (!data->mime || data->mime->headers.start == 0) {
        return;
    }
    bool survives = may_survive_start(data);
    const char *form = data->mime ? "MIME" : data->document->parts.items[0]->kind->name;
    ud_report(cx, ud_error_if(!only_warn && !survives), ud_at(data->text, 0), UD_CODE("bad-start"),
              "this %s, so the node %s not recognise it as %s", fault, survives ? "may" : "does",
              form);
    ud_help(cx, "%s", help);
}

void ud_report_bare_cloud_config(struct ud_cx *cx, struct ud_place at)
{
    ud_error(cx, at, UD_CODE("not-mime"),
             "Karpenter does not pass on a cloud-config that is not inside MIME");
    ud_help(cx, "give Karpenter the output of: udcompose --via karpenter --pre FILE");
}

static void check_version_header(struct ud_cx *cx, const struct ud_unpacked *data)
{
    const struct ud_launcher *via = data->document->via;
    if ((via && via->reframes) || ud_mime_has_version(data->text->text) ||
        !has_cloud_init_part(data)) {
        return;
    }
    /* A service may well add the header when it adds its part. */
    ud_report(cx, ud_error_if(!ud_is_service(via)), ud_at(data->text, 0), UD_CODE("not-mime"),
              "without a MIME-Version header cloud-init does not split this, and runs nothing");
    ud_help(cx, "add the line \"MIME-Version: 1.0\" at the top");
}

static bool is_content(ud_str text)
{
    return ud_kind_of_text(text) != &ud_kind_unknown;
}

static void check_mime(struct ud_cx *cx, const struct ud_unpacked *data)
{
    const struct ud_launcher *via = data->document->via;
    const char *strict = data->target->mime->strict;
    if (via && via->reframes) {
        strict = via->service;
    }
    bool refused = strict && !ud_splits_strictly(cx, data, strict);
    ud_mime_check_structure(cx, data->mime, refused, is_content);

    size_t invalid = ud_utf8_find_invalid(data->text->text);
    if (invalid != UD_NOT_FOUND) {
        ud_error(cx, ud_at(data->text, invalid), UD_CODE("not-text"),
                 "this byte is not UTF-8, so cloud-init uses no part of the document");
        ud_help(cx, "save the text as UTF-8, and send compressed parts in base64");
    }
}

void ud_cloud_init_check_form(struct ud_cx *cx, const struct ud_unpacked *data)
{
    const struct ud_document *document = data->document;
    if (data->mime) {
        check_version_header(cx, data);
        check_mime(cx, data);
    } else if (document->via == &ud_via_karpenter && has_cloud_init_part(data) &&
               document->parts.items[0]->kind == &ud_kind_cloud_config) {
        ud_report_bare_cloud_config(cx, ud_at(data->text, 0));
    }
}

const struct ud_mime_reader ud_cloud_init_reader = {
    .how_to_mark = "start it with #!/bin/sh or #cloud-config, or give its type",
    .second_base64 = UD_SECOND_BASE64,
    .read_back = ud_cloud_init_read_back,
    .check_start = ud_cloud_init_check_start,
    .check_form = ud_cloud_init_check_form,
    .check_packing = ud_cloud_init_check_packing,
};
