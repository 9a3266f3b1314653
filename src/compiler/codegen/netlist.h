/* Costs, verifies and prints a circuit.
 *
 * A kernel makes two neighbouring outputs at once: lines a, b, c, d give the next state of the
 * middle cells of b and c. A circuit is one half of that. If the rule allows, the second half is
 * the first one's mirror image, and gates that come out the same in both are computed once. */
#ifndef CODEGEN_NETLIST_H
#define CODEGEN_NETLIST_H

#include "compiler/codegen/gate.h"

/* Turns a map's circuit f(x) into ~f(~x), with the same number of gates. For a rule with B0,
 * that turns the circuit of the even steps into that of the odd steps. */
void codegen_complement(codegen_circuit *circuit);

/* Checks exhaustively that the circuit is well formed and meets the specification in both
 * halves. It is safe on arbitrary bytes, such as a damaged cache entry. */
bool codegen_verify(const codegen_spec *spec, const codegen_circuit *circuit);

/* The gate count for a pair of outputs, including the line sums that they read. */
int codegen_pair_cost(const codegen_spec *spec, const codegen_circuit *circuit, int fan_in);

/* Adds a macro of this name, as kernels/common/life.cl documents. */
void codegen_emit(const codegen_spec *spec, const codegen_circuit *circuit, const char *name,
                  base_text *source);

#endif
