/* The operations of the expression language, ordered by their number of operands. */
#ifndef LANGUAGE_OPS_H
#define LANGUAGE_OPS_H

#include <stdbool.h>

typedef enum {
    /* No operands. */
    LANGUAGE_NUMBER,
    LANGUAGE_PARAM,     /* `index` */
    LANGUAGE_ARRAY,     /* `index` at `offset` */
    LANGUAGE_STATEMENT, /* the value of statement `index` at `offset` */
    LANGUAGE_COORD,     /* along axis `index` */
    LANGUAGE_SIZE,      /* along axis `index` */
    LANGUAGE_TIME,
    LANGUAGE_RANDOM, /* these three are the `index`th random call in the text */
    LANGUAGE_FAST_RANDOM,
    LANGUAGE_NORMAL,
    /* One operand. */
    LANGUAGE_PLUS,
    LANGUAGE_MINUS,
    LANGUAGE_NOT,
    LANGUAGE_COMPLEMENT,
    LANGUAGE_ABS,
    LANGUAGE_FLOOR,
    LANGUAGE_CEIL,
    LANGUAGE_ROUND,
    LANGUAGE_SIGN,
    LANGUAGE_SQRT, /* from here to LANGUAGE_ERF, an integer operand becomes a real */
    LANGUAGE_EXP,
    LANGUAGE_LOG,
    LANGUAGE_SIN,
    LANGUAGE_COS,
    LANGUAGE_TAN,
    LANGUAGE_ASIN,
    LANGUAGE_ACOS,
    LANGUAGE_ATAN,
    LANGUAGE_SINH,
    LANGUAGE_COSH,
    LANGUAGE_TANH,
    LANGUAGE_ERF,
    /* Two operands. */
    LANGUAGE_ADD,
    LANGUAGE_SUB,
    LANGUAGE_MUL,
    LANGUAGE_DIV,
    LANGUAGE_REM,
    LANGUAGE_LESS,
    LANGUAGE_LESS_EQUAL,
    LANGUAGE_GREATER,
    LANGUAGE_GREATER_EQUAL,
    LANGUAGE_EQUAL,
    LANGUAGE_NOT_EQUAL,
    LANGUAGE_AND,
    LANGUAGE_OR,
    LANGUAGE_BIT_AND,
    LANGUAGE_BIT_OR,
    LANGUAGE_BIT_XOR,
    LANGUAGE_SHIFT_LEFT,
    LANGUAGE_SHIFT_RIGHT,
    LANGUAGE_MIN,
    LANGUAGE_MAX,
    LANGUAGE_TABLE, /* table `index` at a row and a column */
    LANGUAGE_POW,
    LANGUAGE_ATAN2,
    LANGUAGE_HYPOT,
    /* Three operands. */
    LANGUAGE_CLAMP,
    LANGUAGE_CHOICE
} language_op;

static inline int language_arity(language_op op)
{
    return (op >= LANGUAGE_PLUS) + (op >= LANGUAGE_ADD) + (op >= LANGUAGE_CLAMP);
}

static inline bool language_is_bitwise(language_op op)
{
    return op == LANGUAGE_COMPLEMENT || (op >= LANGUAGE_BIT_AND && op <= LANGUAGE_SHIFT_RIGHT);
}

static inline bool language_is_real_function(language_op op)
{
    return (op >= LANGUAGE_SQRT && op <= LANGUAGE_ERF) ||
           (op >= LANGUAGE_POW && op <= LANGUAGE_HYPOT);
}

/* A call of one of these gets an `index`, which makes its numbers differ from the others'. */
static inline bool language_is_random(language_op op)
{
    return op >= LANGUAGE_RANDOM && op <= LANGUAGE_NORMAL;
}

#endif
