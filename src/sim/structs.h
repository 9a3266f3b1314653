/* Passes the public structs that start with struct_size between a caller and the library. */
#ifndef SIM_STRUCTS_H
#define SIM_STRUCTS_H

#include "base/error.h"
#include "core/model.h"

/* Copies a caller's struct into `own`, which is zeroed and of this release's size. What an older
 * caller lacks keeps its default. */
bool sim_take_struct(const void *given, void *own, size_t own_size, gridstep_error *err);

/* Fills in as much as the caller's struct has room for, and leaves its struct_size alone. */
bool sim_give_struct(void *given, const void *own, size_t own_size, gridstep_error *err);

/* The block of a region of a rule's grid. Fails if it has three dimensions or is past the limits.
 */
bool sim_block_of_cells(const gridstep_region *region, core_block *block, gridstep_error *err);

/* The block of a region of an array of this size, on which it must lie. NULL is the whole array. */
bool sim_block_of_array(const gridstep_region *region, const int64_t size[CORE_MAX_AXES],
                        core_block *block, gridstep_error *err);

gridstep_region sim_region_of(core_block block);

#endif
