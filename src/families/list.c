/* The families that step rules, in order of preference. */
#include "families/families.h"

extern const families_entry families_life_tile, families_life_thin, families_life_small,
    families_life_gpu, families_life_cpu, families_range_gpu, families_range_cpu, families_tree_gpu,
    families_tree_cpu;

const families_entry *families_at(size_t index)
{
    static const families_entry *const all[] = {
        &families_life_tile, &families_life_thin, &families_life_small,
        &families_life_gpu,  &families_life_cpu,  &families_range_gpu,
        &families_range_cpu, &families_tree_gpu,  &families_tree_cpu,
    };
    return index < BASE_COUNT(all) ? all[index] : NULL;
}
