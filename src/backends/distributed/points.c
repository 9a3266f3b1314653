#include "backends/distributed/points.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

static int64_t count_of(const core_model *model, int points)
{
    return core_table_shape(model, points, CORE_TABLE_ROWS);
}

static double coordinate_of(const core_model *model, int points, int64_t point, int axis)
{
    return core_value_at(model->type, core_table_data(model, points), point * model->axes + axis);
}

/* How deep in a rank's halo a row is; 0 for one of its own. */
static int64_t depth_of(const slab_partition *partition, slab_span own, int64_t row)
{
    const int64_t depth = BASE_MAX(BASE_MAX(own.first - row, row + 1 - own.end), 0);
    const int64_t round_the_end = partition->rows - slab_length(own) + 1 - depth;
    return partition->wraps ? BASE_MIN(depth, round_the_end) : depth;
}

/* Marks a rank's points, unless `chosen` is NULL, and returns the halo that they need. It goes from
 * the last point back, since a chain's halo decides which of the earlier ones matter. */
static int64_t choose(const core_model *model, const core_pass *pass, slab_pass_reach reach,
                      const slab_partition *partition, int rank, bool *chosen)
{
    const slab_span own = slab_interior(partition, rank);
    int64_t halo = 0;
    for (int64_t i = count_of(model, pass->points); i--;) {
        const double row = coordinate_of(model, pass->points, i, model->axes - 1);
        const int64_t low = depth_of(partition, own, (int64_t)row),
                      high = depth_of(partition, own, (int64_t)ceil(row));
        const int64_t depth = pass->kind == CORE_PASS_SAMPLE ? low : BASE_MIN(low, high);
        if (depth > (reach.is_chained ? halo : 0)) continue;
        halo = BASE_MAX(halo, BASE_MAX(low, high) + reach.rows);
        if (chosen) chosen[i] = true;
    }
    return halo;
}

int64_t slab_points_halo(const core_model *model, const core_pass *pass, slab_pass_reach reach,
                         const slab_partition *partition, int rank)
{
    return choose(model, pass, reach, partition, rank, NULL);
}

/* ---- A rank's own tables ---- */

/* Adds a table of `count` points, with room for their numbers. CORE_NONE if memory ran out. */
static int add_table(core_model *model, int64_t count)
{
    const int64_t start = model->table_values->count, end = start + count * (model->axes + 1);
    core_table_values *values =
        realloc(model->table_values, sizeof *values + (size_t)end * core_type_size(model->type));
    if (!values) return CORE_NONE;
    values->count = end;
    model->table_values = values;
    model->tables[model->table_count] =
        (core_table){.is_points = true, .params = core_all_params(model)};
    const int64_t shape[CORE_TABLE_PARAMS] = {
        [CORE_TABLE_START] = start, [CORE_TABLE_ROWS] = count, [CORE_TABLE_COLUMNS] = model->axes};
    for (int i = 0; i < CORE_TABLE_PARAMS; i++, model->hidden_params++)
        model->params[core_all_params(model)] =
            (core_param){.type = CORE_INT64, .bits = (core_bits)shape[i], .formula = CORE_NONE};
    return model->table_count++;
}

/* Returns whether the model's type holds the value exactly. */
static bool set_value(core_model *model, int table, int64_t index, double value)
{
    const size_t size = core_type_size(model->type);
    const core_bits bits = core_bits_of(model->type, value);
    memcpy((char *)core_table_data(model, table) + (size_t)index * size, &bits, size);
    return core_value_of(model->type, bits) == value;
}

static bool keep_chosen(core_model *model, core_pass *pass, const bool *chosen,
                        const slab_rows *rows, gridstep_error *err)
{
    const int all = pass->points, last = model->axes - 1;
    int64_t count = 0;
    for (int64_t i = 0; i < count_of(model, all); i++) count += chosen[i];
    const int own = add_table(model, count);
    if (own == CORE_NONE) return base_out_of_memory(err);
    pass->points = own;
    for (int64_t i = 0, n = 0; n < count; i++) {
        if (!chosen[i]) continue;
        for (int axis = 0; axis < last; axis++)
            set_value(model, own, n * model->axes + axis, coordinate_of(model, all, i, axis));
        const double row = coordinate_of(model, all, i, last);
        const int64_t skipped = (int64_t)row - slab_place_of(rows, (int64_t)row);
        if (!set_value(model, own, n * model->axes + last, row - (double)skipped))
            return base_invalid(err,
                                "cannot split this model: float32 cannot hold the place of point "
                                "%" PRId64 " of '%s' in a slab of more than 2^24 rows; use more "
                                "ranks, or type float64",
                                i, model->tables[all].name);
        set_value(model, own, count * model->axes + n++, (double)i);
    }
    return true;
}

bool slab_keep_own_points(core_model *model, const slab_pass_reach *reach,
                          const slab_partition *partition, int rank, gridstep_error *err)
{
    const slab_rows rows = slab_padded(partition, rank);
    for (int i = 0, probe = 0; i < model->pass_count; i++) {
        core_pass *pass = &model->passes[i];
        if (!core_pass_has_points(pass)) continue;
        bool *chosen = calloc((size_t)count_of(model, pass->points) + 1, sizeof *chosen);
        if (!chosen) return base_out_of_memory(err);
        choose(model, pass, reach[i], partition, rank, chosen);
        const bool ok = keep_chosen(model, pass, chosen, &rows, err);
        free(chosen);
        if (!ok) return false;
        if (pass->kind == CORE_PASS_SAMPLE) model->probes[probe++].points = pass->points;
    }
    return true;
}

void slab_find_samplers(const core_model *model, const slab_partition *partition, int *ranks)
{
    for (int probe = 0; probe < model->probe_count; probe++) {
        const int points = model->probes[probe].points;
        for (int64_t i = 0; i < count_of(model, points); i++)
            *ranks++ =
                slab_owner(partition, (int64_t)coordinate_of(model, points, i, model->axes - 1));
    }
}
