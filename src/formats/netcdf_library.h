/* libnetcdf, loaded when it is first needed. Linking it would load some forty libraries into every
 * run, HDF5 and curl among them. */
#ifndef FORMATS_NETCDF_LIBRARY_H
#define FORMATS_NETCDF_LIBRARY_H

#include <netcdf.h>

#include "base/error.h"

// clang-format off
#define NETCDF_FUNCTIONS(F) \
    F(close) F(create) F(def_dim) F(def_var) F(def_var_chunking) F(def_var_fill) F(enddef) \
    F(get_vara) F(inq_dimlen) F(inq_nvars) F(inq_var) F(inq_varndims) F(open) F(put_att_text) \
    F(put_vara) F(set_var_chunk_cache) F(strerror) F(sync)
// clang-format on

/* Each member is the function of that name after "nc_". */
typedef struct {
#define NETCDF_MEMBER(name) __typeof__(nc_##name) *(name);
    NETCDF_FUNCTIONS(NETCDF_MEMBER)
#undef NETCDF_MEMBER
} netcdf_library;

/* NULL if it is missing; the message then says that `path` cannot be written. It is never unloaded.
 */
const netcdf_library *netcdf_load(const char *path, gridstep_error *err);

/* The library is not safe for threads, so every call of it lies between these. */
void netcdf_lock(void);
void netcdf_unlock(void);

#endif
