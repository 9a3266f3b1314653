#include "formats/netcdf_layout.h"

#include <string.h>

#include "formats/scalars.h"

/* ---- The variables ---- */

static bool is_taken(const core_model *model, const char *name)
{
    for (int i = 0; model && i < model->param_count; i++)
        if (model->params[i].is_scalar && strcmp(model->params[i].name, name) == 0) return true;
    return model && core_array_named(model, name, 0, model->array_count) != CORE_NONE;
}

static netcdf_variable *add(netcdf_layout *layout, netcdf_source source, formats_array array)
{
    netcdf_variable *v = &layout->variables[layout->count++];
    *v = (netcdf_variable){.source = source, .array = array, .has_time = !array.is_constant};
    v->array.type = core_widened(array.type); /* NetCDF has no float16 */
    snprintf(v->name, sizeof v->name, "%s", array.name);
    return v;
}

static formats_array number(const char *name, int index, core_type type)
{
    return (formats_array){.name = name, .index = index, .type = type, .block.size = {1, 1, 1}};
}

/* The model's own names come first, so ours gets underscores until it is free. */
static void add_step(netcdf_layout *layout, const core_model *model, const char *name)
{
    netcdf_variable *v = add(layout, NETCDF_STEP, number(name, 0, CORE_INT64));
    for (size_t end = strlen(name); is_taken(model, v->name); end++) v->name[end] = '_';
}

static void add_scalar(netcdf_layout *layout, const core_model *model, const core_param *scalar)
{
    add(layout, NETCDF_SCALAR, number(scalar->name, (int)(scalar - model->params), scalar->type));
}

/* A rule's coordinates may be too large for a double. */
static void add_axis(netcdf_layout *layout, const formats_view *view, int axis)
{
    static const char *const names[] = {"x", "y", "z"};
    formats_array line =
        number(names[axis], axis, view->state.job.model ? CORE_FLOAT64 : CORE_INT64);
    line.is_constant = true;
    line.axes[line.axis_count++] = axis;
    line.block.origin[axis] = view->region.origin[axis];
    line.block.size[axis] = view->region.size[axis];
    add(layout, NETCDF_AXIS, line);
}

void netcdf_layout_of(const formats_view *view, netcdf_layout *layout)
{
    const core_model *model = view->state.job.model;
    const core_param *time = formats_time_scalar(model);
    layout->count = 0;
    if (time)
        add_scalar(layout, model, time);
    else
        add_step(layout, model, "time");
    for (int axis = model ? model->axes : CORE_AXES; axis--;) add_axis(layout, view, axis);
    for (int i = 0; i < view->field_count + view->constant_count; i++)
        add(layout, NETCDF_ARRAY, formats_array_of(view, view->first_field + i));
    for (int i = 0; model && i < model->param_count; i++)
        if (model->params[i].is_scalar && &model->params[i] != time)
            add_scalar(layout, model, &model->params[i]);
    add_step(layout, model, "step");
}

netcdf_slab netcdf_slab_of(const netcdf_variable *variable, size_t frame, core_block chunk)
{
    const formats_array *array = &variable->array;
    netcdf_slab slab = {.start = {frame}, .count = {1}};
    for (int i = 0; i < array->axis_count; i++) {
        const int axis = array->axes[i];
        slab.start[variable->has_time + i] =
            (size_t)(chunk.origin[axis] - array->block.origin[axis]);
        slab.count[variable->has_time + i] = (size_t)chunk.size[axis];
    }
    return slab;
}

bool netcdf_values(const netcdf_variable *variable, const formats_view *view, core_block chunk,
                   void *values, gridstep_error *err)
{
    const core_model *model = view->state.job.model;
    const int index = variable->array.index;
    switch (variable->source) {
    case NETCDF_AXIS:
        for (int64_t i = 0, at = chunk.origin[index]; i < chunk.size[index]; i++, at++) {
            if (model)
                ((double *)values)[i] = (double)at * model->spacing[index];
            else
                ((int64_t *)values)[i] = at;
        }
        return true;
    case NETCDF_STEP: *(int64_t *)values = (int64_t)view->state.step; return true;
    case NETCDF_SCALAR:
        memcpy(values, &model->params[index].bits, core_type_size(variable->array.type));
        return true;
    default: break;
    }
    if (!core_state_read(&view->state, index, chunk, values, err)) return false;
    if (model)
        core_convert_all(core_array_type(model, index), variable->array.type, values,
                         (int64_t)formats_block_values(chunk));
    return true;
}

