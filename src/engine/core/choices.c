#include "engine/core/choices.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *engine_strategy_name(engine_strategy strategy)
{
    static const char *const names[] = {"finish-each", "queued", "blocked", "global-sync", "auto"};
    return names[strategy];
}

bool engine_choose(const char *device, const char *strategy, engine_choices *choices,
                   gridstep_error *err)
{
    if (!device) device = getenv("GRIDSTEP_DEVICE");
    choices->device = device && *device ? device : "auto";
    choices->strategy = ENGINE_AUTO;
    if (!strategy) return true;
    for (choices->strategy = 0; choices->strategy <= ENGINE_AUTO; choices->strategy++)
        if (strcmp(strategy, engine_strategy_name(choices->strategy)) == 0) return true;
    return base_invalid(
        err,
        "strategy '%s' is not supported: use auto, global-sync, blocked, queued or finish-each",
        strategy);
}

bool engine_wants_reference(const engine_choices *choices)
{
    return strcasecmp(choices->device, "reference") == 0;
}

bool engine_open_device(const engine_choices *choices, device_context **out, gridstep_error *err)
{
    if (choices->tuning.device) return (*out = device_hold(choices->tuning.device)) != NULL;
    return device_open(choices->device, choices->warner, choices->profiler, out, err);
}

bool engine_run_continues(const engine_run *run, uint64_t finished, gridstep_error *err)
{
    const bool is_wanted = !run->on_progress || run->on_progress(run->user, finished);
    return is_wanted || run->done == run->steps || base_fail(err, GRIDSTEP_CANCELLED, "cancelled");
}
