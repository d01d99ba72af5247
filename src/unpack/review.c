#include "unpack/review.h"

#include "base/utf8.h"
#include "finding/codes.h"
#include "mime/write.h"
#include "unpack/hosts/objects.h"
#include "unpack/pending.h"

#define ALLOW_COMMENT "udcompose: allow "

/* How far a line is searched for a comment, and on each side of a place for a pending piece. */
enum { LONGEST_LINE = 1024, REACH = 4096 };

/* These say that something is missing, which a piece on a line of its own may supply. */
#define ABSENCES                                                                                   \
    "missing-field|incomplete-cluster|no-join|wrong-length|unclosed-mime|missing-tag|patch-no-"    \
    "match"
/* These judge a whole line of MIME, and point at its start or its end. */
#define FRAMING                                                                                    \
    "broken-mime|unknown-type|type-mismatch|corrupt-data|unclosed-mime|not-mime|bad-merge-rule"
/* These judge how a text starts or ends, which is not up to a piece of it. */
#define EDGES "unmarked-part|no-shebang|not-mime|unclosed-mime|missing-tag"

/* These judge one field, whatever stands around it. */
#define FIELDS "unknown-field|unknown-value|wrong-type|bad-format|out-of-range|bad-flag|limit"

struct ud_place ud_hosted_place(const struct ud_hosted *hosted)
{
    return ud_place_trace(hosted->at.source ? hosted->at : ud_at(hosted->source, 0)).place;
}

/* A piece on its own line may be the "else" of a tool whose language is not known. */
static bool may_mix_branches(const struct ud_review *review)
{
    return review->open && review->hosted->marked;
}

/* A host holds the user data of every machine, also of those that boot with Ignition or
 * cloudbase-init. */
static bool is_for_another_agent(const struct ud_source *part)
{
    ud_str start = ud_str_slice(part ? part->text : UD_STR(""), 0, LONGEST_LINE);
    return ud_str_starts_any(start, "#ps1|rem cmd") ||
           (ud_str_starts(start, "{") && ud_str_contains(start, "\"ignition\""));
}

/* Looks no further back than `reach`, so that many places on one long line stay cheap. */
static size_t line_start(ud_str text, size_t at, size_t reach)
{
    size_t least = at - ud_min(at, reach);
    return least + ud_line_start(ud_str_from(text, least), at - least);
}

/* What a finding rests on: the word at its place, or for some codes the line or two. */
static ud_str text_judged(struct ud_place at, ud_str code)
{
    /* A place in a MIME header is an empty text that only carries the part's label. */
    while (at.source && at.source->text.size == 0 && at.source->segments.count > 0) {
        at = at.source->segments.items[0].origin;
    }
    if (!at.source || at.offset == UD_NOT_FOUND) {
        return UD_STR("");
    }
    ud_str text = ud_str_slice(at.source->text, 0, at.offset + REACH);
    if (!ud_str_in(code, "syntax|" FRAMING)) {
        return ud_str_slice(text, at.offset, ud_skip_until(text, at.offset, UD_SPACES "="));
    }
    size_t start = line_start(text, at.offset, REACH);
    if (ud_str_is(code, "syntax")) {
        start = line_start(text, ud_str_trim_end(ud_str_slice(text, 0, start)).size, REACH);
    }
    return ud_str_slice(text, start, ud_line_end(text, at.offset));
}

static bool is_unfounded(const struct ud_review *review, const struct ud_charge *charge)
{
    const struct ud_hosted *hosted = review->hosted;
    ud_str code = ud_str_of(charge->code);
    /* Nobody copied this text, so it merely lacks its closing line, which is said next. */
    if (ud_str_is(code, "cut-off") && !hosted->encoded) {
        return true;
    }
    if (ud_str_is(code, "unmarked-part") && is_for_another_agent(charge->at.source)) {
        return true;
    }
    if ((hosted->waived && ud_str_in(code, hosted->waived)) ||
        (hosted->fragment && ud_str_in(code, EDGES)) ||
        (review->open && (ud_str_in(code, ABSENCES) || ud_str_starts(code, "empty-")))) {
        return true;
    }
    if (!hosted->pending || ud_str_is(code, "limit")) {
        return false;
    }
    if (may_mix_branches(review) && ud_str_in(code, "duplicate-key|conflicting-fields")) {
        return true;
    }
    return ud_pending_is_in(text_judged(charge->at, code));
}

