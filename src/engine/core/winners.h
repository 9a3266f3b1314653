/* The plans that `gridstep bench --tune` found best on a device, kept in the disk cache. */
#ifndef ENGINE_WINNERS_H
#define ENGINE_WINNERS_H

#include "device/device.h"
#include "families/families.h"

/* How a plan departs from the usual one, which is {0}. */
typedef struct {
    uint32_t family; /* its place in its list, from 1 */
    uint32_t pace;   /* a families_pace */
    families_knobs knobs;
} engine_setting;

/* What is to be stepped. Jobs of one kind cost the same for each cell. */
typedef struct {
    base_label kind;
    uint64_t shape[4]; /* the sides, and the number of grids */
} engine_work;

/* The winner for this very work. Failing that, one that was far ahead on a grid of a like size,
 * since that tells of the device and not of the grid. */
engine_setting engine_winner_for(const device_context *device, const engine_work *work);

/* False if the cache cannot be written. */
bool engine_keep_winner(const device_context *device, const engine_work *work,
                        engine_setting setting, double gain);

#endif
