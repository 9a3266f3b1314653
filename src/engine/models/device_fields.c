/* A member of a cohort as the arrays of a model. */
#include "engine/models/model_cohort.h"

static engine_model_member *own(engine_fields *fields)
{
    return (engine_model_member *)fields;
}

static size_t cell_size(const engine_model_member *member)
{
    return model_type_size(member->model->type);
}

static bool init(engine_fields *fields, int array, gridstep_error *err)
{
    return engine_model_cohort_init(own(fields)->cohort, array, err);
}

static bool write_array(engine_fields *fields, int array, int64_t first, int64_t count,
                        const void *values, gridstep_error *err)
{
    const engine_model_member *member = own(fields);
    if (array < member->model->field_count)
        member->facts[array] = (engine_field_facts){.is_stale = {true, true}};
    return device_write(member->cohort->device, engine_model_buffer(member, array),
                        (member->starts[array] + (uint64_t)first) * cell_size(member), values,
                        (size_t)count * cell_size(member), err);
}

static bool read_array(engine_fields *fields, int array, int64_t first, int64_t count, void *values,
                       gridstep_error *err)
{
    const engine_model_member *member = own(fields);
    return device_read(member->cohort->device, engine_model_buffer(member, array),
                       (member->starts[array] + (uint64_t)first) * cell_size(member), values,
                       (size_t)count * cell_size(member), err);
}

/* For a cohort of one. It is stepped only while it is finite, which it may have been made again. */
static bool step(engine_fields *fields, engine_run *run, bool *went_bad, gridstep_error *err)
{
    engine_model_member *member = own(fields);
    member->step = run->report->step; /* which may have been set back since it stopped */
    if (member->has_stopped && !engine_model_resume(member, run->report->step, err)) return false;
    const bool ok = engine_model_cohort_step(member->cohort, run, err);
    *went_bad = member->has_stopped;
    if (*went_bad) run->done = member->step - run->report->step;
    run->report->cell_updates += (double)model_array_cells(member->model, 0) * (double)run->done;
    return ok || (*went_bad && !run->lost);
}

static bool find_fault(engine_fields *fields, model_fault *fault, gridstep_error *err)
{
    engine_model_member *member = own(fields);
    const model_stencil *model = member->model;
    *fault = (model_fault){.field = MODEL_NONE};
    for (int i = 0; i < model->field_count && model_is_real(model->type); i++) {
        if (!engine_model_survey(member, i, false, err)) return false;
        if (member->facts[i].first_fault == UINT64_MAX) continue;
        const int64_t cell = (int64_t)member->facts[i].first_fault;
        model_bits bits = 0;
        if (!read_array(fields, i, cell, 1, &bits, err)) return false;
        *fault = (model_fault){i, cell, model_value_of(model->type, bits)};
        break;
    }
    return true;
}

static bool census(engine_fields *fields, int field, model_field_census *result,
                   gridstep_error *err)
{
    const bool ok = engine_model_survey(own(fields), field, true, err);
    *result = own(fields)->facts[field].census;
    return ok;
}

/* A batch's members go with their cohort. */
static void destroy(engine_fields *fields)
{
    if (own(fields)->cohort->owns_device) engine_model_cohort_free(own(fields)->cohort);
}

static engine_array_place locate(engine_fields *fields, int array)
{
    const engine_model_member *member = own(fields);
    return (engine_array_place){&member->cohort->ops, engine_model_buffer(member, array),
                                member->starts[array]};
}

static void reread_params(engine_fields *fields)
{
    own(fields)->cohort->is_running_known = false;
}

const engine_fields_methods engine_member_methods = {
    init, write_array, read_array, step, find_fault, census, destroy, locate, reread_params};

bool engine_device_fields(const engine_model_problem *problem, const engine_choices *choices,
                          engine_fields **out, gridstep_error *err)
{
    device_context *device;
    if (!engine_open_device(choices, &device, err)) return false;
    engine_model_cohort *cohort = engine_model_cohort_new(device, choices);
    if (!cohort) {
        device_close(device);
        return base_out_of_memory(err);
    }
    cohort->owns_device = true;
    engine_model_member *member;
    if (!engine_model_cohort_add(cohort, problem->model, problem->seed, true, &(uint64_t){0},
                                 &member, err) ||
        !engine_model_cohort_open(cohort, err)) {
        engine_model_cohort_free(cohort);
        return false;
    }
    *out = &member->base;
    return true;
}
