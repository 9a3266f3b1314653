#include "sim/picture.h"

#include <math.h>
#include <stdlib.h>

#include "backends/reference/render.h"
#include "core/dag/picture.h"
#include "formats/picture.h"
#include "formats/spread.h"
#include "sim/volume.h"

/* A file is drawn in bands of about so many blocks, to bound its memory. */
enum { BAND_BLOCKS = 1 << 18 };

/* Along a pixel's side, in a picture of a volume that is no frame of a film. */
enum { STILL_RAYS = 2 };

void sim_image_for(const formats_view *view, core_image *image)
{
    *image = (core_image){.field = view->first_field,
                          .slice_axis = view->slice_axis,
                          .slice_at = view->slice_at,
                          .given_range = {view->range[0], view->range[1]},
                          .diverges = formats_diverges(view->palette)};
    if (view->state.job.rule)
        formats_state_colours(view->palette, view->state.job.rule, &image->colours);
    else
        formats_levels(view->palette, &image->palette);
}

/* Of a rule whose state has been taken, which found it. */
static double population_of(const gridstep_sim *sim)
{
    return (double)sim->known[0].stats.population;
}

/* Reading the box costs each tile in it, empty or not, and a transfer for each row of them. */
core_rows sim_cells_within(const gridstep_sim *sim, const core_state *state, core_box box)
{
    enum { TILES_PER_TRANSFER = 64, MAX_COST = 1 << 15 };
    const core_box shown = core_box_intersect(box, state->live);
    const double cost = ((double)shown.size[CORE_X] / CORE_TILE_SIDE + TILES_PER_TRANSFER) *
                        ((double)shown.size[CORE_Y] / CORE_TILE_SIDE + 1);
    core_rows rows = state->cells;
    if (!rows.dag && !core_box_contains(box, state->live) &&
        cost <= BASE_MIN(population_of(sim), MAX_COST))
        rows.get_tiles = NULL;
    return rows;
}

static bool draw_on_host(const core_state *state, core_image *image, gridstep_error *err)
{
    if (state->cells.dag) return core_dag_draw(state->cells.dag, image, err);
    formats_spread spread;
    return reference_render_image(formats_spread_array(&spread, state, image->field), image, err);
}

bool sim_draw(gridstep_sim *sim, core_image *image, gridstep_error *err)
{
    const sim_group *group = sim->group;
    if (group->backend->render)
        return group->backend->render(group->cells, sim->member, image, err);
    core_state state;
    if (!sim_state(sim, &state, err)) return false;
    state.cells = sim_cells_within(sim, &state, core_sampling_box(image->sampling));
    return draw_on_host(&state, image, err);
}

/* The kernels take a CPU seconds to build, so only if they shrink what would be a large transfer.
 */
bool sim_draws_on_device(const gridstep_sim *sim, const formats_view *view, int64_t longest)
{
    const core_box box = formats_picture_box(view);
    double cells = core_box_area(box);
    if (sim && sim->job.rule)
        cells = BASE_MIN(core_box_area(core_box_intersect(box, view->state.live)),
                         population_of(sim) * CORE_TILE_SIDE * CORE_TILE_SIDE);
    return sim && sim->group->backend->render && cells > 0x1p24 &&
           BASE_MAX(box.size[CORE_X], box.size[CORE_Y]) > longest;
}

/* Draws the parts of one picture for a file. Do not move it. */
typedef struct {
    gridstep_sim *sim; /* NULL if the host draws */
    core_state state;
    core_tiles tiles;
    core_sampling sampling;
    core_image image;
} painter;

/* End it even if this fails. */
static bool begin(painter *p, gridstep_sim *sim, const formats_view *view, int64_t longest,
                  int64_t shrink, gridstep_error *err)
{
    const core_box box = formats_picture_box(view);
    *p = (painter){.sim = sim_draws_on_device(sim, view, longest) ? sim : NULL,
                   .state = view->state};
    sim_image_for(view, &p->image);
    if (!core_sampling_of_squares(&p->sampling, box, shrink, err)) return false;
    if (p->sim || !view->state.job.rule || view->state.cells.dag) return true;
    /* A source may have to make the tiles that it offers, so it is asked once and not for each
     * band. */
    p->state.cells = sim_cells_within(sim, &view->state, box);
    if (!p->state.cells.get_tiles) return true;
    const bool ok = core_tiles_view(&p->tiles, p->state.cells, p->state.live, err);
    p->state.cells = core_tiles_rows(&p->tiles);
    return ok;
}

static bool draw(painter *p, const core_sampling *part, gridstep_error *err)
{
    p->image.sampling = part;
    const bool ok =
        p->sim ? sim_draw(p->sim, &p->image, err) : draw_on_host(&p->state, &p->image, err);
    p->image.sampling = NULL;
    return ok;
}

static void end(painter *p)
{
    core_tiles_free(&p->tiles);
    core_sampling_free(&p->sampling);
}

/* ---- Thumbnails ---- */

/* A field's keeps the means, which get their colours once the range of all thumbnails is known. */
static bool fill_thumbnail(painter *p, thumbnail *t, gridstep_error *err)
{
    const size_t blocks = core_sampling_blocks(&p->sampling);
    t->width = (int)p->sampling.count[CORE_X];
    t->height = (int)p->sampling.count[CORE_Y];
    if (p->state.job.rule) {
        t->ground = thumbnail_colour(p->image.colours.states[0]);
        p->image.pixels = t->colours = calloc(blocks, sizeof *t->colours);
        return t->colours ? draw(p, &p->sampling, err) : base_out_of_memory(err);
    }
    p->image.means = t->values = calloc(blocks, sizeof *t->values);
    if (!t->values) return base_out_of_memory(err);
    if (!draw(p, &p->sampling, err)) return false;
    t->low = INFINITY;
    t->high = -INFINITY;
    for (size_t i = 0; i < blocks; i++) {
        if (!isfinite(t->values[i])) continue; /* as a constant's may be */
        t->low = BASE_MIN(t->low, t->values[i]);
        t->high = BASE_MAX(t->high, t->values[i]);
    }
    if (t->low > t->high) t->low = t->high = 0;
    return true;
}

