#include "families/lanes.h"

#include "families/source.h"

enum { WARP = 32 };

uint32_t families_shuffle_lanes(const families_target *target)
{
    return target->has_ptx ? WARP : target->subgroup_lanes;
}

uint32_t families_team_lanes(const families_target *target, size_t group_size)
{
    const uint32_t lanes = families_shuffle_lanes(target);
    return lanes ? lanes : (uint32_t)group_size;
}

void families_add_lanes(const families_target *target, size_t group_size, base_text *source)
{
    base_text_add(source, "#define LANES %u\n#define SUBGROUPS %d\n",
                  families_team_lanes(target, group_size), target->subgroup_lanes != 0);
    families_add_file(source, "lanes.cl");
}
