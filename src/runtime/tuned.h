/* The plans that `gridstep bench --tune` found best on a device, kept in the disk cache. */
#ifndef RUNTIME_TUNED_H
#define RUNTIME_TUNED_H

#include "device/device.h"
#include "planner/families.h"

/* How a plan departs from the usual one, which is {0}. */
typedef struct {
    uint32_t family; /* its place in its list, from 1 */
    uint32_t pace;   /* a planner_pace */
    planner_knobs knobs;
} runtime_setting;

/* What is to be stepped. Jobs of one kind cost the same for each cell. */
typedef struct {
    base_label kind;
    uint64_t shape[4]; /* the sides, and the number of grids */
} runtime_work;

/* The winner for this very work. Failing that, one that was far ahead on a grid of a like size,
 * since that tells of the device and not of the grid. */
runtime_setting runtime_tuned_for(const device_context *device, const runtime_work *work);

/* False if the cache cannot be written. */
bool runtime_keep_tuned(const device_context *device, const runtime_work *work,
                        runtime_setting setting, double gain);

#endif
