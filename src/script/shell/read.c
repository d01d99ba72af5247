/* The shell's grammar: lists, pipelines and compound commands. */
#include "script/shell/reader.h"

static void read_list(struct ud_sh_reader *r);
static void read_command(struct ud_sh_reader *r);

/* NULL when commands are not listed, so that finding placeholders takes little memory. */
static struct ud_shell_block *enter(struct ud_sh_reader *r, enum ud_shell_block_kind kind)
{
    if (!ud_sh_keeps(r, 1)) {
        return NULL;
    }
    struct ud_shell_block *block = UD_NEW(r->cx->arena, struct ud_shell_block);
    block->kind = kind;
    block->outer = r->block;
    block->commands.start = r->out->commands.count;
    block->text.start = r->at;
    if (!block->outer && kind == UD_SH_CHAIN) {
        UD_PUSH(r->cx->arena, r->out->statements, block);
    }
    r->block = block;
    return block;
}

static void leave(struct ud_sh_reader *r, struct ud_shell_block *block)
{
    if (block) {
        block->commands.end = r->out->commands.count;
        block->text.end = r->at;
        r->block = block->outer;
    }
}

static void read_list_as(struct ud_sh_reader *r, enum ud_shell_block_kind kind)
{
    struct ud_shell_block *block = enter(r, kind);
    read_list(r);
    leave(r, block);
}

static bool take_case_end(struct ud_sh_reader *r)
{
    return ud_sh_take(r, ";;&") || ud_sh_take(r, ";;") || ud_sh_take(r, ";&");
}

/* Steps over anything that ends a list. */
static bool take_closer(struct ud_sh_reader *r)
{
    static const char *const words[] = {"then", "elif", "else", "fi", "do", "done", "esac", "}"};
    for (size_t i = 0; i < UD_COUNT(words); i++) {
        if (ud_sh_take_keyword(r, words[i])) {
            return true;
        }
    }
    return ud_sh_take(r, ")") || take_case_end(r);
}

static bool at_closer(struct ud_sh_reader *r)
{
    size_t at = r->at;
    bool found = take_closer(r);
    r->at = at;
    return found;
}

static void close_with(struct ud_sh_reader *r, const char *word, size_t opened, const char *what)
{
    if (!ud_sh_take_keyword(r, word)) {
        ud_sh_unclosed(r, opened, what);
    }
}

static void read_if(struct ud_sh_reader *r, size_t opened)
{
    read_list(r);
    while (ud_sh_take_keyword(r, "then") || ud_sh_take_keyword(r, "elif") ||
           ud_sh_take_keyword(r, "else")) {
        read_list_as(r, UD_SH_BRANCH);
    }
    close_with(r, "fi", opened, "\"if\"");
}

static void read_while(struct ud_sh_reader *r, size_t opened, enum ud_shell_block_kind kind)
{
    struct ud_shell_block *loop = enter(r, kind);
    read_list(r);
    if (ud_sh_take_keyword(r, "do")) {
        read_list_as(r, UD_SH_BODY);
    }
    leave(r, loop);
    close_with(r, "done", opened, "loop");
}

static void read_for(struct ud_sh_reader *r, size_t opened)
{
    ud_sh_skip_blanks(r);
    if (ud_sh_take(r, "((")) {
        ud_sh_read_arithmetic(r);
    } else {
        ud_sh_may_change(r, ud_sh_read_word(r, UD_SH_ARGUMENT, UD_SH_WORD).text);
    }
    ud_sh_skip_lines(r);
    if (ud_sh_take_keyword(r, "in")) {
        for (ud_sh_skip_blanks(r); ud_sh_at_word(r); ud_sh_skip_blanks(r)) {
            ud_sh_read_word(r, UD_SH_ARGUMENT, UD_SH_WORD);
        }
    }
    ud_sh_take(r, ";");
    ud_sh_skip_lines(r);
    bool braces = !ud_sh_take_keyword(r, "do") && ud_sh_take_keyword(r, "{");
    read_list_as(r, UD_SH_FOR);
    close_with(r, braces ? "}" : "done", opened, "loop");
}

