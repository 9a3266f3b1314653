#include "backends/reference/arrays.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"

void reference_load(core_type type, const void *values, int64_t first, int count, core_bits *out)
{
    const size_t size = core_type_size(type);
    if (size == 1)
        for (int i = 0; i < count; i++) out[i] = ((const uint8_t *)values)[first + i];
    else if (size == 2)
        for (int i = 0; i < count; i++) out[i] = ((const uint16_t *)values)[first + i];
    else if (size == 4)
        for (int i = 0; i < count; i++) out[i] = ((const uint32_t *)values)[first + i];
    else
        memcpy(out, (const uint64_t *)values + first, (size_t)count * size);
}

void reference_store(core_type type, void *values, int64_t first, int count, const core_bits *in)
{
    const size_t size = core_type_size(type);
    if (size == 1)
        for (int i = 0; i < count; i++) ((uint8_t *)values)[first + i] = (uint8_t)in[i];
    else if (size == 2)
        for (int i = 0; i < count; i++) ((uint16_t *)values)[first + i] = (uint16_t)in[i];
    else if (size == 4)
        for (int i = 0; i < count; i++) ((uint32_t *)values)[first + i] = (uint32_t)in[i];
    else
        memcpy((uint64_t *)values + first, in, (size_t)count * size);
}

static void load_numbers(const core_model *model, int array, const void *values, int64_t first,
                         int count, core_bits *out)
{
    const core_type own = model->arrays[array].own_type;
    reference_load(core_array_type(model, array), values, first, count, out);
    for (int i = 0; own && i < count; i++)
        out[i] = core_convert(own, core_compute_type(model), out[i]);
}

bool reference_write(const core_model *model, int array, void *values, int64_t first, int count,
                     const core_bits *in)
{
    const core_type type = core_array_type(model, array);
    if (!model->arrays[array].own_type) {
        reference_store(type, values, first, count, in);
        return reference_count_finite(type, in, count) == count;
    }
    bool is_finite = true;
    for (int i = 0; i < count; i++) {
        const core_bits bits = core_convert(core_compute_type(model), type, in[i]);
        reference_store(type, values, first + i, 1, &bits);
        is_finite &= reference_count_finite(type, &bits, 1);
    }
    return is_finite;
}

int reference_count_finite(core_type type, const core_bits *values, int count)
{
    if (!core_is_real(type)) return count;
    const core_bits exponent = core_bits_of(type, INFINITY);
    int i = 0;
    while (i < count && (values[i] & exponent) != exponent) i++;
    return i;
}

static int64_t wrapped(int64_t at, int64_t size)
{
    return size < 2 ? 0 : (at % size + size) % size;
}

static int64_t reflected(int64_t at, int64_t size)
{
    const int64_t period = 2 * (size - 1), phase = wrapped(at, period);
    return phase < size ? phase : period - phase;
}

const core_edge *reference_resolve(const core_edge edges[2], int64_t size, int64_t *at,
                                   bool *negates)
{
    if (*at >= 0 && *at < size) return NULL;
    const core_edge *edge = &edges[*at >= size];
    switch (edge->kind) {
    case CORE_EDGE_FIXED: return edge;
    case CORE_EDGE_PERIODIC: *at = wrapped(*at, size); break;
    case CORE_EDGE_NEAREST: *at = BASE_CLAMP(*at, 0, size - 1); break;
    case CORE_EDGE_REFLECT: *at = reflected(*at, size); break;
    default:
        *at = wrapped(*at, 2 * size);
        if (*at < size) break;
        *at = 2 * size - 1 - *at;
        *negates ^= edge->kind == CORE_EDGE_ANTISYMMETRIC;
    }
    return NULL;
}

static void fill(core_bits *out, int count, core_bits bits)
{
    for (int i = 0; i < count; i++) out[i] = bits;
}

static void negate(core_type type, core_bits *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] =
            core_is_real(type) ? values[i] ^ core_bits_of(type, -0.0) : (uint32_t)(0 - values[i]);
}

/* Leaves the change of sign that y and z ask for to the caller. */
static void read_run(const core_model *model, int array, const void *values,
                     const int64_t start[CORE_MAX_AXES], int count, core_bits *out, bool *negates)
{
    const core_array_spec *spec = &model->arrays[array];
    int64_t row = 0;
    for (int axis = CORE_MAX_AXES - 1; axis > 0; axis--) {
        if (spec->axis != CORE_NONE && spec->axis != axis) continue;
        int64_t at = start[axis];
        const core_edge *fixed =
            reference_resolve(spec->edges[axis], model->size[axis], &at, negates);
        if (fixed) {
            fill(out, count, fixed->outside);
            return;
        }
        row = row * model->size[axis] + at;
    }
    if (spec->axis > 0) {
        load_numbers(model, array, values, row, 1, out);
        fill(out, count, out[0]);
        return;
    }

    const int64_t width = model->size[0];
    for (int i = 0; i < count;) {
        int64_t x = start[0] + i;
        const int length = x >= 0 && x < width ? (int)BASE_MIN(count - i, width - x) : 1;
        bool negates_cell = false;
        const core_edge *fixed = reference_resolve(spec->edges[0], width, &x, &negates_cell);
        if (fixed)
            out[i] = fixed->outside;
        else
            load_numbers(model, array, values, row * width + x, length, &out[i]);
        if (negates_cell) negate(model->type, &out[i], 1);
        i += length;
    }
}

void reference_read(const core_model *model, int array, const void *values,
                    const int64_t start[CORE_MAX_AXES], int count, core_bits *out)
{
    bool negates = false;
    read_run(model, array, values, start, count, out, &negates);
    if (negates) negate(model->type, out, count);
}
