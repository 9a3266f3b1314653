/* Truth tables, private to codegen. Bit r of a table is a signal's value when input i + 1 is bit i
 * of r, so all 128 cases are simulated at once. */
#ifndef CODEGEN_TRUTH_H
#define CODEGEN_TRUTH_H

#include "codegen/circuit.h"

__extension__ typedef unsigned __int128 truth;

void truth_of_inputs(truth values[CODEGEN_INPUTS]);

/* Marks the gates that have the same value in both halves of a pair. Returns the pair's cost. */
int truth_find_shared(const codegen_circuit *circuit, const truth *values, bool *shared);

static inline truth truth_choose(truth selector, truth if_clear, truth if_set)
{
    return if_clear ^ (selector & (if_clear ^ if_set));
}

/* A function of a and b, given by the low four bits of `table`. */
static inline truth truth_of_two(unsigned table, truth a, truth b)
{
    return truth_choose(b, truth_choose(a, -(truth)(table & 1), -(truth)(table >> 1 & 1)),
                        truth_choose(a, -(truth)(table >> 2 & 1), -(truth)(table >> 3 & 1)));
}

static inline truth truth_of_gate(codegen_gate gate, const truth *values)
{
    const truth a = values[gate.in[0]], b = values[gate.in[1]];
    const truth low = truth_of_two(gate.table, a, b);
    if (gate.in[2] == CODEGEN_ZERO) return low;
    return truth_choose(values[gate.in[2]], low, truth_of_two(gate.table >> 4, a, b));
}

#endif
