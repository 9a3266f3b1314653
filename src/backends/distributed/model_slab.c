/* The slab of a model. Each piece is an excerpt of it, in a launch group of one. */
#include <math.h>
#include <stdlib.h>

#include "backends/distributed/excerpt.h"
#include "backends/distributed/slab.h"
#include "backends/stencil/group.h"

typedef struct {
    slab base;
    const core_model *model; /* borrowed */
    uint64_t seed;
    core_model *excerpts[SLAB_PIECES];
    backend_fields *pieces[SLAB_PIECES];
} model_slab;

static model_slab *own(slab *s)
{
    return (model_slab *)s;
}

static stencil_member *member_of(slab *s, slab_piece piece)
{
    return (stencil_member *)own(s)->pieces[piece];
}

static bool make(slab *s, slab_piece piece, gridstep_error *err)
{
    model_slab *m = own(s);
    runtime_options options = s->options;
    options.tuning.device = s->device;
    if (!slab_excerpt(m->model, &s->rows[piece], &m->excerpts[piece], err) ||
        !backend_device_fields(&(backend_model_problem){m->excerpts[piece], m->seed}, &options,
                               &m->pieces[piece], err))
        return false;
    if (piece == SLAB_HEM) return true;
    for (int i = 0; i < m->model->array_count; i++) {
        s->row_bytes[i] = (uint64_t)slab_row_values(m->model, i) * core_type_size(m->model->type);
        uint64_t *mask = m->model->arrays[i].next == CORE_NONE ? &s->unchanging : &s->changing;
        if (s->row_bytes[i]) *mask |= UINT64_C(1) << i;
    }
    s->depth = member_of(s, piece)->group->plan.depth;
    s->work = member_of(s, piece)->group->plan.work;
    s->is_bit_portable = m->pieces[piece]->bit_portable;
    return true;
}

static bool build(slab *s, slab_piece piece, gridstep_error *err)
{
    return stencil_group_step(member_of(s, piece)->group,
                              &(runtime_run){.report = &(gridstep_report){0}}, err);
}

/* ---- Faults ---- */

bool slab_is_earlier(core_fault a, uint64_t a_step, core_fault b, uint64_t b_step)
{
    if (a.field == CORE_NONE || b.field == CORE_NONE) return a.field != CORE_NONE;
    if (a_step != b_step) return a_step < b_step;
    return a.field != b.field ? a.field < b.field : a.cell < b.cell;
}

static bool find_fault(slab *s, slab_piece piece, core_fault *fault, gridstep_error *err)
{
    backend_fields *fields = own(s)->pieces[piece];
    const int64_t width = slab_row_values(own(s)->model, 0);
    if (!fields->methods->find_fault(fields, fault, err)) return false;
    fault->cell = slab_row_at(&s->rows[piece], fault->cell / width) * width + fault->cell % width;
    return true;
}

bool slab_find_fault(slab *s, core_fault *fault, gridstep_error *err)
{
    return find_fault(s, SLAB_BODY, fault, err);
}

/* Replaces what is not finite with 1, which few models stumble over. */
static bool scrub_values(backend_fields *fields, core_type type, int field, slab_span span,
                         gridstep_error *err)
{
    enum { WINDOW_VALUES = 1 << 13 };
    union {
        float singles[WINDOW_VALUES];
        double doubles[WINDOW_VALUES];
    } window;
    for (int64_t first = span.first; first < span.end; first += WINDOW_VALUES) {
        const int64_t count = BASE_MIN(span.end - first, WINDOW_VALUES);
        if (!fields->methods->read(fields, field, first, count, &window, err)) return false;
        for (int64_t i = 0; i < count; i++) {
            if (type == CORE_FLOAT32 && !isfinite(window.singles[i])) window.singles[i] = 1;
            if (type == CORE_FLOAT64 && !isfinite(window.doubles[i])) window.doubles[i] = 1;
        }
        if (!fields->methods->write(fields, field, first, count, &window, err)) return false;
    }
    return true;
}

static bool scrub_rows(slab *s, slab_piece piece, slab_span places, gridstep_error *err)
{
    const core_model *model = own(s)->model;
    const int64_t width = slab_row_values(model, 0);
    const slab_span values = {places.first * width, places.end * width};
    for (int i = 0; i < model->field_count; i++)
        if (s->changing >> i & 1 &&
            !scrub_values(own(s)->pieces[piece], model->type, i, values, err))
            return false;
    return true;
}

/* The rows that a piece gets wrong can blow up where the true ones do not. If one of them is right
 * after all, the piece that keeps it reports it. */
static bool scrub(slab *s, slab_piece piece, gridstep_error *err)
{
    const slab_rows *rows = &s->rows[piece];
    slab_span edge = {0};
    for (int i = 0; i < s->edges.count; i++) {
        const slab_span gap = {edge.end, slab_place_of(rows, s->edges.spans[i].first)};
        edge = (slab_span){gap.end, gap.end + slab_length(s->edges.spans[i])};
        if (!scrub_rows(s, piece, piece == SLAB_BODY ? edge : gap, err)) return false;
    }
    return piece == SLAB_BODY ||
           scrub_rows(s, piece, (slab_span){edge.end, slab_rows_length(rows)}, err);
}

