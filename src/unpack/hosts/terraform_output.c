/* What `terraform output` prints: one value or all of them, as HCL or as JSON. */
#include "base/base64.h"
#include "base/utf8.h"
#include "mime/sniff.h"
#include "tree/read.h"
#include "tree/scalar.h"
#include "unpack/hosts/objects.h"
#include "unpack/hosts/terraform.h"

static enum ud_look look_of_decoded(struct ud_cx *cx, ud_str base64)
{
    ud_str text;
    if (!ud_base64_decode(&text, cx->arena, base64)) {
        return UD_LOOKS_UNMARKED;
    }
    return ud_hosted_look(cx, &(struct ud_hosted){.source = ud_source_new(cx->arena, "", text)});
}

/* `name` is the output's, and `path` leads to the text from there. */
static void add_output(struct ud_cx *cx, struct ud_hosted_list *found, struct ud_hosted hosted,
                       const char *name, const char *path)
{
    bool named = ud_naming_of(cx->arena, ud_str_of(path)) != UD_NAMES_OTHER;
    enum ud_look look = ud_hosted_look(cx, &hosted);
    if (ud_is_base64_of_data(cx->arena, hosted.source->text)) {
        look = named ? UD_LOOKS_CERTAIN : look_of_decoded(cx, hosted.source->text);
    }
    if (hosted.sensitive) {
        /* The keys of a sensitive map are secret too. */
        hosted.address = ud_format(cx->arena, "output.%s", name);
    } else if (*name) {
        hosted.name = name;
        hosted.address = ud_format(cx->arena, "output.%s", path);
    }
    if (!*path || look >= (named ? UD_LOOKS_POSSIBLE : UD_LOOKS_CERTAIN)) {
        UD_PUSH(cx->arena, found->list, hosted);
    }
}

static void search_json(struct ud_cx *cx, struct ud_hosted_list *found, struct ud_hosted hosted,
                        const struct ud_node *value, const char *path)
{
    if (ud_node_is(value, UD_STRING)) {
        hosted.at = ud_node_place(value);
        hosted.source = ud_node_source(cx->arena, value);
        add_output(cx, found, hosted, hosted.name, path);
    }
    UD_EACH_ENTRY (entry, value) {
        search_json(cx, found, hosted, entry->value,
                    ud_entry_path(cx->arena, path, entry, entry_index));
    }
}

/* `file` starts with a brace, so it is a map or does not parse. */
static bool find_in_json(struct ud_cx *cx, struct ud_source *file, struct ud_hosted_list *found)
{
    const struct ud_node *root = ud_tree_root(ud_json_read(cx, file, (struct ud_read_options){0}));
    UD_EACH_ENTRY (entry, root) {
        const struct ud_node *output = entry->value;
        struct ud_hosted hosted = {.name = ud_visible(cx->arena, entry->key->text),
                                   .sensitive = ud_node_is_true(ud_map_get(output, "sensitive"))};
        search_json(cx, found, hosted, ud_map_get(output, "value"), hosted.name);
    }
    return root != NULL;
}

static bool find(struct ud_cx *cx, struct ud_source *file, struct ud_hosted_list *found)
{
    if (ud_str_starts(ud_str_trim_start(file->text), "{")) {
        return find_in_json(cx, file, found);
    }
    struct ud_hcl hcl = {.cx = cx, .source = file, .printed = true};
    if (!ud_hcl_read(&hcl)) {
        return false;
    }
    UD_EACH_AT (struct ud_hcl_text *, text, hcl.texts) {
        struct ud_hosted hosted = {.at = ud_at(file, text->start)};
        if (!text->quoted && text->pieces.list.count > 0) {
            /* Terraform adds a line break before the closing word. */
            ud_str *last = &text->pieces.list.items[text->pieces.list.count - 1].text;
            last->size -= ud_str_ends(*last, "\n");
        }
        if (!ud_pieces_render(cx, &text->pieces, &hosted, &(size_t){0})) {
            return false;
        }
        const char *path = ud_hcl_path(cx->arena, text->entry, NULL);
        hosted.pending = false;
        add_output(cx, found, hosted, ud_visible(cx->arena, ud_hcl_block_of(text->entry)->key),
                   path);
    }
    return true;
}

static bool is_assignment(ud_str line, ud_str *name, ud_str *value)
{
    size_t at = ud_skip_set(line, 0, UD_HCL_NAME_LETTERS);
    *name = ud_str_slice(line, 0, at);
    *value = ud_str_trim(ud_str_from(line, at + strlen(" = ")));
    return at > 0 && ud_str_starts(ud_str_from(line, at), " = ");
}

static bool recognise(struct ud_cx *cx, ud_str text)
{
    enum { HEAD = 512 };
    ud_str head = ud_str_trim_start(ud_str_slice(text, 0, HEAD));
    if (ud_str_starts(head, "{")) {
        ud_str inner = ud_str_after(ud_str_from(head, 1), '{');
        return ud_str_starts(ud_str_trim_start(inner), "\"sensitive\"");
    }
    ud_str whole = ud_str_trim(text);
    if (ud_str_starts(whole, "\"") && ud_str_ends(whole, "\"")) {
        /* One value with -json, which HCL spells alike. */
        return ud_str_contains(whole, "\\n") && !ud_str_contains(whole, "\n");
    }
    ud_str name;
    ud_str value;
    /* A list of outputs is much like TOML, until a value shows otherwise. */
    for (ud_str line; is_assignment(head, &name, &value) && ud_str_next_line(&line, &text);) {
        if (ud_str_starts(line, "[")) {
            return false;
        }
        if (ud_str_ends_any(ud_str_trim_end(line), " = <<EOT| = <<-EOT") ||
            (is_assignment(line, &name, &value) &&
             (ud_str_is(value, "<sensitive>") ||
              ud_naming_of(cx->arena, name) != UD_NAMES_OTHER))) {
            return true;
        }
    }
    return ud_str_starts(head, "<<EOT");
}

const struct ud_host ud_host_terraform_output = {
    .name = "Terraform output", .recognise = recognise, .find = find};
