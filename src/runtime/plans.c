#include "runtime/plans.h"

#include <string.h>
#include <xxhash.h>

static runtime_config setting_for(const device_context *device, const runtime_overrides *tuning,
                                  const device_profile *target, const runtime_workload *work)
{
    if (!tuning->trial)
        return target->excluded_families ? (runtime_config){0} : runtime_tuned_for(device, work);
    tuning->trial->work = *work;
    return tuning->trial->setting;
}

const planner_family *runtime_pinned_family(const runtime_overrides *tuning)
{
    return tuning->config.family ? planner_family_at(tuning->config.family - 1) : NULL;
}

static bool skip_trial(runtime_trial *trial, gridstep_error *err)
{
    trial->is_skipped = true;
    return base_invalid(err, "the plan is skipped");
}

static bool record_trial(runtime_trial *trial, const uint64_t *facts, size_t size,
                         gridstep_error *err)
{
    const uint64_t hash = XXH3_64bits(facts, size);
    for (size_t i = 0; i < trial->tried_count; i++)
        if (trial->tried[i] == hash) return skip_trial(trial, err);
    if (trial->tried_count == RUNTIME_MAX_TRIALS) return skip_trial(trial, err);
    trial->tried[trial->tried_count++] = hash;
    return true;
}

/* ---- Rules ---- */

static runtime_workload rules_work(const planner_job *job, const planner_family *by_default,
                                   planner_variant variant)
{
    const core_rule *rule = job->rules[0];
    return (runtime_workload){base_strf("%s %u %d %d %d %d %d %d", by_default->name, variant.code,
                                        rule->states, rule->radius, job->rule_count > 1,
                                        job->domain.axes[CORE_X].boundary == CORE_FIXED,
                                        job->domain.axes[CORE_Y].boundary == CORE_FIXED,
                                        job->target.has_ptx),
                              {job->max_size[CORE_X], job->max_size[CORE_Y], 1, job->members}};
}

/* Applies a config to the job. NULL if there is no such family, or it declines. */
static const planner_family *apply_to_rules(runtime_config setting, planner_job *job,
                                            planner_variant *variant)
{
    const planner_family *family = planner_family_at(setting.family - 1);
    job->tunables = setting.tunables;
    if (setting.mode) job->mode = setting.mode;
    return family && family->accepts(job, true, variant) ? family : NULL;
}

/* Changes nothing unless the family suits the device. A GPU gets no single-thread kernel. */
static bool set_rules(runtime_config setting, planner_job *job, const planner_family **family,
                      planner_variant *variant)
{
    planner_job changed = *job;
    planner_variant own;
    const planner_family *other = apply_to_rules(setting, &changed, &own);
    if (!other || !other->suits(&job->target) || (own.group_size == 1 && variant->group_size > 1))
        return false;
    *job = changed;
    *family = other;
    *variant = own;
    return true;
}

static bool try_rules(runtime_trial *trial, const planner_job *job, const planner_family *family,
                      planner_variant variant, gridstep_error *err)
{
    const planner_plan plan =
        family->plan(job, variant, job->max_size[CORE_X], job->max_size[CORE_Y]);
    for (trial->family = 1; planner_family_at(trial->family - 1) != family;) trial->family++;
    trial->family_name = family->name;
    trial->depth = plan.depth;
    trial->syncs = variant.syncs;
    const uint64_t facts[] = {trial->family, variant.group_size, variant.code,    variant.syncs,
                              plan.depth,    plan.pitch,         plan.strip_rows, plan.pieces};
    return record_trial(trial, facts, sizeof facts, err);
}

bool runtime_plan_rules(const device_context *device, const runtime_overrides *tuning,
                        planner_job *job, const planner_family **family, planner_variant *variant,
                        gridstep_error *err)
{
    if (tuning->config.family) {
        *family = apply_to_rules(tuning->config, job, variant);
        return *family || base_invalid(err, "the pinned kernel family declines this rule");
    }
    *family = planner_choose(job, variant);
    if (!*family)
        return base_fail(err, GRIDSTEP_DEVICE, "no kernel can step %s on %s", job->rules[0]->name,
                         device_describe(device)->about.name);
    if (job->grows || job->mode != PLANNER_FASTEST) return true;

    const runtime_workload work = rules_work(job, *family, *variant);
    const runtime_config setting = setting_for(device, tuning, &job->target, &work);
    const bool is_taken = !setting.family || set_rules(setting, job, family, variant);
    if (!tuning->trial) return true;
    return is_taken ? try_rules(tuning->trial, job, *family, *variant, err)
                    : skip_trial(tuning->trial, err);
}

/* ---- Models ---- */

static runtime_workload models_work(const planner_stencil_job *job)
{
    const codegen_stencil *s = job->stencil;
    /* Of a model with passes, only the stages tell what a step costs. */
    const int operations = s->model->pass_count ? (int)s->model->stages->code.count : s->operations;
    return (runtime_workload){base_strf("model %d %d %d %d,%d,%d %d %d %d %d", (int)s->model->type,
                                        s->model->axes, s->slots, s->reach[0], s->reach[1],
                                        s->reach[2], s->reads, operations, s->edge_operations,
                                        job->target.has_ptx),
                              {(uint64_t)s->max_size[0], (uint64_t)s->max_size[1],
                               (uint64_t)s->max_size[2], s->member_count}};
}

/* False if there is no such family, or it declines. */
static bool apply_to_models(runtime_config setting, planner_stencil_job job,
                            planner_stencil_plan *plan)
{
    const planner_stencil_family *family = planner_stencil_family_at(setting.family - 1);
    job.tunables = setting.tunables;
    if (setting.mode) job.mode = setting.mode;
    return family && planner_stencil_plan_by(family, &job, plan);
}

static bool set_models(runtime_config setting, planner_stencil_job job, planner_stencil_plan *plan)
{
    const planner_stencil_family *family = planner_stencil_family_at(setting.family - 1);
    return family && family->suits(&job.target) && apply_to_models(setting, job, plan);
}

static bool try_models(runtime_trial *trial, const planner_stencil_plan *plan, gridstep_error *err)
{
    for (trial->family = 1; planner_stencil_family_at(trial->family - 1) != plan->family;)
        trial->family++;
    trial->family_name = plan->family->name;
    trial->depth = plan->depth;
    trial->syncs = plan->syncs;
    const uint64_t *tile = plan->full.tile;
    const uint64_t facts[] = {XXH3_64bits(plan->source.data, plan->source.length),
                              plan->depth,
                              plan->syncs,
                              plan->full.max_groups,
                              plan->full.span,
                              tile[0],
                              tile[1],
                              tile[2]};
    return record_trial(trial, facts, sizeof facts, err);
}

bool runtime_plan_models(const device_context *device, const runtime_overrides *tuning,
                         planner_stencil_job job, planner_stencil_plan *plan, gridstep_error *err)
{
    if (tuning->config.family)
        return apply_to_models(tuning->config, job, plan) ||
               base_invalid(err, "the pinned kernel family declines this model");
    const runtime_workload work = models_work(&job);
    const runtime_config setting = job.mode == PLANNER_FASTEST
                                       ? setting_for(device, tuning, &job.target, &work)
                                       : (runtime_config){0};
    if (!setting.family || !set_models(setting, job, plan)) {
        if (setting.family && tuning->trial) return skip_trial(tuning->trial, err);
        *plan = planner_stencil_choose(&job);
    }
    return !tuning->trial || !plan->family || try_models(tuning->trial, plan, err);
}
