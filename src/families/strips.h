/* What the families on kernels/common/padded.cl and strips.cl share. Each has a form for CPUs,
 * where a thread takes a strip in vectors, and one for other devices, where a work-group does. */
#ifndef FAMILIES_STRIPS_H
#define FAMILIES_STRIPS_H

#include "families/source.h"

/* What a family's step needs. Costs are rough counts of operations on one word or vector. */
typedef struct {
    bool marks_live; /* keeps a run for the cells in state 1, and looks at no neighbour's others */
    bool is_ranked;  /* and one that counts them */
    uint32_t pad_words;
    uint32_t cost;       /* of a row */
    uint32_t start_cost; /* of starting down a column; 0 if rows do not build on each other */
} families_stride;

bool families_suits_groups(const families_target *target);

/* Without its variant. False if the knobs ask for too much. */
bool families_strips_form(const families_job *job, families_stride stride, bool in_groups,
                          families_form *form);

families_plan families_strips_plan(const families_job *job, families_form form,
                                   families_stride stride, uint32_t width, uint32_t height);

/* The family's constants and files go between these two. */
void families_start_strips(const families_job *job, families_form form, families_stride stride,
                           base_text *source);
void families_end_strips(base_text *source);

/* Defines families_STEM_gpu and families_STEM_cpu from a file's `plan`, `source`, `data` and
 * takes(job, in_groups, form). */
#define FAMILIES_STRIPS_ENTRIES(stem)                                                              \
    static bool takes_in_groups(const families_job *job, bool is_forced, families_form *form)      \
    {                                                                                              \
        (void)is_forced;                                                                           \
        return takes(job, true, form);                                                             \
    }                                                                                              \
    static bool takes_in_threads(const families_job *job, bool is_forced, families_form *form)     \
    {                                                                                              \
        (void)is_forced;                                                                           \
        return takes(job, false, form);                                                            \
    }                                                                                              \
    const families_entry families_##stem##_gpu = {                                                 \
        #stem "-gpu", families_suits_groups, takes_in_groups, plan, source, data};                 \
    const families_entry families_##stem##_cpu = {                                                 \
        #stem "-cpu", families_suits_all, takes_in_threads, plan, source, data};

#endif
