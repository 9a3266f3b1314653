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

#include "base/numbers.h"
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

/* ---- Temporary files ----
 *
 * A temporary file's name is derived from its target's, and its writer locks it. An unlocked one
 * was left by a killed process, and is removed when the same target is next written. */

enum { MAX_ATTEMPTS = 1000, TEMP_NAME_SIZE = sizeof ".gridstep-0123456789abcdef-999" };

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

/* Another writer may remove the file as stale before it is locked. That is reported as EEXIST. */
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

/* Links the O_TMPFILE file `nameless` to a temporary name, or creates a file there if `nameless`
 * is -1. Returns its descriptor, or -1. */
static int name_temp_file(base_output *out, int nameless)
{
    const char *slash = strrchr(out->target, '/'), *own = slash ? slash + 1 : out->target;
    const base_str link = base_strf("/proc/self/fd/%d", nameless);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        char *name = base_format("%.*s.gridstep-%016" PRIx64 "-%d", (int)(own - out->target),
                                 out->target, (uint64_t)XXH3_64bits(own, strlen(own)), attempt);
        if (!name) return -1;
        remove_if_stale(name);
        int fd = nameless < 0 ? create_locked(name) : nameless;
        if (nameless >= 0 && linkat(AT_FDCWD, link.text, AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0)
            fd = -1;
        if (fd >= 0) out->temp_path = name;
        if (fd < 0) free(name);
        if (fd >= 0 || errno != EEXIST) return fd;
    }
    return -1;
}

/* An O_TMPFILE file leaves nothing behind if the process is killed. Not every file system
 * supports it, and linking one needs /proc. */
static int open_temp_file(base_output *out)
{
    const char *slash = strrchr(out->target, '/');
    if (slash && slash + 1 - out->target + TEMP_NAME_SIZE > PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    char *folder = access("/proc/self/fd", X_OK) == 0 ? base_folder_of(out->target) : NULL;
    const int nameless = folder ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
    free(folder);
    if (nameless < 0) return name_temp_file(out, -1);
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
    if (fsync(fd) != 0 || (!out->temp_path && name_temp_file(out, fd) < 0) ||
        rename(out->temp_path, out->target) != 0)
        return false;
    free(out->temp_path);
    out->temp_path = NULL;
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
    const int fd = out->target ? open_temp_file(out) : -1;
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
    base_output_discard(out);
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
    base_output_discard(&out);
    return true;
}

bool base_output_is_writable(const char *path, gridstep_error *err)
{
    return base_output_probe(path, &(base_disk){0}, err);
}

bool base_output_check_space(const base_output *out, uint64_t bytes, gridstep_error *err)
{
    const double free_bytes = disk_of(out).free_bytes;
    if ((double)bytes <= free_bytes) return true;
    return base_fail(err, GRIDSTEP_IO, "cannot write %s: it needs %s, and the disk has %s free",
                     out->name, base_bytes((double)bytes).text, base_bytes(free_bytes).text);
}

static _Thread_local struct {
    base_output_watch_fn *should_continue;
    void *context;
} watcher;

void base_output_watch(base_output_watch_fn *should_continue, void *context)
{
    watcher.should_continue = should_continue;
    watcher.context = context;
}

bool base_output_check(const base_output *out, gridstep_error *err)
{
    if (ferror(out->stream)) {
        fflush(out->stream); /* fails again, and so restores an errno that other work has changed */
        return fail_to_write(out->name, err);
    }
    return !watcher.should_continue || watcher.should_continue(watcher.context, out, err);
}

bool base_output_lend(base_output *out, gridstep_error *err)
{
    const int fd = fileno(out->stream);
    errno = ESPIPE;
    if (!out->target || (!out->temp_path && name_temp_file(out, fd) < 0))
        return fail_to_write(out->name, err);
    flock(fd, LOCK_UN);
    return true;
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
    base_output_discard(out);
    return ok;
}

/* A failed write leaves part of its bytes, so the file is truncated to its last published
 * length. */
static void drop_failed_writes(base_output *out)
{
    if (!ferror(out->stream) && fflush(out->stream) == 0) return;
    __fpurge(out->stream);
    while (ftruncate(fileno(out->stream), out->published_bytes) != 0 && errno == EINTR) {
    }
}

/* Closing the file releases its lock, so the temporary name is removed first. */
void base_output_discard(base_output *out)
{
    if (out->temp_path) unlink(out->temp_path);
    if (out->is_published) drop_failed_writes(out);
    if (out->stream && out->stream != stdout) fclose(out->stream);
    free(out->name);
    free(out->target);
    free(out->temp_path);
    *out = (base_output){0};
}

bool base_output_close(base_output *out, bool is_complete, gridstep_error *err)
{
    if (is_complete) return base_output_commit(out, err);
    base_output_discard(out);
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

FILE *base_spool(base_input *in, uint64_t limit, uint64_t *size, gridstep_error *err)
{
    FILE *file = base_scratch_file(err);
    if (!file) return NULL;
    *size = 0;
    for (size_t count;
         !ferror(file) &&
         (count = base_input_lookahead(in, BASE_MIN(limit - *size, BASE_INPUT_LOOKAHEAD)));
         in->at += count)
        *size += fwrite(in->at, 1, count, file);
    if (fflush(file) != 0 || ferror(file))
        base_set_error(err, GRIDSTEP_IO, "cannot copy %s to a temporary file: %s", in->name,
                       strerror(errno));
    else if (base_input_ok(in, err))
        return file;
    fclose(file);
    return NULL;
}
