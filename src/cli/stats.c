#include "cli/stats.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"

#define HEADER "step,population"

static bool copy_rows(cli_stats *stats, FILE *old, const char *path, gridstep_error *err)
{
    char line[128];
    for (uint64_t number = 1; fgets(line, sizeof line, old); number++) {
        line[strcspn(line, "\r\n")] = '\0';
        const char *at = line + (base_starts_with(line, "\xef\xbb\xbf") ? 3 : 0);
        if (!*at || (number == 1 && strcmp(at, HEADER) == 0)) continue;
        uint64_t step, population;
        if (number == 1 || !base_scan_unsigned(&at, INT64_MAX, &step) || *at++ != ',' ||
            !base_scan_unsigned(&at, UINT64_MAX, &population) || *at)
            return base_invalid(err, "%s:%" PRIu64 ": cannot append to it: expected " HEADER, path,
                                number);
        fprintf(stats->out.stream, "%s\n", line);
        stats->first_new_step = step + 1;
    }
    return !ferror(old) || base_fail(err, GRIDSTEP_IO, "cannot read %s: %s", path, strerror(errno));
}

bool cli_stats_open(cli_stats *stats, const char *path, bool resumes, gridstep_error *err)
{
    *stats = (cli_stats){0};
    if (!base_output_open(&stats->out, path, err)) return false;
    fputs(HEADER "\n", stats->out.stream);
    if (!resumes || !stats->out.target) return true;
    FILE *old = fopen(path, "re");
    if (!old)
        return errno == ENOENT ||
               base_fail(err, GRIDSTEP_IO, "cannot read %s: %s", path, strerror(errno));
    const bool ok = copy_rows(stats, old, path, err);
    fclose(old);
    return ok;
}

bool cli_stats_add(cli_stats *stats, gridstep_sim *sim, uint64_t step, gridstep_error *err)
{
    if (step < stats->first_new_step) return true;
    gridstep_state state = {.struct_size = sizeof state};
    if (gridstep_sim_measure(sim, &state, err) != GRIDSTEP_OK) return false;
    fprintf(stats->out.stream, "%" PRIu64 ",%" PRIu64 "\n", step, state.population);
    return base_output_check(&stats->out, err);
}
