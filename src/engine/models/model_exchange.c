/* Moving a model's fields: to and from a caller's array, and past another simulation's. */
#include <stdlib.h>
#include <string.h>

#include "engine/models/model_sim.h"

static bool find_whole_field(gridstep_sim *sim, const char *name, size_t bytes, int *field,
                             gridstep_error *err)
{
    if (!engine_sim_has_fields(sim, err)) return false;
    const model_stencil *model = engine_as_model(sim)->model;
    if (!engine_find_field(model, name, field, err)) return false;
    const size_t needed = engine_array_bytes(model, *field);
    return bytes == needed || base_invalid(err, "field '%s' is %zu bytes of %s, but the array %zu",
                                           name, needed, model_type_name(model->type), bytes);
}

static bool get_field(engine_model_sim *sim, int field, void *values, gridstep_error *err)
{
    const int64_t cells = model_array_cells(sim->model, field);
    return sim->fields->methods->read(sim->fields, field, 0, cells, values, err);
}

gridstep_status gridstep_sim_get_field(gridstep_sim *sim, const char *name, void *values,
                                       size_t bytes, gridstep_error *err)
{
    gridstep_error inner = {0};
    int field;
    const bool ok = find_whole_field(sim, name, bytes, &field, &inner) &&
                    get_field(engine_as_model(sim), field, values, &inner);
    return base_outcome(ok, &inner, err);
}

static bool set_field(engine_model_sim *sim, int field, const void *values, gridstep_error *err)
{
    sim->has_changed = true;
    sim->base.lost = !engine_fields_write_all(sim->fields, sim->model, field, values, err);
    return !sim->base.lost && engine_model_inspect(sim, err);
}

gridstep_status gridstep_sim_set_field(gridstep_sim *sim, const char *name, const void *values,
                                       size_t bytes, gridstep_error *err)
{
    gridstep_error inner = {0};
    int field;
    const bool ok = find_whole_field(sim, name, bytes, &field, &inner) &&
                    set_field(engine_as_model(sim), field, values, &inner);
    return base_outcome(ok, &inner, err);
}

enum { COMPARED_AT_ONCE = 1 << 20 };

/* A stretch of one field in each of two simulations. */
typedef struct {
    const model_stencil *model;
    int field;
    int64_t first, count;
    char *values[2];
} stretch;

static void describe(const stretch *s, int64_t index, gridstep_difference *difference)
{
    const model_stencil *model = s->model;
    const int64_t cell = s->first + index;
    difference->x = cell % model->size[0];
    difference->y = cell / model->size[0] % model->size[1];
    difference->z = cell / model->size[0] / model->size[1];
    snprintf(difference->place, sizeof difference->place, "%s of field '%s'",
             engine_cell_text(model, cell).text, model->arrays[s->field].name);
    for (int i = 0; i < 2; i++)
        snprintf(difference->values[i], sizeof difference->values[i], "%.*g",
                 model->type == MODEL_FLOAT32 ? 9 : 17,
                 formats_value_at(model->type, s->values[i], index));
}

static void compare_stretch(const stretch *s, gridstep_difference *difference)
{
    const size_t size = model_type_size(s->model->type), bytes = (size_t)s->count * size;
    if (memcmp(s->values[0], s->values[1], bytes) == 0) return;
    for (size_t at = 0; at < bytes; at += size)
        if (memcmp(s->values[0] + at, s->values[1] + at, size) != 0 && !difference->cells++)
            describe(s, (int64_t)(at / size), difference);
}

bool engine_model_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                          gridstep_error *err)
{
    const model_stencil *model = engine_as_model(a)->model, *other = engine_as_model(b)->model;
    if (model->type != other->type || model->field_count != other->field_count ||
        memcmp(model->size, other->size, sizeof model->size) != 0)
        return base_invalid(err, "cannot compare models that differ in size, type or fields");
    engine_fields *sides[2] = {engine_as_model(a)->fields, engine_as_model(b)->fields};
    const int64_t cells = model_array_cells(model, 0);
    const size_t bytes = (size_t)BASE_MIN(cells, COMPARED_AT_ONCE) * model_type_size(model->type);
    stretch s = {model, .values = {malloc(bytes), malloc(bytes)}};
    bool ok = (s.values[0] && s.values[1]) || base_out_of_memory(err);
    for (; ok && s.field < model->field_count; s.field++) {
        for (s.first = 0; ok && s.first < cells; s.first += s.count) {
            s.count = BASE_MIN(cells - s.first, COMPARED_AT_ONCE);
            for (int i = 0; ok && i < 2; i++)
                ok = sides[i]->methods->read(sides[i], s.field, s.first, s.count, s.values[i], err);
            if (ok) compare_stretch(&s, difference);
        }
    }
    free(s.values[0]);
    free(s.values[1]);
    return ok;
}
