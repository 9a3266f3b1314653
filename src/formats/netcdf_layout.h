/* The dimensions and variables of a NetCDF series, and where their values come from. A function
 * that returns an int gives libnetcdf's status, and is called with the library locked. */
#ifndef FORMATS_NETCDF_LAYOUT_H
#define FORMATS_NETCDF_LAYOUT_H

#include "formats/arrays.h"
#include "formats/netcdf_library.h"

typedef enum { NETCDF_AXIS, NETCDF_STEP, NETCDF_SCALAR, NETCDF_ARRAY } netcdf_source;

typedef struct {
    char name[CORE_NAME_SIZE + 1];
    netcdf_source source;
    formats_array array; /* one frame of it; `index` is that of the axis, scalar or array */
    bool has_time;       /* as its first dimension */
} netcdf_variable;

/* A variable's place here is its id in the file. The time is the first, and the step the last, so
 * that a frame whose step has been written is whole. */
typedef struct {
    netcdf_variable variables[2 + CORE_MAX_AXES + CORE_MAX_ARRAYS + CORE_MAX_PARAMS];
    int count;
} netcdf_layout;

void netcdf_layout_of(const formats_view *view, netcdf_layout *layout);

/* Defines them in a new file, with the attributes that describe the job. */
int netcdf_define(const netcdf_library *nc, int file, const netcdf_layout *layout,
                  const core_job *job);

/* Whether a file has just these variables, with these types and shapes. Gives its frames too. */
bool netcdf_has_layout(const netcdf_library *nc, int file, const netcdf_layout *layout,
                       size_t *frames);

/* No less than a file grows by for so many frames; with `is_new`, from nothing. */
uint64_t netcdf_bytes(const netcdf_layout *layout, uint64_t frames, bool is_new);

/* Where a chunk of a variable lies in the file. */
typedef struct {
    size_t start[1 + CORE_MAX_AXES], count[1 + CORE_MAX_AXES];
} netcdf_slab;

netcdf_slab netcdf_slab_of(const netcdf_variable *variable, size_t frame, core_block chunk);

/* Gives a chunk's values at the view's step. Only an array's need the view to have cells. */
bool netcdf_values(const netcdf_variable *variable, const formats_view *view, core_block chunk,
                   void *values, gridstep_error *err);

#endif
