/* Makes the host fail the program. The linker's --wrap puts these in front of the program's own
 * calls, and not the driver's. A test sets:
 *   FAULTY_ALLOCATION=N       the allocation that fails, counted from 1. One that is reached by the
 *                             same calls as an earlier one is not counted
 *   FAULTY_ALLOCATION_LOG=F   gets a number for each, at exit, which stands for those calls
 *   FAULTY_LIBRARIES=1        the allocations are instead those of the C library and of those for
 *                             file formats. Not under AddressSanitizer
 *   FAULTY_DISK=N             the call that finds the disk full, of those that sync or name a file
 *   FAULTY_KILLS=1            that call is a `kill -9` instead */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEPTH = 6, LIBRARY_DEPTH = 12, MAX_PLACES = 1 << 16 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uintptr_t places[MAX_PLACES];
static long place_count, fails_at, disk_fails_at;

static bool fails_libraries;

static bool fails_if_new(void *const *callers, int count)
{
    uintptr_t place = 0;
    for (int i = count; i--;) place = place * 1000003 + (uintptr_t)callers[i] - (uintptr_t)places;
    pthread_mutex_lock(&lock);
    long at = 0;
    while (at < place_count && places[at] != place) at++;
    const bool is_new = at == place_count && at < MAX_PLACES;
    if (is_new) places[place_count++] = place;
    pthread_mutex_unlock(&lock);
    if (!is_new || at + 1 != fails_at) return false;
    errno = ENOMEM;
    return true;
}

static bool is_in(const void *address, const char *const *files)
{
    Dl_info found;
    if (!dladdr(address, &found)) return false;
    while (*files && !strstr(found.dli_fname, *files)) files++;
    return *files;
}

/* Jansson allocates through a function of the program's. */
static bool allocation_fails(void)
{
    void *callers[LIBRARY_DEPTH];
    const int count = backtrace(callers, fails_libraries ? LIBRARY_DEPTH : DEPTH);
    bool is_wanted = !fails_libraries;
    for (int i = 0; i < count && !is_wanted; i++)
        is_wanted = is_in(callers[i], (const char *[]){"libjansson", NULL});
    return is_wanted && fails_if_new(callers, count);
}

static bool disk_fails(void)
{
    static atomic_long calls;
    if (++calls != disk_fails_at) return false;
    fputs("faulty: now\n", stderr);
    if (getenv("FAULTY_KILLS")) raise(SIGKILL);
    errno = ENOSPC;
    return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
#define WRAP_IF(fails, type, name, failure, parameters, ...)                                       \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return fails() ? (failure) : __real_##name(__VA_ARGS__);                                   \
    }

#define WRAP(...) WRAP_IF(allocation_fails, __VA_ARGS__)
#define WRAP_DISK(name, ...) WRAP_IF(disk_fails, int, name, -1, __VA_ARGS__)

typedef void *thread_fn(void *);
typedef int compare_fn(const void *, const void *);

// clang-format off
WRAP(void *, aligned_alloc, NULL, (size_t alignment, size_t size), alignment, size)
WRAP(void *, calloc, NULL, (size_t count, size_t size), count, size)
WRAP(void *, malloc, NULL, (size_t size), size)
WRAP(FILE *, open_memstream, NULL, (char **text, size_t *size), text, size)
WRAP(int, posix_memalign, ENOMEM, (void **out, size_t alignment, size_t size), out, alignment, size)
WRAP(int, pthread_create, EAGAIN,
     (pthread_t *thread, const pthread_attr_t *how, thread_fn *run, void *user), thread, how, run, user)
WRAP(void *, realloc, NULL, (void *old, size_t size), old, size)
WRAP(void *, reallocarray, NULL, (void *old, size_t count, size_t size), old, count, size)
WRAP(char *, strdup, NULL, (const char *text), text)
WRAP(char *, strndup, NULL, (const char *text, size_t size), text, size)
WRAP(void *, tsearch, NULL, (const void *key, void **tree, compare_fn *compare), key, tree, compare)
WRAP(int, vasprintf, -1, (char **out, const char *format, va_list values), out, format, values)
WRAP_DISK(fsync, (int fd), fd)
WRAP_DISK(linkat, (int a, const char *from, int b, const char *to, int flags), a, from, b, to, flags)
WRAP_DISK(rename, (const char *from, const char *to), from, to)
// clang-format on

#ifndef __SANITIZE_ADDRESS__

/* Only those libraries may lie between the program and the allocation. */
static bool library_fails(const void *caller)
{
    static const char *const program[] = {"gridstep_faulty", NULL};
    static const char *const libraries[] = {"libc.so", "libjansson", "libpng", "libxxhash",
                                            "libyaml", "libz.",      "libzip", NULL};
    if (!fails_libraries || !is_in(caller, libraries)) return false;
    void *callers[LIBRARY_DEPTH];
    const int count = backtrace(callers, LIBRARY_DEPTH);
    int at = 0;
    while (at < count && callers[at] != caller) at++;
    while (at < count && is_in(callers[at], libraries)) at++;
    return at < count && is_in(callers[at], program) && fails_if_new(callers, count);
}

/* The libraries find these in place of the C library's. */
#define REPLACE(name, parameters, ...)                                                             \
    void *__libc_##name parameters;                                                                \
    __attribute__((visibility("default"))) void *name parameters                                   \
    {                                                                                              \
        return library_fails(__builtin_return_address(0)) ? NULL : __libc_##name(__VA_ARGS__);     \
    }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
// clang-format off
REPLACE(calloc, (size_t count, size_t size), count, size)
REPLACE(malloc, (size_t size), size)
REPLACE(realloc, (void *old, size_t size), old, size)
// clang-format on
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#endif

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

__attribute__((constructor)) static void begin(void)
{
    const char *at = getenv("FAULTY_ALLOCATION");
    if (at) fails_at = strtol(at, NULL, 10);
    const char *disk = getenv("FAULTY_DISK");
    if (disk) disk_fails_at = strtol(disk, NULL, 10);
    backtrace(&(void *){0}, 1); /* the first call allocates */
    fails_libraries = getenv("FAULTY_LIBRARIES");
}

__attribute__((destructor)) static void end(void)
{
    fails_libraries = false;
    const char *path = getenv("FAULTY_ALLOCATION_LOG");
    FILE *log = path ? fopen(path, "w") : NULL;
    if (!log) return;
    for (long i = 0; i < place_count; i++) fprintf(log, "%jx\n", (uintmax_t)places[i]);
    fclose(log);
}
