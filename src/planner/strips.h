/* What the families on kernels/common/padded.cl and strips.cl share. Each has a form for CPUs,
 * where a thread takes a strip in vectors, and one for other devices, where a work-group does. */
#ifndef PLANNER_STRIPS_H
#define PLANNER_STRIPS_H

#include "planner/source.h"

/* What a family's step needs. Costs are rough counts of operations on one word or vector. */
typedef struct {
    bool marks_live; /* keeps a run for the cells in state 1, and looks at no neighbour's others */
    bool is_ranked;  /* and one that counts them */
    uint32_t pad_words;
    uint32_t cost;       /* of a row */
    uint32_t start_cost; /* of starting down a column; 0 if rows do not build on each other */
} planner_stride;

bool planner_suits_groups(const planner_target *target);

/* Without its variant. False if the knobs ask for too much. */
bool planner_strips_form(const planner_job *job, planner_stride stride, bool in_groups,
                         planner_form *form);

planner_plan planner_strips_plan(const planner_job *job, planner_form form, planner_stride stride,
                                 uint32_t width, uint32_t height);

/* The family's constants and files go between these two. */
void planner_start_strips(const planner_job *job, planner_form form, planner_stride stride,
                          base_text *source);
void planner_end_strips(base_text *source);

/* Defines planner_STEM_gpu and planner_STEM_cpu from a file's `plan`, `source`, `data` and
 * takes(job, in_groups, form). */
#define PLANNER_STRIPS_ENTRIES(stem)                                                               \
    static bool takes_in_groups(const planner_job *job, bool is_forced, planner_form *form)        \
    {                                                                                              \
        (void)is_forced;                                                                           \
        return takes(job, true, form);                                                             \
    }                                                                                              \
    static bool takes_in_threads(const planner_job *job, bool is_forced, planner_form *form)       \
    {                                                                                              \
        (void)is_forced;                                                                           \
        return takes(job, false, form);                                                            \
    }                                                                                              \
    const planner_entry planner_##stem##_gpu = {                                                   \
        #stem "-gpu", planner_suits_groups, takes_in_groups, plan, source, data};                  \
    const planner_entry planner_##stem##_cpu = {                                                   \
        #stem "-cpu", planner_suits_all, takes_in_threads, plan, source, data};

#endif
