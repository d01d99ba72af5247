/* Reads the kubelet's arguments as its flag parser does. */
#include "kubelet/model.h"

#include "finding/suggest.h"

struct reader {
    struct ud_cx *cx;
    const struct ud_node *words;
    const struct ud_kubelet_starter *starter;
    size_t next;
    struct ud_flag_uses uses;
};

/* NULL at the end. */
static struct ud_node *peek(const struct reader *r)
{
    return ud_list_get(r->words, r->next);
}

/* After a flag whose type is not known, a bare word may be its value. */
static void skip_possible_value(struct reader *r)
{
    if (peek(r) && !ud_str_starts(peek(r)->text, "-")) {
        r->next++;
    }
}

static bool is_spelling_of(ud_str name, const char *known)
{
    for (size_t i = 0; i < name.size; i++) {
        /* The kubelet reads "_" in a flag's name as "-". */
        bool as_dash = i > 1 && name.data[i] == '_' && known[i] == '-';
        if (!known[i] || (name.data[i] != known[i] && !as_dash)) {
            return false;
        }
    }
    return known[name.size] == '\0';
}

const struct ud_flag *ud_kubelet_flag_named(ud_str name)
{
    if (ud_str_is(name, "-h")) {
        name = UD_STR("--help");
    } else if (ud_str_is(name, "-v")) {
        name = UD_STR("--v");
    }
    const struct ud_flag *flag = ud_kubelet_flags;
    while (flag->name && !is_spelling_of(name, flag->name)) {
        flag++;
    }
    return flag->name ? flag : NULL;
}

static bool is_for_other_build(const struct reader *r, const struct ud_flag *flag)
{
    return flag->build == (r->starter->windows ? UD_FLAG_LINUX : UD_FLAG_WINDOWS);
}

/* The releases that do not have a flag. */
static ud_releases lacking(const struct reader *r, const struct ud_flag *flag)
{
    if (is_for_other_build(r, flag)) {
        return UD_ALL_RELEASES;
    }
    return UD_BEFORE(flag->added) | ud_from_if_ever(flag->removed);
}

/* Dashes cost nothing here, so this also finds a flag that lacks them. */
static const char *nearest_flag(const struct reader *r, ud_str name)
{
    ud_releases in_use = ud_releases_in_use(r->cx, r->starter);
    struct ud_guess guess = {.word = name};
    for (const struct ud_flag *flag = ud_kubelet_flags; flag->name; flag++) {
        if (in_use & ~lacking(r, flag)) {
            ud_guess_offer(&guess, ud_str_of(flag->name));
        }
    }
    return guess.best.data;
}

static void report_bare_word(struct reader *r, const struct ud_node *name)
{
    struct ud_cx *cx = r->cx;
    ud_str before = ud_node_text(ud_list_get(r->words, r->next - 2));
    const struct ud_flag *flag = ud_kubelet_flag_named(before);
    const char *near = nearest_flag(r, name->text);
    ud_error(cx, ud_node_place(name), UD_CODE("bad-flag"),
             "this word is no flag and no flag's value, so the kubelet refuses to start");
    if (flag && flag->type == UD_FLAG_BOOL) {
        ud_help(cx, "join it to the flag: %s=VALUE", flag->name);
    } else if (ud_str_ends(before, ",")) {
        ud_help(cx, "remove the space after the comma");
    } else if (near && ud_may_suggest_for(name)) {
        ud_help(cx, "did you mean \"%s\"?", near);
    } else {
        ud_help(cx, "write --NAME=VALUE; arguments are split at spaces, and no shell reads them");
    }
}

/* Help for a flag that belongs somewhere else; NULL if it is not known to. */
static const char *other_home(const struct reader *r, ud_str name)
{
    if (ud_str_in(name, "--labels|--label")) {
        return "did you mean \"--node-labels\"?";
    }
    if (ud_str_in(name, "--taints|--taint|--node-taints")) {
        return "did you mean \"--register-with-taints\"?";
    }
    if (r->starter->foreign_flags && ud_str_in(name, r->starter->foreign_flags)) {
        return r->starter->foreign_flag_help;
    }
    struct ud_guess guess = {.word = name};
    const struct ud_field *field = ud_schema_nearest_row(&guess, ud_kubelet_fields);
    if (!field) {
        return NULL;
    }
    return ud_format(r->cx->arena, "set the field %s of the kubelet's config instead", field->key);
}

static void report_unknown(const struct reader *r, const struct ud_node *name)
{
    struct ud_cx *cx = r->cx;
    const char *near = nearest_flag(r, name->text);
    const char *home = other_home(r, name->text);
    bool well_formed = ud_str_starts(name->text, "--") && ud_is_alnum(ud_str_at(name->text, 2));
    ud_report(cx, ud_error_if(near || !well_formed || ud_is_release_known(cx)), ud_node_place(name),
              UD_CODE("unknown-flag"), "the kubelet has no flag \"%s\"", ud_key_show(cx, name));
    if (near && ud_may_suggest_for(name)) {
        ud_help(cx, "did you mean \"%s\"?", near);
    } else if (home && ud_may_suggest_for(name)) {
        ud_help(cx, "%s", home);
    } else if (!well_formed) {
        ud_help(cx, "write --NAME=VALUE");
    } else {
        ud_help(cx, "remove it, as the kubelet stops at a flag that it does not know; if your "
                    "release has it, allow \"unknown-flag\"");
    }
}

