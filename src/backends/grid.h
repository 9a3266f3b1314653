/* A grid holds the cells of a simulation and steps them, on an OpenCL device or on the reference.
 * How it stores them, and how it follows a pattern over the unbounded plane, is its own affair. */
#ifndef BACKENDS_GRID_H
#define BACKENDS_GRID_H

#include "core/patch.h"
#include "core/pattern.h"
#include "core/sampling.h"
#include "runtime/options.h"

/* What to simulate. */
typedef struct {
    const core_rule *rule;
    core_domain domain;
} backend_problem;

typedef struct backend_grid backend_grid;

typedef struct {
    /* These two replace all the cells. The box lies on the grid. */
    bool (*load)(backend_grid *grid, core_rows cells, core_box box, gridstep_error *err);
    bool (*soup)(backend_grid *grid, const core_soup *soup, gridstep_error *err);
    bool (*step)(backend_grid *grid, runtime_run *run, gridstep_error *err);
    bool (*stats)(backend_grid *grid, core_stats *stats, gridstep_error *err);
    core_rows (*rows)(backend_grid *grid); /* good until the cells change */
    void (*destroy)(backend_grid *grid);

    /* The rest are NULL unless the cells are on one device, and spare bringing them to the host. */
    bool (*shoot)(backend_grid *grid, const core_sampling *sampling, const core_colours *colours,
                  core_pixel *pixels, gridstep_error *err);
    bool (*patch)(backend_grid *grid, const core_patch *patch, gridstep_error *err);
    bool (*count)(backend_grid *grid, core_stats *stats, gridstep_error *err); /* has no hash */
} backend_grid_methods;

/* The first member of each kind of grid. */
struct backend_grid {
    const backend_grid_methods *methods;
    const char *device_name;
    device_context *device; /* NULL unless the cells are on one */
};

/* A new grid has no cells until `load` or `soup`. */
bool backend_reference_grid(const backend_problem *problem, backend_grid **out,
                            gridstep_error *err);
bool backend_device_grid(const backend_problem *problem, const runtime_options *options,
                         backend_grid **out, gridstep_error *err);

#endif
