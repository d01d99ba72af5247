/* Follows assignments in the order written. Whatever may have gone another way stays unknown. */
#include "script/shell/variables.h"

#define DECLARATIONS "declare|typeset|local|export|readonly"
/* They are known to set nothing that a script sets too. */
#define PLAIN_SOURCES "/etc/os-release|/etc/profile|/etc/environment"

/* A value that doubles on each line would soon fill the memory. */
enum { MOST_BYTES_PUT_IN = 1024 * 1024 };
enum { OUT_OF_ORDER = UD_SH_LOOPS | UD_SH_FUNCTION };

struct expander {
    struct ud_arena *arena;
    struct ud_shell *shell;
    struct ud_variables variables;
    /* Names with a setting that is out of order, and names that `export` is given. */
    struct ud_table restless;
    struct ud_table exported;
    bool exports_all;
    /* From a name to the last setting that has been passed, from `first_valid` on. */
    struct ud_table current;
    size_t first_valid;
    size_t put_in;
    bool name_late;
    size_t passed; /* settings */
};

const struct ud_shell_block *ud_block_around(const struct ud_shell_block *block, unsigned kinds)
{
    while (block && !(block->kind & kinds)) {
        block = block->outer;
    }
    return block;
}

static ud_str leading_name(ud_str text)
{
    return ud_str_slice(text, 0, ud_skip_set(text, 0, UD_NAME_LETTERS));
}

static void add_setting(struct expander *e, const struct ud_shell_assignment *assignment)
{
    struct ud_variables *variables = &e->variables;
    ud_str name = leading_name(assignment->word.text);
    ud_str rest = ud_str_from(assignment->word.text, name.size);
    if (!ud_str_starts_any(rest, "=|+=")) {
        if (rest.size > 0) {
            ud_table_add(e->arena, &variables->changed, name);
        }
        return;
    }
    struct ud_setting setting = {.name = name,
                                 .value = assignment->word,
                                 .block = assignment->block,
                                 .command = assignment->command,
                                 .for_that_command = assignment->for_that_command,
                                 .appends = rest.data[0] == '+',
                                 .out_of_order =
                                     ud_block_around(assignment->block, OUT_OF_ORDER) != NULL};
    setting.earlier = ud_table_put(e->arena, &variables->last, name, variables->settings.count);
    if (setting.out_of_order) {
        ud_table_add(e->arena, &e->restless, name);
    }
    UD_PUSH(e->arena, variables->settings, setting);
}

bool ud_any_argument(const struct ud_shell_word *words, size_t count,
                     bool (*test)(ud_str word, const char *wanted), const char *wanted)
{
    for (size_t i = 1; i < count; i++) {
        if (test(words[i].text, wanted)) {
            return true;
        }
    }
    return false;
}

static bool is_option(ud_str word, const char *letters)
{
    return ud_str_starts(word, "-") && ud_str_any_in(word, letters);
}

static bool has_option(const struct ud_shell_command *command, const char *letters)
{
    return ud_any_argument(command->words, command->count, is_option, letters);
}

static bool may_set_anything(const struct ud_shell_command *command)
{
    return ud_str_in(command->words[0].text, "source|.|eval") && command->count > 1 &&
           !ud_str_in(command->words[1].text, PLAIN_SOURCES);
}

static void survey_declaration(struct expander *e, size_t index)
{
    const struct ud_shell_command *command = &e->shell->commands.items[index];
    bool exports = ud_str_is(command->words[0].text, "export") || has_option(command, "x");
    /* These options make the value something other than its text. */
    bool converts = has_option(command, "inlu");
    for (size_t i = 1; i < command->count; i++) {
        ud_str name = leading_name(command->words[i].text);
        if (exports) {
            ud_table_add(e->arena, &e->exported, name);
        }
        if (converts) {
            ud_table_add(e->arena, &e->variables.changed, name);
        }
        add_setting(
            e, &(struct ud_shell_assignment){command->words[i], command->block, index + 1, false});
    }
}

static void survey_command(struct expander *e, size_t index)
{
    const struct ud_shell_command *command = &e->shell->commands.items[index];
    ud_str program = command->words[0].text;
    if (ud_str_in(program, DECLARATIONS)) {
        survey_declaration(e, index);
    } else if (ud_str_in(program, "read|mapfile|readarray|getopts|unset|let") ||
               (ud_str_is(program, "printf") && has_option(command, "v"))) {
        for (size_t i = 1; i < command->count; i++) {
            ud_table_add(e->arena, &e->variables.changed, leading_name(command->words[i].text));
        }
    } else if (ud_str_is(program, "set")) {
        e->exports_all |= has_option(command, "a") ||
                          ud_str_is(command->words[command->count - 1].text, "allexport");
    } else if (may_set_anything(command)) {
        e->variables.open_from =
            ud_min(e->variables.open_from, command->words[command->count - 1].end);
    }
}

