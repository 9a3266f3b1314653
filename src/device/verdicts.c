/* Remembers which kernels have been found right or wrong on a device. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/cache.h"
#include "base/numbers.h"
#include "base/text.h"
#include "device/opencl.h"

static uint64_t hash_of(device_subject subject)
{
    return XXH3_64bits_withSeed(subject.name, strlen(subject.name), subject.variant);
}

/* Another release has other kernels. */
static char *key_of(const device_context *device, device_subject subject)
{
    const device_profile *profile = &device->entry.profile;
    const gridstep_device *about = &profile->about;
    return base_format("verdict\n%s\n%s\n%s\n%s\n%d %d %u\n%" PRIx64, GRIDSTEP_VERSION,
                       about->platform, about->name, about->driver, profile->has_ptx,
                       profile->has_avx512, profile->subgroup_lanes, hash_of(subject));
}

static void remember(device_context *device, device_subject subject, device_verdict verdict,
                     const char *cause)
{
    const gridstep_device *about = &device->entry.profile.about;
    device->verdicts[device->verdict_count++ % DEVICE_MAX_VERDICTS] =
        (device_known_verdict){hash_of(subject), verdict};
    if (verdict == DEVICE_WRONG)
        base_warn(device->logger,
                  "the kernel %s gives wrong cells on %s (driver %s), so gridstep does without it",
                  subject.name, about->name, about->driver);
    if (verdict == DEVICE_FAILED)
        base_warn(device->logger, "gridstep does without the kernel %s, since %s", subject.name,
                  cause);
}

device_verdict device_verdict_on(device_context *device, device_subject subject)
{
    const uint64_t hash = hash_of(subject);
    for (size_t i = 0; i < BASE_MIN(device->verdict_count, DEVICE_MAX_VERDICTS); i++)
        if (device->verdicts[i].subject == hash) return device->verdicts[i].verdict;
    char *key = key_of(device, subject);
    size_t size = 0;
    unsigned char *is_right = key ? base_cache_get(key, &size) : NULL;
    const device_verdict verdict = !is_right || size != 1 ? DEVICE_UNCHECKED
                                   : *is_right            ? DEVICE_RIGHT
                                                          : DEVICE_WRONG;
    free(is_right);
    free(key);
    if (verdict) remember(device, subject, verdict, NULL);
    return verdict;
}

void device_keep_verdict(device_context *device, device_subject subject, device_verdict verdict,
                         const char *cause)
{
    remember(device, subject, verdict, cause);
    char *key = verdict == DEVICE_RIGHT || verdict == DEVICE_WRONG ? key_of(device, subject) : NULL;
    if (key) base_cache_put(key, &(unsigned char){verdict == DEVICE_RIGHT}, 1);
    free(key);
}
