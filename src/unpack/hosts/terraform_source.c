/* The user data that Terraform source spells out, or names as a file. What a text is for is told by
 * the names around it, and by its own first lines. */
#include "base/utf8.h"
#include "unpack/hosts/terraform.h"

/* Functions whose result is their first argument, as far as the node can tell. */
#define PASSING "base64encode|base64gzip|textencodebase64|sensitive|nonsensitive|chomp|tostring"
#define READING "file|filebase64|templatefile"
/* These give a meaning to marks in their argument, or make data of it. */
#define REWRITING "format|formatlist|replace|regex|split|yamlencode|jsonencode|indent"

struct reader {
    struct ud_cx *cx;
    struct ud_hosted_list *found;
    struct ud_hcl hcl;
    /* The locals that an attribute for user data mentions. */
    struct ud_table locals;
    /* The node group that mentions each launch template, as an index into the file's blocks. */
    struct ud_table groups;
    /* The block whose parts are being gathered, and what is known of them. */
    const struct ud_hcl_entry *joining;
    struct ud_framing joined;
    /* The bytes of the texts that were written out. */
    size_t written;
};

/* A text, or the file that it names, and what is done to it on the way to its attribute. */
struct candidate {
    const struct ud_hcl_entry *entry;
    const struct ud_hcl_entry *block;
    struct ud_pieces pieces;
    bool exact;
    bool compressed;
    bool encoded;
    /* It is a short quoted text, such as a name, unless its content says otherwise. */
    bool quoted;
};

static const struct ud_hcl_entry *owner_of(const struct ud_hcl_entry *entry)
{
    return entry->in->owner;
}

static struct ud_hosted hosted_at(const struct reader *r, const struct ud_hcl_entry *entry)
{
    struct ud_arena *arena = r->cx->arena;
    const struct ud_hcl_entry *block = ud_hcl_block_of(entry);
    const char *kind = ud_visible(arena, block->key);
    const char *first = ud_visible(arena, block->labels[0]);
    const char *second = ud_visible(arena, block->labels[1]);
    const char *path = ud_hcl_path(arena, entry, block);
    struct ud_hosted hosted = {.address = kind, .name = kind, .attribute = *path ? path : NULL};
    if (*second) {
        const char *mode = ud_text_if(ud_str_is(block->key, "data"), "data.");
        hosted.address = ud_format(arena, "%s%s.%s", mode, first, second);
        hosted.name = second;
    } else if (*first) {
        hosted.address = ud_format(arena, "%s.%s", strcmp(kind, "variable") ? kind : "var", first);
        hosted.name = first;
    } else if (ud_str_is(block->key, "locals")) {
        hosted = (struct ud_hosted){.address = ud_format(arena, "local.%s", path), .name = path};
    }
    hosted.at = ud_at(r->hcl.source, entry->start);
    /* A comment for the one document of a resource may stand anywhere in or above it. */
    const struct ud_hcl_entry *scope = *second ? block : entry;
    hosted.scope = (struct ud_span){scope->start, scope->end};
    return hosted;
}

/* Each name that follows `prefix` in `text` gets `index`. */
static void note_mentions(struct reader *r, struct ud_table *table, ud_str text, const char *prefix,
                          size_t index)
{
    for (size_t at = 0; (at = ud_str_find(text, at, prefix)) != UD_NOT_FOUND;) {
        size_t start = at + strlen(prefix);
        at = ud_skip_set(text, start, UD_HCL_NAME_LETTERS);
        ud_table_put(r->cx->arena, table, ud_str_slice(text, start, at), index);
    }
}

static void note_references(struct reader *r)
{
    UD_EACH (const struct ud_hcl_entry *, block, r->hcl.root.entries) {
        const struct ud_hcl_entry *launch = ud_hcl_get(block->body, "launch_template");
        if (launch && ud_str_is(block->labels[0], "aws_eks_node_group")) {
            note_mentions(r, &r->groups, launch->value, "aws_launch_template.", block_index);
        }
        for (size_t k = 0; block->body && k < block->body->entries.count; k++) {
            const struct ud_hcl_entry *entry = block->body->entries.items[k];
            if (ud_naming_of(r->cx->arena, entry->key) == UD_NAMES_WHOLE &&
                ud_str_find_char(entry->value, 0, '\n') == UD_NOT_FOUND) {
                note_mentions(r, &r->locals, entry->value, "local.", 0);
            }
        }
    }
}

