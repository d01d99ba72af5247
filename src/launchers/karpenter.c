/* Karpenter takes the document as text, splits it, adds its own part and frames it again. */
#include "launchers/launchers.h"

#include "model/finished.h"

void ud_karpenter_check_inputs(struct ud_cx *cx, const struct ud_cluster *cluster,
                               const struct ud_launcher *via)
{
    if (via == &ud_via_karpenter) {
        ud_error(cx, cluster->at, UD_CODE("unsupported-input"),
                 "Karpenter joins the node to the cluster itself, with its own settings");
        ud_help(cx, "remove the cluster inputs%s",
                ud_text_if(cluster->bootstrap_args != NULL,
                           ", and set the kubelet in the EC2NodeClass"));
    }
}

static void check_boundary(struct ud_cx *cx, const struct ud_part *part)
{
    ud_str rest = part->source->text;
    for (ud_str line; ud_str_next_line(&line, &rest);) {
        if (ud_str_in(ud_str_trim_end(line), "--//|--//--")) {
            ud_error(cx, ud_at(part->source, (size_t)(line.data - part->source->text.data)),
                     UD_CODE("karpenter-damages"),
                     "this line is Karpenter's own MIME boundary, so it would cut the part");
            ud_help(cx, "indent or change the line");
        }
    }
}

static void check_carriage_returns(struct ud_cx *cx, const struct ud_part *part)
{
    ud_str text = part->source->text;
    for (size_t at = 0; (at = ud_str_find_char(text, at, '\r')) != UD_NOT_FOUND; at++) {
        if (ud_str_at(text, at + 1) != '\n' || ud_source_value_in(part->source, at, at + 1)) {
            ud_error(cx, ud_at(part->source, at), UD_CODE("karpenter-damages"),
                     "Karpenter removes this carriage return");
            ud_help(cx, "write it as an escape, or pass the value with |base64");
            return;
        }
    }
}

void ud_karpenter_check_text(struct ud_cx *cx, const struct ud_part *part, bool keeps_headers)
{
    /* Text that is not ASCII travels as base64, which has neither problem. */
    if (!keeps_headers || part->verbatim || ud_str_is_ascii(part->source->text)) {
        check_boundary(cx, part);
        check_carriage_returns(cx, part);
    }
}

static void check_form(struct ud_cx *cx, const struct ud_unpacked *data)
{
    if (!data->mime) {
        return;
    }
    ud_check_multipart(cx, data);
    ud_str text = ud_str_trim_start(data->text->text);
    if (data->mime->multipart && !ud_str_starts_any(text, "MIME-Version:|Content-Type:")) {
        ud_error(cx, ud_at(data->text, 0), UD_CODE("not-mime"),
                 "Karpenter does not take this for MIME, because of its first header");
        ud_help(cx, "start with \"MIME-Version:\" or \"Content-Type:\", in just that case");
    }
}

const struct ud_launcher ud_via_karpenter = {
    .name = "karpenter",
    .service = "Karpenter",
    .text_field = "spec.userData",
    .room = UD_JOIN_ROOM,
    .reframes = true,
    .bare_type = "text/x-shellscript",
    .check_form = check_form,
};
