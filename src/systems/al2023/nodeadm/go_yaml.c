/* nodeadm turns YAML into JSON before it decodes it. This is what that step refuses or changes. */
#include "systems/al2023/nodeadm/nodeadm.h"

#include "base/base64.h"
#include "base/utf8.h"
#include "schema/formats.h"
#include "tree/scalar.h"
#include "tree/write.h"

#include <float.h>
#include <math.h>

#define YAML_TAG "tag:yaml.org,2002:"

static void refuse(struct ud_cx *cx, struct ud_place at, const char *what, const char *help)
{
    ud_error(cx, at, UD_CODE("unloadable-yaml"), "nodeadm cannot read %s", what);
    ud_help(cx, "%s", help);
}

void ud_check_go_directive(struct ud_cx *cx, struct ud_source *source)
{
    ud_str rest = source->text;
    ud_str_take(&rest, UD_BOM);
    for (ud_str line; ud_str_next_line(&line, &rest);) {
        if (!ud_str_is_blank(line) && !ud_is_one_of(ud_str_trim(line).data[0], "#%")) {
            return;
        }
        size_t start = (size_t)(line.data - source->text.data);
        if (ud_str_take(&line, "%YAML") && !ud_str_starts(ud_str_trim(line), "1.1")) {
            refuse(cx, ud_at(source, start), "any version of YAML but 1.1", "remove this line");
        }
    }
}

static void check_escapes(struct ud_cx *cx, const struct ud_node *node)
{
    ud_str raw = ud_str_slice(node->source->text, 0, node->end);
    for (size_t at = node->start; (at = ud_str_find_char(raw, at, '\\')) != UD_NOT_FOUND; at += 2) {
        if (ud_str_at(raw, at + 1) == '/') {
            refuse(cx, ud_at(node->source, at), "the escape \\/ in YAML", "write / alone");
            return;
        }
    }
}

static struct ud_node *with_text(struct ud_arena *arena, const struct ud_node *node, ud_str text)
{
    struct ud_node *copy = ud_text_in_place_of(arena, node, text);
    copy->tag = NULL;
    return copy;
}

static bool fits_tag(const struct ud_node *node, ud_str name)
{
    static const struct tag {
        const char *name;
        unsigned kinds;
    } tags[] = {{"int", UD_INT}, {"float", UD_NUMBER}, {"bool", UD_BOOL}, {"null", UD_NULL}};
    const struct tag *tag = UD_ROW_NAMED(tags, name, name);
    return !tag || node->pending || (node->kind & tag->kinds);
}

static struct ud_node *apply_tag(struct ud_cx *cx, struct ud_node *node)
{
    ud_str name = ud_str_of(node->tag);
    ud_str bytes;
    if (!ud_str_take(&name, YAML_TAG)) {
        if (!ud_str_is(name, "!")) {
            ud_warning(cx, ud_node_place(node), UD_CODE("ignored-tag"),
                       "nodeadm drops the tag before this value, and takes the value as it stands");
            ud_help(cx, "remove the tag; to fill something in, write a placeholder: <ud:NAME>");
        }
    } else if (!fits_tag(node, name)) {
        refuse(cx, ud_node_place(node), "this value as its tag says", "remove the tag");
    } else if (ud_str_is(name, "binary") && ud_node_is(node, UD_STRING)) {
        if (ud_base64_decode(&bytes, cx->arena, node->text)) {
            return with_text(cx->arena, node, bytes);
        }
        refuse(cx, ud_node_place(node), "!!binary that is not base64", "remove the tag");
    }
    return node;
}

