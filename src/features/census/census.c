/* The public calls of a census, apart from its checkpoints. */
#include "features/census/census.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "features/periods/wechsler.h"
#include "sim/context.h"
#include "sim/structs.h"

enum { MAX_GROWTH = 32, MAX_BATCH = 1 << 18 };

/* A batch ends by waiting for its slowest soups, so it should be long; but not too long to stop. */
static const double batch_seconds = 1.5;

static bool choose_rule(gridstep_census *census, const char *text, gridstep_error *err)
{
    core_domain domain;
    if (!core_rule_parse(text ? text : "B3/S23", &census->rule, &domain, err)) return false;
    const core_rule *rule = census->rule;
    if (domain.axes[CORE_X].size || domain.axes[CORE_Y].size)
        return base_invalid(err, "a census is on the plane, so params->rule takes no grid");
    const char *obstacle = !periods_has_apgcodes(rule) ? "is of another kind"
                           : rule->states != 2         ? "has more than two states"
                           : rule->has_background      ? "has B0"
                                                       : NULL;
    return !obstacle ||
           base_invalid(
               err,
               "%s %s: a census takes a Life-like or isotropic rule with two states and "
               "no B0. A sweep with params->until_stable shows when any rule's soups settle",
               rule->name, obstacle);
}

static bool create(gridstep_census *census, const gridstep_census_params *given,
                   gridstep_error *err)
{
    gridstep_census_params p = {0};
    if ((given && !sim_take_struct(given, &p, sizeof p, err)) ||
        !choose_rule(census, p.rule, err) ||
        !census_choose_soups(p.soup_size, p.symmetry, &census->search.soups, err) ||
        !sim_context_for(GRIDSTEP_SIM_PARAMS(.context = p.context, .device = p.device,
                                             .on_warning = p.on_warning, .user = p.user),
                         &census->context, err))
        return false;
    census->comm = p.comm;
    census->search.map = &census->rule->maps[0];
    census->search.first_seed = p.seed;
    return !runtime_wants_reference(&(runtime_options){.device = census->context->choice}) ||
           base_invalid(err, "a census needs an OpenCL device, and not the reference");
}

gridstep_status gridstep_census_create(const gridstep_census_params *params, gridstep_census **out,
                                       gridstep_error *err)
{
    gridstep_error inner = {0};
    *out = calloc(1, sizeof **out);
    const bool ok = *out ? create(*out, params, &inner) : base_out_of_memory(&inner);
    if (!ok) gridstep_census_destroy(*out);
    if (!ok) *out = NULL;
    return base_return_status(ok, &inner, err);
}

void census_free_findings(census_findings *found)
{
    census_free_tally(&found->tally);
    free(found->unsettled);
    *found = (census_findings){0};
}

void gridstep_census_destroy(gridstep_census *census)
{
    if (!census) return;
    census_free_search(&census->search);
    census_free_findings(&census->found);
    free(census->sorted);
    core_rule_release(census->rule);
    gridstep_context_destroy(census->context);
    free(census);
}

/* ---- Running ---- */

bool census_reserve_unsettled(census_findings *found, size_t more, gridstep_error *err)
{
    uint64_t *seeds = base_grow(found->unsettled, &found->unsettled_capacity,
                                found->unsettled_count + more, sizeof *seeds);
    if (seeds) found->unsettled = seeds;
    return seeds || base_out_of_memory(err);
}

static bool open_device(gridstep_census *census, gridstep_error *err)
{
    if (!sim_context_open(census->context, false, err)) return false;
    census->search.device = census->context->device;
    return census_check_device(census, err);
}

bool census_run_here(gridstep_census *census, uint64_t first, size_t count, census_findings *found,
                     gridstep_error *err)
{
    if (!count) return true;
    if (!open_device(census, err) || !census_reserve_unsettled(found, count, err)) return false;
    uint64_t *numbers = found->unsettled + found->unsettled_count;
    for (size_t i = 0; i < count; i++) numbers[i] = first + i;
    if (!census_search_soups(&census->search, numbers, &count, &found->tally, err)) return false;
    for (size_t i = 0; i < count; i++) numbers[i] += census->search.first_seed;
    found->unsettled_count += count;
    return true;
}

