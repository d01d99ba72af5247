/* Where a value that is written into a part of cloud-init would be read as code. */
#ifndef UD_SYSTEMS_CLOUD_INIT_VALUES_CODE_SITES_H
#define UD_SYSTEMS_CLOUD_INIT_VALUES_CODE_SITES_H

#include "systems/cloud_init/pieces.h"

extern const struct ud_language ud_language_jinja;

/* The commands of runcmd and bootcmd, and the scripts and JSON of write_files. */
void ud_find_cloud_config_code(struct ud_cx *cx, struct ud_code_sites *sites,
                               const struct ud_node *map);
/* An archive's entries are parts of their own, and a patch may put its texts anywhere. */
void ud_find_unread_code(struct ud_cx *cx, struct ud_code_sites *sites, const struct ud_node *map);

/* Refuses a placeholder that another item of the list would put in quotes. */
void ud_check_joined_commands(struct ud_cx *cx, const struct ud_node *list);

#endif
