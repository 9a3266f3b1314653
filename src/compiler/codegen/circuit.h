/* Finds a small logic circuit for a rule. Equal input gives an identical circuit on every
 * machine. */
#ifndef CODEGEN_CIRCUIT_H
#define CODEGEN_CIRCUIT_H

#include "compiler/codegen/netlist.h"

/* The number of three-input gates before optimisation, found in about a millisecond at most.
 * Returns -1 if a tree needs too many for a circuit to be worth building. */
int codegen_initial_size(const codegen_spec *spec);

/* Synthesises and optimises a circuit of gates with `fan_in` inputs, 2 or 3, in a few tenths of
 * a second. codegen_initial_size must have accepted the specification. */
bool codegen_search(const codegen_spec *spec, int fan_in, codegen_circuit *circuit,
                    gridstep_error *err);

#endif
