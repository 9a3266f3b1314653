#include "backends/distributed/traces.h"

#include <stdlib.h>
#include <string.h>

#include "backends/distributed/points.h"

/* The ranks' values arrive in `parts`, one rank after another. places[rank] starts as 0, and ends
 * as the offset of that rank's. */
static bool receive_parts(slab_rank *root, const int *samplers, size_t width, size_t column_bytes,
                          char *parts, size_t *places, gridstep_error *err)
{
    for (size_t i = 0; i < width; i++) places[samplers[i]] += column_bytes;
    size_t offset = 0;
    for (int rank = 0; rank < root->comm->ranks; rank++) {
        const size_t size = places[rank];
        const slab_call call = {{SLAB_READ_TRACE, .output_size = size}, .output = parts + offset};
        if (size && !slab_send(root, rank, rank + 1, &call, err)) return false;
        places[rank] = offset;
        offset += size;
    }
    return true;
}

bool slab_gather_traces(slab_rank *root, const core_model *model, uint64_t steps, char *to,
                        gridstep_error *err)
{
    const size_t width = (size_t)core_probe_start(model, model->probe_count),
                 size = core_type_size(model->type);
    if (!width || !steps) return true;
    int *samplers = calloc(width, sizeof *samplers);
    size_t *places = calloc((size_t)root->comm->ranks, sizeof *places);
    char *parts = calloc(steps * width, size);
    bool ok = samplers && places && parts;
    if (ok) slab_find_samplers(model, &root->slab.partition, samplers);
    ok = ok ? receive_parts(root, samplers, width, steps * size, parts, places, err)
            : base_out_of_memory(err);
    for (size_t i = 0; ok && i < steps * width; i++) {
        size_t *place = &places[samplers[i % width]];
        memcpy(to + i * size, parts + *place, size);
        *place += size;
    }
    free(samplers);
    free(places);
    free(parts);
    return ok;
}
