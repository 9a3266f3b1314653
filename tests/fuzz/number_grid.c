/* A grid of numbers in text, as a pattern and as a field of one, two and three axes. */
#include <stdlib.h>

#include "formats/fields.h"
#include "fuzz.h"

enum { SIDE = 3, MAX_VALUES = SIDE * SIDE * SIDE };

static void check_field(const uint8_t *data, size_t size, int axes)
{
    core_array_spec array = {.axis = CORE_NONE};
    const core_model model = {.axes = axes,
                              .size = {SIDE, axes > 1 ? SIDE : 1, axes > 2 ? SIDE : 1},
                              .type = CORE_FLOAT64,
                              .arrays = &array};
    const npy_header wanted = {.axes = axes,
                               .shape = {SIDE, axes > 1 ? SIDE : 0, axes > 2 ? SIDE : 0}};
    formats_array_file file = {.in = base_input_of_memory("f", data, size), .model = &model};
    gridstep_error err = {0};
    const bool ok = formats_open_text_array(&file, &wanted, &err);
    REQUIRE(ok || base_starts_with(err.message, "f:"));
    if (ok &&
        npy_data_bytes(&file.header) == sizeof(double) * (uint64_t)core_array_cells(&model, 0)) {
        double values[MAX_VALUES];
        REQUIRE(formats_read_array(&file, (base_logger){0}, values, &err));
        REQUIRE(base_input_peek(&file.in) == BASE_INPUT_END);
    }
    base_input_close(&file.in);
    gridstep_error_clear(&err);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    fuzz_pattern("", data, size);
    for (int axes = 1; axes <= CORE_MAX_AXES; axes++) check_field(data, size, axes);
}
