#include "apps/cli/bench_cases.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "apps/cli/bench_files.h"
#include "apps/cli/progress.h"
#include "apps/cli/summary.h"
#include "base/clock.h"
#include "base/numbers.h"
#include "base/output.h"
#include "base/text.h"

base_str bench_work_of(const bench_case *what)
{
    base_str work = {""};
    if (what->members) work = base_strf("%" PRIu32 " of ", what->members);
    work = base_strf("%s%s%s%s", work.text, what->input ? what->input : "",
                     what->input && what->rule ? " " : "", what->rule ? what->rule : "");
    for (int axis = 0; axis < 3 && what->size[axis]; axis++)
        work = base_strf("%s%s%" PRIu64, work.text, axis ? "x" : " ", what->size[axis]);
    return what->boundary ? base_strf("%s %s", work.text, what->boundary) : work;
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

static bool time_command(const bench_case *what, const char *const *arguments, double *value,
                         gridstep_error *err)
{
    const double start = base_now();
    pid_t child;
    const int code = spawn_quietly(arguments, &child);
    if (code) return base_fail(err, GRIDSTEP_IO, "cannot start a run: %s", strerror(code));
    int status = 0;
    struct rusage usage = {0};
    while (wait4(child, &status, 0, &usage) < 0 && errno == EINTR) {
    }
    *value = what->kind == BENCH_MEMORY ? 1024.0 * (double)usage.ru_maxrss : base_now() - start;
    const bool is_usage = WIFEXITED(status) && WEXITSTATUS(status) == CLI_EXIT_USAGE;
    return status == 0 ||
           base_fail(err, is_usage ? GRIDSTEP_INVALID : GRIDSTEP_DEVICE, "its run failed");
}

/* If the trial has a recording, this records it. */
static bool start_run(const bench_trial *trial, double *value, gridstep_error *err)
{
    const bench_case *what = &trial->what;
    const base_str steps = base_strf("--steps=%" PRIu64, trial->steps);
    const base_str size = base_strf("--size=%" PRIu64 "x%" PRIu64, what->size[0], what->size[1]);
    const base_str seeds = base_strf("--vary=seed=1..%" PRIu32, what->members);
    // clang-format off
    const char *arguments[18] = {
        "gridstep", trial->recording ? "record" : what->members ? "sweep" : "run", steps.text,
        "--device", trial->device, "--strategy", what->strategy ? what->strategy : trial->strategy,
    };
    // clang-format on
    const char **more = arguments;
    while (*more) more++;
    *more++ = what->input ? what->input : "--soup=0.5";
    if (what->size[0]) *more++ = size.text;
    if (what->members) *more++ = seeds.text;
    if (what->until_stable) *more++ = "--until-stable";
    if (what->rule) *more++ = "--rule";
    if (what->rule) *more++ = what->rule;
    if (trial->recording) *more++ = "-o";
    *more = trial->recording;
    return time_command(what, arguments, value, err);
}

static bool sample_whole_run(const bench_trial *trial, double *value, gridstep_error *err)
{
    const char *const check[] = {"gridstep",    "check",          "--device",
                                 trial->device, trial->recording, NULL};
    const base_str soups = base_strf("--soups=%" PRIu32, trial->what.members);
    const char *const census[] = {"gridstep",    "census",   "--device",
                                  trial->device, soups.text, NULL};
    if (trial->what.is_census) return time_command(&trial->what, census, value, err);
    return trial->recording ? time_command(&trial->what, check, value, err)
                            : start_run(trial, value, err);
}

static bool record_recording(bench_trial *trial, gridstep_error *err)
{
    const char *folder = base_temporary_folder();
    char *path = base_format("%s/gridstep-XXXXXX.snap", folder);
    const int fd = path ? mkstemps(path, sizeof ".snap" - 1) : -1;
    if (fd < 0) {
        free(path);
        return base_fail(err, GRIDSTEP_IO, "cannot make a temporary file in %s", folder);
    }
    close(fd);
    trial->recording = path;
    return start_run(trial, &(double){0}, err);
}

static gridstep_report report_of(const bench_trial *trial)
{
    return trial->batch ? cli_report_of_batch(trial->batch) : cli_report_of(trial->sim);
}

static bool time_steps(bench_trial *trial, uint64_t steps, double *seconds, double *value,
                       gridstep_error *err)
{
    const gridstep_report before = report_of(trial);
    cli_progress hidden = {0};
    const double start = base_now();
    if (trial->batch ? gridstep_batch_step(trial->batch, steps, cli_progress_update, &hidden, err)
                     : gridstep_sim_step(trial->sim, steps, cli_progress_update, &hidden, err))
        return false;
    const gridstep_report after = report_of(trial);
    trial->ran = after.strategy;
    /* The report's time leaves out fetching rows and traces. */
    const bool fetches = !trial->what.is_fresh && (trial->what.traces || trial->what.has_stats);
    *seconds = fetches ? base_now() - start : after.seconds - before.seconds;
    if (trial->what.traces) gridstep_sim_clear_traces(trial->sim);
    *value = trial->what.kind == BENCH_RATE ? (after.cell_updates - before.cell_updates) / *seconds
                                            : *seconds / (double)steps;
    return true;
}

typedef struct {
    gridstep_sim_params params;
    base_str feed;
    const char *set[2];
} member;

/* Gray-Scott is the only model that a case runs as a batch. */
static bool create_batch(bench_trial *trial, const gridstep_sim_params *common, gridstep_error *err)
{
    const uint32_t count = trial->what.members;
    member *members = calloc(count, sizeof *members);
    const gridstep_sim_params **list =
        (const gridstep_sim_params **)calloc(count, sizeof(gridstep_sim_params *));
    bool ok = (members && list) || base_out_of_memory(err);
    for (uint32_t i = 0; ok && i < count; i++) {
        member *m = &members[i];
        *m = (member){*common, base_strf("F=%g", 0.03 + 0.01 * i / count), {m->feed.text}};
        m->params.seed = i;
        if (common->input) m->params.set = m->set;
        list[i] = &m->params;
    }
    ok = ok &&
         gridstep_batch_create(GRIDSTEP_BATCH_PARAMS(.members = list, .count = count,
                                                     .context = common->context,
                                                     .strategy = common->strategy),
                               &trial->batch, err) == GRIDSTEP_OK &&
         (gridstep_batch_count(trial->batch) == count ||
          base_fail(err, GRIDSTEP_NO_MEMORY, "its members do not all fit in memory"));
    free(members);
    free((void *)list);
    return ok;
}

gridstep_sim_params bench_params_of(const bench_trial *trial)
{
    const bench_case *what = &trial->what;
    return *GRIDSTEP_SIM_PARAMS(.input = what->input, .text = what->text, .rule = what->rule,
                                .soup = what->input ? 0 : 0.5,
                                .size = {what->size[0], what->size[1], what->size[2]},
                                .boundary = what->boundary, .soup_size = {what->soup_side},
                                .trace = what->traces, .device = trial->device,
                                .strategy = what->strategy ? what->strategy : trial->strategy);
}

static bool drop_row(void *user, const gridstep_row *row)
{
    (void)user;
    (void)row;
    return true;
}

static bool create(bench_trial *trial, gridstep_error *err)
{
    gridstep_sim_params params = bench_params_of(trial);
    params.context = trial->context;
    if (trial->what.members) return create_batch(trial, &params, err);
    if (gridstep_sim_create(&params, &trial->sim, err) != GRIDSTEP_OK) return false;
    if (trial->what.has_stats) gridstep_sim_observe(trial->sim, 1, drop_row, NULL);
    return true;
}

static bool time_soups(bench_trial *trial, uint64_t soups, double *rate, gridstep_error *err)
{
    cli_progress hidden = {0};
    const double start = base_now();
    const gridstep_status status =
        gridstep_census_run(trial->census, soups, cli_progress_update, &hidden, err);
    *rate = (double)soups / (base_now() - start);
    return status == GRIDSTEP_OK;
}

/* A census works in batches of over a second, and a sample must hold a few. The first soup that
 * needs a larger box waits for its kernel, so this goes on until two rounds agree. */
static bool warm_up_census(bench_trial *trial, gridstep_error *err)
{
    const gridstep_census_params params = {
        .struct_size = sizeof params, .rule = trial->what.rule, .context = trial->context};
    const double seconds = trial->seconds + 3;
    double rate = 1000, before = 0;
    bool ok = gridstep_census_create(&params, &trial->census, err) == GRIDSTEP_OK;
    for (int round = 0; ok && round < 8 && (round < 3 || fabs(rate - before) > rate / 4); round++) {
        before = rate;
        ok = time_soups(trial, trial->steps ? trial->steps : (uint64_t)(rate * seconds) + 1, &rate,
                        err);
    }
    if (!trial->steps) trial->steps = (uint64_t)(rate * seconds) + 1;
    return ok;
}

bool bench_sample(bench_trial *trial, double *value, gridstep_error *err)
{
    if (trial->census) return time_soups(trial, trial->steps, value, err);
    if (bench_is_whole_run(&trial->what)) return sample_whole_run(trial, value, err);
    if (trial->what.file) return bench_file_sample(trial, value, err);
    if (trial->what.is_fresh) {
        gridstep_sim_destroy(trial->sim);
        if (!create(trial, err)) return false;
    }
    double seconds;
    return time_steps(trial, trial->steps, &seconds, value, err);
}

/* A sample must be long enough to hide the cost of starting and ending, and its launches must take
 * their full number of steps, unless that would take too long. Steps that are too few to fill a
 * launch may run one by one. */
static bool is_enough(const bench_trial *trial, uint64_t steps, uint64_t depth, double seconds)
{
    const bool may_deepen = !strcmp(trial->ran, "blocked") || !strcmp(trial->ran, "global-sync");
    const bool is_deep = depth == 1 ? !may_deepen || steps >= 32 : depth < steps || steps >= 128;
    const double extra_seconds = is_deep ? 0 : depth == 1 ? 2 : 20;
    return seconds >= trial->seconds + extra_seconds;
}

bool bench_warm_up(bench_trial *trial, gridstep_error *err)
{
    double seconds, unused;
    if (trial->what.kind == BENCH_SOUP_RATE) return warm_up_census(trial, err);
    if (trial->what.file) return create(trial, err) && bench_file_warm_up(trial, err);
    if (!trial->steps || bench_is_whole_run(&trial->what)) trial->steps = trial->what.steps;
    if (trial->what.is_checked) return record_recording(trial, err);
    if (bench_is_whole_run(&trial->what)) return sample_whole_run(trial, &unused, err);
    if (!create(trial, err) ||
        !time_steps(trial, trial->steps ? trial->steps : 1, &seconds, &unused, err))
        return false;
    for (uint64_t steps = 2; !trial->steps; steps *= 2) {
        if (!time_steps(trial, steps, &seconds, &unused, err)) return false;
        const uint64_t depth = BASE_MAX(report_of(trial).steps_per_launch, 1);
        if (is_enough(trial, steps, depth, seconds))
            trial->steps = steps - steps % depth; /* whole launches */
    }
    return true;
}

void bench_end(bench_trial *trial)
{
    if (trial->what.file) bench_file_end(trial);
    gridstep_sim_destroy(trial->sim);
    gridstep_batch_destroy(trial->batch);
    gridstep_census_destroy(trial->census);
    if (trial->recording) unlink(trial->recording);
    free(trial->recording);
}
