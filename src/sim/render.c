/* gridstep_sim_render: a picture in memory. The device colours one block for each cell or each
 * pixel, whichever is larger, and the host only repeats those, so that no more than they have to be
 * transferred. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/picture.h"
#include "sim/picture.h"
#include "sim/volume.h"

enum { OFF_GRID = -1, MIN_SCALE_FOR_LINES = 4 };

/* No picture reaches further than this from 0, so that differences fit in 64 bits. */
#define HORIZON (4 * CORE_MAX_COORDINATE)

/* ---- From pixels to cells ---- */

/* A large cell has the pixels whose middles it covers, and a small one belongs to the pixel that
 * covers its own middle. Rounding then matters only where the view cuts one in half. */
static int64_t first_cell(const gridstep_render_params *p, int axis, int64_t pixel)
{
    const double cells = p->scale >= 1 ? p->offset[axis] + ((double)pixel + 0.5) / p->scale
                                       : p->offset[axis] + (double)pixel / p->scale + 0.5;
    const int64_t cell = p->origin[axis] + (int64_t)floor(BASE_CLAMP(cells, -7e18, 7e18));
    return BASE_CLAMP(cell, -HORIZON - 1, HORIZON);
}

static void fit_to(gridstep_render_params *p, core_box extent)
{
    p->scale = INFINITY;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        /* A side too long to be exact gets some slack, so that its last cell is not rounded away.
         */
        const int64_t side = extent.size[axis] + (extent.size[axis] >> 48);
        p->scale = fmin(p->scale, (double)p->size[axis] / (double)side);
    }
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const double spare = (double)p->size[axis] / p->scale - (double)extent.size[axis];
        p->origin[axis] = extent.origin[axis];
        p->offset[axis] = -fmax(spare, 0) / 2;
    }
}

/* What a column or a row of pixels shows. */
typedef struct {
    int32_t block; /* or OFF_GRID */
    bool has_line;
} stripe;

typedef struct {
    gridstep_render_params params;
    core_sampling sampling;
    stripe *stripes[CORE_AXES];
    core_pixel *blocks;
    double level; /* as in gridstep_rendering */
} frame;

static void cut_axis(frame *f, int axis, core_box grid)
{
    const gridstep_render_params *p = &f->params;
    const bool has_lines = p->scale >= MIN_SCALE_FOR_LINES && (p->lines & UINT8_MAX);
    int64_t *edges = f->sampling.edges[axis], count = 0;
    int64_t last = first_cell(p, axis, -1), cell = first_cell(p, axis, 0);
    for (int64_t i = 0; i < (int64_t)p->size[axis]; i++) {
        const int64_t next = first_cell(p, axis, i + 1);
        const int64_t low = BASE_MAX(cell, grid.origin[axis]);
        const int64_t high = BASE_MIN(BASE_MAX(next, cell + 1), core_box_end(grid, axis));
        if (low < high && (!count || low > edges[count - 1])) edges[count++] = low;
        if (low < high) edges[count] = high;
        f->stripes[axis][i] =
            (stripe){low < high ? (int32_t)count - 1 : OFF_GRID, has_lines && cell != last};
        last = cell;
        cell = next;
    }
    f->sampling.count[axis] = count;
}

static bool cut(frame *f, core_box grid, gridstep_error *err)
{
    const uint64_t *size = f->params.size;
    if (!core_sampling_make(&f->sampling, (int64_t)size[CORE_X], (int64_t)size[CORE_Y], err))
        return false;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        f->stripes[axis] = calloc(size[axis], sizeof(stripe));
        if (!f->stripes[axis]) return base_out_of_memory(err);
        cut_axis(f, axis, grid);
    }
    f->blocks = malloc(core_sampling_blocks(&f->sampling) * sizeof *f->blocks + 1);
    return f->blocks || base_out_of_memory(err);
}

/* ---- From blocks to pixels ---- */

static core_pixel lined(core_pixel under, uint32_t line)
{
    const uint32_t alpha = line & UINT8_MAX;
    uint8_t rgb[3];
    for (int c = 0; c < 3; c++) {
        const uint32_t over = line >> (24 - 8 * c) & UINT8_MAX;
        rgb[c] = (uint8_t)((over * alpha + core_pixel_part(under, c) * (255 - alpha) + 127) / 255);
    }
    return core_pixel_of(rgb);
}

/* `row` starts as the colour off the grid. */
static void make_row(const frame *f, stripe across, core_pixel *row)
{
    const stripe *columns = f->stripes[CORE_X], *end = columns + f->params.size[CORE_X];
    const core_pixel *blocks = f->blocks + across.block * f->sampling.count[CORE_X];
    while (columns < end && columns->block == OFF_GRID) columns++, row++;
    const int64_t count = f->sampling.count[CORE_X];
    if (f->params.scale <= 1 && columns[count - 1].block == count - 1) { /* none is repeated */
        memcpy(row, blocks, (size_t)count * sizeof *row);
        columns += count;
        row += count;
    }
    for (; columns < end && columns->block != OFF_GRID; columns++, row++)
        *row = across.has_line || columns->has_line ? lined(blocks[columns->block], f->params.lines)
                                                    : blocks[columns->block];
}

static bool compose(const frame *f, uint8_t *pixels, gridstep_error *err)
{
    const size_t width = f->params.size[CORE_X];
    core_pixel *blank = calloc(2 * width, sizeof *blank), *row = blank + width;
    if (!blank) return base_out_of_memory(err);
    for (size_t x = 0; x < 2 * width; x++) blank[x] = __builtin_bswap32(f->params.off_grid);
    stripe made = {OFF_GRID};
    for (size_t y = 0; y < f->params.size[CORE_Y]; y++) {
        const stripe own = f->stripes[CORE_Y][y];
        const bool is_blank = own.block == OFF_GRID || !f->sampling.count[CORE_X];
        if (!is_blank && (own.block != made.block || own.has_line != made.has_line))
            make_row(f, made = own, row);
        memcpy(pixels + y * f->params.pitch, is_blank ? blank : row, width * sizeof *row);
    }
    free(blank);
    return true;
}

