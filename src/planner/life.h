/* Shared by the families that step a rule as a logic circuit, with many cells in a word. */
#ifndef PLANNER_LIFE_H
#define PLANNER_LIFE_H

#include "planner/source.h"

/* A rough measure of the circuit for a job, known without searching for it. */
typedef struct {
    int planes, seen;   /* PLANES and SEEN of kernels/common/life.cl */
    int cost;           /* of a step, where Life's is 1 */
    int class_bits;     /* CLASS_BITS of life.cl */
    bool is_totalistic; /* it reads only the sums of other lines, and not their cells */
    bool alternates;    /* there are two circuits, for even and odd steps */
} planner_circuit_size;

/* False if no circuit serves the job's rules. It may take a millisecond, so only `accepts` should
 * call it. */
bool planner_size_circuit(const planner_job *job, planner_circuit_size *size);

/* ---- On a GPU ---- */

/* The operations on a word of cells in a step, without shifts. */
uint32_t planner_word_operations(const planner_job *job, planner_circuit_size size);

/* Whether launches are to use the grid barrier, given whether it would save time. */
bool planner_life_syncs(const planner_job *job, bool would_gain);

/* The cycles that life_gpu.cl would take for a step. */
double planner_stream_cycles(const planner_job *job, planner_circuit_size size);

/* ---- Source and data ---- */

/* Starts a program, up to and including life.cl. A word has 32 bits, or is a vector of 64-bit
 * lanes. A line runs along `line_axis`. */
bool planner_start_life(const planner_job *job, planner_variant variant, uint64_t word_bits,
                        int line_axis, base_text *source, gridstep_error *err);

/* The `data` function of these families. It writes what load_rule_lists reads in life.cl. */
bool planner_life_data(const planner_job *job, planner_variant variant, const core_rule *rule,
                       planner_data *data, gridstep_error *err);

#endif
