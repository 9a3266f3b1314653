/* Gathers the rows of a space-time picture, and saves them as a two-dimensional field. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "formats/picture.h"
#include "sim/picture.h"

enum { MAX_VALUES = 1 << 24 };

struct gridstep_history {
    gridstep_sim *sim;
    formats_view view;
    int64_t shrink; /* the cells of which a value is the mean */
    size_t width, rows, max_rows, capacity;
    double *values;
    uint64_t start, every, spacing; /* row i is step start + i * spacing */
    int64_t x;                      /* of the next cell of the row being taken */
};

static bool create(gridstep_sim *sim, const gridstep_save_params *params, uint64_t every,
                   gridstep_history **out, gridstep_error *err)
{
    *out = NULL;
    gridstep_history h = {sim, .start = sim->report.step, .every = every, .spacing = every};
    gridstep_save_params own = {0};
    if (sim->report.axes != 1 || !every)
        return base_invalid(err, "a space-time picture takes a model with one axis, and a spacing");
    if ((params && !sim_take_struct(params, &own, sizeof own, err)) ||
        !sim_view_check(sim, &own, &h.view, err))
        return false;
    const picture_size size = picture_fit(h.view.region.size[0], 1, 1, "", (base_logger){0});
    h.shrink = size.shrink;
    h.width = (size_t)size.columns;
    h.max_rows = BASE_MIN(PICTURE_LONGEST_SIDE, MAX_VALUES / h.width);
    *out = malloc(sizeof h);
    if (!*out) return base_out_of_memory(err);
    **out = h;
    return true;
}

gridstep_status gridstep_history_create(gridstep_sim *sim, const gridstep_save_params *params,
                                        uint64_t every, gridstep_history **out, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(create(sim, params, every, out, &inner), &inner, err);
}

uint64_t gridstep_history_due(const gridstep_history *history)
{
    const uint64_t later = base_saturating_mul(history->rows, history->spacing);
    return history->start + BASE_MIN(later, UINT64_MAX - history->start);
}

void gridstep_history_rewind(gridstep_history *history, uint64_t step)
{
    gridstep_history *h = history;
    const uint64_t now = h->sim->report.step;
    h->rows = step > h->start ? BASE_MIN(h->rows, base_ceil_div(step - h->start, h->spacing)) : 0;
    if (h->rows && gridstep_history_due(h) >= now) return;
    h->rows = 0;
    h->start = now;
    h->spacing = h->every;
}

static void drop_every_second_row(gridstep_history *h)
{
    h->rows = (h->rows + 1) / 2;
    h->spacing *= 2;
    for (size_t i = 1; i < h->rows; i++)
        memcpy(h->values + i * h->width, h->values + 2 * i * h->width, h->width * sizeof(double));
}

static bool take_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    gridstep_history *h = context;
    double *row = h->values + h->rows * h->width;
    for (int64_t i = 0; i < count; i++, h->x++) {
        const int64_t column = h->x / h->shrink, before = h->x % h->shrink;
        const double value = core_value_at(
                         core_array_type(h->view.state.job.model, h->view.first_field), values, i),
                     cells = (double)before + 1;
        /* A running mean, which neither overflows nor disturbs equal values. */
        row[column] = before ? row[column] + (value / cells - row[column] / cells) : value;
    }
    return true;
}

static bool add_row(gridstep_history *history, gridstep_error *err)
{
    gridstep_history *h = history;
    const uint64_t step = h->sim->report.step;
    if (step == gridstep_history_due(h) && h->rows == h->max_rows) drop_every_second_row(h);
    if (step != gridstep_history_due(h)) return true;
    double *values = base_grow(h->values, &h->capacity, h->rows + 1, h->width * sizeof *values);
    if (!values) return base_out_of_memory(err);
    h->values = values;
    h->x = 0;
    const core_state state = sim_cells(h->sim);
    if (!sim_has_cells(h->sim, err) ||
        !core_state_each_run(&state, h->view.first_field, h->view.region, take_run, h, err))
        return false;
    h->rows++;
    return true;
}

gridstep_status gridstep_history_add(gridstep_history *history, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(add_row(history, &inner), &inner, err);
}

static bool save(gridstep_history *history, const char *path, gridstep_error *err)
{
    const gridstep_history *h = history;
    if (!h->rows) return base_invalid(err, "cannot write %s: it has no rows yet", path);
    core_model model = {.axes = 2,
                        .size = {(int64_t)h->width, (int64_t)h->rows, 1},
                        .type = CORE_FLOAT64,
                        .arrays = &(core_array_spec){.axis = CORE_NONE}};
    core_values all = {
        .end = core_array_cells(&model, 0), .item_size = sizeof(double), .values = h->values};
    formats_view view = h->view;
    view.state = (core_state){.job.model = &model, .read = core_values_read, .owner = &all};
    view.region = core_job_extent(&view.state.job, (core_box){0});
    view.first_field = 0;
    if (h->shrink > 1)
        base_warn(view.logger,
                  "%s: a picture's side is at most %d pixels, so each is the mean of %" PRId64
                  " cells; choose a part with params->region",
                  path, PICTURE_LONGEST_SIDE, h->shrink);
    if (h->spacing > h->every)
        base_warn(view.logger,
                  "%s: this picture has room for %zu rows, so they are %" PRIu64
                  " steps apart; choose the spacing with params->every",
                  path, h->max_rows, h->spacing);
    return sim_save_picture(NULL, &view, path, err);
}

gridstep_status gridstep_history_save(gridstep_history *history, const char *path,
                                      gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(save(history, path, &inner), &inner, err);
}

void gridstep_history_destroy(gridstep_history *history)
{
    if (history) free(history->values);
    free(history);
}
