/* Starts, reads, writes, reduces and steps the pieces of a slab, through their backend. */
#include <math.h>

#include "backends/distributed/slab.h"

static core_state state_of(const slab *s, slab_piece piece)
{
    core_state state = {0};
    s->backend->read(s->groups[piece], 0, &state);
    return state;
}

static bool start_piece(slab *s, slab_piece piece, int array, const core_start *start,
                        gridstep_error *err)
{
    return !s->groups[piece] || s->backend->start(s->groups[piece], array, 0, 1, start, err);
}

/* An `init` that reads other rows needs their halo, and so is taken as a step is. */
bool slab_start(slab *s, int array, const core_start *start, bool reads_across, gridstep_error *err)
{
    if (!reads_across)
        return start_piece(s, SLAB_INTERIOR, array, start, err) &&
               (s->row_bytes[array] || start_piece(s, SLAB_BOUNDARY, array, start, err));
    uint64_t started = 0;
    for (int n = 0; core_start_order(s->job.model, n) != array; n++)
        started |= UINT64_C(1) << core_start_order(s->job.model, n);
    return slab_fill_halos(s, started, err) && start_piece(s, SLAB_INTERIOR, array, start, err) &&
           start_piece(s, SLAB_BOUNDARY, array, start, err) && slab_copy_edges(s, array, err);
}

bool slab_read_cells(slab *s, core_box box, uint64_t *rows, gridstep_error *err)
{
    const core_rows cells = state_of(s, SLAB_INTERIOR).cells;
    return cells.read(cells.owner, box, rows, err);
}

/* How much earlier a rank's own values come in its interior than in the grid. */
static int64_t values_above(const slab *s, int array)
{
    const core_model *model = s->jobs[SLAB_INTERIOR].model;
    return model->origin[model->axes - 1] * core_row_values(model, array);
}

bool slab_read(slab *s, int array, slab_span values, void *to, gridstep_error *err)
{
    const core_state state = state_of(s, SLAB_INTERIOR);
    return state.read(state.owner, array, values.first - values_above(s, array),
                      slab_length(values), to, err);
}

/* The boundary region gets the arrays that are cut into rows by exchanges, and the others now. */
bool slab_write(slab *s, int array, slab_span values, const void *from, gridstep_error *err)
{
    const int64_t first = values.first - values_above(s, array);
    bool ok = true;
    for (slab_piece piece = 0; ok && piece < SLAB_PIECES && s->groups[piece]; piece++)
        ok = (piece == SLAB_BOUNDARY && s->row_bytes[array]) ||
             s->backend->write(s->groups[piece], 0, array, first, slab_length(values), from, err);
    return ok;
}

bool slab_reduce(slab *s, slab_piece piece, int field, backend_detail detail, core_stats *stats,
                 gridstep_error *err)
{
    if (!s->backend->reduce(s->groups[piece], 0, field, detail, stats, err)) return false;
    if (!stats->has_nonfinite) return true;
    const int64_t width = core_array_cells(s->job.model, field) / s->partition.rows;
    const int64_t cell = stats->nonfinite_cell;
    stats->nonfinite_cell = slab_row_at(&s->rows[piece], cell / width) * width + cell % width;
    return true;
}

bool slab_set_params(slab *s, const core_param *params, size_t bytes, gridstep_error *err)
{
    for (slab_piece piece = 0; piece < SLAB_PIECES && s->groups[piece]; piece++) {
        memcpy(s->jobs[piece].model->params, params, bytes);
        if (s->backend->update_params && !s->backend->update_params(s->groups[piece], err))
            return false;
    }
    return true;
}

/* ---- Steps that make NaN or infinity ---- */

bool slab_is_earlier(const slab_nonfinite *a, const slab_nonfinite *b)
{
    if (!a->stats.has_nonfinite || !b->stats.has_nonfinite) return a->stats.has_nonfinite;
    if (a->step != b->step) return a->step < b->step;
    return a->field != b->field ? a->field < b->field
                                : a->stats.nonfinite_cell < b->stats.nonfinite_cell;
}

/* Replaces what is not finite in some rows of a field with 1, which few models stumble over. */
static bool scrub_field(slab *s, slab_piece piece, int field, slab_span places, gridstep_error *err)
{
    enum { WINDOW_VALUES = 1 << 13 };
    union {
        float singles[WINDOW_VALUES];
        double doubles[WINDOW_VALUES];
    } window;
    const core_type type = core_array_type(s->job.model, field);
    const size_t size = core_type_size(type);
    const core_bits one = core_bits_of(type, 1);
    const core_state state = state_of(s, piece);
    const int64_t width = core_row_values(s->job.model, field), end = places.end * width;
    for (int64_t first = places.first * width; first < end; first += WINDOW_VALUES) {
        const int64_t count = BASE_MIN(end - first, WINDOW_VALUES);
        if (!state.read(state.owner, field, first, count, &window, err)) return false;
        for (int64_t i = 0; i < count; i++)
            if (!isfinite(core_value_at(type, &window, i)))
                memcpy((char *)&window + (size_t)i * size, &one, size);
        if (!s->backend->write(s->groups[piece], 0, field, first, count, &window, err))
            return false;
    }
    return true;
}

/* The rows that a piece gets wrong can blow up where the true ones do not, so they are made finite.
 * If one is right after all, the other piece, which keeps that row, reports it. */
static bool scrub(slab *s, slab_piece piece, int field, gridstep_error *err)
{
    const slab_rows *rows = &s->rows[piece];
    slab_span edge = {0};
    for (int i = 0; i < s->edges.count; i++) {
        const slab_span gap = {edge.end, slab_place_of(rows, s->edges.spans[i].first)};
        edge = (slab_span){gap.end, gap.end + slab_length(s->edges.spans[i])};
        if (!scrub_field(s, piece, field, piece == SLAB_INTERIOR ? edge : gap, err)) return false;
    }
    return piece == SLAB_INTERIOR ||
           scrub_field(s, piece, field, (slab_span){edge.end, slab_rows_length(rows)}, err);
}

static bool find_nonfinite(slab *s, slab_piece piece, slab_nonfinite *found, gridstep_error *err)
{
    for (int i = 0; i < core_job_fields(&s->job) && !found->stats.has_nonfinite; i++) {
        found->field = i;
        if ((s->changing >> i & 1 && !scrub(s, piece, i, err)) ||
            !slab_reduce(s, piece, i, BACKEND_BOUNDS, &found->stats, err))
            return false;
    }
    return true;
}

bool slab_step_piece(slab *s, slab_piece piece, uint64_t first_step, uint64_t steps,
                     gridstep_error *err)
{
    slab_nonfinite found = {.step = first_step};
    do {
        backend_progress progress = {.step = found.step};
        runtime_run run = {.steps = first_step + steps - found.step, .report = &s->reports[piece]};
        run.report->step = found.step;
        if (!s->backend->step(s->groups[piece], &run, &progress, err) ||
            (progress.is_stopped && !find_nonfinite(s, piece, &found, err)))
            return false;
        found.step = progress.step;
    } while (found.step < first_step + steps && !found.stats.has_nonfinite);
    if (slab_is_earlier(&found, &s->nonfinite)) s->nonfinite = found;
    return true;
}