/* ---- The call ---- */

static bool draw_blocks(gridstep_sim *sim, formats_view view, frame *f, gridstep_error *err)
{
    gridstep_render_params *p = &f->params;
    if (p->scale == 0 && !sim_extent(sim, &view.region, err)) return false;
    if (p->scale == 0) fit_to(p, formats_picture_box(&view));
    view.region = core_job_extent(&sim->job, core_box_grown((core_box){0}, HORIZON));
    if (!cut(f, formats_picture_box(&view), err)) return false;
    if (!core_sampling_blocks(&f->sampling)) return true;
    core_image image;
    sim_image_for(&view, &image);
    image.sampling = &f->sampling;
    image.pixels = f->blocks;
    const bool ok = sim_draw(sim, &image, err);
    core_image_colour_range(&image, p->range);
    return ok;
}

static bool draw(gridstep_sim *sim, frame *f, uint8_t *pixels, gridstep_error *err)
{
    gridstep_render_params *p = &f->params;
    const gridstep_save_params as_saved = {.palette = p->palette,
                                           .field = p->field,
                                           .range = {p->range[0], p->range[1]},
                                           .slice = p->slice,
                                           .view = p->view};
    formats_view view;
    if (!sim_view_check(sim, &as_saved, &view, err)) return false;
    if (!formats_shows_volume(&view))
        return draw_blocks(sim, view, f, err) && compose(f, pixels, err);
    sim_volume_picture volume = {{p->size[CORE_X], p->size[CORE_Y]}, p->pitch, p->off_grid, pixels};
    const bool ok = sim_draw_volume(sim, &view, &volume, err);
    memcpy(p->range, volume.range, sizeof p->range);
    f->level = volume.level;
    return ok;
}

static bool check(gridstep_render_params *p, const uint8_t *pixels, size_t bytes,
                  gridstep_error *err)
{
    for (int axis = 0; axis < CORE_AXES; axis++) {
        if (p->size[axis] < 1 || p->size[axis] > PICTURE_LONGEST_SIDE)
            return base_invalid(err, "a picture's side is from 1 to %d pixels, not %" PRIu64,
                                PICTURE_LONGEST_SIDE, p->size[axis]);
        if (p->origin[axis] < -HORIZON / 2 || p->origin[axis] > HORIZON / 2)
            return base_invalid(err, "a picture's origin must be within 2 * 10^18 of 0");
        if (!isfinite(p->offset[axis])) return base_invalid(err, "an offset must be finite");
    }
    if (!isfinite(p->scale) || p->scale < 0)
        return base_invalid(err, "a scale must be positive and finite, or 0 to fit the extent");
    const uint64_t row = p->size[CORE_X] * sizeof(core_pixel);
    if (!p->pitch) p->pitch = row;
    if (p->pitch < row)
        return base_invalid(err, "a row takes %" PRIu64 " bytes, but the pitch is %" PRIu64, row,
                            p->pitch);
    if (!pixels || bytes < row || bytes - row < base_saturating_mul(p->pitch, p->size[CORE_Y] - 1))
        return base_invalid(err, "%zu bytes are too few for %" PRIu64 " rows of %" PRIu64,
                            pixels ? bytes : 0, p->size[CORE_Y], p->pitch);
    return true;
}

static bool report(const frame *f, gridstep_rendering *given, gridstep_error *err)
{
    const gridstep_render_params *p = &f->params;
    const gridstep_rendering own = {sizeof own,
                                    {p->origin[CORE_X], p->origin[CORE_Y]},
                                    {p->offset[CORE_X], p->offset[CORE_Y]},
                                    p->scale,
                                    {p->range[0], p->range[1]},
                                    f->level};
    return !given || sim_give_struct(given, &own, sizeof own, err);
}

gridstep_status gridstep_sim_render(gridstep_sim *sim, const gridstep_render_params *params,
                                    uint8_t *pixels, size_t bytes, gridstep_rendering *rendering,
                                    gridstep_error *err)
{
    gridstep_error inner = {0};
    frame f = {0};
    const bool ok = sim_take_struct(params, &f.params, sizeof f.params, &inner) &&
                    check(&f.params, pixels, bytes, &inner) && sim_has_cells(sim, &inner) &&
                    draw(sim, &f, pixels, &inner) && report(&f, rendering, &inner);
    core_sampling_free(&f.sampling);
    free(f.stripes[CORE_X]);
    free(f.stripes[CORE_Y]);
    free(f.blocks);
    return base_return_status(ok, &inner, err);
}

gridstep_status gridstep_sim_colours(const gridstep_sim *sim, const char *palette,
                                     uint8_t rgb[GRIDSTEP_COLOURS][3], gridstep_error *err)
{
    gridstep_error inner = {0};
    const formats_palette *found;
    const core_rule *rule = sim->job.rule;
    const bool ok = formats_find_palette(palette, &found, &inner);
    for (int i = 0; ok && i < GRIDSTEP_COLOURS; i++) {
        if (rule)
            formats_state_colour(found, rule, (unsigned)(i < rule->states ? i : 0), rgb[i]);
        else
            formats_colour(found, i / (GRIDSTEP_COLOURS - 1.0), rgb[i]);
    }
    return base_return_status(ok, &inner, err);
}
