/* maxPodsExpression: the syntax and types of CEL, with constant integers folded. Whatever needs
 * more of the language to judge has the type DYNAMIC, and passes. */
#include "systems/al2023/nodeadm/nodeadm.h"

#include "base/limits.h"
#include "finding/suggest.h"
#include "schema/formats.h"
#include "tree/placeholder.h"

#define VARIABLES "default_enis|ips_per_eni|max_pods"
#define NEWER_VARIABLES "vcpus|physical_memory_mib"
#define MACROS "all|exists|exists_one|map|filter"
#define METHODS                                                                                    \
    MACROS                                                                                         \
    "|size|contains|startsWith|endsWith|matches|getFullYear|getMonth|getDate|getDayOfMonth|"       \
    "getDayOfWeek|getDayOfYear|getHours|getMinutes|getSeconds|getMilliseconds"
#define OPERATOR_HELP                                                                              \
    "write integers, default_enis, ips_per_eni or max_pods, + - * / %, and A < B ? A : B"

enum type { DYNAMIC, INT, UINT, DOUBLE, BOOL, STRING, OTHER };

struct value {
    enum type type;
    bool constant;
    int64_t number; /* within 32 bits, so that no step overflows */
};

/* A variable of a macro such as list.map(x, ...). */
struct scope {
    ud_str name;
    const struct scope *outer;
};

struct parser {
    struct ud_cx *cx;
    const struct ud_node *node;
    ud_str text;
    size_t at;
    size_t depth;
    const struct scope *scope;
    /* After the first finding, or at a placeholder, which could be any text. */
    bool stopped;
    bool warned;
};

static const struct value dynamic = {DYNAMIC, false, 0};

static struct value of_type(enum type type)
{
    return (struct value){type, false, 0};
}

static struct value constant(int64_t number)
{
    bool small = number >= -(int64_t)UINT32_MAX / 2 && number <= (int64_t)INT32_MAX + 1;
    if (!small) {
        return of_type(INT);
    }
    return (struct value){INT, true, number};
}

static char peek(struct parser *p)
{
    p->at = ud_skip_set(p->text, p->at, UD_SPACES);
    while (ud_str_starts(ud_str_from(p->text, p->at), "//")) {
        p->at = ud_skip_set(p->text, ud_line_end(p->text, p->at), UD_SPACES);
    }
    /* The text of a pending expression is cut at its first placeholder. */
    p->stopped |= p->node->pending && p->at >= p->text.size;
    return p->stopped ? '\0' : ud_str_at(p->text, p->at);
}

static struct value fail(struct parser *p, size_t at, const char *problem, const char *help)
{
    peek(p);
    if (!p->stopped) {
        ud_error(p->cx, ud_at(ud_node_source(p->cx->arena, p->node), at), UD_CODE("bad-expression"),
                 "maxPodsExpression %s, so nodeadm uses its default instead", problem);
        ud_help(p->cx, "%s", help);
    }
    p->stopped = true;
    return dynamic;
}

static bool take(struct parser *p, const char *token)
{
    bool found = peek(p) && ud_str_starts(ud_str_from(p->text, p->at), token) &&
                 !(ud_is_alpha(token[0]) && ud_is_alnum(ud_str_at(p->text, p->at + strlen(token))));
    if (found) {
        p->at += strlen(token);
    }
    return found;
}

static void expect(struct parser *p, const char *token)
{
    if (!take(p, token)) {
        fail(p, p->at, ud_format(p->cx->arena, "lacks a \"%s\" here", token), OPERATOR_HELP);
    }
}

static ud_str take_name(struct parser *p)
{
    size_t start = p->at;
    p->at = ud_skip_set(p->text, start, UD_NAME_LETTERS);
    return ud_str_slice(p->text, start, p->at);
}

static struct value parse_expression(struct parser *p);

