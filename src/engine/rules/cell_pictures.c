#include "engine/rules/cell_pictures.h"

#include <stdlib.h>

#include "engine/rules/rule_sim.h"
#include "reference/picture.h"

double engine_cells_within(const model_census *census, model_box region)
{
    const double in_tiles = (double)census->population * MODEL_TILE_SIDE * MODEL_TILE_SIDE;
    return BASE_MIN(model_box_area(model_box_intersect(region, census->live)), in_tiles);
}

bool engine_shoot_cells(gridstep_sim *sim, const model_lens *lens, const model_inks *inks,
                        bool on_device, model_pixel *pixels, gridstep_error *err)
{
    engine_grid *grid = engine_as_rule(sim)->grid;
    if (on_device && grid->methods->shoot)
        return grid->methods->shoot(grid, lens, inks, pixels, err);
    model_census census;
    return engine_rule_census(sim, &census, err) &&
           reference_shoot(engine_rule_rows_within(sim, &census, model_lens_box(lens)), census.live,
                           lens, inks, pixels, err);
}

bool engine_cells_thumbnail(gridstep_sim *sim, model_box region, const formats_palette *palette,
                            int longest, thumbnail *t, gridstep_error *err)
{
    region = formats_picture_box(region);
    model_inks inks;
    formats_inks(palette, engine_as_rule(sim)->problem.rule, &inks);
    *t = (thumbnail){{region.size[MODEL_X], region.size[MODEL_Y]},
                     .ground = thumbnail_colour(inks.states[0])};
    model_lens lens;
    model_census census;
    bool ok = engine_fit_thumbnail(t, region, longest, &lens, err) &&
              engine_rule_census(sim, &census, err);
    if (ok) t->colours = calloc(model_lens_blocks(&lens), sizeof *t->colours);
    ok = ok && (t->colours || base_out_of_memory(err)) &&
         engine_shoot_cells(
             sim, &lens, &inks,
             engine_is_worth_shooting(engine_cells_within(&census, region), engine_is_shrunk(t)),
             t->colours, err);
    model_lens_free(&lens);
    return ok;
}

/* ---- Files ---- */

typedef struct {
    gridstep_sim *sim;
    bool on_device;
    model_inks inks;
    model_rows cells; /* if not, where they are */
    model_box live;
} cell_painter;

static bool draw_cells(void *context, const model_lens *band, model_pixel *pixels,
                       gridstep_error *err)
{
    const cell_painter *p = context;
    return p->on_device ? engine_shoot_cells(p->sim, band, &p->inks, true, pixels, err)
                        : reference_shoot(p->cells, p->live, band, &p->inks, pixels, err);
}

/* A source may have to make the tiles that it lends, so it is asked once and not for each band. */
static bool borrow_tiles(cell_painter *p, model_tiles *tiles, gridstep_error *err)
{
    if (p->on_device || !p->cells.lend) return true;
    const bool ok = model_tiles_view(tiles, p->cells, p->live, err);
    p->cells = model_tiles_rows(tiles);
    return ok;
}

static bool write_cells(base_output *out, gridstep_sim *sim, const formats_frame *frame,
                        gridstep_error *err)
{
    const model_box region = formats_picture_box(frame->region);
    const int64_t width = region.size[MODEL_X], height = region.size[MODEL_Y];
    if (BASE_MAX(width, height) <= PICTURE_LONGEST_SIDE) return formats_write_png(out, frame, err);
    model_census census;
    if (!engine_rule_census(sim, &census, err)) return false;
    cell_painter p = {.sim = sim,
                      .on_device =
                          engine_as_rule(sim)->grid->methods->shoot &&
                          engine_is_worth_shooting(engine_cells_within(&census, region), true),
                      .cells = engine_rule_rows_within(sim, &census, region),
                      .live = census.live};
    formats_inks(frame->palette, frame->rule, &p.inks);
    const picture_size size = picture_fit(width, height, frame->scale, out->name, frame->warner);
    const bool is_grey = formats_is_grey(frame->palette, frame->rule);
    model_lens lens;
    model_tiles tiles = {0};
    const bool ok = model_lens_of_squares(&lens, region, size.shrink, err) &&
                    borrow_tiles(&p, &tiles, err) &&
                    engine_write_bands(out, size, is_grey ? PICTURE_GREY : PICTURE_RGB, &lens,
                                       draw_cells, &p, err);
    model_tiles_free(&tiles);
    model_lens_free(&lens);
    return ok;
}

bool engine_save_cells_picture(gridstep_sim *sim, const char *path, const formats_frame *frame,
                               gridstep_error *err)
{
    base_output out;
    return base_output_open(&out, path, err) &&
           base_output_close(&out, write_cells(&out, sim, frame, err), err);
}
