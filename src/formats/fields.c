/* Streams a block of a field to a writer. A read from a device is slow to start, so each fetches a
 * window of many rows, gaps and all. */
#include "formats/fields.h"

#include <stdlib.h>

#include "base/numbers.h"

enum { WINDOW_VALUES = 1 << 20 };

typedef struct {
    const formats_view *view;
    int field;
    formats_run_fn *take;
    void *context;
    char *window;
    int64_t first, end; /* the values in the window */
} streamer;

/* Passes on the values from `at` to `end`, and fetches none from `limit` on. */
static bool stream_row(streamer *s, int64_t at, int64_t end, int64_t limit, gridstep_error *err)
{
    const formats_view *view = s->view;
    const size_t item_size = core_type_size(view->type);
    while (at < end) {
        if (at >= s->end) {
            s->first = at;
            s->end = BASE_MIN(at + WINDOW_VALUES, limit);
            if (!view->read(view->holder, s->field, at, s->end - at, s->window, err)) return false;
        }
        const int64_t count = BASE_MIN(end, s->end) - at;
        if (!s->take(s->context, s->window + (size_t)(at - s->first) * item_size, count, err))
            return false;
        at += count;
    }
    return true;
}

bool formats_each_run(const formats_view *view, int field, core_block block, formats_run_fn *take,
                      void *context, gridstep_error *err)
{
    const int64_t row = view->size[0], plane = row * view->size[1];
    const int64_t corner = block.origin[2] * plane + block.origin[1] * row + block.origin[0];
    const int64_t plane_span = (block.size[1] - 1) * row + block.size[0];
    const int64_t span = (block.size[2] - 1) * plane + plane_span;
    streamer s = {view, field, take, context,
                  malloc((size_t)BASE_MIN(span, WINDOW_VALUES) * core_type_size(view->type))};
    bool ok = s.window || base_out_of_memory(err);
    for (int64_t z = 0; ok && z < block.size[2]; z++) {
        const int64_t start = corner + z * plane;
        const int64_t limit = block.size[1] == view->size[1] ? corner + span : start + plane_span;
        for (int64_t y = 0; ok && y < block.size[1]; y++)
            ok = stream_row(&s, start + y * row, start + y * row + block.size[0], limit, err);
    }
    free(s.window);
    return ok;
}

typedef struct {
    base_output *out;
    size_t item_size;
} writer;

static bool put_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    const writer *w = context;
    fwrite(values, w->item_size, (size_t)count, w->out->stream);
    return base_output_check(w->out, err);
}

bool formats_write_values(base_output *out, const formats_view *view, int field,
                          gridstep_error *err)
{
    writer w = {out, core_type_size(view->type)};
    return formats_each_run(view, field, view->region, put_run, &w, err);
}
