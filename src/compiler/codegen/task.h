/* What a circuit has to compute, and what it may read.
 *
 * States that no neighbour can tell apart form a class, and the bits of a class's number are a
 * cell's signs. A kernel takes the signs three at a time along a line (a row, or a column), and
 * adds each three into a low and a high bit that serve three outputs. A circuit reads those and the
 * signs themselves, from its own line and the lines on either side, and the planes of its own cell.
 */
#ifndef CODEGEN_TASK_H
#define CODEGEN_TASK_H

#include "core/rule.h"

enum {
    CODEGEN_MAX_PLANES = 4,
    CODEGEN_MAX_STATES = 1 << CODEGEN_MAX_PLANES,
    CODEGEN_MAX_SIGNS = 3,
    CODEGEN_MAX_NODES = 1024
};

/* For a map or range rule, the task is whether a cell is born or survives; decay is the kernel's.
 */
typedef struct {
    const core_tree *tree; /* NULL if it is the map */
    core_map map;
    int line_axis;
    int states, planes, classes, signs;
    uint8_t class_of[CODEGEN_MAX_STATES];
    uint8_t first_of[CODEGEN_MAX_STATES]; /* the lowest state of each class */
    bool has_corners;
    bool is_counted; /* only how many of the eight neighbours are in each class matters */
    bool mirrors;    /* the far and partner lines may change places */
} codegen_task;

/* For a step from this parity. False if the rule reaches too far, or has too many states or
 * neighbourhoods to prove a circuit on. The task points into the rule. */
bool codegen_task_of(const core_rule *rule, int parity, int line_axis, codegen_task *task);

/* ---- Inputs ---- */

enum { CODEGEN_FAR, CODEGEN_OWN, CODEGEN_PARTNER, CODEGEN_LINES };
enum { CODEGEN_BEFORE, CODEGEN_MIDDLE, CODEGEN_AFTER, CODEGEN_LOW, CODEGEN_HIGH, CODEGEN_FIELDS };

enum {
    CODEGEN_ZERO,
    CODEGEN_FIRST_PLANE,
    CODEGEN_FIRST_FIELD = CODEGEN_FIRST_PLANE + CODEGEN_MAX_PLANES,
    CODEGEN_INPUTS = CODEGEN_FIRST_FIELD + CODEGEN_MAX_SIGNS * CODEGEN_LINES * CODEGEN_FIELDS
};

static inline int codegen_input(int sign, int line, int field)
{
    return CODEGEN_FIRST_FIELD + (sign * CODEGEN_LINES + line) * CODEGEN_FIELDS + field;
}

/* The input that is this bit of the cell's own state. */
int codegen_plane_input(const codegen_task *task, int plane);

/* A bit for each input that a circuit may read. */
uint64_t codegen_offered(const codegen_task *task);

/* ---- Neighbourhoods ---- */

typedef struct {
    uint8_t states[CODEGEN_LINES][3];
} codegen_block;

typedef struct {
    int line, place;
} codegen_spot;

/* The cell that the task's tree looks at, this far from its root. */
codegen_spot codegen_tree_spot(const codegen_task *task, int level);

/* From {0}, goes through every state among every arrangement of classes. False after the last. */
bool codegen_next_block(const codegen_task *task, codegen_block *block);

/* A bit for each input that is 1. */
uint64_t codegen_inputs_of(const codegen_task *task, const codegen_block *block);

int codegen_outcome(const codegen_task *task, const codegen_block *block);

#endif
