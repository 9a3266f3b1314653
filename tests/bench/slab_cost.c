/* Measures what halos cost one rank on the device of $GRIDSTEP_DEVICE, without MPI. It steps a slab
 * between two neighbours that are not there, and whose halos are all 0 and take no time to come.
 *
 *     slab_cost life|MODEL WxH[xD] STEPS [K...]
 *
 * The size is the slab's. It prints a line of JSON for each K, where 0 is the slab's own choice. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/distributed/slab.h"
#include "backends/distributed/submodel.h"
#include "base/clock.h"
#include "formats/formats.h"
#include "sim/inputs.h"

enum { RANKS = 3 };

static void exchange(void *user, const gridstep_message *messages, size_t count)
{
    (void)user;
    (void)messages;
    (void)count;
}

static bool any(void *user, bool value)
{
    (void)user;
    return value;
}

typedef struct {
    slab like;
    int reach;
    double cells;
} subject;

static bool describe(subject *s, const char *name, const char *size, gridstep_error *err)
{
    language_overrides overrides = {0};
    uint64_t *side = overrides.size;
    s->cells = 1;
    for (;; side++) {
        if (!base_scan_unsigned(&size, CORE_MAX_SIDE / RANKS, side) || !*side)
            return base_invalid(err, "a size is WxH or WxHxD");
        s->cells *= (double)*side;
        if (*size++ != 'x' || side == overrides.size + 2) break;
    }
    *side *= RANKS;
    s->like.partition = (slab_partition){(int64_t)*side, RANKS};
    s->reach = 1;
    if (strcmp(name, "life") == 0) {
        const bool ok = core_rule_find("B3/S23", &(core_rule_places){0}, &s->like.job.rule,
                                       &s->like.job.domain, err);
        core_domain_resize(&s->like.job.domain,
                           (int64_t[]){(int64_t)overrides.size[0], (int64_t)*side});
        return ok;
    }

    base_input in;
    slab_reach reach = {0};
    if (!formats_open(name, &in, err)) return false;
    const bool ok = sim_compile_model(&in, &overrides, &s->like.job.model, err) &&
                    slab_reach_of(s->like.job.model, &reach, err);
    base_input_close(&in);
    s->reach = reach.update;
    return ok;
}

static bool fill(const subject *s, slab *one, gridstep_error *err)
{
    for (size_t i = 0; i < one->message_count; i++)
        memset(one->messages[i].bytes, 0, one->messages[i].size);
    const core_model *model = s->like.job.model;
    core_start start = {.states = 2};
    if (!model)
        return core_soup_place(&start.soup, 0.5, (int64_t[]){0, 0}, &s->like.job.domain, err) &&
               slab_start(one, 0, &start, false, err);
    for (int n = 0; n < model->array_count; n++)
        if (!slab_start(one, core_start_order(model, n), &start, false, err)) return false;
    return true;
}

static bool time_steps(const subject *s, slab *one, uint64_t interval, uint64_t steps,
                       gridstep_error *err)
{
    if (!slab_step(one, 0, &(runtime_run){interval}, err)) return false;
    one->costs = (gridstep_halo_costs){interval};
    steps = base_round_up(steps, interval);
    const double start = base_now();
    if (!slab_step(one, interval, &(runtime_run){steps}, err)) return false;
    const double seconds = base_now() - start, each = 1e6 / (double)one->costs.exchanges;
    const gridstep_halo_costs c = one->costs;
    printf("{\"k\": %" PRIu64 ", \"cell_updates_per_second\": %.4g, \"halo_bytes\": %zu, "
           "\"microseconds\": {\"round\": %.0f, \"interior\": %.0f, \"edges\": %.0f, "
           "\"transfers\": %.0f, \"waiting\": %.0f}}\n",
           interval, s->cells * (double)steps / seconds,
           one->message_count ? one->messages->size : 0, seconds * each, c.interior * each,
           c.edges * each, c.transfers * each, c.waiting * each);
    return fflush(stdout) == 0;
}

static bool measure(const subject *s, uint64_t interval, uint64_t steps, gridstep_error *err)
{
    slab own = s->like, *one = &own;
    bool ok = core_job_copy(&s->like.job, &own.job, err) && slab_open(one, err);
    if (ok && !interval) interval = slab_best_interval(one, s->reach);
    ok = ok && slab_set_halo(one, interval, (int64_t)interval * s->reach, err) &&
         fill(s, one, err) && slab_prepare(one, err) &&
         (!steps || time_steps(s, one, interval, steps, err));
    slab_close(one);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fputs("usage: slab_cost life|MODEL WxH[xD] STEPS [K...]\n", stderr);
        return 2;
    }
    gridstep_error err = {0};
    subject s = {.like.comm = &(gridstep_comm){1, RANKS, 0, 1, exchange, any}};
    runtime_options *options = &s.like.options;
    bool ok = describe(&s, argv[1], argv[2], &err) && runtime_choose(NULL, NULL, options, &err);
    for (int i = 4; ok && i < BASE_MAX(argc, 5); i++)
        ok = measure(&s, i < argc ? strtoull(argv[i], NULL, 10) : 0, strtoull(argv[3], NULL, 10),
                     &err);
    if (err.status) fprintf(stderr, "slab_cost: %s\n", err.message);
    gridstep_error_clear(&err);
    core_job_free(&s.like.job);
    return !ok;
}
