#include "cli/bench_cases.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/numbers.h"
#include "base/text.h"
#include "cli/progress.h"
#include "cli/summary.h"

const bench_case *bench_case_at(size_t index)
{
    /* Whole runs come first: a child's peak memory starts from its parent's. */
    static const bench_case cases[] = {
        {"small-run", BENCH_WALL_TIME, .rule = "B3/S23:T256,256", .steps = 1000},
        {"memory-65536", BENCH_MEMORY, .rule = "B3/S23:T65536,65536", .steps = 16},
        {"life-4096", BENCH_RATE, .rule = "B3/S23:T4096,4096"},
        {"life-4099x4093", BENCH_RATE, .rule = "B3/S23:T4099,4093", .is_compared = true},
        {"life-4096-fixed", BENCH_RATE, .rule = "B3/S23:P4096,4096", .is_compared = true},
        {"highlife-4096", BENCH_RATE, .rule = "B36/S23:T4096,4096", .is_compared = true},
        {"life-16384", BENCH_RATE, .rule = "B3/S23:T16384,16384"},
        {"life-65536", BENCH_RATE, .rule = "B3/S23:T65536,65536"},
        {"heat-8192", BENCH_RATE, .model = "heat", .size = {8192, 8192}},
        {"heat-16384", BENCH_RATE, .model = "heat", .size = {16384, 16384}},
        {"heat-float64", BENCH_RATE, .model = "heat-float64", .size = {16384, 16384}},
        {"heat-3d", BENCH_RATE, .model = "heat-3d", .size = {768, 352, 1280}},
        {"gray-scott", BENCH_RATE, .model = "gray-scott", .size = {8192, 8192}},
        {"gray-scott-queued", BENCH_RATE, .is_compared = true, .model = "gray-scott",
         .size = {8192, 8192}, .strategy = "queued"},
    };
    return index < BASE_COUNT(cases) ? &cases[index] : NULL;
}

static int spawn_quietly(const char *const *arguments, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code) return code;
    code = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (!code)
        code = posix_spawn(child, "/proc/self/exe", &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static bool sample_whole_run(const bench_trial *trial, double *value, gridstep_error *err)
{
    const base_label steps = base_label_of("%" PRIu64, trial->steps);
    const char *const arguments[] = {
        "gridstep",        "run",           "--soup",   "0.5",      "--rule",
        trial->what->rule, "--steps",       steps.text, "--device", trial->device,
        "--strategy",      trial->strategy, NULL,
    };
    const double start = base_now();
    pid_t child;
    const int code = spawn_quietly(arguments, &child);
    if (code) return base_fail(err, GRIDSTEP_IO, "cannot start a run: %s", strerror(code));
    int status = 0;
    struct rusage usage = {0};
    while (wait4(child, &status, 0, &usage) < 0 && errno == EINTR) {
    }
    *value =
        trial->what->kind == BENCH_MEMORY ? 1024.0 * (double)usage.ru_maxrss : base_now() - start;
    const bool is_usage = WIFEXITED(status) && WEXITSTATUS(status) == CLI_EXIT_USAGE;
    return status == 0 ||
           base_fail(err, is_usage ? GRIDSTEP_INVALID : GRIDSTEP_DEVICE, "its run failed");
}

static bool time_steps(bench_trial *trial, uint64_t steps, double *seconds, double *rate,
                       gridstep_error *err)
{
    const gridstep_report before = cli_report_of(trial->sim);
    cli_progress unseen = {0};
    if (gridstep_sim_step(trial->sim, steps, cli_progress_update, &unseen, err) != GRIDSTEP_OK)
        return false;
    const gridstep_report after = cli_report_of(trial->sim);
    *seconds = after.seconds - before.seconds;
    *rate = (after.cell_updates - before.cell_updates) / *seconds;
    return true;
}

bool bench_sample(bench_trial *trial, double *value, gridstep_error *err)
{
    double seconds;
    return trial->sim ? time_steps(trial, trial->steps, &seconds, value, err)
                      : sample_whole_run(trial, value, err);
}

bool bench_warm_up(bench_trial *trial, gridstep_error *err)
{
    double seconds, unused;
    if (trial->what->kind != BENCH_RATE) {
        trial->steps = trial->what->steps;
        return sample_whole_run(trial, &unused, err);
    }
    const bench_case *what = trial->what;
    const gridstep_sim_params *params =
        GRIDSTEP_SIM_PARAMS(.input = what->model, .rule = what->rule, .soup = what->rule ? 0.5 : 0,
                            .size = {what->size[0], what->size[1], what->size[2]},
                            .device = trial->device,
                            .strategy = what->strategy ? what->strategy : trial->strategy);
    if (gridstep_sim_create(params, &trial->sim, err) != GRIDSTEP_OK ||
        !time_steps(trial, trial->steps ? trial->steps : 1, &seconds, &unused, err))
        return false;
    /* Doubles the steps until a sample is long enough to drown the cost of starting and ending. */
    for (uint64_t steps = 32; !trial->steps; steps *= 2) {
        if (!time_steps(trial, steps, &seconds, &unused, err)) return false;
        const uint64_t depth = BASE_MAX(cli_report_of(trial->sim).steps_per_launch, 1);
        if (seconds >= 0.15) trial->steps = steps - steps % depth; /* whole launches */
    }
    return true;
}
