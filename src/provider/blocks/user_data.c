/* resource "udcompose_user_data": the inputs and outputs of the module in terraform/. */
#include "blocks/block.h"

enum { LONGEST_GROUP_NAME = 255 };

static const struct {
    const char *start;
    const char *target; /* NULL: the default */
} ami_types[] = {
    {"AL2023_", "al2023"},   {"AL2_", "al2"},  {"BOTTLEROCKET_", "bottlerocket"},
    {"WINDOWS_", "windows"}, {"CUSTOM", NULL},
};

/* NULL if it is unknown, and after an error. */
static const char *target_of_ami(struct tf_job *job, const struct tf_value *ami_type)
{
    const char *text = tf_text(job, ami_type);
    if (!text) {
        return ami_type->waits ? NULL : ud_default_target_name();
    }
    for (size_t i = 0; i < TF_COUNT(ami_types); i++) {
        if (tf_starts(text, ami_types[i].start)) {
            return ami_types[i].target ? ami_types[i].target : ud_default_target_name();
        }
    }
    tf_refuse(job, ami_type, "this is not an AMI type of EKS",
              "one starts with AL2023_, AL2_, BOTTLEROCKET_ or WINDOWS_, or is CUSTOM; for another "
              "system, set target");
    return NULL;
}

static void read_target(struct tf_job *job, const struct tf_value *value)
{
    tf_set_target(job, value, target_of_ami(job, tf_member(job->config, "ami_type")));
}

static void read_values(struct tf_job *job, const struct tf_value *value)
{
    tf_add_values(job, job->values, value);
}

/* With NULL, for a group that is not known, any value may be the group's own. */
static void read_group_values(struct tf_job *job, const struct tf_value *map)
{
    ud_values *values;
    tf_need_memory(ud_values_new(&values));
    if (map) {
        tf_add_values(job, values, map);
    } else {
        tf_need_memory(ud_values_set_unknown(values, NULL));
    }
    tf_need_memory(ud_layout_set_group_values(job->layout, values));
    ud_values_free(values);
}

static const struct tf_attribute group_keys[] = {
    {"values", .read = read_group_values},
    {"cloudinit_pre_nodeadm", .read = tf_read_parts, .slot = UD_SLOT_PRE},
    {"cloudinit_post_nodeadm", .read = tf_read_parts, .slot = UD_SLOT_POST},
    {"pre", .read = tf_read_parts, .slot = UD_SLOT_PRE},
    {"node_config", .read = tf_read_parts, .slot = UD_SLOT_NODE_CONFIG},
    {"post", .read = tf_read_parts, .slot = UD_SLOT_POST},
    {0},
};

static void read_group(struct tf_job *job, const struct tf_value *group)
{
    const char *name = group->key.data;
    if (group->key.size > LONGEST_GROUP_NAME || strlen(name) != group->key.size) {
        tf_refuse(job, group, "a group's name has a NUL, or is over the limit of 255 bytes",
                  "rename it");
        return;
    }
    if (!tf_accepted(job, group, ud_layout_add_group(job->layout, name, NULL, 0))) {
        return;
    }
    if (tf_is(job, group, TF_MAP)) {
        tf_find_rows(group, group_keys);
        for (size_t i = 0; i < group->count; i++) {
            const struct tf_value *member = &group->items[i];
            if (member->row) {
                member->row->read(job, member);
            } else {
                tf_refuse_key(job, member, group_keys);
            }
        }
    } else if (group->kind != TF_NULL) {
        read_group_values(job, NULL);
        tf_add_unknown_parts(job);
    }
}

/* The library takes the parts after a group for its own, so this is the last input. */
static void read_groups(struct tf_job *job, const struct tf_value *groups)
{
    if (tf_is(job, groups, TF_MAP) && groups->count > 0) {
        job->of_groups = tf_alloc(job->arena, groups->count * sizeof *job->of_groups);
        for (size_t i = 0; i < groups->count; i++) {
            job->of_groups[i] = job->shared;
            job->count = &job->of_groups[i];
            read_group(job, &groups->items[i]);
        }
    } else if (groups->kind != TF_NULL) {
        /* The shared parts are judged for a group of which nothing is known. */
        tf_hold_back(job);
        tf_accepted(job, groups, ud_layout_add_group(job->layout, "any", NULL, 0));
        read_group_values(job, NULL);
    }
}

/* With groups, an output is a map by group. */
static void write_each(struct tf_job *job, struct tf_buf *out, const char *type, tf_writer *write)
{
    const struct tf_value *groups = tf_member(job->config, "groups");
    if (groups->kind == TF_UNKNOWN) {
        tf_pack_any_unknown(out);
    } else if (groups->kind == TF_NULL) {
        tf_pack_dynamic(out, type);
        write(job, out);
    } else {
        tf_pack_dynamic(out, tf_format(job->arena, "[\"map\",%s]", type));
        tf_pack_map(out, groups->count);
        for (size_t i = 0; i < groups->count; i++) {
            ud_result_select_group(job->result, i);
            job->count = &job->of_groups[i];
            tf_pack_string(out, groups->items[i].key);
            write(job, out);
        }
    }
}

