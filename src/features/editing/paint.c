/* Paints strokes of a round brush on a rule's cells or a model's arrays. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/load.h"
#include "sim/regions.h"
#include "sim/saved_constants.h"
#include "sim/variables.h"

enum { MAX_STROKE_SIDE = 1 << 20, MAX_STROKE_CELLS = 1 << 26 };

/* ---- A stroke as runs of cells ---- */

/* The points within `radius` of a segment that starts at `from`. */
typedef struct {
    int64_t from[CORE_MAX_AXES];
    double direction[CORE_MAX_AXES], radius;
    core_block bounds; /* on the grid */
} capsule;

/* How far along the segment a point is nearest to it, if only the axes from `first` on count. */
static double nearest_share(const capsule *c, const double point[CORE_MAX_AXES], int first)
{
    double along = 0, length = 0;
    for (int axis = first; axis < CORE_MAX_AXES; axis++) {
        along += point[axis] * c->direction[axis];
        length += c->direction[axis] * c->direction[axis];
    }
    return length > 0 ? BASE_CLAMP(along / length, 0, 1) : 0;
}

static bool holds(const capsule *c, double point[CORE_MAX_AXES], int64_t x)
{
    point[0] = (double)(x - c->from[0]);
    const double share = nearest_share(c, point, 0);
    double distance = 0;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        distance = hypot(distance, point[axis] - share * c->direction[axis]);
    return distance <= c->radius;
}

/* Bisects a row between a cell that is `in` the capsule and one that is `out` of bounds. */
static int64_t last_held(const capsule *c, double point[CORE_MAX_AXES], int64_t in, int64_t out)
{
    while (llabs(out - in) > 1) {
        const int64_t middle = in + (out - in) / 2;
        *(holds(c, point, middle) ? &in : &out) = middle;
    }
    return in;
}

/* A capsule is convex, so a row has one run at most. Returns its length, and sets cell[0] to its
 * start. */
static int64_t run_in_row(const capsule *c, int64_t cell[CORE_MAX_AXES])
{
    double point[] = {0, (double)(cell[1] - c->from[1]), (double)(cell[2] - c->from[2])};
    const int64_t left = c->bounds.origin[0], right = left + c->bounds.size[0];
    const int64_t nearest =
        c->from[0] + (int64_t)floor(nearest_share(c, point, 1) * c->direction[0]);
    for (int64_t i = 0; i < 2; i++) {
        const int64_t x = BASE_CLAMP(nearest + i, left, right - 1);
        if (!holds(c, point, x)) continue;
        cell[0] = last_held(c, point, x, left - 1);
        return last_held(c, point, x, right) + 1 - cell[0];
    }
    return 0;
}

typedef bool run_fn(void *context, const int64_t cell[CORE_MAX_AXES], int64_t length,
                    gridstep_error *err);

static bool each_run(const capsule *c, run_fn *visit, void *context, gridstep_error *err)
{
    const core_block b = c->bounds;
    int64_t cell[CORE_MAX_AXES];
    for (cell[2] = b.origin[2]; b.size[0] && cell[2] < b.origin[2] + b.size[2]; cell[2]++) {
        for (cell[1] = b.origin[1]; cell[1] < b.origin[1] + b.size[1]; cell[1]++) {
            const int64_t length = run_in_row(c, cell);
            if (length && !visit(context, cell, length, err)) return false;
        }
    }
    return true;
}

/* The least radius that leaves no gap. */
static double thinnest(const double direction[CORE_MAX_AXES], double length)
{
    if (direction[0] != 0 && direction[1] != 0 && direction[2] != 0) return M_SQRT1_2;
    const double major = fmax(fmax(fabs(direction[0]), fabs(direction[1])), fabs(direction[2]));
    return length > 0 ? major / length / 2 + 1e-9 : 0;
}

static bool is_in_reach(int64_t place)
{
    return place >= -2 * CORE_MAX_COORDINATE && place <= 2 * CORE_MAX_COORDINATE;
}

static bool capsule_of(const gridstep_stroke *stroke, gridstep_region grid, capsule *c,
                       gridstep_error *err)
{
    if (!(stroke->radius >= 0 && stroke->radius <= MAX_STROKE_SIDE))
        return base_invalid(err, "a brush's radius is from 0 to %d cells", MAX_STROKE_SIDE);
    const int64_t margin = (int64_t)stroke->radius;
    double length = 0, in_bounds = 1, across = 1;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const int64_t from = c->from[axis] = stroke->from[axis], to = stroke->to[axis];
        if (!is_in_reach(from) || !is_in_reach(to))
            return base_invalid(err, "a stroke must lie within 2 * 10^18 of 0");
        const int64_t low = BASE_MAX(BASE_MIN(from, to) - margin, grid.origin[axis]);
        const int64_t high =
            BASE_MIN(BASE_MAX(from, to) + margin + 1, grid.origin[axis] + (int64_t)grid.size[axis]);
        c->bounds.origin[axis] = low;
        c->bounds.size[axis] = BASE_MAX(high - low, 0);
        c->direction[axis] = (double)(to - from);
        length = hypot(length, c->direction[axis]);
        in_bounds *= (double)c->bounds.size[axis];
        across *= (double)BASE_MIN(c->bounds.size[axis], 2 * margin + 1);
    }
    c->radius = fmax(stroke->radius, thinnest(c->direction, length));
    const int64_t *size = c->bounds.size;
    return (BASE_MAX(BASE_MAX(size[0], size[1]), size[2]) <= MAX_STROKE_SIDE &&
            fmin(in_bounds, across * (1 + length / (2 * (double)margin + 1))) <=
                MAX_STROKE_CELLS) ||
           base_invalid(err, "a stroke is limited to 2^20 cells across and 2^26 in all; zoom in");
}

