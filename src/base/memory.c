#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/numbers.h"

static uint64_t limit_in_file(const char *path)
{
    uint64_t limit = UINT64_MAX;
    FILE *file = fopen(path, "re");
    if (!file) return limit;
    char line[32];
    const char *text = fgets(line, sizeof line, file);
    if (text) base_scan_unsigned(&text, UINT64_MAX, &limit);
    fclose(file);
    return limit;
}

uint64_t base_memory_limit(void)
{
    struct rlimit address_space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    const uint64_t limits[] = {
        (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
        address_space.rlim_cur,
        limit_in_file("/sys/fs/cgroup/memory.max"),
        limit_in_file("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
    };
    uint64_t smallest = UINT64_MAX;
    for (size_t i = 0; i < BASE_COUNT(limits); i++) smallest = BASE_MIN(smallest, limits[i]);
    return smallest;
}

bool base_memory_fits(double bytes)
{
    return bytes < 0x1p24 || bytes <= (double)base_memory_limit();
}

void *base_grow(void *array, size_t *capacity, size_t count, size_t item_size)
{
    if (count <= *capacity) return array;
    const size_t new_capacity = BASE_MAX(count, *capacity + *capacity / 2);
    void *larger = reallocarray(array, new_capacity, item_size);
    if (larger) *capacity = new_capacity;
    return larger;
}
