/* An entry is a file named by the key's hash. It holds the value, then a checksum of the value
 * that is seeded by the key. */
#include "base/cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/output.h"
#include "base/text.h"

enum { MAX_ENTRY_BYTES = 256 << 20 };

static char *configured_folder(void)
{
    const char *own = getenv("GRIDSTEP_CACHE_DIR");
    const char *xdg = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (own && *own) return strdup(own);
    if (xdg && *xdg) return base_format("%s/gridstep", xdg);
    return home && *home ? base_format("%s/.cache/gridstep", home) : NULL;
}

char *base_cache_folder(void)
{
    char *folder = configured_folder();
    if (!folder) return NULL;
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder, 0700);
        *slash = '/';
    }
    mkdir(folder, 0700);
    struct stat info;
    if (stat(folder, &info) == 0 && S_ISDIR(info.st_mode)) return folder;
    free(folder);
    return NULL;
}

static char *entry_path(const char *key)
{
    const XXH128_hash_t hash = XXH3_128bits(key, strlen(key));
    char *folder = base_cache_folder();
    if (!folder) return NULL;
    char *path = base_format("%s/%016" PRIx64 "%016" PRIx64, folder, hash.high64, hash.low64);
    free(folder);
    return path;
}

static uint64_t checksum(const char *key, const void *value, size_t size)
{
    return XXH3_64bits_withSeed(value, size, XXH3_64bits(key, strlen(key)));
}

static void *read_entry(int fd, const char *key, size_t *size)
{
    struct stat info;
    uint64_t sum;
    if (fstat(fd, &info) != 0 || info.st_size <= (off_t)sizeof sum ||
        info.st_size > MAX_ENTRY_BYTES)
        return NULL;
    *size = (size_t)info.st_size - sizeof sum;
    void *value = malloc(*size);
    if (value && read(fd, value, *size) == (ssize_t)*size &&
        read(fd, &sum, sizeof sum) == sizeof sum && sum == checksum(key, value, *size))
        return value;
    free(value);
    return NULL;
}

void *base_cache_get(const char *key, size_t *size)
{
    char *path = entry_path(key);
    const int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    free(path);
    if (fd < 0) return NULL;
    void *value = read_entry(fd, key, size);
    close(fd);
    return value;
}

bool base_cache_put(const char *key, const void *value, size_t size)
{
    char *path = entry_path(key);
    gridstep_error ignored = {0};
    base_output out;
    bool ok = path && base_output_open(&out, path, &ignored);
    if (ok) {
        const uint64_t sum = checksum(key, value, size);
        fwrite(value, 1, size, out.stream);
        fwrite(&sum, sizeof sum, 1, out.stream);
        ok = base_output_commit(&out, &ignored);
    }
    gridstep_error_clear(&ignored);
    free(path);
    return ok;
}
