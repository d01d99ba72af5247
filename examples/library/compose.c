/* Composes user data for a cloud-init machine that greets whoever the argument names. */
#include <udcompose/udcompose.h>

#include <stdio.h>
#include <string.h>

static const char script[] = "#!/bin/sh\necho Hello, <ud:name> >/etc/motd\n";

static ud_status make_layout(ud_layout **layout)
{
    ud_status status = ud_layout_new(layout);
    if (status == UD_OK) {
        status = ud_layout_set(*layout, UD_OPTION_TARGET, "cloud-init");
    }
    if (status == UD_OK) {
        status = ud_layout_add_text(*layout, UD_SLOT_POST, "motd.sh", script, strlen(script));
    }
    return status;
}

static void print_findings(const ud_result *result)
{
    for (size_t i = 0; i < ud_result_finding_count(result); i++) {
        const ud_finding *finding = ud_result_finding(result, i);
        fprintf(stderr, "%s:%zu: %s [%s]\n", finding->file, finding->line, finding->message,
                finding->code);
    }
}

int main(int argc, char **argv)
{
    ud_layout *layout = NULL;
    ud_values *values = NULL;
    ud_result *result = NULL;

    ud_status status = make_layout(&layout);
    if (status == UD_OK) {
        status = ud_values_new(&values);
    }
    if (status == UD_OK && argc > 1) {
        status = ud_values_set(values, "name", argv[1], strlen(argv[1]));
    }
    if (status == UD_OK) {
        status = ud_layout_render(&result, layout, values);
    }
    print_findings(result);
    if (status == UD_OK) {
        size_t size = 0;
        const char *data = ud_result_data(result, UD_FORM_OUTPUT, &size);
        if (fwrite(data, 1, size, stdout) != size || fflush(stdout) != 0) {
            status = UD_IO;
        }
    }

    ud_result_free(result);
    ud_values_free(values);
    ud_layout_free(layout);
    return (int)status;
}
