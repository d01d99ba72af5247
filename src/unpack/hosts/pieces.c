/* Writes out the texts that pieces may come to. No condition is evaluated: each branch is taken
 * once, with the branches around it. Any other choice might exclude it, and is a pending piece. */
#include "unpack/hosts/pieces.h"

#include "base/limits.h"
#include "mime/read.h"
#include "tree/placeholder.h"
#include "unpack/hosts/objects.h"
#include "unpack/pending.h"

enum { MOST_BRANCHES = 1000 };

enum answer { OPEN, YES, NO };

struct branch {
    /* Conditions that are spelt alike, or as each other's opposite, are one question. */
    size_t question;
    enum answer answer;
    size_t outer; /* UD_NOT_FOUND: none */
    size_t end;   /* the index of its ELSE or END */
    bool has_text;
    bool written;
};

struct writer {
    struct ud_arena *arena;
    const struct ud_pieces *pieces;
    /* The branch that each piece stands in or starts, or UD_NOT_FOUND. */
    size_t *branch_of;
    UD_VEC(struct branch) branches;
    struct ud_table questions;
    enum answer *answers;
    size_t size;
};

void ud_pieces_add(struct ud_arena *arena, struct ud_pieces *pieces, enum ud_piece_kind kind,
                   struct ud_source *source, size_t start, size_t end)
{
    UD_PUSH(arena, pieces->list,
            (struct ud_piece){kind, ud_at(source, start), ud_str_slice(source->text, start, end)});
}

void ud_pieces_add_all(struct ud_arena *arena, struct ud_pieces *pieces,
                       const struct ud_pieces *more)
{
    UD_EACH (struct ud_piece, piece, more->list) {
        UD_PUSH(arena, pieces->list, piece);
    }
}

/* Without blanks, and with "!a" and "a != b" as "a" and "a == b", negated. */
static ud_str plain_condition(struct ud_arena *arena, ud_str condition, bool *negated)
{
    bool single = !ud_str_contains(condition, "&&") && !ud_str_contains(condition, "||");
    struct ud_buf out = {.arena = arena};
    for (size_t i = 0; i < condition.size; i++) {
        if (single && condition.data[i] == '!') {
            *negated = !*negated;
            ud_buf_repeat(&out, '=', ud_str_at(condition, i + 1) == '=');
        } else if (!ud_is_space(condition.data[i])) {
            ud_buf_putc(&out, condition.data[i]);
        }
    }
    return ud_buf_str(&out);
}

static struct branch branch_for(struct writer *w, ud_str condition, size_t outer)
{
    bool negated = false;
    ud_str spelling = plain_condition(w->arena, condition, &negated);
    size_t question = ud_table_get(&w->questions, spelling);
    if (question == UD_NOT_FOUND) {
        question = w->branches.count;
        ud_table_put(w->arena, &w->questions, spelling, question);
    }
    return (struct branch){.question = question, .answer = negated ? NO : YES, .outer = outer};
}

static void find_branches(struct writer *w)
{
    size_t current = UD_NOT_FOUND;
    UD_EACH (struct ud_piece, piece, w->pieces->list) {
        w->size += piece.text.size + 1;
        if (piece.kind == UD_PIECE_IF) {
            struct branch branch = branch_for(w, piece.text, current);
            current = w->branches.count;
            UD_PUSH(w->arena, w->branches, branch);
        } else if (current != UD_NOT_FOUND && piece.kind == UD_PIECE_ELSE) {
            w->branches.items[current].end = piece_index;
            struct branch first = w->branches.items[current];
            current = w->branches.count;
            UD_PUSH(w->arena, w->branches,
                    (struct branch){.question = first.question,
                                    .answer = first.answer == YES ? NO : YES,
                                    .outer = first.outer});
        } else if (current != UD_NOT_FOUND && piece.kind == UD_PIECE_END) {
            w->branches.items[current].end = piece_index;
            current = w->branches.items[current].outer;
        } else if (current != UD_NOT_FOUND) {
            w->branches.items[current].has_text |= !ud_str_is_blank(piece.text);
        }
        w->branch_of[piece_index] = current;
    }
}