/* Whether the entry, or anything that it stands in, is named for user data. */
static bool is_named(const struct reader *r, const struct ud_hcl_entry *entry)
{
    for (; entry; entry = owner_of(entry)) {
        const ud_str names[] = {entry->key, entry->labels[0], entry->labels[1]};
        for (size_t i = 0; i < UD_COUNT(names); i++) {
            if (ud_naming_of(r->cx->arena, names[i]) != UD_NAMES_OTHER) {
                return true;
            }
        }
        const struct ud_hcl_entry *owner = owner_of(entry);
        if (owner && ud_str_is(owner->key, "locals") && ud_table_has(&r->locals, entry->key)) {
            return true;
        }
        /* The variables of a template, and the fields of a config, are named for themselves. */
        if (entry->in->call &&
            ud_str_in(entry->in->call->name, "templatefile|yamlencode|jsonencode")) {
            break;
        }
    }
    return false;
}

/* The path that a quoted text spells from the module's folder, or NULL. */
static const char *path_in(const struct reader *r, const struct ud_hcl_text *text, bool bare_too)
{
    const struct ud_piece *pieces = text->pieces.list.items;
    size_t count = text->pieces.list.count;
    if (!text->quoted || count == 0 || pieces[count - 1].kind != UD_PIECE_COPY) {
        return NULL;
    }
    ud_str last = pieces[count - 1].text;
    if (count == 2 && pieces[0].kind == UD_PIECE_PENDING &&
        ud_str_in(pieces[0].text, "path.module|path.root") && ud_str_starts(last, "/")) {
        return ud_cstr(r->cx->arena, ud_str_from(last, 1));
    }
    return count == 1 && bare_too && !ud_str_starts(last, "/") ? ud_cstr(r->cx->arena, last) : NULL;
}

/* A file that is missing gives no pieces: Terraform says why. */
static struct ud_pieces read_named(struct reader *r, const char *path, bool is_template)
{
    struct ud_pieces pieces = {0};
    struct ud_source *file = path ? ud_host_read_beside(r->cx, r->found, path) : NULL;
    if (file && !is_template) {
        ud_pieces_add(r->cx->arena, &pieces, UD_PIECE_COPY, file, 0, file->text.size);
    } else if (file &&
               !ud_hcl_read_template(&(struct ud_hcl){.cx = r->cx, .source = file}, &pieces)) {
        pieces.list.count = 0;
    }
    return pieces;
}

static bool is_patch(const struct ud_hcl_entry *entry)
{
    return ud_str_is(entry->key, "config_patches");
}

static bool is_manifest(const struct ud_hcl_entry *entry)
{
    return ud_str_in(entry->key, "yaml_body|manifest");
}

static bool names_file(const struct ud_hcl_text *text)
{
    return text->call && ud_str_in(text->call->name, READING);
}

static struct candidate candidate_of(struct reader *r, const struct ud_hcl_text *text)
{
    const struct ud_hcl_entry *entry = text->entry;
    const struct ud_hcl_call *call = text->call;
    struct candidate c = {entry, ud_hcl_block_of(entry), text->pieces, .exact = true,
                          .quoted = text->quoted};
    bool reads = names_file(text);
    for (const struct ud_hcl_call *outer = reads ? call->outer : call; outer;
         outer = outer->outer) {
        if (ud_str_in(outer->name, REWRITING)) {
            return (struct candidate){0};
        }
        c.compressed |= ud_str_is(outer->name, "base64gzip");
        c.encoded |= ud_str_contains(outer->name, "base64");
        c.exact &=
            outer->argument == 0 && (outer->name.size == 0 || ud_str_in(outer->name, PASSING));
    }
    bool wanted = is_named(r, entry) || is_patch(entry) || is_manifest(entry);
    if (reads) {
        /* The provider "template" takes its template as a text. */
        bool is_template =
            ud_str_is(call->name, "templatefile") || ud_str_is(entry->key, "template");
        c.pieces = read_named(r, wanted ? path_in(r, text, true) : NULL, is_template);
        c.quoted = false;
        c.encoded |= ud_str_is(call->name, "filebase64");
    } else if (ud_str_ends(entry->key, "template_path") && wanted) {
        c.pieces = read_named(r, path_in(r, text, false), true);
    }
    return c;
}

