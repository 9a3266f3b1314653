/* A user's model, checked and compiled. Plain data; docs/models.md has the language. */
#ifndef MODEL_STENCIL_H
#define MODEL_STENCIL_H

#include "model/code.h"

enum {
    MODEL_MOST_ARRAYS = 64, /* fields and constants together */
    MODEL_MOST_PARAMS = 256,
    MODEL_MOST_RADIUS = 16,
    MODEL_NAME_SIZE = 64, /* with the zero byte; a name is letters, digits and underscores */
    MODEL_NONE = -1
};

#define MODEL_MOST_SIDE INT64_C(2000000000)
#define MODEL_MOST_CELLS (INT64_C(1) << 48)

typedef enum {
    MODEL_EDGE_PERIODIC, /* always on both sides of an axis, or on neither */
    MODEL_EDGE_FIXED,
    MODEL_EDGE_NEAREST,
    MODEL_EDGE_REFLECT,   /* about the last cell, and again as often as it takes, as in numpy.pad */
    MODEL_EDGE_SYMMETRIC, /* likewise, about the grid's face, so the last cell is repeated */
    MODEL_EDGE_ANTISYMMETRIC, /* the same, and each mirror image has the opposite sign */
    MODEL_EDGE_COMPUTED       /* for a temporary only: its expression is evaluated off the grid */
} model_edge_kind;

typedef struct {
    model_edge_kind kind;
    model_bits outside; /* if fixed; in the model's type */
} model_edge;

/* Where a constant's values are from: its `init`; a file or the caller; or a snapshot that does not
 * say. */
typedef enum { MODEL_COMPUTED, MODEL_GIVEN, MODEL_UNKNOWN_ORIGIN } model_origin;

/* A field or a constant. */
typedef struct {
    char name[MODEL_NAME_SIZE];
    /* MODEL_NONE, or the one axis along which a constant varies. Offsets along the others are
     * dropped by the compiler, so they are 0 in every MODEL_READ. */
    int axis;
    /* The low and the high side of each axis. A read is resolved z first and x last, and the first
     * fixed side that it is past gives the value, negated by any antisymmetric side before. */
    model_edge edges[MODEL_MOST_AXES][2];
    char *file;       /* the .npy to start from, ready to open; or NULL */
    char *file_place; /* a message with no cause that points at `file` in the model; or NULL */
    bool is_saved;    /* `file` names a snapshot instead */
    model_origin origin;
    model_ref init; /* used if there is no file; a literal 0 if the model gives neither */
    model_ref next; /* MODEL_NONE for a constant, and for a field that keeps its value */
} model_array_spec;

typedef struct {
    char name[MODEL_NAME_SIZE];
    model_type type;
    model_bits bits;
} model_param;

/* `init` and `next` have the type that the model computes in, and wrap into a uint8. The constants
 * start first, in order, and then the fields. An `init` reads only arrays that started before it,
 * and its MODEL_TIME is 0. */
typedef struct {
    char name[4 * MODEL_NAME_SIZE];  /* as many characters, in UTF-8 */
    int axes;                        /* 1 to 3 */
    int64_t size[MODEL_MOST_AXES];   /* 1 along the axes that it lacks */
    int64_t origin[MODEL_MOST_AXES]; /* 0, or where a slab lies in its grid; for the hash alone */
    model_type type;                 /* of every array: uint8, int32, float32 or float64 */
    int field_count, array_count;    /* the fields come first */
    model_array_spec *arrays;
    int param_count;
    model_param *params;
    bool flushes; /* subnormal numbers to 0 */
    /* Whether the update reads something that it has computed through a boundary; and whether a
     * stored model leaves out the boundary of a temporary that needs one. */
    bool bounds_computed_values, lacks_boundary;
    model_code code;       /* serves any size, and may hold nodes that nothing needs */
    char *text, *boundary; /* what that was compiled from; the second is --boundary, or NULL */
    bool borrows_code;     /* and those */
} model_stencil;

static inline model_type model_compute_type(const model_stencil *model)
{
    return model->type == MODEL_UINT8 ? MODEL_INT32 : model->type;
}

/* How many values an array holds. They are in C order, with x changing fastest. */
static inline int64_t model_array_cells(const model_stencil *model, int array)
{
    const int axis = model->arrays[array].axis;
    return axis == MODEL_NONE ? model->size[0] * model->size[1] * model->size[2]
                              : model->size[axis];
}

/* The nth array to start. */
static inline int model_start_order(const model_stencil *model, int n)
{
    return (model->field_count + n) % model->array_count;
}

/* An empty model with room for the most arrays and parameters, or NULL. */
model_stencil *model_stencil_new(void);

/* A small copy that borrows the code, or NULL. Its size, parameters and files may be changed. */
model_stencil *model_stencil_variant(const model_stencil *model);

/* Gives a model that does not borrow its code copies of these. False if memory ran out. */
bool model_stencil_keep_source(model_stencil *model, const char *text, const char *boundary);

/* Frees the model itself too. Accepts NULL. */
void model_stencil_free(model_stencil *model);

/* A block of cells, counted from 0. */
typedef struct {
    int64_t origin[MODEL_MOST_AXES], size[MODEL_MOST_AXES];
} model_block;

__extension__ typedef __int128 model_sum __attribute__((aligned(8)));

/* What is known about a field without looking at its cells one by one. Every part is the same
 * in whatever order the cells are visited:
 *   min, max   order -0 below +0;
 *   hash       is the sum that docs/reproducibility.md defines, with each cell whose bits are not 0
 *              as a group, and the field's number as the layer;
 *   mean       comes from model_mean, of the exact sum of trunc(value * 2^model_mean_shift). */
typedef struct {
    double min, max, mean;
    uint64_t hash;
    model_sum sum; /* that exact one, from a device */
} model_field_census;

/* The shift that takes the largest magnitude into [2^61, 2^62); 0 for an integer type. */
int model_mean_shift(model_type type, double min, double max);
double model_mean(model_sum sum, int shift, int64_t cells);

/* The first value that is NaN or infinite: in the lowest such field, the first in C order. */
typedef struct {
    int field; /* MODEL_NONE if all are finite */
    int64_t cell;
    double value;
} model_fault;

#endif
