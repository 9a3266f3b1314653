#include "planner/soups.h"

#include "planner/source.h"

planner_soups planner_plan_soups(const device_profile *target, const core_map *map, uint32_t side,
                                 const uint32_t start[CORE_AXES], base_text *source)
{
    const uint32_t lanes = !target->is_cpu ? 1 : side > 256 && target->has_avx512 ? 16 : 8;
    const uint64_t box_words = ((uint64_t)side + 4) * (side / 32 + 1) + 64;
    const uint64_t work_words = base_round_up(2 * box_words + box_words / 8, 16);
    const bool is_local =
        !target->is_cpu && work_words * sizeof(uint32_t) + 256 <= target->local_memory;
    const planner_soups plan = {
        .group_size =
            target->is_cpu
                ? 1
                : BASE_MIN(side / 2, (size_t)1 << (63 - __builtin_clzll(target->largest_group))),
        .groups = target->about.compute_units * (target->is_cpu ? 1 : BASE_MAX(3072 / side, 1)),
        .scratch_words = base_round_up(box_words, 16) + (is_local ? 0 : work_words),
    };
    base_text_add(source,
                  "#define GROUP %zu\n#define SIDE %u\n#define LANES %u\n#define IS_LOCAL %d\n"
                  "#define SCRATCH_WORDS %u\n#define SOUP_WORDS %u\n#define SOUP_ROWS %u\n",
                  plan.group_size, side, lanes, is_local, (unsigned)plan.scratch_words,
                  start[CORE_X], start[CORE_Y]);
    planner_add_prelude(source);
    planner_add_file(source, "soups.h");
    base_text_add(source,
                  "typedef uint%s word;\n#define either(c, a, b) (((c) & (a)) | (~(c) & (b)))\n",
                  lanes == 1 ? "" : base_strf("%u", lanes).text);
    core_counts counts;
    if (core_map_counts(map, &counts))
        base_text_add(source, "#define BIRTH %d\n#define SURVIVAL %d\n", counts.birth,
                      counts.survival);
    else
        planner_add_base_rule(map, source);
    planner_add_file(source, "gates.cl");
    planner_add_file(source, "soups.cl");
    return plan;
}
