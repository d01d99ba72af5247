#include "script/script.h"

static struct ud_holes find_all(struct ud_cx *cx, struct ud_source *source)
{
    struct ud_holes holes = {.source = source};
    struct ud_placeholder found = {0};
    while (ud_placeholder_next(&found, source->text, found.end)) {
        UD_PUSH(cx->arena, holes.list, (struct ud_hole){.placeholder = found});
    }
    return holes;
}

static struct ud_holes find_filtered(struct ud_cx *cx, struct ud_source *source)
{
    struct ud_holes holes = find_all(cx, source);
    UD_EACH_AT (const struct ud_hole *, hole, holes.list) {
        const struct ud_placeholder *found = &hole->placeholder;
        if (found->form == UD_PLACEHOLDER_VALUE &&
            !(found->filters & ~(unsigned)UD_FILTER_OPTIONAL)) {
            ud_fatal(cx, ud_at(source, found->start), UD_CODE("unsafe-placeholder"),
                     "udcompose cannot quote the value %s for the program that reads this part",
                     ud_quoted(cx, found->name));
            ud_help(cx, "add |base64 and decode it there, |json or |int for a literal, or |raw to "
                        "write it unquoted");
        }
    }
    return holes;
}

bool ud_hole_is_quoted(const struct ud_hole *hole)
{
    return hole->placeholder.form == UD_PLACEHOLDER_VALUE &&
           !(hole->placeholder.filters & (UD_FILTER_SH | UD_FILTER_RAW));
}

void ud_hole_replace(struct ud_splice *splice, const struct ud_hole *hole,
                     const struct ud_filling *filling)
{
    ud_splice_replace(splice, hole->placeholder.start, hole->placeholder.end, filling->value,
                      filling->origin);
}

struct ud_source *ud_fill_as_is(struct ud_cx *cx, const struct ud_holes *holes,
                                const struct ud_filling *fillings)
{
    struct ud_splice splice = ud_splice_start(cx->arena, holes->source);
    for (size_t i = 0; i < holes->list.count; i++) {
        ud_hole_replace(&splice, &holes->list.items[i], &fillings[i]);
        ud_buf_add(&splice.out, fillings[i].text);
    }
    return ud_splice_finish(&splice);
}

const struct ud_language ud_language_text = {find_all, ud_fill_as_is};
const struct ud_language ud_language_other = {find_filtered, ud_fill_as_is};

ud_str ud_program_name(ud_str path)
{
    return ud_str_after_last(path, '/');
}

bool ud_program_is_python(ud_str path)
{
    ud_str name = ud_program_name(path);
    name.size = ud_skip_back(name, name.size, UD_DIGITS ".");
    return ud_str_in(name, "python|platform-python|pypy");
}

ud_str ud_interpreter_of(ud_str text)
{
    if (!ud_str_take(&text, "#!")) {
        return UD_STR("");
    }
    ud_str rest = ud_str_before(text, '\n');
    while ((rest = ud_str_trim_start(rest)).size > 0) {
        ud_str word = ud_str_slice(rest, 0, ud_skip_until(rest, 0, UD_SPACES));
        bool for_env = word.data[0] == '-' || ud_str_contains(word, "=");
        if (!for_env && !ud_str_is(ud_program_name(word), "env")) {
            return ud_program_name(word);
        }
        rest = ud_str_from(rest, word.size);
    }
    return UD_STR("");
}

bool ud_shebang_is_shell(ud_str text)
{
    return ud_str_in(ud_interpreter_of(text), "sh|bash|dash");
}

bool ud_shebang_is_python(ud_str text)
{
    return ud_program_is_python(ud_interpreter_of(text));
}

void ud_write_apostrophes_as(struct ud_buf *out, ud_str text, const char *spelling)
{
    for (ud_str piece; ud_str_split(&piece, &text, '\'');) {
        ud_buf_add(out, piece);
        ud_buf_puts(out, ud_text_if(text.data != NULL, spelling));
    }
}

void ud_shell_write_word(struct ud_buf *out, ud_str text)
{
    ud_buf_putc(out, '\'');
    ud_write_apostrophes_as(out, text, "'\\''");
    ud_buf_putc(out, '\'');
}

/* No two lists or scalars of one text start at the same byte. */
static ud_str identity_of(const struct ud_node *node)
{
    return (ud_str){(const char *)&node->start, sizeof node->start};
}

void ud_code_site_add(struct ud_arena *arena, struct ud_code_sites *sites,
                      const struct ud_node *node, struct ud_code_site site)
{
    if (site.command || !ud_table_has(&sites->index, identity_of(node))) {
        ud_table_put(arena, &sites->index, identity_of(node), sites->list.count);
        UD_PUSH(arena, sites->list, site);
    }
}

struct ud_code_site ud_code_site_of(const struct ud_code_sites *sites, const struct ud_node *node)
{
    size_t index = ud_table_get(&sites->index, identity_of(node));
    if (index == UD_NOT_FOUND) {
        return (struct ud_code_site){.language = &ud_language_text, .pasted = true};
    }
    return sites->list.items[index];
}