static void pack_form(const struct tf_job *job, struct tf_buf *out, ud_form form)
{
    tf_bytes data;
    data.data = ud_result_data(job->result, form, &data.size);
    if (data.data) {
        tf_pack_string(out, data);
    } else {
        tf_pack_unknown(out);
    }
}

static void pack_base64(struct tf_job *job, struct tf_buf *out)
{
    pack_form(job, out, UD_FORM_BASE64);
}

static void pack_text(struct tf_job *job, struct tf_buf *out)
{
    pack_form(job, out, UD_FORM_TEXT);
}

static void pack_count(struct tf_job *job, struct tf_buf *out)
{
    if (job->count->unknown) {
        tf_pack_unknown(out);
    } else {
        tf_pack_count(out, job->count->parts);
    }
}

static void write_user_data(struct tf_job *job, struct tf_buf *out)
{
    write_each(job, out, TF_TYPE_STRING, pack_base64);
}

static void write_rendered(struct tf_job *job, struct tf_buf *out)
{
    write_each(job, out, TF_TYPE_STRING, pack_text);
}

static void write_part_count(struct tf_job *job, struct tf_buf *out)
{
    write_each(job, out, TF_TYPE_NUMBER, pack_count);
}

#define PARTS_TYPE                                                                                 \
    "[\"list\",[\"object\",{\"content\":\"string\",\"content_type\":\"string\","                   \
    "\"filename\":\"string\",\"merge_type\":\"string\"}]]"

static const struct {
    const char *key;
    const char *(*of)(const ud_result *result, size_t index);
} part_outputs[] = {
    {"content", ud_result_part_text},
    {"content_type", ud_result_part_type},
    {"filename", ud_result_part_name},
    {"merge_type", ud_result_part_merge_type},
};

/* Until the whole document is known, the library's parts may have holes, or stand in for others. */
static void pack_part(const struct tf_job *job, struct tf_buf *out, size_t index)
{
    bool known = ud_result_data(job->result, UD_FORM_TEXT, NULL) != NULL;
    tf_pack_map(out, TF_COUNT(part_outputs));
    for (size_t i = 0; i < TF_COUNT(part_outputs); i++) {
        tf_bytes text = {part_outputs[i].of(job->result, index), 0};
        tf_pack_string(out, tf_bytes_of(part_outputs[i].key));
        if (!known) {
            tf_pack_any_unknown(out);
        } else if (!text.data) {
            tf_pack_null(out);
        } else {
            text.size = i == 0 ? ud_result_part_size(job->result, index) : strlen(text.data);
            tf_pack_string(out, text);
        }
    }
}

static void write_parts(struct tf_job *job, struct tf_buf *out)
{
    enum tf_kind groups = tf_member(job->config, "groups")->kind;
    if (groups == TF_MAP) {
        tf_pack_list(out, 0);
    } else if (groups == TF_UNKNOWN || job->shared.unknown) {
        tf_pack_unknown(out);
    } else {
        tf_pack_list(out, job->shared.parts);
        for (size_t i = 0; i < job->shared.parts; i++) {
            pack_part(job, out, i);
        }
    }
}

static void pack_text_member(struct tf_buf *out, const char *name, const char *text)
{
    tf_pack_string(out, tf_bytes_of(name));
    if (text) {
        tf_pack_string(out, tf_bytes_of(text));
    } else {
        tf_pack_unknown(out);
    }
}

static bool counts_are_known(const struct tf_job *job)
{
    const struct tf_value *groups = tf_member(job->config, "groups");
    bool known = job->result && groups->kind != TF_UNKNOWN && !job->shared.unknown;
    for (size_t i = 0; job->of_groups && i < groups->count; i++) {
        known &= !job->of_groups[i].unknown;
    }
    return known && !job->has_unknown_part;
}

static void write_objects(struct tf_job *job, struct tf_buf *out)
{
    if (!counts_are_known(job)) {
        tf_pack_unknown(out);
        return;
    }
    tf_pack_map(out, ud_result_object_count(job->result));
    for (size_t i = 0; i < ud_result_object_count(job->result); i++) {
        const ud_object *object = ud_result_object(job->result, i);
        tf_pack_string(out, tf_bytes_of(object->name));
        tf_pack_map(out, 3);
        pack_text_member(out, "bucket", object->bucket);
        pack_text_member(out, "content_base64", object->base64);
        pack_text_member(out, "key", object->key);
    }
}

#define OBJECTS_TYPE                                                                               \
    "[\"map\",[\"object\",{\"bucket\":\"string\",\"content_base64\":\"string\",\"key\":"           \
    "\"string\"}]]"

