#include "compiler/language/overrides.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "compiler/language/boundary.h"
#include "compiler/language/names.h"
#include "compiler/language/number.h"

bool language_is_too_large(const core_model *model)
{
    const uint64_t plane = (uint64_t)(model->size[0] * model->size[1]);
    return base_saturating_mul(plane, (uint64_t)model->size[2]) > CORE_MAX_CELLS;
}

bool language_override_size(core_model *model, const uint64_t size[CORE_MAX_AXES],
                            gridstep_error *err)
{
    int given = 0;
    while (given < CORE_MAX_AXES && size[given]) given++;
    if (!given) return true;
    if (!model->axes) model->axes = given;
    if (given != 1 && given != model->axes)
        return base_invalid(err, "params->size: the model has %d %s, not %d", model->axes,
                            model->axes == 1 ? "axis" : "axes", given);
    for (int axis = 0; axis < model->axes; axis++) {
        const uint64_t side = size[given == 1 ? 0 : axis];
        if (side > CORE_MAX_SIDE)
            return base_invalid(err, "params->size: a model's side can be at most %" PRId64,
                                CORE_MAX_SIDE);
        model->size[axis] = (int64_t)side;
    }
    return !language_is_too_large(model) || base_invalid(err, "params->size: " LANGUAGE_TOO_LARGE);
}

bool language_override_boundary(const core_model *model, const char *text,
                                core_edge edges[CORE_MAX_AXES][2], gridstep_error *err)
{
    const language_source source = {"params->boundary", .err = err};
    const language_item item = {LANGUAGE_SCALAR, .text = text};
    return !text || language_read_boundary(&source, model, &item, false, edges);
}

static bool split(const language_source *source, const char *text, const char *form,
                  language_word *name, const char **value)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || !equals[1])
        return language_fail(source, 0, "expected %s, not '%s'", form, base_printable(text).text);
    *name = language_trim((language_word){text, (size_t)(equals - text)});
    *value = equals + 1;
    return true;
}

/* Such as "; the model has a, b, c". */
static base_str list_params(const core_model *model)
{
    base_str list = base_strf("; the model has %s", model->param_count ? "" : "none");
    for (int i = 0; i < model->param_count; i++) {
        const char *name = model->params[i].name;
        if (strlen(list.text) + strlen(name) + sizeof ", , ..." > sizeof list.text)
            return base_strf("%s, ...", list.text);
        list = base_strf("%s%s%s", list.text, i ? ", " : "", name);
    }
    return list;
}

static bool set_param(core_model *model, const char *text, gridstep_error *err)
{
    const language_source source = {"params->set", .err = err};
    language_word name;
    const char *value;
    if (!split(&source, text, "NAME=VALUE", &name, &value)) return false;
    const int found = language_find_param(model, name);
    if (found == CORE_NONE) {
        language_suggestion suggestion = {name};
        language_consider_params(&suggestion, model);
        return language_fail(&source, 0, "unknown parameter '%s'%s", language_printable(name).text,
                             language_hint(&suggestion, list_params(model).text).text);
    }
    core_param *param = &model->params[found];
    param->is_derived = false;
    return language_read_value(&source, 0, language_trim(language_word_of(value)),
                               base_strf("'%s'", param->name).text, param->type, &param->bits);
}

static bool set_file(core_model *model, const char *text, gridstep_error *err)
{
    const language_source source = {"params->init", .err = err};
    language_word name;
    const char *path;
    if (!split(&source, text, "NAME=FILE", &name, &path)) return false;
    const int found = language_find_array(model, name), table = language_find_table(model, name);
    if (table != CORE_NONE) {
        free(model->tables[table].file);
        model->tables[table].file = strdup(path);
        return model->tables[table].file || base_out_of_memory(err);
    }
    if (found == CORE_NONE) {
        language_suggestion suggestion = {name};
        language_consider_arrays(&suggestion, model, model->array_count);
        for (int i = 0; i < model->table_count; i++)
            language_consider(&suggestion, language_word_of(model->tables[i].name));
        const base_str first = base_strf("; the first is '%s'", model->arrays[0].name);
        return language_fail(&source, 0, "unknown field or constant '%s'%s",
                             language_printable(name).text,
                             language_hint(&suggestion, first.text).text);
    }
    free(model->arrays[found].file);
    free(model->arrays[found].file_place);
    model->arrays[found].file_place = NULL;
    model->arrays[found].origin = CORE_GIVEN;
    model->arrays[found].file = strdup(path);
    return model->arrays[found].file || base_out_of_memory(err);
}

bool language_override_values(core_model *model, const language_overrides *overrides,
                              gridstep_error *err)
{
    for (const char *const *text = overrides->set; text && *text; text++)
        if (!set_param(model, *text, err)) return false;
    for (const char *const *text = overrides->init; text && *text; text++)
        if (!set_file(model, *text, err)) return false;
    return true;
}

bool language_vary(const core_model *model, const language_overrides *overrides, core_model **out,
                   gridstep_error *err)
{
    *out = core_model_variant(model);
    if (!*out) return base_out_of_memory(err);
    return language_override_size(*out, overrides->size, err) &&
           language_override_values(*out, overrides, err);
}
