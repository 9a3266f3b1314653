/* The state of a search and its single moves, private to codegen. */
#ifndef CODEGEN_MOVES_H
#define CODEGEN_MOVES_H

#include "compiler/codegen/truth.h"

enum { MOVES_SLOTS = 1 << 12 };

/* How to move. Chances are in a hundred. */
typedef struct {
    int front;           /* of the pool, from which all but a gate's last input may come */
    int one_gate_chance; /* or else two */
    int two_gate_tries;
    int first_chance, last_chance; /* that a unit of extra cost is accepted, along a walk */
} habits;

typedef struct {
    const codegen_task *task;
    int fan_in;
    habits habit;
    uint64_t random;
    network *now, *next;
    int cost;                    /* of `now` */
    int64_t effort;              /* what is left to spend, in roughly nanoseconds */
    uint16_t slots[MOVES_SLOTS]; /* by the hash of a table, a signal of `next` that may have it */
    uint16_t pool[CODEGEN_MAX_SIGNALS]; /* the signals that this move may read, shuffled */
    int pool_size;
    uint64_t offered;
    codegen_circuit *best;
    int least, least_depth; /* its cost and depth */
} search;

static inline int random_below(search *s, int limit)
{
    s->random = s->random * 6364136223846793005U + 1442695040888963407U;
    return (int)((s->random >> 32) * (uint64_t)limit >> 32);
}

/* Copies to `next` what the outputs of `now` need, in an order in which it can be computed. Returns
 * its cost. */
int moves_tidy(search *s);

/* Makes `next` the new `now`. */
void moves_go_on(search *s, int cost);

/* Each unit of extra cost has to win a draw, with this chance. */
void moves_make(search *s, int chance);

#endif