static bool read_patterns(struct ud_sh_reader *r)
{
    ud_sh_take(r, "(");
    do {
        ud_sh_skip_blanks(r);
        ud_sh_read_word(r, UD_SH_ARGUMENT, UD_SH_WORD);
        ud_sh_skip_blanks(r);
    } while (ud_sh_take(r, "|"));
    return ud_sh_take(r, ")");
}

static void read_case(struct ud_sh_reader *r, size_t opened)
{
    ud_sh_skip_blanks(r);
    ud_sh_read_word(r, UD_SH_ARGUMENT, UD_SH_WORD);
    ud_sh_skip_lines(r);
    for (bool more = ud_sh_take_keyword(r, "in"); more; more = take_case_end(r)) {
        ud_sh_skip_lines(r);
        if (ud_sh_take_keyword(r, "esac")) {
            return;
        }
        if (!read_patterns(r)) {
            break;
        }
        read_list_as(r, UD_SH_BRANCH);
    }
    close_with(r, "esac", opened, "\"case\"");
}

/* After the name. */
static void read_function(struct ud_sh_reader *r, ud_str name)
{
    ud_sh_skip_blanks(r);
    size_t at = r->at;
    bool opens = ud_sh_take(r, "(");
    ud_sh_skip_blanks(r);
    if (!opens || !ud_sh_take(r, ")")) {
        r->at = at;
    }
    ud_sh_skip_lines(r);
    struct ud_shell_block *function = enter(r, UD_SH_FUNCTION);
    if (function) {
        function->name = name;
    }
    read_command(r);
    leave(r, function);
}

/* A stray closer is skipped, so that the text after it is still read in the right context. */
static bool read_until_parenthesis(struct ud_sh_reader *r)
{
    do {
        read_list(r);
        if (ud_sh_take(r, ")")) {
            return true;
        }
    } while (!ud_sh_done(r) && take_closer(r));
    return false;
}

static void read_subshell(struct ud_sh_reader *r, size_t opened)
{
    if (ud_sh_take(r, "(") && ud_sh_read_arithmetic(r)) {
        return;
    }
    struct ud_shell_block *block = enter(r, UD_SH_SUBSHELL);
    if (!read_until_parenthesis(r)) {
        ud_sh_unclosed(r, opened, "parenthesis");
    }
    leave(r, block);
}

static bool read_compound(struct ud_sh_reader *r)
{
    size_t opened = r->at;
    if (ud_sh_take(r, "(")) {
        read_subshell(r, opened);
    } else if (ud_sh_take_keyword(r, "{")) {
        read_list(r);
        close_with(r, "}", opened, "brace");
    } else if (ud_sh_take_keyword(r, "if")) {
        read_if(r, opened);
    } else if (ud_sh_take_keyword(r, "while")) {
        read_while(r, opened, UD_SH_WHILE);
    } else if (ud_sh_take_keyword(r, "until")) {
        read_while(r, opened, UD_SH_UNTIL);
    } else if (ud_sh_take_keyword(r, "for") || ud_sh_take_keyword(r, "select")) {
        read_for(r, opened);
    } else if (ud_sh_take_keyword(r, "case")) {
        read_case(r, opened);
    } else if (ud_sh_take_keyword(r, "[[")) {
        ud_sh_read_test(r);
    } else if (ud_sh_take_keyword(r, "function")) {
        ud_sh_skip_blanks(r);
        read_function(r, ud_sh_read_word(r, UD_SH_ARGUMENT, UD_SH_WORD).text);
    } else {
        return false;
    }
    return true;
}

static void read_command(struct ud_sh_reader *r)
{
    if (!ud_sh_descend(r)) {
        return;
    }
    ud_str name = {0};
    if (read_compound(r)) {
        ud_sh_read_redirections(r);
    } else if (!ud_sh_read_simple(r, &name)) {
        read_function(r, name);
    }
    r->depth--;
}

