/* Starts and surveys the arrays of all a cohort's members at once, by the kernels of kernels/ops.
 */
#include <stdlib.h>

#include "engine/models/model_cohort.h"

/* Writes the table of the chosen members, and finds the launch for one array of each. */
static bool range_for(engine_model_cohort *cohort, int array, device_range *range,
                      gridstep_error *err)
{
    const engine_model_list chosen = cohort->chosen.members;
    uint64_t most = 0, all = 0;
    for (size_t i = 0; i < chosen.count; i++) {
        const uint64_t cells = (uint64_t)model_array_cells(chosen.at[i]->model, array);
        most = BASE_MAX(most, cells);
        all += cells;
    }
    /* One large member among small ones must not be left to a single group. */
    const size_t peers = BASE_MAX(all / BASE_MAX(most, 1), chosen.count / 32 + 1);
    *range = engine_share_range(cohort->device, cohort->ops.group_size, most, peers);
    range->members = chosen.count;
    return engine_model_table_write(cohort, &cohort->chosen, err);
}

bool engine_model_cohort_init(engine_model_cohort *cohort, int array, gridstep_error *err)
{
    engine_model_list *chosen = &cohort->chosen.members;
    chosen->count = 0;
    for (size_t i = 0; i < cohort->members.count; i++) {
        engine_model_member *member = cohort->members.at[i];
        if (!member->model->arrays[array].file && !(member->borrowed >> array & 1))
            chosen->at[chosen->count++] = member;
    }
    if (!chosen->count) return true;
    cohort->surveyed[0] = cohort->surveyed[1] = 0;
    const device_buffer to = engine_model_buffer(chosen->at[0], array);
    device_range range;
    return range_for(cohort, array, &range, err) &&
           device_launch(cohort->ops.program, "init", range,
                         DEVICE_ARGUMENTS(
                             DEVICE_BUFFER(cohort->stepper.buffers[cohort->stepper.current]),
                             DEVICE_BUFFER(cohort->constants), DEVICE_BUFFER(cohort->chosen.rows),
                             DEVICE_U32(array), DEVICE_BUFFER(to),
                             DEVICE_U32(cohort->stencil.model->arrays[array].axis)),
                         false, err);
}

/* ---- Surveys ---- */

/* As in kernels/ops/survey.cl. */
typedef struct {
    int64_t least, greatest;
    uint64_t hash, first_fault;
    int64_t high_sum, low_sum;
} findings;

static double value_of_rank(model_type type, int64_t rank)
{
    if (!model_is_real(type)) return (double)rank;
    return rank < 0 ? -model_value_of(type, (uint64_t)~rank) : model_value_of(type, (uint64_t)rank);
}

static void note_findings(engine_model_member *member, int field, bool second_pass,
                          const findings *groups, size_t count)
{
    findings all = {INT64_MAX, INT64_MIN, 0, UINT64_MAX};
    model_sum sum = 0;
    for (const findings *group = groups; group < groups + count; group++) {
        all.least = BASE_MIN(all.least, group->least);
        all.greatest = BASE_MAX(all.greatest, group->greatest);
        all.hash += group->hash;
        all.first_fault = BASE_MIN(all.first_fault, group->first_fault);
        sum += (model_sum)group->high_sum * (INT64_C(1) << 32) + (uint64_t)group->low_sum;
    }
    const model_stencil *model = member->model;
    engine_field_facts *facts = &member->facts[field];
    facts->is_stale[second_pass] = false;
    if (second_pass) {
        facts->census.hash = all.hash;
        facts->census.sum = sum;
        facts->census.mean = model_mean(sum, (int)member->addend, model_array_cells(model, field));
    } else {
        facts->census.min = value_of_rank(model->type, all.least);
        facts->census.max = value_of_rank(model->type, all.greatest);
        facts->first_fault = all.first_fault;
    }
}

static bool survey_chosen(engine_model_cohort *cohort, int field, bool second_pass,
                          gridstep_error *err)
{
    const engine_model_list chosen = cohort->chosen.members;
    engine_ops *ops = &cohort->ops;
    device_range range;
    if (!chosen.count) return true;
    if (!range_for(cohort, field, &range, err)) return false;
    const device_buffer values = engine_model_buffer(chosen.at[0], field);
    const int64_t *origin = chosen.at[0]->model->origin; /* a slab is alone */
    const size_t bytes = chosen.count * range.groups * sizeof(findings);
    findings *found = malloc(bytes);
    const bool ok =
        (found || base_out_of_memory(err)) && engine_ops_reserve(ops, bytes, err) &&
        device_launch(ops->program, "survey", range,
                      DEVICE_ARGUMENTS(DEVICE_BUFFER(values), DEVICE_BUFFER(cohort->chosen.rows),
                                       DEVICE_U32(field), DEVICE_U32(second_pass),
                                       DEVICE_U32(origin[0]), DEVICE_U32(origin[1]),
                                       DEVICE_U32(origin[2]), DEVICE_BUFFER(ops->staging)),
                      false, err) &&
        device_read(ops->device, ops->staging, 0, found, bytes, err);
    for (size_t i = 0; ok && i < chosen.count; i++)
        note_findings(chosen.at[i], field, second_pass, found + i * range.groups, range.groups);
    free(found);
    return ok;
}

/* Members that have stopped may lie in either buffer. */
static bool survey_list(engine_model_list members, int field, bool second_pass, gridstep_error *err)
{
    engine_model_cohort *cohort = members.at[0]->cohort;
    engine_model_list *chosen = &cohort->chosen.members;
    for (int side = 0; side < 2; side++) {
        chosen->count = 0;
        for (size_t i = 0; i < members.count; i++) {
            engine_model_member *member = members.at[i];
            engine_field_facts *facts = &member->facts[field];
            if (engine_model_side(member) != side) continue;
            if (second_pass && (facts->is_stale[0] || facts->first_fault != UINT64_MAX)) continue;
            if (second_pass)
                member->addend =
                    model_mean_shift(member->model->type, facts->census.min, facts->census.max);
            chosen->at[chosen->count++] = member;
        }
        if (!survey_chosen(cohort, field, second_pass, err)) return false;
    }
    return true;
}

/* The first question after a step is answered for every member. One that has been written to since
 * is looked at alone, or filling each member in turn would take quadratic time. */
static bool survey(engine_model_member *member, int field, bool second_pass, gridstep_error *err)
{
    engine_model_cohort *cohort = member->cohort;
    if (cohort->surveyed[second_pass] >> field & 1)
        return !member->facts[field].is_stale[second_pass] ||
               survey_list((engine_model_list){&member, 1}, field, second_pass, err);
    if (!survey_list(cohort->members, field, second_pass, err)) return false;
    cohort->surveyed[second_pass] |= UINT64_C(1) << field;
    return true;
}

bool engine_model_survey(engine_model_member *member, int field, bool is_full, gridstep_error *err)
{
    return survey(member, field, false, err) && (!is_full || survey(member, field, true, err));
}
