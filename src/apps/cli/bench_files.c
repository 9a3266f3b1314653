#include "apps/cli/bench_files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/output.h"
#include "base/text.h"
#include "gridstep.h"

static base_str name_of(const bench_trial *trial, const char *extension)
{
    return base_strf("gridstep-%d-%s%s", (int)getpid(), trial->what.name, extension);
}

static bool copy_file(const char *from, const char *to, gridstep_error *err)
{
    enum { BLOCK = 1 << 20 };
    char *block = malloc(BLOCK);
    FILE *in = block ? fopen(from, "rbe") : NULL;
    base_output out = {0};
    bool ok = in && base_output_open(&out, to, err);
    while (ok && !feof(in) && !ferror(in)) fwrite(block, 1, fread(block, 1, BLOCK, in), out.stream);
    if (!in || ferror(in))
        ok = base_fail(err, GRIDSTEP_IO, "cannot read %s: %s", from, strerror(errno));
    ok = ok && base_output_commit(&out, err);
    base_output_discard(&out);
    if (in) fclose(in);
    free(block);
    return ok;
}

/* A step before each frame leaves the cells in the stepping kernel's layout, as they are in the
 * viewer. */
static bool time_frames(gridstep_sim *sim, gridstep_view view, double *seconds, gridstep_error *err)
{
    enum { WIDTH = 1920, HEIGHT = 1080, FRAMES = 4 };
    const size_t bytes = (size_t)4 * WIDTH * HEIGHT;
    uint8_t *pixels = malloc(bytes);
    bool ok = pixels || base_out_of_memory(err);
    *seconds = 0;
    view.struct_size = sizeof view;
    for (int frame = 0; ok && frame <= FRAMES; frame++) {
        ok = gridstep_sim_step(sim, 1, NULL, NULL, err) == GRIDSTEP_OK;
        view.azimuth += 20;
        const double start = base_now();
        ok = ok && gridstep_sim_render(
                       sim, GRIDSTEP_RENDER_PARAMS(.size = {WIDTH, HEIGHT}, .view = &view), pixels,
                       bytes, NULL, err) == GRIDSTEP_OK;
        if (frame)
            *seconds +=
                (base_now() - start) / FRAMES; /* the first frame only pages the pixels in */
    }
    free(pixels);
    return ok;
}

/* A step comes first, so that a save finds the cells as a run leaves them, with no hash known. */
bool bench_file_sample(bench_trial *trial, double *seconds, gridstep_error *err)
{
    const bench_file_work work = trial->what.file;
    if (work == BENCH_RENDER) return time_frames(trial->sim, trial->what.view, seconds, err);
    const base_str path = name_of(trial, ".snap");
    if (work != BENCH_COPY && gridstep_sim_step(trial->sim, 1, NULL, NULL, err) != GRIDSTEP_OK)
        return false;
    const double start = base_now();
    bool ok;
    switch (work) {
    case BENCH_SAVE: ok = gridstep_sim_save(trial->sim, path.text, NULL, err) == GRIDSTEP_OK; break;
    case BENCH_LOAD: ok = gridstep_sim_load(trial->sim, path.text, err) == GRIDSTEP_OK; break;
    default: ok = copy_file(path.text, name_of(trial, ".copy").text, err);
    }
    *seconds = base_now() - start;
    return ok;
}

bool bench_file_warm_up(bench_trial *trial, gridstep_error *err)
{
    double unused;
    trial->steps = 0;
    if (trial->what.file == BENCH_RENDER) return bench_file_sample(trial, &unused, err);
    return gridstep_sim_save(trial->sim, name_of(trial, ".snap").text, NULL, err) == GRIDSTEP_OK &&
           bench_file_sample(trial, &unused, err);
}

void bench_file_end(const bench_trial *trial)
{
    unlink(name_of(trial, ".snap").text);
    unlink(name_of(trial, ".copy").text);
}
