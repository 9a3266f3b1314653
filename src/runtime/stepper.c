#include "runtime/stepper.h"

#include <sched.h>
#include <stdlib.h>

#include "base/clock.h"

enum { MAX_ROUNDS = 1 << 16, MAX_TIME_OUTS = 3 };

/* As in kernels/common/crew.cl. */
typedef struct {
    uint32_t poll, crew_size, timed_out, gave_up, gap[28], arrivals;
} board;

/* PoCL can be told to run more threads than there are cores, and then they cannot all spin. */
static uint32_t usable_units(const device_info *info)
{
    cpu_set_t cores;
    const bool is_known = info->is_cpu && sched_getaffinity(0, sizeof cores, &cores) == 0;
    const uint32_t units = (uint32_t)info->about.compute_units;
    return is_known ? BASE_MIN(units, (uint32_t)CPU_COUNT(&cores)) : units;
}

planner_target runtime_target_of(const device_context *device, runtime_tuning tuning)
{
    const device_info *info = device_describe(device);
    const char *portable = getenv("GRIDSTEP_PORTABLE");
    tuning.portable |= portable && *portable && *portable != '0';
    return (planner_target){
        .is_cpu = info->is_cpu,
        .has_ptx = info->has_ptx && !tuning.portable,
        .compute_units = (uint32_t)info->about.compute_units,
        .largest_group = info->largest_group,
        .local_memory = info->local_memory,
        .knobs = tuning.knobs,
        .subgroup_lanes = tuning.portable ? 0 : info->subgroup_lanes,
        .has_avx512 = tuning.vector_bytes ? tuning.vector_bytes == PLANNER_AVX512_BYTES
                                          : info->has_avx512 && !tuning.portable,
    };
}

planner_pace runtime_pace_of(runtime_strategy strategy)
{
    switch (strategy) {
    case RUNTIME_BLOCKED: return PLANNER_BLOCKED;
    case RUNTIME_GLOBAL_SYNC: return PLANNER_SYNCED;
    case RUNTIME_AUTO: return PLANNER_FASTEST;
    default: return PLANNER_ONE_STEP;
    }
}

static bool finish(runtime_stepper *stepper, runtime_run *run, gridstep_error *err)
{
    run->report->finishes++;
    if (!device_finish(stepper->device, err)) run->lost = true;
    return !run->lost;
}

/* The rounds or plain launches that take about as long as anyone should wait for Ctrl-C. */
static uint64_t rounds_per_moment(const runtime_stepper *stepper, const runtime_kernel *kernel)
{
    const uint64_t work = UINT64_C(1) << (device_describe(stepper->device)->is_cpu ? 29 : 34);
    return work / kernel->work / kernel->depth;
}

static runtime_launch next_launch(const runtime_stepper *stepper, const runtime_run *run,
                                  uint64_t steps)
{
    return (runtime_launch){
        .in = stepper->buffers[stepper->current],
        .out = stepper->buffers[!stepper->current],
        .time = run->report->step + run->done,
        .steps = (uint32_t)steps,
    };
}

static void count_launch(runtime_stepper *stepper, const runtime_kernel *kernel,
                         const runtime_launch *launch, uint64_t rounds, runtime_run *run)
{
    gridstep_report *report = run->report;
    stepper->current ^= (int)(rounds % 2);
    run->done += launch->steps;
    report->launches++;
    report->work_groups = launch->groups;
    report->steps_per_launch = BASE_MAX(report->steps_per_launch, launch->steps);
    report->bytes_moved += 2 * (double)kernel->bytes * (double)rounds;
}

/* ---- Plain launches ---- */

static bool after_launch(runtime_stepper *stepper, const runtime_launch *launch, runtime_run *run,
                         gridstep_error *err)
{
    const uint64_t finished = stepper->steps_at_mark;
    if (launch->marked) {
        stepper->steps_at_mark = run->done;
        stepper->unmarked_launches = 0;
    }
    if (stepper->strategy == RUNTIME_FINISH_EACH)
        return finish(stepper, run, err) && runtime_run_continues(run, run->done, err);
    return !launch->marked || runtime_run_continues(run, finished, err);
}

static bool enqueue_plain(runtime_stepper *stepper, const runtime_kernel *kernel, uint64_t end,
                          runtime_run *run, gridstep_error *err)
{
    /* A pending launch takes memory and delays Ctrl-C, so at most twice this many are pending. */
    const uint64_t rounds = BASE_MAX(kernel->plain_rounds, 1);
    const uint64_t pace = BASE_CLAMP(rounds_per_moment(stepper, kernel) / rounds, 1, 256);
    const runtime_watch watch = stepper->watch;
    const uint64_t depth = watch.enqueue ? 1 : rounds * kernel->depth;
    while (run->done < end) {
        runtime_launch launch = next_launch(stepper, run, BASE_MIN(depth, end - run->done));
        launch.marked = ++stepper->unmarked_launches >= pace;
        run->lost = !kernel->enqueue(kernel->context, &launch, err) ||
                    (watch.enqueue && !watch.enqueue(watch.context, launch.out, err));
        if (run->lost) return false;
        count_launch(stepper, kernel, &launch, base_ceil_div(launch.steps, kernel->depth), run);
        if (!after_launch(stepper, &launch, run, err)) return false;
        if (launch.is_last) break;
    }
    return true;
}