/* After a "|". */
static void read_piped(struct ud_sh_reader *r)
{
    size_t count = r->out->commands.count;
    ud_sh_skip_lines(r);
    read_command(r);
    if (count > 0 && r->out->commands.count == count + 1) {
        struct ud_shell_command *feeder = &r->out->commands.items[count - 1];
        feeder->feeds_next = feeder->block == r->block;
    }
}

static void read_pipeline(struct ud_sh_reader *r)
{
    struct ud_shell_block *negation = NULL;
    for (;; ud_sh_skip_blanks(r)) {
        if (ud_sh_take_keyword(r, "!")) {
            if (!negation) {
                negation = enter(r, UD_SH_NEGATION);
            }
        } else if (ud_sh_take_keyword(r, "time") || ud_sh_take_keyword(r, "coproc")) {
            ud_sh_skip_blanks(r);
            ud_sh_take_keyword(r, "-p");
        } else {
            break;
        }
    }
    size_t first = r->out->assignments.count;
    bool piped = false;
    read_command(r);
    while (ud_sh_peek(r, 1) != '|' && (ud_sh_take(r, "|&") || ud_sh_take(r, "|"))) {
        read_piped(r);
        piped = true;
    }
    /* Each command of a pipeline is a subshell, whose assignments do not last. */
    for (size_t i = first; piped && i < r->out->assignments.count; i++) {
        ud_sh_may_change(r, ud_str_before(r->out->assignments.items[i].word.text, '='));
    }
    leave(r, negation);
}

static void read_chain(struct ud_sh_reader *r)
{
    struct ud_shell_block *chain = enter(r, UD_SH_CHAIN);
    read_pipeline(r);
    for (bool both; (both = ud_sh_take(r, "&&")) || ud_sh_take(r, "||");) {
        ud_sh_skip_lines(r);
        struct ud_shell_block *rest = enter(r, both ? UD_SH_AFTER_AND : UD_SH_AFTER_OR);
        read_pipeline(r);
        leave(r, rest);
    }
    if (ud_sh_take(r, "&") && chain) {
        chain->background = true;
    }
    leave(r, chain);
}

static void read_list(struct ud_sh_reader *r)
{
    for (ud_sh_skip_lines(r); !ud_sh_done(r) && !at_closer(r); ud_sh_skip_lines(r)) {
        if (!ud_sh_take(r, ";")) {
            read_chain(r);
        }
    }
}

static void read_to_end(struct ud_sh_reader *r)
{
    while (read_until_parenthesis(r)) {
    }
}

void ud_sh_read_substitution(struct ud_sh_reader *r, size_t at, bool parenthesis)
{
    struct ud_sh_frame outer = r->in;
    size_t uses = r->uses.count;
    struct ud_shell_block *block = enter(r, UD_SH_SUBSTITUTION);
    r->in.first_waiting = r->waiting.count;
    r->in.in_substitution |= parenthesis;
    r->in.around &= UD_SH_IN_BACKTICKS;
    if (!parenthesis) {
        read_to_end(r);
    } else if (!read_until_parenthesis(r)) {
        ud_sh_unclosed(r, at, "$(");
    }
    if (r->waiting.count > r->in.first_waiting) {
        /* Bash looks for its text after the substitution, where dash runs that as commands. */
        ud_sh_unclosed(r, r->waiting.items[r->in.first_waiting]->at, "here-document");
        r->disputed |= parenthesis;
        r->waiting.count = r->in.first_waiting;
    }
    r->in = outer;
    r->uses.count = uses;
    leave(r, block);
}

struct ud_shell ud_shell_read(struct ud_cx *cx, struct ud_source *source, unsigned wanted)
{
    struct ud_shell shell = {.holes = {.source = source}};
    struct ud_sh_reader r = {.cx = cx,
                             .out = &shell,
                             .wanted = wanted,
                             .text = source->text,
                             .name_end = UD_NOT_FOUND,
                             .letters = {.arena = cx->arena}};
    read_to_end(&r);
    if (r.waiting.count > 0) {
        ud_sh_unclosed(&r, r.waiting.items[0]->at, "here-document");
    }
    return shell;
}
