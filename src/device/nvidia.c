/* Finds NVIDIA's driver where no ICD file names it, as in most containers.
 *
 * The driver is asked for its platforms just as a loader would ask. Every OpenCL object starts with
 * a pointer to its driver's table of functions, and both ocl-icd and Khronos's loader call through
 * that, whether or not they have listed the platform. The exception is ocl-icd's check of a
 * CL_CONTEXT_PLATFORM property, so contexts must be made without one. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "device/opencl.h"

/* After opencl.h, which sets the version. */
#include <CL/cl_icd.h>

#define DRIVER "libnvidia-opencl.so.1"

/* CL_ICD2_TAG_KHR, which older headers lack. */
#define ICD2_TAG INT64_C(0x4F50454E434C3331)

enum { MAX_PLATFORMS = 4 };

typedef void *CL_API_CALL get_address_fn(const char *name);
typedef cl_int CL_API_CALL set_dispatch_fn(cl_platform_id platform, void *table);

/* A driver starts once in a process, and is never unloaded. */
static struct {
    get_address_fn *get_address; /* NULL if there is no driver */
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;
} driver;

static void load_driver(void)
{
    void *library = dlopen(DRIVER, RTLD_LAZY | RTLD_LOCAL);
    if (!library) return;
    driver.get_address =
        __extension__(get_address_fn *) dlsym(library, "clGetExtensionFunctionAddress");
    if (!driver.get_address) return;
    const clIcdGetPlatformIDsKHR_fn get_platforms =
        __extension__(clIcdGetPlatformIDsKHR_fn) driver.get_address("clIcdGetPlatformIDsKHR");
    if (!get_platforms || get_platforms(MAX_PLATFORMS, driver.platforms, &driver.count))
        driver.count = 0;
}

/* For a driver with version 2 of cl_khr_icd, a recent loader calls through a table that it handed
 * to the platform when it listed it. Here it is given the table that the driver keeps for older
 * loaders. */
static bool prepare_dispatch(cl_platform_id platform)
{
    cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
    if ((intptr_t)table->clGetPlatformIDs != ICD2_TAG) return true;
    set_dispatch_fn *set_dispatch =
        __extension__(set_dispatch_fn *) driver.get_address("clIcdSetPlatformDispatchDataKHR");
    return set_dispatch && table->clGetDeviceIDs && set_dispatch(platform, table) == CL_SUCCESS;
}

bool device_vendors_are_set(void)
{
    const char *vendors = getenv("OCL_ICD_VENDORS");
    return vendors && *vendors;
}

void device_add_nvidia_platforms(device_platforms *platforms)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (device_vendors_are_set()) return;
    pthread_once(&once, load_driver);
    for (cl_uint i = 0; i < driver.count && i < MAX_PLATFORMS; i++) {
        cl_uint at = 0;
        while (at < platforms->count && platforms->ids[at] != driver.platforms[i]) at++;
        if (at == platforms->count && at < DEVICE_MAX_PLATFORMS &&
            prepare_dispatch(driver.platforms[i]))
            platforms->ids[platforms->count++] = driver.platforms[i];
    }
}

const char *device_nvidia_problem(void)
{
    if (device_vendors_are_set() || !driver.get_address || driver.count) return NULL;
    return "NVIDIA's driver is installed, but finds no GPU; see what nvidia-smi says";
}

bool device_expects_nvidia_gpu(void)
{
    return access("/dev/nvidiactl", F_OK) == 0 && !getenv("CUDA_VISIBLE_DEVICES");
}
