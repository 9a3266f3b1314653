/* A model's slabs as one set of arrays. */
#include <math.h>
#include <stdlib.h>

#include "backends/distributed/excerpt.h"
#include "backends/distributed/spread.h"

typedef struct {
    backend_fields base;
    slab_spread spread;
    const core_model *model;
    slab_reach reach;
    uint64_t counted; /* bit i says that censuses[i] holds */
    core_field_stats member_stats[CORE_MAX_ARRAYS];
} spread_fields;

static spread_fields *own(backend_fields *fields)
{
    return (spread_fields *)fields;
}

slab_spread *slab_spread_of_fields(backend_fields *fields)
{
    return &own(fields)->spread;
}

static void touch(spread_fields *f)
{
    f->counted = 0;
    f->spread.is_prepared = false;
}

static bool init(backend_fields *fields, int array, gridstep_error *err)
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
        const size_t size = (size_t)slab_length(share) * core_type_size(f->model->type);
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

static bool write_array(backend_fields *fields, int array, int64_t first, int64_t count,
                        const void *values, gridstep_error *err)
{
    const slab_order order = {SLAB_WRITE, .array = array, .values = {first, first + count}};
    touch(own(fields));
    return share_out(own(fields), (slab_errand){order, .input = values}, err);
}

static bool read_array(backend_fields *fields, int array, int64_t first, int64_t count,
                       void *values, gridstep_error *err)
{
    const slab_order order = {SLAB_READ, .array = array, .values = {first, first + count}};
    return share_out(own(fields), (slab_errand){order, .output = values}, err);
}

static bool step(backend_fields *fields, runtime_run *run, bool *went_bad, gridstep_error *err)
{
    spread_fields *f = own(fields);
    f->counted = 0;
    const bool ok = slab_spread_step(&f->spread, run, (double)core_array_cells(f->model, 0), err);
    *went_bad = f->spread.fault.field != CORE_NONE;
    return ok;
}

static void hear_fault(void *context, int rank, const slab_answer *answer)
{
    (void)rank;
    core_fault *first = context;
    if (slab_is_earlier(answer->fault, 0, *first, 0)) *first = answer->fault;
}

/* After a step's fault the ranks have stopped at different steps, so that one stands for good. */
static bool find_fault(backend_fields *fields, core_fault *fault, gridstep_error *err)
{
    slab_spread *spread = &own(fields)->spread;
    *fault = spread->fault;
    return fault->field != CORE_NONE ||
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
    core_field_stats *all = context;
    if (rank == 0 || is_below(answer->stats.min, all->min)) all->min = answer->stats.min;
    if (rank == 0 || is_below(all->max, answer->stats.max)) all->max = answer->stats.max;
}

static void hear_sum(void *context, int rank, const slab_answer *answer)
{
    (void)rank;
    core_field_stats *all = context;
    all->hash += answer->stats.hash;
    all->sum += answer->stats.sum;
}

static bool count_field(spread_fields *f, int field, gridstep_error *err)
{
    core_field_stats *all = &f->member_stats[field];
    *all = (core_field_stats){0};
    slab_errand errand = {
        {SLAB_FIND_EXTREMES, .array = field}, .hear = hear_extremes, .context = all};
    if (!slab_command_all(&f->spread, &errand, err)) return false;
    errand.order = (slab_order){SLAB_ADD_UP, .array = field, .stats = *all};
    errand.hear = hear_sum;
    if (!slab_command_all(&f->spread, &errand, err)) return false;
    all->mean = core_mean(all->sum, core_mean_shift(f->model->type, all->min, all->max),
                          core_array_cells(f->model, field));
    f->counted |= UINT64_C(1) << field;
    return true;
}

static bool stats(backend_fields *fields, int field, core_field_stats *result, gridstep_error *err)
{
    spread_fields *f = own(fields);
    const bool ok = f->counted >> field & 1 || count_field(f, field, err);
    *result = f->member_stats[field];
    return ok;
}

static void destroy(backend_fields *fields)
{
    slab_spread_close(&own(fields)->spread);
    free(fields);
}

static bool open_fields(spread_fields *f, uint64_t seed, const runtime_options *options,
                        gridstep_error *err)
{
    static const char *const units[] = {"cell", "row", "plane"};
    const core_model *model = f->model;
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
        slab_spread_open(&f->spread, options, errand, least_halo, units[model->axes - 1], err);
    free(input);
    return ok;
}

bool slab_spread_fields(const backend_model_problem *problem, const runtime_options *options,
                        backend_fields **out, gridstep_error *err)
{
    static const backend_fields_methods methods = {.init = init,
                                                   .write = write_array,
                                                   .read = read_array,
                                                   .step = step,
                                                   .find_fault = find_fault,
                                                   .stats = stats,
                                                   .destroy = destroy};
    spread_fields *f = malloc(sizeof *f);
    if (!f) return base_out_of_memory(err);
    *f = (spread_fields){.base.methods = &methods, .model = problem->model};
    if (!open_fields(f, problem->seed, options, err)) {
        destroy(&f->base);
        return false;
    }
    f->base.device_name = f->spread.device_name;
    f->base.bit_portable = f->spread.is_bit_portable;
    *out = &f->base;
    return true;
}
