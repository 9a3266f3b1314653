/* A process holds a lock on its folder, which the system drops however the process ends. So a
 * folder that can be locked has been left behind. */
#include "apps/cli/pocl.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/output.h"
#include "base/text.h"

#define RANDOM_PART "XXXXXX"

enum { MAX_DEPTH = 16, MAX_ATTEMPTS = 8 };

static char own_path[PATH_MAX];
static atomic_int own_lock = -1;

static int open_folder(int parent, const char *name)
{
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* nftw and readdir allocate memory, which a signal handler must not. */
static void remove_tree(int parent, const char *name, int depth)
{
    if (unlinkat(parent, name, 0) == 0 || depth == MAX_DEPTH) return;
    const int folder = open_folder(parent, name);
    if (folder < 0) return;
    struct dirent64 buffer[4];
    for (ssize_t size; (size = getdents64(folder, buffer, sizeof buffer)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)((const char *)buffer + at);
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                remove_tree(folder, entry->d_name, depth + 1);
            at += entry->d_reclen;
        }
    }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void cli_pocl_clean_up(void)
{
    const int lock = atomic_exchange(&own_lock, -1);
    if (lock < 0) return;
    remove_tree(AT_FDCWD, own_path, 0);
    close(lock);
}

/* On a shared disk, one machine may not see the locks of another. So each has its own names. */
static base_str name_prefix(void)
{
    struct utsname machine = {0};
    uname(&machine);
    for (char *slash; (slash = strchr(machine.nodename, '/'));) *slash = '_';
    return base_strf("gridstep-pocl-%s-", machine.nodename);
}

static void remove_stale_folders(const char *parent, const char *prefix)
{
    DIR *listing = opendir(parent);
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (!base_starts_with(name, prefix) || strlen(name) != strlen(prefix) + strlen(RANDOM_PART))
            continue;
        const int folder = open_folder(dirfd(listing), name);
        if (folder < 0) continue;
        struct stat info;
        if (fstat(folder, &info) == 0 && info.st_uid == geteuid() &&
            flock(folder, LOCK_EX | LOCK_NB) == 0)
            remove_tree(dirfd(listing), name, 0);
        close(folder);
    }
    closedir(listing);
}

/* Until the new folder is locked, another process may take it for stale and remove it. */
static bool lock_new_folder(void)
{
    const int folder = open_folder(AT_FDCWD, own_path);
    if (folder < 0) return false;
    if ((flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        access(own_path, F_OK) != 0) {
        close(folder);
        return false;
    }
    own_lock = folder;
    return true;
}

static bool make_folder_in(const char *parent)
{
    /* PoCL loads its kernels from there as shared libraries. */
    struct statvfs disk;
    if (!parent || statvfs(parent, &disk) != 0 || disk.f_flag & ST_NOEXEC) return false;
    const base_str prefix = name_prefix();
    remove_stale_folders(parent, prefix.text);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        const int length =
            snprintf(own_path, sizeof own_path, "%s/%s" RANDOM_PART, parent, prefix.text);
        if (length >= (int)sizeof own_path || !mkdtemp(own_path)) return false;
        if (lock_new_folder()) return true;
    }
    return false;
}

void cli_pocl_prepare(void)
{
    /* Without this, PoCL compiles each kernel again at its first launch, and gridstep cannot cache
     * that. */
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    if (getenv("POCL_CACHE_DIR")) return;

    bool is_made = make_folder_in(base_temporary_folder()) || make_folder_in("/tmp");
    if (!is_made) {
        char *cache = base_cache_folder();
        is_made = make_folder_in(cache);
        free(cache);
    }
    if (is_made) setenv("POCL_CACHE_DIR", own_path, 1);
}
