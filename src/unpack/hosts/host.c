#include "unpack/hosts/host.h"

#include "base/gzip.h"
#include "base/sha256.h"
#include "file/file.h"
#include "file/system.h"
#include "file/text.h"
#include "tree/placeholder.h"

enum { LONGEST_NAME = 48 };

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

static bool has_ending(const struct ud_host *host, const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && host->endings && ud_str_in(ud_str_of(dot), host->endings);
}

const struct ud_host *ud_host_of(struct ud_cx *cx, const char *path, ud_str text)
{
    if (ud_is_gzip(text)) {
        return NULL;
    }
    for (size_t i = 0; ud_hosts[i]; i++) {
        if (has_ending(ud_hosts[i], path)) {
            return ud_hosts[i];
        }
    }
    for (size_t i = 0; ud_hosts[i]; i++) {
        if (ud_hosts[i]->recognise && ud_hosts[i]->recognise(cx, text)) {
            return ud_hosts[i];
        }
    }
    return NULL;
}

const struct ud_host *ud_host_in_folder(struct ud_cx *cx, const struct ud_source *file,
                                        bool has_words)
{
    for (size_t i = 0; ud_hosts[i]; i++) {
        if (has_ending(ud_hosts[i], file->name)) {
            return ud_str_mentions(file->text, ud_hosts[i]->words) ? ud_hosts[i] : NULL;
        }
    }
    for (size_t i = 0; has_words && ud_hosts[i]; i++) {
        const struct ud_host *host = ud_hosts[i];
        if (host->recognise && ud_str_mentions(file->text, host->words) &&
            host->recognise(cx, file->text)) {
            return host;
        }
    }
    return NULL;
}

void ud_host_add_pending(struct ud_buf *out, ud_str spelling)
{
    ud_str name = spelling;
    if (ud_str_starts(name, "${") && ud_str_ends(name, "}")) {
        name = ud_str_trim(ud_str_slice(name, 2, name.size - 1));
    }
    if (ud_is_value_name(name) && name.size <= LONGEST_NAME) {
        ud_buf_printf(out, UD_PLACEHOLDER_OPEN "%.*s|json|raw>", (int)name.size, name.data);
        return;
    }
    char digest[UD_SHA256_HEX];
    ud_sha256_hex(digest, spelling);
    ud_buf_printf(out, UD_PLACEHOLDER_OPEN "_%.6s|json|raw>", digest);
}

void ud_host_pending(struct ud_splice *splice, size_t start, size_t end)
{
    ud_splice_replace(splice, start, end, NULL, (struct ud_place){0});
    ud_host_add_pending(&splice->out, ud_str_slice(splice->from->text, start, end));
}

struct ud_source *ud_host_literal(struct ud_arena *arena, struct ud_source *source)
{
    size_t at = ud_str_find(source->text, 0, UD_PLACEHOLDER_OPEN);
    if (at == UD_NOT_FOUND) {
        return source;
    }
    struct ud_splice splice = ud_splice_start(arena, source);
    for (; at != UD_NOT_FOUND; at = ud_str_find(source->text, at + 1, UD_PLACEHOLDER_OPEN)) {
        ud_splice_replace(&splice, at, at + strlen(UD_PLACEHOLDER_OPEN), NULL,
                          (struct ud_place){0});
        ud_buf_puts(&splice.out, UD_PLACEHOLDER_OPEN ":");
    }
    return ud_splice_finish(&splice);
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
