/* An entry of the cache lists the tuned configs for one kind of work, the latest last. Its key and
 * its records are stored formats. */
#include "runtime/tuned.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/cache.h"

enum { MAX_TUNED = 64 };

#define MIN_GAIN_TO_REUSE 1.15
#define SIMILAR_RATIO 2.0 /* of each side */
#define LONG_SIDE 8192    /* all sides past this are alike */

typedef struct {
    uint64_t shape[4];
    double gain;
    runtime_config setting;
    uint32_t unused;
} tuned_config;
static_assert(sizeof(tuned_config) == 64, "the disk cache holds records of this size");

typedef struct {
    tuned_config at[MAX_TUNED];
    size_t count;
} tuned_configs;

/* Another release may number its families and shapes otherwise. */
static char *key_of(const device_context *device, const runtime_workload *work)
{
    const gridstep_device *about = &device_describe(device)->about;
    return base_format("winners\n%s\n%s\n%s\n%s\n%llu\n%s", gridstep_version(), about->platform,
                       about->name, about->driver, (unsigned long long)about->compute_units,
                       work->kind.text);
}

static void load(const char *key, tuned_configs *all)
{
    size_t size = 0;
    void *stored = key ? base_cache_get(key, &size) : NULL;
    all->count = stored ? BASE_MIN(size / sizeof(tuned_config), MAX_TUNED) : 0;
    if (all->count) memcpy(all->at, stored, all->count * sizeof(tuned_config));
    free(stored);
}

static bool is_for(const tuned_config *one, const runtime_workload *work)
{
    return memcmp(one->shape, work->shape, sizeof work->shape) == 0;
}

/* The largest ratio between two sides that correspond. */
static double distance(const tuned_config *one, const runtime_workload *work)
{
    double limit = 1;
    for (size_t i = 0; i < BASE_COUNT(work->shape); i++) {
        const double ratio =
            fmin((double)one->shape[i], LONG_SIDE) / fmin((double)work->shape[i], LONG_SIDE);
        limit = fmax(limit, fmax(ratio, 1 / ratio));
    }
    return limit;
}

runtime_config runtime_tuned_for(const device_context *device, const runtime_workload *work)
{
    char *key = key_of(device, work);
    tuned_configs all;
    load(key, &all);
    free(key);
    const tuned_config *nearest = NULL;
    for (const tuned_config *one = all.at; one < all.at + all.count; one++) {
        if (is_for(one, work)) return one->setting;
        if (distance(one, work) <= (nearest ? distance(nearest, work) : SIMILAR_RATIO))
            nearest = one;
    }
    return nearest && nearest->gain >= MIN_GAIN_TO_REUSE ? nearest->setting : (runtime_config){0};
}

bool runtime_keep_tuned(const device_context *device, const runtime_workload *work,
                        runtime_config setting, double gain)
{
    char *key = key_of(device, work);
    tuned_configs all;
    load(key, &all);
    size_t kept = 0;
    for (size_t i = all.count == MAX_TUNED; i < all.count; i++)
        if (!is_for(&all.at[i], work)) all.at[kept++] = all.at[i];
    all.at[kept] = (tuned_config){.gain = gain, .setting = setting};
    memcpy(all.at[kept].shape, work->shape, sizeof work->shape);
    const bool ok = key && base_cache_put(key, all.at, (kept + 1) * sizeof(tuned_config));
    free(key);
    return ok;
}
