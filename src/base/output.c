#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/text.h"

static bool fail_to_write(const char *name, gridstep_error *err)
{
    return base_fail(err, GRIDSTEP_IO, "cannot write %s: %s", name, strerror(errno));
}

char *base_folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? strndup(path, (size_t)(slash - path) + 1) : strdup("./");
}

/* ---- Drafts ----
 * A draft's name follows from its target's, and its writer holds a lock on it. So one that a killed
 * process left behind is known for that, and goes when the same target is next written. */

enum { MAX_RIVALS = 1000, DRAFT_NAME_SIZE = sizeof ".gridstep-0123456789abcdef-999" };

static void remove_if_stale(const char *path)
{
    const int fd = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) return;
    struct stat opened, named;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0 && fstat(fd, &opened) == 0 && lstat(path, &named) == 0 &&
        opened.st_ino == named.st_ino)
        unlink(path);
    close(fd);
}

/* Until it is locked, a rival may take it for stale. */
static int create_locked(const char *path)
{
    const int fd = open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0) return fd;
    flock(fd, LOCK_EX);
    struct stat info;
    if (fstat(fd, &info) != 0 || info.st_nlink) return fd;
    close(fd);
    errno = EEXIST;
    return -1;
}

/* Names the file `nameless`, or a new one if that is -1. Returns its descriptor, or -1. */
static int name_draft(base_output *out, int nameless)
{
    const char *slash = strrchr(out->target, '/'), *own = slash ? slash + 1 : out->target;
    const base_label link = base_label_of("/proc/self/fd/%d", nameless);
    for (int rivals = 0; rivals < MAX_RIVALS; rivals++) {
        char *name = base_format("%.*s.gridstep-%016" PRIx64 "-%d", (int)(own - out->target),
                                 out->target, (uint64_t)XXH3_64bits(own, strlen(own)), rivals);
        if (!name) return -1;
        remove_if_stale(name);
        int fd = nameless < 0 ? create_locked(name) : nameless;
        if (nameless >= 0 && linkat(AT_FDCWD, link.text, AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0)
            fd = -1;
        if (fd >= 0) out->draft = name;
        if (fd < 0) free(name);
        if (fd >= 0 || errno != EEXIST) return fd;
    }
    return -1;
}

/* A file with no name leaves nothing behind even if the process is killed. Not every file system
 * has them, and naming one later takes /proc. */
static int open_draft(base_output *out)
{
    const char *slash = strrchr(out->target, '/');
    if (slash && slash + 1 - out->target + DRAFT_NAME_SIZE > PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    char *folder = access("/proc/self/fd", X_OK) == 0 ? base_folder_of(out->target) : NULL;
    const int nameless = folder ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
    free(folder);
    if (nameless < 0) return name_draft(out, -1);
    flock(nameless, LOCK_EX);
    return nameless;
}

/* The new name is not on the disk until its folder is. A folder may be closed to reading, and some
 * file systems cannot sync one. */
static bool sync_folder(const char *target)
{
    char *folder = base_folder_of(target);
    const int fd = folder ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    free(folder);
    if (fd < 0) return true;
    const int failure = fsync(fd) == 0 || errno == EINVAL ? 0 : errno;
    close(fd);
    errno = failure;
    return !failure;
}

static bool put_in_place(base_output *out)
{
    const int fd = fileno(out->stream);
    if (fsync(fd) != 0 || (!out->draft && name_draft(out, fd) < 0) ||
        rename(out->draft, out->target) != 0)
        return false;
    free(out->draft);
    out->draft = NULL;
    out->is_published = true;
    flock(fd, LOCK_UN);
    return sync_folder(out->target);
}

/* ---- Outputs ---- */

enum { MAX_LINKS = 40 }; /* as in Linux */

char *base_follow_links(const char *path)
{
    char *at = strdup(path), link[PATH_MAX];
    for (int hops = 0; at && hops < MAX_LINKS; hops++) {
        const int length = (int)readlink(at, link, sizeof link);
        if (length <= 0) break;
        const char *slash = *link == '/' ? NULL : strrchr(at, '/');
        char *next = base_format("%.*s%.*s", slash ? (int)(slash - at) + 1 : 0, at, length, link);
        free(at);
        at = next;
    }
    return at;
}

static FILE *open_stream(base_output *out, const char *path)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || !*path)) return NULL;
    if (exists && !S_ISREG(old.st_mode)) return fopen(path, "wbe");
    if (exists && access(path, W_OK) != 0) return NULL;

    /* Replace the file that a symbolic link names, not the link. */
    out->target = exists ? realpath(path, NULL) : base_follow_links(path);
    const int fd = out->target ? open_draft(out) : -1;
    if (fd < 0) return NULL;
    if (exists) fchmod(fd, old.st_mode & 0777);
    FILE *stream = fdopen(fd, "wb");
    if (!stream) close(fd);
    return stream;
}

