/* What gridstep's own programs need beyond gridstep.h. Neither installed nor exported, so it may
 * change freely. Functions return false on failure, and `err` must not be NULL. */
#ifndef GRIDSTEP_PRIVATE_H
#define GRIDSTEP_PRIVATE_H

#include "gridstep.h"

typedef struct {
    char name[256], platform[128], driver[128];
    const char *kind; /* "gpu", "cpu" or "other" */
    uint64_t compute_units, memory, largest_buffer;
    bool is_default; /* the one that "auto" picks */
} gridstep_device;

/* Lists the OpenCL devices in the order of their indices; the caller frees *devices. */
bool gridstep_devices(gridstep_warning_fn *on_warning, gridstep_device **devices, size_t *count,
                      gridstep_error *err);

typedef struct {
    char name[64], description[256];
} gridstep_example;

/* Describes a built-in example. False past the last one. */
bool gridstep_example_at(size_t index, gridstep_example *example);

/* Whether gridstep_sim_save could write this path, as far as can be told in advance. */
bool gridstep_check_output(const char *path, gridstep_error *err);

/* Whether the calls that take a region would accept this one. */
bool gridstep_check_region(const gridstep_region *region, gridstep_error *err);

/* Creates a simulation with the same rule, grid, cells and step on the plain C reference. */
bool gridstep_sim_fork_reference(gridstep_sim *sim, gridstep_sim **out, gridstep_error *err);

typedef struct {
    uint64_t cells;     /* how many differ */
    int64_t x, y;       /* the first of them in reading order */
    unsigned states[2]; /* that cell in each simulation */
} gridstep_difference;

bool gridstep_sim_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                          gridstep_error *err);

#endif
