/* A .npy array, as a pattern and as a field of each type. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/fields.h"
#include "formats/formats.h"
#include "fuzz.h"

/* Where the value that has this place in C order is in the file. */
static int64_t place_in_file(const npy_header *header, int64_t place)
{
    if (!header->fortran_order) return place;
    int64_t turned = 0;
    for (int i = header->axes; i--; place /= header->shape[i])
        turned = turned * header->shape[i] + place % header->shape[i];
    return turned;
}

static void check_field(formats_array_file file, core_type type, int64_t count)
{
    core_array_spec array = {.axis = CORE_NONE};
    const core_model model = {.size = {count, 1, 1}, .type = type, .arrays = &array};
    file.model = &model;
    const unsigned char *items = file.in.at;
    void *values = malloc((size_t)count * core_type_size(type) + 1);
    gridstep_error err = {0};
    const bool ok = values && formats_read_array(&file, (base_logger){0}, values, &err);
    for (int64_t i = 0; ok && i < count; i++) {
        const size_t at = (size_t)place_in_file(&file.header, i) * file.header.item_size;
        const long double value = npy_value(&file.header, items + at);
        const double expected = type == CORE_FLOAT32 ? (float)value : (double)value;
        const double got = core_value_at(type, values, i);
        REQUIRE(got == expected || (isnan(got) && isnan(expected)));
    }
    gridstep_error_clear(&err);
    free(values);
}

static void check_fields(const uint8_t *data, size_t size)
{
    static const core_type types[] = {CORE_UINT8, CORE_INT32, CORE_FLOAT32, CORE_FLOAT64};
    const size_t start = strlen(FORMATS_NPY_MAGIC);
    char *bytes = malloc(start + size);
    REQUIRE(bytes);
    memcpy(mempcpy(bytes, FORMATS_NPY_MAGIC, start), data, size);
    formats_array_file file = {base_input_of_memory("f", bytes, start + size)};
    gridstep_error err = {0};
    if (npy_read_header(&file.in, &file.header, &err)) {
        const uint64_t count = npy_data_bytes(&file.header) / file.header.item_size;
        for (size_t i = 0; count <= size && i < BASE_COUNT(types); i++)
            check_field(file, types[i], (int64_t)count);
    }
    gridstep_error_clear(&err);
    free(bytes);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    fuzz_pattern(FORMATS_NPY_MAGIC, data, size);
    check_fields(data, size);
}