static void take_only(struct writer *w, size_t branch)
{
    memset(w->answers, 0, w->branches.count * sizeof *w->answers);
    for (; branch != UD_NOT_FOUND; branch = w->branches.items[branch].outer) {
        const struct branch *taken = &w->branches.items[branch];
        w->answers[taken->question] = taken->answer;
    }
}

/* One pending piece for the whole choice at `index`, within the white space of its first branch
 * that has text, so that it takes up lines as that would. Returns the index of its END. */
static size_t write_open_choice(const struct writer *w, struct ud_joined *joined, size_t index)
{
    const struct ud_piece *pieces = w->pieces->list.items;
    ud_joined_mark(joined, pieces[index].at, 0);
    struct ud_buf sample = {.arena = w->arena};
    while (pieces[index].kind != UD_PIECE_END) {
        bool wanted = ud_str_is_blank(ud_buf_str(&sample));
        for (size_t end = w->branches.items[w->branch_of[index]].end; ++index < end;) {
            if (wanted && pieces[index].kind < UD_PIECE_IF) {
                ud_buf_add(&sample, pieces[index].text);
            }
        }
    }
    ud_str text = ud_buf_str(&sample);
    ud_buf_add(&joined->out, ud_str_slice(text, 0, ud_skip_set(text, 0, UD_SPACES)));
    if (!ud_str_is_blank(text)) {
        ud_pending_add(&joined->out, ud_str_of(ud_format(w->arena, "if %zu", index)));
        /* A backslash there carries a command on to the next line. */
        ud_str words = ud_str_trim_end(text);
        ud_buf_puts(&joined->out, ud_text_if(ud_str_ends(words, "\\"), " \\"));
        ud_buf_add(&joined->out, ud_str_from(text, words.size));
    }
    return index;
}

/* Returns the index of the last piece that the start of a branch makes void. */
static size_t enter_branch(struct writer *w, struct ud_joined *joined, size_t index)
{
    struct branch *branch = &w->branches.items[w->branch_of[index]];
    enum answer answer = w->answers[branch->question];
    if (answer == OPEN) {
        return write_open_choice(w, joined, index);
    }
    branch->written |= answer == branch->answer;
    return answer == branch->answer ? index : branch->end - 1;
}

/* The text under the present answers; NULL if none of it is known. */
static struct ud_source *write_text(struct writer *w)
{
    struct ud_joined text = {{.arena = w->arena}, ud_source_new(w->arena, NULL, UD_STR(""))};
    bool known = false;
    for (size_t i = 0; i < w->pieces->list.count; i++) {
        const struct ud_piece *piece = &w->pieces->list.items[i];
        bool starts_branch = piece->kind == UD_PIECE_IF || piece->kind == UD_PIECE_ELSE;
        if (starts_branch && w->branch_of[i] < w->branches.count) {
            i = enter_branch(w, &text, i);
        } else if (piece->text.size > 0 && piece->kind == UD_PIECE_PENDING) {
            ud_joined_mark(&text, piece->at, 0);
            ud_pending_add(&text.out, piece->text);
        } else if (piece->text.size > 0) {
            ud_joined_mark(&text, piece->at, piece->kind == UD_PIECE_COPY ? piece->text.size : 0);
            ud_buf_add(&text.out, piece->text);
            known |= !ud_str_is_blank(piece->text);
        }
    }
    if (!known) {
        return NULL;
    }
    const struct ud_segment *last = &text.source->segments.items[text.source->segments.count - 1];
    text.source->name = last->origin.source->name;
    return ud_joined_finish(&text);
}

static void add_text(struct writer *w, size_t branch, struct ud_hosted *hosted)
{
    take_only(w, branch);
    struct ud_source *text = write_text(w);
    if (!text) {
        return;
    }
    /* A "<ud:" of the text's own is most likely meant for our Terraform module. */
    hosted->pending |= ud_str_contains(text->text, UD_PLACEHOLDER_OPEN);
    if (hosted->source) {
        UD_PUSH(w->arena, hosted->alternatives, text);
    } else {
        hosted->source = text;
    }
}