static void survey(struct expander *e)
{
    const struct ud_shell *shell = e->shell;
    size_t next = 0;
    for (size_t i = 0; i <= shell->commands.count; i++) {
        while (next < shell->assignments.count && shell->assignments.items[next].command <= i) {
            add_setting(e, &shell->assignments.items[next++]);
        }
        if (i < shell->commands.count) {
            survey_command(e, i);
        }
    }
    UD_EACH_AT (const struct ud_shell_use *, use, shell->uses) {
        ud_table_add(e->arena, &e->variables.used, use->name);
    }
}

/* Whether what stands in `block` runs only after `setting` has. */
static bool follows(const struct ud_shell_block *block, const struct ud_setting *setting)
{
    const struct ud_shell_block *scope = setting->block;
    if (scope && scope->kind == UD_SH_CHAIN && !scope->background) {
        scope = scope->outer;
    }
    while (block && block != scope) {
        block = block->outer;
    }
    return block == scope;
}

/* What the variable holds for a word in `block`; NULL if that is not sure. */
static const struct ud_shell_word *value_of(struct expander *e, ud_str name,
                                            const struct ud_shell_block *block)
{
    size_t index = ud_table_get(&e->current, name);
    if (index == UD_NOT_FOUND || index < e->first_valid ||
        ud_table_has(&e->variables.changed, name)) {
        return NULL;
    }
    const struct ud_setting *setting = &e->variables.settings.items[index];
    const struct ud_shell_word *value = &setting->value;
    bool once = setting->earlier == UD_NOT_FOUND && ud_table_get(&e->variables.last, name) == index;
    bool in_order = !ud_table_has(&e->restless, name) && !ud_block_around(block, UD_SH_FUNCTION);
    if (!(once || in_order) || !follows(block, setting) ||
        e->put_in + value->text.size > MOST_BYTES_PUT_IN ||
        ud_source_value_in(e->shell->holes.source, value->start, value->end)) {
        return NULL;
    }
    e->put_in += value->text.size;
    return value;
}

/* What stands for a use in its word; NULL leaves it unknown. */
static const struct ud_shell_word *put_for(struct expander *e, const struct ud_shell_use *use)
{
    const struct ud_shell_word *value = value_of(e, use->name, use->block);
    if (!e->name_late || (value && value->known) ||
        ud_table_get(&e->variables.last, use->name) >= e->passed) {
        return value;
    }
    struct ud_shell_word *named = UD_NEW(e->arena, struct ud_shell_word);
    named->text = ud_str_of(
        ud_format(e->arena, UD_LATE_OPEN "%s" UD_LATE_CLOSE, ud_cstr(e->arena, use->name)));
    named->known = true;
    return named;
}

struct fields {
    UD_VEC(struct ud_shell_word) list;
    struct ud_buf text;
    bool known;
};

static void add_text(struct fields *fields, ud_str text, bool known)
{
    ud_buf_add(&fields->text, text);
    fields->known &= known || !ud_str_contains(text, "$");
}

static void end_field(struct fields *fields, const struct ud_shell_word *word, bool even_empty)
{
    if (fields->text.size > 0 || even_empty) {
        UD_PUSH(fields->text.arena, fields->list,
                (struct ud_shell_word){.text = ud_buf_str(&fields->text),
                                       .start = word->start,
                                       .end = word->end,
                                       .known = fields->known,
                                       .expanded = true});
        fields->text = (struct ud_buf){.arena = fields->text.arena};
    }
    fields->known = true;
}

static void add_split(struct fields *fields, const struct ud_shell_word *word,
                      const struct ud_shell_word *value)
{
    for (size_t i = 0; i < value->text.size; i++) {
        if (ud_is_one_of(value->text.data[i], " \t\n")) {
            end_field(fields, word, false);
        } else {
            add_text(fields, ud_str_slice(value->text, i, i + 1), value->known);
        }
    }
}

