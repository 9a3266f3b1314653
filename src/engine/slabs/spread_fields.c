/* A model's slabs as one set of arrays. */
#include <math.h>
#include <stdlib.h>

#include "engine/slabs/excerpt.h"
#include "engine/slabs/spread.h"

typedef struct {
    engine_fields base;
    slab_spread spread;
    const model_stencil *model;
    slab_reach reach;
    uint64_t counted; /* bit i says that censuses[i] holds */
    model_field_census censuses[MODEL_MOST_ARRAYS];
} spread_fields;

static spread_fields *own(engine_fields *fields)
{
    return (spread_fields *)fields;
}

slab_spread *slab_spread_of_fields(engine_fields *fields)
{
    return &own(fields)->spread;
}

static void touch(spread_fields *f)
{
    f->counted = 0;
    f->spread.is_prepared = false;
}

static bool init(engine_fields *fields, int array, gridstep_error *err)
{
    spread_fields *f = own(fields);
    touch(f);
    return slab_command_all(
        &f->spread, &(slab_errand){{SLAB_INIT, .reach = f->reach.inits[array], .array = array}},
        err);
}

/* Gives each rank its share of a read or a write. Every rank has all of an array that is not cut.
 */
static bool share_out(spread_fields *f, slab_errand errand, gridstep_error *err)
{
    const slab_cut *cut = &f->spread.cut;
    const slab_span all = errand.order.values;
    const int64_t width = slab_row_values(f->model, errand.order.array);
    const bool writes = errand.order.task == SLAB_WRITE;
    for (slab_span share = {all.first}; share.first < all.end; share.first = share.end) {
        const int rank = width ? slab_owner(cut, share.first / width) : 0;
        share.end = width ? BASE_MIN(slab_body(cut, rank).end * width, all.end) : all.end;
        const size_t size = (size_t)slab_length(share) * model_type_size(f->model->type);
        errand.order.values = share;
        *(writes ? &errand.order.input_size : &errand.order.output_size) = size;
        if (!slab_command(&f->spread.chief, rank, writes && !width ? cut->ranks : rank + 1, &errand,
                          err))
            return false;
        if (writes)
            errand.input = (const char *)errand.input + size;
        else
            errand.output = (char *)errand.output + size;
    }
    return true;
}

static bool write_array(engine_fields *fields, int array, int64_t first, int64_t count,
                        const void *values, gridstep_error *err)
{
    const slab_order order = {SLAB_WRITE, .array = array, .values = {first, first + count}};
    touch(own(fields));
    return share_out(own(fields), (slab_errand){order, .input = values}, err);
}

static bool read_array(engine_fields *fields, int array, int64_t first, int64_t count, void *values,
                       gridstep_error *err)
{
    const slab_order order = {SLAB_READ, .array = array, .values = {first, first + count}};
    return share_out(own(fields), (slab_errand){order, .output = values}, err);
}

static bool step(engine_fields *fields, engine_run *run, bool *went_bad, gridstep_error *err)
{
    spread_fields *f = own(fields);
    f->counted = 0;
    const bool ok = slab_spread_step(&f->spread, run, (double)model_array_cells(f->model, 0), err);
    *went_bad = f->spread.fault.field != MODEL_NONE;
    return ok;
}

static void hear_fault(void *context, int rank, const slab_answer *answer)
{
    (void)rank;
    model_fault *first = context;
    if (slab_is_earlier(answer->fault, 0, *first, 0)) *first = answer->fault;
}

/* After a step's fault the ranks have stopped at different steps, so that one stands for good. */
static bool find_fault(engine_fields *fields, model_fault *fault, gridstep_error *err)
{
    slab_spread *spread = &own(fields)->spread;
    *fault = spread->fault;
    return fault->field != MODEL_NONE ||
           slab_command_all(spread,
                            &(slab_errand){{SLAB_FIND_FAULT}, .hear = hear_fault, .context = fault},
                            err);
}

static bool is_below(double a, double b)
{
    return a < b || (a == b && signbit(a) && !signbit(b));
}

static void hear_extremes(void *context, int rank, const slab_answer *answer)
{
    model_field_census *all = context;
    if (rank == 0 || is_below(answer->census.min, all->min)) all->min = answer->census.min;
    if (rank == 0 || is_below(all->max, answer->census.max)) all->max = answer->census.max;
}

static void hear_sum(void *context, int rank, const slab_answer *answer)
{
    (void)rank;
    model_field_census *all = context;
    all->hash += answer->census.hash;
    all->sum += answer->census.sum;
}

static bool count_field(spread_fields *f, int field, gridstep_error *err)
{
    model_field_census *all = &f->censuses[field];
    *all = (model_field_census){0};
    slab_errand errand = {
        {SLAB_FIND_EXTREMES, .array = field}, .hear = hear_extremes, .context = all};
    if (!slab_command_all(&f->spread, &errand, err)) return false;
    errand.order = (slab_order){SLAB_ADD_UP, .array = field, .census = *all};
    errand.hear = hear_sum;
    if (!slab_command_all(&f->spread, &errand, err)) return false;
    all->mean = model_mean(all->sum, model_mean_shift(f->model->type, all->min, all->max),
                           model_array_cells(f->model, field));
    f->counted |= UINT64_C(1) << field;
    return true;
}

static bool census(engine_fields *fields, int field, model_field_census *result,
                   gridstep_error *err)
{
    spread_fields *f = own(fields);
    const bool ok = f->counted >> field & 1 || count_field(f, field, err);
    *result = f->censuses[field];
    return ok;
}

static void destroy(engine_fields *fields)
{
    slab_spread_close(&own(fields)->spread);
    free(fields);
}

static bool open_fields(spread_fields *f, uint64_t seed, const engine_choices *choices,
                        gridstep_error *err)
{
    static const char *const units[] = {"cell", "row", "plane"};
    const model_stencil *model = f->model;
    if (!slab_reach_of(model, &f->reach, err)) return false;
    int least_halo = 0;
    for (int i = 0; i < model->array_count; i++)
        least_halo = BASE_MAX(least_halo, f->reach.inits[i]);
    size_t size;
    void *input = slab_pack_model(model, &size);
    if (!input) return base_out_of_memory(err);
    const slab_errand errand = {{SLAB_OPEN_MODEL, size,
                                 .cut = {model->size[model->axes - 1], .wraps = f->reach.wraps},
                                 .seed = seed, .reach = f->reach.update},
                                input};
    const bool ok =
        slab_spread_open(&f->spread, choices, errand, least_halo, units[model->axes - 1], err);
    free(input);
    return ok;
}

bool slab_spread_fields(const engine_model_problem *problem, const engine_choices *choices,
                        engine_fields **out, gridstep_error *err)
{
    static const engine_fields_methods methods = {.init = init,
                                                  .write = write_array,
                                                  .read = read_array,
                                                  .step = step,
                                                  .find_fault = find_fault,
                                                  .census = census,
                                                  .destroy = destroy};
    spread_fields *f = malloc(sizeof *f);
    if (!f) return base_out_of_memory(err);
    *f = (spread_fields){.base.methods = &methods, .model = problem->model};
    if (!open_fields(f, problem->seed, choices, err)) {
        destroy(&f->base);
        return false;
    }
    f->base.device_name = f->spread.device_name;
    f->base.bit_portable = f->spread.is_bit_portable;
    *out = &f->base;
    return true;
}
