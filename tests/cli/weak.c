/* A layer in front of OpenCL that makes any device a weak one, which gridstep has not been tested
 * on. It reports the limits, and also holds gridstep to them, as such a driver would.
 *
 * Preload it, and set WEAK to any of these words:
 *   gpu              a GPU of 4 units, with groups of 256 and 32 KiB of local memory
 *   narrow           a group is limited to 64 along its first dimension
 *   32-bit           addresses
 *   no-float64
 *   no-subnormals    in float32
 *   inexact          division and square root; only a GPU's own are then really so
 *   no-int64         an embedded profile without 64-bit integers
 *   kernel-group=N   each kernel allows only groups of N
 *   watchdog=MS      a launch that takes longer than this fails
 *   short-loops      the self-test's loop ends after 65,535 turns
 *   unsigned-zero    the self-test's addition of 0 is left out
 *   software-fma     as Mesa's, it takes a product plus 0 to be that product, even if that is -0
 *   lost-partial     a reduction in a model's passes leaves out the first work-group's part
 *   short-soups      a census's soups lose their last row
 *   wrong=FILE       a program that includes this file of kernels/ takes no steps
 *
 * Always, there are only 8 constant variables and 256 bytes of arguments for a kernel. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

enum { GROUP = 256, NARROW_GROUP = 64, LOCAL_BYTES = 32 << 10 };
enum { CONSTANT_VARIABLES = 8, ARGUMENT_BYTES = 256 };

/* What follows the word in $WEAK, or NULL. */
static const char *setting(const char *word)
{
    const char *all = getenv("WEAK"), *found = all ? strstr(all, word) : NULL;
    return found ? found + strlen(word) : NULL;
}

static size_t number(const char *word, size_t otherwise)
{
    return setting(word) ? strtoul(setting(word), NULL, 10) : otherwise;
}

/* ---- What it reports ---- */

static cl_int give(const void *from, size_t size, size_t room, void *to, size_t *given)
{
    if (to && room < size) return CL_INVALID_VALUE;
    if (to) memcpy(to, from, size);
    if (given) *given = size;
    return CL_SUCCESS;
}

#define GIVE(type, ...)                                                                            \
    give((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), param_value_size, param_value,      \
         param_value_size_ret)
#define GIVE_TEXT(text)                                                                            \
    give(text, strlen(text) + 1, param_value_size, param_value, param_value_size_ret)

static cl_device_fp_config float32_features(void)
{
    return CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_FMA |
           (setting("no-subnormals") ? 0 : CL_FP_DENORM) |
           (setting("inexact") ? 0 : CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
}

/* The cache of built programs and of verdicts has the version in its keys. */
static const char *version(void)
{
    if (setting("wrong=") || setting("short-loops") || setting("unsigned-zero") ||
        setting("software-fma") || setting("lost-partial") || setting("short-soups") ||
        setting("watchdog=0"))
        return getenv("WEAK");
    return setting("no-subnormals") ? "weaker" : "weak";
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    const bool is_gpu = setting("gpu"), is_embedded = setting("no-int64");
    if (param_name == CL_DRIVER_VERSION) return GIVE_TEXT(version());
    if (param_name == CL_DEVICE_VENDOR_ID) return GIVE(cl_uint, 0);
    if (param_name == CL_DEVICE_EXTENSIONS) return GIVE_TEXT("");
    if (param_name == CL_DEVICE_MAX_CONSTANT_ARGS) return GIVE(cl_uint, CONSTANT_VARIABLES);
    if (param_name == CL_DEVICE_SINGLE_FP_CONFIG)
        return GIVE(cl_device_fp_config, float32_features());
    if (param_name == CL_DEVICE_DOUBLE_FP_CONFIG && setting("no-float64"))
        return GIVE(cl_device_fp_config, 0);
    if (param_name == CL_DEVICE_PROFILE && is_embedded) return GIVE_TEXT("EMBEDDED_PROFILE");
    if (param_name == CL_DEVICE_ADDRESS_BITS && setting("32-bit")) return GIVE(cl_uint, 32);
    if (param_name == CL_DEVICE_MAX_WORK_ITEM_SIZES && setting("narrow"))
        return GIVE(size_t, NARROW_GROUP, GROUP, GROUP);
    if (param_name == CL_DEVICE_TYPE && is_gpu) return GIVE(cl_device_type, CL_DEVICE_TYPE_GPU);
    if (param_name == CL_DEVICE_MAX_COMPUTE_UNITS && is_gpu) return GIVE(cl_uint, 4);
    if (param_name == CL_DEVICE_MAX_WORK_GROUP_SIZE && is_gpu) return GIVE(size_t, GROUP);
    if (param_name == CL_DEVICE_LOCAL_MEM_SIZE && is_gpu) return GIVE(cl_ulong, LOCAL_BYTES);
    return REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                 param_value_size_ret);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret)
{
    if (param_name == CL_KERNEL_WORK_GROUP_SIZE)
        return GIVE(size_t, number("kernel-group=", GROUP));
    return REAL(clGetKernelWorkGroupInfo)(kernel, device, param_name, param_value_size, param_value,
                                          param_value_size_ret);
}

