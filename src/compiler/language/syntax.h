/* An init or the update as trees whose names have been looked up, but which have no types yet. */
#ifndef LANGUAGE_SYNTAX_H
#define LANGUAGE_SYNTAX_H

#include "compiler/language/document.h"
#include "compiler/language/number.h"
#include "core/model.h"

enum {
    LANGUAGE_MAX_NESTING = 256,
    LANGUAGE_MAX_STATEMENTS = 4096,
    LANGUAGE_MAX_TERMS = 200000,
    LANGUAGE_MAX_RANDOMS = 1 << 16
};

typedef enum {
    /* No operands. */
    LANGUAGE_NUMBER,
    LANGUAGE_PARAM,     /* `index` */
    LANGUAGE_ARRAY,     /* `index` at `offset` */
    LANGUAGE_STATEMENT, /* the value of statement `index` at `offset` */
    LANGUAGE_COORD,     /* along axis `index` */
    LANGUAGE_SIZE,      /* along axis `index` */
    LANGUAGE_TIME,
    LANGUAGE_RANDOM, /* the `index`th call in the text */
    /* One operand. */
    LANGUAGE_PLUS,
    LANGUAGE_MINUS,
    LANGUAGE_NOT,
    LANGUAGE_COMPLEMENT,
    LANGUAGE_ABS,
    LANGUAGE_FLOOR,
    LANGUAGE_SQRT,
    LANGUAGE_EXP,
    LANGUAGE_LOG,
    LANGUAGE_SIN,
    LANGUAGE_COS,
    LANGUAGE_TANH,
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
    LANGUAGE_POW,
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

typedef struct {
    language_op op;
    language_word word; /* its token, in the item's text */
    int32_t index;
    int32_t offset[CORE_MAX_AXES];
    language_number number;
} language_term;

/* The expression is the terms from `first` to before `end` in postfix order, so a long chain of
 * operations needs no recursion. */
typedef struct {
    language_word name; /* with its ', if it has one */
    int array;          /* the array that it sets, or CORE_NONE for a temporary */
    size_t first, end;
} language_statement;

typedef struct {
    const language_source *source;
    const language_item *item;
    int init_array; /* the array whose init this is, in one statement; CORE_NONE for the update */
    language_term *terms;
    size_t term_count, term_capacity;
    language_statement *statements;
    size_t statement_count, statement_capacity;
} language_syntax;

/* Fails with the caret at a byte of the item's text. */
#define language_fail_at(syntax, at, ...)                                                          \
    language_fail((syntax)->source, language_offset_in((syntax)->item, at), __VA_ARGS__)

#endif
