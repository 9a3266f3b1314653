#include "rule_trial.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "check.h"
#include "sim/context.h"

/* It is never closed: by the time of `atexit`, Oclgrind has shut down. */
static gridstep_context *shared;

gridstep_context *rule_trial_context(void)
{
    if (shared) return shared;
    check_ok(!gridstep_context_create(GRIDSTEP_CONTEXT_PARAMS(.device = NULL), &shared, &err) &&
             sim_context_open(shared, false, &err));
    print_message("on %s, seed %" PRIu64 "\n", device_describe(shared->device)->about.name,
                  check_seed());
    return shared;
}

device_context *rule_trial_device(void)
{
    return rule_trial_context()->device;
}

static const char *describe(const rule_trial *t)
{
    static char text[600];
    const gridstep_sim_params *p = &t->params;
    const runtime_config config = t->tuning.config;
    const device_profile *profile = runtime_profile_of(rule_trial_device(), &t->tuning);
    snprintf(
        text, sizeof text,
        "%s, PTX %d, AVX-512 %d, %" PRIu64 " units, %s, %u%% pieces: %s, size %" PRIu64 "x%" PRIu64
        ", %s, soup %g of %" PRIu64 "x%" PRIu64 ", seed %" PRIu64 ", steps %" PRIu64 " + %" PRIu64,
        config.family ? planner_family_at(config.family - 1)->name : "any family", profile->has_ptx,
        profile->has_avx512, profile->about.compute_units, runtime_strategy_name(t->strategy),
        config.tunables.pieces, p->rule, p->size[0], p->size[1], p->boundary ? p->boundary : "",
        p->soup, p->soup_size[0], p->soup_size[1], p->seed, t->steps[0], t->steps[1]);
    return text;
}

void rule_trial_compare_cells(const char *what, gridstep_sim *sim, gridstep_sim *reference)
{
    gridstep_comparison found;
    check_ok(!gridstep_sim_compare(reference, sim, NULL, &found, &err));
    const gridstep_cell_pair *first = &found.first;
    if (found.cells)
        check_fail("at step %" PRIu64 ", %" PRIu64 " cells differ; %s(%" PRId64 ", %" PRId64
                   ", %" PRId64 ") is %a, not %a: %s",
                   sim->report.step, found.cells, first->field, first->cell[0], first->cell[1],
                   first->cell[2], first->values[1], first->values[0], what);
}

void rule_trial_compare(const char *what, gridstep_sim *sim, gridstep_sim *reference)
{
    rule_trial_compare_cells(what, sim, reference);
    core_stats got, expected;
    check_ok(sim_measure(sim, &got, &err) && sim_measure(reference, &expected, &err));
    if (memcmp(&got.live, &expected.live, sizeof got.live) != 0 ||
        got.population != expected.population || got.hash != expected.hash)
        check_fail("%s: the statistics differ", what);
}

runtime_overrides rule_trial_storage(runtime_overrides tuning, trial_storage storage,
                                     device_profile *profile)
{
    *profile = *runtime_profile_of(rule_trial_device(), &tuning);
    if (storage == TRIAL_BOXES || (storage == TRIAL_CHEAPER && tuning.config.family))
        profile->max_tile_radius = 0;
    if (storage >= TRIAL_TILES) {
        profile->max_free_tiles = 1;
        profile->small_pattern_tiles = storage == TRIAL_TILES ? INFINITY : -1;
        profile->switch_seconds = -INFINITY;
    }
    tuning.profile = profile;
    return tuning;
}

gridstep_sim *rule_trial_create(gridstep_sim_params params, runtime_overrides tuning,
                                trial_storage storage)
{
    /* A simulation borrows its profile, and no test has this many alive. */
    static device_profile profiles[8];
    static size_t turn;
    tuning = rule_trial_storage(tuning, storage, &profiles[turn++ % BASE_COUNT(profiles)]);
    params.context = rule_trial_context();
    gridstep_sim *sim;
    check_ok(sim_create(&params, tuning, &sim, &err));
    assert_string_not_equal(sim->report.device, "reference");
    return sim;
}

gridstep_sim *rule_trial_reference(gridstep_sim_params params)
{
    params.device = "reference";
    gridstep_sim *sim;
    check_ok(!gridstep_sim_create(&params, &sim, &err));
    return sim;
}

rule_outcome rule_trial_run(const rule_trial *trial)
{
    gridstep_sim_params params = trial->params;
    params.strategy = runtime_strategy_name(trial->strategy);
    gridstep_sim *reference = rule_trial_reference(params);
    gridstep_sim *sim = rule_trial_create(params, trial->tuning, trial->storage);
    rule_trial_compare(describe(trial), sim, reference);
    for (int i = 0; i < 2; i++) {
        check_ok(gridstep_sim_step(sim, trial->steps[i], NULL, NULL, &err) == GRIDSTEP_OK);
        check_ok(gridstep_sim_step(reference, trial->steps[i], NULL, NULL, &err) == GRIDSTEP_OK);
        rule_trial_compare(describe(trial), sim, reference);
    }
    core_stats stats;
    check_ok(sim_measure(sim, &stats, &err));
    const rule_outcome outcome = {sim->report, stats.population};
    assert_int_equal(outcome.report.steps, trial->steps[0] + trial->steps[1]);
    gridstep_sim_destroy(sim);
    gridstep_sim_destroy(reference);
    return outcome;
}

bool rule_trial_is_weak(void)
{
    const device_profile *device = device_describe(rule_trial_device());
    return !device->has_float64 || !device->has_subnormal_float32;
}

bool rule_trial_has_ptx(void)
{
    return device_describe(rule_trial_device())->has_ptx;
}

uint32_t rule_trial_family(const char *name)
{
    for (uint32_t i = 0; planner_family_at(i); i++)
        if (strcmp(planner_family_at(i)->name, name) == 0) return i + 1;
    for (uint32_t i = 0; planner_stencil_family_at(i); i++)
        if (strcmp(planner_stencil_family_at(i)->name, name) == 0) return i + 1;
    check_fail("there is no family %s", name);
}

device_profile rule_trial_profile(trial_features features, uint32_t units)
{
    device_profile profile = *device_describe(rule_trial_device());
    if (features == TRIAL_PORTABLE) device_profile_make_portable(&profile);
    profile.has_avx512 |= features == TRIAL_AVX512;
    device_profile_fit(&profile);
    if (!units) return profile;
    profile.about.compute_units = units;
    profile.cpu.thread_life_vectors = profile.cpu.thread_life_bytes = 1;
    profile.cpu.thread_stencil_work = 64; /* which is divided by the steps in a launch */
    return profile;
}

void rule_trial_shrink(device_profile *profile)
{
    profile->cpu.l1_row_bytes = profile->cpu.l2_bytes = profile->cpu.l3_bytes = 1024;
    profile->cpu.launch_stencil_work = 0;
    profile->gpu.long_launch_cycles = 0;
}
