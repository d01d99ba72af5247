/* Runs a target on each file that is named, for builds without libFuzzer. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST = 1024 * 1024 };

static bool replay(const char *path)
{
    static uint8_t bytes[LONGEST];
    FILE *file = fopen(path, "rb");
    if (!file) {
        return false;
    }
    size_t size = fread(bytes, 1, sizeof bytes, file);
    bool whole = feof(file) != 0;
    (void)fclose(file);
    /* A block of the exact size lets the sanitizer see a read past the end. */
    uint8_t *exact = whole ? malloc(size ? size : 1) : NULL;
    if (!exact) {
        return false;
    }
    LLVMFuzzerTestOneInput(memcpy(exact, bytes, size), size);
    free(exact);
    return true;
}

int main(int argc, char **argv)
{
    LLVMFuzzerInitialize(&argc, &argv);
    for (int i = 2; i < argc; i++) {
        puts(argv[i]);
        (void)fflush(stdout);
        if (!replay(argv[i])) {
            puts("cannot be read, or is too long");
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
