#include "formats/ffmpeg.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/output.h"
#include "base/text.h"

#define PROGRAM "ffmpeg"

enum { FILM_FD = 3, MAX_ARGUMENTS = 48 };

struct ffmpeg {
    base_output out;
    FILE *log;  /* ffmpeg's standard output and error */
    int frames; /* a socket, since a pipe with no reader would raise SIGPIPE; or -1 */
    pid_t pid;  /* 0 unless it is yet to be waited for */
};

bool ffmpeg_is_installed(const char *path, gridstep_error *err)
{
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/bin:/usr/bin";; at++) {
        const int length = (int)strcspn(at, ":");
        char *program = base_format("%.*s%s" PROGRAM, length, at, length ? "/" : "");
        const bool is_there = program && access(program, X_OK) == 0;
        free(program);
        if (is_there) return true;
        at += length;
        if (!*at) break;
    }
    return base_fail(err, GRIDSTEP_IO,
                     "cannot write %s: a film needs ffmpeg, which is not in $PATH. Install it (apt "
                     "install ffmpeg), or write the frames with -o frame-{step:06}.png",
                     path);
}

/* ---- Starting ---- */

/* A palette for the whole film would make ffmpeg keep every frame until the last. */
static const char gif_filter[] =
    "split[a][b];[a]palettegen=stats_mode=single:reserve_transparent=0[p];"
    "[b][p]paletteuse=new=1:dither=none";
static const char *const gif_options[] = {"-vf", gif_filter, "-f", "gif", NULL};

/* Players want yuv420p, and that wants even sides. */
// clang-format off
static const char *const mp4_options[] = {
    "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p",
    "-colorspace", "bt709", "-crf", "18", "-preset", "veryfast", "-movflags", "+faststart",
    "-f", "mp4", NULL};
// clang-format on

/* In a process group of its own, so that Ctrl-C leaves it to finish the film. Returns an errno. */
static int spawn(ffmpeg *f, int frames, const char *const *arguments)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    const int given[] = {frames, fileno(f->log), fileno(f->log), [FILM_FD] = fileno(f->out.stream)};
    int code = 0;
    for (int fd = 0; !code && fd <= FILM_FD; fd++)
        code = posix_spawn_file_actions_adddup2(&actions, given[fd], fd);
    pid_t pid;
    if (!code)
        code = posix_spawnp(&pid, PROGRAM, &actions, &attributes, (char **)arguments, environ);
    if (!code) f->pid = pid;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static int launch(ffmpeg *f, const char *const *options, base_str size, base_str fps)
{
    const char *arguments[MAX_ARGUMENTS] = {
        PROGRAM,    "-nostdin", "-loglevel", "error",   "-xerror",    "-y",     "-f", "rawvideo",
        "-pix_fmt", "rgb24",    "-s",        size.text, "-framerate", fps.text, "-i", "pipe:0"};
    const char **end = arguments;
    while (*end) end++;
    while (*options) *end++ = *options++;
    *end = f->out.target ? "file:/dev/fd/3" : "pipe:3";

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return errno;
    f->frames = ends[0];
    const int code = spawn(f, ends[1], arguments);
    close(ends[1]);
    return code;
}

bool ffmpeg_start(const char *path, int width, int height, unsigned fps, ffmpeg **out,
                  gridstep_error *err)
{
    ffmpeg *f = *out = malloc(sizeof *f);
    if (!f) return base_out_of_memory(err);
    *f = (ffmpeg){.log = base_scratch_file(err), .frames = -1};
    if (!f->log || !base_output_open(&f->out, path, err)) return false;
    const int code = launch(f, base_has_extension(path, ".gif") ? gif_options : mp4_options,
                            base_strf("%dx%d", width, height), base_strf("%u", fps));
    return !code || base_fail(err, GRIDSTEP_IO, "cannot write %s: cannot start ffmpeg: %s", path,
                              strerror(code));
}

/* ---- Ending ---- */

/* Closes ffmpeg's input, and returns its status as waitpid does. */
static int await(ffmpeg *f)
{
    int status = 0;
    if (f->frames >= 0) close(f->frames);
    while (f->pid && waitpid(f->pid, &status, 0) < 0 && errno == EINTR) {
    }
    f->frames = -1;
    f->pid = 0;
    return status;
}

/* Quotes only the start of the log, which names the cause. */
static bool fail_with_log(const ffmpeg *f, int status, gridstep_error *err)
{
    char output[400] = "";
    size_t length = (size_t)BASE_MAX(pread(fileno(f->log), output, sizeof output - 1, 0), 0);
    while (length && output[length - 1] == '\n') output[--length] = '\0';
    const base_str how = WIFSIGNALED(status)
                             ? base_strf("was killed by signal %d", WTERMSIG(status))
                             : base_strf("stopped with status %d", WEXITSTATUS(status));
    return base_fail(err, GRIDSTEP_IO, "cannot write %s: ffmpeg %s%s%s", f->out.name, how.text,
                     length ? ": " : "", output);
}

bool ffmpeg_put(ffmpeg *f, const canvas *frame, gridstep_error *err)
{
    const char *at = (const char *)frame->pixels;
    const char *const end =
        at + (size_t)frame->width * (size_t)frame->height * sizeof(canvas_colour);
    while (at < end) {
        const ssize_t sent = send(f->frames, at, (size_t)(end - at), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return fail_with_log(f, await(f), err);
        at += BASE_MAX(sent, 0);
    }
    return true;
}

bool ffmpeg_finish(ffmpeg *f, gridstep_error *err)
{
    const int status = await(f);
    return status == 0 ? base_output_commit(&f->out, err) : fail_with_log(f, status, err);
}

void ffmpeg_free(ffmpeg *f)
{
    if (!f) return;
    if (f->pid) kill(f->pid, SIGKILL);
    await(f);
    base_output_discard(&f->out);
    if (f->log) fclose(f->log);
    free(f);
}
