/* Any machine that cloud-init boots. */
#include "systems/cloud_init/scripts/deeds.h"

static void check_part(struct ud_cx *cx, const struct ud_document *document, struct ud_part *part)
{
    ud_cloud_init_check_part(cx, document, part, NULL);
}

const struct ud_target ud_target_cloud_init = {
    .name = "cloud-init",
    .families = "ubuntu",
    .role = UD_ROLE_PLAIN,
    .kinds = ud_cloud_init_kinds,
    .accepts = "scripts, cloud-config and cloud-init's other types; a NodeConfig needs al2023",
    .mime = &ud_cloud_init_reader,
    .gzip = UD_GZIP_WHOLE | UD_GZIP_PARTS,
    .merges = {&ud_cloud_config_merge},
    .check_part = check_part,
    .check_parts = ud_cloud_init_check_stock_parts,
    .boot = ud_cloud_init_boot,
};
