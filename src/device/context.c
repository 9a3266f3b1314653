/* A device's context, buffers and transfers. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "device/opencl.h"

enum { HUGE_PAGE = 2 << 20, MAX_FILLED = 256 << 20, MAX_FILLED_SLOWLY = 256 << 10 };

bool device_check(const device_context *device, cl_int code, const char *doing, gridstep_error *err)
{
    if (code == CL_SUCCESS) return true;
    const bool is_memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                           code == CL_OUT_OF_HOST_MEMORY || code == CL_INVALID_BUFFER_SIZE;
    return base_fail(err, is_memory ? GRIDSTEP_NO_MEMORY : GRIDSTEP_DEVICE,
                     "%s failed to %s: %sOpenCL error %d", device->entry.profile.about.name, doing,
                     is_memory ? "out of memory, " : "", code);
}

/* OpenCL's embedded profile may lack what all of our kernels need. */
static bool has_basics(const device_context *device, gridstep_error *err)
{
    cl_device_id id = device->entry.id;
    char profile[64] = "", extensions[1 << 14] = "";
    cl_device_fp_config single = 0;
    clGetDeviceInfo(id, CL_DEVICE_PROFILE, sizeof profile, profile, NULL);
    if (strcmp(profile, "EMBEDDED_PROFILE") != 0) return true;
    clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
    clGetDeviceInfo(id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof single, &single, NULL);
    const char *lacked = !strstr(extensions, "cles_khr_int64") ? "64-bit integers"
                         : !(single & CL_FP_ROUND_TO_NEAREST)  ? "rounding to nearest"
                         : !(single & CL_FP_INF_NAN)           ? "infinity or NaN"
                                                               : NULL;
    return !lacked ||
           base_fail(err, GRIDSTEP_DEVICE, "%s has no %s: use another of `gridstep devices`",
                     device->entry.profile.about.name, lacked);
}

static bool start(device_context *device, gridstep_error *err)
{
    /* A CPU driver reports the machine's memory even where this process may use less. */
    gridstep_device *about = &device->entry.profile.about;
    const uint64_t limit = strcmp(about->kind, "cpu") == 0 ? base_memory_limit() : UINT64_MAX;
    about->memory = BASE_MIN(about->memory, limit);

    cl_int code;
    device->context = clCreateContext(NULL, 1, &device->entry.id, NULL, NULL, &code);
    const cl_command_queue_properties timed = device->profiler ? CL_QUEUE_PROFILING_ENABLE : 0;
    if (code == CL_SUCCESS)
        device->queue = clCreateCommandQueue(device->context, device->entry.id, timed, &code);
    return device_check(device, code, "start", err);
}

bool device_open(const char *choice, base_logger logger, gridstep_profiler *profiler,
                 device_context **out, gridstep_error *err)
{
    device_context *device = calloc(1, sizeof *device);
    if (!device) return base_out_of_memory(err);
    device->profiler = profiler;
    device->logger = logger;
    if (!device_choose(choice, logger, &device->entry, err) || !has_basics(device, err) ||
        !start(device, err) || !device_self_test(device, err)) {
        device_close(device);
        return false;
    }
    *out = device;
    return true;
}

bool device_open_sibling(const device_context *device, device_context **out, gridstep_error *err)
{
    device_context *sibling = malloc(sizeof *sibling);
    if (!sibling) return base_out_of_memory(err);
    cl_int code;
    *sibling = (device_context){device->entry, .context = device->context};
    clRetainContext(device->context);
    sibling->queue = clCreateCommandQueue(device->context, device->entry.id, 0, &code);
    if (code == CL_SUCCESS)
        *out = sibling;
    else
        device_close(sibling);
    return device_check(device, code, "start", err);
}

void device_close(device_context *device)
{
    if (!device) return;
    device_drop_ahead(device);
    if (device->queue) {
        device_drain(device); /* or a driver's threads may still be at work during exit */
        device_profiler_drain(device->profiler);
        device_store_programs(device);
        for (size_t i = 0; i < DEVICE_MAX_RECENT; i++) device_program_free(device->recent[i]);
        clReleaseCommandQueue(device->queue);
    }
    if (device->context) clReleaseContext(device->context);
    free(device);
}

