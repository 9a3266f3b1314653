/* Stands in for NVIDIA's OpenCL driver. Its platform has one GPU, which is a part of PoCL's CPU
 * under another name.
 *   FAKE_NVIDIA_NO_GPU=1   it has no platform, as the real one on a machine without a GPU
 *   FAKE_NVIDIA_LOG=FILE   gets a line each time that it is asked for its platforms */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How every OpenCL object starts. */
typedef struct {
    const cl_icd_dispatch *table;
} object;

static const cl_icd_dispatch *pocl;
static cl_icd_dispatch table;
static object platform = {&table};
static cl_device_id gpu;

static cl_int answer(const void *value, size_t size, size_t room, void *to, size_t *size_to)
{
    if (to && room < size) return CL_INVALID_VALUE;
    if (to) memcpy(to, value, size);
    if (size_to) *size_to = size;
    return CL_SUCCESS;
}

static cl_int get_platform_info(cl_platform_id id, cl_platform_info what, size_t room, void *to,
                                size_t *size_to)
{
    (void)id;
    const char *text = "NVIDIA CUDA";
    if (what == CL_PLATFORM_EXTENSIONS) text = "cl_khr_icd";
    if (what == CL_PLATFORM_ICD_SUFFIX_KHR) text = "NV";
    return answer(text, strlen(text) + 1, room, to, size_to);
}

static cl_int get_device_ids(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *to,
                             cl_uint *count)
{
    (void)id;
    if (!(type & CL_DEVICE_TYPE_GPU)) return CL_DEVICE_NOT_FOUND;
    if (room) *to = gpu;
    if (count) *count = 1;
    return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id id, cl_device_info what, size_t room, void *to,
                              size_t *size_to)
{
    static const char name[] = "Fake GPU";
    const cl_device_type type = CL_DEVICE_TYPE_GPU;
    if (what == CL_DEVICE_NAME) return answer(name, sizeof name, room, to, size_to);
    if (what == CL_DEVICE_TYPE) return answer(&type, sizeof type, room, to, size_to);
    return pocl->clGetDeviceInfo(id, what, room, to, size_to);
}

static bool make_gpu(void)
{
    void *library = dlopen("libpocl.so.2", RTLD_LAZY | RTLD_LOCAL);
    if (!library) return false;
    void *(*get_address)(const char *) =
        __extension__(void *(*)(const char *)) dlsym(library, "clGetExtensionFunctionAddress");
    cl_platform_id real;
    if ((__extension__(clIcdGetPlatformIDsKHR_fn) get_address("clIcdGetPlatformIDsKHR"))(1, &real,
                                                                                         NULL))
        return false;
    pocl = ((object *)real)->table;
    const cl_device_partition_property one_core[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1,
                                                     CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    cl_device_id cpu;
    if (pocl->clGetDeviceIDs(real, CL_DEVICE_TYPE_CPU, 1, &cpu, NULL) ||
        pocl->clCreateSubDevices(cpu, one_core, 1, &gpu, NULL))
        return false;
    table = *pocl;
    table.clGetPlatformInfo = get_platform_info;
    table.clGetDeviceIDs = get_device_ids;
    table.clGetDeviceInfo = get_device_info;
    ((object *)gpu)->table = &table;
    return true;
}

static cl_int get_platform_ids(cl_uint room, cl_platform_id *to, cl_uint *count)
{
    const char *path = getenv("FAKE_NVIDIA_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fputs("asked\n", log);
        fclose(log);
    }
    if (getenv("FAKE_NVIDIA_NO_GPU") || (!gpu && !make_gpu())) return CL_PLATFORM_NOT_FOUND_KHR;
    if (room) *to = (cl_platform_id)&platform;
    if (count) *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *func_name)
{
    if (strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0)
        return __extension__(void *) get_platform_ids;
    if (strcmp(func_name, "clGetPlatformInfo") == 0) return __extension__(void *) get_platform_info;
    return NULL;
}
