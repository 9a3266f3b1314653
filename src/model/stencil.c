#include "model/stencil.h"

#include <math.h>
#include <stdlib.h>

void model_stencil_free(model_stencil *model)
{
    if (!model) return;
    for (int i = 0; i < MODEL_MOST_ARRAYS; i++) {
        free(model->arrays[i].file);
        free(model->arrays[i].file_place);
    }
    model_code_free(&model->code);
    free(model);
}

int model_mean_shift(model_type type, double min, double max)
{
    int exponent;
    frexp(fmax(fabs(min), fabs(max)), &exponent);
    return model_is_real(type) ? 62 - exponent : 0;
}

double model_mean(model_sum sum, int shift, int64_t cells)
{
    return ldexp((double)sum / (double)cells, -shift);
}
