/* A part's merge rule, such as list(append)+dict(no_replace,recurse_list)+str(). */
#ifndef UD_SYSTEMS_CLOUD_INIT_CONFIG_MERGE_RULE_H
#define UD_SYSTEMS_CLOUD_INIT_CONFIG_MERGE_RULE_H

#include "systems/cloud_init/cloud_init.h"

#define UD_APPENDING_RULE "list(append)+dict(no_replace,recurse_list)+str()"

enum ud_merge_option {
    /* The rule has a term for this kind. Without one, an earlier value of the kind stays. */
    UD_MERGE_GIVEN = 1 << 0,
    UD_MERGE_APPEND = 1 << 1,
    UD_MERGE_PREPEND = 1 << 2,
    UD_MERGE_REPLACE = 1 << 3,
    UD_MERGE_NO_REPLACE = 1 << 4,
    UD_MERGE_ALLOW_DELETE = 1 << 5,
    UD_MERGE_RECURSE_DICT = 1 << 6,
    UD_MERGE_RECURSE_LIST = 1 << 7,
    UD_MERGE_RECURSE_STR = 1 << 8,
};

struct ud_merge_rule {
    unsigned dict;
    unsigned list;
    unsigned str;
    /* The part gives none, so this is cloud-init's own. */
    bool is_default;
    /* It waits for a value. */
    bool pending;
    /* cloud-init drops the part for it. */
    bool refused;
    /* The entry of the body that cloud-init takes out before merging, if any. */
    const struct ud_entry *entry;
};

/* From `body` (NULL: not known) and then the part's header. Reports what is wrong with it. */
struct ud_merge_rule ud_merge_rule_read(struct ud_cx *cx, const struct ud_part *part,
                                        const struct ud_node *body);

#endif
