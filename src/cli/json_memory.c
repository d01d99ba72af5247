#include "json_memory.h"

#include <jansson.h>
#include <stdlib.h>

static bool starved;

static void *allocate(size_t size)
{
    void *memory = starved ? NULL : malloc(size);
    starved = !memory;
    return memory;
}

void cli_json_watch(void)
{
    starved = false;
    json_set_alloc_funcs(allocate, free);
}

bool cli_json_starved(void)
{
    return starved;
}
