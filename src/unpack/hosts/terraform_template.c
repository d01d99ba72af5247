/* A template of Terraform's, read without the source that names it; and the names that say "user
 * data" to all its hosts. */
#include "unpack/hosts/terraform.h"

enum ud_naming ud_naming_of(struct ud_arena *arena, ud_str name)
{
    ud_str folded = ud_str_lower(arena, ud_str_without(arena, name, "_-"));
    if (ud_str_in(folded, "userdata|userdatabase64|userdataraw|userdatabase64encoded|customdata|"
                          "customdatabase64|cloudinit|cloudinit.userdata|user.userdata|"
                          "guestinfo.userdata")) {
        return UD_NAMES_WHOLE;
    }
    return ud_str_mentions(folded, "userdata|cloudinit|customdata") ? UD_NAMES_SOME
                                                                    : UD_NAMES_OTHER;
}

static bool recognise(struct ud_cx *cx, ud_str text)
{
    (void)cx;
    for (size_t at = 0; (at = ud_str_find(text, at, "%{")) != UD_NOT_FOUND;) {
        at += strlen("%{");
        ud_str word = ud_str_trim_start(ud_str_from(text, at + (ud_str_at(text, at) == '~')));
        if (ud_str_starts_any(word, "endif|endfor")) {
            return true;
        }
    }
    return false;
}

/* A walk needs more than a #! line: most scripts are no user data. */
static bool is_user_data(struct ud_cx *cx, const struct ud_hosted *hosted,
                         const struct ud_hosted_list *found)
{
    enum ud_look look = ud_hosted_look(cx, hosted);
    if (look != UD_LOOKS_POSSIBLE || !found->folder) {
        return look != UD_LOOKS_UNMARKED;
    }
    ud_str path = ud_str_of(found->path);
    return ud_naming_of(cx->arena, ud_str_from(path, strlen(found->folder))) != UD_NAMES_OTHER;
}

static bool find(struct ud_cx *cx, struct ud_source *file, struct ud_hosted_list *found)
{
    struct ud_hosted hosted = {.at = ud_at(file, 0), .fragment = true};
    struct ud_pieces pieces = {0};
    /* Helm and many others call their templates .tpl too. */
    bool certain = ud_str_ends(ud_str_of(file->name), ".tftpl") || recognise(cx, file->text);
    struct ud_cx *quiet = ud_quiet(cx);
    struct ud_hcl hcl = {.cx = certain ? cx : quiet, .source = file};
    hosted.marked = !certain && ud_str_contains(file->text, "{{");
    if (hosted.marked || !ud_hcl_read_template(&hcl, &pieces)) {
        if (certain) {
            return false;
        }
        hosted.marked = true;
        pieces = (struct ud_pieces){0};
        ud_pieces_add(cx->arena, &pieces, UD_PIECE_COPY, file, 0, file->text.size);
    }
    if (!ud_pieces_render(cx, &pieces, &hosted, &(size_t){0})) {
        return false;
    }
    if (!ud_add_manifests(cx, &hosted, found) && is_user_data(cx, &hosted, found)) {
        UD_PUSH(cx->arena, found->list, hosted);
    }
    return true;
}

const struct ud_host ud_host_terraform_template = {
    .name = "Terraform template",
    .endings = ".tftpl|.tpl",
    .words = "#!|#cloud-|Content-Type|apiVersion|settings|<powershell>|machine:",
    .recognise = recognise,
    .find = find};
