/* data "udcompose_cloudinit_config": the schema, defaults and bytes of hashicorp/cloudinit's
 * cloudinit_config. */
#include "blocks/block.h"

#include <zlib.h>

#define DEFAULT_TYPE "text/plain"

static bool is_on(const struct tf_value *value)
{
    return value->kind == TF_NULL || tf_is_true(value);
}

static bool is_unset(const struct tf_value *value)
{
    return value->kind == TF_NULL || tf_bytes_are(value->text, "");
}

/* By its content too, so that one with the wrong type is found. */
static bool is_node_config(const struct tf_value *part)
{
    const char *type = tf_member(part, "content_type")->text.data;
    const char *content = tf_member(part, "content")->text.data;
    if (type && tf_starts(type, "application/node.eks.aws")) {
        return true;
    }
    if (!content) {
        return false;
    }
    content += strspn(content, "-" TF_SPACES);
    return tf_starts(content, "apiVersion: node.eks.aws/");
}

static void read_target(struct tf_job *job, const struct tf_value *value)
{
    const struct tf_value *parts = tf_member(job->config, "part");
    const char *target = "cloud-init";
    for (size_t i = 0; i < parts->count; i++) {
        if (parts->items[i].kind == TF_MAP && is_node_config(&parts->items[i])) {
            target = "al2023";
        }
    }
    tf_set_target(job, value, target);
}

static void read_gzip(struct tf_job *job, const struct tf_value *value)
{
    const struct tf_value *base64 = tf_member(job->config, "base64_encode");
    if (value->kind == TF_NULL) {
        tf_set(job, value, value->row->option, "whole");
    }
    tf_read_size_option(job, value);
    if (is_on(value) && !is_on(base64) && !base64->waits) {
        tf_refuse(job, base64, "a string cannot hold gzip without base64",
                  "set gzip = false, or leave base64_encode on");
    }
}

/* It is ASCII, and has a character that base64 has not. */
static bool is_plain_text(tf_bytes text)
{
    for (size_t i = 0; i < text.size; i++) {
        if ((unsigned char)text.data[i] >= 0x80) {
            return false;
        }
    }
    return strpbrk(text.data, "#:") != NULL;
}

/* The library encodes what it composes, so only its check of finished user data knows what raw
 * text suffers on the way. That check has the other findings too, which are reported already. */
static void check_as_sent(struct tf_job *job, const struct tf_value *part, const char *type)
{
    enum { HEADER_LINES = 3 };
    const struct tf_value *content = tf_member(part, "content");
    if (!job->target || !type || !content->text.data || is_plain_text(content->text)) {
        return;
    }
    struct tf_buf sent = {.arena = job->arena};
    tf_add_text(&sent, tf_format(job->arena, "MIME-Version: 1.0\nContent-Type: %s\n\n", type));
    tf_add(&sent, content->text);
    ud_input input = {tf_label(job->arena, part), sent.data, sent.size};
    ud_result *result;
    tf_need_memory(ud_check(&result, job->layout, &input, 1));
    for (size_t i = 0; i < ud_result_finding_count(result); i++) {
        ud_finding finding = *ud_result_finding(result, i);
        finding.line = finding.line > HEADER_LINES ? finding.line - HEADER_LINES : 0;
        if (strcmp(finding.code, "non-ascii") == 0) {
            finding.help = "write it in ASCII, or use the resource udcompose_user_data, which "
                           "sends such a part in base64";
            tf_report_finding(job, &finding);
        } else if (strcmp(finding.code, "double-encoding") == 0) {
            finding.help = "give the content as plain text, as file() does";
            tf_report_finding(job, &finding);
        }
    }
    ud_result_free(result);
}

/* Each goes as it is: no placeholder is filled, and nothing is cleaned or encoded. */
static void read_parts(struct tf_job *job, const struct tf_value *parts)
{
    if (!tf_is(job, parts, TF_LIST)) {
        tf_add_unknown_parts(job);
        return;
    }
    for (size_t i = 0; i < parts->count; i++) {
        const struct tf_value *part = &parts->items[i];
        tf_add_part(job, parts->row->slot, part);
        tf_accepted(job, part, ud_layout_set_part(job->layout, UD_PART_VERBATIM, "true"));
        if (part->kind != TF_MAP) {
            continue;
        }
        const struct tf_value *type = tf_member(part, "content_type");
        if (is_unset(type)) {
            tf_accepted(job, part, ud_layout_set_part(job->layout, UD_PART_TYPE, DEFAULT_TYPE));
        }
        check_as_sent(job, part, is_unset(type) ? DEFAULT_TYPE : type->text.data);
    }
}

