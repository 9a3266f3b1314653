/* The commands that draw: strokes, rectangles, flood fills and random fills. */
#include <math.h>
#include <stdlib.h>

#include "apps/viewer/worker/arrays.h"
#include "apps/viewer/worker/edits.h"
#include "base/memory.h"
#include "base/numbers.h"

enum { MAX_FILL = 1 << 28, MAX_FILLED_ROWS = 1 << 16 };
enum { FLOOD_REACH = 4096 }; /* from the click, along each axis */

/* ---- Rectangles ---- */

/* The two axes that a shape lies along. Its region is one cell thick along the third. */
static void axes_of(const gridstep_region *region, int axes[2])
{
    const int flat = region->size[2] == 1 ? 2 : region->size[1] == 1;
    for (int i = 0; i < 2; i++) axes[i] = i + (i >= flat);
}

static bool paint_outline(gridstep_sim *sim, gridstep_stroke stroke, gridstep_error *err)
{
    const gridstep_region box = viewer_region_between(stroke.from, stroke.to);
    int axes[2];
    axes_of(&box, axes);
    memcpy(stroke.to, box.origin, sizeof stroke.to);
    for (int side = 0; side < 4; side++) {
        const int axis = axes[side % 2];
        memcpy(stroke.from, stroke.to, sizeof stroke.from);
        stroke.to[axis] = box.origin[axis] + (side < 2 ? (int64_t)box.size[axis] - 1 : 0);
        if (gridstep_sim_paint(sim, &stroke, err) != GRIDSTEP_OK) return false;
    }
    return true;
}

static bool paint_block(gridstep_sim *sim, gridstep_stroke stroke, gridstep_error *err)
{
    const gridstep_region box =
        viewer_overlap(viewer_region_between(stroke.from, stroke.to), cli_report_of(sim).grid);
    int axes[2];
    axes_of(&box, axes);
    if (viewer_cells_of(&box) > MAX_FILL || box.size[axes[1]] > MAX_FILLED_ROWS)
        return base_invalid(err, "a filled rectangle is limited to 2^16 rows and 2^28 cells");
    stroke.radius = 0;
    for (uint64_t row = 0; row < box.size[axes[1]]; row++) {
        memcpy(stroke.from, box.origin, sizeof stroke.from);
        stroke.from[axes[1]] += (int64_t)row;
        memcpy(stroke.to, stroke.from, sizeof stroke.to);
        stroke.to[axes[0]] += (int64_t)box.size[axes[0]] - 1;
        if (gridstep_sim_paint(sim, &stroke, err) != GRIDSTEP_OK) return false;
    }
    return true;
}

/* ---- Flood fill ---- */

typedef struct {
    gridstep_variable array;
    gridstep_region region;
    int axes[2];
    size_t width, height;
    char *values;
    double old, tolerance;
    bool *is_reached;
} flood;

static bool is_open(const flood *f, size_t at)
{
    return !f->is_reached[at] &&
           fabs(cli_value_at(f->array.type, f->values, at) - f->old) <= f->tolerance;
}

/* Marks a run of a row at a time, and keeps the starts of the runs beside it for later. */
static bool spread(flood *f, size_t seed, gridstep_error *err)
{
    size_t *stack = NULL, count = 0, capacity = 0;
    for (size_t at = seed;; at = stack[--count]) {
        const size_t row = at - at % f->width;
        while (at > row && is_open(f, at) && is_open(f, at - 1)) at--;
        for (const size_t first = at; at < row + f->width && is_open(f, at); at++) {
            f->is_reached[at] = true;
            const size_t beside[] = {at - f->width, at + f->width}; /* the first may wrap round */
            size_t *grown = base_grow(stack, &capacity, count + 2, sizeof *stack);
            if (!grown) {
                free(stack);
                return base_out_of_memory(err);
            }
            stack = grown;
            for (int i = 0; i < 2; i++)
                if (beside[i] < f->width * f->height && is_open(f, beside[i]) &&
                    (at == first || !is_open(f, beside[i] - 1)))
                    stack[count++] = beside[i];
        }
        if (!count) break;
    }
    free(stack);
    return true;
}

/* Whether it has come to a side of its region that is no side of its bounds. */
static bool leaks(const flood *f, const gridstep_region *bounds)
{
    for (size_t at = 0; at < f->width * f->height; at++) {
        if (!f->is_reached[at]) continue;
        const size_t place[] = {at % f->width, at / f->width};
        for (int i = 0; i < 2; i++) {
            const int axis = f->axes[i];
            const uint64_t own =
                (uint64_t)(f->region.origin[axis] - bounds->origin[axis]) + place[i];
            if ((place[i] == 0 && own > 0) ||
                (place[i] + 1 == f->region.size[axis] && own + 1 < bounds->size[axis]))
                return true;
        }
    }
    return false;
}

