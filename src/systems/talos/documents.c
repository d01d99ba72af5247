/* Which document a map is, and whether Talos knows its fields. */
#include "systems/talos/talos.h"

#include "finding/suggest.h"
#include "releases.h"

/* The top of the main document no longer grows; new settings come as new kinds. */
static const struct ud_policy complete = {
    .reader = "Talos", .complete = true, .null_unsets = true, .whole_floats = true};
const struct ud_policy ud_talos_growing = {
    .reader = "Talos", .near = 1, .null_unsets = true, .whole_floats = true};

static const struct ud_field main_document = {
    .key = "a Talos config", .kinds = UD_MAP, .fields = ud_talos_main_fields, .policy = &complete};

bool ud_talos_is_old_boolean(const struct ud_node *node)
{
    return ud_node_is(node, UD_STRING) &&
           ud_str_in(node->text, "y|Y|yes|Yes|YES|on|On|ON|n|N|no|No|NO|off|Off|OFF");
}

void ud_talos_check_boolean(const struct ud_visit *visit)
{
    const struct ud_node *node = visit->node;
    if ((node->kind & (UD_BOOL | UD_NULL)) || ud_talos_is_old_boolean(node) ||
        node->pending == UD_PENDING_BOOL || node->pending == UD_PENDING_ANY) {
        return;
    }
    ud_error(visit->cx, ud_visit_place(visit), UD_CODE("wrong-type"), "%s must be a boolean",
             ud_visit_path(visit));
    if (node->pending) {
        ud_help(visit->cx, "make the placeholder the whole value, and add |bool");
    } else {
        ud_help(visit->cx, "write true or false, without quotes");
    }
}

static bool is_main(const struct ud_node *document)
{
    return !ud_map_get(document, "kind") && !ud_map_get(document, "apiVersion");
}

bool ud_talos_has_kind(const struct ud_node *document, const char *kind)
{
    return ud_str_is(ud_node_text(ud_map_get(document, "kind")), kind);
}

ud_str ud_talos_identity(struct ud_arena *arena, const struct ud_node *document)
{
    static const char *const fields[] = {"apiVersion", "kind", "name"};
    if (is_main(document)) {
        return UD_STR(UD_TALOS_MAIN);
    }
    struct ud_buf identity = {.arena = arena};
    for (size_t i = 0; i < UD_COUNT(fields); i++) {
        const struct ud_node *field = ud_map_get(document, fields[i]);
        if (field && field->pending) {
            return (ud_str){0};
        }
        ud_buf_puts(&identity, ud_text_if(i > 0, "/"));
        if (ud_node_is(field, UD_TALOS_TEXT)) {
            ud_buf_add(&identity, field->text);
        }
    }
    return ud_buf_str(&identity);
}

static const struct ud_field *row_named(const struct ud_field *rows, ud_str key)
{
    for (; rows && rows->key; rows++) {
        if (rows->key[0] == '*' || ud_str_is(key, rows->key)) {
            return rows;
        }
    }
    return NULL;
}

const struct ud_field *ud_talos_document_row(const struct ud_node *document)
{
    if (is_main(document)) {
        return &main_document;
    }
    return row_named(ud_talos_kinds, ud_node_text(ud_map_get(document, "kind")));
}

const struct ud_field *ud_talos_row(const struct ud_field *row, const struct ud_node *key)
{
    if (!row) {
        return NULL;
    }
    return row_named(row->fields, key ? key->text : UD_STR("[]"));
}

bool ud_talos_row_has(const struct ud_field *row, const char *argument)
{
    return row && ud_str_starts(ud_str_of(row->argument), argument);
}

static void report_unknown_kind(struct ud_cx *cx, const struct ud_node *kind)
{
    struct ud_guess guess = {.word = kind->text};
    ud_schema_nearest_row(&guess, ud_talos_kinds);
    bool near = guess.best.data && guess.distance <= ud_talos_growing.near;
    ud_report(cx, ud_error_if(near), ud_node_place(kind), UD_CODE("unknown-kind"),
              "Talos " UD_TALOS_RELEASE " has no document of this kind");
    if (guess.best.data && ud_may_suggest_for(kind)) {
        ud_help(cx, "did you mean \"%s\"?", guess.best.data);
    } else {
        ud_help(cx, "remove it; if your release of Talos has it, allow \"unknown-kind\"");
    }
}

/* For a document with an apiVersion or a kind. False if it is not known which fields the document
 * has. */
static bool check_header(struct ud_cx *cx, const struct ud_node *document)
{
    const struct ud_node *version = ud_map_get(document, "apiVersion");
    const struct ud_node *kind = ud_map_get(document, "kind");
    if (!version) {
        ud_error(cx, ud_node_place(kind), UD_CODE("missing-field"),
                 "this document lacks the field \"apiVersion\"");
        ud_help(cx, "add \"apiVersion: v1alpha1\"");
    } else if (!kind) {
        ud_error(cx, ud_node_place(version), UD_CODE("missing-field"),
                 "this document lacks the field \"kind\"");
        ud_help(cx, "add its kind; the main document has \"version\" in place of both");
    } else if (version->pending || kind->pending) {
        return false;
    } else if (!ud_str_is(version->text, "v1alpha1")) {
        bool newer = ud_str_starts_any(version->text, "v1alpha|v1beta");
        ud_report(cx, ud_error_if(!newer), ud_node_place(version), UD_CODE("unknown-kind"),
                  "Talos " UD_TALOS_RELEASE " has no document with this apiVersion");
        ud_help(cx, "write v1alpha1; a Kubernetes object belongs in cluster.inlineManifests");
    } else if (!ud_talos_document_row(document)) {
        report_unknown_kind(cx, kind);
    } else {
        return true;
    }
    return false;
}

void ud_talos_check_fields(struct ud_cx *cx, const struct ud_node *document)
{
    if (is_main(document) || check_header(cx, document)) {
        ud_schema_check(cx, ud_talos_document_row(document), document, NULL);
    }
}
