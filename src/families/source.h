/* What the families share, private to this folder. */
#ifndef FAMILIES_SOURCE_H
#define FAMILIES_SOURCE_H

#include "base/numbers.h"
#include "families/families.h"

/* Adds a file of kernels/, so that a compiler's messages point into it. */
void families_add_file(base_text *source, const char *name);

/* Starts any program for rules, up to and including plain.cl. */
void families_start_program(size_t group_size, base_text *source);

/* Starts a rule's program with the constants that kernels/common/launches.cl lists, and the files
 * that any family may use. The family adds its own, and then launches.cl. */
void families_start_rule(const families_job *job, families_form form, base_text *source);

/* The `suits` of a family that is only for a CPU. */
static inline bool families_suits_cpu(const families_target *target)
{
    return target->is_cpu;
}

/* And that of one which is the last resort on any device. */
static inline bool families_suits_all(const families_target *target)
{
    (void)target;
    return true;
}

/* A family's own number of pieces, as the knob changes it. */
static inline uint64_t families_tuned_pieces(const families_target *target, uint64_t usual)
{
    return target->knobs.pieces ? base_ceil_div(usual * target->knobs.pieces, 100) : usual;
}

/* The compute units that fall to a member of this size, at least 1. */
uint64_t families_share_of_units(const families_job *job, uint32_t width, uint32_t height);

/* False if both axes are fixed, with different states outside. */
bool families_has_one_outside(const families_job *job);

/* Whether a rule is not the same at odd and even steps. */
bool families_rule_alternates(const model_rule *rule);

/* Whether one of the job's rules is not. */
bool families_alternates(const families_job *job);

#endif
