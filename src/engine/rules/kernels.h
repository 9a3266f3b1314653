/* What is made on a device for one family and form: its program, and the rules as it reads them. */
#ifndef ENGINE_KERNELS_H
#define ENGINE_KERNELS_H

#include "engine/core/ops.h"
#include "families/families.h"

typedef struct {
    const families_entry *family;
    families_form form;
    device_program *program; /* built when first needed, so converting a file does without it */
    device_buffer data;
    uint64_t *data_of; /* where each of the job's rules starts in that */
} engine_kernels;

/* Makes all but the program. Close it even if this fails. */
bool engine_kernels_open(engine_kernels *kernels, device_context *device, const families_job *job,
                         const families_entry *family, families_form form, gridstep_error *err);
void engine_kernels_close(engine_kernels *kernels);

/* The group size for kernels/ops. It follows the form, so that a CPU can test a GPU's. */
static inline size_t engine_ops_group_for(families_form form)
{
    return form.group_size == 1 ? 1 : 64;
}

#endif
