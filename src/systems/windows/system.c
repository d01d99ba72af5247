/* The EKS image of Windows: EC2's launch agent runs all the parts as one PowerShell script. */
#include "systems/windows/windows.h"

#include "mime/read.h"
#include "model/boot.h"

#define ACCEPTS "PowerShell alone"

const struct ud_part_kind ud_kind_powershell = {
    .type = "text/x-powershell",
    .name = "PowerShell",
    .file = "script.ps1",
    .language = &ud_language_powershell,
};

static bool starts_a_line(ud_str text, const char *tag)
{
    for (ud_str line; ud_str_next_line(&line, &text);) {
        if (ud_str_starts_nocase(ud_str_trim_start(line), tag)) {
            return true;
        }
    }
    return false;
}

static bool is_batch(ud_str text)
{
    text = ud_str_trim_start(text);
    return ud_str_starts_nocase(text, "<script>") ||
           (ud_str_starts(text, "<persist>") && !ud_windows_tags(text).opened &&
            ud_str_contains(text, "<script>"));
}

static int recognise(struct ud_cx *cx, struct ud_part *part)
{
    (void)cx;
    ud_str text = part->source->text;
    bool open = ud_kind_is_open(part->kind);
    if (part->kind == &ud_kind_powershell || (open && ud_windows_tags(text).opened)) {
        return UD_SIGN_SURE;
    }
    bool named = ud_str_find_nocase(text, 0, UD_WINDOWS_BOOTSTRAP) != UD_NOT_FOUND ||
                 (ud_str_starts(text, "# ") && starts_a_line(text, UD_WINDOWS_OPEN));
    /* The launch agent's other forms: a batch script, and its own list of tasks. */
    bool other_form =
        is_batch(text) || (ud_str_starts(text, "version: 1.") && ud_str_contains(text, "- task: "));
    return open && (named || other_form) ? UD_SIGN_FAIR : UD_SIGN_NONE;
}

/* EC2Launch v2's own form of user data. */
static bool is_task_list(ud_str text)
{
    bool versioned = false;
    bool tasks = false;
    for (ud_str line, rest = text; ud_str_next_line(&line, &rest);) {
        /* A script may write such a list, from a here-string. */
        if (!tasks && ud_str_mentions(line, "@'|@\"")) {
            return false;
        }
        versioned |= ud_str_starts(line, "version:");
        tasks |= ud_str_starts(line, "tasks:");
    }
    return versioned && tasks;
}

static bool has_text_above_tag(ud_str text)
{
    return starts_a_line(text, UD_WINDOWS_OPEN) && !ud_windows_tags(text).opened &&
           ud_str_find_nocase(text, 0, UD_WINDOWS_CLOSE) != UD_NOT_FOUND;
}

/* Such as a batch script or a comment. The agent runs what is between the tags all the same. */
static bool has_text_below_tag(ud_str text)
{
    struct ud_windows_tags tags = ud_windows_tags(text);
    size_t end = ud_str_find_nocase(text, 0, UD_WINDOWS_CLOSE);
    return tags.opened && end < tags.script.end &&
           ud_str_find_nocase(text, end + 1, UD_WINDOWS_CLOSE) == UD_NOT_FOUND;
}

/* What the text is, if it is not PowerShell whatever its type says; else NULL. */
static const char *foreign_kind(struct ud_arena *arena, ud_str text)
{
    const struct ud_part_kind *kind = ud_kind_of_text(text);
    if (is_batch(text)) {
        return "a batch script";
    }
    if (is_task_list(text)) {
        return "a list of EC2Launch tasks";
    }
    if (ud_mime_starts(arena, text)) {
        return "a MIME document";
    }
    if (ud_str_is(ud_str_of(kind->marker), "#!")) {
        bool own = ud_str_mentions(ud_str_before(text, '\n'), "pwsh|powershell");
        return own ? NULL : "a script for another interpreter";
    }
    /* PowerShell may well hold the lines of a config, in a here-string. */
    bool claimed = kind->claims && !ud_str_contains(text, "@");
    return claimed || ud_kind_has(kind, UD_TRAIT_TAKES_MERGE_TYPE) ? kind->name : NULL;
}

static void check_closing_tags(struct ud_cx *cx, struct ud_source *script)
{
    size_t size = strlen(UD_WINDOWS_CLOSE);
    for (size_t at = 0;
         (at = ud_str_find_nocase(script->text, at, UD_WINDOWS_CLOSE)) != UD_NOT_FOUND;
         at += size) {
        /* A deferred part is a value as a whole, and is known by being secret once filled. */
        if (ud_source_value_in(script, at, at + size) ||
            (cx->findings->filling && ud_place_trace(ud_at(script, at)).secret)) {
            ud_fatal(cx, ud_at(script, at), UD_CODE("unsafe-value"),
                     "a value makes the tag that ends the script");
            ud_help(cx, "keep that tag out of it, or pass it with |base64 and decode it");
        } else {
            ud_error(cx, ud_at(script, at), UD_CODE("stray-tag"),
                     "this tag would end the script before its last line");
            ud_help(cx, "put all of the part between one pair of tags, or leave them out; in a "
                        "string, write '</power' + 'shell>'");
        }
    }
}