/* False if no release in use has the flag. */
static bool check_life(const struct reader *r, const struct ud_flag *flag,
                       const struct ud_node *name)
{
    struct ud_cx *cx = r->cx;
    struct ud_place at = ud_node_place(name);
    ud_releases in_use = ud_releases_in_use(cx, r->starter);
    ud_releases gone = ud_from_if_ever(flag->removed);
    const char *shown = ud_key_show(cx, name);
    if (is_for_other_build(r, flag)) {
        ud_error(cx, at, UD_CODE("unknown-flag"), "the kubelet for %s has no flag \"%s\"",
                 r->starter->windows ? "this platform" : "Linux", shown);
        ud_help(cx, "remove it");
    } else if (flag->removed <= UD_OLDEST_MINOR && !(in_use & ~gone)) {
        ud_error(cx, at, UD_CODE("unknown-flag"),
                 "the kubelet no longer has the flag \"%s\", and refuses to start with it", shown);
        ud_help(cx, "remove it");
    } else {
        ud_check_life(cx, r->starter, name, "flag", flag->added, flag->removed);
    }
    return (in_use & ~lacking(r, flag)) != 0;
}

/* The value of a flag that has no "=", read from the next word. NULL after a finding. */
static struct ud_node *take_value(struct reader *r, const struct ud_flag *flag,
                                  const struct ud_node *name)
{
    struct ud_node *next = peek(r);
    if (next && !ud_str_starts(next->text, "--")) {
        r->next++;
        return ud_read_flag_value(r->cx, flag, next, r->starter);
    }
    ud_error(r->cx, ud_node_place(name), UD_CODE("bad-flag"), "%s lacks its value%s", flag->name,
             ud_text_if(next, ", so the kubelet takes the next flag for it"));
    ud_help(r->cx, "write %s=VALUE", flag->name);
    return NULL;
}

static void read_value(struct reader *r, const struct ud_flag *flag, struct ud_node *name,
                       struct ud_node *text)
{
    struct ud_cx *cx = r->cx;
    struct ud_flag_use use = {flag, name, NULL};
    if (flag->type == UD_FLAG_EXIT) {
        bool truth = true;
        if (text && ud_str_is(name->text, "--version")) {
            ud_parse_go_bool(&truth, text->text);
        }
        if (truth && !(text && text->pending)) {
            ud_error(cx, ud_node_place(name), UD_CODE("bad-flag"),
                     "%s makes the kubelet print a text and end", flag->name);
            ud_help(cx, "remove it");
        }
    } else if (text) {
        use.value = ud_read_flag_value(cx, flag, text, r->starter);
    } else if (flag->type == UD_FLAG_BOOL) {
        use.value = ud_text_in_place_of(cx->arena, name, UD_STR("true"));
        use.value->kind = UD_BOOL;
    } else {
        use.value = take_value(r, flag, name);
    }
    UD_PUSH(cx->arena, r->uses.list, use);
}

static void read_flag(struct reader *r, const struct ud_node *word)
{
    struct ud_arena *arena = r->cx->arena;
    size_t end = ud_str_find_char(word->text, 0, '=');
    size_t value_start = end + 1;
    if (ud_str_starts(word->text, "-v") && ud_is_digit(ud_str_at(word->text, 2))) {
        end = value_start = 2;
    }
    struct ud_node *name = ud_word_piece(arena, word, ud_str_slice(word->text, 0, end));
    struct ud_node *value = NULL;
    if (end != UD_NOT_FOUND) {
        value = ud_word_piece(arena, word, ud_str_from(word->text, value_start));
    }
    const struct ud_flag *flag = ud_kubelet_flag_named(name->text);
    if (name->pending) {
        r->uses.open = true;
    } else if (!ud_str_starts(name->text, "-")) {
        report_bare_word(r, name);
    } else if (!flag) {
        report_unknown(r, name);
    }
    if (flag && check_life(r, flag, name)) {
        read_value(r, flag, name, value);
    } else if (!value) {
        skip_possible_value(r);
    }
}

struct ud_flag_uses ud_check_kubelet_flags(struct ud_cx *cx, const struct ud_node *words,
                                           const struct ud_kubelet_starter *starter)
{
    struct reader r = {.cx = cx, .words = words, .starter = ud_starter_or_plain(starter)};
    for (const struct ud_node *word; (word = peek(&r)) != NULL;) {
        r.next++;
        /* "--" ends the flags, and is harmless if nothing follows. */
        if (word->text.size > 0 && !(ud_str_is(word->text, "--") && !peek(&r))) {
            read_flag(&r, word);
        }
    }
    return r.uses;
}
