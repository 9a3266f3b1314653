#include "core/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The three lists follow the model, in one block of memory. */
static core_model *with_room(const core_model *like, size_t arrays, size_t params, size_t tables)
{
    core_model *model =
        calloc(1, sizeof *like + arrays * sizeof *like->arrays + params * sizeof *like->params +
                      tables * sizeof *like->tables);
    if (!model) return NULL;
    memcpy(model, like, offsetof(core_model, variants)); /* another thread may be counting those */
    model->arrays = (core_array_spec *)(model + 1);
    model->params = (core_param *)(model->arrays + arrays);
    model->tables = (core_table *)(model->params + params);
    return model;
}

core_model *core_model_new(void)
{
    return with_room(
        &(core_model){.spacing = {1, 1, 1}, .spacing_formula = {CORE_NONE, CORE_NONE, CORE_NONE}},
        CORE_MAX_ARRAYS, CORE_MAX_PARAMS + CORE_MAX_HIDDEN_PARAMS, CORE_MAX_TABLES);
}

/* Replaces a borrowed string, or NULL, with its copy. */
static bool take_over(char **text)
{
    return !*text || (*text = strdup(*text)) != NULL;
}

core_model *core_model_variant(const core_model *model)
{
    const size_t arrays = (size_t)core_all_arrays(model), params = (size_t)core_all_params(model);
    core_model *copy = with_room(model, arrays, params, (size_t)model->table_count);
    if (!copy) return NULL;
    if (!copy->owner) copy->owner = (core_model *)model;
    copy->owner->variants++;
    memcpy(copy->arrays, model->arrays, arrays * sizeof *copy->arrays);
    memcpy(copy->params, model->params, params * sizeof *copy->params);
    if (copy->table_values) copy->table_values->extra_refs++;
    bool ok = true;
    for (int i = 0; i < model->table_count; i++) {
        copy->tables[i] = model->tables[i];
        ok &= take_over(&copy->tables[i].file);
    }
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

void core_model_set_table_values(core_model *model, core_table_values *values)
{
    if (model->table_values && !model->table_values->extra_refs--) free(model->table_values);
    model->table_values = values;
}

int64_t core_probe_start(const core_model *model, int probe)
{
    int64_t start = 0;
    for (int i = 0; i < probe; i++)
        start += core_table_shape(model, model->probes[i].points, CORE_TABLE_ROWS);
    return start;
}

void core_model_free(core_model *model)
{
    for (core_model *owner; model && !model->variants--; model = owner) {
        for (int i = 0; i < model->array_count; i++) {
            free(model->arrays[i].file);
            free(model->arrays[i].file_place);
        }
        for (int i = 0; i < model->table_count; i++) free(model->tables[i].file);
        core_model_set_table_values(model, NULL);
        owner = model->owner;
        if (!owner) {
            core_code_free(&model->code);
            if (model->stages) core_code_free(&model->stages->code);
            free(model->stages);
            for (int i = 0; i < model->pass_count; i++) {
                free(model->passes[i].stores);
                free(model->passes[i].message);
            }
            free(model->passes);
            free(model->table_formulas);
            free(model->probes);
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

const core_param *core_scalar_named(const core_model *model, const char *name)
{
    for (const core_param *param = model->params; param < model->params + model->param_count;
         param++)
        if (param->is_scalar && strcmp(param->name, name) == 0) return param;
    return NULL;
}

bool core_have_same_types(const core_model *a, const core_model *b)
{
    for (int i = 0; i < a->field_count; i++) {
        const int other = core_field_named(b, a->arrays[i].name);
        if (other != CORE_NONE && core_array_type(a, i) != core_array_type(b, other)) return false;
    }
    return a->type == b->type;
}

size_t core_field_bytes(const core_model *model, int count)
{
    size_t bytes = 0;
    for (int i = 0; i < count; i++) bytes += core_array_bytes(model, i);
    return bytes;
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
