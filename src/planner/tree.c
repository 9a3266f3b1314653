/* Plans and constants for kernels/families/tree.cl. */
#include "planner/strips.h"
#include "planner/tree_tables.h"

/* A form's variant holds its stages, since choosing them takes a walk over every rule. */
static uint32_t variant_of(planner_stages s)
{
    return s.radix | s.cells << 10 | s.ends << 20 | (uint32_t)s.is_wide << 30;
}

static planner_stages stages_of(uint32_t variant)
{
    return (planner_stages){variant & 0x3ff, variant >> 10 & 0x3ff, variant >> 20 & 0x3ff,
                            variant >> 30};
}

static planner_stride stride_of(uint32_t variant)
{
    const planner_stages stages = stages_of(variant);
    const int planes = core_planes_for((int)stages.radix), count = __builtin_popcount(stages.ends);
    return (planner_stride){.pad_words = 1, .cost = (uint32_t)(80 * planes + 250 * count)};
}

static bool takes(const planner_job *job, bool in_groups, planner_form *form)
{
    if (job->rules[0]->kind == CORE_RANGE) return false;
    const uint32_t variant = variant_of(planner_choose_stages(job));
    if (!planner_strips_form(job, stride_of(variant), in_groups, form)) return false;
    form->variant = variant;
    return true;
}

static planner_plan plan(const planner_job *job, planner_form form, uint32_t width, uint32_t height)
{
    return planner_strips_plan(job, form, stride_of(form.variant), width, height);
}

static bool source(const planner_job *job, planner_form form, base_text *text, gridstep_error *err)
{
    (void)err;
    const planner_stages stages = stages_of(form.variant);
    planner_start_strips(job, form, stride_of(form.variant), text);
    base_text_add(text, "#define RADIX %u\n#define CELLS_READ %#x\n", stages.radix, stages.cells);
    base_text_add(text, "#define STAGE_ENDS %#x\n#define STAGES %d\ntypedef %s entry;\n",
                  stages.ends, __builtin_popcount(stages.ends), stages.is_wide ? "uint" : "ushort");
    planner_add_file(text, "tree.cl");
    planner_end_strips(text);
    return true;
}

static bool data(const planner_job *job, planner_form form, const core_rule *rule,
                 planner_data *all, gridstep_error *err)
{
    (void)job;
    return planner_add_tables(stages_of(form.variant), rule, all, err);
}

PLANNER_STRIPS_ENTRIES(tree)
