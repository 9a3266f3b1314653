/* A grid holds the cells of a simulation and steps them, on an OpenCL device or on the reference.
 * How it stores them, and how it follows a pattern over the unbounded plane, is its own affair. */
#ifndef ENGINE_GRID_H
#define ENGINE_GRID_H

#include "engine/core/choices.h"
#include "model/lens.h"
#include "model/patch.h"
#include "model/pattern.h"

/* What to simulate. */
typedef struct {
    const model_rule *rule;
    model_domain domain;
} engine_problem;

typedef struct engine_grid engine_grid;

typedef struct {
    /* These two replace all the cells. The box lies on the grid. */
    bool (*load)(engine_grid *grid, model_rows cells, model_box box, gridstep_error *err);
    bool (*soup)(engine_grid *grid, const model_soup *soup, gridstep_error *err);
    bool (*step)(engine_grid *grid, engine_run *run, gridstep_error *err);
    bool (*census)(engine_grid *grid, model_census *census, gridstep_error *err);
    model_rows (*rows)(engine_grid *grid); /* good until the cells change */
    void (*destroy)(engine_grid *grid);

    /* The rest are NULL unless the cells are on one device, and spare bringing them to the host. */
    bool (*shoot)(engine_grid *grid, const model_lens *lens, const model_inks *inks,
                  model_pixel *pixels, gridstep_error *err);
    bool (*patch)(engine_grid *grid, const model_patch *patch, gridstep_error *err);
    bool (*count)(engine_grid *grid, model_census *census, gridstep_error *err); /* has no hash */
} engine_grid_methods;

/* The first member of each kind of grid. */
struct engine_grid {
    const engine_grid_methods *methods;
    const char *device_name;
    device_context *device; /* NULL unless the cells are on one */
};

/* A new grid has no cells until `load` or `soup`. */
bool engine_reference_grid(const engine_problem *problem, engine_grid **out, gridstep_error *err);
bool engine_device_grid(const engine_problem *problem, const engine_choices *choices,
                        engine_grid **out, gridstep_error *err);

#endif
