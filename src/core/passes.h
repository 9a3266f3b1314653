/* The passes of a model whose step is more than one update: a list of instructions that a backend
 * runs in order. Loops, time schemes and the stop condition have all been lowered to these. */
#ifndef CORE_PASSES_H
#define CORE_PASSES_H

#include "core/code.h"

enum { CORE_MAX_REDUCTIONS = 16 }; /* in one pass */

/* A sum keeps each term's digits in 64-bit counters, which hold this many. */
#define CORE_MAX_REDUCED_CELLS (INT64_C(1) << 31)

/* A smaller weight counts as 0, so that no product of weights depends on how subnormal numbers are
 * treated. */
#define CORE_MIN_WEIGHT 0x1p-100

typedef enum {
    CORE_TO_ARRAY, /* the value at each cell goes to array `index` */
    /* These three reduce the value over all cells, into parameter `index`, which has its type. A
     * value that is NaN makes the result NaN, and so does an infinite one in a sum.
     * docs/reference/reproducibility.md defines the sum. */
    CORE_TO_SUM,
    CORE_TO_MIN,
    CORE_TO_MAX,
    CORE_TO_SCALAR /* the value, which reads no cell, goes to parameter `index` */
} core_store_kind;

typedef struct {
    core_store_kind kind;
    int index;
    core_ref value;
} core_store;

static inline bool core_is_reduction(core_store store)
{
    return store.kind != CORE_TO_ARRAY && store.kind != CORE_TO_SCALAR;
}

typedef enum {
    /* Makes its stores to arrays and its reductions all at once, and then those to scalars. If a
     * field or a scalar that the user named becomes NaN or infinite, the run ends there. */
    CORE_PASS_UPDATE,
    /* These two go through the points of a table in order, and through the cells round each in C
     * order. For each cell whose multilinear weight is at least CORE_MIN_WEIGHT, they make their
     * one store there. An injection stores to an array. A sample adds up in a parameter, which
     * starts each point at 0 and ends as the probe's value. */
    CORE_PASS_INJECT,
    CORE_PASS_SAMPLE,
    /* Its one store gives an array the convolution of `source`, through that array's boundary; see
     * core/convolution.h. The store's value is only that of a cell past a fixed side. It reads no
     * array, and its coordinates are those of that cell. */
    CORE_PASS_CONVOLVE,
    CORE_PASS_JUMP, /* to pass `target`, if the condition holds */
    CORE_PASS_FAIL, /* ends the run with the message, if the condition holds */
    CORE_PASS_TICK, /* adds 1 to the time; later passes only look at the step's result */
    CORE_PASS_STOP  /* the last pass, if there is one; ends the run if the condition holds */
} core_pass_kind;

typedef struct {
    core_pass_kind kind;
    core_store *stores;
    int store_count;
    core_ref condition; /* a bool that reads no cell */
    int target;
    char *message;
    int points; /* a table */
    int number,
        weight; /* the parameters that hold the point's int64 number and the cell's weight */
    int source, weights; /* an array that fills the grid, and a table */
} core_pass;

static inline bool core_pass_has_points(const core_pass *pass)
{
    return pass->kind == CORE_PASS_INJECT || pass->kind == CORE_PASS_SAMPLE;
}

/* Whether a store is made at cells, and not once after them. */
static inline bool core_is_at_cells(const core_pass *pass, core_store store)
{
    return store.kind != CORE_TO_SCALAR || core_pass_has_points(pass);
}

/* Whether it has to visit any cells. */
static inline bool core_pass_has_cells(const core_pass *pass)
{
    for (int i = 0; i < pass->store_count; i++)
        if (core_is_at_cells(pass, pass->stores[i])) return true;
    return false;
}

#endif
