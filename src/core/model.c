#include "core/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The two lists follow the model, in one block of memory. */
static core_model *with_room(const core_model *like, size_t arrays, size_t params)
{
    core_model *model =
        calloc(1, sizeof *like + arrays * sizeof *like->arrays + params * sizeof *like->params);
    if (!model) return NULL;
    memcpy(model, like, offsetof(core_model, variants)); /* another thread may be counting those */
    model->arrays = (core_array_spec *)(model + 1);
    model->params = (core_param *)(model->arrays + arrays);
    return model;
}

core_model *core_model_new(void)
{
    return with_room(&(core_model){0}, CORE_MAX_ARRAYS, CORE_MAX_PARAMS);
}

/* Replaces a borrowed string, or NULL, with its copy. */
static bool take_over(char **text)
{
    return !*text || (*text = strdup(*text)) != NULL;
}

core_model *core_model_variant(const core_model *model)
{
    const size_t arrays = (size_t)model->array_count, params = (size_t)model->param_count;
    core_model *copy = with_room(model, arrays, params);
    if (!copy) return NULL;
    if (!copy->owner) copy->owner = (core_model *)model;
    copy->owner->variants++;
    memcpy(copy->arrays, model->arrays, arrays * sizeof *copy->arrays);
    memcpy(copy->params, model->params, params * sizeof *copy->params);
    bool ok = true;
    for (size_t i = 0; i < arrays; i++) {
        ok &= take_over(&copy->arrays[i].file);
        ok &= take_over(&copy->arrays[i].file_place);
    }
    if (!ok) core_model_free(copy);
    return ok ? copy : NULL;
}

bool core_model_keep_source(core_model *model, const char *text, const char *boundary)
{
    model->text = (char *)text;
    model->boundary = (char *)boundary;
    const bool has_text = take_over(&model->text);
    return take_over(&model->boundary) && has_text;
}

void core_model_free(core_model *model)
{
    for (core_model *owner; model && !model->variants--; model = owner) {
        for (int i = 0; i < model->array_count; i++) {
            free(model->arrays[i].file);
            free(model->arrays[i].file_place);
        }
        owner = model->owner;
        if (!owner) {
            core_code_free(&model->code);
            free(model->text);
            free(model->boundary);
        }
        free(model);
    }
}

int core_array_named(const core_model *model, const char *name, int first, int end)
{
    for (int i = first; i < end; i++)
        if (strcmp(model->arrays[i].name, name) == 0) return i;
    return CORE_NONE;
}

gridstep_type core_public_type(core_type type)
{
    switch (type) {
    case CORE_FLOAT32: return GRIDSTEP_FLOAT32;
    case CORE_FLOAT64: return GRIDSTEP_FLOAT64;
    case CORE_INT32: return GRIDSTEP_INT32;
    default: return GRIDSTEP_UINT8;
    }
}

int core_mean_shift(core_type type, double min, double max)
{
    int exponent;
    frexp(fmax(fabs(min), fabs(max)), &exponent);
    return core_is_real(type) ? 62 - exponent : 0;
}

double core_mean(core_sum sum, int shift, int64_t cells)
{
    return ldexp((double)sum / (double)cells, -shift);
}
