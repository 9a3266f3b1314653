/* A model in a manifest, and its arrays as members. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/snapshot.h"

enum { WINDOW_VALUES = 1 << 18 };

/* ---- The manifest ---- */

/* A double holds every float32 and int32, and its 17 digits lose nothing. */
json_t *snapshot_params_json(const core_model *model, bool only_scalars)
{
    json_t *params = json_object();
    for (int i = 0; i < model->param_count; i++) {
        const core_param *param = &model->params[i];
        if (only_scalars && !param->is_scalar) continue;
        const double value = core_value_of(param->type, param->bits);
        if (json_object_set_new(params, param->name,
                                core_is_real(param->type) ? json_real(value)
                                                          : json_integer((json_int_t)value))) {
            json_decref(params);
            return NULL;
        }
    }
    return params;
}

static json_t *grid_json(const core_model *model)
{
    const char *const lists[] = {"[I]", "[II]", "[III]"};
    json_t *size = json_pack(lists[model->axes - 1], (json_int_t)model->size[0],
                             (json_int_t)model->size[1], (json_int_t)model->size[2]);
    return json_pack("{so ss*}", "size", size, "boundary", model->boundary);
}

static const char *const origin_names[] = {[CORE_COMPUTED] = "computed", [CORE_GIVEN] = "given"};

static bool put_origin(json_t *manifest, const char *constant, core_origin origin,
                       gridstep_error *err)
{
    json_t *entry = json_pack("{s{ss}}", "constants", constant, origin_names[origin]);
    const bool ok = json_object_update_recursive(manifest, entry) == 0;
    json_decref(entry);
    return ok || base_out_of_memory(err);
}

bool snapshot_note_origin(archive *a, const char *constant, core_origin origin, gridstep_error *err)
{
    return put_origin(archive_manifest(a), constant, origin, err);
}

core_origin snapshot_get_origin(const archive *a, const char *constant)
{
    const json_t *all = json_object_get(archive_manifest(a), "constants");
    const char *name = json_string_value(json_object_get(all, constant));
    for (core_origin origin = 0; name && origin < CORE_UNKNOWN_ORIGIN; origin++)
        if (strcmp(name, origin_names[origin]) == 0) return origin;
    return CORE_UNKNOWN_ORIGIN;
}

bool snapshot_put_model(json_t *manifest, const core_model *model, uint64_t seed,
                        gridstep_error *err)
{
    for (int i = model->field_count; i < model->array_count; i++) {
        const core_array_spec *constant = &model->arrays[i];
        if (constant->origin != CORE_UNKNOWN_ORIGIN &&
            !put_origin(manifest, constant->name, constant->origin, err))
            return false;
    }
    json_t *seed_json =
        seed <= INT64_MAX ? json_integer((json_int_t)seed) : json_sprintf("%" PRIu64, seed);
    return archive_merge(manifest,
                         json_pack("{ss ss so so so so}", "model", model->name, "type",
                                   core_type_name(model->type), "grid", grid_json(model), "params",
                                   snapshot_params_json(model, false), "seed", seed_json,
                                   "model_file", archive_text(model->text)),
                         err);
}

static bool get_seed(const json_t *seed, uint64_t *value)
{
    const char *digits = json_string_value(seed);
    if (digits) return base_scan_unsigned(&digits, UINT64_MAX, value) && !*digits;
    *value = (uint64_t)json_integer_value(seed);
    return json_is_integer(seed) && *value <= INT64_MAX;
}

static bool get_size(const json_t *list, uint64_t size[CORE_MAX_AXES])
{
    const size_t axes = json_array_size(list);
    bool ok = axes >= 1 && axes <= CORE_MAX_AXES;
    for (size_t axis = 0; ok && axis < axes; axis++) {
        size[axis] = (uint64_t)json_integer_value(json_array_get(list, axis));
        ok = size[axis] >= 1 && size[axis] <= CORE_MAX_SIDE;
    }
    return ok;
}

