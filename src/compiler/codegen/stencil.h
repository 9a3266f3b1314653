/* A model's code as OpenCL C. Only numbers and our own names are printed, never a user's text. */
#ifndef CODEGEN_STENCIL_H
#define CODEGEN_STENCIL_H

#include "base/text.h"
#include "core/model.h"

/* What the planner needs to know about a launch group, whose members are variants of one model.
 * The fields that change are its `slots`. A member's slots lie one after another in each of the
 * two ping-pong buffers, and all other arrays in a third buffer. */
typedef struct {
    const core_model *const *members, *model; /* borrowed; `model` is the first of them */
    size_t member_count;
    /* The minimum, the maximum and the greatest common divisor of the members' sizes. */
    int64_t min_size[CORE_MAX_AXES], max_size[CORE_MAX_AXES], unit[CORE_MAX_AXES];
    uint64_t cells; /* in one field, summed over the members */
    bool sizes_differ;

    int slots;
    int slot_of[CORE_MAX_ARRAYS]; /* CORE_NONE for an array that never changes */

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
    bool tests_sides;   /* the update has a CORE_AT_SIDE */
    bool uses_position; /* the update reads a coordinate or a constant */
    bool uses_coordinates;
    bool non_finite_persists; /* a cell that is NaN or infinite stays so */
    bool divides_float32;
    bool needs_subnormals; /* fmod, or a conversion, would go wrong in a CPU's flushing mode */
    uint32_t own_types;    /* a bit for each type that an array has in place of the model's */

    /* The update with its boundaries lowered to selects, so that it reads only a torus.
     * `edge_code.failure` is set if that is too large. */
    core_code edge_code;
    core_ref edge_next[CORE_MAX_ARRAYS];
    int edge_operations; /* 0 if it equals the plain update */
} codegen_stencil;

/* The distance from the start of an array to the start of the next, in values of the model's type.
 * The second is that of any field of that type. */
uint64_t codegen_array_stride(const core_model *model, int array);
uint64_t codegen_slot_stride(const core_model *model);

/* Free the result with codegen_stencil_free, even after a failure. */
bool codegen_stencil_analyse(const core_model *const *members, size_t count,
                             codegen_stencil *stencil, gridstep_error *err);
void codegen_stencil_free(codegen_stencil *stencil);

/* For stencil.c: fills in edge_code and edge_next from the nodes that are `needed`. */
void codegen_stencil_lower_edges(codegen_stencil *stencil, const bool *needed);

void codegen_define(base_text *source, const char *name, uint64_t value);
void codegen_define_mask(base_text *source, const char *name, uint64_t bits);

/* These add the macros that kernels/common/stencil.cl documents. */
void codegen_stencil_constants(const codegen_stencil *stencil, base_text *source);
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
