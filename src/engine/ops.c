#include "engine/ops.h"

/* As in kernels/ops/census.cl. */
typedef struct {
    uint64_t population, hash;
    int64_t left, top, right, bottom;
} tally;

enum { GROUPS_PER_UNIT = 8 };

bool engine_build(device_context *device, base_text *source, device_program **program,
                  gridstep_error *err)
{
    const bool ok = base_text_ok(source, err) && device_build(device, source->data, program, err);
    base_text_free(source);
    return ok;
}

void engine_ops_close(engine_ops *ops)
{
    device_release(&ops->staging);
    device_program_free(ops->program);
}

device_range engine_ops_range(const engine_ops *ops, uint64_t items)
{
    const uint64_t units = device_describe(ops->device)->about.compute_units;
    const uint64_t most = BASE_MIN(units * GROUPS_PER_UNIT, ENGINE_MOST_GROUPS);
    return (device_range){BASE_CLAMP(items / ops->group_size, 1, most), ops->group_size};
}

static uint64_t words_in(model_box box)
{
    return model_row_words(box) * (uint64_t)box.size[MODEL_Y];
}

static bool launch(engine_ops *ops, const char *kernel, model_box box,
                   const device_argument *arguments, gridstep_error *err)
{
    return device_launch(ops->program, kernel, engine_ops_range(ops, words_in(box)), arguments,
                         false, err);
}

bool engine_ops_reserve(engine_ops *ops, uint64_t bytes, gridstep_error *err)
{
    if (bytes <= ops->staging.bytes) return true;
    device_release(&ops->staging);
    return device_allocate(ops->device, bytes, &ops->staging, err);
}

#define SIZE_OF(box) DEVICE_U32((box).size[MODEL_X]), DEVICE_U32((box).size[MODEL_Y])

static int64_t offset(model_box box, model_box from, int axis)
{
    return box.origin[axis] - from.origin[axis];
}

typedef struct {
    device_context *device;
    engine_plain to;
} upload;

static bool upload_band(void *context, model_box band, const uint64_t *rows, gridstep_error *err)
{
    const upload *up = context;
    const uint64_t words_above =
        (uint64_t)offset(band, up->to.box, MODEL_Y) * model_row_words(band);
    return device_write(up->device, up->to.buffer, 8 * words_above, rows, 8 * words_in(band), err);
}

bool engine_ops_load(engine_ops *ops, model_rows cells, model_box box, engine_plain to,
                     gridstep_error *err)
{
    box.origin[MODEL_X] = to.box.origin[MODEL_X];
    box.size[MODEL_X] = to.box.size[MODEL_X];
    return device_clear(ops->device, to.buffer, 8 * words_in(to.box), err) &&
           model_each_band(cells, box, upload_band, &(upload){ops->device, to}, err);
}

bool engine_ops_soup(engine_ops *ops, const model_soup *soup, engine_plain to, gridstep_error *err)
{
    return launch(ops, "soup", to.box,
                  DEVICE_ARGUMENTS(DEVICE_BUFFER(to.buffer), SIZE_OF(to.box),
                                   DEVICE_U32(offset(soup->box, to.box, MODEL_X)),
                                   DEVICE_U32(offset(soup->box, to.box, MODEL_Y)),
                                   SIZE_OF(soup->box), DEVICE_U64(soup->threshold),
                                   DEVICE_U64(soup->seed)),
                  err);
}

bool engine_ops_crop(engine_ops *ops, engine_plain from, engine_plain to, gridstep_error *err)
{
    return launch(ops, "crop", to.box,
                  DEVICE_ARGUMENTS(DEVICE_BUFFER(from.buffer), SIZE_OF(from.box),
                                   DEVICE_U64(offset(to.box, from.box, MODEL_X)),
                                   DEVICE_U64(offset(to.box, from.box, MODEL_Y)),
                                   DEVICE_BUFFER(to.buffer), SIZE_OF(to.box)),
                  err);
}

bool engine_ops_census(engine_ops *ops, engine_plain cells, model_census *census,
                       gridstep_error *err)
{
    tally tallies[ENGINE_MOST_GROUPS];
    const size_t groups = engine_ops_range(ops, words_in(cells.box)).groups;
    if (!engine_ops_reserve(ops, sizeof tallies, err) ||
        !launch(ops, "census", cells.box,
                DEVICE_ARGUMENTS(DEVICE_BUFFER(cells.buffer), SIZE_OF(cells.box),
                                 DEVICE_U64(cells.box.origin[MODEL_X]),
                                 DEVICE_U64(cells.box.origin[MODEL_Y]),
                                 DEVICE_BUFFER(ops->staging)),
                err) ||
        !device_read(ops->device, ops->staging, 0, tallies, groups * sizeof(tally), err))
        return false;

    *census = (model_census){0};
    for (const tally *t = tallies; t < tallies + groups; t++) {
        if (!t->population) continue;
        const model_box live = {{t->left, t->top},
                                {t->right - t->left + 1, t->bottom - t->top + 1}};
        census->live = model_box_union(census->live, live);
        census->population += t->population;
        census->hash += t->hash;
    }
    return true;
}

bool engine_ops_read(engine_ops *ops, engine_plain cells, model_box box, uint64_t *rows,
                     gridstep_error *err)
{
    if (model_box_is_empty(model_box_intersect(box, cells.box))) return true;
    const uint64_t bytes = 8 * words_in(box);
    return engine_ops_reserve(ops, bytes, err) &&
           engine_ops_crop(ops, cells, (engine_plain){ops->staging, box}, err) &&
           device_read(ops->device, ops->staging, 0, rows, bytes, err);
}