bool ud_pieces_render(struct ud_cx *cx, const struct ud_pieces *pieces, struct ud_hosted *hosted,
                      size_t *written)
{
    if (pieces->list.count > UD_MAX_NODES) {
        ud_limit(cx, hosted->at, "1,000,000 nodes");
        return false;
    }
    struct writer w = {.arena = cx->arena, .pieces = pieces};
    w.branch_of = UD_NEW_ARRAY(cx->arena, size_t, pieces->list.count);
    find_branches(&w);
    size_t copies = ud_max(w.branches.count, 1);
    if (w.branches.count > MOST_BRANCHES || w.size > (UD_MAX_INPUT - *written) / copies) {
        ud_limit(cx, hosted->at, "1,000 branches in a text, and 64 MiB with each written out");
        return false;
    }
    *written += w.size * copies;
    w.answers = UD_NEW_ARRAY(cx->arena, enum answer, copies);
    hosted->source = NULL;
    hosted->alternatives.count = 0;
    UD_EACH (struct branch, branch, w.branches) {
        if (branch.has_text && !branch.written) {
            add_text(&w, branch_index, hosted);
        }
    }
    if (!hosted->source) {
        add_text(&w, UD_NOT_FOUND, hosted);
    }
    if (!hosted->source) {
        hosted->source = ud_source_new(cx->arena, hosted->at.source->name, UD_STR(""));
        hosted->unknown = true;
    }
    for (size_t i = w.branches.count; i-- > 0;) {
        w.answers[w.branches.items[i].question] = w.branches.items[i].answer;
    }
    hosted->fullest = w.branches.count > 0 ? write_text(&w) : NULL;
    return true;
}

static enum ud_look look_of(struct ud_cx *cx, struct ud_source *source)
{
    ud_str text = ud_str_trim_start(source->text);
    if (ud_mime_starts(cx->arena, text)) {
        /* Mail is MIME too. */
        bool boots =
            ud_str_mentions(text, "\n#!|\n#cloud-|text/x-shellscript|text/cloud-|application/node");
        return boots ? UD_LOOKS_CERTAIN : UD_LOOKS_POSSIBLE;
    }
    const struct ud_part_kind *kind = ud_kind_of_text(text);
    struct ud_part *part = ud_part_new(cx->arena, source, kind->type);
    part->kind = part->declared = kind;
    part->placeholders = true;
    struct ud_document document = {.parts = {.items = &part, .count = 1}};
    if (kind->parse || ud_target_detect(ud_quiet(cx), &document)) {
        return UD_LOOKS_CERTAIN;
    }
    return ud_kind_is_open(kind) ? UD_LOOKS_UNMARKED : UD_LOOKS_POSSIBLE;
}

enum ud_look ud_hosted_look(struct ud_cx *cx, const struct ud_hosted *hosted)
{
    enum ud_look surest = look_of(cx, hosted->source);
    for (size_t i = 0; i < hosted->alternatives.count && surest != UD_LOOKS_CERTAIN; i++) {
        surest = (enum ud_look)ud_max(surest, look_of(cx, hosted->alternatives.items[i]));
    }
    return surest;
}

/* For one text of `outer`; false if it is no manifest. The documents of its other texts start at
 * `first`. */
static bool add_manifest(struct ud_cx *cx, const struct ud_hosted *outer, struct ud_source *text,
                         struct ud_hosted_list *found, size_t first)
{
    if (!ud_host_kubernetes.recognise(cx, text->text)) {
        return false;
    }
    struct ud_hosted_list inner = {0};
    ud_host_kubernetes.find(ud_quiet(cx), text, &inner);
    UD_EACH (struct ud_hosted, hosted, inner.list) {
        hosted.address = ud_or(outer->address, hosted.address);
        hosted.name = ud_or(hosted.name, outer->name);
        hosted.pending |= outer->pending;
        hosted.marked &= !outer->pending;
        hosted.sensitive |= outer->sensitive;
        hosted.scope = outer->scope;
        size_t same = first + hosted_index;
        if (same < found->list.count && found->list.items[same].target == hosted.target) {
            UD_PUSH(cx->arena, found->list.items[same].alternatives, hosted.source);
        } else {
            UD_PUSH(cx->arena, found->list, hosted);
        }
    }
    return true;
}

bool ud_add_manifests(struct ud_cx *cx, const struct ud_hosted *outer, struct ud_hosted_list *found)
{
    size_t first = found->list.count;
    bool any = add_manifest(cx, outer, outer->source, found, first);
    UD_EACH (struct ud_source *, text, outer->alternatives) {
        any |= add_manifest(cx, outer, text, found, first);
    }
    return any;
}
