#include "runtime/plans.h"

#include <string.h>
#include <xxhash.h>

static runtime_setting setting_for(const device_context *device, const runtime_tuning *tuning,
                                   const runtime_work *work)
{
    if (!tuning->trial) return runtime_tuned_for(device, work);
    tuning->trial->work = *work;
    return tuning->trial->setting;
}

static bool is_tunable(const runtime_tuning *tuning, planner_pace pace)
{
    const planner_knobs knobs = tuning->knobs;
    return pace == PLANNER_FASTEST && !knobs.shape && !knobs.depth && !knobs.pieces;
}

static bool pass_over(runtime_trial *trial, gridstep_error *err)
{
    trial->is_passed_over = true;
    return base_invalid(err, "the plan is passed over");
}

static bool admit(runtime_trial *trial, const uint64_t *facts, size_t size, gridstep_error *err)
{
    const uint64_t hash = XXH3_64bits(facts, size);
    for (size_t i = 0; i < trial->tried_count; i++)
        if (trial->tried[i] == hash) return pass_over(trial, err);
    if (trial->tried_count == RUNTIME_MAX_TRIALS) return pass_over(trial, err);
    trial->tried[trial->tried_count++] = hash;
    return true;
}

/* ---- Rules ---- */

static runtime_work rules_work(const planner_job *job, const planner_entry *usual,
                               planner_form form)
{
    const core_rule *rule = job->rules[0];
    return (runtime_work){base_label_of("%s %u %d %d %d %d %d %d", usual->name, form.variant,
                                        rule->states, rule->radius, job->rule_count > 1,
                                        job->domain.axes[CORE_X].boundary == CORE_FIXED,
                                        job->domain.axes[CORE_Y].boundary == CORE_FIXED,
                                        job->target.has_ptx),
                          {job->most[CORE_X], job->most[CORE_Y], 1, job->members}};
}

/* Changes nothing if the family declines. */
static bool set_rules(runtime_setting setting, planner_job *job, const planner_entry **family,
                      planner_form *form)
{
    const planner_entry *other = planner_at(setting.family - 1);
    planner_job changed = *job;
    changed.target.knobs = setting.knobs;
    changed.pace = setting.pace;
    planner_form own;
    if (!other || !other->suits(&job->target) || !other->takes(&changed, true, &own)) return false;
    if (own.group_size == 1 && form->group_size > 1) return false; /* a CPU's form, on a GPU */
    *job = changed;
    *family = other;
    *form = own;
    return true;
}

static bool try_rules(runtime_trial *trial, const planner_job *job, const planner_entry *family,
                      planner_form form, gridstep_error *err)
{
    const planner_plan plan = family->plan(job, form, job->most[CORE_X], job->most[CORE_Y]);
    for (trial->family = 1; planner_at(trial->family - 1) != family;) trial->family++;
    trial->family_name = family->name;
    trial->depth = plan.depth;
    trial->syncs = form.syncs;
    const uint64_t facts[] = {trial->family, form.group_size, form.variant,    form.syncs,
                              plan.depth,    plan.pitch,      plan.strip_rows, plan.pieces};
    return admit(trial, facts, sizeof facts, err);
}

bool runtime_plan_rules(const device_context *device, const runtime_tuning *tuning,
                        planner_job *job, const planner_entry **family, planner_form *form,
                        gridstep_error *err)
{
    *family = tuning->family ? tuning->family : planner_choose(job, form);
    if (tuning->family)
        return tuning->family->takes(job, true, form) ||
               base_invalid(err, "%s declines this job", tuning->family->name);
    if (!*family)
        return base_fail(err, GRIDSTEP_DEVICE, "no kernel can step %s on %s", job->rules[0]->name,
                         device_describe(device)->about.name);
    if (job->grows || !is_tunable(tuning, job->pace)) return true;

    const runtime_work work = rules_work(job, *family, *form);
    const runtime_setting setting = setting_for(device, tuning, &work);
    const bool is_taken = !setting.family || set_rules(setting, job, family, form);
    if (!tuning->trial) return true;
    return is_taken ? try_rules(tuning->trial, job, *family, *form, err)
                    : pass_over(tuning->trial, err);
}

/* ---- Models ---- */

static runtime_work models_work(const planner_stencil_job *job)
{
    const codegen_stencil *s = job->stencil;
    return (runtime_work){
        base_label_of("model %d %d %d %d,%d,%d %d %d %d %d", (int)s->model->type, s->model->axes,
                      s->slots, s->reach[0], s->reach[1], s->reach[2], s->reads, s->operations,
                      s->edge_operations, job->target.has_ptx),
        {(uint64_t)s->most[0], (uint64_t)s->most[1], (uint64_t)s->most[2], s->member_count}};
}

static bool set_models(runtime_setting setting, planner_stencil_job job, planner_stencil_plan *plan)
{
    const planner_stencil_entry *family = planner_stencil_at(setting.family - 1);
    job.target.knobs = setting.knobs;
    job.pace = setting.pace;
    return family && family->suits(&job.target) && planner_stencil_plan_by(family, &job, plan);
}

static bool try_models(runtime_trial *trial, const planner_stencil_plan *plan, gridstep_error *err)
{
    for (trial->family = 1; planner_stencil_at(trial->family - 1) != plan->family;) trial->family++;
    trial->family_name = plan->family->name;
    trial->depth = plan->depth;
    trial->syncs = plan->syncs;
    const uint64_t *tile = plan->full.tile;
    const uint64_t facts[] = {XXH3_64bits(plan->source.data, plan->source.length),
                              plan->depth,
                              plan->syncs,
                              plan->full.most_groups,
                              plan->full.stretch,
                              tile[0],
                              tile[1],
                              tile[2]};
    return admit(trial, facts, sizeof facts, err);
}

bool runtime_plan_models(const device_context *device, const runtime_tuning *tuning,
                         planner_stencil_job job, planner_stencil_plan *plan, gridstep_error *err)
{
    if (tuning->stencil_family)
        return planner_stencil_plan_by(tuning->stencil_family, &job, plan) ||
               base_invalid(err, "%s declines this model", tuning->stencil_family->name);
    const runtime_work work = models_work(&job);
    const runtime_setting setting =
        is_tunable(tuning, job.pace) ? setting_for(device, tuning, &work) : (runtime_setting){0};
    if (!setting.family || !set_models(setting, job, plan)) {
        if (setting.family && tuning->trial) return pass_over(tuning->trial, err);
        *plan = planner_stencil_choose(&job);
    }
    return !tuning->trial || try_models(tuning->trial, plan, err);
}
