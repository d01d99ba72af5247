#include "unpack/hosts/host.h"

#include "base/gzip.h"
#include "file/file.h"
#include "file/system.h"
#include "file/text.h"
#include "launchers/launchers.h"

// clang-format off
const struct ud_host *const ud_hosts[] = {
    &ud_host_terraform_plan,
    &ud_host_terraform_source,
    &ud_host_terraform_output,
    &ud_host_terraform_template,
    &ud_host_eksctl,
    &ud_host_kubernetes,
    &ud_host_cloudformation,
    /* After --query these can have any shape. */
    &ud_host_aws_text,
    &ud_host_aws_json,
    &ud_host_aws_yaml,
    NULL,
};
// clang-format on

const struct ud_host *ud_host_of(struct ud_cx *cx, const char *path, ud_str text)
{
    if (ud_is_gzip(text)) {
        return NULL;
    }
    for (size_t i = 0; ud_hosts[i]; i++) {
        if (ud_str_ends_any(ud_str_of(path), ud_hosts[i]->endings)) {
            return ud_hosts[i];
        }
    }
    for (size_t i = 0; ud_hosts[i]; i++) {
        if (ud_hosts[i]->recognise(cx, text)) {
            return ud_hosts[i];
        }
    }
    return NULL;
}

const struct ud_host *ud_host_in_folder(struct ud_cx *cx, const struct ud_source *file,
                                        bool has_words)
{
    for (size_t i = 0; ud_hosts[i]; i++) {
        if (ud_str_ends_any(ud_str_of(file->name), ud_hosts[i]->endings)) {
            return ud_str_mentions(file->text, ud_hosts[i]->words) ? ud_hosts[i] : NULL;
        }
    }
    for (size_t i = 0; has_words && ud_hosts[i]; i++) {
        const struct ud_host *host = ud_hosts[i];
        if (ud_str_mentions(file->text, host->words) && host->recognise(cx, file->text)) {
            return host;
        }
    }
    return NULL;
}

void ud_launch_by_node_group(struct ud_hosted *hosted, ud_str ami_type,
                             const struct ud_node *version)
{
    hosted->launcher = &ud_via_eks_managed;
    hosted->target = ud_target_of_family(ami_type);
    hosted->kubernetes = version;
}

static bool lies_in(struct ud_arena *arena, const char *path, const char *folder)
{
    const char *real = ud_system_real_path(arena, path);
    const char *root = ud_system_real_path(arena, folder);
    if (!real || !root || !ud_str_starts(ud_str_of(real), root)) {
        return false;
    }
    size_t size = strlen(root);
    return ud_system_is_separator(real[size]) || ud_system_is_separator(root[size - 1]);
}

struct ud_source *ud_host_read_beside(struct ud_cx *cx, struct ud_hosted_list *found,
                                      const char *relative)
{
    const char *path = ud_path_beside(cx->arena, found->path, relative);
    struct ud_file_id id;
    if (!found->path || !ud_system_file_id(&id, path) ||
        (found->folder && !lies_in(cx->arena, path, found->folder))) {
        return NULL;
    }
    struct ud_source *file = ud_file_read(ud_quiet(cx), path, (struct ud_place){0});
    if (file) {
        file->text = ud_text_decode(cx->arena, file->text);
        file->secret = true;
        UD_PUSH(cx->arena, found->used, id);
    }
    return file;
}
