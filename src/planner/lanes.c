#include "planner/lanes.h"

#include "planner/source.h"

enum { WARP = 32 };

uint32_t planner_shuffle_lanes(const planner_target *target)
{
    return target->has_ptx ? WARP : target->subgroup_lanes;
}

uint32_t planner_team_lanes(const planner_target *target, size_t group_size)
{
    const uint32_t lanes = planner_shuffle_lanes(target);
    return lanes ? lanes : (uint32_t)group_size;
}

void planner_add_lanes(const planner_target *target, size_t group_size, base_text *source)
{
    base_text_add(source, "#define LANES %u\n#define SUBGROUPS %d\n",
                  planner_team_lanes(target, group_size), target->subgroup_lanes != 0);
    planner_add_file(source, "lanes.cl");
}
