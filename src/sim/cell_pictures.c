#include "sim/cell_pictures.h"

#include <stdlib.h>

#include "backends/reference/picture.h"
#include "sim/rule_sim.h"

double sim_cells_within(const core_stats *stats, core_box region)
{
    const double in_tiles = (double)stats->population * CORE_TILE_SIDE * CORE_TILE_SIDE;
    return BASE_MIN(core_box_area(core_box_intersect(region, stats->live)), in_tiles);
}

bool sim_render_cells(gridstep_sim *sim, const core_sampling *sampling, const core_colours *colours,
                      bool on_device, core_pixel *pixels, gridstep_error *err)
{
    backend_grid *grid = sim_as_rule(sim)->grid;
    if (on_device && grid->methods->shoot)
        return grid->methods->shoot(grid, sampling, colours, pixels, err);
    core_stats stats;
    return sim_rule_stats(sim, &stats, err) &&
           reference_render(sim_rule_rows_within(sim, &stats, core_sampling_box(sampling)),
                            stats.live, sampling, colours, pixels, err);
}

bool sim_cells_thumbnail(gridstep_sim *sim, core_box region, const formats_palette *palette,
                         int longest, thumbnail *t, gridstep_error *err)
{
    region = formats_picture_box(region);
    core_colours colours;
    formats_state_colours(palette, sim_as_rule(sim)->problem.rule, &colours);
    *t = (thumbnail){{region.size[CORE_X], region.size[CORE_Y]},
                     .ground = thumbnail_colour(colours.states[0])};
    core_sampling sampling;
    core_stats stats;
    bool ok =
        sim_fit_thumbnail(t, region, longest, &sampling, err) && sim_rule_stats(sim, &stats, err);
    if (ok) t->colours = calloc(core_sampling_blocks(&sampling), sizeof *t->colours);
    ok = ok && (t->colours || base_out_of_memory(err)) &&
         sim_render_cells(sim, &sampling, &colours,
                          sim_is_worth_shooting(sim_cells_within(&stats, region), sim_is_shrunk(t)),
                          t->colours, err);
    core_sampling_free(&sampling);
    return ok;
}

/* ---- Files ---- */

typedef struct {
    gridstep_sim *sim;
    bool on_device;
    core_colours colours;
    core_rows cells; /* if not, where they are */
    core_box live;
} cell_painter;

static bool draw_cells(void *context, const core_sampling *band, core_pixel *pixels,
                       gridstep_error *err)
{
    const cell_painter *p = context;
    return p->on_device ? sim_render_cells(p->sim, band, &p->colours, true, pixels, err)
                        : reference_render(p->cells, p->live, band, &p->colours, pixels, err);
}

/* A source may have to make the tiles that it lends, so it is asked once and not for each band. */
static bool borrow_tiles(cell_painter *p, core_tiles *tiles, gridstep_error *err)
{
    if (p->on_device || !p->cells.lend) return true;
    const bool ok = core_tiles_view(tiles, p->cells, p->live, err);
    p->cells = core_tiles_rows(tiles);
    return ok;
}

static bool write_cells(base_output *out, gridstep_sim *sim, const formats_frame *frame,
                        gridstep_error *err)
{
    const core_box region = formats_picture_box(frame->region);
    const int64_t width = region.size[CORE_X], height = region.size[CORE_Y];
    if (BASE_MAX(width, height) <= PICTURE_LONGEST_SIDE) return formats_write_png(out, frame, err);
    core_stats stats;
    if (!sim_rule_stats(sim, &stats, err)) return false;
    cell_painter p = {.sim = sim,
                      .on_device = sim_as_rule(sim)->grid->methods->shoot &&
                                   sim_is_worth_shooting(sim_cells_within(&stats, region), true),
                      .cells = sim_rule_rows_within(sim, &stats, region),
                      .live = stats.live};
    formats_state_colours(frame->palette, frame->rule, &p.colours);
    const picture_size size = picture_fit(width, height, frame->scale, out->name, frame->warner);
    const bool is_grey = formats_is_grey(frame->palette, frame->rule);
    core_sampling sampling;
    core_tiles tiles = {0};
    const bool ok = core_sampling_of_squares(&sampling, region, size.shrink, err) &&
                    borrow_tiles(&p, &tiles, err) &&
                    sim_write_bands(out, size, is_grey ? PICTURE_GREY : PICTURE_RGB, &sampling,
                                    draw_cells, &p, err);
    core_tiles_free(&tiles);
    core_sampling_free(&sampling);
    return ok;
}

bool sim_save_cells_picture(gridstep_sim *sim, const char *path, const formats_frame *frame,
                            gridstep_error *err)
{
    base_output out;
    return base_output_open(&out, path, err) &&
           base_output_close(&out, write_cells(&out, sim, frame, err), err);
}
