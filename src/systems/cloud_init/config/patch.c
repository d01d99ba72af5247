/* A #cloud-config-jsonp part: a JSON patch of the cloud-config merged so far. */
#include "systems/cloud_init/cloud_config.h"
#include "tree/json_patch.h"
#include "tree/placeholder.h"
#include "tree/read.h"

const struct ud_node *ud_jsonp_read(struct ud_cx *cx, const struct ud_part *part)
{
    ud_str text = part->source->text;
    if (part->deferred || (part->placeholders && ud_str_contains(text, UD_PLACEHOLDER_OPEN))) {
        return NULL;
    }
    ud_str json = ud_str_trim_start(text);
    ud_str_take(&json, ud_kind_jsonp.marker);
    struct ud_source *source =
        ud_source_slice(cx->arena, part->source, text.size - json.size, text.size);
    const struct ud_node *operations =
        ud_tree_root(ud_json_read(cx, source, (struct ud_read_options){.dialect = UD_CORE}));
    if (!operations) {
        return NULL;
    }
    if (operations->kind != UD_LIST) {
        ud_error(cx, ud_node_place(operations), UD_CODE("bad-patch"),
                 "a cloud-config patch must be a list of operations");
        ud_help(cx, "put the operations in brackets");
        return NULL;
    }
    /* Tried apart too, since `cx` does not count what the user allows. */
    struct ud_findings counts;
    struct ud_cx trial = ud_cx_quiet(cx, &counts);
    ud_json_patch_check(&trial, operations);
    ud_json_patch_check(cx, operations);
    return counts.errors ? NULL : operations;
}
