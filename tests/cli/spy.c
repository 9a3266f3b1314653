/* Preloaded in front of OpenCL, to see what gridstep really asks of a driver.
 *   SPY_LOG=FILE   gets a letter for each call: a(dvance), k (any other kernel), f(inish),
 *                  w(ait for an event), r(ead), s (a program made from source),
 *                  z or Z (a fill, with a pattern of up to four bytes or of more)
 *   SPY_MADE=FILE  gets a letter for each thing made: b(uffer), q(ueue), p(rofiling queue)
 *   SPY_KERNELS=FILE  gets the name of each kernel launched, a line each
 *   SPY_READS=FILE gets the bytes of each read, a line each
 *   SPY_START=FILE gets the monotonic clock's seconds once the first `advance` has ended
 *   SPY_DROP=N     silently drops the Nth `advance`, which makes a wrong result
 *   SPY_FAIL=N     fails the Nth `advance`
 *   SPY_LARGEST=N  refuses buffers of more than N bytes */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

static void note_in(const char *variable, char letter)
{
    const char *path = getenv(variable);
    FILE *log = path ? fopen(path, "a") : NULL;
    if (!log) return;
    fputc(letter, log);
    fclose(log);
}

static void note(char letter)
{
    note_in("SPY_LOG", letter);
}

static int is_chosen(const char *variable, long count)
{
    const char *text = getenv(variable);
    return text && strtol(text, NULL, 10) == count;
}

static void note_start(cl_command_queue queue)
{
    const char *path = getenv("SPY_START");
    FILE *log = path ? fopen(path, "w") : NULL;
    if (!log) return;
    struct timespec now;
    REAL(clFinish)(queue);
    clock_gettime(CLOCK_MONOTONIC, &now);
    fprintf(log, "%f\n", (double)now.tv_sec + 1e-9 * (double)now.tv_nsec);
    fclose(log);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    static long advances;
    char name[64] = "";
    REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    const int is_advance = strncmp(name, "advance", strlen("advance")) == 0;
    note(is_advance ? 'a' : 'k');
    for (const char *letter = name; *letter; letter++) note_in("SPY_KERNELS", *letter);
    note_in("SPY_KERNELS", '\n');
    advances += is_advance;
    if (is_advance && is_chosen("SPY_DROP", advances))
        return REAL(clEnqueueMarkerWithWaitList)(command_queue, 0, NULL, event);
    if (is_advance && is_chosen("SPY_FAIL", advances)) return CL_OUT_OF_RESOURCES;
    const cl_int code = REAL(clEnqueueNDRangeKernel)(
        command_queue, kernel, work_dim, global_work_offset, global_work_size, local_work_size,
        num_events_in_wait_list, event_wait_list, event);
    if (is_advance && advances == 1) note_start(command_queue);
    return code;
}

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event)
{
    note(pattern_size > 4 ? 'Z' : 'z');
    return REAL(clEnqueueFillBuffer)(command_queue, buffer, pattern, pattern_size, offset, size,
                                     num_events_in_wait_list, event_wait_list, event);
}

cl_int clFinish(cl_command_queue command_queue)
{
    note('f');
    return REAL(clFinish)(command_queue);
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list)
{
    note('w');
    return REAL(clWaitForEvents)(num_events, event_list);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event)
{
    note('r');
    char line[32];
    snprintf(line, sizeof line, "%zu\n", size);
    for (const char *letter = line; *letter; letter++) note_in("SPY_READS", *letter);
    return REAL(clEnqueueReadBuffer)(command_queue, buffer, blocking_read, offset, size, ptr,
                                     num_events_in_wait_list, event_wait_list, event);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    note('s');
    return REAL(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret)
{
    note_in("SPY_MADE", 'b');
    const char *largest = getenv("SPY_LARGEST");
    if (!largest || size <= strtoull(largest, NULL, 10))
        return REAL(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
    *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret)
{
    note_in("SPY_MADE", properties & CL_QUEUE_PROFILING_ENABLE ? 'p' : 'q');
    return REAL(clCreateCommandQueue)(context, device, properties, errcode_ret);
}
