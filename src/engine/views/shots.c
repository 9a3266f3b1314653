#include "engine/views/shots.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/rules/rule_sim.h"
#include "reference/picture.h"

/* One work-item sums a block, and must not keep a display's GPU for long. */
enum { MOST_SAMPLES = 1 << 20 };

/* ---- Rules ---- */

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
           reference_shoot(engine_rule_rows(sim), census.live, lens, inks, pixels, err);
}

/* ---- Fields ---- */

static int64_t stride_for(const model_lens *lens)
{
    const uint64_t width = model_lens_longest(lens, MODEL_X),
                   height = model_lens_longest(lens, MODEL_Y);
    uint64_t stride = 1;
    while (base_ceil_div(width, stride) * base_ceil_div(height, stride) > MOST_SAMPLES) stride++;
    return (int64_t)stride;
}

static bool take_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    reference_averager *a = context;
    for (int64_t i = 0; i < count; i++)
        reference_averager_add(a, formats_value_at(a->type, values, i));
    return true;
}

/* Where every block is one cell there is nothing to average, and that is most pictures. */
static bool copy_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    reference_averager *a = context;
    double low = a->range[0], high = a->range[1];
    for (int64_t i = 0; i < count; i++) {
        const double value = a->means[i] = formats_value_at(a->type, values, i);
        if (!isfinite(value)) continue;
        low = BASE_MIN(low, value);
        high = BASE_MAX(high, value);
    }
    a->means += count;
    a->range[0] = low;
    a->range[1] = high;
    return true;
}

static bool average_on_host(const formats_view *view, const model_lens *lens,
                            engine_field_shot *shot, gridstep_error *err)
{
    const model_box box = model_lens_box(lens);
    model_block block = formats_plane_of(view);
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        block.origin[formats_plane_axis(view, axis)] = box.origin[axis];
        block.size[formats_plane_axis(view, axis)] = box.size[axis];
    }
    shot->values = malloc(shot->blocks * sizeof *shot->values);
    if (!shot->values) return base_out_of_memory(err);
    reference_averager a = {view->type, *lens, stride_for(lens), shot->values};
    formats_run_fn *take = model_box_area(box) > (double)shot->blocks ? take_run : copy_run;
    const bool ok = reference_averager_begin(&a, err) &&
                    formats_each_run(view, view->first_field, block, take, &a, err);
    memcpy(shot->range, a.range, sizeof a.range);
    free(a.running);
    return ok;
}

bool engine_shoot_field(engine_fields *fields, const formats_view *view, const model_lens *lens,
                        engine_field_shot *shot, gridstep_error *err)
{
    *shot = (engine_field_shot){model_lens_blocks(lens)};
    const bool ok =
        fields && fields->methods->locate
            ? engine_means_take(&shot->means, fields->methods->locate(fields, view->first_field),
                                view, lens, stride_for(lens), shot->range, err)
            : average_on_host(view, lens, shot, err);
    for (int i = 0; i < 2; i++) shot->range[i] += 0; /* whichever zero came first, it is now +0 */
    return ok;
}

bool engine_tint_field(const engine_field_shot *shot, const double range[2],
                       const model_palette *palette, model_pixel *pixels, gridstep_error *err)
{
    if (!shot->values) return engine_means_tint(&shot->means, range, palette, pixels, err);
    for (size_t i = 0; i < shot->blocks; i++)
        pixels[i] = palette->levels[model_level(range, shot->values[i])];
    return true;
}

/* ---- Thumbnails ---- */

/* Also sets the size in pixels. */
static bool fit(thumbnail *t, model_box box, int longest, model_lens *lens, gridstep_error *err)
{
    const int64_t shrink = (BASE_MAX(box.size[MODEL_X], box.size[MODEL_Y]) + longest - 1) / longest;
    const bool ok = model_lens_of_squares(lens, box, shrink, err);
    t->width = (int)lens->count[MODEL_X];
    t->height = (int)lens->count[MODEL_Y];
    return ok;
}

static bool is_shrunk(const thumbnail *t)
{
    return t->width < t->cells[MODEL_X] || t->height < t->cells[MODEL_Y];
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
    bool ok = fit(t, region, longest, &lens, err) && engine_rule_census(sim, &census, err);
    if (ok) t->colours = calloc(model_lens_blocks(&lens), sizeof *t->colours);
    ok = ok && (t->colours || base_out_of_memory(err)) &&
         engine_shoot_cells(
             sim, &lens, &inks,
             engine_is_worth_shooting(engine_cells_within(&census, region), is_shrunk(t)),
             t->colours, err);
    model_lens_free(&lens);
    return ok;
}

bool engine_fetch_means(engine_field_shot *shot, gridstep_error *err)
{
    if (shot->values) return true;
    shot->values = calloc(shot->blocks, sizeof *shot->values);
    return shot->values ? engine_means_read(&shot->means, shot->values, err)
                        : base_out_of_memory(err);
}

bool engine_field_thumbnail(engine_fields *fields, const formats_view *view, int longest,
                            thumbnail *t, gridstep_error *err)
{
    const model_box box = formats_plane_box(view);
    *t = thumbnail_frame(view);
    model_lens lens;
    engine_field_shot shot = {0};
    const bool ok = fit(t, box, longest, &lens, err) &&
                    engine_shoot_field(
                        engine_is_worth_shooting(model_box_area(box), is_shrunk(t)) ? fields : NULL,
                        view, &lens, &shot, err) &&
                    engine_fetch_means(&shot, err);
    model_lens_free(&lens);
    t->values = shot.values;
    if (!ok) return false;
    t->low = t->high = t->values[0];
    for (size_t i = 0; i < shot.blocks; i++) {
        t->low = BASE_MIN(t->low, t->values[i]);
        t->high = BASE_MAX(t->high, t->values[i]);
    }
    return true;
}