/* Adds what `word` becomes: exactly one field unless it `splits`. */
static void expand_word(struct expander *e, struct fields *fields, const struct ud_shell_word *word,
                        bool splits)
{
    size_t copied = 0;
    bool own_separators = ud_table_has(&e->current, UD_STR("IFS"));
    fields->known = true;
    for (size_t i = 0; i < word->use_count; i++) {
        const struct ud_shell_use *use = &word->uses[i];
        const struct ud_shell_word *value = put_for(e, use);
        if (!value) {
            continue;
        }
        add_text(fields, ud_str_slice(word->text, copied, use->letter), false);
        copied = use->letter + 1;
        if (!splits || use->quoted) {
            add_text(fields, value->text, value->known);
        } else if (own_separators && ud_str_contains(value->text, " ")) {
            add_text(fields, UD_STR("$"), false);
        } else {
            add_split(fields, word, value);
        }
    }
    if (copied == 0) {
        UD_PUSH(e->arena, fields->list, *word);
        return;
    }
    ud_str written = ud_str_slice(e->shell->holes.source->text, word->start, word->end);
    add_text(fields, ud_str_from(word->text, copied), false);
    end_field(fields, word, !splits || ud_is_one_of(ud_str_at(written, written.size - 1), "\"'"));
}

static struct ud_shell_word expand_whole(struct expander *e, const struct ud_shell_word *word)
{
    if (word->use_count == 0) {
        return *word;
    }
    struct fields fields = {.text.arena = e->arena};
    expand_word(e, &fields, word, false);
    return fields.list.items[0];
}

static void expand_command(struct expander *e, struct ud_shell_command *command)
{
    size_t uses = 0;
    for (size_t i = 0; i < command->count; i++) {
        uses += command->words[i].use_count;
    }
    command->output = expand_whole(e, &command->output);
    bool splits = !ud_str_in(command->words[0].text, DECLARATIONS "|[[");
    struct fields fields = {.text.arena = e->arena};
    for (size_t i = 0; i < command->count && uses > 0; i++) {
        expand_word(e, &fields, &command->words[i], splits);
    }
    if (fields.list.count > 0) {
        command->words = fields.list.items;
        command->count = fields.list.count;
    }
}

static void pass_setting(struct expander *e, struct ud_setting *setting)
{
    struct ud_shell_word value = expand_whole(e, &setting->value);
    value.text = ud_str_from(value.text, setting->name.size + setting->appends + 1);
    value.use_count = 0;
    if (setting->appends) {
        const struct ud_shell_word *before = value_of(e, setting->name, setting->block);
        struct ud_buf text = {.arena = e->arena};
        ud_buf_add(&text, before ? before->text : UD_STR("$"));
        ud_buf_add(&text, value.text);
        value.text = ud_buf_str(&text);
        value.known &= before && before->known;
        value.expanded = true;
    }
    setting->value = value;
    setting->exported =
        setting->for_that_command || e->exports_all || ud_table_has(&e->exported, setting->name);
    if (!setting->for_that_command) {
        ud_table_put(e->arena, &e->current, setting->name, e->passed);
    }
}

struct ud_variables ud_shell_expand(struct ud_arena *arena, struct ud_shell *shell, bool name_late)
{
    struct expander e = {.arena = arena,
                         .name_late = name_late,
                         .shell = shell,
                         .variables = {.changed = shell->changed, .open_from = UD_NOT_FOUND}};
    survey(&e);
    struct ud_setting *settings = e.variables.settings.items;
    for (size_t i = 0; i <= shell->commands.count; i++) {
        for (; e.passed < e.variables.settings.count && settings[e.passed].command <= i;
             e.passed++) {
            pass_setting(&e, &settings[e.passed]);
        }
        if (i < shell->commands.count) {
            bool forgets = may_set_anything(&shell->commands.items[i]);
            expand_command(&e, &shell->commands.items[i]);
            if (forgets) {
                e.first_valid = e.passed;
            }
        }
    }
    return e.variables;
}

bool ud_variable_is_set(const struct ud_variables *variables, ud_str name)
{
    return ud_table_has(&variables->last, name) || ud_table_has(&variables->changed, name);
}

const struct ud_setting *ud_setting_at(const struct ud_variables *variables, ud_str name,
                                       size_t command)
{
    enum { FARTHEST = 64 };
    size_t index = ud_table_get(&variables->last, name);
    for (size_t steps = 0; index != UD_NOT_FOUND && steps < FARTHEST; steps++) {
        const struct ud_setting *setting = &variables->settings.items[index];
        if (setting->command == command ||
            (setting->command < command && !setting->for_that_command)) {
            return setting;
        }
        index = setting->earlier;
    }
    return NULL;
}
