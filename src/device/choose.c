/* Lists the devices and picks one. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/numbers.h"
#include "base/text.h"
#include "device/opencl.h"

enum { MAX_DEVICES = 256, NVIDIA_VENDOR_ID = 0x10de };

typedef struct {
    device_entry entries[MAX_DEVICES];
    size_t count;
    device_platforms platforms;
    const char *nvidia_problem; /* or NULL */
} device_list;

#define QUERY(id, what, into) clGetDeviceInfo(id, what, sizeof(into), &(into), NULL)

static void describe_arithmetic(cl_device_id id, device_profile *profile)
{
    cl_device_fp_config single = 0, twice = 0;
    QUERY(id, CL_DEVICE_SINGLE_FP_CONFIG, single);
    QUERY(id, CL_DEVICE_DOUBLE_FP_CONFIG, twice);
    profile->has_float64 = twice != 0;
    profile->has_subnormal_float32 = single & CL_FP_DENORM;
    profile->divides_float32_exactly = single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
}

/* Every Intel device can make subgroups of 16. Most others have 32 or 64, and the kernels cope with
 * those that do not. */
static void describe_subgroups(cl_device_id id, device_profile *profile)
{
    char extensions[1 << 14] = "", version[256] = "";
    QUERY(id, CL_DEVICE_EXTENSIONS, extensions);
    QUERY(id, CL_DEVICE_VERSION, version);
    profile->subgroup_language = 1;
    if (strstr(extensions, "cl_intel_subgroups")) {
        profile->subgroup_lanes = 16;
    } else if (strstr(extensions, "cl_khr_subgroup_shuffle") &&
               !base_starts_with(version, "OpenCL 1.")) {
        profile->subgroup_lanes = 32;
        profile->subgroup_language = base_starts_with(version, "OpenCL 2.") ? 2 : 3;
    }
}

/* Our groups lie along the first dimension, which has a limit of its own. With 32-bit addresses,
 * the distance between two places in a buffer must fit in 31 bits. */
static void describe_limits(cl_device_id id, device_profile *profile)
{
    gridstep_device *about = &profile->about;
    size_t item_sizes[16] = {SIZE_MAX};
    cl_uint address_bits = 64;
    QUERY(id, CL_DEVICE_GLOBAL_MEM_SIZE, about->memory);
    QUERY(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, about->largest_buffer);
    QUERY(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, profile->largest_group);
    QUERY(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, item_sizes);
    QUERY(id, CL_DEVICE_LOCAL_MEM_SIZE, profile->local_memory);
    QUERY(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, profile->constant_memory);
    QUERY(id, CL_DEVICE_ADDRESS_BITS, address_bits);
    profile->largest_group = BASE_MIN(profile->largest_group, item_sizes[0]);
    profile->largest_launch = address_bits < 64 ? UINT32_MAX : SIZE_MAX;
    if (address_bits >= 64) return;
    about->memory = BASE_MIN(about->memory, UINT32_MAX);
    about->largest_buffer = BASE_MIN(about->largest_buffer, INT32_MAX);
}

/* Whether the differential tests have passed on such a device; docs/reference/drivers.md has the
 * list. */
static bool is_tested(const device_profile *profile, cl_uint capability)
{
    const gridstep_device *about = &profile->about;
    if (profile->is_nvidia) return capability == 9 && base_starts_with(about->driver, "580.");
    if (strcmp(about->platform, "Oclgrind") == 0) return true;
#ifdef __x86_64__
    if (profile->is_cpu && strcmp(about->platform, "Portable Computing Language") == 0)
        return base_starts_with(about->driver, "3.1") || base_starts_with(about->driver, "7.1");
#endif
    return profile->spir_vector_bits && base_starts_with(about->driver, "2026.");
}

#ifdef __x86_64__
/* Intel's CPU runtime aborts on an instruction that its target lacks, and the variable changes that
 * target but not what the device reports. */