const device_profile *device_describe(const device_context *device)
{
    return &device->entry.profile;
}

static void CL_CALLBACK free_pages(cl_mem handle, void *pages)
{
    (void)handle;
    free(pages);
}

/* Each row of a tile lies on a different small page, and a CPU's TLB holds too few of those. */
static cl_mem create_in_huge_pages(cl_context context, uint64_t bytes, cl_int *code)
{
    void *pages;
    *code = CL_OUT_OF_HOST_MEMORY;
    if (bytes > SIZE_MAX || posix_memalign(&pages, HUGE_PAGE, bytes)) return NULL;
    madvise(pages, bytes, MADV_HUGEPAGE);
    cl_mem handle =
        clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, pages, code);
    if (handle) *code = clSetMemObjectDestructorCallback(handle, free_pages, pages);
    if (*code == CL_SUCCESS) return handle;
    if (handle) clReleaseMemObject(handle);
    free(pages);
    return NULL;
}

bool device_allocate(device_context *device, uint64_t bytes, device_buffer *buffer,
                     gridstep_error *err)
{
    /* Without this flag PoCL allocates at first use, and aborts the process if it cannot. */
    const cl_mem_flags eager = device->entry.profile.is_cpu ? CL_MEM_ALLOC_HOST_PTR : 0;
    cl_int code;
    cl_mem handle =
        eager && bytes / HUGE_PAGE >= 2
            ? create_in_huge_pages(device->context, bytes, &code)
            : clCreateBuffer(device->context, CL_MEM_READ_WRITE | eager, bytes, NULL, &code);
    *buffer = code == CL_SUCCESS ? (device_buffer){handle, bytes} : (device_buffer){0};
    return device_check(device, code, base_strf("allocate %s", base_bytes((double)bytes).text).text,
                        err);
}

void device_release(device_buffer *buffer)
{
    if (buffer->handle) clReleaseMemObject(buffer->handle);
    *buffer = (device_buffer){0};
}

bool device_pin(device_context *device, size_t bytes, device_pinned *pinned, gridstep_error *err)
{
    cl_int code;
    *pinned = (device_pinned){
        .handle = clCreateBuffer(device->context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &code)};
    const base_str doing = base_strf("pin %s", base_bytes((double)bytes).text);
    if (!device_check(device, code, doing.text, err) || !device_is_usable(device, err))
        return false;
    device_command map = {.work = DEVICE_TRANSFER, .name = "pin memory"};
    pinned->bytes =
        clEnqueueMapBuffer(device->queue, pinned->handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           bytes, 0, NULL, &map.event, &code);
    return device_track_blocking(device, code, map, err);
}

void device_unpin(device_context *device, device_pinned pinned)
{
    device_unmap(device, (device_mapping){{.handle = pinned.handle}, pinned.bytes});
    if (pinned.handle) clReleaseMemObject(pinned.handle);
}

bool device_map(device_context *device, device_buffer buffer, device_mapping *mapping,
                gridstep_error *err)
{
    *mapping = (device_mapping){.buffer = buffer};
    if (!buffer.handle) return true;
    if (!device_is_usable(device, err)) return false;
    cl_int code;
    device_command map = {.work = DEVICE_TRANSFER, .name = "map a buffer"};
    mapping->bytes = clEnqueueMapBuffer(device->queue, buffer.handle, CL_TRUE, CL_MAP_READ, 0,
                                        buffer.bytes, 0, NULL, &map.event, &code);
    return device_track_blocking(device, code, map, err);
}

/* No result depends on this command, so it alone has no event. */
void device_unmap(device_context *device, device_mapping mapping)
{
    if (mapping.bytes)
        clEnqueueUnmapMemObject(device->queue, mapping.buffer.handle, mapping.bytes, 0, NULL, NULL);
}

