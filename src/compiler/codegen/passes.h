/* A model's passes as OpenCL C, in the macros that kernels/families/passes.cl documents. */
#ifndef CODEGEN_PASSES_H
#define CODEGEN_PASSES_H

#include "compiler/codegen/stencil.h"

typedef struct {
    bool has_cells;
    int reductions;
    uint64_t flips;          /* a bit for each slot that it writes and also reads at an offset */
    int care[CORE_MAX_AXES]; /* the depth of the cells that meet a boundary */
    int operations;          /* for each cell, roughly weighted by cost */
    bool is_serial;          /* an injection that reads its field at an offset */
    /* The planner sets these. */
    bool is_small; /* one work-group runs it sooner than a launch would */
    int observed;  /* partial results for the observer; an update has one for each field */
} codegen_pass;

/* False if memory ran out. */
bool codegen_analyse_pass(const codegen_stencil *stencil, const core_pass *pass,
                          codegen_pass *found);

/* A pass's `flips`, with the copies that change buffers with those. */
uint64_t codegen_flips_with_copies(const codegen_layout *layout, uint64_t flips);

/* The field whose value a store to a field passes on unchanged, or CORE_NONE. */
int codegen_copied_field(const core_model *model, core_store store);

/* The step of a model that has no passes, as an update with these stores and a tick. */
void codegen_update_as_passes(const core_model *model, core_store stores[CORE_MAX_ARRAYS],
                              core_pass passes[2]);

/* Adds the macros for one inclusion of kernels/common/pass_cells.cl. */
void codegen_pass_cells(const codegen_stencil *stencil, int pass, const codegen_pass *found,
                        base_text *source);

/* The same for pass_points.cl. */
void codegen_pass_points(const codegen_stencil *stencil, int pass, bool by_cells,
                         base_text *source);

/* The same for pass_observer.cl. */
void codegen_pass_observer(const codegen_stencil *stencil, const int *fields, int count,
                           const codegen_pass *all, base_text *source);

/* The same for pass_convolve.cl. */
void codegen_pass_convolve(const codegen_stencil *stencil, int pass, base_text *source);

/* Adds the macros for passes.cl, given what was found in every pass. */
void codegen_pass_control(const codegen_stencil *stencil, const codegen_pass *all,
                          base_text *source);

#endif
