/* Typed expressions, as a list of nodes in which each reads only earlier ones. Equal nodes are
 * stored once. Temporaries, offsets of temporaries, conversions, fusing, and functions such as min
 * and exp have all been written out, so every operation here is exact or correctly rounded, and
 * whoever evaluates the list in order gets the same bits. */
#ifndef MODEL_CODE_H
#define MODEL_CODE_H

#include "base/error.h"

enum { MODEL_MOST_AXES = 3, MODEL_MOST_NODES = 50000 };

/* MODEL_UINT8 is only ever stored; it is read as MODEL_INT32. */
typedef enum {
    MODEL_BOOL,
    MODEL_UINT8,
    MODEL_INT32,
    MODEL_INT64,
    MODEL_FLOAT32,
    MODEL_FLOAT64
} model_type;

static inline bool model_is_real(model_type type)
{
    return type == MODEL_FLOAT32 || type == MODEL_FLOAT64;
}

size_t model_type_size(model_type type);
const char *model_type_name(model_type type); /* as NumPy has it */

/* A value's bits as memory holds them, zero-extended. A bool is 0 or 1. */
typedef uint64_t model_bits;

/* Integers wrap. Unless it says otherwise, an operation's arguments have the node's own type.
 *
 * In a model that flushes, real ADD, SUB, MUL, DIV and FMA round as if exponents had no lower
 * limit, and a result that is then below the smallest normal number becomes a 0 of its sign. */
typedef enum {
    MODEL_LITERAL, /* `bits` */
    MODEL_PARAM,   /* parameter `index` */
    MODEL_SIZE,    /* int64: the cells along axis `index` */
    MODEL_COORD,   /* int64: the cell's place along axis `index`, from 0 */
    MODEL_TIME,    /* int64: the steps done so far */
    MODEL_AT_SIDE, /* bool: the cell is `bits` cells from side `index`: low x, high x, low y, ... */
    MODEL_READ,    /* array `index` at `offset` from the cell, through that array's boundary */
    MODEL_RANDOM,  /* real; call `index`, for the cell whose int64 x, y and z are the arguments */
    MODEL_NEG,     /* of a real, flips the sign bit */
    MODEL_ABS,     /* of a real; clears the sign bit */
    MODEL_SQRT,
    /* Of a real; a subnormal number becomes a 0 of the same sign. `index` is 1 if the value goes
     * only to flushing arithmetic or to another MODEL_FLUSH, so that some hardware needs no
     * instruction. */
    MODEL_FLUSH,
    MODEL_FLOOR,
    MODEL_ADD,
    MODEL_SUB,
    MODEL_MUL,
    MODEL_DIV,  /* integers round towards 0, and a / 0 is 0 */
    MODEL_REM,  /* C's % and fmod; for integers a % 0 is a */
    MODEL_FMA,  /* real: a * b + c, rounded once */
    MODEL_LESS, /* these four give a bool from two numbers of one type */
    MODEL_LESS_EQUAL,
    MODEL_EQUAL,
    MODEL_NOT_EQUAL,
    MODEL_NOT, /* these four are logical on bools and bitwise on integers */
    MODEL_AND,
    MODEL_OR,
    MODEL_XOR,
    MODEL_SHIFT_LEFT,  /* a count that is negative or not below the width shifts everything out */
    MODEL_SHIFT_RIGHT, /* the same, copying the sign */
    MODEL_SELECT,      /* a ? b : c, where a is a bool */
    /* To the node's type, which is not bool, from another. To a real it rounds to nearest even.
     * From a real to an integer it rounds towards 0 and saturates, and NaN gives 0. */
    MODEL_CONVERT,
    MODEL_BITCAST /* between a real and the integer of its size */
} model_op;

/* A node's place in its list. */
typedef int32_t model_ref;

/* Members that the operation does not use are 0. */
typedef struct {
    model_op op;
    model_type type;
    model_ref args[3];
    int32_t index;
    int32_t offset[MODEL_MOST_AXES];
    model_bits bits;
    /* Set when it is added: a literal, a size, or exact arithmetic on those, such as 1 - nx. */
    bool is_settled;
} model_node;

int model_arity(model_op op);

/* Start it as {0}. Add freely and check once: after a failure, adding does nothing and gives 0. */
typedef struct {
    model_node *nodes;
    size_t count, capacity;
    model_ref *slots; /* a hash table of the nodes, plus 1 */
    size_t slot_count;
    gridstep_status failure; /* GRIDSTEP_INVALID past MODEL_MOST_NODES, or GRIDSTEP_NO_MEMORY */
} model_code;

model_ref model_code_add(model_code *code, model_node node);

/* Adds an operation whose type follows from its arguments. Unused arguments are ignored. */
model_ref model_code_apply(model_code *code, model_op op, model_ref a, model_ref b, model_ref c);

/* Adds a literal of any type from a number, which is rounded to a real type. */
model_ref model_code_integer(model_code *code, model_type type, int64_t value);
model_ref model_code_real(model_code *code, model_type type, double value);

model_ref model_code_at_side(model_code *code, int axis, bool is_high, int64_t depth);

model_type model_code_type(const model_code *code, model_ref ref);

/* Sets needed[i] for each node that one which is set already depends on. */
void model_code_mark(const model_code *code, bool *needed);

void model_code_free(model_code *code);

/* A number's bits in a type; an integer type takes a whole number in its range. And back. */
model_bits model_bits_of(model_type type, double value);
double model_value_of(model_type type, model_bits bits);

bool model_is_subnormal(model_type type, model_bits bits);

#endif
