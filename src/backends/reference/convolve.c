#include "backends/reference/convolve.h"

#include <math.h>
#include <stdlib.h>

#include "backends/reference/arrays.h"
#include "backends/reference/fft.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "core/state.h"

/* A tile, with the twiddle factors after it. */
static bool make_tile(const core_convolution *shape, reference_complex **tile, gridstep_error *err)
{
    const size_t count = (size_t)(shape->points + shape->twiddles);
    *tile = base_memory_fits((double)count * sizeof **tile) ? calloc(count, sizeof **tile) : NULL;
    return *tile || base_out_of_memory(err);
}

static int64_t tile_index(const core_convolution *shape, const int64_t place[CORE_MAX_AXES])
{
    return ((place[2] << shape->bits[1]) + place[1]) * (INT64_C(1) << shape->bits[0]) + place[0];
}

/* Where the nth weight is, counted from the first. */
static void place_of_weight(const core_convolution *shape, int64_t n, int64_t place[CORE_MAX_AXES])
{
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        place[axis] = n % (2 * shape->radius[axis] + 1);
        n /= 2 * shape->radius[axis] + 1;
    }
}

/* Among the coefficients, of a point's real part. */
static int64_t spectrum_index(const core_convolution *shape, int64_t point)
{
    return 2 * shape->twiddles +
           point % CORE_SPECTRUM_COLUMNS * (shape->points / CORE_SPECTRUM_COLUMNS) +
           point / CORE_SPECTRUM_COLUMNS;
}

/* ---- Coefficients ---- */

static void put(const core_model *model, void *values, int64_t at, double value)
{
    const double rounded =
        reference_round((reference_rounding){model->type, model->flushes}, value);
    reference_store(model->type, values, at, 1, &(core_bits){core_bits_of(model->type, rounded)});
}

/* The weights end at the tile's first point, so that the valid results start there. */
static bool prepare_spectrum(const core_model *model, const core_convolution *shape, double divisor,
                             void *values, gridstep_error *err)
{
    reference_complex *tile;
    if (!make_tile(shape, &tile, err)) return false;
    reference_complex *twiddles = tile + shape->points;
    for (int64_t i = 0; i < shape->twiddles; i++) {
        twiddles[i] = reference_twiddle(i);
        put(model, values, shape->weights + i, twiddles[i].real);
        put(model, values, shape->weights + shape->twiddles + i, twiddles[i].imaginary);
    }
    for (int64_t n = 0, place[CORE_MAX_AXES]; n < shape->weights; n++) {
        place_of_weight(shape, n, place);
        for (int axis = 0; axis < CORE_MAX_AXES; axis++)
            place[axis] =
                (place[axis] - INT64_C(2) * shape->radius[axis]) & ((1 << shape->bits[axis]) - 1);
        tile[tile_index(shape, place)].real = core_value_at(model->type, values, n) / divisor;
    }
    reference_fft((reference_rounding){CORE_FLOAT64}, shape, twiddles, false, tile);
    for (int64_t i = 0; i < shape->points; i++) {
        const int64_t at = shape->weights + spectrum_index(shape, i);
        put(model, values, at, tile[i].real / (double)shape->points);
        put(model, values, at + shape->points, tile[i].imaginary / (double)shape->points);
    }
    free(tile);
    return true;
}

/* With Neumaier's compensation, so that many weights add up as accurately as a few. */
static double sum_of(core_type type, const void *values, int64_t count)
{
    double sum = 0, lost = 0;
    for (int64_t i = 0; i < count; i++) {
        const double value = core_value_at(type, values, i), next = sum + value;
        lost += fabs(sum) < fabs(value) ? value - next + sum : sum - next + value;
        sum = next;
    }
    return sum + lost;
}

bool reference_prepare_weights(const core_model *model, int weights, void *values,
                               gridstep_error *err)
{
    const core_table *table = &model->tables[weights];
    const core_convolution shape = core_convolution_of(model, weights);
    const double divisor = table->normalizes ? sum_of(model->type, values, shape.weights) : 1;
    if (divisor == 0 || !isfinite(divisor))
        return base_invalid(err, "%s: the weights '%s' cannot be normalized, since their sum is %s",
                            table->file ? table->file : model->name, table->name,
                            divisor == 0 ? "0" : "too large");
    if (shape.uses_fft) return prepare_spectrum(model, &shape, divisor, values, err);
    for (int64_t n = 0; n < shape.weights; n++)
        put(model, values, 2 * shape.weights - 1 - n,
            core_value_at(model->type, values, n) / divisor);
    return true;
}

/* ---- A pass ---- */

typedef struct {
    const reference_state *state;
    const core_model *model;
    const core_pass *pass;
    core_convolution shape;
    reference_rounding rounding;
    reference_evaluator outside;
    reference_complex *tile;
} convolver;

static double coefficient(const convolver *c, int64_t index)
{
    return core_value_at(c->model->type, core_table_data(c->model, c->pass->weights),
                         c->shape.weights + index);
}