static bool step(slab *s, slab_piece piece, runtime_run *run, gridstep_error *err)
{
    backend_fields *fields = own(s)->pieces[piece];
    gridstep_report *report = run->report;
    core_fault fault = {CORE_NONE};
    for (const uint64_t end = report->step + run->steps;
         report->step < end && fault.field == CORE_NONE;) {
        runtime_run rest = {end - report->step, .report = report};
        bool went_bad = false;
        if (!fields->methods->step(fields, &rest, &went_bad, err) ||
            (went_bad && (!scrub(s, piece, err) || !find_fault(s, piece, &fault, err))))
            return false;
        report->step += rest.done;
    }
    if (slab_is_earlier(fault, report->step, s->fault, s->fault_step)) {
        s->fault = fault;
        s->fault_step = report->step;
    }
    return true;
}

/* ---- Rows ---- */

static slab_address address_of(slab *s, slab_piece piece, int array, int64_t place)
{
    const stencil_member *member = member_of(s, piece);
    return (slab_address){stencil_buffer(member, array),
                          member->starts[array] * core_type_size(member->model->type) +
                              (uint64_t)place * s->row_bytes[array]};
}

static bool open_hem(slab *s, int array, slab_address *address, gridstep_error *err)
{
    (void)err;
    *address = address_of(s, SLAB_HEM, array, 0);
    return true;
}

static bool copy(slab *s, slab_piece to, int array, slab_stretch rows, gridstep_error *err)
{
    const slab_piece from = to == SLAB_BODY ? SLAB_HEM : SLAB_BODY;
    const slab_address source = address_of(s, from, array, rows.places[from]);
    const slab_address target = address_of(s, to, array, rows.places[to]);
    if (array < own(s)->model->field_count)
        member_of(s, to)->facts[array] = (stencil_field_facts){.is_stale = {true, true}};
    return device_copy(s->device, source.buffer, source.offset, target.buffer, target.offset,
                       (uint64_t)rows.count * s->row_bytes[array], err);
}

static void destroy(slab *s)
{
    for (slab_piece piece = 0; piece < SLAB_PIECES; piece++) {
        backend_fields *fields = own(s)->pieces[piece];
        if (fields) fields->methods->destroy(fields);
        core_model_free(own(s)->excerpts[piece]);
    }
}

bool slab_of_model(const slab *like, const core_model *model, uint64_t seed, slab **out,
                   gridstep_error *err)
{
    static const slab_methods methods = {make, build, step, open_hem, copy, destroy};
    model_slab *m = malloc(sizeof *m);
    if (!m) return base_out_of_memory(err);
    *m = (model_slab){*like, model, seed};
    m->base.methods = &methods;
    for (int i = 0; i < model->array_count; i++)
        m->base.grid_bytes += (model->arrays[i].next == CORE_NONE ? 1 : 2) *
                              (double)core_array_cells(model, i) *
                              (double)core_type_size(model->type);
    *out = &m->base;
    return true;
}

/* ---- Arrays ---- */

static bool init(slab *s, slab_piece piece, int array, gridstep_error *err)
{
    backend_fields *fields = own(s)->pieces[piece];
    return !fields || fields->methods->init(fields, array, err);
}

/* An `init` that reads other rows is taken as a step is. */
bool slab_init(slab *s, int array, bool reads_across, gridstep_error *err)
{
    if (!reads_across)
        return init(s, SLAB_BODY, array, err) &&
               (s->row_bytes[array] || init(s, SLAB_HEM, array, err));
    uint64_t started = 0;
    for (int n = 0; core_start_order(own(s)->model, n) != array; n++)
        started |= UINT64_C(1) << core_start_order(own(s)->model, n);
    return slab_fill_hem(s, started, err) && init(s, SLAB_BODY, array, err) &&
           init(s, SLAB_HEM, array, err) && slab_mend_edges(s, array, err);
}

/* The values of an array that come before the body's. */
static int64_t values_above(slab *s, int array)
{
    return s->rows[SLAB_BODY].spans[0].first * slab_row_values(own(s)->model, array);
}

bool slab_write(slab *s, int array, slab_span values, const void *from, gridstep_error *err)
{
    backend_fields *body = own(s)->pieces[SLAB_BODY], *hem = own(s)->pieces[SLAB_HEM];
    const int64_t first = values.first - values_above(s, array);
    return body->methods->write(body, array, first, slab_length(values), from, err) &&
           (s->row_bytes[array] || !hem ||
            hem->methods->write(hem, array, first, slab_length(values), from, err));
}

bool slab_read(slab *s, int array, slab_span values, void *to, gridstep_error *err)
{
    return backend_fields_read(own(s)->pieces[SLAB_BODY], array,
                               values.first - values_above(s, array), slab_length(values), to, err);
}

bool slab_find_extremes(slab *s, int field, core_field_stats *stats, gridstep_error *err)
{
    stencil_member *member = member_of(s, SLAB_BODY);
    const bool ok = stencil_reduce(member, field, false, err);
    *stats = member->facts[field].stats;
    return ok;
}

bool slab_add_up(slab *s, int field, core_field_stats *stats, gridstep_error *err)
{
    stencil_member *member = member_of(s, SLAB_BODY);
    stencil_field_facts *facts = &member->facts[field];
    const core_field_stats before = facts->stats;
    facts->stats = *stats; /* the extremes set the scale of the sum */
    facts->is_stale[1] = true;
    const bool ok = stencil_reduce(member, field, true, err);
    *stats = facts->stats;
    facts->stats = before;
    return ok;
}