static uint32_t intel_vector_bits(cl_device_id id, const device_profile *profile)
{
    cl_uint floats = 0;
    QUERY(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, floats);
    return profile->has_avx512 && floats == 16 && !getenv("CL_CONFIG_CPU_TARGET_ARCH") ? 512 : 128;
}
#endif

/* False for a device that cannot run our kernels at all. */
static bool describe(cl_device_id id, device_profile *profile)
{
    gridstep_device *about = &profile->about;
    cl_device_type type = 0;
    cl_uint units = 0, vendor = 0, capability = 0;
    cl_bool available = CL_FALSE, compiles = CL_FALSE, little_endian = CL_FALSE;
    QUERY(id, CL_DEVICE_TYPE, type);
    QUERY(id, CL_DEVICE_AVAILABLE, available);
    QUERY(id, CL_DEVICE_COMPILER_AVAILABLE, compiles);
    QUERY(id, CL_DEVICE_ENDIAN_LITTLE, little_endian);
    QUERY(id, CL_DEVICE_VENDOR_ID, vendor);
    QUERY(id, CL_DEVICE_MAX_COMPUTE_UNITS, units);
    QUERY(id, CL_DEVICE_NAME, about->name);
    QUERY(id, CL_DRIVER_VERSION, about->driver);
    describe_limits(id, profile);
    describe_arithmetic(id, profile);
    describe_subgroups(id, profile);
    about->compute_units = BASE_MAX(units, 1);
    about->kind = type & CL_DEVICE_TYPE_CPU ? "cpu" : type & CL_DEVICE_TYPE_GPU ? "gpu" : "other";
    /* Mesa's llvmpipe imitates a GPU, and runs a GPU's kernels twice as fast as a CPU's. */
    if (base_starts_with(about->name, "llvmpipe")) type = CL_DEVICE_TYPE_ACCELERATOR;
    profile->is_cpu = type & CL_DEVICE_TYPE_CPU;
    profile->is_gpu = !profile->is_cpu && type & CL_DEVICE_TYPE_GPU;

    /* lop3 came with compute capability 5. Other drivers for the same cards do not take PTX. */
    const bool is_nvidias = vendor == NVIDIA_VENDOR_ID && strstr(about->platform, "NVIDIA");
    if (is_nvidias) QUERY(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, capability);
    profile->has_ptx = profile->allows_larger_buffers = capability >= 5;
    profile->has_redux = capability >= 8;
    profile->is_nvidia = is_nvidias;
#ifdef __x86_64__ /* PoCL reports the vectors of the machine that it was built on */
    profile->has_avx512 = type == CL_DEVICE_TYPE_CPU && __builtin_cpu_supports("avx512vl");
    profile->has_late_avx512 = profile->has_avx512 && __builtin_cpu_supports("avx512vbmi2") &&
                               __builtin_cpu_supports("avx512vpopcntdq");
    profile->has_slow_subnormals = type == CL_DEVICE_TYPE_CPU && __builtin_cpu_is("intel");
    if (type == CL_DEVICE_TYPE_CPU && strcmp(about->platform, "Intel(R) OpenCL") == 0)
        profile->spir_vector_bits = intel_vector_bits(id, profile);
#endif
    const char *slow = getenv("GRIDSTEP_SLOW_SUBNORMALS");
    if (slow && *slow) profile->has_slow_subnormals = type == CL_DEVICE_TYPE_CPU && *slow != '0';
    profile->is_tested = is_tested(profile, capability);
    /* It does not say so, but it takes the option for exact division and obeys it. */
    profile->divides_float32_exactly |= profile->is_tested && profile->spir_vector_bits;
    device_profile_fit(profile);
    const char *portable = getenv("GRIDSTEP_PORTABLE");
    if (portable && *portable && *portable != '0') device_profile_make_portable(profile);
    return available && compiles && little_endian;
}

static bool has_id(const device_list *list, cl_device_id id)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->entries[i].id == id) return true;
    return false;
}

