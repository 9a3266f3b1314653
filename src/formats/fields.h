/* A model's arrays, from and to files. */
#ifndef FORMATS_FIELDS_H
#define FORMATS_FIELDS_H

#include "core/model.h"
#include "formats/colours.h"
#include "formats/npy_items.h"

/* A .npy file, or a grid of numbers in text, whose shape suits one of a model's arrays. */
typedef struct {
    base_input in;
    npy_header header;
    const core_model *model;
    int array;
} formats_array_file;

/* Opens the array's `file`. The caller closes file->in even after a failure. */
bool formats_open_array(const core_model *model, int array, formats_array_file *file,
                        gridstep_error *err);

/* The part of that for a file of text, which is read whole. It then looks like a .npy file whose
 * header has been read, with the wanted shape if its rows can hold that. */
bool formats_open_text_array(formats_array_file *file, const npy_header *wanted,
                             gridstep_error *err);

/* Fills `values`, which has room for the array, in the model's type and in C order. */
bool formats_read_array(formats_array_file *file, base_warner warner, void *values,
                        gridstep_error *err);

/* The same for only the next `count` values. `items` are those of this file. */
bool formats_read_values(const formats_array_file *file, npy_items *items, int64_t count,
                         void *values, gridstep_error *err);

/* Copies `count` values of a field, in C order, from its value `first` on. */
typedef bool formats_read_fn(void *holder, int field, int64_t first, int64_t count, void *values,
                             gridstep_error *err);

/* What a writer is given. The values are finite. */
typedef struct {
    formats_read_fn *read;
    void *holder;
    core_type type;
    int axes;
    int64_t size[CORE_MAX_AXES];
    const core_array_spec *fields;
    int first_field, field_count; /* a format that holds one field takes the first of these */
    core_block region;            /* what an array holds */
    int slice_axis;               /* a picture shows the region's extent in the plane where */
    int64_t slice_at;             /* this axis has this coordinate */
    double range[2];              /* of a picture's colours; equal for that of the values shown */
    uint64_t scale;               /* pixels along a cell's side; at least 1 */
    uint64_t step;
    base_warner warner;
    const formats_palette *palette;
} formats_view;

/* What a picture shows. */
static inline core_block formats_plane_of(const formats_view *view)
{
    core_block plane = view->region;
    plane.origin[view->slice_axis] = view->slice_at;
    plane.size[view->slice_axis] = 1;
    return plane;
}

/* The grid's axis that runs along a picture's CORE_X or CORE_Y. */
static inline int formats_plane_axis(const formats_view *view, int axis)
{
    return axis + (axis >= view->slice_axis);
}

/* The region, along those two. */
static inline core_box formats_plane_box(const formats_view *view)
{
    const int x = formats_plane_axis(view, CORE_X), y = formats_plane_axis(view, CORE_Y);
    return (core_box){{view->region.origin[x], view->region.origin[y]},
                      {view->region.size[x], view->region.size[y]}};
}

/* Whether the path names a format that holds a model's fields. */
bool formats_suits_fields(const char *path, gridstep_error *err);

/* Writes the format that the extension names, whole or not at all. It is not a picture. */
bool formats_save_fields(const char *path, const formats_view *view, gridstep_error *err);

/* Receives the next `count` values, which lie in one row. */
typedef bool formats_run_fn(void *context, const void *values, int64_t count, gridstep_error *err);

/* Goes through a block of a field in C order, in constant memory. */
bool formats_each_run(const formats_view *view, int field, core_block block, formats_run_fn *take,
                      void *context, gridstep_error *err);

/* Writes the view's region of a field as this machine stores it. */
bool formats_write_values(base_output *out, const formats_view *view, int field,
                          gridstep_error *err);

static inline double formats_value_at(core_type type, const void *values, int64_t index)
{
    switch (type) {
    case CORE_FLOAT32: return ((const float *)values)[index];
    case CORE_FLOAT64: return ((const double *)values)[index];
    case CORE_INT32: return ((const int32_t *)values)[index];
    default: return ((const uint8_t *)values)[index];
    }
}

/* The single formats, for formats.c. */
bool formats_write_field_npy(base_output *out, const formats_view *view, gridstep_error *err);
bool formats_write_vti(base_output *out, const formats_view *view, gridstep_error *err);

#endif
