/* What is made on a device for one family and form: its program, and the rules as it reads them. */
#ifndef DENSE_KERNELS_H
#define DENSE_KERNELS_H

#include "planner/families.h"
#include "runtime/ops.h"

typedef struct {
    const planner_entry *family;
    planner_form form;
    device_program *program; /* built when first needed, so converting a file does without it */
    device_buffer data;
    uint64_t *data_of; /* where each of the job's rules starts in that */
} dense_kernels;

/* Makes all but the program. Close it even if this fails. */
bool dense_kernels_open(dense_kernels *kernels, device_context *device, const planner_job *job,
                        const planner_entry *family, planner_form form, gridstep_error *err);
void dense_kernels_close(dense_kernels *kernels);

/* The group size for kernels/ops. It follows the form, so that a CPU can test a GPU's. */
static inline size_t dense_ops_group_for(planner_form form)
{
    return form.group_size == 1 ? 1 : 64;
}

#endif