/* Oclgrind stands in for the loader, and gives its own device for any platform. */
static void add_platform(cl_platform_id platform, device_list *list)
{
    device_profile blank = {0};
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof blank.about.platform, blank.about.platform,
                      NULL);

    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count)) return;
    for (cl_uint i = 0; i < count && i < MAX_DEVICES && list->count < MAX_DEVICES; i++) {
        device_entry entry = {ids[i], blank};
        if (!has_id(list, ids[i]) && describe(ids[i], &entry.profile))
            list->entries[list->count++] = entry;
    }
}

static bool has_cpu(const device_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->entries[i].profile.is_cpu) return true;
    return false;
}

static bool has_nvidia(const device_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (strstr(list->entries[i].profile.about.platform, "NVIDIA")) return true;
    return false;
}

/* A driver that the loader does not list comes last, so the other devices have the same indices
 * whether or not it is looked for. It is slow to start, so a run on the CPU skips it. */
static void add_devices(device_list *list, bool wants_cpu)
{
    device_platforms *platforms = &list->platforms;
    if (clGetPlatformIDs(DEVICE_MAX_PLATFORMS, platforms->ids, &platforms->count))
        platforms->count = 0;
    platforms->count = BASE_MIN(platforms->count, DEVICE_MAX_PLATFORMS);
    cl_uint added = 0;
    while (added < platforms->count) add_platform(platforms->ids[added++], list);
    if (has_nvidia(list) || (wants_cpu && has_cpu(list))) return;
    device_add_nvidia_platforms(platforms);
    while (added < platforms->count) add_platform(platforms->ids[added++], list);
    list->nvidia_problem = device_nvidia_problem();
}

/* `choice` is as for device_open. The caller frees the list. */
static device_list *list_devices(const char *choice, gridstep_error *err)
{
    device_list *list = calloc(1, sizeof *list);
    if (!list) {
        (void)base_out_of_memory(err);
        return NULL;
    }
    /* Drivers start at the first call, and PoCL would show a second thread half-initialised
     * devices. */
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&starting);
    add_devices(list, base_strcasecmp(choice, "cpu") == 0 || strcmp(choice, DEVICE_CPU_FIRST) == 0);
    pthread_mutex_unlock(&starting);
    if (list->count) return list;

    const char *cause =
        list->platforms.count
            ? "OpenCL has no usable device (PoCL has none when it cannot write to POCL_CACHE_DIR)"
            : "no OpenCL platform is installed";
    base_set_error(err, GRIDSTEP_DEVICE,
                   "%s. Install your GPU's OpenCL driver, or PoCL to run on the CPU (apt install "
                   "pocl-opencl-icd). params->device reference needs neither, but is slow",
                   list->nvidia_problem ? list->nvidia_problem : cause);
    free(list);
    return NULL;
}

/* Any GPU beats any CPU. Among CPUs, a tested driver beats another. Among GPUs, one with memory of
 * its own beats an integrated one. */
static bool is_faster(const device_entry *a, const device_entry *b)
{
    if (a->profile.is_gpu != b->profile.is_gpu) return a->profile.is_gpu;
    if (a->profile.is_cpu != b->profile.is_cpu) return a->profile.is_cpu;
    if (a->profile.is_cpu && a->profile.is_tested != b->profile.is_tested)
        return a->profile.is_tested;
    cl_bool a_shares = CL_FALSE, b_shares = CL_FALSE;
    QUERY(a->id, CL_DEVICE_HOST_UNIFIED_MEMORY, a_shares);
    QUERY(b->id, CL_DEVICE_HOST_UNIFIED_MEMORY, b_shares);
    if (a_shares != b_shares) return b_shares;
    return a->profile.about.compute_units > b->profile.about.compute_units;
}

static bool is_kind(const char *choice)
{
    return base_strcasecmp(choice, "gpu") == 0 || base_strcasecmp(choice, "cpu") == 0;
}

