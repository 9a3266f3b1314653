/* Finds the recordings in folders. */
#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "apps/cli/checks.h"
#include "base/memory.h"

/* Adds an item, which counts as failed if `problem` is not NULL. */
static bool add(cli_checks *checks, const char *path, const char *problem, gridstep_error *err)
{
    cli_check_item *items =
        base_grow(checks->items, &checks->capacity, checks->count + 1, sizeof *items);
    if (!items) return base_out_of_memory(err);
    checks->items = items;
    cli_check_item *item = &items[checks->count++];
    *item = (cli_check_item){strdup(path)};
    if (problem) base_set_error(&item->failure, GRIDSTEP_INVALID, "%s: %s", path, problem);
    return item->path || base_out_of_memory(err);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool visit(cli_checks *checks, FTS *walk, FTSENT *entry, gridstep_error *err)
{
    if (entry->fts_level > 0 && *entry->fts_name == '.') {
        fts_set(walk, entry, FTS_SKIP);
        return true;
    }
    switch (entry->fts_info) {
    case FTS_D:
    case FTS_DP:
    case FTS_DC: return true;
    case FTS_DNR:
    case FTS_NS:
    case FTS_ERR: return add(checks, entry->fts_path, strerror(entry->fts_errno), err);
    default:
        return gridstep_file_kind_of(entry->fts_name) != GRIDSTEP_FILE_SNAPSHOT ||
               add(checks, entry->fts_path, entry->fts_info == FTS_DEFAULT ? "not a file" : NULL,
                   err);
    }
}

bool cli_checks_add(cli_checks *checks, const char *path, gridstep_error *err)
{
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISDIR(info.st_mode)) return add(checks, path, NULL, err);
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk) return base_out_of_memory(err);
    const size_t before = checks->count;
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) ok = visit(checks, walk, entry, err);
    const int failure = errno;
    fts_close(walk);
    if (!ok || (checks->count > before && !failure)) return ok;
    return add(checks, path,
               failure ? strerror(failure) : "nothing to check: no .snap file is in this folder",
               err);
}

void cli_checks_free(cli_checks *checks)
{
    for (size_t i = 0; i < checks->count; i++) {
        free(checks->items[i].path);
        gridstep_error_clear(&checks->items[i].failure);
    }
    free(checks->items);
}