/* ---- Launches with barriers ---- */

/* A look takes about a nanosecond on a CPU, where a thread may need a time slice to start, and half
 * a microsecond on a GPU. A barrier waits for about a second, and longer on an enormous grid. */
static runtime_barrier crew_for(const runtime_stepper *stepper, const runtime_kernel *kernel)
{
    const device_info *info = device_describe(stepper->device);
    const uint64_t round = base_saturating_mul(kernel->work, kernel->depth);
    runtime_barrier crew = {
        stepper->board, {64, (1 << 20) + (round >> 20)}, 8 * (size_t)usable_units(info)};
    if (info->is_cpu)
        crew = (runtime_barrier){
            stepper->board, {1 << 27, (UINT64_C(1) << 31) + round / 2}, usable_units(info)};
    const char *limit = getenv("GRIDSTEP_SPIN_LIMIT");
    if (limit) base_scan_unsigned(&limit, UINT32_MAX, &crew.spins[1]);
    return crew;
}

/* Launches stay between these lengths: far below a display's watchdog, and far above the gap that
 * reading the board leaves. */
static void fit_rounds(runtime_stepper *stepper, uint64_t rounds, double seconds)
{
    if (seconds > 0.04) stepper->rounds = BASE_MAX(rounds / 2, 2);
    if (seconds < 0.01 && rounds == stepper->rounds)
        stepper->rounds = BASE_MIN(4 * rounds, MAX_ROUNDS);
}

typedef enum { CREW_WHOLE, CREW_BROKE_UP, CREW_NEEDLESS } crew_fate;

/* Counts the rounds that the crew ended, whatever its fate. */
static bool launch_crew(runtime_stepper *stepper, const runtime_kernel *kernel, uint64_t end,
                        runtime_run *run, crew_fate *fate, gridstep_error *err)
{
    const uint64_t most = BASE_MIN(stepper->rounds, INT32_MAX / kernel->depth) * kernel->depth;
    runtime_launch launch = next_launch(stepper, run, BASE_MIN(most, end - run->done));
    launch.crew = crew_for(stepper, kernel);
    board words;
    const double start = base_now();
    run->lost = !device_clear(stepper->device, stepper->board, sizeof words, err) ||
                !kernel->enqueue(kernel->context, &launch, err) ||
                !device_read(stepper->device, stepper->board, 0, &words, sizeof words, err);
    if (run->lost) return false;

    const uint64_t rounds = words.crew_size ? words.arrivals / words.crew_size : 0;
    *fate = rounds * kernel->depth >= launch.steps ? CREW_WHOLE : CREW_BROKE_UP;
    launch.steps = (uint32_t)BASE_MIN(launch.steps, rounds * kernel->depth);
    launch.groups = words.crew_size;
    count_launch(stepper, kernel, &launch, rounds, run);
    fit_rounds(stepper, rounds, base_now() - start);
    if (*fate == CREW_BROKE_UP && words.timed_out) {
        stepper->time_outs++;
        run->report->fallbacks++;
    }
    if (launch.is_last) *fate = CREW_NEEDLESS;
    return runtime_run_continues(run, run->done, err);
}

bool runtime_stepper_enqueue(runtime_stepper *stepper, const runtime_kernel *kernel, uint64_t steps,
                             runtime_run *run, gridstep_error *err)
{
    const uint64_t end = run->done + steps;
    if (!kernel->syncs || stepper->watch.enqueue || stepper->time_outs >= MAX_TIME_OUTS)
        return enqueue_plain(stepper, kernel, end, run, err);
    if (!stepper->board.handle) {
        if (!device_allocate(stepper->device, sizeof(board), &stepper->board, err)) return false;
        stepper->rounds = BASE_CLAMP(rounds_per_moment(stepper, kernel), 2, 1024);
    }
    run->report->strategy = runtime_strategy_name(RUNTIME_GLOBAL_SYNC);
    crew_fate fate = CREW_WHOLE;
    while (fate == CREW_WHOLE && run->done < end)
        if (!launch_crew(stepper, kernel, end, run, &fate, err)) return false;
    return fate != CREW_BROKE_UP || enqueue_plain(stepper, kernel, end, run, err);
}

bool runtime_stepper_end(runtime_stepper *stepper, runtime_run *run, gridstep_error *err)
{
    stepper->unmarked_launches = stepper->steps_at_mark = 0;
    return !run->lost && (stepper->strategy == RUNTIME_FINISH_EACH || finish(stepper, run, err));
}

void runtime_stepper_close(runtime_stepper *stepper)
{
    device_release(&stepper->buffers[0]);
    device_release(&stepper->buffers[1]);
    device_release(&stepper->board);
}
