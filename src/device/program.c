/* Builds programs, and keeps them in the disk cache. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/cache.h"
#include "base/clock.h"
#include "base/text.h"
#include "device/opencl.h"

static base_str build_options(const device_context *device, const char *source)
{
    const device_profile *profile = &device->entry.profile;
    /* Oclgrind cannot run some of the instructions that its optimiser and inliner make. */
    if (strcmp(profile->about.platform, "Oclgrind") == 0)
        return base_strf("-cl-std=CL1.2 -w -cl-opt-disable -DINLINE=static");
    const int major = strstr(source, "#define SUBGROUPS 1") ? profile->subgroup_language : 1;
    static const char cap[] = "#define MAX_REGISTERS "; /* three digits follow; only for PTX */
    const char *capped = strstr(source, cap);
    const base_str bits = base_strf(" -DSPIR_VECTOR_BITS=%u", profile->spir_vector_bits);
    return base_strf("-cl-std=CL%d.%d -w%s%s%s%s%.3s", major, major == 1 ? 2 : 0,
                     profile->fma_missigns_zero ? " -DMENDS_FMA" : "",
                     profile->spir_vector_bits  ? bits.text
                     : profile->has_late_avx512 ? " -DLATE_AVX512"
                                                : "",
                     profile->divides_float32_exactly ? " -cl-fp32-correctly-rounded-divide-sqrt"
                                                      : "",
                     capped ? " -cl-nv-maxrregcount=" : "", capped ? capped + strlen(cap) : "");
}