static void check_options(struct ud_cx *cx, const struct ud_document *document,
                          const struct ud_part *part)
{
    struct ud_windows_tags tags = ud_windows_tags(part->source->text);
    for (int i = 0; i < UD_WINDOWS_OPTION_COUNT; i++) {
        struct ud_place at = ud_at(part->source, tags.options[i].start);
        bool given = tags.options[i].end > 0;
        bool asked = i == UD_WINDOWS_PERSIST && document->persist;
        if (given && document->via == &ud_via_karpenter) {
            ud_error(cx, at, UD_CODE("stray-tag"),
                     "Karpenter leaves no place for a tag outside the script");
            ud_help(cx, "remove it");
        } else if (given && !asked && document->parts.count > 1) {
            ud_warning(cx, at, UD_CODE("stray-tag"),
                       "the parts share one script, so this tag applies to all of them");
            if (i == UD_WINDOWS_PERSIST) {
                ud_help(cx, "remove it, and set persist in the manifest if that is meant");
            } else {
                ud_help(cx, "remove it, or allow \"stray-tag\" if that is meant");
            }
        }
    }
}

/* Returns the script that the node gets. Beside it may stand a batch script, or anything else. */
static struct ud_source *check_finished(struct ud_cx *cx, const struct ud_document *document,
                                        const struct ud_part *part)
{
    ud_str text = part->source->text;
    size_t start = ud_str_find_nocase(text, 0, UD_WINDOWS_OPEN);
    size_t end = ud_str_find_nocase(text, start, UD_WINDOWS_CLOSE);
    /* Karpenter puts whatever it gets between its own tags. */
    bool karpenter = document->via == &ud_via_karpenter;
    bool other_form = !karpenter && (ud_str_find_nocase(text, 0, "<script>") != UD_NOT_FOUND ||
                                     ud_str_contains(text, "tasks:"));
    if (karpenter && start != UD_NOT_FOUND) {
        ud_error(cx, ud_at(part->source, start), UD_CODE("stray-tag"),
                 "Karpenter adds the " UD_WINDOWS_OPEN " tags itself");
        ud_help(cx, "remove both tags");
    } else if (start != UD_NOT_FOUND && end == UD_NOT_FOUND) {
        ud_error(cx, ud_at(part->source, start), UD_CODE("missing-tag"),
                 "this tag is never closed, so the launch agent finds no script");
        ud_help(cx, "end the script with " UD_WINDOWS_CLOSE);
    } else if (start == UD_NOT_FOUND && !karpenter && !other_form && !ud_str_is_blank(text)) {
        ud_report(cx, ud_error_if(document->via != NULL), ud_at(part->source, 0),
                  UD_CODE("missing-tag"), "the launch agent runs nothing that stands in no tags");
        ud_help(cx, "put the script between " UD_WINDOWS_OPEN " and " UD_WINDOWS_CLOSE
                    ", or say via karpenter");
    }
    if (start == UD_NOT_FOUND) {
        return ud_source_slice(cx->arena, part->source, 0, other_form ? 0 : text.size);
    }
    /* Up to the last closing tag, so that an earlier one is reported as stray. */
    size_t last = end;
    for (size_t next = end; next != UD_NOT_FOUND;
         next = ud_str_find_nocase(text, next + 1, UD_WINDOWS_CLOSE)) {
        last = next;
    }
    return ud_source_slice(cx->arena, part->source, start + strlen(UD_WINDOWS_OPEN), last);
}

static void check_part(struct ud_cx *cx, const struct ud_document *document, struct ud_part *part)
{
    if (part->deferred || part->generated) {
        return;
    }
    struct ud_source *script = ud_windows_script(cx->arena, part);
    ud_str text = part->source->text;
    bool text_above = has_text_above_tag(text) && !foreign_kind(cx->arena, text);
    /* These forms cannot be a part among others, but a file may be sent as it is. */
    bool only_alone =
        text_above || has_text_below_tag(text) || is_batch(text) || is_task_list(text);
    bool whole = document->finished || (document->lone_file && only_alone);
    if (whole) {
        script = check_finished(cx, document, part);
    }
    if (text_above) {
        ud_warning(cx, ud_at(part->source, 0), UD_CODE("missing-tag"),
                   "this stands above the " UD_WINDOWS_OPEN " tag, so it is no part of the script");
        ud_help(cx, "move it below the tag");
    }
    const char *foreign = foreign_kind(cx->arena, script->text);
    if (foreign) {
        ud_error(cx, ud_at(script, 0), UD_CODE("unsupported-part"),
                 "this is %s, which a PowerShell script cannot hold", foreign);
        ud_help(cx, "windows accepts " ACCEPTS);
    } else {
        ud_windows_check_script(cx, script);
    }
    check_closing_tags(cx, script);
    if (document->fragment) {
        check_options(cx, document, part);
        ud_windows_check_flow(cx, document);
    }
}

