/* What the families share, private to this folder. */
#ifndef PLANNER_SOURCE_H
#define PLANNER_SOURCE_H

#include "base/numbers.h"
#include "planner/families.h"

/* Adds a file of kernels/, so that a compiler's messages point into it. */
void planner_add_file(base_text *source, const char *name);

/* Starts any program for rules, up to and including plain.cl. */
void planner_start_program(size_t group_size, base_text *source);

/* Starts a rule's program with the constants that kernels/common/launches.cl lists, and the files
 * that any family may use. The family adds its own, and then launches.cl. */
void planner_start_rule(const planner_job *job, planner_form form, base_text *source);

/* The `suits` of a family that is only for a CPU. */
static inline bool planner_suits_cpu(const planner_target *target)
{
    return target->is_cpu;
}

/* And that of one which is the last resort on any device. */
static inline bool planner_suits_all(const planner_target *target)
{
    (void)target;
    return true;
}

/* A family's own number of pieces, as the knob changes it. */
static inline uint64_t planner_tuned_pieces(const planner_target *target, uint64_t usual)
{
    return target->knobs.pieces ? base_ceil_div(usual * target->knobs.pieces, 100) : usual;
}

/* The compute units that fall to a member of this size, at least 1. */
uint64_t planner_share_of_units(const planner_job *job, uint32_t width, uint32_t height);

/* False if both axes are fixed, with different states outside. */
bool planner_has_one_outside(const planner_job *job);

/* Whether a rule is not the same at odd and even steps. */
bool planner_rule_alternates(const core_rule *rule);

/* Whether one of the job's rules is not. */
bool planner_alternates(const planner_job *job);

#endif
