#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "planner/source.h"

extern const base_embedded planner_kernels[];

const planner_entry *planner_choose(const planner_job *job, planner_form *form)
{
    const planner_entry *family;
    for (size_t i = 0; (family = planner_at(i)); i++)
        if (family->suits(&job->target) && family->takes(job, false, form)) break;
    return family;
}

/* The figures are those of tree.cl, for each compute unit and for each launch. */
bool planner_is_brief(const planner_target *target, uint64_t steps, double cells)
{
    const double rate = (target->is_cpu ? 0.6e9 : 2e9) * target->compute_units;
    return steps && (double)steps * (cells / rate + 1e-5) <= PLANNER_BRIEF_SECONDS;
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
    const double share = (double)width * height / job->cells * job->target.compute_units;
    return BASE_MAX((uint64_t)(share + 0.5), 1);
}

bool planner_has_one_outside(const planner_job *job)
{
    const core_axis x = job->domain.axes[CORE_X], y = job->domain.axes[CORE_Y];
    return x.boundary != CORE_FIXED || y.boundary != CORE_FIXED || x.outside == y.outside;
}

bool planner_rule_alternates(const core_rule *rule)
{
    return rule->kind == CORE_MAP &&
           memcmp(&rule->maps[0], &rule->maps[1], sizeof *rule->maps) != 0;
}

bool planner_alternates(const planner_job *job)
{
    for (size_t r = 0; r < job->rule_count; r++)
        if (planner_rule_alternates(job->rules[r])) return true;
    return false;
}

void planner_add_file(base_text *source, const char *name)
{
    base_text_add(source, "#line 1 \"%s\"\n%s", name,
                  base_embedded_find(planner_kernels, name)->data);
}

void planner_start_program(size_t group_size, base_text *source)
{
    base_text_add(source, "#define GROUP %zu\n", group_size);
    planner_add_file(source, "share.cl");
    planner_add_file(source, "plain.cl");
}

void planner_ops_source(size_t group_size, bool folds, base_text *source)
{
    planner_start_program(group_size, source);
    planner_add_file(source, "mixing.cl");
    planner_add_file(source, "tally.cl");
    planner_add_file(source, "census.cl");
    planner_add_file(source, "crop.cl");
    if (folds) planner_add_file(source, "fold.cl");
    planner_add_file(source, "soup.cl");
}

void planner_start_rule(const planner_job *job, planner_form form, base_text *source)
{
    base_text_add(source, "#define PTX %d\n#define PLANES %d\n#define MANY %d\n#define SYNCS %d\n",
                  job->target.has_ptx && form.group_size > 1,
                  core_planes_for(job->rules[0]->states), job->members > 1, form.syncs);
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const core_axis side = job->domain.axes[axis];
        base_text_add(source, "#define FIXED_%c %d\n#define OUTSIDE_%c %u\n", "XY"[axis],
                      side.boundary == CORE_FIXED, "XY"[axis], side.outside);
    }
    planner_start_program(form.group_size, source);
    planner_add_file(source, "crew.cl");
    planner_add_file(source, "pieces.cl");
}
