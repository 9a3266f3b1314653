/* Trees and maps as the tables that kernels/families/tree.cl reads.
 *
 * A tree takes its cells one at a time, and each is a load that waits for the last. So its levels
 * are joined into stages. A stage's table has, for each node that can be reached there, an entry
 * for each key: the stage's cells as the digits of a number. The entry is a node of the next stage,
 * or in the last the next state. A small rule is one stage, which is a flat table. */
#ifndef PLANNER_TREE_TABLES_H
#define PLANNER_TREE_TABLES_H

#include "planner/families.h"

/* What all of a job's tables have in common. Bit i of a mask is for the i-th of C NW NE SW SE N W E
 * S C: every rule reads its cells in that order. */
typedef struct {
    uint32_t radix;
    uint32_t cells; /* those that some rule reads */
    uint32_t ends;  /* those that end a stage, as the last always does */
    bool is_wide;   /* a node's number takes 32 bits, and not 16 */
} planner_stages;

planner_stages planner_choose_stages(const planner_job *job);

/* First comes a header for each parity: the next state of empty space, and where each stage's table
 * starts, in bytes. The first stage's starts at that parity's root. */
bool planner_add_tables(planner_stages stages, const core_rule *rule, planner_data *data,
                        gridstep_error *err);

#endif