/* Painting the first cell gives the bytes of the value in the array's type. */
static bool fill_reached(gridstep_sim *sim, flood *f, gridstep_stroke stroke, gridstep_error *err)
{
    const gridstep_region seed = viewer_region_between(stroke.to, stroke.to);
    const size_t item = viewer_item_size(&f->array), cells = f->width * f->height;
    max_align_t value;
    memcpy(stroke.from, stroke.to, sizeof stroke.from);
    stroke.radius = 0;
    if (gridstep_sim_paint(sim, &stroke, err) != GRIDSTEP_OK ||
        gridstep_sim_read(sim, f->array.name, &seed, &value, item, err) != GRIDSTEP_OK)
        return false;
    for (size_t at = 0; at < cells; at++)
        if (f->is_reached[at]) memcpy(f->values + at * item, &value, item);
    return gridstep_sim_write(sim, f->array.name, &f->region, f->values, cells * item, err) ==
           GRIDSTEP_OK;
}

/* Real values count as alike if they differ by no more than the command's value. */
static bool paint_flood(gridstep_sim *sim, const viewer_command *command, gridstep_stroke stroke,
                        gridstep_error *err)
{
    const gridstep_region bounds = viewer_overlap(command->region, cli_report_of(sim).grid);
    if (!viewer_region_has(&bounds, stroke.to))
        return base_invalid(err, "that cell is off the grid");
    flood f = {viewer_array(sim, command->index),
               .old = viewer_value_at(sim, command->index, stroke.to)};
    f.tolerance = cli_is_real(f.array.type) ? command->value : 0;
    for (int axis = 0; axis < 3; axis++) {
        f.region.origin[axis] = stroke.to[axis] - FLOOD_REACH;
        f.region.size[axis] = 2 * FLOOD_REACH + 1;
    }
    f.region = viewer_overlap(f.region, bounds);
    const gridstep_region own = viewer_array_region(&f.array, f.region);
    if (viewer_cells_of(&own) != viewer_cells_of(&f.region))
        return base_invalid(err, "'%s' varies along one axis only; use the pen", f.array.name);
    axes_of(&f.region, f.axes);
    f.width = f.region.size[f.axes[0]];
    f.height = f.region.size[f.axes[1]];
    f.is_reached = calloc(f.width, f.height);
    const size_t x = (size_t)(stroke.to[f.axes[0]] - f.region.origin[f.axes[0]]);
    const size_t y = (size_t)(stroke.to[f.axes[1]] - f.region.origin[f.axes[1]]);
    f.values = viewer_read(sim, &f.array, &f.region, err);
    const bool ok = f.values && (f.is_reached || base_out_of_memory(err)) &&
                    spread(&f, y * f.width + x, err) &&
                    (!leaks(&f, &bounds) ||
                     base_invalid(err, "that area is not enclosed within %d cells", FLOOD_REACH)) &&
                    fill_reached(sim, &f, stroke, err);
    free(f.values);
    free(f.is_reached);
    return ok;
}

/* ---- Commands ---- */

static bool paint_shape(gridstep_sim *sim, const viewer_command *command, gridstep_stroke stroke,
                        gridstep_error *err)
{
    switch (command->shape) {
    case VIEWER_OUTLINE: return paint_outline(sim, stroke, err);
    case VIEWER_BLOCK: return paint_block(sim, stroke, err);
    case VIEWER_FLOOD: return paint_flood(sim, command, stroke, err);
    default: return gridstep_sim_paint(sim, &stroke, err) == GRIDSTEP_OK;
    }
}

bool viewer_paint(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    viewer_document *d = session->document;
    const gridstep_variable array = viewer_array(d->sim, command->index);
    const bool is_constant = array.role == GRIDSTEP_CONSTANT;
    gridstep_stroke stroke = command->stroke;
    stroke.struct_size = sizeof stroke;
    stroke.field = array.name;
    if (!viewer_begin_edit(session, command, err)) return false;
    const bool ok =
        (!is_constant || viewer_constants_begin_edit(&d->constants, d->sim, command->index, err)) &&
        paint_shape(d->sim, command, stroke, err) &&
        (!is_constant || gridstep_sim_recompute(d->sim, array.name, err) == GRIDSTEP_OK);
    return viewer_end_edit(session, command, ok, err);
}

bool viewer_fill_at_random(viewer_session *session, const viewer_command *command,
                           gridstep_error *err)
{
    gridstep_sim *sim = session->document->sim;
    const gridstep_report report = cli_report_of(sim);
    const gridstep_region region = viewer_overlap(command->region, report.grid);
    const uint64_t count = viewer_cells_of(&region);
    if (!viewer_need_rule(session, "filling", err)) return false;
    if (count > MAX_FILL) return base_invalid(err, "a random fill is limited to 2^28 cells");
    if (!count) return true;
    uint8_t *cells = malloc(count);
    if (!cells) return base_out_of_memory(err);
    const uint64_t seed = (session->options->sim.seed + ++session->soups) * 0x9e3779b97f4a7c15;
    unsigned short generator[3];
    memcpy(generator, &seed, sizeof generator);
    for (uint64_t i = 0; i < count; i++) {
        const double share = erand48(generator) / command->value;
        cells[i] = share < 1 ? (uint8_t)(1 + share * (double)(report.states - 1)) : 0;
    }
    const bool ok =
        viewer_begin_edit(session, command, err) &&
        viewer_end_edit(session, command,
                        gridstep_sim_write(sim, NULL, &region, cells, count, err) == GRIDSTEP_OK,
                        err);
    free(cells);
    return ok;
}
