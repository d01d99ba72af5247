/* Talos Linux reads one stream of YAML documents: here the first part, patched by the others. */
#include "systems/talos/talos.h"

#include "mime/read.h"
#include "model/boot.h"
#include "tree/read.h"
#include "tree/write.h"

#define ACCEPTS "a machine config, and after it strategic merge patches and JSON patches"

static struct ud_tree *parse(struct ud_cx *cx, struct ud_source *source, bool placeholders)
{
    return ud_data_read(cx, source, (struct ud_read_options){.placeholders = placeholders});
}

const struct ud_part_kind ud_kind_talos = {
    .type = "application/yaml",
    .name = "a Talos config or patch",
    .file = "machine-config.yaml",
    .parse = parse,
};

const struct ud_part_kind ud_kind_json_patch = {
    .type = "application/json-patch+json",
    .name = "a JSON patch",
    .file = "patch.json",
    .parse = parse,
};

/* From the first line that is no comment or document marker. */
static ud_str content_of(ud_str text)
{
    ud_str rest = text;
    for (ud_str line; ud_str_next_line(&line, &rest); text = rest) {
        line = ud_str_trim(line);
        if (line.size > 0 && line.data[0] != '#' && !ud_str_starts(line, "---")) {
            return ud_str_trim_start(text);
        }
    }
    return UD_STR("");
}

static const struct ud_part_kind *kind_of(ud_str text)
{
    ud_str content = content_of(text);
    bool item = ud_str_starts(content, "-") && ud_is_space(ud_str_at(content, 1));
    return item || ud_str_starts(content, "[") ? &ud_kind_json_patch : &ud_kind_talos;
}

static bool is_talos_line(ud_str line)
{
    line = ud_str_trim_end(ud_str_before(line, '#'));
    return ud_str_starts(line, "machine:") ||
           ud_str_in(line, "version: v1alpha1|apiVersion: v1alpha1");
}

static bool patches_talos(ud_str patch)
{
    return ud_str_mentions(patch, "/machine|/cluster") && ud_str_contains(patch, "path") &&
           ud_str_contains(patch, "op");
}

static int recognise(struct ud_cx *cx, struct ud_part *part)
{
    (void)cx;
    if (part->kind == &ud_kind_talos || part->kind == &ud_kind_json_patch) {
        return UD_SIGN_SURE;
    }
    if (!ud_kind_is_open(part->kind)) {
        return UD_SIGN_NONE;
    }
    ud_str content = content_of(part->source->text);
    if (kind_of(content) == &ud_kind_json_patch) {
        return patches_talos(content) ? UD_SIGN_GOOD : UD_SIGN_NONE;
    }
    if (ud_str_starts(content, "{")) {
        return ud_str_contains(content, "\"machine\"") ? UD_SIGN_GOOD : UD_SIGN_NONE;
    }
    for (ud_str line, rest = content; ud_str_next_line(&line, &rest);) {
        if (is_talos_line(line)) {
            return UD_SIGN_STRONG;
        }
    }
    /* A Kubernetes object that lacks its first lines has "cluster" under "spec". */
    return ud_str_starts(content, "cluster:") ? UD_SIGN_FAINT : UD_SIGN_NONE;
}

static void check_part(struct ud_cx *cx, const struct ud_document *document, struct ud_part *part)
{
    if (ud_mime_starts(cx->arena, part->source->text)) {
        ud_fatal(cx, ud_at(part->source, 0), UD_CODE("unsupported-part"),
                 "this is a MIME document, which talos cannot run");
        ud_help(cx, "talos accepts " ACCEPTS);
    } else {
        ud_check_talos_part(cx, document, part);
    }
}

static void frame(struct ud_cx *cx, struct ud_document *document, struct ud_buf *out)
{
    const struct ud_node *documents = document->merged;
    /* A plan frames only to learn the least size, and a merge that waits for a value has none. */
    if (!documents && !cx->findings->filling) {
        return;
    }
    if (!documents) {
        ud_fatal(cx, document->at, UD_CODE("syntax"),
                 "the parts cannot be merged, as one of them cannot be read");
        ud_help(cx, "run without --allow to see where");
        return;
    }
    for (size_t i = 0; i < documents->count; i++) {
        ud_buf_puts(out, ud_text_if(i > 0, "---\n"));
        ud_yaml_write(out, documents->entries[i].value);
    }
}

static void add_steps(struct ud_boot *boot)
{
    ud_boot_step(boot, "machine-config",
                 "Talos applies one machine config: a base, then its patches");
    ud_boot_add_launched(boot, boot->target->kinds);
    ud_boot_step(boot, "kubelet", "the kubelet starts");
}

const struct ud_target ud_target_talos = {
    .name = "talos",
    .words = "siderolabs/|kubelet:|install:|sysctls:|nodeLabels:|registries:|interfaces:",
    .families = "talos",
    .kinds = UD_KINDS(&ud_kind_talos, &ud_kind_json_patch),
    .accepts = ACCEPTS,
    .kind_of = kind_of,
    .gzip = UD_GZIP_WHOLE,
    .limit = UD_EC2_LIMIT,
    .sensitive = true,
    .recognise = recognise,
    .check_part = check_part,
    .check_document = ud_check_talos_parts,
    .frame = frame,
    .boot = add_steps,
};
