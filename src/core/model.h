/* A user's model, checked and compiled. Plain data; docs/reference/language.md has the language. */
#ifndef CORE_MODEL_H
#define CORE_MODEL_H

#include "core/passes.h"
#include "core/stats.h"
#include "core/tables.h"

enum {
    CORE_MAX_ARRAYS = 64,  /* fields and constants together */
    CORE_MAX_PARAMS = 256, /* parameters and scalars together */
    CORE_MAX_HIDDEN_PARAMS = 384,
    CORE_MAX_RADIUS = 16,
    CORE_NONE = -1
};

#define CORE_MAX_SIDE INT64_C(2000000000)
#define CORE_MAX_CELLS (INT64_C(1) << 48)

typedef enum {
    CORE_EDGE_PERIODIC, /* always on both sides of an axis, or on neither */
    CORE_EDGE_FIXED,
    CORE_EDGE_NEAREST,
    CORE_EDGE_REFLECT,   /* about the last cell, and again as often as it takes, as in numpy.pad */
    CORE_EDGE_SYMMETRIC, /* likewise, about the grid's face, so the last cell is repeated */
    CORE_EDGE_ANTISYMMETRIC, /* the same, and each mirror image has the opposite sign */
    CORE_EDGE_COMPUTED       /* for a temporary only: its expression is evaluated off the grid */
} core_edge_kind;

typedef struct {
    core_edge_kind kind;
    core_bits outside; /* if fixed; in the model's type */
    /* Only while a model is compiled: the text of a fixed side's expression, or NULL. `outside` is
     * then the node that it has been compiled to. */
    const char *formula;
    size_t formula_length;
} core_edge;

/* Where a constant's values are from: its `init`; a file or the caller; or a snapshot that does not
 * say. */
typedef enum { CORE_COMPUTED, CORE_GIVEN, CORE_UNKNOWN_ORIGIN } core_origin;

/* A field or a constant. */
typedef struct {
    char name[CORE_NAME_SIZE];
    /* CORE_NONE, or the one axis along which a constant varies. Offsets along the others are
     * dropped by the compiler, so they are 0 in every CORE_READ. */
    int axis;
    core_type own_type; /* in memory and in files; 0 if that is the model's type */
    /* The low and the high side of each axis. A read is resolved z first and x last, and the first
     * fixed side that it is past gives the value, negated by any antisymmetric side before. */
    core_edge edges[CORE_MAX_AXES][2];
    char *file;       /* the .npy to start from, ready to open; or NULL */
    char *file_place; /* a message with no cause that points at `file` in the model; or NULL */
    bool is_saved;    /* `file` names a snapshot instead */
    core_origin origin;
    core_ref init; /* used if there is no file; a literal 0 if the model gives neither */
    core_ref next; /* CORE_NONE for a constant, and for a field that keeps its value */
} core_array_spec;

/* A parameter, or a scalar, which is a parameter that the passes set. */
typedef struct {
    char name[CORE_NAME_SIZE];
    core_type type;
    core_bits bits;
    bool is_scalar;
    bool is_derived;  /* `bits` is to be computed from `formula`; a given value turns this off */
    core_ref formula; /* of earlier parameters and the size; CORE_NONE for a plain number */
} core_param;

/* A step in the form that core/stages.h describes. */
typedef struct {
    core_code code; /* every node is needed */
    /* For each field, the value that a later step would read; CORE_NONE if it keeps its value. */
    core_ref next[CORE_MAX_ARRAYS];
    bool wraps[CORE_MAX_AXES];
} core_stages;

/* `init` and `next` have the type that the model computes in, and are converted when stored. The
 * constants start first, in order, and then the fields. An `init` reads only arrays that started
 * before it, and its CORE_TIME is 0. */
typedef struct core_model {
    char name[4 * CORE_NAME_SIZE]; /* as many characters, in UTF-8 */
    int axes;                      /* 1 to 3 */
    int64_t size[CORE_MAX_AXES];   /* 1 along the axes that it lacks */
    int64_t origin[CORE_MAX_AXES]; /* 0, or where a slab lies in its grid; for hashes and tiles */
    core_type type;                /* of tables, and of arrays by default */
    int64_t halo[2]; /* a slab's first and last rows that are others', which statistics leave out */
    int field_count, array_count; /* the fields come first */
    core_array_spec *arrays;
    int param_count;
    core_param *params;
    /* The compiler's own arrays and parameters follow the user's in the two lists: the stages of a
     * time scheme, reductions, loop counters. None of them carries anything from step to step. */
    int hidden_arrays, hidden_params;
    double spacing[CORE_MAX_AXES];           /* between cells, in the user's units */
    core_ref spacing_formula[CORE_MAX_AXES]; /* CORE_NONE where that is 1 */
    /* Without passes, a step gives each field its `next`. With them, the `next` of an array that
     * they set is only a read of itself. */
    core_pass *passes;
    int pass_count;
    int table_count;
    int probe_count; /* 0 unless they are to be sampled */
    core_table *tables;
    core_table_values *table_values; /* NULL until they are loaded, and if there are none */
    core_ref *table_formulas;
    core_probe *probes;
    bool flushes; /* subnormal numbers to 0 */
    /* Whether the update reads something that it has computed through a boundary; and whether a
     * stored model leaves out the boundary of a temporary that needs one. */
    bool bounds_computed_values, lacks_boundary;
    core_code code;        /* serves any size, and may hold nodes that nothing needs */
    core_stages *stages;   /* NULL if the step has no such form */
    char *text, *boundary; /* what that was compiled from; the second is the user's, or NULL */
    struct core_model
        *owner; /* of those, the passes, the formulas and the probes, in a variant; else NULL */
    _Atomic(int) variants; /* that keep this model alive */
} core_model;

