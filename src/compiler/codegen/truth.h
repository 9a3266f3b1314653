/* Truth tables, private to codegen. A signal's table has a bit for each case that the circuit can
 * meet, so all of them are simulated at once. It is `chunks` values of the type `truth`. */
#ifndef CODEGEN_TRUTH_H
#define CODEGEN_TRUTH_H

#include "compiler/codegen/circuit.h"

typedef uint64_t truth __attribute__((vector_size(16)));

/* Enough for every map and every counted task. */
enum { TRUTH_CASES = 128, TRUTH_MAX_CHUNKS = 80 };

/* The cases in which a signal must be 1 and must be 0. In the rest it is free. */
typedef struct {
    truth on[TRUTH_MAX_CHUNKS], off[TRUTH_MAX_CHUNKS];
} demand;

/* A circuit with the table of each signal. */
typedef struct {
    int chunks; /* 0 if the task has too many cases */
    truth values[CODEGEN_MAX_SIGNALS * TRUTH_MAX_CHUNKS];
    demand outputs[CODEGEN_MAX_PLANES];
    codegen_circuit circuit;
} network;

/* Has the inputs' tables and no gates. The caller frees it. NULL if memory ran out. */
network *truth_new_network(const codegen_task *task);

enum { TRUTH_MAX_KEYS = 20 };

/* How a draft's decision tree is to look at its keys: the cell, counts, and single neighbours. */
typedef struct {
    struct {
        uint8_t key;
        bool is_opposite, chooses; /* see add_decision */
    } levels[TRUTH_MAX_KEYS];
    int count; /* 0 if the task has only one draft */
} recipe;

/* A map that is nearly a count does best to look at counts first, and any other to ignore them. */
recipe truth_first_recipe(const codegen_task *task, bool counts_first);

/* Gives a network a correct circuit. False if that is too large, which with the first recipe it is
 * not if codegen_draft_size accepts the task. */
bool truth_draft(const codegen_task *task, int fan_in, const recipe *how, network *net);

/* Makes a gate read the opposite of each input whose bit is set in `opposites`. Returns 1 if it
 * then has to give its own opposite, to keep bit 0 of its table clear. */
static inline unsigned truth_oppose_inputs(codegen_gate *gate, unsigned opposites)
{
    const unsigned table = gate->table, at_zero = table >> opposites & 1;
    gate->table = 0;
    for (unsigned row = 0; row < 8; row++)
        gate->table |= (uint16_t)(((table >> (row ^ opposites) & 1) ^ at_zero) << row);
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

/* Whether the signal, or with `opposite` its opposite, meets the demand. */
static inline bool truth_meets(const network *net, int signal, bool opposite, const demand *wanted)
{
    const truth *value = truth_table(net, signal), *ones = opposite ? wanted->off : wanted->on;
    for (int k = 0; k < net->chunks; k++)
        if (truth_any((value[k] & (wanted->on[k] | wanted->off[k])) ^ ones[k])) return false;
    return true;
}

/* Works with the gate as an xor of ands, which takes fewer steps than choosing among its rows. */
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
