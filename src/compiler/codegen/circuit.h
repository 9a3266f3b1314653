/* codegen: turns a rule into a small logic circuit, and the circuit into OpenCL C.
 * Depends on model; never touches a device. Equal input gives an identical result everywhere.
 *
 * A kernel makes two neighbouring outputs at once: lines a, b, c, d give the next state of the
 * middle cells of b and c. A circuit is one half of that. If the rule allows, the second half is
 * the first one's mirror image, and gates that come out the same in both are computed once. */
#ifndef CODEGEN_CIRCUIT_H
#define CODEGEN_CIRCUIT_H

#include "compiler/codegen/task.h"

/* Signals are numbered: the inputs of task.h, then one for each gate. */
enum { CODEGEN_MAX_SIGNALS = 1536 };

/* The output is bit in[0] + 2 in[1] + 4 in[2] of the table. Bit 0 is always 0, which loses nothing
 * and makes a two-input gate (in[2] is CODEGEN_ZERO) a single and, or, xor or andnot. */
typedef struct {
    uint16_t in[3], table;
} codegen_gate;

typedef struct {
    uint16_t signals;
    uint16_t outputs[CODEGEN_MAX_PLANES];    /* twice the signal, plus 1 for its opposite */
    codegen_gate gates[CODEGEN_MAX_SIGNALS]; /* by signal; each reads only earlier ones */
} codegen_circuit;

/* The three-input gates of a first draft, found in about a millisecond at most. It is -1 if a tree
 * needs too many for a circuit to be worth building. */
int codegen_draft_size(const codegen_task *task);

/* For a task that has a draft: finds a small circuit of gates with `fan_in` inputs, 2 or 3, in a
 * few tenths of a second. */
bool codegen_search(const codegen_task *task, int fan_in, codegen_circuit *circuit,
                    gridstep_error *err);

/* Makes a map's circuit give the opposite for opposite cells, with as many gates. That turns the
 * even steps of a rule with B0 into its odd ones. */
void codegen_oppose(codegen_circuit *circuit);

/* Whether this is a well-formed circuit that does the task in every neighbourhood, in both halves.
 * It may be given any bytes. */
bool codegen_prove(const codegen_task *task, const codegen_circuit *circuit);

/* The gates that a pair of outputs takes, with the line sums that it reads. */
int codegen_pair_cost(const codegen_task *task, const codegen_circuit *circuit, int fan_in);

/* Adds a macro of this name, as kernels/common/life.cl documents. */
void codegen_emit(const codegen_task *task, const codegen_circuit *circuit, const char *name,
                  base_text *source);

#endif
