/* What a target that cloud-init boots takes from this folder. */
#ifndef UD_SYSTEMS_CLOUD_INIT_CLOUD_INIT_H
#define UD_SYSTEMS_CLOUD_INIT_CLOUD_INIT_H

#include "model/boot.h"
#include "model/finished.h"

extern const struct ud_part_kind ud_kind_cloud_config;
extern const struct ud_part_kind ud_kind_script;
extern const struct ud_part_kind ud_kind_per_once;
extern const struct ud_part_kind ud_kind_per_boot;
extern const struct ud_part_kind ud_kind_per_instance;
extern const struct ud_part_kind ud_kind_boothook;
extern const struct ud_part_kind ud_kind_jinja;
extern const struct ud_part_kind ud_kind_archive;
extern const struct ud_part_kind ud_kind_jsonp;
extern const struct ud_part_kind ud_kind_include;
extern const struct ud_part_kind ud_kind_include_once;
extern const struct ud_part_kind ud_kind_handler;

/* With ud_kind_unknown, as a part handler can take any type. */
#define UD_CLOUD_INIT_KINDS                                                                        \
    &ud_kind_plain, &ud_kind_unknown, &ud_kind_cloud_config, &ud_kind_script, &ud_kind_per_once,   \
        &ud_kind_per_boot, &ud_kind_per_instance, &ud_kind_boothook, &ud_kind_jinja,               \
        &ud_kind_archive, &ud_kind_jsonp, &ud_kind_include, &ud_kind_include_once,                 \
        &ud_kind_handler

extern const struct ud_part_kind *const ud_cloud_init_kinds[];

static inline bool ud_is_include(const struct ud_part_kind *kind)
{
    return kind == &ud_kind_include || kind == &ud_kind_include_once;
}

/* Whether cloud-init does something with the part. */
static inline bool ud_is_for_cloud_init(const struct ud_part *part)
{
    return !ud_kind_is_open(part->kind) && ud_kind_in(part->kind, ud_cloud_init_kinds);
}

/* An image's own build of cloud-init. */
struct ud_image {
    const char *name;
    /* The release that it is built from: 2202 for 22.2. */
    unsigned release;
    /* The modules of image.c that it does not run, as "a|b|c". */
    const char *modules_off;
    /* It hands each script to a shell, so one without a #! line starts too. */
    bool scripts_need_no_shebang;
    /* The top-level keys that it adds, as "a|b|c". */
    const char *own_keys;
};

/* The list under a key of a cloud-config, such as write_files; else NULL. */
static inline const struct ud_node *ud_cloud_list(const struct ud_node *config, const char *key)
{
    return ud_node_if(ud_map_get(config, key), UD_LIST);
}

/* Every rule for one parsed part. `image` is NULL for a stock cloud-init. */
void ud_cloud_init_check_part(struct ud_cx *cx, const struct ud_document *document,
                              struct ud_part *part, const struct ud_image *image);
/* The rules across parts, but for those that follow what scripts do. */
void ud_cloud_init_check_parts(struct ud_cx *cx, const struct ud_document *document);
/* The keys and parts that the image never reads. */
void ud_cloud_init_check_image(struct ud_cx *cx, const struct ud_document *document,
                               const struct ud_image *image);

extern const struct ud_merge ud_cloud_config_merge;

/* The members of ud_cloud_init_reader, for a target that adds a reader of its own. */
#define UD_SECOND_BASE64 "nodeadm, and cloud-init from 23.3 on EC2,"
extern const struct ud_mime_reader ud_cloud_init_reader;
void ud_cloud_init_read_back(struct ud_unpacked *data);
void ud_cloud_init_check_start(struct ud_cx *cx, const struct ud_unpacked *data, bool only_warn);
void ud_cloud_init_check_form(struct ud_cx *cx, const struct ud_unpacked *data);
bool ud_cloud_init_check_packing(struct ud_cx *cx, const struct ud_unpacked *data, size_t index);
/* For a part that is not ASCII, and reaches cloud-init raw inside MIME. The caller gives the help.
 */
void ud_report_non_ascii(struct ud_cx *cx, const struct ud_part *part);

void ud_cloud_init_boot(struct ud_boot *boot);
/* For an image without an agent, where a script starts the kubelet: one that `recognise` knows. */
void ud_scripted_node_boot(struct ud_boot *boot);

/* The members that the targets of such images have in common. */
#define UD_SCRIPTED_NODE                                                                           \
    .kinds = ud_cloud_init_kinds,                                                                  \
    .accepts = "scripts, cloud-config and cloud-init's other types; it has no nodeadm, so give "   \
               "the kubelet's settings in bootstrap_args",                                         \
    .mime = &ud_cloud_init_reader, .gzip = UD_GZIP_WHOLE | UD_GZIP_PARTS,                          \
    .inputs = UD_INPUT_CLUSTER | UD_INPUT_BOOTSTRAP_ARGS, .merges = {&ud_cloud_config_merge},      \
    .boot = ud_scripted_node_boot

#endif
