/* Short forms of the calls of gridstep.h, which fail the test if they fail. */
#ifndef TESTS_API_H
#define TESTS_API_H

#include <stdio.h>
#include <unistd.h>

#include "check.h"

#define check_done(call) check_ok((call) == GRIDSTEP_OK)
#define check_invalid(call, part) check_fails((call) == GRIDSTEP_OK, GRIDSTEP_INVALID, part)

static inline gridstep_sim *create(const gridstep_sim_params *params)
{
    gridstep_sim *sim;
    check_ok(gridstep_sim_create(params, &sim, &err) == GRIDSTEP_OK);
    return sim;
}

static inline gridstep_state state_of(gridstep_sim *sim)
{
    gridstep_state state = {.struct_size = sizeof state};
    check_ok(gridstep_sim_measure(sim, &state, &err) == GRIDSTEP_OK);
    return state;
}

static inline gridstep_report report_of(const gridstep_sim *sim)
{
    gridstep_report report = {.struct_size = sizeof report};
    check_ok(gridstep_sim_report(sim, &report, &err) == GRIDSTEP_OK);
    return report;
}

static inline void step(gridstep_sim *sim, uint64_t steps)
{
    check_ok(gridstep_sim_step(sim, steps, NULL, NULL, &err) == GRIDSTEP_OK);
}

static inline uint64_t cells_that_differ(gridstep_sim *a, gridstep_sim *b)
{
    gridstep_comparison found;
    check_done(gridstep_sim_compare(a, b, NULL, &found, &err));
    return found.cells;
}

/* An empty file with this extension, which the test removes. */
typedef struct {
    char path[64];
} scratch_file;

static inline scratch_file scratch(const char *extension)
{
    scratch_file file;
    snprintf(file.path, sizeof file.path, P_tmpdir "/gridstep-XXXXXX%s", extension);
    const int fd = mkstemps(file.path, (int)strlen(extension));
    assert_true(fd >= 0);
    close(fd);
    return file;
}

#endif
