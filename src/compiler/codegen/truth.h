/* Bit-parallel simulation of circuits. A signal's truth table has a bit for each input
 * combination, or case, that can occur, and is stored as `chunks` values of the type `truth`. */
#ifndef CODEGEN_TRUTH_H
#define CODEGEN_TRUTH_H

#include "compiler/codegen/gate.h"

typedef uint64_t truth __attribute__((vector_size(16)));

/* Enough for every map and every totalistic tree. */
enum { TRUTH_CASES = 128, TRUTH_MAX_CHUNKS = 80 };

/* The cases in which a signal must be 1, and those in which it must be 0. The rest are
 * don't-cares. */
typedef struct {
    truth on[TRUTH_MAX_CHUNKS], off[TRUTH_MAX_CHUNKS];
} care_set;

/* A circuit with the table of each signal. */
typedef struct {
    int chunks; /* 0 if there are too many cases to simulate */
    truth values[CODEGEN_MAX_SIGNALS * TRUTH_MAX_CHUNKS];
    care_set outputs[CODEGEN_MAX_PLANES];
    codegen_circuit circuit;
} network;

/* Inverts each input whose bit is set in `inverted_inputs`. Returns 1 if the output had to be
 * inverted too, to keep bit 0 of the table clear. */
static inline unsigned truth_invert_inputs(codegen_gate *gate, unsigned inverted_inputs)
{
    const unsigned table = gate->table, at_zero = table >> inverted_inputs & 1;
    gate->table = 0;
    for (unsigned row = 0; row < 8; row++)
        gate->table |= (uint16_t)(((table >> (row ^ inverted_inputs) & 1) ^ at_zero) << row);
    return at_zero;
}

static inline bool truth_any(truth cases)
{
    return cases[0] | cases[1];
}

static inline truth truth_all_if(unsigned bit)
{
    const uint64_t word = -(uint64_t)(bit & 1);
    return (truth){word, word};
}

static inline const truth *truth_table(const network *net, int signal)
{
    return net->values + (ptrdiff_t)signal * net->chunks;
}

/* Whether the signal, inverted if `inverted`, satisfies `wanted`. */
static inline bool truth_satisfies(const network *net, int signal, bool inverted,
                                   const care_set *wanted)
{
    const truth *value = truth_table(net, signal), *ones = inverted ? wanted->off : wanted->on;
    for (int k = 0; k < net->chunks; k++)
        if (truth_any((value[k] & (wanted->on[k] | wanted->off[k])) ^ ones[k])) return false;
    return true;
}

/* Uses the gate's algebraic normal form, which takes fewer operations than selecting among its
 * rows. */
static inline void truth_of_inputs(unsigned table, const truth *a, const truth *b, const truth *c,
                                   int chunks, truth *result)
{
    table ^= table << 1 & 0xaa;
    table ^= table << 2 & 0xcc;
    table ^= table << 4 & 0xf0;
    const truth by_a = truth_all_if(table >> 1), by_b = truth_all_if(table >> 2),
                by_ab = truth_all_if(table >> 3);
    for (int k = 0; k < chunks; k++) result[k] = (a[k] & by_a) ^ (b[k] & (by_b ^ (a[k] & by_ab)));
    if (!c) return;
    const truth by_c = truth_all_if(table >> 4), by_ac = truth_all_if(table >> 5),
                by_bc = truth_all_if(table >> 6), by_abc = truth_all_if(table >> 7);
    for (int k = 0; k < chunks; k++)
        result[k] ^= c[k] & (by_c ^ (a[k] & by_ac) ^ (b[k] & (by_bc ^ (a[k] & by_abc))));
}

static inline void truth_of_gate(codegen_gate gate, const truth *values, ptrdiff_t chunks,
                                 truth *result)
{
    truth_of_inputs(gate.table, values + gate.in[0] * chunks, values + gate.in[1] * chunks,
                    gate.in[2] == CODEGEN_ZERO ? NULL : values + gate.in[2] * chunks, (int)chunks,
                    result);
}

#endif
