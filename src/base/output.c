#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/text.h"

static bool fail_to_write(const char *name, gridstep_error *err)
{
    return base_fail(err, GRIDSTEP_IO, "cannot write %s: %s", name, strerror(errno));
}

static char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? strndup(path, (size_t)(slash - path) + 1) : strdup("./");
}

static char *new_draft_name(const char *target)
{
    uint64_t unique;
    char *folder = getentropy(&unique, sizeof unique) == 0 ? folder_of(target) : NULL;
    char *name = folder ? base_format("%s.gridstep-%016" PRIx64, folder, unique) : NULL;
    free(folder);
    return name;
}

/* A file with no name leaves nothing behind even if the process is killed. Not every file system
 * has them, and naming one later takes /proc. */
static int open_draft(base_output *out)
{
    char *folder = access("/proc/self/fd", X_OK) == 0 ? folder_of(out->target) : NULL;
    const int nameless = folder ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
    free(folder);
    if (nameless >= 0) return nameless;
    out->draft = new_draft_name(out->target);
    return out->draft ? open(out->draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666) : -1;
}

static bool name_draft(base_output *out)
{
    if (out->draft) return true;
    out->draft = new_draft_name(out->target);
    const base_label nameless = base_label_of("/proc/self/fd/%d", fileno(out->stream));
    return out->draft &&
           linkat(AT_FDCWD, nameless.text, AT_FDCWD, out->draft, AT_SYMLINK_FOLLOW) == 0;
}

static FILE *open_stream(base_output *out, const char *path)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT) return NULL;
    if (exists && !S_ISREG(old.st_mode)) return fopen(path, "wbe");
    if (exists && access(path, W_OK) != 0) return NULL;

    /* Replace the file that a symbolic link names, not the link. */
    out->target = exists ? realpath(path, NULL) : strdup(path);
    const int fd = out->target ? open_draft(out) : -1;
    if (fd < 0) return NULL;
    if (exists) fchmod(fd, old.st_mode & 0777);
    FILE *stream = fdopen(fd, "wb");
    if (!stream) close(fd);
    return stream;
}

bool base_output_open(base_output *out, const char *path, gridstep_error *err)
{
    const bool is_stdout = strcmp(path, "-") == 0;
    *out = (base_output){.name = strdup(is_stdout ? "standard output" : path)};
    if (out->name) out->stream = is_stdout ? stdout : open_stream(out, path);
    if (out->stream) return true;
    fail_to_write(path, err);
    base_output_abandon(out);
    return false;
}

bool base_output_possible(const char *path, gridstep_error *err)
{
    /* Opening and closing a named pipe would end its reader. */
    struct stat info;
    if (stat(path, &info) == 0 && S_ISFIFO(info.st_mode)) return true;
    base_output out;
    if (!base_output_open(&out, path, err)) return false;
    base_output_abandon(&out);
    return true;
}

bool base_output_expect(const base_output *out, uint64_t bytes, gridstep_error *err)
{
    struct statvfs disk;
    if (!out->target || fstatvfs(fileno(out->stream), &disk) != 0 || !disk.f_blocks) return true;
    const double free_bytes = (double)disk.f_bavail * (double)disk.f_frsize;
    if ((double)bytes <= free_bytes) return true;
    return base_fail(err, GRIDSTEP_IO, "cannot write %s: it needs %s, and the disk has %s free",
                     out->name, base_bytes((double)bytes).text, base_bytes(free_bytes).text);
}

bool base_output_check(const base_output *out, gridstep_error *err)
{
    return !ferror(out->stream) || fail_to_write(out->name, err);
}

bool base_output_commit(base_output *out, gridstep_error *err)
{
    bool ok = fflush(out->stream) == 0 && !ferror(out->stream);
    if (ok && out->target)
        ok = fsync(fileno(out->stream)) == 0 && name_draft(out) &&
             rename(out->draft, out->target) == 0;
    if (ok) {
        free(out->draft);
        out->draft = NULL;
    } else {
        fail_to_write(out->name, err);
    }
    base_output_abandon(out);
    return ok;
}

void base_output_abandon(base_output *out)
{
    if (out->stream && out->stream != stdout) fclose(out->stream);
    if (out->draft) unlink(out->draft);
    free(out->name);
    free(out->target);
    free(out->draft);
    *out = (base_output){0};
}