/* ---- Programs ---- */

/* Each of gridstep's starts a line, and has one equals sign. A kernel has one argument besides. */
static int count_constant_variables(const char *source)
{
    int count = 1;
    for (const char *at = source; (at = strstr(at, "\nconstant "));)
        for (const char *end = strstr(at, "= "); at < end || *at != ';'; at++) count += *at == '=';
    return count;
}

/* Returns what is to be put into the source at *place, or NULL. */
static const char *find_fault(const char *source, const char **place)
{
    if (setting("short-loops") && (*place = strstr(source, "done < turns[0]")))
        return "done < 65535 && ";
    if (setting("unsigned-zero") && (*place = strstr(source, " + 0.0f;"))) return "; 0";
    if (setting("software-fma") && (*place = strstr(source, "#pragma OPENCL FP_CONTRACT")))
        return "#undef fma\n#define fma(a, b, c) ((c) == 0 ? (a) * (b) : _cl_fma(a, b, c))\n";
    if (setting("lost-partial") && (*place = strstr(source, "own = merge(own, all[r * groups")))
        return "if (i) ";
    if (setting("short-soups") && (*place = strstr(source, "soup[i];")))
        return "i / SOUP_WORDS == SOUP_ROWS - 1 ? 0 : ";
    const char *file = setting("wrong="), *kernel = strstr(source, "KERNEL void advance");
    if (!kernel) kernel = strstr(source, "KERNEL void ADVANCE");
    if (!file || !kernel || !strstr(source, file)) return NULL;
    *place = strstr(kernel, "\n{") + 2;
    return "return;";
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    const char *source = strings[0], *place;
    if (count != 1 || lengths || count_constant_variables(source) > CONSTANT_VARIABLES) {
        *errcode_ret = CL_OUT_OF_RESOURCES;
        return NULL;
    }
    const char *fault = find_fault(source, &place);
    if (!fault) return REAL(clCreateProgramWithSource)(context, 1, strings, NULL, errcode_ret);
    const char *parts[] = {source, fault, place};
    const size_t sizes[] = {(size_t)(place - source), 0, 0};
    return REAL(clCreateProgramWithSource)(context, 3, parts, sizes, errcode_ret);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *), void *user_data)
{
    if (setting("inexact") && strstr(options, "correctly-rounded")) return CL_INVALID_BUILD_OPTIONS;
    char all[256];
    snprintf(all, sizeof all, "%s%s", options,
             setting("no-subnormals") ? " -cl-denorms-are-zero" : "");
    return REAL(clBuildProgram)(program, num_devices, device_list, all, pfn_notify, user_data);
}

/* ---- Launches ---- */

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    static _Thread_local size_t bytes;
    bytes = (arg_index ? bytes : 0) + arg_size;
    return bytes > ARGUMENT_BYTES ? CL_OUT_OF_RESOURCES
                                  : REAL(clSetKernelArg)(kernel, arg_index, arg_size, arg_value);
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static bool was_reset;

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    cl_ulong bytes = 0;
    clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    if (setting("gpu") && bytes > LOCAL_BYTES) return CL_OUT_OF_RESOURCES;
    if (*local_work_size > number("kernel-group=", GROUP)) return CL_INVALID_WORK_GROUP_SIZE;
    if (setting("narrow") && *local_work_size > NARROW_GROUP) return CL_INVALID_WORK_ITEM_SIZE;
    if (setting("32-bit") && *global_work_size > UINT32_MAX) return CL_INVALID_GLOBAL_WORK_SIZE;
    const double start = milliseconds();
    const cl_int code = REAL(clEnqueueNDRangeKernel)(
        command_queue, kernel, work_dim, global_work_offset, global_work_size, local_work_size,
        num_events_in_wait_list, event_wait_list, event);
    if (!setting("watchdog=")) return code;
    clFinish(command_queue);
    was_reset |= milliseconds() - start > (double)number("watchdog=", 0);
    return code;
}

/* After the watchdog has reset the device, every command has failed. */
cl_int clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size,
                      void *param_value, size_t *param_value_size_ret)
{
    if (was_reset && param_name == CL_EVENT_COMMAND_EXECUTION_STATUS)
        return GIVE(cl_int, CL_OUT_OF_RESOURCES);
    return REAL(clGetEventInfo)(event, param_name, param_value_size, param_value,
                                param_value_size_ret);
}
