#include "cli/pocl.h"

#include <ftw.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/cache.h"
#include "base/output.h"
#include "base/text.h"

#define PREFIX "gridstep-pocl-"

static char *_Atomic made;

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info;
    (void)type;
    (void)walk;
    remove(path);
    return 0;
}

void cli_pocl_clean_up(void)
{
    char *folder = atomic_exchange(&made, NULL);
    if (folder) nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(folder);
}

static char *new_folder_in(const char *parent)
{
    /* PoCL loads its kernels from there as shared libraries. */
    struct statvfs disk;
    if (!parent || statvfs(parent, &disk) != 0 || disk.f_flag & ST_NOEXEC) return NULL;
    char *folder = base_format("%s/" PREFIX "XXXXXX", parent);
    if (folder && mkdtemp(folder)) return folder;
    free(folder);
    return NULL;
}

void cli_pocl_prepare(void)
{
    /* Or PoCL compiles each kernel again at its first launch, where no cache of ours sees it. */
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    if (getenv("POCL_CACHE_DIR")) return;

    char *folder = new_folder_in(base_temporary_folder());
    if (!folder) folder = new_folder_in("/tmp");
    if (!folder) {
        char *cache = base_cache_folder();
        folder = new_folder_in(cache);
        free(cache);
    }
    if (folder) setenv("POCL_CACHE_DIR", folder, 1);
    made = folder;
}
