#include "apps/cli/profile.h"

#include <string.h>

#include "apps/cli/number_format.h"

static const struct {
    const char *key, *title;
} phases[GRIDSTEP_PHASES] = {
    [GRIDSTEP_START_UP] = {"startup", "start-up"},
    [GRIDSTEP_BUILD] = {"build", "build"},
    [GRIDSTEP_TRANSFERS] = {"transfers", "transfers"},
    [GRIDSTEP_KERNELS] = {"kernels", "kernels"},
    [GRIDSTEP_GAPS] = {"gaps", "gaps"},
    [GRIDSTEP_OUTPUT] = {"output", "output"},
    [GRIDSTEP_VERIFY] = {"verify", "verify"},
};

static bool ran(const gridstep_report *report, const char *strategy)
{
    return strcmp(report->strategy, strategy) == 0;
}

gridstep_phase cli_stepping_phase(const gridstep_report *report)
{
    return ran(report, "reference") ? GRIDSTEP_KERNELS : GRIDSTEP_GAPS;
}

static gridstep_phase phase_count(const cli_work *work)
{
    return work->profile.seconds[GRIDSTEP_VERIFY] > 0 ? GRIDSTEP_PHASES : GRIDSTEP_VERIFY;
}

static double bandwidth_of(const cli_work *work)
{
    const double seconds = work->profile.stepping_kernels;
    return seconds > 0 ? work->report.bytes_moved / seconds : 0;
}

static const char *advice_on_gaps(const gridstep_report *report)
{
    if (ran(report, "finish-each"))
        return "the device idles while the host waits after each step; use --strategy auto";
    if (report->finishes > 8 && report->steps < 64 * report->finishes)
        return "the device idles at each stop; raise --every or --stats-every";
    if (report->has_passes)
        return "a launch costs more than a pass; `gridstep sweep` steps many grids in each";
    if (ran(report, "queued"))
        return "a launch costs more than a step; --strategy auto takes many steps in one";
    return "there is too little work to keep the device busy; `gridstep sweep` steps many grids at "
           "once";
}

static const char *advice_on_kernels(const cli_work *work)
{
    const gridstep_report *report = &work->report;
    if (ran(report, "reference"))
        return "the reference is plain C; any OpenCL device is far faster";
    if (report->subnormal_steps > report->steps / 8)
        return "a field has decayed to subnormal numbers, at which this CPU is slow; if they mean "
               "nothing to the model, add `subnormals: flush` to it";
    if (report->has_passes)
        return "every pass goes through memory, so fewer passes would be faster";
    if (ran(report, "queued") || ran(report, "finish-each"))
        return "every step goes through memory; --strategy auto takes several on each trip";
    if (report->fallbacks)
        return "time was lost at barriers; on a shared device use --strategy blocked";
    if (work->profile.stepping_kernels < work->profile.seconds[GRIDSTEP_KERNELS] / 2)
        return "moving and counting cells costs more than stepping them; stop less often, or give "
               "--size";
    return "the device is kept busy; only a faster one, or fewer cells or steps, will help";
}

static const char *advice_on(const cli_work *work)
{
    const double *seconds = work->profile.seconds;
    gridstep_phase largest = GRIDSTEP_START_UP;
    for (gridstep_phase phase = 0; phase < GRIDSTEP_PHASES; phase++)
        if (seconds[phase] > seconds[largest]) largest = phase;
    if (largest == GRIDSTEP_BUILD && work->profile.compilations)
        return "compiling took longest; the kernels are cached, so the next run skips it";
    switch (largest) {
    case GRIDSTEP_KERNELS: return advice_on_kernels(work);
    case GRIDSTEP_GAPS: return advice_on_gaps(&work->report);
    case GRIDSTEP_TRANSFERS:
        return "copying cells to and from the device took longest; raise --every, or give --region";
    case GRIDSTEP_OUTPUT:
        return "measuring and writing took longest; raise --every or --stats-every, or write less";
    case GRIDSTEP_VERIFY: return "the reference took longest; verify a shorter run";
    default:
        return "getting ready took longest; take more steps in a run, or many runs in one sweep";
    }
}

json_t *cli_profile_json(const cli_work *work)
{
    json_t *object = json_object();
    for (gridstep_phase phase = 0; phase < phase_count(work); phase++)
        json_object_set_new(object, phases[phase].key, json_real(work->profile.seconds[phase]));
    return cli_json_join(object,
                         json_pack("{sf sf ss}", "total", work->total_seconds, "bytes_per_second",
                                   bandwidth_of(work), "advice", advice_on(work)));
}

static void print_row(const cli_work *work, const char *title, double seconds, FILE *to)
{
    fprintf(to, "%-11s %11.3f ms %5.1f%%\n", title, 1000 * seconds,
            100 * seconds / work->total_seconds);
}

void cli_profile_print(const cli_work *work, FILE *to)
{
    fputc('\n', to);
    for (gridstep_phase phase = 0; phase < phase_count(work); phase++)
        print_row(work, phases[phase].title, work->profile.seconds[phase], to);
    print_row(work, "total", work->total_seconds, to);
    if (bandwidth_of(work) > 0)
        fprintf(to, "bandwidth   %.3g GB/s in the stepping kernels\n", bandwidth_of(work) / 1e9);
    fprintf(to, "advice      %s\n", advice_on(work));
}
