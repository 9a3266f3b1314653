#include "planner/convolve.h"

#include <inttypes.h>
#include <math.h>

#include "compiler/codegen/passes.h"
#include "core/convolution.h"
#include "planner/stencil_source.h"

enum {
    LEVEL_OPERATIONS = 8, /* for a point, in a level of the transform and of its inverse */
    MOVE_OPERATIONS = 8,  /* to load and store a point */
    REDUCTION_BYTES = 32, /* of local memory for each work-item, which passes.cl has taken */
    SCRATCH_SHARE = 16,   /* of the device's memory, past which fewer work-groups take tiles */
    PADDING = 16          /* as in convolve.cl */
};

static bool is_used(const core_model *model, int table)
{
    for (int i = 0; i < model->pass_count; i++)
        if (model->passes[i].kind == CORE_PASS_CONVOLVE && model->passes[i].weights == table)
            return true;
    return false;
}

/* Of the largest member. */
static uint64_t count_blocks(const codegen_stencil *stencil, const core_convolution *shape)
{
    uint64_t blocks = 1;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const int64_t start = core_convolution_start(stencil->model, shape, axis);
        blocks *= base_ceil_div((uint64_t)(stencil->max_size[axis] - start),
                                (uint64_t)shape->block[axis]);
    }
    return blocks;
}

uint64_t planner_convolution_work(const codegen_stencil *stencil)
{
    uint64_t work = 0;
    for (int table = 0; table < stencil->model->table_count; table++) {
        if (!is_used(stencil->model, table)) continue;
        const core_convolution shape = core_convolution_of(stencil->model, table);
        const int levels = shape.bits[0] + shape.bits[1] + shape.bits[2];
        const int64_t each =
            MOVE_OPERATIONS + (shape.uses_fft ? (int64_t)LEVEL_OPERATIONS * levels : shape.weights);
        work = BASE_MAX(work, base_saturating_mul(count_blocks(stencil, &shape),
                                                  (uint64_t)(shape.points * each)));
    }
    return work;
}

/* Direct sums that are dropped may read past their tile, so they get room for a complex one too. */
static uint64_t tile_numbers(const core_convolution *shape)
{
    return 2 * (uint64_t)(shape->points + shape->points / PADDING);
}

static bool fits_locally(const planner_stencil_job *job, const core_convolution *shape)
{
    const uint64_t bytes = tile_numbers(shape) * planner_number_bytes(job->stencil);
    return job->target.group_size > 1 &&
           bytes + REDUCTION_BYTES * job->target.group_size <= planner_local_bytes(job);
}

/* The work-groups of a member that take tiles. */
static uint64_t busy_groups(const planner_stencil_job *job, size_t groups,
                            const core_convolution *shape)
{
    const gridstep_device *about = &job->target.about;
    const uint64_t budget = BASE_MIN(about->memory / SCRATCH_SHARE, about->largest_buffer);
    const uint64_t fit = budget / job->stencil->member_count / tile_numbers(shape) /
                         planner_number_bytes(job->stencil);
    if (fits_locally(job, shape)) return groups;
    return BASE_CLAMP(fit, 1, BASE_MIN(groups, count_blocks(job->stencil, shape)));
}

static void define_axes(base_text *source, const char *name, const int values[CORE_MAX_AXES])
{
    base_text_add(source, "#undef %s\n#define %s(axis) OF_AXIS(axis, %d, %d, %d)\n", name, name,
                  values[0], values[1], values[2]);
}

static void redefine(base_text *source, const char *name, int64_t value)
{
    base_text_add(source, "#undef %s\n#define %s %" PRId64 "\n", name, name, value);
}

static void define_twiddles(const core_model *model, int table, const core_convolution *shape,
                            base_text *source)
{
    const size_t size = core_type_size(model->type);
    const char *twiddles =
        (const char *)core_table_data(model, table) + (size_t)shape->weights * size;
    base_text_add(source, "#undef FIRST_TWIDDLES\n#define FIRST_TWIDDLES");
    for (int64_t i = 0; shape->uses_fft && i < INT64_C(2) * CORE_SPECTRUM_COLUMNS; i++) {
        const double value = core_value_at(model->type, twiddles, i / 2 + i % 2 * shape->twiddles);
        base_text_add(source, " %s0x%" PRIx64 "p-60%s,", signbit(value) ? "-" : "",
                      (uint64_t)ldexp(fabs(value), 60), model->type == CORE_FLOAT32 ? "f" : "");
    }
    base_text_add(source, "\n");
}

static void add_weights(const planner_stencil_job *job, int table, size_t groups, base_text *source)
{
    const core_model *model = job->stencil->model;
    const core_convolution shape = core_convolution_of(model, table);
    int start[CORE_MAX_AXES];
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        start[axis] = (int)core_convolution_start(model, &shape, axis);
    define_axes(source, "RADIUS", shape.radius);
    define_axes(source, "TILE_BITS", shape.bits);
    define_axes(source, "FIRST_BLOCK", start);
    redefine(source, "WEIGHTS", model->tables[table].params);
    redefine(source, "USES_FFT", shape.uses_fft);
    redefine(source, "TWIDDLES", shape.twiddles);
    redefine(source, "TILE_NUMBERS", (int64_t)tile_numbers(&shape));
    redefine(source, "TILE_GROUPS", (int64_t)busy_groups(job, groups, &shape));
    redefine(source, "IS_TILE_LOCAL", fits_locally(job, &shape));
    define_twiddles(model, table, &shape, source);
    planner_add_file(source, "convolve_tile.cl");
    for (int i = 0; i < model->pass_count; i++) {
        if (model->passes[i].kind != CORE_PASS_CONVOLVE || model->passes[i].weights != table)
            continue;
        codegen_pass_convolve(job->stencil, i, source);
        planner_add_file(source, "pass_convolve.cl");
    }
}

uint64_t planner_add_convolutions(const planner_stencil_job *job, size_t groups, base_text *source)
{
    const core_model *model = job->stencil->model;
    uint64_t local = 0, scratch = 0;
    for (int table = 0; table < model->table_count; table++) {
        if (!is_used(model, table)) continue;
        const core_convolution shape = core_convolution_of(model, table);
        if (fits_locally(job, &shape))
            local = BASE_MAX(local, tile_numbers(&shape));
        else
            scratch = BASE_MAX(scratch, tile_numbers(&shape) * busy_groups(job, groups, &shape));
    }
    codegen_define(source, "LOCAL_NUMBERS", local);
    codegen_define(source, "SCRATCH_NUMBERS", scratch);
    codegen_define(source, "FLUSHES", model->flushes);
    if (local || scratch) planner_add_file(source, "convolve.cl");
    for (int table = 0; table < model->table_count; table++)
        if (is_used(model, table)) add_weights(job, table, groups, source);
    return scratch * planner_number_bytes(job->stencil) * job->stencil->member_count;
}
