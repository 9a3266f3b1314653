/* The --stats file that a resumed run appends to. The rows that are kept are kept as they are by
 * the next run. */
#include <stdlib.h>
#include <string.h>

#include "apps/cli/stats_resume.h"
#include "base/text.h"
#include "fuzz.h"

#define HEADER "step,population,u_mean,U_mean"

/* NULL if the file is refused. */
static char *kept_rows(const void *data, size_t size)
{
    fuzz_write_file("f", data, size);
    gridstep_error err = {0};
    char *text = NULL;
    size_t length;
    FILE *to = open_memstream(&text, &length);
    REQUIRE(to);
    fputs(HEADER "\n", to);
    uint64_t next_step = 0;
    const bool ok = cli_stats_copy_rows("f", HEADER, 20, to, &next_step, &err);
    REQUIRE(ok ? next_step <= 21 : base_starts_with(err.message, "f:"));
    fclose(to);
    gridstep_error_clear(&err);
    if (!ok) free(text);
    return ok ? text : NULL;
}

void fuzz_one(const uint8_t *data, size_t size)
{
    char *rows = kept_rows(data, size), *again = rows ? kept_rows(rows, strlen(rows)) : NULL;
    REQUIRE(!rows || (again && strcmp(rows, again) == 0));
    free(rows);
    free(again);
}