uint64_t netcdf_bytes(const netcdf_layout *layout, uint64_t frames, bool is_new)
{
    /* HDF5 takes its indices in blocks of a few kilobytes. */
    enum { BYTES_PER_VARIABLE = 16 << 10, BYTES_PER_CHUNK = 128 };
    double total = (double)layout->count * BYTES_PER_VARIABLE;
    for (const netcdf_variable *v = layout->variables; v < layout->variables + layout->count; v++) {
        const core_block chunk = formats_chunk_after(v->array.block, 0);
        double chunks = v->has_time ? (double)frames : is_new;
        for (int axis = 0; axis < CORE_MAX_AXES; axis++)
            chunks *= (double)base_ceil_div((uint64_t)v->array.block.size[axis],
                                            (uint64_t)chunk.size[axis]);
        total += chunks * (double)(formats_block_values(chunk) * core_type_size(v->array.type) +
                                   BYTES_PER_CHUNK);
    }
    return (uint64_t)BASE_MIN(total, 0x1p62);
}

/* ---- In a file ---- */

static nc_type type_of(const netcdf_variable *variable)
{
    switch (variable->array.type) {
    case CORE_FLOAT32: return NC_FLOAT;
    case CORE_FLOAT64: return NC_DOUBLE;
    case CORE_INT32: return NC_INT;
    case CORE_INT64: return NC_INT64;
    case CORE_INT16: return NC_SHORT;
    case CORE_UINT16: return NC_USHORT;
    case CORE_INT8: return NC_BYTE;
    default: return NC_UBYTE;
    }
}

static int put_text(const netcdf_library *nc, int file, int id, const char *name, const char *text)
{
    return nc->put_att_text(file, id, name, strlen(text), text);
}

/* Chunks are written whole and once, so they need neither a fill nor a cache. With no fill, readers
 * also take 255 in a byte for a value, and not for a missing one. */
static int define_storage(const netcdf_library *nc, int file, int id, const netcdf_variable *v)
{
    const netcdf_slab chunk = netcdf_slab_of(v, 0, formats_chunk_after(v->array.block, 0));
    int status = nc->def_var_fill(file, id, NC_NOFILL, NULL);
    if (!status) status = nc->def_var_chunking(file, id, NC_CHUNKED, chunk.count);
    return status ? status : nc->set_var_chunk_cache(file, id, 1, 1, 1);
}

int netcdf_define(const netcdf_library *nc, int file, const netcdf_layout *layout,
                  const core_job *job)
{
    int time, axes[CORE_MAX_AXES] = {0};
    int status = nc->def_dim(file, layout->variables[0].name, NC_UNLIMITED, &time);
    for (int i = 0; !status && i < layout->count; i++) {
        const netcdf_variable *v = &layout->variables[i];
        const formats_array *a = &v->array;
        if (v->source == NETCDF_AXIS)
            status = nc->def_dim(file, v->name, (size_t)a->block.size[a->index], &axes[a->index]);
        int id = 0, dimensions[1 + CORE_MAX_AXES] = {time};
        for (int n = 0; n < a->axis_count; n++) dimensions[v->has_time + n] = axes[a->axes[n]];
        if (!status)
            status = nc->def_var(file, v->name, type_of(v), v->has_time + a->axis_count, dimensions,
                                 &id);
        if (!status && v->source == NETCDF_ARRAY) status = define_storage(nc, file, id, v);
        /* This makes the step a second coordinate along the time. */
        if (!status && v->has_time && i > 0 && v->source != NETCDF_STEP)
            status =
                put_text(nc, file, id, "coordinates", layout->variables[layout->count - 1].name);
    }
    if (!status)
        status =
            put_text(nc, file, NC_GLOBAL, "title", job->model ? job->model->name : job->rule->name);
    if (!status) status = put_text(nc, file, NC_GLOBAL, "source", "gridstep");
    return status ? status : nc->enddef(file);
}

static bool has_variable(const netcdf_library *nc, int file, int id, const netcdf_variable *v,
                         size_t *frames)
{
    char name[NC_MAX_NAME + 1];
    nc_type type;
    int count, dimensions[1 + CORE_MAX_AXES];
    if (nc->inq_varndims(file, id, &count) || count != v->has_time + v->array.axis_count ||
        nc->inq_var(file, id, name, &type, NULL, dimensions, NULL) || strcmp(name, v->name) != 0 ||
        type != type_of(v))
        return false;
    netcdf_slab whole = netcdf_slab_of(v, 0, v->array.block);
    if (id == 0 && nc->inq_dimlen(file, dimensions[0], frames)) return false;
    if (v->has_time) whole.count[0] = *frames;
    for (int i = 0; i < count; i++) {
        size_t length;
        if (nc->inq_dimlen(file, dimensions[i], &length) || length != whole.count[i]) return false;
    }
    return true;
}

bool netcdf_has_layout(const netcdf_library *nc, int file, const netcdf_layout *layout,
                       size_t *frames)
{
    int count;
    bool agrees = nc->inq_nvars(file, &count) == NC_NOERR && count == layout->count;
    for (int id = 0; agrees && id < count; id++)
        agrees = has_variable(nc, file, id, &layout->variables[id], frames);
    return agrees;
}