/* Parses up to `close`, and returns how many items there were. */
static size_t parse_items(struct parser *p, const char *close)
{
    size_t count = 0;
    for (; !p->stopped && !take(p, close); count++) {
        parse_expression(p);
        if (close[0] == '}') {
            expect(p, ":");
            parse_expression(p);
        }
        if (!take(p, ",")) {
            expect(p, close);
            return count + 1;
        }
    }
    return count;
}

static struct value parse_number(struct parser *p)
{
    size_t start = p->at;
    bool hex = ud_str_starts(take_name(p), "0x");
    while (!hex && ud_is_digit(ud_str_at(p->text, p->at + 1)) &&
           (p->text.data[p->at] == '.' || (ud_is_one_of(p->text.data[p->at], "+-") &&
                                           ud_lower(p->text.data[p->at - 1]) == 'e'))) {
        p->at++;
        take_name(p);
    }
    ud_str text = ud_str_slice(p->text, start, p->at);
    bool is_unsigned = ud_lower(ud_str_at(text, text.size - 1)) == 'u';
    ud_str digits = ud_str_slice(text, 0, text.size - is_unsigned);
    uint64_t decimal = 0;
    int64_t number = 0;
    bool whole = hex && ud_parse_go_int(&number, digits);
    if (!hex && ud_str_to_u64(&decimal, digits)) {
        whole = true;
        number = decimal > INT64_MAX ? INT64_MAX : (int64_t)decimal;
    }
    if (whole) {
        return is_unsigned ? of_type(UINT) : constant(number);
    }
    if (ud_parse_decimal(NULL, text)) {
        return of_type(DOUBLE);
    }
    return fail(p, start, "has a malformed number", OPERATOR_HELP);
}

static struct value parse_string(struct parser *p, bool raw)
{
    size_t start = p->at;
    const char *triple = p->text.data[start] == '"' ? "\"\"\"" : "'''";
    const char *quote = ud_str_starts(ud_str_from(p->text, start), triple) ? triple : triple + 2;
    for (p->at += strlen(quote); p->at < p->text.size; p->at++) {
        if (ud_str_starts(ud_str_from(p->text, p->at), quote)) {
            p->at += strlen(quote);
            return of_type(STRING);
        }
        p->at += !raw && p->text.data[p->at] == '\\';
    }
    return fail(p, start, "has a quote that is never closed", "add the closing quote");
}

static struct value parse_call(struct parser *p, ud_str name, size_t start)
{
    static const struct function {
        const char *names;
        enum type type;
        size_t arguments;
    } functions[] = {
        {"int|size", INT, 1},
        {"uint", UINT, 1},
        {"double", DOUBLE, 1},
        {"bool|has", BOOL, 1},
        {"matches", BOOL, 2},
        {"string", STRING, 1},
        {"dyn|bytes|type|duration|timestamp", DYNAMIC, 1},
    };
    const struct function *function = UD_ROW_NAMED(functions, names, name);
    if (!function) {
        return fail(p, start, "calls a function that CEL lacks",
                    "there is no min or max: write A < B ? A : B");
    }
    if (parse_items(p, ")") != function->arguments) {
        return fail(p, start, "gives a function the wrong arguments", OPERATOR_HELP);
    }
    return of_type(function->type);
}

static void warn_of_newer_variable(struct parser *p, size_t at)
{
    if (!p->warned && !p->stopped) {
        ud_warning(p->cx, ud_at(ud_node_source(p->cx->arena, p->node), at),
                   UD_CODE("nodeadm-version"),
                   "only a newer nodeadm has this variable; an older one uses its default instead");
        ud_help(p->cx, "if the nodeadm of your image has it, allow \"nodeadm-version\"");
    }
    p->warned = true;
}

