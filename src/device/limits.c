/* A kernel may allow smaller work-groups than its device does, and only a built one can tell. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "device/opencl.h"

#define GROUP_LINE "#define GROUP "

/* NVIDIA's driver reports this for kernels that can have more. */
enum { NVIDIA_REPORTED_LIMIT = 256 };

/* Kernels that step may define it again between them. This is the largest. */
static size_t group_size_in(const char *source)
{
    size_t size = 0;
    for (const char *at = source; (at = strstr(at, GROUP_LINE));) {
        at += strlen(GROUP_LINE);
        size = BASE_MAX(size, strtoul(at, NULL, 10));
    }
    return size;
}

/* A kernel that needs too much local memory mostly needs less in a smaller group. */
static cl_int lower_for_kernel(const device_program *program, const char *name, size_t wanted,
                               size_t *limit)
{
    const device_entry *entry = &program->device->entry;
    cl_int code;
    cl_kernel kernel = clCreateKernel(program->handle, name, &code);
    if (!kernel) return code;
    size_t own = wanted;
    cl_ulong bytes = 0;
    clGetKernelWorkGroupInfo(kernel, entry->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof own, &own, NULL);
    clGetKernelWorkGroupInfo(kernel, entry->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                             NULL);
    clReleaseKernel(kernel);
    if (entry->profile.is_nvidia && own >= NVIDIA_REPORTED_LIMIT) own = wanted;
    if (bytes > entry->profile.local_memory) own = BASE_MIN(own, wanted / 2);
    *limit = BASE_CLAMP(own, 1, *limit);
    return CL_SUCCESS;
}

/* *limit is `wanted`, or else a smaller power of two. */
static bool find_limit(const device_program *program, size_t wanted, size_t *limit, bool *steps,
                       gridstep_error *err)
{
    char names[1024] = "", *rest = names;
    cl_int code =
        clGetProgramInfo(program->handle, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL);
    *steps = strstr(names, DEVICE_STEPPING_PREFIX) != NULL;
    *limit = wanted;
    for (const char *name; code == CL_SUCCESS && (name = strsep(&rest, ";")) && *name;)
        code = lower_for_kernel(program, name, wanted, limit);
    if (*limit < wanted) *limit = (size_t)1 << (63 - __builtin_clzll(*limit));
    return device_check(program->device, code, "describe its kernels", err);
}

static bool build_smaller(device_context *device, const char *source, size_t group_size,
                          device_program **out, gridstep_error *err)
{
    const char *number = strstr(source, GROUP_LINE) + strlen(GROUP_LINE);
    char *changed =
        base_format("%.*s%zu%s", (int)(number - source), source, group_size, strchr(number, '\n'));
    const bool ok = changed ? device_build(device, changed, out, err) : base_out_of_memory(err);
    free(changed);
    return ok;
}

static bool ask_for_smaller(device_context *device, size_t wanted, size_t limit,
                            gridstep_error *err)
{
    device->must_plan_again = limit < device_group_limit(device);
    if (device->must_plan_again) device->group_limit = limit;
    return base_fail(err, GRIDSTEP_DEVICE,
                     "%s allows this kernel only %zu work-items in a group, and it needs %zu",
                     device->entry.profile.about.name, limit, wanted);
}

bool device_build(device_context *device, const char *source, device_program **out,
                  gridstep_error *err)
{
    device->must_plan_again = false;
    if (!device_build_as_written(device, source, out, err)) return false;
    const size_t wanted = group_size_in(source);
    size_t limit = wanted;
    bool steps = false;
    const bool ok =
        wanted <= 1 || (*out)->group_size || find_limit(*out, wanted, &limit, &steps, err);
    if (ok && limit == wanted) {
        (*out)->group_size = wanted;
        return true;
    }
    device_program_free(*out);
    *out = NULL;
    return ok && (steps ? ask_for_smaller(device, wanted, limit, err)
                        : build_smaller(device, source, limit, out, err));
}

bool device_plan_again(device_context *device, gridstep_error *err)
{
    if (!device->must_plan_again) return false;
    device->must_plan_again = false;
    gridstep_error_clear(err);
    return true;
}

size_t device_group_limit(const device_context *device)
{
    return device->group_limit ? device->group_limit : SIZE_MAX;
}

device_profile device_within_limits(const device_context *device, const device_profile *profile)
{
    device_profile limited = *profile;
    limited.largest_group = BASE_MIN(profile->largest_group, device_group_limit(device));
    limited.group_size = BASE_MIN(profile->group_size, device_group_limit(device));
    return limited;
}
