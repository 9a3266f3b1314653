/* The formats in which the range and tree kernels read a rule. */
#ifndef SHARED_RULE_DATA_H
#define SHARED_RULE_DATA_H

/* The values of METHOD in kernels/families/range_counts.cl, which tests them with #if. */
#define RANGE_OUTLINE 0
#define RANGE_ROWS 1
#define RANGE_DIAGONALS 2

/* The words of a range rule. A flip is a count at which birth or survival starts or stops. From
 * RANGE_LISTS on come the two lists of flips, or else a byte for each count. */
enum { RANGE_LAST_STATE, RANGE_BIRTH_FLIPS, RANGE_SURVIVAL_FLIPS, RANGE_LISTS };

/* A tree reads some of ten cells, in this order: C NW NE SW SE N W E S C. A mask has a bit for
 * each. */
enum { TREE_CELLS = 10, TREE_CORNERS = 036 };

/* The words of a tree's header: the next state of empty space, and then each table's offset. */
enum { TREE_AFTER_EMPTY, TREE_TABLES };

#endif
