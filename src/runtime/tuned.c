/* An entry of the cache lists the winners for one kind of work, the latest last. */
#include "runtime/tuned.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/cache.h"

enum { MAX_WINNERS = 64 };

#define FAR_AHEAD 1.15
#define LIKE_RATIO 2.0 /* of each side */
#define LONG_SIDE 8192 /* all sides past this are alike */

typedef struct {
    uint64_t shape[4];
    double gain;
    runtime_setting setting;
    uint32_t unused;
} winner;

typedef struct {
    winner at[MAX_WINNERS];
    size_t count;
} winners;

/* Another release may number its families and shapes otherwise. */
static char *key_of(const device_context *device, const runtime_work *work)
{
    const gridstep_device *about = &device_describe(device)->about;
    return base_format("winners\n%s\n%s\n%s\n%s\n%llu\n%s", gridstep_version(), about->platform,
                       about->name, about->driver, (unsigned long long)about->compute_units,
                       work->kind.text);
}

static void load(const char *key, winners *all)
{
    size_t size = 0;
    void *stored = key ? base_cache_get(key, &size) : NULL;
    all->count = stored ? BASE_MIN(size / sizeof(winner), MAX_WINNERS) : 0;
    if (all->count) memcpy(all->at, stored, all->count * sizeof(winner));
    free(stored);
}

static bool is_for(const winner *one, const runtime_work *work)
{
    return memcmp(one->shape, work->shape, sizeof work->shape) == 0;
}

/* The largest ratio between two sides that correspond. */
static double distance(const winner *one, const runtime_work *work)
{
    double most = 1;
    for (size_t i = 0; i < BASE_COUNT(work->shape); i++) {
        const double ratio =
            fmin((double)one->shape[i], LONG_SIDE) / fmin((double)work->shape[i], LONG_SIDE);
        most = fmax(most, fmax(ratio, 1 / ratio));
    }
    return most;
}

runtime_setting runtime_tuned_for(const device_context *device, const runtime_work *work)
{
    char *key = key_of(device, work);
    winners all;
    load(key, &all);
    free(key);
    const winner *nearest = NULL;
    for (const winner *one = all.at; one < all.at + all.count; one++) {
        if (is_for(one, work)) return one->setting;
        if (distance(one, work) <= (nearest ? distance(nearest, work) : LIKE_RATIO)) nearest = one;
    }
    return nearest && nearest->gain >= FAR_AHEAD ? nearest->setting : (runtime_setting){0};
}

bool runtime_keep_tuned(const device_context *device, const runtime_work *work,
                        runtime_setting setting, double gain)
{
    char *key = key_of(device, work);
    winners all;
    load(key, &all);
    size_t kept = 0;
    for (size_t i = all.count == MAX_WINNERS; i < all.count; i++)
        if (!is_for(&all.at[i], work)) all.at[kept++] = all.at[i];
    all.at[kept] = (winner){.gain = gain, .setting = setting};
    memcpy(all.at[kept].shape, work->shape, sizeof work->shape);
    const bool ok = key && base_cache_put(key, all.at, (kept + 1) * sizeof(winner));
    free(key);
    return ok;
}