static bool draw_volume_thumbnail(gridstep_sim *sim, formats_view view, int longest, thumbnail *t,
                                  gridstep_error *err)
{
    const int side = sim_volume_thumbnail_side(&view, longest);
    view.volume.size[0] = view.volume.size[1] = (uint64_t)side;
    if (!view.volume.rays) view.volume.rays = STILL_RAYS;
    *t = (thumbnail){.cells = {side, side}, .width = side, .height = side};
    return sim_volume_pixels(sim, &view, &t->colours, err);
}

bool sim_thumbnail(gridstep_sim *sim, const formats_view *view, int longest, thumbnail *t,
                   gridstep_error *err)
{
    if (formats_shows_volume(view)) return draw_volume_thumbnail(sim, *view, longest, t, err);
    const core_box box = formats_picture_box(view);
    const int64_t shrink = (BASE_MAX(box.size[CORE_X], box.size[CORE_Y]) + longest - 1) / longest;
    *t = (thumbnail){.cells = {box.size[CORE_X], box.size[CORE_Y]},
                     .is_line = sim->report.axes == 1};
    painter p;
    const bool ok = begin(&p, sim, view, longest, shrink, err) && fill_thumbnail(&p, t, err);
    end(&p);
    return ok;
}

/* ---- Files ---- */

static int64_t band_rows(const core_sampling *sampling)
{
    return BASE_MIN(BAND_BLOCKS / sampling->count[CORE_X], sampling->count[CORE_Y]);
}

/* A field's bands must all have the same colours, so the range of the whole is found first. */
static bool fix_range(painter *p, gridstep_error *err)
{
    double *given = p->image.given_range, range[2] = {INFINITY, -INFINITY};
    if (p->state.job.rule || given[0] < given[1]) return true;
    for (int64_t y = 0; y < p->sampling.count[CORE_Y]; y += band_rows(&p->sampling)) {
        const core_sampling band = core_sampling_band(&p->sampling, y, band_rows(&p->sampling));
        if (!draw(p, &band, err)) return false;
        range[0] = fmin(range[0], p->image.range[0]);
        range[1] = fmax(range[1], p->image.range[1]);
    }
    core_settle_range(given, p->image.diverges, range);
    memcpy(given, range, sizeof range);
    return true;
}

static bool put_band(picture *p, const core_sampling *band, int channels, const core_pixel *pixels)
{
    uint8_t row[3 * PICTURE_LONGEST_SIDE];
    for (int64_t y = 0; y < band->count[CORE_Y]; y++) {
        for (int64_t x = 0; x < band->count[CORE_X]; x++, pixels++)
            for (int c = 0; c < channels; c++) row[channels * x + c] = core_pixel_part(*pixels, c);
        if (!picture_put(p, row)) return false;
    }
    return true;
}

static bool write_bands(painter *p, base_output *out, picture_size size, picture_kind kind,
                        gridstep_error *err)
{
    const int64_t rows = band_rows(&p->sampling);
    core_pixel *pixels = calloc((size_t)(rows * p->sampling.count[CORE_X]), sizeof *pixels);
    picture *file = NULL;
    bool ok = pixels ? picture_open(out, size, kind, &file, err) : base_out_of_memory(err);
    p->image.pixels = pixels;
    for (int64_t y = 0; ok && y < p->sampling.count[CORE_Y]; y += rows) {
        const core_sampling band = core_sampling_band(&p->sampling, y, rows);
        ok = draw(p, &band, err) && put_band(file, &band, kind == PICTURE_RGB ? 3 : 1, pixels);
    }
    ok = ok && picture_end(file);
    picture_free(file);
    free(pixels);
    return ok;
}

static bool write_picture(gridstep_sim *sim, const formats_view *view, base_output *out,
                          gridstep_error *err)
{
    const core_rule *rule = view->state.job.rule;
    const core_box box = formats_picture_box(view);
    const int64_t width = box.size[CORE_X], height = box.size[CORE_Y];
    /* A picture with a pixel for every cell keeps the states, so that it can be read back. */
    if (rule && BASE_MAX(width, height) <= PICTURE_LONGEST_SIDE)
        return formats_write_png(out, view, err);
    const picture_size size = picture_fit(width, height, view->scale, out->name, view->logger);
    const bool is_grey = rule && formats_is_grey(view->palette, rule);
    painter p;
    const bool ok = begin(&p, sim, view, PICTURE_LONGEST_SIDE, size.shrink, err) &&
                    fix_range(&p, err) &&
                    write_bands(&p, out, size, is_grey ? PICTURE_GREY : PICTURE_RGB, err);
    end(&p);
    return ok;
}

static bool save_volume(gridstep_sim *sim, formats_view view, const char *path, gridstep_error *err)
{
    if (!view.volume.rays) view.volume.rays = STILL_RAYS;
    canvas c = {0};
    const bool ok = sim_paint_volume(sim, &view, &c, err) && canvas_save(&c, path, err);
    free(c.pixels);
    return ok;
}

bool sim_save_picture(gridstep_sim *sim, const formats_view *view, const char *path,
                      gridstep_error *err)
{
    if (formats_shows_volume(view)) return save_volume(sim, *view, path, err);
    base_output out;
    return base_output_open(&out, path, err) &&
           base_output_close(&out, write_picture(sim, view, &out, err), err);
}
