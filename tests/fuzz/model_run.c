/* A model that is also started and stepped, on the reference, which reaches its tables, points,
 * weights and passes. After a line of ~ may come a file for the one of those that is named `data`.
 */
#include <string.h>

#include "compiler/language/language.h"
#include "fuzz.h"

enum { SIDE = 6, MAX_PASSES = 16 };

/* 0 if it is refused, or would read other files or take long. */
static int axes_of(const char *text, size_t size)
{
    base_input in = base_input_of_memory("m.yaml", text, size);
    gridstep_error err = {0};
    core_model *model;
    bool ok = language_read(&in, "", &(language_overrides){0}, &model, &err) &&
              model->pass_count <= MAX_PASSES;
    for (int i = 0; ok && i < model->array_count; i++) ok = !model->arrays[i].file;
    for (int i = 0; ok && i < model->table_count; i++) ok = !model->tables[i].file;
    const int axes = ok ? model->axes : 0;
    core_model_free(model);
    gridstep_error_clear(&err);
    return axes;
}

static bool stop_at_once(void *user, uint64_t done)
{
    (void)user;
    (void)done;
    return false;
}

void fuzz_one(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data, *end = fuzz_end_of_part(text, text + size);
    const size_t length = (size_t)(end - text), skipped = length + strlen(FUZZ_DIVIDER);
    const int axes = axes_of(text, length);
    if (!axes) return;
    if (length < size) fuzz_write_file("f", data + skipped, size - skipped);
    gridstep_error err = {0};
    gridstep_sim *sim;
    const gridstep_sim_params *params =
        GRIDSTEP_SIM_PARAMS(.data = text, .data_size = length, .size = {SIDE}, .trace = 1,
                            .device = "reference",
                            .init = (const char *[]){length < size ? "data=f" : NULL, NULL});
    if (gridstep_sim_create(params, &sim, &err) ||
        gridstep_sim_step(sim, 1, stop_at_once, NULL, &err))
        REQUIRE(err.message && err.status != GRIDSTEP_DEVICE);
    gridstep_sim_destroy(sim);
    gridstep_error_clear(&err);
}
