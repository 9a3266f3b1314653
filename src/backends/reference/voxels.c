#include <math.h>
#include <stdlib.h>

#include "backends/reference/volume.h"

typedef struct {
    core_type type;
    double low, high;
} measurer;

static bool measure_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    measurer *m = context;
    for (int64_t i = 0; i < count; i++) {
        const double value = core_value_at(m->type, values, i);
        if (value < m->low && isfinite(value)) m->low = value;
        if (value > m->high && isfinite(value)) m->high = value;
    }
    return true;
}

bool reference_measure(const core_state *state, int array, core_block block, double range[2],
                       gridstep_error *err)
{
    measurer m = {core_array_type(state->job.model, array), INFINITY, -INFINITY};
    const bool ok = core_state_each_run(state, array, block, measure_run, &m, err);
    range[0] = m.low;
    range[1] = m.high;
    return ok;
}

static uint16_t voxel_of(core_type type, const core_voxel_scale *s, double value)
{
    if (!isfinite(value)) return VOXEL_NOT_FINITE;
    if (!core_is_real(type)) value = (double)((int64_t)value - s->base);
    const bool is_double = core_voxel_arithmetic(type) == CORE_FLOAT64;
    const double exact =
        is_double ? (value * s->factor - s->offset) * s->slope
                  : ((float)value * (float)s->factor - (float)s->offset) * (float)s->slope;
    const double inside = exact > 0 ? BASE_MIN(exact, VOXEL_MAX) : 0;
    return (uint16_t)(is_double ? inside + 0.5 : (float)inside + 0.5F);
}

typedef struct {
    uint64_t sum, cells;
    uint16_t most;
} voxel_total;

typedef struct {
    core_type type;
    const volume_grid *grid;
    const core_voxel_scale *scale;
    uint16_t *voxels;    /* the next plane */
    voxel_total *totals; /* of that plane */
    uint64_t cell[CORE_MAX_AXES], voxel[CORE_MAX_AXES];
} shrinker;

static void finish_plane(shrinker *s)
{
    const voxel_total *end = s->totals + (size_t)s->grid->count[0] * s->grid->count[1];
    for (voxel_total *t = s->totals; t < end; t++) {
        const bool takes_max = s->grid->takes_max || t->most == VOXEL_NOT_FINITE;
        *s->voxels++ = (uint16_t)(takes_max ? t->most : t->sum / t->cells);
        *t = (voxel_total){0};
    }
}

/* Moves to the next cell along an axis. True if that starts the axis again. */
static bool advance(shrinker *s, int axis)
{
    const uint64_t size = s->grid->size[axis], count = s->grid->count[axis];
    if ((++s->cell[axis] + 1) * count <= (s->voxel[axis] + 1) * size) return false;
    if (axis == 2) finish_plane(s);
    if (++s->voxel[axis] < count) return false;
    s->cell[axis] = s->voxel[axis] = 0;
    return true;
}

static bool add_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    shrinker *s = context;
    for (int64_t i = 0; i < count; i++) {
        const uint16_t own = voxel_of(s->type, s->scale, core_value_at(s->type, values, i));
        voxel_total *t = &s->totals[s->voxel[1] * s->grid->count[0] + s->voxel[0]];
        *t = (voxel_total){t->sum + own, t->cells + 1, BASE_MAX(t->most, own)};
        if (advance(s, 0) && advance(s, 1)) advance(s, 2);
    }
    return true;
}

bool reference_make_voxels(const core_state *state, int array, core_block block,
                           const volume_grid *grid, const core_voxel_scale *scale, uint16_t *voxels,
                           gridstep_error *err)
{
    shrinker s = {core_array_type(state->job.model, array), grid, scale,
                  .totals = calloc((size_t)grid->count[0] * grid->count[1], sizeof(voxel_total))};
    s.voxels = voxels;
    const bool ok = s.totals ? core_state_each_run(state, array, block, add_run, &s, err)
                             : base_out_of_memory(err);
    free(s.totals);
    return ok;
}
