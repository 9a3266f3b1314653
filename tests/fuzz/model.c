/* The model language. */
#include <stdlib.h>

#include "compiler/language/language.h"
#include "fuzz.h"

void fuzz_one(const uint8_t *data, size_t size)
{
    base_input in = base_input_of_memory("m.yaml", data, size);
    gridstep_error err = {0};
    core_model *model;
    language_recognises(&in);
    if (!language_read(&in, "", &(language_overrides){0}, &model, &err) && !err.message) abort();
    core_model_free(model);
    gridstep_error_clear(&err);
}