static struct value parse_name(struct parser *p)
{
    size_t start = p->at;
    ud_str name = take_name(p);
    if (ud_is_one_of(ud_str_at(p->text, p->at), "\"'") && ud_str_in(name, "r|R|b|B|br|bR|Br|BR")) {
        parse_string(p, ud_lower(ud_str_at(name, name.size - 1)) == 'r');
        return dynamic;
    }
    if (take(p, "(")) {
        return parse_call(p, name, start);
    }
    for (const struct scope *scope = p->scope; scope; scope = scope->outer) {
        if (ud_str_equal(scope->name, name)) {
            return dynamic;
        }
    }
    if (ud_str_in(name, VARIABLES)) {
        return of_type(INT);
    }
    if (ud_str_in(name, "true|false")) {
        return of_type(BOOL);
    }
    if (ud_str_in(name, NEWER_VARIABLES)) {
        warn_of_newer_variable(p, start);
        return of_type(INT);
    }
    if (ud_str_in(name, "null|int|uint|double|bool|string|bytes|list|map|type|null_type")) {
        return of_type(OTHER);
    }
    const char *shown = ud_node_show(p->cx, p->node, name);
    const char *near = ud_nearest(p->cx->arena, name, VARIABLES "|" NEWER_VARIABLES);
    const char *help = OPERATOR_HELP;
    if (near && shown[0] == '"') {
        help = ud_format(p->cx->arena, "did you mean \"%s\"?", near);
    }
    return fail(p, start, ud_format(p->cx->arena, "has no variable %s", shown), help);
}

static struct value parse_primary(struct parser *p)
{
    char first = peek(p);
    if (ud_is_digit(first) || (first == '.' && ud_is_digit(ud_str_at(p->text, p->at + 1)))) {
        return parse_number(p);
    }
    if (ud_is_alpha(first) || first == '_') {
        return parse_name(p);
    }
    if (ud_is_one_of(first, "\"'")) {
        return parse_string(p, false);
    }
    if (take(p, "[") || take(p, "{")) {
        parse_items(p, first == '[' ? "]" : "}");
        return of_type(OTHER);
    }
    if (!take(p, "(")) {
        return fail(p, p->at, "lacks a value here", OPERATOR_HELP);
    }
    struct value inner = parse_expression(p);
    expect(p, ")");
    return inner;
}

/* What follows a ".". */
static void parse_selection(struct parser *p)
{
    peek(p);
    size_t start = p->at;
    ud_str name = take_name(p);
    bool call = take(p, "(");
    if (name.size == 0 || (call && !ud_str_in(name, METHODS))) {
        fail(p, start, "calls a function that CEL lacks", OPERATOR_HELP);
    } else if (call) {
        peek(p);
        size_t first = p->at;
        struct scope scope = {ud_str_in(name, MACROS) ? take_name(p) : UD_STR(""), p->scope};
        p->at = first;
        p->scope = &scope;
        parse_items(p, ")");
        p->scope = scope.outer;
    }
}

static struct value parse_member(struct parser *p)
{
    struct value value = parse_primary(p);
    for (char next; ud_is_one_of(next = peek(p), ".["); value = dynamic) {
        size_t at = p->at++;
        if (value.type >= INT && value.type <= BOOL) {
            return fail(p, at, "looks inside a number or boolean", OPERATOR_HELP);
        }
        if (next == '.') {
            parse_selection(p);
        } else {
            parse_expression(p);
            expect(p, "]");
        }
    }
    return value;
}

static struct value mismatch(struct parser *p, size_t at)
{
    return fail(p, at, "gives this operator types that it does not take",
                "CEL converts nothing by itself: keep to integers, or use int() and double()");
}

static struct value parse_unary(struct parser *p)
{
    char sign = peek(p);
    size_t at = p->at;
    size_t count = 0;
    for (; ud_is_one_of(sign, "!-") && peek(p) == sign; p->at++) {
        count++;
    }
    struct value value = parse_member(p);
    if (count % 2 == 0 || value.type == DYNAMIC) {
        return value;
    }
    value.number = -value.number;
    bool fits = sign == '!' ? value.type == BOOL : value.type == INT || value.type == DOUBLE;
    return fits ? value : mismatch(p, at);
}

