/* The state of the local search for a small circuit, and the rewrite that it repeats. */
#ifndef CODEGEN_REWRITE_H
#define CODEGEN_REWRITE_H

#include "compiler/codegen/netlist.h"
#include "compiler/codegen/truth.h"

enum { REWRITE_SLOTS = 1 << 12 };

/* Chances are percentages. */
typedef struct {
    int front;           /* how many of the pool's first signals may be a gate's first inputs */
    int one_gate_chance; /* of rewriting with one gate rather than two */
    int two_gate_tries;
    /* of accepting a unit of extra cost, at the start and the end of a run */
    int first_chance, last_chance;
} search_params;

typedef struct {
    const codegen_spec *spec;
    int fan_in;
    search_params params;
    uint64_t random;
    network *current, *next;
    int cost;                           /* of `current` */
    int64_t budget;                     /* the work left, in roughly nanoseconds */
    uint16_t slots[REWRITE_SLOTS];      /* a hash table of the signals of `next`, by truth table */
    uint16_t pool[CODEGEN_MAX_SIGNALS]; /* the signals that this rewrite may read, shuffled */
    int pool_size;
    uint64_t available;
    codegen_circuit *best;
    int best_cost, best_depth; /* of `best` */
} search;

static inline int random_below(search *s, int limit)
{
    s->random = s->random * 6364136223846793005U + 1442695040888963407U;
    return (int)((s->random >> 32) * (uint64_t)limit >> 32);
}

/* Copies the live gates of the current circuit to `next` in topological order. Returns their
 * cost. */
int rewrite_clean_up(search *s);

/* Makes `next` the current circuit. */
void rewrite_accept(search *s, int cost);

/* Tries one random rewrite. Each unit of extra cost is accepted with a probability of `chance`
 * percent. */
void rewrite_try(search *s, int chance);

#endif