static ud_str key_of(struct ud_arena *arena, const struct ud_charge *charge,
                     const struct ud_trace *trace)
{
    return ud_str_of(
        ud_format(arena, "%s:%zu:%s", charge->code, trace->place.offset, ud_or(trace->about, "")));
}

static bool depends_on_guess(const struct ud_review *review, ud_str key)
{
    UD_EACH_AT (const struct ud_table *, errors, review->rivals.list) {
        if (!ud_table_has(errors, key)) {
            return true;
        }
    }
    return false;
}

static bool weigh(struct ud_reviewer *reviewer, struct ud_charge *charge)
{
    struct ud_review *review = (struct ud_review *)reviewer;
    ud_str code = ud_str_of(charge->code);
    if (charge->allowable && ud_table_has(&review->allowed, code)) {
        return false;
    }
    if (!review->hosted) {
        return true;
    }
    if (is_unfounded(review, charge)) {
        return false;
    }
    struct ud_trace trace = ud_place_trace(charge->at);
    review->decoded = trace.place.source && trace.place.source->name == review->source->name;
    review->unsuited |= ud_str_in(code, "unsupported-part|unsupported-via");
    if (charge->severity == UD_ERROR) {
        ud_str key = key_of(review->cx->arena, charge, &trace);
        if (review->errors) {
            ud_table_add(review->errors_arena, review->errors,
                         ud_str_copy(review->errors_arena, key));
        }
        if (depends_on_guess(review, key) ||
            (may_mix_branches(review) && !ud_str_in(code, FIELDS)) ||
            (review->open && ud_str_in(code, "syntax|broken-mime|outside-parts"))) {
            charge->severity = UD_WARNING;
        }
    }
    return true;
}

/* A quotation may itself hold quotes, so all between the first and the last is left out. */
static void add_without_quotations(struct ud_buf *out, ud_str message)
{
    const char *last = strrchr(message.data, '"');
    ud_buf_add(out, ud_str_before(message, '"'));
    if (last) {
        ud_buf_printf(out, "(hidden)%s", last + 1);
    }
}

static void reword(struct ud_reviewer *reviewer, ud_finding *finding)
{
    const struct ud_review *review = (struct ud_review *)reviewer;
    const struct ud_hosted *hosted = review->hosted;
    struct ud_arena *arena = review->cx->arena;
    if (!hosted) {
        return;
    }
    struct ud_buf message = {.arena = arena};
    if (hosted->address) {
        ud_buf_printf(&message, "%s: ", hosted->address);
    }
    if (review->decoded && finding->line > 0) {
        ud_buf_printf(&message, "decoded line %zu: ", finding->line);
    }
    if (review->decoded || finding->line == 0) {
        struct ud_place at = ud_hosted_place(hosted);
        struct ud_position position = ud_place_position(arena, at);
        finding->file = ud_visible(arena, ud_str_of(at.source->name));
        finding->line = position.line;
        finding->column = position.column;
    }
    /* As for a sensitive part, the key path is given. A key that is plainly wrong is a slip, while
     * one that is merely not known could be anything. */
    bool slip = strcmp(finding->code, "unknown-field") == 0 && finding->severity == UD_ERROR;
    if (hosted->sensitive && !slip && strcmp(finding->code, "missing-field") != 0) {
        add_without_quotations(&message, ud_str_of(finding->message));
    } else {
        ud_buf_puts(&message, finding->message);
    }
    finding->message = ud_buf_str(&message).data;
    finding->address = hosted->address;
}

/* The first word must be a code. The first that is none starts the reason. */
static void read_codes(struct ud_review *review, struct ud_source *source, size_t at)
{
    struct ud_cx *cx = review->cx;
    ud_str text = source->text;
    for (bool first = true;; first = false) {
        at = ud_skip_set(text, at, " ,");
        size_t end = ud_skip_set(text, at, UD_ALPHANUMERICS "-");
        const char *code = ud_cstr(cx->arena, ud_str_slice(text, at, end));
        if (!ud_code_find(code)) {
            if (first) {
                ud_code_check(cx, code, ud_at(source, at));
            }
            return;
        }
        ud_table_add(cx->arena, &review->allowed, ud_str_of(code));
        at = end;
    }
}

