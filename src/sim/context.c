#include "sim/context.h"

#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "sim/structs.h"

const char *gridstep_version(void)
{
    return GRIDSTEP_VERSION;
}

static bool create(const gridstep_context_params *given, gridstep_context **out,
                   gridstep_error *err)
{
    gridstep_context_params params = {0};
    runtime_options options = {0};
    if (!sim_take_struct(given, &params, sizeof params, err) ||
        !runtime_choose(params.device, NULL, &options, err))
        return false;
    char *choice = strdup(options.device);
    *out = choice ? malloc(sizeof **out) : NULL;
    if (!*out) {
        free(choice);
        return base_out_of_memory(err);
    }
    **out = (gridstep_context){.ref_count = 1,
                               .choice = choice,
                               .logger = {params.on_warning, params.user},
                               .profiler = params.profiler,
                               .comm = params.comm,
                               .keeps_inputs = params.keep_inputs != 0};
    return true;
}

gridstep_status gridstep_context_create(const gridstep_context_params *params,
                                        gridstep_context **out, gridstep_error *err)
{
    gridstep_error inner = {0};
    *out = NULL;
    return base_return_status(create(params, out, &inner), &inner, err);
}

void gridstep_context_destroy(gridstep_context *context)
{
    if (!context || --context->ref_count) return;
    device_close(context->device);
    sim_inputs_free(&context->inputs);
    free(context->choice);
    free(context);
}

bool sim_context_for(const gridstep_sim_params *params, gridstep_context **out, gridstep_error *err)
{
    gridstep_context *given = *out = params->context;
    if (!given)
        return create(GRIDSTEP_CONTEXT_PARAMS(.device = params->device,
                                              .on_warning = params->on_warning,
                                              .user = params->user),
                      out, err);
    given->ref_count++;
    return !params->device || !*params->device || strcmp(params->device, given->choice) == 0 ||
           base_invalid(err, "the device is '%s', but the context's is '%s'", params->device,
                        given->choice);
}

bool sim_context_open(gridstep_context *context, bool prefers_cpu, gridstep_error *err)
{
    const bool is_auto = base_strcasecmp(context->choice, "auto") == 0;
    return context->device ||
           device_open(prefers_cpu && is_auto ? DEVICE_CPU_FIRST : context->choice, context->logger,
                       context->profiler, &context->device, err);
}

bool sim_context_options(const gridstep_context *context, const gridstep_sim_params *params,
                         backend_options *options, gridstep_error *err)
{
    *options = (backend_options){.run = {.logger = {params->on_warning, params->user},
                                         .profiler = context->profiler,
                                         .steps_to_come = params->expected_steps},
                                 .device = context->device,
                                 .comm = context->comm};
    return runtime_choose(context->choice, params->strategy, &options->run, err);
}

gridstep_status gridstep_context_device(gridstep_context *context, gridstep_device *device,
                                        gridstep_error *err)
{
    gridstep_error inner = {0};
    *device = (gridstep_device){.name = "reference", .kind = "other"};
    if (runtime_wants_reference(&(runtime_options){.device = context->choice})) return GRIDSTEP_OK;
    const bool ok = sim_context_open(context, false, &inner);
    if (ok) *device = device_describe(context->device)->about;
    return base_return_status(ok, &inner, err);
}
