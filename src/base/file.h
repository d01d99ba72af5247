/* Reading and writing whole files, with a finding for each failure. */
#ifndef UD_BASE_FILE_H
#define UD_BASE_FILE_H

#include "base/finding.h"

/* The file's exact bytes, or NULL. "-" is standard input. A failure is reported at `named_at`
 * if that has a source. */
struct ud_source *ud_file_read(struct ud_cx *cx, const char *path, struct ud_place named_at);
/* The same for an argument of the public interface. The name and the bytes are copied. */
struct ud_source *ud_input_read(struct ud_cx *cx, const ud_input *input);

/* `path` as seen from the folder of the file `from` (NULL: the working directory). */
const char *ud_path_beside(struct ud_arena *arena, const char *from, const char *path);
const char *ud_path_join(struct ud_arena *arena, const char *directory, const char *name);

struct ud_file {
    const char *path;
    ud_str data;
    /* Write where a link at `path` leads. Otherwise the link itself is replaced. */
    bool follow_link;
};

/* Replaces no file until all are written. Makes `directory` first (NULL: none), with its
 * parents. On a failure it removes what it made, and puts back what it replaced. */
bool ud_files_write(struct ud_cx *cx, const char *directory, const struct ud_file *files,
                    size_t count);

#endif
