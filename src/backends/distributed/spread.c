#include "backends/distributed/spread.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

enum { LONGEST_ROUND = 1 << 16 };

bool slab_command_all(slab_spread *spread, const slab_errand *errand, gridstep_error *err)
{
    return slab_command(&spread->chief, 0, spread->cut.ranks, errand, err);
}

/* ---- Opening ---- */

typedef struct {
    uint64_t round;
    bool is_bit_portable;
    int gpus;
} poll;

static void hear_opening(void *context, int rank, const slab_answer *answer)
{
    (void)rank;
    poll *p = context;
    p->round = BASE_MIN(p->round, answer->steps);
    p->is_bit_portable &= answer->is_bit_portable;
    p->gpus += answer->is_gpu;
}

/* Leaves *round alone if the user has no wish. */
static bool read_wish(uint64_t *round, gridstep_error *err)
{
    const char *text = getenv("GRIDSTEP_HALO_STEPS"), *rest = text;
    return !text || !*text ||
           (base_scan_unsigned(&rest, LONGEST_ROUND, round) && !*rest && *round) ||
           base_invalid(err, "GRIDSTEP_HALO_STEPS is '%s', but must be a whole number from 1 to %d",
                        base_excerpt(text).text, LONGEST_ROUND);
}

/* The device's name goes after the rest of the input. */
static bool open_all(slab_spread *spread, const char *device, slab_errand errand,
                     gridstep_error *err)
{
    slab_order *order = &errand.order;
    order->device_at = order->input_size;
    order->input_size += strlen(device) + 1;
    char *input = malloc(order->input_size);
    if (!input) return base_out_of_memory(err);
    memcpy(mempcpy(input, errand.input, order->device_at), device, strlen(device) + 1);
    errand.input = input;
    const bool ok = slab_command_all(spread, &errand, err);
    free(input);
    return ok;
}

bool slab_spread_open(slab_spread *spread, const runtime_options *options, slab_errand errand,
                      int least_halo, const char *unit, gridstep_error *err)
{
    const gridstep_link *link = options->maker->context;
    slab_order *order = &errand.order;
    order->cut.ranks = link->ranks;
    order->strategy = options->strategy;
    *spread = (slab_spread){{link, *options}, order->cut, .fault.field = CORE_NONE};
    spread->chief.options.maker = NULL;
    if (runtime_wants_reference(options))
        return base_invalid(err, "cannot split a grid on the reference; name an OpenCL device");
    if (order->cut.rows < link->ranks)
        return base_invalid(err, "cannot split %" PRId64 " %s%s between %d ranks; each needs one",
                            order->cut.rows, unit, order->cut.rows == 1 ? "" : "s", link->ranks);
    uint64_t wish = 0;
    poll p = {LONGEST_ROUND, true};
    errand.hear = hear_opening;
    errand.context = &p;
    if (!read_wish(&wish, err) || !open_all(spread, options->device, errand, err)) return false;
    if (p.gpus && p.gpus < link->ranks)
        base_warn(options->warner,
                  "only %d of the %d ranks have a GPU, and they will wait for the others; see "
                  "`gridstep devices` on each machine",
                  p.gpus, link->ranks);
    spread->device_name = device_describe(spread->chief.slab->device)->about.name;
    spread->is_bit_portable = p.is_bit_portable;
    const uint64_t round = wish ? wish : p.round;
    spread->cut.halo = BASE_MAX((int64_t)round * order->reach, least_halo);
    return slab_command_all(
        spread, &(slab_errand){{SLAB_SET_HALO, .cut = spread->cut, .steps = round}}, err);
}

void slab_spread_close(slab_spread *spread)
{
    gridstep_error ignored = {0};
    if (spread->chief.link) slab_command_all(spread, &(slab_errand){{SLAB_DESTROY}}, &ignored);
    gridstep_error_clear(&ignored);
}

/* ---- Stepping ---- */

static void hear_steps(void *context, int rank, const slab_answer *answer)
{
    (void)rank;
    slab_answer *all = context;
    all->steps = answer->steps;
    if (!slab_is_earlier(answer->fault, answer->fault_step, all->fault, all->fault_step)) return;
    all->fault = answer->fault;
    all->fault_step = answer->fault_step;
}

/* The counts are rank 0's, and what describes one launch is its body's. */
static void move_counts(slab *s, gridstep_report *to)
{
    const gridstep_report *body = &s->reports[SLAB_BODY], *hem = &s->reports[SLAB_HEM];
    const gridstep_report *main = body->launches ? body : hem;
    if (main->strategy) to->strategy = main->strategy;
    to->work_groups = main->work_groups;
    to->steps_per_launch = BASE_MAX(to->steps_per_launch, main->steps_per_launch);
    to->launches += body->launches + hem->launches;
    to->finishes += body->finishes + hem->finishes;
    to->fallbacks += body->fallbacks + hem->fallbacks;
    to->bytes_moved += body->bytes_moved + hem->bytes_moved;
    memset(s->reports, 0, sizeof s->reports);
}

bool slab_spread_step(slab_spread *spread, runtime_run *run, double cells, gridstep_error *err)
{
    if (!spread->is_prepared && !slab_command_all(spread, &(slab_errand){{SLAB_PREPARE}}, err))
        return false;
    spread->is_prepared = true;
    gridstep_report *report = run->report;
    slab_answer all = {.fault.field = CORE_NONE};
    const slab_errand errand = {{SLAB_STEP, .first_step = report->step, .steps = run->steps},
                                .run = run,
                                .hear = hear_steps,
                                .context = &all};
    const double start = base_now();
    run->lost = !slab_command_all(spread, &errand, err);
    report->seconds += base_now() - start;
    move_counts(spread->chief.slab, report);
    if (run->lost) return false;

    spread->fault = all.fault;
    const bool went_bad = all.fault.field != CORE_NONE;
    run->done = went_bad ? all.fault_step - report->step : all.steps;
    report->cell_updates += cells * (double)run->done;
    return went_bad || run->done == run->steps || base_fail(err, GRIDSTEP_CANCELLED, "cancelled");
}
