/* device: the only code that calls OpenCL. It finds devices, and gives buffers, programs and one
 * in-order queue. Depends on core. All state is in a device_context, for one thread at a time.
 *
 * A command may fail after it was enqueued. Every call that waits for the device checks all the
 * commands that it waited for, so no result of a failed one reaches a caller. From then on each
 * command on that queue fails with GRIDSTEP_DEVICE. */
#ifndef DEVICE_H
#define DEVICE_H

#include "base/error.h"
#include "core/device_profile.h"

typedef struct device_context device_context;
typedef struct device_program device_program;

/* The same as "auto", unless there is a CPU device. */
#define DEVICE_CPU_FIRST "cpu-first"

/* `choice` is DEVICE_CPU_FIRST, "auto", "gpu", "cpu", an index, or part of a name. `profiler` may
 * be NULL. */
bool device_open(const char *choice, base_logger logger, gridstep_profiler *profiler,
                 device_context **out, gridstep_error *err);
/* Another queue, which can use the same buffers from another thread. It has no profiler. */
bool device_open_sibling(const device_context *device, device_context **out, gridstep_error *err);
/* If a choice matches several identical devices, returns the index of number `turn`, counting round
 * them. Otherwise returns -1. */
int device_in_turn(const char *choice, int turn);
void device_close(device_context *device);
const device_profile *device_describe(const device_context *device);

/* ---- Buffers ---- */

/* {0} is no buffer. */
typedef struct {
    void *handle;
    uint64_t bytes;
} device_buffer;

/* On failure *buffer is {0}. */
bool device_allocate(device_context *device, uint64_t bytes, device_buffer *buffer,
                     gridstep_error *err);
void device_release(device_buffer *buffer);

/* Host memory that a GPU copies to and from at full speed. {0} is none. */
typedef struct {
    void *bytes, *handle;
} device_pinned;

/* Unpin it even if this fails. */
bool device_pin(device_context *device, size_t bytes, device_pinned *pinned, gridstep_error *err);
void device_unpin(device_context *device, device_pinned pinned);

/* A whole buffer as the host sees it. {0} is none. */
typedef struct {
    device_buffer buffer;
    void *bytes;
} device_mapping;

/* Waits for the queue, and lets the host read a buffer, which may be none. A CPU copies nothing for
 * this. Unmap it before the next command, even if this fails. */
bool device_map(device_context *device, device_buffer buffer, device_mapping *mapping,
                gridstep_error *err);
void device_unmap(device_context *device, device_mapping mapping);

/* These two wait for the queue, and for their own copy. */
bool device_write(device_context *device, device_buffer to, uint64_t offset, const void *from,
                  size_t bytes, gridstep_error *err);
bool device_read(device_context *device, device_buffer from, uint64_t offset, void *to,
                 size_t bytes, gridstep_error *err);

/* Runs of bytes in a buffer, which start `pitch` apart. */
typedef struct {
    uint64_t offset, bytes, count, pitch;
} device_rows;

/* As those two, for rows that the host holds with no gaps. */
bool device_move_rows(device_context *device, device_buffer buffer, device_rows rows, void *host,
                      bool is_write, gridstep_error *err);

/* Only enqueues the copy. `to` is filled once the next marked launch is known to have finished. */
bool device_read_later(device_context *device, device_buffer from, void *to, size_t bytes,
                       gridstep_error *err);

/* Enqueues a copy from one buffer to another. */
bool device_copy(device_context *device, device_buffer from, uint64_t from_offset, device_buffer to,
                 uint64_t to_offset, size_t bytes, gridstep_error *err);

/* Enqueues zeroing the first `bytes` of a buffer, a multiple of 4. */
bool device_clear(device_context *device, device_buffer buffer, uint64_t bytes,
                  gridstep_error *err);

/* ---- Programs ---- */

/* Builds a program, unless the context or the disk cache has it.
 *
 * Its kernels may turn out not to allow the work-group size GROUP that its source defines. Those
 * that do not step work with any, so they are built again, and launched, with a smaller one. For
 * those that step, this fails, and lowers the device's limit on groups. */
bool device_build(device_context *device, const char *source, device_program **out,
                  gridstep_error *err);

/* Call it after a failure. If the cause was a build that lowered that limit, it clears *err and
 * returns true. */
bool device_plan_again(device_context *device, gridstep_error *err);

/* That limit, which starts as SIZE_MAX, and a copy of a profile that keeps to it. */
size_t device_group_limit(const device_context *device);
device_profile device_within_limits(const device_context *device, const device_profile *profile);

/* Starts building on another thread, for a later device_build of the same source. It is only a
 * hint, and does nothing while another such build is waiting to be used. */
void device_build_ahead(device_context *device, const char *source);

void device_program_free(device_program *program);

/* ---- Verdicts ---- */

/* What a comparison with the reference found. Only right and wrong outlast this context, since the
 * cause of a failure may pass. */
typedef enum {
    DEVICE_UNCHECKED,
    DEVICE_RIGHT,
    DEVICE_WRONG,
    DEVICE_FAILED,      /* to build or run */
    DEVICE_UNCHECKABLE, /* no comparison could be made */
} device_verdict;

typedef struct {
    const char *name; /* of a kernel, to show the user */
    uint64_t variant; /* a hash of what it was made for */
} device_subject;

/* A context warns once of each that is wrong or has failed. `cause` is a failure's message. */
device_verdict device_verdict_on(device_context *device, device_subject subject);
void device_keep_verdict(device_context *device, device_subject subject, device_verdict verdict,
                         const char *cause);

/* ---- The queue ---- */

typedef struct {
    const void *value; /* NULL ends a list */
    size_t size;
} device_argument;

#define DEVICE_BUFFER(buffer) ((device_argument){&(buffer).handle, sizeof(void *)})
#define DEVICE_U32(value) ((device_argument){&(uint32_t){(uint32_t)(value)}, sizeof(uint32_t)})
#define DEVICE_U64(value) ((device_argument){&(uint64_t){(uint64_t)(value)}, sizeof(uint64_t)})
#define DEVICE_ARGUMENTS(...) ((const device_argument[]){__VA_ARGS__, {0}})

typedef struct {
    size_t groups, group_size;
    size_t members; /* repeats the groups along a second dimension; 0 counts as 1 */
} device_range;

/* Enqueues a kernel and returns at once. With `marked`, it then waits for the marked launch before
 * this one, which bounds the work that is pending without ever letting the queue run dry.
 * `kernel_name` must outlive the device. */
bool device_launch(device_program *program, const char *kernel_name, device_range range,
                   const device_argument *arguments, bool marked, gridstep_error *err);

/* Calls clFinish, and checks every pending command. */
bool device_finish(device_context *device, gridstep_error *err);

#endif