static bool add_document(struct reader *r, const struct ud_pieces *pieces, struct ud_hosted hosted)
{
    if (!ud_pieces_render(r->cx, pieces, &hosted, &r->written)) {
        return false;
    }
    UD_PUSH(r->cx->arena, r->found->list, hosted);
    return true;
}

static bool finish_joining(struct reader *r)
{
    if (!r->joining) {
        return true;
    }
    const struct ud_hcl_body *body = r->joining->body;
    const struct ud_hcl_entry *gzip = ud_hcl_get(body, "gzip");
    struct ud_hosted hosted = hosted_at(r, r->joining);
    hosted.compressed = !gzip || !ud_str_starts(gzip->value, "false");
    hosted.fragment =
        ud_hcl_get(body, "dynamic") || r->joined.known <= ud_hcl_get(body, "part")->number;
    struct ud_pieces mime = ud_frame_finish(&r->joined, r->joining->start);
    r->joining = NULL;
    return add_document(r, &mime, hosted);
}

static bool is_joined_part(const struct reader *r, const struct candidate *c)
{
    const struct ud_hcl_entry *part = owner_of(c->entry);
    return ud_str_in(c->block->labels[0], UD_JOINING_TYPES) &&
           ud_str_is(c->entry->key, "content") && part && ud_str_is(part->key, "part") &&
           owner_of(part) == c->block && c->block->body && ud_hcl_get(c->block->body, "part") &&
           c->exact && part->number >= r->joined.count;
}

/* A module's node group names its AMI type beside its user data, but may ignore either. */
static void guess_target(const struct reader *r, const struct candidate *c,
                         struct ud_hosted *hosted)
{
    for (const struct ud_hcl_entry *e = c->entry; e && !hosted->target; e = owner_of(e)) {
        const char *type = ud_hcl_string(r->cx->arena, ud_hcl_get(e->in, "ami_type"));
        hosted->target = ud_target_of_family(ud_str_of(type));
        hosted->target_guessed = hosted->target != NULL;
    }
}

static void set_launch(const struct reader *r, const struct candidate *c, struct ud_hosted *hosted)
{
    size_t index = ud_table_get(&r->groups, c->block->labels[1]);
    if (index == UD_NOT_FOUND || !ud_str_is(c->block->labels[0], "aws_launch_template") ||
        ud_hcl_get(c->block->body, "image_id")) {
        return;
    }
    const struct ud_hcl_body *group = r->hcl.root.entries.items[index]->body;
    const char *type = ud_hcl_string(r->cx->arena, ud_hcl_get(group, "ami_type"));
    const char *version = ud_hcl_string(r->cx->arena, ud_hcl_get(group, "version"));
    ud_launch_by_node_group(hosted, ud_str_of(type),
                            version ? ud_cstring_new(r->cx->arena, version) : NULL);
}

static bool is_whole(const struct reader *r, const struct candidate *c)
{
    for (const struct ud_hcl_entry *e = c->entry; e; e = owner_of(e)) {
        if (e->in->call || is_manifest(e)) {
            return false;
        }
    }
    return c->exact && ud_str_is(c->block->key, "resource") &&
           ud_naming_of(r->cx->arena, c->entry->key) == UD_NAMES_WHOLE;
}

static bool takes_base64(const struct candidate *c)
{
    return ud_str_is(c->block->labels[0], "aws_launch_template") ||
           ud_str_ends(c->entry->key, "base64");
}

/* Modules paste such inputs into a script of their own. */
static bool is_script_lines(const struct candidate *c)
{
    return c->exact &&
           ud_str_in(c->entry->key, "pre_bootstrap_user_data|post_bootstrap_user_data|pre_userdata|"
                                    "post_userdata|additional_userdata");
}

static bool add_script_lines(struct reader *r, const struct candidate *c, struct ud_hosted hosted)
{
    struct ud_pieces script = {0};
    if (!hosted.target || ud_target_is_mime(hosted.target)) {
        UD_PUSH(r->cx->arena, script.list,
                (struct ud_piece){UD_PIECE_TEXT, hosted.at, UD_STR("#!/bin/bash\n")});
    }
    ud_pieces_add_all(r->cx->arena, &script, &c->pieces);
    return add_document(r, &script, hosted);
}

