/* codegen: turns a rule into a small logic circuit, and the circuit into OpenCL C.
 * Depends on model; never touches a device. Equal input gives an identical result everywhere.
 *
 * A kernel first adds the three cells of each line (a row, or a column) into a low and a high bit,
 * and reuses that sum for three outputs. It then makes two neighbouring outputs at once: lines
 * a, b, c, d give the next state of the middle cells of b and c. A circuit is one half of that: it
 * sees its own line, the partner line of the pair, the far line, and its own cell. Gates that come
 * out the same in both halves are computed once. */
#ifndef CODEGEN_CIRCUIT_H
#define CODEGEN_CIRCUIT_H

#include "model/rule.h"

/* Signals are numbered: these inputs, then one for each gate. */
enum {
    CODEGEN_ZERO,
    CODEGEN_FAR_LOW,
    CODEGEN_FAR_HIGH,
    CODEGEN_OWN_LOW,
    CODEGEN_OWN_HIGH,
    CODEGEN_PARTNER_LOW,
    CODEGEN_PARTNER_HIGH,
    CODEGEN_CELL,
    CODEGEN_INPUTS,
    CODEGEN_MOST_SIGNALS = 96
};

/* The output is bit in[0] + 2 in[1] + 4 in[2] of the table. Bit 0 is always 0, which loses nothing
 * without B0 and makes a two-input gate (in[2] is CODEGEN_ZERO) a single and, or, xor or andnot. */
typedef struct {
    uint8_t in[3], table;
} codegen_gate;

typedef struct {
    uint8_t signals, output;
    codegen_gate gates[CODEGEN_MOST_SIGNALS]; /* by signal; each reads only earlier ones */
} codegen_circuit;

/* Finds a small circuit of gates with `fan_in` inputs, 2 or 3, in a few tenths of a second. */
codegen_circuit codegen_search(model_counts rule, int fan_in);

/* Whether this is a well-formed circuit that follows the rule on all 512 neighbourhoods. It may be
 * given any bytes. */
bool codegen_prove(const codegen_circuit *circuit, model_counts rule);

/* The gates that a pair of outputs takes, not counting the line sums. */
int codegen_pair_cost(const codegen_circuit *circuit);

/* Adds the macro RULE_PAIR, which kernels/common/life.cl documents. */
void codegen_emit(const codegen_circuit *circuit, base_text *source);

#endif