/* ---- Models ---- */

typedef struct {
    gridstep_sim *sim;
    int field;
    char *row; /* of the brush's value */
} field_brush;

static bool paint_values(void *context, const int64_t cell[CORE_MAX_AXES], int64_t length,
                         gridstep_error *err)
{
    const field_brush *b = context;
    const core_model *model = b->sim->job.model;
    const int axis = model->arrays[b->field].axis;
    const int64_t first = axis == CORE_NONE ? core_index_of(model->size, cell) : cell[axis];
    return sim_write_values(b->sim, b->field, first, axis > CORE_X ? 1 : length, b->row, err);
}

static double fitted(core_type type, double value)
{
    value = BASE_CLAMP(value, core_type_min(type), core_type_max(type));
    return core_is_real(type) ? value : round(value);
}

static bool can_edit(const gridstep_sim *sim, int array, gridstep_error *err)
{
    return array < sim->job.model->field_count || !sim->is_in_batch ||
           base_invalid(err, "the members of a batch share their constants");
}

static bool paint_field(gridstep_sim *sim, const gridstep_stroke *stroke, const capsule *c,
                        gridstep_error *err)
{
    field_brush b = {sim};
    if (!sim_find_array(sim->job.model, stroke->field, &b.field, err) ||
        !can_edit(sim, b.field, err))
        return false;
    if (!isfinite(stroke->value)) return base_invalid(err, "a brush's value must be finite");
    const core_type type = core_array_type(sim->job.model, b.field);
    const core_bits bits = core_bits_of(type, fitted(type, stroke->value));
    const size_t size = core_type_size(type), width = (size_t)c->bounds.size[0];
    b.row = calloc(width + 1, size);
    if (!b.row) return base_out_of_memory(err);
    for (size_t i = 0; i < width; i++) memcpy(b.row + i * size, &bits, size);
    sim->job.model->arrays[b.field].origin = CORE_GIVEN;
    const bool ok = each_run(c, paint_values, &b, err);
    free(b.row);
    return ok && (sim->nonfinite_field == CORE_NONE || sim_find_nonfinite(sim, err));
}

static bool recompute(gridstep_sim *sim, const char *name, gridstep_error *err)
{
    core_model *model = sim->job.model;
    int array;
    uint64_t readers;
    if (!sim_is_of_model(sim, err) || !sim_can_change(sim, err) ||
        !sim_find_array(model, name, &array, err) || !can_edit(sim, array, err))
        return false;
    if (array < model->field_count)
        return base_invalid(err, "'%s' is a field, not a constant", model->arrays[array].name);
    if (!sim_find_readers(model, array, &readers, err)) return false;
    for (int i = array; i < model->array_count; i++) {
        if (!(readers >> i & 1)) continue;
        sim_touch(sim);
        core_array_spec *constant = &model->arrays[i];
        free(constant->file); /* a snapshot's, which would stand in for the `init` */
        constant->file = NULL;
        constant->is_saved = false;
        constant->origin = CORE_COMPUTED;
        sim->is_lost = !sim_compute_array(sim->group, i, err);
        if (sim->is_lost) return false;
    }
    return true;
}

gridstep_status gridstep_sim_recompute(gridstep_sim *sim, const char *constant, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(recompute(sim, constant, &inner), &inner, err);
}

/* ---- Rules ---- */

typedef struct {
    core_patch patch;
    core_word word; /* has the brush's state in every cell */
} cell_brush;

static bool paint_cells(void *context, const int64_t cell[CORE_MAX_AXES], int64_t length,
                        gridstep_error *err)
{
    cell_brush *b = context;
    for (int64_t done = 0; done < length; done += 64) {
        b->word.x = cell[0] + done;
        b->word.y = cell[1];
        b->word.alive = core_bits_between(0, length - done);
        if (!core_patch_add(&b->patch, &b->word, err)) return false;
    }
    return true;
}

static bool paint_rule(gridstep_sim *sim, double state, const capsule *c, gridstep_error *err)
{
    if (!(state >= 0 && state < sim->job.rule->states && state == floor(state)))
        return base_invalid(err, "the rule has no state %g", state);
    cell_brush b = {sim_patch_for(sim), .word.planes = BASE_COUNT(b.word.bits)};
    for (int p = 0; p < b.word.planes; p++) b.word.bits[p] = -((uint64_t)state >> p & 1);
    const bool ok = each_run(c, paint_cells, &b, err) && sim_patch(sim, &b.patch, err);
    core_patch_free(&b.patch);
    return ok;
}

gridstep_status gridstep_sim_paint(gridstep_sim *sim, const gridstep_stroke *stroke,
                                   gridstep_error *err)
{
    gridstep_error inner = {0};
    gridstep_stroke own = {0};
    capsule c;
    const bool ok = sim_take_struct(stroke, &own, sizeof own, &inner) &&
                    sim_has_cells(sim, &inner) && sim_can_change(sim, &inner) &&
                    capsule_of(&own, sim->report.grid, &c, &inner) &&
                    (sim->job.model ? paint_field(sim, &own, &c, &inner)
                                    : paint_rule(sim, own.value, &c, &inner));
    return base_return_status(ok, &inner, err);
}
