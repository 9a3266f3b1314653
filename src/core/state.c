#include "core/state.h"

#include <stdlib.h>
#include <string.h>

/* A read from a device is slow to start, so each fetches many rows, with the gaps between them. */
enum { WINDOW_VALUES = 1 << 20 };

typedef struct {
    const core_state *state;
    int array;
    core_run_fn *take;
    void *context;
    char *window;
    int64_t first, end; /* the values in the window */
} streamer;

/* Passes on the values from `at` to `end`, and fetches none from `limit` on. */
static bool stream_row(streamer *s, int64_t at, int64_t end, int64_t limit, gridstep_error *err)
{
    const core_state *state = s->state;
    const size_t item_size = core_item_size(state->job.model, s->array);
    while (at < end) {
        if (at >= s->end) {
            s->first = at;
            s->end = BASE_MIN(at + WINDOW_VALUES, limit);
            if (!state->read(state->owner, s->array, at, s->end - at, s->window, err)) return false;
        }
        const int64_t count = BASE_MIN(end, s->end) - at;
        if (!s->take(s->context, s->window + (size_t)(at - s->first) * item_size, count, err))
            return false;
        at += count;
    }
    return true;
}

bool core_state_each_run(const core_state *state, int array, core_block block, core_run_fn *take,
                         void *context, gridstep_error *err)
{
    int64_t size[CORE_MAX_AXES];
    core_array_size(state->job.model, array, size);
    const int64_t row = size[0], plane = row * size[1];
    const int64_t corner = core_index_of(size, block.origin);
    const int64_t plane_span = (block.size[1] - 1) * row + block.size[0];
    const int64_t span = (block.size[2] - 1) * plane + plane_span;
    streamer s = {
        state, array, take, context,
        malloc((size_t)BASE_MIN(span, WINDOW_VALUES) * core_item_size(state->job.model, array))};
    bool ok = s.window || base_out_of_memory(err);
    for (int64_t z = 0; ok && z < block.size[2]; z++) {
        const int64_t start = corner + z * plane;
        const int64_t limit = block.size[1] == size[1] ? corner + span : start + plane_span;
        for (int64_t y = 0; ok && y < block.size[1]; y++)
            ok = stream_row(&s, start + y * row, start + y * row + block.size[0], limit, err);
    }
    free(s.window);
    return ok;
}

typedef struct {
    char *at;
    size_t item_size;
} gatherer;

static bool gather_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    gatherer *g = context;
    g->at = mempcpy(g->at, values, (size_t)count * g->item_size);
    return true;
}

bool core_state_read(const core_state *state, int array, core_block block, void *values,
                     gridstep_error *err)
{
    const core_model *model = state->job.model;
    if (!model) return core_array_fill(values, core_box_of(block), state->cells, err);
    int64_t size[CORE_MAX_AXES];
    core_array_size(model, array, size);
    const int64_t count = block.size[0] * block.size[1] * block.size[2];
    const int64_t last[] = {block.size[0] - 1, block.size[1] - 1, block.size[2] - 1};
    if (core_index_of(size, last) == count - 1) /* it has no gaps */
        return state->read(state->owner, array, core_index_of(size, block.origin), count, values,
                           err);
    return core_state_each_run(state, array, block, gather_run,
                               &(gatherer){values, core_item_size(model, array)}, err);
}

bool core_values_read(void *spans, int array, int64_t first, int64_t count, void *values,
                      gridstep_error *err)
{
    const core_values *span = (const core_values *)spans + array;
    if (first < span->first || first + count > span->end)
        return base_invalid(err, "that part of the simulation was not copied");
    memcpy(values, (const char *)span->values + (size_t)(first - span->first) * span->item_size,
           (size_t)count * span->item_size);
    return true;
}
