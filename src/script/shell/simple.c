/* The shell's simple commands, their redirections, and [[ ]]. */
#include "script/shell/reader.h"

#define DECLARATIONS "declare|typeset|local|export|readonly|unset"
#define NUMERIC_TESTS "-eq|-ne|-lt|-le|-gt|-ge"

/* Empty if no operator of a redirection comes next. */
static ud_str take_operator(struct ud_sh_reader *r)
{
    static const char *const operators[] = {"<<<", "<<-", "<<", "<&", "<>",  "<",
                                            ">>",  ">&",  ">|", ">",  "&>>", "&>"};
    bool possible = ud_is_one_of(ud_sh_peek(r, 0), "<>&") && !ud_sh_at_word(r);
    for (size_t i = 0; possible && i < UD_COUNT(operators); i++) {
        if (ud_sh_take(r, operators[i])) {
            return ud_str_of(operators[i]);
        }
    }
    return UD_STR("");
}

static bool read_redirection(struct ud_sh_reader *r, struct ud_shell_command *command)
{
    size_t start = r->at;
    size_t at = ud_skip_set(r->text, start, UD_DIGITS);
    r->at = at;
    ud_str symbol = take_operator(r);
    if (symbol.size == 0) {
        r->at = start;
        return false;
    }
    ud_sh_skip_blanks(r);
    if (ud_str_in(symbol, "<<|<<-")) {
        command->input = ud_sh_open_heredoc(r, at, symbol.size == 3);
        return true;
    }
    /* Bash expands the word after >& a second time if it is no number. */
    bool duplicates = ud_str_is(symbol, ">&");
    struct ud_shell_word file =
        ud_sh_read_word(r, UD_SH_ARGUMENT, duplicates ? UD_SH_DESCRIPTOR : UD_SH_WORD);
    bool of_output = ud_str_in(ud_str_slice(r->text, start, at), "|1");
    if (of_output && !duplicates && symbol.data[0] != '<') {
        command->output = file;
        command->appends = ud_str_ends(symbol, ">>");
    }
    return true;
}

void ud_sh_read_redirections(struct ud_sh_reader *r)
{
    struct ud_shell_command ignored = {0};
    do {
        ud_sh_skip_blanks(r);
    } while (!ud_sh_done(r) && read_redirection(r, &ignored));
}

static void push_word(struct ud_sh_reader *r, struct ud_shell_word word)
{
    if (r->words.count < UD_MAX_NODES) {
        UD_PUSH(r->cx->arena, r->words, word);
    }
}

/* Takes the words from `first` on off the stack. */
static void finish_command(struct ud_sh_reader *r, struct ud_shell_command command, size_t first)
{
    command.count = r->words.count - first;
    r->words.count = first;
    if (command.count == 0 || !ud_sh_keeps(r, command.count)) {
        return;
    }
    struct ud_shell_word *words = UD_NEW_ARRAY(r->cx->arena, struct ud_shell_word, command.count);
    memcpy(words, r->words.items + first, command.count * sizeof *words);
    command.words = words;
    command.block = r->block;
    command.text.end = r->at;
    UD_PUSH(r->cx->arena, r->out->commands, command);
}

/* Records the words from `first` to `end` of the stack, on which those of their command follow. */
static void keep_assignments(struct ud_sh_reader *r, size_t first, size_t end)
{
    for (size_t i = first; i < end && ud_sh_keeps(r, 1); i++) {
        UD_PUSH(r->cx->arena, r->out->assignments,
                (struct ud_shell_assignment){r->words.items[i], r->block, r->out->commands.count,
                                             end < r->words.count});
    }
}

/* How far the words of a command have come towards a Python program. */
enum python { NO_PYTHON, PYTHON_OPTIONS, PYTHON_CODE_NEXT, PYTHON_READS_INPUT, PYTHON_HAS_CODE };

/* Takes one more word, whose holes start at `first_hole`. */
static enum python follow_python(struct ud_sh_reader *r, enum python state, ud_str word,
                                 size_t first_hole)
{
    switch (state) {
    case NO_PYTHON:
        return ud_program_is_python(word) ? PYTHON_OPTIONS : NO_PYTHON;
    case PYTHON_OPTIONS:
        if (!ud_str_starts(word, "-")) {
            return PYTHON_HAS_CODE;
        }
        if (word.size == 1) {
            return PYTHON_READS_INPUT;
        }
        return ud_str_ends(word, "c") ? PYTHON_CODE_NEXT : PYTHON_OPTIONS;
    case PYTHON_CODE_NEXT:
        for (size_t i = first_hole; i < r->out->holes.list.count; i++) {
            ud_shell_spot_of(&r->out->holes.list.items[i])->python = true;
        }
        return PYTHON_HAS_CODE;
    default:
        return state;
    }
}