static inline core_type core_compute_type(const core_model *model)
{
    return model->type == CORE_UINT8 ? CORE_INT32 : model->type;
}

static inline int core_all_arrays(const core_model *model)
{
    return model->array_count + model->hidden_arrays;
}

static inline int core_all_params(const core_model *model)
{
    return model->param_count + model->hidden_params;
}

/* The scalars come last among the user's parameters. Accepts NULL. */
static inline bool core_has_scalars(const core_model *model)
{
    return model && model->param_count && model->params[model->param_count - 1].is_scalar;
}

static inline int core_scalar_count(const core_model *model)
{
    int count = 0;
    for (int i = 0; i < model->param_count; i++) count += model->params[i].is_scalar;
    return count;
}

/* `what` is CORE_TABLE_START, CORE_TABLE_ROWS or CORE_TABLE_COLUMNS. */
static inline int64_t core_table_shape(const core_model *model, int table, int what)
{
    return (int64_t)model->params[model->tables[table].params + what].bits;
}

static inline const void *core_table_data(const core_model *model, int table)
{
    return (const char *)model->table_values->values +
           (size_t)core_table_shape(model, table, CORE_TABLE_START) * core_type_size(model->type);
}

static inline uint64_t core_tables_hash(const core_model *model)
{
    return model->table_values ? model->table_values->hash : 0;
}

/* The values that the probes before this one give after a step. */
int64_t core_probe_start(const core_model *model, int probe);

/* Gives the model these values, which it takes over, or none. */
void core_model_set_table_values(core_model *model, core_table_values *values);

/* NULL if it has none of this name. */
const core_param *core_scalar_named(const core_model *model, const char *name);

/* How many values an array holds. They are in C order, with x changing fastest. */
static inline int64_t core_array_cells(const core_model *model, int array)
{
    const int axis = model->arrays[array].axis;
    return axis == CORE_NONE ? model->size[0] * model->size[1] * model->size[2] : model->size[axis];
}

/* The values along each axis, which are 1 where a constant does not vary. */
static inline void core_array_size(const core_model *model, int array, int64_t size[CORE_MAX_AXES])
{
    const int only = model->arrays[array].axis;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        size[axis] = only == CORE_NONE || only == axis ? model->size[axis] : 1;
}

static inline core_type core_array_type(const core_model *model, int array)
{
    return model->arrays[array].own_type ? model->arrays[array].own_type : model->type;
}

static inline size_t core_item_size(const core_model *model, int array)
{
    return core_type_size(core_array_type(model, array));
}

static inline size_t core_array_bytes(const core_model *model, int array)
{
    return (size_t)core_array_cells(model, array) * core_item_size(model, array);
}

/* The values at one place on the last axis; 0 for a constant that varies along another axis. */
static inline int64_t core_row_values(const core_model *model, int array)
{
    const int axis = model->arrays[array].axis, last = model->axes - 1;
    return axis != CORE_NONE && axis != last ? 0
                                             : core_array_cells(model, array) / model->size[last];
}

/* CORE_NONE if no array from `first` up to `end` has this name. */
int core_array_named(const core_model *model, const char *name, int first, int end);

static inline int core_field_named(const core_model *model, const char *name)
{
    return core_array_named(model, name, 0, model->field_count);
}

/* Whether the models have one type, and so have the fields that they both name. */
bool core_have_same_types(const core_model *a, const core_model *b);

/* Of the first `count` fields together. */
size_t core_field_bytes(const core_model *model, int count);

/* The nth array to start. */
static inline int core_start_order(const core_model *model, int n)
{
    return (model->field_count + n) % model->array_count;
}

/* An empty model with room for the most arrays and parameters, or NULL. */
core_model *core_model_new(void);

/* A small copy that shares the code, or NULL. Its size, parameters and files may be changed. */
core_model *core_model_variant(const core_model *model);

/* Gives a model that is no variant copies of these. False if memory ran out. */
bool core_model_keep_source(core_model *model, const char *text, const char *boundary);

/* Its variants stay valid. Accepts NULL. */
void core_model_free(core_model *model);

/* A block of cells, counted from 0. */
typedef struct {
    int64_t origin[CORE_MAX_AXES], size[CORE_MAX_AXES];
} core_block;

/* The shift that takes the largest magnitude into [2^61, 2^62); 0 for an integer type. */
int core_mean_shift(core_type type, double min, double max);
double core_mean(core_sum sum, int shift, int64_t cells);

#endif