static void check_document(struct ud_cx *cx, struct ud_document *document)
{
    if (document->persist && document->via == &ud_via_karpenter && !document->finished) {
        ud_error(cx, document->at, UD_CODE("unsupported-input"),
                 "Karpenter leaves no place for the tag that persist stands for");
        ud_help(cx, "remove persist, and register a scheduled task for what must run at each boot");
    }
    for (size_t i = 0; i < document->parts.count && !document->finished; i++) {
        check_options(cx, document, document->parts.items[i]);
    }
    ud_windows_check_flow(cx, document);
}

static void add_line(struct ud_buf *out, ud_str text)
{
    ud_buf_add(out, text);
    if (text.size > 0 && !ud_str_ends(text, "\n")) {
        ud_buf_putc(out, '\n');
    }
}

static void frame(struct ud_cx *cx, struct ud_document *document, struct ud_buf *out)
{
    (void)cx;
    bool tagged = document->via != &ud_via_karpenter;
    ud_str options[UD_WINDOWS_OPTION_COUNT] = {0};
    ud_buf_puts(out, ud_text_if(tagged, UD_WINDOWS_OPEN "\n"));
    UD_EACH (const struct ud_part *, part, document->parts) {
        ud_str text = part->source->text;
        struct ud_windows_tags tags = ud_windows_tags(text);
        add_line(out, ud_str_slice(text, tags.script.start, tags.script.end));
        for (int k = 0; k < UD_WINDOWS_OPTION_COUNT; k++) {
            if (tags.options[k].end > 0) {
                options[k] = ud_str_slice(text, tags.options[k].start, tags.options[k].end);
            }
        }
    }
    if (document->persist || options[UD_WINDOWS_PERSIST].size > 0) {
        options[UD_WINDOWS_PERSIST] = UD_STR("<persist>true</persist>");
    }
    ud_buf_puts(out, ud_text_if(tagged, UD_WINDOWS_CLOSE "\n"));
    for (int k = 0; tagged && k < UD_WINDOWS_OPTION_COUNT; k++) {
        add_line(out, options[k]);
    }
}

static void add_steps(struct ud_boot *boot)
{
    ud_boot_step(boot, "powershell", "the launch agent runs one PowerShell script, made of");
    ud_boot_add_launched(boot, boot->target->kinds);
    ud_boot_note(boot, "(the kubelet starts within the call of " UD_WINDOWS_BOOTSTRAP ")");
}

static const struct ud_launch launches[] = {
    {
        .launcher = &ud_via_eks_managed,
        .adds = "EKS's call of " UD_WINDOWS_BOOTSTRAP,
        .explanation = "EKS puts its bootstrap after these commands, post too, in one <powershell> "
                       "element, so EKS\n"
                       "wins.\n" UD_NOTHING_WITH_AN_AMI,
    },
    {
        .launcher = &ud_via_karpenter,
        .adds = "Karpenter's call of " UD_WINDOWS_BOOTSTRAP,
        .explanation = "Karpenter adds the <powershell> tags, and puts its bootstrap after these "
                       "commands, post\n"
                       "too, so Karpenter wins.\n",
    },
    {0},
};

const struct ud_target ud_target_windows = {
    .name = "windows",
    .words = "<powershell>|Start-EKSBootstrap",
    .families = "windows",
    .kinds = UD_KINDS(&ud_kind_powershell),
    .accepts = ACCEPTS,
    .extension = ".ps1",
    .launches = launches,
    .inputs = UD_INPUT_CLUSTER | UD_INPUT_BOOTSTRAP_ARGS | UD_INPUT_PERSIST,
    .cluster_quirks = UD_CLUSTER_IN_A_CALL | UD_CLUSTER_ENDPOINT_UNSURE,
    .limit = UD_EC2_LIMIT,
    .recognise = recognise,
    .generate = ud_windows_generate,
    .check_part = check_part,
    .check_document = check_document,
    .compare_cluster = ud_windows_compare_cluster,
    .frame = frame,
    .boot = add_steps,
};
