/* The program of one variant of a family, and the buffer from which it reads the rules. */
#ifndef DENSE_KERNELS_H
#define DENSE_KERNELS_H

#include "planner/families.h"
#include "runtime/ops.h"

typedef struct {
    const planner_family *family;
    planner_variant variant;
    device_program *program; /* built when first needed, so converting a file does without it */
    device_buffer data;
    uint64_t *data_of; /* where each of the job's rules starts in `data` */
} dense_kernels;

/* Makes everything but the program. Close the kernels even if this fails. */
bool dense_kernels_open(dense_kernels *kernels, device_context *device, const planner_job *job,
                        const planner_family *family, planner_variant variant, gridstep_error *err);
void dense_kernels_close(dense_kernels *kernels);

/* The work-group size for kernels/ops. It follows the variant, so a GPU's kernels on a CPU get a
 * GPU's size. */
static inline size_t dense_ops_group_size(planner_variant variant)
{
    return variant.group_size == 1 ? 1 : 64;
}

#endif
