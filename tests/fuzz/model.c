/* The model language. */
#include <stdlib.h>

#include "fuzz.h"
#include "language/language.h"

void fuzz_one(const uint8_t *data, size_t size)
{
    base_input in = base_input_of_memory("m.yaml", data, size);
    gridstep_error err = {0};
    model_stencil *model;
    language_recognises(&in);
    if (!language_read(&in, "", &(language_overrides){0}, &model, &err) && !err.message) abort();
    model_stencil_free(model);
    gridstep_error_clear(&err);
}