static bool matches(const device_list *list, size_t index, const char *choice)
{
    const gridstep_device *about = &list->entries[index].profile.about;
    if (base_strcasecmp(choice, "auto") == 0) return true;
    if (is_kind(choice)) return base_strcasecmp(choice, about->kind) == 0;
    uint64_t number; /* a larger one is part of a name, as in "RTX 4090" */
    const char *rest = choice;
    if (base_scan_unsigned(&rest, 99, &number) && !*rest) return number == index;
    return base_strcasestr(about->name, choice) || base_strcasestr(about->platform, choice);
}

static const device_entry *fastest_match(const device_list *list, const char *choice)
{
    const device_entry *best = NULL;
    for (size_t i = 0; i < list->count; i++)
        if (matches(list, i, choice) && (!best || is_faster(&list->entries[i], best)))
            best = &list->entries[i];
    return best;
}

bool device_choose(const char *choice, base_logger logger, device_entry *chosen,
                   gridstep_error *err)
{
    const bool wants_cpu = base_strcasecmp(choice, "cpu") == 0;
    device_list *list = list_devices(choice, err);
    if (!list) return false;
    if (strcmp(choice, DEVICE_CPU_FIRST) == 0) choice = fastest_match(list, "cpu") ? "cpu" : "auto";
    const device_entry *best = fastest_match(list, choice);
    const bool found = best != NULL;
    const char *problem = wants_cpu ? NULL : list->nvidia_problem;
    /* A cluster's nodes without a GPU often have the driver too, and nothing is wrong there. */
    if (found && problem && device_expects_nvidia_gpu()) base_warn(logger, "%s", problem);
    if (found)
        *chosen = *best;
    else if (is_kind(choice) && problem)
        base_set_error(err, GRIDSTEP_DEVICE, "OpenCL has no GPU: %s", problem);
    else if (is_kind(choice) && device_vendors_are_set())
        base_set_error(err, GRIDSTEP_DEVICE,
                       "OpenCL has no %s among the drivers that OCL_ICD_VENDORS names",
                       wants_cpu ? "CPU device" : "GPU");
    else if (is_kind(choice))
        base_set_error(err, GRIDSTEP_DEVICE,
                       "OpenCL has no %s; install %s, or see `gridstep devices` for what there is",
                       wants_cpu ? "CPU device" : "GPU",
                       wants_cpu ? "PoCL (apt install pocl-opencl-icd)" : "its OpenCL driver");
    else
        base_set_error(err, GRIDSTEP_INVALID,
                       "no device matches '%s'; `gridstep devices` lists them", choice);
    free(list);
    return found;
}

int device_in_turn(const char *choice, int turn)
{
    gridstep_error ignored = {0}; /* opening the device will report it */
    device_list *list = list_devices(choice, &ignored);
    gridstep_error_clear(&ignored);
    const device_entry *best = list ? fastest_match(list, choice) : NULL;
    int alike[MAX_DEVICES], count = 0;
    for (size_t i = 0; best && i < list->count; i++) {
        const gridstep_device *about = &list->entries[i].profile.about;
        if (matches(list, i, choice) && strcmp(about->name, best->profile.about.name) == 0 &&
            strcmp(about->platform, best->profile.about.platform) == 0)
            alike[count++] = (int)i;
    }
    free(list);
    return count > 1 ? alike[turn % count] : -1;
}

gridstep_status gridstep_list_devices(gridstep_warning_fn *on_warning, void *user,
                                      gridstep_device **devices, size_t *count, gridstep_error *err)
{
    gridstep_error inner = {0};
    device_list *list = list_devices("auto", &inner);
    if (!list) return base_return_status(false, &inner, err);
    if (list->nvidia_problem)
        base_warn((base_logger){on_warning, user}, "%s", list->nvidia_problem);
    const device_entry *best = fastest_match(list, "auto");
    *count = list->count;
    *devices = calloc(list->count, sizeof **devices);
    for (size_t i = 0; *devices && i < list->count; i++) {
        (*devices)[i] = list->entries[i].profile.about;
        (*devices)[i].is_default = &list->entries[i] == best;
    }
    free(list);
    return base_return_status(*devices || base_out_of_memory(&inner), &inner, err);
}
