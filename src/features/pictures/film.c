/* Draws the frames of a film. They all have the size of the first. What they show, and the range of
 * a model's colours, may widen to keep the simulation in view, and never narrow again. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/ffmpeg.h"
#include "sim/picture.h"
#include "sim/volume.h"

/* Without a scale, a frame's longer side lies between the first two. */
enum { MIN_DEFAULT_SIDE = 512, MAX_DEFAULT_SIDE = 2048, MAX_SIDE = 4096, MIN_VIEW_CELLS = 32 };
enum { DEFAULT_FPS = 25, MAX_GIF_FPS = 50 };

struct gridstep_film {
    char *path;
    gridstep_save_params params;
    unsigned fps;
    base_logger logger;
    ffmpeg *encoder; /* from the first frame on */
    canvas frame;
    bool is_over;
    core_box view; /* of the plane */
    const formats_palette *palette;
    thumbnail_scale scale;
    double first_range[2]; /* the range of the first frame */
    uint64_t frames;       /* so far */
};

static bool create(gridstep_film *film, const gridstep_sim *sim, const char *path,
                   const gridstep_save_params *params, unsigned fps, gridstep_error *err)
{
    *film = (gridstep_film){.path = strdup(path),
                            .fps = fps ? fps : DEFAULT_FPS,
                            .logger = sim->logger,
                            .scale.range = {INFINITY, -INFINITY}};
    if (gridstep_file_kind_of(path) != GRIDSTEP_FILE_FILM)
        return base_invalid(err, "cannot write %s: end a film's name in .gif or .mp4", path);
    if (fps > MAX_GIF_FPS && base_has_extension(path, ".gif"))
        return base_invalid(err, "params->fps: a GIF shows at most %d frames a second",
                            MAX_GIF_FPS);
    if ((params && !sim_take_struct(params, &film->params, sizeof film->params, err)) ||
        !formats_find_palette(film->params.palette, &film->palette, err))
        return false;
    formats_levels(film->palette, &film->scale.palette);
    return film->path || base_out_of_memory(err);
}

gridstep_status gridstep_film_create(const gridstep_sim *sim, const char *path,
                                     const gridstep_save_params *params, unsigned fps,
                                     gridstep_film **out, gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_film *film = malloc(sizeof *film);
    const bool ok =
        film ? create(film, sim, path, params, fps, &inner) : base_out_of_memory(&inner);
    if (!ok) gridstep_film_destroy(film);
    *out = ok ? film : NULL;
    return base_return_status(ok, &inner, err);
}

static int longest_side(const gridstep_film *film)
{
    return film->params.scale ? MAX_SIDE : MAX_DEFAULT_SIDE;
}

/* ---- What is shown ---- */

/* A square whose side is a power of two, so that cells and pixels stay in step. */
static bool follow(gridstep_film *film, core_box wanted, gridstep_error *err)
{
    core_box *view = &film->view;
    if (!core_box_is_empty(*view) && core_box_contains(*view, wanted)) return true;
    const int64_t longest = BASE_MAX(wanted.size[CORE_X], wanted.size[CORE_Y]);
    if (longest > CORE_MAX_COORDINATE ||
        !core_box_contains(core_box_grown(CORE_MAX_BOX, CORE_MAX_COORDINATE), wanted))
        return base_invalid(
            err, "%s: the pattern is too wide to film; choose a part with params->region",
            film->path);
    int64_t side = BASE_MAX(view->size[CORE_X], MIN_VIEW_CELLS);
    while (side < longest + longest / 4) side *= 2;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        view->origin[axis] = wanted.origin[axis] - (side - wanted.size[axis]) / 2;
        view->size[axis] = side;
    }
    return true;
}

static void widen_range(gridstep_film *film, const formats_view *view, double low, double high)
{
    double *range = film->scale.range;
    range[0] = fmin(range[0], low);
    range[1] = fmax(range[1], high);
    core_settle_range(view->range, formats_diverges(film->palette), range);
    if (!film->encoder) memcpy(film->first_range, range, sizeof film->first_range);
}

static bool take_thumbnail(gridstep_film *film, gridstep_sim *sim, formats_view view, thumbnail *t,
                           gridstep_error *err)
{
    int longest = longest_side(film);
    if (!film->params.region && !core_job_is_finite(&sim->job)) {
        if (!follow(film, core_box_of(view.region), err)) return false;
        view.region = core_block_of(film->view);
        longest = film->encoder ? film->frame.width : longest;
    }
    if (!sim_thumbnail(sim, &view, longest, t, err)) return false;
    if (t->values) widen_range(film, &view, t->low, t->high);
    return true;
}

/* ---- Frames ---- */

