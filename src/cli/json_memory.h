/* Short of memory, jansson drops bytes of what it reads and of the keys that it writes, and says
 * nothing. So its allocations are watched. */
#ifndef UD_CLI_JSON_MEMORY_H
#define UD_CLI_JSON_MEMORY_H

#include <stdbool.h>

/* Call before using jansson. From the first allocation that fails, all do. */
void cli_json_watch(void);
/* Whether one has failed since, so that nothing jansson gave can be trusted. */
bool cli_json_starved(void);

#endif
