/* Compares the fields of two simulations. */
#include <stdlib.h>
#include <string.h>

#include "sim/model_sim.h"

enum { COMPARED_AT_ONCE = 1 << 20 };

/* A stretch of one field in each of two simulations. */
typedef struct {
    const core_model *model;
    int field;
    int64_t first, count;
    char *values[2];
} stretch;

static void describe(const stretch *s, int64_t index, gridstep_difference *difference)
{
    const core_model *model = s->model;
    const int64_t cell = s->first + index;
    difference->x = cell % model->size[0];
    difference->y = cell / model->size[0] % model->size[1];
    difference->z = cell / model->size[0] / model->size[1];
    snprintf(difference->place, sizeof difference->place, "%s of field '%s'",
             sim_cell_text(model, cell).text, model->arrays[s->field].name);
    for (int i = 0; i < 2; i++)
        snprintf(difference->values[i], sizeof difference->values[i], "%.*g",
                 model->type == CORE_FLOAT32 ? 9 : 17,
                 formats_value_at(model->type, s->values[i], index));
}

static void compare_stretch(const stretch *s, gridstep_difference *difference)
{
    const size_t size = core_type_size(s->model->type), bytes = (size_t)s->count * size;
    if (memcmp(s->values[0], s->values[1], bytes) == 0) return;
    for (size_t at = 0; at < bytes; at += size)
        if (memcmp(s->values[0] + at, s->values[1] + at, size) != 0 && !difference->cells++)
            describe(s, (int64_t)(at / size), difference);
}

bool sim_model_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                       gridstep_error *err)
{
    const core_model *model = sim_as_model(a)->model, *other = sim_as_model(b)->model;
    if (model->type != other->type || model->field_count != other->field_count ||
        memcmp(model->size, other->size, sizeof model->size) != 0)
        return base_invalid(err, "cannot compare models that differ in size, type or fields");
    backend_fields *sides[2] = {sim_as_model(a)->fields, sim_as_model(b)->fields};
    const int64_t cells = core_array_cells(model, 0);
    const size_t bytes = (size_t)BASE_MIN(cells, COMPARED_AT_ONCE) * core_type_size(model->type);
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