static bool begin(gridstep_film *film, const thumbnail *t, gridstep_error *err)
{
    const uint64_t side = (uint64_t)BASE_MAX(t->width, t->height), asked = film->params.scale;
    const uint64_t shrink = base_ceil_div((uint64_t)BASE_MAX(t->cells[0], t->cells[1]), side);
    const uint64_t scale =
        asked ? BASE_MIN(asked, MAX_SIDE / side) : base_ceil_div(MIN_DEFAULT_SIDE, side);
    if (asked && (scale < asked || shrink > 1))
        base_warn(film->logger,
                  "%s: a film's side is at most %d pixels, so the scale is %" PRIu64 ":%" PRIu64
                  "; choose a part with params->region",
                  film->path, MAX_SIDE, scale, shrink);
    const int width = t->width * (int)scale;
    const int height = t->is_line ? BASE_MAX(width / 2, 1) : t->height * (int)scale;
    return canvas_create(&film->frame, width, height, t->ground, err) &&
           ffmpeg_start(film->path, width, height, film->fps, film->logger, &film->encoder, err);
}

/* One axis is drawn as a graph: each column stands as high as its value. */
static void cut_to_graph(canvas *frame, const thumbnail *t, const thumbnail_scale *scale)
{
    const int width = frame->width / t->width;
    for (int x = 0; x < t->width; x++) {
        if (!isfinite(t->values[x])) continue;
        const double above = (1 - core_share(scale->range, t->values[x])) * (frame->height - 1);
        canvas_fill(frame, (canvas_box){x * width, 0, width, (int)lround(above)}, t->ground);
    }
}

static bool draw(gridstep_film *film, const thumbnail *t, gridstep_error *err)
{
    canvas *frame = &film->frame;
    thumbnail_draw(t, &film->scale, frame, (canvas_box){0, 0, frame->width, frame->height});
    if (t->is_line) cut_to_graph(frame, t, &film->scale);
    return ffmpeg_put(film->encoder, frame, err);
}

static bool add_plane(gridstep_film *film, gridstep_sim *sim, const formats_view *view,
                      gridstep_error *err)
{
    thumbnail t = {0};
    const bool ok = take_thumbnail(film, sim, *view, &t, err) &&
                    (film->encoder || begin(film, &t, err)) && draw(film, &t, err);
    thumbnail_free(&t);
    return ok;
}

static bool add_volume(gridstep_film *film, gridstep_sim *sim, formats_view *view,
                       gridstep_error *err)
{
    canvas *frame = &film->frame;
    gridstep_view *camera = &view->volume;
    double values[2];
    if (BASE_MAX(camera->size[0], camera->size[1]) > MAX_SIDE)
        return base_invalid(err, "%s: a film's side is at most %d pixels", film->path, MAX_SIDE);
    if (!sim_measure_volume(sim, view, values, err)) return false;
    widen_range(film, view, values[0], values[1]);
    memcpy(view->range, film->scale.range, sizeof view->range);
    camera->azimuth += fmod(camera->orbit, 360) * (double)film->frames;
    if (frame->pixels) { /* the caller may have changed the view that the film borrows */
        camera->size[0] = (uint64_t)frame->width;
        camera->size[1] = (uint64_t)frame->height;
    }
    return sim_paint_volume(sim, view, frame, err) &&
           (film->encoder || ffmpeg_start(film->path, frame->width, frame->height, film->fps,
                                          film->logger, &film->encoder, err)) &&
           ffmpeg_put(film->encoder, frame, err);
}

static bool add_frame(gridstep_film *film, gridstep_sim *sim, gridstep_error *err)
{
    formats_view view;
    const bool ok = sim_view(sim, &film->params, &view, err) &&
                    (formats_shows_volume(&view) ? add_volume(film, sim, &view, err)
                                                 : add_plane(film, sim, &view, err));
    film->frames++;
    film->is_over |= !ok;
    return ok;
}

gridstep_status gridstep_film_add(gridstep_film *film, gridstep_sim *sim, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(add_frame(film, sim, &inner), &inner, err);
}

static bool finish(gridstep_film *film, gridstep_error *err)
{
    if (film->is_over || !film->encoder) return true;
    film->is_over = true;
    const double *first = film->first_range, *last = film->scale.range;
    if (last[1] - last[0] > 1.1 * (first[1] - first[0]))
        base_warn(
            film->logger,
            "%s: the range of its colours had to widen from %g:%g; params->range %g:%g keeps it "
            "steady",
            film->path, first[0], first[1], last[0], last[1]);
    return ffmpeg_finish(film->encoder, err);
}

gridstep_status gridstep_film_finish(gridstep_film *film, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(finish(film, &inner), &inner, err);
}

void gridstep_film_destroy(gridstep_film *film)
{
    if (!film) return;
    ffmpeg_free(film->encoder);
    free(film->frame.pixels);
    free(film->path);
    free(film);
}
