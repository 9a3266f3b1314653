#include "planner/lanes.h"

#include "planner/source.h"

uint32_t planner_shuffle_lanes(const device_profile *target)
{
    return target->has_ptx ? (uint32_t)target->gpu.warp_lanes : target->subgroup_lanes;
}

uint32_t planner_exchange_lanes(const device_profile *target, size_t group_size)
{
    const uint32_t lanes = planner_shuffle_lanes(target);
    return lanes ? lanes : (uint32_t)group_size;
}

void planner_add_lanes(const device_profile *target, size_t group_size, base_text *source)
{
    base_text_add(source, "#define LANES %u\n#define SUBGROUPS %d\n",
                  planner_exchange_lanes(target, group_size), target->subgroup_lanes != 0);
    planner_add_file(source, "lanes.cl");
}
