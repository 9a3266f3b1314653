/* The loop of kernels/families/stencil_pipeline.cl: what one lane does in one iteration, as a list
 * of scalar values.
 *
 * A lane holds a patch of cells, and moves it along the last axis, one patch an iteration. The
 * staged form of the step (core/stages.h) is written out for each cell of the patch and for each of
 * several steps. A value of an earlier patch is kept in a register. One of a cell beside the patch
 * comes from the next lane, or is computed again. */
#ifndef CODEGEN_PIPELINE_H
#define CODEGEN_PIPELINE_H

#include "compiler/codegen/stencil.h"

typedef struct {
    int patch[CODEGEN_DIRECTIONS]; /* powers of two; every patch starts at a multiple of these */
    int steps;
    bool in_place;   /* copies such as `old' = u` are not stored */
    bool exchanges;  /* values along x come from other lanes */
    bool sends;      /* that may have to be through local memory */
    int load_delay;  /* the iterations from a load to its first use */
    int send_delay;  /* those from computing a value to passing it to another lane */
    int time_parity; /* of the first step; CORE_NONE for a loop that serves both */
} codegen_pipeline_shape;

typedef enum {
    CODEGEN_OPERATION, /* `node`, but for the leaves below */
    CODEGEN_COORD,     /* along the axis node.index, of `cell` */
    CODEGEN_PAST_SIDE, /* `cell` is node.bits cells past the side node.index; any number if 0 */
    CODEGEN_LOAD,      /* `cells` values of the array node.index, from `cell` on */
    CODEGEN_UNPACK,    /* the value of a load for `cell` */
    CODEGEN_EXCHANGE,  /* its argument, in the lane that is `lanes` after this one */
    CODEGEN_COPY
} codegen_value_kind;

/* A value, as it is for the patch `ahead` places after the reader's. */
typedef struct {
    int32_t value, ahead;
} codegen_operand;

typedef struct {
    codegen_value_kind kind;
    core_node node;
    codegen_operand args[3];
    core_ref stage; /* the node of the stages that it comes from */
    int arity, step, lanes, cells;
    int cell[CODEGEN_DIRECTIONS]; /* from the patch's corner */
    int parity;                   /* of an integer; CORE_NONE if that is not known */
    /* It follows from the coordinates and the time alone, and so is never kept. */
    bool is_recomputed;
    bool varies_by_plane;

    /* Set by codegen_pipeline_trim. It is needed from `before` patches before those of the tile to
     * `after` patches after them. */
    bool is_needed;
    int before[CODEGEN_DIRECTIONS], after[CODEGEN_DIRECTIONS];

    /* Set by codegen_pipeline_schedule. It is computed for the patch `lead` places after the one
     * that is stored, and then kept for `kept` iterations. */
    int lead, kept;
} codegen_value;

/* A field's value at a cell of the patch, after one of the steps. */
typedef struct {
    codegen_operand operand;
    int field;
    int cell[CODEGEN_DIRECTIONS];
    bool is_stored, is_checked; /* the second, for NaN and infinity */
} codegen_result;

typedef struct {
    const codegen_stencil *stencil;
    codegen_pipeline_shape shape;
    int run[CODEGEN_DIRECTIONS]; /* cells of a patch that are all on the grid or all off it */
    codegen_value *values;       /* each reads only earlier ones */
    codegen_result *results;     /* by step, field, plane, row and x */
    size_t count, capacity, result_count;
    int reach[CODEGEN_DIRECTIONS]; /* no needed cell is farther from the patch */
    int halo[2];                   /* the lanes at each end of a row whose results are wrong */
    int lead_in;                   /* the iterations before the first store */
} codegen_pipeline;

/* Whether a loop may gain from knowing which coordinates and times are even. */
bool codegen_takes_parity(const core_model *model);

/* Writes out, trims and schedules the loop, for a model that has stages and two or three axes.
 * False if it is too large, if a grid is too small, or if memory ran out. Free it in any case. */
bool codegen_pipeline_make(const codegen_stencil *stencil, codegen_pipeline_shape shape,
                           codegen_pipeline *pipeline);
void codegen_pipeline_free(codegen_pipeline *pipeline);

/* For pipeline.c. The first sets an operation's parity, and makes it a literal if it can. It
 * returns the argument that the operation equals, or CORE_NONE. */
int codegen_pipeline_fold(const codegen_pipeline *pipeline, codegen_value *value);
void codegen_pipeline_trim(codegen_pipeline *pipeline);
bool codegen_pipeline_schedule(codegen_pipeline *pipeline);

/* The registers that hold a value. */
int codegen_value_words(const codegen_pipeline *pipeline, const codegen_value *value);

/* The words that a lane gets from others in an iteration. */
int codegen_sent_words(const codegen_pipeline *pipeline);

/* The cells of an array in one load or store. */
int codegen_packet_cells(const codegen_pipeline *pipeline, int array);

/* Defines the macro LOOP_<name>, as a statement that runs the loop. */
void codegen_pipeline_print(const codegen_pipeline *pipeline, const char *name, base_text *out);

#endif
