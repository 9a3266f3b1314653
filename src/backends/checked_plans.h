/* Plans as runtime/plans.h does. But on a driver that gridstep has not been tested on, a family is
 * used only after it has stepped a small grid of the same rule or model to the reference's cells.
 * One that has not is left out, with a warning, and the next best takes its place.
 *
 * A plan that is pinned, that the tuner is trying, or that is for another device is not checked. */
#ifndef BACKENDS_CHECKED_PLANS_H
#define BACKENDS_CHECKED_PLANS_H

#include "runtime/plans.h"

bool backend_plan_rules(device_context *device, const runtime_overrides *tuning, planner_job *job,
                        const planner_family **family, planner_variant *variant,
                        gridstep_error *err);

bool backend_plan_models(device_context *device, const runtime_overrides *tuning,
                         planner_stencil_job job, planner_stencil_plan *plan, gridstep_error *err);

/* For a model that has no plan, and so is stepped by passes. Nothing could take their place, so it
 * fails if they are wrong. */
bool backend_check_passes(device_context *device, const runtime_overrides *tuning,
                          const planner_stencil_job *job, runtime_strategy strategy,
                          gridstep_error *err);

/* Likewise for the tiles of a job on the plane, which can do with boxes instead. */
bool backend_trusts_tiles(device_context *device, const runtime_overrides *tuning,
                          const planner_job *job);

#endif
