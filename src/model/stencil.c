#include "model/stencil.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The two lists follow the model, in one block of memory. */
static model_stencil *with_room(model_stencil like, size_t arrays, size_t params)
{
    model_stencil *model =
        calloc(1, sizeof like + arrays * sizeof *like.arrays + params * sizeof *like.params);
    if (!model) return NULL;
    *model = like;
    model->arrays = (model_array_spec *)(model + 1);
    model->params = (model_param *)(model->arrays + arrays);
    return model;
}

model_stencil *model_stencil_new(void)
{
    return with_room((model_stencil){0}, MODEL_MOST_ARRAYS, MODEL_MOST_PARAMS);
}

/* Replaces a borrowed string, or NULL, with its copy. */
static bool take_over(char **text)
{
    return !*text || (*text = strdup(*text)) != NULL;
}

model_stencil *model_stencil_variant(const model_stencil *model)
{
    const size_t arrays = (size_t)model->array_count, params = (size_t)model->param_count;
    model_stencil *copy = with_room(*model, arrays, params);
    if (!copy) return NULL;
    copy->borrows_code = true;
    memcpy(copy->arrays, model->arrays, arrays * sizeof *copy->arrays);
    memcpy(copy->params, model->params, params * sizeof *copy->params);
    bool ok = true;
    for (size_t i = 0; i < arrays; i++) {
        ok &= take_over(&copy->arrays[i].file);
        ok &= take_over(&copy->arrays[i].file_place);
    }
    if (!ok) model_stencil_free(copy);
    return ok ? copy : NULL;
}

bool model_stencil_keep_source(model_stencil *model, const char *text, const char *boundary)
{
    model->text = (char *)text;
    model->boundary = (char *)boundary;
    const bool has_text = take_over(&model->text);
    return take_over(&model->boundary) && has_text;
}

void model_stencil_free(model_stencil *model)
{
    if (!model) return;
    for (int i = 0; i < model->array_count; i++) {
        free(model->arrays[i].file);
        free(model->arrays[i].file_place);
    }
    if (!model->borrows_code) {
        model_code_free(&model->code);
        free(model->text);
        free(model->boundary);
    }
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
