/* The families that step rules, in order of preference. */
#include "planner/families.h"

extern const planner_entry planner_life_tile, planner_life_thin, planner_life_small,
    planner_life_gpu, planner_life_cpu, planner_range_gpu, planner_range_cpu, planner_tree_gpu,
    planner_tree_cpu;

const planner_entry *planner_at(size_t index)
{
    static const planner_entry *const all[] = {
        &planner_life_tile, &planner_life_thin, &planner_life_small,
        &planner_life_gpu,  &planner_life_cpu,  &planner_range_gpu,
        &planner_range_cpu, &planner_tree_gpu,  &planner_tree_cpu,
    };
    return index < BASE_COUNT(all) ? all[index] : NULL;
}
