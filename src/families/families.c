#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "families/source.h"

extern const base_embedded families_kernels[];

const families_entry *families_choose(const families_job *job, families_form *form)
{
    const families_entry *family;
    for (size_t i = 0; (family = families_at(i)); i++)
        if (family->suits(&job->target) && family->takes(job, false, form)) break;
    return family;
}

/* The figures are those of tree.cl, for each compute unit and for each launch. */
bool families_is_brief(const families_target *target, uint64_t steps, double cells)
{
    const double rate = (target->is_cpu ? 0.6e9 : 2e9) * target->compute_units;
    return steps && (double)steps * (cells / rate + 1e-5) <= FAMILIES_BRIEF_SECONDS;
}

uint32_t *families_data_add(families_data *data, size_t count)
{
    uint32_t *words = base_grow(data->words, &data->capacity, data->count + count, sizeof *words);
    if (!words) return NULL;
    data->words = words;
    data->count += count;
    return memset(words + data->count - count, 0, count * sizeof *words);
}

uint64_t families_share_of_units(const families_job *job, uint32_t width, uint32_t height)
{
    const double share = (double)width * height / job->cells * job->target.compute_units;
    return BASE_MAX((uint64_t)(share + 0.5), 1);
}

bool families_has_one_outside(const families_job *job)
{
    const model_axis x = job->domain.axes[MODEL_X], y = job->domain.axes[MODEL_Y];
    return x.boundary != MODEL_FIXED || y.boundary != MODEL_FIXED || x.outside == y.outside;
}

bool families_rule_alternates(const model_rule *rule)
{
    return rule->kind == MODEL_MAP &&
           memcmp(&rule->maps[0], &rule->maps[1], sizeof *rule->maps) != 0;
}

bool families_alternates(const families_job *job)
{
    for (size_t r = 0; r < job->rule_count; r++)
        if (families_rule_alternates(job->rules[r])) return true;
    return false;
}

void families_add_file(base_text *source, const char *name)
{
    base_text_add(source, "#line 1 \"%s\"\n%s", name,
                  base_embedded_find(families_kernels, name)->data);
}

void families_start_program(size_t group_size, base_text *source)
{
    base_text_add(source, "#define GROUP %zu\n", group_size);
    families_add_file(source, "share.cl");
    families_add_file(source, "plain.cl");
}

void families_ops_source(size_t group_size, bool folds, base_text *source)
{
    families_start_program(group_size, source);
    families_add_file(source, "mixing.cl");
    families_add_file(source, "tally.cl");
    families_add_file(source, "census.cl");
    families_add_file(source, "crop.cl");
    if (folds) families_add_file(source, "fold.cl");
    families_add_file(source, "soup.cl");
}

void families_start_rule(const families_job *job, families_form form, base_text *source)
{
    base_text_add(source, "#define PTX %d\n#define PLANES %d\n#define MANY %d\n#define SYNCS %d\n",
                  job->target.has_ptx && form.group_size > 1,
                  model_planes_for(job->rules[0]->states), job->members > 1, form.syncs);
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const model_axis side = job->domain.axes[axis];
        base_text_add(source, "#define FIXED_%c %d\n#define OUTSIDE_%c %u\n", "XY"[axis],
                      side.boundary == MODEL_FIXED, "XY"[axis], side.outside);
    }
    families_start_program(form.group_size, source);
    families_add_file(source, "crew.cl");
    families_add_file(source, "pieces.cl");
}
