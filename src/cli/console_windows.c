#include "console.h"

#include "print.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

/* _isatty() would say so of NUL too. */
bool cli_is_terminal(FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode);
}

/* A console reads ANSI sequences only when asked to, and before Windows 10 not at all. */
bool cli_takes_colour(FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) &&
           SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* Half a surrogate pair is refused: replacing it would alter a value. */
static ud_status to_utf8(char **out, const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text, -1, NULL, 0, NULL, NULL);
    if (size == 0) {
        return UD_USAGE;
    }
    *out = malloc((size_t)size);
    if (!*out) {
        return UD_NO_MEMORY;
    }
    WideCharToMultiByte(CP_UTF8, 0, text, -1, *out, size, NULL, NULL);
    return UD_OK;
}

/* The code page belongs to the console, which outlives this process. */
static int run_in_utf8(int argc, char **argv)
{
    bool shown = cli_is_terminal(stdout) || cli_is_terminal(stderr);
    UINT before = shown ? GetConsoleOutputCP() : 0;
    if (before) {
        SetConsoleOutputCP(CP_UTF8);
    }
    int status = cli_main(argc, argv);
    if (before) {
        SetConsoleOutputCP(before);
    }
    return status;
}

int wmain(int argc, wchar_t **wide);

int wmain(int argc, wchar_t **wide)
{
    /* In text mode 0x1A ends the input, and LF is written as CRLF. */
    (void)_setmode(_fileno(stdin), _O_BINARY);
    (void)_setmode(_fileno(stdout), _O_BINARY);
    (void)_setmode(_fileno(stderr), _O_BINARY);

    char **argv = calloc((size_t)argc + 1, sizeof *argv);
    ud_status converted = argv ? UD_OK : UD_NO_MEMORY;
    for (int i = 0; converted == UD_OK && i < argc; i++) {
        converted = to_utf8(&argv[i], wide[i]);
    }
    int status = (int)converted;
    if (converted == UD_OK) {
        status = run_in_utf8(argc, argv);
    } else if (converted == UD_USAGE) {
        cli_usage("an argument is not valid Unicode");
    } else {
        (void)fputs("udcompose: error: out of memory [no-memory]\n", stderr);
    }
    for (int i = 0; argv && i < argc; i++) {
        free(argv[i]);
    }
    free(argv);
    return status;
}