void ud_review_read_comments(struct ud_review *review, struct ud_source *source)
{
    ud_str text = source->text;
    for (size_t at = 0; (at = ud_str_find(text, at, ALLOW_COMMENT)) != UD_NOT_FOUND; at++) {
        if (ud_str_ends_any(ud_str_trim_end(ud_str_slice(text, 0, at)), "#|//|/*")) {
            read_codes(review, source, at + strlen(ALLOW_COMMENT));
        }
    }
}

/* The host's scope, or the line of `at`, with the lines of comment right above. */
static struct ud_span scope_of(const struct ud_hosted *hosted, struct ud_place at)
{
    ud_str text = at.source->text;
    struct ud_span scope = hosted->scope;
    if (scope.start == scope.end) {
        scope = (struct ud_span){at.offset, at.offset};
    }
    scope.start = line_start(text, scope.start, LONGEST_LINE);
    scope.end += ud_str_before(ud_str_slice(text, scope.end, scope.end + LONGEST_LINE), '\n').size;
    while (scope.start > 0) {
        size_t above = line_start(text, scope.start - 1, LONGEST_LINE);
        ud_str line = ud_str_trim_start(ud_str_slice(text, above, scope.start));
        if (!ud_str_starts_any(line, "#|//")) {
            break;
        }
        scope.start = above;
    }
    return scope;
}

/* A part that is not known is written empty, so that the others keep their numbers. */
struct ud_source *ud_hosted_source(struct ud_arena *arena, const struct ud_hosted *hosted)
{
    size_t count = hosted->parts.count;
    if (count == 0 || hosted->source->text.size > 0) {
        return hosted->source;
    }
    struct ud_mime_out *parts = UD_NEW_ARRAY(arena, struct ud_mime_out, count);
    for (size_t i = 0; i < count; i++) {
        const struct ud_hosted_part *part = &hosted->parts.items[i];
        parts[i] = (struct ud_mime_out){.type = ud_kind_plain.type, .content = UD_STR("")};
        if (part->source) {
            ud_str text = part->source->text;
            parts[i] = (struct ud_mime_out){ud_or(part->type, ud_kind_of_text(text)->type),
                                            part->name, part->merge_type, text, false};
        }
    }
    struct ud_place whole = ud_hosted_place(hosted);
    struct ud_joined joined = ud_joined_start(arena, whole);
    struct ud_buf *out = &joined.out;
    const char *boundary = ud_mime_free_boundary(arena, parts, count);
    ud_buf_printf(out, "Content-Type: multipart/mixed; boundary=\"%s\"\nMIME-Version: 1.0\r\n\r\n",
                  boundary);
    for (size_t i = 0; i < count; i++) {
        struct ud_source *source = hosted->parts.items[i].source;
        ud_joined_mark(&joined, source ? ud_at(source, 0) : whole, 0);
        ud_buf_printf(out, "--%s\r\n", boundary);
        /* Only its headers: the content goes in before the line end, with its way back. */
        parts[i].content = UD_STR("");
        ud_mime_write_part(out, &parts[i]);
        out->size -= strlen("\r\n");
        if (source) {
            ud_joined_add(&joined, source);
        }
        ud_buf_puts(out, "\r\n");
    }
    ud_buf_printf(out, "--%s--\r\n", boundary);
    return ud_joined_finish(&joined);
}

void ud_review_start(struct ud_review *review, struct ud_cx *cx, const struct ud_hosted *hosted,
                     struct ud_source *source)
{
    *review = (struct ud_review){.reviewer = {weigh, reword},
                                 .cx = cx,
                                 .outer = cx->findings->reviewer,
                                 .hosted = hosted,
                                 .source = source};
    cx->findings->reviewer = &review->reviewer;
    if (hosted) {
        review->source = ud_secret_slice(cx->arena, source, 0, UD_NOT_FOUND);
        /* What is decoded from it takes this very pointer as its name, and is known by that. */
        review->source->name = ud_cstr_copy(cx->arena, source->name);
        review->open = hosted->pending && ud_pending_has_own_line(source->text);
        struct ud_place at = ud_hosted_place(hosted);
        if (at.offset != UD_NOT_FOUND) {
            struct ud_span scope = scope_of(hosted, at);
            struct ud_source *lines = ud_secret_slice(cx->arena, at.source, scope.start, scope.end);
            ud_review_read_comments(review, lines);
        }
    }
    ud_review_read_comments(review, review->source);
}

void ud_review_end(struct ud_review *review)
{
    review->cx->findings->reviewer = review->outer;
}
