#include "backends/small_run.h"

#include <stdlib.h>
#include <xxhash.h>

#include "backends/backend.h"

#define WANTED_OPERATIONS 1e8 /* about a second of the reference's */
#define MAX_OPERATIONS 2e9

enum { PLANE_SOUP = 100 }; /* its side */

/* What the job has come to. */
typedef struct {
    uint64_t step, hash;
} outcome;

/* Reals from 0.5 to 1, which suit a density or a depth, or else whole numbers from 0 to 2. */
static void fill_at_random(core_type type, int array, void *values, int64_t count)
{
    double *numbers = values;
    for (int64_t i = 0; i < count; i++) {
        const uint64_t bits = XXH3_64bits_withSeed(&i, sizeof i, (uint64_t)array);
        numbers[i] = core_is_real(type) ? 0.5 + (double)(bits >> 12) * 0x1p-53 : (double)(bits % 3);
    }
    core_convert_all(CORE_FLOAT64, type, values, count);
}

/* An array that comes from a file is always random, since the file has the full size. */
static bool start_model(const backend_ops *backend, void *group, const core_model *model,
                        bool is_random, void *values, gridstep_error *err)
{
    bool ok = true;
    for (int n = 0; ok && n < model->array_count; n++) {
        const int array = core_start_order(model, n);
        if ((!is_random || array >= model->field_count) && !model->arrays[array].file) {
            ok = backend->start(group, array, 0, 1, NULL, err);
            continue;
        }
        const int64_t count = core_array_cells(model, array);
        fill_at_random(core_array_type(model, array), array, values, count);
        ok = backend->write(group, 0, array, 0, count, values, err);
    }
    return ok;
}

/* NaNs need not have the same bits, so a run that made one has no hash. */
static bool hash_model(const core_state *state, const core_model *model, void *values,
                       uint64_t *hash, gridstep_error *err)
{
    for (int i = 0; i < model->field_count; i++) {
        if (!state->read(state->owner, i, 0, core_array_cells(model, i), values, err)) return false;
        *hash = XXH3_64bits_withSeed(values, core_array_bytes(model, i), *hash);
    }
    for (int i = 0; i < model->param_count; i++)
        *hash = XXH3_64bits_withSeed(&model->params[i].bits, sizeof(core_bits), *hash);
    return true;
}

static bool run_model(const backend_ops *backend, void *group, const core_model *model,
                      bool is_random, runtime_run *run, outcome *result, gridstep_error *err)
{
    const size_t trace_bytes = run->steps * (size_t)core_probe_start(model, model->probe_count) *
                               core_type_size(model->type);
    void *values = calloc((size_t)core_array_cells(model, 0), sizeof(double));
    char *trace = calloc(trace_bytes + 1, 1);
    backend_progress progress = {.trace = trace};
    core_state state = {0};
    bool ok = ((values && trace) || base_out_of_memory(err)) &&
              start_model(backend, group, model, is_random, values, err) &&
              backend->step(group, run, &progress, err);
    backend->read(group, 0, &state);
    result->step = progress.step;
    if (ok && (!progress.is_stopped || progress.has_met_stop)) {
        result->hash = XXH3_64bits(trace, trace_bytes);
        ok = hash_model(&state, model, values, &result->hash, err);
    }
    free(values);
    free(trace);
    return ok;
}

static bool run_rule(const backend_ops *backend, void *group, const core_job *job, runtime_run *run,
                     outcome *result, gridstep_error *err)
{
    const bool is_plane = !job->domain.axes[CORE_X].size;
    const int64_t sides[CORE_AXES] = {is_plane ? PLANE_SOUP : 0, is_plane ? PLANE_SOUP : 0};
    core_start start = {.states = job->rule->states};
    core_stats stats = {0};
    const bool ok = core_soup_place(&start.soup, 0.4, sides, &job->domain, err) &&
                    backend->start(group, 0, 0, 1, &start, err) &&
                    backend->step(group, run, &(backend_progress){0}, err) &&
                    backend->reduce(group, 0, 0, BACKEND_ALL, &stats, err);
    *result = (outcome){run->done, stats.hash};
    return ok;
}

static bool run_job(const core_job *job, const backend_options *options, uint64_t steps,
                    bool is_random, outcome *result, gridstep_error *err)
{
    const backend_ops *backend = backend_for(job, options);
    core_job own;
    void *group = NULL;
    runtime_run run = {.steps = steps, .report = &(gridstep_report){0}};
    const bool ok =
        core_job_copy(job, &own, err) &&
        backend->create((const core_job *[]){&own}, 1, options, &group, &(backend_info){0}, err) &&
        (own.model ? run_model(backend, group, own.model, is_random, &run, result, err)
                   : run_rule(backend, group, &own, &run, result, err));
    if (group) backend->destroy(group);
    core_job_free(&own);
    return ok;
}

static device_verdict compare(device_context *device, const backend_small_run *small,
                              uint64_t steps, bool is_random, gridstep_error *cause)
{
    const backend_options on_device = {
        .run = {.device = "", .strategy = small->strategy, .tuning = small->tuning},
        .device = device};
    const backend_options on_host = {.run = {.device = "reference", .strategy = RUNTIME_AUTO}};
    outcome got = {0}, expected = {0};
    gridstep_error_clear(cause);
    if (!run_job(&small->job, &on_device, steps, is_random, &got, cause))
        return cause->status == GRIDSTEP_DEVICE ? DEVICE_FAILED : DEVICE_UNCHECKABLE;
    if (!run_job(&small->job, &on_host, steps, is_random, &expected, cause))
        return DEVICE_UNCHECKABLE;
    return got.step == expected.step && got.hash == expected.hash ? DEVICE_RIGHT : DEVICE_WRONG;
}

/* A model's own start may be 0 all over a small grid, which proves little. But random values have
 * no zeros, whose signs some drivers get wrong. So a model is run from both. */
device_verdict backend_compare_small_run(device_context *device, const backend_small_run *small,
                                         gridstep_error *cause)
{
    if (small->operations > MAX_OPERATIONS) return DEVICE_UNCHECKABLE;
    const uint64_t affordable = (uint64_t)(WANTED_OPERATIONS / small->operations);
    const uint64_t steps =
        BASE_CLAMP(affordable, BASE_MAX(small->tuning.config.tunables.depth, 1), small->steps);
    const device_verdict verdict = compare(device, small, steps, true, cause);
    if (verdict != DEVICE_RIGHT || !small->job.model) return verdict;
    const device_verdict own = compare(device, small, steps, false, cause);
    return own == DEVICE_UNCHECKABLE ? DEVICE_RIGHT : own;
}
