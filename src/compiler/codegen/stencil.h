/* A model's code as OpenCL C. Only numbers and our own names are printed, never a user's text. */
#ifndef CODEGEN_STENCIL_H
#define CODEGEN_STENCIL_H

#include "base/text.h"
#include "core/model.h"

/* Where the arrays that change, the `slots`, lie. Each mask has a bit for each slot. A slot in
 * neither has an array at the same place in each of the two ping-pong buffers. Arrays that never
 * change are in a buffer of their own. */
typedef struct {
    /* A single is read only at its own cell. It has one array, in a fourth buffer. */
    uint64_t singles;
    /* A copy is such a slot that gets another's last value, as in `old' = u`. It is never stored.
     * It lies in the ping-pong buffer that its source does not, and the source is written over it.
     */
    uint64_t copies;
    uint8_t source_of[CORE_MAX_ARRAYS]; /* a slot, for each copy */
    uint64_t unused; /* hidden arrays that only the kernel for passes would need */
} codegen_layout;

/* Values of the model's type, in one ping-pong buffer and in that of the singles. */
typedef struct {
    uint64_t pairs, singles;
} codegen_extent;

/* What the planner needs to know about a launch group, whose members are variants of one model. */
typedef struct {
    const core_model *const *members, *model; /* borrowed; `model` is the first of them */
    size_t member_count;
    /* The minimum, the maximum and the greatest common divisor of the members' sizes. */
    int64_t min_size[CORE_MAX_AXES], max_size[CORE_MAX_AXES], unit[CORE_MAX_AXES];
    uint64_t cells; /* in one field, summed over the members */
    bool sizes_differ;

    int slots, field_slots;                /* the fields come before the hidden arrays */
    int slot_of[CORE_MAX_ARRAYS];          /* CORE_NONE for an array that never changes */
    codegen_layout in_place, out_of_place; /* for the two kinds of plan */
    codegen_layout of_passes;              /* for a model with passes that has no plan */
    /* Fields are stored in several passes, so a value that is not finite can end a run in the
     * middle of a step. Only the kernel for passes can then find the state. */
    bool may_fail_midway;

    int reach[CORE_MAX_AXES];          /* the farthest that the update reads a slot */
    int boundary_depth[CORE_MAX_AXES]; /* the depth of the cells whose update meets a boundary */
    /* For the reads that leave the cell's line along the last axis: their slots, and their
     * minimum (at most 0) and maximum (at least 0) offset along that axis. */
    uint64_t sideways_slots;
    int sideways_back, sideways_plane;
    /* The slots that are read at an offset along x, along another axis, and along both at once. */
    uint64_t along_slots, across_slots, diagonal_slots;
    int constant_reach; /* the farthest that the update reads any other array */

    int reads;          /* distinct ones, in one cell's update */
    int operations;     /* in the update of a cell far from the sides, roughly weighted by cost */
    int divisions;      /* and square roots, among those */
    bool tests_sides;   /* the update has a CORE_AT_SIDE */
    bool uses_position; /* the update reads a coordinate or a constant */
    bool uses_coordinates;
    bool non_finite_persists; /* a cell that is NaN or infinite stays so */
    bool uses_float32, divides_float32;
    /* Whoever knows the device sets these, if the model needs from it what it lacks. */
    bool lacks_subnormals, lacks_division;
    bool divides_in_float64; /* to make up for the second */
    bool needs_subnormals;   /* fmod, or a conversion, would go wrong in a CPU's flushing mode */
    uint32_t own_types;      /* a bit for each type that an array has in place of the model's */

    /* The update with its boundaries lowered to selects, so that it reads only a torus.
     * `edge_code.failure` is set if that is too large. */
    core_code edge_code;
    core_ref edge_next[CORE_MAX_ARRAYS];
    int edge_operations; /* 0 if it equals the plain update */
} codegen_stencil;

/* Whether every float32 operation goes through kernels/common/soft_float.cl, a cell at a time. */
static inline bool codegen_has_soft_arithmetic(const codegen_stencil *stencil)
{
    return stencil->lacks_subnormals && !stencil->model->flushes;
}

/* The distance from the start of an array to the start of the next, in values of the model's type.
 * The second is that of any field of that type. */
uint64_t codegen_array_stride(const core_model *model, int array);
uint64_t codegen_slot_stride(const core_model *model);

static inline uint64_t codegen_first_slots(int count)
{
    return count ? UINT64_MAX >> (64 - count) : 0;
}

/* Places a member's slots from *end on, and advances that. `starts` is indexed by array. */
void codegen_place_slots(const codegen_stencil *stencil, const codegen_layout *layout,
                         const core_model *member, codegen_extent *end, uint64_t *starts);

/* Free the result with codegen_stencil_free, even after a failure. */
bool codegen_stencil_analyse(const core_model *const *members, size_t count,
                             codegen_stencil *stencil, gridstep_error *err);
void codegen_stencil_free(codegen_stencil *stencil);

/* The directions of kernels/common/tiles.cl. */
enum { CODEGEN_X, CODEGEN_ROWS, CODEGEN_PLANES, CODEGEN_DIRECTIONS };

static inline int codegen_direction(const core_model *model, int axis)
{
    return axis && axis == model->axes - 1 ? CODEGEN_PLANES : axis;
}

/* The share of one node in `operations`. A read counts as nothing. */
int codegen_node_cost(const core_code *code, const core_node *node);

/* Whether a NaN or infinity in a cell of the field always makes the cell's next value one too.
 * `is_non_finite` is scratch, with an entry for each node. */
bool codegen_stays_non_finite(const core_code *code, core_ref next, int field, bool *is_non_finite);

/* For stencil.c: fills in edge_code and edge_next from the nodes that are `needed`. */
void codegen_stencil_lower_edges(codegen_stencil *stencil, const bool *needed);

/* For stencil.c: fills in the layouts. False if memory ran out. */
bool codegen_stencil_find_layouts(codegen_stencil *stencil);

void codegen_define(base_text *source, const char *name, uint64_t value);
void codegen_define_mask(base_text *source, const char *name, uint64_t bits);

/* These add the macros that kernels/common/stencil.cl documents. */
void codegen_stencil_constants(const codegen_stencil *stencil, base_text *source);
void codegen_stencil_layout(const codegen_stencil *stencil, const codegen_layout *layout,
                            base_text *source);
void codegen_stencil_inits(const codegen_stencil *stencil, base_text *source);

typedef enum {
    CODEGEN_PLAIN,
    CODEGEN_IN_LOOPS, /* long sums are quick to compile, but READ and LOOK get offsets that vary */
    CODEGEN_SCALABLE  /* plain, unless SCALED is defined: then with kernels/common/scaled.cl */
} codegen_style;

void codegen_stencil_update(const codegen_stencil *stencil, codegen_style style, base_text *source);
void codegen_stencil_edge_update(const codegen_stencil *stencil, codegen_style style,
                                 base_text *source);

#endif
