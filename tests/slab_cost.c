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

#include "backends/distributed/excerpt.h"
#include "backends/distributed/slab.h"
#include "base/clock.h"
#include "formats/formats.h"
#include "sim/model_sim.h"

enum { RANKS = 3 };

static void trade(void *user, const gridstep_parcel *parcels, size_t count)
{
    (void)user;
    (void)parcels;
    (void)count;
}

static bool any(void *user, bool wish)
{
    (void)user;
    return wish;
}

typedef struct {
    slab like;
    core_domain domain;
    core_model *model; /* NULL for Life */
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
    s->like.cut = (slab_cut){(int64_t)*side, RANKS};
    core_domain_resize(&s->domain, (int64_t[]){(int64_t)overrides.size[0], (int64_t)*side});
    s->reach = 1;
    if (strcmp(name, "life") == 0) return true;

    base_input in;
    slab_reach reach = {0};
    if (!formats_open(name, &in, err)) return false;
    const bool ok =
        sim_model_read(&in, &overrides, &s->model, err) && slab_reach_of(s->model, &reach, err);
    base_input_close(&in);
    s->reach = reach.update;
    return ok;
}

static bool fill(const subject *s, slab *one, gridstep_error *err)
{
    for (size_t i = 0; i < one->parcel_count; i++)
        memset(one->parcels[i].bytes, 0, one->parcels[i].size);
    core_soup soup = {0};
    if (!s->model)
        return core_soup_place(&soup, 0.5, (int64_t[]){0, 0}, &s->domain, err) &&
               slab_start(one, &soup, (core_rows){0}, (core_box){0}, err);
    for (int n = 0; n < s->model->array_count; n++)
        if (!slab_init(one, core_start_order(s->model, n), false, err)) return false;
    return true;
}

static bool time_steps(const subject *s, slab *one, uint64_t round, uint64_t steps,
                       gridstep_error *err)
{
    if (!slab_step(one, 0, &(runtime_run){round}, err)) return false;
    one->costs = (gridstep_slab_costs){round};
    steps = base_round_up(steps, round);
    const double start = base_now();
    if (!slab_step(one, round, &(runtime_run){steps}, err)) return false;
    const double seconds = base_now() - start, each = 1e6 / (double)one->costs.exchanges;
    const gridstep_slab_costs c = one->costs;
    printf("{\"k\": %" PRIu64 ", \"cell_updates_per_second\": %.4g, \"halo_bytes\": %zu, "
           "\"microseconds\": {\"round\": %.0f, \"interior\": %.0f, \"edges\": %.0f, "
           "\"transfers\": %.0f, \"waiting\": %.0f}}\n",
           round, s->cells * (double)steps / seconds, one->parcel_count ? one->parcels->size : 0,
           seconds * each, c.interior * each, c.edges * each, c.transfers * each, c.waiting * each);
    return fflush(stdout) == 0;
}

static bool measure(const subject *s, uint64_t round, uint64_t steps, gridstep_error *err)
{
    slab *one = NULL;
    bool ok = (s->model ? slab_of_model(&s->like, s->model, 0, &one, err)
                        : slab_of_rule(&s->like, "B3/S23", NULL, &s->domain, &one, err)) &&
              slab_open(one, err);
    if (ok && !round) round = slab_best_round(one, s->reach);
    ok = ok && slab_set_halo(one, round, (int64_t)round * s->reach, err) && fill(s, one, err) &&
         slab_prepare(one, err) && (!steps || time_steps(s, one, round, steps, err));
    slab_destroy(one);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fputs("usage: slab_cost life|MODEL WxH[xD] STEPS [K...]\n", stderr);
        return 2;
    }
    gridstep_error err = {0};
    subject s = {.like.link = &(gridstep_link){1, RANKS, 0, 1, trade, any}};
    runtime_options *options = &s.like.options;
    bool ok = describe(&s, argv[1], argv[2], &err) && runtime_choose(NULL, NULL, options, &err) &&
              runtime_open_device(options, &options->tuning.device, &err);
    for (int i = 4; ok && i < BASE_MAX(argc, 5); i++)
        ok = measure(&s, i < argc ? strtoull(argv[i], NULL, 10) : 0, strtoull(argv[3], NULL, 10),
                     &err);
    if (err.status) fprintf(stderr, "slab_cost: %s\n", err.message);
    gridstep_error_clear(&err);
    device_close(options->tuning.device);
    core_model_free(s.model);
    return !ok;
}
