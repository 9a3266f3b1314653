/* What the two files that cut a step into stages share, private to this folder. */
#ifndef CODEGEN_WAVEFRONT_CUT_H
#define CODEGEN_WAVEFRONT_CUT_H

#include "compiler/codegen/chains.h"
#include "compiler/codegen/wavefront.h"

/* What is known about a node of the graph. */
typedef struct {
    int past[CODEGEN_SIDES]; /* how far past each wall it is needed */
    int earliest, stage;
    int terms;            /* the reads along the longest chain of operations that ends at it */
    int uses, later_uses; /* by other nodes: all, and those in later stages */
    bool is_kept;         /* it is worth storing, since it depends on an array or is random */
    bool is_output;       /* it is read at an offset, or is a field's next value */
    bool is_needed;       /* by the stage that is being written */
    core_ref copy;        /* in that stage's code */
} codegen_node_facts;

typedef struct {
    codegen_wavefront *out;
    const core_code *code;
    const core_model *model;
    codegen_node_facts *of;
    int max_terms; /* in a stage */
    bool is_unfit;
} codegen_cutter;

/* The value that a read finds, and where. */
typedef struct {
    core_ref node;
    int32_t offset[CORE_MAX_AXES];
    codegen_wall walls[CODEGEN_SIDES];
} codegen_source;

/* Converts one of the graph's sides, which are by axis. */
static inline int side_of(const codegen_cutter *c, int side)
{
    return 2 * codegen_direction(c->model, side / 2) + side % 2;
}

static inline int distance_towards(const int32_t offset[CORE_MAX_AXES], int side)
{
    return side % 2 ? offset[side / 2] : -offset[side / 2];
}

/* A fixed side with a formula has no ghost cells, and becomes a select. */
static inline bool is_ghost_boundary(const codegen_cutter *c, const core_node *node)
{
    core_bits bits;
    return node->op == CORE_BOUNDARY &&
           (node->bits != CORE_EDGE_FIXED || codegen_literal_bits(c->code, node->args[1], &bits));
}

static inline bool is_read(const codegen_cutter *c, core_ref ref)
{
    const core_node *node = &c->code->nodes[ref];
    return node->op == CORE_READ || node->op == CORE_OFFSET || is_ghost_boundary(c, node);
}

static inline bool is_storable(const codegen_cutter *c, core_ref ref)
{
    const core_type type = c->code->nodes[ref].type;
    return type == core_compute_type(c->model) || type == CORE_BOOL;
}

/* Goes through any offsets, and then through the boundaries that are in the order of a fill. */
codegen_source codegen_source_of(const codegen_cutter *c, core_ref ref,
                                 const int past[CODEGEN_SIDES]);

/* Finds or adds the value of a node with these walls. */
int codegen_value_for(codegen_cutter *c, core_ref node, const codegen_wall walls[CODEGEN_SIDES]);

/* The node that an array's next value is made from, or CORE_NONE. It gets the array's ghost cells.
 */
core_ref codegen_next_node(const codegen_cutter *c, int array);

/* Sets each node's `stage`, once the arrays are among the values. */
void codegen_choose_stages(codegen_cutter *c);

#endif
