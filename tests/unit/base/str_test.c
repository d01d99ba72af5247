#include "support.h"

#define expect_str(actual, expected) expect_text(ud_cstr(test_cx()->arena, actual), expected)

Test(str, any_of_several_texts_is_found_whole)
{
    ud_str text = UD_STR("aab.yaml");
    cr_expect(ud_str_mentions(text, "x|ab."));
    cr_expect_not(ud_str_mentions(text, "b.yaml.j2|ba"));
    cr_expect_not(ud_str_mentions(text, NULL));
    cr_expect(ud_str_starts_any(text, "ab|aab"));
    cr_expect_not(ud_str_starts_any(text, "ab|aab.yaml.j2"));
    cr_expect(ud_str_ends_any(text, ".yml|.yaml"));
    cr_expect_not(ud_str_ends_any(text, "aab|xaab.yaml"));
}

Test(str, a_run_stops_at_the_ends_and_a_nul_is_in_no_set)
{
    ud_str text = UD_STR("  a\0b ");
    cr_expect_eq(ud_skip_set(text, 0, UD_BLANKS UD_LOWER), 3);
    cr_expect_eq(ud_skip_until(text, 2, UD_BLANKS), 5);
    cr_expect_eq(ud_skip_until(text, 0, UD_DIGITS), 6);
    cr_expect_eq(ud_skip_back(text, 2, UD_BLANKS), 0);
    cr_expect_eq(ud_skip_back(text, 6, UD_BLANKS UD_LOWER), 4);
}

Test(str, a_line_feed_belongs_to_the_line_that_it_ends)
{
    ud_str text = UD_STR("ab\ncd");
    cr_expect_eq(ud_line_start(text, 2), 0);
    cr_expect_eq(ud_line_end(text, 2), 2);
    cr_expect_eq(ud_line_start(text, UD_NOT_FOUND), 3);
    cr_expect_eq(ud_line_end(text, 3), 5);
}

Test(str, a_text_without_the_separator_is_all_before_it)
{
    expect_str(ud_str_before(UD_STR("a=b=c"), '='), "a");
    expect_str(ud_str_after(UD_STR("a=b=c"), '='), "b=c");
    expect_str(ud_str_after_last(UD_STR("a=b=c"), '='), "c");
    expect_str(ud_str_before(UD_STR("a"), '='), "a");
    expect_str(ud_str_after(UD_STR("a"), '='), "");
    expect_str(ud_str_after_last(UD_STR("a"), '='), "a");
}

Test(str, a_row_is_found_by_any_of_its_spellings)
{
    static const struct {
        int number;
        const char *name;
    } rows[] = {{1, NULL}, {2, "yum|dnf"}, {3, "dnf"}};
    cr_expect_eq(UD_ROW_NAMED(rows, name, UD_STR("dnf")), &rows[1]);
    cr_expect_null(UD_ROW_NAMED(rows, name, UD_STR("")));
}

Test(each, sees_what_its_body_pushes_and_obeys_break)
{
    UD_VEC(size_t) numbers = {0};
    UD_PUSH(test_cx()->arena, numbers, 1);
    UD_EACH (size_t, number, numbers) {
        if (number == 100) {
            break;
        }
        UD_PUSH(test_cx()->arena, numbers, number + 1);
    }
    cr_expect_eq(numbers.count, 100);
    cr_expect_eq(numbers.items[99], 100);
}
