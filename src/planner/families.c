#include "planner/families.h"

#include "base/numbers.h"

extern const planner_family planner_life_tile, planner_life_thin, planner_life_small,
    planner_life_gpu, planner_life_cpu, planner_range_gpu, planner_range_cpu, planner_tree_gpu,
    planner_tree_cpu, planner_margolus_gpu, planner_margolus_cpu, planner_extension_gpu,
    planner_extension_cpu;

const planner_family *planner_family_at(size_t index)
{
    static const planner_family *const all[] = {
        &planner_life_tile,     &planner_life_thin,    &planner_life_small,
        &planner_life_gpu,      &planner_life_cpu,     &planner_range_gpu,
        &planner_range_cpu,     &planner_tree_gpu,     &planner_tree_cpu,
        &planner_margolus_gpu,  &planner_margolus_cpu, &planner_extension_gpu,
        &planner_extension_cpu,
    };
    return index < BASE_COUNT(all) ? all[index] : NULL;
}

static bool is_excluded(const planner_job *job, const planner_family *family)
{
    size_t index = 0;
    while (planner_family_at(index) != family) index++;
    return job->target.excluded_families >> index & 1;
}

const planner_family *planner_choose(const planner_job *job, planner_variant *variant)
{
    const planner_family *family;
    for (size_t i = 0; (family = planner_family_at(i)); i++)
        if (!is_excluded(job, family) && family->suits(&job->target) &&
            family->accepts(job, false, variant))
            break;
    /* Tuning files hold a family's index, so these could not be listed before the tree. */
    const planner_family *faster = family == &planner_tree_gpu   ? &planner_extension_gpu
                                   : family == &planner_tree_cpu ? &planner_extension_cpu
                                                                 : NULL;
    planner_variant own = {0};
    if (!faster || is_excluded(job, faster) || !faster->accepts(job, false, &own)) return family;
    *variant = own;
    return faster;
}

bool planner_is_brief(const device_profile *target, uint64_t steps, double cells)
{
    const double rate = target->tree_cells_per_second * (double)target->about.compute_units;
    return steps &&
           (double)steps * (cells / rate + target->launch_seconds) <= PLANNER_BRIEF_SECONDS;
}