/* Reads a run of the source, in which the pass's own value stands for what is past a fixed side. */
static void read_source(convolver *c, const int64_t start[CORE_MAX_AXES], int count, core_bits *out)
{
    const core_model *model = c->model;
    const core_array_spec *source = &model->arrays[c->pass->source];
    reference_read(model, c->pass->source, c->state->arrays[c->pass->source], start, count, out);
    int64_t cell[] = {start[0], start[1], start[2]};
    bool negates = false, is_evaluated = false;
    const bool is_outside =
        reference_resolve(source->edges[2], model->size[2], &cell[2], &negates) ||
        reference_resolve(source->edges[1], model->size[1], &cell[1], &negates);
    for (int i = 0; i < count; i++) {
        int64_t x = cell[0] + i;
        if (!is_outside && !reference_resolve(source->edges[0], model->size[0], &x, &(bool){0}))
            continue;
        if (!is_evaluated) reference_evaluate(&c->outside, c->state, cell, count);
        is_evaluated = true;
        out[i] = c->outside.values[c->pass->stores->value][i] ^
                 (negates ? core_bits_of(model->type, -0.0) : 0);
    }
}

static double *part_of(reference_complex *point, int part)
{
    return part ? &point->imaginary : &point->real;
}

/* `corner` is the first cell that gets a result. */
static void load_tile(convolver *c, const int64_t corner[CORE_MAX_AXES], int part)
{
    const int count = BASE_MIN(1 << c->shape.bits[0], REFERENCE_LONGEST_RUN);
    for (int64_t first = 0; first < c->shape.points; first += count) {
        int64_t start[CORE_MAX_AXES], rest = first;
        for (int axis = 0; axis < CORE_MAX_AXES; rest >>= c->shape.bits[axis++])
            start[axis] = corner[axis] - c->shape.radius[axis] + rest % (1 << c->shape.bits[axis]);
        core_bits values[REFERENCE_LONGEST_RUN];
        read_source(c, start, count, values);
        for (int i = 0; i < count; i++)
            *part_of(&c->tile[first + i], part) =
                reference_round(c->rounding, core_value_of(c->model->type, values[i]));
    }
}

static void multiply_spectra(const convolver *c)
{
    const core_convolution *shape = &c->shape;
    const reference_complex *twiddles = c->tile + shape->points;
    reference_fft(c->rounding, shape, twiddles, false, c->tile);
    for (int64_t i = 0; i < shape->points; i++) {
        const int64_t at = spectrum_index(shape, i);
        const reference_complex factor = {coefficient(c, at), coefficient(c, at + shape->points)};
        c->tile[i] = reference_product(c->rounding, c->tile[i], factor);
    }
    reference_fft(c->rounding, shape, twiddles, true, c->tile);
}

static double direct_sum(const convolver *c, const reference_complex *first)
{
    const int *radius = c->shape.radius;
    double sum = 0;
    int64_t n = 0, place[CORE_MAX_AXES];
    for (place[2] = 0; place[2] <= INT64_C(2) * radius[2]; place[2]++)
        for (place[1] = 0; place[1] <= INT64_C(2) * radius[1]; place[1]++)
            for (place[0] = 0; place[0] <= INT64_C(2) * radius[0]; place[0]++)
                sum = reference_fma(c->rounding, coefficient(c, n++),
                                    first[tile_index(&c->shape, place)].real, sum);
    return sum;
}

static void store_tile(const convolver *c, const int64_t corner[CORE_MAX_AXES], int part)
{
    const core_model *model = c->model;
    for (int64_t i = 0; i < c->shape.points; i++) {
        int64_t cell[CORE_MAX_AXES], rest = i;
        bool is_wanted = true;
        for (int axis = 0; axis < CORE_MAX_AXES; rest >>= c->shape.bits[axis++]) {
            const int64_t place = rest & ((1 << c->shape.bits[axis]) - 1);
            cell[axis] = corner[axis] + place;
            is_wanted &=
                place < c->shape.valid[axis] && cell[axis] >= 0 && cell[axis] < model->size[axis];
        }
        if (is_wanted)
            put(model, c->state->arrays[c->pass->stores->index], core_index_of(model->size, cell),
                c->shape.uses_fft ? *part_of(&c->tile[i], part) : direct_sum(c, &c->tile[i]));
    }
}

static void convolve_block(convolver *c, const int64_t corner[CORE_MAX_AXES])
{
    const int64_t second[] = {corner[0] + c->shape.valid[0], corner[1], corner[2]};
    load_tile(c, corner, 0);
    if (c->shape.uses_fft) {
        load_tile(c, second, 1);
        multiply_spectra(c);
        store_tile(c, second, 1);
    }
    store_tile(c, corner, 0);
}

static void convolve_grid(convolver *c)
{
    const core_convolution *shape = &c->shape;
    for (int64_t i = 0; i < shape->twiddles; i++)
        c->tile[shape->points + i] =
            (reference_complex){coefficient(c, i), coefficient(c, shape->twiddles + i)};
    int64_t start[CORE_MAX_AXES], at[CORE_MAX_AXES];
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        start[axis] = core_convolution_start(c->model, shape, axis);
    for (at[2] = start[2]; at[2] < c->model->size[2]; at[2] += shape->block[2])
        for (at[1] = start[1]; at[1] < c->model->size[1]; at[1] += shape->block[1])
            for (at[0] = start[0]; at[0] < c->model->size[0]; at[0] += shape->block[0])
                convolve_block(c, at);
}

bool reference_convolve(const reference_state *state, const core_pass *pass, gridstep_error *err)
{
    const core_model *model = state->model;
    convolver c = {state,
                   model,
                   pass,
                   core_convolution_of(model, pass->weights),
                   {model->type, model->flushes}};
    const bool ok =
        make_tile(&c.shape, &c.tile, err) &&
        reference_evaluator_make(&c.outside, &model->code, &pass->stores->value, 1, err);
    if (ok) convolve_grid(&c);
    reference_evaluator_free(&c.outside);
    free(c.tile);
    return ok;
}