bool snapshot_get_model_source(archive *a, snapshot_model_source *source, gridstep_error *err)
{
    *source = (snapshot_model_source){0};
    json_t *size, *seed;
    return archive_unpack(a, archive_manifest(a), err, "{ss so s{so s?s}}", "model_file",
                          &source->text, "seed", &seed, "grid", "size", &size, "boundary",
                          &source->boundary) &&
           (get_seed(seed, &source->seed) || archive_damaged(a, err, "the seed is not one")) &&
           (get_size(size, source->size) ||
            archive_damaged(a, err, "a size is one to three numbers from 1 to %" PRId64,
                            CORE_MAX_SIDE));
}

static bool get_param(archive *a, json_t *values, core_param *param, gridstep_error *err)
{
    double value;
    if (!archive_unpack(a, values, err, "{sF}", param->name, &value)) return false;
    const bool is_near = core_is_real(param->type) || fabs(value) <= 0x1p31;
    if (is_near) param->bits = core_bits_of(param->type, value);
    param->is_derived = false;
    return (is_near && core_value_of(param->type, param->bits) == value) ||
           archive_damaged(a, err, "parameter '%s' is no %s", param->name,
                           core_type_name(param->type));
}

bool snapshot_get_params(archive *a, core_model *model, gridstep_error *err)
{
    json_t *values = NULL;
    bool ok = !model->param_count ||
              archive_unpack(a, archive_manifest(a), err, "{so}", "params", &values);
    for (int i = 0; ok && i < model->param_count; i++)
        ok = get_param(a, values, &model->params[i], err);
    return ok;
}

bool snapshot_get_scalars(archive *a, json_t *values, core_model *model, gridstep_error *err)
{
    for (core_param *param = model->params; param < model->params + model->param_count; param++) {
        const json_t *value = param->is_scalar ? json_object_get(values, param->name) : NULL;
        if (!value) continue;
        if (!json_is_number(value))
            return archive_damaged(a, err, "scalar '%s' is no number", param->name);
        const double limit = core_is_real(param->type) ? HUGE_VAL : INT32_MAX;
        param->bits =
            core_bits_of(param->type, BASE_CLAMP(json_number_value(value), -limit - 1, limit));
        param->is_derived = false;
    }
    return true;
}

/* ---- Arrays ---- */

static npy_header header_of(const core_model *model, int array)
{
    npy_header header = npy_header_of(core_array_type(model, array));
    const int only = model->arrays[array].axis;
    for (int axis = model->axes; axis--;)
        if (only == CORE_NONE || only == axis) header.shape[header.axes++] = model->size[axis];
    return header;
}

/* NULL if memory ran out. */
static char *name_of(const char *prefix, const core_model *model, int array)
{
    return base_format("%s%s%s", prefix, array < model->field_count ? "" : "constants/",
                       model->arrays[array].name);
}

typedef struct {
    core_read_fn *read;
    void *owner;
    int array;
    int64_t first, cells;
    size_t item_size;
    void *window;
} streamer;

static bool next_window(void *state, const void **bytes, size_t *size, gridstep_error *err)
{
    streamer *s = state;
    const int64_t first = s->first, count = BASE_MIN(s->cells - first, WINDOW_VALUES);
    s->first += count;
    *size = (size_t)count * s->item_size;
    if (!s->window) s->window = malloc(*size);
    *bytes = s->window;
    return s->window ? s->read(s->owner, s->array, first, count, s->window, err)
                     : base_out_of_memory(err);
}

static void free_streamer(void *state)
{
    free(((streamer *)state)->window);
    free(state);
}

bool snapshot_add_array(archive_writer *w, const char *prefix, const core_model *model, int array,
                        core_read_fn *read, void *owner, gridstep_error *err)
{
    const npy_header header = header_of(model, array);
    char *name = name_of(prefix, model, array);
    streamer *s = name ? malloc(sizeof *s) : NULL;
    if (s)
        *s = (streamer){read, owner, array, .cells = core_array_cells(model, array),
                        .item_size = header.item_size};
    const bool ok =
        s ? archive_add(w, name, &header, (archive_source){next_window, free_streamer, s}, err)
          : base_out_of_memory(err);
    free(name);
    return ok;
}

bool snapshot_open_array(archive *a, const char *prefix, const core_model *model, int array,
                         archive_array **out, gridstep_error *err)
{
    *out = NULL;
    npy_header header = header_of(model, array);
    char *name = name_of(prefix, model, array);
    const bool ok = name ? archive_open_array(a, name, &header, out, err) : base_out_of_memory(err);
    free(name);
    return ok;
}
