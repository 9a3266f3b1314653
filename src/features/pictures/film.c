/* Draws the frames of a film. They all have the size of the first. What they show, and the range of
 * a model's colours, may widen to keep the simulation in view, and never narrow again. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/ffmpeg.h"
#include "sim/cell_pictures.h"
#include "sim/field_pictures.h"
#include "sim/model_sim.h"
#include "sim/rule_sim.h"

/* Without a scale, a frame's longer side is from WATCHABLE to ROOMY pixels. */
enum { WATCHABLE = 512, ROOMY = 2048, LONGEST_SIDE = 4096, CLOSEST_VIEW = 32 };
enum { DEFAULT_FPS = 25, MAX_GIF_FPS = 50 };

struct gridstep_film {
    char *path;
    gridstep_save_params params;
    unsigned fps;
    base_warner warner;
    ffmpeg *encoder; /* from the first frame on */
    canvas frame;
    bool is_over;
    core_box view; /* of the plane */
    const formats_palette *palette;
    thumbnail_scale scale;
    double first_span[2]; /* the range of the first frame */
};

bool gridstep_is_film(const char *path)
{
    return ffmpeg_suits(path);
}

bool gridstep_film_create(const gridstep_sim *sim, const char *path,
                          const gridstep_save_params *params, unsigned fps, gridstep_film **out,
                          gridstep_error *err)
{
    *out = NULL;
    if (fps > MAX_GIF_FPS && base_has_extension(path, ".gif"))
        return base_invalid(err, "--fps: a GIF shows at most %d frames a second", MAX_GIF_FPS);
    gridstep_film *film = *out = malloc(sizeof *film);
    if (!film) return base_out_of_memory(err);
    *film = (gridstep_film){strdup(path), *params, fps ? fps : DEFAULT_FPS, sim->warner,
                            .scale.range = {INFINITY, -INFINITY}};
    if (!formats_find_palette(params->palette, &film->palette, err)) return false;
    formats_levels(film->palette, &film->scale.palette);
    return film->path || base_out_of_memory(err);
}

static int longest_side(const gridstep_film *film)
{
    return film->params.scale ? LONGEST_SIDE : ROOMY;
}

/* ---- What is shown ---- */

/* A square whose side is a power of two, so that cells and pixels stay in step. */
static bool follow(gridstep_film *film, core_box wanted, gridstep_error *err)
{
    core_box *view = &film->view;
    if (!core_box_is_empty(*view) && core_box_contains(*view, wanted)) return true;
    const int64_t longest = BASE_MAX(wanted.size[CORE_X], wanted.size[CORE_Y]);
    if (longest > CORE_MAX_COORDINATE)
        return base_invalid(err, "%s: the pattern is too wide to film; choose a part with --region",
                            film->path);
    int64_t side = BASE_MAX(view->size[CORE_X], CLOSEST_VIEW);
    while (side < longest + longest / 4) side *= 2;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        view->origin[axis] = wanted.origin[axis] - (side - wanted.size[axis]) / 2;
        view->size[axis] = side;
    }
    return true;
}

static bool shoot_cells(gridstep_film *film, gridstep_sim *sim, thumbnail *t, gridstep_error *err)
{
    const backend_problem *problem = &sim_as_rule(sim)->problem;
    core_stats stats;
    if (!sim_rule_stats(sim, &stats, err)) return false;
    core_box region = core_domain_extent(&problem->domain, stats.live);
    int longest = longest_side(film);
    if (film->params.region) {
        region = sim_box_of(film->params.region);
    } else if (!core_domain_is_finite(&problem->domain)) {
        if (!follow(film, region, err)) return false;
        region = film->view;
        longest = film->encoder ? film->frame.width : longest;
    }
    return sim_cells_thumbnail(sim, region, film->palette, longest, t, err);
}

static bool shoot_field(gridstep_film *film, gridstep_sim *sim, thumbnail *t, gridstep_error *err)
{
    formats_view view;
    if (!sim_model_is_finite(sim_as_model(sim), err) ||
        !sim_model_view(sim_as_model(sim), &film->params, &view, err) ||
        !sim_field_thumbnail(sim_as_model(sim)->fields, &view, longest_side(film), t, err))
        return false;
    double *range = film->scale.range;
    range[0] = fmin(range[0], t->low);
    range[1] = fmax(range[1], t->high);
    formats_settle_range(film->palette, view.range, range);
    if (!film->encoder) memcpy(film->first_span, range, sizeof film->first_span);
    return true;
}

/* ---- Frames ---- */

static bool begin(gridstep_film *film, const thumbnail *t, gridstep_error *err)
{
    const uint64_t side = (uint64_t)BASE_MAX(t->width, t->height), asked = film->params.scale;
    const uint64_t shrink = base_ceil_div((uint64_t)BASE_MAX(t->cells[0], t->cells[1]), side);
    const uint64_t scale =
        asked ? BASE_MIN(asked, LONGEST_SIDE / side) : base_ceil_div(WATCHABLE, side);
    if (asked && (scale < asked || shrink > 1))
        base_warn(film->warner,
                  "%s: a film's side is at most %d pixels, so the scale is %" PRIu64 ":%" PRIu64
                  "; choose a part with --region",
                  film->path, LONGEST_SIDE, scale, shrink);
    const int width = t->width * (int)scale;
    const int height = t->is_line ? BASE_MAX(width / 2, 1) : t->height * (int)scale;
    return canvas_create(&film->frame, width, height, t->ground, err) &&
           ffmpeg_start(film->path, width, height, film->fps, &film->encoder, err);
}

/* One axis is drawn as a graph: each column stands as high as its value. */
static void cut_to_graph(canvas *frame, const thumbnail *t, const thumbnail_scale *scale)
{
    const int width = frame->width / t->width;
    for (int x = 0; x < t->width; x++) {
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

bool gridstep_film_add(gridstep_film *film, gridstep_sim *sim, gridstep_error *err)
{
    thumbnail t = {0};
    const bool ok = sim_has_cells(sim, err) &&
                    (sim->report.rule ? shoot_cells : shoot_field)(film, sim, &t, err) &&
                    (film->encoder || begin(film, &t, err)) && draw(film, &t, err);
    thumbnail_free(&t);
    film->is_over |= !ok;
    return ok;
}

bool gridstep_film_finish(gridstep_film *film, gridstep_error *err)
{
    if (film->is_over || !film->encoder) return true;
    film->is_over = true;
    const double *first = film->first_span, *last = film->scale.range;
    if (last[1] - last[0] > 1.1 * (first[1] - first[0]))
        base_warn(film->warner,
                  "%s: the range of its colours had to widen from %g:%g; --range %g:%g keeps it "
                  "steady",
                  film->path, first[0], first[1], last[0], last[1]);
    return ffmpeg_finish(film->encoder, err);
}

void gridstep_film_destroy(gridstep_film *film)
{
    if (!film) return;
    ffmpeg_free(film->encoder);
    free(film->frame.pixels);
    free(film->path);
    free(film);
}
