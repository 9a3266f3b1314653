#include "runtime/options.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *runtime_strategy_name(runtime_strategy strategy)
{
    static const char *const names[] = {"finish-each", "queued", "blocked", "global-sync", "auto"};
    return names[strategy];
}

bool runtime_choose(const char *device, const char *strategy, runtime_options *options,
                    gridstep_error *err)
{
    if (!device) device = getenv("GRIDSTEP_DEVICE");
    options->device = device && *device ? device : "auto";
    options->strategy = RUNTIME_AUTO;
    if (!strategy) return true;
    for (options->strategy = 0; options->strategy <= RUNTIME_AUTO; options->strategy++)
        if (strcmp(strategy, runtime_strategy_name(options->strategy)) == 0) return true;
    return base_invalid(
        err,
        "strategy '%s' is not supported: use auto, global-sync, blocked, queued or finish-each",
        strategy);
}

bool runtime_wants_reference(const runtime_options *options)
{
    return strcasecmp(options->device, "reference") == 0;
}

bool runtime_open_device(const runtime_options *options, device_context **out, gridstep_error *err)
{
    if (options->tuning.device) return (*out = device_hold(options->tuning.device)) != NULL;
    return device_open(options->device, options->warner, options->profiler, out, err);
}

bool runtime_run_continues(const runtime_run *run, uint64_t finished, gridstep_error *err)
{
    const bool is_wanted = !run->on_progress || run->on_progress(run->user, finished);
    return is_wanted || run->done == run->steps || base_fail(err, GRIDSTEP_CANCELLED, "cancelled");
}