bool device_write(device_context *device, device_buffer to, uint64_t offset, const void *from,
                  size_t bytes, gridstep_error *err)
{
    if (!device_is_usable(device, err)) return false;
    device_command write = {.work = DEVICE_TRANSFER, .name = "receive cells"};
    const cl_int code = clEnqueueWriteBuffer(device->queue, to.handle, CL_TRUE, offset, bytes, from,
                                             0, NULL, &write.event);
    return device_track_blocking(device, code, write, err);
}

static bool enqueue_read(device_context *device, device_buffer from, cl_bool waits, uint64_t offset,
                         void *to, size_t bytes, gridstep_error *err)
{
    if (!device_is_usable(device, err)) return false;
    device_command read = {.work = DEVICE_TRANSFER, .name = "return a result"};
    const cl_int code = clEnqueueReadBuffer(device->queue, from.handle, waits, offset, bytes, to, 0,
                                            NULL, &read.event);
    return (waits ? device_track_blocking : device_track)(device, code, read, err);
}

bool device_read(device_context *device, device_buffer from, uint64_t offset, void *to,
                 size_t bytes, gridstep_error *err)
{
    return enqueue_read(device, from, CL_TRUE, offset, to, bytes, err);
}

bool device_move_rows(device_context *device, device_buffer buffer, device_rows rows, void *host,
                      bool is_write, gridstep_error *err)
{
    if (!device_is_usable(device, err)) return false;
    device_command move = {.work = DEVICE_TRANSFER,
                           .name = is_write ? "receive cells" : "return a result"};
    const size_t origin[] = {rows.offset, 0, 0}, zero[3] = {0};
    const size_t region[] = {rows.bytes, rows.count, 1};
    const cl_int code =
        is_write ? clEnqueueWriteBufferRect(device->queue, buffer.handle, CL_TRUE, origin, zero,
                                            region, rows.pitch, 0, 0, 0, host, 0, NULL, &move.event)
                 : clEnqueueReadBufferRect(device->queue, buffer.handle, CL_TRUE, origin, zero,
                                           region, rows.pitch, 0, 0, 0, host, 0, NULL, &move.event);
    return device_track_blocking(device, code, move, err);
}

bool device_read_later(device_context *device, device_buffer from, void *to, size_t bytes,
                       gridstep_error *err)
{
    return enqueue_read(device, from, CL_FALSE, 0, to, bytes, err);
}

bool device_copy(device_context *device, device_buffer from, uint64_t from_offset, device_buffer to,
                 uint64_t to_offset, size_t bytes, gridstep_error *err)
{
    if (!device_is_usable(device, err)) return false;
    device_command copy = {.work = DEVICE_COPY, .name = "copy cells"};
    const cl_int code = clEnqueueCopyBuffer(device->queue, from.handle, to.handle, from_offset,
                                            to_offset, bytes, 0, NULL, &copy.event);
    return device_track(device, code, copy, err);
}

/* NVIDIA's driver cannot fill a large buffer. Given 8 GiB, or less with a wider pattern, it does
 * not return, and given a large offset it writes elsewhere. So only the start is filled, and then
 * copied. Intel's CPU runtime fills at a sixth of the speed of a copy, so there the start is short.
 */
bool device_clear(device_context *device, device_buffer buffer, uint64_t bytes, gridstep_error *err)
{
    if (!device_is_usable(device, err)) return false;
    const uint32_t zero = 0;
    const bool fills_slowly = device->entry.profile.spir_vector_bits;
    const uint64_t piece = BASE_MIN(bytes, fills_slowly ? MAX_FILLED_SLOWLY : MAX_FILLED);
    device_command fill = {.work = DEVICE_COPY, .name = "clear a buffer"};
    const cl_int code = clEnqueueFillBuffer(device->queue, buffer.handle, &zero, sizeof zero, 0,
                                            piece, 0, NULL, &fill.event);
    bool ok = device_track(device, code, fill, err);
    for (uint64_t at = piece, count; ok && at < bytes; at += count) {
        count = BASE_MIN(BASE_MIN(bytes - at, at), MAX_FILLED);
        ok = device_copy(device, buffer, 0, buffer, at, count, err);
    }
    return ok;
}