/* The census gains all of it, or nothing. */
static bool run_batch(gridstep_census *census, size_t count, gridstep_error *err)
{
    census_findings *all = &census->found, own = {0};
    const bool ok = census_run_shared(census, all->soups, count, &own, err) &&
                    census_prepare_move(&own.tally, &all->tally, err) &&
                    census_reserve_unsettled(all, own.unsettled_count + 1, err);
    if (ok) {
        census_move_counts(&own.tally, &all->tally);
        for (size_t i = 0; i < own.unsettled_count; i++)
            all->unsettled[all->unsettled_count++] = own.unsettled[i];
        all->soups += count;
    }
    census_free_findings(&own);
    return ok;
}

/* A clock that stands still while the device is idle. */
static double busy_time(const gridstep_census *census)
{
    return base_now() - census->search.idle_seconds;
}

static bool run(gridstep_census *census, uint64_t soups, gridstep_progress_fn *on_progress,
                void *user, gridstep_error *err)
{
    const uint64_t before = census->found.soups;
    if (soups > GRIDSTEP_CENSUS_MAX_SOUPS - before)
        return base_invalid(err, "a census takes at most 10^15 soups");
    if (!open_device(census, err)) return false;
    const size_t ranks = census->comm ? (size_t)census->comm->ranks : 1;
    const size_t least = ranks * device_describe(census->search.device)->about.compute_units;
    while (census->found.soups < before + soups) {
        const double start = busy_time(census);
        const size_t batch = BASE_CLAMP(census->batch, least, ranks * MAX_BATCH);
        /* A short last batch would wait as long for its slowest soups as a full one. */
        const uint64_t left = before + soups - census->found.soups;
        const size_t count = left < batch + batch / 2 ? left : batch;
        if (!run_batch(census, count, err)) return false;
        const double growth = batch_seconds / BASE_MAX(busy_time(census) - start, 1e-6);
        if (count >= batch)
            census->batch = (size_t)((double)batch * BASE_CLAMP(growth, 0.75, MAX_GROWTH));
        if (on_progress && !on_progress(user, census->found.soups - before))
            return base_fail(err, GRIDSTEP_CANCELLED, "the census was stopped");
    }
    return true;
}

gridstep_status gridstep_census_run(gridstep_census *census, uint64_t soups,
                                    gridstep_progress_fn *on_progress, void *user,
                                    gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(run(census, soups, on_progress, user, &inner), &inner, err);
}

/* ---- Results ---- */

static int commonest_first(const void *first, const void *second)
{
    const gridstep_census_object *a = first, *b = second;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : strcmp(a->apgcode, b->apgcode);
}

static bool read_result(gridstep_census *census, gridstep_census_result *given, gridstep_error *err)
{
    const census_findings *found = &census->found;
    free(census->sorted);
    census->sorted = calloc(found->tally.count + 1, sizeof *census->sorted);
    if (!census->sorted) return base_out_of_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < found->tally.count; i++) {
        gridstep_census_object object = *found->tally.objects[i];
        object.sample += census->search.first_seed;
        object.name = periods_name_of(census->rule, object.apgcode);
        if (object.count) census->sorted[count++] = object;
    }
    qsort(census->sorted, count, sizeof *census->sorted, commonest_first);
    const gridstep_census_result result = {.soups = found->soups,
                                           .rule = census->rule->name,
                                           .objects = census->sorted,
                                           .object_count = count,
                                           .unsettled = found->unsettled,
                                           .unsettled_count = found->unsettled_count};
    return sim_give_struct(given, &result, sizeof result, err);
}

gridstep_status gridstep_census_read(gridstep_census *census, gridstep_census_result *result,
                                     gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_return_status(read_result(census, result, &inner), &inner, err);
}

gridstep_status gridstep_census_soup(gridstep_census *census, uint64_t seed, gridstep_sim **out,
                                     gridstep_error *err)
{
    gridstep_error inner = {0};
    base_text cells = {0};
    *out = NULL;
    census_write_soup(&census->search.soups, seed, &cells);
    const bool ok =
        base_text_ok(&cells, &inner) &&
        gridstep_sim_create(GRIDSTEP_SIM_PARAMS(.text = cells.data, .rule = census->rule->name,
                                                .context = census->context),
                            out, &inner) == GRIDSTEP_OK;
    base_text_free(&cells);
    return base_return_status(ok, &inner, err);
}
