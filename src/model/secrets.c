#include "model/secrets.h"

#include "base/base64.h"

#define BASE64_BYTES UD_ALPHANUMERICS "+/"

/* Shorter runs are words, or what stands for a key in an example. */
enum { LEAST_KEY_DIGITS = 32, KEY_HEAD_BYTES = 256 };

static size_t run_of(ud_str text, size_t at, const char *set)
{
    return ud_skip_set(text, at, set) - at;
}

/* A script that only looks for the header, or fills a key in below it, holds none. */
static bool has_key_body(ud_str rest)
{
    ud_str head = ud_str_slice(rest, 0, KEY_HEAD_BYTES);
    head = ud_str_slice(head, 0, ud_str_find(head, 0, "-----END"));
    size_t label = ud_skip_set(head, 0, UD_ALPHANUMERICS " ");
    if (!ud_str_contains(ud_str_slice(head, 0, label), "PRIVATE KEY")) {
        return false;
    }
    size_t longest = 0;
    for (size_t at = label; at < head.size; at++) {
        longest = ud_max(longest, run_of(head, at, BASE64_BYTES));
    }
    return longest >= LEAST_KEY_DIGITS;
}

/* `rest` follows the 12 digits that spell "-----BEGI". */
static bool has_encoded_key_body(struct ud_arena *arena, ud_str rest)
{
    ud_str head = ud_str_slice(rest, 0, KEY_HEAD_BYTES);
    /* The base64 command wraps its lines, and YAML indents them. */
    size_t digits = 0;
    for (size_t at = 0, run = 0; (run = run_of(head, at, BASE64_BYTES)) > 0;) {
        digits += run;
        at = ud_skip_set(head, at + run, UD_SPACES);
    }
    return has_key_body(ud_base64_decode_digits(arena, head, digits / 4 * 4));
}

enum body { PEM, ENCODED_PEM, KEY_ID, SECRET_KEY, ACCOUNT_KEY, API_KEY };

static const struct {
    const char *start;
    enum body body;
    const char *what;
} secrets[] = {
    {"-----BEGIN ", PEM, "a private key"},
    {"LS0tLS1CRUdJ", ENCODED_PEM, "a private key"},
    {"AKIA", KEY_ID, "an AWS access key"},
    {"ASIA", KEY_ID, "an AWS access key"},
    {"secret_access_key", SECRET_KEY, "an AWS secret access key"},
    {"SECRET_ACCESS_KEY", SECRET_KEY, "an AWS secret access key"},
    {"AccountKey=", ACCOUNT_KEY, "an Azure storage key"},
    {"AIza", API_KEY, "a Google Cloud API key"},
};

/* `rest` is the text after the secret's start. */
static bool has_body(struct ud_arena *arena, enum body body, ud_str rest)
{
    switch (body) {
    case PEM:
        return has_key_body(rest);
    case ENCODED_PEM:
        return has_encoded_key_body(arena, rest);
    case KEY_ID:
        return run_of(rest, 0, UD_UPPER UD_DIGITS) == 16 && run_of(rest, 0, BASE64_BYTES) == 16;
    case SECRET_KEY: {
        size_t at = ud_skip_set(rest, 0, " \t=:\"'");
        return at > 0 && run_of(rest, at, BASE64_BYTES) == 40;
    }
    case ACCOUNT_KEY:
        return run_of(rest, 0, BASE64_BYTES) == 86;
    case API_KEY:
        return run_of(rest, 0, UD_NAME_LETTERS "-") == 35;
    }
    return false;
}

void ud_check_for_secrets(struct ud_cx *cx, const struct ud_target *target,
                          struct ud_source *source)
{
    /* The config of such a target is made of keys. */
    if (target->sensitive) {
        return;
    }
    ud_str text = source->text;
    for (size_t i = 0; i < UD_COUNT(secrets); i++) {
        const char *start = secrets[i].start;
        for (size_t at = 0; (at = ud_str_find(text, at, start)) != UD_NOT_FOUND; at++) {
            /* Other base64 spells the short starts by chance. */
            bool inside = ud_is_one_of(ud_str_at(text, at - 1), BASE64_BYTES) && start[0] == 'A';
            ud_str rest = ud_str_from(text, at + strlen(start));
            if (inside || !has_body(cx->arena, secrets[i].body, rest)) {
                continue;
            }
            struct ud_source *unshown = ud_secret_slice(cx->arena, source, at, UD_NOT_FOUND);
            ud_warning(cx, ud_at(unshown, 0), UD_CODE("secret-in-user-data"),
                       "this is %s, which whoever can describe the instance can read",
                       secrets[i].what);
            ud_help(cx,
                    "fetch it at boot, as the template \"secret\" does, or give the node a role");
        }
    }
}