bool ud_sh_read_simple(struct ud_sh_reader *r, ud_str *name)
{
    struct ud_shell_command command = {.text.start = r->at};
    size_t first = r->words.count;
    size_t assignments = 0;
    size_t count = 0;
    enum ud_sh_place place = UD_SH_ASSIGNABLE;
    enum ud_shell_context imposed = UD_SH_WORD;
    enum python python = NO_PYTHON;
    for (; !ud_sh_done(r); ud_sh_skip_blanks(r)) {
        if (read_redirection(r, &command)) {
            continue;
        }
        if (!ud_sh_at_word(r)) {
            break;
        }
        bool assigns = place == UD_SH_ASSIGNABLE && ud_sh_at_assignment(r);
        size_t holes = r->out->holes.list.count;
        unsigned around = r->in.around;
        if (assigns) {
            r->in.around |= UD_SH_IN_ASSIGNMENT;
        }
        struct ud_shell_word word = ud_sh_read_word(r, place, imposed);
        r->in.around = around;
        push_word(r, word);
        if (assigns && count == 0) {
            assignments++;
            continue;
        }
        python = follow_python(r, python, word.text, holes);
        if (count++ == 0) {
            *name = word.text;
            place = ud_str_in(word.text, DECLARATIONS) ? UD_SH_ASSIGNABLE : UD_SH_ARGUMENT;
            imposed = ud_str_is(word.text, "let") ? UD_SH_ARITHMETIC : UD_SH_WORD;
        }
    }
    if (count == 1 && ud_sh_peek(r, 0) == '(') {
        r->words.count = first;
        return false;
    }
    if (command.input) {
        command.input->python = python == PYTHON_OPTIONS || python == PYTHON_READS_INPUT ||
                                ud_str_ends(command.output.text, ".py");
    }
    size_t program = ud_min(first + assignments, r->words.count);
    keep_assignments(r, first, program);
    finish_command(r, command, program);
    r->words.count = first;
    return true;
}

static void make_arithmetic(struct ud_sh_reader *r, size_t first_hole)
{
    for (size_t i = first_hole; i < r->out->holes.list.count; i++) {
        struct ud_hole *hole = &r->out->holes.list.items[i];
        ud_shell_spot_of(hole)->around |= UD_SH_IN_ARITHMETIC;
        if (hole->context == UD_SH_DOUBLE_AFTER_NAME || hole->context == UD_SH_WORD_TOUCHING) {
            hole->context = UD_SH_AFTER_NAME;
        } else if (hole->context < UD_SH_ARITHMETIC) {
            hole->context = UD_SH_ARITHMETIC;
        }
    }
}

void ud_sh_read_test(struct ud_sh_reader *r)
{
    size_t opened = r->at - 2;
    size_t first = r->words.count;
    struct ud_shell_word last = {
        .text = UD_STR("[["), .start = (uint32_t)opened, .end = (uint32_t)r->at, .known = true};
    size_t holes_before_last = r->out->holes.list.count;
    push_word(r, last);
    for (ud_sh_skip_lines(r); !ud_sh_take_keyword(r, "]]"); ud_sh_skip_lines(r)) {
        bool regex = ud_str_is(last.text, "=~");
        if (ud_sh_done(r) || ud_sh_peek(r, 0) == ';') {
            ud_sh_unclosed(r, opened, "[[");
            break;
        }
        if (!regex && !ud_sh_at_word(r)) {
            r->at++;
            continue;
        }
        /* Both sides of -eq are evaluated as arithmetic, quoted or not. */
        size_t holes = r->out->holes.list.count;
        last = ud_sh_read_word(r, regex ? UD_SH_REGEX : UD_SH_ARGUMENT,
                               ud_str_in(last.text, NUMERIC_TESTS) ? UD_SH_ARITHMETIC : UD_SH_WORD);
        if (ud_str_in(last.text, NUMERIC_TESTS)) {
            make_arithmetic(r, holes_before_last);
        }
        holes_before_last = holes;
        push_word(r, last);
    }
    finish_command(r, (struct ud_shell_command){.text.start = opened}, first);
}