static void write_true(struct tf_job *job, struct tf_buf *out)
{
    (void)job;
    tf_pack_bool(out, true);
}

static void write_content_type(struct tf_job *job, struct tf_buf *out)
{
    (void)job;
    tf_pack_string(out, tf_bytes_of(DEFAULT_TYPE));
}

static tf_bytes data_of(const struct tf_job *job, ud_form form)
{
    tf_bytes data;
    data.data = ud_result_data(job->result, form, &data.size);
    return data.data ? data : tf_bytes_of("");
}

/* The one that was used, which the document's first line has in quotes. */
static void write_boundary(struct tf_job *job, struct tf_buf *out)
{
    const char *quote = strchr(data_of(job, UD_FORM_TEXT).data, '"');
    if (quote) {
        tf_pack_string(out, (tf_bytes){quote + 1, strcspn(quote + 1, "\"")});
    } else {
        tf_pack_null(out);
    }
}

static tf_bytes rendered(const struct tf_job *job)
{
    bool base64 = is_on(tf_member(job->config, "base64_encode"));
    return data_of(job, base64 ? UD_FORM_BASE64 : UD_FORM_TEXT);
}

static void write_rendered(struct tf_job *job, struct tf_buf *out)
{
    tf_pack_string(out, rendered(job));
}

static void write_id(struct tf_job *job, struct tf_buf *out)
{
    tf_bytes text = rendered(job);
    unsigned long sum = crc32_z(0, (const unsigned char *)text.data, text.size);
    tf_pack_string(out, tf_bytes_of(tf_format(job->arena, "%lu", sum)));
}

static const struct tf_attribute part_attributes[] = {
    {"content", TF_TYPE_STRING, TF_REQUIRED, .description = "The part's text, sent as it is."},
    {"content_type", TF_TYPE_STRING, TF_OPTIONAL | TF_COMPUTED, .write = write_content_type,
     .description = "Its MIME type. The default is " DEFAULT_TYPE "."},
    {"filename", TF_TYPE_STRING, TF_OPTIONAL, .description = "Its file name."},
    {"merge_type", TF_TYPE_STRING, TF_OPTIONAL, .description = "Its X-Merge-Type header."},
    {0},
};

static const struct tf_attribute attributes[] = {
    {"target", TF_TYPE_STRING, TF_OPTIONAL, read_target, .flag = "--target",
     .description = "Who reads the document: al2023 if a part is a NodeConfig, else cloud-init."},
    TF_CHECK_ATTRIBUTES,
    {"boundary", TF_TYPE_STRING, TF_OPTIONAL | TF_COMPUTED, tf_read_option, write_boundary,
     .option = UD_OPTION_BOUNDARY, .flag = "--boundary",
     .description = "The MIME boundary. The default is MIMEBOUNDARY."},
    {"gzip", TF_TYPE_BOOL, TF_OPTIONAL | TF_COMPUTED, read_gzip, write_true,
     .option = UD_OPTION_GZIP, .flag = "--gzip",
     .description = "Whether to compress the document. The default is true."},
    {"base64_encode", TF_TYPE_BOOL, TF_OPTIONAL | TF_COMPUTED, .write = write_true,
     .description = "Whether `rendered` is base64. The default is true, and gzip needs it."},
    {"part", .read = read_parts, .slot = UD_SLOT_PRE, .nested = part_attributes,
     .description = "One part of the document, in order."},
    {"rendered", TF_TYPE_STRING, TF_COMPUTED, .write = write_rendered,
     .description = "The user data."},
    {"id", TF_TYPE_STRING, TF_COMPUTED, .write = write_id,
     .description = "The CRC-32 of `rendered`."},
    {0},
};

const struct tf_block tf_cloudinit_config = {
    .name = "udcompose_cloudinit_config",
    .description = "Takes the place of cloudinit_config, and checks each part.",
    .attributes = attributes,
};
