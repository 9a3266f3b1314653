#include "base/embedded.h"
#include "families/source.h"

extern const base_embedded families_kernels[];

const families_entry *families_at(size_t index)
{
    static const families_entry *const all[] = {&families_life_gpu, &families_life_cpu};
    return index < BASE_COUNT(all) ? all[index] : NULL;
}

const families_entry *families_choose(const families_target *target)
{
    size_t i = 0;
    while (!families_at(i)->suits(target)) i++;
    return families_at(i);
}

int families_fan_in(const families_target *target)
{
    return target->has_ptx ? 3 : 2;
}

void families_add_file(base_text *source, const char *name)
{
    base_text_add(source, "#line 1 \"%s\"\n%s", name,
                  base_embedded_find(families_kernels, name)->data);
}

static void start_program(size_t group_size, base_text *source)
{
    base_text_add(source, "#define GROUP %zu\n", group_size);
    families_add_file(source, "share.cl");
    families_add_file(source, "plain.cl");
}

void families_ops_source(size_t group_size, base_text *source)
{
    start_program(group_size, source);
    families_add_file(source, "mixing.cl");
    families_add_file(source, "census.cl");
    families_add_file(source, "crop.cl");
    families_add_file(source, "soup.cl");
}

void families_start_life(const families_job *job, const codegen_circuit *circuit, const char *word,
                         size_t group_size, uint32_t depth, base_text *source)
{
    base_text_add(source, "typedef %s word;\n#define DEPTH %u\n#define PTX %d\n", word, depth,
                  job->target.has_ptx);
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const model_axis side = job->domain.axes[axis];
        base_text_add(source, "#define FIXED_%c %d\n#define OUTSIDE_%c %u\n", "XY"[axis],
                      side.boundary == MODEL_FIXED, "XY"[axis], side.outside);
    }
    codegen_emit(circuit, source);
    start_program(group_size, source);
    families_add_file(source, "life.cl");
}
