#include "planner/source.h"

#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"

extern const base_embedded planner_kernels[];

/* Writes the map as a decision diagram, from its last cell up. Nodes 0 and 1 are the constants, and
 * nodes[block] is the one that finishes a block of the cells that are left. */
void planner_add_base_rule(const core_map *map, base_text *text)
{
    unsigned nodes[CORE_BLOCKS], count = 2;
    for (unsigned block = 0; block < CORE_BLOCKS; block++) nodes[block] = core_map_get(map, block);
    base_text_add(text, "INLINE word base_rule(const word alive[9])\n{\n"
                        "    const word n0 = 0, n1 = ~0U;\n");
    for (int cell = 8; cell >= 0; cell--) {
        unsigned choices[CORE_BLOCKS / 2][2];
        const unsigned first = count;
        for (size_t block = 0; block < 1U << cell; block++) {
            const unsigned dead = nodes[2 * block], alive = nodes[2 * block + 1];
            unsigned own = 0;
            while (first + own < count && (choices[own][0] != dead || choices[own][1] != alive))
                own++;
            nodes[block] = dead == alive ? dead : first + own;
            if (dead == alive || first + own < count) continue;
            choices[own][0] = dead;
            choices[own][1] = alive;
            base_text_add(text, "    const word n%u = either(alive[%d], n%u, n%u);\n", count++,
                          cell, alive, dead);
        }
    }
    base_text_add(text, "    return n%u;\n}\n", nodes[0]);
}

uint32_t *planner_data_add(planner_data *data, size_t count)
{
    uint32_t *words = base_grow(data->words, &data->capacity, data->count + count, sizeof *words);
    if (!words) return NULL;
    data->words = words;
    data->count += count;
    return memset(words + data->count - count, 0, count * sizeof *words);
}

uint64_t planner_share_of_units(const planner_job *job, uint32_t width, uint32_t height)
{
    const double share =
        (double)width * height / job->cells * (double)job->target.about.compute_units;
    return BASE_MAX((uint64_t)(share + 0.5), 1);
}

bool planner_has_one_outside(const planner_job *job)
{
    const core_axis x = job->domain.axes[CORE_X], y = job->domain.axes[CORE_Y];
    return x.boundary != CORE_FIXED || y.boundary != CORE_FIXED || x.outside == y.outside;
}

bool planner_alternates(const planner_job *job)
{
    for (size_t r = 0; r < job->rule_count; r++)
        if (core_rule_alternates(job->rules[r])) return true;
    return false;
}

void planner_add_file(base_text *source, const char *name)
{
    base_text_add(source, "#line 1 \"%s\"\n%s", name,
                  base_embedded_find(planner_kernels, name)->data);
}

void planner_add_prelude(base_text *source)
{
    base_text_add(source, "#define KERNEL_SOURCE\n");
    planner_add_file(source, "types.h");
    planner_add_file(source, "prelude.cl");
    planner_add_file(source, "cpu.cl");
}

void planner_start_program(size_t group_size, base_text *source)
{
    base_text_add(source, "#define GROUP %zu\n", group_size);
    planner_add_prelude(source);
    planner_add_file(source, "grid.h");
    planner_add_file(source, "plain.cl");
}

void planner_ops_source(size_t group_size, bool has_halo, base_text *source)
{
    planner_start_program(group_size, source);
    planner_add_file(source, "hash.cl");
    planner_add_file(source, "stats.cl");
    planner_add_file(source, "count.cl");
    planner_add_file(source, "repeat_hash.cl");
    planner_add_file(source, "hash_boxes.cl");
    planner_add_file(source, "crop.cl");
    if (has_halo) planner_add_file(source, "fill_halo.cl");
    planner_add_file(source, "soup.cl");
}

void planner_start_rule(const planner_job *job, planner_variant variant, base_text *source)
{
    base_text_add(source,
                  "#define PTX %d\n#define PLANES %d\n#define MANY_MEMBERS %d\n#define SYNCS %d\n",
                  job->target.has_ptx && variant.group_size > 1,
                  core_planes_for(job->rules[0]->states), job->members > 1, variant.syncs);
    base_text_add(source, "#define STOPS_AT_SIDES %d\n", variant.stops_at_sides);
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const core_axis side = job->domain.axes[axis];
        base_text_add(source, "#define FIXED_%c %d\n#define OUTSIDE_%c %u\n", "XY"[axis],
                      side.boundary == CORE_FIXED, "XY"[axis], side.outside);
    }
    planner_start_program(variant.group_size, source);
    planner_add_file(source, "barrier.h");
    planner_add_file(source, "grid_barrier.cl");
    planner_add_file(source, "pieces.cl");
}