static FILE *open_standard_output(void)
{
    const int flags = fcntl(STDOUT_FILENO, F_GETFL);
    errno = EBADF;
    return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY ? stdout : NULL;
}

bool base_output_open(base_output *out, const char *path, gridstep_error *err)
{
    const bool is_stdout = base_is_dash(path);
    *out = (base_output){.name = strdup(is_stdout ? "standard output" : path)};
    if (out->name) out->stream = is_stdout ? open_standard_output() : open_stream(out, path);
    if (out->stream) return true;
    fail_to_write(out->name ? out->name : path, err);
    base_output_abandon(out);
    return false;
}

static base_disk disk_of(const base_output *out)
{
    base_disk disk = {.free_bytes = INFINITY};
    struct stat info;
    struct statvfs space;
    if (!out->target || fstat(fileno(out->stream), &info) != 0) return disk;
    disk.holds_file = true;
    disk.device = info.st_dev;
    if (fstatvfs(fileno(out->stream), &space) == 0 && space.f_blocks)
        disk.free_bytes = (double)space.f_bavail * (double)space.f_frsize;
    return disk;
}

bool base_output_probe(const char *path, base_disk *disk, gridstep_error *err)
{
    /* Opening and closing a named pipe would end its reader. */
    struct stat info;
    const bool is_pipe = stat(path, &info) == 0 && S_ISFIFO(info.st_mode);
    base_output out = {0};
    if (!is_pipe && !base_output_open(&out, path, err)) return false;
    *disk = disk_of(&out);
    base_output_abandon(&out);
    return true;
}

bool base_output_possible(const char *path, gridstep_error *err)
{
    return base_output_probe(path, &(base_disk){0}, err);
}

bool base_output_expect(const base_output *out, uint64_t bytes, gridstep_error *err)
{
    const double free_bytes = disk_of(out).free_bytes;
    if ((double)bytes <= free_bytes) return true;
    return base_fail(err, GRIDSTEP_IO, "cannot write %s: it needs %s, and the disk has %s free",
                     out->name, base_bytes((double)bytes).text, base_bytes(free_bytes).text);
}

static _Thread_local struct {
    base_output_watch_fn *may_go_on;
    void *context;
} watcher;

void base_output_watch(base_output_watch_fn *may_go_on, void *context)
{
    watcher.may_go_on = may_go_on;
    watcher.context = context;
}

bool base_output_check(const base_output *out, gridstep_error *err)
{
    if (ferror(out->stream)) return fail_to_write(out->name, err);
    return !watcher.may_go_on || watcher.may_go_on(watcher.context, out, err);
}

bool base_output_publish(base_output *out, gridstep_error *err)
{
    if (fflush(out->stream) != 0 || ferror(out->stream)) return fail_to_write(out->name, err);
    if (!out->target) return true;
    out->published_bytes = ftello(out->stream);
    return out->is_published || put_in_place(out) || fail_to_write(out->name, err);
}

bool base_output_sync(const base_output *out, gridstep_error *err)
{
    return !out->target || fsync(fileno(out->stream)) == 0 || fail_to_write(out->name, err);
}

bool base_output_commit(base_output *out, gridstep_error *err)
{
    const bool was_published = out->is_published;
    const bool ok = base_output_publish(out, err) && (!was_published || base_output_sync(out, err));
    base_output_abandon(out);
    return ok;
}

/* A write that fails leaves a part of its bytes, and one that follows would be joined to those. */
static void drop_failed_writes(base_output *out)
{
    if (!ferror(out->stream) && fflush(out->stream) == 0) return;
    __fpurge(out->stream);
    while (ftruncate(fileno(out->stream), out->published_bytes) != 0 && errno == EINTR) {
    }
}

/* The lock goes with the descriptor, so the name goes first. */
void base_output_abandon(base_output *out)
{
    if (out->draft) unlink(out->draft);
    if (out->is_published) drop_failed_writes(out);
    if (out->stream && out->stream != stdout) fclose(out->stream);
    free(out->name);
    free(out->target);
    free(out->draft);
    *out = (base_output){0};
}

bool base_output_close(base_output *out, bool is_whole, gridstep_error *err)
{
    if (is_whole) return base_output_commit(out, err);
    base_output_abandon(out);
    return false;
}

const char *base_temporary_folder(void)
{
    const char *chosen = secure_getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

FILE *base_scratch_file(gridstep_error *err)
{
    const char *folder = base_temporary_folder();
    char *name = base_format("%s/gridstep-XXXXXX", folder);
    const int fd = name ? mkostemp(name, O_CLOEXEC) : -1;
    FILE *file = fd >= 0 && unlink(name) == 0 ? fdopen(fd, "w+b") : NULL;
    if (!file)
        base_set_error(err, GRIDSTEP_IO, "cannot make a temporary file in %s: %s", folder,
                       strerror(errno));
    if (!file && fd >= 0) close(fd);
    free(name);
    return file;
}
