#include "engine/rules/kernels.h"

#include <stdlib.h>

bool engine_kernels_open(engine_kernels *kernels, device_context *device, const families_job *job,
                         const families_entry *family, families_form form, gridstep_error *err)
{
    *kernels = (engine_kernels){family, form, .data_of = calloc(job->rule_count, sizeof(uint64_t))};
    families_data data = {0};
    bool ok = kernels->data_of || base_out_of_memory(err);
    for (size_t r = 0; ok && family->data && r < job->rule_count; r++) {
        kernels->data_of[r] = data.count;
        ok = family->data(job, form, job->rules[r], &data, err);
    }
    ok = ok &&
         engine_upload(device, data.words, data.count * sizeof *data.words, &kernels->data, err);
    free(data.words);
    return ok;
}

void engine_kernels_close(engine_kernels *kernels)
{
    device_program_free(kernels->program);
    device_release(&kernels->data);
    free(kernels->data_of);
}