static struct value arithmetic(struct parser *p, size_t at, struct value a, struct value b)
{
    char sign = p->text.data[at];
    if (a.type == DYNAMIC || b.type == DYNAMIC) {
        return dynamic;
    }
    bool fits = a.type == INT || a.type == UINT || (a.type == DOUBLE && sign != '%') ||
                (a.type != BOOL && sign == '+');
    if (a.type != b.type || !fits) {
        return mismatch(p, at);
    }
    if (ud_is_one_of(sign, "/%") && b.constant && b.number == 0) {
        return fail(p, at, "divides by zero", "divide by another number");
    }
    if (!a.constant || !b.constant) {
        return of_type(a.type);
    }
    switch (sign) {
    case '/':
        return constant(a.number / b.number);
    case '%':
        return constant(a.number % b.number);
    case '*':
        return constant(a.number * b.number);
    case '+':
        return constant(a.number + b.number);
    default:
        return constant(a.number - b.number);
    }
}

static struct value combine(struct parser *p, size_t at, struct value a, struct value b)
{
    char sign = p->text.data[at];
    if (ud_is_one_of(sign, "+-*/%")) {
        return arithmetic(p, at, a, b);
    }
    bool fits = a.type == DYNAMIC || b.type == DYNAMIC || a.type == b.type;
    if (ud_is_one_of(sign, "|&")) {
        fits = (a.type == DYNAMIC || a.type == BOOL) && (b.type == DYNAMIC || b.type == BOOL);
    } else if (sign == 'i') {
        fits = b.type == DYNAMIC || b.type == OTHER;
    }
    return fits ? of_type(BOOL) : mismatch(p, at);
}

static struct value parse_binary(struct parser *p, size_t level)
{
    /* From the loosest; of two that start alike, the longer comes first. */
    static const char *const levels[][8] = {
        {"||"}, {"&&"}, {"<=", ">=", "==", "!=", "<", ">", "in"}, {"+", "-"}, {"*", "/", "%"},
    };
    if (level == UD_COUNT(levels)) {
        return parse_unary(p);
    }
    struct value value = parse_binary(p, level + 1);
    for (const char *const *token = levels[level]; *token;) {
        if (take(p, *token)) {
            size_t at = p->at - strlen(*token);
            value = combine(p, at, value, parse_binary(p, level + 1));
            token = levels[level];
        } else {
            token++;
        }
    }
    return value;
}

static struct value parse_choice(struct parser *p, struct value condition)
{
    size_t at = p->at - 1;
    struct value yes = parse_binary(p, 0);
    expect(p, ":");
    struct value no = parse_expression(p);
    if (condition.type != DYNAMIC && condition.type != BOOL) {
        return mismatch(p, at);
    }
    if (yes.type == DYNAMIC || no.type == DYNAMIC) {
        return dynamic;
    }
    return yes.type == no.type ? of_type(yes.type) : mismatch(p, at);
}

static struct value parse_expression(struct parser *p)
{
    if (p->depth == UD_MAX_DEPTH && !p->stopped) {
        ud_limit(p->cx, ud_node_place(p->node), "128 levels of nesting");
        p->stopped = true;
    }
    p->depth++;
    struct value value = parse_binary(p, 0);
    if (take(p, "?")) {
        value = parse_choice(p, value);
    }
    p->depth--;
    return value;
}

void ud_rule_max_pods_expression(const struct ud_visit *visit)
{
    struct parser p = {.cx = visit->cx, .node = visit->node, .text = visit->node->text};
    if (p.node->pending) {
        p.text = ud_str_slice(p.text, 0, ud_str_find(p.text, 0, UD_PLACEHOLDER_OPEN));
    }
    struct value result = parse_expression(&p);
    uint64_t alone = 0;
    ud_str_to_u64(&alone, ud_str_trim(p.text));
    if (peek(&p)) {
        fail(&p, p.at, "lacks an operator here", OPERATOR_HELP);
    } else if (result.type == BOOL || result.type == OTHER) {
        fail(&p, 0, "gives no number", OPERATOR_HELP);
    } else if (alone > INT32_MAX ||
               (result.constant && (result.number < 1 || result.number > INT32_MAX))) {
        fail(&p, 0, "gives a number that is out of range", "make it give 1 to 2147483647");
    }
}
