/* A .vti file, as `gridstep diff` reads it. */
#include <stdlib.h>

#include "formats/vti.h"
#include "fuzz.h"

void fuzz_one(const uint8_t *data, size_t size)
{
    base_input in = base_input_of_memory("f.vti", data, size);
    gridstep_error err = {0};
    core_model *shape = core_model_new();
    if (!shape) abort();
    bool ok = formats_read_vti_header(&in, shape, &err);
    const size_t bytes = ok ? (size_t)core_array_cells(shape, 0) * sizeof(double) : 0;
    void *values = ok && bytes <= size * sizeof(double) ? malloc(bytes) : NULL;
    for (int i = 0; values && ok && i < shape->field_count; i++)
        ok = formats_read_vti_field(&in, shape, i, values, &err);
    if (!ok && !err.message) abort();
    free(values);
    core_model_free(shape);
    gridstep_error_clear(&err);
}