/* Go writes the fewest digits that give the same 32-bit float, with an exponent from 1e6 on. */
static ud_str float_key(struct ud_arena *arena, double number)
{
    struct ud_buf text = {.arena = arena};
    double parsed = INFINITY;
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG && (float)parsed != (float)number;
         digits++) {
        text.size = 0;
        if (digits > FLT_DIG && fabs(number) >= 1e6) {
            ud_buf_printf(&text, "%.*e", digits - 1, (double)(float)number);
        } else {
            ud_buf_printf(&text, "%.*g", digits, (double)(float)number);
        }
        /* The program around the library may have set a locale. */
        size_t comma = ud_str_find_char(ud_buf_str(&text), 0, ',');
        if (comma != UD_NOT_FOUND) {
            text.data[comma] = '.';
        }
        ud_parse_decimal(&parsed, ud_buf_str(&text));
    }
    return ud_buf_str(&text);
}

static ud_str key_as_go_spells_it(struct ud_arena *arena, const struct ud_node *key)
{
    if (key->kind == UD_FLOAT) {
        double number = ud_node_number(key);
        return fabs(number) <= FLT_MAX ? float_key(arena, number) : key->text;
    }
    struct ud_buf json = {.arena = arena};
    ud_json_write(&json, key, 0);
    return ud_buf_str(&json);
}

static struct ud_node *as_key(struct ud_cx *cx, struct ud_node *key)
{
    if (key->kind & (UD_NULL | UD_LIST | UD_MAP)) {
        refuse(
            cx, ud_node_place(key), "a key that is null, a list or a map",
            "put the key in quotes; if it is a template's {{ }}, write a placeholder: <ud:NAME>");
        return key;
    }
    if (key->kind == UD_STRING) {
        return ud_as_go_json(cx, key);
    }
    ud_str spelling = key_as_go_spells_it(cx->arena, key);
    if (ud_str_equal(spelling, key->text)) {
        return key;
    }
    ud_error(cx, ud_node_place(key), UD_CODE("unquoted-text"),
             "nodeadm reads the key \"%s\" as %s, and spells it anew", ud_key_show(cx, key),
             ud_node_kinds_name(cx->arena, key->kind));
    ud_help(cx, "put the key in quotes");
    return with_text(cx->arena, key, spelling);
}

/* Within brackets, Go ends a plain text at "?", where libyaml reads on. */
static void check_question_mark(struct ud_cx *cx, const struct ud_node *around,
                                const struct ud_node *node)
{
    bool within = node && around->style == UD_STYLE_FLOW && node->start >= around->start;
    if (within && node->kind == UD_STRING && node->style == UD_STYLE_PLAIN &&
        ud_str_contains(node->text, "?")) {
        refuse(cx, ud_node_place(node), "a \"?\" without quotes inside [ ] or { }",
               "put the text in quotes");
    }
}

static struct ud_node *convert_entries(struct ud_cx *cx, struct ud_node *node)
{
    struct ud_node *result = node;
    for (size_t i = 0; i < node->count; i++) {
        struct ud_entry entry = node->entries[i];
        check_question_mark(cx, node, entry.key);
        check_question_mark(cx, node, entry.value);
        if (entry.key) {
            entry.key = as_key(cx, entry.key);
        }
        entry.value = ud_as_go_json(cx, entry.value);
        if (result == node &&
            (entry.key != node->entries[i].key || entry.value != node->entries[i].value)) {
            struct ud_node head = *node;
            head.count = (uint32_t)i;
            result = ud_node_copy(cx->arena, &head);
        }
        if (result != node && entry.key) {
            ud_map_put_entry(cx->arena, result, entry);
        } else if (result != node) {
            ud_node_append(cx->arena, result, entry);
        }
    }
    return result;
}

struct ud_node *ud_as_go_json(struct ud_cx *cx, struct ud_node *node)
{
    if (node->kind == UD_FLOAT && !isfinite(ud_node_number(node))) {
        refuse(cx, ud_node_place(node), "an infinity or .nan, as JSON has none",
               "write a number, or put it in quotes");
    } else if (node->style == UD_STYLE_DOUBLE && node->source) {
        check_escapes(cx, node);
    }
    return convert_entries(cx, node->tag ? apply_tag(cx, node) : node);
}
