/* The gates and circuits that compute a rule. */
#ifndef CODEGEN_GATE_H
#define CODEGEN_GATE_H

#include "compiler/codegen/spec.h"

/* Signals are numbered: first the inputs of spec.h, then one for each gate. */
enum { CODEGEN_MAX_SIGNALS = 1536 };

/* The output is bit in[0] + 2 in[1] + 4 in[2] of the table. Bit 0 is always 0, which loses nothing
 * and makes a two-input gate (in[2] is CODEGEN_ZERO) a single and, or, xor or andnot. */
typedef struct {
    uint16_t in[3], table;
} codegen_gate;

typedef struct {
    uint16_t signals;
    uint16_t outputs[CODEGEN_MAX_PLANES];    /* twice the signal, plus 1 if it is inverted */
    codegen_gate gates[CODEGEN_MAX_SIGNALS]; /* by signal; each reads only earlier ones */
} codegen_circuit;

#endif
