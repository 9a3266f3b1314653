#include "backends/dense/kernels.h"

#include <stdlib.h>

bool dense_kernels_open(dense_kernels *kernels, device_context *device, const planner_job *job,
                        const planner_family *family, planner_variant variant, gridstep_error *err)
{
    *kernels =
        (dense_kernels){family, variant, .data_of = calloc(job->rule_count, sizeof(uint64_t))};
    planner_data data = {0};
    bool ok = kernels->data_of || base_out_of_memory(err);
    for (size_t r = 0; ok && family->data && r < job->rule_count; r++) {
        kernels->data_of[r] = data.count;
        ok = family->data(job, variant, job->rules[r], &data, err);
    }
    ok = ok &&
         runtime_upload(device, data.words, data.count * sizeof *data.words, &kernels->data, err);
    free(data.words);
    return ok;
}

void dense_kernels_close(dense_kernels *kernels)
{
    device_program_free(kernels->program);
    device_release(&kernels->data);
    free(kernels->data_of);
}
