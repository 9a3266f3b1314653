/* The configs that the tuner found fastest on a device, kept in the disk cache. */
#ifndef RUNTIME_TUNED_H
#define RUNTIME_TUNED_H

#include "device/device.h"
#include "planner/families.h"

/* The choices that make a plan. {0} leaves them all to the planner. */
typedef struct {
    uint32_t family; /* its index in the list of rule or stencil families, plus 1 */
    uint32_t mode;   /* a planner_mode; 0 keeps the job's */
    planner_tunables tunables;
} runtime_config;

/* What is to be stepped. Jobs of one kind cost the same for each cell. */
typedef struct {
    base_str kind;
    uint64_t shape[4]; /* the sides, and the number of grids */
} runtime_workload;

/* The config that was tuned for exactly this work. Failing that, one that gained much on a grid of
 * a similar size, since a large gain comes from the device and not from the grid. */
runtime_config runtime_tuned_for(const device_context *device, const runtime_workload *work);

/* False if the cache cannot be written. */
bool runtime_keep_tuned(const device_context *device, const runtime_workload *work,
                        runtime_config setting, double gain);

#endif