static bool is_typed_part(const struct reader *r, const struct candidate *c)
{
    const char *type = ud_hcl_string(r->cx->arena, ud_hcl_get(c->entry->in, "content_type"));
    return ud_str_is(c->entry->key, "content") && c->exact && type && is_named(r, c->entry);
}

/* Our own module encodes the parts that are not ASCII. */
static bool is_ours(const struct ud_hcl_entry *block)
{
    const struct ud_hcl_entry *source = ud_hcl_get(block->body, "source");
    return source && ud_str_contains(source->value, "udcompose");
}

static bool add_candidate(struct reader *r, const struct candidate *c)
{
    struct ud_hosted hosted = hosted_at(r, c->entry);
    hosted.compressed = c->compressed;
    hosted.fragment = true;
    if (!ud_pieces_render(r->cx, &c->pieces, &hosted, &r->written)) {
        return false;
    }
    if (hosted.unknown || ud_add_manifests(r->cx, &hosted, r->found)) {
        return true;
    }
    enum ud_look look = ud_hosted_look(r->cx, &hosted);
    if (is_joined_part(r, c)) {
        r->joining = c->block;
        ud_frame_part(&r->joined, owner_of(c->entry)->number, c->entry, &c->pieces);
        return true;
    }
    guess_target(r, c, &hosted);
    if (is_typed_part(r, c)) {
        struct ud_framing alone = {.arena = r->cx->arena, .source = r->hcl.source};
        ud_frame_part(&alone, 0, c->entry, &c->pieces);
        struct ud_pieces mime = ud_frame_finish(&alone, c->entry->start);
        hosted.waived = is_ours(c->block) ? "non-ascii" : NULL;
        return add_document(r, &mime, hosted);
    }
    if (look == UD_LOOKS_UNMARKED && c->quoted) {
        return true;
    }
    if (look == UD_LOOKS_UNMARKED && is_script_lines(c)) {
        return add_script_lines(r, c, hosted);
    }
    if (is_whole(r, c)) {
        hosted.fragment = false;
        hosted.encoded = !c->encoded && takes_base64(c);
        set_launch(r, c, &hosted);
    } else if (is_patch(c->entry) && ud_target_of_family(c->block->labels[0])) {
        hosted.target = ud_target_of_family(c->block->labels[0]);
    } else if (look < (is_named(r, c->entry) ? UD_LOOKS_POSSIBLE : UD_LOOKS_CERTAIN)) {
        return true;
    }
    UD_PUSH(r->cx->arena, r->found->list, hosted);
    return true;
}

static bool may_be_user_data(const struct reader *r, const struct ud_hcl_text *text)
{
    /* Prose, and commands that Terraform itself runs, may quote user data. */
    if (ud_str_in(text->entry->key, "description|error_message|condition|command|inline")) {
        return false;
    }
    ud_str spelling = ud_str_slice(r->hcl.source->text, text->start, text->end);
    return !text->quoted || ud_str_contains(spelling, "\\n") || names_file(text) ||
           ud_str_ends(text->entry->key, "template_path");
}

static bool find(struct ud_cx *cx, struct ud_source *file, struct ud_hosted_list *found)
{
    struct reader r = {.cx = cx, .found = found, .hcl = {.cx = cx, .source = file}};
    if (!ud_hcl_read(&r.hcl)) {
        return false;
    }
    r.joined = (struct ud_framing){.arena = cx->arena, .source = file};
    note_references(&r);
    UD_EACH_AT (const struct ud_hcl_text *, text, r.hcl.texts) {
        if (ud_hcl_block_of(text->entry) != r.joining && !finish_joining(&r)) {
            return false;
        }
        if (!may_be_user_data(&r, text)) {
            continue;
        }
        struct candidate c = candidate_of(&r, text);
        if (c.pieces.list.count > 0 && !add_candidate(&r, &c)) {
            return false;
        }
    }
    return finish_joining(&r);
}

static bool recognise(struct ud_cx *cx, ud_str text)
{
    struct ud_hcl hcl = {.cx = cx, .source = ud_source_new(cx->arena, "", text)};
    return ud_str_in(ud_hcl_first_block(&hcl),
                     "resource|data|module|locals|variable|output|provider|terraform");
}

const struct ud_host ud_host_terraform_source = {.name = "Terraform source",
                                                 .endings = ".tf|.tofu|.tfvars|.hcl",
                                                 .words = "<<|file(|filebase64(|template_path|\\n",
                                                 .recognise = recognise,
                                                 .find = find};
