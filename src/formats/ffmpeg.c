#include "formats/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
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
    "-colorspace", "bt709", "-movflags", "+faststart", "-f", "mp4", NULL};
// clang-format on

/* In a process group of its own, so that Ctrl-C leaves it to finish the film. Returns an errno. */
static int spawn(const int given[FILM_FD + 1], const char *const *arguments, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    int code = 0;
    for (int fd = 0; !code && fd <= FILM_FD; fd++)
        code = posix_spawn_file_actions_adddup2(&actions, given[fd], fd);
    pid_t pid;
    if (!code)
        code = posix_spawnp(&pid, PROGRAM, &actions, &attributes, (char **)arguments, environ);
    if (!code) *child = pid;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static const char **append(const char **end, const char *const *words)
{
    while (*words) *end++ = *words++;
    return end;
}

static const char *const quiet_start[] = {PROGRAM,   "-nostdin", "-loglevel", "error",
                                          "-xerror", "-y",       NULL};

/* ---- The encoder of an MP4 ---- */

/* Those for H.264 that take frames from memory, best first. A name in ffmpeg's list does not mean
 * that its library or its hardware is there. */
static const char *const h264_encoders[] = {"libx264",  "libopenh264", "h264_nvenc",
                                            "h264_qsv", "h264_amf",    "h264_v4l2m2m"};

/* Only libx264 is asked for a quality. The rest get two bits for every three pixels. */
static const char **append_encoder(const char **end, const char *name, const base_str *bit_rate)
{
    end = append(end, (const char *[]){"-c:v", name, NULL});
    return strcmp(name, "libx264") == 0
               ? append(end, (const char *[]){"-crf", "18", "-preset", "veryfast", NULL})
               : append(end, (const char *[]){"-b:v", bit_rate->text, NULL});
}

/* Tries it on one black frame of the film's size. */
static bool can_encode(const char *name, int width, int height, const base_str *bit_rate)
{
    const base_str size = base_strf("%dx%d", width + width % 2, height + height % 2);
    const char *arguments[MAX_ARGUMENTS] = {0}, **end = append(arguments, quiet_start);
    end = append(end, (const char *[]){"-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", size.text,
                                       "-i", "file:/dev/zero", "-frames:v", "1", NULL});
    append(append_encoder(end, name, bit_rate), (const char *[]){"-f", "null", "-", NULL});
    const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    pid_t pid = 0;
    int status = 0;
    if (null >= 0) {
        spawn((int[]){null, null, null, null}, arguments, &pid);
        close(null);
    }
    while (pid && waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return pid && status == 0;
}

/* If not even ffmpeg's own encoder works, the film's run will say why. */
static const char *choose_encoder(const char *path, int width, int height, const base_str *bit_rate,
                                  base_logger logger)
{
    for (size_t i = 0; i < BASE_COUNT(h264_encoders); i++)
        if (can_encode(h264_encoders[i], width, height, bit_rate)) return h264_encoders[i];
    if (can_encode("mpeg4", width, height, bit_rate))
        base_warn(logger,
                  "%s: this ffmpeg cannot encode H.264, so the film is MPEG-4 part 2, which web "
                  "browsers do not play; install an ffmpeg with libx264 or libopenh264",
                  path);
    return "mpeg4";
}

/* ---- The film's process ---- */

static int launch(ffmpeg *f, const char *path, int width, int height, unsigned fps,
                  base_logger logger)
{
    const base_str size = base_strf("%dx%d", width, height), rate = base_strf("%u", fps);
    const base_str bit_rate =
        base_strf("%.0f", BASE_CLAMP(2.0 / 3 * width * height * fps, 1e5, 1e8));
    const char *arguments[MAX_ARGUMENTS] = {0}, **end = append(arguments, quiet_start);
    end = append(end, (const char *[]){"-f", "rawvideo", "-pix_fmt", "rgb24", "-s", size.text,
                                       "-framerate", rate.text, "-i", "pipe:0", NULL});
    const bool is_gif = base_has_extension(path, ".gif");
    if (!is_gif)
        end =
            append_encoder(end, choose_encoder(path, width, height, &bit_rate, logger), &bit_rate);
    end = append(end, is_gif ? gif_options : mp4_options);
    *end = f->out.target ? "file:/dev/fd/3" : "pipe:3";

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return errno;
    f->frames = ends[0];
    const int given[] = {ends[1], fileno(f->log),
                         fileno(f->log), [FILM_FD] = fileno(f->out.stream)};
    const int code = spawn(given, arguments, &f->pid);
    close(ends[1]);
    return code;
}

bool ffmpeg_start(const char *path, int width, int height, unsigned fps, base_logger logger,
                  ffmpeg **out, gridstep_error *err)
{
    ffmpeg *f = *out = malloc(sizeof *f);
    if (!f) return base_out_of_memory(err);
    *f = (ffmpeg){.log = base_scratch_file(err), .frames = -1};
    if (!f->log || !base_output_open(&f->out, path, err)) return false;
    const int code = launch(f, path, width, height, fps, logger);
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
