#include "runtime/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"

const char *runtime_strategy_name(runtime_strategy strategy)
{
    static const char *const names[] = {"finish-each", "queued",   "blocked",
                                        "global-sync", "hashlife", "auto"};
    return names[strategy];
}

planner_mode runtime_mode_of(runtime_strategy strategy)
{
    switch (strategy) {
    case RUNTIME_BLOCKED: return PLANNER_BLOCKED;
    case RUNTIME_GLOBAL_SYNC: return PLANNER_SYNCED;
    case RUNTIME_AUTO: return PLANNER_FASTEST;
    default: return PLANNER_ONE_STEP;
    }
}

const device_profile *runtime_profile_of(const device_context *device,
                                         const runtime_overrides *tuning)
{
    return tuning->profile ? tuning->profile : device_describe(device);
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
    return base_invalid(err,
                        "strategy '%s' is not supported: use auto, hashlife, global-sync, blocked, "
                        "queued or finish-each",
                        strategy);
}

bool runtime_wants_reference(const runtime_options *options)
{
    return base_strcasecmp(options->device, "reference") == 0;
}

bool runtime_run_continues(const runtime_run *run, uint64_t finished, gridstep_error *err)
{
    const bool is_wanted = !run->on_progress || run->on_progress(run->user, finished);
    return is_wanted || run->done == run->steps || base_fail(err, GRIDSTEP_CANCELLED, "cancelled");
}
