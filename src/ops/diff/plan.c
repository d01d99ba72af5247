/* diff --plan: the change to each resource's user data in a Terraform plan. */
#include "file/file.h"
#include "file/text.h"
#include "ops/diff/compare.h"
#include "ops/line_diff.h"
#include "ops/request.h"
#include "tree/record.h"
#include "unpack/hosts/terraform.h"

struct outcome {
    /* NULL: the node receives the same bytes. */
    const char *state;
    const char *note;
};

/* Writes the diff to `body` and its record to `*fields`, if both sides may be shown. */
static struct outcome compare(struct ud_cx *cx, const struct ud_settings *settings,
                              const struct ud_hosted *hosted, struct ud_buf *body,
                              struct ud_node **fields)
{
    if (hosted->unknown) {
        return (struct outcome){"unknown", "unknown until apply; it may change"};
    }
    if (ud_str_equal(hosted->before->text, hosted->source->text)) {
        return (struct outcome){0};
    }
    if (hosted->sensitive) {
        return (struct outcome){"sensitive", "changes; hidden, as Terraform marks it sensitive"};
    }
    bool was_hash = ud_terraform_is_hash(cx->arena, hosted->before->text);
    if (ud_terraform_is_hash(cx->arena, hosted->source->text) ||
        (was_hash && hosted->source->text.size == 0)) {
        return (struct outcome){"hashed", "changes; the provider keeps only a hash of it"};
    }
    const char *note = NULL;
    if (was_hash) {
        hosted->before->text = UD_STR("");
        note = "state has only a hash of the old user data, so all of the new is shown";
    }
    const struct ud_unpacked *before = ud_unpack(cx, hosted->before, settings);
    const struct ud_unpacked *after = ud_unpack(cx, hosted->source, settings);
    if (!before || !after) {
        return (struct outcome){"unreadable", "changes; it cannot be read"};
    }
    struct ud_comparison comparison = {.cx = cx, .before = before, .after = after};
    if (!ud_compare(&comparison, body)) {
        return (struct outcome){0};
    }
    *fields = comparison.fields;
    return (struct outcome){"changed", note};
}

static void add_change(ud_result *result, const struct ud_settings *settings,
                       const struct ud_hosted *hosted, struct ud_node *changes)
{
    struct ud_arena *arena = &result->arena;
    struct ud_node *fields = ud_map_new(arena);
    struct ud_buf body = {.arena = arena};
    struct outcome outcome = compare(&result->cx, settings, hosted, &body, &fields);
    if (!outcome.state) {
        return;
    }
    ud_buf_printf(&result->report, "=== %s: %s (%s)\n", hosted->address, hosted->attribute,
                  hosted->action);
    ud_write_lines(&result->report, "", ud_str_of(outcome.note));
    ud_buf_add(&result->report, ud_buf_str(&body));
    ud_buf_putc(&result->report, '\n');
    ud_record_set(arena, fields, UD_REC_TEXT("address", hosted->address),
                  UD_REC_TEXT("attribute", hosted->attribute),
                  UD_REC_TEXT("action", hosted->action), UD_REC_TEXT("state", outcome.state));
    ud_list_add(arena, changes, fields);
}

static void diff_plan(ud_result *result, const void *arguments)
{
    const struct ud_request *request = arguments;
    struct ud_arena *arena = &result->arena;
    struct ud_settings settings = ud_settings_apply(result, request->options);
    struct ud_source *file = ud_input_read(&result->cx, request->input);
    if (!file) {
        return;
    }
    file->secret = true;
    file->text = ud_text_decode(arena, file->text);
    struct ud_hosted_list found = {0};
    if (!ud_terraform_plan_changes(&result->cx, file, &found)) {
        return;
    }
    struct ud_node *changes = ud_record_list(arena, result->fields, "changes");
    UD_EACH_AT (const struct ud_hosted *, hosted, found.list) {
        add_change(result, &settings, hosted, changes);
    }
    size_t unchanged = found.list.count - changes->count;
    result->different = changes->count > 0;
    if (found.list.count == 0) {
        ud_buf_puts(&result->report, "no resource in this plan has user data\n");
    } else {
        ud_buf_printf(&result->report,
                      "user data in this plan: %u changed or unknown, %zu unchanged\n",
                      (unsigned)changes->count, unchanged);
    }
    ud_record_set(arena, result->fields, UD_REC_INT("unchanged", unchanged));
}

ud_status ud_diff_plan(ud_result **out, const ud_layout *options, const ud_input *plan)
{
    return ud_result_run(out, diff_plan, &(struct ud_request){options, .input = plan});
}
