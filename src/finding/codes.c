#include "finding/codes.h"

#include "finding/suggest.h"

const ud_code *ud_code_find(const char *code)
{
    for (const ud_code *row = ud_codes; code && row->code; row++) {
        if (strcmp(row->code, code) == 0) {
            return row;
        }
    }
    return NULL;
}

void ud_code_check(struct ud_cx *cx, const char *code, struct ud_place at)
{
    if (ud_code_find(code)) {
        return;
    }
    struct ud_guess guess = {.word = ud_str_of(code)};
    for (const ud_code *row = ud_codes; row->code; row++) {
        ud_guess_offer(&guess, ud_str_of(row->code));
    }
    ud_warning(cx, at, UD_CODE("unknown-code"), "no finding has the code %s",
               ud_quoted(cx, guess.word));
    if (guess.best.data) {
        ud_help(cx, "did you mean %s?", ud_quoted(cx, guess.best));
    } else if (ud_str_any_in(guess.word, ", ")) {
        ud_help(cx, "give each code by itself");
    } else {
        ud_help(cx, "write the word that ends a finding, in its square brackets");
    }
}
