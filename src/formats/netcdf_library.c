#include "formats/netcdf_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

/* The soname changes with most releases, but the functions that are used here do not. These are
 * those of release 4.6, and of some that are yet to come. */
enum { OLDEST_SONAME = 13, NEWEST_SONAME = 30 };

static struct {
    netcdf_library functions;
    bool is_loaded;
    char failure[256];
    int (*set_hdf5_printer)(int64_t stack, void *printer, void *user); /* may be NULL */
} library;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* Keeps the failure that says most: that of a library that is there but does not load. */
static void *try_to_open(const char *name)
{
    void *handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    const char *failure = handle ? NULL : dlerror();
    if (failure && (!*library.failure || !base_starts_with(failure, name)))
        snprintf(library.failure, sizeof library.failure, "%s", failure);
    return handle;
}

static void *find(void *handle, const char *name)
{
    void *function = dlsym(handle, name);
    if (!function) {
        library.is_loaded = false;
        snprintf(library.failure, sizeof library.failure, "it lacks %s", name);
    }
    return function;
}

static void load(void)
{
    void *handle = try_to_open("libnetcdf.so");
    for (int version = NEWEST_SONAME; !handle && version >= OLDEST_SONAME; version--)
        handle = try_to_open(base_strf("libnetcdf.so.%d", version).text);
    if (!handle) return;
    library.is_loaded = true;
#define FIND(name)                                                                                 \
    library.functions.name = __extension__(__typeof__(nc_##name) *) find(handle, "nc_" #name);
    NETCDF_FUNCTIONS(FIND)
#undef FIND
    library.set_hdf5_printer =
        __extension__(int (*)(int64_t, void *, void *)) dlsym(handle, "H5Eset_auto2");
}

const netcdf_library *netcdf_load(const char *path, gridstep_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (library.is_loaded) return &library.functions;
    base_set_error(err, GRIDSTEP_IO,
                   "cannot write %s: NetCDF needs libnetcdf, which did not load (%s). Install it "
                   "(apt install libnetcdf-dev), or write a .pvd or .npz files",
                   path, library.failure);
    return NULL;
}

/* HDF5 prints its errors, even those that libnetcdf expects, on every thread but the one that first
 * called libnetcdf. */
void netcdf_lock(void)
{
    pthread_mutex_lock(&mutex);
    if (library.set_hdf5_printer) library.set_hdf5_printer(0, NULL, NULL);
}

void netcdf_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}
