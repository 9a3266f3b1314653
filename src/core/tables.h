/* A model's tables, sets of points and weights. They are small, so their values stay on the host
 * too. */
#ifndef CORE_TABLES_H
#define CORE_TABLES_H

#include "core/code.h"

enum { CORE_NAME_SIZE = 64 }; /* with the zero byte; a name is letters, digits and underscores */
enum { CORE_MAX_TABLES = 32, CORE_MAX_TABLE_VALUES = 1 << 24, CORE_MAX_PROBES = 32 };

/* A table's place and shape are hidden int64 parameters, in this order, so that one kernel serves
 * any. */
enum { CORE_TABLE_START, CORE_TABLE_ROWS, CORE_TABLE_COLUMNS, CORE_TABLE_PARAMS };

/* A set of points is a table with a row for each, and a column for each axis. */
typedef struct {
    char name[CORE_NAME_SIZE];
    bool is_points;
    bool is_line;  /* its formulas are the first point, the last, and their number */
    bool is_given; /* its values are from a file, or from a snapshot that had them from one */
    int axes;      /* the indices that the model reads it with; 0 if it never does */
    int params;    /* the first of those hidden parameters */
    char *file;    /* ready to open; or NULL */
    /* Unless it has a file, its values are these of the model's `table_formulas`, row after row. */
    int first_formula, formula_count, formula_columns;
    /* Weights have a column for each x. Their formulas are the value at an offset, and then the
     * radius along each axis. */
    bool is_weights, normalizes;
    int radius[CORE_MAX_AXES]; /* set when they are loaded */
} core_table;

/* The values of all of a model's tables, one after another, in the model's type. Variants share it.
 */
typedef struct {
    _Atomic(int) extra_refs;
    int64_t count;
    uint64_t hash;
    max_align_t values[];
} core_table_values;

/* Its pass of the kind CORE_PASS_SAMPLE comes in the same order among those. */
typedef struct {
    char name[CORE_NAME_SIZE];
    int points; /* a table */
} core_probe;

#endif