static void store(const device_program *built)
{
    cl_program program = built->handle;
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size ? malloc(size) : NULL;
    if (binary && !clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
        base_cache_put(built->key, binary, size);
    free(binary);
}

/* PoCL makes a kernel's machine code at its first launch, and all the kernels' when it is asked for
 * a binary. Most kernels that do not step are not needed before the first step, so their programs
 * are stored last. With a profiler they are stored at once, to keep all of a build's time in one
 * place. */
static void store_now_or_later(device_program *program)
{
    device_context *device = program->device;
    char names[1024] = "";
    if (device->entry.profile.is_cpu && !device->profiler &&
        device->unstored_count < DEVICE_MAX_UNSTORED &&
        !clGetProgramInfo(program->handle, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL) &&
        !strstr(names, DEVICE_STEPPING_PREFIX)) {
        program->extra_refs++;
        device->unstored[device->unstored_count++] = program;
    } else {
        store(program);
    }
}

void device_store_programs(device_context *device)
{
    while (device->unstored_count) {
        device_program *program = device->unstored[--device->unstored_count];
        store(program);
        device_program_free(program);
    }
}

static device_program *find_recent(const device_context *device, const char *key)
{
    for (size_t i = 0; i < DEVICE_MAX_RECENT && device->recent[i]; i++)
        if (strcmp(device->recent[i]->key, key) == 0) return device->recent[i];
    return NULL;
}

/* Puts it first, and drops the oldest if there is no room. */
static void keep_recent(device_program *program)
{
    device_program **recent = program->device->recent, *moved = program;
    program->extra_refs++;
    for (size_t i = 0; moved && i < DEVICE_MAX_RECENT; i++) {
        device_program *const older = recent[i];
        recent[i] = moved;
        moved = older;
        if (older == program) break;
    }
    device_program_free(moved);
}

static bool fail_with_log(const device_program *program, gridstep_error *err)
{
    const device_entry *entry = &program->device->entry;
    size_t size = 0;
    clGetProgramBuildInfo(program->handle, entry->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (!log) return base_out_of_memory(err);
    clGetProgramBuildInfo(program->handle, entry->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    base_set_error(err, GRIDSTEP_DEVICE, "%s failed to build the kernels:\n%s",
                   entry->profile.about.name, log);
    free(log);
    return false;
}

/* A build, which may run beside the device's own thread. */
typedef struct device_build_task {
    const device_context *device;
    char *key; /* it ends with the source */
    const char *source;
    cl_program handle;
    cl_int code;
    bool is_cached, is_running;
    pthread_t thread;
} build_task;

static build_task build_task_for(const device_context *device, const char *source)
{
    const gridstep_device *about = &device->entry.profile.about;
    char *key = base_format("program\n%s\n%s\n%s\n%s\n%s", about->platform, about->name,
                            about->driver, build_options(device, source).text, source);
    return (build_task){device, key, key ? key + strlen(key) - strlen(source) : NULL};
}

static void create_from_source(build_task *e)
{
    e->is_cached = false;
    e->handle = clCreateProgramWithSource(e->device->context, 1, &e->source, NULL, &e->code);
}

/* While another process builds the same program in PoCL's own cache, PoCL may give a binary that
 * lacks the bitcode. It would abort every process that loaded it. */
static bool lacks_bitcode(const unsigned char *binary, size_t size)
{
    static const char magic[] = "poclbin", name[] = "program.bc";
    return size >= sizeof magic && memcmp(binary, magic, sizeof magic) == 0 &&
           !memmem(binary, size, name, strlen(name));
}

static void create(build_task *e)
{
    size_t size;
    unsigned char *binary = base_cache_get(e->key, &size);
    if (binary && !lacks_bitcode(binary, size))
        e->handle = clCreateProgramWithBinary(e->device->context, 1, &e->device->entry.id, &size,
                                              &(const unsigned char *){binary}, NULL, NULL);
    free(binary);
    e->is_cached = true;
    if (!e->handle) create_from_source(e);
}

static void *compile(void *context)
{
    build_task *e = context;
    const base_str options = build_options(e->device, e->source);
    if (e->code == CL_SUCCESS)
        e->code = clBuildProgram(e->handle, 1, &e->device->entry.id, options.text, NULL, NULL);
    return NULL;
}

void device_build_ahead(device_context *device, const char *source)
{
    build_task *e = device->ahead ? NULL : malloc(sizeof *e);
    if (!e) return;
    *e = build_task_for(device, source);
    if (!e->key || find_recent(device, e->key)) {
        free(e->key);
        free(e);
        return;
    }
    create(e);
    e->is_running = pthread_create(&e->thread, NULL, compile, e) == 0;
    if (!e->is_running) compile(e);
    device->ahead = e;
}

static void join(build_task *e)
{
    if (e->is_running) pthread_join(e->thread, NULL);
    e->is_running = false;
}

static build_task await_ahead(device_context *device)
{
    join(device->ahead);
    const build_task done = *device->ahead;
    free(device->ahead);
    device->ahead = NULL;
    return done;
}

void device_drop_ahead(device_context *device)
{
    if (!device->ahead) return;
    const build_task done = await_ahead(device);
    /* The next such run will build it ahead too, and should not have to compile it. */
    if (!done.is_cached && done.code == CL_SUCCESS)
        store(&(device_program){.handle = done.handle, .key = done.key});
    if (done.handle) clReleaseProgram(done.handle);
    free(done.key);
}

static void run_build(device_context *device, build_task *e)
{
    if (device->ahead && strcmp(device->ahead->key, e->key) == 0) {
        free(e->key);
        *e = await_ahead(device);
    } else {
        /* PoCL compiles one program at a time, and other drivers have not been tried. */
        if (device->ahead && !device->entry.profile.is_nvidia) join(device->ahead);
        create(e);
        compile(e);
    }
    if (!e->is_cached || e->code == CL_SUCCESS) return;
    clReleaseProgram(e->handle);
    create_from_source(e);
    compile(e);
}

bool device_build_as_written(device_context *device, const char *source, device_program **out,
                             gridstep_error *err)
{
    build_task e = build_task_for(device, source);
    *out = e.key ? find_recent(device, e.key) : NULL;
    if (*out) {
        (*out)->extra_refs++;
        keep_recent(*out);
    }
    device_program *program = e.key && !*out ? calloc(1, sizeof *program) : NULL;
    if (!program) {
        free(e.key);
        return *out || base_out_of_memory(err);
    }
    device_profiler_drain(device->profiler); /* or some time might be counted twice */
    const double start = base_now();
    run_build(device, &e);
    *program = (device_program){device, e.handle, e.key};
    const bool ok = e.code == CL_BUILD_PROGRAM_FAILURE
                        ? fail_with_log(program, err)
                        : device_check(device, e.code, "build the kernels", err);
    if (ok && !e.is_cached) store_now_or_later(program);
    device_profiler_add_build(device->profiler, base_now() - start, e.is_cached);
    if (ok)
        keep_recent(program);
    else
        device_program_free(program);
    *out = ok ? program : NULL;
    return ok;
}

void device_program_free(device_program *program)
{
    if (!program || program->extra_refs-- > 0) return;
    for (size_t i = 0; i < program->kernel_count; i++) clReleaseKernel(program->kernels[i].handle);
    if (program->handle) clReleaseProgram(program->handle);
    free(program->key);
    free(program);
}

cl_kernel device_find_kernel(device_program *program, const char *name, cl_int *code)
{
    for (size_t i = 0; i < program->kernel_count; i++)
        if (strcmp(program->kernels[i].name, name) == 0) return program->kernels[i].handle;
    *code = CL_OUT_OF_RESOURCES;
    if (program->kernel_count == DEVICE_MAX_KERNELS) return NULL;
    cl_kernel kernel = clCreateKernel(program->handle, name, code);
    if (kernel) program->kernels[program->kernel_count++] = (device_kernel){kernel, name};
    return kernel;
}
