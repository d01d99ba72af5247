/* The report of `udcompose templates`. */
#include "compose/compose.h"
#include "compose/templates/inputs.h"
#include "finding/suggest.h"
#include "tree/record.h"
#include "tree/scalar.h"

struct arguments {
    const ud_layout *options;
    const char *name;
};

static const char *summary_of(const struct ud_input_row *row)
{
    while (!row->summary) {
        row--;
    }
    return row->summary;
}

/* One that the table lacks, as a system's own is, says it in its first comment. */
static const char *summary_of_template(struct ud_arena *arena, const struct ud_template *template)
{
    ud_str rest = ud_str_from(template->text, ud_str_find(template->text, 0, "# "));
    ud_str comment = ud_str_slice(rest, strlen("# "), ud_line_end(rest, 0));
    return ud_or(ud_facts_of_template(template->name).summary, ud_cstr(arena, comment));
}

static void add_input(struct ud_arena *arena, struct ud_node *inputs, const struct ud_taken *taken,
                      const struct ud_target *target)
{
    const struct ud_input_row *row = taken->row;
    struct ud_node *input = ud_map_get(inputs, row->name);
    if (!input) {
        input = ud_record(arena, UD_REC_TEXT("summary", summary_of(row)),
                          UD_REC_BOOL("required", taken->required),
                          UD_REC_BOOL("list", row->shape == UD_TEXTS || row->shape == UD_PAIRS),
                          UD_REC_TEXT("default", row->otherwise),
                          UD_REC_NODE("targets", ud_list_new(arena)));
        ud_map_set(arena, inputs, row->name, input);
    }
    ud_list_add(arena, ud_map_get(input, "targets"), ud_cstring_new(arena, target->name));
}

static void add_template(struct ud_arena *arena, struct ud_node *all,
                         const struct ud_template *template, const struct ud_target *target)
{
    struct ud_node *entry = ud_map_get(all, template->name);
    if (!entry) {
        entry = ud_record(arena, UD_REC_TEXT("summary", summary_of_template(arena, template)),
                          UD_REC_NODE("targets", ud_list_new(arena)),
                          UD_REC_NODE("inputs", ud_map_new(arena)));
        ud_map_set(arena, all, template->name, entry);
    }
    ud_list_add(arena, ud_map_get(entry, "targets"), ud_cstring_new(arena, target->name));
    const struct ud_taken_inputs *takes = ud_template_takes(arena, template);
    UD_EACH_AT (const struct ud_taken *, taken, takes->list) {
        if (ud_taken_input(takes, ud_str_of(taken->row->name)) == taken) {
            add_input(arena, ud_map_get(entry, "inputs"), taken, target);
        }
    }
}

static void write_targets(struct ud_buf *out, const struct ud_node *owner)
{
    UD_EACH_VALUE (target, ud_map_get(owner, "targets")) {
        ud_buf_printf(out, "%s%s", ud_text_if(target_index > 0, ", "), target->text.data);
    }
}

static void write_input(struct ud_buf *out, const struct ud_entry *entry, size_t all_targets)
{
    const struct ud_node *input = entry->value;
    const struct ud_node *otherwise = ud_map_get(input, "default");
    ud_buf_printf(out, "  %-16s %s%s", entry->key->text.data,
                  ud_text_if(ud_node_is_true(ud_map_get(input, "list")), "a list: "),
                  ud_map_get(input, "summary")->text.data);
    if (otherwise->kind != UD_NULL) {
        ud_buf_printf(out, " (default %s)", otherwise->text.data);
    } else if (ud_node_is_true(ud_map_get(input, "required"))) {
        ud_buf_puts(out, " (required)");
    }
    if (ud_map_get(input, "targets")->count < all_targets) {
        ud_buf_puts(out, "; only on ");
        write_targets(out, input);
    }
    ud_buf_putc(out, '\n');
}

static void write_template(struct ud_buf *out, const struct ud_entry *entry)
{
    ud_buf_separate(out, "\n");
    ud_buf_printf(out, "%s: %s\n  %-16s ", entry->key->text.data,
                  ud_map_get(entry->value, "summary")->text.data, "(targets)");
    write_targets(out, entry->value);
    ud_buf_putc(out, '\n');
    UD_EACH_ENTRY (input, ud_map_get(entry->value, "inputs")) {
        write_input(out, input, ud_map_get(entry->value, "targets")->count);
    }
    const char *one_of = ud_facts_of_template(entry->key->text.data).one_of;
    if (one_of) {
        ud_buf_printf(out, "  %-16s %s\n", "(required)", ud_word_list(out->arena, one_of));
    }
}

static void list_templates(ud_result *result, const void *untyped)
{
    const struct arguments *arguments = untyped;
    struct ud_arena *arena = &result->arena;
    const struct ud_target *only = ud_settings_apply(result, arguments->options).target;
    struct ud_node *all = ud_map_new(arena);
    ud_str names = ud_str_of(ud_or(arguments->name, ud_template_names(arena, only)));
    for (ud_str name; ud_str_split(&name, &names, '|');) {
        for (const struct ud_target *const *target = ud_targets; *target; target++) {
            const struct ud_template *template = ud_template_offered(*target, name);
            if (template && (!only || only == *target)) {
                add_template(arena, all, template, *target);
            }
        }
    }
    if (arguments->name && all->count == 0) {
        ud_report_unknown_template(&result->cx, only, arguments->name, (struct ud_place){0});
    }
    UD_EACH_ENTRY (entry, all) {
        write_template(&result->report, entry);
    }
    ud_map_set(arena, result->fields, "templates", all);
}

ud_status ud_list_templates(ud_result **out, const ud_layout *options, const char *name)
{
    return ud_result_run(out, list_templates, &(struct arguments){options, name});
}