/* The target comes first, since others are read by it, and parts in the document's order. */
static const struct tf_attribute attributes[] = {
    {"ami_type", TF_TYPE_STRING, TF_OPTIONAL,
     .description = "An EKS AMI type, such as AL2023_x86_64_STANDARD. It picks the target."},
    {"target", TF_TYPE_STRING, TF_OPTIONAL, read_target, .flag = "--target",
     .description = "Who reads the document. It wins over ami_type; without either it is al2023."},
    TF_CHECK_ATTRIBUTES,
    {"boundary", TF_TYPE_STRING, TF_OPTIONAL, tf_read_option, .option = UD_OPTION_BOUNDARY,
     .flag = "--boundary", .description = "The MIME boundary."},
    {"max_size", TF_TYPE_NUMBER, TF_OPTIONAL, tf_read_size_option, .option = UD_OPTION_MAX_SIZE,
     .flag = "--max-size",
     .description = "The size limit in bytes, in place of the target's. 0 is none."},
    {"gzip", TF_TYPE_STRING, TF_OPTIONAL, tf_read_size_option, .option = UD_OPTION_GZIP,
     .flag = "--gzip", .description = "false, true (whole), \"whole\", \"parts\" or \"auto\"."},
    {"values", TF_TYPE_DYNAMIC, TF_OPTIONAL, read_values,
     .description = "A map of what the placeholders stand for. Any of it may be unknown at plan."},

    {"enable_bootstrap_user_data", TF_TYPE_BOOL, TF_OPTIONAL, tf_read_enable_bootstrap,
     .flag = "<cluster>", .description = "Whether to add the part that joins the cluster."},
    {"cluster_name", TF_TYPE_STRING, TF_OPTIONAL, tf_read_cluster_input,
     .option = UD_OPTION_CLUSTER_NAME, .flag = "--cluster-name",
     .description = "The cluster's name."},
    {"cluster_endpoint", TF_TYPE_STRING, TF_OPTIONAL, tf_read_cluster_input,
     .option = UD_OPTION_CLUSTER_ENDPOINT, .flag = "--cluster-endpoint",
     .description = "The URL of its API server."},
    {"cluster_auth_base64", TF_TYPE_STRING, TF_OPTIONAL, tf_read_cluster_input,
     .option = UD_OPTION_CLUSTER_CA, .flag = "--cluster-ca",
     .description = "Its certificate authority, in base64."},
    {"cluster_service_cidr", TF_TYPE_STRING, TF_OPTIONAL, tf_read_cluster_input,
     .option = UD_OPTION_CLUSTER_CIDR, .flag = "--cluster-cidr",
     .description = "Its service CIDR, IPv4 or IPv6."},

    {"cloudinit_pre_nodeadm", TF_TYPE_DYNAMIC, TF_OPTIONAL, tf_read_parts, .slot = UD_SLOT_PRE,
     .description = "A list of the parts before the generated one. Each has content, or a "
                    "ready-made template with its inputs in `with`."},
    {"pre_bootstrap_user_data", TF_TYPE_DYNAMIC, TF_OPTIONAL, tf_read_fragments,
     .slot = UD_SLOT_PRE,
     .description = "A script (AL2, OKE), PowerShell (Windows) or TOML (Bottlerocket) before the "
                    "bootstrap."},
    {"bootstrap_extra_args", TF_TYPE_DYNAMIC, TF_OPTIONAL, tf_read_extra_args, .slot = UD_SLOT_POST,
     .flag = "--bootstrap-arg",
     .description = "Arguments of the bootstrap, as a list or as a string that is split at "
                    "unquoted spaces. On Bottlerocket, TOML."},
    {"cloudinit_post_nodeadm", TF_TYPE_DYNAMIC, TF_OPTIONAL, tf_read_parts, .slot = UD_SLOT_POST,
     .description = "A list of the parts after the generated one. On AL2023 their scripts still "
                    "run before the kubelet starts."},
    {"post_bootstrap_user_data", TF_TYPE_DYNAMIC, TF_OPTIONAL, tf_read_fragments,
     .slot = UD_SLOT_POST, .description = "As pre_bootstrap_user_data, after the bootstrap."},
    {"groups", TF_TYPE_DYNAMIC, TF_OPTIONAL, read_groups,
     .description = "A map with one document for each key. A group may have values, which win "
                    "over the shared ones, and the two lists of parts."},

    {"user_data", TF_TYPE_DYNAMIC, TF_COMPUTED | TF_SENSITIVE, .write = write_user_data,
     .description = "The user data in base64, ready for a launch template. With groups, a map."},
    {"rendered", TF_TYPE_DYNAMIC, TF_COMPUTED | TF_SENSITIVE, .write = write_rendered,
     .description = "The document as text, before compression. With groups, a map."},
    {"parts", PARTS_TYPE, TF_COMPUTED | TF_SENSITIVE, .write = write_parts,
     .description = "The filled parts, as a list for terraform-aws-eks. Empty with groups."},
    {"objects", OBJECTS_TYPE, TF_COMPUTED | TF_SENSITIVE, .write = write_objects,
     .description = "The offloaded scripts, for aws_s3_object. Its keys are known at plan."},
    {"part_count", TF_TYPE_DYNAMIC, TF_COMPUTED, .write = write_part_count,
     .description = "The number of parts, known at plan whenever the lists' lengths are. With "
                    "groups, a map."},
    {0},
};

const struct tf_block tf_user_data = {
    .name = "udcompose_user_data",
    .description = "Composes user data, and checks at plan all of it that is known. It creates "
                   "nothing outside the state.",
    .managed = true,
    .version = 1,
    .attributes = attributes,
};
